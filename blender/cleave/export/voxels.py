# SPDX-License-Identifier: GPL-3.0-or-later
"""Turns dense voxels, and the grids that Blender's own OpenVDB reads, into sparse leaves."""

import itertools
import math
import os
from pathlib import Path
from typing import Any

import numpy as np

from .colors import bundled
from .writer import Array, Settings

LEAF = 8  # Voxels along its side.
BLOCK = 128  # Likewise, of what is copied out of a grid at once.
# Python sees a grid only as a dense box, which may have this many voxels, or this many times those
# that are active in its leaves. A vast tile would otherwise fill the memory.
ALWAYS_COPIED, MAX_DILUTION = 1 << 28, 256


def leaves(voxels: Array, background: Array) -> tuple[Array, Array]:
    """The origins and the values of the leaves that hold more than the background. The axes of
    `voxels` are z, y, x and the component."""
    counts = [math.ceil(side / LEAF) for side in voxels.shape[:3]]
    padded = np.empty((*(count * LEAF for count in counts), voxels.shape[3]), np.float32)
    padded[:] = background
    padded[tuple(map(slice, voxels.shape[:3]))] = voxels
    split = padded.reshape(counts[0], LEAF, counts[1], LEAF, counts[2], LEAF, -1)
    cubes = split.transpose(0, 2, 4, 1, 3, 5, 6)
    is_used = (cubes != background).any(axis=(3, 4, 5, 6))
    return (np.argwhere(is_used)[:, ::-1] * LEAF).astype(np.float32), cubes[is_used]


class DamagedFileError(Exception):
    pass


def _is_whole(path: str) -> bool:
    """Whether it has all that its table of contents promises. OpenVDB reads on past the end."""
    size = Path(path).stat().st_size
    with Path(path).open("rb") as file:

        def number(length: int) -> int:
            return int.from_bytes(file.read(length), "little")

        def skip_texts(count: int) -> None:
            for _ in range(count):
                file.seek(number(4), os.SEEK_CUR)

        file.seek(20)  # Past the versions.
        if not number(1):  # A stream has no offsets.
            return True
        file.seek(36, os.SEEK_CUR)  # A UUID.
        skip_texts(3 * number(4))  # The metadata's names, types and values.
        for _ in range(number(4)):
            skip_texts(3)  # A grid's name, type and parent.
            _, _, end = number(8), number(8), number(8)
            if not file.tell() <= end <= size:
                return False
            file.seek(end)
    return True


def _read(path: str, name: str) -> Any:  # noqa: ANN401
    """None if this Blender has no OpenVDB for Python, or that has no such type of grid. Blender
    has read the file's table of contents."""
    if not (openvdb := bundled("openvdb") or bundled("pyopenvdb")):
        return None
    try:
        if _is_whole(path):
            return openvdb.read(path, name)
    except TypeError:
        return None
    except (RuntimeError, OSError, LookupError, ValueError, MemoryError) as failure:
        raise DamagedFileError from failure
    raise DamagedFileError


def copied_grid(path: str, name: str) -> Settings | None:
    """A grid of a .vdb file as the attributes of a <grid>; None if Python cannot copy it."""
    if (grid := _read(path, name)) is None or not grid.transform.isLinear:
        return None
    background = np.array(grid.background, np.float32).reshape(-1)
    first, last = grid.evalActiveVoxelBoundingBox()
    spans = [
        range(low - low % LEAF, high + 1, BLOCK) for low, high in zip(first, last, strict=True)
    ]
    if math.prod(map(len, spans)) * BLOCK**3 > max(
        ALWAYS_COPIED, MAX_DILUTION * grid.activeLeafVoxelCount()
    ):
        return None
    origins, values = [np.empty(0, np.float32)], [np.empty(0, np.float32)]
    for corner in itertools.product(*spans):
        size = [min(high + 1 - low, BLOCK) for low, high in zip(corner, last, strict=True)]
        block = np.empty((*size, len(background)), np.float32)
        grid.copyToArray(block if len(background) > 1 else block[..., 0], corner)
        places, cubes = leaves(block.transpose(2, 1, 0, 3), background)
        origins.append((places + np.array(corner, np.float32)).ravel())
        values.append(cubes.ravel())
    return {
        "components": len(background),
        "background": background.tolist(),
        "origins": np.concatenate(origins),
        "values": np.concatenate(values),
    }
