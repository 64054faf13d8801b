#!/usr/bin/env python3
"""Time Cleave on the benchmark's scenes, and measure their noise.

    bench/run.py -- build/cleave --device opencl
    bench/run.py --scale 0.25 --samples 32 --scene room.xml -- build/cleave --device cpu

Each scene is rendered with two seeds. Noise is the variance of a pixel as a display would show it,
and falls about as 1 / samples; so seconds x noise is the cost of a clean picture.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "system"))

from scenes import SCENES, write_scene

from exr import Pixels, read_exr

TIMED = ("thicket", "procedural", "creature")


def render(command: list[str], scene: Path, seed: int, folder: Path) -> tuple[Pixels, Any]:
    stem = folder / scene.stem
    files = ["-o", f"{stem}.exr", "--stats", f"{stem}.json", *(["-o", f"{stem}.png"] * (seed == 1))]
    subprocess.run([*command, str(scene), "--seed", str(seed), "--quiet", *files], check=True)
    return read_exr(Path(f"{stem}.exr")).rgb, json.loads(Path(f"{stem}.json").read_text())


def noise(first: Pixels, second: Pixels) -> float:
    shown = [np.sqrt(picture / (1 + picture)) for picture in (first.clip(0), second.clip(0))]
    return float(np.mean(np.square(shown[0] - shown[1])) / 2)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--scene", action="append", help=f"a file, or one of: {', '.join(SCENES)}")
    parser.add_argument("--samples", type=int, default=256)
    parser.add_argument("--scale", type=float, default=1, help="of 1920 x 1080")
    parser.add_argument("--folder", type=Path, default=Path("build/bench"), help="for all files")
    parser.add_argument("command", nargs="+", help="the program and any flags")
    options = parser.parse_args()
    width, height = round(1920 * options.scale), round(1080 * options.scale)
    command = [*options.command, "--samples", str(options.samples)]
    command += ["--width", str(width), "--height", str(height)]
    options.folder.mkdir(parents=True, exist_ok=True)
    headings = ("render s", "whole run s", "M paths/s", "noise", "first build s")
    print(f"{'scene':12}", *(f"{heading:>13}" for heading in headings))
    for name in options.scene or TIMED:
        scene = write_scene(name, options.folder) if name in SCENES else Path(name)
        first, cold = render(command, scene, 1, options.folder)
        second, stats = render(command, scene, 2, options.folder)
        seconds, total = stats["seconds"]["render"], stats["seconds"]["total"]
        rate = width * height * options.samples / seconds / 1e6
        times = f"{seconds:13.2f} {total:13.2f} {rate:13.1f}"
        building = cold["seconds"]["compile"]
        print(f"{scene.stem:12} {times} {noise(first, second):13.2e} {building:13.1f}")


if __name__ == "__main__":
    main()
