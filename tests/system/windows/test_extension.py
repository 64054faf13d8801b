"""The extension's zip, installed in Blender's Windows bpy, against that Blender's Cycles."""

import os
from pathlib import Path

import pytest

from blender_driver import drive
from exr import read_exr
from harness import Cleave
from likeness import errors

SCENES = ("denoised", "grids_by_name_and_cubic")


@pytest.fixture(scope="module")
def rendered(tmp_path_factory):
    """One Blender renders both, since it is slow to start under Wine."""
    cleave = Cleave(tmp_path_factory.mktemp("blender"))
    for folder in ("settings ü", "temporary ü"):
        (cleave.folder / folder).mkdir()
    cleave.environment["BLENDER_USER_RESOURCES"] = f"Z:{cleave.folder / 'settings ü'}"
    cleave.environment |= {"PYTHONIOENCODING": "utf-8", "CLEAVE_TEST_IN_FULL": "1"}
    cleave.environment["CLEAVE_PROGRAM"] = ""  # The extension must find its own.
    script = Path(__file__).with_name("install_and_render.py")
    printed = drive(cleave, os.environ["CLEAVE_EXTENSION"], *SCENES, script=str(script))
    return cleave.folder, printed


def errors_of(rendered, name):
    return errors(*(read_exr(rendered[0] / f"{name}-{e}.exr").rgba for e in ("CLEAVE", "CYCLES")))


def test_two_samples_are_denoised_with_blenders_library(rendered):
    assert errors_of(rendered, "denoised")["pixel"] < 0.03


def test_f12_gives_cycles_picture_of_grids_that_blender_reads(rendered):
    found = errors_of(rendered, "grids_by_name_and_cubic")
    assert found["bias"] < 0.02, found
    assert found["block"] < 0.04, found
    assert found["pixel"] < 0.05, found


def test_nothing_is_warned_of_or_left_behind(rendered):
    folder, printed = rendered
    assert "WARNING" not in printed.upper().replace("DEPRECATIONWARNING", "")
    assert not list((folder / "temporary ü").glob("cleave-*"))


def test_the_program_renders_a_blend_file_as_f12_does(rendered, cleave):
    cleave.environment["CLEAVE_BLENDER"] = os.environ["CLEAVE_WINDOWS_PYTHON"]
    ours = cleave.render(rendered[0] / f"{SCENES[0]}.blend", "--strict")
    f12 = read_exr(rendered[0] / f"{SCENES[0]}-CLEAVE.exr")
    assert ours.rgba == pytest.approx(f12.rgba, abs=1e-6)
