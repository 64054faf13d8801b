"""USD and Alembic files, which go through Blender."""

import pytest

from blender_driver import BLENDER, drive, needs_blender
from exr import read_exr
from test_blender import assert_alike

pytestmark = needs_blender

BALL = '#usda 1.0\n(upAxis = "Z")\ndef Sphere "Ball" {\n double radius = 40\n}\n'


@pytest.fixture
def cleave(cleave):
    cleave.environment["CLEAVE_BLENDER"] = BLENDER
    return cleave


def test_their_cameras_lights_materials_and_frames_are_rendered(cleave):
    drive(cleave, "for_interchange", "shot.usdz", "shot.abc", "CYCLES")
    flags = "--width", 96, "--height", 72, "--samples", 64
    cleave.run("shot.usdz", *flags, "--frames", "3..3", "-o", "usd-#.exr")
    assert_alike(read_exr(cleave.folder / "usd-3.exr"), read_exr(cleave.folder / "CYCLES.exr"))
    # Alembic has no lights or materials, so the cube is found by its nearness.
    cleave.run("shot.abc", *flags, "--frames", "1..3", "--passes", "depth", "-o", "abc-#.exr")
    first, last = (read_exr(cleave.folder / f"abc-{frame}.exr") for frame in (1, 3))
    nearer = first.channels["ViewLayer.Depth.Z"] - last.channels["ViewLayer.Depth.Z"]
    assert nearer[:, :48].min() < -1 < 1 < nearer[:, 48:].max()


def test_a_bare_model_gets_a_camera_and_light(cleave):
    cleave.run(cleave.write("ball.USDA", BALL), "--width", 32, "--samples", 8, "-o", "a.exr")
    red = read_exr(cleave.folder / "a.exr").rgba[..., 0]
    assert red.shape == (24, 32)
    assert red[0] == pytest.approx(0.3, abs=0.01)
    assert red[10:13, 14:17].mean() > 0.4


@pytest.mark.parametrize("name", ["junk.usdc", "junk.abc"])
def test_a_damaged_file_is_refused(cleave, name):
    assert name in cleave.refuse(cleave.write(name, b"Ogawa\xff\0\1"))
