# SPDX-License-Identifier: GPL-3.0-or-later
"""Tells the picture files that the renderer reads from those that Blender must decode for it.

A header shows an unusual kind of file. Damage shows only in decoding, which would be too slow to do
twice, so the add-on learns of that from the renderer's refusal."""

import re
from pathlib import Path

import bpy
from bpy.types import Image

from ..program import ProgramError
from .writer import id_number

ALPHA_TYPES = {
    "STRAIGHT": "unassociated",
    "PREMUL": "associated",
    "CHANNEL_PACKED": "channel_packed",
    "NONE": "ignore",
}
# How the formats begin that every build of the renderer reads.
QUICK_SIGNATURES = (b"\x89PNG", b"\xff\xd8", b"v/1\x01", b"#?", b"RIFF")
# And those that every OpenImageIO reads for it, from memory too. Nothing marks a TGA file.
BRIDGED_SIGNATURES = (b"II*", b"II+", b"MM\0", b"BM", b"DDS ", b"SDPX", b"XPDS")
HEADER_BYTES = 1 << 16
# An EXR file's compression, if it is newer than DWAB.
NEW_COMPRESSION = re.compile(rb"compression\0compression\0\x01\0\0\0[^\0-\x09]")
# Words of the renderer's messages.
UNDECODED = "it cannot be decoded"
NO_BRIDGE = "this needs OpenImageIO"
GENERATED_TX = re.compile(r"([^/\\]+\.\d+-[0-9A-F]{32}\.tx): ")

# Pictures by their numbers, Blender's .tx files by their names, and NO_BRIDGE. They last as long as
# this Blender runs, since doing without is only slower.
_refused: set[int | str] = set()


def tile_path(path: str, number: int) -> str:
    row, column = divmod(number - 1001, 10)
    return path.replace("<UDIM>", str(number)).replace("<UVTILE>", f"u{column + 1}_v{row + 1}")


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
    if start.startswith(BRIDGED_SIGNATURES) or path.lower().endswith(".tga"):
        return NO_BRIDGE in _refused and not start.startswith(QUICK_SIGNATURES)
    return not start.startswith(QUICK_SIGNATURES)


def is_refused_tx(name: str) -> bool:
    return name in _refused or NO_BRIDGE in _refused


def _is_named(image: Image, message: str) -> bool:
    """By its own name if it is embedded, or by its file's with any tile's or frame's number."""
    name = image.name.replace("<", "(") if image.packed_files else bpy.path.basename(image.filepath)
    parts = re.split(r"<UDIM>|<UVTILE>|\d+" if image.source != "FILE" else "<>", name)
    pattern = r"[\duv_]+".join(map(re.escape, parts))
    return bool(name and re.search(rf"[/:]{pattern}(\.\d+)?: ", message))


def _newly_refused(message: str) -> set[int | str]:
    named: set[int | str] = {id_number(i) for i in bpy.data.images if _is_named(i, message)}
    named.update(GENERATED_TX.findall(message))
    return (named | ({NO_BRIDGE} if NO_BRIDGE in message else set())) - _refused


def raise_if_refusal(warning: str) -> None:
    """The renderer would go on without a picture, but Blender has yet to try decoding it."""
    if UNDECODED in warning and _newly_refused(warning):
        raise ProgramError(warning)


def note_refusal(message: str) -> bool:
    """Whether the renderer's error is about a picture that the next export will decode for it."""
    new = _newly_refused(message)
    _refused.update(new)
    return bool(new)
