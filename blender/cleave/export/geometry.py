# SPDX-License-Identifier: GPL-3.0-or-later
"""Exports meshes, hair and point clouds as elements, in their objects' space."""

from collections.abc import Iterator

import numpy as np
from bpy.types import ID, Curve, Mesh, Object, Scene

from .attributes import (
    CURVE_NORMAL,
    DISPLACED,
    GENERATED,
    ISLANDS,
    POINTINESS,
    STRAND_RANDOM,
    attribute_element,
    attribute_values,
    read_array,
    read_packed_array,
    safe_name,
    wanted_attributes,
)
from .deformation import (
    Deformation,
    has_corner_normals,
    move_normals,
    shading_normals,
    triangle_corners,
)
from .hashing import MASK, hash_words
from .topology import pointiness, random_per_island
from .writer import Array, Element, Settings

DEFAULT_RADIUS = {"CURVES": 0.005, "POINTCLOUD": 0.01}
POLY_CURVE = 1


def curve_shape(scene: Scene) -> Settings:
    shape = {"RIBBONS": "ribbon", "THICK_LINEAR": "linear"}.get(scene.cycles_curves.shape, "round")
    return {"shape": shape, "pieces": 2 ** min(scene.cycles_curves.subdivisions, 4) + 1}


def positions(data: ID) -> Array:
    values = attribute_values(data, "position")
    return np.empty((0, 3), np.float32) if values is None else values


def can_deform(ob: Object) -> bool:
    """By modifiers, by shape keys, or by a parent that acts as a modifier."""
    own = ob.original
    if own.parent and own.parent_type == own.parent.type:  # An armature or a lattice.
        return True
    return bool(own.modifiers or (isinstance(own.data, (Mesh, Curve)) and own.data.shape_keys))


def texture_space(mesh: Mesh) -> tuple[Array, Array]:
    """The scale and the offset that make its box run from 0 to 1."""
    size = np.array([mesh.texspace_size], np.float32)
    scale = np.divide(0.5, size, out=np.zeros_like(size), where=size != 0)
    return scale, 0.5 - np.array(mesh.texspace_location, np.float32) * scale


def generated_coordinates(mesh: Mesh, points: Array) -> Array:
    scale, offset = texture_space(mesh)
    return np.asarray(points * scale + offset)


def _weights(mesh: Mesh, group: int) -> Array:
    weights = np.zeros((len(mesh.vertices), 1), np.float32)
    for number, vertex in enumerate(mesh.vertices):
        for member in vertex.groups:
            if member.group == group:
                weights[number] = member.weight
    return weights


def _derived_attributes(
    ob: Object, mesh: Mesh, points: Array, wanted: frozenset[str]
) -> Iterator[Element]:
    if GENERATED in wanted:
        rest = read_array(mesh.vertices, "undeformed_co", 3) if can_deform(ob) else points
        yield attribute_element(GENERATED, "vertex", generated_coordinates(mesh, rest))
    if POINTINESS in wanted:
        yield attribute_element(POINTINESS, "vertex", pointiness(mesh, points))
    if ISLANDS in wanted:
        yield attribute_element(ISLANDS, "vertex", random_per_island(mesh))
    if safe_name("N") in wanted and "N" not in mesh.attributes and "N" not in ob.vertex_groups:
        normals = read_packed_array(mesh.vertex_normals, "vector", 3)
        yield attribute_element(safe_name("N"), "vertex", normals)
    for group in ob.vertex_groups:
        if safe_name(group.name) in wanted and group.name not in mesh.attributes:
            yield attribute_element(safe_name(group.name), "vertex", _weights(mesh, group.index))


def _face_shaders(ob: Object, data: ID) -> Array | None:
    indices = attribute_values(data, "material_index") if len(ob.material_slots) > 1 else None
    return None if indices is None else indices.clip(0, len(ob.material_slots) - 1)


def mesh_element(
    ob: Object, mesh: Mesh, wanted: frozenset[str], keeps_polygons: bool = False
) -> Element | None:
    """Blender's own triangles are used, since a fan would be wrong for a concave polygon."""
    if not mesh.polygons:
        return None
    if keeps_polygons:
        sizes = read_array(mesh.polygons, "loop_total", 1, np.int32)
        corners, faces = np.arange(len(mesh.loops)), np.arange(len(sizes))
    else:
        corners = triangle_corners(mesh)
        faces = read_array(mesh.loop_triangle_polygons, "value", 1, np.int32)[:, 0]
        sizes = np.full(len(faces), 3, np.int32)
    points = read_array(mesh.attributes["position"].data, "vector", 3)
    vertices = read_array(mesh.attributes[".corner_vert"].data, "value", 1, np.int32)
    order = {"corner": corners, "face": faces}
    shaders = _face_shaders(ob, mesh)
    attributes = {
        "P": points,
        "nverts": sizes,
        "verts": vertices.take(corners),
        "face_shaders": None if shaders is None else shaders.take(order["face"]),
    }
    if (normals := shading_normals(mesh)) is not None:
        attributes["face_smooth"] = np.ones(len(faces), np.uint32)
        if has_corner_normals(mesh):
            attributes["corner_N"] = normals.take(corners, axis=0)
        else:
            attributes["N"] = normals
    children = [
        *_derived_attributes(ob, mesh, points, wanted),
        *wanted_attributes(mesh, wanted, order),
    ]
    return Element("mesh", attributes, children)


def _curves_or_points(
    ob: Object, wanted: frozenset[str], shape: Settings, motion: Array | None
) -> Element | None:
    points = positions(ob.data)
    radii = attribute_values(ob.data, "radius")
    attributes = {
        "P": points,
        "radius": DEFAULT_RADIUS[ob.type] if radii is None else np.abs(radii),
        "face_shaders": _face_shaders(ob, ob.data),
        "motion": motion,
    }
    if not len(points):
        return None
    if ob.type == "POINTCLOUD":
        return Element("points", attributes, list(wanted_attributes(ob.data, wanted, {})))
    # A curve of one point has nothing to draw.
    offsets = read_array(ob.data.curve_offset_data, "value", 1, np.int32)[:, 0]
    sizes = np.diff(offsets)
    order = {
        "face": np.flatnonzero(sizes > 1),
        "vertex": np.flatnonzero(np.repeat(sizes > 1, sizes)),
    }
    for name, domain in (("P", "vertex"), ("radius", "vertex"), ("face_shaders", "face")):
        if isinstance(values := attributes[name], np.ndarray):
            attributes[name] = values[order[domain]]
    attributes["motion"] = None if motion is None else motion[:, order["vertex"]]
    children = list(wanted_attributes(ob.data, wanted, order))
    if STRAND_RANDOM in wanted and (sizes <= 1).any():  # Those left out are counted too.
        randoms = hash_words(order["face"][:, None], 0) / MASK
        children.append(attribute_element("random", "face", randoms))
    if CURVE_NORMAL in wanted:
        # One by one, since Blender has freed these by the time that it reads them in bulk.
        normals = np.array([normal.vector[:] for normal in ob.data.normals])[order["vertex"]]
        children.append(attribute_element(CURVE_NORMAL, "vertex", normals))
    kinds = ob.data.attributes.get("curve_type")
    if kinds and kinds.data[0].value == POLY_CURVE:  # Cycles asks only the first.
        shape = {"shape": "linear"}
    return Element("curves", attributes | shape | {"nverts": sizes[order["face"]]}, children)


def geometry_element(
    ob: Object, wanted: frozenset[str], shape: Settings, deformation: Deformation | None
) -> Element | None:
    """None when there is nothing to draw. `wanted` names the attributes that its shaders read."""
    if ob.type != "MESH":
        return _curves_or_points(ob, wanted, shape, deformation.points if deformation else None)
    if deformation and (element := mesh_element(ob, ob.data, wanted)):
        element.attributes["motion"] = deformation.points
        if deformation.blurs and DISPLACED not in wanted:  # It would tear parted vertices apart.
            move_normals(element, ob.data, deformation.normals)
        return element
    if not ob.data.is_editmode:
        return mesh_element(ob, ob.data, wanted)
    try:  # A mesh that is being edited has no arrays.
        return mesh_element(ob, ob.to_mesh(), wanted)
    finally:
        ob.to_mesh_clear()
