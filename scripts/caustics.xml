<cycles>
<!-- For scripts/drivers: the shadow caustic of tinted, bumped glass on a procedural floor. -->
<transform translate="0 0 -4"><camera width="64" height="36" /></transform>
<shader name="glass">
  <noise_texture name="noise" scale="3" />
  <bump name="bump" distance="0.02" />
  <principled_bsdf name="b" transmission_weight="1" roughness="0.1" />
  <connect from="noise color" to="b base_color" />
  <connect from="noise fac" to="bump height" />
  <connect from="bump normal" to="b normal" />
  <connect from="b bsdf" to="output surface" />
</shader>
<shader name="tiles">
  <voronoi_texture name="cells" />
  <brick_texture name="bricks" />
  <ambient_occlusion name="dirt" />
  <principled_bsdf name="b" coat_weight="0.5" sheen_weight="0.2" />
  <connect from="cells color" to="bricks color1" />
  <connect from="bricks color" to="dirt color" />
  <connect from="dirt color" to="b base_color" />
  <connect from="b bsdf" to="output surface" />
</shader>
<object name="ball" is_caustics_caster="true" />
<state shader="glass" object="ball" interpolation="smooth">
  <include src="../examples/showcase/meshes/ball.xml" />
</state>
<object name="wall" is_caustics_receiver="true" />
<state shader="tiles" object="wall">
  <mesh P="-9 -9 2  -9 9 2  9 9 2  9 -9 2" nverts="4" verts="0 1 2 3" />
</state>
<transform translate="2 2 -3"><light light_type="point" radius="0.1" strength="600 600 600" use_caustics="true" /></transform>
<transform translate="-2 2 -3" rotate="180 1 0 0"><light light_type="area" strength="200 200 200" use_caustics="true" /></transform>
<transform rotate="150 1 0 0"><light light_type="sun" strength="1 1 1" use_caustics="true" /></transform>
</cycles>
