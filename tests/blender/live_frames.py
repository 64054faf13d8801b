# SPDX-License-Identifier: GPL-3.0-or-later
"""Checks that animations, and sequences of grids, follow the frame."""

from pathlib import Path

import bpy
import numpy as np
from cleave.export import object_geometry, volumes
from live_rig import Pane, f12, fresh_picture, key_frames, read_picture, sent, servers, spy, work
from scenes_grids import write_grids
from studio import assign, material, node, paint, place, shape

from cleave import final_render


def animation() -> None:
    """Each frame has the bits of a render of that frame alone, and sends only what differs."""
    scene = assign(bpy.context.scene, frame_start=1, frame_end=5)
    assign(scene.cycles, samples=2)
    glow = material(lambda tree: node(tree, "Emission", (1, 0.5, 0)))
    late = shape("cone", (0, -2, 1), paint((0, 1, 0)))
    sliding, stretching = shape("cube", (-2, 0, 1), glow), shape("cube", (2, 0, 1))
    stretching.shape_key_add()
    stretch = stretching.shape_key_add()
    stretch.data[1].co.z += 2
    key_frames(sliding, "location", (-2, 0, 1), (-1, 0, 1))
    key_frames(stretch, "value", 0, 0, 1)
    key_frames(glow.node_tree.nodes["Emission"].inputs[1], "default_value", 1, 1, 1, 3)
    key_frames(late, "hide_render", True, True, True, True, False)
    for blurs in (False, True):
        assign(scene.render, filepath=str(Path("frame-#").absolute()), use_motion_blur=blurs)
        assign(scene.render, use_persistent_data=blurs)
        for record in (sent, work, servers):
            record.clear()
        bpy.ops.render.render(animation=True)
        assert (
            len(servers) == 1
            and not servers[0].folder.exists()
            and not final_render.Animation.current
        )
        assert work.count("Floor") == work.count(sliding.name) == 1, work
        changes = [["instances"], ["library"], ["shader"], ["shader", "library", "instances"]]
        assert blurs or sent[1:] == [["time", *tags] for tags in changes], sent
        for frame in range(1, 6):
            scene.frame_set(frame)
            assert np.array_equal(read_picture(f"frame-{frame}.exr"), f12()), (blurs, frame)


def still_hair() -> None:
    """Hair and modifiers that nothing can move are read once, and any others in every frame."""
    scene = assign(bpy.context.scene, frame_start=1, frame_end=2)
    assign(scene.render, filepath=str(Path("frame-#").absolute()))
    assign(scene.cycles, samples=4)
    spy(object_geometry, "hair_element", lambda ob, *_: work.append(f"Hair of {ob.name}"))
    still, growing = shape("cube", (-2, 0, 1)), shape("cube", (2, 0, 1))
    for ob in (still, growing):
        ob.modifiers.new("Smooth", "SUBSURF")
        settings = ob.modifiers.new("Hair", "PARTICLE_SYSTEM").particle_system.settings
        assign(settings, type="HAIR", count=50, hair_length=1, radius_scale=0.1)
    key_frames(settings, "root_radius", 1, 2)
    bpy.ops.render.render(animation=True)
    assert work.count(still.name) == work.count(f"Hair of {still.name}") == 1, work
    assert work.count(f"Hair of {growing.name}") == 2, work
    scene.frame_set(2)
    assert np.array_equal(read_picture("frame-2.exr"), f12())
    work.clear()
    bpy.ops.object.effector_add(type="WIND")
    bpy.ops.render.render(animation=True)
    assert work.count(f"Hair of {still.name}") == 2, work


def grids() -> None:
    """A sequence of files and a modifier's grid follow the frame, and moving one sends no voxel."""
    scene = assign(bpy.context.scene, frame_start=1, frame_end=2)
    assign(scene.cycles, samples=2)
    for frame in (1, 2):
        volume = write_grids(f"smoke_{frame}.vdb", 0.3, density=np.full((3 * frame,) * 3, 4))
    smoke = place("Smoke", assign(volume, is_sequence=True, frame_duration=2), (-1, 0, 1))
    source = shape("cube", (2, 0, 1), size=1)
    key_frames(source, "scale", (1, 1, 1), (1, 1, 2))
    fill = place("Filled", bpy.data.volumes.new("Filled")).modifiers.new("Fill", "MESH_TO_VOLUME")
    assign(fill, object=assign(source, hide_render=True), voxel_amount=8, density=9)
    scene.frame_set(1)
    pane = Pane()
    first = pane.settle().copy()
    scene.frame_set(2)
    assert not np.array_equal(pane.settle(), first)
    smoke.location.x = -2
    moved = pane.settle().copy()
    assert sent[-1] == ["instances"], sent
    pane.close()
    assert np.array_equal(moved, fresh_picture()) and not pane.warnings, pane.warnings
    scene.render.filepath = str(Path("frame-#").absolute())
    bpy.ops.render.render(animation=True)
    scene.frame_set(2)
    assert np.array_equal(read_picture("frame-2.exr"), f12())
    assert not np.array_equal(read_picture("frame-1.exr"), f12())


def missing_grids() -> None:
    """A sequence goes on after a frame that has no file, and is clipped as its settings say."""
    scene = assign(bpy.context.scene, frame_start=1, frame_end=2)
    assign(scene.cycles, samples=2)
    volume = write_grids("late_2.vdb", 0.3, density=np.linspace(0.5, 0.9, 6**3).reshape(6, 6, 6))
    place("Smoke", assign(volume, is_sequence=True, frame_duration=2), (0, 0, 1))
    assign(scene.render, filepath=str(Path("frame-#").absolute()), use_persistent_data=True)
    bpy.ops.render.render(animation=True)
    scene.frame_set(1)
    pane = Pane()
    empty = pane.settle().copy()
    scene.frame_set(2)
    whole = pane.settle().copy()
    assert np.abs(whole - empty).max() > 0.1 and "late_1.vdb not found" in str(pane.warnings)
    volume.render.clipping = 1
    assert np.array_equal(pane.settle(), empty)
    pane.close()
    volume.render.clipping, scene.render.use_persistent_data = 0, False
    assert np.array_equal(read_picture("frame-2.exr"), f12())


def odd_copied_grids() -> None:
    """Where the add-on reads the files, one that is cut off is named, and no tile is spelt out."""
    assign(bpy.context.scene.cycles, samples=1)
    volumes.RENDERER_READS_VDB = False
    for name, lacking in (("nearly.vdb", 20), ("half.vdb", 2000)):
        place("Smoke", write_grids(name, 0.1, density=np.random.default_rng(1).random((12,) * 3)))
        Path(name).write_bytes(Path(name).read_bytes()[:-lacking])
    pane = Pane()
    pane.settle()
    pane.close()
    assert len(pane.warnings) == 2 and all("is cut off" in each for each in pane.warnings)
    openvdb = __import__("openvdb")
    vast = assign(openvdb.FloatGrid(), name="density")
    vast.fill((0, 0, 0), (1023,) * 3, 1)
    openvdb.write("vast.vdb", grids=[vast])
    assert volumes.copied_grid("vast.vdb", "density") is None
