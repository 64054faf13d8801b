# SPDX-License-Identifier: GPL-3.0-or-later
"""Walks the evaluated objects. Geometry is written once, and its instances in bulk."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from bpy.types import Depsgraph, DepsgraphObjectInstance, Object
from mathutils import Matrix

from .attributes import (
    DEFAULT_UV,
    OBJECT_PREFIX,
    PARTICLE,
    TEXTURE_OFFSET,
    TEXTURE_SCALE,
    attribute_element,
)
from .geometry import geometry_element, hair_element, hair_systems, texture_space
from .hashing import MASK, hash_name
from .lights import RAYS, light_settings, object_visibility
from .linking import Linking
from .motion import GEOMETRY_TYPES, Motion, identity
from .object_values import particle_values, property_value
from .shaders import Shader, Shaders
from .writer import Array, Element, Settings, Writer, rows

UNSUPPORTED_TYPES = {"VOLUME": "volume grids", "GREASEPENCIL": "Grease Pencil strokes"}


@dataclass
class Batch:
    """Instances that differ only in what is listed here. Blender's own are gone after each step."""

    geometries: list[str]
    settings: Settings
    wanted: set[str]
    properties: list[Element]
    matrices: list[Matrix] = field(default_factory=list)
    motions: list[list[Matrix]] = field(default_factory=list)
    random_ids: list[int] = field(default_factory=list)
    origins: list[tuple[float, ...]] = field(default_factory=list)  # Generated, then UV.
    particles: dict[str, list[Any]] = field(default_factory=lambda: defaultdict(list))


def _affine(matrices: list[Matrix]) -> Array:
    flat = np.fromiter((x for m in matrices for row in m[:3] for x in row), np.float32)
    return flat.reshape(-1, 12)


def _batch_elements(batch: Batch) -> Iterator[Element]:
    pairs = zip(batch.matrices, batch.motions, strict=False)
    moves = any(step != now for now, steps in pairs for step in steps)
    arrays = {
        "transforms": _affine(batch.matrices),
        "motions": _affine([step for steps in batch.motions for step in steps]) if moves else None,
        "random_ids": np.array(batch.random_ids, np.uint32),
    }
    if batch.origins:
        origins = np.array(batch.origins, np.float32)
        arrays |= {"generated": origins[:, :3] / 2 - 0.5, "uvs": origins[:, 3:]}
    children = batch.properties + [
        attribute_element(f"{PARTICLE}.{name}", None, np.array(values))
        for name, values in batch.particles.items()
    ]
    for geometry in batch.geometries:
        yield Element("instances", {"geometry": geometry} | batch.settings | arrays, children)


class Objects:
    def __init__(
        self, depsgraph: Depsgraph, writer: Writer, shaders: Shaders, motion: Motion
    ) -> None:
        self._depsgraph, self._writer = depsgraph, writer
        self._shaders, self._motion = shaders, motion
        self._linking = Linking(depsgraph, writer)
        self._shape = "ribbon" if depsgraph.scene_eval.cycles_curves.shape == "RIBBONS" else "round"
        self._shared: dict[tuple[object, ...], str | None] = {}
        self._geometry_count = 0

    def write(self) -> None:
        batches: dict[tuple[object, ...], Batch | None] = {}
        for instance in self._depsgraph.object_instances:
            ob = instance.object
            if ob.type in GEOMETRY_TYPES:
                key = (ob.data, ob.original, instance.parent, instance.particle_system)
                key = tuple(part and part.as_pointer() for part in key)
                if key not in batches:
                    batches[key] = self._begin_batch(instance)
                if batch := batches[key]:
                    self._add_instance(batch, instance)
            elif ob.type == "LIGHT" and instance.show_self:
                self._write_light(instance)
            elif ob.type in UNSUPPORTED_TYPES:
                self._writer.warn(
                    f'Object "{ob.name}": {UNSUPPORTED_TYPES[ob.type]} are not supported'
                )
        for batch in filter(None, batches.values()):
            for element in _batch_elements(batch):
                self._writer.write(element)

    def _add_instance(self, batch: Batch, instance: DepsgraphObjectInstance) -> None:
        matrix = instance.matrix_world.copy()
        batch.matrices.append(matrix)
        if self._motion.moments:
            batch.motions.append(self._motion.matrices(identity(instance), matrix))
        if not instance.is_instance:
            batch.random_ids.append(hash_name(instance.object.name))
            return
        batch.random_ids.append(instance.random_id & MASK)
        if batch.wanted:
            batch.origins.append((*instance.orco, *instance.uv))
        if PARTICLE in batch.wanted and instance.particle_system:
            for name, value in particle_values(instance, self._depsgraph.scene_eval.frame_current):
                batch.particles[name].append(value)

    def _write_geometry(self, element: Element | None, shaders: list[Shader]) -> str | None:
        if not element:
            return None
        self._geometry_count += 1
        name = f"g{self._geometry_count}"
        element.attributes |= {"name": name, "shaders": [shader.id for shader in shaders]}
        self._writer.write(Element("library", {}, [element]))
        return name

    def _geometries(
        self, instance: DepsgraphObjectInstance, shaders: list[Shader], wanted: set[str]
    ) -> Iterator[str | None]:
        ob = instance.object
        if instance.show_self:
            key = (ob.data.as_pointer(), *(shader.id for shader in shaders))
            if key not in self._shared:
                element = geometry_element(ob, wanted, self._shape)
                if element and self._motion.moments:
                    now = element.attributes["P"]
                    element.attributes["motion"] = self._motion.points(identity(instance), now)
                self._shared[key] = self._write_geometry(element, shaders)
            yield self._shared[key]
        for system in hair_systems(ob) if instance.show_particles and ob.type == "MESH" else ():
            shader = shaders[min(max(system.settings.material, 1), len(shaders)) - 1]
            element = hair_element(ob, system, shader.attributes, self._shape)
            yield self._write_geometry(element, [shader])

    def _begin_batch(self, instance: DepsgraphObjectInstance) -> Batch | None:
        ob = instance.object
        parent = instance.parent if instance.is_instance else ob
        materials = [slot.material for slot in ob.material_slots] or [None]
        shaders = [self._shaders.material(material) for material in materials]
        wanted = set().union(*(shader.attributes for shader in shaders))
        if self._depsgraph.view_layer_eval.use_pass_uv:
            wanted.add(DEFAULT_UV)
        geometries = list(filter(None, self._geometries(instance, shaders, wanted)))
        if not geometries:
            return None
        properties = list(self._properties(ob, parent, wanted))
        return Batch(geometries, self._object_settings(ob, parent), wanted, properties)

    def _properties(self, ob: Object, parent: Object, wanted: set[str]) -> Iterator[Element]:
        if TEXTURE_SCALE in wanted and ob.type == "MESH":
            scale, offset = texture_space(ob.data)
            yield attribute_element(TEXTURE_SCALE, None, scale)
            yield attribute_element(TEXTURE_OFFSET, None, offset)
        scene = self._depsgraph.scene_eval
        owners = {
            "OBJECT": [ob, ob.data],
            "INSTANCER": [parent, ob, ob.data],
            "VIEW_LAYER": [self._depsgraph.view_layer_eval, scene, scene.world],
        }
        for name in sorted(name for name in wanted if name.startswith(OBJECT_PREFIX)):
            kind, _, path = name.removeprefix(OBJECT_PREFIX).partition(":")
            if value := property_value(owners.get(kind, []), path):
                yield attribute_element(name, None, np.array([value]))
            elif kind == "INSTANCER" and parent != ob:
                self._writer.warn(
                    f'Object "{parent.name}": cannot read the instance attribute "{path}"'
                )

    def _common_settings(self, ob: Object, parent: Object) -> Settings:
        visibility = object_visibility(ob) & object_visibility(parent)
        if parent.original.indirect_only_get(view_layer=self._depsgraph.view_layer):
            visibility &= ~RAYS["camera"]
        return {
            "name": ob.name,
            "visibility": visibility,
            "is_shadow_catcher": ob.is_shadow_catcher or parent.is_shadow_catcher,
            "lightgroup": ob.lightgroup or parent.lightgroup or None,
        } | self._linking.of_emitter(ob, parent)

    def _object_settings(self, ob: Object, parent: Object) -> Settings:
        asset = parent
        while asset.parent:
            asset = asset.parent
        is_holdout = parent.original.holdout_get(view_layer=self._depsgraph.view_layer)
        settings = {
            "color": ob.color[:3],
            "alpha": ob.color[3],
            "pass_id": ob.pass_index,
            "asset_name": asset.name,
            "use_holdout": is_holdout or ob.is_holdout or parent.is_holdout,
            "shadow_terminator_shading_offset": _terminator(ob, "shading_offset", "offset"),
            "shadow_terminator_geometry_offset": _terminator(
                ob, "geometry_offset", "geometry_offset"
            ),
            "ao_distance": ob.cycles.ao_distance or parent.cycles.ao_distance,
            "is_caustics_caster": ob.cycles.is_caustics_caster or None,
        }
        return self._common_settings(ob, parent) | settings | self._linking.of_receiver(ob, parent)

    def _write_light(self, instance: DepsgraphObjectInstance) -> None:
        ob = instance.object
        parent = instance.parent if instance.is_instance else ob
        settings = self._common_settings(ob, parent) | light_settings(ob.data)
        settings["tfm"] = rows(instance.matrix_world)
        settings["random_id"] = (
            instance.random_id & MASK if instance.is_instance else hash_name(ob.name)
        )
        shader = self._shaders.light(ob.data)
        self._writer.write(Element("state", {"shader": shader.id}, [Element("light", settings)]))


def _terminator(ob: Object, name: str, cycles_name: str) -> float:
    """Blender 4.5 moved these from the Cycles add-on's settings to the object's own."""
    if hasattr(ob, "shadow_terminator_shading_offset"):
        return float(getattr(ob, f"shadow_terminator_{name}"))
    return float(getattr(ob.cycles, f"shadow_terminator_{cycles_name}"))
