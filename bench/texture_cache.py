#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Measure what large textures cost a render in Blender, against Cycles. It needs Linux.

    python bench/texture_cache.py        with the bpy module; CLEAVE_PROGRAM names the renderer

The scene and its four UDIM tiles are those of textures.py. Each render is in a process of its own,
and memory is the peak of Blender's and the renderer's together. The row without textures shows
what the rest of a render costs.
"""

import argparse
import importlib
import os
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True

from passes import ROOT, measure, render_and_exit  # noqa: E402
from textures import write_scene  # noqa: E402

TILES = 4
MODES = ("untextured", "whole", "cold", "warm")
PROFILE = ((-1, -0.5), (1, -0.5), (1, 1.5))  # The y and z of the floor's edges and the wall's.


def render(engine: str, mode: str, folder: Path, width: int) -> None:
    sys.path[:0] = [str(ROOT / "blender"), str(ROOT / "tests" / "blender")]
    bpy, studio = map(importlib.import_module, ("bpy", "studio"))
    importlib.import_module("cleave").register()
    studio.reset()
    scene, mesh = bpy.context.scene, bpy.data.meshes.new("Room")
    for name in ("Floor", "AREA"):
        bpy.data.objects.remove(bpy.data.objects[name])
    # Each tile has faces of its own, since Cycles loads only the tiles that hold a corner.
    points = [(4 * i / TILES - 2, y, z) for i in range(TILES + 1) for y, z in PROFILE]
    faces = [(i, i + 3, i + 4, i + 1) for i in range(3 * TILES) if i % 3 < 2]
    mesh.from_pydata(points, [], faces)
    square = ((0.001, 0), (0.999, 0), (0.999, 1), (0.001, 1))
    uvs = [x for face in range(len(faces)) for u, v in square for x in (face // 2 + u, v)]
    mesh.uv_layers.new().uv.foreach_set("vector", uvs)
    studio.place("Room", mesh)
    studio.assign(scene.camera, location=(0, -2.2, 0.2), rotation_euler=(1.5708, 0, 0))
    scene.camera.data.lens = 24
    mesh.materials.append(studio.material(lambda tree: studio.node(tree, "BsdfDiffuse")))
    if mode != "untextured":
        image = studio.assign(bpy.data.images.load(str(folder / "tile.1001.exr")), source="TILED")
        image.filepath = str(folder / "tile.<UDIM>.exr")
        for number in {*range(1001, 1001 + TILES)} - {tile.number for tile in image.tiles}:
            image.tiles.new(number)
        tree = mesh.materials[0].node_tree
        studio.feed(
            tree.nodes["Diffuse BSDF"].inputs[0], studio.node(tree, "TexImage", image=image)
        )
    studio.assign(scene.render, engine=engine, resolution_x=width, resolution_y=width * 9 // 16)
    scene.render.use_texture_cache = scene.render.use_auto_generate_texture_cache = mode != "whole"
    scene.cycles.samples = 4
    render_and_exit(bpy)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--engine", help=argparse.SUPPRESS)
    parser.add_argument("--width", type=int, default=640)
    parser.add_argument("--modes", nargs="+", choices=MODES, default=MODES)
    options = parser.parse_args()
    if options.engine:
        engine, mode, name = options.engine.split(",", 2)
        render(engine, mode, Path(name), options.width)
    print(f"{'':12}", *(f"{name:>14}" for name in ("Cleave CPU s", "MiB", "Cycles CPU s", "MiB")))
    with tempfile.TemporaryDirectory() as name:
        write_scene(Path(name), TILES)
        os.environ["CLEAVE_CACHE_DIR"] = str(Path(name, "cache"))
        for mode in options.modes:
            ours, theirs = (measure(f"{engine},{mode},{name}") for engine in ("CLEAVE", "CYCLES"))
            print(f"{mode:12}", *(f"{x:14.1f}" for x in (*ours[1:], *theirs[1:])), flush=True)


if __name__ == "__main__":
    main()
