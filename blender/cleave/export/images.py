# SPDX-License-Identifier: GPL-3.0-or-later
"""Pictures: files are named, and the rest are embedded."""

from pathlib import Path

import bpy
import numpy as np
from bpy.types import Image, ImageUser

from .writer import Element, Settings, Writer, id_number

ALPHA_TYPES = {"STRAIGHT": "unassociated", "PREMUL": "associated", "NONE": "ignore"}
LEFT_TO_BLENDER = {".avif", ".cin", ".dds", ".dpx", ".j2c", ".jp2", ".psd", ".rgb", ".sgi"}
KNOWN_SPACES = {"sRGB", "Linear Rec.709", "Non-Color"}


def _needs_pixels(image: Image) -> bool:
    """Whether Blender holds the only copy, or must decode the file or convert its colours."""
    space = image.colorspace_settings
    return image.source != "TILED" and (
        image.is_dirty
        or image.source in ("GENERATED", "MOVIE", "VIEWER")
        or Path(image.filepath).suffix.lower() in LEFT_TO_BLENDER
        or (space.name not in KNOWN_SPACES and not space.is_data and image.is_float)
    )


class Images:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer

    def settings(self, image: Image, user: ImageUser) -> Settings:
        """The settings that make an image node show this picture."""
        image = image.original
        space = image.colorspace_settings
        settings = {
            "colorspace": "data" if space.is_data else space.name,
            "alpha_type": ALPHA_TYPES.get(image.alpha_mode, image.alpha_mode),
            "tiles": [tile.number for tile in image.tiles] if image.source == "TILED" else None,
        }
        if embedded := self._writer.once(id_number(image), image, lambda: self._embed(image)):
            return settings | embedded
        path = image.filepath_from_user(image_user=user) if image.source == "SEQUENCE" else None
        path = path or bpy.path.abspath(image.filepath, library=image.library)
        return settings | {"filename": str(Path(path).absolute())}

    def _embed(self, image: Image) -> Settings | None:
        name = f"{self._writer.number(id_number(image))}:{image.name}"
        if _needs_pixels(image) and len(image.pixels):
            return self._embed_pixels(image, name)
        return self._embed_files(image, name) if image.packed_files else None

    def _embed_files(self, image: Image, name: str) -> Settings:
        is_tiled = image.source == "TILED"
        for packed in image.packed_files if is_tiled else image.packed_files[:1]:
            data = np.frombuffer(packed.packed_file.data, np.uint8)
            tile = f".{packed.tile_number}" if is_tiled else ""
            self._writer.write(Element("image", {"name": name + tile, "data": data}))
        return {"filename": name + (".<UDIM>" if is_tiled else "")}

    def _embed_pixels(self, image: Image, name: str) -> Settings:
        """Blender keeps floats linear, and bytes as the file has them."""
        if image.source in ("MOVIE", "SEQUENCE"):
            self._writer.warn(f'Image "{image.name}": only one frame of it is used')
        width, height = image.size
        pixels = np.empty((height, width, image.channels), np.float32)
        image.pixels.foreach_get(pixels.ravel())
        flipped = pixels[::-1] if image.is_float else (pixels[::-1] * 255 + 0.5).astype(np.uint8)
        attributes = {
            "name": name,
            "width": width,
            "height": height,
            "channels": image.channels,
            "type": "float" if image.is_float else "uint8",
            "pixels": flipped,
        }
        self._writer.write(Element("image", attributes))
        settings = {"filename": name}
        if image.is_float and not image.colorspace_settings.is_data:
            settings["colorspace"] = "scene_linear"
        if image.is_float and image.alpha_mode == "STRAIGHT" and bpy.app.version < (5, 1):
            settings["alpha_type"] = "associated"  # Older Cycles takes floats as they are.
        return settings
