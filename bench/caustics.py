#!/usr/bin/env python3
"""Measure shadow caustics against Cycles' at equal noise, on the CPU.

    python bench/caustics.py      with the bpy module; CLEAVE_PROGRAM names the renderer

Each engine renders each scene with several seeds. Its time is the CPU seconds of the quickest such
render, less those of a render with one sample, and its variance is of toned pixels among the seeds.
The engines take turns, so that a busy machine slows both. With few seeds, a glint that one sample
happens to find decides the variance.
"""

import argparse
import importlib
import math
import os
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

ROOT = Path(__file__).resolve().parents[1]
sys.dont_write_bytecode = True
sys.path[:0] = [str(ROOT / "blender"), str(ROOT / "tests" / "blender")]
bpy, studio = map(importlib.import_module, ("bpy", "studio"))

ENGINES = ("CLEAVE", "CYCLES")


def pool() -> None:
    """The camera is under rippled water, in the light of a small lamp."""
    clear = studio.paint((0.8, 0.95, 1), Transmission_Weight=1, Roughness=0, IOR=1.33)
    water = studio.shape(
        "grid", (0, 0, 4), clear, True, size=40, x_subdivisions=200, y_subdivisions=200
    )
    for vertex in water.data.vertices:
        x, y, _ = vertex.co
        vertex.co.z = 0.05 * (math.sin(3.1 * x + y) + math.cos(2.7 * y - 0.8 * x))
    water.cycles.is_caustics_caster = True
    bpy.context.scene.camera.rotation_euler.x = 0.9
    studio.lamp(
        "POINT", (2, 3, 12), energy=9000, shadow_soft_size=0.1
    ).data.cycles.is_caustics_light = True


def glasses() -> None:
    """Clear, tinted and rough balls under a sun."""
    looks = (((1, 1, 1), 0), ((1, 0.6, 0.3), 0), ((1, 1, 1), 0.2))
    paints = (studio.paint(color, Transmission_Weight=1, Roughness=r) for color, r in looks)
    for ball in studio.balls(*paints):
        ball.cycles.is_caustics_caster = True
    studio.lamp("SUN", (1, 3, 2), energy=3).data.cycles.is_caustics_light = True


def cpu_seconds() -> float:
    with suppress(ChildProcessError):
        while True:  # A child's time counts only once it has been waited for.
            os.wait()
    return sum(os.times()[:4])


def render(engine: str, samples: int, seed: int, folder: str) -> tuple[float, Any]:
    scene = bpy.context.scene
    studio.assign(scene.render, engine=engine, filepath=f"{folder}/picture.exr")
    studio.assign(scene.cycles, samples=samples, seed=seed)
    start = cpu_seconds()
    bpy.ops.render.render(write_still=True)
    seconds = cpu_seconds() - start
    image = bpy.data.images.load(scene.render.filepath)
    pixels = np.array(image.pixels).reshape(-1, 4)[:, :3]
    bpy.data.images.remove(image)
    return seconds, pixels / (1 + pixels)


def measure(samples: int, seeds: int) -> list[tuple[float, float, float]]:
    """Each engine's seconds, variance and mean."""
    with tempfile.TemporaryDirectory() as folder:
        overheads = [min(render(engine, 1, 0, folder)[0] for _ in range(2)) for engine in ENGINES]
        turns = [[render(e, samples, seed, folder) for e in ENGINES] for seed in range(seeds)]
    figures = []
    for index, overhead in enumerate(overheads):
        times, pictures = zip(*(turn[index] for turn in turns), strict=True)
        variance = np.var(pictures, axis=0, ddof=1).mean()
        figures.append((min(times) - overhead, float(variance), float(np.mean(pictures))))
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--samples", type=int, default=33)
    parser.add_argument("--seeds", type=int, default=8)
    options = parser.parse_args()
    os.environ.setdefault("CLEAVE_PROGRAM", str(ROOT / "build" / "cleave"))
    os.environ["CLEAVE_DEVICE"] = "cpu"
    importlib.import_module("cleave").register()
    rows = []
    for build in (pool, glasses):
        studio.reset()
        studio.darken()
        settings = studio.assign(bpy.context.scene.render, resolution_x=320, resolution_y=160)
        settings.image_settings.file_format = "OPEN_EXR"
        bpy.data.objects["Floor"].cycles.is_caustics_receiver = True
        build()
        ours, theirs = measure(options.samples, options.seeds)
        time, variance, mean = np.divide(ours, theirs)
        rows.append((build.__name__, ours[0], theirs[0], variance, mean, 1 / (time * variance)))
    print(
        f"{'scene':8}",
        *(f"{name:>9}" for name in ("CPU s", "Cycles s", "variance", "mean", "speed-up")),
    )
    for name, *figures in rows:
        print(f"{name:8}", *(f"{figure:9.2f}" for figure in figures), flush=True)
    os._exit(0)


if __name__ == "__main__":
    main()
