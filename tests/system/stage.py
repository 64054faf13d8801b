"""A small scene with something for every pass, for the tests of output."""

from pathlib import Path

from harness import Cleave

WIDTH, HEIGHT = 48, 32

# The camera looks along +Z at a wall 4 away that covers the lower three quarters of the picture.
STAGE = """<cycles>
<integrator use_adaptive_sampling="false" aa_samples="8" max_bounce="4" />
<camera width="48" height="32" fov="0.9273" />
<background>
  <background name="sky" color="0.2 0.3 0.5" />
  <connect from="sky background" to="output surface" />
</background>
<shader name="plaster" pass_id="3">
  <diffuse_bsdf name="b" color="0.8 0.5 0.2" /><connect from="b bsdf" to="output surface" />
</shader>
<shader name="plastic" pass_id="4">
  <principled_bsdf name="b" base_color="0.2 0.6 0.3" roughness="0.3" />
  <connect from="b bsdf" to="output surface" />
</shader>
<shader name="glass">
  <glass_bsdf name="b" roughness="0.2" /><connect from="b bsdf" to="output surface" />
</shader>
<shader name="glow">
  <emission name="e" color="3 2 1" strength="1" /><connect from="e emission" to="output surface" />
</shader>
<object name="bunny" pass_id="7" />
<state shader="plaster" object="bunny">
  <mesh P="-4 -2 4  -4 1 4  4 1 4  4 -2 4" nverts="4" verts="0 1 2 3" UV="0 0  0 1  1 1  1 0" />
</state>
<state shader="plastic">
  <mesh P="-4 -1.5 0  -4 -1.5 4  4 -1.5 4  4 -1.5 0" nverts="4" verts="0 1 2 3" />
</state>
<state shader="glass"><mesh P="-2 -1 3  -1.5 0.3 3  -0.8 -1 3.2" nverts="3" verts="0 1 2" /></state>
<state shader="glow">
  <mesh P="1 -1 3  1.5 0.3 3  2 -1 3.2" nverts="3" verts="0 1 2" />
  <transform translate="0 2 1"><light radius="0.5" strength="9 9 9" /></transform>
</state>
{more}
</cycles>"""


def write_stage(cleave: Cleave, more: str = "", name: str = "stage.xml") -> Path:
    return cleave.write(name, STAGE.replace("{more}", more))
