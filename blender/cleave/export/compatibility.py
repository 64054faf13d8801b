# SPDX-License-Identifier: GPL-3.0-or-later
"""Reads the properties that only some versions of Blender have.

A `getattr` with a default would hide a property that a new Blender has renamed, and the image would
change without a word. So the absences that are known are listed here by version, and any other is
reported by name."""

from collections.abc import Callable, Iterator
from typing import Any

import bpy

# The first version of Blender that has each, by the name of its type or of a base of that.
ADDED = {
    "UDIMTile.is_generated_tile": (4, 3),
    "ShaderNodeVolumeScatter.phase": (4, 3),
    "CyclesRenderSettings.sample_subset_length": (4, 4),
    "CyclesRenderSettings.use_sample_subset": (4, 4),
    "bpy.utils.expose_bundled_modules": (4, 4),
    "Light.exposure": (4, 5),
    "Light.normalize": (4, 5),
    "Light.use_temperature": (4, 5),
    "Object.evaluated_geometry": (4, 5),
    "Object.shadow_terminator_shading_offset": (4, 5),
    "BlendData.colorspace": (5, 0),
    "CyclesRenderSettings.volume_biased": (5, 0),
    "Light.inline_shader_nodes": (5, 0),
    "Material.inline_shader_nodes": (5, 0),
    "ShaderNodeTexSky.aerosol_density": (5, 0),
    "SubsurfModifier.adaptive_pixel_size": (5, 0),
    "SubsurfModifier.adaptive_space": (5, 0),
    "SubsurfModifier.use_adaptive_subdivision": (5, 0),
    "World.inline_shader_nodes": (5, 0),
    "ShaderNodeNormalMap.base": (5, 1),
    "ShaderNodeNormalMap.convention": (5, 1),
    "CyclesRenderLayerSettings.pass_render_time": (5, 0),
    "CyclesRenderLayerSettings.use_pass_volume_majorant": (5, 0),
    "CyclesRenderLayerSettings.use_pass_volume_scatter": (5, 0),
    "CyclesRenderLayerSettings.use_pass_volume_transmit": (5, 0),
    "CyclesRenderLayerSettings.denoising_pass_follow_reflections": (5, 2),
    "CyclesRenderLayerSettings.denoising_pass_use_albedo_roughness_weighting": (5, 2),
    "CyclesRenderSettings.texture_resolution": (5, 2),
    "CyclesRenderSettings.texture_resolution_render": (5, 2),
    "CyclesRenderSettings.use_pixel_jitter": (5, 2),
    "CyclesWorldSettings.use_shadows": (5, 2),
    "Object.visible_raycast": (5, 2),
    "RenderSettings.save_output": (5, 2),
    "PreferencesFilePaths.texture_cache_directory": (5, 2),
    "RenderSettings.use_auto_generate_texture_cache": (5, 2),
    "RenderSettings.use_texture_cache": (5, 2),
}
# The first version that no longer has each.
REMOVED = {"ShaderNodeTexSky.dust_density": (5, 0)}

# A property that is missing stays so for as long as this Blender runs, so this is never emptied.
_unexpected: set[str] = set()


def _type_names(owner: Any) -> Iterator[str]:  # noqa: ANN401
    """That of the owner's type first, and then those of its bases."""
    if owner is bpy.utils:
        yield owner.__name__
        return
    struct = owner.bl_rna
    while struct:
        yield struct.identifier
        struct = struct.base


def _is_known_absence(path: str) -> bool:
    if path in REMOVED:
        return bool(bpy.app.version >= REMOVED[path])
    return path in ADDED and bpy.app.version < ADDED[path]


def has_property(owner: Any, name: str) -> bool:  # noqa: ANN401
    """`owner` is one of Blender's values or types. An absence that is not listed is noted."""
    is_type = isinstance(owner, type)
    if hasattr(owner, name) or (is_type and name in owner.bl_rna.properties):
        return True
    paths = [f"{type_name}.{name}" for type_name in _type_names(owner)]
    if not any(map(_is_known_absence, paths)):
        _unexpected.add(paths[0])
    return False


def optional_property(owner: Any, name: str, default: object = None) -> Any:  # noqa: ANN401
    try:
        return getattr(owner, name)
    except AttributeError:
        has_property(owner, name)
        return default


def warn_of_missing_properties(warn: Callable[[str], None]) -> None:
    for path in sorted(_unexpected):
        warn(
            f"Blender {bpy.app.version_string} has no {path}, so the add-on takes its default; "
            "it may have been renamed"
        )
