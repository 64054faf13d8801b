"""Writes the benchmark's scenes. Each is made from a seed, so none is stored."""

import math
import re
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from materials import KINDS, material_xml
from numpy.typing import ArrayLike, NDArray

Points = NDArray[np.float64]

SETTINGS = """<cycles cleave="1">
<integrator use_adaptive_sampling="false" sample_clamp_indirect="0" max_bounce="12"
  max_diffuse_bounce="4" max_glossy_bounce="4" max_transmission_bounce="12" max_volume_bounce="2" />
<film filter_type="blackman_harris" filter_width="1.5" />
<background>
  <background name="b" color="0.6 0.75 1" strength="0.8" />
  <connect from="b background" to="output surface" />
</background>
<shader name="sun">
  <emission name="b" color="1 1 1" strength="1" /><connect from="b emission" to="output surface" />
</shader>
<transform rotate="50 0.5 1 0"><state shader="sun">
  <light light_type="sun" use_mis="true" angle="0.02" strength="5 4.6 4" />
</state></transform>
"""
GROUND = np.array([[[-60, -60, 0], [60, -60, 0], [60, 60, 0], [-60, 60, 0]]], float)


def words(numbers: ArrayLike) -> str:
    return " ".join(f"{number:.7g}" for number in np.ravel(numbers).tolist())


def camera(position: str) -> str:
    """It looks along +Y and 30 degrees down."""
    return f"""<transform matrix="1 0 0 0  0 0.5 0.866 0  0 0.866 -0.5 0  {position} 1">
      <camera width="1920" height="1080" fov="0.62" /></transform>\n"""


def shader(name: str, nodes: str, links: str) -> str:
    """`links` is a list such as "a color > b height, b normal > c normal"."""
    pairs = (link.split(">") for link in links.split(","))
    connections = "".join(f'<connect from="{a.strip()}" to="{b.strip()}" />' for a, b in pairs)
    return f'<shader name="{name}">{nodes}{connections}</shader>\n'


def matte(name: str, color: str) -> str:
    return shader(name, f'<diffuse_bsdf name="b" color="{color}" />', "b bsdf > output surface")


def quads(material: str, corners: Points) -> str:
    """Loose quads, in whole millimetres."""
    return f"""<transform scale="0.001 0.001 0.001"><state shader="{material}">
      <mesh P="{words((corners * 1000).round())}" nverts="{" ".join("4" * len(corners))}"
        verts="{words(np.arange(4 * len(corners)))}" /></state></transform>\n"""


def ball(material: str, x: float, y: float, radius: float = 1) -> str:
    """A subdivided cube, standing on the ground."""
    scale = radius * 2.38
    return f"""<transform translate="{x} {y} {radius}" scale="{scale / 2} {scale / 2} {scale / 2}">
      <state shader="{material}" interpolation="smooth">
      <mesh P="-1 -1 -1  1 -1 -1  -1 1 -1  1 1 -1  -1 -1 1  1 -1 1  -1 1 1  1 1 1"
        nverts="4 4 4 4 4 4" verts="0 2 3 1  4 5 7 6  0 1 5 4  1 3 7 5  3 2 6 7  2 0 4 6"
        subdivision="catmull-clark" max_subdivisions="5" /></state></transform>\n"""


def directions(random: np.random.RandomState, count: int) -> Points:
    vectors = random.normal(size=(count, 3))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def tree(random: np.random.RandomState, index: int) -> str:
    branches, leaves = 40, 10_000
    foot = np.array([(index % 10 - 4.5) * 3.2, index // 10 * 3.2, 0])
    foot += random.uniform(-1, 1, 3) * np.array([1, 1, 0])
    fork = foot + np.array([0, 0, random.uniform(1.5, 3)])
    tips = fork + np.array([0, 0, 1.4]) + directions(random, branches) * np.array([1.5, 1.5, 1.8])
    starts, ends = np.vstack([foot, *[fork] * branches]), np.vstack([fork, tips])
    side = np.cross(ends - starts, directions(random, branches + 1))
    widths = np.array([0.12] + [0.025] * branches)[:, None]
    side *= widths / np.linalg.norm(side, axis=1, keepdims=True)
    wood = np.stack([starts - side, starts + side, ends + side, ends - side], axis=1)
    centres = tips[random.randint(branches, size=leaves)] + random.normal(size=(leaves, 3)) * 0.25
    along = directions(random, leaves)
    across = np.cross(along, directions(random, leaves)) * 0.035
    outline = np.stack([-0.06 * along, across, 0.06 * along, -across], axis=1)
    return quads("bark", wood) + quads(f"leaf{index % 3}", centres[:, None] + outline)


def thicket() -> str:
    """Two million leaf triangles under sun and sky. Its cost is traversal."""
    text = camera("0 -8 11") + matte("ground", "0.3 0.25 0.15") + matte("bark", "0.15 0.1 0.06")
    for index, color in enumerate(("0.2 0.5 0.06", "0.55 0.55 0.08", "0.7 0.3 0.05")):
        text += shader(
            f"leaf{index}",
            f"""<principled_bsdf name="p" base_color="{color}" roughness="0.4" />
            <translucent_bsdf name="t" color="{color}" /><mix_closure name="m" fac="0.35" />""",
            "p bsdf > m closure1, t bsdf > m closure2, m closure > output surface",
        )
    random = np.random.RandomState(1)
    return text + quads("ground", GROUND) + "".join(tree(random, index) for index in range(100))


def patterned(name: str, pattern: str, output: str, hue: float) -> str:
    """A pattern, warped by noise, drives the colour and the bump; more noise, the roughness."""
    light = words([0.5 + 0.4 * math.cos(math.tau * (hue + third / 3)) for third in range(3)])
    return shader(
        name,
        f"""<geometry name="g" /><noise_texture name="warp" scale="1.5" detail="4" />
        <vector_math name="at" math_type="multiply_add" vector2="0.4 0.4 0.4" />
        <{pattern} name="t" />
        <mix_color name="c" a="0.05 0.04 0.03" b="{light}" /><bump name="n" distance="0.02" />
        <noise_texture name="r" scale="9" detail="6" />
        <principled_bsdf name="b" coat_weight="0.3" />""",
        f"""g position > warp vector, warp color > at vector1, g position > at vector3,
        at vector > t vector, t {output} > c fac, t {output} > n height, g position > r vector,
        c result > b base_color, n normal > b normal, r fac > b roughness,
        b bsdf > output surface""",
    )


def procedural() -> str:
    """Balls of layered textures with bump. Its cost is the shader interpreter."""
    patterns = (
        ('voronoi_texture feature="smooth_f1" smoothness="0.3" scale="4"', "distance"),
        ('noise_texture type="ridged_multifractal" scale="3" detail="8" offset="0.7"', "fac"),
        ('wave_texture distortion="6" detail_scale="2" scale="2"', "fac"),
        ('voronoi_texture feature="distance_to_edge" detail="2"', "distance"),
        ('magic_texture depth="6"', "fac"),
    )
    text = camera("0 -9 7.5") + patterned("ground", 'brick_texture scale="0.6"', "fac", 0.9)
    for index in range(15):
        text += patterned(f"m{index}", *patterns[index % len(patterns)], index / 15)
        text += ball(f"m{index}", (index % 5 - 2) * 2.4, index // 5 * 2.8 - 0.5)
    return text + quads("ground", GROUND)


def library(kinds: Sequence[str] = tuple(KINDS) * 25) -> str:
    """A heap of cards, with a material for each of `kinds`. Its cost is mixing many materials."""
    random = np.random.RandomState(3)
    count = 9000
    centres = random.uniform([-14, -4, -2], [14, 28, 0], (count, 3))
    along = directions(random, count)
    across = np.cross(along, directions(random, count))
    across /= np.linalg.norm(across, axis=1, keepdims=True)
    cards = centres[:, None] + 0.6 * np.stack([along, across, -along, -across], axis=1)
    text = camera("0 -9 7.5")
    for index, kind in enumerate(kinds):
        text += material_xml(f"m{index}", kind, (index + 0.5) / len(kinds))
        text += quads(f"m{index}", cards[index :: len(kinds)])
    return text


def fur(strands: int) -> str:
    """Strands that grow from a unit ball at (0, 0, 1), and droop."""
    random = np.random.RandomState(2)
    roots = directions(random, strands)[:, None]
    lean = directions(random, strands)[:, None] * 0.12 - np.array([0, 0, 0.25])
    way = np.linspace(0, 1, 4)[None, :, None]
    points = np.array([0, 0, 1]) + roots * (0.95 + 0.4 * way) + lean * way**2
    return f"""<state shader="fur"><curves P="{words(points.round(4))}"
      nverts="{" ".join("4" * strands)}" radius="0.002" shape="ribbon" /></state>\n"""


def creature() -> str:
    """Fur, wax and smoke side by side. Its cost is the rarer stages."""
    hair = '<principled_hair_bsdf name="b" model="Chiang" color="0.6 0.3 0.1" />'
    wax = """<principled_bsdf name="b" base_color="0.9 0.6 0.45" subsurface_weight="1"
      subsurface_scale="0.2" roughness="0.35" />"""
    smoke = """<noise_texture name="t" scale="3" detail="3" />
      <scatter_volume name="v" anisotropy="0.3" />
      <map_range name="d" from_min="0.45" from_max="0.7" to_max="12" clamp="true" />"""
    return "".join(
        [
            camera("0 -6.5 4.8"),
            matte("ground", "0.3 0.3 0.3"),
            shader("fur", hair, "b bsdf > output surface"),
            shader("wax", wax, "b bsdf > output surface"),
            shader(
                "smoke", smoke, "t fac > d value, d result > v density, v volume > output volume"
            ),
            quads("ground", GROUND),
            ball("wax", 0, 0),
            ball("wax", -2.7, 0),
            ball("smoke", 2.8, 0, 1.2),
            fur(50_000),
        ]
    )


def elements_of(scene: Path) -> str:
    """A scene's contents, with names of their own and paths that hold anywhere."""
    text = re.sub(r"</?cycles>", "", scene.read_text()).replace(
        '"assets/', f'"{scene.parent}/assets/'
    )
    named = r'(<shader name|<object name| shader| object)="(?!default_)'
    return re.sub(named, rf'\1="{scene.stem}-', text)


def everything() -> str:
    """Every conformance scene in one place, and what they lack. It is for timing a build."""
    folder = Path(__file__).resolve().parents[1] / "tests" / "conformance"
    scenes = "".join(elements_of(path) for path in sorted(folder.glob("*.xml")))
    return f"""{scenes}{creature()}<integrator motion_blur="true" ao_bounces="3" ao_factor="1" />
      <points P="0 0 3" radius="0.2" motion="0 0 3  0 1 3" />
      <light light_set_membership="1" />"""


SCENES: dict[str, Callable[[], str]] = {
    "thicket": thicket,
    "procedural": procedural,
    "creature": creature,
    "library": library,
    "everything": everything,
}


def write_scene(name: str, folder: Path) -> Path:
    """Write the scene unless it is already there."""
    path = folder / f"{name}.xml"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".tmp")
        draft.write_text(f"{SETTINGS}{SCENES[name]()}</cycles>\n")
        draft.replace(path)
    return path
