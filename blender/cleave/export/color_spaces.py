# SPDX-License-Identifier: GPL-3.0-or-later
"""Describes Blender's colour spaces to the renderer by numbers, taken from Blender's own
OpenColorIO. So the renderer needs neither that library nor a version that reads Blender's files."""

from functools import cache

import bpy
import numpy as np

from .colors import REC_709, bundled, from_srgb, working_space
from .writer import Array, Settings

REC_709_LUMINANCE = (0.2126729, 0.7151522, 0.0721750)
AP0_FROM_REC_709 = (
    (0.4396330, 0.3829887, 0.1773783),
    (0.0897764, 0.8134394, 0.0967841),
    (0.0175412, 0.1115466, 0.8709123),
)
REC_709_FROM_XYZ = (
    (3.2409699, -1.5373832, -0.4986108),
    (-0.9692436, 1.8759675, 0.0415551),
    (0.0556301, -0.2039770, 1.0569715),
)
CURVE_PLACES = np.linspace(-0.5, 2, 2551)  # The span that the scene format gives `color_curve`.
PROBE_SIDE, CUBE_SIDE = 5, 65
NO_TABLES: Settings = dict.fromkeys(("color_curve", "color_cube", "color_matrix"))
IN_WORKING_SPACE = {"colorspace": "scene_linear"} | NO_TABLES


def _converted(colors: Array, space: str, target: str) -> Array | None:
    ocio = bundled("PyOpenColorIO")
    if not ocio:
        return None
    try:
        processor = ocio.GetCurrentConfig().getProcessor(space, target)
    except ocio.Exception:
        return None
    result = np.array(colors, np.float32, order="C")
    processor.getOptimizedCPUProcessor(ocio.OPTIMIZATION_LOSSLESS).applyRGB(result)
    return np.asarray(np.nan_to_num(result).clip(-1e15, 1e15))


@cache
def _matrix_from_rec_709(working: str) -> Array | None:
    if working == REC_709:
        return None
    columns = _converted(np.transpose(AP0_FROM_REC_709), "aces_interchange", working)
    return None if columns is None else columns.T


def matrix_from_xyz() -> Array:
    matrix = _matrix_from_rec_709(working_space())
    return np.asarray(REC_709_FROM_XYZ if matrix is None else matrix @ REC_709_FROM_XYZ)


def working_space_settings() -> Settings:
    """For the film. As in Cycles, a space that says nothing of its primaries is Rec.709."""
    matrix = _matrix_from_rec_709(working_space())
    if matrix is None:
        return {"working_space": REC_709}
    return {"working_matrix": matrix.tolist()}


def luminance_weights() -> tuple[float, ...]:
    matrix = _matrix_from_rec_709(working_space())
    if matrix is None:
        return REC_709_LUMINANCE
    return tuple(np.linalg.solve(matrix.T, REC_709_LUMINANCE).tolist())


def _grid(side: int) -> Array:
    """Points of the unit cube, with red running fastest."""
    return np.asarray(np.indices((side,) * 3).reshape(3, -1)[::-1].T / (side - 1))


@cache
def _decoding(space: str, working: str) -> Settings | None:
    """Nearly every space is a curve and then a matrix, whose columns are what each primary adds
    to black. The curve is then the greys, with that matrix undone."""
    points = _grid(PROBE_SIDE)
    probes = _converted(points, space, working)
    greys = _converted(CURVE_PLACES[:, None].repeat(3, axis=1), space, working)
    if probes is None or greys is None:
        return None
    matrix = (probes[(PROBE_SIDE - 1) * PROBE_SIDE ** np.arange(3)] - probes[0]).T
    curve = greys @ np.linalg.pinv(matrix.astype(float)).T
    curved = np.transpose([np.interp(points[:, c], CURVE_PLACES, curve[:, c]) for c in range(3)])
    misses = np.linalg.norm(curved @ matrix.T - probes, axis=1)
    if (misses > 1e-3 * np.linalg.norm(probes, axis=1) + 1e-5).any():
        return IN_WORKING_SPACE | {"color_cube": _converted(_grid(CUBE_SIDE), space, working)}
    settings = IN_WORKING_SPACE | {"color_matrix": matrix.tolist()}
    places = CURVE_PLACES.clip(min=0)[:, None]
    if abs(curve - places)[CURVE_PLACES >= 0].max() < 2e-4:
        return settings
    if abs(curve - from_srgb(places))[(CURVE_PLACES >= 0) & (CURVE_PLACES <= 1)].max() < 2e-4:
        return settings | {"colorspace": "scene_linear_srgb"}
    return settings | {"color_curve": curve}


def image_space_settings(image: bpy.types.Image) -> Settings:
    """For an image node. Without OpenColorIO it gives the name, which the renderer may know."""
    space, working = image.colorspace_settings, working_space()
    if space.is_data:
        return {"colorspace": "data"}
    if space.name in (working, "Working Space", ""):
        return IN_WORKING_SPACE
    is_plain = space.name == "sRGB" and working == REC_709
    return (not is_plain and _decoding(space.name, working)) or {"colorspace": space.name}
