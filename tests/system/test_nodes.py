"""Nodes that read the geometry or trace rays, against answers that can be worked out."""

import numpy as np
import pytest

# The camera looks along +Z at a square that fills the picture. A node's output is its emission.
SQUARE = """<cycles>
<integrator use_adaptive_sampling="false" />
<transform translate="0 0 -5"><camera camera_type="orthograph" width="16" height="16" /></transform>
<shader name="shown" emission_sampling_method="none">
  {nodes}<connect from="n {output}" to="output surface" />
</shader>
<shader name="black" />
<state shader="shown">
  <mesh P="-1 -1 0  -1 1 0  1 1 0  1 -1 0  1 -1 9  1 1 9" nverts="4 4" verts="0 1 2 3  3 2 5 4"
        UV="0 0  1 0  1 1  0 1  0 1  1 1  1 2  0 2">
    <attribute name="Color" components="4" domain="constant" values="0.1 0.2 0.3 0.4" />
  </mesh>
</state>
{more}
</cycles>"""

# Behind the camera, 6 from the square, and far wider than it.
ROOF = """<state shader="black">
  <mesh P="-900 -900 -6  900 -900 -6  900 900 -6  -900 900 -6" nverts="4" verts="0 1 2 3" />
</state>"""


def show(cleave, backend, nodes, output, more="", samples=1):
    scene = cleave.write("square.xml", SQUARE.format(nodes=nodes, output=output, more=more))
    return cleave.render(scene, "--samples", samples, backend=backend).rgb


def brightened(node, output):
    """Adds 1, so that no component is negative."""
    return f"""{node}<vector_math name="n" vector2="1 1 1" />
    <connect from="m {output}" to="n vector1" />"""


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ("", (0.6, 0, -0.8)),
        ('convention="directx"', (-0.6, 0, -0.8)),
        ('space="world"', (0, 0.6, 0.8)),
    ],
)
def test_a_normal_map_follows_the_uv_map(cleave, backend, setting, expected):
    nodes = brightened(f'<normal_map name="m" color="0.5 0.8 0.9" {setting} />', "normal")
    assert show(cleave, backend, nodes, "vector")[8, 8] - 1 == pytest.approx(expected, abs=1e-3)


def test_bump_follows_the_uv_map(cleave, backend):
    ramp = """<uvmap name="uv" /><separate_xyz name="s" /><connect from="uv uv" to="s vector" />
    <bump name="m" distance="1.5" /><connect from="s y" to="m height" />"""
    normal = show(cleave, backend, brightened(ramp, "normal"), "vector")[8, 8] - 1
    assert normal == pytest.approx((-0.6, 0, -0.8), abs=2e-3)


def test_bump_by_window_coordinates_follows_the_footprints_axes(cleave, backend):
    """As in Cycles. The first of them is diagonal here, and the window is 2 wide."""
    ramp = """<texture_coordinate name="c" /><separate_xyz name="s" /><bump name="m" distance="2" />
    <connect from="c window" to="s vector" /><connect from="s x" to="m height" />"""
    normal = show(cleave, backend, brightened(ramp, "normal"), "vector")[8, 8] - 1
    assert normal == pytest.approx((0.5, -0.5, -(0.5**0.5)), abs=2e-3)


def test_a_bump_without_a_height_passes_its_normal_on(cleave, backend):
    nodes = """<combine_xyz name="c" x="0.1" y="0.2" z="3" /><bump name="n" />
    <connect from="c vector" to="n normal" />"""
    assert show(cleave, backend, nodes, "normal")[8, 8] == pytest.approx((0.1, 0.2, 3))


def test_occlusion_counts_what_is_within_reach(cleave, backend):
    """Rays within 60 degrees of the normal reach the roof, and they carry 3/4 of the weight."""
    node = '<ambient_occlusion name="n" distance="12" only_local="{}" />'
    open_share = show(cleave, backend, node.format("false"), "ao", ROOF).mean()
    assert open_share == pytest.approx(0.25, abs=0.01)
    assert show(cleave, backend, node.format("true"), "ao", ROOF).mean() == pytest.approx(1)


@pytest.mark.parametrize(("length", "distance"), [(10, 6), (4, 4)])
def test_a_raycast_measures_distance(cleave, backend, length, distance):
    found = show(cleave, backend, f'<raycast name="n" length="{length}" />', "hit_distance", ROOF)
    assert found == pytest.approx(distance, abs=1e-3)


@pytest.mark.parametrize(("length", "color"), [(10, (0.5, 0.6, 0.7)), (4, (0, 0, 0))])
def test_a_raycast_reads_an_attribute_that_no_shader_of_its_hit_does(
    cleave, backend, length, color
):
    paint = '<attribute name="paint" components="3" domain="constant" values="0.5 0.6 0.7" />'
    roof = ROOF.replace(" />", f">{paint}</mesh>")
    node = f'<raycast_attribute name="n" attribute="paint" length="{length}" />'
    assert show(cleave, backend, node, "color", roof)[8, 8] == pytest.approx(color)


def test_a_bevel_rounds_only_near_an_edge(cleave, backend):
    nodes = brightened('<bevel name="m" radius="0.9" samples="16" />', "bevel")
    row = show(cleave, backend, nodes, "vector", samples=16)[7:9].mean(axis=0) - 1
    angles = np.degrees(np.arctan2(row[:, 0], -row[:, 2]))
    assert angles[:8] == pytest.approx(0, abs=0.1)
    assert np.all(np.diff(angles[10:]) > 0)
    assert 30 < angles[-1] < 45


def test_attributes_are_read_by_name(cleave, backend):
    nodes = """<vertex_color name="a" /><vertex_color name="b" layer_name="absent" />
    <attribute name="c" attribute="absent" /><combine_xyz name="n" />
    <connect from="a alpha" to="n x" /><connect from="b alpha" to="n y" />
    <connect from="c alpha" to="n z" />"""
    assert show(cleave, backend, nodes, "vector")[8, 8] == pytest.approx((0.4, 0, 1), abs=1e-4)


def test_a_loop_is_refused_with_its_place(cleave):
    loop = '<math name="n" /><connect from="n value" to="n value1" />'
    scene = cleave.write("loop.xml", SQUARE.format(nodes=loop, output="value", more=""))
    assert 'loop.xml:5: the math node "n": its links form a loop: n -> n' in cleave.refuse(scene)
