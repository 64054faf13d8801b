"""Working spaces, the colour spaces of pictures, and OpenColorIO's views, against formulas."""

import base64
import subprocess

import numpy as np
import pytest

from exr import read_exr
from harness import PROGRAM

AP1 = np.array(
    [[0.6130974, 0.3395232, 0.0473795], [0.0701937, 0.9163539, 0.0134524],
     [0.0206156, 0.1095698, 0.8698146]]
)  # fmt: skip
AP1_TO_AP0 = np.array(
    [[0.6954522, 0.1406787, 0.1638691], [0.0447946, 0.8596711, 0.0955343],
     [-0.0055259, 0.0040252, 1.0015007]]
)  # fmt: skip
MIXING = np.array([[0.8, 0.2, 0], [0.1, 0.7, 0.2], [0, 0.3, 0.7]])


def matrix(rows):
    numbers = np.pad(rows, (0, 1)) + np.diag([0, 0, 0, 1])
    return f"!<MatrixTransform> {{matrix: {numbers.ravel().tolist()}}}"


def power(exponent):
    return f"!<ExponentTransform> {{value: [{exponent}, {exponent}, {exponent}, 1]}}"


def space(name, *steps, direction="to"):
    group = f"!<GroupTransform> {{children: [{', '.join(steps)}]}}"
    return f"  - !<ColorSpace> {{name: {name}, {direction}_scene_reference: {group}}}\n"


CONFIG = f"""ocio_profile_version: 2
roles: {{scene_linear: work, aces_interchange: wide, default: work}}
file_rules:
  - !<Rule> {{name: plates, colorspace: camera, pattern: "*plate*", extension: "*"}}
  - !<Rule> {{name: Default, colorspace: default}}
displays:
  monitor:
    - !<View> {{name: Root, colorspace: root}}
    - !<View> {{name: AgX, colorspace: work}}
    - !<View> {{name: Raw, colorspace: numbers}}
  wall:
    - !<View> {{name: Mixed, colorspace: mixed}}
looks:
  - !<Look> {{name: Root - Hard, process_space: work, transform: {power(3)}}}
colorspaces:
  - !<ColorSpace> {{name: work}}
  - !<ColorSpace> {{name: numbers, isdata: true}}
{space("wide", matrix(AP1_TO_AP0), direction="from")}
{space("root", power(0.5), direction="from")}
{space("mixed", matrix(MIXING), direction="from")}
{space("camera", power(3), matrix(MIXING))}
{space("tangled", matrix(MIXING), power(3))}
"""
TEXELS = np.array([[250, 20, 90], [30, 200, 140]]) / 255
COLOR = np.array([0.6, 0.3, 0.1])

needs_ocio = pytest.mark.skipif(
    not list(PROGRAM.parent.glob("libcleave-ocio.*")), reason="built without OpenColorIO"
)


def from_srgb(values):
    return np.where(values < 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def world(cleave, node, output="color", film="", before=""):
    """A scene that shows one node's colour everywhere."""
    return cleave.write(
        "scene.xml",
        f"""<cycles cleave="1"><camera width="2" height="2" /><film {film} />{before}
        <background>{node}<background name="b" /><connect from="n {output}" to="b color" />
        <connect from="b background" to="output surface" /></background></cycles>""",
    )


def between_texels(cleave, settings, film="", name="texels"):
    """Half-way between two texels, where decoding after filtering would give another colour."""
    pixels = base64.b64encode(np.round(TEXELS * 255).astype(np.uint8)).decode()
    image = (
        f'<image name="{name}" width="2" height="1" channels="3" type="uint8" pixels="{pixels}" />'
    )
    nodes = f"""<combine_xyz name="at" x="0.5" y="0.5" />
      <image_texture name="n" filename="{name}" {settings} />
      <connect from="at vector" to="n vector" />"""
    return world(cleave, nodes, film=film, before=image)


def seen(cleave, scene, *flags, backend="cpu"):
    return cleave.render(scene, "--samples", 1, "--strict", *flags, backend=backend).rgb[0, 0]


def shown(cleave, *arguments):
    cleave.run(*arguments, "-o", "shown.png", "--bits", 16)
    subprocess.run(
        ["oiiotool", "shown.png", "-d", "float", "-o", "shown.exr"], cwd=cleave.folder, check=True
    )
    return read_exr(cleave.folder / "shown.exr").rgb[0, 0]


def flat(cleave, film=""):
    return world(cleave, f'<color name="n" value="{" ".join(map(str, COLOR))}" />', film=film)


def test_an_srgb_picture_enters_a_wide_working_space(cleave, backend):
    scene = between_texels(cleave, 'colorspace="sRGB"', 'working_space="ACEScg"')
    wanted = AP1 @ from_srgb(TEXELS).mean(axis=0)
    assert seen(cleave, scene, backend=backend) == pytest.approx(wanted, abs=2e-4)


def test_a_premultiplied_texel_is_decoded_straight_even_above_one(cleave):
    texel = np.array([200, 100, 50, 128], np.uint8)
    pixels = base64.b64encode(texel).decode()
    image = f'<image name="i" width="1" height="1" type="uint8" pixels="{pixels}" />'
    node = '<image_texture name="n" filename="i" colorspace="sRGB" alpha_type="associated" />'
    found = seen(cleave, world(cleave, node, film='working_space="ACEScg"', before=image))
    assert found == pytest.approx(AP1 @ from_srgb(texel[:3] / 128) * 128 / 255, rel=1e-3)


@needs_ocio
@pytest.mark.parametrize(
    ("name", "linear"),
    [("camera", TEXELS**3 @ MIXING.T), ("tangled", (TEXELS @ MIXING.T) ** 3), ("numbers", TEXELS)],
)
def test_a_configurations_spaces_are_decoded_before_filtering(cleave, backend, name, linear):
    scene = between_texels(cleave, f'colorspace="{name}"')
    found = seen(cleave, scene, "--ocio", cleave.write("c.ocio", CONFIG), backend=backend)
    assert found == pytest.approx(linear.mean(axis=0), abs=3e-4)


@needs_ocio
def test_a_configurations_own_meaning_of_a_usual_name_holds(cleave):
    config = cleave.write("c.ocio", CONFIG.replace("mixed", "Linear"))
    found = seen(cleave, between_texels(cleave, 'colorspace="Linear"'), "--ocio", config)
    assert found == pytest.approx(np.linalg.solve(MIXING, TEXELS.mean(axis=0)), abs=3e-4)


@needs_ocio
def test_an_old_aces_configuration_tells_its_primaries_without_a_role(cleave):
    old = CONFIG.replace(" aces_interchange: wide,", "").replace("wide", "ACES - ACES2065-1")
    found = seen(cleave, between_texels(cleave, ""), "--ocio", cleave.write("c.ocio", old))
    assert found == pytest.approx(AP1 @ from_srgb(TEXELS).mean(axis=0), abs=3e-4)


@needs_ocio
def test_the_environment_names_the_configuration_and_its_file_rules_hold(cleave):
    cleave.environment["OCIO"] = str(cleave.write("c.ocio", CONFIG))
    found = seen(cleave, between_texels(cleave, "", name="a_plate.png"))
    assert found == pytest.approx((TEXELS**3 @ MIXING.T).mean(axis=0), abs=3e-4)
    found = seen(cleave, between_texels(cleave, "", name="other.png"))
    assert found == pytest.approx(AP1 @ from_srgb(TEXELS).mean(axis=0), abs=3e-4)


@pytest.mark.parametrize(
    "node",
    [
        '<blackbody name="n" temperature="3000" />',
        '<sky_texture name="n" sky_type="hosek_wilkie" sun_direction="1 0 1" />',
    ],
)
def test_a_spectrum_is_the_same_light_in_any_working_space(cleave, node):
    narrow = seen(cleave, world(cleave, node))
    wide = seen(cleave, world(cleave, node, film='working_space="ACEScg"'))
    assert wide == pytest.approx(AP1 @ narrow, rel=1e-3)


def test_a_wide_space_keeps_what_rec_709_clips(cleave):
    """CIE 1931 gives 0.6424, 0.265 and 0.00005 at 630 nm, and Cycles divides by 2.52."""
    scene = world(
        cleave,
        '<wavelength name="n" wavelength="630" />',
        film='working_space="lin_ciexyzd65_scene"',
    )
    assert seen(cleave, scene) == pytest.approx(np.array([0.6424, 0.265, 0]) / 2.52, abs=2e-4)


def test_luminance_has_the_working_spaces_weights(cleave):
    scene = world(cleave, '<rgb_to_bw name="n" color="1 0 0" />', "val", 'working_space="ACEScg"')
    assert seen(cleave, scene)[0] == pytest.approx(
        np.linalg.solve(AP1.T, [0.2127, 0.7152, 0.0722])[0], abs=2e-4
    )


def test_an_exr_remembers_its_working_space_for_a_later_view(cleave):
    picture = cleave.render(flat(cleave, 'working_space="ACEScg"'), "--samples", 1)
    assert picture.texts["colorInteropID"] == "lin_ap1_scene"
    found = from_srgb(shown(cleave, "merge", "render.exr"))
    assert found == pytest.approx(np.linalg.solve(AP1, COLOR), abs=2e-4)


@needs_ocio
@pytest.mark.parametrize(
    ("flags", "wanted"),
    [
        ((), COLOR**0.5),
        (("--look", "hard"), COLOR**1.5),
        (("--view", "agx", "--exposure", -1), COLOR / 2),
        (("--display", "wall"), MIXING @ COLOR),
    ],
)
def test_views_looks_and_displays(cleave, flags, wanted):
    config = cleave.write("c.ocio", CONFIG)
    found = shown(cleave, flat(cleave), "--samples", 1, "--ocio", config, *flags)
    assert found == pytest.approx(wanted, abs=2e-4)


@needs_ocio
def test_a_raw_view_shows_the_scenes_own_working_space(cleave):
    flags = "--ocio", cleave.write("c.ocio", CONFIG), "--view", "Raw", "--samples", 1
    found = shown(cleave, flat(cleave, 'working_space="Linear Rec.2020"'), *flags)
    assert found == pytest.approx(COLOR, abs=1e-3)


@needs_ocio
def test_a_built_in_view_serves_where_the_configuration_lacks_it(cleave):
    flags = "--samples", 1, "--ocio", cleave.write("c.ocio", CONFIG), "--view", "standard"
    found = from_srgb(shown(cleave, flat(cleave), *flags))
    assert found == pytest.approx(np.linalg.solve(AP1, COLOR), abs=3e-4)


@needs_ocio
def test_wrong_names_are_refused_with_the_choices(cleave):
    scene, config = flat(cleave), cleave.write("c.ocio", CONFIG)
    assert '"Root", "AgX"' in cleave.refuse(scene, "--ocio", config, "--view", "Rot", status=2)
    assert "standard, agx and neutral" in cleave.refuse(scene, "--view", "Root", status=2)
    assert "gone.ocio" in cleave.refuse(scene, "--ocio", "gone.ocio")
    assert "not a linear" in cleave.refuse(flat(cleave, 'working_space="root"'), "--ocio", config)
    assert "nine numbers" in cleave.refuse(flat(cleave, 'working_matrix="1 0 0"'))
    assert "cubic" in cleave.refuse(between_texels(cleave, 'color_cube="0 0 0 1 1 1"'))


@needs_ocio
def test_a_newer_configuration_names_the_remedy_and_in_the_environment_only_warns(cleave):
    config = cleave.write("c.ocio", CONFIG.replace("version: 2", "version: 2.99"))
    assert "release bundle" in cleave.refuse(flat(cleave), "--ocio", config)
    cleave.environment["OCIO"] = str(config)
    picture = cleave.render(flat(cleave), "--samples", 1)
    assert "$OCIO is not used" in picture.stderr
    assert picture.rgb[0, 0] == pytest.approx(COLOR)
