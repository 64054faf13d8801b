# SPDX-License-Identifier: GPL-3.0-or-later
"""Scenes whose cages the renderer subdivides, with the modifier's rules and with Cycles' own."""

from collections.abc import Callable
from typing import Any

import bpy
import numpy as np
from studio import assign, instanced, material, node, place, require, scene, shape, swatches


def _checks(tree: Any) -> Any:
    uv = node(tree, "TexCoord").outputs["UV"]
    return node(tree, "Emission", node(tree, "TexChecker", uv, (1, 1, 1), (0, 0, 0), 3))


def _tint(tree: Any) -> Any:
    return node(tree, "Emission", node(tree, "Attribute", attribute_name="tint"))


def _subdivide(ob: Any, is_adaptive: bool) -> None:
    require(bpy.app.version >= (5, 0))
    modifier = ob.modifiers.new("Smooth", "SUBSURF")
    assign(modifier, use_adaptive_subdivision=is_adaptive, render_levels=3)


def _creased(crease: float) -> Callable[[Any], None]:
    def change(ob: Any) -> None:
        for edge in ob.data.attributes.new("crease_edge", "FLOAT", "EDGE").data:
            edge.value = crease

    return change


def _painted(domain: str) -> Callable[[Any], None]:
    def change(ob: Any) -> None:
        for index, item in enumerate(ob.data.attributes.new("tint", "BYTE_COLOR", domain).data):
            item.color = (index % 2, index // 2, 0, 1)

    return change


def _mirrored(ob: Any) -> None:
    """Its map folds back on itself at the mirror."""
    for vertex in ob.data.vertices:
        vertex.co.x = max(vertex.co.x, 0)
    ob.modifiers.new("Mirror", "MIRROR")


def _nearly_joined(ob: Any) -> None:
    """Four faces with an uneven map, whose corners differ by a rounding."""
    assign(ob.modifiers.new("Split", "SUBSURF"), subdivision_type="SIMPLE", levels=1)
    bpy.context.view_layer.objects.active = ob
    bpy.ops.object.modifier_apply(modifier="Split")
    for index, item in enumerate(ob.data.uv_layers[0].uv):
        item.vector = np.array(item.vector) ** 4 + 1e-6 * index


@scene
def creased_corners_seams_and_byte_colours() -> None:
    kinds = [
        (_checks, _creased(1)),
        (_checks, _creased(0.15)),
        (_checks, _mirrored),
        (_checks, _nearly_joined),
        (_tint, _painted("CORNER")),
        (_tint, _painted("POINT")),
    ]
    for index, ob in enumerate(swatches(*[shader for shader, _ in kinds] * 2)):
        kinds[index % len(kinds)][1](ob)
        _subdivide(ob, index >= len(kinds))


@scene
def a_diced_instance_that_is_nearer_than_the_first() -> None:
    (disc,) = swatches(_checks)
    disc.location = (0, 0, 0)
    _subdivide(disc, True)
    group = assign(instanced(disc), location=(3.5, 2.5, 0), scale=(0.02,) * 3).instance_collection
    place("Large", None, instance_type="COLLECTION", instance_collection=group, scale=(3, 3, 3))


def _wires(tree: Any) -> Any:
    return node(tree, "Emission", node(tree, "Wireframe", Size=0.15))


@scene
def coarse_facets_from_a_far_dicing_camera_and_a_length() -> None:
    for index, ob in enumerate(swatches(*[_wires] * 4)):
        _subdivide(ob, True)
        if index % 2:
            assign(ob.modifiers[0], adaptive_space="OBJECT", adaptive_object_edge_length=9)
        if index // 2:
            ob.modifiers[0].subdivision_type = "SIMPLE"
    far = place("Dicer", bpy.data.cameras.new("Dicer"), (0, 0, 900))
    bpy.context.scene.cycles.dicing_camera = far


@scene
def diced_meshes_with_sharp_edges_and_flat_faces() -> None:
    normals = material(lambda t: node(t, "Emission", node(t, "NewGeometry").outputs["Normal"]))
    bpy.context.scene.cycles.max_subdivisions = 1
    for index, kind in enumerate(("SIMPLE", "SIMPLE", "CATMULL_CLARK", "CATMULL_CLARK")):
        ob = shape("cube", (index % 2 * 3 - 1.5, 0, index // 2 * 2), normals, True)
        assign(ob, rotation_euler=(0.3, 0, 0.7), scale=(0.8 + index // 2 * 0.6,) * 3)
        if index % 2:
            ob.data.polygons.foreach_set("use_smooth", [False, True] * 3)
        else:
            ob.data.edges.foreach_set("use_edge_sharp", [True] * 12)
        _subdivide(ob, True)
        ob.modifiers[0].subdivision_type = kind


@scene
def diced_simple_meshes_that_stay_smooth_while_they_deform() -> None:
    normals = material(lambda t: node(t, "Emission", node(t, "NewGeometry").outputs["Normal"]))
    bpy.context.scene.render.use_motion_blur = True
    for x in (-1.5, 1.5):
        ob = assign(shape("cube", (x, 0, 1), normals, True), rotation_euler=(0, 0, 0.7))
        ob.data.edges[0].use_edge_sharp = x > 0
        twist = ob.modifiers.new("Twist", "SIMPLE_DEFORM")
        for frame in (0, 2):
            assign(twist, angle=frame / 4).keyframe_insert("angle", frame=frame)
        _subdivide(ob, True)
        ob.modifiers[1].subdivision_type = "SIMPLE"
