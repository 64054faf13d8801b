# SPDX-License-Identifier: GPL-3.0-or-later
"""F12: exports the view layer, runs the renderer, and shows its picture as it refines."""

import os
import re
import signal
import sys
import tempfile
from pathlib import Path

import bpy
from bpy.types import Depsgraph, RenderResult, Scene, ViewLayer

from .export import ExportError, export_scene
from .export.camera import picture_spans
from .passes import enabled_passes, fill_result, matte_stamps
from .picture import Picture
from .preferences import ENGINE_ID, chosen_device, chosen_program
from .program import Child, ProgramError, denoiser_environment

LOOK_SECONDS = 0.1
PROGRESS = re.compile(r"\s*(\d+)%")
WARNING, ERROR = "cleave: warning: ", "cleave: "
FARM_FLAGS = {"-f", "--render-frame", "-a", "--render-anim"}


def _flags(scene: Scene) -> list[str]:
    flags = ["--device", chosen_device()] if chosen_device() else []
    if scene.cycles.time_limit:
        flags += ["--time-limit", str(scene.cycles.time_limit)]
    if scene.render.threads_mode == "FIXED":
        flags += ["--threads", str(scene.render.threads)]
    return flags


class CleaveEngine(bpy.types.RenderEngine):
    bl_idname = ENGINE_ID
    bl_label = "Cleave"
    bl_use_shading_nodes_custom = False
    bl_use_eevee_viewport = True

    def render(self, depsgraph: Depsgraph) -> None:
        try:
            with tempfile.TemporaryDirectory(prefix="cleave-") as folder:
                self._render(depsgraph, Path(folder))
        except (ExportError, ProgramError, OSError) as failure:
            self._fail(str(failure))
        except Exception as failure:
            sys.excepthook(type(failure), failure, failure.__traceback__)
            self._fail(f"The add-on failed: {failure!r}")

    def update_render_passes(self, scene: Scene = None, renderlayer: ViewLayer = None) -> None:
        self.register_pass(scene, renderlayer, "Combined", 4, "RGBA", "COLOR")
        for wanted in enabled_passes(renderlayer):
            channels = wanted.channels
            self.register_pass(
                scene, renderlayer, wanted.name, len(channels), channels, wanted.type
            )

    def _add_passes(self, view_layer: ViewLayer) -> list[str]:
        """Gives the flags that ask for them."""
        passes = list(enabled_passes(view_layer))
        for wanted in passes:
            self.add_pass(wanted.name, len(wanted.channels), wanted.channels, layer=view_layer.name)
        return ["--passes", ",".join(sorted({wanted.key for wanted in passes}))] if passes else []

    def _fail(self, message: str) -> None:
        self.error_set(message)
        self.report({"ERROR"}, message)
        if bpy.app.background and FARM_FLAGS & set(sys.argv):
            # Farms go by the exit status, which Blender leaves at zero when an engine fails.
            print(f"Cleave: {message}", file=sys.stderr, flush=True)
            os._exit(1)

    def _warn(self, message: str) -> None:
        self.report({"WARNING"}, message)

    def _render(self, depsgraph: Depsgraph, folder: Path) -> None:
        scene_file, picture = folder / "scene.xml", folder / "picture.exr"
        command = [chosen_program(), str(scene_file)]
        self.update_stats("", "Exporting")
        export_scene(self, depsgraph, scene_file, self._warn)
        command += ["--output", str(picture), *_flags(depsgraph.scene_eval)]
        command += self._add_passes(depsgraph.view_layer)
        environment = None
        if depsgraph.scene.cycles.use_denoising and depsgraph.view_layer.cycles.use_denoising:
            if environment := denoiser_environment():
                command.append("--denoise")
            else:
                self._warn("This Blender has no Open Image Denoise, so the picture stays noisy")
        preview = folder / "preview.exr"
        if not bpy.app.background:
            command += ["--preview", str(preview)]
        across, up = picture_spans(depsgraph.scene_eval)
        result = self.begin_result(0, 0, across.size, up.size, layer=depsgraph.view_layer.name)
        try:
            with Child(command, environment) as child:
                self._follow(child, preview, result)
        finally:
            if picture.exists():  # Also after Esc, or when only denoising failed.
                final = Picture(picture)
                fill_result(result, final)
                for key, text in matte_stamps(final, depsgraph.view_layer):
                    self.get_result().stamp_data_add_field(key, text)
            self.end_result(result)

    def _follow(self, child: Child, preview: Path, result: RenderResult) -> None:
        errors = []
        for line in child.lines(LOOK_SECONDS):
            if self.test_break():
                return
            if line.startswith(WARNING):
                self._warn(line.removeprefix(WARNING))
            elif line.startswith(ERROR):
                errors.append(line.removeprefix(ERROR))
            elif line:
                self.update_stats("", line)
            if progress := PROGRESS.match(line):
                self.update_progress(int(progress[1]) / 100)
            if preview.exists():
                fill_result(result, Picture(preview.replace(preview.with_stem("shown"))))
                self.update_result(result)
        status = child.wait()
        if status < 0:
            raise ProgramError(f"The renderer crashed: {signal.strsignal(-status)}")
        if status:
            raise ProgramError("\n".join(errors) or f"The renderer ended with status {status}")
