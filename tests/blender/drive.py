# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs in Blender: ... -- SCENE TARGET...

Builds one scene and makes each target in the current folder. A target is an engine, which renders
ENGINE.exr, or "blend" or "xml", which save and export the scene, or "bakes"; or "check" for the
Check Scene button, "frames" for an animation of three, or "killed" for a render cut short;
or the name of a USD or Alembic file."""

import signal
import sys
from pathlib import Path

import bpy

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path[:0] = [str(HERE), str(HERE.parents[1] / "blender")]


def _die_while_rendering(status: str, *_: object) -> None:
    if "Sample" in status:
        signal.raise_signal(signal.SIGKILL)


def make(target: str) -> None:
    scene = bpy.context.scene
    if target == "blend":
        bpy.ops.wm.save_as_mainfile(filepath=str(Path("scene.blend").absolute()))
    elif target == "xml":
        bpy.ops.export_scene.cleave(filepath=str(Path("scene.xml").absolute()))
    elif target.endswith((".usda", ".usdz")):
        bpy.ops.wm.usd_export(filepath=str(Path(target).absolute()), export_animation=True)
    elif target.endswith(".abc"):
        bpy.ops.wm.alembic_export(filepath=str(Path(target).absolute()), as_background_job=False)
    elif target == "bakes":
        __import__("bakes").bake_all()
    elif target == "check":
        bpy.ops.cleave.check_scene()
    elif target == "frames":
        scene.render.engine, scene.render.filepath = "CLEAVE", str(Path("frame#").absolute())
        scene.frame_end = 3
        bpy.ops.render.render(animation=True)
    elif target == "killed":
        bpy.app.handlers.render_stats.append(_die_while_rendering)
        make("CLEAVE")
    else:
        scene.render.engine = target
        settings = scene.render.image_settings
        if settings.file_format != "OPEN_EXR_MULTILAYER":
            settings.file_format, settings.color_mode = "OPEN_EXR", "RGBA"
        scene.render.filepath = str(Path(f"{target}.exr").absolute())
        bpy.ops.render.render(write_still=True)


def main(name: str, *targets: str) -> None:
    others = (HERE / f"{stem}.py" for stem in ("special", "bakes", "pictures"))
    for module in (*sorted(HERE.glob("scenes_*.py")), *others):
        __import__(module.stem)
    __import__("cleave").register()
    studio = __import__("studio")
    studio.reset()
    studio.SCENES[name]()
    try:
        for target in targets:
            if not target.startswith("-"):
                make(target)
    finally:
        __import__("cleave").unregister()  # Or bpy 4.2 crashes as it ends.


main(*sys.argv[sys.argv.index("--") + 1 :])
