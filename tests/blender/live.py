# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs in Blender, without a window: ... -- CHECK

Each check drives the viewport's logic or an animation, and fails by an assertion."""

import os
import re
import signal
import sys
import time
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import bpy
import numpy as np

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path[:0] = [str(HERE), str(HERE.parents[1] / "blender")]

from cleave.export import object_geometry, objects, volumes  # noqa: E402
from cleave.server import Server  # noqa: E402
from cleave.viewport import Viewport  # noqa: E402
from pictures import movie_textures  # noqa: E402
from scenes_grids import write_grids  # noqa: E402
from scenes_production import culling as add_culled_objects  # noqa: E402
from studio import assign, feed, lamp, material, node, paint, place, require, reset, shape  # noqa: E402

import cleave  # noqa: E402
from cleave import final_render  # noqa: E402

WIDTH, HEIGHT = 96, 72
PATIENCE_SECONDS = 300

sent: list[list[str]] = []  # The tags in the root of each update.
work: list[str] = []  # "walk", and the name of each object whose geometry was read.
servers: list[Server] = []


def spy(owner: Any, name: str, note: Callable[..., Any]) -> None:
    real = getattr(owner, name)

    def noted(*arguments: Any) -> Any:
        note(*arguments)
        return real(*arguments)

    setattr(owner, name, noted)


def note_request(_server: Server, verb: str, *words: str) -> None:
    if verb == "update":
        tags = re.findall(r"^<(\w+)", Path(words[0]).read_text(), re.MULTILINE)
        sent.append([tag for tag in tags if tag not in ("cycles", "keep")])


class Pane:
    """A viewport that looks from the scene's camera, with Blender's calls made by hand."""

    def __init__(self) -> None:
        self.warnings: list[str] = []
        self.viewport = Viewport(self.warnings.append)
        area = next(area for area in bpy.context.screen.areas if area.type == "VIEW_3D")
        area.spaces[0].shading.type = "RENDERED"
        self.context = SimpleNamespace(
            space_data=area.spaces[0],
            scene=bpy.context.scene,
            region=SimpleNamespace(width=WIDTH, height=HEIGHT),
            region_data=SimpleNamespace(view_perspective="CAMERA"),
        )
        self.handlers = (bpy.app.handlers.depsgraph_update_post, bpy.app.handlers.frame_change_post)
        for handlers in self.handlers:
            handlers.append(self.note)

    def note(self, _scene: Any, depsgraph: Any) -> None:
        self.viewport.note_edits(depsgraph)

    def step(self) -> None:
        depsgraph, camera = bpy.context.evaluated_depsgraph_get(), bpy.context.scene.camera
        window = camera.calc_matrix_camera(depsgraph, x=WIDTH, y=HEIGHT)
        assign(self.context.region_data, window_matrix=window)
        assign(self.context.region_data, view_matrix=camera.matrix_world.inverted())
        self.viewport.advance(self.context, depsgraph, 1)
        self.viewport.listen()

    def settle(self, status: str = "Rendering Done") -> Any:
        deadline = time.monotonic() + PATIENCE_SECONDS
        self.step()
        while not self.viewport.status.startswith(status):
            assert time.monotonic() < deadline and "Error" not in self.viewport.status, (
                self.warnings
            )
            time.sleep(0.002)
            self.step()
        return self.viewport.pixels and self.viewport.pixels.rgba

    def close(self) -> None:
        self.viewport.close()
        for handlers in self.handlers:
            handlers.remove(self.note)


def fresh_picture() -> Any:
    pane = Pane()
    picture = pane.settle()
    pane.close()
    return picture


def read_picture(path: str) -> Any:
    image = bpy.data.images.load(str(Path(path).absolute()))
    picture = np.array(image.pixels).reshape(image.size[1], image.size[0], 4)
    bpy.data.images.remove(image)
    return picture


def f12() -> Any:
    assign(bpy.context.scene.render, filepath=str(Path("still.exr").absolute()))
    bpy.ops.render.render(write_still=True)
    return read_picture("still.exr")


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
    _key(text.data, "size", 1, 2)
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


def _key(owner: Any, name: str, *values: Any) -> None:
    for frame, value in enumerate(values, 1):
        assign(owner, **{name: value}).keyframe_insert(name, frame=frame)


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
    _key(sliding, "location", (-2, 0, 1), (-1, 0, 1))
    _key(stretch, "value", 0, 0, 1)
    _key(glow.node_tree.nodes["Emission"].inputs[1], "default_value", 1, 1, 1, 3)
    _key(late, "hide_render", True, True, True, True, False)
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
    _key(settings, "root_radius", 1, 2)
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
    _key(source, "scale", (1, 1, 1), (1, 1, 2))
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


def main(check: str) -> None:
    cleave.register()
    reset()
    scene = bpy.context.scene
    assign(scene.render, engine="CLEAVE")
    assign(scene.render.image_settings, file_format="OPEN_EXR", color_mode="RGBA")
    assign(scene.cycles, preview_samples=2, use_preview_adaptive_sampling=False)
    spy(Server, "__init__", lambda server, *_: servers.append(server))
    spy(Server, "send", note_request)
    spy(objects.ObjectExporter, "write", lambda *_: work.append("walk"))
    spy(object_geometry, "geometry_element", lambda ob, *_: work.append(ob.name))
    globals()[check]()
    cleave.unregister()
    print("The check has passed")


main(sys.argv[-1])
