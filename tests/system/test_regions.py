"""A render of a region fills files of the whole frame, with memory for the region alone."""

import struct
import subprocess
import zlib

import numpy as np
import pytest

from exr import read_exr
from stage import write_stage

FRAME = ("--width", 96, "--height", 70, "--samples", 2, "--noise-threshold", 0)
HUGE = ("--width", 30000, "--height", 30000, "--threads", 2, "--region", "14000,15003,16,24")


def read_padded_png(path, bits):
    """Each byte is stored as its difference from that of the pixel on its left."""
    data = path.read_bytes()
    width, height = struct.unpack_from(">2I", data, 16)
    packed = data[data.index(b"IDAT") + 4 : data.index(b"IEND") - 8]
    rows = np.frombuffer(zlib.decompress(packed), np.uint8).reshape(height, -1)
    assert (rows[:, 0] == 1).all()
    samples = rows[:, 1:].reshape(height, width, -1).cumsum(axis=1, dtype=np.uint8)
    return samples.view(f">u{bits // 8}") / (2**bits - 1)


@pytest.mark.sanitize
@pytest.mark.parametrize(
    ("x", "y", "width", "height", "bits"),
    [(8, 35, 40, 9, 8), (0, 0, 5, 3, 16), (50, 60, 46, 10, 8)],
)
def test_the_rest_of_the_frame_is_blank(cleave, x, y, width, height, bits):
    scene, passes = write_stage(cleave), ("--passes", "depth,normal", "--half")
    whole = cleave.render(scene, *FRAME, *passes)
    region = ("--region", f"{x},{y},{width},{height}", "-o", "a.png", "--bits", bits)
    part = cleave.render(scene, *FRAME, *passes, *region)
    inside = np.zeros((70, 96), bool)
    inside[y : y + height, x : x + width] = True
    np.testing.assert_equal(part.channels, {k: v * inside for k, v in whole.channels.items()})
    light = part.rgb.clip(0, 1)
    shown = np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    wanted = np.dstack([shown, part.channels["A"]])
    np.testing.assert_allclose(read_padded_png(cleave.folder / "a.png", bits), wanted, atol=0.003)


@pytest.mark.sanitize
def test_a_jpeg_shows_the_region_in_its_place(cleave):
    picture = cleave.render(write_stage(cleave), *FRAME, "--region", "8,32,40,16", "-o", "a.jpg")
    convert = ["oiiotool", "a.jpg", "-d", "float", "-o", "jpeg.exr"]
    subprocess.run(convert, cwd=cleave.folder, check=True)
    is_lit = read_exr(cleave.folder / "jpeg.exr").rgb.max(axis=2) > 0.02
    assert not is_lit[picture.channels["A"] == 0].any() and is_lit[32:48, 8:48].mean() > 0.9


def test_a_small_region_of_a_huge_frame_takes_little_memory(cleave):
    cleave.launcher = ["prlimit", f"--as={1 << 30}"]
    scene = write_stage(cleave)
    whole = cleave.render(scene, *HUGE, "--samples", 4, "-o", "a.png")
    assert whole.rgba.shape == (24, 16, 4) and whole.rgb.min() > 0
    window = b"dataWindow\0box2i\0" + struct.pack("<5i", 16, 14000, 15003, 14015, 15026)
    assert window in (cleave.folder / "render.exr").read_bytes()
    assert struct.unpack_from(">2I", (cleave.folder / "a.png").read_bytes(), 16) == (30000, 30000)
    cleave.run(scene, *HUGE, "--samples", 1, "-o", "a.exr")
    cleave.run(scene, *HUGE, "--samples", 3, "--sample-offset", 1, "-o", "b.exr")
    cleave.run("merge", "a.exr", "b.exr", "-o", "merged.exr")
    np.testing.assert_allclose(read_exr(cleave.folder / "merged.exr").rgba, whole.rgba, rtol=1e-5)
    assert window in (cleave.folder / "merged.exr").read_bytes()
