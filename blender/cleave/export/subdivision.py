# SPDX-License-Identifier: GPL-3.0-or-later
"""Exports meshes for adaptive subdivision, which the renderer dices by their size on screen."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

import numpy as np
from bpy.types import Depsgraph, DepsgraphObjectInstance, Mesh, Modifier, Object

from .attributes import DISPLACED, attribute_values, blender_names, read_array, read_packed_array
from .compatibility import has_property, optional_property
from .geometry import mesh_element
from .twins import last_subdivision
from .writer import Array, Element, Settings

FULL_SHARPNESS = 10  # OpenSubdiv's, for a crease of 1.
ISOLATION_LEVELS = 3  # After these, Cycles' patches are smooth unless a crease is infinitely sharp.
UV_RULES = {
    "NONE": "all",
    "PRESERVE_CORNERS": "corners_only",
    "PRESERVE_CORNERS_AND_JUNCTIONS": "corners_plus1",
    "PRESERVE_CORNERS_JUNCTIONS_AND_CONCAVE": "corners_plus2",
    "PRESERVE_BOUNDARIES": "boundaries",
    "SMOOTH_ALL": "none",
}


def adaptive_modifier(ob: Object, depsgraph: Depsgraph) -> Modifier | None:
    if not (last := last_subdivision(ob)):
        return None
    if has_property(last, "use_adaptive_subdivision"):
        is_adaptive = last.use_adaptive_subdivision
    else:  # Before Blender 5.0.
        is_experimental = depsgraph.scene_eval.cycles.feature_set == "EXPERIMENTAL"
        is_adaptive = is_experimental and ob.original.cycles.use_adaptive_subdivision
    is_shown = last.show_render if depsgraph.mode == "RENDER" else last.show_viewport
    is_edited = ob.original.mode == "EDIT"
    return last if is_adaptive and is_shown and not is_edited else None


def _may_hold_instances(ob: Object) -> bool:
    return any(modifier.type == "NODES" for modifier in ob.modifiers)


def is_subdivided_lazily(instance: DepsgraphObjectInstance) -> bool:
    """Whether its mesh is its object's own, and merely to ask for that would subdivide it."""
    ob = instance.object
    return bool(last_subdivision(ob)) and not (instance.parent and _may_hold_instances(ob))


def data_pointer(instance: DepsgraphObjectInstance) -> int:
    """It is the same for all that show the same data."""
    owner = instance.instance_object or instance.object
    return int((owner if is_subdivided_lazily(instance) else instance.object.data).as_pointer())


@contextmanager
def base_mesh(ob: Object, depsgraph: Depsgraph) -> Iterator[Mesh | None]:
    """The mesh as it enters a last Subdivision modifier. None if the mesh is only an instance that
    the object holds, or if Blender is too old to give it."""
    if not has_property(ob, "evaluated_geometry"):
        yield None
        return
    evaluated = ob.original.evaluated_get(depsgraph)
    geometry = evaluated.evaluated_geometry()  # It owns the cage.
    is_own = ob == evaluated or not _may_hold_instances(ob) or ob.data == evaluated.data
    yield geometry.mesh_base if is_own else None


def adaptive_cage(ob: Object, depsgraph: Depsgraph) -> AbstractContextManager[Mesh | None]:
    return base_mesh(ob, depsgraph) if adaptive_modifier(ob, depsgraph) else nullcontext()


def _creases(cage: Mesh, name: str, count: int) -> Array:
    creases = attribute_values(cage, name)
    if creases is None or creases.shape != (count, 1):
        return np.zeros(count)
    return creases[:, 0].astype(float).clip(0, 1)


def cage_sharpness(cage: Mesh, power: int, levels: int) -> tuple[Array, Array]:
    """OpenSubdiv's, of each edge and each vertex. It grows with a crease to that `power`, and
    patches forget what is left of a finite one after `levels`. A vertex between only two edges is
    as sharp as both, which keeps the corners of a creased border."""
    edges = FULL_SHARPNESS * _creases(cage, "crease_edge", len(cage.edges)) ** power
    vertices = FULL_SHARPNESS * _creases(cage, "crease_vert", len(cage.vertices)) ** power
    if edges.any():
        ends = read_array(cage.edges, "vertices", 2, np.int32)
        softest = np.full(len(vertices), np.inf)
        np.minimum.at(softest, ends.ravel(), edges.repeat(2))
        vertices += np.where(np.bincount(ends.ravel(), minlength=len(vertices)) == 2, softest, 0)
    of_edges, of_vertices = (
        np.where(part >= FULL_SHARPNESS, FULL_SHARPNESS, part.clip(max=levels)).astype(np.float32)
        for part in (edges, vertices)
    )
    return of_edges, of_vertices


def smoothing_rules(cage: Mesh, modifier: Modifier, power: int, levels: int) -> Settings:
    """Those of Catmull-Clark. The last arguments are those of `cage_sharpness`."""
    rules: Settings = {
        "subdivision": "catmull-clark",
        "boundary_interpolation": "edge_only" if modifier.boundary_smooth == "ALL" else None,
        "fvar_interpolation": UV_RULES[modifier.uv_smooth],
    }
    if not modifier.use_creases:
        return rules
    of_edges, of_vertices = cage_sharpness(cage, power, levels)
    if len(creased := np.flatnonzero(of_edges)):
        rules["crease_edges"] = read_array(cage.edges, "vertices", 2, np.int32)[creased]
        rules["crease_sharpness"] = of_edges[creased]
    if of_vertices.any():
        rules["vertex_sharpness"] = of_vertices
    return rules


def blend_bytes(element: Element, cage: Mesh, domains: tuple[str, ...]) -> None:
    """Has the byte colours of those domains subdivided as they are stored, in sRGB."""
    names = blender_names(cage)
    for child in element.children:
        own = cage.attributes.get(names.get(child.attributes["name"], ""))
        if own and own.data_type == "BYTE_COLOR" and own.domain in domains:
            child.attributes["blend"] = "srgb"


def _dicing(ob: Object, modifier: Modifier, depsgraph: Depsgraph) -> Settings:
    cycles = depsgraph.scene_eval.cycles
    scale = cycles.dicing_rate if depsgraph.mode == "RENDER" else cycles.preview_dicing_rate
    limit: Settings = {"max_subdivisions": max(cycles.max_subdivisions, 1)}  # Cycles' 0 is 1.
    if optional_property(modifier, "adaptive_space", "PIXEL") == "OBJECT":
        return limit | {"dicing_length": modifier.adaptive_object_edge_length * scale}
    size = optional_property(modifier, "adaptive_pixel_size") or ob.original.cycles.dicing_rate
    return limit | {"dicing_rate": size * scale}


def patch_normals(cage: Mesh) -> Array:
    """Simple subdivision blends those of the vertices, whatever edges are sharp."""
    return read_packed_array(cage.vertex_normals, "vector", 3)


def _shade_as_patches(element: Element, cage: Mesh, modifier: Modifier) -> None:
    """Cycles' patches know no sharp edges. Simple ones are all smooth if any is."""
    flat = attribute_values(cage, "sharp_face")
    is_smooth = np.ones(len(cage.polygons), bool) if flat is None else flat[:, 0] == 0
    if modifier.subdivision_type == "SIMPLE":
        is_smooth |= is_smooth.any()
    element.attributes |= {
        "face_smooth": is_smooth.astype(np.uint32),
        "N": patch_normals(cage),
        "corner_N": None,
    }


def adaptive_element(
    ob: Object, cage: Mesh | None, wanted: frozenset[str], depsgraph: Depsgraph
) -> Element | None:
    """None if the mesh is to be taken as it is. Where Blender gives no cage, its subdivided mesh is
    split further, but only to displace it."""
    modifier = adaptive_modifier(ob, depsgraph)
    if not modifier or not (cage or DISPLACED in wanted):
        return None
    mesh = cage or ob.data
    if element := mesh_element(ob, mesh, wanted, keeps_polygons=True):
        element.attributes |= {"subdivision": "linear"} | _dicing(ob, modifier, depsgraph)
        blend_bytes(element, mesh, ("CORNER",))
        if cage:
            _shade_as_patches(element, cage, modifier)
        if cage and modifier.subdivision_type == "CATMULL_CLARK":
            element.attributes |= smoothing_rules(cage, modifier, 1, ISOLATION_LEVELS)
    return element
