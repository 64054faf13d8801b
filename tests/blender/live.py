# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs in Blender, without a window: ... -- CHECK

Each check drives the viewport's logic or an animation, and fails by an assertion."""

import sys
from pathlib import Path

import bpy

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path[:0] = [str(HERE), str(HERE.parents[1] / "blender")]

import live_frames  # noqa: E402
import live_viewport  # noqa: E402
from cleave.export import object_geometry, objects  # noqa: E402
from cleave.server import Server  # noqa: E402
from live_rig import (  # noqa: E402
    note_request,
    servers,
    spy,
    work,
)
from studio import assign, reset  # noqa: E402

import cleave  # noqa: E402


def main(check: str) -> None:
    cleave.register()
    reset()
    scene = bpy.context.scene
    assign(scene.render, engine="CLEAVE")
    assign(scene.render.image_settings, file_format="OPEN_EXR", color_mode="RGBA")
    assign(scene.cycles, preview_samples=2, use_preview_adaptive_sampling=False)
    spy(Server, "__init__", lambda server, *_: servers.append(server))
    spy(Server, "send", note_request)
    spy(objects.ObjectExporter, "write", lambda *_: work.append("walk"))
    spy(object_geometry, "geometry_element", lambda ob, *_: work.append(ob.name))
    (vars(live_viewport) | vars(live_frames))[check]()
    cleave.unregister()
    print("The check has passed")


main(sys.argv[-1])
