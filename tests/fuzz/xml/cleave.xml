<cycles cleave="1">
<time frame="2" seconds="0.1" /><shader id="s" name="A shader" />
<image name="e" data="aGVsbG8=" /><image name="p" width="1" height="1" type="uint8" pixels="@part.xml[0:4]" />
<library>
  <mesh name="g" P="0 0 0 1 0 0 0 1 0" nverts="3" verts="0 1 2" N="0 0 1 0 0 1 0 0 1" shaders="s s"
        face_shaders="1" face_smooth="1" tangent="1 0 0 1 0 0 1 0 0" tangent_sign="1 1 1" subdivision="linear">
    <attribute name="c" domain="face" components="4" values="1 1 1 1" />
  </mesh>
</library>
<curves P="0 0 0 0 0 1" nverts="2" radius="0.1" shape="ribbon" motion="0 0 0 0 0 1 1 0 0 1 0 1" />
<points P="@part.xml[0:24]" radius="1 2" />
<instances geometry="g" name="n" transforms="1 0 0 0 0 1 0 0 0 0 1 0 1 0 0 1 0 1 0 0 0 0 1 0" random_ids="1 2" names="YQBiIGMA"
           motions="@part.xml[0:0]" generated="0 0 0 1 1 1" uvs="0 0 1 1"><attribute name="a" values="1 2" /></instances>
</cycles>
