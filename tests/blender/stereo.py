# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs in Blender. Renders each kind of stereo with both engines, as KIND-ENGINE_SUFFIX.exr."""

import sys
from pathlib import Path

import bpy

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path[:0] = [str(HERE), str(HERE.parents[1] / "blender")]

from studio import assign, balls, paint, place, reset  # noqa: E402

import cleave  # noqa: E402


def render(kind: str) -> None:
    scene = bpy.context.scene
    for engine in ("CLEAVE", "CYCLES"):
        assign(scene.render, engine=engine, filepath=str(Path(f"{kind}-{engine}.exr").absolute()))
        assert scene.render.use_spherical_stereo, "the camera's panel would hide that option"
        bpy.ops.render.render(write_still=True)


def main() -> None:
    reset()
    balls(paint((0.8, 0.1, 0.1)), paint((0.1, 0.6, 0.1)))
    scene = bpy.context.scene
    assign(scene.render, use_multiview=True, resolution_x=64, resolution_y=48)
    assign(scene.render.image_settings, file_format="OPEN_EXR", color_mode="RGBA")
    assign(scene.cycles, samples=32, max_bounces=0)
    camera, stereo = scene.camera.data, scene.camera.data.stereo
    assign(stereo, interocular_distance=1.5, convergence_distance=5)
    render("off_axis")
    assign(stereo, convergence_mode="TOE", pivot="CENTER")
    render("toe_in")
    assign(stereo, convergence_mode="PARALLEL", use_spherical_stereo=True)
    render("spherical_flat")
    assign(camera, type="PANO", panorama_type="EQUIRECTANGULAR")
    assign(stereo, convergence_mode="OFFAXIS", use_pole_merge=True, pole_merge_angle_from=0.2)
    scene.camera.location = (0, -2.5, 1.5)
    render("spherical")
    camera.type, scene.render.views_format, scene.camera.name = "PERSP", "MULTIVIEW", "Rig_L"
    other = place("Rig_R", assign(bpy.data.cameras.new("Wide"), lens=20), (2, -5, 2))
    other.rotation_euler = (1.3, 0, 0.3)
    render("two_cameras")
    scene.camera.name, scene.render.views["left"].camera_suffix = "Rig", ""
    render("bare_name")


cleave.register()
try:
    main()
finally:
    cleave.unregister()
