# SPDX-License-Identifier: GPL-3.0-or-later
"""Samples colour ramps and curves as tables. Blender gives these only point by point, so the usual
kinds are worked out here."""

import numpy as np
from bpy.types import ColorRamp, CurveMap, CurveMapping

from .writer import Array, Settings

STEPS = 256  # As many as Cycles samples, so that sharp edges in a ramp fall alike.
PLACES = np.arange(STEPS + 1, dtype=np.float32) / STEPS
LOCAL_BLENDS = ("LINEAR", "EASE", "CONSTANT")  # They depend on only the two nearest stops.


def sampled_ramp(ramp: ColorRamp) -> Array:
    return np.array([ramp.evaluate(place) for place in PLACES.tolist()], np.float32)


def ramp_colors(ramp: ColorRamp) -> Array:
    blend = ramp.interpolation
    stops = np.array([(stop.position, *stop.color[:]) for stop in ramp.elements], np.float32)
    places, colors = stops[:, 0], stops[:, 1:]
    if ramp.color_mode != "RGB" or blend not in LOCAL_BLENDS or (places[1:] <= places[:-1]).any():
        return sampled_ramp(ramp)
    below = np.maximum(places.searchsorted(PLACES, "right") - 1, 0)
    if blend == "CONSTANT":
        return colors[below]
    shares = (np.interp(PLACES, places, np.arange(len(places))) - below)[:, None]
    shares = shares * shares * (3 - 2 * shares) if blend == "EASE" else shares
    first, second = colors[below], colors[np.minimum(below + 1, len(places) - 1)]
    return np.asarray(first + shares * (second - first), np.float32)


def ramp_settings(ramp: ColorRamp) -> Settings:
    colors = ramp_colors(ramp)
    is_smooth = ramp.interpolation != "CONSTANT"
    return {"ramp": colors[:, :3], "ramp_alpha": colors[:, 3], "interpolate": is_smooth}


def _curve_values(mapping: CurveMapping, curve: CurveMap, places: list[float]) -> list[float]:
    is_untouched = [point.location[:] for point in curve.points] == [(0, 0), (1, 1)]
    is_unclipped = mapping.clip_min_y <= 0 and mapping.clip_max_y >= 1
    if is_untouched and is_unclipped and min(places) >= 0 and max(places) <= 1:
        return places
    evaluate = mapping.evaluate
    return [evaluate(curve, place) for place in places]


def curve_settings(mapping: CurveMapping) -> Settings:
    mapping.initialize()
    curves = list(mapping.curves)
    low = min(curve.points[0].location[0] for curve in curves)
    high = max(curve.points[-1].location[0] for curve in curves)
    places = [low + (high - low) * step / STEPS for step in range(STEPS + 1)]
    if len(curves) == 4:  # The last is for all channels, and comes first.
        places = _curve_values(mapping, curves[3], places)
    table = np.array([_curve_values(mapping, curve, places) for curve in curves[:3]], np.float32).T
    return {
        "curve" if len(curves) == 1 else "curves": table,
        "min_x": low,
        "max_x": high,
        "extrapolate": mapping.extend == "EXTRAPOLATED",
    }
