# SPDX-License-Identifier: GPL-3.0-or-later
"""Exports the objects that are lamps.

The renderer's lights have no attributes. What a lamp's nodes ask of its object is the same all over
the lamp, though, so it gets a shader of its own with the answers in it."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

import numpy as np
from bpy.types import Depsgraph, DepsgraphObjectInstance, Light

from .attributes import OBJECT_COLOR, OBJECT_INDEX
from .hashing import MASK, hash_name
from .instance_attributes import IS_READABLE
from .instances import InstanceArrays
from .lights import light_settings
from .object_attributes import INSTANCER_PREFIX, Values, instancer_values, own_values
from .object_index import ObjectIndex
from .object_settings import ObjectProperties, Owner, emitter_settings
from .shaders import ShaderExporter
from .writer import Element, Settings, Writer, rows

SettingsOf = Callable[[DepsgraphObjectInstance], tuple[ObjectProperties, Owner]]


class Lamp(NamedTuple):
    """All but its place and its random number."""

    settings: Settings
    shader: str
    values: Values  # What its nodes ask of it.


class Copies(NamedTuple):
    """The instances that one instancer makes of one lamp."""

    lamp: Lamp
    rows: list[int]  # In the instance arrays.


class WaitingLamp(NamedTuple):
    """Its shader is not known before the attributes of all instances are."""

    element: Element
    light: Light
    values: Values
    row: int | None  # In the instance arrays, if it is an instance.


class LampExporter:
    def __init__(
        self,
        depsgraph: Depsgraph,
        writer: Writer,
        shaders: ShaderExporter,
        object_index: ObjectIndex | None,
    ) -> None:
        self._depsgraph, self._writer = depsgraph, writer
        self._shaders, self._object_index = shaders, object_index
        self._waiting: list[WaitingLamp] = []
        self._copies: dict[Hashable, Copies] = {}

    def _describe(
        self, instance: DepsgraphObjectInstance, props: ObjectProperties, owner: Owner
    ) -> Lamp:
        ob, parent = instance.object, instance.parent
        settings = {"name": ob.name} | emitter_settings(props, owner) | light_settings(ob.data)
        shader = self._shaders.light(ob.data)
        values = tuple(own_values(ob, shader.attributes, self._depsgraph))
        values = instancer_values(values, parent, instance.particle_system) if parent else values
        infos = ((OBJECT_COLOR, owner.props.color), (OBJECT_INDEX, (props.pass_index,) * 4))
        values += tuple(info for info in infos if info[0] in shader.attributes)
        return Lamp(settings, shader.id, values)

    def add(self, row: int, instance: DepsgraphObjectInstance, settings_of: SettingsOf) -> None:
        parent = instance.parent
        source = parent and (instance.instance_object, parent, instance.particle_system)
        if copies := self._copies.get(source):
            copies.rows.append(row)
            return
        ob = instance.object
        settings, shader, values = lamp = self._describe(instance, *settings_of(instance))
        if parent and not values:
            self._copies[source] = Copies(lamp, [row])
            return
        settings["tfm"] = rows(instance.matrix_world)
        settings["random_id"] = instance.random_id & MASK if parent else hash_name(ob.name)
        element = Element("state", {"shader": shader}, [Element("light", settings)])
        if values:
            self._waiting.append(WaitingLamp(element, ob.data, values, row if parent else None))
            return
        self._writer.write(element)
        if self._object_index:
            self._object_index.add([ob.name], [element])

    def _write_copies(self, copies: Copies, arrays: InstanceArrays) -> None:
        own = {
            "transforms": arrays.transforms()[copies.rows],
            "random_ids": arrays.get("random_id", 1, np.int32)[copies.rows],
        }
        light = Element("light", copies.lamp.settings | own)
        self._writer.write(Element("state", {"shader": copies.lamp.shader}, [light]))

    def finish(self, arrays: InstanceArrays) -> None:
        for copies in self._copies.values():
            self._write_copies(copies, arrays)
        for element, light, values, row in self._waiting:
            answers = dict(values)
            for name in answers:
                if row is not None and IS_READABLE and name.startswith(INSTANCER_PREFIX):
                    color = arrays.attribute(name.removeprefix(INSTANCER_PREFIX))[row]
                    answers[name] = answers[name] if np.isnan(color[0]) else tuple(color.tolist())
            element.attributes["shader"] = self._shaders.light(light, tuple(answers.items())).id
            self._writer.write(element)
