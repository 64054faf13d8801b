#!/usr/bin/env python3
"""Measure what handing over passes costs a render in Blender, against Cycles. It needs Linux.

    python bench/passes.py        with the bpy module; CLEAVE_PROGRAM names the renderer

Each engine renders a small scene on the CPU, at one sample and with every pass, in a process of
its own. Memory is the peak of Blender's and the renderer's together. The engines take turns, and
the best of a few runs counts. It fails if Cleave takes more CPU seconds or more memory than Cycles.
"""

import argparse
import importlib
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
sys.dont_write_bytecode = True

POLL_SECONDS = 0.02
PAGE_MIB = os.sysconf("SC_PAGE_SIZE") / 2**20


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    mebibytes: float


def render(engine: str, options: argparse.Namespace) -> None:
    sys.path[:0] = [str(options.addon), str(ROOT / "tests" / "blender")]
    bpy, studio = map(importlib.import_module, ("bpy", "studio"))
    importlib.import_module("cleave").register()
    studio.reset()
    studio.balls(studio.paint((0.8, 0.3, 0.1)), studio.paint((1, 1, 1), Transmission_Weight=1))
    scene, layer = bpy.context.scene, bpy.context.view_layer
    studio.assign(scene.render, resolution_x=options.width, resolution_y=options.height)
    scene.render.engine, scene.cycles.samples = engine, 1
    passes = importlib.import_module("cleave.passes")
    for switch in (*passes.PASSES, *(f"cryptomatte_{k}" for k in ("object", "material", "asset"))):
        owner = layer.cycles if switch in passes.CYCLES_SWITCHES else layer
        setattr(owner, f"use_pass_{switch}", True)
    studio.assign(layer.cycles, denoising_store_passes=True, pass_debug_sample_count=True)
    render_and_exit(bpy)


def render_and_exit(bpy: ModuleType) -> None:
    """Prints the seconds on the clock and of all processors."""
    start, cpu_start = time.perf_counter(), sum(os.times()[:4])
    bpy.ops.render.render()
    seconds = time.perf_counter() - start
    with suppress(ChildProcessError):
        while True:  # A child's time counts only once it has been waited for.
            os.wait()
    print(seconds, sum(os.times()[:4]) - cpu_start, flush=True)
    os._exit(0)


def resident_mebibytes(process: int, parent: bytes = b"") -> float:
    """With its descendants. Until a child has a command of its own, it shows its parent's pages."""
    folder = Path("/proc", str(process))
    try:
        command = (folder / "cmdline").read_bytes()
        own = int((folder / "statm").read_text().split()[1]) * PAGE_MIB
        children = " ".join(file.read_text() for file in folder.glob("task/*/children"))
    except OSError:
        return 0
    theirs = sum(resident_mebibytes(int(child), command) for child in children.split())
    return theirs + (0 if command == parent else own)


def measure(engine: str) -> Cost:
    environment = {"CLEAVE_PROGRAM": str(ROOT / "build" / "cleave"), **os.environ}
    with subprocess.Popen(
        [sys.executable, *sys.argv, "--engine", engine],
        env=environment | {"CLEAVE_DEVICE": "cpu"},
        stdout=subprocess.PIPE,
    ) as process:
        peak = 0.0
        while process.poll() is None:
            peak = max(peak, resident_mebibytes(process.pid))
            time.sleep(POLL_SECONDS)
        if process.returncode or not process.stdout:
            sys.exit(f"{engine} did not render")
        seconds, cpu_seconds = map(float, process.stdout.read().split()[-2:])
    return Cost(seconds, cpu_seconds, peak)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--width", type=int, default=1280)
    parser.add_argument("--height", type=int, default=720)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--addon", type=Path, default=ROOT / "blender", help="its parent folder")
    parser.add_argument("--engine", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.engine:
        render(options.engine, options)
    print(f"{'engine':8}", *(f"{name:>10}" for name in ("seconds", "CPU s", "peak MiB")))
    costs, engines = [], ("CLEAVE", "CYCLES")
    rounds = [[measure(engine) for engine in engines] for _ in range(options.runs)]
    for engine, runs in zip(engines, zip(*rounds, strict=True), strict=True):
        costs.append(Cost(*map(min, zip(*runs, strict=True))))
        print(f"{engine.title():8}", *(f"{value:10.1f}" for value in costs[-1]), flush=True)
    ours, theirs = costs
    if ours.cpu_seconds > theirs.cpu_seconds or ours.mebibytes > theirs.mebibytes:
        sys.exit("Cleave costs more than Cycles")


if __name__ == "__main__":
    main()
