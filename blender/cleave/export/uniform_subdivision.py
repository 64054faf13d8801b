# SPDX-License-Identifier: GPL-3.0-or-later
"""Leaves an object's last Subdivision modifier to the renderer, where that gives Blender's mesh.

In a render, Blender puts that modifier off until `Object.data` is first read. It then works on one
mesh at a time, and evaluates patches of the limit surface. The renderer refines all meshes side by
side and moves their vertices to the limit, which is several times less work."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from bpy.types import Depsgraph, Mesh, Modifier, Object

from .attributes import (
    ISLANDS,
    POINTINESS,
    blender_names,
    read_array,
    safe_name,
)
from .geometry import mesh_element
from .raycast import sampled_attributes, shader_nodes
from .subdivision import (
    FULL_SHARPNESS,
    adaptive_modifier,
    base_mesh,
    blend_bytes,
    cage_sharpness,
    smoothing_rules,
)
from .twins import last_subdivision
from .writer import Element

# From this quality on, Blender's patches are not to be told from the limit surface.
EXACT_QUALITY = 3
CREASE_POWER = 2  # The modifier squares a crease, where Cycles' own dicing does not.
# Blender derives these from the subdivided mesh.
DERIVED = frozenset({POINTINESS, ISLANDS, safe_name("N")})
# It rounds the others after each blend.
BLENDED_TYPES = ("FLOAT", "FLOAT2", "FLOAT_VECTOR", "FLOAT_COLOR", "BYTE_COLOR")


def possibly_wanted(depsgraph: Depsgraph) -> frozenset[str]:
    """Of the attributes that bear on `uniform_cage`, all that any shader might read."""
    names = set(sampled_attributes(depsgraph))
    for node in shader_nodes(depsgraph):
        if node.type == "ATTRIBUTE":
            names.add(safe_name(node.attribute_name))
        elif node.type == "NEW_GEOMETRY":
            outputs = {"Pointiness": POINTINESS, "Random Per Island": ISLANDS}
            names |= {name for output, name in outputs.items() if node.outputs[output].is_linked}
    return frozenset(names)


def _levels(modifier: Modifier, depsgraph: Depsgraph) -> int:
    render = depsgraph.scene_eval.render
    limit = render.simplify_subdivision_render if render.use_simplify else modifier.render_levels
    return int(min(modifier.render_levels, limit))


def _has_inexact_creases(cage: Mesh, modifier: Modifier, levels: int) -> bool:
    """The limit of a finite crease is known only once the levels have used it up. At a vertex
    between only two edges, Blender's patches are more pointed than that limit."""
    if not modifier.use_creases:
        return False
    of_edges, of_vertices = (
        part % FULL_SHARPNESS for part in cage_sharpness(cage, CREASE_POWER, modifier.quality)
    )
    if of_vertices.any():
        ends = read_array(cage.edges, "vertices", 2, np.int32).ravel()
        if of_vertices[np.bincount(ends, minlength=len(of_vertices)) == 2].any():
            return True
    return bool((of_edges > levels).any() or (of_vertices > levels).any())


def _has_loose_edges(cage: Mesh) -> bool:
    """Blender pins their ends."""
    edges = read_array(cage.attributes[".corner_edge"].data, "value", 1, np.int32)
    return not np.bincount(edges.ravel(), minlength=len(cage.edges)).all()


def _has_plain_values(cage: Mesh, wanted: frozenset[str]) -> bool:
    """Whether the renderer blends its normals and attributes as Blender does."""
    if cage.normals_domain == "CORNER" or cage.has_custom_normals or "velocity" in cage.attributes:
        return False
    read = (cage.attributes.get(own) for name, own in blender_names(cage).items() if name in wanted)
    return all(
        a.domain == "FACE" or (a.domain != "EDGE" and a.data_type in BLENDED_TYPES)
        for a in read
        if a
    )


def _uniform_modifier(ob: Object, depsgraph: Depsgraph) -> Modifier | None:
    last = last_subdivision(ob) if depsgraph.mode == "RENDER" else None
    if not (last and last.show_render) or ob.original.mode == "EDIT":
        return None
    levels = _levels(last, depsgraph)
    is_limit = last.subdivision_type == "CATMULL_CLARK" and last.use_limit_surface
    is_exact = levels > 0 and last.quality >= min(levels, EXACT_QUALITY)
    return last if is_limit and is_exact and not adaptive_modifier(ob, depsgraph) else None


@contextmanager
def uniform_cage(ob: Object, depsgraph: Depsgraph, wanted: frozenset[str]) -> Iterator[Mesh | None]:
    """The mesh as it enters the modifier. None if Blender must subdivide it."""
    modifier = _uniform_modifier(ob, depsgraph)
    if not modifier or wanted & DERIVED:
        yield None
        return
    with base_mesh(ob, depsgraph) as cage:
        is_plain = cage and cage.polygons and _has_plain_values(cage, wanted)
        is_alike = is_plain and not (
            _has_loose_edges(cage)
            or _has_inexact_creases(cage, modifier, _levels(modifier, depsgraph))
        )
        yield cage if is_alike else None


def uniform_element(
    ob: Object, cage: Mesh, wanted: frozenset[str], depsgraph: Depsgraph
) -> Element | None:
    modifier = last_subdivision(ob)
    assert modifier
    if element := mesh_element(ob, cage, wanted, keeps_polygons=True):
        element.attributes |= {"N": None, "subdivision_levels": _levels(modifier, depsgraph)}
        element.attributes |= smoothing_rules(cage, modifier, CREASE_POWER, modifier.quality)
        blend_bytes(element, cage, ("CORNER", "POINT"))
    return element
