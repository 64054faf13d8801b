# SPDX-License-Identifier: GPL-3.0-or-later
"""A viewport without a window, and records of what the add-on reads and sends."""

import re
import time
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import bpy
import numpy as np
from cleave.server import Server
from cleave.viewport import Viewport
from studio import assign

WIDTH, HEIGHT = 96, 72
PATIENCE_SECONDS = 300

sent: list[list[str]] = []  # The tags in the root of each update.
work: list[str] = []  # "walk", and the name of each object whose geometry was read.
servers: list[Server] = []


def spy(owner: Any, name: str, note: Callable[..., Any]) -> None:
    real = getattr(owner, name)

    def noted(*arguments: Any) -> Any:
        note(*arguments)
        return real(*arguments)

    setattr(owner, name, noted)


def note_request(_server: Server, verb: str, *words: str) -> None:
    if verb == "update":
        tags = re.findall(r"^<(\w+)", Path(words[0]).read_text(), re.MULTILINE)
        sent.append([tag for tag in tags if tag not in ("cycles", "keep")])


class Pane:
    """A viewport that looks from the scene's camera, with Blender's calls made by hand."""

    def __init__(self) -> None:
        self.warnings: list[str] = []
        self.viewport = Viewport(self.warnings.append)
        area = next(area for area in bpy.context.screen.areas if area.type == "VIEW_3D")
        area.spaces[0].shading.type = "RENDERED"
        self.context = SimpleNamespace(
            space_data=area.spaces[0],
            scene=bpy.context.scene,
            region=SimpleNamespace(width=WIDTH, height=HEIGHT),
            region_data=SimpleNamespace(view_perspective="CAMERA"),
        )
        self.handlers = (bpy.app.handlers.depsgraph_update_post, bpy.app.handlers.frame_change_post)
        for handlers in self.handlers:
            handlers.append(self.note)

    def note(self, _scene: Any, depsgraph: Any) -> None:
        self.viewport.note_edits(depsgraph)

    def step(self) -> None:
        depsgraph, camera = bpy.context.evaluated_depsgraph_get(), bpy.context.scene.camera
        window = camera.calc_matrix_camera(depsgraph, x=WIDTH, y=HEIGHT)
        assign(self.context.region_data, window_matrix=window)
        assign(self.context.region_data, view_matrix=camera.matrix_world.inverted())
        self.viewport.advance(self.context, depsgraph, 1)
        self.viewport.listen()

    def settle(self, status: str = "Rendering Done") -> Any:
        deadline = time.monotonic() + PATIENCE_SECONDS
        self.step()
        while not self.viewport.status.startswith(status):
            assert time.monotonic() < deadline and "Error" not in self.viewport.status, (
                self.warnings
            )
            time.sleep(0.002)
            self.step()
        return self.viewport.pixels and self.viewport.pixels.rgba

    def close(self) -> None:
        self.viewport.close()
        for handlers in self.handlers:
            handlers.remove(self.note)


def fresh_picture() -> Any:
    pane = Pane()
    picture = pane.settle()
    pane.close()
    return picture


def read_picture(path: str) -> Any:
    image = bpy.data.images.load(str(Path(path).absolute()))
    picture = np.array(image.pixels).reshape(image.size[1], image.size[0], 4)
    bpy.data.images.remove(image)
    return picture


def f12() -> Any:
    assign(bpy.context.scene.render, filepath=str(Path("still.exr").absolute()))
    bpy.ops.render.render(write_still=True)
    return read_picture("still.exr")


def key_frames(owner: Any, name: str, *values: Any) -> None:
    for frame, value in enumerate(values, 1):
        assign(owner, **{name: value}).keyframe_insert(name, frame=frame)
