# SPDX-License-Identifier: GPL-3.0-or-later
"""What Blender calls for F12, animations, previews and the rendered viewport."""

import os
import sys

import bpy
from bpy.types import Context, Depsgraph, Object, Scene, ViewLayer

from .bake import bake
from .display import Display
from .export import ExportError
from .final_render import DenoiserError, FrameRender, Job
from .passes import enabled_passes
from .preferences import ENGINE_ID
from .program import ProgramError

FARM_FLAGS = {"-f", "--render-frame", "-a", "--render-anim"}


def _is_farm_job() -> bool:
    return bool(bpy.app.background and FARM_FLAGS & set(sys.argv))


def _end_farm_job(message: str) -> None:
    """Farms go by the exit status, which Blender leaves at zero when an engine fails."""
    print(f"Cleave: {message}", file=sys.stderr, flush=True)
    os._exit(1)


class CleaveEngine(bpy.types.RenderEngine):
    bl_idname = ENGINE_ID
    bl_label = "Cleave"
    bl_use_shading_nodes_custom = False
    bl_use_eevee_viewport = True
    bl_use_preview = True
    bl_use_spherical_stereo = True  # Or the camera's panel hides the option.
    bl_use_custom_freestyle = True  # Or EEVEE draws the strokes, and crashes without a GPU.

    _display: Display | None = None
    images_baked = 0

    def render(self, depsgraph: Depsgraph) -> None:
        try:
            FrameRender(self, depsgraph).render()
        except DenoiserError as failure:
            # After an error Blender would not save the frame.
            self.report({"WARNING"}, message := str(failure))
            if Job.current:
                Job.current.failure = message
            elif _is_farm_job():
                bpy.app.handlers.render_write.append(lambda *_: _end_farm_job(message))
        except (ExportError, ProgramError, OSError) as failure:
            self._fail(str(failure))
        except Exception as failure:
            sys.excepthook(type(failure), failure, failure.__traceback__)
            self._fail(f"The add-on failed: {failure!r}")

    def view_update(self, context: Context, depsgraph: Depsgraph) -> None:
        self._display = self._display or Display(self)
        self._display.viewport.note_edits(depsgraph)
        self._display.advance(self, context, depsgraph)

    def view_draw(self, context: Context, depsgraph: Depsgraph) -> None:
        self._display = self._display or Display(self)
        self._display.advance(self, context, depsgraph)
        self._display.draw()

    def bake(
        self, depsgraph: Depsgraph, ob: Object, kind: str, filters: int, width: int, height: int
    ) -> None:
        try:
            bake(self, depsgraph, ob, kind, filters, (width, height))
        except (ProgramError, OSError) as failure:
            self._fail(str(failure))

    def update_render_passes(self, scene: Scene = None, renderlayer: ViewLayer = None) -> None:
        self.register_pass(scene, renderlayer, "Combined", 4, "RGBA", "COLOR")
        for wanted in enabled_passes(scene, renderlayer):
            channels = wanted.channels
            self.register_pass(
                scene, renderlayer, wanted.name, len(channels), channels, wanted.type
            )

    def _fail(self, message: str) -> None:
        self.error_set(message)
        self.report({"ERROR"}, message)
        if _is_farm_job():
            _end_farm_job(message)
