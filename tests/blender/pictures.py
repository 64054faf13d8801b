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
from studio import assign, material, node, require, scene, shape, swatches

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


def _grids() -> None:
    sizes = ((512, 512), (200, 120), (24, 24))
    images = [assign(bpy.data.images.new("Grid", *s), generated_type="COLOR_GRID") for s in sizes]
    swatches(*(partial(node, kind="TexImage", image=image) for image in images))
    bpy.context.scene.cycles.samples = 16


@scene
def texture_resolution() -> None:
    require(bpy.app.version >= (5, 2))
    _grids()
    bpy.context.scene.render.use_simplify = True
    bpy.context.scene.cycles.texture_resolution_render = 0.07


@scene
def texture_limit() -> None:
    _grids()
    bpy.context.scene.render.use_simplify = True
    bpy.context.scene.cycles.texture_limit_render = "128"
    bpy.context.scene.camera.data.ortho_scale = 1
    bpy.context.scene.camera.location = (-2, 2, 5)


def _film_a_movie(path: Path) -> None:
    """Six frames, each of its own colour."""
    maker = assign(bpy.data.scenes.new("Movie"), frame_end=6)
    assign(maker.render, resolution_x=32, resolution_y=32, filepath=str(path))
    for frame in range(1, 7):
        strip = maker.sequence_editor_create().strips.new_effect("C", "COLOR", 1, frame, length=1)
        strip.color = (frame / 7, 1 - frame / 7, 0.3)
    maker.render.image_settings.media_type = "VIDEO"
    assign(maker.render.ffmpeg, format="MKV", codec="FFV1")
    bpy.ops.render.render(animation=True, scene=maker.name)


@scene
def movie_textures() -> None:
    """One movie at three of its frames: in step, ahead, and come round again."""
    require(bpy.app.version >= (5, 0))
    _film_a_movie(path := Path("movie.mkv").absolute())
    movie = bpy.data.images.load(str(path))

    def play(tree: Any, **timing: Any) -> Any:
        made = node(tree, "TexImage", image=movie)
        assign(made.image_user, use_auto_refresh=True, **timing)
        return made

    swatches(
        partial(play, frame_duration=6),
        partial(play, frame_duration=4, frame_offset=2),
        partial(play, frame_duration=2, use_cyclic=True),
    )
    bpy.context.scene.cycles.samples = 16
    bpy.context.scene.frame_set(3)


@scene
def for_interchange() -> None:
    """What USD can hold. It is left at its last frame."""
    require(bpy.app.version >= (5, 0))
    blue, red = bpy.data.materials.new("Blue"), bpy.data.materials.new("Red")
    for surface, color in ((blue, (0.3, 0.5, 0.7, 1)), (red, (0.8, 0.2, 0.1, 1))):
        surface.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = color
    bpy.data.objects["Floor"].data.materials[0] = blue
    cube = shape("cube", (0, 0, 1), red)
    for frame in (1, 3):
        assign(cube, location=(2 * frame - 4, 0, 1)).keyframe_insert("location", frame=frame)
    bpy.context.scene.frame_end = 3
    bpy.context.scene.frame_set(3)
