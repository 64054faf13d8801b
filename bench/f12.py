#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Time a whole render in Blender, first with empty caches and then again.

    CLEAVE_PROGRAM=build/cleave python bench/f12.py FILE.blend...     a Python that has bpy

Each render is in a new process, at 1920 x 1080 with up to 256 samples, a noise threshold of 0.01
and denoising. The add-on's own line says where the time went. CLEAVE_DEVICE chooses the device.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import bpy
from versus import open_scene


def press_f12(path: Path) -> None:
    __import__("cleave").register()
    open_scene(path, 1920, 0)
    scene = bpy.context.scene
    scene.render.engine, scene.render.resolution_y = "CLEAVE", 1080
    cycles = scene.cycles
    cycles.use_adaptive_sampling = cycles.use_denoising = cycles.denoising_use_gpu = True
    cycles.samples, cycles.adaptive_threshold = 256, 0.01
    start = time.perf_counter()
    bpy.ops.render.render()
    print(f"{time.perf_counter() - start:.2f} s in Blender", flush=True)
    __import__("cleave").unregister()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--once", action="store_true", help="render in this process, as it is")
    options = parser.parse_args()
    for path in options.files:
        if options.once:
            press_f12(path.resolve())
            continue
        with tempfile.TemporaryDirectory() as folder:
            caches = {"CLEAVE_CACHE_DIR": f"{folder}/cleave", "CUDA_CACHE_PATH": f"{folder}/driver"}
            for run in ("first", "again"):
                print(f"{path.stem}, {run}:", flush=True)
                command = [sys.executable, __file__, "--once", str(path)]
                subprocess.run(command, env=os.environ | caches, check=True)


if __name__ == "__main__":
    main()
