# SPDX-License-Identifier: GPL-3.0-or-later
"""Follows Blender's Texture Cache settings, and finds the .tx files that it has generated.

Such a file is named after its picture and a hash of how that is read. As in Cycles, it counts only
while the picture is there and both were last changed in the same second."""

import glob
import hashlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Image, Scene

from .color_spaces import NO_TABLES, matrix_from_xyz
from .colors import bundled, working_space
from .compatibility import optional_property
from .image_files import ALPHA_TYPES, is_refused_tx, tile_path
from .writer import Settings

USUAL_FOLDER = "blender_tx"
VERSION_MARK = ".0-"
TIFF_NOTE = re.compile(r".*\(colorspace: (.*), xyz_to_scene_linear:([-+.\de_]+),")

# Each working space's matrix from XYZ, as the hash has it. It is taken from a file, since our own
# numbers might round the other way.
_matrix_texts: dict[str, str] = {}


def chosen_folder() -> str:
    """From the preferences. Unless it is absolute, it lies beside each picture."""
    paths = bpy.context.preferences.filepaths
    folder = str(optional_property(paths, "texture_cache_directory", ""))
    return os.path.normpath(bpy.path.abspath(folder)) if folder else ""


def _read_notes(tx: Path) -> tuple[str, str]:
    """The colour space of its picture, and its matrix; both are empty if it cannot be read."""
    oiio = bundled("OpenImageIO")
    if not oiio:
        return "", ""
    if not (file := oiio.ImageInput.open(str(tx))):
        oiio.geterror()  # Or it is printed at the end.
        return "", ""
    note = file.spec().get_string_attribute
    if in_tiff := TIFF_NOTE.match(note("DocumentName")):
        return in_tiff[1], in_tiff[2]
    return note("blender:SourceColorSpace"), note("blender:XYZToSceneLinear")


def _is_our_matrix(text: str) -> bool:
    try:
        rows = np.array(text.split("_"), float).reshape(3, 4)
    except ValueError:
        return False
    return np.allclose(rows[:, :3], matrix_from_xyz(), atol=2e-3)


def _matrix_text(picture: Path, folder: Path) -> str:
    space = working_space()
    if space not in _matrix_texts:
        files = (picture.parent / folder).glob(f"{glob.escape(picture.name)}{VERSION_MARK}*.tx")
        if text := next(filter(_is_our_matrix, (_read_notes(tx)[1] for tx in files)), ""):
            _matrix_texts[space] = text
    return _matrix_texts.get(space, "")


def _tx_path(image: Image, picture: Path, folder: Path) -> Path:
    space = image.colorspace_settings
    reading = {
        "xyz_to_scene_linear": _matrix_text(picture, folder),
        "colorspace": "data" if space.is_data else space.name,
        "alpha": ALPHA_TYPES[image.alpha_mode],
        "format": "plain",
    }
    if folder.is_absolute():
        is_related = picture.drive == folder.drive
        reading["filepath"] = os.path.relpath(picture, folder) if is_related else picture
    text = "".join(f"{name}:{value}" for name, value in reading.items())
    digest = hashlib.md5(os.fsencode(text), usedforsecurity=False).hexdigest().upper()
    return picture.parent / folder / f"{picture.name}{VERSION_MARK}{digest}.tx"


def _is_current(tx: Path, picture: Path) -> bool:
    try:
        is_same_age = int(tx.stat().st_mtime) == int(picture.stat().st_mtime)
    except OSError:
        return False
    return is_same_age and not is_refused_tx(tx.name)


def _tile_paths(image: Image, path: str) -> list[Path]:
    return [Path(tile_path(path, tile.number)) for tile in image.tiles]


def _current_files(image: Image, path: str) -> Iterator[tuple[Path, list[Path]]]:
    """Each folder that has a current file for every tile of the image, and those files."""
    if image.source not in ("FILE", "SEQUENCE", "TILED") or image.packed_files or image.is_dirty:
        return
    pictures = _tile_paths(image, path)
    for folder in map(Path, filter(None, (chosen_folder(), USUAL_FOLDER))):
        files = [_tx_path(image, picture, folder) for picture in pictures]
        if all(map(_is_current, files, pictures)):
            yield folder, files


def cache_switches(scene: Scene) -> tuple[bool, bool]:
    """Texture Cache, and its Auto Generate."""
    return (
        bool(optional_property(scene.render, "use_texture_cache", True)),
        bool(optional_property(scene.render, "use_auto_generate_texture_cache", False)),
    )


def _as_stored(image: Image, files: list[Path]) -> Settings:
    """Blender has applied alpha and every conversion, except that of sRGB's curve. It gives nothing
    unless Blender made all the files, and made them alike."""
    space, *others = {_read_notes(tx)[0] for tx in files}
    if others or not space:
        return {}
    return NO_TABLES | {
        "colorspace": space if space in ("data", "scene_linear_srgb") else "scene_linear",
        "alpha_type": ALPHA_TYPES[image.alpha_mode.replace("STRAIGHT", "PREMUL")],
    }


def tx_settings(scene: Scene, image: Image, path: str) -> Settings:
    """What makes an image node read Blender's files; nothing if it cannot. With Auto Generate the
    renderer makes tiles of its own, which it reads more cheaply."""
    is_on, generates = cache_switches(scene)
    if not is_on or bpy.app.version < (5, 2) or image.packed_files or image.is_dirty:
        return {}
    if path.endswith(".tx"):
        return _as_stored(image, _tile_paths(image, path))
    for folder, files in () if generates else _current_files(image, path):
        name = str(_tx_path(image, Path(path), folder))
        if files == _tile_paths(image, name) and (stored := _as_stored(image, files)):
            return stored | {"filename": name}
    return {}


def cache_mode(scene: Scene) -> str:
    """In an absolute folder the files of a UDIM set have no name in common, so the renderer makes
    its own tiles for them. Any other .tx file calls for mip levels by itself."""
    is_on, generates = cache_switches(scene)
    if not is_on or generates:
        return "on" if is_on else "off"
    has_sets = Path(chosen_folder()).is_absolute() and any(
        any(_current_files(image, bpy.path.abspath(image.filepath, library=image.library)))
        for image in bpy.data.images
        if image.source == "TILED" and image.users
    )
    return "on" if has_sets else "auto"
