"""Shadow caustics through a pane and a pool, against answers that can be worked out by hand."""

import math

import numpy as np
import pytest

# The camera looks along +Z at one point of a wall 1 away. The pane and the lights are behind it.
# The wall is dark, so that hardly any light comes back to it from the pane.
SCENE = """<cycles>
<integrator use_adaptive_sampling="false" aa_samples="16" sample_clamp_indirect="0"
            filter_glossy="0" {integrator} />
<camera width="8" height="8" fov="0.001" />
<shader name="dark">
  <diffuse_bsdf name="b" color="0.01 0.01 0.01" /><connect from="b bsdf" to="output surface" />
</shader>
<shader name="pane">{closure}<connect from="b bsdf" to="output surface" /></shader>
<object name="wall" is_caustics_receiver="{receiver}" is_caustics_caster="{wall_casts}" />
<state shader="dark" object="wall">
  <mesh P="-9 -9 1  -9 9 1  9 9 1  9 -9 1" nverts="4" verts="0 1 2 3" />
</state>
<object name="pane" is_caustics_caster="{caster}" blocker_shadow_set="1" />
<state shader="pane" object="pane" interpolation="{interpolation}">{pane}</state>
{more}
</cycles>"""
PANE = """<mesh P="-9 -8 -1  9 -8 -1  9 9 -1  -9 9 -1  -9 -8 -2  -9 9 -2  9 9 -2  9 -8 -2"
nverts="4 4" verts="0 1 2 3 4 5 6 7" />"""
POOL = '<mesh P="-9 -8 -2  -9 9 -2  9 9 -2  9 -8 -2" nverts="4" verts="0 1 2 3" />'
IOR, THICKNESS, DISTANCE = 1.5, 1, 5
GLASS = f'<glass_bsdf name="b" color="1 1 1" roughness="0" IOR="{IOR}" />'
USUAL = {
    "integrator": "",
    "closure": GLASS,
    "receiver": "true",
    "caster": "true",
    "wall_casts": "false",
    "interpolation": "smooth",
    "pane": PANE,
}
SKY = """<background>
<texture_coordinate name="t" />
<vector_math name="d" math_type="dot_product" vector2="0 0 -1" />
<math name="m" math_type="greater_than" value2="0.98" />
<background name="sky" color="1 1 1" />
<connect from="t generated" to="d vector1" /><connect from="d value" to="m value1" />
<connect from="m value" to="sky strength" /><connect from="sky background" to="output surface" />
</background><light light_type="background" use_mis="true" use_caustics="true" />"""


def lamp(settings="", caustic="true", aside=0):
    """It faces the wall."""
    return f"""<transform translate="{aside} 0 {1 - DISTANCE}" rotate="180 1 0 0">
<light strength="999 999 999" use_mis="true" use_caustics="{caustic}" {settings} /></transform>"""


def sun(degrees, settings='use_caustics="true"'):
    return f"""<transform rotate="{180 - degrees} 1 0 0">
<light light_type="sun" angle="0" strength="100 100 100" {settings} /></transform>"""


def strip(x, z):
    corners = f"{x - 0.1} -1 {z}  {x + 0.1} -1 {z}  {x + 0.1} 2 {z}  {x - 0.1} 2 {z}"
    return f'<state shader="dark"><mesh P="{corners}" nverts="4" verts="0 1 2 3" /></state>'


def render(cleave, more, *flags, backend="cpu", **changes):
    scene = cleave.write("pane.xml", SCENE.format(more=more, **USUAL | changes))
    return cleave.render(scene, "--strict", *flags, backend=backend)


def share(cleave, more, *flags, **changes):
    """How much of the light gets to the wall."""
    lit = render(cleave, more, *flags, **changes).rgba[..., :3].mean()
    return lit / render(cleave, more, pane="").rgba[..., :3].mean()


def transmittance(degrees):
    """Of one face, by Fresnel's equations."""
    outside = math.cos(math.radians(degrees))
    inside = math.sqrt(1 - (1 - outside**2) / IOR**2)
    across = (outside - IOR * inside) / (outside + IOR * inside)
    along = (IOR * outside - inside) / (IOR * outside + inside)
    return 1 - (across**2 + along**2) / 2


def reach(angle):
    """How far aside a ray gets between the lamp and the wall."""
    inside = math.asin(math.sin(angle) / IOR)
    return (DISTANCE - THICKNESS) * math.tan(angle) + THICKNESS * math.tan(inside)


@pytest.mark.parametrize(
    "settings",
    [
        'radius="0"',
        'radius="0.01"',
        'radius="0.1" is_sphere="false"',
        'light_type="spot" angle="2"',
        'light_type="area" sizeu="0.2" sizev="0.3"',
    ],
)
def test_a_pane_brings_each_lamp_nearer(cleave, settings):
    """A ring of the lamp's directions lights a ring of the wall."""
    angle = math.radians(30)
    aside = reach(angle)
    straight = math.atan(aside / DISTANCE)
    bent = math.sin(angle) / (aside * (reach(angle + 1e-6) - aside) / 1e-6)
    wanted = transmittance(30) ** 2 * bent / (math.cos(straight) ** 3 / DISTANCE**2)
    wanted *= math.cos(angle) / math.cos(straight) if "area" in settings else 1
    assert share(cleave, lamp(settings, aside=aside)) == pytest.approx(wanted, rel=0.01)


def test_water_bends_a_slanting_sun(cleave, backend):
    """As in Cycles, radiance does not grow where it enters a denser medium."""
    found = share(cleave, sun(60), pane=POOL, backend=backend)
    assert found == pytest.approx(transmittance(60) / IOR**2, rel=0.01)


@pytest.mark.parametrize("light", [SKY, lamp('light_type="area" spread="0"')], ids=["sky", "beam"])
def test_water_bends_the_world_or_a_beam(cleave, light):
    assert share(cleave, light, pane=POOL) == pytest.approx(transmittance(0) / IOR**2, rel=0.04)


@pytest.mark.parametrize(
    ("rival", "integrator", "odds"),
    [
        (sun(0, ""), "", 1 / 3),
        (sun(0, "") + sun(10, ""), 'use_light_tree="false"', 1 / 3),
        (lamp('radius="0"', "false"), "", 50 / (50 + 999 / (4 * math.pi * DISTANCE**2))),
        (2 * lamp('radius="0"', "false"), "", 0.5 + 25 / (50 + 1998 / (4 * math.pi * DISTANCE**2))),
    ],
    ids=["a sun", "no tree", "a lamp", "two lamps"],
)
def test_other_lights_brighten_a_suns_caustic_as_in_cycles(cleave, rival, integrator, odds):
    """Their irradiance at the wall decides; the sun's is 50."""
    alone = render(cleave, sun(60), pane=POOL).rgba[..., 0].mean()
    found = render(cleave, sun(60) + rival, pane=POOL, integrator=integrator).rgba[..., 0].mean()
    assert found == pytest.approx(alone / odds, rel=0.015)


def test_the_first_of_a_casters_glasses_bends_the_light(cleave):
    glasses = """<glass_bsdf name="red" color="1 0 0" IOR="1.4" />
<glass_bsdf name="blue" color="0 0 1" IOR="1.6" /><add_closure name="both" />
<connect from="red bsdf" to="both closure1" /><connect from="blue bsdf" to="both closure2" />"""
    text = SCENE.replace(
        'from="b bsdf" to="output surface" /></', 'from="both closure" to="output surface" /></'
    )
    scene = cleave.write("a.xml", text.format(more=lamp(), **USUAL | {"closure": glasses}))
    red, _, blue = cleave.render(scene, "--strict").rgb.mean(axis=(0, 1))
    assert red > 0 == blue


@pytest.mark.parametrize(
    "nodes",
    [
        """<ambient_occlusion name="n" color="1 1 1" distance="9" />
        <connect from="n color" to="b color" />""",
        """<noise_texture name="h" /><bump name="n" distance="3" />
        <connect from="h fac" to="n height" /><connect from="n normal" to="b normal" />""",
    ],
    ids=["occlusion", "bump"],
)
def test_a_casters_occlusion_and_bumps_leave_its_caustic_alone(cleave, nodes):
    plain = share(cleave, sun(60), pane=POOL)
    assert share(cleave, sun(60), pane=POOL, closure=GLASS + nodes) == pytest.approx(plain, 0.005)


def test_a_caster_that_casts_no_shadow_of_a_light_does_not_bend_it(cleave):
    assert share(cleave, lamp('shadow_set_membership="1"')) == pytest.approx(1, abs=0.005)


def test_a_soft_lamps_caustic_is_normalised_as_in_cycles(cleave):
    soft = 'radius="0.1" is_sphere="false" normalize="{}"'
    on, off = (render(cleave, lamp(soft.format(word))).rgb.mean() for word in ("true", "false"))
    assert off == pytest.approx(on, rel=1e-3)


def test_a_caustic_is_indirect_light_of_its_lamps_group(cleave, backend):
    light = lamp('lightgroup="key"')
    picture = render(cleave, light, "--passes", "diffuse,light_groups", backend=backend)
    red = picture.rgba[..., 0]
    assert red.min() > 0
    assert not picture.channels["Diffuse Direct.R"].any()
    np.testing.assert_allclose(picture.channels["Diffuse Indirect.R"] * 0.01, red, rtol=1e-3)
    np.testing.assert_allclose(picture.channels["Combined_key.R"], red, rtol=1e-3)


def test_scattered_rays_do_not_count_the_lamp_again(cleave, backend):
    large = lamp('light_type="area" sizeu="3" sizev="3"')
    found = render(cleave, large, backend=backend).rgba[..., 0].mean()
    unseen = render(cleave, large.replace('use_mis="true"', "")).rgba[..., 0].mean()
    by_chance = render(cleave, large, caster="false").rgba[..., 0].mean()
    assert found == pytest.approx(unseen, rel=0.01)
    assert by_chance > 0.5 * found > 0


@pytest.mark.parametrize(
    "changes",
    [
        {"receiver": "false"},
        {"caster": "false"},
        {"wall_casts": "true"},
        {"interpolation": "flat"},
        {"closure": '<glossy_bsdf name="b" />'},
        {"integrator": 'caustics_refractive="false"'},
        {"integrator": 'max_bounce="1"'},
        {"integrator": 'max_diffuse_bounce="0"'},
        {"integrator": 'max_transmission_bounce="0"'},
    ],
    ids=str,
)
def test_the_shadow_stays_dark_without_all_that_a_caustic_needs(cleave, changes):
    assert share(cleave, lamp(), **changes) == 0


def test_only_what_stands_in_the_bent_way_casts_a_shadow(cleave):
    """That meets the pane's faces at x = 3.46 and 4.17, and the straight line leaves it at 4.58."""

    def brightness(more):
        return render(cleave, lamp(aside=reach(math.radians(60))) + more).rgba[..., 0].mean()

    clear = brightness("")
    assert brightness(strip(4.58, -2.01)) == pytest.approx(clear, rel=0.01)
    for x, z in ((3.45, -0.99), (3.82, -1.5), (4.19, -2.01)):
        assert brightness(strip(x, z)) < 0.01 * clear
