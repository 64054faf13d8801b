"""Shadow catchers, against answers that can be worked out by hand."""

import numpy as np
import pytest

from exr import read_exr

# The camera looks along +Z at a catcher 4 away, which fills the lower half of the picture.
SCENE = """<cycles>
<integrator use_adaptive_sampling="false" aa_samples="16" sample_clamp_indirect="0" />
<film use_approximate_shadow_catcher="{approximate}" />
<background transparent="{transparent}" />
<camera width="32" height="32" fov="0.1" />
<shader name="grey">
  <diffuse_bsdf name="b" color="0.5 0.4 0.3" /><connect from="b bsdf" to="output surface" />
</shader>
<shader name="black">
  <diffuse_bsdf name="b" color="0 0 0" /><connect from="b bsdf" to="output surface" />
</shader>
<object name="wall" is_shadow_catcher="true" />
<state shader="grey" object="wall">
  <mesh P="-9 -9 4  -9 0 4  9 0 4  9 -9 4" nverts="4" verts="0 1 2 3" />
</state>
{more}
</cycles>"""
CATCHER, ABOVE = np.s_[17:], np.s_[:15]

SKY_COLOR = (0.2, 0.4, 0.8)
SKY = """<background><background name="sky" color="0.2 0.4 0.8" strength="1" />
<connect from="sky background" to="output surface" /></background>"""

# A black sheet just out of view, which hides half of the sky from the catcher.
SHEET = '<mesh P="-1e4 1 4  1e4 1 4  1e4 1 -1e4  -1e4 1 -1e4" nverts="4" verts="0 1 2 3" />'
ROOF = f'<state shader="black">{SHEET}</state>'

# A small one, whose shadow is noisy.
AWNING = """<state shader="black">
<mesh P="-1 0.3 4  1.3 0.3 4  0 0.3 3" nverts="3" verts="0 1 2" /></state>"""

LAMP = """<shader name="lamp"><emission name="e" color="1 1 1" strength="1" />
<connect from="e emission" to="output surface" /></shader><state shader="lamp">
<light strength="90 90 90" radius="0.5" use_mis="true" is_shadow_catcher="true" />
<light strength="90 45 0" radius="0.5" use_mis="true" is_shadow_catcher="false" /></state>"""

PASS = ("--passes", "shadow_catcher")


def write_catcher(cleave, more, approximate=False, transparent=False):
    text = SCENE.format(more=more, approximate=int(approximate), transparent=int(transparent))
    return cleave.write("catcher.xml", text)


def factors(render):
    return render.stack(*(f"Shadow Catcher.{channel}" for channel in "RGB"))


def mean(pixels):
    return pixels.mean(axis=(0, 1))


@pytest.mark.sanitize
@pytest.mark.parametrize(
    ("approximate", "transparent", "wanted"),
    [
        (False, False, (0, 0, 0, 0)),
        (False, True, (0, 0, 0, 0)),
        (True, True, (0, 0, 0, 0.5)),
        (True, False, (0.1, 0.2, 0.4, 1)),
    ],
)
def test_hiding_half_the_sky_halves_the_light(cleave, backend, approximate, transparent, wanted):
    scene = write_catcher(cleave, ROOF + SKY, approximate, transparent)
    render = cleave.render(scene, *PASS, "--samples", 64, backend=backend)
    assert mean(factors(render)[CATCHER]) == pytest.approx((0.5,) * 3, abs=0.01)
    assert mean(render.rgba[CATCHER]) == pytest.approx(wanted, abs=0.01)
    assert (factors(render)[ABOVE] == 1).all()


def test_a_catchers_own_shadow_is_not_caught(cleave, backend):
    real_roof = f'<object name="roof" is_shadow_catcher="1" /><state object="roof">{ROOF}</state>'
    render = cleave.render(write_catcher(cleave, real_roof + SKY, True), *PASS, backend=backend)
    assert (factors(render) == 1).all()
    np.testing.assert_allclose(render.rgb[CATCHER] / SKY_COLOR, 1, rtol=1e-5)


def test_a_light_that_is_not_in_the_footage_brightens_it(cleave, backend):
    scene = write_catcher(cleave, LAMP, True, True)
    render = cleave.render(scene, *PASS, "--samples", 256, backend=backend)
    assert mean(factors(render)[CATCHER]) == pytest.approx((2, 1.5, 1), rel=0.02)
    assert not render.rgba.any()


def test_fog_shadows_a_catcher(cleave, backend):
    """A slab 0.5 thick, beside the camera's rays, dims light that comes at 45 degrees."""
    fog = """<shader name="fog"><absorption_volume name="v" color="0 0.5 1" density="1" />
    <connect from="v volume" to="output volume" /></shader><state shader="fog">
    <mesh P="-9 1 -9  9 1 -9  9 1 9  -9 1 9  -9 1.5 -9  9 1.5 -9  9 1.5 9  -9 1.5 9"
      nverts="4 4 4 4 4 4" verts="0 1 2 3  7 6 5 4  0 4 5 1  1 5 6 2  2 6 7 3  3 7 4 0" />
    </state>"""
    far = '<transform translate="0 400 -396"><light strength="1e6 1e6 1e6" /></transform></state>'
    scene = write_catcher(cleave, fog + LAMP.split("<light")[0] + far)
    found = mean(factors(cleave.render(scene, *PASS, backend=backend))[CATCHER])
    assert found == pytest.approx(np.exp(-np.array([1, 0.5, 0]) * 0.5**0.5), rel=0.01)


def test_other_passes_count_each_sample_once(cleave, backend):
    flags = ("--passes", "normal,depth,albedo,diffuse_color,ao,bounces,cryptomatte")
    scene = write_catcher(cleave, ROOF + SKY)
    caught = cleave.render(scene, *flags, backend=backend)
    scene.write_text(scene.read_text().replace('is_shadow_catcher="true"', ""))
    plain = cleave.render(scene, *flags, "--passes", f"{flags[1]},shadow_catcher", backend=backend)
    assert (factors(plain) == 1).all()
    for name in plain.channels.keys() & caught.channels.keys() - set("RGBA"):
        assert np.array_equal(plain.channels[name], caught.channels[name]), name


@pytest.mark.parametrize("transparent", [False, True])
def test_tiles_checkpoints_and_parts_give_the_same_shadows(cleave, transparent):
    scene = write_catcher(cleave, ROOF + SKY + LAMP + '<film exposure="2" />', True, transparent)
    whole = cleave.render(scene, *PASS)
    cleave.render(scene, *PASS, "--samples", 5, "--checkpoint", "saved")
    resumed = cleave.render(scene, *PASS, "--checkpoint", "saved", "--tile-size", 16)
    cleave.run(scene, *PASS, "--samples", 3, "-o", "a.exr")
    cleave.run(scene, *PASS, "--samples", 13, "--sample-offset", 3, "-o", "b.exr")
    cleave.run("merge", "-o", "all.exr", "b.exr", "a.exr")
    merged = read_exr(cleave.folder / "all.exr")
    for name, wanted in whole.channels.items():
        assert np.array_equal(resumed.channels[name], wanted), name
        np.testing.assert_allclose(merged.channels[name], wanted, rtol=1e-4, atol=1e-5)


def test_adaptive_sampling_watches_the_shadows(cleave):
    scene = write_catcher(cleave, AWNING + SKY, True, True)
    flags = ("--samples", 512, "--noise-threshold", 0.001, "--passes", "sample_count")
    counts = cleave.render(scene, *flags).channels["Debug Sample Count.X"]
    assert counts[CATCHER].mean() > 2 * counts[ABOVE].mean()


def test_working_layers_are_not_written_as_pictures(cleave):
    cleave.run(write_catcher(cleave, ROOF + SKY, True), *PASS, "-o", "a.png")
    assert len(list(cleave.folder.glob("*.png"))) == 2
