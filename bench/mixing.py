#!/usr/bin/env python3
"""Compare what 300 materials cost in one scene with what each kind of them costs alone.

    bench/mixing.py -- build/cleave --device opencl
    bench/mixing.py --scale 0.1 --samples 4 -- build/cleave --device cpu

The scene `library` has twelve kinds of material, which rays hit equally often. It is rendered
whole, and then once for each kind with that material everywhere. A ratio near 1 means that
materials do not slow each other. An OpenCL device's figure is its shading stages' time for a hit;
the CPU has no stages, so its figure is the render's time for a path.
"""

import argparse
import json
import math
import re
import statistics
import subprocess
from pathlib import Path

from materials import KINDS
from scenes import SETTINGS, library

SURFACE_STAGES = ("surface", "surface_layered", "surface_rare")
SHADING_STAGES = ("sort", "sort_nodes", "nodes", "ray_nodes", *SURFACE_STAGES)


def nanoseconds(command: list[str], text: str, stem: Path) -> float:
    scene, stats = stem.with_suffix(".xml"), stem.with_suffix(".json")
    scene.write_text(f"{SETTINGS}{text}</cycles>\n")
    files = [str(scene), "-o", f"{stem}.png", "--stats", str(stats)]
    run = subprocess.run([*command, *files, "--profile"], check=True, capture_output=True)
    rows = re.findall(r"^ +(\w+) +([\d.]+) +\d+ +[\d.]+% +(\d+)$", run.stdout.decode(), re.M)
    stages = {name: (float(seconds), float(rate)) for name, seconds, rate in rows}
    million_hits = sum(math.prod(stages[name]) for name in SURFACE_STAGES if name in stages)
    if not million_hits:
        whole = json.loads(stats.read_text())
        return float(whole["seconds"]["render"] / whole["paths"] * 1e9)
    shading = sum(stages[name][0] for name in SHADING_STAGES if name in stages)
    return shading / million_hits * 1e3


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--samples", type=int, default=32)
    parser.add_argument("--scale", type=float, default=1, help="of 1920 x 1080")
    parser.add_argument("--folder", type=Path, default=Path("build/bench"), help="for all files")
    parser.add_argument("command", nargs="+", help="the program and any flags")
    options = parser.parse_args()
    width, height = round(1920 * options.scale), round(1080 * options.scale)
    command = [*options.command, "--samples", str(options.samples)]
    command += ["--width", str(width), "--height", str(height)]
    options.folder.mkdir(parents=True, exist_ok=True)
    alone = {}
    for kind in KINDS:
        alone[kind] = nanoseconds(command, library([kind]), options.folder / f"library-{kind}")
        print(f"{kind:12} {alone[kind]:10.2f} ns", flush=True)
    # A material with every node costs more than all the others do, and would hide their ratio.
    for name, kinds in ("all", list(KINDS)), ("usual", [k for k in KINDS if k != "every_node"]):
        mean = statistics.mean(alone[kind] for kind in kinds)
        cost = nanoseconds(command, library(kinds * 25), options.folder / f"library-{name}")
        print(f"{name} kinds: {mean:.2f} ns alone, {cost:.2f} together, {cost / mean:.2f} times")


if __name__ == "__main__":
    main()
