"""A model that Blender exports looks in Cleave as it does when imported and rendered by Cycles."""

import pytest

from exr import read_exr
from harness import Cleave
from test_blender import assert_alike, drive, pytestmark  # noqa: F401

MODELS = [
    "phong.obj",
    "pbr.obj",
    "bare.ply",
    "bare.stl",
    "materials.glb",
    "materials.fbx",
    "stage.fbx",
]


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    cleave = Cleave(tmp_path_factory.mktemp("round-trip"))
    drive(cleave, *MODELS, script="round_trip.py")
    return cleave


@pytest.mark.xdist_group("round-trip")
@pytest.mark.parametrize("name", MODELS)
def test_an_exported_model_looks_as_in_cycles(exported, name):
    flags = ["--width", 96, "--height", 64, "--samples", 64, "--strict"]
    if name == "stage.fbx":
        exported.run(name, *flags, "--frames", "7..7", "-o", "frame-#.exr")
        picture = read_exr(exported.folder / "frame-7.exr")
    else:
        picture = exported.render(name, *flags, "--environment", "world.hdr")
    assert_alike(picture, read_exr(exported.folder / f"{name}.exr"))
