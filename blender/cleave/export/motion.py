# SPDX-License-Identifier: GPL-3.0-or-later
"""Where things are at other moments while the shutter is open."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np
from bpy.types import Depsgraph, DepsgraphObjectInstance, RenderEngine
from mathutils import Matrix

from .geometry import can_deform, positions
from .writer import Array

Identity = tuple[object, ...]

GEOMETRY_TYPES = ("MESH", "CURVES", "POINTCLOUD")
SHUTTER_CENTRE = {"START": 0.5, "CENTER": 0.0, "END": -0.5}  # In shutter lengths from the frame.


def identity(instance: DepsgraphObjectInstance) -> Identity:
    """The same for one thing at every moment."""
    if not instance.is_instance:
        return (instance.object.name_full,)
    return (instance.object.name_full, instance.parent.name_full, *instance.persistent_id)


@dataclass
class Moment:
    camera: Matrix
    lens: float
    matrices: dict[Identity, Matrix] = field(default_factory=dict)
    points: dict[Identity, Array] = field(default_factory=dict)


def _capture(depsgraph: Depsgraph) -> Moment:
    camera = depsgraph.scene_eval.camera
    moment = Moment(camera.matrix_world.copy(), getattr(camera.data, "lens", 0))
    shared: dict[int, Array] = {}
    for instance in depsgraph.object_instances:
        ob = instance.object
        owner = instance.parent if instance.is_instance else ob
        if ob.type in GEOMETRY_TYPES and ob.cycles.use_motion_blur and owner.cycles.use_motion_blur:
            key = identity(instance)
            moment.matrices[key] = instance.matrix_world.copy()
            if ob.cycles.use_deform_motion and can_deform(ob):
                pointer = ob.data.as_pointer()
                if pointer not in shared:
                    shared[pointer] = positions(ob)
                moment.points[key] = shared[pointer]
    return moment


@dataclass
class Motion:
    moments: list[Moment]  # Evenly spread over the shutter; none when nothing needs them.
    blurs: bool = False  # Otherwise they are the frames around this one, for the Vector pass.

    def matrices(self, key: Identity, now: Matrix) -> list[Matrix]:
        """A thing that is absent at some moment is taken to be where it is now."""
        return [moment.matrices.get(key, now) for moment in self.moments]

    def points(self, key: Identity, now: Array) -> Array | None:
        """None when the vertices stay, or when their number changes."""
        steps = [moment.points.get(key, now) for moment in self.moments]
        if any(step.shape != now.shape for step in steps):
            return None
        return np.stack(steps) if any((step != now).any() for step in steps) else None


@contextmanager
def open_shutter(engine: RenderEngine, depsgraph: Depsgraph) -> Iterator[Motion]:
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
    try:
        motion = Motion([_capture(go_to(time)) for time in times], blurs)
        go_to(centre)
        yield motion
    finally:
        go_to(frame)
