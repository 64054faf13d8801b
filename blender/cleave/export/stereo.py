# SPDX-License-Identifier: GPL-3.0-or-later
"""The camera of one view of a stereo or multi-view render."""

import zlib

from bpy.types import Object, RenderEngine, Scene
from mathutils import Matrix

from .writer import Element, Settings


class Eye:
    """Blender places it, for the engine's active view. Without an engine it is the camera."""

    def __init__(self, engine: RenderEngine | None = None, scene: Scene | None = None) -> None:
        is_multiview = engine and scene and scene.render.use_multiview
        self._engine = engine if is_multiview else None
        self.name: str = self._engine.active_view_get() if self._engine else ""

    def camera(self, scene: Scene) -> Object:
        """A Multi-View's is named like the scene's camera, but with the view's own suffix."""
        own, views = scene.camera.original, scene.render.views
        if self.name not in views or scene.render.views_format != "MULTIVIEW":
            return own
        endings = [view.camera_suffix for view in views if own.name.endswith(view.camera_suffix)]
        if not endings:
            return own
        stem = own.name.removesuffix(max(endings, key=len))
        other = scene.original.objects.get(stem + views[self.name].camera_suffix)
        return other if other and other.type == "CAMERA" else own

    def _is_spherical(self, ob: Object) -> bool:
        return bool(self._engine and self._engine.use_spherical_stereo(ob))

    def matrix(self, ob: Object) -> Matrix:
        if not self._engine:
            return ob.matrix_world.copy()
        is_spherical = self._is_spherical(ob)
        return self._engine.camera_model_matrix(ob, use_spherical_stereo=is_spherical).copy()

    def shift_x(self, ob: Object) -> float:
        if not self._engine:
            return float(ob.data.shift_x)
        return float(self._engine.camera_shift_x(ob, use_spherical_stereo=self._is_spherical(ob)))

    def settings(self, ob: Object) -> Settings:
        if self.name not in ("left", "right") or not self._is_spherical(ob):
            return {}
        stereo = ob.data.stereo
        is_parallel = stereo.convergence_mode == "PARALLEL"
        return {
            "stereo_eye": self.name,
            "interocular_distance": stereo.interocular_distance,
            "convergence_distance": 0.0 if is_parallel else stereo.convergence_distance,
            "use_pole_merge": stereo.use_pole_merge,
            "pole_merge_angle_from": stereo.pole_merge_angle_from,
            "pole_merge_angle_to": stereo.pole_merge_angle_to,
        }

    def with_own_noise(self, element: Element) -> Element:
        """Noise that both eyes share would be seen as dirt on a pane in front of the scene."""
        if element.tag == "integrator":
            seed = element.attributes["seed"] + zlib.crc32(self.name.encode())
            element.attributes["seed"] = seed % 2**31
        return element
