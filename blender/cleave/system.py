# SPDX-License-Identifier: GPL-3.0-or-later
"""All that the add-on does differently on Linux, Windows and macOS."""

import ctypes
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import IO

PIPE_BYTES = 1 << 20  # The most that Linux allows by default. A picture then takes few reads.

# Windows cannot remove a file until the renderer, which ends by itself, has closed it.
WINDOWS_JANITOR = """
import os, shutil, sys, time
sys.stdin.buffer.read()
for _ in range(100):
    shutil.rmtree(sys.argv[1], ignore_errors=True)
    if not os.path.exists(sys.argv[1]):
        break
    time.sleep(0.1)
"""

if sys.platform == "win32":
    JANITOR = (sys.executable, "-I", "-S", "-c", WINDOWS_JANITOR)
    PROGRAM_NAME = "cleave.exe"
    NO_WINDOW = subprocess.CREATE_NO_WINDOW

    def loaded_denoiser() -> str | None:
        kernel = ctypes.WinDLL("kernel32")
        kernel.GetModuleHandleW.restype = ctypes.c_void_p
        module = kernel.GetModuleHandleW("OpenImageDenoise.dll")
        path = ctypes.create_unicode_buffer(1 << 15)
        is_known = module and kernel.GetModuleFileNameW(ctypes.c_void_p(module), path, len(path))
        return path.value if is_known else None

    def crash_cause(status: int) -> str | None:
        return f"exception {status:#x}" if status >> 31 else None

else:
    # A shell takes a tenth of Python's memory. The renderer may write a last file as it ends.
    JANITOR = ("/bin/sh", "-c", 'trap "" TERM; read _; rm -rf "$0" || { sleep 1; rm -rf "$0"; }')
    PROGRAM_NAME = "cleave"
    NO_WINDOW = 0

    def loaded_denoiser() -> str | None:
        name = "libOpenImageDenoise" + (".2.dylib" if sys.platform == "darwin" else ".so.2")
        try:
            library = ctypes.CDLL(name, os.RTLD_NOLOAD)
        except OSError:
            return None
        facts = (ctypes.c_char_p * 4)()  # A Dl_info, which starts with the path.
        ctypes.CDLL(None).dladdr(library.oidnNewDevice, facts)
        return os.fsdecode(facts[0]) if facts[0] else None

    def crash_cause(status: int) -> str | None:
        return signal.strsignal(-status) if status < 0 else None


def start(
    command: list[str], environment: dict[str, str] | None, errors: IO[bytes]
) -> subprocess.Popen[bytes]:
    """With pipes for its input and output, and no window."""

    def with_pipes(size: int) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            command,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            creationflags=NO_WINDOW,
            pipesize=size,
        )

    try:
        return with_pipes(PIPE_BYTES)
    except PermissionError:  # This user's pipes may hold no more.
        return with_pipes(-1)


def start_janitor(folder: Path) -> subprocess.Popen[bytes]:
    """Blender runs none of our code when it is killed. So this process removes the folder once its
    input closes, which Blender holds open."""
    return subprocess.Popen(
        [*JANITOR, folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=NO_WINDOW,
    )
