# SPDX-License-Identifier: GPL-3.0-or-later
"""Values that the Geometry node derives from a mesh's own edges, which triangles would lose."""

import numpy as np
from bpy.types import Mesh

from .attributes import read_array, sums_by_index
from .hashing import MASK, hash_words
from .writer import Array


def _edges(mesh: Mesh) -> Array:
    return read_array(mesh.edges, "vertices", 2, np.int32)


def _normalize(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-30))


def pointiness(mesh: Mesh, points: Array) -> Array:
    """For each vertex: the angle between its normal and the mean of its edges, in half turns,
    averaged with its neighbours'. Vertices in one place count as one."""
    places, welded = np.unique(points, axis=0, return_inverse=True)
    welded, count = welded.ravel(), len(places)
    edges = np.unique(np.sort(welded[_edges(mesh)], axis=1), axis=0)
    here, there = edges.ravel(), edges[:, ::-1].ravel()
    valences = np.bincount(here, minlength=count)[:, None]
    normals = _normalize(sums_by_index(welded, read_array(mesh.vertex_normals, "vector", 3), count))
    mean_edges = sums_by_index(
        here, _normalize(places[there] - places[here]), count
    ) / valences.clip(min=1)
    angles = np.arccos((normals * mean_edges).sum(axis=1, keepdims=True).clip(-1, 1)) / np.pi
    return np.asarray((angles + sums_by_index(here, angles[there], count)) / (valences + 1))[welded]


def random_per_island(mesh: Mesh) -> Array:
    """For each vertex, the hash of its island's root. Joining by rank, in the order of the edges,
    picks the root that Cycles picks, and so gives its numbers."""
    parents, ranks = list(range(len(mesh.vertices))), [0] * len(mesh.vertices)

    def root(vertex: int) -> int:
        while parents[vertex] != vertex:
            vertex = parents[vertex]
        return vertex

    for first, second in _edges(mesh).tolist():
        upper, lower = root(first), root(second)
        if upper != lower:
            if ranks[upper] < ranks[lower]:
                upper, lower = lower, upper
            parents[lower] = upper
            ranks[upper] += ranks[upper] == ranks[lower]
    return hash_words(np.array([root(vertex) for vertex in range(len(parents))])[:, None]) / MASK
