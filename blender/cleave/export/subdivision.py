# SPDX-License-Identifier: GPL-3.0-or-later
"""Exports meshes for adaptive subdivision, which the renderer dices by their size on screen."""

import math

import numpy as np
from bpy.types import Depsgraph, Mesh, Modifier, Object

from .attributes import attribute_values, read_array
from .compatibility import has_property, optional_property
from .geometry import mesh_element
from .writer import Element, Settings

FINEST_RATE = 0.1  # In pixels.


def _adaptive_modifier(ob: Object, depsgraph: Depsgraph) -> Modifier | None:
    last = ob.modifiers[-1] if ob.type == "MESH" and ob.modifiers else None
    if not last or last.type != "SUBSURF":
        return None
    if has_property(last, "use_adaptive_subdivision"):
        is_adaptive = last.use_adaptive_subdivision
    else:  # Before Blender 5.0.
        is_experimental = depsgraph.scene_eval.cycles.feature_set == "EXPERIMENTAL"
        is_adaptive = is_experimental and ob.original.cycles.use_adaptive_subdivision
    is_shown = last.show_render if depsgraph.mode == "RENDER" else last.show_viewport
    return last if is_adaptive and is_shown and not ob.data.is_editmode else None


def _is_plain(cage: Mesh, modifier: Modifier) -> bool:
    """Whether it does without the creases and rounded corners that the renderer lacks."""
    creases = (attribute_values(cage, name) for name in ("crease_edge", "crease_vert"))
    if modifier.use_creases and any(values is not None and values.any() for values in creases):
        return False
    return modifier.boundary_smooth != "ALL" or len(cage.loops) == 2 * len(cage.edges)


def _dicing(ob: Object, mesh: Mesh, modifier: Modifier, depsgraph: Depsgraph) -> Settings:
    cycles = depsgraph.scene_eval.cycles
    scale = cycles.dicing_rate if depsgraph.mode == "RENDER" else cycles.preview_dicing_rate
    if optional_property(modifier, "adaptive_space", "PIXEL") == "PIXEL":
        size = optional_property(modifier, "adaptive_pixel_size") or ob.original.cycles.dicing_rate
        return {"dicing_rate": size * scale, "max_subdivisions": cycles.max_subdivisions}
    ends = read_array(mesh.vertices, "co", 3)[read_array(mesh.edges, "vertices", 2, np.int32)]
    length = np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1).mean()
    levels = math.ceil(math.log2(max(length / (modifier.adaptive_object_edge_length * scale), 1)))
    return {"dicing_rate": FINEST_RATE, "max_subdivisions": min(levels, cycles.max_subdivisions)}


def adaptive_element(
    ob: Object, wanted: frozenset[str], depsgraph: Depsgraph, is_displaced: bool, may_deform: bool
) -> Element | None:
    """None if the mesh is to be taken as it is. Where the renderer cannot smooth the cage as Cycles
    would, it takes Blender's subdivided mesh, and splits that further only to displace it."""
    if not (modifier := _adaptive_modifier(ob, depsgraph)):
        return None
    geometry = None  # It owns the cage, so it must stay alive.
    if has_property(ob, "evaluated_geometry") and not may_deform:
        geometry = ob.original.evaluated_get(depsgraph).evaluated_geometry()
    cage = geometry and geometry.mesh_base
    smooths = modifier.subdivision_type == "CATMULL_CLARK"
    if cage and smooths and len(cage.loops) < len(ob.data.loops) and _is_plain(cage, modifier):
        mesh, scheme = cage, "catmull-clark"
    elif is_displaced:
        mesh, scheme = ob.data, "linear"
    else:
        return None
    if element := mesh_element(ob, mesh, wanted, keeps_polygons=True):
        element.attributes |= {"subdivision": scheme} | _dicing(ob, mesh, modifier, depsgraph)
    return element
