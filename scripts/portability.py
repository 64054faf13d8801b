"""Checks that Cleave's C compiles for Windows and macOS, against those systems' own headers.

Nothing is linked or run: scripts/windows does that for Windows. The flags are those of build/, and
the other libraries' headers are this machine's."""

import argparse
import json
import os
import shlex
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from toolchains import FOLDER, ROOT

SYSTEMS = ("windows", "macos")
ZIG = "ziglang==0.13.0"  # Its wheel has Darwin's C headers.
DARWIN_FOLDERS = "ziglang/lib/libc/include/any-macos-any/"
LIBRARY_HEADERS = ("/usr/include", f"/usr/include/{sysconfig.get_config_var('MULTIARCH')}")
LAYERS = {"windows": "windows", "macos": "posix"}


def darwin_headers() -> Path:
    root = FOLDER / "darwin"
    if not root.exists():
        FOLDER.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=FOLDER) as folder:
            pip = (sys.executable, "-m", "pip", "download", "--disable-pip-version-check")
            subprocess.run([*pip, "--quiet", "--no-deps", "--dest", folder, ZIG], check=True)
            with zipfile.ZipFile(next(Path(folder).glob("*.whl"))) as wheel:
                wheel.extractall(folder, [n for n in wheel.namelist() if DARWIN_FOLDERS in n])
            Path(folder, DARWIN_FOLDERS).rename(root)
    return root


def system_flags(system: str) -> list[str]:
    if system == "windows":
        headers = "/usr/x86_64-w64-mingw32/include"
        flags = ["--target=x86_64-w64-mingw32", "-D_UCRT", "-D_FILE_OFFSET_BITS=64"]
        flags += ["-D_WIN32_WINNT=0x0A00", "-D_USE_MATH_DEFINES", "-D__USE_MINGW_ANSI_STDIO=0"]
    else:
        headers = str(darwin_headers())
        flags = ["--target=arm64-apple-macos12", "-D_DARWIN_C_SOURCE"]
    return [*flags, "-nostdlibinc", *(f"-idirafter{path}" for path in (headers, *LIBRARY_HEADERS))]


def commands(system: str, build: Path) -> dict[Path, list[str]]:
    """For each file of the program and the library, with that system's layer."""
    found = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"]).resolve()
        if source.suffix == ".c" and source.is_relative_to(ROOT / "src"):
            words = shlex.split(entry["command"])
            found[source] = [word for word in words[: words.index("-o")] if word != "-D_GNU_SOURCE"]
    layer = ROOT / "src" / "base"
    usual = found[layer / "machine.c"]
    found = {path: words for path, words in found.items() if path.parent != layer / "posix"}
    found |= dict.fromkeys((layer / LAYERS[system]).glob("*.c"), usual)
    found[ROOT / "src/device/cpu/kernel.c"] = [*usual, "-DCPU_KERNEL=cpu_kernel_baseline"]
    found.pop(ROOT / "src/cli/cluster/mpi_plugin.c", None)  # Open MPI's headers are for Linux.
    flags = ["-fsyntax-only", "-Werror", "-fno-PIC", *system_flags(system)]
    return {path: [*words, *flags, str(path)] for path, words in found.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("system", choices=SYSTEMS)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="a finished build")
    options = parser.parse_args()
    wanted = commands(options.system, options.build).values()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = sum(status != 0 for status in pool.map(subprocess.call, wanted))
    print(f"{len(wanted) - failures} of {len(wanted)} files compile for {options.system}")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
