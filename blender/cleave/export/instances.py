# SPDX-License-Identifier: GPL-3.0-or-later
"""Exports objects and instances that share geometry and settings as one batch of arrays."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import compress
from typing import NamedTuple

import numpy as np
from bpy.types import Depsgraph, Object, ParticleSystem

from .attributes import INSTANCE_ORIGIN, PARTICLE, attribute_element
from .hashing import hash_names
from .instance_attributes import IS_READABLE, instance_colors
from .object_attributes import ABSENT, INSTANCER_PREFIX, Values, particle_values
from .writer import Array, Element, Settings

Identity = tuple[object, ...]


def all_objects(depsgraph: Depsgraph) -> list[Object]:
    """With those that are only instanced, which `depsgraph.objects` lacks."""
    return [owner for owner in depsgraph.ids if isinstance(owner, Object)]


class InstanceArrays:
    """Properties of all the depsgraph's instances at once, in the order in which it lists them."""

    def __init__(self, depsgraph: Depsgraph, count: int) -> None:
        self._depsgraph, self._count = depsgraph, count
        self._read: dict[str, Array] = {}

    def get(self, name: str, width: int, dtype: type = np.float32) -> Array:
        if name not in self._read:
            self._read[name] = np.empty((self._count, width), dtype)
            self._depsgraph.object_instances.foreach_get(name, self._read[name].ravel())
        return self._read[name]

    def transforms(self) -> Array:
        """As (instances, 3, 4)."""
        return self.get("matrix_world", 16).reshape(-1, 4, 4).transpose(0, 2, 1)[:, :3]

    def persistent_ids(self) -> Array:
        """Each instance's number at every level of instancing, from the innermost."""
        return self.get("persistent_id", 8, np.int32)

    def attribute(self, name: str) -> Array:
        """One that geometry nodes have put on instances; NaN for those that lack it."""
        key = INSTANCER_PREFIX + name
        if key not in self._read:
            self._read[key] = instance_colors(self._depsgraph, name, self.persistent_ids())
        return self._read[key]


class CullBox(NamedTuple):
    """Of an object that asks to be culled."""

    by_camera: bool
    by_distance: bool
    corners: tuple[tuple[float, ...], ...]  # Of its bounds, in its own space.


@dataclass
class Batch:
    """Objects, or instances, that differ only in what the lists hold."""

    geometries: tuple[str, ...]
    settings: Settings
    wanted: frozenset[str]
    values: Values
    are_instances: bool
    particles: ParticleSystem | None
    rows: list[int] = field(default_factory=list)  # In the instance arrays.
    names: list[str] = field(default_factory=list)
    assets: list[str] = field(default_factory=list)
    identities: list[Identity] = field(default_factory=list)  # Only when things may move.
    cull_box: CullBox | None = None

    def add(self, row: int, name: str, asset: str) -> None:
        self.rows.append(row)
        self.names.append(name)
        self.assets.append(asset)

    def keep(self, is_kept: Array) -> None:
        flags = is_kept.tolist()
        self.rows, self.names = list(compress(self.rows, flags)), list(compress(self.names, flags))
        self.assets = list(compress(self.assets, flags))
        self.identities = list(compress(self.identities, flags))

    def _properties(self, arrays: InstanceArrays, rows: Array) -> Iterator[Element]:
        for name, value in self.values:
            colors = None
            if self.are_instances and IS_READABLE and name.startswith(INSTANCER_PREFIX):
                colors = arrays.attribute(name.removeprefix(INSTANCER_PREFIX))[rows]
            if colors is not None and not np.isnan(colors).all():
                yield attribute_element(name, None, np.where(np.isnan(colors), value or 0, colors))
            else:
                yield attribute_element(name, None, np.array([value or ABSENT]))

    def elements(
        self, arrays: InstanceArrays, motions: Array | None, frame: float
    ) -> Iterator[Element]:
        rows = np.array(self.rows)
        settings = self.settings | _names("name", self.names) | _names("asset_name", self.assets)
        settings |= {"transforms": arrays.transforms()[rows], "motions": motions}
        if self.are_instances:
            settings["random_ids"] = arrays.get("random_id", 1, np.int32)[rows]
        else:
            settings["random_ids"] = hash_names(self.names)
        if self.are_instances and INSTANCE_ORIGIN in self.wanted:
            settings["generated"] = arrays.get("orco", 3)[rows] / 2 - 0.5
            settings["uvs"] = arrays.get("uv", 2)[rows]
        children = list(self._properties(arrays, rows))
        if self.particles:
            values = particle_values(self.particles, arrays.persistent_ids()[rows, 0], frame)
            children += [attribute_element(f"{PARTICLE}.{n}", None, part) for n, part in values]
        for geometry in self.geometries:
            yield Element("instances", {"geometry": geometry} | settings, children)


def _names(setting: str, names: list[str]) -> Settings:
    if names.count(names[0]) == len(names):
        return {setting: names[0]}
    return {
        f"{setting}s": np.frombuffer("\0".join([*names, ""]).encode(errors="replace"), np.uint8)
    }
