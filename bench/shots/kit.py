"""Small helpers for building Blender scenes from Python."""

import colorsys
import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import bpy
import numpy as np
from mathutils import Vector
from numpy.random import RandomState
from numpy.typing import NDArray

Struct: TypeAlias = Any  # One of Blender's objects, such as a material, a mesh or a node.
Input: TypeAlias = Any  # What feeds a socket: a constant, a node's output, or a node for its first.
Triple: TypeAlias = Sequence[float]
Array: TypeAlias = NDArray[Any]

WORLDS = Path(bpy.utils.system_resource("DATAFILES", path="studiolights")) / "world"


class Tree:
    """A shader's node tree, emptied. `t.TexNoise(Scale=4, noise_type="FBM")` adds a node.

    A keyword with a capital names an input, `_2` is input 2, and any other names a property.
    """

    def __init__(self, owner: Struct) -> None:
        self.tree = owner.node_tree
        self.tree.nodes.clear()

    def __getattr__(self, kind: str) -> Callable[..., Struct]:
        def add(**values: Input) -> Struct:
            node = self.tree.nodes.new("ShaderNode" + kind)
            for key, value in values.items():
                if key[0].islower():
                    setattr(node, key, value)
            for key, value in values.items():
                if not key[0].islower():
                    which = int(key[1:]) if key[0] == "_" else key.replace("_", " ")
                    self.feed(node.inputs[which], value)
            return node

        return add

    def feed(self, socket: Struct, value: Input) -> None:
        if isinstance(value, bpy.types.Node):
            value = next(output for output in value.outputs if output.enabled)
        if isinstance(value, bpy.types.NodeSocket):
            self.tree.links.new(value, socket)
        else:
            socket.default_value = (*value, 1) if socket.type == "RGBA" else value

    def math(self, operation: str, a: Input, b: Input = 0.0, c: Input = 0.0) -> Struct:
        return self.Math(operation=operation, _0=a, _1=b, _2=c)

    def mix(self, factor: Input, a: Input, b: Input, blend: str = "MIX") -> Struct:
        return self.Mix(data_type="RGBA", blend_type=blend, _0=factor, _6=a, _7=b).outputs[2]

    def ramp(
        self,
        factor: Input,
        low: float,
        high: float,
        first: Triple = (0, 0, 0),
        last: Triple = (1, 1, 1),
    ) -> Struct:
        node = self.ValToRGB(_0=factor)
        stops = node.color_ramp.elements
        for stop, position, colour in zip(stops, (low, high), (first, last), strict=True):
            stop.position, stop.color = position, (*colour, 1)
        return node


def material(name: str) -> tuple[Struct, Tree]:
    made = bpy.data.materials.new(name)
    return made, Tree(made)


def place(
    data: Struct,
    location: Triple = (0, 0, 0),
    scale: float | Triple = 1.0,
    look: Triple | None = None,
    made: Struct = None,
) -> Struct:
    """Add an object that holds `data`, faces `look` and has the material `made`."""
    thing = bpy.data.objects.new(data.name if data else "empty", data)
    thing.location, thing.scale = location, np.broadcast_to(scale, 3).tolist()
    if look is not None:
        thing.rotation_euler = (Vector(look) - Vector(location)).to_track_quat("-Z", "Y").to_euler()
    if made:
        data.materials.append(made)
    bpy.context.scene.collection.objects.link(thing)
    return thing


def primitive(
    kind: str,
    made: Struct,
    location: Triple = (0, 0, 0),
    scale: float | Triple = 1.0,
    levels: int = 0,
    smooth: bool = True,
    **options: float,
) -> Struct:
    """Add one of Blender's meshes, with the material `made` and `levels` of subdivision."""
    getattr(bpy.ops.mesh, f"primitive_{kind}_add")(location=location, **options)
    thing = bpy.context.object
    thing.scale = np.broadcast_to(scale, 3).tolist()
    thing.data.materials.append(made)
    if smooth:
        thing.data.shade_smooth()
    if levels:
        thing.modifiers.new("smooth", "SUBSURF").render_levels = levels
    return thing


def cards(name: str, corners: Array) -> Struct:
    """A mesh of loose quads, each with the whole of UV space."""
    mesh = bpy.data.meshes.new(name)
    faces = np.arange(4 * len(corners)).reshape(-1, 4)
    mesh.from_pydata(corners.reshape(-1, 3).tolist(), [], faces.tolist())
    uvs = np.tile([0, 0, 1, 0, 1, 1, 0, 1], len(corners))
    mesh.uv_layers.new().data.foreach_set("uv", uvs.astype(np.float32))
    return mesh


def camera(location: Triple, look: Triple, lens: float, fstop: float | None = None) -> None:
    data = bpy.data.cameras.new("camera")
    data.lens, data.clip_end = lens, 2000
    if fstop:
        data.dof.use_dof, data.dof.aperture_fstop = True, fstop
        data.dof.focus_distance = math.dist(location, look)
    bpy.context.scene.camera = place(data, location, look=look)


def light(
    kind: str,
    location: Triple,
    energy: float,
    look: Triple = (0, 0, 0),
    colour: Triple = (1, 1, 1),
    **settings: float | str,
) -> Struct:
    data = bpy.data.lights.new(kind, kind)
    data.energy, data.color = energy, colour
    for key, value in settings.items():
        setattr(data, key, value)
    return place(data, location, look=look)


def world() -> Tree:
    bpy.context.scene.world = bpy.data.worlds.new("world")
    return Tree(bpy.context.scene.world)


def photographed_world(name: str, strength: float) -> None:
    """One of the CC0 panoramas that come with Blender."""
    image, t = bpy.data.images.load(str(WORLDS / f"{name}.exr")), world()
    image.pack()
    t.OutputWorld(Surface=t.Background(Color=t.TexEnvironment(image=image), Strength=strength))


def picture(name: str, pixels: Array) -> Struct:
    image = bpy.data.images.new(name, *pixels.shape[1::-1], alpha=True)
    rgba = np.ones((*pixels.shape[:2], 4), np.float32)
    rgba[..., : pixels.shape[2]] = pixels.clip(0, 1)
    image.pixels.foreach_set(rgba.ravel())
    image.pack()
    return image


def hue(random: RandomState, saturation: float = 0.6, value: float = 0.6) -> Triple:
    return colorsys.hsv_to_rgb(random.rand(), saturation, value)


def clouds(random: RandomState, size: int, falloff: float = 1.5) -> Array:
    """Tiling noise with a mean of 0 and a deviation of 1."""
    frequency = np.hypot(*np.meshgrid(*[np.fft.fftfreq(size) * size] * 2)) + 2
    field = np.fft.ifft2(np.fft.fft2(random.normal(size=(size, size))) / frequency**falloff).real
    return (field - field.mean()) / field.std()


def directions(random: RandomState, count: int) -> Array:
    vectors = random.normal(size=(count, 3))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def scatter(thing: Struct, points: Array) -> None:
    """Instance `thing` on the points with geometry nodes, turned and sized at random."""
    mesh = bpy.data.meshes.new("points")
    mesh.from_pydata(points.tolist(), [], [])
    group = bpy.data.node_groups.new("scatter", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        group.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    start, end, source, copies, turn, size = (
        group.nodes.new(kind)
        for kind in (
            "NodeGroupInput",
            "NodeGroupOutput",
            "GeometryNodeObjectInfo",
            "GeometryNodeInstanceOnPoints",
            "FunctionNodeRandomValue",
            "FunctionNodeRandomValue",
        )
    )
    source.inputs["Object"].default_value = thing
    source.inputs["As Instance"].default_value = True
    turn.data_type = "FLOAT_VECTOR"
    turn.inputs["Max"].default_value = (0.1, 0.1, math.tau)
    size.inputs["Min"].default_value, size.inputs["Max"].default_value = 0.7, 1.3
    for a, b in (
        (start.outputs[0], copies.inputs["Points"]),
        (source.outputs["Geometry"], copies.inputs["Instance"]),
        (turn.outputs["Value"], copies.inputs["Rotation"]),
        (size.outputs["Value"], copies.inputs["Scale"]),
        (copies.outputs[0], end.inputs[0]),
    ):
        group.links.new(a, b)
    place(mesh).modifiers.new("scatter", "NODES").node_group = group
    thing.hide_render = True
