# SPDX-License-Identifier: GPL-3.0-or-later
"""Exports a scene for baking: its camera looks at given points on one object."""

from typing import NamedTuple

from bpy.types import Depsgraph, DepsgraphObjectInstance, Object

from .camera import TYPES, camera_element, frustum_of
from .compatibility import warn_of_missing_properties
from .culling import culling_of
from .motion import Motion
from .object_settings import ObjectProperties, Owner
from .objects import ObjectExporter
from .settings import settings_elements
from .shaders import ShaderExporter
from .stereo import Eye
from .writer import Array, Element, Settings, Writer


class Target(NamedTuple):
    ob: Object  # The original.
    points: Array  # As the camera's `bake_points`: (height, width, 8), with rows from the top.
    view: str  # Its `bake_view`.
    catches_shadows: bool
    needs_light: bool


class _BakeObjectExporter(ObjectExporter):
    """Only the target is seen, so that no surface which touches it is baked in its stead."""

    subdivides = False  # Blender has numbered the triangles as they are.
    target: Target

    def _properties(self, instance: DepsgraphObjectInstance) -> ObjectProperties:
        props, ob, target = super()._properties(instance), instance.object, self.target
        if ob.type == "LIGHT":
            return props
        # The mesh of a curve or a text comes as an instance of its own object.
        stands_alone = not instance.parent or (
            instance.parent.original == target.ob and target.ob.type != "MESH"
        )
        is_target = stands_alone and ob.original == target.ob
        return props._replace(
            rays=(is_target, *props.rays[1:]),
            is_catcher=is_target and target.catches_shadows,
            is_baked=is_target,
        )

    def _owner(self, ob: Object, props: ObjectProperties) -> tuple[Owner, int]:
        if ob.original != self.target.ob:
            return super()._owner(ob, props)
        owner, _ = super()._owner(ob, props._replace(rays=(True, *props.rays[1:])))
        owner = owner._replace(is_indirect_only=False)
        return owner, self._intern(owner)


def write_bake(depsgraph: Depsgraph, writer: Writer, target: Target) -> None:
    scene, still = depsgraph.scene_eval, Motion([])
    has_camera = scene.camera and scene.camera.type == "CAMERA" and scene.camera.data.type in TYPES
    # Shaders may ask where it is.
    placed = camera_element(scene, scene.camera, still, Eye()) if has_camera else None
    camera = placed.children[0] if placed else Element("camera")
    height, width, _ = target.points.shape
    camera.attributes |= {"width": width, "height": height, "bake_points": target.points}
    camera.attributes["bake_view"] = target.view
    writer.write(placed or camera)
    shaders = ShaderExporter(depsgraph, writer)
    changes: dict[str, Settings] = {
        "background": {"transparent": True},
        "film": {"use_approximate_shadow_catcher": False},
        "integrator": {} if target.needs_light else {"max_bounce": 0},
    }
    for element in settings_elements(depsgraph, shaders, has_motion=False):
        element.attributes |= changes.get(element.tag, {})
        writer.write(element)
    objects = _BakeObjectExporter(depsgraph, writer, shaders, still)
    objects.target = target
    objects.write(culling_of(scene, frustum_of(scene, scene.camera) if has_camera else None))
    warn_of_missing_properties(writer.warn)
