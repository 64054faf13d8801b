# SPDX-License-Identifier: GPL-3.0-or-later
"""Simplify's camera and distance culling, for a whole batch of instances at once."""

from typing import NamedTuple

import numpy as np
from bpy.types import Object, Scene

from .camera import Frustum
from .instances import CullBox
from .writer import Array


class Culling(NamedTuple):
    frustum: Frustum
    camera_margin: float | None  # None where that test is off.
    distance: float | None

    def box(self, ob: Object, owner: Object) -> CullBox | None:
        """`owner` has the settings, which an instance's passing copy may lack."""
        by_camera = self.camera_margin is not None and owner.cycles.use_camera_cull
        by_distance = self.distance is not None and owner.cycles.use_distance_cull
        if not (by_camera or by_distance):
            return None
        return CullBox(by_camera, by_distance, tuple(corner[:] for corner in ob.bound_box))

    def _is_out_of_view(self, corners: Array) -> Array:
        eye, is_perspective, (near, far), centre, size = self.frustum
        margin, to_camera = self.camera_margin or 0, np.array(eye.inverted_safe(), np.float32)
        seen = corners @ to_camera[:3, :3].T + to_camera[:3, 3]
        depths = -seen[..., 2:]
        if is_perspective:
            ahead = (depths - near) * (far / (far - near))
            places = seen[..., :2] / np.where(depths == 0, 1e-20, depths)
        else:
            ahead, places = depths / (far - near), seen[..., :2]
        places = (places - centre) / size * np.where(ahead < 0, -1, 1)  # From -0.5 to 0.5.
        is_aside = (places.min(axis=1) >= 0.5 + margin) | (places.max(axis=1) <= -0.5 - margin)
        return np.asarray(is_aside.any(axis=1) | (ahead < -margin).all(axis=(1, 2)))

    def _is_far(self, corners: Array) -> Array:
        eye = np.array(self.frustum.eye.translation, np.float32)
        nearest = np.clip(eye, corners.min(axis=1), corners.max(axis=1))
        distances = np.linalg.norm(nearest - eye, axis=1)
        return np.asarray(distances > self.distance)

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


def culling_of(scene: Scene, frustum: Frustum | None) -> Culling | None:
    """As in Cycles, a panorama or a multi-view render culls nothing."""
    cycles = scene.cycles
    if not frustum or not scene.render.use_simplify or scene.render.use_multiview:
        return None
    margin = cycles.camera_cull_margin if cycles.use_camera_cull else None
    distance = cycles.distance_cull_margin or None if cycles.use_distance_cull else None
    return None if margin is None and distance is None else Culling(frustum, margin, distance)
