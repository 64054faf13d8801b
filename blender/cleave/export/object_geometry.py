# SPDX-License-Identifier: GPL-3.0-or-later
"""Writes what an object shows, once for all that share it: its own geometry and its hair."""

from collections.abc import Callable, Hashable, Iterator
from functools import partial

from bpy.types import Depsgraph, DepsgraphObjectInstance, Mesh, Object, ParticleSystem

from .attributes import VOLUME
from .deformation import move_normals
from .geometry import curve_shape, geometry_element
from .motion import Motion
from .particle_hair import hair_element, hair_systems
from .shaders import NO_MATERIAL, Shader
from .subdivision import adaptive_cage, adaptive_element, data_pointer
from .twins import Twins
from .uniform_subdivision import uniform_cage, uniform_element
from .volumes import DEFAULT_GRIDS, file_stamp, gas_domain, smoke_element, volume_element
from .writer import Element, Writer, id_number


class GeometryExporter:
    def __init__(
        self, depsgraph: Depsgraph, writer: Writer, motion: Motion, subdivides: bool
    ) -> None:
        """`subdivides` says whether the renderer may."""
        self._depsgraph, self._writer, self._motion = depsgraph, writer, motion
        self._subdivides = subdivides
        self._in_viewport: bool = depsgraph.mode == "VIEWPORT"
        self._twins = Twins(depsgraph)
        self._shape = curve_shape(depsgraph.scene_eval)
        self._shows_surfaces: bool = depsgraph.view_layer_eval.use_solid
        self._shows_hair: bool = depsgraph.view_layer_eval.use_strand
        self._shared: dict[tuple[object, ...], str | None] = {}
        self._parts: dict[int, dict[int, int]] = {}  # For each object, its data in the order met.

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

    def _cage_element(
        self, instance: DepsgraphObjectInstance, wanted: frozenset[str]
    ) -> Element | None:
        """None unless the renderer is to subdivide it."""
        ob, depsgraph, motion = instance.object, self._depsgraph, self._motion

        def with_motion(element: Element | None, mesh: Mesh | None) -> Element | None:
            if element and motion.moments:
                deformation = motion.deformation(instance, mesh or ob.data)
                element.attributes["motion"] = deformation.points if deformation else None
                if deformation and mesh and element.attributes["subdivision"] == "linear":
                    move_normals(element, mesh, deformation.normals)
            return element

        with uniform_cage(ob, depsgraph, wanted | motion.possibly_wanted) as cage:
            if cage:
                return with_motion(uniform_element(ob, cage, wanted, depsgraph), cage)
        with adaptive_cage(ob, depsgraph) as cage:
            return with_motion(adaptive_element(ob, cage, wanted, depsgraph), cage)

    def _own_geometry(
        self, instance: DepsgraphObjectInstance, wanted: frozenset[str]
    ) -> Element | None:
        if self._subdivides and (element := self._cage_element(instance, wanted)):
            return element
        ob = instance.object
        deformation = self._motion.deformation(instance, ob.data) if self._motion.moments else None
        read = partial(geometry_element, ob, wanted, self._shape, deformation)
        return read() if deformation or instance.parent else self._twins.element(ob, wanted, read)

    def _hair(
        self, instance: DepsgraphObjectInstance, number: int, system: ParticleSystem, shader: Shader
    ) -> Element | None:
        ob = instance.instance_object or instance.object
        element = hair_element(ob, system, shader.attributes, self._shape, self._in_viewport)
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
        return parts.setdefault(data_pointer(instance), len(parts) + 1)

    def names(
        self, instance: DepsgraphObjectInstance, shaders: list[Shader], wanted: frozenset[str]
    ) -> Iterator[str | None]:
        """Those of its geometries, with None for each that is empty."""
        ob = instance.object
        if ob.type == "VOLUME" or gas_domain(ob):
            yield self._volume(instance, shaders) if instance.show_self else None
        elif instance.show_self and self._shows_own_geometry(ob):
            key = (data_pointer(instance), *(shader.id for shader in shaders))
            number = self._part_number(instance)
            if key not in self._shared:
                read = partial(self._own_geometry, instance, wanted)
                self._shared[key] = self._write_geometry(ob, (number, wanted), shaders, read)
            yield self._shared[key]
        if not (ob.particle_systems and instance.show_particles and ob.type == "MESH"):
            return
        if not self._shows_hair:
            return
        for number, system in enumerate(hair_systems(ob, self._in_viewport)):
            shader = shaders[min(max(system.settings.material, 1), len(shaders)) - 1]
            read = partial(self._hair, instance, number, system, shader)
            yield self._write_geometry(ob, ("hair", number, shader.attributes), [shader], read)
