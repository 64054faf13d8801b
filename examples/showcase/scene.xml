<!-- A cleaved sphere in late sunlight. The meshes come from make_meshes.py. -->
<cycles>
<integrator aa_samples="64" max_bounce="14" max_diffuse_bounce="3" max_glossy_bounce="8"
            max_transmission_bounce="14" filter_glossy="1" sample_clamp_indirect="6" />
<film filter_type="blackman_harris" filter_width="1.5" />

<transform translate="0 -12 2.9" rotate="-7.9 1 0 0">
  <transform matrix="1 0 0 0  0 0 1 0  0 1 0 0  0 0 0 1">
    <camera width="960" height="540" fov="0.33" aperturesize="0.15" focaldistance="11.5" blades="7" />
  </transform>
</transform>

<!-- A low warm sun through a window's bars, a pale sky, and two soft boxes for reflections. -->
<background>
  <background name="sky" color="0.9 0.9 1" strength="0.42" />
  <connect from="sky background" to="output surface" />
</background>
<shader name="lamp">
  <emission name="e" color="1 1 1" strength="1" />
  <connect from="e emission" to="output surface" />
</shader>
<shader name="wall">
  <principled_bsdf name="p" base_color="0.03 0.13 0.15" roughness="0.45" />
  <connect from="p bsdf" to="output surface" />
</shader>
<transform rotate="-52 0 0 1">
  <transform rotate="57 1 0 0">
    <state shader="lamp">
      <light light_type="sun" angle="0.035" strength="3.9 3.1 2.25" use_mis="true" />
    </state>
    <state shader="wall">
      <transform translate="-1.95 1.2 12" rotate="20 0 0 1">
        <mesh nverts="4 4 4" verts="0 1 2 3  4 5 6 7  8 9 10 11"
              P="-0.25 -9 0  0.25 -9 0  0.25 9 0  -0.25 9 0
                 -9 1.9 0  9 1.9 0  9 2.3 0  -9 2.3 0
                 4.3 -9 0  4.8 -9 0  4.8 9 0  4.3 9 0" />
      </transform>
    </state>
  </transform>
</transform>
<transform translate="6 -5 6" rotate="50 0 0 1">
  <transform rotate="56 1 0 0">
    <state shader="lamp">
      <light light_type="area" sizeu="5" sizev="3.5" strength="95 115 140" use_mis="true" />
    </state>
  </transform>
</transform>

<transform translate="-3.5 2.2 6.5" rotate="-122 0 0 1">
  <transform rotate="40 1 0 0">
    <state shader="lamp">
      <light light_type="area" sizeu="4" sizev="1.4" strength="130 112 90" use_mis="true" />
    </state>
  </transform>
</transform>

<!-- Materials -->
<shader name="floor">
  <principled_bsdf name="p" base_color="0.03 0.1 0.115" roughness="0.14" />
  <connect from="p bsdf" to="output surface" />
</shader>
<shader name="stone">
  <geometry name="g" />
  <noise_texture name="veins" scale="0.6" detail="5" roughness="0.6" distortion="1.2" />
  <rgb_ramp name="tint" ramp="0.74 0.68 0.6  0.74 0.68 0.6  0.72 0.66 0.58  0.74 0.69 0.62  0.66 0.59 0.51
                              0.42 0.35 0.29  0.72 0.66 0.58  0.76 0.71 0.64  0.7 0.63 0.54  0.74 0.68 0.6
                              0.74 0.68 0.6" ramp_alpha="1 1 1 1 1 1 1 1 1 1 1" />
  <principled_bsdf name="p" roughness="0.22" />
  <connect from="g position" to="veins vector" />
  <connect from="veins fac" to="tint fac" />
  <connect from="tint color" to="p base_color" />
  <connect from="p bsdf" to="output surface" />
</shader>
<shader name="gold">
  <principled_bsdf name="p" base_color="1 0.64 0.24" metallic="1" roughness="0.2" />
  <connect from="p bsdf" to="output surface" />
</shader>
<shader name="copper">
  <principled_bsdf name="p" base_color="0.95 0.52 0.36" metallic="1" roughness="0.27" />
  <connect from="p bsdf" to="output surface" />
</shader>
<shader name="steel">
  <principled_bsdf name="p" base_color="0.85 0.86 0.88" metallic="1" roughness="0.05" />
  <connect from="p bsdf" to="output surface" />
</shader>
<shader name="porcelain">
  <principled_bsdf name="p" base_color="0.8 0.77 0.72" roughness="0.5" coat_weight="1" />
  <connect from="p bsdf" to="output surface" />
</shader>
<shader name="lacquer">
  <principled_bsdf name="p" base_color="0.6 0.035 0.015" roughness="0.4" coat_weight="1" />
  <connect from="p bsdf" to="output surface" />
</shader>
<shader name="glass">
  <glass_bsdf name="g" color="0.93 0.99 0.98" ior="1.5" roughness="0" />
  <connect from="g bsdf" to="output surface" />
</shader>
<shader name="diamond">
  <glass_bsdf name="g" color="1 1 1" ior="2.2" roughness="0" />
  <connect from="g bsdf" to="output surface" />
</shader>

<!-- The room -->
<state shader="floor">
  <mesh P="-30 -30 0  30 -30 0  30 8 0  -30 8 0" nverts="4" verts="0 1 2 3" />
</state>
<state interpolation="smooth">
  <state shader="wall">
    <transform translate="0 4 0" scale="0.24 0.24 0.24"><include src="meshes/wall.xml" /></transform>
  </state>
  <state shader="stone">
    <transform translate="0 0 0.5" scale="1.4 1.4 1"><include src="meshes/plinth.xml" /></transform>
    <transform translate="2.45 1.6 0.95" scale="0.8 0.8 1"><include src="meshes/plinth.xml" /></transform>
    <transform translate="-2.35 -0.4 0.22" scale="0.72 0.72 1"><include src="meshes/plinth.xml" /></transform>
  </state>

  <!-- The sphere: seven slices that have slipped along their cuts. -->
  <transform translate="0 0 1.64" rotate="-24 0 0 1">
    <transform rotate="30 0 1 0" scale="1.02 1.02 1.02">
      <transform rotate="180 1 0 0">
        <transform translate="0 0 0.15">
          <state shader="porcelain"><include src="meshes/slice-3.xml" /></state>
        </transform>
        <transform translate="-0.05 0 0.1">
          <state shader="porcelain"><include src="meshes/slice-2.xml" /></state>
        </transform>
        <transform translate="-0.17 0 0.05">
          <state shader="gold"><include src="meshes/slice-1.xml" /></state>
        </transform>
      </transform>
      <transform translate="0 0 0">
        <state shader="porcelain"><include src="meshes/slice-0.xml" /></state>
      </transform>
      <transform translate="0.2 0 0.05">
        <state shader="lacquer"><include src="meshes/slice-1.xml" /></state>
      </transform>
      <transform translate="0.02 0 0.1">
        <state shader="porcelain"><include src="meshes/slice-2.xml" /></state>
      </transform>
      <transform translate="-0.14 0 0.15">
        <state shader="gold"><include src="meshes/slice-3.xml" /></state>
      </transform>
    </transform>
  </transform>

  <state shader="copper">
    <transform translate="2.45 1.6 1.63" rotate="-20 0 0 1" scale="0.56 0.56 0.56">
      <transform rotate="90 1 0 0"><transform rotate="90 0 0 1"><include src="meshes/knot.xml" /></transform></transform>
    </transform>
  </state>
  <state shader="glass">
    <transform translate="-2.35 -0.4 0.77" scale="0.55 0.55 0.55"><include src="meshes/ball.xml" /></transform>
  </state>
  <state shader="steel">
    <transform translate="2.75 -0.3 0.3" scale="0.3 0.3 0.3"><include src="meshes/ball.xml" /></transform>
  </state>
  <state shader="gold">
    <transform translate="-1.25 -1.45 0.17" scale="0.17 0.17 0.17"><include src="meshes/ball.xml" /></transform>
  </state>
  <state shader="lacquer">
    <transform translate="-2.0 2.9 0.36" scale="0.36 0.36 0.36"><include src="meshes/ball.xml" /></transform>
  </state>
</state>
<state shader="diamond">
  <transform translate="1.8 -1.1 0.237" rotate="-25 0 0 1" scale="0.36 0.36 0.36">
    <transform rotate="40 1 0 0"><include src="meshes/gem.xml" /></transform>
  </transform>
</state>
</cycles>
