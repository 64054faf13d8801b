# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs in Blender.

Walks Blender's own lists of Cycles' settings, of nodes and of kinds of object. Each entry must be
honoured, warned of, or declared harmless here, so that a new Blender cannot add one in silence."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path[:0] = [str(HERE), str(HERE.parents[1] / "blender")]

from cleave.denoising import denoising_flags  # noqa: E402
from cleave.export.node_table import NODE_SPECS  # noqa: E402
from cleave.file_export import export_file  # noqa: E402
from cleave.passes import enabled_passes  # noqa: E402
from studio import assign, feed, material, node, paint, place, require, reset, shape  # noqa: E402

# Patterns for the settings that leave a final render's export as it is, with the reason.
HARMLESS = {
    "name|bake_type": "is no setting of a render",
    "(use_)?preview_.*|.*_preview_.*|ao_bounces|texture_(limit|resolution)": "is for the viewport",
    "device|debug_.*|use_auto_tile|tile_size": "is about Cycles' own speed",
    ".*guiding.*|sampling_pattern|.*scrambling_distance": "changes only noise",
    "volume_sampling|sample_map_resolution": "changes only noise",
    "denoiser": "Open Image Denoise also stands in for OptiX's",
    "time_limit": "is a flag of the render request",
    "shading_system": "matters only to Script nodes and custom cameras, which are refused",
    "CyclesWorldSettings.volume_interpolation": "the world has no voxel grids",
    ".*_cull_margin|use_.*_cull": "acts only with the others; the scene `culling` compares them",
    "CyclesObjectSettings.shadow_terminator_.*": "Cycles reads the object's own since 4.5",
    "shadow_terminator_normal_offset": "is for EEVEE",
}
# The properties of nodes that are read by code of their own, and those that Cycles ignores too.
READ_PROPERTIES = """attribute_name attribute_type aov_name color_ramp data_type factor_mode
    filepath ies image image_user is_active_output layer_name mapping mode object target
    sample_attribute_items texture_mapping uv_map""".split()  # noqa: SIM905
IGNORED_PROPERTIES = ["color_mapping", "use_alpha", "active_index", "active_item"]
# These only arrange other nodes or hold a constant, and are gone before the export names any.
UNFOLDED = re.compile(r"ShaderNode(Group|RGB|Value)|(Function)?Node.*|GeometryNode(Menu|Repeat).*")
DRAWN_KINDS = {
    "MESH",
    "CURVE",
    "SURFACE",
    "META",
    "FONT",
    "CURVES",
    "POINTCLOUD",
    "VOLUME",
    "LIGHT",
}
UNSEEN_KINDS = {"ARMATURE", "LATTICE", "EMPTY", "LIGHT_PROBE", "CAMERA", "SPEAKER"}


def exported() -> tuple[object, list[str]]:
    """All that the renderer is told, and the warnings."""
    scene, layer, warnings = bpy.context.scene, bpy.context.view_layer, list[str]()
    export_file(scene, layer, Path("scene.xml").absolute(), warnings.append)
    files = [Path(name).read_bytes() for name in ("scene.xml", "scene.xml.bin")]
    return (files, list(enabled_passes(scene, layer)), denoising_flags(scene)), warnings


def _busy_scene() -> list[Any]:
    """One in which every setting has something to act on. Gives the owners of the settings."""
    scene, layer = bpy.context.scene, bpy.context.view_layer
    assign(scene.render, use_motion_blur=True, use_simplify=True, film_transparent=True)
    assign(scene.cycles, use_denoising=True, use_fast_gi=True, volume_biased=True)
    scene.cycles.use_layer_samples, layer.samples = "BOUNDED", 2 * scene.cycles.samples
    ob = shape("plane", (0, 0, 1), paint((1, 1, 1)))
    ob.modifiers.new("Wave", "WAVE")
    diced = shape("cube", (0, 0, 1), paint((1, 1, 1)))
    diced.active_material.displacement_method = "BOTH"
    diced.modifiers.new("Subdivision", "SUBSURF").use_adaptive_subdivision = True
    place("Hair", bpy.data.hair_curves.new("Hair")).data.add_curves([2])
    owners = (scene, layer, ob, ob.active_material, bpy.data.lights["AREA"], scene.world)
    return [ob, scene.cycles_curves, scene.world.cycles_visibility, *(o.cycles for o in owners)]


def _other_value(owner: Any, setting: Any) -> Any:
    value = getattr(owner, setting.identifier)
    if setting.type == "ENUM":
        return next(item.identifier for item in setting.enum_items if item.identifier != value)
    if setting.type == "POINTER":
        return bpy.context.scene.camera
    if setting.type == "BOOLEAN":
        return not value
    step = 1 if setting.type == "INT" else 0.25
    return value + step if value + step <= setting.hard_max else value - step


def _settings(owner: Any) -> Iterator[Any]:
    harmless = re.compile("|".join(HARMLESS))
    for setting in owner.bl_rna.properties:
        name = setting.identifier
        is_of_rays = re.match("visible_|shadow_|is_holdout|is_shadow_catcher", name)
        if name == "rna_type" or (isinstance(owner, bpy.types.Object) and not is_of_rays):
            continue
        if not any(map(harmless.fullmatch, (name, f"{owner.bl_rna.identifier}.{name}"))):
            yield setting


def settings() -> Iterator[str]:
    owners = _busy_scene()
    usual = exported()
    assert exported() == usual
    for owner in owners:
        for setting in _settings(owner):
            earlier = getattr(owner, setting.identifier)
            setattr(owner, setting.identifier, _other_value(owner, setting))
            if exported() == usual:
                yield f"{owner.bl_rna.identifier}.{setting.identifier}"
            setattr(owner, setting.identifier, earlier)


def _unread_properties(made: Any) -> Iterator[str]:
    kind = made.bl_idname.removeprefix("ShaderNode")
    specs = [spec for key, spec in NODE_SPECS.items() if key.partition(":")[0] == kind]
    known = {word.rpartition("=")[2] for spec in specs for word in spec.properties.split()}
    known |= {*READ_PROPERTIES, *IGNORED_PROPERTIES}
    known |= set(bpy.types.ShaderNode.bl_rna.properties.keys())
    for name in set(made.bl_rna.properties.keys()) - known if specs else ():
        yield f"{made.bl_idname}.{name}"


def _use_every_output(made: Any) -> None:
    tree, total = made.id_data, None
    for output in made.outputs:
        if output.enabled and output.type != "CUSTOM":
            total = node(tree, "AddShader", output, total)
    feed(tree.get_output_node("CYCLES").inputs["Surface"], total)


def nodes() -> Iterator[str]:
    """Leaves scene.xml, in which the renderer must know every socket."""
    mesh, unknown = shape("plane", (0, 0, 1)).data, []
    for name in dir(bpy.types):
        kind = getattr(bpy.types, name)
        if not (isinstance(kind, type) and issubclass(kind, bpy.types.Node)):
            continue
        if UNFOLDED.fullmatch(name) or not name.startswith(("ShaderNode", "GeometryNode")):
            continue
        owner = material(lambda _: None)
        try:
            made = assign(owner.node_tree.nodes.new(name), name=name)
        except RuntimeError:  # It is not for materials.
            bpy.data.materials.remove(owner)
            continue
        yield from _unread_properties(made)
        if "image" in made.bl_rna.properties:
            made.image = bpy.data.images.new(name, 1, 1)
        _use_every_output(made)
        mesh.materials.append(owner)
        key = name.removeprefix("ShaderNode")
        if made.outputs and not any(key == known.partition(":")[0] for known in NODE_SPECS):
            unknown.append(name)
    assert len(mesh.materials) > 90
    warnings = " ".join(exported()[1])
    yield from (name for name in unknown if f'"{name}" is not supported' not in warnings)


def objects() -> Iterator[str]:
    warned = {"GREASEPENCIL": bpy.data.grease_pencils}
    for kind, blocks in warned.items():
        place(kind, blocks.new(kind))
    warnings = " ".join(exported()[1])
    kinds = set(bpy.types.Object.bl_rna.properties["type"].enum_items.keys())
    yield from (kind for kind in kinds - DRAWN_KINDS - UNSEEN_KINDS if f'"{kind}"' not in warnings)


def main() -> None:
    require(bpy.app.version >= (5, 2))
    silent: list[str] = []
    for check in (settings, objects, nodes):
        reset()
        silent += check()
    print("Passed over in silence:", silent)


main()
