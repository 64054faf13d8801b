# SPDX-License-Identifier: GPL-3.0-or-later
"""Simplify's camera and distance culling, for a whole batch of instances at once."""

import numpy as np
from bpy.types import Object, Scene

from .camera import frame_extent
from .instances import CullBox
from .writer import Array


class Culling:
    """As in Cycles, a panorama or a multi-view render culls nothing."""

    def __init__(self, scene: Scene, camera: Object) -> None:
        self._scene, self._camera = scene, camera
        render, cycles = scene.render, scene.cycles
        is_on = render.use_simplify and not render.use_multiview and camera.data.type != "PANO"
        self._by_camera: bool = is_on and cycles.use_camera_cull
        self._by_distance = bool(is_on and cycles.use_distance_cull and cycles.distance_cull_margin)

    def box(self, ob: Object, owner: Object) -> CullBox | None:
        """`owner` has the settings, which an instance's passing copy may lack."""
        by_camera = self._by_camera and owner.cycles.use_camera_cull
        by_distance = self._by_distance and owner.cycles.use_distance_cull
        if not (by_camera or by_distance):
            return None
        return CullBox(by_camera, by_distance, tuple(corner[:] for corner in ob.bound_box))

    def _is_out_of_view(self, corners: Array) -> Array:
        camera, margin = self._camera.data, self._scene.cycles.camera_cull_margin
        to_camera = np.array(self._camera.matrix_world.normalized().inverted_safe(), np.float32)
        seen = corners @ to_camera[:3, :3].T + to_camera[:3, 3]
        depths, clipped = -seen[..., 2:], camera.clip_end - camera.clip_start
        if camera.type == "ORTHO":
            ahead, places = depths / clipped, seen[..., :2]
        else:
            ahead = (depths - camera.clip_start) * (camera.clip_end / clipped)
            places = seen[..., :2] / np.where(depths == 0, 1e-20, depths)
        centre, size = frame_extent(self._scene, camera)
        places = (places - centre) / size * np.where(ahead < 0, -1, 1)  # From -0.5 to 0.5.
        is_aside = (places.min(axis=1) >= 0.5 + margin) | (places.max(axis=1) <= -0.5 - margin)
        return np.asarray(is_aside.any(axis=1) | (ahead < -margin).all(axis=(1, 2)))

    def _is_far(self, corners: Array) -> Array:
        eye = np.array(self._camera.matrix_world.translation, np.float32)
        nearest = np.clip(eye, corners.min(axis=1), corners.max(axis=1))
        distances = np.linalg.norm(nearest - eye, axis=1)
        return np.asarray(distances > self._scene.cycles.distance_cull_margin)

    def kept(self, box: CullBox, transforms: Array) -> Array:
        """For each transform, whether it stays. One that asks for both tests must fail both."""
        points = np.array(box.corners, np.float32)
        corners = points @ transforms[:, :, :3].transpose(0, 2, 1) + transforms[:, None, :, 3]
        is_culled = np.ones(len(transforms), bool)
        if box.by_camera:
            is_culled &= self._is_out_of_view(corners)
        if box.by_distance:
            is_culled &= self._is_far(corners)
        return ~is_culled
