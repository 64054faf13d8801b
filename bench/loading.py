#!/usr/bin/env python3
"""Measure how the time and memory to load a scene grow with its size.

    bench/loading.py -- build/cleave
    bench/loading.py --scale 0.1 --format xml -- build/cleave

Each scene is written once, then read, prepared for the CPU and rendered at one sample on 64 x 64
pixels, so that the render adds next to nothing. The best of a few runs counts. It fails if ten
times the triangles or instances take more than twelve times the CPU seconds or the memory.
"""

import argparse
import json
import math
import os
import struct
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

MOST_GROWTH = 12
SMALL_SIZES = {"triangles": 2_000_000, "instances": 100_000}
INSTANCED_TRIANGLES = 200


class Model(NamedTuple):
    points: NDArray[np.float32]
    corners: NDArray[np.uint32]
    places: NDArray[np.float32]


class Cost(NamedTuple):
    load: float
    prepare: float
    cpu: float
    megabytes: float


def make_model(kind: str, count: int) -> Model:
    """One rough terrain of `count` triangles, or that many scattered copies of a small one."""
    side = round(math.sqrt((count if kind == "triangles" else INSTANCED_TRIANGLES) / 2))
    random = np.random.default_rng(1)
    x, z = np.meshgrid(*[np.linspace(0, 1, side + 1, dtype=np.float32)] * 2)
    y = 0.1 * np.sin(9 * x) * np.cos(7 * z) + random.random(x.shape, np.float32) / side
    first = np.arange((side + 1) ** 2, dtype=np.uint32).reshape(side + 1, -1)[:-1, :-1]
    corners = first.reshape(-1, 1) + np.array([0, side + 1, 1, 1, side + 1, side + 2], np.uint32)
    copies = count if kind == "instances" else 1
    places = random.random((copies, 3), np.float32) * np.float32(2 * (copies - 1) ** (1 / 3))
    return Model(np.stack([x, y, z], -1).reshape(-1, 3), corners.ravel(), places)


def write_glb(model: Model, path: Path) -> None:
    offsets = np.cumsum([0, *(array.nbytes for array in model)]).tolist()
    box = {"min": model.points.min(0).tolist(), "max": model.points.max(0).tolist()}
    instancing = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 2}}}
    forms: list[dict[str, Any]] = [
        {"componentType": 5126, "type": "VEC3", **box},
        {"componentType": 5125, "type": "SCALAR"},
        {"componentType": 5126, "type": "VEC3"},
    ]
    document = {
        "asset": {"version": "2.0"},
        "extensionsUsed": list(instancing),
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0, "extensions": instancing}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [{"bufferView": i, "count": len(a), **forms[i]} for i, a in enumerate(model)],
        "bufferViews": [
            {"buffer": 0, "byteOffset": offsets[i], "byteLength": array.nbytes}
            for i, array in enumerate(model)
        ],
        "buffers": [{"byteLength": offsets[-1]}],
    }
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    with path.open("wb") as file:
        file.write(struct.pack("<4sII", b"glTF", 2, 28 + len(text) + offsets[-1]))
        file.write(struct.pack("<I4s", len(text), b"JSON") + text)
        file.write(struct.pack("<I4s", offsets[-1], b"BIN"))
        for array in model:
            array.tofile(file)


def write_xml(model: Model, path: Path) -> None:
    """As text, and with an element for each instance."""
    with path.open("w") as file:
        file.write('<cycles cleave="1"><mesh name="m" P="')
        file.flush()
        model.points.tofile(file, " ", "%.6f")
        file.write(f'" nverts="{"3 " * (len(model.corners) // 3)}" verts="')
        file.flush()
        model.corners.tofile(file, " ")
        file.write('" />\n')
        for x, y, z in model.places[1:].tolist():
            place = f'<transform translate="{x:.3f} {y:.3f} {z:.3f}">'
            file.write(f'{place}<object geometry="m" /></transform>\n')
        file.write("</cycles>\n")


WRITERS: dict[str, Callable[[Model, Path], None]] = {"glb": write_glb, "xml": write_xml}


def measure(command: list[str], scene: Path) -> Cost:
    stats = scene.with_suffix(".json")
    flags = ["--device", "cpu", "--samples", "1", "--width", "64", "--height", "64", "--quiet"]
    files = ["-o", str(scene.with_suffix(".png")), "--stats", str(stats)]
    with subprocess.Popen([*command, str(scene), *flags, *files]) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{scene} did not render")
    seconds = json.loads(stats.read_text())["seconds"]
    cpu = usage.ru_utime + usage.ru_stime
    return Cost(seconds["load"], seconds["prepare"], cpu, usage.ru_maxrss / 1024)


def write_apart(kind: str, count: int, path: Path) -> None:
    """In a process of its own, since a child's peak memory starts at that of its parent."""
    if not os.fork():
        unfinished = path.with_suffix(".part")
        WRITERS[path.suffix[1:]](make_model(kind, count), unfinished)
        unfinished.rename(path)
        os._exit(0)
    os.wait()


def best_cost(options: argparse.Namespace, form: str, kind: str, count: int) -> Cost:
    scene = options.folder / f"{kind}-{count}.{form}"
    if not scene.exists():
        write_apart(kind, count, scene)
    runs = [measure(options.command, scene) for _ in range(options.runs)]
    cost = Cost(*map(min, zip(*runs, strict=True)))
    print(f"{scene.name:24}", *(f"{value:10.2f}" for value in cost), flush=True)
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--format", action="append", choices=WRITERS)
    parser.add_argument("--scale", type=float, default=1, help="of every count")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--folder", type=Path, default=Path("build/bench"), help="for all files")
    parser.add_argument("command", nargs="+", help="the program and any flags")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    print(f"{'scene':24}", *(f"{name:>10}" for name in ("load s", "prepare s", "CPU s", "peak MB")))
    worst = 0.0
    for form in options.format or WRITERS:
        for kind, size in SMALL_SIZES.items():
            count = round(size * options.scale)
            small, large = (best_cost(options, form, kind, count * times) for times in (1, 10))
            growth = Cost(*(b / a for a, b in zip(small, large, strict=True)))
            print(f"{'growth':24}", *(f"{value:10.1f}" for value in growth))
            worst = max(worst, growth.cpu, growth.megabytes)
    if worst > MOST_GROWTH:
        sys.exit(f"ten times the size cost {worst:.1f} times as much")


if __name__ == "__main__":
    main()
