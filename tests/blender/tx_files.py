# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs in Blender: ... -- CHECK

Each check is about the .tx files that Blender generates, and fails by an assertion."""

import os
import re
import sys
from functools import partial
from pathlib import Path
from typing import Any

import bpy
import numpy as np

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path[:0] = [str(HERE), str(HERE.parents[1] / "blender")]

from cleave.export.colors import bundled, read_image  # noqa: E402
from studio import assign, node, require, reset, swatches  # noqa: E402

import cleave  # noqa: E402

# Each picture's name, samples, channels, colour space and alpha.
PICTURES = [
    ("plain.jpg", "uint8", 3, "sRGB", "STRAIGHT"),
    ("faint.png", "uint8", 4, "sRGB", "STRAIGHT"),
    ("packed.png", "uint16", 4, "sRGB", "CHANNEL_PACKED"),
    ("grey.png", "uint16", 1, "Non-Color", "STRAIGHT"),
    ("wide [1].png", "uint8", 4, "Display P3", "STRAIGHT"),
    ("bright.exr", "half", 4, "ACEScg", "PREMUL"),
    ("solid.exr", "float", 4, "Linear Rec.709", "NONE"),
    ("tile.1001.png", "uint8", 3, "sRGB", "STRAIGHT"),
]


def write_picture(name: str, kind: str, channels: int, level: float = 1) -> None:
    up, across = np.mgrid[0:150, 0:200].astype(np.float32) / 200
    ramps = np.dstack([across, up, 1 - across * up, 0.9 - 0.6 * across])[..., :channels]
    oiio: Any = bundled("OpenImageIO")
    assert oiio.ImageBuf(np.ascontiguousarray(ramps * level)).write(name, kind)


def show_pictures() -> None:
    images = []
    for name, kind, channels, space, alpha in PICTURES:
        write_picture(name, kind, channels)
        images.append(assign(bpy.data.images.load(str(Path(name).absolute())), alpha_mode=alpha))
        images[-1].colorspace_settings.name = space
    assign(images[-1], source="TILED", filepath=str(Path("tile.<UDIM>.png").absolute()))
    swatches(*(partial(node, kind="TexImage", image=image) for image in images))
    assign(bpy.context.scene.cycles, samples=4, filter_width=0.01)
    assign(bpy.context.scene.render.image_settings, file_format="OPEN_EXR")


def render(engine: str) -> Any:
    assign(bpy.context.scene.render, engine=engine, filepath=str(Path("out.exr").absolute()))
    bpy.ops.render.render(write_still=True)
    return read_image("out.exr")


def generate() -> Any:
    bpy.context.scene.render.use_auto_generate_texture_cache = True
    picture = render("CYCLES")
    bpy.context.scene.render.use_auto_generate_texture_cache = False
    return picture


def files_read() -> int:
    bpy.ops.export_scene.cleave(filepath=str(Path("scene.xml").absolute()))
    return len(re.findall(r'filename="[^"]*\.tx"', Path("scene.xml").read_text()))


def assert_renders_as(wanted: Any) -> None:
    misses = np.abs(render("CLEAVE") - wanted)[:48].reshape(2, 24, 4, 24, 4).mean(axis=(1, 3, 4))
    assert misses.max() < 0.008, misses


def generated_files() -> None:
    """They are read while they are current and whole, and otherwise the pictures are."""
    show_pictures()
    wanted = generate()
    assert files_read() == len(PICTURES)
    assert_renders_as(wanted)
    for name, harm in (("faint", slice(100, 3000)), ("bright", slice(2000, None))):
        tx = next(Path("blender_tx").glob(f"{name}*"))
        data, status = bytearray(tx.read_bytes()), tx.stat()
        data[harm] = bytes(len(data[harm]))
        tx.write_bytes(data)
        os.utime(tx, (status.st_atime, status.st_mtime))
    assert_renders_as(wanted)
    before = files_read()
    os.utime("plain.jpg", (0, 0))
    assert files_read() == before - 1
    bpy.context.scene.render.use_texture_cache = False
    assert files_read() == 0


def chosen_folder() -> None:
    """Also in another working space. The UDIM set's own tiles go to that folder too."""
    bpy.ops.wm.set_working_color_space(working_space="ACEScg")
    show_pictures()
    bpy.context.preferences.filepaths.texture_cache_directory = str(Path("all").absolute())
    wanted = generate()
    assert files_read() == len(PICTURES) - 1
    assert_renders_as(wanted)
    assert list(Path("all").glob("*.tiles"))


def only_tx_files() -> None:
    """Images may be pointed at them, and then the pictures need not be there. A gap among UDIM
    tiles and a missing picture are magenta, also in another working space."""
    bpy.ops.wm.set_working_color_space(working_space="ACEScg")
    show_pictures()
    generate()
    bpy.data.images["faint.png"].filepath = str(next(Path("blender_tx").absolute().glob("faint*")))
    for name in ("faint.png", "plain.jpg"):
        Path(name).unlink()
    bpy.context.object.data.uv_layers[0].uv.foreach_set("vector", [1.5] * 8)
    assert_renders_as(render("CYCLES"))


require(bpy.app.version >= (5, 2))
cleave.register()
reset()
globals()[sys.argv[-1]]()
cleave.unregister()
print("The check has passed")
