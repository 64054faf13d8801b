# SPDX-License-Identifier: GPL-3.0-or-later
"""Lists what will differ from Cycles' picture, without rendering: the Check Scene button."""

import re
import subprocess
import tempfile
import textwrap
from pathlib import Path

import bpy
from bpy.types import Context, Scene, ViewLayer

from .export import ExportError
from .export.differences import known_differences
from .file_export import export_file
from .preferences import ENGINE_ID, chosen_program
from .program import ProgramError
from .system import NO_WINDOW

LETTER_PIXELS = 7

_findings: dict[str, list[str]] = {}  # Of the last check of each scene, by its name.


def used_layers(scene: Scene) -> list[ViewLayer]:
    return [layer for layer in scene.view_layers if layer.use] or [scene.view_layers[0]]


def differences_of(scene: Scene, folder: Path) -> list[str]:
    """The warnings of each view layer's export, and the differences that are meant. The first
    layer's export is left in the folder as scene.xml."""
    lines: list[str] = []
    for layer in reversed(used_layers(scene)):
        # Blender draws strokes itself, so they are missing only from a file.
        export_file(scene, layer, folder / "scene.xml", lines.append, is_whole_picture=False)
    return list(dict.fromkeys([*lines, *known_differences(scene)]))


def _renderers_warnings(path: Path) -> list[str]:
    """Only preparing the scene shows what is wrong with its pictures."""
    command = [chosen_program(), "info", str(path), "--device", "cpu"]
    done = subprocess.run(command, capture_output=True, check=False, creationflags=NO_WINDOW)
    origin = rf"^cleave: (warning: )?({re.escape(str(path))}:\d+: )?"
    return [re.sub(origin, "", line) for line in done.stderr.decode(errors="replace").splitlines()]


class CheckScene(bpy.types.Operator):
    """List what Cleave will render differently from Cycles in this frame"""

    bl_idname = "cleave.check_scene"
    bl_label = "Check Scene"

    def execute(self, context: Context) -> set[str]:
        try:
            with tempfile.TemporaryDirectory(prefix="cleave-") as folder:
                lines = differences_of(context.scene, Path(folder))
                lines += _renderers_warnings(Path(folder) / "scene.xml")
        except (ExportError, ProgramError, OSError) as failure:
            self.report({"ERROR"}, str(failure))
            return {"CANCELLED"}
        _findings[context.scene.name_full] = lines
        for line in lines:
            self.report({"WARNING"}, line)
        return {"FINISHED"}


class CheckPanel(bpy.types.Panel):
    bl_idname = "RENDER_PT_cleave_check"
    bl_label = "Differences from Cycles"
    bl_space_type, bl_region_type, bl_context = "PROPERTIES", "WINDOW", "render"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return bool(context.engine == ENGINE_ID)

    def draw(self, context: Context) -> None:
        self.layout.operator(CheckScene.bl_idname, icon="VIEWZOOM")
        findings = _findings.get(context.scene.name_full)
        if findings == []:
            self.layout.label(text="The last check found nothing", icon="CHECKMARK")
        letters = context.region.width / (
            LETTER_PIXELS * (context.preferences.system.ui_scale or 1)
        )
        for finding in findings or ():
            column = self.layout.column(align=True)
            for index, line in enumerate(textwrap.wrap(finding, max(int(letters) - 8, 20))):
                column.label(text=line, icon="BLANK1" if index else "ERROR")
