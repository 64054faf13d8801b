# SPDX-License-Identifier: GPL-3.0-or-later
"""Scenes of motion blur beyond a moving object: what deforms, and what its switches decide."""

from typing import Any

import bpy
from mathutils import Matrix
from scenes_objects import animate
from studio import assign, instanced, material, node, place, scene, shape


def _glow() -> Any:
    return material(lambda tree: node(tree, "Emission", (1, 0.5, 0.1), 2))


def _normals() -> Any:
    def build(tree: Any) -> Any:
        normal = node(tree, "NewGeometry").outputs["Normal"]
        return node(tree, "VectorMath", normal, (0.5,) * 3, (0.5,) * 3, operation="MULTIPLY_ADD")

    return material(build)


def _bone_of(ob: Any) -> Any:
    """An armature that deforms the object as its parent, with no modifier."""
    rig = bpy.context.view_layer.objects.active = place("Rig", bpy.data.armatures.new("Rig"))
    bpy.ops.object.mode_set(mode="EDIT")
    rig.data.edit_bones.new("Bone").tail = (0, 1, 0)
    bpy.ops.object.mode_set(mode="OBJECT")
    ob.vertex_groups.new(name="Bone").add(range(len(ob.data.vertices)), 1, "REPLACE")
    assign(ob, parent=rig, parent_type="ARMATURE")
    return assign(rig.pose.bones[0], rotation_mode="XYZ")


@scene
def deforming_fur_and_curves() -> None:
    ball = shape("ico_sphere", (-1.3, 0, 1.3), _glow(), radius=0.3)
    animate(_bone_of(ball), "location", (-1.5, 0, 0), (1.5, 0, 0))
    ball.modifiers.new("Fur", "PARTICLE_SYSTEM")
    fur = ball.particle_systems[0].settings
    assign(fur, type="HAIR", count=20, hair_length=1, radius_scale=0.15)
    curve = assign(bpy.data.curves.new("Rod", "CURVE"), dimensions="3D", bevel_depth=0.15)
    curve.materials.append(_glow())
    points = curve.splines.new("POLY").points
    points.add(1)
    animate(points[1], "co", (-2, 0, 2.5, 1), (2, 0, 2.5, 1))
    place("Rod", curve, (1.8, 0, 0))


@scene
def deforming_normals() -> None:
    """Sharp edges and custom normals turn with their vertices."""
    drum = shape("cylinder", (-1.4, 0, 1.3), _normals(), smooth=True, vertices=12)
    drum.data.set_sharp_from_angle(angle=1)
    cube = shape("cube", (1.4, 0, 1.3), _normals(), smooth=True)
    cube.data.normals_split_custom_set_from_vertices([(v.co.x, -1, 0) for v in cube.data.vertices])
    for ob in (drum, cube):
        ob.data.transform(ob.matrix_basis)
        ob.location = (0, 0, 0)
        animate(_bone_of(ob), "rotation_euler", (-1.2, 0, 0), (1.2, 0, 0))


@scene
def motion_steps_and_switches() -> None:
    """Two blades turn too far for the first one's steps; the second is instanced. The camera and a
    cube with velocities have their blur switched off."""
    for x, steps in ((-1.7, 1), (1.7, 4)):
        blade = shape("cube", (x, 0, 1.4), _glow())
        blade.data.transform(Matrix.Translation((0.7, 0, 0)) @ Matrix.Diagonal((0.6, 0.1, 0.2, 1)))
        blade.cycles.motion_steps = steps
        animate(blade, "rotation_euler", (0, 0, 0), (0, 10.5, 0))
    instanced(blade)
    cube = shape("cube", (0, -2, 0.5), _glow(), size=0.5)
    speeds = cube.data.attributes.new("velocity", "FLOAT_VECTOR", "POINT")
    speeds.data.foreach_set("vector", (60, 0, 0) * 8)
    cube.cycles.use_deform_motion = False
    animate(bpy.context.scene.camera, "location", (-0.5, -8, 3.5), (1.5, -8, 3.5))
    bpy.context.scene.camera.cycles.use_motion_blur = False


@scene
def first_frame_after_a_cut() -> None:
    """The whole exposure lies before the cut, and is still the new camera's."""
    current = bpy.context.scene
    animate(shape("monkey", (0, 0, 1), _glow()), "location", (-1, 0, 1), (1, 0, 1))
    current.render.motion_blur_position = "END"
    earlier = place("Earlier", bpy.data.cameras.new("Earlier"), (0, 0, 9))
    current.timeline_markers.new("Earlier", frame=-5).camera = earlier
    current.timeline_markers.new("Now", frame=1).camera = current.camera
