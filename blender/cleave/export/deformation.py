# SPDX-License-Identifier: GPL-3.0-or-later
"""Gives a mesh's element its vertices and normals at each step of the shutter."""

from typing import NamedTuple

import numpy as np
from bpy.types import Mesh

from .attributes import attribute_element, read_packed_array
from .writer import Array, Element


class Deformation(NamedTuple):
    points: Array  # As (steps, vertices, 3).
    blurs: bool  # Otherwise it is only for the Vector pass.
    normals: Array | None = None  # At each step, from `shading_normals`.


def has_corner_normals(mesh: Mesh) -> bool:
    return bool(mesh.normals_domain == "CORNER" or mesh.has_custom_normals)


def shading_normals(mesh: Mesh) -> Array | None:
    """For each corner if it has corner normals, else for each vertex; None if it is flat."""
    if mesh.normals_domain == "FACE":
        return None
    normals = mesh.corner_normals if has_corner_normals(mesh) else mesh.vertex_normals
    return read_packed_array(normals, "vector", 3)


def triangle_corners(mesh: Mesh) -> Array:
    return read_packed_array(mesh.loop_triangles, "loops", 3, np.int32).ravel().astype(np.intp)


def _part_vertices(element: Element, normals: Array) -> Array:
    """Gives each of a vertex's normals a vertex of its own. `normals` has those of the corners at
    each step. Returns one corner of each new vertex."""
    mesh = element.attributes
    bits = (normals + np.float32(0)).view(np.int32)  # The sum turns -0 into 0.
    keys = np.ascontiguousarray(np.column_stack([mesh["verts"].ravel(), *bits]))
    rows = keys.view(f"V{keys[0].nbytes}").ravel()
    _, corners, verts = np.unique(rows, return_index=True, return_inverse=True)
    sources = keys[corners, 0]
    mesh |= {"P": mesh["P"][sources], "motion": mesh["motion"][:, sources]}
    mesh |= {"N": mesh.pop("corner_N")[corners], "verts": verts.astype(np.uint32)}
    for attribute in (child.attributes for child in element.children):
        if attribute["domain"] == "vertex":
            attribute["values"] = attribute["values"][sources]
    return corners


def move_normals(element: Element, mesh: Mesh, normals: Array | None) -> None:
    """In the renderer only the normals of vertices can move, so sharp edges are parted. Without
    `normals` it derives them from the moved vertices."""
    if (resting := element.attributes.get("corner_N")) is not None:
        if normals is None or normals.shape[1] != len(mesh.loops):
            _part_vertices(element, resting[None])
            return
        normals = normals[:, triangle_corners(mesh)]
        normals = normals[:, _part_vertices(element, normals)]
    if normals is not None and normals.shape[1] == len(element.attributes["P"]):
        steps = enumerate(normals)
        element.children += [attribute_element(f"N:{n}", "vertex", step) for n, step in steps]
