"""Strands, points, subdivision, tiles and lamp profiles, against answers that can be worked out."""

import math
import shutil
import struct

import numpy as np
import pytest

from harness import CONFORMANCE, ROOT
from tabletop import CUBE, FLOOR, QUAD, SKY, SUN, placed, seen, shader


def shown(nodes, source):
    return f"""<shader name="shown" emission_sampling_method="none">{nodes}
      <connect from="{source}" to="output surface" /></shader>"""


@pytest.mark.parametrize(
    ("shape", "area"), [("ribbon", 0.4), ("round", 0.4), ("linear", 0.4 + math.pi * 0.2**2)]
)
def test_a_strand_covers_its_outline(cleave, backend, shape, area):
    points = "-0.5 0 -1  0 0 -1  0.5 0 -1"
    strand = f'<curves P="{points}" nverts="3" radius="0.2" shape="{shape}" />'
    found = seen(cleave, backend, placed(strand, "glow"), view=2)
    assert found.mean() * 4 == pytest.approx(area, rel=0.01)


@pytest.mark.parametrize("shape", ["ribbon", "round"])
def test_a_wide_bent_strand_has_no_gaps(cleave, backend, shape):
    turns = np.linspace(0, math.pi, 7)
    points = " ".join(f"{math.cos(turn)} {math.sin(turn) - 1} -1" for turn in turns)
    strand = f'<curves P="{points}" nverts="7" radius="0.5" shape="{shape}" />'
    assert seen(cleave, backend, placed(strand, "glow"), view=0.6, samples=16).min() > 0.999


@pytest.mark.parametrize("model", ["Chiang", "Huang"])
def test_clear_hair_in_a_white_sky_keeps_its_light(cleave, backend, model):
    """Huang's model loses what its facets shadow, as it does in Cycles."""
    node = f'principled_hair_bsdf model="{model}" color="1 1 1" aspect_ratio="1"'
    strand = '<curves P="-1 0 -1  1 0 -1" nverts="2" radius="0.2" />'
    found = seen(cleave, backend, SKY + shader("hair", node) + placed(strand, "hair"), view=0.4)
    assert (0.99 if model == "Chiang" else 0.8) < found.mean() < 1.01


@pytest.mark.parametrize(("major_axis", "width"), [("0 1 0", 0.8), ("0 0 1", 0.2)])
def test_an_elliptical_fibre_turns_with_its_normal(cleave, backend, major_axis, width):
    node = 'principled_hair_bsdf aspect_ratio="0.25" color="0 0 0" R="0" TRT="0"'
    strand = f"""<curves P="-2 0 -1  2 0 -1" nverts="2" radius="0.4">
      <attribute name="curve_normal" components="3" domain="face" values="{major_axis}" />
    </curves>"""
    found = seen(cleave, backend, SKY + shader("hair", node) + placed(strand, "hair"), view=1)
    assert 1 - found.mean() == pytest.approx(width, abs=0.01)


@pytest.mark.parametrize("shape", ["ribbon", "round"])
def test_a_stretched_strand_has_an_ellipses_normals(cleave, backend, shape):
    """It is twice as wide as it is high, and is seen 0.6 of the way to its edge."""
    strand = f'<curves P="-1 0 0  1 0 0" nverts="2" radius="0.2" shape="{shape}" />'
    body = SUN + placed(strand, translate="0 0.24 -1", scale="1 2 1")
    found = seen(cleave, backend, body, samples=1)
    assert found.mean() == pytest.approx(0.8 / math.hypot(0.6 / 2, 0.8), rel=0.003)


@pytest.mark.parametrize(("filter_glossy", "low", "high"), [(1, 0.99, 1.01), (0, 0, 0.01)])
def test_wires_by_pixel_size_fill_a_face_for_diffuse_rays(
    cleave, backend, filter_glossy, low, high
):
    """As in Cycles, whose rays widen at a bounce as far as Filter Glossy allows."""
    wires = shown('<wireframe name="n" use_pixel_size="true" size="40" />', "n fac")
    body = FLOOR + wires + placed(CUBE, "shown")
    assert low <= seen(cleave, backend, body, f'filter_glossy="{filter_glossy}"').mean() <= high


def test_a_point_is_a_ball(cleave, backend):
    """Under a sun overhead, its brightness is the height of a hemisphere."""
    ball = placed('<points P="0 0 -2" radius="1" />')
    found = seen(cleave, backend, SUN + ball, view=2, samples=64)
    assert found.mean() * 4 == pytest.approx(2 * math.pi / 3, rel=0.01)


def test_a_subdivided_cube_reaches_its_limit_surface(cleave, backend):
    cage = """<mesh subdivision="catmull-clark" dicing_rate="0.1" nverts="4 4 4 4 4 4"
      P="1 1 1  -1 1 1  -1 -1 1  1 -1 1  1 1 -1  -1 1 -1  -1 -1 -1  1 -1 -1"
      verts="0 1 2 3  7 6 5 4  0 4 5 1  1 5 6 2  2 6 7 3  3 7 4 0" max_subdivisions="4" />"""
    depth = shown('<light_path name="n" />', "n ray_length")
    found = seen(cleave, backend, depth + placed(cage, "shown", translate="0 0 -1"), samples=1)
    assert found == pytest.approx(1.5 - 68 / 81, abs=1e-3)


@pytest.mark.parametrize(("uvs", "wanted"), [("", 0), ('UV="0 0  1 0  0 1"', 1)])
def test_the_uv_pass_covers_only_meshes_with_a_map(cleave, uvs, wanted):
    scene = f"""<cycles><camera width="4" height="4" />
      <mesh P="-9 -9 1  99 -9 1  -9 99 1" nverts="3" verts="0 1 2" {uvs} /></cycles>"""
    found = cleave.render(cleave.write("uv.xml", scene), "--samples", 1, "--passes", "uv")
    assert (found.channels["UV.A"] == wanted).all()


def test_wide_ground_is_displaced_finely_near_the_camera(cleave, backend):
    """Ripples 0.25 long and 0.1 deep, on a square 2,000 wide that is seen from 1 above."""
    ripples = """<geometry name="g" /><wave_texture name="w" scale="1.2566371" />
      <displacement name="d" midlevel="0" scale="-0.1" /><camera_info name="c" />
      <connect from="g position" to="w vector" /><connect from="w fac" to="d height" />
      <connect from="d displacement" to="output displacement" />"""
    ground = shown(ripples, "c view_z_depth").replace('"shown"', '"s" displacement_method="true"')
    scene = f"""<cycles><transform translate="0 0 1" rotate="180 1 0 0">
      <camera width="48" height="48" fov="0.5" offscreen_dicing_scale="16" /></transform>{ground}
      <state shader="s"><mesh P="-1e3 -1e3 0  1e3 -1e3 0  1e3 1e3 0  -1e3 1e3 0" nverts="4"
        verts="0 1 2 3" subdivision="linear" max_subdivisions="16" /></state></cycles>"""
    found = cleave.render(cleave.write("g.xml", scene), "--samples", 4, backend=backend).rgb
    assert (found.min(), found.max()) == pytest.approx((1, 1.1), abs=0.01)


def test_a_tiff_that_does_not_give_its_depth_has_one_bit(cleave):
    """Half of its texels are white."""
    tags = {256: 32, 257: 32, 259: 1, 262: 1, 273: 8, 278: 32, 279: 128}
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    rows = b"\xff\xff\0\0" * 32
    cleave.write("bits.tif", b"II*\0\x88\0\0\0" + rows + b"\7\0" + entries + bytes(4))
    picture = shown(
        '<image_texture name="n" filename="bits.tif" interpolation="closest" />', "n color"
    )
    found = seen(cleave, "cpu", picture + placed(QUAD, "shown"), view=2, samples=1)
    assert sorted(found.mean(axis=0)) == pytest.approx([0] * 4 + [1] * 4)


def test_each_udim_tile_shows_its_own_picture(cleave, backend):
    for tile, name in ((1001, "chart.png"), (1012, "grey16.png")):
        shutil.copy(CONFORMANCE / "assets" / name, cleave.folder / f"tile.{tile}.png")

    def square(name, u, v):
        nodes = f"""<texture_coordinate name="c" /><mapping name="m" location="{u} {v} 0" />
          <image_texture name="n" filename="tile.{name}.png" />
          <connect from="c uv" to="m vector" /><connect from="m vector" to="n vector" />"""
        body = shown(nodes, "n color") + placed(QUAD, "shown")
        return seen(cleave, backend, body, view=1.8, samples=1)

    assert square("&lt;UDIM&gt;", 0, 0) == pytest.approx(square(1001, 0, 0), abs=1e-3)
    assert square("&lt;UDIM&gt;", 1, 1) == pytest.approx(square(1012, 0, 0), abs=1e-3)


@pytest.mark.parametrize(("degrees", "candelas"), [(20, 25), (70, 6)])
def test_a_lamp_profile_scales_light_by_direction(cleave, backend, degrees, candelas):
    """The file has 30 candelas straight down, and these 45 degrees round from its x axis."""
    profile = ROOT / "tests" / "reference" / "profiles" / "quadrant.ies"
    lamp = f"""<shader name="ies"><ies_light name="i" filename="{profile}" />
      <connect from="i fac" to="output surface" /></shader>"""
    above = placed("<light />", "ies", translate="0 0 2")
    turned = placed("<light />", "ies", translate="0 0 2", rotate=f"{degrees} 1 1 0")
    straight, aside = (
        seen(cleave, backend, lamp + FLOOR + it, samples=1) for it in (above, turned)
    )
    assert aside.mean() / straight.mean() == pytest.approx(candelas / 30, rel=0.01)


def test_a_graph_of_a_thousand_nodes_works(cleave, backend):
    """Each adds a thousandth to a value that the compiler cannot know."""
    nodes = '<light_path name="p" /><math name="n0" value2="0" />'
    nodes += '<connect from="p is_camera_ray" to="n0 value1" />' + "".join(
        f'<math name="n{i + 1}" value2="0.001" /><connect from="n{i} value" to="n{i + 1} value1" />'
        for i in range(1000)
    )
    found = seen(cleave, backend, shown(nodes, "n1000 value") + placed(QUAD, "shown"), samples=1)
    assert found == pytest.approx(2, rel=1e-3)
