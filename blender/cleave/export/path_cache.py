# SPDX-License-Identifier: GPL-3.0-or-later
"""Copies a particle system's strands out of Blender's memory, since its API gives only one point
for each call. That is done only in the versions whose layout is known, where the addresses that
the API does give are found in their places. The caller checks the result against the API."""

import ctypes

import bpy
import numpy as np
from bpy.types import ParticleSystem

from .writer import Array

KNOWN_VERSIONS = ((4, 2), (5, 2))  # The first and the last.
# The places of these among the pointers that a particle system starts with.
SETTINGS, PARTICLES, CHILDREN, PARENT_PATHS, CHILD_PATHS = 2, 3, 4, 7, 8
# A point of a path. Only a path's first has the number of its segments.
KEY = np.dtype([("position", "3f4"), ("others", "11f4"), ("segments", "i4")])


def _copy(address: int, count: int, dtype: np.dtype | type) -> Array:
    values: Array = np.empty(count, dtype)
    ctypes.memmove(values.ctypes.data, address, values.nbytes)
    return values


def _path_table(system: ParticleSystem, of_children: bool) -> int:
    """The address of the paths' addresses, or 0."""
    if not KNOWN_VERSIONS[0] <= bpy.app.version[:2] <= KNOWN_VERSIONS[1] or not system.particles:
        return 0
    pointers = _copy(system.as_pointer(), CHILD_PATHS + 1, np.uintp).tolist()
    known = {SETTINGS: system.settings, PARTICLES: system.particles[0]}
    known |= {CHILDREN: system.child_particles[0]} if of_children else {}
    is_alike = all(pointers[place] == owner.as_pointer() for place, owner in known.items())
    return int(pointers[CHILD_PATHS if of_children else PARENT_PATHS]) if is_alike else 0


def cached_paths(system: ParticleSystem, of_children: bool, count: int, steps: int) -> Array | None:
    """The first `count`, which must be known to exist, as (count, steps, 3). They are in the
    world's space, and are zero past their ends. None if they are not where they should be."""
    if count < 2 or not (table := _path_table(system, of_children)):
        return None
    addresses = _copy(table, count, np.uintp).astype(np.int64)
    follows = np.diff(addresses) == steps * KEY.itemsize
    if not follows[0]:
        return None
    firsts = [0, *(np.flatnonzero(~follows) + 1).tolist()]  # Of each block of paths.
    paths = np.empty((count, steps, 3), np.float32)
    for first, end in zip(firsts, [*firsts[1:], count], strict=True):
        keys = _copy(int(addresses[first]), (end - first) * steps, KEY).reshape(-1, steps)
        segments = keys["segments"][:, :1]
        paths[first:end] = keys["position"]
        paths[first:end][(np.arange(steps) > segments) | (segments <= 0)] = 0
    return paths
