"""Runs the program as a user would. conftest.py hands a Cleave to each test that asks for one."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from exr import Exr, read_exr

ROOT = Path(__file__).resolve().parents[2]
CONFORMANCE = ROOT / "tests" / "conformance"
PROGRAM = Path(os.environ.get("CLEAVE_PROGRAM", ROOT / "build" / "cleave")).resolve()

BACKENDS = {
    "cpu": ("--device", "cpu"),
    "split": ("--device", "opencl", "--kernel", "split"),
    "mega": ("--device", "opencl", "--kernel", "mega"),
}

# Only a guard against hanging: a first OpenCL build on a busy CPU takes minutes.
TIMEOUT_SECONDS = 1200


@dataclass
class Render(Exr):
    stats: dict[str, Any]
    stderr: str
    stdout: str


class Cleave:
    """The program, run in a folder of the test's own."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.program: Path | str = PROGRAM
        self.launcher: list[str] = []  # A command that runs the program.
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("CLEAVE_", "OCIO"))
        } | {
            "CLEAVE_DEVICE": "cpu",
            # One kernel with every feature, built once for all tests and kept between runs.
            "CLEAVE_CACHE_DIR": str(PROGRAM.parent / "test-cache" / "cleave"),
            "POCL_CACHE_DIR": str(PROGRAM.parent / "test-cache" / "pocl"),
            "CLEAVE_KERNEL_FEATURES": "all",
            # Else PoCL compiles each kernel twice: for our cache, and for its first launch.
            "POCL_WORK_GROUP_SPECIALIZATION": "0",
            # A sanitizer's report must not pass for a refusal, whose status is 1.
            "ASAN_OPTIONS": "exitcode=99:allocator_may_return_null=1",
            "UBSAN_OPTIONS": "exitcode=99:print_stacktrace=1",
        }

    def write(self, name: str, contents: str | bytes) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    def start(self, *arguments: object) -> subprocess.Popen[str]:
        """For tests that send signals. Use it in a `with` statement."""
        return subprocess.Popen(
            [*self.launcher, self.program, *map(str, arguments)],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        )

    def run(self, *arguments: object, status: int = 0) -> subprocess.CompletedProcess[str]:
        """Run to the end, which must come with this exit status."""
        with self.start(*arguments) as process:
            try:
                stdout, stderr = process.communicate(timeout=TIMEOUT_SECONDS)
            finally:
                process.kill()
        assert process.returncode == status, f"exit status {process.returncode}:\n{stderr}"
        return subprocess.CompletedProcess(process.args, status, stdout, stderr)

    def render(self, scene: Path | str, *flags: object, backend: str = "cpu") -> Render:
        """Render a scene file to an EXR, and give its channels, statistics and messages."""
        picture, stats = self.folder / "render.exr", self.folder / "render.json"
        picture.unlink(missing_ok=True)
        done = self.run(scene, "--output", picture, "--stats", stats, *BACKENDS[backend], *flags)
        exr = read_exr(picture)
        return Render(
            exr.channels, exr.texts, json.loads(stats.read_text()), done.stderr, done.stdout
        )

    def refuse(self, scene: Path | str, *flags: object, status: int = 1) -> str:
        """Give the message of a render that must fail, and leave an earlier picture as it was."""
        earlier = self.write("earlier.exr", "an earlier picture")
        done = self.run(scene, "--output", earlier, *flags, status=status)
        assert earlier.read_text() == "an earlier picture"
        return done.stderr
