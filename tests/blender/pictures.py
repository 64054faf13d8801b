# SPDX-License-Identifier: GPL-3.0-or-later
"""A sheet of every kind of still picture that Blender saves, and of some that it only loads."""

import struct
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from studio import assign, material, node, require, scene, shape

COLUMNS, CELL, SIDE = 16, 8, 32
SAVED = {
    "BMP": "bmp", "IRIS": "rgb", "PNG": "png", "JPEG": "jpg", "JPEG2000": "jp2", "TARGA": "tga",
    "TARGA_RAW": "tga", "CINEON": "cin", "DPX": "dpx", "OPEN_EXR": "exr", "HDR": "hdr",
    "TIFF": "tif", "WEBP": "webp", "AVIF": "avif",
}  # fmt: skip
# Written by OpenImageIO: the ending, the type of the samples and the number of channels.
LOADED = [("ppm", "uint8", 3), ("pgm", "uint16", 1)] + [
    ("tif", kind, channels)
    for kind in ("uint8", "int16", "uint32", "half", "float", "double")
    for channels in (1, 2, 4)
]


def _ramps() -> Any:
    up, across = np.mgrid[0:SIDE, 0:SIDE].astype(np.float32) / SIDE
    return np.stack([across, up, 1 - across * up, 0.9 - 0.6 * across], axis=-1)


def _saved_by_blender() -> Iterator[Path]:
    source = bpy.data.images.new("Ramps", SIDE, SIDE, alpha=True, float_buffer=True)
    source.pixels.foreach_set(_ramps().ravel())
    settings = bpy.context.scene.render.image_settings
    for kind, mode, depth in product(SAVED, ("BW", "RGB", "RGBA"), ("8", "10", "12", "16", "32")):
        try:
            assign(settings, file_format=kind, color_mode=mode, color_depth=depth)
        except TypeError:  # The format has no such kind.
            continue
        if mode == "BW" and kind in ("CINEON", "DPX", "WEBP", "AVIF"):  # Offered, but refused.
            continue
        path = Path(f"{kind}-{mode}-{depth}.{SAVED[kind]}").absolute()
        source.save_render(str(path))
        yield path
    assign(settings, file_format="OPEN_EXR", color_depth="32")


def _saved_by_others() -> Iterator[Path]:
    bpy.utils.expose_bundled_modules()
    oiio = __import__("OpenImageIO")
    for ending, kind, channels in LOADED:
        for is_straight in (0, 1) if channels == 4 else (0,):
            picture = oiio.ImageBuf(np.ascontiguousarray(_ramps()[..., :channels]))
            picture.specmod().attribute("oiio:UnassociatedAlpha", is_straight)
            path = Path(f"{kind}-{channels}-{is_straight}.{ending}").absolute()
            assert picture.write(str(path), kind)
            yield path
    path = Path("mipped.tx").absolute()
    oiio.ImageBufAlgo.make_texture(oiio.MakeTxTexture, oiio.ImageBuf(_ramps()), str(path))
    yield path
    # One DXT5 block, from opaque red to translucent blue.
    path = Path("block.dds").absolute()
    sizes = struct.pack("<4s7I44x", b"DDS ", 124, 0x81007, 4, 4, 16, 0, 1)
    header = sizes + struct.pack("<2I4s20xI16x", 32, 4, b"DXT5", 0x1000)
    path.write_bytes(header + bytes([255, 64, *[0x49] * 6, 0, 0xF8, 0x1F, 0, *[0xE4] * 4]))
    yield path


@scene
def picture_sheet() -> None:
    """Each cell shows a picture's colour. Their names go to cells.txt, from the top left."""
    require(bpy.app.version >= (5, 2))
    current = bpy.context.scene
    current.view_settings.view_transform = "Standard"
    paths = [*_saved_by_blender(), *_saved_by_others()]
    Path("cells.txt").write_text("\n".join(path.name for path in paths))
    bpy.data.objects.remove(bpy.data.objects["Floor"])
    assign(current.render, resolution_x=COLUMNS * CELL, resolution_y=COLUMNS * CELL // 2)
    assign(current.cycles, samples=16, filter_width=0.01)
    camera = assign(current.camera, location=(0, 0, 5), rotation_euler=(0, 0, 0))
    assign(camera.data, type="ORTHO", ortho_scale=COLUMNS)
    for index, path in enumerate(paths):
        image = bpy.data.images.load(str(path))
        surface = material(partial(node, kind="TexImage", image=image))
        surface.cycles.emission_sampling = "NONE"
        row, column = divmod(index, COLUMNS)
        shape("plane", (column + 0.5 - COLUMNS / 2, COLUMNS / 4 - 0.5 - row, 0), surface, size=1)
