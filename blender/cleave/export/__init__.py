# SPDX-License-Identifier: GPL-3.0-or-later
"""Writes an evaluated Blender scene as a Cleave scene."""

from collections.abc import Callable
from pathlib import Path

from bpy.types import Depsgraph, RenderEngine

from .camera import TYPES, camera_element, frustum_of
from .compatibility import warn_of_missing_properties
from .culling import culling_of
from .differences import unsupported
from .motion import sample_motion
from .objects import ObjectExporter
from .settings import settings_elements
from .shaders import ShaderExporter
from .stereo import Eye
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
    eye = Eye(engine, scene)
    camera = eye.camera(scene)
    if camera.data.type not in TYPES:
        raise ExportError(f'The camera "{camera.name}" is of a kind that is not supported')
    with sample_motion(engine, depsgraph, camera, eye) as motion:
        for problem in unsupported(depsgraph):
            writer.warn(problem)
        shaders = ShaderExporter(depsgraph, writer)
        scene, camera = depsgraph.scene_eval, camera.evaluated_get(depsgraph)
        writer.write(camera_element(scene, camera, motion, eye))
        for element in settings_elements(depsgraph, shaders, motion.blurs):
            writer.write(eye.with_own_noise(element))
        culling = culling_of(scene, frustum_of(scene, camera))
        ObjectExporter(depsgraph, writer, shaders, motion).write(culling)
    warn_of_missing_properties(writer.warn)
