# SPDX-License-Identifier: GPL-3.0-or-later
"""Samples transforms and vertices at steps over the shutter, for motion blur and vectors."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from bpy.types import Depsgraph, DepsgraphObjectInstance, RenderEngine
from mathutils import Matrix

from .attributes import attribute_values
from .geometry import can_deform, positions
from .instances import Batch, Identity, InstanceArrays
from .writer import Array

GEOMETRY_TYPES = ("MESH", "CURVES", "POINTCLOUD")
SHUTTER_CENTRE = {"START": 0.5, "CENTER": 0.0, "END": -0.5}  # In shutter lengths from the frame.


def identity(instance: DepsgraphObjectInstance) -> Identity:
    """The same for one thing at every moment."""
    if parent := instance.parent:
        return (instance.object.name_full, parent.name_full, instance.persistent_id[:])
    return (instance.object.name_full,)


@dataclass
class MotionStep:
    camera: Matrix
    lens: float
    transforms: Array
    rows: dict[Identity, int]  # In the transforms, for what may blur.
    points: dict[Identity, Array]


def _capture(depsgraph: Depsgraph) -> MotionStep:
    rows: dict[Identity, int] = {}
    points: dict[Identity, Array] = {}
    shared: dict[int, Array] = {}
    switches: dict[Identity, tuple[bool, bool]] = {}  # Whether it blurs, and deforms.
    count = 0
    for count, instance in enumerate(depsgraph.object_instances, 1):
        ob = instance.object
        if ob.type not in GEOMETRY_TYPES:
            continue
        key = identity(instance)
        if key[:2] not in switches:
            own = (instance.instance_object or ob).cycles
            blurs = own.use_motion_blur and (instance.parent or ob).cycles.use_motion_blur
            switches[key[:2]] = blurs, blurs and own.use_deform_motion and can_deform(ob)
        blurs, deforms = switches[key[:2]]
        if blurs:
            rows[key] = count - 1
        if deforms:
            pointer = ob.data.as_pointer()
            if pointer not in shared:
                shared[pointer] = positions(ob)
            points[key] = shared[pointer]
    camera, transforms = depsgraph.scene_eval.camera, InstanceArrays(depsgraph, count).transforms()
    lens = camera.data.lens if camera.type == "CAMERA" else 0
    return MotionStep(camera.matrix_world.copy(), lens, transforms, rows, points)


@dataclass
class Motion:
    moments: list[MotionStep]  # Evenly spread over the shutter; none when nothing needs them.
    blurs: bool = False  # Otherwise they are the frames around this one, for the Vector pass.
    seconds: float = 0  # From the first to the last.

    def transforms(self, batch: Batch, arrays: InstanceArrays) -> Array | None:
        """None when all stay. A thing that is absent at some moment is then where it is now."""
        if not self.moments:
            return None
        now = arrays.transforms()[batch.rows][:, None]
        steps = np.repeat(now, len(self.moments), axis=1)
        for step, moment in enumerate(self.moments):
            rows = np.array([moment.rows.get(key, -1) for key in batch.identities])
            steps[rows >= 0, step] = moment.transforms[rows[rows >= 0]]
        return steps if (steps != now).any() else None

    def is_partly_absent(self, key: Identity) -> bool:
        """Whether it blurs, but is not there all the time. Cycles hides such a particle."""
        return 0 < sum(key in moment.rows for moment in self.moments) < len(self.moments)

    def points(self, instance: DepsgraphObjectInstance, now: Array) -> Array | None:
        """None when the vertices stay. If their number changes, only velocities can say more."""
        key = identity(instance)
        velocities = attribute_values(instance.object.data, "velocity")
        blurs = key in self.moments[len(self.moments) // 2].rows
        if blurs and velocities is not None and velocities.shape == now.shape and velocities.any():
            return np.stack([now + velocities * (side * self.seconds) for side in (-0.5, 0, 0.5)])
        steps = [moment.points.get(key, now) for moment in self.moments]
        if any(step.shape != now.shape for step in steps):
            return None
        return np.stack(steps) if any((step != now).any() for step in steps) else None


@contextmanager
def sample_motion(engine: RenderEngine, depsgraph: Depsgraph) -> Iterator[Motion]:
    """Inside the `with` statement the scene is at the middle of the exposure."""

    def go_to(time: float) -> Depsgraph:
        engine.frame_set(math.floor(time), time % 1)
        return depsgraph

    scene = depsgraph.scene_eval
    blurs = scene.render.use_motion_blur and depsgraph.view_layer_eval.use_motion_blur
    if not blurs and not depsgraph.view_layer_eval.use_pass_vector:
        yield Motion([])
        return
    frame, shutter = scene.frame_float, scene.render.motion_blur_shutter
    centre = frame + SHUTTER_CENTRE[scene.render.motion_blur_position] * shutter
    steps = 2 ** max(ob.cycles.motion_steps for ob in (scene.camera, *depsgraph.objects))
    if not blurs:
        centre, shutter, steps = frame, 2, 2
    times = [centre + (step / steps - 0.5) * shutter for step in range(steps + 1)]
    seconds = shutter * scene.render.fps_base / scene.render.fps
    try:
        motion = Motion([_capture(go_to(time)) for time in times], blurs, seconds)
        go_to(centre)
        yield motion
    finally:
        go_to(frame)
