<cycles>
<camera width="4" height="4" camera_type="orthograph" />
<object name="o" motion="1 0 0 -0.5  0 1 0 0  0 0 1 0   1 0 0 0  0 1 0 0  0 0 1 0   1 0 0 0  0 1 0 1  0 0 1 0" />
<state object="o"><mesh P="-2 -2 1  2 -2 1  2 2 1  -2 2 1" nverts="4" verts="0 1 2 3" /></state>
</cycles>
