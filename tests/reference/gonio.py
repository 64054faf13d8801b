"""Measure Cycles' closures through bpy, as a goniometer would.

Each pixel of an orthographic picture shows one small tilted triangle. Under a sun of unit strength
and no size, one sample gives that triangle's BSDF times the cosine, with no noise.
"""

import tempfile
from collections.abc import Mapping
from pathlib import Path

import bpy
import numpy as np
from mathutils import Vector
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Setting = str | float | tuple[float, ...] | Floats


def _triangles(cosines: Floats, inside: bool) -> bpy.types.Mesh:
    """One for each cosine, with its normal tipped from +Z, the viewer, towards +X."""
    outline = [(-0.02, -0.15), (0.08, 0.05), (-0.1, 0.1)][:: -1 if inside else 1]
    corners = []
    for index, cosine in enumerate(cosines):
        slope = np.sqrt(1 - cosine**2) / cosine
        corners += [(index + 0.5 - len(cosines) / 2 + x, y, -x * slope) for x, y in outline]
    mesh = bpy.data.meshes.new("triangles")
    mesh.from_pydata(corners, [], np.arange(len(corners)).reshape(-1, 3).tolist())
    return mesh


def _set_input(
    mesh: bpy.types.Mesh, tree: bpy.types.NodeTree, socket: bpy.types.NodeSocket, value: Setting
) -> None:
    if isinstance(value, np.ndarray):
        mesh.attributes.new(socket.name, "FLOAT", "FACE").data.foreach_set("value", value)
        source = tree.nodes.new("ShaderNodeAttribute")
        source.attribute_name = socket.name
        tree.links.new(source.outputs["Fac"], socket)
    elif socket.type in ("VECTOR", "RGBA"):
        source = tree.nodes.new("ShaderNodeCombineXYZ")
        for axis, component in enumerate(np.broadcast_to(value, 3)):
            source.inputs[axis].default_value = component
        tree.links.new(source.outputs[0], socket)
    else:
        socket.default_value = bool(value) if socket.type == "BOOLEAN" else value


def make_material(
    mesh: bpy.types.Mesh, node_type: str, settings: Mapping[str, Setting]
) -> bpy.types.Material:
    """Words set the node's properties, and numbers its inputs; an array has one a triangle."""
    material = bpy.data.materials.new("sample")
    tree = material.node_tree
    node = tree.nodes.new(node_type)
    tree.links.new(node.outputs[0], tree.nodes["Material Output"].inputs["Surface"])
    inputs = {socket.name.lower().replace(" ", "_"): socket for socket in node.inputs}
    for name, value in settings.items():
        if isinstance(value, str):
            setattr(node, name, value)
        else:
            _set_input(mesh, tree, inputs[name], value)
    return material


def add_object(name: str, data: bpy.types.ID) -> bpy.types.Object:
    thing = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(thing)
    return thing


def set_up_camera(width: int) -> None:
    scene = bpy.context.scene
    scene.camera = add_object("camera", bpy.data.cameras.new("camera"))
    scene.camera.location = (0, 0, 200)
    scene.camera.data.type = "ORTHO"
    scene.camera.data.ortho_scale = width
    scene.camera.data.clip_end = 400
    scene.render.engine = "CYCLES"
    scene.render.resolution_x, scene.render.resolution_y = width, 5
    scene.render.threads_mode, scene.render.threads = "FIXED", 1
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.cycles.filter_width = 0.01
    scene.cycles.max_bounces = 0
    scene.cycles.use_denoising = False
    scene.cycles.use_adaptive_sampling = False
    scene.cycles.use_light_tree = False
    scene.cycles.light_sampling_threshold = 0


def render_row() -> Floats:
    with tempfile.TemporaryDirectory() as folder:
        bpy.context.scene.render.filepath = str(Path(folder) / "row.exr")
        bpy.ops.render.render(write_still=True)
        image = bpy.data.images.load(bpy.context.scene.render.filepath)
        return np.array(image.pixels[:]).reshape(5, -1, 4)[2, :, :3]


def measure(
    node_type: str,
    settings: Mapping[str, Setting],
    cosines: Floats,
    lights: Floats,
    samples: int = 1,
    inside: bool = False,
) -> Floats:
    """Return BSDF x cosine by light, triangle and channel. It takes five cosines or more."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    set_up_camera(len(cosines))
    bpy.context.scene.cycles.samples = samples
    mesh = _triangles(cosines, inside)
    mesh.materials.append(make_material(mesh, node_type, settings))
    add_object("triangles", mesh).visible_shadow = False
    sun = add_object("sun", bpy.data.lights.new("sun", "SUN"))
    sun.data.energy, sun.data.angle = 1, 0
    sun.rotation_mode = "QUATERNION"
    rows = []
    for light in lights:
        sun.rotation_quaternion = Vector(light).to_track_quat("Z", "Y")
        rows.append(render_row())
    return np.array(rows)
