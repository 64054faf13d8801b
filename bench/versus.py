#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Compare Cleave with Cycles on Blender files, by the time to a picture of equal noise.

    CLEAVE_PROGRAM=build/cleave python bench/versus.py FILE.blend...     a Python that has bpy
    blender -b -P bench/versus.py -- FILE.blend...

Each engine renders with the file's own settings, but without adaptive sampling or denoising. A
one-sample render's time is taken off, to leave out loading. Two seeds give the noise, and
seconds x noise is the cost of a clean picture. CLEAVE_DEVICE chooses Cleave's device.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import bpy
import numpy as np
from numpy.typing import NDArray

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "blender"))

Pixels = NDArray[np.float32]


class Measure(NamedTuple):
    seconds: float
    first: Pixels
    second: Pixels


def open_scene(path: Path, width: int, threads: int) -> None:
    bpy.ops.wm.open_mainfile(filepath=str(path), use_scripts=False)
    scene = bpy.context.scene
    render, image = scene.render, scene.render.image_settings
    render.resolution_y = round(width * render.resolution_y / render.resolution_x)
    render.resolution_x, render.resolution_percentage = width, 100
    render.use_compositing = render.use_sequencer = False
    if threads:
        render.threads_mode, render.threads = "FIXED", threads
    if hasattr(image, "media_type"):
        image.media_type = "IMAGE"
    image.file_format, image.color_depth = "OPEN_EXR", "32"
    scene.cycles.use_adaptive_sampling = scene.cycles.use_denoising = False
    scene.cycles.time_limit = 0


def timed_render(samples: int, seed: int) -> tuple[float, Pixels]:
    scene = bpy.context.scene
    scene.cycles.samples, scene.cycles.seed = samples, seed
    with tempfile.TemporaryDirectory() as folder:
        scene.render.filepath = f"{folder}/picture.exr"
        start = time.perf_counter()
        bpy.ops.render.render(write_still=True)
        seconds = time.perf_counter() - start
        image = bpy.data.images.load(scene.render.filepath)
        pixels = np.array(image.pixels[:], np.float32).reshape(-1, 4)[:, :3]
        bpy.data.images.remove(image)
    return seconds, pixels.clip(0)


def measure(engine: str, samples: int) -> Measure:
    bpy.context.scene.render.engine = engine
    loading = min(timed_render(1, 0)[0] for _ in range(2))
    times, pictures = zip(*(timed_render(samples, seed) for seed in (1, 2)), strict=True)
    return Measure((min(times) - loading) * samples / (samples - 1), *pictures)


def noise(measured: Measure) -> float:
    """The variance of a pixel as a display would show it, with the worst 0.1% capped."""
    first, second = (np.sqrt(p / (1 + p)) for p in (measured.first, measured.second))
    squares = np.square(first - second).mean(axis=1) / 2
    return float(np.minimum(squares, np.quantile(squares, 0.999)).mean())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--samples", type=int, default=32)
    parser.add_argument("--width", type=int, default=480)
    parser.add_argument("--threads", type=int, default=0)
    options = parser.parse_args(sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else None)
    if options.samples < 2:
        parser.error("--samples must be 2 or more")
    __import__("cleave").register()
    headings = ("Cleave s", "Cycles s", "noise ratio", "mean ratio", "speed-up")
    rows = [f"{'file':28}" + "".join(f"{heading:>12}" for heading in headings)]
    for path in options.files:
        open_scene(path.resolve(), options.width, options.threads)
        ours, theirs = (measure(engine, options.samples) for engine in ("CLEAVE", "CYCLES"))
        ratio = noise(ours) / noise(theirs)
        mean = (ours.first + ours.second).mean() / (theirs.first + theirs.second).mean()
        row = (ours.seconds, theirs.seconds, ratio, mean, theirs.seconds / (ours.seconds * ratio))
        rows.append(f"{path.stem:28}" + "".join(f"{value:12.2f}" for value in row))
    print(*rows, sep="\n")  # Last, so that Blender's own lines do not come between.
    __import__("cleave").unregister()


if __name__ == "__main__":
    main()
