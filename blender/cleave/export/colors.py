# SPDX-License-Identifier: GPL-3.0-or-later
"""Converts colour spaces and decodes images, with Blender's OpenColorIO and OpenImageIO."""

import importlib
from functools import cache
from types import ModuleType

import bpy
import numpy as np

from .compatibility import has_property
from .writer import Array

REC_709 = "Linear Rec.709"


@cache
def bundled(name: str) -> ModuleType | None:
    """Some builds of Blender lack them."""
    if has_property(bpy.utils, "expose_bundled_modules"):
        bpy.utils.expose_bundled_modules()
    try:
        return importlib.import_module(name)
    except ImportError:
        return None


def working_space() -> str:
    """The one that all of the file's colours are in. Before Blender 5.0 there was no choice."""
    return (
        str(bpy.data.colorspace.working_space) if has_property(bpy.data, "colorspace") else REC_709
    )


def from_srgb(values: Array) -> Array:
    return np.where(values < 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def to_working_space(rgba: Array, space: str) -> bool:
    """Converts 32-bit floats in place; False if it cannot."""
    ocio = bundled("PyOpenColorIO")
    if not ocio:
        return False
    target = working_space() if has_property(bpy.data, "colorspace") else "scene_linear"
    try:
        processor = ocio.GetCurrentConfig().getProcessor(space, target)
    except ocio.Exception:
        return False
    processor.getDefaultCPUProcessor().applyRGBA(rgba.reshape(-1))
    return True


def read_image(path: str, keeps_integers: bool = False) -> Array | None:
    """As RGBA floats with rows from the top, and otherwise as the file has it."""
    oiio = bundled("OpenImageIO")
    if not oiio:
        return None
    hints = oiio.ImageSpec()
    hints.attribute("oiio:UnassociatedAlpha", 1)
    if not (source := oiio.ImageInput.open(path, hints)):
        oiio.geterror()  # Or it is printed at the end.
        return None
    stored = str(source.spec().format)
    kind = stored if keeps_integers and stored in ("uint8", "uint16") else "float"
    pixels = source.read_image(kind)
    source.geterror()
    source.close()
    if pixels is None:
        return None
    rgba = np.full(
        (*pixels.shape[:2], 4), 1 if kind == "float" else np.iinfo(kind).max, pixels.dtype
    )
    count = pixels.shape[2]
    rgba[..., :3] = pixels[..., : 3 if count >= 3 else 1]
    if count == 2 or count >= 4:
        rgba[..., 3] = pixels[..., min(count, 4) - 1]
    return rgba
