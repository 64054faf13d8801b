#!/usr/bin/env python3
"""Measure what it costs to load many instances of a mesh that glows.

    bench/glowing_instances.py -- build/cleave

The mesh has 968 triangles. It is measured as bench/loading.py measures, glowing and then matte. It
fails if the glowing copies take more than a CPU second or 200 MB.
"""

import argparse
import sys
from pathlib import Path

import numpy as np
from loading import Cost, make_model, measure
from scenes import GROUND, camera, matte, quads, shader, words

TRIANGLES = 968
MAX_CPU_SECONDS, MAX_MEGABYTES = 1, 200
SURFACES = {
    "glowing": shader("tile", '<emission name="b" strength="5" />', "b emission > output surface"),
    "matte": matte("tile", "0.8 0.8 0.8"),
}


def write_scene(path: Path, surface: str, count: int) -> None:
    tile, random = make_model("triangles", TRIANGLES), np.random.default_rng(1)
    places = random.uniform((-50, -50, 1), (50, 50, 9), (count, 3))
    turns = np.linalg.qr(random.normal(size=(count, 3, 3)))[0]
    arrays = path.with_suffix(".bin")
    np.dstack([0.2 * turns, places]).astype("<f4").tofile(arrays)
    path.write_text(f"""<cycles cleave="1">{camera("0 -60 40")}
      {surface}{matte("ground", "0.5 0.5 0.5")}{quads("ground", GROUND)}
      <library><mesh name="tile" shaders="tile" P="{words(tile.points)}"
        nverts="{"3 " * TRIANGLES}" verts="{words(tile.corners)}" /></library>
      <instances geometry="tile" transforms="@{arrays.name}" /></cycles>""")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--copies", type=int, default=30_000)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--folder", type=Path, default=Path("build/bench"), help="for all files")
    parser.add_argument("command", nargs="+", help="the program and any flags")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    print(f"{'copies':8}", *(f"{name:>10}" for name in ("load s", "prepare s", "CPU s", "peak MB")))
    costs = {}
    for name, surface in SURFACES.items():
        scene = options.folder / f"{name}-instances.xml"
        write_scene(scene, surface, options.copies)
        runs = [measure(options.command, scene) for _ in range(options.runs)]
        costs[name] = Cost(*map(min, zip(*runs, strict=True)))
        print(f"{name:8}", *(f"{value:10.2f}" for value in costs[name]), flush=True)
    if costs["glowing"].cpu > MAX_CPU_SECONDS or costs["glowing"].megabytes > MAX_MEGABYTES:
        sys.exit("the glowing copies cost too much")


if __name__ == "__main__":
    main()
