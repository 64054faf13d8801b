# SPDX-License-Identifier: GPL-3.0-or-later
"""Exports image textures: files are referred to by path, and the rest are embedded."""

import tempfile
from functools import partial
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Image, ImageUser, Scene, UDIMTile

from .color_spaces import IN_WORKING_SPACE, image_space_settings
from .colors import REC_709, bundled, from_srgb, read_image, to_working_space, working_space
from .compatibility import optional_property
from .image_files import ALPHA_TYPES, needs_decoding, tile_path
from .texture_cache import tx_settings
from .writer import Array, Element, Settings, Writer, id_number

MAGENTA = (255, 0, 255, 255)
# What stands for a missing picture is neither clipped nor converted.
AS_MISSING = {"extension": "periodic"} | IN_WORKING_SPACE


def _needs_converting(image: Image) -> bool:
    """Whether its colours are in a space that takes OpenColorIO to understand."""
    space = image.colorspace_settings
    known = ("sRGB", REC_709) if working_space() == REC_709 else (working_space(),)
    return not space.is_data and space.name not in (*known, "Working Space", "")


def _read_packed(data: bytes, suffix: str, keeps_integers: bool) -> Array | None:
    with tempfile.TemporaryDirectory(prefix="cleave-") as folder:
        path = Path(folder, f"packed{suffix}")
        path.write_bytes(data)
        return read_image(str(path), keeps_integers)


def _blenders_pixels(image: Image) -> Array:
    """With rows from the top. Floats are in the working space, and bytes as they are stored."""
    width, height = image.size
    pixels = np.empty((height, width, image.channels), np.float32)
    image.pixels.foreach_get(pixels.ravel())
    return np.ascontiguousarray(pixels[::-1])


def _is_generated(image: Image, tile: UDIMTile) -> bool:
    """Older versions of Blender do not say, so there it is one of an image that has no files."""
    has_no_files = not image.filepath and not image.packed_files
    return bool(optional_property(tile, "is_generated_tile", has_no_files))


def _read_tile(image: Image, tile: UDIMTile, path: str) -> tuple[Array | None, bool]:
    """Also says whether the values are still in the image's own colour space."""
    is_tiled, keeps_integers = image.source == "TILED", not _needs_converting(image)
    if is_tiled and tile == image.tiles[0] and (image.is_dirty or _is_generated(image, tile)):
        return _blenders_pixels(image), not image.is_float
    if is_tiled and _is_generated(image, tile):
        color = np.array([[tile.generated_color]], np.float32)
        if tile.use_generated_float and not image.colorspace_settings.is_data:
            color[..., :3] = from_srgb(color[..., :3])
        return color, not tile.use_generated_float
    for packed in image.packed_files:
        if not is_tiled or packed.tile_number == tile.number:
            return _read_packed(packed.packed_file.data, Path(path).suffix, keeps_integers), True
    return read_image(tile_path(path, tile.number), keeps_integers), True


class ImageExporter:
    def __init__(self, writer: Writer, scene: Scene) -> None:
        self._writer, self._scene = writer, scene

    def settings(self, image: Image, user: ImageUser) -> Settings:
        """The settings that make an image node show this image."""
        image = image.original
        # Asking for a movie's size opens it, and only then has it a colour space.
        frame = user.frame_current if image.source == "MOVIE" and image.size[0] else None
        path = image.filepath_from_user(image_user=user) if image.source == "SEQUENCE" else None
        path = str(Path(path or bpy.path.abspath(image.filepath, library=image.library)).absolute())
        settings = {
            "filename": path,
            "alpha_type": ALPHA_TYPES[image.alpha_mode],
            "tiles": [tile.number for tile in image.tiles] if image.source == "TILED" else None,
        } | image_space_settings(image)
        key = (id_number(image), path, frame)
        name = f"{self._writer.number(key)}:{image.name.replace('<', '(')}"
        embed = self._embed if frame is None else partial(self._embed_movie_frame, frame)
        return settings | self._writer.cached(key, image, partial(embed, image, name, path))

    def _embed_movie_frame(self, frame: int, image: Image, name: str, path: str) -> Settings:
        """Only scaling lets a script choose the frame. That is an edit, so a copy gets it."""
        with bpy.data.temp_data() as data:
            copy = data.images.load(path)
            copy.colorspace_settings.name = image.colorspace_settings.name
            copy.alpha_mode, copy.use_deinterlace = image.alpha_mode, image.use_deinterlace
            copy.scale(*copy.size, frame=frame)
            return self._embed_pixels(copy, name)

    def _embed(self, image: Image, name: str, path: str) -> Settings:
        """Gives the settings that change if it is embedded, or read from another file."""
        if generated := tx_settings(self._scene, image, path):
            return generated
        is_refused = needs_decoding(image, path)
        is_foreign = is_refused or (_needs_converting(image) and not bundled("PyOpenColorIO"))
        if image.source in ("TILED", "SEQUENCE"):  # Blender shows only their first image.
            is_unsaved = image.is_dirty or any(_is_generated(image, tile) for tile in image.tiles)
            if image.is_dirty and len(image.tiles) > 1:
                self._writer.warn(
                    f'Image "{image.name}": only its first tile shows unsaved changes'
                )
            is_wanted = is_foreign or (is_unsaved and image.source == "TILED")
            if is_wanted and (settings := self._embed_decoded(image, name, path)):
                return settings
        elif (
            is_refused
            and image.source == "FILE"
            and not image.is_dirty
            and (settings := self._embed_decoded(image, name, path))
        ):
            return settings  # As in Cycles, by OpenImageIO: Blender's own readers differ.
        elif (is_foreign or image.is_dirty or image.source != "FILE") and len(image.pixels):
            return self._embed_pixels(image, name)
        if is_refused:
            self._writer.warn(f'Image "{image.name}" cannot be read')
            self._write_pixels(name, np.array([[MAGENTA]], np.uint8))
            return {"filename": name, "tiles": None} | AS_MISSING
        if image.packed_files:
            return self._embed_files(image, name)
        return {} if image.source == "TILED" or Path(path).is_file() else AS_MISSING

    def _embed_files(self, image: Image, name: str) -> Settings:
        is_tiled = image.source == "TILED"
        for packed in image.packed_files if is_tiled else image.packed_files[:1]:
            data = np.frombuffer(packed.packed_file.data, np.uint8)
            tile = f".{packed.tile_number}" if is_tiled else ""
            self._writer.write(Element("image", {"name": name + tile, "data": data}))
        return {"filename": name + (".<UDIM>" if is_tiled else "")}

    def _embed_decoded(self, image: Image, name: str, path: str) -> Settings:
        """Every tile, or the one frame of a sequence."""
        is_tiled, is_any_read = image.source == "TILED", False
        converts = _needs_converting(image)
        for tile in image.tiles if is_tiled else image.tiles[:1]:
            rgba, is_as_stored = _read_tile(image, tile, path)
            needs_converting = converts and is_as_stored
            if rgba is not None and (
                not needs_converting or to_working_space(rgba, image.colorspace_settings.name)
            ):
                self._write_pixels(f"{name}.{tile.number}" if is_tiled else name, rgba)
                is_any_read = True
        settings = {"filename": name + (".<UDIM>" if is_tiled else "")}
        return settings | (IN_WORKING_SPACE if converts else {}) if is_any_read else {}

    def _write_pixels(self, name: str, pixels: Array) -> None:
        height, width, channels = pixels.shape
        kind = "float" if pixels.dtype == np.float32 else pixels.dtype.name
        sizes = {"width": width, "height": height, "channels": channels}
        self._writer.write(
            Element("image", {"name": name, **sizes, "type": kind, "pixels": pixels})
        )

    def _embed_pixels(self, image: Image, name: str) -> Settings:
        space, pixels = image.colorspace_settings, _blenders_pixels(image)
        is_float = image.is_float
        self._write_pixels(name, pixels if is_float else (pixels * 255 + 0.5).astype(np.uint8))
        settings = {"filename": name} | (IN_WORKING_SPACE if is_float and not space.is_data else {})
        if image.is_float and image.alpha_mode == "STRAIGHT" and bpy.app.version < (5, 1):
            settings["alpha_type"] = "associated"  # Older Cycles takes floats as they are.
        return settings
