# SPDX-License-Identifier: GPL-3.0-or-later
"""The client of `cleave serve`; docs/serve.md has the protocol. Nothing here touches Blender.

The renderer runs as a child process, so that a crashing driver cannot take Blender with it."""

import queue
import re
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import system
from .program import ProgramError

PROTOCOL = "1"
ENDINGS = ("done", "failed", "cancelled")
STOP_SECONDS = 0.5
MAX_QUOTED_LINES = 3  # Lines of what the process printed, to explain an early end.


class Reply(NamedTuple):
    kind: str
    words: list[str]

    @property
    def text(self) -> str:
        return "\t".join(self.words)

    def ends(self, request: int) -> bool:
        return self.kind in ENDINGS and int(self.words[0]) == request


class Pixels(NamedTuple):
    request: int
    rgba: NDArray[Any]  # Floats as (height, width, 4), from the bottom up as Blender has them.


class Band(NamedTuple):
    """Some whole rows of a finished render's passes."""

    top: int
    passes: dict[str, NDArray[np.float32]]  # As (rows, width, channels), from the top down.


@dataclass
class Passes:
    """What `--send-passes` brings."""

    bands: list[Band] = field(default_factory=list)
    denoised: dict[str, NDArray[np.float32]] = field(default_factory=dict)  # The whole of each.
    attributes: dict[str, str] = field(default_factory=dict)
    samples: int = 0  # The most that a pixel has had.

    def take_whole_bands(self) -> "Passes":
        """All but the last, which another thread may still be reading."""
        whole = self.bands[:-1]
        del self.bands[: len(whole)]
        return Passes(whole, samples=self.samples)

    def read(self, stream: IO[bytes], kind: str, words: list[str]) -> bool:
        """Whether it begins a band."""
        _, name_size, size, channels, _, top, width, height, samples = words[:9]
        self.samples = int(samples)
        name = stream.read(int(name_size)).decode(errors="replace")
        shape = int(height), int(width), len(channels)
        values = np.broadcast_to(np.float32(0), shape)
        if int(size):
            values = np.frombuffer(stream.read(int(size)), np.float32).reshape(shape)
        if kind == "denoised":
            self.denoised[name] = values
        elif self.bands and self.bands[-1].top == int(top):
            self.bands[-1].passes[name] = values
        else:
            self.bands.append(Band(int(top), {name: values}))
            return True
        return False


class Progress(NamedTuple):
    fraction: float
    text: str

    @classmethod
    def of(cls, reply: Reply) -> "Progress":
        _, fraction, done, samples, left, who = reply.words[:6]
        text = f"Sample {done}/{samples}"
        if who == "stand-in":
            text += ", on the CPU while the device gets ready"
        elif float(left) >= 1:
            text += f", {timedelta(seconds=round(float(left)))} left"
        return cls(float(fraction), text)


class Server:
    """The process, and a folder for the files that pass between. Close it."""

    def __init__(self, command: list[str], environment: dict[str, str] | None = None) -> None:
        self.command = command
        self._folder = tempfile.TemporaryDirectory(prefix="cleave-", ignore_cleanup_errors=True)
        self.folder = Path(self._folder.name)
        self._janitor = system.start_janitor(self.folder)
        try:
            with (self.folder / "printed").open("wb") as printed:
                self._process = system.start(
                    [command[0], "serve", *command[1:]], environment, printed
                )
        except OSError as failure:
            self._remove_folder()
            raise ProgramError(f"Cannot start {command[0]}: {failure.strerror}") from failure
        self._requests = 0
        self._errors: list[str] = []
        self._replies: queue.Queue[Reply | None] = queue.Queue()
        self.pixels: Pixels | None = None  # Only the newest picture is kept.
        self.passes = Passes()
        threading.Thread(target=self._listen, args=[self._process.stdout], daemon=True).start()

    def _listen(self, stream: IO[bytes]) -> None:
        place_in_scene = re.escape(str(self.folder)) + r"[/\\]\w+\.xml:\d+: "
        try:
            with stream:
                for line in stream:
                    kind, *words = line.decode(errors="replace").removesuffix("\n").split("\t")
                    if kind in ("warning", "error"):  # The user has never seen these files.
                        words = [re.sub(place_in_scene, "", word) for word in words]
                    elif kind == "pixels":
                        self.pixels = _read_pixels(stream, words)
                    elif kind in ("pass", "denoised"):
                        if not self.passes.read(stream, kind, words):
                            continue
                    elif kind == "attribute":
                        self.passes.attributes[words[1]] = words[2]
                    self._replies.put(Reply(kind, words))
        except ValueError:
            pass  # The process ended in the middle of a picture.
        finally:
            self._replies.put(None)

    def send(self, *words: str) -> int:
        """Gives the request's number. If the process has ended, `replies` will say why."""
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.write("\t".join(words).encode(errors="surrogateescape") + b"\n")
            self._process.stdin.flush()
        self._requests += 1
        return self._requests

    def replies(self, timeout: float = 0) -> Iterator[Reply]:
        """Those that have come, after waiting for the first. A failure is raised instead."""
        while True:
            try:
                reply = self._replies.get(timeout=timeout)
            except queue.Empty:
                return
            timeout = 0
            if reply is None:
                self._replies.put(None)
                raise ProgramError(self._cause_of_end())
            if reply.kind == "cleave" and reply.words[:1] != [PROTOCOL]:
                raise ProgramError(f"{self.command[0]} is of another release than the add-on")
            if reply.kind == "failed":
                errors, self._errors = self._errors, []
                raise ProgramError("\n".join(errors))
            if reply.kind == "error":
                self._errors.append(reply.text)
            else:
                yield reply

    def follow(
        self, request: int, timeout: float, should_stop: Callable[[], bool]
    ) -> Iterator[Reply]:
        """All replies until the request ends. `should_stop` is asked every `timeout` seconds."""
        while not should_stop():
            for reply in self.replies(timeout):
                yield reply
                if reply.ends(request):
                    return

    def _stop(self) -> int:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()
        try:
            return self._process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            return self._process.wait()

    def _cause_of_end(self) -> str:
        status = self._stop()
        if cause := system.crash_cause(status):
            return f"The renderer crashed: {cause}"
        printed = (self.folder / "printed").read_text("utf-8", "replace").splitlines()
        lines = self._errors or [
            f"The renderer ended with status {status}",
            *printed[-MAX_QUOTED_LINES:],
        ]
        return "\n".join(lines)

    def _remove_folder(self) -> None:
        self._folder.cleanup()
        self._janitor.kill()
        self._janitor.wait()
        assert self._janitor.stdin
        self._janitor.stdin.close()

    def close(self) -> None:
        self._stop()
        self._remove_folder()


def _read_pixels(stream: IO[bytes], words: list[str]) -> Pixels:
    request, size, kind, width, height = words[:5]
    values = np.frombuffer(stream.read(int(size)), {"half": np.float16, "float": np.float32}[kind])
    rows = values.reshape(int(height), int(width), 4)[::-1]
    return Pixels(int(request), np.ascontiguousarray(rows, np.float32))
