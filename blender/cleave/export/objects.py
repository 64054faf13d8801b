# SPDX-License-Identifier: GPL-3.0-or-later
"""Exports the evaluated objects. Geometry is written once, and its instances in batches.

The traversal may meet millions of instances, so what it learns of an instanced object, or of an
instancer, is cached, and an instance costs a few look-ups."""

from collections.abc import Hashable
from typing import NamedTuple

from bpy.types import ID, Depsgraph, DepsgraphObjectInstance, Material, Object

from .attributes import DEFAULT_UV, PARTICLE
from .culling import Culling
from .instance_attributes import IS_READABLE
from .instances import Batch, CullBox, InstanceArrays
from .lamps import LampExporter
from .linking import Linking
from .motion import GEOMETRY_TYPES, Motion, identity
from .object_attributes import INSTANCER_PREFIX, Values, instancer_values, own_values
from .object_geometry import GeometryExporter
from .object_index import ObjectIndex
from .object_settings import (
    ObjectProperties,
    Owner,
    asset_name,
    object_properties,
    object_settings,
    owner_of,
)
from .raycast import sampled_attributes
from .shaders import Shader, ShaderExporter
from .subdivision import is_subdivided_lazily
from .writer import Writer


class Prototype(NamedTuple):
    """What is drawn. Objects with equal prototypes share a batch."""

    geometries: tuple[str, ...]
    wanted: frozenset[str]  # The attributes that its shaders read.
    props: ObjectProperties
    values: Values
    cull_box: CullBox | None


class Drawn(NamedTuple):
    """A prototype, with a number that equal ones share and that is quick to hash."""

    prototype: Prototype
    number: int
    name: str
    asset: str


class Destination(NamedTuple):
    batch: Batch
    drawn: Drawn


class ObjectExporter:
    subdivides = True

    def __init__(
        self,
        depsgraph: Depsgraph,
        writer: Writer,
        shaders: ShaderExporter,
        motion: Motion,
        object_index: ObjectIndex | None = None,
    ) -> None:
        """Only a viewport has an `object_index`."""
        self._object_index = object_index
        self._depsgraph, self._writer = depsgraph, writer
        self._view_layer = depsgraph.view_layer
        self._shaders, self._motion = shaders, motion
        self._linking = Linking(depsgraph, writer)
        self._geometries = GeometryExporter(depsgraph, writer, motion, self.subdivides)
        self._sampled = sampled_attributes(depsgraph)
        self._lamps = LampExporter(depsgraph, writer, shaders, object_index)
        self._shaders_by_materials: dict[
            tuple[Material | None, ...], tuple[list[Shader], frozenset[str]]
        ] = {}
        self._numbers: dict[Hashable, int] = {}
        self._prototypes: dict[tuple[Object, ID | None], Drawn | None] = {}
        self._destinations: dict[tuple[Object, ID | None, Object], Destination] = {}
        self._is_lazy: dict[Object, bool] = {}
        self._owners: dict[Object, tuple[Owner, int]] = {}
        self._instancer_values: dict[Hashable, Values] = {}
        self._batches: dict[Hashable, Batch] = {}
        self._culling: Culling | None = None
        self.shows_uv = bool(depsgraph.view_layer_eval.use_pass_uv)

    def write(self, culling: Culling | None = None) -> None:
        self._culling = culling
        count, object_index = 0, self._object_index
        for count, instance in enumerate(self._depsgraph.object_instances, 1):
            ob = instance.object
            if object_index and not object_index.is_shown(instance, ob):
                continue
            if (kind := ob.type) not in GEOMETRY_TYPES:
                if kind == "LIGHT" and instance.show_self:
                    self._lamps.add(count - 1, instance, self._lamp_settings)
            elif instance.is_instance:
                self._add_instance(count - 1, instance, ob)
            elif drawn := self._prototype(instance):
                self._place(count - 1, instance, drawn)
        arrays, frame = (
            InstanceArrays(self._depsgraph, count),
            self._depsgraph.scene_eval.frame_current,
        )
        self._lamps.finish(arrays)
        for batch in self._batches.values():
            if culling and batch.cull_box:
                batch.keep(culling.kept(batch.cull_box, arrays.transforms()[batch.rows]))
            if not batch.rows:
                continue
            motions = self._motion.transforms(batch, arrays)
            elements = list(batch.elements(arrays, motions, frame))
            for element in elements:
                self._writer.write(element)
            if object_index and not batch.are_instances:
                object_index.add(batch.names, elements)

    def _intern(self, thing: Hashable) -> int:
        return self._numbers.setdefault(thing, len(self._numbers))

    def _add_instance(self, row: int, instance: DepsgraphObjectInstance, ob: Object) -> None:
        """Those of one model and one instancer mostly follow the first into its batch."""
        model, parent = instance.instance_object, instance.parent
        if (is_lazy := self._is_lazy.get(model)) is None:
            is_lazy = self._is_lazy[model] = is_subdivided_lazily(instance)
        data = None if is_lazy else ob.data
        if known := self._destinations.get((model, data, parent)):
            known.batch.add(row, known.drawn.name, known.drawn.asset)
            return
        if self._is_hidden_particle(instance):
            return
        if (model, data) not in self._prototypes:
            self._prototypes[model, data] = self._prototype(instance)
        if drawn := self._prototypes[model, data]:
            batch = self._place(row, instance, drawn)
            if not (self._motion.moments or PARTICLE in batch.wanted or batch.values):
                self._destinations[model, data, parent] = Destination(batch, drawn)

    def _is_hidden_particle(self, instance: DepsgraphObjectInstance) -> bool:
        may_blur = self._motion.moments and instance.particle_system
        return bool(may_blur and self._motion.is_partly_absent(identity(instance)))

    def _place(self, row: int, instance: DepsgraphObjectInstance, drawn: Drawn) -> Batch:
        parent, mover = instance.parent, identity(instance) if self._motion.moments else ()
        prototype = drawn.prototype
        owner, owner_number = (
            self._instancer(parent) if parent else self._owner(instance.object, prototype.props)
        )
        particles = instance.particle_system if PARTICLE in prototype.wanted else None
        values = (
            self._values(instance, prototype) if prototype.values and parent else prototype.values
        )
        steps = mover and self._motion.intervals(mover)
        key = (drawn.number, owner_number, parent is None, particles, values, steps)
        batch = self._batches.get(key)
        if not batch:
            settings = object_settings(prototype.props, owner)
            batch = self._batches[key] = Batch(
                prototype.geometries, settings, prototype.wanted, values, bool(parent), particles
            )
            batch.cull_box = prototype.cull_box
        batch.add(row, drawn.name, drawn.asset)
        if mover:
            batch.identities.append(mover)
        return batch

    def _values(self, instance: DepsgraphObjectInstance, prototype: Prototype) -> Values:
        key = (prototype.values, instance.parent, instance.particle_system)
        if key not in self._instancer_values:
            self._instancer_values[key] = instancer_values(*key)
            for name, value in () if IS_READABLE else self._instancer_values[key]:
                if name.startswith(INSTANCER_PREFIX) and not value:
                    self._writer.warn(
                        f'Object "{instance.parent.name}": the instance attribute '
                        f'"{name.removeprefix(INSTANCER_PREFIX)}" needs Blender 4.5'
                    )
        return self._instancer_values[key]

    def _properties(self, instance: DepsgraphObjectInstance) -> ObjectProperties:
        """An instance's `object` is a passing copy, mixed with its instancer's settings."""
        return object_properties(instance.instance_object or instance.object, self._linking)

    def _owner(self, ob: Object, props: ObjectProperties) -> tuple[Owner, int]:
        owner = owner_of(ob, props, self._view_layer)
        return owner, self._intern(owner)

    def _instancer(self, parent: Object) -> tuple[Owner, int]:
        if parent not in self._owners:
            self._owners[parent] = self._owner(parent, object_properties(parent, self._linking))
        return self._owners[parent]

    def _slot_shaders(self, ob: Object) -> tuple[list[Shader], frozenset[str]]:
        """The shaders of its slots, and the attributes that they read."""
        materials = tuple([slot.material for slot in ob.material_slots]) or (None,)
        if materials not in self._shaders_by_materials:
            shaders = [self._shaders.material(material) for material in materials]
            passes = [DEFAULT_UV] if self.shows_uv else []
            wanted = self._sampled.union(passes, *(shader.attributes for shader in shaders))
            self._shaders_by_materials[materials] = shaders, wanted
        return self._shaders_by_materials[materials]

    def _prototype(self, instance: DepsgraphObjectInstance) -> Drawn | None:
        ob = instance.object
        shaders, wanted = self._slot_shaders(ob)
        geometries = tuple(filter(None, self._geometries.names(instance, shaders, wanted)))
        if not geometries:
            return None
        values = tuple(own_values(ob, wanted, self._depsgraph))
        props = self._properties(instance)
        culling = None if props.is_baked else self._culling
        box = culling.box(ob, instance.instance_object or ob) if culling else None
        prototype = Prototype(geometries, wanted, props, values, box)
        return Drawn(prototype, self._intern(prototype), ob.name, asset_name(ob))

    def _lamp_settings(self, instance: DepsgraphObjectInstance) -> tuple[ObjectProperties, Owner]:
        ob, parent = instance.object, instance.parent
        props = self._properties(instance)
        owner, _ = self._instancer(parent) if parent else self._owner(ob, props)
        return props, owner
