"""The parts of a scene that have settings, and the two that can be aimed."""

from __future__ import annotations

import numbers
import os
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._abi import Floats, library
from ._calls import Handle
from ._errors import ArgumentError, InputError
from ._values import FloatArray, affine_rows, floats, text


class SceneState(Handle):
    """A scene's handle, with what the library cannot be asked."""

    def __init__(self, address: int) -> None:
        super().__init__(address, library.cleave_scene_destroy)
        self.domain_sizes: dict[int, dict[str, int]] = {}  # Of each geometry made from arrays.
        self.images_added = 0


class Part:
    """A cleave_item, and the scene that gives it a meaning."""

    def __init__(self, scene: SceneState, item: int) -> None:
        self._scene = scene
        self._item = item

    def _call(self, function: Any, *arguments: Any) -> Any:
        return self._scene.call(function, self._item, *arguments)

    def __repr__(self) -> str:
        return f"<cleave.{type(self).__name__}>"


def item_of(part: Part, scene: SceneState) -> int:
    """Another scene's item would be taken for whatever has its number here."""
    if not isinstance(part, Part) or part._scene is not scene:
        raise ArgumentError(f"{part!r} is not a part of this scene")
    return part._item


class Item(Part):
    """Settings by name, as in scene files: `item["fov"] = 0.6`, or `item.set(fov=0.6)`."""

    __iter__ = None  # Else Python would iterate by asking for the settings 0, 1, 2...

    def set(self, /, **settings: Any) -> None:
        for name, value in settings.items():
            self[name] = value

    def __setitem__(self, name: str, value: Any) -> None:
        """Takes text, a number, or an array. One number fills a colour or a vector."""
        if isinstance(value, (str, os.PathLike)):
            self._call(library.cleave_set, text(name), text(value))
        elif np.ndim(value) == 0 and self._numbers(name, 3) is not None:
            self[name] = [value] * 3
        elif isinstance(value, (numbers.Integral, np.bool_)):
            self[name] = str(int(value))
        else:
            array = affine_rows(name, floats(name, value))
            pointer = array.ctypes.data_as(Floats)
            self._call(library.cleave_set_floats, text(name), pointer, array.size)

    def __getitem__(self, name: str) -> Any:
        """A number as a float, a colour or vector as an array, and a transform as 4 x 4."""
        if (number := self._numbers(name, 1)) is not None:
            return float(number[0])
        if (vector := self._numbers(name, 3)) is not None:
            return vector
        if (rows := self._numbers(name, 12)) is not None:
            return np.vstack([rows.reshape(3, 4), np.array([0, 0, 0, 1], np.float32)])
        raise ArgumentError(f"{name} can be set but not read")

    def _numbers(self, name: str, count: int) -> FloatArray | None:
        """None if the setting is not that many numbers."""
        array = np.empty(count, np.float32)
        try:
            self._call(library.cleave_get_floats, text(name), array.ctypes.data_as(Floats), count)
        except InputError:
            return None
        return array


def facing(position: ArrayLike, target: ArrayLike, up: ArrayLike) -> FloatArray:
    """A 3 x 4 matrix with the columns right, up, forward and position."""
    eye = floats("position", position, 3).astype(np.float64)
    forward = floats("target", target, 3) - eye
    upward = floats("up", up, 3)
    if not forward.any() or not upward.any():
        raise ArgumentError(
            "look_at needs a target away from the position, and an up that is not 0"
        )
    forward /= np.linalg.norm(forward)
    right = np.cross(forward, upward / np.linalg.norm(upward))
    if np.linalg.norm(right) < 1e-6:  # Straight up or down, where any turn will do.
        right = np.cross(forward, (0, 1, 0) if abs(forward[1]) < 0.9 else (0, 0, 1))
    right /= np.linalg.norm(right)
    return np.column_stack([right, np.cross(right, forward), forward, eye]).astype(np.float32)


class Camera(Item):
    """Its "matrix" takes the camera's space to the world: +X right, +Y up and +Z forward."""

    def look_at(
        self, position: ArrayLike, target: ArrayLike = (0, 0, 0), up: ArrayLike = (0, 0, 1)
    ) -> None:
        """Also lengthens "farclip" by the move, so that all that was in range stays so."""
        matrix = facing(position, target, up)
        moved = float(np.linalg.norm(matrix[:, 3] - self["matrix"][:3, 3]))
        self.set(matrix=matrix, farclip=self["farclip"] + moved)


class Light(Item):
    """A lamp or a sun. Its transform is "tfm", and it shines along its -Z."""

    def look_at(
        self, position: ArrayLike, target: ArrayLike = (0, 0, 0), up: ArrayLike = (0, 0, 1)
    ) -> None:
        self["tfm"] = facing(position, target, up) * (1, 1, -1, 1)

    def remove(self) -> None:
        self._call(library.cleave_remove)
