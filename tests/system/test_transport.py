"""Light transport against answers that can be worked out by hand."""

import math

import numpy as np
import pytest

from harness import CONFORMANCE
from tabletop import CUBE, FLOOR, QUAD, SHADERS, SKY, SUN, lamp, placed, seen, shader


def square_form_factor(half_side, height):
    x = half_side / math.hypot(half_side, height)
    return 4 / math.pi * x * math.atan(x)


# A white floor's radiance is its irradiance over pi. Each lamp is of one watt, two units up.
POINT = 1 / (4 * math.pi * 4) / math.pi
LIT_FLOORS = {
    "point": (lamp(""), POINT),
    "ball": (lamp('radius="0.5"'), POINT),
    "disc": (lamp('radius="0.5" is_sphere="false"'), POINT * 4 / 4.25),
    "spot": (lamp('light_type="spot" angle="1" smooth="0.5"'), POINT),
    "sun": (lamp('light_type="sun"'), 1 / math.pi),
    "wide sun": (lamp('light_type="sun" angle="1"'), 1 / math.pi),
    "square": (
        lamp('light_type="area" sizeu="2" sizev="2"'),
        square_form_factor(1, 2) / 4 / math.pi,
    ),
    "round": (lamp('light_type="area" sizeu="2" sizev="2" ellipse="true"'), 0.2 / math.pi**2),
    "beam": (lamp('light_type="area" sizeu="2" sizev="2" spread="0"'), 1 / 4 / math.pi),
    "mesh": (placed(QUAD, "glow", translate="0 0 2"), square_form_factor(1, 2)),
}


@pytest.mark.parametrize("name", LIT_FLOORS)
def test_a_light_gives_the_irradiance_of_its_watts(cleave, backend, name):
    light, expected = LIT_FLOORS[name]
    assert seen(cleave, backend, FLOOR + light).mean() == pytest.approx(expected, rel=0.005)


def test_a_suns_angle_is_its_diameter(cleave, backend):
    """A disc overhead, of half the sun's angle, hides a known part of it."""
    ring = " ".join(f"{math.cos(a)} {math.sin(a)} 0" for a in np.linspace(0, math.tau, 65)[:-1])
    disc = f'<mesh P="{ring}" nverts="64" verts="{" ".join(map(str, range(64)))}" />'
    size = 10 * math.tan(0.1)
    body = FLOOR + lamp('light_type="sun" angle="0.4"')
    body += placed(disc, "black", translate="0 0 10", scale=f"{size} {size} 1")
    expected = (1 - (math.sin(0.1) / math.sin(0.2)) ** 2) / math.pi
    assert seen(cleave, backend, body).mean() == pytest.approx(expected, rel=0.005)


GLOWING_GREY = """<shader name="wall"><diffuse_bsdf name="d" color="0.5 0.5 0.5" />
  <emission name="e" color="1 1 1" strength="1" /><add_closure name="a" />
  <connect from="d bsdf" to="a closure1" /><connect from="e emission" to="a closure2" />
  <connect from="a closure" to="output surface" /></shader>"""


@pytest.mark.parametrize("bounces", [0, 2, 40])
def test_a_closed_furnace_sums_one_term_a_bounce(cleave, backend, bounces):
    settings = f'max_bounce="{bounces}" max_diffuse_bounce="99"'
    found = seen(cleave, backend, GLOWING_GREY + placed(CUBE, "wall"), settings, view=1)
    assert found.mean() == pytest.approx(2 - 0.5 ** (bounces + 1), rel=0.005)


@pytest.mark.parametrize("strategy", ["forward_path_tracing", "next_event_estimation"])
def test_each_half_of_mis_gives_the_same_light(cleave, backend, strategy):
    light, expected = LIT_FLOORS["mesh"]
    found = seen(cleave, backend, FLOOR + light, f'direct_light_sampling_type="{strategy}"')
    assert found.mean() == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize(("scale", "away"), [(1e-3, 0), (1e3, 0), (1, 5e3)])
def test_a_shut_box_is_dark_and_an_open_floor_even_at_any_scale(cleave, backend, scale, away):
    def render(body):
        place = (
            f'translate="{away} {away} {away}" rotate="31 1 2 3" scale="{scale} {scale} {scale}"'
        )
        camera = '<transform rotate="180 1 0 0"><camera width="16" height="16" /></transform>'
        scene = f"<cycles>{SHADERS}{SKY}<transform {place}>{camera}{body}</transform></cycles>"
        return cleave.render(cleave.write("scene.xml", scene), "--samples", 64, backend=backend).rgb

    assert render(placed(CUBE) + SUN).max() == 0
    assert render(placed(QUAD, translate="0 0 -1") + SUN) == pytest.approx(2, rel=1e-3)


@pytest.mark.parametrize(("limit", "expected"), [(3, 0.125), (2, 0)])
def test_shadows_cross_as_many_clear_surfaces_as_allowed(cleave, backend, limit, expected):
    sheets = "".join(placed(QUAD, "tinted", translate=f"0 0 {z}") for z in (1, 2, 3))
    found = seen(
        cleave, backend, FLOOR + SUN + sheets, f'transparent_max_bounce="{limit}"', samples=4
    )
    assert found == pytest.approx(expected, abs=1e-5)


def roof(settings):
    body = placed(QUAD, "black", translate="0 0 1")
    return f'<object name="roof" {settings} /><state object="roof">{body}</state>'


@pytest.mark.parametrize(("mask", "expected"), [(127, 0), (31, 1)])
def test_an_object_can_hide_from_shadow_rays(cleave, backend, mask, expected):
    found = seen(cleave, backend, FLOOR + SUN + roof(f'visibility="{mask}"'), samples=4)
    assert found == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(("lit", "shadowed", "expected"), [(3, 3, 0), (3, 1, 1), (1, 1, 0)])
def test_linking_chooses_receivers_and_blockers(cleave, backend, lit, shadowed, expected):
    sets = f'light_set_membership="{lit}" shadow_set_membership="{shadowed}"'
    body = f'<object name="floor" receiver_light_set="1" /><state object="floor">{FLOOR}</state>'
    body += SUN.replace("<light", f"<light {sets}") + roof('blocker_shadow_set="1"')
    assert seen(cleave, backend, body, samples=4) == pytest.approx(expected, abs=1e-5)


LINKED = 'shadow_set_membership="1"'
LINKED_EMITTERS = {
    "lamp": lamp(f'light_type="area" sizeu="2" sizev="2" normalize="false" {LINKED}'),
    "sun": lamp(f'light_type="sun" angle="1" normalize="false" {LINKED}'),
    "mesh": f'<object name="e" {LINKED} /><state object="e">{LIT_FLOORS["mesh"][0]}</state>',
}


@pytest.mark.parametrize("name", LINKED_EMITTERS)
@pytest.mark.parametrize("roughness", [0, 0.05])
def test_a_linked_light_is_mirrored_cleanly_through_what_does_not_block_it(
    cleave, backend, name, roughness
):
    body = shader("mirror", f'glossy_bsdf color="1 1 1" roughness="{roughness}"')
    body += placed(QUAD, "mirror") + roof('blocker_shadow_set="1"') + LINKED_EMITTERS[name]
    body += placed(QUAD, "tinted", translate="0 0 1.5")
    radiance = 1 / math.pi if name == "lamp" else 1
    found = seen(cleave, backend, body, samples=16)
    assert found.mean() == pytest.approx(radiance / 2, rel=0.01)
    assert found.std() < 0.05 * found.mean()


def test_a_spot_has_no_cone_inside_its_sphere(cleave, backend):
    """It points away from the floor, which lies just under its centre."""
    spot = '<light light_type="spot" use_mis="true" radius="1" normalize="false" />'
    body = FLOOR + placed(spot, "glow", translate="0 0 0.1", rotate="180 1 0 0")
    assert seen(cleave, backend, body).mean() == pytest.approx(1 / math.pi, rel=0.01)


def test_a_ray_portal_casts_a_shadow(cleave, backend):
    door = shader("door", "ray_portal_bsdf") + placed(QUAD, "door", translate="0 0 1")
    assert seen(cleave, backend, FLOOR + SUN + door, samples=4).max() == 0


def test_a_portal_gives_no_light_of_its_own(cleave, backend):
    found = seen(
        cleave, backend, SKY + FLOOR + lamp('light_type="area" is_portal="true"'), samples=4
    )
    assert found == pytest.approx(1, rel=1e-4)


STRIP = 'nverts="4" verts="0 1 2 3" P="-9 -9 0  0 -9 0  0 9 0  -9 9 0"'
SLIDE = "1 0 0 -1  0 1 0 0  0 0 1 0   1 0 0 1  0 1 0 0  0 0 1 0"
STRETCH = "-9 -9 0  -1 -9 0  -1 9 0  -9 9 0   -9 -9 0  1 -9 0  1 9 0  -9 9 0"
SWEEP = "1 0 0 1  0 -1 0 0  0 0 -1 0.5   1 0 0 -1  0 -1 0 0  0 0 -1 0.5"
MOTIONS = {
    "object": f'<object name="o" motion="{SLIDE}" /><state object="o"><mesh {STRIP} /></state>',
    "vertices": f'<mesh {STRIP} motion="{STRETCH}" />',
    "camera": f'<mesh {STRIP} /><transform translate="0 0 0.5" rotate="180 1 0 0">'
    f'<camera motion="{SWEEP}" /></transform>',
}


@pytest.mark.parametrize("name", MOTIONS)
def test_an_edge_that_crosses_the_view_leaves_a_ramp(cleave, backend, name):
    found = seen(cleave, backend, placed(MOTIONS[name], "glow"), 'motion_blur="true"', view=2)
    assert found.mean(axis=0) == pytest.approx(1 - (np.arange(8) + 0.5) / 8, abs=0.01)


def fog(name, density):
    return shader(name, f'absorption_volume color="0 0 0" density="{density}"', "volume", "volume")


def test_overlapping_volumes_add_up_from_a_camera_inside(cleave, backend):
    """The camera is 1.5 from the end of one cube, and the other is crossed whole."""
    body = SKY + fog("thin", 0.2) + fog("thick", 0.5) + placed(CUBE, "thin")
    body += placed(CUBE, "thick", translate="0 0 -1.5")
    found = seen(cleave, backend, body, samples=4)
    assert found == pytest.approx(math.exp(-0.2 * 1.5 - 0.5 * 2), rel=1e-3)


def test_a_white_cloud_in_a_white_sky_cannot_be_seen(cleave, backend):
    node = 'scatter_volume color="1 0.6 0.3" density="2" anisotropy="0.4"'
    body = SKY + shader("cloud", node, "volume", "volume") + placed(CUBE, "cloud")
    found = seen(cleave, backend, body, 'max_bounce="200" max_volume_bounce="200"', samples=512)
    assert found.mean() == pytest.approx(1, rel=0.015)


def test_instances_look_as_copies_do(cleave, backend):
    """So many spheres stay instances; the few in view, alone, are copied into the world."""
    sphere = (
        f'<state interpolation="smooth"><include src="{CONFORMANCE}/assets/sphere.xml" /></state>'
    )
    near = placed(sphere, translate="0 0 -2", rotate="30 1 1 0", scale="-1 0.6 1.5")
    far = "".join(placed(sphere, translate=f"{9 * i} 1e4 -9") for i in range(80))
    alone, among_many = (seen(cleave, backend, SUN + near + more, view=2) for more in ("", far))
    assert alone.max() > 0.8
    assert among_many == pytest.approx(alone, abs=0.005)


def test_a_light_filter_is_not_ignored_in_silence(cleave):
    scene = cleave.write("scene.xml", '<cycles><integrator use_glossy="false" /></cycles>')
    assert "use_glossy" in cleave.refuse(scene, "--strict")
