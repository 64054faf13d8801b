# SPDX-License-Identifier: GPL-3.0-or-later
"""Light and shadow linking. Objects that the same lights reach form a numbered set."""

from typing import NamedTuple

from bpy.types import Collection, Depsgraph, Object

from .instances import all_objects
from .writer import Writer

MAX_SETS = 64


def _states(collection: Collection) -> dict[Object, bool]:
    """Whether each object that the collection names is included."""
    states: dict[Object, bool] = {}
    for child, link in zip(collection.children, collection.collection_children, strict=True):
        states |= dict.fromkeys(child.all_objects, link.light_linking.link_state == "INCLUDE")
    for ob, link in zip(collection.objects, collection.collection_objects, strict=True):
        states[ob] = link.light_linking.link_state == "INCLUDE"
    return states


class _Sets:
    def __init__(self, collections: dict[Object, Collection], writer: Writer) -> None:
        states = {emitter: _states(collection) for emitter, collection in collections.items()}
        # An emitter that only excludes reaches everything that it does not name.
        by_default = {emitter: not any(named.values()) for emitter, named in states.items()}
        sets = {frozenset(emitter for emitter in states if by_default[emitter]): 0}
        self.set_of: dict[Object, int] = {}
        for ob in dict.fromkeys(ob for named in states.values() for ob in named):
            emitters = frozenset(e for e, named in states.items() if named.get(ob, by_default[e]))
            if emitters in sets or len(sets) < MAX_SETS:
                self.set_of[ob] = sets.setdefault(emitters, len(sets))
            else:
                writer.warn(f"Light linking makes more than {MAX_SETS} sets; the rest are unlinked")
        self.membership = {
            emitter: sum(1 << number for emitters, number in sets.items() if emitter in emitters)
            for emitter in states
        }


class Links(NamedTuple):
    """None where linking does not name the object."""

    lit_sets: int | None = None  # As an emitter, a bit for each set that it reaches.
    blocking_sets: int | None = None
    receiver_set: int | None = None  # The set that it is in.
    blocker_set: int | None = None


UNLINKED = Links()


class Linking:
    def __init__(self, depsgraph: Depsgraph, writer: Writer) -> None:
        links = {ob.original: ob.original.light_linking for ob in all_objects(depsgraph)}
        light, shadow = (
            _Sets({ob: c for ob, link in links.items() if (c := getattr(link, name))}, writer)
            for name in ("receiver_collection", "blocker_collection")
        )
        tables = (light.membership, shadow.membership, light.set_of, shadow.set_of)
        self._links = {ob: Links(*(t.get(ob) for t in tables)) for table in tables for ob in table}

    def of(self, ob: Object) -> Links:
        return self._links.get(ob.original, UNLINKED) if self._links else UNLINKED
