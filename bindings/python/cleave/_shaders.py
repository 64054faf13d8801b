"""Shader graphs, and the images that they read."""

from __future__ import annotations

import ctypes
import os
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _abi
from ._abi import library
from ._errors import ArgumentError
from ._items import Item, SceneState, item_of
from ._values import FilePath, filled, text


def set_texture(scene: SceneState, name: str, image: ArrayLike | bytes) -> None:
    if isinstance(image, bytes):
        data = ctypes.cast(ctypes.c_char_p(image), ctypes.c_void_p)
        texture = filled(_abi.Texture, encoded=data, encoded_size=len(image))
    else:
        pixels = np.atleast_3d(image)
        kind = "float" if pixels.dtype.kind == "f" else pixels.dtype.name
        if np.ndim(image) not in (2, 3) or kind not in _abi.ENUMS["SAMPLE_"]:
            raise ArgumentError(
                "an image must be height x width (x channels) of uint8, uint16 or floats, "
                f"not {np.shape(image)} of {pixels.dtype}"
            )
        pixels = np.ascontiguousarray(pixels, "float32" if kind == "float" else kind)
        texture = filled(
            _abi.Texture,
            **dict(zip(("height", "width", "channels"), pixels.shape)),
            pixels=pixels.ctypes.data_as(ctypes.c_void_p),
            type=_abi.ENUMS["SAMPLE_"][kind],
        )
    scene.call(library.cleave_set_texture, text(name), texture)


def image_name(scene: SceneState, image: ArrayLike | bytes | FilePath) -> str:
    """What an image node takes as its "filename"."""
    if isinstance(image, (str, os.PathLike)):
        return str(Path(image).absolute())  # It is read later, perhaps in another working folder.
    with scene.lock:
        scene.images_added += 1
        name = f"<array {scene.images_added}>"
    set_texture(scene, name, image)
    return name


class Output(NamedTuple):
    """One output of a node. Set an input to it to link the two."""

    node: Node
    name: str


def connect(output: Output, to: Item, name: str) -> None:
    source = item_of(output.node, to._scene)
    to._scene.call(library.cleave_connect, source, text(output.name), to._item, text(name))


class Node(Item):
    """Each input takes a value, which replaces any link, or another node's `output(...)`."""

    def output(self, name: str) -> Output:
        return Output(self, name)

    def __setitem__(self, name: str, value: Any) -> None:
        if isinstance(value, Output):
            connect(value, self, name)
        else:
            super().__setitem__(name, value)
            self._call(library.cleave_disconnect, text(name))


class Shader(Item):
    """A graph of nodes. Link outputs to its "surface", "volume" and "displacement", or set those
    to None to unlink them."""

    def add_node(self, kind: str, /, **inputs: Any) -> Node:
        node = Node(self._scene, self._call(library.cleave_add_node, text(kind)))
        node.set(**inputs)
        return node

    def add_image(self, image: ArrayLike | bytes | FilePath, /, **inputs: Any) -> Node:
        """An image_texture node for a file, its bytes, or an array with rows from the top."""
        return self.add_node("image_texture", filename=image_name(self._scene, image), **inputs)

    def find_node(self, name: str) -> Node:
        return Node(self._scene, self._call(library.cleave_find_node, text(name)))

    def __setitem__(self, name: str, value: Any) -> None:
        if isinstance(value, Output):
            connect(value, self, name)
        elif value is None:
            self._call(library.cleave_disconnect, text(name))
        else:
            super().__setitem__(name, value)


class Material(Shader):
    """A shader whose surface is one Principled BSDF, `bsdf`."""

    def __init__(self, scene: SceneState, item: int) -> None:
        super().__init__(scene, item)
        self.bsdf = self.add_node("principled_bsdf")
        self["surface"] = self.bsdf.output("bsdf")
