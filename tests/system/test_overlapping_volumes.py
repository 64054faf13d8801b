"""Volumes that share space with many others, with points or with a floor."""

import math

import pytest

from tabletop import CUBE, FLOOR, SKY, SUN, placed, seen, shader

INK = shader("ink", 'absorption_volume color="0 0 0" density="0.02"', "volume", "volume")


def nest(count, height):
    """Cubes of ink about one centre, and their half sides, from 1 to under 2."""
    sizes = [1 + (7 * i % count) / count for i in range(count)]
    cubes = (placed(CUBE, "ink", translate=f"0 0 {height}", scale=f"{s} {s} {s}") for s in sizes)
    return "".join(cubes), sizes


def apart(count):
    return "".join(placed(CUBE, "ink", translate=f"{9 + 3 * i} 0 0") for i in range(count))


@pytest.mark.parametrize(("count", "others"), [(9, 0), (64, 0), (32, 96), (12, 2000)])
def test_a_camera_ray_crosses_every_volume_of_a_nest(cleave, backend, count, others):
    cubes, sizes = nest(count, -3)
    body = SKY + INK + apart(others // 2) + cubes + apart(others // 2)
    found = seen(cleave, backend, body, samples=1)
    assert found == pytest.approx(math.exp(-0.02 * 2 * sum(sizes)), rel=2e-3)


def test_a_camera_in_a_nest_sees_a_floor_that_all_of_it_shadows(cleave, backend):
    cubes, sizes = nest(20, 0)
    found = seen(cleave, backend, SUN + FLOOR + INK + cubes, samples=1)
    assert found == pytest.approx(math.exp(-0.02 * (sum(sizes) + 20 * 0.5)), rel=2e-3)


def test_a_nest_of_volumes_that_run_shaders_adds_up_too(cleave, backend):
    ink = """<shader name="ink"><absorption_volume name="v" color="0 0 0" /><object_info name="o" />
      <math name="m" value2="0.02" /><connect from="o object_index" to="m value1" />
      <connect from="m value" to="v density" /><connect from="v volume" to="output volume" />
    </shader>"""
    cubes, sizes = nest(12, 0)
    found = seen(cleave, backend, SUN + FLOOR + ink + cubes, samples=4)
    assert found == pytest.approx(math.exp(-0.02 * (sum(sizes) + 12 * 0.5)), rel=2e-3)


def test_more_volumes_than_a_path_can_be_in_are_a_warning(cleave):
    scene = cleave.write("scene.xml", f"<cycles>{INK}{nest(100, 0)[0]}{apart(28)}</cycles>")
    refusal = cleave.refuse(scene, "--strict", "--width", 2, "--height", 2, "--samples", 1)
    assert "up to 100 of the 128 volumes may overlap in one place, and any past 32" in refusal


def test_a_ray_that_enters_a_point_stays_in_its_volume(cleave, backend):
    """As in Cycles. The point's top is 4 over a glowing floor."""
    body = INK + placed('<points P="0 0 -2" radius="1" />', "ink")
    body += placed(CUBE, "glow", translate="0 0 -6")
    assert seen(cleave, backend, body, samples=1) == pytest.approx(math.exp(-0.08), rel=1e-3)


@pytest.mark.parametrize("turn", [0, 25])
@pytest.mark.parametrize("is_floor_first", [True, False])
def test_a_volume_that_stands_on_a_floor_holds_it(cleave, backend, is_floor_first, turn):
    """The cube is 0.2 high, and light crosses it on its way to the floor and back."""
    cube = placed(CUBE, "dark", translate="0 0 0.1", scale="1 1 0.1")
    body = shader("dark", 'absorption_volume color="0 0 0" density="2"', "volume", "volume")
    body += placed(FLOOR + cube if is_floor_first else cube + FLOOR, rotate=f"{turn} 1 2 0")
    cosine = math.cos(math.radians(turn))
    found = seen(cleave, backend, SUN + body, view=0.3, samples=4)
    assert found == pytest.approx(cosine * math.exp(-2 * 0.4 / cosine), rel=3e-3)
