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


def instanced_lights() -> None:
    """Twenty thousand particles that are lamps."""
    lamp = studio.lamp("POINT", (0, 0, 1), energy=0.1)
    settings = _grid(1, 1).modifiers.new("Lamps", "PARTICLE_SYSTEM").particle_system.settings
    studio.assign(settings, count=INSTANCES // 5, frame_start=0, frame_end=0, physics_type="NO")
    studio.assign(settings, render_type="OBJECT", instance_object=lamp)


def particle_hair() -> None:
    """Fifty thousand strands of nine points."""
    settings = _grid(1, 1).modifiers.new("Hair", "PARTICLE_SYSTEM").particle_system.settings
    studio.assign(settings, type="HAIR", count=500, hair_length=0.2, child_type="INTERPOLATED")
    settings.rendered_child_count = 100


def node_groups() -> None:
    """Two hundred materials, each of which uses a group of forty nodes three times."""
    group, node = bpy.data.node_groups.new("Layer", "ShaderNodeTree"), studio.node
    for side in ("INPUT", "OUTPUT"):
        group.interface.new_socket("Color", in_out=side, socket_type="NodeSocketColor")
    color = node(group, "NodeGroupInput")
    for step in range(13):
        mask = node(group, "Math", node(group, "TexNoise", Scale=step + 1), 0.1, operation="POWER")
        color = node(group, "MixRGB", mask, color, (step / 13, 0.5, 0.5))
    node(group, "NodeGroupOutput", node(group, "ValToRGB", color))

    def layered(tree: Any) -> Any:
        color = (len(bpy.data.materials) / 200, 0, 0)
        for _ in range(3):
            color = node(tree, "Group", color, node_tree=group)
        return node(tree, "BsdfPrincipled", color)

    model = _bead()
    for number in range(200):
        studio.place("Part", model.data.copy(), (0, 0, number)).active_material = studio.material(
            layered
        )


def subdivided() -> None:
    """Twenty separate copies of a mesh, each with a Subdivision Surface modifier."""
    for number in range(20):
        studio.shape("monkey", (0, 0, number), _textured()).modifiers.new("Smooth", "SUBSURF")


SCENES: dict[str, Callable[[], Any]] = {
    build.__name__: build
    for build in (
        *(flat_mesh, smooth_mesh, sharp_edged_mesh, many_meshes),
        *(particles, geometry_nodes, collections, empties, linked_duplicates),
        *(instanced_lights, particle_hair, node_groups, subdivided),
    )
}


def now() -> Times:
    return np.array((time.perf_counter(), time.process_time()))


class Exporter(bpy.types.RenderEngine):
    bl_idname = "CLEAVE_TIMED"
    bl_label = "Timed export"
    path = Path()
    began = seconds = evaluation = np.zeros(2)

    def render(self, depsgraph: bpy.types.Depsgraph) -> None:
        Exporter.began = now()
        export.export_scene(self, depsgraph, self.path, print)
        Exporter.seconds = now() - Exporter.began


def time_export(folder: Path) -> Times:
    bpy.context.scene.render.engine = Exporter.bl_idname
    Exporter.path = folder / "scene.xml"
    called = now()
    bpy.ops.render.render()
    Exporter.evaluation = Exporter.began - called
    for written in folder.iterdir():
        written.unlink()
    return Exporter.seconds


def time_cycles() -> tuple[Times, Times]:
    statuses: list[tuple[str, Times]] = []
    bpy.context.scene.render.engine = "CYCLES"
    bpy.app.handlers.render_stats.append(lambda status, *_: statuses.append((status, now())))
    called = now()
    bpy.ops.render.render()
    bpy.app.handlers.render_stats.pop()
    start, read, ready = (
        next(times for status, times in statuses if word in status)
        for word in ("Synchronizing", "Initializing", "Sample 0")
    )
    start = np.minimum(start, called + Exporter.evaluation)  # Its shaders come before any status.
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
