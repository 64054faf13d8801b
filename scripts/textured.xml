<cycles>
<!-- For scripts/drivers: a Principled material with image textures, under a lamp. -->
<transform translate="0 0 -4"><camera width="64" height="36" /></transform>
<shader name="textured">
  <image_texture name="color" filename="../tests/conformance/assets/chart.png" />
  <image_texture name="rough" filename="../tests/conformance/assets/chart.png" colorspace="data" />
  <image_texture name="bumps" filename="../tests/conformance/assets/normal.png" colorspace="data" />
  <normal_map name="map" />
  <principled_bsdf name="b" />
  <connect from="color color" to="b base_color" />
  <connect from="rough color" to="b roughness" />
  <connect from="bumps color" to="map color" />
  <connect from="map normal" to="b normal" />
  <connect from="b bsdf" to="output surface" />
</shader>
<state shader="textured"><include src="../tests/conformance/assets/cube.xml" /></state>
<transform translate="1 2 -3"><light light_type="point" radius="0.3" strength="60 60 60" /></transform>
</cycles>
