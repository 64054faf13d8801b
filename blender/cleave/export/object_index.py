# SPDX-License-Identifier: GPL-3.0-or-later
"""Which objects a viewport shows and where each was written, so that one can be moved alone."""

from collections import defaultdict

from bpy.types import DepsgraphObjectInstance, Object, SpaceView3D

from .lights import light_settings
from .motion import GEOMETRY_TYPES
from .writer import Element, rows


class ObjectIndex:
    def __init__(self, space: SpaceView3D, shows_lights: bool) -> None:
        self._space, self._shows_lights = space, shows_lights
        self._instanced: set[int] = set()  # Instancers, and what they instance.
        self._written: dict[str, list[tuple[list[Element], int]]] = defaultdict(list)

    def is_shown(self, instance: DepsgraphObjectInstance, ob: Object) -> bool:
        if parent := instance.parent:
            self._instanced.update((parent.as_pointer(), instance.instance_object.as_pointer()))
        is_wanted = self._shows_lights or ob.type != "LIGHT"
        return is_wanted and bool(ob.visible_in_viewport_get(self._space))

    def add(self, names: list[str], elements: list[Element]) -> None:
        """For objects that are not instances: a batch of them, or one light."""
        for row, name in enumerate(names):
            self._written[name].append((elements, row))

    def amend(self, ob: Object) -> list[Element] | None:
        """Puts in its transform and a light's settings. None if that would not be enough."""
        places = self._written.get(ob.name, [])
        if ob.as_pointer() in self._instanced or len(places) > 1:
            return None
        if not places:  # Nothing is drawn of it, or else it has been renamed.
            return None if ob.type in (*GEOMETRY_TYPES, "LIGHT") else []
        elements, row = places[0]
        if (elements[0].tag == "state") != (ob.type == "LIGHT"):
            return None
        for element in elements:
            if ob.type == "LIGHT":
                settings = element.children[0].attributes
                if settings["light_type"] != ob.data.type:
                    return None
                settings |= light_settings(ob.data) | {"tfm": rows(ob.matrix_world)}
            elif element.children:  # Its shaders read properties, and its place is one.
                return None
            else:
                element.attributes["transforms"][row] = ob.matrix_world[:3]
        return elements
