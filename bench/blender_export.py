#!/usr/bin/env python3
"""Time the add-on's export against Cycles' synchronisation of the same scene, in one Blender.

    python bench/blender_export.py [SCENE...]              with the bpy module
    blender -b -P bench/blender_export.py -- [SCENE...]    with a Blender program

Cycles is timed by its status messages. "Reading" ends when it has copied the objects out of
Blender. "Ready" ends at its first sample, and is what it calls its synchronisation time.
Blender's evaluation of the scene is in neither, nor in the export. Each is the best of a few runs.
"""

import argparse
import importlib
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parents[1]
sys.dont_write_bytecode = True
sys.path[:0] = [str(ROOT / "blender"), str(ROOT / "tests" / "blender")]
studio = importlib.import_module("studio")
export = importlib.import_module("cleave.export")

Times = NDArray[np.float64]  # Seconds on the clock, and of all processors.

GRID_SIDE = 1000  # Two million triangles.
INSTANCES = 100_000


def _textured() -> Any:
    image = bpy.data.images.new("Picture", 8, 8)
    node = studio.node
    return studio.material(lambda t: node(t, "BsdfPrincipled", node(t, "TexImage", image=image)))


def _grid(side: int, other_side: int) -> Any:
    return studio.shape("grid", (0, 0, 1), x_subdivisions=side, y_subdivisions=other_side, size=9)


def _bead() -> Any:
    return studio.shape("ico_sphere", (0, 0, 0), _textured(), radius=0.01, subdivisions=1)


def flat_mesh() -> Any:
    ob = _grid(GRID_SIDE, GRID_SIDE)
    ob.data.materials.append(_textured())
    return ob


def smooth_mesh() -> Any:
    ob = flat_mesh()
    ob.data.shade_smooth()
    return ob


def sharp_edged_mesh() -> None:
    smooth_mesh().data.edges[0].use_edge_sharp = True


def many_meshes() -> None:
    """A thousand objects of two thousand triangles."""
    model = _grid(40, 25)
    model.data.materials.append(_textured())
    for number in range(999):
        studio.place("Part", model.data.copy(), (0, 0, -number))


def particles() -> None:
    bead = _bead()
    settings = _grid(1, 1).modifiers.new("Beads", "PARTICLE_SYSTEM").particle_system.settings
    studio.assign(settings, count=INSTANCES, frame_start=0, frame_end=0, physics_type="NO")
    studio.assign(settings, render_type="OBJECT", instance_object=bead)


def geometry_nodes() -> None:
    bead, node = _bead(), studio.node

    def scatter(tree: Any, points: Any) -> Any:
        model = node(tree, "GeometryNodeObjectInfo", bead).outputs["Geometry"]
        return node(tree, "GeometryNodeInstanceOnPoints", points, Instance=model)

    studio.geometry_nodes(_grid(399, INSTANCES // 400 - 1), scatter)


def collections() -> None:
    """A thousand copies of a collection of a hundred objects."""
    group, bead = bpy.data.collections.new("Group"), _bead()
    for number in range(100):
        group.objects.link(studio.assign(bead.copy(), location=(number / 20, 0, 0)))
    for number in range(INSTANCES // 100):
        at = (0, number / 200, 1)
        studio.place("Copy", None, at, instance_type="COLLECTION", instance_collection=group)


def _single_objects(data: Any, **properties: Any) -> None:
    for number in range(INSTANCES):
        at = (number % 400 / 80, number // 400 / 50, 1)
        studio.place(f"Copy {number}", data, at, **properties)


def empties() -> None:
    """Each instances a collection of one object."""
    group = bpy.data.collections.new("Group")
    group.objects.link(_bead())
    _single_objects(None, instance_type="COLLECTION", instance_collection=group)


def linked_duplicates() -> None:
    _single_objects(_bead().data)


SCENES: dict[str, Callable[[], Any]] = {
    build.__name__: build
    for build in (
        *(flat_mesh, smooth_mesh, sharp_edged_mesh, many_meshes),
        *(particles, geometry_nodes, collections, empties, linked_duplicates),
    )
}


def now() -> Times:
    return np.array((time.perf_counter(), time.process_time()))


class Exporter(bpy.types.RenderEngine):
    bl_idname = "CLEAVE_TIMED"
    bl_label = "Timed export"
    path = Path()
    seconds = np.zeros(2)

    def render(self, depsgraph: bpy.types.Depsgraph) -> None:
        start = now()
        export.export_scene(self, depsgraph, self.path, print)
        Exporter.seconds = now() - start


def time_export(folder: Path) -> Times:
    bpy.context.scene.render.engine = Exporter.bl_idname
    Exporter.path = folder / "scene.xml"
    bpy.ops.render.render()
    for written in folder.iterdir():
        written.unlink()
    return Exporter.seconds


def time_cycles() -> tuple[Times, Times]:
    statuses: list[tuple[str, Times]] = []
    bpy.context.scene.render.engine = "CYCLES"
    bpy.app.handlers.render_stats.append(lambda status, *_: statuses.append((status, now())))
    bpy.ops.render.render()
    bpy.app.handlers.render_stats.pop()
    start, read, ready = (
        next(times for status, times in statuses if word in status)
        for word in ("Synchronizing", "Initializing", "Sample 0")
    )
    return read - start, ready - start


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("scenes", nargs="*", help=f"any of: {', '.join(SCENES)}")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args(sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else None)
    bpy.utils.register_class(Exporter)
    columns = ("export", "Cycles reading", "ratio", "Cycles ready", "ratio")
    print(f"{'seconds (and CPU)':17}", *(f"{column:>14}" for column in columns))
    for name in options.scenes or SCENES:
        studio.reset()
        SCENES[name]()
        studio.assign(bpy.context.scene.render, resolution_x=4, resolution_y=4)
        bpy.context.scene.cycles.samples = 1
        with tempfile.TemporaryDirectory() as folder:
            runs = [(time_export(Path(folder)), *time_cycles()) for _ in range(options.runs)]
        ours, reading, ready = np.min(runs, axis=0)
        figures = (ours, reading, ours / reading, ready, ours / ready)
        print(f"{name:17}", *(f"{clock:7.2f} ({cpu:4.2f})" for clock, cpu in figures), flush=True)


if __name__ == "__main__":
    main()
