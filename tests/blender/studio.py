# SPDX-License-Identifier: GPL-3.0-or-later
"""Builds small Blender scenes for the comparisons. Each scene function starts from `reset`."""

import os
from collections.abc import Callable
from typing import Any

import bpy

Triple = tuple[float, float, float]

SKIPPED = 77
SCENES: dict[str, Callable[[], None]] = {}


def scene(build: Callable[[], None]) -> Callable[[], None]:
    SCENES[build.__name__] = build
    return build


def require(is_met: bool) -> None:
    """Has the test skipped where this Blender lacks something that the scene is about."""
    if not is_met:
        os._exit(SKIPPED)


def assign(target: Any, **properties: Any) -> Any:
    for name, value in properties.items():
        setattr(target, name, value)
    return target


def place(name: str, data: Any, at: Triple = (0, 0, 0), **properties: Any) -> Any:
    ob = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(ob)
    return assign(ob, location=at, **properties)


def node(tree: Any, kind: str, *inputs: Any, **settings: Any) -> Any:
    """A keyword sets a property, or else the input of that name; other arguments fill the inputs
    in order. An input takes a value, a socket, or a node for its first output."""
    made = tree.nodes.new(kind if "Node" in kind else "ShaderNode" + kind)
    names = {name for name in settings if name[0].isupper()}
    assign(made, **{name: value for name, value in settings.items() if name not in names})
    sockets = [socket for socket in made.inputs if socket.enabled]
    by_name = {socket.name.replace(" ", "_"): socket for socket in reversed(sockets)}
    for socket, value in [
        *zip(sockets, inputs, strict=False),
        *((by_name[n], settings[n]) for n in names),
    ]:
        feed(socket, value)
    return made


def feed(socket: Any, value: Any) -> None:
    if isinstance(value, bpy.types.Node):
        value = next(output for output in value.outputs if output.enabled)
    if isinstance(value, bpy.types.NodeSocket):
        socket.id_data.links.new(value, socket)
    elif value is not None:
        socket.default_value = (*value, 1) if socket.type == "RGBA" else value


def shade(owner: Any, build: Callable[[Any], Any], output: str = "Surface") -> Any:
    """Replaces what feeds one input of the owner's output node."""
    if bpy.app.version < (5, 1):
        owner.use_nodes = True
    tree = owner.node_tree
    socket = tree.get_output_node("CYCLES").inputs[output]
    for link in (
        tree.get_output_node("CYCLES").inputs["Surface"].links if output == "Volume" else ()
    ):
        tree.links.remove(link)
    feed(socket, build(tree))
    return owner


def material(build: Callable[[Any], Any], output: str = "Surface") -> Any:
    return shade(bpy.data.materials.new("Material"), build, output)


def paint(color: Triple, **inputs: Any) -> Any:
    return material(lambda tree: node(tree, "BsdfPrincipled", color, **inputs))


def shape(kind: str, at: Triple, surface: Any = None, smooth: bool = False, **size: Any) -> Any:
    getattr(bpy.ops.mesh, f"primitive_{kind}_add")(location=at, **size)
    ob = bpy.context.object
    if smooth:
        ob.data.shade_smooth()
    if surface:
        ob.data.materials.append(surface)
    return ob


def geometry_nodes(ob: Any, build: Callable[[Any, Any], Any]) -> None:
    tree = bpy.data.node_groups.new("Nodes", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    node(tree, "NodeGroupOutput", build(tree, node(tree, "NodeGroupInput")))
    ob.modifiers.new("Nodes", "NODES").node_group = tree


def instanced(*objects: Any) -> Any:
    """Takes them out of the scene, and shows them through an instance of a new collection."""
    group = bpy.data.collections.new("Instanced")
    for ob in objects:
        bpy.context.scene.collection.objects.unlink(ob)
        group.objects.link(ob)
    return place("Instancer", None, instance_type="COLLECTION", instance_collection=group)


def balls(*surfaces: Any) -> list[Any]:
    """Spheres in a row."""
    radius = min(2.4 / len(surfaces), 1)
    first = -(len(surfaces) - 1) * 1.05 * radius
    return [
        shape("uv_sphere", (first + 2.1 * radius * i, 0, radius), surface, True, radius=radius)
        for i, surface in enumerate(surfaces)
    ]


def swatches(*builds: Callable[[Any], Any]) -> list[Any]:
    """Up to twelve glowing squares that fill the picture, each showing one colour or closure."""
    bpy.data.objects.remove(bpy.data.objects["Floor"])
    camera = assign(bpy.context.scene.camera, location=(0, 0, 5), rotation_euler=(0, 0, 0))
    assign(camera.data, type="ORTHO", ortho_scale=8)
    tiles = []
    for index, build in enumerate(builds):
        surface = material(build)
        surface.cycles.emission_sampling = "NONE"
        tiles.append(shape("plane", (index % 4 * 2 - 3, 2 - index // 4 * 2, 0), surface))
    return tiles


def lamp(kind: str, at: Triple, **properties: Any) -> Any:
    """Aimed at the origin."""
    ob = place(kind, assign(bpy.data.lights.new(kind, kind), **properties), at)
    ob.rotation_euler = ob.location.to_track_quat("Z", "Y").to_euler()
    return ob


def darken() -> None:
    bpy.data.objects.remove(bpy.data.objects["AREA"])
    shade(bpy.context.scene.world, lambda tree: node(tree, "Background", (0.02, 0.02, 0.02)))


def reset() -> None:
    """A chequered floor under an area light and a dim sky."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    current = bpy.context.scene
    assign(current.render, resolution_x=96, resolution_y=72, resolution_percentage=100)
    assign(current.cycles, samples=64, use_denoising=False, use_adaptive_sampling=False)
    current.camera = place("Camera", bpy.data.cameras.new("Camera"), (0.5, -8, 3.5))
    current.camera.rotation_euler = (1.22, 0, 0.06)
    current.world = bpy.data.worlds.new("World")
    shade(current.world, lambda tree: node(tree, "Background", (0.15, 0.2, 0.3)))
    lamp("AREA", (-3, -3, 5), energy=400, size=2)
    squares = material(lambda tree: node(tree, "BsdfDiffuse", node(tree, "TexChecker", Scale=12)))
    shape("plane", (0, 0, 0), squares, size=20).name = "Floor"
