# SPDX-License-Identifier: GPL-3.0-or-later
"""Tells the picture files that the renderer reads from those that Blender must decode for it.

A header shows an unusual kind of file. Damage shows only in decoding, which would be too slow to do
twice, so the add-on learns of that from the renderer's refusal."""

import re
from pathlib import Path

import bpy
from bpy.types import Image

from .colors import read_header
from .writer import id_number

# How the formats that the renderer reads begin. Nothing marks a TGA file.
TIFF_SIGNATURES = (b"II*", b"II+", b"MM\0")
SIGNATURES = (b"\x89PNG", b"\xff\xd8", b"v/1\x01", b"#?", b"RIFF", b"BM", *TIFF_SIGNATURES)
HEADER_BYTES = 1 << 16
# An EXR file's compression, if it is newer than DWAB.
NEW_COMPRESSION = re.compile(rb"compression\0compression\0\x01\0\0\0[^\0-\x09]")
USUAL_SAMPLES = ("uint8", "uint16", "half", "float")

_refused: set[int] = set()  # For as long as this Blender runs: decoding here is only slower.


def tile_path(path: str, number: int) -> str:
    row, column = divmod(number - 1001, 10)
    return path.replace("<UDIM>", str(number)).replace("<UVTILE>", f"u{column + 1}_v{row + 1}")


def _is_unusual_tiff(path: str) -> bool:
    spec = read_header(path)
    return bool(spec) and (
        str(spec.format) not in USUAL_SAMPLES or spec.getattribute("tiff:ColorSpace") == "CMYK"
    )


def needs_decoding(image: Image, path: str) -> bool:
    """Whether it is there, but the renderer does not read it."""
    first = tile_path(path, image.tiles[0].number)
    if image.packed_files:
        start = image.packed_files[0].packed_file.data[:HEADER_BYTES]
    else:
        try:
            with Path(first).open("rb") as file:
                start = file.read(HEADER_BYTES)
        except OSError:
            return False
    if id_number(image) in _refused or NEW_COMPRESSION.search(start):
        return True
    if start.startswith(TIFF_SIGNATURES) and not image.packed_files:
        return _is_unusual_tiff(first)
    return not start.startswith(SIGNATURES) and not path.lower().endswith(".tga")


def _is_named(image: Image, message: str) -> bool:
    """By its own name if it is embedded, or by its file's with any tile's or frame's number."""
    name = image.name.replace("<", "(") if image.packed_files else bpy.path.basename(image.filepath)
    parts = re.split(r"<UDIM>|<UVTILE>|\d+" if image.source != "FILE" else "<>", name)
    pattern = r"[\duv_]+".join(map(re.escape, parts))
    return bool(name and re.search(rf"[/:]{pattern}(\.\d+)?: ", message))


def note_refusal(message: str) -> bool:
    """Whether the renderer's error is about a picture that the next export will decode for it."""
    named = {id_number(image) for image in bpy.data.images if _is_named(image, message)}
    is_new = not named <= _refused
    _refused.update(named)
    return is_new
