# SPDX-License-Identifier: GPL-3.0-or-later
"""Checks that a viewport follows edits."""

import os
import signal
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from live_rig import (
    HEIGHT,
    WIDTH,
    Pane,
    f12,
    fresh_picture,
    key_frames,
    sent,
    servers,
    work,
)
from pictures import movie_textures
from scenes_production import culling as add_culled_objects
from studio import assign, feed, lamp, material, node, paint, place, require, shape


def textures() -> None:
    """The viewport follows a movie, Simplify, the texture cache, and paint over a .tx file."""
    require(bpy.app.version >= (5, 2))
    movie_textures()
    scene, canvas = bpy.context.scene, bpy.data.images.new("Canvas", 512, 512)
    assign(
        canvas, generated_type="COLOR_GRID", filepath_raw=str(Path("grid.png").absolute())
    ).save()
    canvas = bpy.data.images.load(canvas.filepath)
    shape("plane", (0, -1, 0), material(lambda tree: node(tree, "TexImage", image=canvas)), size=4)
    bpy.ops.render.generate_texture_cache()
    pane = Pane()
    before = pane.settle()

    def paint_canvas() -> None:
        canvas.pixels.foreach_set(np.ones(512 * 512 * 4, np.float32))
        canvas.update_tag()

    changes: list[Callable[[], Any]] = [
        lambda: scene.frame_set(4),
        lambda: (
            assign(scene.render, use_simplify=True) and assign(scene.cycles, texture_resolution=0.2)
        ),
        lambda: assign(scene.render, use_texture_cache=False),
        lambda: assign(scene.render, use_texture_cache=True),
        paint_canvas,
    ]
    for step, change in enumerate(changes):
        change()
        scene.update_tag()
        after = pane.settle()
        assert not np.array_equal(after, before), step
        assert np.array_equal(after, fresh_picture()), step
        before = after
    pane.close()


def edits() -> None:
    """After each edit the viewport shows what a new one would, and has sent only the change."""
    scene, light = bpy.context.scene, bpy.data.objects["AREA"]
    red, canvas = paint((0.8, 0.1, 0.1)), bpy.data.images.new("Canvas", 4, 4)
    cube, ball = shape("cube", (-2, 0, 1), red), shape("uv_sphere", (2, 0, 1), paint((0, 0, 1)))
    colour = red.node_tree.get_output_node("CYCLES").inputs[0].links[0].from_node.inputs[0]
    group = bpy.data.collections.new("Group")
    group.objects.link(ball)
    pane = Pane()
    before = pane.settle()

    def check(edit: Callable[[], Any], tags: list[str] | None, done: list[str] | None) -> None:
        nonlocal before
        edit()
        sent.clear()
        work.clear()
        after = pane.settle()
        line = edit.__code__.co_firstlineno
        assert tags is None or sent == [tags], (line, sent)
        assert done is None or work == done, (line, work)
        assert not np.array_equal(after, before), line
        assert np.array_equal(after, fresh_picture()), line
        before = after

    def paint_canvas() -> None:
        canvas.pixels = [0, 0, 1, 1] * 16
        canvas.update_tag()

    def pull_a_corner() -> None:
        bpy.context.view_layer.objects.active = cube
        bpy.ops.object.mode_set(mode="EDIT")
        bpy.ops.transform.translate(value=(0, 0, 1))

    def recolour_both() -> None:
        feed(colour, node(red.node_tree, "ObjectInfo").outputs["Color"])
        cube.color = (1, 1, 0, 1)

    check(lambda: assign(scene.camera, location=(1, -8, 3.5)), ["transform"], [])
    check(lambda: assign(cube, location=(-1, 0, 1)), ["instances"], [])
    check(lambda: feed(colour, (0.1, 0.8, 0.1)), ["shader"], None)
    check(lambda: feed(colour, (0.8, 0.8, 0.1)), ["shader"], [])
    check(lambda: assign(light.data, energy=200), ["state"], None)
    check(lambda: assign(light.data, energy=900), ["state"], [])
    check(lambda: assign(light, location=(3, -3, 5)), ["state"], [])
    check(lambda: assign(light.data, type="POINT"), ["state"], ["walk"])
    sky = scene.world.node_tree.get_output_node("CYCLES").inputs[0].links[0].from_node
    check(lambda: feed(sky.inputs[0], (0.5, 0.1, 0.1)), ["background"], [])
    check(recolour_both, ["shader", "instances"], ["walk"])
    check(
        lambda: ball.modifiers.new("Less", "DECIMATE").__setattr__("ratio", 0.1),
        ["library"],
        ["walk", ball.name],
    )
    texture = node(red.node_tree, "TexImage", image=canvas)
    check(lambda: feed(colour, texture), None, ["walk", cube.name])
    check(paint_canvas, None, None)
    check(lambda: cube.hide_set(True), [], ["walk"])
    check(lambda: cube.hide_set(False), None, ["walk", cube.name])
    check(
        lambda: place(
            "Copy", None, (-2, -2, 0), instance_type="COLLECTION", instance_collection=group
        ),
        ["instances"],
        ["walk"],
    )
    check(lambda: assign(ball, location=(2, 1, 1)), ["instances", "instances"], ["walk"])
    check(lambda: lamp("SUN", (1, 1, 3), energy=2), None, ["walk"])
    check(lambda: bpy.data.objects.remove(ball), [], ["walk"])
    check(
        lambda: (assign(scene.cycles, preview_samples=3), scene.update_tag()), ["integrator"], None
    )
    cube.select_set(True)
    check(pull_a_corner, ["library"], ["walk", cube.name])
    check(lambda: assign(pane.context.space_data, show_object_viewport_mesh=False), [], ["walk"])
    check(
        lambda: assign(
            pane.context.space_data.shading,
            use_scene_lights_render=False,
            use_scene_world_render=False,
        ),
        None,
        None,
    )

    sent.clear()
    work.clear()
    light.select_set(True)
    assert pane.settle() is before and not sent and not work
    assert not pane.warnings, pane.warnings
    pane.close()


def caustics() -> None:
    """Each of the three switches takes the caustic away, and brings it back."""
    ball = shape("uv_sphere", (0, 0, 1.5), paint((1, 1, 1), Transmission_Weight=1), True)
    switches = [
        (bpy.data.objects["AREA"].data, "is_caustics_light"),
        (ball, "is_caustics_caster"),
        (bpy.data.objects["Floor"], "is_caustics_receiver"),
    ]
    pane = Pane()

    def after(owner: Any, name: str, is_on: bool) -> Any:
        setattr(owner.cycles, name, is_on)
        owner.update_tag()
        return pane.settle()

    plain = pane.settle()
    lit = [after(*switch, True) for switch in switches][-1]
    assert np.array_equal(lit, fresh_picture()) and not np.array_equal(lit, plain)
    for switch in switches:
        assert np.array_equal(after(*switch, False), plain), switch
        assert np.array_equal(after(*switch, True), lit), switch
    assert not pane.warnings, pane.warnings
    pane.close()


def indirect_edits() -> None:
    """Those that reach an object through something else, and those of other kinds of object."""
    scene, cube = bpy.context.scene, shape("cube", (-2, 0, 1), paint((0.8, 0.1, 0.1)))
    file = bpy.data.images.new("File", 4, 4)
    file.save(filepath=str(Path("file.png").absolute()))
    loaded = bpy.data.images.load(str(Path("file.png").absolute()))
    group = bpy.data.node_groups.new("Group", "ShaderNodeTree")
    group.interface.new_socket("Shader", in_out="OUTPUT", socket_type="NodeSocketShader")
    glow = node(group, "Emission", node(group, "TexImage", image=loaded))
    node(group, "NodeGroupOutput", glow)
    ball = shape("uv_sphere", (2, 0, 1), material(lambda t: node(t, "Group", node_tree=group)))
    hair = ball.modifiers.new("Hair", "PARTICLE_SYSTEM").particle_system.settings
    assign(hair, type="HAIR", count=20, hair_length=1, radius_scale=0.1)
    text = place("Text", assign(bpy.data.curves.new("Text", "FONT"), body="A"), (0, -3, 0.1))
    scene.collection.children.link(letters := bpy.data.collections.new("Letters"))
    scene.collection.objects.unlink(text)
    letters.objects.link(text)
    gain = node(group, "Attribute", attribute_type="VIEW_LAYER", attribute_name="gain")
    holder = place("Holder", None)
    cube.parent = holder
    key_frames(text.data, "size", 1, 2)
    scene.frame_set(1)

    def repaint_the_file() -> None:
        file.pixels = [1, 0, 0, 1] * 16
        file.save(filepath=loaded.filepath)
        with bpy.context.temp_override(edit_image=loaded):
            bpy.ops.image.reload()

    def set_gain(value: float) -> None:
        scene["gain"] = value
        scene.update_tag()

    def rename_and_move() -> None:
        cube.name = "Renamed"
        pane.settle()
        cube.location.z += 1

    pane = Pane()
    before = pane.settle()
    for edit in (
        repaint_the_file,
        lambda: feed(glow.inputs[1], 4),
        lambda: assign(hair, hair_length=2),
        lambda: assign(ball, location=(1, 0, 1)),
        lambda: assign(text.data, body="AB"),
        lambda: assign(text, location=(-1, -3, 0.1)),
        lambda: assign(holder, location=(-1, 0, 0)),
        rename_and_move,
        lambda: assign(cube.material_slots[0], material=ball.active_material),
        lambda: assign(cube, visible_camera=False),
        lambda: scene.frame_set(2),
        lambda: assign(bpy.context.view_layer.layer_collection.children[0], holdout=True),
        lambda: assign(bpy.context.view_layer.layer_collection.children[0], exclude=True),
        lambda: feed(glow.inputs[1], gain.outputs[2]),
        lambda: set_gain(8),
        lambda: assign(bpy.context.view_layer, material_override=paint((0, 1, 0))),
    ):
        edit()
        after = pane.settle()
        assert np.array_equal(after, fresh_picture()), edit.__code__.co_firstlineno
        assert not np.array_equal(after, before), edit.__code__.co_firstlineno
        before = after
    pane.close()


def cameras() -> None:
    """Through the camera, a viewport of the picture's size shows what F12 does."""
    scene, camera = bpy.context.scene, bpy.context.scene.camera.data
    shape("monkey", (0, 0, 1), paint((0.8, 0.4, 0.1)))
    assign(scene.cycles, samples=8, preview_samples=8)
    for edit in (
        lambda: assign(camera, shift_x=0.1, shift_y=-0.05),
        lambda: assign(camera.dof, use_dof=True, focus_distance=2, aperture_fstop=0.5),
        lambda: assign(camera.dof, use_dof=False) and assign(camera, type="ORTHO"),
        lambda: assign(camera, type="PANO", panorama_type="FISHEYE_EQUISOLID"),
    ):
        edit()
        assert np.abs(fresh_picture() - f12()).mean() < 1e-3, edit.__code__.co_firstlineno
    assign(camera, type="PERSP")
    assign(
        scene.render, use_border=True, use_crop_to_border=True, border_min_x=0.25, border_max_y=0.5
    )
    assert np.abs(fresh_picture() - f12()).mean() < 1e-3


def dicing() -> None:
    """The viewport follows the Dicing Camera, and a region is diced as its whole frame is."""
    require(bpy.app.version >= (5, 0))
    scene = bpy.context.scene
    wires = material(lambda tree: node(tree, "Emission", node(tree, "Wireframe", Size=0.03)))
    wires.cycles.emission_sampling = "NONE"
    bpy.data.objects.remove(bpy.data.objects["Floor"])
    modifier = shape("cube", (0, 0, 1), wires, size=4).modifiers.new("Smooth", "SUBSURF")
    assign(modifier, use_adaptive_subdivision=True, adaptive_pixel_size=4)
    assign(scene.cycles, samples=16, preview_samples=16, preview_dicing_rate=1)
    dicer = place("Dicer", bpy.data.cameras.new("Dicer"), (0, 0, 90))
    pane = Pane()
    before = pane.settle().copy()
    for edit in (
        lambda: assign(scene.cycles, dicing_camera=dicer).id_data.update_tag(),
        lambda: assign(dicer, location=(0, 0, 16)),
        lambda: assign(dicer.data, type="ORTHO", ortho_scale=60),
        lambda: assign(scene.cycles, dicing_camera=None).id_data.update_tag(),
    ):
        edit()
        after = pane.settle().copy()
        assert np.abs(after - f12()).mean() < 1e-3 < np.abs(after - before).mean(), edit
        before = after
    pane.close()
    assign(scene.cycles, offscreen_dicing_scale=25, samples=128)
    whole = f12()[:, : WIDTH // 2]
    assign(scene.render, use_border=True, use_crop_to_border=True, border_max_x=0.5)
    assert np.abs(f12() - whole).max() < 0.15


def passes() -> None:
    """The viewport shows each pass of its menu."""
    pane = Pane()
    shading = pane.context.space_data.shading.cycles
    shape("uv_sphere", (0, 0, 1), paint((0.2, 0.4, 0.6), Specular_IOR_Level=0), True)
    seen = {}
    for item in shading.bl_rna.properties["render_pass"].enum_items:
        if item.identifier != "DENOISING_BACKWARD_MOTION":
            shading.render_pass = item.identifier
            seen[item.identifier] = pane.settle()[HEIGHT // 2, WIDTH // 2]
    assert np.allclose(seen["DIFFUSE_COLOR"], (0.2, 0.4, 0.6, 1), atol=0.01)
    assert np.isclose(np.linalg.norm(seen["POSITION"][:3] - (0, 0, 1)), 1, atol=0.02)
    assert seen["UV"].min() > 0.1 and (seen["SAMPLE_COUNT"] == 1).all()
    assert len(set(seen["MIST"][:3])) == 1 and not pane.warnings
    pane.close()


def culling() -> None:
    """The viewport culls what F12 does, and follows the camera, the objects and the settings."""
    scene = bpy.context.scene
    add_culled_objects()
    bpy.data.objects["Grid"].show_instancer_for_viewport = False
    assign(scene.cycles, samples=2)
    ball, pane = bpy.data.objects["Icosphere"], Pane()
    before = pane.settle()
    assert np.abs(before - f12()).mean() < 1e-3
    for edit in (
        lambda: assign(ball, location=(-2, 0, 1)),
        lambda: assign(ball, location=(-2, 0, 7)),
        lambda: assign(ball.cycles, use_camera_cull=False).id_data.update_tag(),
        lambda: assign(scene.camera, location=(0.5, -5, 3.5)),
        lambda: assign(scene.cycles, distance_cull_margin=5).id_data.update_tag(),
    ):
        edit()
        after = pane.settle()
        assert np.abs(after - f12()).mean() < 1e-3 < np.abs(after - before).mean(), edit
        before = after
    pane.context.region_data.view_perspective = "PERSP"
    scene.update_tag()
    assert np.abs(pane.settle() - before).mean() < 1e-3
    scene.render.use_simplify = False
    assert np.abs(pane.settle() - before).mean() > 1e-2
    pane.close()


def denoising() -> None:
    cycles = bpy.context.scene.cycles
    noisy = fresh_picture()
    assign(cycles, samples=2, use_denoising=True, use_preview_denoising=True)
    for name in ("input_passes", "prefilter", "quality"):
        setattr(cycles, f"preview_denoising_{name}", getattr(cycles, f"denoising_{name}"))
    denoised = f12()
    assert np.abs(fresh_picture() - denoised).mean() < 0.2 * np.abs(noisy - denoised).mean()


def trouble() -> None:
    """A crash is a message, and the next edit starts a new renderer. A pause sends nothing."""
    pane, cycles = Pane(), bpy.context.scene.cycles
    before = pane.settle()
    os.kill(servers[-1]._process.pid, signal.SIGSEGV)
    assert pane.settle("Error: The renderer") is None
    pane.step()
    assert len(servers) == 1 and len(pane.warnings) == 1 and not servers[0].folder.exists()
    bpy.context.scene.update_tag()
    assert np.array_equal(pane.settle(), before)

    cycles.preview_pause = True
    bpy.data.objects["Floor"].location.z = -1
    sent.clear()
    pane.settle("Paused")
    assert not sent
    cycles.preview_pause = False
    assert np.array_equal(pane.settle(), fresh_picture())
    pane.close()
