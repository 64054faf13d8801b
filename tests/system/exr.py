"""A reader of scanline OpenEXR files that shares no code with the program under test."""

import io
import struct
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.float64]

SAMPLE_TYPES = {0: "<u4", 1: "<f2", 2: "<f4"}
ROWS_IN_A_CHUNK = {0: 1, 2: 1, 3: 16}  # By compression: none, ZIPS, ZIP.


@dataclass
class Exr:
    channels: dict[str, Pixels]  # Each is (height, width), from the top.
    texts: dict[str, str]  # The header's string attributes.

    def stack(self, *names: str) -> Pixels:
        return np.stack([self.channels[name] for name in names], axis=-1)

    @property
    def rgb(self) -> Pixels:
        return self.stack(*"RGB")

    @property
    def rgba(self) -> Pixels:
        alpha = self.channels.get("A", np.ones_like(self.channels["R"]))
        return np.dstack([self.rgb, alpha])


def _name(stream: io.BytesIO) -> str:
    return b"".join(iter(lambda: stream.read(1).strip(b"\0"), b"")).decode()


def _integer(stream: io.BytesIO) -> int:
    return int.from_bytes(stream.read(4), "little", signed=True)


def _inflate(packed: bytes) -> bytes:
    """Undo ZIP's three steps: deflate, differences of bytes, and even bytes before odd ones."""
    steps = np.frombuffer(zlib.decompress(packed), np.uint8).astype(np.int64)
    steps[1:] -= 128
    even, odd = np.split(steps.cumsum().astype(np.uint8), 2)
    return np.column_stack([even, odd]).tobytes()


def read_exr(path: Path) -> Exr:
    stream = io.BytesIO(path.read_bytes())
    assert stream.read(8)[:5] == b"v/1\x01\x02", f"{path} is not an OpenEXR file"
    attributes: dict[str, bytes] = {}
    texts = {}
    while name := _name(stream):
        kind = _name(stream)
        attributes[name] = stream.read(_integer(stream))
        if kind == "string":
            texts[name] = attributes[name].decode()

    left, top, right, bottom = struct.unpack("<4i", attributes["dataWindow"])
    width, height = right - left + 1, bottom - top + 1
    channel_list = io.BytesIO(attributes["channels"])
    layout = []
    while name := _name(channel_list):
        layout.append((name, SAMPLE_TYPES[channel_list.read(16)[0]], (width,)))
    row_type = np.dtype(layout)

    chunk_rows = ROWS_IN_A_CHUNK[attributes["compression"][0]]
    offsets = [int.from_bytes(stream.read(8), "little") for _ in range(0, height, chunk_rows)]
    rows = np.empty(height, row_type)
    for offset in offsets:
        stream.seek(offset)
        first = _integer(stream) - top
        chunk = stream.read(_integer(stream))
        target = rows[first : first + chunk_rows]
        target[:] = np.frombuffer(
            chunk if len(chunk) == target.nbytes else _inflate(chunk), row_type
        )
    return Exr({name: rows[name].astype(np.float64) for name, _, _ in layout}, texts)
