"""A render's result: its passes as numpy arrays, and ways to show and save them."""

from __future__ import annotations

import ctypes
import itertools
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _abi
from ._abi import library
from ._calls import Handle, checked
from ._values import FilePath, FloatArray, filled, positive, text

# The passes that are asked for under another name than their layer's.
LAYER_OF_KEY = {
    "sample_count": "debug_sample_count",
    "z": "depth",
    "motion": "vector",
    "ao": "ambient_occlusion",
    "albedo": "denoising_albedo",
}


@dataclass(frozen=True)
class Stats:
    """What a render cost. The last three count what the render before it had not left ready."""

    device: str
    kernel: str
    samples: int  # The most that a pixel had.
    paths: int
    prepare_seconds: float
    compile_seconds: float
    render_seconds: float
    triangles: int
    peak_device_bytes: int
    shapes_built: int
    trees_built: int
    textures_read: int


def pass_names() -> list[str]:
    """What `passes=` takes."""
    names = itertools.takewhile(bool, map(library.cleave_pass_name, itertools.count()))
    return [name.decode() for name in names]


def key_of(layer: str) -> str:
    return layer.lower().replace(" ", "_")


def view_of(layer: Any, owner: Handle) -> FloatArray:
    """The library's own floats, which live for as long as any array that shows them."""
    count = layer.height * layer.width * layer.channel_count
    memory: Any = ctypes.cast(layer.values, ctypes.POINTER(ctypes.c_float * count)).contents
    memory.owner = owner
    array = np.frombuffer(memory, np.float32).reshape(layer.height, layer.width, -1)
    return array[..., 0] if layer.channel_count == 1 else array


class Passes(Mapping[str, FloatArray]):
    """Arrays of height x width, or of height x width x channels, with rows from the top.

    Keys are like "diffuse_color"; Blender's names, like "Diffuse Color", are understood too."""

    def __init__(self, picture: Handle) -> None:
        self._arrays: dict[str, FloatArray] = {}
        self._layers: dict[str, str] = {}
        while found := library.cleave_picture_pass(picture, len(self._arrays)):
            layer = found.contents.name.decode(errors="replace")
            self._arrays[layer] = view_of(found.contents, picture)
            # The names of AOVs are the user's, and may differ only in case.
            self._layers[layer if key_of(layer) in self._layers else key_of(layer)] = layer

    def _layer(self, name: str) -> str:
        key = key_of(str(name))
        for spelling in (name, key, LAYER_OF_KEY.get(key, key)):
            if spelling in self._layers:
                return self._layers[spelling]
        raise KeyError(
            f"{name} was not rendered; ask for it with passes=. There are: {', '.join(self)}"
        )

    def __getitem__(self, name: str) -> FloatArray:
        return self._arrays[self._layer(name)]

    def __iter__(self) -> Iterator[str]:
        return iter(self._layers)

    def __len__(self) -> int:
        return len(self._layers)

    def __repr__(self) -> str:
        return f"<cleave.Passes: {', '.join(self)}>"


class Picture:
    """`pixels` is height x width x 4 floats: linear RGB multiplied by alpha, rows from the top.

    Changes to it, or to one of the `passes`, show in what is saved afterwards."""

    def __init__(self, handle: Handle, stats: Stats | None = None, ocio: str | None = None) -> None:
        self._handle, self._ocio = handle, ocio
        self.passes = Passes(handle)
        self.pixels: FloatArray = next(iter(self.passes.values()))
        self.height: int = self.pixels.shape[0]
        self.width: int = self.pixels.shape[1]
        self.stats = stats  # None for the picture of an unfinished render.

    def save(
        self,
        path: FilePath,
        *,
        view: str = "standard",
        look: str | None = None,
        display: str | None = None,
        exposure: float = 0,
        dither: float = 0,
        pass_name: str | None = None,
        bits: Literal[8, 16] = 8,
        quality: int = 90,
        half: bool = False,
    ) -> None:
        """Writes a .exr with every pass, or a .png or .jpg of one through a view, `exposure` stops
        brighter. `bits` is for PNG, `quality` for JPEG, and `half` for the colours of an EXR."""
        formats = {"png_bits": bits, "jpeg_quality": positive("quality", quality), "half": half}
        options = self._options(
            view, pass_name, look=look, display=display, exposure=exposure, dither=dither, **formats
        )
        checked(library.cleave_picture_write, self._handle, text(path), options)

    def to_srgb(
        self,
        *,
        view: str = "standard",
        look: str | None = None,
        exposure: float = 0,
        pass_name: str | None = None,
    ) -> NDArray[np.uint8]:
        """What a PNG would hold: height x width x 4 bytes, with straight alpha."""
        rgba = np.empty((self.height, self.width, 4), np.uint8)
        pointer = rgba.ctypes.data_as(ctypes.POINTER(ctypes.c_uint8))
        options = self._options(view, pass_name, look=look, exposure=exposure)
        checked(library.cleave_picture_display, self._handle, options, pointer)
        return rgba

    def _options(self, view: str, pass_name: str | None, **fields: Any) -> Any:
        fields["pass"] = pass_name and self.passes._layer(pass_name)
        return filled(_abi.OutputOptions, view_name=view, ocio_config=self._ocio, **fields)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.pixels, dtype) if copy else np.asarray(self.pixels, dtype)

    def __repr__(self) -> str:
        return f"<cleave.Picture {self.width} x {self.height}: {', '.join(self.passes)}>"

    def _repr_png_(self) -> bytes:
        """How a notebook shows it."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "picture.png")
            self.save(path)
            return path.read_bytes()
