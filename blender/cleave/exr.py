# SPDX-License-Identifier: GPL-3.0-or-later
"""Reads the renderer's own EXR files: floats, in scanlines that are deflated sixteen at a time.
Blender's loader takes only files whose channels are named after its view layers."""

import re
import struct
import zlib
from pathlib import Path

import numpy as np

from .export.writer import Array

BLOCK_ROWS = 16
ATTRIBUTE = re.compile(rb"([^\0]+)\0([^\0]+)\0(.{4})", re.DOTALL)  # Its name, type and size.
CHANNEL = re.compile(rb"([^\0]+)\0.{16}", re.DOTALL)


def _unpack(block: bytes, size: int) -> Array:
    """Deflated blocks hold the differences of all the even bytes, and then of the odd ones."""
    if len(block) == size:
        return np.frombuffer(block, np.uint8)
    sums = np.cumsum(np.frombuffer(zlib.decompress(block), np.uint8), dtype=np.uint8)
    sums[1::2] ^= 128  # Each difference was stored plus 128, and two of those cancel.
    return np.asarray(sums.reshape(2, -1).T.ravel())


class ExrImage:
    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        header, at = {}, 8
        while found := ATTRIBUTE.match(data, at):
            at = found.end() + int.from_bytes(found[3], "little")
            header[found[1]] = data[found.end() : at]
        names = [name.decode(errors="replace") for name in CHANNEL.findall(header[b"channels"])]
        _, _, right, bottom = struct.unpack("<4i", header[b"dataWindow"])
        rows = np.empty((bottom + 1, len(names), right + 1), np.float32)
        for offset in np.frombuffer(data, "<u8", bottom // BLOCK_ROWS + 1, at + 1).tolist():
            top, size = struct.unpack_from("<2i", data, offset)
            block = rows[top : top + BLOCK_ROWS].reshape(-1).view(np.uint8)
            block[:] = _unpack(data[offset + 8 : offset + 8 + size], len(block))
        # From the bottom up, as Blender has them.
        self.channels: dict[str, Array] = {name: rows[::-1, i] for i, name in enumerate(names)}
