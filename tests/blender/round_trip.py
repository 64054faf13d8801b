# SPDX-License-Identifier: GPL-3.0-or-later
"""Exports small scenes in each model format, imports them again, and renders that with Cycles.

For each of CASES it leaves NAME, and NAME.exr for the frame FRAME. A file with no camera is seen as
Cleave frames it, and one with no light stands in world.hdr."""

import math
import os
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent))

from studio import assign, feed, node, paint, place, require, shade, shape  # noqa: E402

WIDTH, HEIGHT, SAMPLES, FRAME = 96, 64, 64, 7
FOLDER = Path.cwd()


def picture(name: str, pixels: Any, is_color: bool = True) -> Any:
    image = bpy.data.images.new(name, *pixels.shape[1::-1], alpha=True, float_buffer="hdr" in name)
    if not is_color:
        image.colorspace_settings.name = "Non-Color"
    image.pixels = pixels.ravel().tolist()
    assign(image, filepath_raw=str(FOLDER / name), file_format=name[-3:].upper()).save()
    return image


def quarters(name: str, *colors: Any, is_color: bool = True) -> Any:
    return picture(name, np.reshape(colors, (2, 2, 4)).repeat(8, 0).repeat(8, 1), is_color)


def textured(
    socket: str, image: Any, output: str = "Color", mapping: Any = None, **inputs: Any
) -> Any:
    """The OBJ exporter looks for links only at the first Principled BSDF, so no other is made."""
    surface = bpy.data.materials.new("Card")
    if bpy.app.version < (5, 1):
        surface.use_nodes = True
    tree = surface.node_tree
    source = node(tree, "TexImage", image=image)
    if mapping:
        feed(
            source.inputs[0], node(tree, "Mapping", node(tree, "TexCoord").outputs["UV"], **mapping)
        )
    source = source.outputs[output]
    inputs[socket] = node(tree, "NormalMap", 0.6, source) if socket == "Normal" else source
    for name, value in inputs.items():
        feed(tree.nodes["Principled BSDF"].inputs[name.replace("_", " ")], value)
    return surface


def materials() -> None:
    """A ball or a card for each thing that a material can say."""
    colors = quarters("colors.png", (1, 0, 0, 1), (0, 1, 0, 1), (0, 0, 1, 1), (1, 1, 0, 1))
    holes = quarters("holes.png", (1, 1, 1, 0), (0, 0, 0, 1), (0, 0, 0, 1), (1, 1, 1, 0))
    greys = quarters("greys.png", *[(v, v, v, 1) for v in (0.2, 1, 1, 0.2)], is_color=False)
    slopes = [(0.9, 0.5, 0.8, 1), (0.1, 0.5, 0.8, 1), (0.5, 0.9, 0.8, 1), (0.5, 0.1, 0.8, 1)]
    balls = [
        paint((0.8, 0.1, 0.1), Roughness=1),
        paint((0.9, 0.6, 0.2), Metallic=1, Roughness=0.3),
        paint((0, 0, 0), Specular_IOR_Level=1, Roughness=0.2),
        paint((0.1, 0.1, 0.8), Alpha=0.4),
        paint((0, 0, 0), Emission_Color=(1, 0.5, 0), Emission_Strength=2),
        paint((0.1, 0, 0.1), Coat_Weight=1, Sheen_Weight=0.8, Anisotropic=0.5),
    ]
    moved = {"Scale": (0.4, 2, 1), "Location": (0.3, 0.1, 0)}
    cards = [
        textured("Base Color", colors, mapping=moved),
        textured("Alpha", holes, "Alpha"),
        textured("Emission Color", colors, Emission_Strength=3),
        textured("Normal", quarters("slopes.png", *slopes, is_color=False)),
        textured("Roughness", greys, Metallic=1),
        textured("Metallic", greys),
    ]
    for i, (ball, card) in enumerate(zip(balls, cards, strict=True)):
        x, z = i % 3 * 2.2, i // 3 * 2.2
        shape("uv_sphere", (x, 0, z), ball, smooth=i != 0, segments=12, ring_count=6)
        shape("plane", (x + 6.6, 0, z), card).rotation_euler.x = math.pi / 2


def bare() -> None:
    """STL and PLY hold no materials, so only a shape is compared."""
    shape("monkey", (0, 0, 0), smooth=True)
    shape("cylinder", (2.5, 0, 0), vertices=7)


def animate(owner: Any, path: str, first: Any, last: Any) -> None:
    for frame, value in ((1, first), (12, last)):
        setattr(owner, path, value)
        owner.keyframe_insert(path, frame=frame)


def stage() -> None:
    """A camera, lights, and things that move, bend and morph."""
    shape("plane", (0, 0, 0), paint((0.5, 0.5, 0.5)), size=12)
    camera = place("Eye", assign(bpy.data.cameras.new("Eye"), lens=30))
    camera.rotation_euler = (1.2, 0.1, 0)
    animate(camera, "location", (-1, -7, 4), (1, -7, 4))
    for kind, at, color, energy in (
        ("POINT", (-3, -2, 3), (1, 0.2, 0.2), 300),
        ("SPOT", (2, -3, 4), (0.2, 1, 0.2), 600),
        ("SUN", (0, 0, 5), (0.2, 0.2, 1), 2),
    ):
        lamp = assign(bpy.data.lights.new(kind, kind), color=color, energy=energy)
        place(kind, lamp, at, rotation_euler=(0.6, 0.2, 0))
    box = shape("cube", (-2.5, 0, 1), paint((0.8, 0.8, 0.8)), size=1.2)
    animate(box, "rotation_euler", (0, 0, 0), (1, 0.5, 2))
    morphed = shape("cube", (2.5, 0, 0.5), box.data.materials[0], size=1)
    morphed.shape_key_add()
    key = morphed.shape_key_add()
    for point in key.data:
        point.co *= 2.5 if point.co.z > 0 else 1
    animate(key, "value", 0.2, 1)
    rig = place("Rig", bpy.data.armatures.new("Rig"))
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    lower = assign(rig.data.edit_bones.new("lower"), head=(0, 0, 0), tail=(0, 0, 1))
    assign(rig.data.edit_bones.new("upper"), head=(0, 0, 1), tail=(0, 0, 2), parent=lower)
    bpy.ops.object.mode_set(mode="OBJECT")
    limb = shape("uv_sphere", (0, 0, 1.2), box.data.materials[0], True, segments=12, ring_count=6)
    groups = [limb.vertex_groups.new(name=name) for name in ("lower", "upper")]
    for vertex in limb.data.vertices:
        for group, sign in zip(groups, (-1, 1), strict=True):
            group.add([vertex.index], (1 + sign * vertex.co.z) / 2, "REPLACE")
    limb.modifiers.new("Skin", "ARMATURE").object = limb.parent = rig
    animate(rig.pose.bones["upper"], "rotation_quaternion", (1, 0, 0, 0), (0.5, 0.3, 0, 0.8))


def write_fbx(filepath: str) -> None:
    bpy.ops.export_scene.fbx(
        filepath=filepath, bake_anim_use_nla_strips=False, bake_anim_use_all_actions=False
    )


def write_pbr_obj(filepath: str) -> None:
    bpy.ops.wm.obj_export(filepath=filepath, export_pbr_extensions=True)


def read_fbx(filepath: str) -> None:
    require("fbx_import" in dir(bpy.ops.wm))
    bpy.ops.wm.fbx_import(filepath=filepath)


CASES = {
    "phong.obj": (materials, bpy.ops.wm.obj_export, bpy.ops.wm.obj_import),
    "pbr.obj": (materials, write_pbr_obj, bpy.ops.wm.obj_import),
    "materials.fbx": (materials, write_fbx, read_fbx),
    "materials.glb": (materials, bpy.ops.export_scene.gltf, bpy.ops.import_scene.gltf),
    "stage.fbx": (stage, write_fbx, read_fbx),
    "bare.ply": (bare, bpy.ops.wm.ply_export, bpy.ops.wm.ply_import),
    "bare.stl": (bare, bpy.ops.wm.stl_export, bpy.ops.wm.stl_import),
}


def reset() -> Any:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = assign(bpy.context.scene, frame_end=12)
    assign(scene.render, engine="CYCLES", resolution_x=WIDTH, resolution_y=HEIGHT)
    assign(scene.cycles, samples=SAMPLES, use_denoising=False, sample_clamp_indirect=0)
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.render.image_settings.exr_codec = "ZIP"
    return scene


def automatic_camera(scene: Any) -> Any:
    """The view that docs/files.md promises a file with no camera."""
    meshes = [ob for ob in scene.objects if ob.type == "MESH"]
    points = np.array([ob.matrix_world @ v.co for ob in meshes for v in ob.data.vertices])
    middle, half = (points.max(0) + points.min(0)) / 2, np.ptp(points, axis=0) / 2
    turn = Matrix.Rotation(0.45, 3, "Z") @ Matrix.Rotation(math.pi / 2 - 0.3, 3, "X")
    corners = (np.indices((2, 2, 2)).reshape(3, 8).T * 2 - 1) * half @ np.array(turn)
    slopes = math.tan(0.25) / 1.1 * np.array([WIDTH / HEIGHT, 1])
    distance = ((abs(corners[:, :2]) / slopes).max(1) + corners[:, 2]).max()
    lens = assign(bpy.data.cameras.new("Eye"), sensor_fit="VERTICAL", angle_y=0.5)
    eye = Vector(middle) + turn @ Vector((0, 0, distance))
    return place("Eye", lens, eye, rotation_euler=turn.to_euler())


def render_imported(scene: Any, name: str) -> None:
    kinds = {ob.type: ob for ob in scene.objects}
    scene.frame_set(FRAME + 1)  # The FBX importer plays everything a frame late.
    scene.camera = kinds.get("CAMERA") or automatic_camera(scene)
    if "LIGHT" not in kinds:
        world = bpy.data.images.load(str(FOLDER / "world.hdr"))
        scene.world = shade(
            bpy.data.worlds.new("World"),
            lambda tree: node(tree, "Background", node(tree, "TexEnvironment", image=world)),
        )
    for ob in scene.objects:
        if ob.type == "MESH" and not ob.data.materials:
            ob.data.materials.append(paint((0.6, 0.6, 0.6)))
    scene.render.filepath = str(FOLDER / f"{name}.exr")
    bpy.ops.render.render(write_still=True)


def main() -> None:
    sky = np.full((8, 16, 4), (0.1, 0.15, 0.2, 1))
    sky[4:7, 1::4], sky[3:6, 3::8] = (3, 3, 2, 1), (2, 1, 1, 1)
    picture("world.hdr", sky)
    for name in sys.argv[sys.argv.index("--") + 1 :]:
        build, write, read = CASES[name]
        reset()
        build()
        write(filepath=str(FOLDER / name))
        scene = reset()
        read(filepath=str(FOLDER / name))
        render_imported(scene, name)


if __name__ == "__main__":
    main()
    sys.stdout.flush()
    os._exit(0)
