# SPDX-License-Identifier: GPL-3.0-or-later
"""Exports the objects that are lamps.

The renderer's lights have no attributes. What a lamp's nodes ask of its object is the same all over
the lamp, though, so it gets a shader of its own with the answers in it."""

from typing import NamedTuple

import numpy as np
from bpy.types import Depsgraph, DepsgraphObjectInstance, Light

from .attributes import OBJECT_COLOR, OBJECT_INDEX
from .hashing import MASK, hash_names
from .instance_attributes import IS_READABLE
from .instances import InstanceArrays
from .lights import light_settings
from .object_attributes import INSTANCER_PREFIX, Values, instancer_values, own_values
from .object_index import ObjectIndex
from .object_settings import ObjectProperties, Owner, emitter_settings
from .shaders import ShaderExporter
from .writer import Element, Writer, rows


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

    def add(
        self, row: int, instance: DepsgraphObjectInstance, props: ObjectProperties, owner: Owner
    ) -> None:
        ob, parent = instance.object, instance.parent
        settings = {"name": ob.name} | emitter_settings(props, owner) | light_settings(ob.data)
        settings["tfm"] = rows(instance.matrix_world)
        settings["random_id"] = (
            instance.random_id & MASK if parent else hash_names([ob.name]).item()
        )
        shader = self._shaders.light(ob.data)
        element = Element("state", {"shader": shader.id}, [Element("light", settings)])
        values = tuple(own_values(ob, shader.attributes, self._depsgraph))
        values = instancer_values(values, parent, instance.particle_system) if parent else values
        infos = ((OBJECT_COLOR, owner.props.color), (OBJECT_INDEX, (props.pass_index,) * 4))
        values += tuple(info for info in infos if info[0] in shader.attributes)
        if values:
            self._waiting.append(WaitingLamp(element, ob.data, values, row if parent else None))
            return
        self._writer.write(element)
        if self._object_index and not parent:
            self._object_index.add([ob.name], [element])

    def finish(self, arrays: InstanceArrays) -> None:
        for element, light, values, row in self._waiting:
            answers = dict(values)
            for name in answers:
                if row is not None and IS_READABLE and name.startswith(INSTANCER_PREFIX):
                    color = arrays.attribute(name.removeprefix(INSTANCER_PREFIX))[row]
                    answers[name] = answers[name] if np.isnan(color[0]) else tuple(color.tolist())
            element.attributes["shader"] = self._shaders.light(light, tuple(answers.items())).id
            self._writer.write(element)
