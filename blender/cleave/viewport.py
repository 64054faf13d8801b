# SPDX-License-Identifier: GPL-3.0-or-later
"""The rendered viewport: keeps a renderer up to date with the scene, and takes its pictures.

Edits are gathered while the renderer has not yet shown the last ones, so a drag never queues up."""

from collections.abc import Callable
from typing import Any

from bpy.types import Context, Depsgraph

from .denoising import denoising_flags
from .export import NO_CYCLES, ExportError
from .export.change_tracker import ChangeTracker
from .export.image_files import note_refusal, raise_if_refusal
from .export.view import View, view_of
from .passes import SAMPLE_COUNT
from .preferences import chosen_program, device_flags, renderer_environment
from .program import ProgramError, denoiser_environment
from .server import Pixels, Progress, Reply, Server

# Where a key of --passes is not the viewport's name for the pass.
PASS_KEYS = {"BACKGROUND": "environment", "AO": "ambient_occlusion"}


def _pass_flags(shown: str) -> list[str]:
    if shown == "DENOISING_BACKWARD_MOTION":
        raise ExportError("There is no Denoising Backward Motion pass")
    key = PASS_KEYS.get(shown, shown.lower())
    return ["--passes", key, "--show-pass", SAMPLE_COUNT if key == "sample_count" else key]


class Connection:
    """A renderer and what it has been told."""

    def __init__(self, command: list[str], warn: Callable[[str], None]) -> None:
        self.has_denoiser = bool(denoiser_environment())
        self.server = Server(command, renderer_environment())
        self.changes = ChangeTracker(self.server.folder / "viewport.xml", warn)
        self.flags: list[str] = []  # Of the last render; none while it is paused.
        self.request = 0
        self.is_busy = False


class Viewport:
    def __init__(self, warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._connection: Connection | None = None
        self._has_failed = False
        self.view: View | None = None
        self.pixels: Pixels | None = None
        self.status = ""

    def note_edits(self, depsgraph: Depsgraph) -> None:
        """An edit is also the cue to try again after a failure."""
        self._has_failed = False
        if self._connection:
            self._connection.changes.note(depsgraph)

    def _guarded(self, step: Callable[..., None], *arguments: Any) -> None:  # noqa: ANN401
        try:
            step(*arguments)
        except Exception as failure:
            self.close()
            self._has_failed, self.pixels = True, None
            self.status = f"Error: {failure}".replace("\n", " ")
            if not isinstance(failure, ExportError | ProgramError | OSError):
                raise
            self._has_failed = not note_refusal(str(failure))
            self._warn(str(failure))

    def advance(self, context: Context, depsgraph: Depsgraph, pixel_size: int) -> None:
        """Sends whatever has changed, if the renderer is ready for it."""
        if not self._has_failed and not (self._connection and self._connection.is_busy):
            self._guarded(self._advance, context, depsgraph, pixel_size)

    def _advance(self, context: Context, depsgraph: Depsgraph, pixel_size: int) -> None:
        scene = depsgraph.scene
        if not hasattr(scene, "cycles"):
            raise ExportError(NO_CYCLES)
        command = [chosen_program(), "--interactive", *device_flags(scene)]
        if not self._connection or self._connection.server.command != command:
            self.close()
            self._connection = Connection(command, self._warn)
            self.status = "Loading"
        connection = self._connection
        if scene.cycles.preview_pause:
            if connection.flags:
                connection.server.send("cancel")
            connection.flags, self.status = [], "Paused"
            return
        self.view = view = view_of(context, depsgraph)
        flags = ["--drafts"]
        for flag, span in (("--width", view.across), ("--height", view.up)):
            flags += [flag, str(max(span.size // pixel_size, 1))]
        if view.switches.shown_pass != "COMBINED":
            flags += _pass_flags(view.switches.shown_pass)
        elif scene.cycles.use_preview_denoising and connection.has_denoiser:
            flags += denoising_flags(scene, in_viewport=True)
        update = connection.changes.write(depsgraph, context.space_data, view)
        if update:
            connection.server.send("update", str(update))
        if update or flags != connection.flags:
            connection.flags, connection.is_busy = flags, True
            connection.request = connection.server.send("render", *flags)
            self.status = self.status if self.status == "Loading" else "Restarting"

    def listen(self) -> bool:
        """Takes what the renderer has sent, and tells whether there is anything new to draw."""
        status, pixels = self.status, self.pixels
        if self._connection:
            self._guarded(self._listen, self._connection)
        return self.status != status or self.pixels is not pixels

    def _listen(self, connection: Connection) -> None:
        for reply in connection.server.replies():
            self._take(connection, reply)

    def _take(self, connection: Connection, reply: Reply) -> None:
        if reply.kind == "pixels" and connection.server.pixels:
            self.pixels = connection.server.pixels
            if SAMPLE_COUNT in connection.flags:  # Blender shows a fraction of the samples.
                counts = self.pixels.rgba
                self.pixels = self.pixels._replace(rgba=counts / counts.max(axis=(0, 1)).clip(1))
            connection.is_busy &= self.pixels.request != connection.request
        elif reply.kind == "warning":
            raise_if_refusal(reply.text)
            connection.changes.warn(reply.text)
        elif reply.kind == "detail":
            print(reply.text)
        elif not connection.flags:
            return
        elif reply.kind == "status":
            self.status = reply.text
        elif reply.kind == "progress" and int(reply.words[0]) == connection.request:
            self.status = Progress.of(reply).text
        elif reply.ends(connection.request):
            self.status = "Rendering Done"

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.server.close()
