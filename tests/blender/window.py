# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs in a Blender window that has the extension installed; scripts/blender-window starts it.

Each check is a generator, which yields to let Blender handle events and draw."""

import struct
import subprocess
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import bpy
import numpy as np

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent))

from studio import assign, feed, lamp, material, node, paint, shade, shape  # noqa: E402

Steps = Iterator[None]

PACKAGE = "bl_ext.user_default.cleave"
PATIENCE_SECONDS = 300
BLOCK = 32  # Eight rendered pixels, at the pixel size of the comparisons.


def until(is_ready: Callable[[], Any]) -> Steps:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not is_ready():
        assert time.monotonic() < deadline, "Waited in vain"
        yield


def pause(seconds: float) -> Steps:
    """And for a few turns of Blender's loop, however slow those are."""
    end = time.monotonic() + seconds
    yield from [None] * 4
    yield from until(lambda: time.monotonic() > end)


def window() -> Any:
    return bpy.context.window_manager.windows[0]


def area(kind: str = "VIEW_3D") -> Any:
    return next(area for area in window().screen.areas if area.type == kind)


def largest_area() -> Any:
    return max(window().screen.areas, key=lambda area: area.width * area.height)


def press(key: str) -> None:
    subprocess.run(["xdotool", "mousemove", "200", "650", "sleep", "0.2", "key", key], check=True)


def in_viewport(operator: Any, **arguments: Any) -> None:
    with bpy.context.temp_override(window=window(), area=area(), region=area().regions[-1]):
        operator(**arguments)


def screenshot(name: str, place: Any = None) -> Any:
    """Saves the window, and gives the means of blocks in the middle of the viewport."""
    dump = Path("Xvfb_screen0").read_bytes()  # An XWD file, which ends with the pixels as BGRX.
    width, height = struct.unpack_from(">2I", dump, 16)
    stored = np.frombuffer(dump[-4 * width * height :], np.uint8).reshape(height, width, 4)
    pixels = np.dstack([stored[::-1, :, 2::-1] / 255, np.ones((height, width))])
    image = bpy.data.images.new(name, width, height)
    image.pixels.foreach_set(pixels.astype(np.float32).ravel())
    image.save(filepath=str(Path(f"{name}.png").absolute()))
    bpy.data.images.remove(image)
    place = place or area().regions[-1]
    rows, columns = place.height // BLOCK - 4, place.width // BLOCK
    part = pixels[place.y :, place.x :, :3][: rows * BLOCK, : columns * BLOCK]
    return part.reshape(rows, BLOCK, columns, BLOCK, 3).mean(axis=(1, 3))


def viewports() -> list[Any]:
    return [display.viewport for display in sys.modules[f"{PACKAGE}.display"]._displays]


def settle() -> Steps:
    yield from pause(0.3)
    yield from until(
        lambda: [v for v in viewports() if v.status.startswith(("Rendering D", "Err"))]
    )
    assert [viewport.status for viewport in viewports()] == ["Rendering Done"]
    yield from pause(0.1)


def build_scene() -> None:
    scene = bpy.context.scene
    for name in ("Cube", "Light"):
        bpy.data.objects.remove(bpy.data.objects[name])
    assign(scene.camera, location=(0.5, -8, 3.5), rotation_euler=(1.22, 0, 0.06))
    assign(scene.render, engine="CLEAVE", resolution_x=320, resolution_y=200)
    assign(scene.cycles, samples=8, use_denoising=False)
    shade(scene.world, lambda tree: node(tree, "Background", (0.25, 0.32, 0.45)))
    lamp("AREA", (-3, -3, 5), energy=700, size=3)
    squares = material(lambda tree: node(tree, "BsdfDiffuse", node(tree, "TexChecker", Scale=24)))
    shape("plane", (0, 0, 0), squares, size=40)
    shape("uv_sphere", (-2.2, 0, 0.8), paint((1, 0.7, 0.3), Metallic=1), True, radius=0.8)
    shape("cube", (2.2, 0, 0.7), paint((0.05, 0.2, 0.7)), size=1.4)
    monkey = shape("monkey", (0, 0, 1), paint((0.7, 0.05, 0.03), Coat_Weight=1), True)
    monkey.modifiers.new("Smooth", "SUBSURF").levels = 2
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("scene.blend").absolute()), copy=True)


def portrait() -> Steps:
    space = area().spaces[0]
    assign(area("PROPERTIES").spaces[0], context="RENDER")
    assign(bpy.context.scene.render, preview_pixel_size="4")
    assign(bpy.context.scene.cycles, preview_samples=16, use_preview_denoising=False)
    assign(space.region_3d, view_location=(0, 0, 0.8), view_distance=9)
    space.region_3d.view_rotation = bpy.context.scene.camera.rotation_euler.to_quaternion()
    space.overlay.show_extras = False
    space.shading.type = "RENDERED"
    yield from settle()
    screenshot("viewport")


def preview() -> Steps:
    assign(area("PROPERTIES").spaces[0], context="MATERIAL")
    icon = bpy.data.objects["Suzanne"].active_material.preview_ensure()

    def middle() -> Any:
        pixels = np.array(icon.icon_pixels_float).reshape(-1, 32, 4)
        return pixels[12:20, 12:20].mean(axis=(0, 1)) if len(pixels) else np.zeros(4)

    yield from until(lambda: middle()[3] > 0.9 and not bpy.app.is_job_running("RENDER_PREVIEW"))
    assert middle()[0] > 1.5 * middle()[1], middle()


def undo() -> Steps:
    """Undoing replaces Blender's data under the viewport."""
    in_viewport(bpy.ops.ed.undo_push)
    yield from settle()
    before = viewports()[0].pixels.rgba
    press("Delete")
    yield from until(lambda: "Suzanne" not in bpy.context.scene.objects)
    yield from settle()
    assert not np.array_equal(viewports()[0].pixels.rgba, before)
    press("ctrl+z")
    yield from until(lambda: "Suzanne" in bpy.context.scene.objects)
    yield from settle()
    assert np.array_equal(viewports()[0].pixels.rgba, before)


def views() -> Iterator[str]:
    """Each changes what the viewport should show, on top of the last."""
    scene, space = bpy.context.scene, area().spaces[0]
    monkey = bpy.data.objects["Suzanne"]
    monkey.location.z += 1
    assign(monkey.active_material.node_tree.nodes[-1].inputs[0], default_value=(0, 0.6, 0.1, 1))
    feed(scene.world.node_tree.nodes[-1].inputs[1], 0.5)
    yield "edited"
    space.region_3d.view_perspective = "ORTHO"
    assign(scene.view_settings, exposure=1, gamma=0.8)
    yield "orthographic"
    assign(space.region_3d, view_perspective="CAMERA", view_camera_zoom=12)
    assign(space.region_3d, view_camera_offset=(0.1, -0.05))
    assign(scene.render, use_border=True, border_min_x=0.3, film_transparent=True)
    yield "camera"
    assign(scene.camera.data, type="PANO", panorama_type="EQUIRECTANGULAR")
    assign(scene.render, film_transparent=False)
    yield "panorama"
    space.region_3d.view_perspective = "PERSP"
    in_viewport(bpy.ops.view3d.localview, frame_selected=False)
    in_viewport(bpy.ops.object.mode_set, mode="EDIT")
    in_viewport(bpy.ops.transform.resize, value=(2, 1, 1))
    yield "local"
    assign(space.shading, use_scene_world_render=False, use_scene_lights_render=False)
    assign(space.shading, studiolight_rotate_z=1, studiolight_background_alpha=0.5)
    yield "studio"


def like_cycles() -> Steps:
    """Our viewport follows each change, and then Cycles' shows the same view."""
    scene = bpy.context.scene
    area().spaces[0].overlay.show_overlays = False
    yield from settle()
    earlier = screenshot("plain")
    for name in views():
        yield from settle()
        ours = screenshot(f"{name}-cleave")
        assert np.abs(ours - earlier).mean() > 0.01, f"{name}: the viewport has not changed"
        earlier = ours
        scene.render.engine = "CYCLES"
        yield from until(lambda: not viewports())
        for _ in range(60):  # Cycles does not say when it is done.
            area().tag_redraw()
            yield from pause(2)
            difference = np.abs(screenshot(f"{name}-cycles") - ours)
            # Our large pixels are smoothed before the view transform, which brightens edges.
            if is_alike := difference.mean() < 0.008 and difference.max() < 0.06:
                break
        print(
            f"{name}: blocks differ by {difference.mean():.4f}, at most {difference.max():.3f}",
            flush=True,
        )
        assert is_alike, name
        scene.render.engine = "CLEAVE"
        yield from settle()
    in_viewport(bpy.ops.object.mode_set, mode="OBJECT")
    area().spaces[0].shading.type = "SOLID"
    yield from until(lambda: not viewports())


def f12_and_escape() -> Steps:
    scene, lines = bpy.context.scene, []
    assign(scene.camera.data, type="PERSP")
    assign(scene.render, use_border=False)
    assign(scene.cycles, samples=1_000_000, use_adaptive_sampling=False)
    bpy.context.preferences.view.render_display_type = "AREA"
    final_render = sys.modules[f"{PACKAGE}.final_render"]
    report = final_render.FrameRender._report

    def overhear(frame: Any, reply: Any) -> None:
        lines.append(reply.kind)
        report(frame, reply)

    final_render.FrameRender._report = overhear
    press("F12")
    yield from until(lambda: lines.count("pixels") > 1 and "progress" in lines)
    yield from pause(0.5)
    screenshot("f12", largest_area())
    press("Escape")
    yield from until(lambda: not bpy.app.is_job_running("RENDER"))
    bpy.data.images["Render Result"].save_render(str(Path("escaped.png").absolute()))
    kept = np.array(bpy.data.images.load(str(Path("escaped.png").absolute())).pixels)
    assert kept.reshape(-1, 4)[:, :3].mean() > 0.2


def preferences() -> Steps:
    settings = bpy.context.preferences.addons[PACKAGE].preferences
    largest_area().type = "PREFERENCES"
    bpy.context.preferences.active_section = "ADDONS"
    bpy.context.window_manager.addon_search = "Cleave"
    bpy.ops.preferences.addon_expand(module=PACKAGE)
    bpy.ops.cleave.choose_device(device="cpu")
    assert settings.device == "cpu"
    listing = sys.modules[f"{PACKAGE}.preferences"].list_devices
    yield from until(lambda: listing.cache_info().currsize)  # Drawing the panel asks for it.
    yield from pause(0.5)
    screenshot("preferences", largest_area())


def all_checks() -> Steps:
    press("Escape")  # Closes the splash screen.
    yield from pause(0.5)
    with bpy.context.temp_override(window=window(), area=area()):
        build_scene()
    for check in (portrait, preview, undo, like_cycles, f12_and_escape, preferences):
        print(f"Checking {check.__name__}", flush=True)
        yield from check()
    Path("passed").touch()


def step(steps: Steps) -> float | None:
    try:
        next(steps)
    except Exception as ending:
        if not isinstance(ending, StopIteration):
            traceback.print_exc()
        bpy.ops.wm.quit_blender()
        return None
    return 0.05


bpy.context.preferences.view.use_save_prompt = False
bpy.app.timers.register(partial(step, all_checks()), first_interval=1)
