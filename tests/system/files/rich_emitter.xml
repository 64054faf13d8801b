<cycles>
<!-- An emitter with many types of node, beside a lamp in fog that varies, a veil and a plain world. -->
<integrator max_bounce="2" max_volume_bounce="1" />
<camera width="48" height="36" />
<background>
  <voronoi_texture name="c" />
  <background name="b" />
  <connect from="c color" to="b color" />
  <connect from="b background" to="output surface" />
</background>
<shader name="glow">
  <geometry name="g" />
  <gamma name="n0" gamma="2" />
  <connect from="g position" to="n0 color" />
  <invert name="n1"  />
  <connect from="n0 color" to="n1 color" />
  <hsv name="n2" hue="0.3" />
  <connect from="n1 color" to="n2 color" />
  <brightness_contrast name="n3"  />
  <connect from="n2 color" to="n3 color" />
  <checker_texture name="n4"  />
  <connect from="n3 color" to="n4 color1" />
  <mapping name="n5" type="normal" scale="1 2 3" />
  <connect from="n4 color" to="n5 vector" />
  <gradient_texture name="n6"  />
  <connect from="n5 vector" to="n6 vector" />
  <wave_texture name="n7"  />
  <connect from="n6 color" to="n7 vector" />
  <magic_texture name="n8"  />
  <connect from="n7 color" to="n8 vector" />
  <brick_texture name="n9"  />
  <connect from="n8 color" to="n9 color1" />
  <vector_math name="n10" type="sine" />
  <connect from="n9 color" to="n10 vector1" />
  <vector_rotate name="n11" angle="1" />
  <connect from="n10 vector" to="n11 vector" />
  <noise_texture name="n12"  />
  <connect from="n11 vector" to="n12 vector" />
  <math name="n13" type="sine" />
  <connect from="n12 color" to="n13 value1" />
  <clamp name="n14"  />
  <connect from="n13 value" to="n14 value" />
  <map_range name="n15" to_min="400" to_max="700" />
  <connect from="n14 result" to="n15 value" />
  <wavelength name="n16"  />
  <connect from="n15 result" to="n16 wavelength" />
  <emission name="e" strength="4" />
  <connect from="n16 color" to="e color" />
  <connect from="e emission" to="output surface" />
</shader>
<shader name="fog">
  <checker_texture name="t" scale="2" />
  <scatter_volume name="v" />
  <geometry name="g" />
  <connect from="g position" to="t vector" />
  <connect from="t fac" to="v density" />
  <connect from="v volume" to="output volume" />
</shader>
<shader name="veil">
  <checker_texture name="t" scale="3" />
  <transparent_bsdf name="b" />
  <connect from="t color" to="b color" />
  <connect from="b bsdf" to="output surface" />
</shader>
<shader name="lamp">
  <light_falloff name="f" strength="1" />
  <emission name="e" />
  <connect from="f linear" to="e strength" />
  <connect from="e emission" to="output surface" />
</shader>
<transform translate="1.5 0 6"><state shader="glow"><include src="../../conformance/assets/cube.xml" /></state></transform>
<transform translate="-0.5 0 4"><state shader="fog"><include src="../../conformance/assets/cube.xml" /></state></transform>
<transform translate="0.55 0 4" rotate="90 0 1 0"><state shader="veil"><include src="../../conformance/assets/quad.xml" /></state></transform>
<transform translate="-1 0 8"><include src="../../conformance/assets/cube.xml" /></transform>
<transform translate="-0.5 0 4"><state shader="lamp"><light light_type="point" radius="0.4" strength="20 20 20" use_mis="true" /></state></transform>
</cycles>
