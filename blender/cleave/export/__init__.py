# SPDX-License-Identifier: GPL-3.0-or-later
"""Writes an evaluated Blender scene as a Cleave scene."""

from collections.abc import Callable
from pathlib import Path

from bpy.types import Depsgraph, RenderEngine

from .camera import TYPES, camera_element
from .compatibility import warn_of_missing_properties
from .differences import unsupported
from .motion import sample_motion
from .objects import ObjectExporter
from .settings import settings_elements
from .shaders import ShaderExporter
from .writer import Writer, open_writer

NO_CYCLES = "Cleave uses Cycles' settings, so the Cycles add-on must be enabled"


class ExportError(Exception):
    """The scene cannot be rendered; the message is for the user."""


def export_scene(
    engine: RenderEngine, depsgraph: Depsgraph, path: Path, warn: Callable[[str], None]
) -> None:
    """Write `path`, and its arrays beside it."""
    with open_writer(path, warn) as writer:
        write_scene(engine, depsgraph, writer)


def write_scene(engine: RenderEngine, depsgraph: Depsgraph, writer: Writer) -> None:
    """Only a render engine may move a scene in time."""
    scene = depsgraph.scene_eval
    if not hasattr(scene, "cycles"):
        raise ExportError(NO_CYCLES)
    if not scene.camera or scene.camera.type != "CAMERA" or scene.camera.data.type not in TYPES:
        raise ExportError("The scene needs a perspective, orthographic or panoramic camera")
    camera = scene.camera.original
    with sample_motion(engine, depsgraph, camera) as motion:
        for problem in unsupported(depsgraph):
            writer.warn(problem)
        shaders = ShaderExporter(depsgraph, writer)
        writer.write(camera_element(depsgraph.scene_eval, camera.evaluated_get(depsgraph), motion))
        for element in settings_elements(depsgraph, shaders, motion.blurs):
            writer.write(element)
        ObjectExporter(depsgraph, writer, shaders, motion).write()
    warn_of_missing_properties(writer.warn)
