"""Objects, which place geometry in a scene."""

from __future__ import annotations

from numpy.typing import ArrayLike

from ._abi import library
from ._errors import ArgumentError
from ._geometry import Attribute, Geometry, write_attribute
from ._items import Item, SceneState, item_of
from ._values import floats


class Object(Item):
    """One placing of a geometry. Its transform is "tfm", and "pass_id" is its object_index."""

    def __init__(self, scene: SceneState, item: int, geometry: Geometry | None = None) -> None:
        super().__init__(scene, item)
        self._geometry = geometry

    @property
    def geometry(self) -> Geometry:
        if self._geometry is None:
            raise ArgumentError(
                "an object that was found by name has no known geometry; use Scene.find_geometry"
            )
        return self._geometry

    @geometry.setter
    def geometry(self, geometry: Geometry) -> None:
        self._call(library.cleave_assign, item_of(geometry, self._scene))
        self._geometry = geometry

    def set_attribute(self, name: str, value: ArrayLike) -> None:
        """Gives this object 1 to 4 floats, for the attribute node."""
        write_attribute(self, Attribute(name, "object", floats(name, value).reshape(1, -1)))

    def remove(self) -> None:
        self._call(library.cleave_remove)
