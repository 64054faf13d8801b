# SPDX-License-Identifier: GPL-3.0-or-later
"""The settings of lights, and ray visibility masks."""

from collections.abc import Iterable

from bpy.types import Light, PropertyGroup

from .compatibility import optional_property
from .writer import Settings

RAYS = {
    "camera": 1,
    "transmission": 2,
    "diffuse": 4,
    "glossy": 8,
    "volume_scatter": 16,
    "shadow": 96,
}


def visibility_mask(switches: Iterable[bool]) -> int:
    """The switches are in the order of RAYS."""
    return sum(bits for bits, is_on in zip(RAYS.values(), switches, strict=True) if is_on)


def world_visibility(switches: PropertyGroup) -> int:
    return visibility_mask(getattr(switches, ray.removeprefix("volume_")) for ray in RAYS)


def _shape(light: Light) -> Settings:
    if light.type == "SUN":
        return {"angle": light.angle}
    if light.type == "AREA":
        return {
            "sizeu": light.size,
            "sizev": light.size_y if light.shape in ("RECTANGLE", "ELLIPSE") else light.size,
            "ellipse": light.shape in ("DISK", "ELLIPSE"),
            "spread": light.spread,
            "is_portal": light.cycles.is_portal,
        }
    cone = {"angle": light.spot_size, "smooth": light.spot_blend} if light.type == "SPOT" else {}
    return {"radius": light.shadow_soft_size, "is_sphere": not light.use_soft_falloff} | cone


def light_settings(light: Light) -> Settings:
    power = light.energy * 2 ** optional_property(light, "exposure", 0)
    tint = (
        light.temperature_color if optional_property(light, "use_temperature", False) else (1, 1, 1)
    )
    return {
        "light_type": light.type,
        "strength": [power * a * b for a, b in zip(light.color, tint, strict=True)],
        "cast_shadow": light.use_shadow,
        "use_mis": light.cycles.use_multiple_importance_sampling,
        "max_bounces": light.cycles.max_bounces,
        "use_caustics": light.cycles.is_caustics_light or None,
        "normalize": optional_property(light, "normalize", True),
    } | _shape(light)
