# SPDX-License-Identifier: GPL-3.0-or-later
"""What shaders can ask of an object: its properties and its particle."""

from collections.abc import Iterable, Iterator
from typing import Any

from bpy.types import DepsgraphObjectInstance

from .hashing import MASK, hash_words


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


def particle_values(instance: DepsgraphObjectInstance, frame: float) -> Iterator[tuple[str, Any]]:
    """A child particle is shown as the first of the system's own."""
    particles = instance.particle_system.particles
    index = instance.persistent_id[0]
    particle = particles[index if index < len(particles) else 0]
    yield "index", (index,)
    yield "random", (hash_words(index, 0) / MASK,)
    yield "age", (frame - particle.birth_time,)
    yield "lifetime", (particle.lifetime,)
    yield "size", (particle.size,)
    for name in ("location", "velocity", "angular_velocity"):
        yield name, getattr(particle, name)[:]
