"""Diced surfaces: how fine they are, read from the density of their wires, and their normals."""

import math

import numpy as np
import pytest

WIRE = 0.004
WIRES = f"""<shader name="wires" emission_sampling_method="none">
  <wireframe name="w" size="{WIRE}" /><emission name="e" strength="1" />
  <connect from="w fac" to="e color" /><connect from="e emission" to="output surface" /></shader>"""
SQUARE = 'P="-1 -1 0  1 -1 0  1 1 0  -1 1 0" nverts="4" verts="0 1 2 3"'
FLAT = 'camera_type="orthograph"'


def behind(distance):
    return f'dicing_matrix="1 0 0 0  0 1 0 0  0 0 1 {-distance}"'


def facets(cleave, camera=FLAT, mesh='dicing_rate="5"', scale=1):
    """Along a side of a square that fills a flat picture of 32 pixels, from 10 away."""
    scene = f"""<cycles cleave="1"><integrator use_adaptive_sampling="false" />
      <film filter_type="box" filter_width="1" />{WIRES}
      <transform translate="0 0 -10"><camera width="32" height="32" {camera} /></transform>
      <transform scale="{scale} {scale} 1"><state shader="wires">
        <mesh {SQUARE} subdivision="linear" {mesh} /></state></transform></cycles>"""
    flags = ("--samples", 64, "--strict")
    covered = cleave.render(cleave.write("s.xml", scene), *flags).rgb.mean()
    return pytest.approx(covered * 2 * scale / (WIRE * (2 + math.sqrt(2))), rel=0.2)


def lens(kind, half, distance=10):
    plane = f'dicing_viewplane="{-half} {half} {-half} {half}"'
    return f'{FLAT} dicing_camera_type="{kind}" {plane} {behind(distance)}'


@pytest.mark.parametrize(
    ("camera", "wanted"),
    [
        (FLAT, 8),
        (f'{FLAT} dicing_width="64"', 16),
        (f'{FLAT} dicing_width="16" dicing_height="16"', 4),
        ('fov="0.19"', 8),
        (f'fov="0.19" {behind(20)}', 4),
        (lens("orthograph", 0.25), 32),
        (lens("perspective", 0.1), 8),
        (lens("perspective", 0.1, 5), 16),
        (lens("perspective", 0.1, 1000), 2),
        (lens("perspective", 0.1, -10) + ' offscreen_dicing_scale="4"', 2),
        (lens("panorama", 0.1, -10) + ' offscreen_dicing_scale="4"', 8),
    ],
)
def test_the_camera_or_the_dicing_camera_measures_the_edges(cleave, camera, wanted):
    assert facets(cleave, camera) == wanted


def test_a_narrow_panorama_dices_by_its_own_pixels(cleave):
    """Its middle is along +X, which is turned to the square."""
    ranges = " ".join(f'{a}_min="-0.095" {a}_max="0.095"' for a in ("latitude", "longitude"))
    turned = '/></transform><transform translate="0 0 -10" rotate="-90 0 1 0"><camera'
    assert facets(cleave, f'camera_type="panorama" {ranges} {turned}') == 8


def test_a_dicing_length_is_in_the_meshs_space_and_ignores_the_camera(cleave):
    assert facets(cleave, mesh='dicing_length="0.13"') == 16
    assert facets(cleave, lens("orthograph", 99), 'dicing_length="0.07"', 2) == 32
    assert facets(cleave, mesh='dicing_length="1e-30" max_subdivisions="2"') == 4


def test_a_checkpoint_is_refused_when_the_dicing_changes(cleave):
    def scene(camera="", length=1):
        mesh = f'<mesh {SQUARE} subdivision="linear" dicing_length="{length}" />'
        return cleave.write("s.xml", f"<cycles><camera {camera} />{mesh}</cycles>")

    flags = ("--width", 8, "--height", 8, "--samples", 1, "--checkpoint", "c", "--device", "cpu")
    cleave.render(scene(), *flags)
    for change in ({"length": 0.5}, {"camera": behind(3)}):
        assert "another scene" in cleave.refuse(scene(**change), *flags)


def test_a_full_crease_does_not_blend_its_sides_normals(cleave):
    """A roof of four facets. The side of the first polygon is flat up to the ridge."""
    scene = """<cycles cleave="1"><film filter_type="box" filter_width="1" />
      <camera camera_type="orthograph" width="8" height="8" /><state interpolation="smooth">
      <mesh P="-2 -2 4  0 -2 2  2 -2 4  -2 2 4  0 2 2  2 2 4" nverts="4 4" verts="0 3 4 1  1 4 5 2"
        subdivision="catmull-clark" max_subdivisions="1" crease_edges="1 4" crease_sharpness="10"
        vertex_sharpness="10 10 10 10 10 10" /></state></cycles>"""
    flags = ("--samples", 1, "--passes", "normal")
    across = cleave.render(cleave.write("s.xml", scene), *flags).channels
    np.testing.assert_allclose(across["Normal.X"][:, :4], -math.sqrt(0.5), atol=0.01)


@pytest.mark.parametrize(("base", "rise"), [("displaced", 0.5), ("original", 0)])
def test_a_normal_maps_tangent_follows_the_displacement(cleave, base, rise):
    """The square rises by half of its x, and the map points along its tangent."""
    scene = f"""<cycles cleave="1"><shader name="s" displacement_method="true">
      <geometry name="g" /><separate_xyz name="p" /><emission name="e" strength="1" />
      <displacement name="d" midlevel="0" scale="0.5" />
      <normal_map name="n" color="1 0.5 0.5" base="{base}" />
      <connect from="g position" to="p vector" /><connect from="p x" to="d height" />
      <connect from="d displacement" to="output displacement" />
      <connect from="n normal" to="e color" /><connect from="e emission" to="output surface" />
      </shader><transform translate="0 0 9" rotate="180 1 0 0">
      <camera width="4" height="4" fov="0.1" /></transform><state shader="s" interpolation="smooth">
      <mesh {SQUARE} UV="0 0  1 0  1 1  0 1" subdivision="linear" /></state></cycles>"""
    found = cleave.render(cleave.write("s.xml", scene), "--samples", 1, "--strict").rgb
    np.testing.assert_allclose(found - np.array([1, 0, rise]) / math.hypot(1, rise), 0, atol=1e-3)
