# SPDX-License-Identifier: GPL-3.0-or-later
"""What shaders can ask of an object: its properties and its particle."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from bpy.types import Depsgraph, Object, ParticleSystem

from .attributes import OBJECT_PREFIX, TEXTURE_OFFSET, TEXTURE_SCALE, read_array
from .geometry import texture_space
from .hashing import MASK, hash_words
from .writer import Array

Value = tuple[str, tuple[float, ...] | None]  # An attribute's name, and None if it has no value.
Values = tuple[Value, ...]

INSTANCER_PREFIX = f"{OBJECT_PREFIX}INSTANCER:"
ABSENT = (0.0, 0.0, 0.0, 0.0)  # The value of a property that is not there.


def _as_color(value: float | Iterable[float]) -> tuple[float, ...] | None:
    if isinstance(value, int | float):
        return (value, value, value, 1)
    try:
        parts = [float(part) for part in value]
    except (TypeError, ValueError):
        return None
    return (*parts, *(0, 0, 0, 1)[len(parts) :]) if len(parts) <= 4 else None


def property_value(owners: list[Any], name: str) -> tuple[float, ...] | None:
    """The first owner's custom or built-in property of that name, as a colour and an alpha."""
    for owner in filter(None, owners):
        try:
            value = _as_color(owner[name] if name in owner else owner.path_resolve(name))
        except ValueError:
            continue
        if value:
            return value
    return None


def _box_space(ob: Object) -> tuple[Array, Array]:
    """The scale and the offset that make its bounding box run from 0 to 1."""
    corners = np.array(ob.bound_box, np.float32)
    size = np.ptp(corners, axis=0, keepdims=True)
    scale = np.divide(1, size, out=np.zeros_like(size), where=size != 0)
    return scale, -corners.min(axis=0) * scale


def own_values(ob: Object | None, wanted: frozenset[str], depsgraph: Depsgraph) -> Iterator[Value]:
    """The world has no object."""
    if TEXTURE_SCALE in wanted and ob and ob.type in ("MESH", "VOLUME"):
        space = texture_space(ob.data) if ob.type == "MESH" else _box_space(ob)
        for name, part in zip((TEXTURE_SCALE, TEXTURE_OFFSET), space, strict=True):
            yield name, tuple(part[0])
    for name in sorted(name for name in wanted if name.startswith(OBJECT_PREFIX)):
        kind, _, path = name.removeprefix(OBJECT_PREFIX).partition(":")
        if kind == "VIEW_LAYER":
            scene = depsgraph.scene_eval
            yield name, property_value([depsgraph.view_layer_eval, scene, scene.world], path)
        else:
            yield name, property_value([ob, ob and ob.data], path)


def instancer_values(own: Values, parent: Object, particles: ParticleSystem | None) -> Values:
    """The properties of a particle system and of an instancer come before the object's own."""
    owners, values = [particles and particles.settings, parent], dict(own)
    for name in values:
        if name.startswith(INSTANCER_PREFIX):
            values[name] = (
                property_value(owners, name.removeprefix(INSTANCER_PREFIX)) or values[name]
            )
    return tuple(values.items())


def particle_values(
    system: ParticleSystem, numbers: Array, frame: float
) -> Iterator[tuple[str, Array]]:
    """A child particle is shown as the first of the system's own."""
    particles = system.particles
    chosen = np.where(numbers < len(particles), numbers, 0)
    yield "index", numbers[:, None]
    yield "random", hash_words(numbers[:, None], 0) / MASK
    yield "age", frame - read_array(particles, "birth_time")[chosen]
    for name in ("lifetime", "size"):
        yield name, read_array(particles, name)[chosen]
    for name in ("location", "velocity", "angular_velocity"):
        yield name, read_array(particles, name, 3)[chosen]
