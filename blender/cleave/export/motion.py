# SPDX-License-Identifier: GPL-3.0-or-later
"""Samples transforms and vertices at steps over the shutter, for motion blur and vectors."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from bpy.types import ID, Depsgraph, DepsgraphObjectInstance, Object, ParticleSystem, RenderEngine
from mathutils import Matrix

from .attributes import attribute_values
from .deformation import Deformation, shading_normals
from .geometry import can_deform, positions
from .instances import Batch, Identity, InstanceArrays, all_objects
from .particle_hair import hair_strands, hair_systems
from .stereo import Eye
from .subdivision import adaptive_cage, data_pointer, patch_normals
from .uniform_subdivision import possibly_wanted, uniform_cage
from .writer import Array

GEOMETRY_TYPES = ("MESH", "CURVES", "POINTCLOUD", "VOLUME")
SHUTTER_CENTRE = {"START": 0.5, "CENTER": 0.0, "END": -0.5}  # In shutter lengths from the frame.
HAIR_ROUNDING = 1e-6  # Relative to world coordinates, which is how Blender gives particle hair.


def identity(instance: DepsgraphObjectInstance) -> Identity:
    """The same for one thing at every moment. Its first two parts are what its switches go by."""
    if parent := instance.parent:
        return (instance.object.name_full, parent.name_full, instance.persistent_id[:])
    return (instance.object.name_full,)


class Switches(NamedTuple):
    intervals: int  # Between its steps; 0 if it does not blur.
    deforms: bool  # Whether its vertices may move, by velocities or from step to step.
    is_sampled: bool  # Whether they are read at each step.


STILL = Switches(0, False, False)


@dataclass
class MotionStep:
    camera: Matrix
    lens: float
    transforms: Array
    rows: dict[Identity, int]  # In the transforms, for what may blur.
    points: dict[Identity, Array]  # A particle system's hair has its number after the identity.
    normals: dict[Identity, Array | None]


def _intervals(*owners: Object) -> int:
    """An instancer can switch the blur of its instances off, or give them more steps."""
    if not all(ob.cycles.use_motion_blur for ob in owners):
        return 0
    return int(2 ** max(ob.cycles.motion_steps for ob in owners))


def _stacked(steps: list[Array | None]) -> Array | None:
    """None unless all are there and of one size."""
    arrays = [step for step in steps if step is not None]
    is_whole = len(arrays) == len(steps) and len({step.shape for step in arrays}) == 1
    return np.stack(arrays) if is_whole else None


def _is_same_hair(ob: Object, first: Array, second: Array) -> bool:
    if first.shape != second.shape:
        return False
    origin = ob.matrix_world.inverted_safe().translation.length
    return bool(np.allclose(first, second, 0, HAIR_ROUNDING * (origin + abs(first).max(initial=0))))


@dataclass
class Motion:
    moments: list[MotionStep]  # Evenly spread over the shutter; none when nothing needs them.
    blurs: bool = False  # Otherwise they are the frames around this one, for the Vector pass.
    seconds: float = 0  # From the first to the last.
    # Steps are taken before the shaders are read, so these decide who subdivides a mesh.
    possibly_wanted: frozenset[str] = frozenset()
    _switches: dict[Identity, Switches] = field(default_factory=dict)
    _hair: dict[Identity, Array] = field(default_factory=dict)

    def _read_switches(self, instance: DepsgraphObjectInstance) -> Switches:
        ob = instance.object
        # The mesh of a curve, a text or a metaball follows its data, which may be animated.
        may_move = ob.type != "VOLUME" and (ob.original.type != "MESH" or can_deform(ob))
        if not self.blurs:  # The switches do not bear on the Vector pass.
            return Switches(2, True, may_move)
        owners = (instance.instance_object or ob, instance.parent or ob)
        intervals = _intervals(*owners)
        deforms = bool(intervals) and all(owner.cycles.use_deform_motion for owner in owners)
        return Switches(intervals, deforms, deforms and may_move)

    def _strands(self, key: Identity, ob: Object, system: ParticleSystem) -> Array:
        """Those of the last step, if only rounding has moved them since."""
        strands = hair_strands(ob, system, False)
        if key not in self._hair or not _is_same_hair(ob, self._hair[key], strands):
            self._hair[key] = strands
        return self._hair[key]

    def _points_and_normals(self, ob: Object, depsgraph: Depsgraph) -> tuple[Array, Array | None]:
        with (
            adaptive_cage(ob, depsgraph) as diced,
            uniform_cage(ob, depsgraph, self.possibly_wanted) as uniform,
        ):
            if cage := diced or uniform:
                is_shaded = diced and self.blurs
                return positions(cage), patch_normals(cage) if is_shaded else None
        is_shaded = self.blurs and ob.type == "MESH"
        return positions(ob.data), shading_normals(ob.data) if is_shaded else None

    def capture(self, depsgraph: Depsgraph, camera: Object, eye: Eye) -> None:
        """Adds the moment at which the scene is."""
        rows: dict[Identity, int] = {}
        points: dict[Identity, Array] = {}
        normals: dict[Identity, Array | None] = {}
        shared: dict[int, tuple[Array, Array | None]] = {}
        count = 0
        for count, instance in enumerate(depsgraph.object_instances, 1):
            ob = instance.object
            if ob.type not in GEOMETRY_TYPES:
                continue
            key = identity(instance)
            if not (switches := self._switches.get(key[:2])):
                switches = self._switches[key[:2]] = self._read_switches(instance)
            if switches.intervals:
                rows[key] = count - 1
            if not switches.is_sampled:
                continue
            if (pointer := data_pointer(instance)) not in shared:
                shared[pointer] = self._points_and_normals(ob, depsgraph)
                for number, system in enumerate(hair_systems(ob, False)):
                    model = instance.instance_object or ob
                    points[(*key, number)] = self._strands((*key, number), model, system)
            points[key], normals[key] = shared[pointer]
        transforms, camera = InstanceArrays(depsgraph, count).transforms(), camera.original
        camera = camera.evaluated_get(depsgraph)
        place, lens = eye.matrix(camera), camera.data.lens
        self.moments.append(MotionStep(place, lens, transforms, rows, points, normals))

    def intervals(self, key: Identity) -> int:
        return self._switches.get(key[:2], STILL).intervals

    def advects(self, instance: DepsgraphObjectInstance) -> bool:
        """Whether a grid of velocities would blur a volume."""
        return self.blurs and self._switches.get(identity(instance)[:2], STILL).deforms

    def _steps(self, intervals: int) -> list[MotionStep]:
        return self.moments[:: max((len(self.moments) - 1) // intervals, 1)] if intervals else []

    def camera_steps(self, camera: Object) -> list[Matrix]:
        intervals = _intervals(camera) if self.moments else 0
        return [moment.camera for moment in self._steps(intervals)]

    def transforms(self, batch: Batch, arrays: InstanceArrays) -> Array | None:
        """None when all stay. A thing that is absent at some moment is then where it is now."""
        if not self.moments or not (moments := self._steps(self.intervals(batch.identities[0]))):
            return None
        now = arrays.transforms()[batch.rows][:, None]
        steps = np.repeat(now, len(moments), axis=1)
        for step, moment in enumerate(moments):
            rows = np.array([moment.rows.get(key, -1) for key in batch.identities])
            steps[rows >= 0, step] = moment.transforms[rows[rows >= 0]]
        return steps if (steps != now).any() else None

    def is_partly_absent(self, key: Identity) -> bool:
        """Whether it blurs, but is not there all the time. Cycles hides such a particle."""
        return 0 < sum(key in moment.rows for moment in self.moments) < len(self.moments)

    def deformation(self, instance: DepsgraphObjectInstance, data: ID) -> Deformation | None:
        """None when the vertices stay. If their number changes, only velocities can say more."""
        key = identity(instance)
        if not self._switches.get(key[:2], STILL).deforms:
            return None
        now = positions(data)
        velocities = attribute_values(data, "velocity")
        if velocities is not None and velocities.shape == now.shape and velocities.any():
            steps = [now + velocities * (side * self.seconds) for side in (-0.5, 0, 0.5)]
            return Deformation(np.stack(steps), self.blurs)
        moments = self._steps(self.intervals(key))
        points = _stacked([moment.points.get(key, now) for moment in moments])
        if points is None or points.shape[1:] != now.shape or (points == now).all():
            return None
        return Deformation(points, self.blurs, _stacked([m.normals.get(key) for m in moments]))

    def hair(self, instance: DepsgraphObjectInstance, number: int, now: Array) -> Array | None:
        """The strands of one of the object's hair systems at each step; None when they stay."""
        key = identity(instance)
        steps = [m.points.get((*key, number), now) for m in self._steps(self.intervals(key))]
        if any(step.shape != now.shape for step in steps):
            return None
        return None if all(step is steps[0] for step in steps) else np.stack(steps)


@contextmanager
def sample_motion(
    engine: RenderEngine, depsgraph: Depsgraph, camera: Object, eye: Eye
) -> Iterator[Motion]:
    """Inside the `with` statement the scene is at the middle of the exposure. `camera` is the
    frame's own: at other moments a marker may give the scene another."""

    def go_to(time: float) -> None:
        engine.frame_set(math.floor(time), time % 1)

    scene = depsgraph.scene_eval
    blurs = scene.render.use_motion_blur and depsgraph.view_layer_eval.use_motion_blur
    if not blurs and not depsgraph.view_layer_eval.use_pass_vector:
        yield Motion([])
        return
    frame, shutter = scene.frame_float, scene.render.motion_blur_shutter
    centre = frame + SHUTTER_CENTRE[scene.render.motion_blur_position] * shutter
    steps = max(2, *map(_intervals, (camera, *all_objects(depsgraph))))
    if not blurs:
        centre, shutter, steps = frame, 2, 2
    seconds = shutter * scene.render.fps_base / scene.render.fps
    motion = Motion([], blurs, seconds, possibly_wanted(depsgraph))
    try:
        for step in range(steps + 1):
            go_to(centre + (step / steps - 0.5) * shutter)
            motion.capture(depsgraph, camera, eye)
        go_to(centre)
        yield motion
    finally:
        go_to(frame)
