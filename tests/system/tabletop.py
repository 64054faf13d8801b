"""Parts for small scenes whose pictures can be worked out by hand."""

import math

from exr import Pixels
from harness import CONFORMANCE, Cleave

CUBE = f'<include src="{CONFORMANCE}/assets/cube.xml" />'
QUAD = f'<include src="{CONFORMANCE}/assets/quad.xml" />'


def shader(name: str, node: str, socket: str = "bsdf", output: str = "surface") -> str:
    return f"""<shader name="{name}"><{node} name="n" />
      <connect from="n {socket}" to="output {output}" /></shader>"""


def placed(what: str, material: str = "white", **transform: str) -> str:
    steps = " ".join(f'{name}="{value}"' for name, value in transform.items())
    return f'<transform {steps}><state shader="{material}">{what}</state></transform>'


def lamp(settings: str, height: float = 2) -> str:
    return placed(f'<light use_mis="true" {settings} />', "glow", translate=f"0 0 {height}")


SHADERS = (
    shader("white", 'diffuse_bsdf color="1 1 1"')
    + shader("black", 'diffuse_bsdf color="0 0 0"')
    + shader("glow", 'emission color="1 1 1" strength="1"', "emission")
    + shader("tinted", 'transparent_bsdf color="0.5 0.5 0.5"')
)
SKY = """<background><background name="b" color="1 1 1" />
  <connect from="b background" to="output surface" /></background>"""
FLOOR = placed(QUAD, scale="50 50 1")
SUN = lamp(f'light_type="sun" strength="{math.pi} {math.pi} {math.pi}"')


def seen(
    cleave: Cleave,
    backend: str,
    body: str,
    settings: str = "",
    view: float = 0.001,
    samples: int = 256,
) -> Pixels:
    """The red channel of a square `view` wide about the origin, from half a unit above."""
    scene = f"""<cycles cleave="1">
      <integrator use_adaptive_sampling="false" sample_clamp_indirect="0" {settings} />
      <transform translate="0 0 0.5" rotate="180 1 0 0" scale="{view / 2} {view / 2} 1">
        <camera camera_type="orthograph" width="8" height="8" />
      </transform>{SHADERS}{body}</cycles>"""
    flags = ("--samples", samples, "--strict")
    return cleave.render(cleave.write("scene.xml", scene), *flags, backend=backend).channels["R"]
