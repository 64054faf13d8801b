# SPDX-License-Identifier: GPL-3.0-or-later
"""Exports meshes, hair and point clouds as elements, in their objects' space."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from bpy.types import ID, Curve, Mesh, Object, ParticleSystem, Scene

from .attributes import (
    CURVE_NORMAL,
    GENERATED,
    ISLANDS,
    POINTINESS,
    attribute_element,
    attribute_values,
    blender_names,
    read_array,
    read_packed_array,
    safe_name,
    wanted_attributes,
)
from .colors import from_srgb
from .topology import pointiness, random_per_island
from .writer import Array, Element, Settings

DEFAULT_RADIUS = {"CURVES": 0.005, "POINTCLOUD": 0.01}
POLY_CURVE = 1


def curve_shape(scene: Scene) -> Settings:
    shape = {"RIBBONS": "ribbon", "THICK_LINEAR": "linear"}.get(scene.cycles_curves.shape, "round")
    return {"shape": shape, "pieces": 2 ** min(scene.cycles_curves.subdivisions, 4) + 1}


def positions(ob: Object) -> Array:
    values = attribute_values(ob.data, "position")
    return np.empty((0, 3), np.float32) if values is None else values


def can_deform(ob: Object) -> bool:
    data = ob.original.data
    return bool(ob.original.modifiers or (isinstance(data, (Mesh, Curve)) and data.shape_keys))


def texture_space(mesh: Mesh) -> tuple[Array, Array]:
    """The scale and the offset that make its box run from 0 to 1."""
    size = np.array([mesh.texspace_size], np.float32)
    scale = np.divide(0.5, size, out=np.zeros_like(size), where=size != 0)
    return scale, 0.5 - np.array(mesh.texspace_location, np.float32) * scale


def _generated(mesh: Mesh, points: Array) -> Array:
    scale, offset = texture_space(mesh)
    return np.asarray(points * scale + offset)


def _weights(mesh: Mesh, group: int) -> Array:
    weights = np.zeros((len(mesh.vertices), 1), np.float32)
    for number, vertex in enumerate(mesh.vertices):
        for member in vertex.groups:
            if member.group == group:
                weights[number] = member.weight
    return weights


def _derived_attributes(
    ob: Object, mesh: Mesh, points: Array, wanted: frozenset[str]
) -> Iterator[Element]:
    if GENERATED in wanted:
        rest = read_array(mesh.vertices, "undeformed_co", 3) if can_deform(ob) else points
        yield attribute_element(GENERATED, "vertex", _generated(mesh, rest))
    if POINTINESS in wanted:
        yield attribute_element(POINTINESS, "vertex", pointiness(mesh, points))
    if ISLANDS in wanted:
        yield attribute_element(ISLANDS, "vertex", random_per_island(mesh))
    for group in ob.vertex_groups:
        if safe_name(group.name) in wanted and group.name not in mesh.attributes:
            yield attribute_element(safe_name(group.name), "vertex", _weights(mesh, group.index))


def _face_shaders(ob: Object, data: ID) -> Array | None:
    indices = attribute_values(data, "material_index") if len(ob.material_slots) > 1 else None
    return None if indices is None else indices.clip(0, len(ob.material_slots) - 1)


def mesh_element(
    ob: Object, mesh: Mesh, wanted: frozenset[str], keeps_polygons: bool = False
) -> Element | None:
    """Blender's own triangles are used, since a fan would be wrong for a concave polygon."""
    if not mesh.polygons:
        return None
    if keeps_polygons:
        sizes = read_array(mesh.polygons, "loop_total", 1, np.int32)
        corners, faces = np.arange(len(mesh.loops)), np.arange(len(sizes))
    else:
        corners = (
            read_packed_array(mesh.loop_triangles, "loops", 3, np.int32).ravel().astype(np.intp)
        )
        faces = read_array(mesh.loop_triangle_polygons, "value", 1, np.int32)[:, 0]
        sizes = np.full(len(faces), 3, np.int32)
    points = read_array(mesh.attributes["position"].data, "vector", 3)
    vertices = read_array(mesh.attributes[".corner_vert"].data, "value", 1, np.int32)
    order = {"corner": corners, "face": faces}
    shaders = _face_shaders(ob, mesh)
    attributes = {
        "P": points,
        "nverts": sizes,
        "verts": vertices.take(corners),
        "face_shaders": None if shaders is None else shaders.take(order["face"]),
    }
    if mesh.normals_domain != "FACE":
        attributes["face_smooth"] = np.ones(len(faces), np.uint32)
    if mesh.normals_domain == "POINT" and not mesh.has_custom_normals:
        attributes["N"] = read_packed_array(mesh.vertex_normals, "vector", 3)
    elif mesh.normals_domain != "FACE":
        attributes["corner_N"] = read_packed_array(mesh.corner_normals, "vector", 3).take(
            corners, axis=0
        )
    children = [
        *_derived_attributes(ob, mesh, points, wanted),
        *wanted_attributes(mesh, wanted, order),
    ]
    return Element("mesh", attributes, children)


def _curves_or_points(ob: Object, wanted: frozenset[str], shape: Settings) -> Element | None:
    points = positions(ob)
    radii = attribute_values(ob.data, "radius")
    attributes = {
        "P": points,
        "radius": DEFAULT_RADIUS[ob.type] if radii is None else np.abs(radii),
        "face_shaders": _face_shaders(ob, ob.data),
    }
    if not len(points):
        return None
    if ob.type == "POINTCLOUD":
        return Element("points", attributes, list(wanted_attributes(ob.data, wanted, {})))
    # A curve of one point has nothing to draw.
    offsets = read_array(ob.data.curve_offset_data, "value", 1, np.int32)[:, 0]
    sizes = np.diff(offsets)
    order = {
        "face": np.flatnonzero(sizes > 1),
        "vertex": np.flatnonzero(np.repeat(sizes > 1, sizes)),
    }
    for name, domain in (("P", "vertex"), ("radius", "vertex"), ("face_shaders", "face")):
        if isinstance(values := attributes[name], np.ndarray):
            attributes[name] = values[order[domain]]
    children = list(wanted_attributes(ob.data, wanted, order))
    if CURVE_NORMAL in wanted:
        # One by one, since Blender has freed these by the time that it reads them in bulk.
        normals = np.array([normal.vector[:] for normal in ob.data.normals])[order["vertex"]]
        children.append(attribute_element(CURVE_NORMAL, "vertex", normals))
    kinds = ob.data.attributes.get("curve_type")
    if kinds and kinds.data[0].value == POLY_CURVE:  # Cycles asks only the first.
        shape = {"shape": "linear"}
    return Element("curves", attributes | shape | {"nverts": sizes[order["face"]]}, children)


def geometry_element(ob: Object, wanted: frozenset[str], shape: Settings) -> Element | None:
    """None when there is nothing to draw. `wanted` names the attributes that its shaders read."""
    if ob.type != "MESH":
        return _curves_or_points(ob, wanted, shape)
    if not ob.data.is_editmode:
        return mesh_element(ob, ob.data, wanted)
    try:  # A mesh that is being edited has no arrays.
        return mesh_element(ob, ob.to_mesh(), wanted)
    finally:
        ob.to_mesh_clear()


def hair_systems(ob: Object, in_viewport: bool) -> Iterator[ParticleSystem]:
    for modifier in ob.modifiers:
        is_shown = modifier.show_viewport if in_viewport else modifier.show_render
        if modifier.type == "PARTICLE_SYSTEM" and is_shown:
            settings = modifier.particle_system.settings
            if (settings.type, settings.render_type) == ("HAIR", "PATH"):
                yield modifier.particle_system


def _hair_radii(system: ParticleSystem, strands: Array) -> Array:
    settings = system.settings
    lengths = np.linalg.norm(np.diff(strands, axis=1, prepend=strands[:, :1]), axis=2).cumsum(
        axis=1
    )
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
    roots = [(particles[min(number, len(particles) - 1)], number) for number in numbers]
    maps, colors = ob.data.uv_layers.keys(), ob.data.vertex_colors.keys()
    for name, own in sorted(item for item in blender_names(ob.data).items() if item[0] in wanted):
        if own in maps:
            read = partial(system.uv_on_emitter, modifier, uv_no=maps.index(own))
        elif own in colors:
            read = partial(system.mcol_on_emitter, modifier, vcol_no=colors.index(own))
        else:
            continue
        values = np.array([read(particle=root, particle_no=number)[:] for root, number in roots])
        yield attribute_element(name, "face", values if own in maps else from_srgb(values))


def hair_element(
    ob: Object, system: ParticleSystem, wanted: frozenset[str], shape: Settings, in_viewport: bool
) -> Element | None:
    """The hair of a particle system, which Blender gives only point by point."""
    settings = system.settings
    parents, children = len(system.particles), len(system.child_particles)
    numbers = range(
        parents if children and settings.child_type != "NONE" else 0, parents + children
    )
    steps = 2 ** (settings.display_step if in_viewport else settings.render_step) + 1
    steps += settings.kink_extra_steps if settings.kink == "SPIRAL" else 0
    if not numbers:
        return None
    world = np.array(
        [[system.co_hair(ob, particle_no=n, step=s)[:] for s in range(steps)] for n in numbers]
    )
    for step in range(1, steps):  # A strand that ends early gives zeros.
        has_ended = ~world[:, step].any(axis=1)
        world[has_ended, step] = world[has_ended, step - 1]
    inverse = np.array(ob.matrix_world.inverted_safe())
    strands = world @ inverse[:3, :3].T + inverse[:3, 3]
    extras = []
    if GENERATED in wanted:
        extras.append(attribute_element(GENERATED, "face", _generated(ob.data, strands[:, 0])))
    extras += _emitter_attributes(ob, system, numbers, wanted)
    attributes = {
        "P": strands,
        "radius": _hair_radii(system, strands),
        "nverts": np.full(len(numbers), steps, np.uint32),
    }
    return Element("curves", attributes | shape, extras)
