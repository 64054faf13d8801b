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
<object name="wall" is_caustics_receiver="{receiver}" />
<state shader="dark" object="wall">
  <mesh P="-9 -9 1  -9 9 1  9 9 1  9 -9 1" nverts="4" verts="0 1 2 3" />
</state>
<object name="pane" is_caustics_caster="{caster}" />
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


def sun(degrees):
    return f"""<transform rotate="{180 - degrees} 1 0 0">
<light light_type="sun" angle="0" strength="100 100 100" use_caustics="true" /></transform>"""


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
