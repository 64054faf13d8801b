# SPDX-License-Identifier: GPL-3.0-or-later
"""Reads the attributes that geometry nodes put on instances.

The depsgraph does not show them. But an instance's persistent ID is its path through the nested
instances of its instancer, and that can be followed in the instancer's evaluated geometry."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from bpy.types import Collection, Depsgraph, Object

from .attributes import attribute_values
from .compatibility import has_property
from .writer import Array

IS_READABLE = has_property(Object, "evaluated_geometry")
NO_LEVEL = 2**31 - 1  # What a persistent ID is padded with.

# The parts of a geometry besides instances, and the types of object that show them as their own.
PARTS = {
    "mesh": ("MESH",),
    "volume": ("VOLUME",),
    "curves": ("CURVE", "FONT", "CURVES"),
    "pointcloud": ("POINTCLOUD",),
    "grease_pencil": ("GREASEPENCIL",),
}


def _paths(persistent_ids: Array) -> Array:
    """From the outermost level, with one more of padding."""
    depths = (persistent_ids != NO_LEVEL).sum(axis=1, keepdims=True)
    places = depths - 1 - np.arange(persistent_ids.shape[1] + 1)
    return np.where(places < 0, NO_LEVEL, np.take_along_axis(persistent_ids, places.clip(0), 1))


def _groups(keys: Array) -> Iterator[tuple[int, Array]]:
    """Each distinct key, and where it occurs."""
    order = np.argsort(keys, kind="stable")
    distinct, starts = np.unique(keys[order], return_index=True)
    yield from zip(distinct.tolist(), np.split(order, starts[1:]), strict=False)


def _indices(own_ids: Array, given: Array) -> Array:
    """Where each given ID is among the instances' own, or -1. Blender replaces an ID that repeats
    by a random one, so those are matched by their order."""
    distinct, firsts = np.unique(own_ids, return_index=True)
    places = np.searchsorted(distinct, given).clip(max=len(distinct) - 1)
    indices = np.where(distinct[places] == given, firsts[places], -1)
    strays = np.flatnonzero(indices < 0)
    repeats = np.setdiff1d(np.arange(len(own_ids)), firsts)
    _, met_at, which = np.unique(given[strays], return_index=True, return_inverse=True)
    if len(met_at) == len(repeats):
        indices[strays] = repeats[met_at.argsort().argsort()[which]]
    return np.asarray(indices)


def _as_colors(values: Array) -> Array:
    colors = np.zeros((len(values), 4), np.float32)
    colors[:, 3] = 1
    colors[:, : 3 if values.shape[1] == 1 else values.shape[1]] = values
    return colors


class _Search:
    """Fills `colors` level by level, so that an inner instance's value overrules an outer one's."""

    def __init__(self, depsgraph: Depsgraph, name: str, persistent_ids: Array) -> None:
        self._depsgraph, self._name = depsgraph, name
        self._paths = _paths(persistent_ids)
        self.colors = np.full((len(persistent_ids), 4), np.nan, np.float32)

    def _deeper(self, rows: Array, level: int) -> Array:
        """Those whose path has a step at that level."""
        return rows.compress(self._paths[rows, level] != NO_LEVEL)

    def in_object(self, ob: Object, rows: Array, level: int) -> None:
        if not len(rows := self._deeper(rows, level)):
            return
        ob = ob.original.evaluated_get(self._depsgraph)
        if ob.instance_type == "COLLECTION" and ob.instance_collection:
            members = list(ob.instance_collection.all_objects)
            self._in_members(members, 1, rows, level)
        elif any(modifier.type == "NODES" for modifier in ob.modifiers):
            self._in_geometry(ob.evaluated_geometry(), ob.type, rows, level)

    def _in_members(self, members: list[Object], stride: int, rows: Array, level: int) -> None:
        rows = self._deeper(rows, level + 1)
        for number, places in _groups(self._paths[rows, level] // stride):
            if 0 <= number < len(members):
                self.in_object(members[number], rows[places], level + 1)

    def _in_geometry(self, geometry: Any, owner_type: str, rows: Array, level: int) -> None:  # noqa: ANN401
        cloud = geometry.instances_pointcloud()
        if not cloud or not len(cloud.points):
            return
        if any(getattr(geometry, part) and owner_type not in own for part, own in PARTS.items()):
            level += 1  # Those parts and the instances are numbered at a level of their own.
        rows = self._deeper(rows, level)
        ids = attribute_values(cloud, "id")
        own_ids = np.arange(len(cloud.points)) if ids is None else ids[:, 0]
        indices = _indices(own_ids, self._paths[rows, level])
        rows, indices = rows[indices >= 0], indices[indices >= 0]
        if (values := attribute_values(cloud, self._name)) is not None:
            self.colors[rows] = _as_colors(values[indices])
        references, numbers = (
            geometry.instance_references(),
            attribute_values(cloud, ".reference_index"),
        )
        for number, places in _groups(numbers[indices, 0]) if numbers is not None else ():
            self._in_reference(references[number], rows[places], level + 1)

    def _in_reference(self, reference: object, rows: Array, level: int) -> None:
        if isinstance(reference, Object):
            self.in_object(reference, rows, level)
        elif isinstance(reference, Collection):
            hidden = "hide_render" if self._depsgraph.mode == "RENDER" else "hide_viewport"
            members = [ob for ob in reference.all_objects if not getattr(ob, hidden)]
            # Each member has a number for itself, and the next for what it instances.
            self._in_members(members, 2, self._deeper(rows, level), level)
        elif reference is not None:
            self._in_geometry(reference, "", rows, level)


def instance_colors(depsgraph: Depsgraph, name: str, persistent_ids: Array) -> Array:
    """For every row of the depsgraph's instances: a colour and an alpha, or NaN if it has none."""
    search = _Search(depsgraph, name, persistent_ids)
    parents: dict[int, Object] = {}
    pointers = np.zeros(len(persistent_ids), np.int64)
    for row, instance in enumerate(depsgraph.object_instances):
        if (parent := instance.parent) and not instance.particle_system:
            pointers[row] = pointer = parent.as_pointer()
            parents[pointer] = parent
    for pointer, rows in _groups(pointers):
        if pointer:
            search.in_object(parents[pointer], rows, 0)
    return search.colors
