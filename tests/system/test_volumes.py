"""Volumes that vary, and the boundaries of volumes, against answers that can be worked out."""

import math

import pytest

from tabletop import CUBE, SKY, placed, seen, shader

# `z value` is how far a point is from the plane z = -1.37, which lies askew to the survey's cells.
DISTANCE = """<geometry name="g" /><separate_xyz name="s" />
  <math name="d" value2="1.37" /><math name="z" math_type="absolute" />
  <connect from="g position" to="s vector" /><connect from="s z" to="d value1" />
  <connect from="d value" to="z value1" />"""
BLACK = 'absorption_volume color="0 0 0"'


def sheet(density, thickness, node=BLACK):
    return f"""<shader name="fog">{DISTANCE}<{node} name="v" />
      <math name="in" math_type="less_than" value2="{thickness / 2}" />
      <math name="m" math_type="multiply" value2="{density}" />
      <connect from="z value" to="in value1" /><connect from="in value" to="m value1" />
      <connect from="m value" to="v density" /><connect from="v volume" to="output volume" />
    </shader>""" + placed(CUBE, "fog", translate="0 0 -1")


def test_a_sheet_thinner_than_any_step_stops_its_share(cleave, backend):
    found = seen(cleave, backend, SKY + sheet(150, 0.01))
    assert found.mean() == pytest.approx(math.exp(-1.5), rel=0.05)


def test_a_dense_white_sheet_in_a_white_sky_cannot_be_seen(cleave, backend):
    body = SKY + sheet(60, 0.03, 'scatter_volume color="1 0.7 0.4"')
    found = seen(cleave, backend, body, 'max_bounce="200" max_volume_bounce="200"', samples=128)
    assert found.mean() == pytest.approx(1, rel=0.02)


def test_a_lamp_lights_a_varying_sheet_as_it_does_a_uniform_one(cleave, backend):
    node = 'scatter_volume color="1 1 1" density="20"'
    light = placed('<light strength="40 40 40" />', "glow", translate="0.3 0 -1.1")
    slab = placed(CUBE, "slab", translate="0 0 -1.37", scale="1 1 0.025")
    uniform, varying = (
        seen(cleave, backend, light + body, 'max_volume_bounce="0"').mean()
        for body in (shader("slab", node, "volume", "volume") + slab, sheet(20, 0.05, node))
    )
    assert varying == pytest.approx(uniform, rel=0.05)


def test_haze_in_the_world_is_followed_for_kilometres(cleave, backend):
    """The density is 0.001 exp(-depth / 1000), so all of it comes to one."""
    haze = f"""<background>{DISTANCE}<{BLACK} name="v" /><background name="b" color="1 1 1" />
      <math name="e" math_type="power" value1="{math.exp(-0.001)}" />
      <math name="m" math_type="multiply" value2="0.001" />
      <connect from="z value" to="e value2" /><connect from="e value" to="m value1" />
      <connect from="m value" to="v density" /><connect from="v volume" to="output volume" />
      <connect from="b background" to="output surface" /></background>"""
    assert seen(cleave, backend, haze).mean() == pytest.approx(math.exp(-1), rel=0.03)


def test_ray_marching_takes_cycles_ten_steps(cleave, backend):
    """One ray in twenty measures the sheet, and is stopped."""
    found = seen(cleave, backend, SKY + sheet(150, 0.01), 'volume_ray_marching="true"')
    assert found.mean() == pytest.approx(0.95, abs=0.01)


def test_light_that_crosses_a_boundary_under_a_surface_leaves_the_volume(cleave, backend):
    """Ink covers the top of a slab. Light from below is dimmed only on its way to the camera."""
    wax = shader("wax", 'subsurface_scattering scale="1" radius="1 1 1"', "bssrdf")
    body = wax + placed(CUBE, "wax", translate="0 0 -0.2", scale="9 9 0.1")
    body += placed('<light light_type="sun" />', "glow", rotate="180 1 0 0")
    ink = shader("ink", f'{BLACK} density="2"', "volume", "volume")
    ink += placed(CUBE, "ink", scale="20 20 0.2")
    clear, inked = (seen(cleave, backend, body + more, samples=64).mean() for more in ("", ink))
    assert clear > 0.1
    assert inked == pytest.approx(clear * math.exp(-2 * 0.3), rel=0.03)
