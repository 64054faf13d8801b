# SPDX-License-Identifier: GPL-3.0-or-later
"""What `cleave FILE.blend` runs, in Blender or in a Python that has bpy: ... -- FOLDER

src/cli/blender_process.c has put the arguments in FOLDER/words."""

import importlib
import importlib.util
import os
import shutil
import sys
import threading
from pathlib import Path
from types import ModuleType


def _import_from_package(name: str) -> ModuleType:
    """This file runs as a script, and its folder may have any name."""
    spec = importlib.util.spec_from_file_location("cleave", Path(__file__).with_name("__init__.py"))
    assert spec
    assert spec.loader
    sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[spec.name])
    return importlib.import_module(f"{spec.name}.{name}")


def _end_with_parent(folder: Path) -> None:
    """The program holds the other end of standard input, and may be killed without notice."""
    os.read(0, 1)
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)


def main(folder: Path) -> None:
    sys.dont_write_bytecode = True
    if os.name == "posix":  # Windows ends it with the program, and a waiting read hangs imports.
        threading.Thread(target=_end_with_parent, args=[folder], daemon=True).start()
    _import_from_package("command_line").run(folder)
    os._exit(0)  # Blender would take long to free a large scene.


if __name__ == "__main__":
    main(Path(sys.argv[-1]))
