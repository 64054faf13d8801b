import numpy as np
import pytest

from exr import read_exr
from harness import BACKENDS

SIDE = 16

# A floor from -1 to 1 whose UVs fill the middle half of the map. Its own +X is the world's +Y.
SCENE = """<cycles><integrator use_adaptive_sampling="false" />
<shader name="floor">{nodes}<connect from="b {output}" to="output surface" /></shader>
<object name="floor" />
<transform rotate="90 0 0 1"><state shader="floor" object="floor">
<mesh P="-1 -1 0  1 -1 0  1 1 0  -1 1 0" nverts="4" verts="0 1 2 3"
UV="0.25 0.25  0.75 0.25  0.75 0.75  0.25 0.75" /></state></transform>{more}</cycles>"""

# The floor's own coordinates at the centres of its texels.
X, Y = np.meshgrid(np.linspace(-0.875, 0.875, 8), np.linspace(0.875, -0.875, 8))
ISLAND = np.s_[4:12, 4:12]
GREY = '<diffuse_bsdf name="b" color="0.5 0.5 0.5" />'


def write_floor(cleave, nodes=GREY, output="bsdf", more=""):
    return cleave.write("floor.xml", SCENE.format(nodes=nodes, output=output, more=more))


def bake(cleave, scene, kind, *flags, backend="cpu"):
    size = ("--width", SIDE, "--samples", 256)
    cleave.run("bake", scene, "--type", kind, "-o", "map.exr", *size, *BACKENDS[backend], *flags)
    picture = read_exr(cleave.folder / "map.exr")
    assert set(picture.channels) == set("RGBA")
    return picture.rgba


@pytest.mark.parametrize("kind", ["combined", "diffuse"])
def test_a_lamp_bakes_the_inverse_square_law(cleave, backend, kind):
    lamp = '<transform translate="0 0.5 3"><light strength="100 100 100" /></transform>'
    baked = bake(cleave, write_floor(cleave, more=lamp), kind, backend=backend)
    irradiance = 100 / (4 * np.pi) * 3 / ((X - 0.5) ** 2 + Y**2 + 9) ** 1.5
    np.testing.assert_allclose(baked[ISLAND][..., 0], 0.5 / np.pi * irradiance, rtol=0.01)


def test_ambient_occlusion_beside_a_wall_is_a_half(cleave, backend):
    wall = '<mesh P="2 -1e4 -1  2 1e4 -1  2 0 1e4" nverts="3" verts="0 1 2" />'
    baked = bake(cleave, write_floor(cleave, more=wall), "ao", backend=backend)
    np.testing.assert_allclose(baked[ISLAND][..., :3], 0.5, atol=0.02)


def test_a_baked_normal_map_is_the_one_that_was_applied(cleave, backend):
    nodes = f'<normal_map name="n" color="0.8 0.5 0.9" />{GREY}'
    scene = write_floor(cleave, nodes + '<connect from="n normal" to="b normal" />')
    uvs, mirrored = "0.75 0.25  0.75 0.75  0.25 0.75", "0.25 0.75  0.75 0.75  0.75 0.25"
    scene.write_text(scene.read_text().replace(uvs, mirrored))
    for kind, expected in [("normal", (0.8, 0.5, 0.9)), ("object_normal", (0.5, 0.8, 0.9))]:
        baked = bake(cleave, scene, kind, backend=backend)
        np.testing.assert_allclose(baked[ISLAND][..., :3] - expected, 0, atol=1e-3)


@pytest.mark.parametrize(
    ("kind", "expected"),
    [("roughness", 0.3), ("glossy", 0.9), ("glossy_color", 0.9), ("diffuse", 0)],
)
def test_a_mirror_in_white_light(cleave, kind, expected):
    sky = '<background><background name="w" color="1 1 1" strength="1" />'
    sky += '<connect from="w background" to="output surface" /></background>'
    mirror = '<glossy_bsdf name="b" color="0.9 0.9 0.9" roughness="0.3" />'
    baked = bake(cleave, write_floor(cleave, mirror, more=sky), kind)
    assert baked[ISLAND][..., :3].mean() == pytest.approx(expected, abs=0.015)


@pytest.mark.sanitize
def test_the_margin_carries_the_edge_outwards(cleave):
    nodes = '<texture_coordinate name="t" /><emission name="b" strength="1" />'
    scene = write_floor(cleave, nodes + '<connect from="t uv" to="b color" />', "emission")
    bare, grown = (bake(cleave, scene, "emission", "--margin", margin) for margin in (0, 2))
    assert (bare[..., 3].sum(), grown[..., 3].sum()) == (8 * 8, 12 * 12)
    texels_off = SIDE * abs(bare[ISLAND][..., :2] - (np.dstack([X, Y]) / 4 + 0.5))
    assert texels_off[X != Y].max() < 0.01
    assert texels_off.max() < 0.25, "on the diagonal, samples keep to one triangle"
    assert np.array_equal(bare[ISLAND], grown[ISLAND])
    np.testing.assert_allclose(grown[7, 2], bare[7, 4], atol=0.003)


@pytest.mark.parametrize(
    ("more", "flags", "message", "status"),
    [
        ("", ("--object", "flor"), 'no object "flor"', 1),
        ("", ("--type", "shadow"), "the types are combined, ao", 2),
        (
            '<mesh P="0 0 1 1 0 1 0 1 1" nverts="3" verts="0 1 2" UV="0 0 1 0 0 1" />',
            (),
            "2 obj",
            1,
        ),
    ],
)
def test_a_bake_with_no_target_is_refused(cleave, more, flags, message, status):
    assert message in cleave.refuse("bake", write_floor(cleave, more=more), *flags, status=status)


def write_points(cleave, points, view="normal", target="true"):
    """The floor glows with its own coordinates, under a world that shows directions."""
    shown = '<texture_coordinate name="t" /><connect from="t object" to="b color" />'
    more = f'<camera width="3" height="1" bake_view="{view}" bake_points="{points}" />'
    more += '<background><background name="b" color="1 2 3" strength="1" />'
    more += '<connect from="b background" to="output surface" /></background>'
    text = SCENE.format(
        nodes='<emission name="b" strength="1" />' + shown, output="emission", more=more
    )
    marked = f'<object name="floor" is_bake_target="{target}" />'
    return cleave.write("points.xml", text.replace('<object name="floor" />', marked))


POINTS = "0 0 0.1 0.7 0 0 0 0  -1 0 0 0 0 0 0 0  0 1 0.6 0.3 0 0 0 0"


def test_given_points_are_baked(cleave, backend):
    flags = ("--samples", 4, "--passes", "normal", *BACKENDS[backend])
    picture = cleave.render(write_points(cleave, POINTS), *flags)
    np.testing.assert_allclose(picture.rgb[0], [[0.6, 0.4, 0], [0, 0, 0], [0.2, 0.8, 0]], atol=1e-4)
    np.testing.assert_allclose(picture.channels["Normal.Z"][0], [1, 0, 1], atol=1e-4)


def test_points_can_bake_the_world(cleave):
    picture = cleave.render(write_points(cleave, POINTS, "world"), "--samples", 1)
    np.testing.assert_allclose(picture.rgb[0, ::2], [[1, 2, 3]] * 2, atol=1e-4)


def test_bad_points_are_refused(cleave):
    assert "23 numbers are given, but 24" in cleave.refuse(write_points(cleave, POINTS[:-2]))
    assert "no triangle 65536" in cleave.refuse(write_points(cleave, "1" + POINTS[1:]))
    assert "is_bake_target" in cleave.refuse(write_points(cleave, POINTS, target="false"))
