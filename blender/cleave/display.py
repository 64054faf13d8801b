# SPDX-License-Identifier: GPL-3.0-or-later
"""Draws a viewport's picture in Blender's window, and wakes the window when there is a new one."""

import weakref
from typing import Any

import bpy
import gpu
from bpy.types import Context, Depsgraph, Header, RenderEngine
from gpu_extras.presets import draw_texture_2d

from .preferences import ENGINE_ID
from .server import Pixels
from .viewport import Viewport

POLL_SECONDS = 0.008

_displays: set["Display"] = set()


class Display:
    """It lives for as long as its engine, which Blender frees without a word."""

    def __init__(self, engine: RenderEngine) -> None:
        self._engine = weakref.ref(engine)
        self.viewport = Viewport(self._warn)
        self._warnings = 0
        self._shown: Pixels | None = None
        self._texture: Any = None
        _displays.add(self)
        bpy.app.timers.register(self._listen, persistent=True)

    def _live_engine(self) -> RenderEngine | None:
        engine = self._engine()
        try:
            return engine if engine and engine.as_pointer() else None
        except ReferenceError:
            return None

    def _warn(self, message: str) -> None:
        """Blender shows no reports of a viewport's engine."""
        print(f"Cleave: {message}", flush=True)
        self._warnings += 1

    def _show_status(self, engine: RenderEngine) -> None:
        note = f"Messages in the system console: {self._warnings}" if self._warnings else ""
        engine.update_stats(note, self.viewport.status)

    def _listen(self) -> float | None:
        engine = self._live_engine()
        if not engine or self not in _displays:
            self.close()
            return None
        if self.viewport.listen():
            self._show_status(engine)
            engine.tag_redraw()
        return POLL_SECONDS

    def advance(self, engine: RenderEngine, context: Context, depsgraph: Depsgraph) -> None:
        self.viewport.advance(context, depsgraph, engine.get_preview_pixel_size(depsgraph.scene))
        self._show_status(engine)

    def draw(self) -> None:
        """The picture stays linear: Blender applies the view transform to what was drawn."""
        pixels, view = self.viewport.pixels, self.viewport.view
        if not pixels or not view:
            return
        if pixels is not self._shown:
            height, width, _ = pixels.rgba.shape
            values = gpu.types.Buffer("FLOAT", pixels.rgba.size, pixels.rgba.ravel())
            self._texture = gpu.types.GPUTexture((width, height), format="RGBA16F", data=values)
            self._shown = pixels
        gpu.state.blend_set("ALPHA_PREMULT")
        corner = (view.across.begin, view.up.begin)
        draw_texture_2d(self._texture, corner, view.across.size, view.up.size)
        gpu.state.blend_set("NONE")

    def close(self) -> None:
        _displays.discard(self)
        self.viewport.close()
        self._texture = None


def draw_pause_button(header: Header, context: Context) -> None:
    """Cycles draws its own only while it is the engine."""
    cycles = getattr(context.scene, "cycles", None)
    if cycles and context.engine == ENGINE_ID and context.space_data.shading.type == "RENDERED":
        icon = "PLAY" if cycles.preview_pause else "PAUSE"
        header.layout.prop(cycles, "preview_pause", icon=icon, text="")


def close_displays() -> None:
    for display in list(_displays):
        display.close()
