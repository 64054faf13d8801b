"""Voxel grids, against answers that can be worked out. Rays go down the z axis to a white sky."""

import math
import random

import numpy as np
import pytest

from harness import ROOT
from tabletop import SKY, placed, seen, shader

FILES = ROOT / "tests" / "system" / "files"
SLOPE = FILES / "slope.vdb"


def ink(grid="density", settings="", density=1):
    return f"""<shader name="ink" {settings}><attribute name="a" attribute="{grid}" />
      <math name="m" math_type="multiply" value2="{density}" />
      <absorption_volume name="v" color="0 0 0" /><connect from="a fac" to="m value1" />
      <connect from="m value" to="v density" /><connect from="v volume" to="output volume" />
    </shader>"""


def box(values, voxel=0.1, name="density"):
    """The axes of `values` are z, y, x and perhaps the component."""
    size = " ".join(map(str, values.shape[2::-1]))
    return f"""<grid name="{name}" size="{size}" tfm="{voxel} 0 0 0 0 {voxel} 0 0 0 0 {voxel} 0"
      components="{values[0, 0, 0].size}" values="{" ".join(map(str, values.flat))}" />"""


def depth(cleave, backend, body, settings=""):
    return -math.log(seen(cleave, backend, SKY + body, settings).mean())


def spike():
    """One voxel at the corner of eight leaves."""
    values = np.zeros((12, 12, 12))
    values[7, 7, 7] = 20
    return values


@pytest.mark.parametrize(
    ("method", "precision", "x", "weight"),
    [
        ("linear", "half", 0.675, 0.75),
        ("linear", "full", 0.76, 0.4),
        ("cubic", "half", 0.7, 4 / 9),
        ("cubic", "full", 0.8, 1 / 9),
    ],
)
def test_a_voxel_is_spread_by_its_filter(cleave, backend, method, precision, x, weight):
    volume = f'<volume precision="{precision}">{box(spike())}</volume>'
    body = ink(settings=f'volume_interpolation_method="{method}"')
    body += placed(volume, "ink", translate=f"{-x} -0.7 -2")
    assert depth(cleave, backend, body) == pytest.approx(2 * weight, rel=0.05)


def test_a_wisp_that_no_probe_would_meet_is_seen(cleave, backend):
    """It is one voxel of a grid that spans 5,000."""
    values = np.zeros((2, 512))
    values[:, 0] = 1500
    grid = f"""<grid name="density" origins="0 0 0  -4992 4992 -4992"
      tfm="0.001 0 0 0  0 0.001 0 0  0 0 0.001 0" values="{" ".join(map(str, values.flat))}" />"""
    body = ink(density=0.05) + placed(f"<volume>{grid}</volume>", "ink", translate="0 0 -1")
    # The view is a voxel wide, so the tent's mean over it is 9/16.
    assert depth(cleave, backend, body) == pytest.approx(0.075 * 9 / 16, rel=0.25)


@pytest.mark.parametrize(
    ("grid", "wanted"), [("density", 0.85 * 1.125), ("doubled", 1.7 * 1.0625), ("block", 0.64 * 3)]
)
def test_a_files_leaves_instances_and_tiles_are_read(cleave, backend, grid, wanted):
    body = ink(grid) + placed(f'<volume file="{SLOPE}" />', "ink", translate="-0.1 -0.1 -2")
    assert depth(cleave, backend, body) == pytest.approx(wanted, rel=0.04)


@pytest.mark.parametrize("x", [0, 1.25, -1.7])
def test_a_frustum_is_resampled_to_its_true_shape(cleave, x):
    wanted = 2 - 1 / 64 - max((abs(x) * 64 / 63 - 0.5) / 0.75, 1 / 64)
    volume = placed(f'<volume file="{FILES}/frustum.vdb" />', "ink", translate=f"{-x} 0 -3")
    assert depth(cleave, "cpu", ink() + volume) == pytest.approx(wanted, rel=0.04)


@pytest.mark.parametrize("mirror", [1, -1])
def test_the_box_is_turned_with_its_grid(cleave, mirror):
    """Its ink is the same everywhere. It is 0.5 by 0.2 across and at 45 degrees to the ray."""
    side = 0.1 / math.sqrt(2)
    grid = f"""<grid name="density" size="4 1 1" values="1 1 1 1"
      tfm="{side} 0 {-side} -0.1  0 {0.1 * mirror} 0 0  {side} 0 {side} -1" />"""
    body = shader("even", 'absorption_volume color="0 0 0"', "volume", "volume")
    body += placed(f"<volume>{grid}</volume>", "even")
    assert depth(cleave, "cpu", body) == pytest.approx(0.2 * math.sqrt(2), rel=0.02)


@pytest.mark.parametrize(("clipping", "wanted"), [(0, 0.8), (0.5, 0.45), (3, 0)])
def test_clipping_narrows_the_box(cleave, clipping, wanted):
    """Two voxels of 2 lie between eight of 0.5, and the box keeps half of each neighbour."""
    values = np.array([0.5] * 4 + [2, 2] + [0.5] * 4)[:, None, None] * np.ones((3, 3))
    volume = f'<volume clipping="{clipping}">{box(values)}</volume>'
    body = ink() + placed(volume, "ink", translate="-0.1 -0.1 -2")
    assert depth(cleave, "cpu", body) == pytest.approx(wanted, abs=0.02)


def test_empty_voxels_do_not_darken_a_colour(cleave, backend):
    """The ray passes between white voxels and the void, so it meets white all through the box."""
    volume = f"<volume>{box(np.ones((9, 1, 1, 4)))}</volume>"
    body = ink() + placed(volume, "ink", translate="-0.05 0 -2")
    assert depth(cleave, backend, body) == pytest.approx(1, rel=0.04)


@pytest.mark.parametrize(("space", "wanted"), [("object", 3 * 0.4), ("world", 3.3 * 0.4)])
def test_instances_in_one_place_add_up(cleave, backend, space, wanted):
    volume = f'<volume name="v" shaders="ink" space="{space}">{box(np.ones((4, 4, 4)))}</volume>'
    places = " ".join(f"{s} 0 0 -0.1  0 {s} 0 -0.1  0 0 {s} -2" for s in (1, 1, 1.3))
    body = f'{ink()}<library>{volume}</library><instances geometry="v" transforms="{places}" />'
    assert depth(cleave, backend, body) == pytest.approx(wanted, rel=0.04)


@pytest.mark.parametrize("name", ["velocity", "velocity_x"])
def test_velocity_carries_smoke_while_the_shutter_is_open(cleave, backend, name):
    """A dense wall ends 0.5 before the ray, and moves 1 either way, so it hides a quarter."""
    wind = np.full((4, 4, 4, 3), (2, 0, 0)) if name == "velocity" else np.full((4, 4, 4), 2)
    grids = box(np.full((4, 4, 100), 1e4), 0.01) + box(wind, 1, name)
    body = placed(f'<volume velocity_scale="1">{grids}</volume>', "ink", translate="-1.5 -0.02 -4")
    found = seen(cleave, backend, SKY + ink() + body, 'motion_blur="true"').mean()
    assert found == pytest.approx(0.75, abs=0.02)


@pytest.mark.parametrize("method", ["linear", "cubic"])
def test_a_cloud_tracked_without_its_shader_is_the_same(cleave, method):
    """A clamp that changes nothing keeps the second from being seen as a grid times a constant."""
    values = np.random.default_rng(1).uniform(0.3, 1, (20, 20, 20)).round(2)
    values[:, :, 12:] *= 0.02
    cloud = placed(f"<volume>{box(values)}</volume>", "ink", translate="-1 -1 -2.5")
    graph = ink(settings=f'volume_interpolation_method="{method}"').replace(
        'absorption_volume name="v" color="0 0 0"', 'scatter_volume name="v" color="6 6 6"'
    )
    sun = placed('<light light_type="sun" strength="9 9 9" />', "glow", rotate="60 0 1 0")
    tracked, shaded = (
        seen(cleave, "cpu", sun + body + cloud, 'max_volume_bounce="3"', view=1.5, samples=512)
        for body in (graph, graph.replace('name="m"', 'name="m" use_clamp="true"'))
    )
    assert not np.array_equal(tracked, shaded)
    for half in (slice(0, 4), slice(4, 8)):
        assert tracked[:, half].mean() == pytest.approx(shaded[:, half].mean(), rel=0.03)


def test_ray_marching_steps_by_voxels(cleave):
    body = ink() + placed(f"<volume>{box(spike())}</volume>", "ink", translate="-0.7 -0.7 -2")
    assert depth(cleave, "cpu", body, 'volume_ray_marching="true"') == pytest.approx(2, rel=0.05)


def test_a_bare_file_gives_a_picture(cleave):
    picture = cleave.render(SLOPE, "--width", 32, "--samples", 8, "--strict")
    assert picture.rgb[10:14, 14:18].mean() > 1.2 * picture.rgb[10:14, :2].mean()


def test_a_bare_simulation_shows_only_its_smoke(cleave):
    alone, among_others = (
        cleave.render(path, "--width", 32, "--samples", 8, "--strict").rgb
        for path in (SLOPE, FILES / "simulated.vdb")
    )
    np.testing.assert_array_equal(among_others, alone)


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        (f'file="{FILES}/strays.vdb"', 'strays.vdb: the grid "density": its voxels run from 0 to'),
        (f'file="{SLOPE}" source="soot"', 'the grid "soot": the file has no such grid'),
        (f'file="{FILES}/odd_frustums.vdb" source="vast"', "a frustum, and too large"),
        (f'file="{FILES}/odd_frustums.vdb" source="mask"', "a frustum of type Tree_bool"),
        ('file="gone.vdb"', "gone.vdb: cannot read"),
        ('file="scene.xml"', "not an OpenVDB file"),
        ('size="2 2 2" values="1 2"', "2 values are given, but 8 are needed"),
        ('size="9e5 9e5 9e5" values="1"', "the limit of a side is 524288"),
        ('size="1 1 1" values="1" tfm="1 0 0 0  0 0 0 0  0 0 1 0"', "its transform is flat"),
        (f'origins="0 3 0" values="{"1 " * 512}"', "not a multiple of 8"),
    ],
    ids=range(10),
)
def test_a_bad_grid_is_named(cleave, grid, message):
    scene = f'<cycles cleave="1">\n<volume><grid name="density" {grid} /></volume></cycles>'
    printed = cleave.refuse(cleave.write("scene.xml", scene))
    assert "scene.xml:2" in printed
    assert message in printed


@pytest.mark.parametrize("source", [SLOPE, FILES / "frustum.vdb"], ids=["box", "frustum"])
def test_a_damaged_file_never_crashes(cleave, source):
    whole, chance = source.read_bytes(), random.Random(1)
    for cut in (0, 30, 200, len(whole) // 2, len(whole) - 1):
        assert "cut.vdb: " in cleave.refuse(cleave.write("cut.vdb", whole[:cut]))
    places = [place for place, byte in enumerate(whole) if byte]
    for _ in range(25):
        damaged = bytearray(whole)
        damaged[chance.choice(places)] = chance.randrange(256)
        path = cleave.write("damaged.vdb", bytes(damaged))
        with cleave.start(path, "--width", 4, "--samples", 1, "-o", "out.exr") as process:
            printed = process.communicate()[1]
        assert process.returncode == 0 or (process.returncode == 1 and "damaged.vdb" in printed)
