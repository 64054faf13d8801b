# SPDX-License-Identifier: GPL-3.0-or-later
"""Exports the hair of particle systems."""

from array import array
from collections.abc import Iterator
from functools import partial

import numpy as np
from bpy.types import Object, ParticleSystem

from .attributes import GENERATED, attribute_element, blender_names
from .colors import from_srgb
from .geometry import generated_coordinates
from .path_cache import cached_paths
from .writer import Array, Element, Settings

SAMPLED_STRANDS = 64
ROUNDING = 1e-5  # Of the largest coordinate: a point from the API has been transformed twice.


def hair_systems(ob: Object, in_viewport: bool) -> Iterator[ParticleSystem]:
    for modifier in ob.modifiers:
        is_shown = modifier.show_viewport if in_viewport else modifier.show_render
        if modifier.type == "PARTICLE_SYSTEM" and is_shown:
            settings = modifier.particle_system.settings
            if (settings.type, settings.render_type) == ("HAIR", "PATH"):
                yield modifier.particle_system


def _hair_radii(system: ParticleSystem, strands: Array) -> Array:
    settings, segments = system.settings, np.diff(strands, axis=1)
    lengths = np.zeros(strands.shape[:2], np.float32)
    np.sqrt(np.einsum("ijk,ijk->ij", segments, segments)).cumsum(axis=1, out=lengths[:, 1:])
    remaining = (1 - lengths / np.maximum(lengths[:, -1:], 1e-20)).clip(0, 1)
    power = 1 + settings.shape if settings.shape < 0 else 1 / max(1 - settings.shape, 1e-6)
    widths = settings.tip_radius + remaining**power * (settings.root_radius - settings.tip_radius)
    if settings.use_close_tip:
        widths[:, -1] = 0
    return np.asarray(widths * settings.radius_scale / 2)


def _emitter_attributes(
    ob: Object, system: ParticleSystem, numbers: range, wanted: frozenset[str]
) -> Iterator[Element]:
    """The UV maps and byte colours at each strand's root."""
    modifier = next(
        m for m in ob.modifiers if m.type == "PARTICLE_SYSTEM" and m.particle_system == system
    )
    particles = list(system.particles)
    maps, colors = ob.data.uv_layers.keys(), ob.data.vertex_colors.keys()
    for name, own in sorted(item for item in blender_names(ob.data).items() if item[0] in wanted):
        if own in maps:
            read = partial(system.uv_on_emitter, modifier, uv_no=maps.index(own))
        elif own in colors:
            read = partial(system.mcol_on_emitter, modifier, vcol_no=colors.index(own))
        else:
            continue
        roots = ((particles[min(number, len(particles) - 1)], number) for number in numbers)
        values = np.array([read(particle=root, particle_no=number)[:] for root, number in roots])
        yield attribute_element(name, "face", values if own in maps else from_srgb(values))


def _strand_numbers(system: ParticleSystem) -> range:
    parents, children = len(system.particles), len(system.child_particles)
    has_children = children and system.settings.child_type != "NONE"
    return range(parents if has_children else 0, parents + children)


def paths_by_points(ob: Object, system: ParticleSystem, numbers: range, steps: int) -> Array:
    """As (strands, steps, 3) in the world's space, and zero past a strand's end."""
    floats = array("f")
    point, add, along = system.co_hair, floats.extend, range(steps)
    for number in numbers:
        for step in along:
            add(point(ob, particle_no=number, step=step)[:])
    return np.frombuffer(floats, np.float32).reshape(-1, steps, 3)


def _paths(ob: Object, system: ParticleSystem, numbers: range, steps: int) -> Array:
    """The same for all of its strands, but in bulk if a sample of them bears that out."""
    count = len(numbers)
    while count and not any(system.co_hair(ob, particle_no=numbers[count - 1], step=1)):
        count -= 1  # Blender may have no path for it.
    if (paths := cached_paths(system, numbers.start > 0, count, steps)) is not None:
        stride = max(count // SAMPLED_STRANDS, 1)
        sample = paths_by_points(ob, system, numbers[:count:stride], steps)
        if np.allclose(paths[::stride], sample, 0, ROUNDING * np.abs(sample).max()):
            return np.concatenate([paths, paths_by_points(ob, system, numbers[count:], steps)])
    return paths_by_points(ob, system, numbers, steps)


def hair_strands(ob: Object, system: ParticleSystem, in_viewport: bool) -> Array:
    """As (strands, points, 3) in the object's space. `ob` is not an instance's passing copy."""
    settings = system.settings
    steps = 2 ** (settings.display_step if in_viewport else settings.render_step) + 1
    steps += settings.kink_extra_steps if settings.kink == "SPIRAL" else 0
    world = _paths(ob, system, _strand_numbers(system), steps)
    has_ended = (world[..., 0] == 0) & (world[..., 1] == 0) & (world[..., 2] == 0)
    for step in np.flatnonzero(has_ended[:, 1:].any(axis=0)) + 1:
        world[has_ended[:, step], step] = world[has_ended[:, step], step - 1]
    inverse = np.array(ob.matrix_world.inverted_safe())
    # Not as a product of matrices, for which NumPy would start a thread on every core.
    x, y, z = (world[..., axis].astype(np.float64) for axis in range(3))
    for axis, row in enumerate(inverse[:3]):
        world[..., axis] = x * row[0] + y * row[1] + z * row[2] + row[3]
    return world


def hair_element(
    ob: Object, system: ParticleSystem, wanted: frozenset[str], shape: Settings, in_viewport: bool
) -> Element | None:
    if not (numbers := _strand_numbers(system)):
        return None
    strands = hair_strands(ob, system, in_viewport)
    extras = []
    if GENERATED in wanted:
        extras.append(
            attribute_element(GENERATED, "face", generated_coordinates(ob.data, strands[:, 0]))
        )
    if wanted - {GENERATED}:  # Merely to ask for the emitter's mesh may subdivide it.
        extras += _emitter_attributes(ob, system, numbers, wanted)
    attributes = {
        "P": strands,
        "radius": _hair_radii(system, strands),
        "nverts": np.full(len(numbers), strands.shape[1], np.uint32),
    }
    return Element("curves", attributes | shape, extras)
