<cycles>
<!-- Few features, so that programs build quickly, yet work for every stage of the split kernel. -->
<integrator use_adaptive_sampling="false" max_bounce="3" transparent_max_bounce="2" />
<transform matrix="1 0 0 0 0 0 1 0 0 1 0 0 0 -5 1.5 1"><camera width="16" height="12" fov="0.9" /></transform>
<background>
  <checker_texture name="sky" scale="2" color1="0.1 0.2 0.4" color2="0.5 0.4 0.3" />
  <background name="light" />
  <connect from="sky color" to="light color" />
  <connect from="light background" to="output surface" />
</background>
<light light_type="background" map_resolution="16" />
<shader name="chart">
  <image_texture name="picture" filename="../../conformance/assets/chart.png" />
  <diffuse_bsdf name="b" />
  <connect from="picture color" to="b color" />
  <connect from="b bsdf" to="output surface" />
</shader>
<shader name="veil">
  <transparent_bsdf name="b" color="0.9 0.5 0.5" />
  <connect from="b bsdf" to="output surface" />
</shader>
<transform scale="3 3 1"><state shader="chart"><include src="../../conformance/assets/quad.xml" /></state></transform>
<transform translate="-0.8 0 1"><state shader="chart"><include src="../../conformance/assets/dense_sphere.xml" /></state></transform>
<transform translate="1.2 1.5 0.7" scale="0.7 0.7 0.7"><state shader="chart"><include src="../../conformance/assets/dense_sphere.xml" /></state></transform>
<transform translate="1 -1 0.5" scale="0.5 0.5 0.5"><state shader="chart" interpolation="smooth"><include src="../../conformance/assets/dense_sphere.xml" /></state></transform>
<transform translate="1 0 2"><state shader="veil"><include src="../../conformance/assets/quad.xml" /></state></transform>
<transform translate="1 0 3"><light light_type="point" size="0.3" strength="60 60 60" /></transform>
</cycles>
