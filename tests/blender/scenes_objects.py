# SPDX-License-Identifier: GPL-3.0-or-later
"""Scenes that exercise geometry, instances, visibility and motion."""

from typing import Any

import bpy
import numpy as np
from studio import assign, balls, geometry_nodes, material, node, paint, place, scene, shape


def colored_by(kind: str, output: str) -> Any:
    def build(tree: Any) -> Any:
        hue = node(tree, kind).outputs[output]
        return node(tree, "BsdfDiffuse", node(tree, "CombineColor", hue, 0.8, 0.8, mode="HSV"))

    return material(build)


def animate(target: Any, name: str, first: Any, last: Any) -> None:
    for frame, value in ((0, first), (2, last)):
        setattr(target, name, value)
        target.keyframe_insert(name, frame=frame)
    assign(bpy.context.scene.render, use_motion_blur=True, motion_blur_shutter=1)


@scene
def modifiers_and_normals() -> None:
    checks = material(lambda t: node(t, "BsdfPrincipled", node(t, "TexChecker", Color2=(1, 0, 0))))
    monkey = shape("monkey", (-1.8, 0, 1), checks, smooth=True)
    assign(monkey.modifiers.new("Smooth", "SUBSURF"), levels=0, render_levels=2)
    monkey.modifiers.new("Twist", "SIMPLE_DEFORM")
    metal = paint((0.9, 0.9, 0.9), Metallic=1, Roughness=0.3)
    shape("cylinder", (0.3, 0, 1), metal, True, vertices=12, radius=0.6).data.set_sharp_from_angle(
        angle=1
    )
    cube = shape("cube", (2, 0, 0.7), metal, smooth=True, size=1.4)
    cube.data.normals_split_custom_set_from_vertices(
        [(v.co.x, v.co.y, 1) for v in cube.data.vertices]
    )
    cube.scale = (-1, 1, 1.5)


@scene
def materials_on_concave_faces() -> None:
    mesh = bpy.data.meshes.new("Arrows")
    outline = [(0, 0, 0), (1, 0, 1.6), (2, 0, 0), (1, 0, 2.5)]
    points = [(x + shift, y, z) for shift in (-3, -1, 1) for x, y, z in outline]
    mesh.from_pydata(points, [], [range(first, first + 4) for first in (0, 4, 8)])
    for surface in (paint((0.8, 0.1, 0.1)), None, paint((0.1, 0.1, 0.8))):
        mesh.materials.append(surface)
    mesh.polygons.foreach_set("material_index", (2, 1, 0))
    place("First", mesh)
    second = place("Second", mesh, (0, 2, 0.5))
    assign(second.material_slots[0], link="OBJECT", material=paint((0.1, 0.8, 0.1)))


@scene
def text_curves_and_metaballs() -> None:
    text = assign(bpy.data.curves.new("Text", "FONT"), body="Cleave", extrude=0.1, size=1.5)
    text.materials.append(paint((0.8, 0.3, 0.1)))
    place('<"Text" & \x01>', text, (-2.5, 0, 1.3), rotation_euler=(1.57, 0, 0))
    bpy.ops.curve.primitive_bezier_circle_add(location=(-1, -1, 0.3))
    bpy.context.object.data.bevel_depth = 0.2
    bpy.ops.object.metaball_add(location=(1.7, -1, 0.6), radius=1.2)


@scene
def instances() -> None:
    surface = colored_by("ObjectInfo", "Random")

    def scatter(tree: Any, points: Any) -> Any:
        cone = node(tree, "GeometryNodeMeshCone", Radius_Bottom=0.25, Depth=0.7)
        painted = node(tree, "GeometryNodeSetMaterial", cone, Material=surface)
        return node(tree, "GeometryNodeInstanceOnPoints", points, Instance=painted)

    geometry_nodes(shape("grid", (-1.3, 0, 0), x_subdivisions=4, y_subdivisions=4), scatter)
    group = bpy.data.collections.new("Group")
    member = shape("torus", (0, 0, 0.3), surface)
    bpy.context.scene.collection.objects.unlink(member)
    group.objects.link(member)
    for level in range(3):
        place(
            "Copy",
            None,
            (1.7, 0, 0.6 * level),
            instance_type="COLLECTION",
            instance_collection=group,
        )


@scene
def instancers_settings() -> None:
    """One collection under instancers that differ, and linked duplicates that do not."""

    def tinted(tree: Any) -> Any:
        info = node(tree, "ObjectInfo").outputs
        tint = node(tree, "Attribute", attribute_type="INSTANCER", attribute_name="tint")
        return node(tree, "BsdfDiffuse", node(tree, "MixRGB", info["Random"], info["Color"], tint))

    member = assign(shape("cube", (0, 0, 0.4), material(tinted), size=0.8), color=(0, 1, 0, 1))
    member["tint"] = (1.0, 1.0, 0.0)
    group = bpy.data.collections.new("Group")
    group.objects.link(member)
    copies = [
        place("Copy", None, (x, 0, 1), instance_type="COLLECTION", instance_collection=group)
        for x in (-2.4, -1.2, 0, 1.2, 2.4)
    ]
    copies[0].visible_camera = copies[1].visible_shadow = False
    copies[2].color = (1, 0, 0, 1)
    copies[3]["tint"] = (0.0, 0.0, 1.0)
    copies[4].is_holdout = True
    for x in (-2, -1, 1, 2):
        bpy.context.scene.collection.objects.link(assign(member.copy(), location=(x, -1, 0.4)))


@scene
def particles() -> None:
    bead = shape("ico_sphere", (0, 0, -5), colored_by("ParticleInfo", "Random"))
    emitter = assign(shape("plane", (0, 0, 0.5), size=4), show_instancer_for_render=False)
    settings = emitter.modifiers.new("Particles", "PARTICLE_SYSTEM").particle_system.settings
    assign(settings, count=30, frame_start=0, frame_end=0, physics_type="NO", particle_size=0.3)
    assign(settings, render_type="OBJECT", instance_object=bead)


def _hair(surface: Any, at: float) -> None:
    random = np.random.default_rng(2)
    curves = bpy.data.hair_curves.new("Hair")
    curves.add_curves([4] * 40)
    steps = random.normal(0, 0.2, (40, 4, 3)) + np.array((0, 0, 0.5))
    curves.attributes["position"].data.foreach_set("vector", steps.cumsum(axis=1).ravel())
    curves.attributes.new("radius", "FLOAT", "POINT").data.foreach_set(
        "value", [0.06, 0.05, 0.04, 0.01] * 40
    )
    curves.materials.append(surface)
    place("Hair", curves, (at, 0, -0.2))


@scene
def hair_ribbons() -> None:
    _hair(colored_by("HairInfo", "Intercept"), -1.8)
    _hair(colored_by("HairInfo", "Random"), 0)
    _hair(material(lambda t: node(t, "BsdfHairPrincipled", (0.6, 0.3, 0.1), model="CHIANG")), 1.8)


@scene
def hair_round() -> None:
    bpy.context.scene.cycles_curves.shape = "THICK"
    hair_ribbons()


@scene
def particle_hair() -> None:
    def painted(tree: Any) -> Any:
        uvs = (node(tree, "UVMap", uv_map=name) for name in ("", "Second"))
        both = node(tree, "MixRGB", 0.5, *uvs)
        return node(
            tree,
            "BsdfDiffuse",
            node(tree, "MixRGB", 0.5, both, node(tree, "VertexColor", layer_name="Dye")),
        )

    head = shape("ico_sphere", (0, 0, 1.2), material(painted), radius=0.6)
    head.data.uv_layers.new(name="Second")
    for corner in head.data.color_attributes.new("Dye", "BYTE_COLOR", "CORNER").data:
        corner.color = (0.8, 0.2, 0.5, 1)
    settings = head.modifiers.new("Hair", "PARTICLE_SYSTEM").particle_system.settings
    assign(settings, type="HAIR", count=30, hair_length=1, radius_scale=0.1, shape=0.3)
    assign(settings, child_type="INTERPOLATED", rendered_child_count=4)


@scene
def point_cloud() -> None:
    surface = colored_by("PointInfo", "Random")

    def dots(tree: Any, mesh: Any) -> Any:
        points = node(tree, "GeometryNodeMeshToPoints", mesh, Radius=0.2)
        return node(tree, "GeometryNodeSetMaterial", points, Material=surface)

    geometry_nodes(shape("ico_sphere", (0, 0, 1.2)), dots)


@scene
def ray_visibility() -> None:
    hidden, shadowless, mirror, dull, gone = balls(
        paint((0.8, 0.1, 0.1)),
        None,
        paint((1, 1, 1), Metallic=1, Roughness=0.1),
        paint((0, 0.8, 0)),
        None,
    )
    hidden.visible_camera = shadowless.visible_shadow = dull.visible_glossy = False
    mirror.visible_diffuse = False
    gone.hide_render = True


@scene
def holdout() -> None:
    bpy.context.scene.render.film_transparent = True
    balls(None, material(lambda t: node(t, "Holdout")), None)[0].is_holdout = True


@scene
def material_override() -> None:
    balls(paint((0.8, 0.1, 0.1)), None)
    bpy.context.view_layer.material_override = paint((0.2, 0.6, 0.3))


@scene
def object_motion() -> None:
    animate(
        shape("cube", (0, 0, 0), paint((0.8, 0.1, 0.1)), size=1),
        "location",
        (-3, 0, 0.5),
        (0, 0, 2),
    )
    animate(shape("cube", (1.5, 0, 1), size=1.3), "rotation_euler", (0, 0, 0), (0, 2, 0))
    bpy.context.scene.render.motion_blur_position = "START"


@scene
def vertex_motion() -> None:
    (ball,) = balls(paint((0.8, 0.1, 0.1)))
    ball.shape_key_add()
    key = ball.shape_key_add()
    for point in key.data:
        point.co.x += 3 * point.co.z
    animate(key, "value", 0, 1)


@scene
def camera_motion() -> None:
    balls(paint((0.8, 0.1, 0.1)), None)
    animate(bpy.context.scene.camera, "location", (-0.5, -8, 3.5), (1.5, -8, 3.5))
