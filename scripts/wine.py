"""Runs the tests against the Windows build, under Debian 13's Wine.

The system tests are the usual ones. They are given scripts that start cleave.exe, and the Python of
Blender's own Windows wheel, in place of the Linux programs."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import toolchains
from toolchains import FOLDER, ROOT

PARTS = ("unit", "program", "conformance", "opencl", "blender", "python")
WINE = "/usr/lib/wine/wine64"
SERVER = "/usr/lib/wine/wineserver64"
PREFIX = FOLDER / "wine-prefix"
BLENDER = FOLDER / "windows-blender"
BPY, PYTHON = "bpy==5.2.6", "3.13"

SYSTEM = ROOT / "tests" / "system"
OWN_TESTS = SYSTEM / "windows"


class Files(NamedTuple):
    """The release files that are tested."""

    program: Path
    extension: Path
    wheel: Path


def under_wine(*command: str | Path) -> list[str]:
    """Wine's opencl.dll passes its calls on to PoCL. Where Microsoft's C library lies beside a
    program, as it does beside Python, it is used in place of Wine's."""
    inside = toolchains.inside(
        "wine",
        WINEPREFIX=str(PREFIX.resolve()),
        WINELOADER=WINE,
        WINESERVER=SERVER,
        WINEDEBUG="-all",
        WINEDLLOVERRIDES="ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe=",
        OCL_ICD_VENDORS=str(toolchains.install("wine") / "etc" / "OpenCL" / "vendors"),
        LC_ALL="C.UTF-8",
    )
    return [*inside, "--unsetenv", "TMPDIR", *map(str, command)]  # Debian's Wine crashes on it.


@contextmanager
def running_wine() -> Iterator[None]:
    """Wine's services start first, or they would hold the first test's pipes open."""
    libraries = PREFIX / "drive_c" / "windows" / "system32"
    libraries.mkdir(parents=True, exist_ok=True)
    # Wine needs it, and would have got it when its package was set up.
    shutil.copy(toolchains.install("wine") / "usr/x86_64-w64-mingw32/lib/zlib1.dll", libraries)
    quiet = subprocess.DEVNULL
    if subprocess.call(under_wine(SERVER, "--persistent"), stdout=quiet, stderr=quiet):
        yield  # Another run has started them.
        return
    try:
        subprocess.run(under_wine(WINE, "wineboot"), stdout=quiet, stderr=quiet, check=True)
        yield
    finally:
        subprocess.run(under_wine(SERVER, "--kill"), check=False)


def launcher(path: Path, program: Path) -> str:
    path.write_text(f'#!/bin/sh\nexec {shlex.join(under_wine(WINE, program))} "$@"\n')
    path.chmod(0o755)
    return str(path)


def install_blender() -> Path:
    """Gives its python.exe."""
    if not (BLENDER / BPY).exists():
        print(f"==> Installing Python and {BPY} for Windows into {BLENDER}", file=sys.stderr)
        conda = shutil.which("micromamba") or shutil.which("conda")
        if not conda:
            sys.exit("The tests in Blender need micromamba or conda, for Windows' Python")
        shutil.rmtree(BLENDER, ignore_errors=True)
        channel = ("--override-channels", "--channel", "conda-forge", f"python={PYTHON}")
        create = (conda, "create", "--yes", "--quiet", "--prefix", str(BLENDER), *channel)
        subprocess.run(create, env=os.environ | {"CONDA_SUBDIR": "win-64"}, check=True)
        pip = (sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check")
        wheels = ("--only-binary=:all:", "--platform=win_amd64", f"--python-version={PYTHON}")
        target = f"--target={BLENDER / 'Lib' / 'site-packages'}"
        subprocess.run(
            [*pip, *wheels, "--no-compile", "--ignore-requires-python", target, BPY], check=True
        )
        (BLENDER / BPY).touch()
    return BLENDER / "python.exe"


def run_unit_tests(build: Path) -> list[str]:
    failed = []
    for program in sorted(build.glob("tests/test_*.exe")):
        done = subprocess.run(under_wine(WINE, program), capture_output=True, check=False)
        print(f"{program.stem}: {'FAILED' if done.returncode else 'passed'}", flush=True)
        if done.returncode:
            print((done.stdout + done.stderr).decode(errors="replace"))
            failed.append(program.stem)
    return failed


def pytest_arguments(part: str, is_sample: bool) -> list[str | Path]:
    conformance = f"{SYSTEM / 'test_conformance.py'}::test_picture_is_that_of_cycles"
    scenes = sorted(path.stem for path in (ROOT / "tests" / "conformance").glob("*.xml"))
    arguments: dict[str, list[str | Path]] = {
        "program": [SYSTEM / "test_releases.py", OWN_TESTS / "test_program.py"],
        "conformance": [f"{conformance}[cpu-{name}]" for name in scenes[:: 8 if is_sample else 1]],
        "opencl": [OWN_TESTS / "test_driver.py"],
        "blender": [OWN_TESTS / "test_extension.py"],
        "python": [OWN_TESTS / "test_wheel.py"],
    }
    return arguments[part]


def run_tests(parts: list[str], build: Path, files: Files, is_sample: bool) -> list[str]:
    """Gives the names of what failed."""
    with running_wine(), tempfile.TemporaryDirectory() as scratch:
        failed = run_unit_tests(build) if "unit" in parts else []
        shutil.unpack_archive(files.program, scratch)
        program = Path(scratch, files.program.stem, "bin", "cleave.exe")
        environment = {
            "CLEAVE_PROGRAM": launcher(build / "cleave-under-wine", program),
            "CLEAVE_EXTENSION": str(files.extension),
            "CLEAVE_WHEEL": str(files.wheel),
        }
        if "blender" in parts or "python" in parts:
            environment["CLEAVE_BLENDER"] = launcher(build / "python-under-wine", install_blender())
            environment["CLEAVE_WINDOWS_PYTHON"] = str(install_blender())
        for part in (part for part in parts if part != "unit"):
            command = [sys.executable, "-m", "pytest", "-q", *pytest_arguments(part, is_sample)]
            if subprocess.run(command, env=os.environ | environment, check=False).returncode:
                failed.append(part)
    return failed
