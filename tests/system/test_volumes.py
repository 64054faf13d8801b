"""Volumes that vary, and the boundaries of volumes, against answers that can be worked out."""

import math

import pytest

from tabletop import CUBE, FLOOR, SKY, SUN, placed, seen, shader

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


def wedge(name, slope, node=BLACK, socket="density"):
    """A shader whose `socket` is `slope` times the distance from the plane z = -1.37."""
    return f"""<shader name="{name}">{DISTANCE}<{node} name="v" />
      <math name="m" math_type="multiply" value2="{slope}" />
      <connect from="z value" to="m value1" /><connect from="m value" to="v {socket}" />
      <connect from="v {"volume" if socket == "density" else "emission"}" to="output volume" />
    </shader>"""


def wedge_depth(slope, low, high):
    """Its integral between two heights over that plane."""
    return slope * ((high + 1.37) ** 2 - (low + 1.37) ** 2) / 2


def slab(material, low, high):
    middle, half = (low + high) / 2, (high - low) / 2
    return placed(CUBE, material, translate=f"0 0 {middle}", scale=f"1 1 {half}")


@pytest.mark.parametrize("slope", [0.05, 0.6])
def test_a_shadow_is_dimmed_by_varying_and_constant_volumes_that_overlap(cleave, backend, slope):
    body = SUN + FLOOR + wedge("fog", slope) + slab("fog", 1, 2) + slab("fog", 1.5, 2.25)
    body += shader("ink", f'{BLACK} density="0.2"', "volume", "volume") + slab("ink", 0.75, 1.75)
    depth = wedge_depth(slope, 1, 2) + wedge_depth(slope, 1.5, 2.25) + 0.2
    assert seen(cleave, backend, body).mean() == pytest.approx(math.exp(-depth), rel=0.04)


@pytest.mark.parametrize("slope", [0.1, 1.5])
def test_a_camera_ray_is_dimmed_by_varying_volumes_that_overlap(cleave, backend, slope):
    body = SKY + wedge("fog", slope) + slab("fog", -1, 0) + slab("fog", -0.5, 0.25)
    depth = wedge_depth(slope, -1, 0) + wedge_depth(slope, -0.5, 0.25)
    assert seen(cleave, backend, body).mean() == pytest.approx(math.exp(-depth), rel=0.04)


def test_a_glow_without_density_adds_up_along_the_ray(cleave, backend):
    body = wedge("glow fog", 2, 'emission color="1 1 1"', "strength") + slab("glow fog", -1, 0)
    assert seen(cleave, backend, body).mean() == pytest.approx(wedge_depth(2, -1, 0), rel=0.005)


@pytest.mark.parametrize(("shift", "inside"), [(0, 1), (1, 0.5)])
def test_camera_rays_start_in_the_volume_that_holds_them(cleave, backend, shift, inside):
    """Shifted, its wall goes through the middle of the picture."""
    body = SKY + shader("ink", f'{BLACK} density="1"', "volume", "volume")
    body += placed(CUBE, "ink", translate=f"{shift} 0 0")
    found = seen(cleave, backend, body, view=0.5, samples=16)
    assert found.mean() == pytest.approx(1 - inside * (1 - math.exp(-1.5)), rel=0.02)


def test_a_volume_that_hides_from_shadow_rays_casts_no_shadow(cleave, backend):
    fog = f"""<shader name="fog">{DISTANCE}<{BLACK} name="v" /><light_path name="p" />
      <math name="m" math_type="multiply" /><connect from="z value" to="m value1" />
      <connect from="p is_camera_ray" to="m value2" /><connect from="m value" to="v density" />
      <connect from="v volume" to="output volume" /></shader>"""
    found = seen(cleave, backend, SUN + FLOOR + fog + slab("fog", 1, 2), samples=16)
    assert found.mean() == pytest.approx(1, rel=0.002)


def test_thin_haze_is_as_bright_however_its_light_is_found(cleave, backend):
    """Constant haze has estimators of its own; a uniform one that runs a shader has the general."""
    node = 'scatter_volume color="1 1 1" anisotropy="0.5"'
    constant = shader("haze", f'{node} density="0.25"', "volume", "volume")
    shaded = f"""<shader name="haze"><{node} name="v" /><object_info name="o" />
      <math name="m" value2="0.25" /><connect from="o object_index" to="m value1" />
      <connect from="m value" to="v density" /><connect from="v volume" to="output volume" />
    </shader>"""
    ball = '<light use_mis="true" size="0.4" strength="40 40 40" />'
    rest = placed(CUBE, "haze", translate="0 0 -1") + placed(ball, "glow", translate="0.6 0 -1.2")
    first, *others = (
        seen(cleave, backend, haze + rest, f'max_volume_bounce="3" {more}', samples=512).mean()
        for haze, more in (
            (constant, ""),
            (shaded, ""),
            (constant, 'direct_light_sampling_type="NEXT_EVENT_ESTIMATION"'),
        )
    )
    assert others == pytest.approx([first, first], rel=0.02)


def test_ray_marching_cuts_its_first_step_short(cleave, backend):
    """A whole step would measure the sheet at the cube's top once in 20. One of a random length
    does so with the odds (1 + ln 20) / 20, and the second step adds a little."""
    body = SKY + sheet(1e5, 0.01).replace('translate="0 0 -1"', 'translate="0 0 -2.365"')
    found = seen(cleave, backend, body, 'volume_ray_marching="true"')
    assert 0.75 < found.mean() < 0.85
