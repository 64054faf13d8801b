# SPDX-License-Identifier: GPL-3.0-or-later
"""Final renders. An animation keeps one renderer, and sends it only what differs in each frame."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

import bpy
import numpy as np
from bpy.types import Depsgraph, RenderEngine, RenderResult, Scene, ViewLayer

from .export import ExportError, export_scene, write_scene
from .export.camera import render_spans
from .export.change_tracker import unanimated_sources
from .export.compatibility import warn_of_missing_properties
from .export.image_files import note_refusal
from .export.update_writer import UpdateWriter
from .exr import ExrImage
from .passes import cryptomatte_stamps, enabled_passes, fill_result
from .preferences import chosen_program, device_flags
from .program import ProgramError, denoiser_environment
from .server import Progress, Reply, Server

POLL_SECONDS = 0.1
MAX_CANCEL_POLLS = 50  # How long the picture so far is waited for.
PREVIEW_SAMPLES = 32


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

    def flags(self, depsgraph: Depsgraph) -> list[str]:
        """Each view layer after the first has files of its own, with its number in their names."""
        used = [layer for layer in depsgraph.scene.view_layers if layer.use]
        number = used.index(depsgraph.view_layer) if depsgraph.view_layer in used else 0
        ending = f".{number + 1}" if number else ""
        return self.request_flags + [
            f"--{flag}={path}{ending}" for flag, path in self.files.items()
        ]


class Animation:
    """Blender makes a new engine for each frame, so the renderer is kept here between frames."""

    current: "Animation | None" = None

    def __init__(self, command: list[str]) -> None:
        self.server = Server(command, denoiser_environment())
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
        self._samples = ""
        self._warned: set[str] = set()

    def _warn(self, message: str) -> None:
        if os.environ.get("CLEAVE_STRICT", "0") not in ("", "0") and not self._engine.is_preview:
            raise ExportError(message)
        if Job.current:
            Job.current.warn(message)
        elif message not in self._warned:
            self._warned.add(message)
            self._engine.report({"WARNING"}, message)

    @contextmanager
    def _exported(self) -> Iterator[tuple[Server, Path]]:
        """The process starts first, so that it opens its devices during the export."""
        engine, depsgraph = self._engine, self._depsgraph
        # A preview must not wait for a GPU's programs, nor take its memory from a render.
        device = "cpu" if engine.is_preview else ""
        command = [chosen_program(), *device_flags(depsgraph.scene_eval, device)]
        command += Job.current.device_flags if Job.current else []
        engine.update_stats("", "Exporting")
        is_animation = Job.current.is_animation if Job.current else engine.is_animation
        if engine.is_preview or not is_animation:
            with closing(Server(command, denoiser_environment())) as server:
                export_scene(engine, depsgraph, server.folder / "scene.xml", self._warn)
                yield server, server.folder / "scene.xml"
            return
        command.append("--animation")
        if Animation.current and Animation.current.server.command != command:
            end_animation()
        animation = Animation.current = Animation.current or Animation(command)
        try:
            path = animation.export(engine, depsgraph)
            while animation.warnings:
                self._warn(animation.warnings.pop(0))
            yield animation.server, path
        except BaseException:
            end_animation()
            raise

    def _flags(self, scene: Scene, view_layer: ViewLayer) -> list[str]:
        engine = self._engine
        flags = ["--time-limit", str(scene.cycles.time_limit)] if scene.cycles.time_limit else []
        flags += ["--samples", str(PREVIEW_SAMPLES)] if engine.is_preview else []
        flags += [] if bpy.app.background else ["--pixels"]
        passes = list(enabled_passes(scene, view_layer))
        warn_of_missing_properties(self._warn)
        for wanted in passes:
            engine.add_pass(
                wanted.name, len(wanted.channels), wanted.channels, layer=view_layer.name
            )
        flags += ["--passes", ",".join(sorted({wanted.key for wanted in passes}))] if passes else []
        if scene.cycles.use_denoising and view_layer.cycles.use_denoising:
            if denoiser_environment():
                flags.append("--denoise")
            elif not engine.is_preview:
                self._warn("This Blender has no Open Image Denoise, so the picture stays noisy")
        return flags + (Job.current.flags(self._depsgraph) if Job.current else [])

    def _report(self, reply: Reply) -> None:
        if reply.kind == "warning":
            self._warn(reply.text)
        elif reply.kind == "detail":
            print(reply.text)
        elif reply.kind == "status" and not reply.text.startswith("Wrote "):
            self._engine.update_stats("", reply.text)
            self._is_denoising |= reply.text == "Denoising"
        elif reply.kind == "progress":
            progress = Progress.of(reply)
            # On a farm each is a line of the log.
            if not bpy.app.background or reply.words[2] != self._samples:
                self._engine.update_stats("", progress.text)
            if Job.current:
                Job.current.progress(progress.text)
            self._samples = reply.words[2]
            self._engine.update_progress(progress.fraction)

    def _trace(self, server: Server, flags: list[str], result: RenderResult) -> None:
        request = server.send("render", *flags)
        for reply in server.follow(request, POLL_SECONDS, self._engine.test_break):
            self._report(reply)
            pixels, server.pixels = server.pixels, None
            if pixels:
                result.layers[0].passes["Combined"].rect.foreach_set(np.ravel(pixels.rgba))
                self._engine.update_result(result)
            if reply.ends(request):
                return
        polls = iter(range(MAX_CANCEL_POLLS, -1, -1))
        for _ in server.follow(server.send("cancel"), POLL_SECONDS, lambda: not next(polls)):
            pass

    def render(self) -> None:
        while True:
            try:
                return self._attempt()
            except ProgramError as failure:
                if not note_refusal(str(failure)):
                    raise

    def _attempt(self) -> None:
        engine, view_layer = self._engine, self._depsgraph.view_layer
        with self._exported() as (server, path):
            engine.update_stats("", "Loading")
            loading = server.send("update", str(path))
            for reply in server.follow(loading, POLL_SECONDS, engine.test_break):
                self._report(reply)
            if engine.test_break():
                return
            output = server.folder / "picture.exr"
            output.unlink(missing_ok=True)
            flags = ["--output", str(output), *self._flags(self._depsgraph.scene, view_layer)]
            across, up = render_spans(self._depsgraph.scene_eval)
            result = engine.begin_result(0, 0, across.size, up.size, layer=view_layer.name)
            try:
                self._trace(server, flags, result)
            except ProgramError as failure:
                if self._is_denoising:
                    raise DenoiserError(f"The picture is not denoised. {failure}") from failure
                raise
            finally:
                if output.exists():  # Also after Esc, or when only denoising failed.
                    final = ExrImage(output)
                    fill_result(result, final, view_layer)
                    for key, text in cryptomatte_stamps(final, view_layer):
                        engine.get_result().stamp_data_add_field(key, text)
                engine.end_result(result)
