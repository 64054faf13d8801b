# SPDX-License-Identifier: GPL-3.0-or-later
"""Exports the evaluated objects. Geometry is written once, and its instances in batches.

The traversal may meet millions of instances, so what it learns of an instanced object, or of an
instancer, is cached, and an instance costs a few look-ups."""

from collections.abc import Callable, Hashable, Iterator
from functools import partial
from typing import NamedTuple

from bpy.types import Depsgraph, DepsgraphObjectInstance, Material, Object, ParticleSystem

from .attributes import DEFAULT_UV, PARTICLE, VOLUME
from .culling import Culling
from .geometry import curve_shape, geometry_element
from .instance_attributes import IS_READABLE
from .instances import Batch, CullBox, InstanceArrays
from .lamps import LampExporter
from .linking import Linking
from .motion import GEOMETRY_TYPES, Motion, identity
from .object_attributes import INSTANCER_PREFIX, Values, instancer_values, own_values
from .object_index import ObjectIndex
from .object_settings import (
    ObjectProperties,
    Owner,
    asset_name,
    object_properties,
    object_settings,
    owner_of,
)
from .particle_hair import hair_element, hair_systems
from .raycast import sampled_attributes
from .shaders import NO_MATERIAL, Shader, ShaderExporter
from .subdivision import adaptive_element, control_cage
from .twins import Twins, last_subdivision
from .volumes import DEFAULT_GRIDS, file_stamp, gas_domain, smoke_element, volume_element
from .writer import Element, Writer, id_number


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
        self._twins = Twins(depsgraph)
        self._sampled = sampled_attributes(depsgraph)
        self._lamps = LampExporter(depsgraph, writer, shaders, object_index)
        self._shape = curve_shape(depsgraph.scene_eval)
        self._shows_surfaces: bool = depsgraph.view_layer_eval.use_solid
        self._shows_hair: bool = depsgraph.view_layer_eval.use_strand
        self._shared: dict[tuple[object, ...], str | None] = {}
        self._shaders_by_materials: dict[
            tuple[Material | None, ...], tuple[list[Shader], frozenset[str]]
        ] = {}
        self._parts: dict[int, dict[int, int]] = {}  # For each object, its data in the order met.
        self._numbers: dict[Hashable, int] = {}
        self._prototypes: dict[tuple[int, int], Drawn | None] = {}
        self._owners: dict[int, tuple[Owner, int]] = {}
        self._instancer_values: dict[Hashable, Values] = {}
        self._batches: dict[Hashable, Batch] = {}
        self._culling: Culling | None = None

    def write(self, culling: Culling | None = None) -> None:
        self._culling = culling
        count, object_index = 0, self._object_index
        for count, instance in enumerate(self._depsgraph.object_instances, 1):
            ob = instance.object
            if object_index and not object_index.is_shown(instance, ob):
                continue
            if ob.type in GEOMETRY_TYPES:
                self._place(count - 1, instance, ob)
            elif ob.type == "LIGHT" and instance.show_self:
                self._lamps.add(count - 1, instance, self._lamp_settings)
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

    def _place(self, row: int, instance: DepsgraphObjectInstance, ob: Object) -> None:
        parent, mover = instance.parent, identity(instance) if self._motion.moments else ()
        if mover and instance.particle_system and self._motion.is_partly_absent(mover):
            return
        if parent is None:
            drawn = self._prototype(instance)
        else:
            source = (instance.instance_object.as_pointer(), ob.data.as_pointer())
            if source not in self._prototypes:
                self._prototypes[source] = self._prototype(instance)
            drawn = self._prototypes[source]
        if not drawn:
            return
        prototype = drawn.prototype
        owner, owner_number = (
            self._owner(ob, prototype.props) if parent is None else self._instancer(parent)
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
        batch.rows.append(row)
        batch.names.append(drawn.name)
        batch.assets.append(drawn.asset)
        if mover:
            batch.identities.append(mover)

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
        pointer = parent.as_pointer()
        if pointer not in self._owners:
            self._owners[pointer] = self._owner(parent, object_properties(parent, self._linking))
        return self._owners[pointer]

    def _slot_shaders(self, ob: Object) -> tuple[list[Shader], frozenset[str]]:
        """The shaders of its slots, and the attributes that they read."""
        materials = tuple([slot.material for slot in ob.material_slots]) or (None,)
        if materials not in self._shaders_by_materials:
            shaders = [self._shaders.material(material) for material in materials]
            passes = [DEFAULT_UV] if self._depsgraph.view_layer_eval.use_pass_uv else []
            wanted = self._sampled.union(passes, *(shader.attributes for shader in shaders))
            self._shaders_by_materials[materials] = shaders, wanted
        return self._shaders_by_materials[materials]

    def _prototype(self, instance: DepsgraphObjectInstance) -> Drawn | None:
        ob = instance.object
        shaders, wanted = self._slot_shaders(ob)
        geometries = tuple(filter(None, self._geometries(instance, shaders, wanted)))
        if not geometries:
            return None
        values = tuple(own_values(ob, wanted, self._depsgraph))
        box = self._culling.box(ob, instance.instance_object or ob) if self._culling else None
        prototype = Prototype(geometries, wanted, self._properties(instance), values, box)
        return Drawn(prototype, self._intern(prototype), ob.name, asset_name(ob))

    def _write_geometry(
        self, ob: Object, part: Hashable, shaders: list[Shader], read: Callable[[], Element | None]
    ) -> str | None:
        """`part` tells it from the object's others, and holds what else `read` depends on."""
        ids = tuple(shader.id for shader in shaders)
        key = (id_number(ob), part, ids, *self._shape.values())

        def write() -> str | None:
            if not (element := read()):
                return None
            name = f"g{self._writer.number(key)}"
            element.attributes |= {"name": name, "shaders": ids}
            self._writer.write(Element("library", {}, [element]))
            return name

        return self._writer.cached(key, ob, write)

    def _own_geometry(
        self, instance: DepsgraphObjectInstance, wanted: frozenset[str]
    ) -> Element | None:
        ob, moves = instance.object, bool(self._motion.moments)
        element = None
        with control_cage(ob, self._depsgraph) as cage:
            if self.subdivides:
                element = adaptive_element(ob, cage, wanted, self._depsgraph)
            data = cage if element else None
            deformation = self._motion.deformation(instance, data or ob.data) if moves else None
        if not element:
            read = partial(geometry_element, ob, wanted, self._shape, deformation)
            return (
                read() if deformation or instance.parent else self._twins.element(ob, wanted, read)
            )
        element.attributes["motion"] = deformation.points if deformation else None
        return element

    def _hair(
        self, instance: DepsgraphObjectInstance, number: int, system: ParticleSystem, shader: Shader
    ) -> Element | None:
        in_viewport = bool(self._object_index)
        element = hair_element(instance.object, system, shader.attributes, self._shape, in_viewport)
        if element and self._motion.moments:
            strands = element.attributes["P"]
            element.attributes["motion"] = self._motion.hair(instance, number, strands)
        return element

    def _shows_own_geometry(self, ob: Object) -> bool:
        if ob.type != "MESH":
            return ob.type != "CURVES" or self._shows_hair
        return self._shows_surfaces

    def _volume(self, instance: DepsgraphObjectInstance, shaders: list[Shader]) -> str | None:
        """As in Cycles, its shader is the first that has a volume."""
        ob, scene = instance.object, self._depsgraph.scene_eval
        shader = next((shader for shader in shaders if VOLUME in shader.attributes), None)
        if not shader and ob.type == "VOLUME" and NO_MATERIAL in shaders:
            shader = Shader(NO_MATERIAL.id, DEFAULT_GRIDS)
        if not shader or not self._depsgraph.view_layer_eval.use_volumes:
            return None
        wanted, blurs = shader.attributes, self._motion.advects(instance)
        key = (ob.data.as_pointer(), shader.id, blurs)
        if key not in self._shared:
            read = partial(smoke_element, ob, wanted, scene, blurs)
            if ob.type == "VOLUME":
                read = partial(volume_element, ob, wanted, scene, blurs, self._writer.warn)
            part = (self._part_number(instance), wanted, blurs, file_stamp(ob))
            self._shared[key] = self._write_geometry(ob, part, [shader], read)
        return self._shared[key]

    def _part_number(self, instance: DepsgraphObjectInstance) -> int:
        """Geometry nodes give one object many."""
        if not instance.parent:
            return 0
        parts = self._parts.setdefault(id_number(instance.object), {})
        return parts.setdefault(instance.object.data.as_pointer(), len(parts) + 1)

    def _geometries(
        self, instance: DepsgraphObjectInstance, shaders: list[Shader], wanted: frozenset[str]
    ) -> Iterator[str | None]:
        ob = instance.object
        if ob.type == "VOLUME" or gas_domain(ob):
            yield self._volume(instance, shaders) if instance.show_self else None
        elif instance.show_self and self._shows_own_geometry(ob):
            # Such a mesh is the object's own, and merely to ask for it would subdivide it.
            is_lazy = not instance.parent and last_subdivision(ob)
            data = (ob if is_lazy else ob.data).as_pointer()
            key = (data, *(shader.id for shader in shaders))
            number = self._part_number(instance)
            if key not in self._shared:
                read = partial(self._own_geometry, instance, wanted)
                self._shared[key] = self._write_geometry(ob, (number, wanted), shaders, read)
            yield self._shared[key]
        if not (ob.particle_systems and instance.show_particles and ob.type == "MESH"):
            return
        if not self._shows_hair:
            return
        in_viewport = bool(self._object_index)
        for number, system in enumerate(hair_systems(ob, in_viewport)):
            shader = shaders[min(max(system.settings.material, 1), len(shaders)) - 1]
            read = partial(self._hair, instance, number, system, shader)
            yield self._write_geometry(ob, ("hair", number, shader.attributes), [shader], read)

    def _lamp_settings(self, instance: DepsgraphObjectInstance) -> tuple[ObjectProperties, Owner]:
        ob, parent = instance.object, instance.parent
        props = self._properties(instance)
        owner, _ = self._instancer(parent) if parent else self._owner(ob, props)
        return props, owner
