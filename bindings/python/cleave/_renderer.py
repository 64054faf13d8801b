"""Rendering: a cleave_session, waited for in a way that reports progress and heeds Ctrl-C."""

from __future__ import annotations

import os
import threading
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from . import _abi
from ._abi import ENUMS, library
from ._calls import POLL_SECONDS, Handle, Log, interruptibly, open_with_log
from ._errors import ArgumentError
from ._picture import Picture, Stats
from ._progress import Progress, show_bar
from ._render_options import RenderOptions, render_struct
from ._scene import Scene, load
from ._values import FilePath, choice, filled, positive, record

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

STATES = {number: name for name, number in ENUMS["STATE_"].items()}
STOP_SECONDS = 2.0  # A render ends within one, unless a driver is building a kernel.


def configuration(ocio: FilePath | None) -> str | None:
    """A file is read later, perhaps in another working folder. "ocio://" names a built-in one."""
    if ocio is None or (isinstance(ocio, str) and ocio.startswith("ocio://")):
        return ocio
    return str(Path(ocio).absolute())


class Renderer:
    """Open devices, which keep what they were given: a later render prepares only what changed.

    `device` is "cpu", "opencl", "opencl:N" or a comma list; by default the best GPU, else the CPU.
    Set `animation` if objects will move between renders, and `interactive` for a viewport.
    `memory_limit` is in bytes for each OpenCL device. With `strict`, a warning is an error.
    `ocio` is an OpenColorIO configuration, for the scene and for views; by default $OCIO."""

    def __init__(
        self,
        device: str | None = None,
        *,
        threads: int | None = None,
        animation: bool = False,
        interactive: bool = False,
        memory_limit: int | None = None,
        kernel: Literal["automatic", "split", "mega"] = "automatic",
        strict: bool = False,
        ocio: FilePath | None = None,
    ) -> None:
        self._log = Log()
        self._strict = strict
        self._ocio = configuration(ocio)
        self._one_render = threading.Lock()
        self._stop = threading.Event()
        options = filled(
            _abi.SessionOptions,
            devices=device,
            threads=threads,
            animation=animation,
            interactive=interactive,
            memory_limit=positive("memory_limit", memory_limit),
            kernel=choice("kernel", kernel, ENUMS["KERNEL_"]),
            strict=strict,
            ocio_config=self._ocio,
        )
        functions = library.cleave_session_create, library.cleave_session_destroy
        self._session = open_with_log(*functions, options, self._log)
        # A render on the CPU alone loads no driver.
        on_cpu = (device or os.environ.get("CLEAVE_DEVICE", "")).lower() == "cpu"
        self._denoiser_options = filled(_abi.DenoiserOptions, threads=threads, use_gpu=not on_cpu)
        self._denoiser: Handle | None = None

    def render(self, scene: Scene | FilePath, **options: Unpack[RenderOptions]) -> Picture:
        """Renders a scene or a file. Ctrl-C, or an exception from `progress`, stops the render."""
        struct = render_struct(options)
        denoiser = self._open_denoiser() if options.get("denoise") else None
        if not isinstance(scene, Scene):
            size = options.get("width"), options.get("height")
            scene = load(scene, width=size[0], height=size[1], strict=self._strict)
        progress = options.get("progress")
        with self._one_render:
            self._run(scene, struct, show_bar if progress is True else progress or None)
            stats = filled(_abi.Stats)
            library.cleave_session_stats(self._session, stats)
            handle, cost = self._take_picture(), record(Stats, stats)
            if denoiser:
                interruptibly(lambda: denoiser.call(library.cleave_denoiser_run, handle), self._log)
        return Picture(handle, cost, self._ocio)

    def picture(self) -> Picture:
        """The picture so far: from a `progress` function, another thread, or after Ctrl-C."""
        return Picture(self._take_picture(), None, self._ocio)

    def cancel(self) -> None:
        """From another thread or a `progress` function: makes `render` raise CancelledError."""
        self._stop.set()

    def close(self) -> None:
        """Frees the devices now, as leaving a `with` block does, and not when it is collected."""
        self.cancel()
        with self._one_render, self._session.lock:
            self._session.destroy()
            self._denoiser = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _call(self, function: Any, *arguments: Any) -> Any:
        with self._session.lock:
            if not self._session.destroy.alive:
                raise ArgumentError("the renderer is closed")
            return self._session.call(function, *arguments)

    def _open_denoiser(self) -> Handle:
        """Before the render, so that a missing library costs none."""
        if self._denoiser is None:
            functions = library.cleave_denoiser_create, library.cleave_denoiser_destroy
            self._denoiser = open_with_log(*functions, self._denoiser_options, self._log)
        return self._denoiser

    def _take_picture(self) -> Handle:
        return Handle(self._call(library.cleave_session_picture), library.cleave_picture_destroy)

    def _run(self, scene: Scene, options: Any, report: Callable[[Progress], object] | None) -> None:
        session = self._session
        stop = self._stop = threading.Event()

        def start() -> None:
            with session.lock, scene._state.lock:
                self._call(library.cleave_session_start, scene._state, options)
                if stop.is_set():  # Starting clears a cancel that came before it.
                    library.cleave_session_cancel(session)

        try:
            interruptibly(start, self._log)
            while not library.cleave_session_wait(session, POLL_SECONDS):
                self._log.report()
                if report and (progress := self._progress()).state != "ended":
                    report(progress)
                if stop.is_set():
                    library.cleave_session_cancel(session)
        except BaseException:
            stop.set()
            self._abandon()
            raise
        self._log.report()
        self._call(library.cleave_session_finish)
        if report:
            report(self._progress())

    def _abandon(self) -> None:
        """Waits briefly, so that a checkpoint is on the disk before the caller goes on."""
        session = self._session
        if session.destroy.alive:
            library.cleave_session_cancel(session)
            if session.lock.acquire(blocking=False):  # Else it is still starting.
                try:
                    library.cleave_session_wait(session, STOP_SECONDS)
                finally:
                    session.lock.release()

    def _progress(self) -> Progress:
        now = filled(_abi.Progress)
        library.cleave_session_progress(self._session, now)
        left = now.seconds_left if now.seconds_left >= 0 else None
        return record(Progress, now, state=STATES.get(now.state, "rendering"), seconds_left=left)


# The last renderer of each scene that went through render(), with the arguments that made it.
kept: weakref.WeakKeyDictionary[Scene, tuple[object, Renderer]] = weakref.WeakKeyDictionary()


def render(
    scene: Scene | FilePath,
    *,
    device: str | None = None,
    threads: int | None = None,
    strict: bool = False,
    ocio: FilePath | None = None,
    **options: Unpack[RenderOptions],
) -> Picture:
    """Renders a scene or a file: `cleave.render("model.glb", samples=64, device="cpu")`.

    A Scene stays on its devices for as long as it lives, so that rendering it again prepares only
    what was edited. See RenderOptions for the keywords, and Renderer for more control."""
    wanted = device, threads, strict, configuration(ocio)
    made_with, renderer = (
        kept.get(scene, (None, None)) if isinstance(scene, Scene) else (None, None)
    )
    if renderer is None or made_with != wanted:
        renderer = Renderer(device, threads=threads, strict=strict, ocio=ocio)
    if isinstance(scene, Scene):
        kept[scene] = wanted, renderer
    return renderer.render(scene, **options)
