# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs in Blender: ... -- ZIP SCENE...

Installs the extension as a user would. Then saves each of tests/blender's scenes as SCENE.blend in
the current folder, and renders it to SCENE-ENGINE.exr with both engines."""

import sys
import tempfile
from pathlib import Path

import bpy

SOURCES = Path(__file__).resolve().parents[2] / "blender"
sys.dont_write_bytecode = True
sys.path[:0] = [str(SOURCES), str(SOURCES.parents[1] / "blender")]  # Some scenes use its helpers.


def render(name: str, engine: str) -> None:
    settings = bpy.context.scene.render
    settings.engine, settings.filepath = engine, str(Path(f"{name}-{engine}.exr").absolute())
    settings.image_settings.file_format, settings.image_settings.color_mode = "OPEN_EXR", "RGBA"
    bpy.ops.render.render(write_still=True)


def main(extension: str, *names: str) -> None:
    for module in (
        *sorted(SOURCES.glob("scenes_*.py")),
        SOURCES / "special.py",
    ):
        __import__(module.stem)
    tempfile.tempdir = str(Path("temporary ü").absolute())
    studio = __import__("studio")
    bpy.ops.extensions.package_install_files(
        filepath=str(Path(extension).absolute()), repo="user_default", enable_on_install=False
    )
    for name in names:
        studio.reset()
        bpy.ops.preferences.addon_enable(module="bl_ext.user_default.cleave")
        studio.SCENES[name]()
        bpy.ops.wm.save_as_mainfile(filepath=str(Path(f"{name}.blend").absolute()))
        for engine in ("CLEAVE", "CYCLES"):
            render(name, engine)


if __name__ == "__main__":
    main(*sys.argv[sys.argv.index("--") + 1 :])
