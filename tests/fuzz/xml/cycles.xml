<?xml version="1.0" encoding="windows-1252"?>
<cycles>
<integrator max_bounce="3" seed="1e2" use_denoise="true" /><film filter_type="gaussian" exposur="2" />
<transform rotate="90 1 0 0" scale="1 1 -1"><camera type="perspective" shutter_curve="0 1 0" /></transform>
<background><sky_texture name="s" /><connect from="s color" to="output surface" /></background>
<shader name="m">
  <image_texture name="i" filename="A\b.png" tiles="1001" /><velvet_bsdf name="b" sigma="0.5" />
  <rgb_ramp ramp="0,0,0 1,1,1" ramp_alpha="1 1" />
  <connect from="i color" to="b color" /><connect from="b bsdf" to="output surface" />
</shader>
<object name="o" visibility="-1" motion="1 0 0 0 0 1 0 0 0 0 1 0 1 0 0 1 0 1 0 0 0 0 1 0"><attribute name="a" values="1" /></object>
<state shader="m" object="o" interpolation="smooth">
  <include src="part.xml" /><include src="PART.xml" />
  <light type="area" size="2" dir="0 1 0" name="l" />
</state>
</cycles>
