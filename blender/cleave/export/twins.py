# SPDX-License-Identifier: GPL-3.0-or-later
"""Reads a subdivided mesh once for all the objects that are copies of it.

In a render, Blender leaves a last Subdivision modifier until `Object.data` is first read. It then
works on that one mesh, largely on one core, and that takes far longer than the rest of its export.
Objects whose meshes enter equal modifiers with equal contents need only one such subdivision."""

import hashlib
from collections import Counter
from collections.abc import Callable, Hashable
from functools import cached_property

import numpy as np
from bpy.types import Depsgraph, Mesh, Modifier, Object

from .attributes import GENERATED, attribute_values, blender_names, read_array, safe_name
from .compatibility import has_property
from .instances import all_objects
from .writer import Element

# Properties of a modifier that do not bear on its result.
INCIDENTAL = {"rna_type", "name", "execution_time", "persistent_uid", "is_active", "show_expanded"}


def last_subdivision(ob: Object) -> Modifier | None:
    last = ob.modifiers[-1] if ob.type == "MESH" and ob.modifiers else None
    return last if last and last.type == "SUBSURF" else None


def _digest(mesh: Mesh) -> bytes:
    facts = (blender_names(mesh), mesh.texspace_location[:], mesh.texspace_size[:])
    hashed = hashlib.sha1(repr(facts).encode(), usedforsecurity=False)
    hashed.update(read_array(mesh.polygons, "loop_start", 1, np.int32).data)
    for attribute in mesh.attributes:
        if (values := attribute_values(mesh, attribute.name)) is not None and values.size:
            hashed.update(repr((attribute.name, attribute.domain, attribute.data_type)).encode())
            hashed.update(values.data)
    return hashed.digest()


def _shows_all_inputs(ob: Object, wanted: frozenset[str]) -> bool:
    """A mesh's attributes do not include its vertex groups or its shape before deformation."""
    own = ob.original
    is_deformed = len(own.modifiers) > 1 or own.parent_type != "OBJECT" or own.data.shape_keys
    if GENERATED in wanted and (is_deformed or own.data.texco_mesh):
        return False
    return not any(safe_name(group.name) in wanted for group in own.vertex_groups)


class Twins:
    def __init__(self, depsgraph: Depsgraph) -> None:
        self._depsgraph = depsgraph
        self._elements: dict[Hashable, Element | None] = {}

    @cached_property
    def _sizes(self) -> Counter[int]:
        """A mesh that is alone in its number of corners is neither hashed nor kept."""
        originals = (ob.original for ob in all_objects(self._depsgraph))
        return Counter(len(own.data.loops) for own in originals if last_subdivision(own))

    def _key(self, ob: Object, wanted: frozenset[str]) -> Hashable:
        modifier = self._depsgraph.mode == "RENDER" and last_subdivision(ob)
        if not (modifier and has_property(ob, "evaluated_geometry")):
            return None
        own = ob.original.data
        if own.is_editmode or self._sizes[len(own.loops)] < 2 or not _shows_all_inputs(ob, wanted):
            return None
        geometry = ob.evaluated_geometry()  # It owns the mesh.
        names = [name for name in modifier.bl_rna.properties.keys() if name not in INCIDENTAL]  # noqa: SIM118
        settings = tuple(getattr(modifier, name) for name in names)
        base = geometry.mesh_base
        return base and (_digest(base), settings, wanted, len(ob.material_slots))

    def element(
        self, ob: Object, wanted: frozenset[str], read: Callable[[], Element | None]
    ) -> Element | None:
        """What `read` gives for this object or for a twin. It is neither an instance nor diced."""
        if not (key := self._key(ob, wanted)):
            return read()
        if key not in self._elements:
            self._elements[key] = read()
        first = self._elements[key]
        return first and Element(first.tag, dict(first.attributes), first.children)
