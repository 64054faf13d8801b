# SPDX-License-Identifier: GPL-3.0-or-later
"""Final renders. An animation keeps one renderer, and sends it only what differs in each frame."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

import bpy
import numpy as np
from bpy.types import Depsgraph, RenderEngine

from .denoising import denoising_flags
from .export import NO_CYCLES, ExportError, export_scene, write_scene
from .export.camera import render_spans
from .export.change_tracker import unanimated_sources
from .export.image_files import note_refusal, raise_if_refusal
from .export.texture_cache import cache_switches
from .export.update_writer import UpdateWriter
from .passes import Pass, enabled_passes, hand_over, reserve
from .preferences import chosen_program, device_flags, renderer_environment
from .program import ProgramError, denoiser_environment
from .server import Passes, Pixels, Progress, Reply, Server
from .timing import Timeline

POLL_SECONDS = 0.1
MAX_CANCEL_POLLS = 50  # How long the picture so far is waited for.
STATUS_SECONDS, LOGGED_STATUS_SECONDS = 0.5, 10
PREVIEW_SAMPLES = 32
MAX_RESERVED_PASSES = 4


class DenoiserError(ProgramError):
    """The render result holds the whole picture, but it is noisy."""


@dataclass
class Job:
    """What `cleave FILE.blend` asks of the renders that it starts."""

    current: ClassVar["Job | None"] = None

    device_flags: list[str]
    warn: Callable[[str], None]
    progress: Callable[[str], None]
    is_animation: bool = False  # Its frames are stills to Blender, and yet share one renderer.
    request_flags: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)  # The frame's, by their flags.
    failure: str = ""  # One that lets the frame be saved.

    def flags(self, depsgraph: Depsgraph, view: int) -> list[str]:
        """Each view layer or view after the first has files of its own, with its number."""
        used = [layer for layer in depsgraph.scene.view_layers if layer.use]
        number = used.index(depsgraph.view_layer) if depsgraph.view_layer in used else 0
        ending = (f".{number + 1}" if number else "") + (f".view{view + 1}" if view else "")
        return self.request_flags + [
            f"--{flag}={path}{ending}" for flag, path in self.files.items()
        ]


class Animation:
    """Blender makes a new engine for each frame, so the renderer is kept here between frames."""

    current: "Animation | None" = None

    def __init__(self, command: list[str]) -> None:
        self.server = Server(command, renderer_environment())
        self.warnings: list[str] = []
        self.updates = UpdateWriter(self.server.folder / "scene.xml", self.warnings.append)
        self.layer: tuple[str, str] | None = None

    def export(self, engine: RenderEngine, depsgraph: Depsgraph) -> Path:
        layer = (depsgraph.scene.name_full, depsgraph.view_layer.name)
        still = unanimated_sources() if layer == self.layer else set()
        self.layer = layer
        self.updates.forget_sources(lambda source: source not in still)
        with self.updates.update():
            write_scene(engine, depsgraph, self.updates)
        return self.updates.path


def end_animation() -> None:
    animation, Animation.current = Animation.current, None
    if animation:
        animation.server.close()


@bpy.app.handlers.persistent
def after_render(*_: object) -> None:
    if not Job.current:
        end_animation()


class FrameRender:
    def __init__(self, engine: RenderEngine, depsgraph: Depsgraph) -> None:
        self._engine, self._depsgraph = engine, depsgraph
        self._is_denoising = False
        self._samples = self._status = ""
        self._status_time = 0.0
        self._timeline = Timeline()
        self._warned: set[str] = set()
        is_multiview = depsgraph.scene.render.use_multiview and not engine.is_preview
        self._views = [view.name for view in engine.get_result().views] if is_multiview else [""]
        self._view = self._views[0]

    def _warn(self, message: str) -> None:
        if os.environ.get("CLEAVE_STRICT", "0") not in ("", "0") and not self._engine.is_preview:
            raise ExportError(message)
        if Job.current:
            Job.current.warn(message)
        elif message not in self._warned:
            self._warned.add(message)
            self._engine.report({"WARNING"}, message)

    @contextmanager
    def _exported(self, flags: list[str]) -> Iterator[tuple[Server, Path]]:
        """The process starts first, so that it opens its devices and denoiser during the export."""
        engine, depsgraph = self._engine, self._depsgraph
        # A preview must not wait for a GPU's programs, nor take its memory from a render.
        device = "cpu" if engine.is_preview else ""
        command = [chosen_program(), *device_flags(depsgraph.scene_eval, device)]
        command += Job.current.device_flags if Job.current else []
        engine.update_stats("", "Exporting")
        is_animation = Job.current.is_animation if Job.current else engine.is_animation
        # Views share a renderer as frames do.
        if engine.is_preview or not (is_animation or len(self._views) > 1):
            server = Server(command, renderer_environment())
            try:
                server.send("prepare", *flags)
                export_scene(engine, depsgraph, server.folder / "scene.xml", self._warn)
                yield server, server.folder / "scene.xml"
            finally:  # A GPU's driver is slow to let a process go, and nobody need wait for that.
                threading.Thread(target=server.close, daemon=False).start()
            return
        command.append("--animation")
        if Animation.current and Animation.current.server.command != command:
            end_animation()
        animation = Animation.current = Animation.current or Animation(command)
        try:
            animation.server.send("prepare", *flags)
            path = animation.export(engine, depsgraph)
            while animation.warnings:
                self._warn(animation.warnings.pop(0))
            yield animation.server, path
        except BaseException:
            end_animation()
            raise

    def _flags(self, passes: list[Pass]) -> list[str]:
        engine, depsgraph = self._engine, self._depsgraph
        scene = depsgraph.scene
        across, up = render_spans(depsgraph.scene_eval)
        flags = ["--send-passes", "--width", str(across.size), "--height", str(up.size)]
        flags += ["--time-limit", str(scene.cycles.time_limit)] if scene.cycles.time_limit else []
        flags += ["--samples", str(PREVIEW_SAMPLES)] if engine.is_preview else []
        flags += [] if bpy.app.background else ["--pixels"]
        flags += ["--passes", ",".join(sorted({wanted.key for wanted in passes}))] if passes else []
        if scene.cycles.use_denoising and depsgraph.view_layer.cycles.use_denoising:
            if denoiser_environment():
                flags += denoising_flags(scene)
            elif not engine.is_preview:
                self._warn("This Blender has no Open Image Denoise, so the picture stays noisy")
        view = self._views.index(self._view)
        return flags + (Job.current.flags(depsgraph, view) if Job.current else [])

    def _report(self, reply: Reply) -> None:
        if reply.kind == "warning":
            raise_if_refusal(reply.text)
            self._warn(reply.text)
        elif reply.kind == "detail":
            print(reply.text)
        elif reply.kind == "status":
            self._engine.update_stats("", reply.text)
            self._status, self._status_time = reply.text, time.monotonic()
            self._is_denoising |= reply.text == "Denoising"
        elif reply.kind == "times":
            self._timeline.add_renderer_phases(reply)
        elif reply.kind == "progress":
            progress, self._status = Progress.of(reply), ""
            # On a farm each is a line of the log.
            if not bpy.app.background or reply.words[2] != self._samples:
                self._engine.update_stats("", progress.text)
            if Job.current:
                Job.current.progress(progress.text)
            self._samples = reply.words[2]
            self._engine.update_progress(progress.fraction)

    def _show(self, pixels: Pixels) -> None:
        height, width, _ = pixels.rgba.shape
        result = self._engine.begin_result(
            0, 0, width, height, layer=self._depsgraph.view_layer.name, view=self._view
        )
        result.layers[0].passes["Combined"].rect.foreach_set(np.ravel(pixels.rgba))
        self._engine.end_result(result)

    def _poll(self) -> bool:
        """Whether to stop. A slow step's status is repeated, so that Blender's clock goes on."""
        pause = LOGGED_STATUS_SECONDS if bpy.app.background else STATUS_SECONDS
        if self._status and time.monotonic() > self._status_time + pause:
            self._status_time = time.monotonic()
            self._engine.update_stats("", self._status)
        return bool(self._engine.test_break())

    def _trace(self, server: Server, flags: list[str], passes: list[Pass]) -> None:
        request = server.send("render", *flags)
        self._reserve(passes)
        for reply in server.follow(request, POLL_SECONDS, self._poll):
            self._report(reply)
            pixels, server.pixels = server.pixels, None
            if pixels:
                self._show(pixels)
            if reply.kind == "pass" and "--denoise" not in flags:  # Or its rows are not final yet.
                self._hand_over(server.passes.take_whole_bands(), passes)
            if reply.ends(request):
                return
        polls = iter(range(MAX_CANCEL_POLLS, -1, -1))
        for _ in server.follow(server.send("cancel"), POLL_SECONDS, lambda: not next(polls)):
            pass

    def _reserve(self, passes: list[Pass]) -> None:
        """While there is nothing else to do. Many passes wait for the film to give up its memory,
        as does a scene that asks for the texture cache, and a window gets pictures on the way."""
        is_sparing = len(passes) > MAX_RESERVED_PASSES or all(cache_switches(self._depsgraph.scene))
        if bpy.app.background and not is_sparing:
            self._hand_over(Passes(), passes)
            across, up = render_spans(self._depsgraph.scene_eval)
            reserve(self._engine, self._depsgraph.view_layer, self._view, across.size, up.size)

    def _hand_over(self, given: Passes, passes: list[Pass]) -> None:
        """Passes are added only now, and leave their list, or Blender would copy them with each
        picture on the way."""
        engine, view_layer = self._engine, self._depsgraph.view_layer
        while passes:
            _, name, channels = passes.pop(0)
            engine.add_pass(name, len(channels), channels, layer=view_layer.name)
        hand_over(
            engine, given, view_layer, self._view, render_spans(self._depsgraph.scene_eval)[1].size
        )

    def render(self) -> None:
        if not hasattr(self._depsgraph.scene, "cycles"):
            raise ExportError(NO_CYCLES)
        noisy = None
        for view in self._views:
            try:
                self._render_view(view)
            except DenoiserError as failure:  # The frame is saved, so it needs its other views.
                noisy = failure
            if self._engine.test_break():
                break
        if noisy:
            raise noisy
        if not self._engine.is_preview:
            print(f"Cleave took {self._timeline.summary()}", flush=True)

    def _render_view(self, view: str) -> None:
        self._view, self._is_denoising = view, False
        if view:
            self._engine.active_view_set(view)
        while True:
            try:
                self._attempt()
                return
            except ProgramError as failure:
                if not note_refusal(str(failure)):
                    raise

    def _attempt(self) -> None:
        engine = self._engine
        passes = list(enabled_passes(self._depsgraph.scene, self._depsgraph.view_layer))
        flags = self._flags(passes)
        with self._exported(flags) as (server, path):
            self._timeline.end_phase("export")
            engine.update_stats("", "Loading")
            loading = server.send("update", str(path))
            for reply in server.follow(loading, POLL_SECONDS, engine.test_break):
                self._report(reply)
            self._timeline.end_phase("loading")
            if engine.test_break():
                return
            try:
                self._trace(server, flags, passes)
            except ProgramError as failure:
                if self._is_denoising:
                    raise DenoiserError(f"The picture is not denoised. {failure}") from failure
                raise
            finally:  # Also after Esc, or when only denoising failed.
                given, server.passes = server.passes, Passes()
                self._hand_over(given, passes)
                self._timeline.end_phase("passes")
