"""The add-on in a real Blender: CLEAVE_BLENDER, or the bpy that scripts/test installs."""

import json
import re
import subprocess

import numpy as np
import pytest

from blender_driver import BLENDER, SOURCES, drive, needs_blender
from exr import read_exr
from harness import ROOT
from likeness import errors

SCENES = [
    name
    for source in sorted(SOURCES.glob("scenes_*.py"))
    for name in re.findall(r"@scene\ndef (\w+)", source.read_text())
]

pytestmark = needs_blender


def both_pictures(cleave):
    return [read_exr(cleave.folder / f"{engine}.exr") for engine in ("CLEAVE", "CYCLES")]


def assert_alike(picture, reference):
    found = errors(picture.rgba, reference.rgba)
    assert found["bias"] < 0.02, found
    assert found["block"] < 0.04, found
    assert found["pixel"] < 0.05, found


@pytest.mark.parametrize("name", SCENES)
def test_f12_gives_cycles_picture(cleave, name):
    printed = drive(cleave, name, "CLEAVE", "CYCLES")
    assert "WARNING" not in printed.upper().replace("DEPRECATIONWARNING", "")
    assert_alike(*both_pictures(cleave))
    assert not (cleave.folder / "ran").exists()


def test_missing_files_are_named_and_look_as_in_cycles(cleave):
    printed = drive(cleave, "missing_files", "CLEAVE", "CYCLES")
    assert 'Image "junk.png" cannot be read' in printed
    assert re.search(r'Material\.002: Image Texture": \S*gone\.png: cannot read', printed)
    assert 'Light "POINT": the node "IES Texture" has no profile' in printed
    assert_alike(*both_pictures(cleave))


def test_damaged_files_are_only_warnings(cleave):
    printed = drive(cleave, "damaged_files", "CLEAVE", "CYCLES")
    assert 'Image "short.png" cannot be read' in printed
    assert 'Light "POINT": the node "IES Texture" has no profile' in printed
    assert_alike(*both_pictures(cleave))


def test_freestyle_needs_no_gpu(cleave):
    drive(cleave, "with_freestyle", "CLEAVE", "CYCLES")
    ours, theirs = both_pictures(cleave)
    assert (ours.rgba[..., 0] > ours.rgba[..., 1] + 0.5).sum() > 50
    assert_alike(ours, theirs)


def test_aovs_and_assets_are_cycles(cleave):
    drive(cleave, "with_aovs", "CLEAVE", "CYCLES")
    ours, theirs = both_pictures(cleave)
    for name in ("Depth.R", "Depth.B", "Depth.A", "Mask.X", "Combined.A"):
        found, wanted = (picture.channels[f"ViewLayer.{name}"] for picture in (ours, theirs))
        assert found.mean() == pytest.approx(wanted.mean(), rel=0.03), name
    assets = [set(p.channels["ViewLayer.CryptoAsset00.r"].flat) for p in (ours, theirs)]
    assert assets[0] == assets[1]


def test_volumes_and_a_hidden_world_are_in_their_light_groups(cleave):
    drive(cleave, "with_light_groups", "CLEAVE", "CYCLES")
    for name in ("ViewLayer.Combined_Fire.R", "ViewLayer.Combined_Sky.B"):
        found, wanted = (picture.channels[name].mean() for picture in both_pictures(cleave))
        assert found == pytest.approx(wanted, rel=0.03), name


def test_volume_majorant_is_cycles_in_uniform_fog_and_pixels_are_timed(cleave):
    drive(cleave, "with_debug_passes", "CLEAVE", "CYCLES")
    ours, theirs = both_pictures(cleave)
    found, wanted = (picture.channels["ViewLayer.Volume Majorant.Z"] for picture in (ours, theirs))
    assert np.abs(found - wanted).mean() < 0.08 * wanted.mean()
    assert ours.channels["ViewLayer.Render Time.X"].min() > 0


def test_a_property_that_blender_has_renamed_is_named_once(cleave):
    printed = drive(cleave, "with_renamed_properties", "CLEAVE")
    assert printed.count("has no CyclesRenderSettings.blur_glossy") == 1
    assert printed.count("has no CyclesRenderLayerSettings.use_pass_volume_direct") == 1
    assert (cleave.folder / "CLEAVE.exr").exists()


def test_every_nodes_properties_are_there_or_known_to_be_absent(cleave):
    assert "has no" not in drive(cleave, "with_every_node", "xml")


def test_each_view_layer_is_cycles(cleave):
    drive(cleave, "view_layers", "CLEAVE", "CYCLES")
    ours, theirs = both_pictures(cleave)
    assert ours.channels.keys() == theirs.channels.keys()
    assert "Front, and more.Normal.X" in ours.channels
    for name, wanted in theirs.channels.items():
        assert np.abs(ours.channels[name] - wanted).mean() <= 0.05 * np.abs(wanted).mean(), name


@pytest.mark.parametrize(
    "check",
    [
        "edits",
        "textures",
        "caustics",
        "indirect_edits",
        "cameras",
        "culling",
        "dicing",
        "passes",
        "denoising",
        "trouble",
        "animation",
        "grids",
        "missing_grids",
        "odd_copied_grids",
        "still_hair",
    ],
)
def test_the_viewport_and_animations_follow_the_scene(cleave, check):
    assert "The check has passed" in drive(cleave, check, script="live.py")


@pytest.mark.parametrize("check", ["twins", "subdivision", "hair", "ramps_and_curves"])
def test_the_exports_shortcuts_change_nothing(cleave, check):
    assert "The check has passed" in drive(cleave, check, script="shortcuts.py")


def test_an_export_and_a_blend_file_render_as_f12_does(cleave):
    drive(cleave, "udim_tiles", "CLEAVE", "xml", "blend")
    cleave.environment["CLEAVE_BLENDER"] = BLENDER
    f12 = read_exr(cleave.folder / "CLEAVE.exr").rgba
    for name in ("scene.xml", "scene.blend"):
        np.testing.assert_allclose(cleave.render(name, "--strict").rgba, f12, atol=1e-6)


def test_a_blend_file_warns_of_what_is_unsupported_and_runs_no_script(cleave):
    drive(cleave, "troublesome", "blend")
    cleave.environment["CLEAVE_BLENDER"] = BLENDER
    warning = 'Material "Material.001": the node "Odd one" is not supported'
    assert cleave.render("scene.blend").stderr.count(warning) == 1
    assert warning in cleave.refuse("scene.blend", "--strict")
    assert not (cleave.folder / "ran").exists()


def test_a_bad_blend_file_or_a_missing_blender_is_named(cleave):
    cleave.write("bad.blend", "not a blend")
    cleave.environment["CLEAVE_BLENDER"] = BLENDER
    assert re.search(r"bad\.blend: .*format is not supported", cleave.refuse("bad.blend"))
    drive(cleave, "without_camera", "blend")
    assert "no camera" in cleave.refuse("scene.blend")
    cleave.environment["CLEAVE_BLENDER"] = str(cleave.folder / "absent")
    assert "set CLEAVE_BLENDER" in cleave.refuse("bad.blend")


def test_a_farm_job_fails_when_its_device_is_absent(cleave):
    cleave.environment["CLEAVE_DEVICE"] = "opencl:99"
    assert "Cleave: " in drive(cleave, "holdout", "CLEAVE", "-f", status=1)
    assert not (cleave.folder / "CLEAVE.exr").exists()


def test_a_crashing_renderer_is_only_a_message(cleave):
    crash = cleave.write("crash", "#!/bin/sh\nkill -SEGV $$\n")
    crash.chmod(0o755)
    cleave.environment["CLEAVE_PROGRAM"] = str(crash)
    assert "RuntimeError: Error: The renderer crashed" in drive(
        cleave, "holdout", "CLEAVE", status=1
    )


def test_denoising_uses_blenders_library(cleave):
    drive(cleave, "denoised", "CLEAVE")
    drive(cleave, "principled", "CYCLES")
    pictures = (read_exr(cleave.folder / f"{engine}.exr").rgba for engine in ("CLEAVE", "CYCLES"))
    assert errors(*pictures)["pixel"] < 0.03


def test_the_noisy_picture_is_a_pass_and_outlives_a_crashing_denoiser(cleave):
    def picture(name):
        layers = read_exr(cleave.folder / "CLEAVE.exr")
        return layers.stack(*(f"ViewLayer.{name}.{channel}" for channel in "RGBA"))

    drive(cleave, "denoised_layers", "CLEAVE")
    noisy = picture("Noisy Image")
    assert errors(picture("Combined"), noisy)["pixel"] > 0.02
    (cleave.folder / "CLEAVE.exr").unlink()
    names = re.findall(r"^ +X\([^,]+, (\w+),", (ROOT / "src/film/oidn.h").read_text(), re.MULTILINE)
    bodies = {"ExecuteFilter": "__builtin_trap();", "GetDeviceError": "return 0;"}
    source = "".join(f"long oidn{name}() {{ {bodies.get(name, 'return 1;')} }}" for name in names)
    library = cleave.environment["CLEAVE_OIDN_LIBRARY"] = str(cleave.folder / "crashing.so")
    subprocess.run(["cc", "-shared", "-o", library, cleave.write("crashing.c", source)], check=True)
    assert "The picture is not denoised" in drive(
        cleave, "denoised_layers", "CLEAVE", "-f", status=1
    )
    np.testing.assert_array_equal(picture("Combined"), noisy)


def test_a_picture_that_comes_in_bands_is_whole_and_its_time_is_logged(cleave):
    printed = drive(cleave, "in_bands", "CLEAVE", "xml")
    assert re.search(r"Cleave took [\d.]+ s: export .*, rays .*, denoising on the CPU", printed)
    layers = read_exr(cleave.folder / "CLEAVE.exr")
    direct = cleave.render("scene.xml", "--passes", "position,cryptomatte_object")
    for name in ("Position.X", "Position.Z", "CryptoObject00.r", "CryptoObject00.g"):
        np.testing.assert_array_equal(layers.channels[f"ViewLayer.{name}"], direct.channels[name])
    np.testing.assert_array_equal(layers.channels["ViewLayer.Noisy Image.G"], direct.channels["G"])
    noise = layers.channels["ViewLayer.Combined.G"] - direct.channels["G"]
    assert noise.any(axis=1).all() and np.abs(noise.mean(axis=1)).max() < 0.05
    drive(cleave, "noisy_in_bands", "CLEAVE")
    noisy = read_exr(cleave.folder / "CLEAVE.exr").channels
    assert (noisy["ViewLayer.Debug Sample Count.X"] == 1).all() and noisy[
        "ViewLayer.Combined.A"
    ].all()
    np.testing.assert_allclose(
        noisy["ViewLayer.Position.X"], direct.channels["Position.X"], atol=1e-3
    )


def test_the_shadow_catcher_pass_is_cycles(cleave):
    drive(cleave, "catcher_pass", "CLEAVE", "CYCLES")
    ours, theirs = both_pictures(cleave)
    assert ours.channels.keys() == theirs.channels.keys()
    assert "ViewLayer.Shadow Catcher.R" in ours.channels
    for name, wanted in theirs.channels.items():
        found = ours.channels[name]
        assert found.mean() == pytest.approx(wanted.mean(), rel=0.02), name
        assert np.abs(found - wanted).mean() < 0.1 * wanted.mean(), name


def test_the_bake_button_gives_cycles_maps(cleave):
    drive(cleave, "bakery", "bakes")
    ours, theirs = (np.load(cleave.folder / f"{engine}.npz") for engine in ("CLEAVE", "CYCLES"))
    assert len(theirs) == 31
    for name, wanted in theirs.items():
        found, level = ours[name][..., :3], np.abs(wanted[..., :3]).mean()
        assert abs(found.mean() - wanted[..., :3].mean()) < 0.04 * level, name
        is_noisy = re.search("DIRECT|AO|SHADOW|vertices|camera|unseen|two", name)
        assert np.abs(found - wanted[..., :3]).mean() < (0.2 if is_noisy else 0.03) * level, name
    assert np.abs(ours["two images"] - theirs["two images"])[..., 3].mean() < 0.01


def test_vectors_are_cycles(cleave):
    drive(cleave, "with_vectors", "CLEAVE", "CYCLES")
    ours, theirs = (
        read_exr(cleave.folder / f"{engine}.exr").stack(*(f"ViewLayer.Vector.{c}" for c in "XYZW"))
        for engine in ("CLEAVE", "CYCLES")
    )
    moving = np.abs(theirs).max(axis=-1) > 0.5
    assert moving[:, :48].sum() > 300 and moving[:, 48:].sum() > 300
    assert (np.abs(ours - theirs).max(axis=-1) < 0.2)[moving].mean() > 0.85


def test_a_blurred_picture_has_no_vectors_as_in_cycles(cleave):
    drive(cleave, "with_blurred_vectors", "CLEAVE")
    assert not read_exr(cleave.folder / "CLEAVE.exr").channels["ViewLayer.Vector.X"].any()


def test_passes_have_cycles_names_and_values(cleave):
    drive(cleave, "with_passes", "CLEAVE", "CYCLES")
    ours, theirs = both_pictures(cleave)
    assert ours.channels.keys() == theirs.channels.keys()
    for name, wanted in theirs.channels.items():
        found = ours.channels[name]
        if name.endswith((".r", ".b", "Depth.Z", "Index.X")):  # One sample decides an edge.
            assert np.isclose(found, wanted, rtol=0.02, atol=0).mean() > 0.9, name
        elif re.search(r"Ind(irect)?\.", name):  # Too noisy to compare pixel by pixel.
            assert found.clip(max=1).mean() == pytest.approx(wanted.clip(max=1).mean(), 0.1), name
        else:
            assert np.abs(found - wanted).mean() < 0.15 * np.abs(wanted).mean() + 0.002, name

    def manifests(texts):
        names = {key: name for key, name in texts.items() if re.fullmatch("crypto.*/name", key)}
        return {name: json.loads(texts[key[:-4] + "manifest"]) for key, name in names.items()}

    for name, manifest in manifests(theirs.texts).items():
        assert (
            manifests(ours.texts)[name]["Floor" if "Object" in name else "Material"]
            in manifest.values()
        )
    assert len(manifests(ours.texts)) == 2
