#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Write a cloud of voxels, and compare Cleave with Cycles on it, on the CPU.

    python bench/cloud.py FOLDER [--voxels 100e6] [--kind fire]     a Python that has bpy

FOLDER gets cloud.vdb, unless it has one, and a sunlit scene as cloud.blend and cloud.xml. Times are
CPU seconds, less those of a one-sample render; versus.py gives wall times for cloud.blend. Memory
is set against the size of the same tree in NanoVDB. The kind `fire` is coloured smoke that glows,
from three grids, and `instances` is twelve clouds that overlap.
"""

import argparse
import importlib
import json
import os
import subprocess
import time
from pathlib import Path

import bpy
import numpy as np
from versus import Measure, Pixels, noise, open_scene, timed_render

SHAPE = np.array([160, 128, 96])  # Of the coarse field that gives the cloud its form.
WIDTH = 10.0  # Metres.
DETAIL = 96  # The side of a tile of fine noise, in voxels.
# The sizes of NanoVDB's nodes: a leaf of floats, one of 16 bits a voxel, and the inner nodes.
FLOAT_LEAF, HALF_LEAF, LOWER_NODE, UPPER_NODE = 2144, 1120, 33856, 270400
INSTANCES = 12


def fractal(shape: tuple[int, ...], longest: float, seed: int) -> Pixels:
    """Periodic noise of unit variance, whose waves weaken from `longest` voxels down."""
    axes = [*map(np.fft.fftfreq, shape[:2]), np.fft.rfftfreq(shape[2])]
    frequency = np.sqrt(sum(axis**2 for axis in np.meshgrid(*axes, indexing="ij", sparse=True)))
    spectrum = np.fft.rfftn(np.random.default_rng(seed).standard_normal(shape))
    waves = np.fft.irfftn(spectrum / (frequency + 1 / longest) ** 2.6, shape, (0, 1, 2))
    return np.asarray((waves - waves.mean()) / waves.std(), np.float32)


def form() -> Pixels:
    """Depth into a heap of billows, in coarse voxels."""
    chance = np.random.default_rng(1)
    x, y, z = np.meshgrid(*map(np.arange, SHAPE), indexing="ij", sparse=True)
    depth = np.full(SHAPE, -99.0)
    for _ in range(28):
        at = chance.uniform((38, 38, 30), (122, 90, 40))
        at[2] += chance.uniform(0, 26) * (1 - abs(at[0] - 80) / 42)
        distance = np.sqrt((x - at[0]) ** 2 + (y - at[1]) ** 2 + (z - at[2]) ** 2)
        depth = np.maximum(depth, chance.uniform(13, 24) - distance)
    return np.asarray(depth + 2.2 * fractal(tuple(SHAPE), 24, 2), np.float32)


def stretched(field: Pixels, axis: int, places: Pixels) -> Pixels:
    low = places.astype(int).clip(max=field.shape[axis] - 2)
    t = np.expand_dims(places - low, [other for other in range(3) if other != axis])
    first = field.take(low, axis)
    return np.asarray(first + (field.take(low + 1, axis) - first) * t.astype(np.float32))


def write_cloud(path: Path, voxels: float, burns: bool) -> None:
    """Its density varies all through it, so that no leaf is a constant."""
    openvdb = importlib.import_module("openvdb")
    coarse, detail = form(), fractal((DETAIL,) * 3, 32, 3)
    scale = 1.002 * (voxels / (coarse > 0).sum()) ** (1 / 3)
    places = [np.arange((side - 1) * scale, dtype=np.float32) / scale for side in SHAPE]
    rows, columns = (np.arange(len(axis)) % DETAIL for axis in places[1:])
    grid = openvdb.FloatGrid()
    grids = {"density": grid}
    grids |= {"temperature": openvdb.FloatGrid(), "color": openvdb.Vec3SGrid()} if burns else {}
    for first in range(0, len(places[0]), 8):
        depth = stretched(coarse, 0, places[0][first : first + 8])
        depth = stretched(stretched(depth, 1, places[1]), 2, places[2])
        fine = detail[first % DETAIL :][: len(depth)].take(rows, 1).take(columns, 2)
        density = ((depth + 0.7 * fine) / 3).clip(0, 1) * (0.7 + 0.1 * fine).clip(0.1)
        values = {"density": density}
        if burns:
            values["temperature"] = (depth / 6 + 0.2 * fine).clip(0, 1.5) * (density > 0)
            tint = (0.6, 0.5, 0.4) + 0.15 * fine.clip(-2, 2)[..., None] * (1, 0, -1)
            values["color"] = tint * (density > 0)[..., None]
        for name, slab in values.items():
            grids[name].copyFromArray(np.ascontiguousarray(slab, np.float32), (first, 0, 0))
    for name, each in grids.items():
        each.name, each.transform = name, openvdb.createLinearTransform(WIDTH / len(places[0]))
    openvdb.write(str(path), grids=list(grids.values()))
    tree = {"voxels": grid.activeVoxelCount(), "leaves": grid.leafCount()}
    path.with_suffix(".json").write_text(json.dumps(tree | {"nodes": grid.nonLeafCount()}))


def write_scene(folder: Path, bounces: int, kind: str) -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    scene = bpy.context.scene
    scene.cycles.volume_bounces = scene.cycles.max_bounces = bounces
    scene.world = bpy.data.worlds.new("Sky")
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (0.2, 0.35, 0.7, 1)
    bpy.ops.object.light_add(type="SUN", rotation=(0.9, 0.6, 0))
    bpy.context.object.data.energy = 5
    bpy.ops.object.camera_add(location=(4.5, -8, 2.8), rotation=(np.pi / 2, 0, 0))
    scene.camera = bpy.context.object
    volume = bpy.data.volumes.new("Cloud")
    volume.filepath = str(folder / "cloud.vdb")
    for index in range(INSTANCES if kind == "instances" else 1):
        scene.collection.objects.link(ob := bpy.data.objects.new("Cloud", volume))
        if kind == "instances":
            ob.location = (1.3 * (index % 4), 0.4 * index - 1, 1.2 * (index // 4))
            ob.scale, ob.rotation_euler.z = (0.5 + 0.01 * index,) * 3, 0.1 * (index % 5)
    volume.materials.append(bpy.data.materials.new("Cloud"))
    tree = volume.materials[0].node_tree
    tree.nodes.remove(tree.nodes["Principled BSDF"])
    mist = tree.nodes.new("ShaderNodeVolumePrincipled")
    for name, value in (("Color", (0.98, 0.98, 0.98, 1)), ("Density", 8), ("Anisotropy", 0.5)):
        mist.inputs[name].default_value = value
    if kind == "fire":
        for name, value in (("Blackbody Intensity", 1), ("Density", 3), ("Temperature", 1100)):
            mist.inputs[name].default_value = value
        mist.inputs["Color Attribute"].default_value = "color"
    tree.links.new(mist.outputs[0], tree.nodes["Material Output"].inputs["Volume"])
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "cloud.blend"))


def measure_cycles(samples: int) -> tuple[Measure, float]:
    """Also gives the seconds of loading."""
    render = bpy.context.scene.render
    render.engine, render.use_persistent_data = "CYCLES", True
    times, pictures = [], []
    for count, seed in ((1, 0), (1, 0), (samples, 1), (samples, 2)):
        start = time.process_time()
        pictures.append(timed_render(count, seed)[1])
        times.append(time.process_time() - start)
    return Measure(min(times[2:]) - times[1], *pictures[2:]), times[0]


def measure_cleave(folder: Path, samples: int) -> tuple[Measure, float, int]:
    """Also gives the seconds of loading, and the process's peak memory in bytes."""
    times, pictures = [], []
    for count, seed in ((1, 0), (samples, 1), (samples, 2)):
        flags = f"cloud.xml --device cpu --samples {count} --seed {seed} -o out.exr"
        command = [Path(os.environ.get("CLEAVE_PROGRAM", "build/cleave")).resolve(), *flags.split()]
        # GNU time, since a child of this large process would start with its peak.
        timed = ["time", "-o", "time.txt", "-f", "%U %S %M", *map(str, command)]
        subprocess.run(timed, cwd=folder, check=True, capture_output=True)
        user, system, peak = (folder / "time.txt").read_text().split()
        times.append(float(user) + float(system))
        image = bpy.data.images.load(str(folder / "out.exr"))
        pictures.append(np.array(image.pixels[:], np.float32).reshape(-1, 4)[:, :3])
        bpy.data.images.remove(image)
    return Measure(min(times[1:]) - times[0], *pictures[1:]), times[0], 1024 * int(peak)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--voxels", type=float, default=100e6)
    parser.add_argument("--kind", choices=("cloud", "fire", "instances"), default="cloud")
    parser.add_argument("--bounces", type=int, default=16)
    parser.add_argument("--samples", type=int, default=32)
    parser.add_argument("--width", type=int, default=480)
    options = parser.parse_args()
    folder = options.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    bpy.utils.expose_bundled_modules()
    if not (folder / "cloud.vdb").exists():
        write_cloud(folder / "cloud.vdb", options.voxels, options.kind == "fire")
    write_scene(folder, options.bounces, options.kind)
    __import__("cleave").register()
    open_scene(folder / "cloud.blend", options.width, 0)
    bpy.ops.export_scene.cleave(filepath=str(folder / "cloud.xml"))
    ours, our_loading, peak = measure_cleave(folder, options.samples)
    theirs, their_loading = measure_cycles(options.samples)
    tree = json.loads((folder / "cloud.json").read_text())
    nano = [  # Of the inner nodes, one is the root and one is an upper node.
        (tree["leaves"] * leaf + (tree["nodes"] - 2) * LOWER_NODE + UPPER_NODE) / 1e6
        for leaf in (FLOAT_LEAF, HALF_LEAF)
    ]
    print(f"{tree['voxels']:,} active voxels of density")
    print(f"NanoVDB takes {nano[0]:.0f} MB for them, or {nano[1]:.0f} at 16 bits")
    print(f"Cleave's whole process takes {peak / 1e6:.0f} MB at its peak")
    for name, found, loading in (("Cleave", ours, our_loading), ("Cycles", theirs, their_loading)):
        mean = (found.first + found.second).mean() / 2
        print(f"{name}: load {loading:.1f} s, render {found.seconds:.2f} s, ", end="")
        print(f"variance {noise(found):.3g}, mean {mean:.4f}")
    print(f"Speed-up {theirs.seconds * noise(theirs) / (ours.seconds * noise(ours)):.2f}")
    __import__("cleave").unregister()


if __name__ == "__main__":
    main()
