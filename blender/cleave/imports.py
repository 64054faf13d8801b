# SPDX-License-Identifier: GPL-3.0-or-later
"""Opens the file of the command line. USD and Alembic are imported, and staged as models are."""

from pathlib import Path

import bpy
from bpy.types import NodeSocket, Object, Scene
from mathutils import Euler, Vector

from .export import ExportError

WIDTH, HEIGHT, SAMPLES = 1024, 768, 128
# The automatic camera looks from the front, a little right and above.
VIEW, FIELD_OF_VIEW, MARGIN = Euler((1.27, 0, 0.45)), 0.5, 1.1
KEY_LIGHT = Euler((0.77, 0, -0.45))
SHAPES = ("MESH", "CURVE", "CURVES", "POINTCLOUD", "VOLUME")


def _add(scene: Scene, name: str, data: object, rotation: Euler) -> Object:
    ob = bpy.data.objects.new(name, data)
    ob.rotation_euler = rotation
    scene.collection.objects.link(ob)
    return ob


def _add_camera(scene: Scene) -> Object:
    corners = [
        instance.matrix_world @ Vector(corner)
        for instance in bpy.context.evaluated_depsgraph_get().object_instances
        if instance.object.type in SHAPES
        for corner in instance.object.bound_box
    ] or [Vector()]
    low, high = (Vector(map(end, zip(*corners, strict=True))) for end in (min, max))
    radius = (high - low).length / 2 or 1
    distance = radius * MARGIN / (FIELD_OF_VIEW / 2)
    lens = bpy.data.cameras.new("Camera")
    lens.sensor_fit, lens.angle_y = "VERTICAL", FIELD_OF_VIEW
    lens.clip_start, lens.clip_end = distance / 1000, distance * 1000
    camera = _add(scene, "Camera", lens, VIEW)
    camera.location = (low + high) / 2 + VIEW.to_matrix() @ Vector((0, 0, distance))
    return camera


def _add_black_world(scene: Scene) -> NodeSocket:
    """Blender imports a dome light only into a world that is there. Gives its colour."""
    scene.world = bpy.data.worlds.new("World")
    if bpy.app.version < (5, 0):
        scene.world.use_nodes = True
    color = scene.world.node_tree.nodes["Background"].inputs["Color"]
    color.default_value = (0, 0, 0, 1)
    return color


def _add_lights(scene: Scene, sky: NodeSocket) -> None:
    sky.default_value = (0.3, 0.31, 0.33, 1)
    sun = bpy.data.lights.new("Key", "SUN")
    sun.energy, sun.angle = 2.5, 0.7
    _add(scene, "Key", sun, KEY_LIGHT)


def _stage(scene: Scene, sky: NodeSocket, has_environment: bool) -> None:
    scene.frame_set(scene.frame_start)
    scene.render.resolution_x, scene.render.resolution_y = WIDTH, HEIGHT
    scene.render.dither_intensity = 0
    scene.view_settings.view_transform = "Standard"
    scene.cycles.samples, scene.cycles.use_denoising = SAMPLES, False
    if cameras := [ob for ob in scene.objects if ob.type == "CAMERA"]:
        scene.camera, lens = cameras[0], cameras[0].data
        scene.render.resolution_y = round(WIDTH * lens.sensor_height / lens.sensor_width)
    else:
        scene.camera = _add_camera(scene)
    has_dome = sky.is_linked or any(sky.default_value[:3])
    if not (has_environment or has_dome or any(ob.type == "LIGHT" for ob in scene.objects)):
        _add_lights(scene, sky)


def open_file(path: Path, has_environment: bool) -> None:
    if path.suffix.lower() == ".blend":
        bpy.ops.wm.open_mainfile(filepath=str(path), load_ui=False, use_scripts=False)
        return
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    sky = _add_black_world(bpy.context.scene)
    is_alembic = path.suffix.lower() == ".abc"
    importer = bpy.ops.wm.alembic_import if is_alembic else bpy.ops.wm.usd_import
    importer(filepath=str(path))
    if not bpy.context.scene.objects:
        raise ExportError("Blender finds nothing in it to import")
    _stage(bpy.context.scene, sky, has_environment)
