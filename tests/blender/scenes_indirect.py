# SPDX-License-Identifier: GPL-3.0-or-later
"""Scenes whose look comes by a detour: through groups, instances, properties and collections."""

from typing import Any

import bpy
from studio import (
    assign,
    balls,
    darken,
    instanced,
    lamp,
    material,
    node,
    paint,
    place,
    require,
    scene,
    shade,
    shape,
)


def _property(tree: Any, kind: str, name: str) -> Any:
    return node(tree, "Attribute", attribute_type=kind, attribute_name=name)


@scene
def lamps_and_world_that_read_properties() -> None:
    """Two lamps share their nodes, and differ only in what their objects tell those."""
    darken()
    bpy.context.scene["sky"] = (0.02, 0.1, 0.2)
    shade(
        bpy.context.scene.world, lambda t: node(t, "Background", _property(t, "VIEW_LAYER", "sky"))
    )
    first = lamp("POINT", (-2, 0, 1), energy=60)
    shade(first.data, lambda t: node(t, "Emission", _property(t, "OBJECT", "tint")))
    first["tint"], place("Twin", first.data, (0, 2, 1))["tint"] = (1.0, 0.2, 0.0), (0.0, 1.0, 0.0)
    colored = assign(lamp("POINT", (2, 0, 1), energy=30), color=(0.1, 0.2, 1, 1), pass_index=2)

    def by_info(tree: Any) -> Any:
        info = node(tree, "ObjectInfo").outputs
        return node(tree, "Emission", info["Color"], info["Object Index"])

    shade(colored.data, by_info)
    absent = material(lambda t: _property(t, "OBJECT", "absent").outputs["Alpha"])
    shape("cube", (0, -2, 0.4), absent, size=0.8)


@scene
def linking_and_outputs_inside_groups() -> None:
    require(bpy.app.version >= (5, 0))
    inner = bpy.data.node_groups.new("Inner", "ShaderNodeTree")
    node(inner, "OutputMaterial", node(inner, "BsdfDiffuse", (1, 0.3, 0.1)))
    grouped = bpy.data.materials.new("Grouped")
    grouped.node_tree.nodes.clear()
    node(grouped.node_tree, "Group", node_tree=inner)
    lit, _ = balls(grouped, paint((1, 1, 1)))
    light = lamp("POINT", (0, -3, 3), energy=600, color=(0.3, 1, 1))
    light.light_linking.receiver_collection = bpy.data.collections.new("Receivers")
    light.light_linking.receiver_collection.objects.link(lit)
    instanced(lit, light)


@scene
def fog_that_a_lamp_excludes() -> None:
    darken()
    fog = material(lambda t: node(t, "VolumeScatter", Density=0.3), "Volume")
    boxes = [shape("cube", (x, 0, 1.1), fog) for x in (-1.3, 1.3)]
    linking = lamp("POINT", (0, -1, 3), energy=400).light_linking
    linking.receiver_collection = bpy.data.collections.new("Receivers")
    linking.receiver_collection.objects.link(boxes[0])
    linking.receiver_collection.collection_objects[0].light_linking.link_state = "EXCLUDE"


@scene
def holdout_fog_and_indirect_only() -> None:
    current, (ball, _) = bpy.context.scene, balls(paint((1, 0, 0)), paint((0, 1, 0)))
    fog = material(lambda t: node(t, "VolumeAbsorption", Density=0.01), "Volume")
    group = bpy.data.collections.new("Held out")
    current.collection.children.link(group)
    for ob in (ball, shape("cube", (0, 0, 2.1), fog, size=4)):
        current.collection.objects.unlink(ob)
        group.objects.link(ob)
    assign(bpy.context.view_layer.layer_collection.children[0], holdout=True, indirect_only=True)


@scene
def displaced_and_stretched_duplicates() -> None:
    """There are so few that the renderer would copy them into the world, if that did not show."""

    def facing(tree: Any) -> Any:
        return node(tree, "VectorMath", node(tree, "NewGeometry").outputs[1], operation="ABSOLUTE")

    def height(tree: Any) -> Any:
        noise = node(tree, "TexNoise", node(tree, "NewGeometry"), Scale=1, Detail=0)
        return node(tree, "Displacement", noise, Scale=0.7)

    displaced = shade(material(facing), height, "Displacement")
    displaced.displacement_method = "DISPLACEMENT"
    drum = shape("cylinder", (-2.2, 0, 1), displaced, smooth=True, vertices=12, radius=0.7)
    drum.data.set_sharp_from_angle(angle=1)
    place("Second drum", drum.data, (-0.6, 0, 1))
    ball = shape("ico_sphere", (1, 0, 1.5), material(facing), smooth=True, subdivisions=1)
    ball.scale = place("Second ball", ball.data, (2.3, 0, 1.5)).scale = (0.6, 0.2, 1.5)
