<cycles cleave="1">
<!-- Each kind of texel, a volume, subsurface scattering, hair, instances, a lamp and a mesh light. -->
<integrator use_adaptive_sampling="false" max_bounce="5" max_volume_bounce="2" sample_clamp_indirect="10" />
<camera width="12" height="8" fov="0.7" />
<image name="rgba8" width="9" height="5" channels="4" type="uint8" pixels="@scene.bin[0:180]" />
<image name="grey8" width="7" height="9" channels="1" type="uint8" pixels="@scene.bin[180:243]" />
<image name="rgb16" width="5" height="6" channels="3" type="uint16" pixels="@scene.bin[244:424]" />
<image name="grey16" width="5" height="5" channels="1" type="uint16" pixels="@scene.bin[424:474]" />
<image name="sky" width="8" height="4" channels="3" type="float" pixels="@scene.bin[476:860]" />
<image name="packed" data="@scene.bin[860:1207]" />
<background>
  <environment_texture name="map" filename="sky" />
  <background name="light" strength="0.6" />
  <connect from="map color" to="light color" />
  <connect from="light background" to="output surface" />
</background>
<shader name="wall">
  <image_texture name="file" filename="paint.png" />
  <image_texture name="packed" filename="packed" interpolation="cubic" />
  <image_texture name="decal" filename="rgba8" />
  <image_texture name="rough" filename="grey8" colorspace="Non-Color" />
  <image_texture name="metal" filename="grey16" colorspace="Non-Color" />
  <image_texture name="tint" filename="rgb16" interpolation="closest" />
  <image_texture name="unlinked" filename="rgb16" colorspace="Non-Color" />
  <mix_color name="under" />
  <mix_color name="over" />
  <principled_bsdf name="b" />
  <connect from="file color" to="under a" />
  <connect from="packed color" to="under b" />
  <connect from="under result" to="over a" />
  <connect from="decal color" to="over b" />
  <connect from="decal alpha" to="over fac" />
  <connect from="over result" to="b base_color" />
  <connect from="rough color" to="b roughness" />
  <connect from="metal color" to="b metallic" />
  <connect from="tint color" to="b specular_tint" />
  <connect from="b bsdf" to="output surface" />
</shader>
<shader name="smoke">
  <noise_texture name="noise" scale="2" detail="1" />
  <scatter_volume name="v" color="0.9 0.9 0.7" />
  <connect from="noise fac" to="v density" />
  <connect from="v volume" to="output volume" />
</shader>
<shader name="wax">
  <principled_bsdf name="b" base_color="0.85 0.5 0.4" subsurface_weight="1" subsurface_scale="0.2" />
  <connect from="b bsdf" to="output surface" />
</shader>
<shader name="hair">
  <principled_hair_bsdf name="b" model="Chiang" color="0.5 0.3 0.1" />
  <connect from="b bsdf" to="output surface" />
</shader>
<shader name="glow">
  <emission name="e" color="1 0.8 0.6" strength="2" />
  <connect from="e emission" to="output surface" />
</shader>
<library>
  <state shader="wax"><mesh name="block" P="@scene.bin[1208:1304]" nverts="4 4 4 4 4 4" verts="@scene.bin[1304:1400]" /></state>
</library>
<instances name="blocks" geometry="block" transforms="@scene.bin[1400:1496]" />
<object name="wall" pass_id="2" />
<state shader="wall" object="wall">
  <mesh P="@scene.bin[1496:1544]" nverts="4" verts="0 1 2 3" UV="@scene.bin[1544:1576]" />
</state>
<transform translate="1.3 0 4" scale="0.6 0.9 0.6">
  <state shader="smoke"><mesh P="@scene.bin[1576:1672]" nverts="4 4 4 4 4 4" verts="@scene.bin[1672:1768]" /></state>
</transform>
<transform translate="0 0 4">
  <state shader="hair"><curves P="@scene.bin[1768:2440]" nverts="@scene.bin[2440:2496]" radius="0.03" shape="ribbon" /></state>
</transform>
<state shader="glow"><mesh P="-1 2.2 2  1 2.2 2  1 2.2 4  -1 2.2 4" nverts="4" verts="0 1 2 3" /></state>
<transform translate="0 0.5 1"><light light_type="point" radius="0.3" strength="20 20 25" /></transform>
</cycles>
