"""Volumes of voxel grids, from a .vdb file or from arrays."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any, Union

from numpy.typing import ArrayLike

from . import _abi
from ._abi import library
from ._errors import ArgumentError
from ._geometry import Geometry
from ._items import SceneState, item_of
from ._shaders import Shader
from ._values import FilePath, filled, floats, text

Grids = Union[FilePath, Mapping[str, ArrayLike]]


def dense_grid(name: str, values: ArrayLike, voxel_size: float) -> Any:
    array = floats(name, values)
    if array.ndim != 3 and (array.ndim != 4 or array.shape[3] not in (1, 3, 4)):
        raise ArgumentError(f"{name} is {array.shape}, and must be X x Y x Z, or that by 3 or 4")
    voxels = array.swapaxes(0, 2).copy()
    scaling = [voxel_size * (i % 5 == 0) for i in range(12)]
    return filled(
        _abi.Grid,
        values=voxels.ctypes.data_as(_abi.Floats),
        components=array.shape[3] if array.ndim == 4 else 1,
        resolution=array.shape[:3],
        transform=floats("voxel_size", scaling).ctypes.data_as(_abi.Floats),
    )


def add_volume(
    state: SceneState, grids: Grids, voxel_size: float, material: Shader | None
) -> Geometry:
    is_file = isinstance(grids, (str, os.PathLike))
    arrays = grids if isinstance(grids, Mapping) else {}
    if not is_file and not arrays:
        raise ArgumentError("a volume needs a .vdb file, or a mapping from names to arrays")
    described = {
        text(name): dense_grid(name, values, voxel_size) for name, values in arrays.items()
    }
    shader = None if material is None else item_of(material, state)
    volume = filled(_abi.Volume, file=grids if is_file else None, shader=shader)
    item = state.call(library.cleave_add_volume, volume)
    for name, grid in described.items():
        state.call(library.cleave_set_grid, item, name, grid)
    return Geometry(state, item)
