"""The `cleave` command, which hands over to the program inside the package `cleave`.

It is a package of its own so that the command does not wait for numpy to be imported."""

import os
import signal
import subprocess
import sys
from pathlib import Path

PROGRAM = Path(__file__).resolve().parent.parent / "cleave" / "renderer" / "bin" / "cleave"


def main() -> None:
    command = [str(PROGRAM), *sys.argv[1:]]
    if sys.platform == "win32":  # It has no exec. Ctrl-C reaches the program by itself.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(PROGRAM, command)
