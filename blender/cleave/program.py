# SPDX-License-Identifier: GPL-3.0-or-later
"""The renderer as a child process, so that a crashing driver cannot take Blender with it."""

import os
import queue
import re
import shutil
import subprocess
import threading
from collections.abc import Iterator
from pathlib import Path

STOP_SECONDS = 5


class ProgramError(Exception):
    """The message is for the user."""


def find_program(preferred: str) -> str:
    """CLEAVE_PROGRAM, else the one in the preferences, the add-on's own, or one on the PATH."""
    if chosen := os.environ.get("CLEAVE_PROGRAM") or preferred:
        return chosen
    carried = Path(__file__).parent / "renderer" / "bin" / "cleave"
    if carried.exists() and not os.access(carried, os.X_OK):
        carried.chmod(0o755)  # Blender drops permissions when it unpacks a zip.
    found = str(carried) if carried.exists() else shutil.which("cleave")
    if not found:
        raise ProgramError("The cleave program was not found; name it in the add-on's preferences")
    return found


def denoiser_environment() -> dict[str, str] | None:
    """One that lends the renderer the copy of Open Image Denoise which Blender has loaded."""
    loaded = re.search(r"/.*/libOpenImageDenoise\.so\.2.*", Path("/proc/self/maps").read_text())
    library = os.environ.get("CLEAVE_OIDN_LIBRARY") or (loaded and loaded[0])
    return dict(os.environ, CLEAVE_OIDN_LIBRARY=library) if library else None


class Child:
    """Leaving its `with` statement ends the process."""

    def __init__(self, command: list[str], environment: dict[str, str] | None = None) -> None:
        try:
            self._process = subprocess.Popen(
                command,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
            )
        except OSError as failure:
            raise ProgramError(f"Cannot start {command[0]}: {failure.strerror}") from failure
        self._lines: queue.Queue[str | None] = queue.Queue()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as stream:
            for line in stream:
                self._lines.put(line.rstrip())
        self._lines.put(None)

    def lines(self, patience: float) -> Iterator[str]:
        """What it prints until it ends, and "" whenever it is silent for `patience` seconds."""
        while True:
            try:
                line = self._lines.get(timeout=patience)
            except queue.Empty:
                line = ""
            if line is None:
                return
            yield line

    def wait(self) -> int:
        return self._process.wait()

    def __enter__(self) -> "Child":
        return self

    def __exit__(self, *_: object) -> None:
        self._process.terminate()
        try:
            self._process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
