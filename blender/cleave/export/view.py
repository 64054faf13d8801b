# SPDX-License-Identifier: GPL-3.0-or-later
"""What a 3D viewport shows: its camera, the part of it that is rendered, and its own switches."""

import math
from typing import NamedTuple

from bpy.types import Context, Depsgraph, Object, Scene, SpaceView3D
from mathutils import Matrix

from .camera import (
    FLAT_AXES,
    VIEW_PLANE,
    Frustum,
    Span,
    depth_of_field,
    dicing_camera,
    dicing_settings,
    frustum_of,
    panorama,
    placement,
)
from .writer import Element, Settings

Box = tuple[float, float, float, float]  # Left, right, bottom and top; the region runs from 0 to 1.


class Studio(NamedTuple):
    """An image that lights the scene instead of its world."""

    path: str
    turn: float
    strength: float
    backdrop: tuple[float, ...]  # The colour that the camera sees behind it.
    opacity: float


class Switches(NamedTuple):
    shows_lights: bool
    studio: Studio | None
    shown_pass: str  # Cycles' name for it in the shading options.
    filters: tuple[bool, ...]  # Only compared: when they change, other objects may be visible.


class View(NamedTuple):
    camera: Element
    across: Span  # In the region's pixels.
    up: Span
    switches: Switches
    frustum: Frustum | None  # For culling. Through a camera it is that camera's, as in Cycles.


def _camera_object(context: Context, depsgraph: Depsgraph) -> Object | None:
    space = context.space_data
    ob = space.camera if space.use_local_camera else depsgraph.scene_eval.camera
    looks_through = context.region_data.view_perspective == "CAMERA" and ob and ob.type == "CAMERA"
    return ob.evaluated_get(depsgraph) if looks_through else None


def _camera_frame(ob: Object, scene: Scene, window: Matrix) -> Box:
    corners = [window @ corner.to_4d() for corner in ob.data.view_frame(scene=scene)]
    xs, ys = ([(corner[axis] / corner.w + 1) / 2 for corner in corners] for axis in (0, 1))
    return min(xs), max(xs), min(ys), max(ys)


def _border(space: SpaceView3D, scene: Scene, frame: Box | None) -> Box:
    """Through the camera it is the render's own, and otherwise the viewport's."""
    owner, prefix = (scene.render, "") if frame else (space, "render_")
    if not getattr(owner, f"use_{prefix}border"):
        return 0, 1, 0, 1
    left, right, bottom, top = frame or (0, 1, 0, 1)
    x0, x1, y0, y1 = (
        getattr(owner, f"{prefix}border_{end}_{axis}") for axis in "xy" for end in ("min", "max")
    )
    width, height = right - left, top - bottom
    return left + width * x0, left + width * x1, bottom + height * y0, bottom + height * y1


def _span(low: float, high: float, whole: int) -> Span:
    begin = min(max(round(low * whole), 0), whole - 1)
    return Span(begin, min(max(round(high * whole), begin + 1), whole), whole)


def _flat(window: Matrix, eye: Matrix, across: Span, up: Span) -> tuple[Settings, Matrix]:
    """Blender's projection holds the lens, the shift, and a camera view's zoom and offset."""
    is_perspective = window[3][3] == 0
    sides = []
    for axis, span in enumerate((across, up)):
        centre = window[axis][2] if is_perspective else -window[axis][3]
        sides += span.part_of((centre - 1) / window[axis][axis], (centre + 1) / window[axis][axis])
    settings: Settings = dict(zip(VIEW_PLANE, sides, strict=True))
    matrix = eye @ Matrix(FLAT_AXES).to_4x4()
    if is_perspective:
        return settings | {"fov": math.pi / 2}, matrix
    # An orthographic view also shows what is behind its eye, so ours stands further back.
    near, far = ((window[2][3] + side) / window[2][2] for side in (1, -1))
    back = min(near, 0)
    settings |= {"camera_type": "orthograph", "nearclip": near - back, "farclip": far - back}
    return settings, matrix @ Matrix.Translation((0, 0, back))


def _region_frustum(context: Context) -> Frustum:
    space, window = context.space_data, context.region_data.window_matrix
    return Frustum(
        context.region_data.view_matrix.inverted_safe(),
        window[3][3] == 0,
        (space.clip_start, max(space.clip_end, 2 * space.clip_start)),
        (0, 0),
        (2 / window[0][0], 2 / window[1][1]),
    )


def _switches(context: Context) -> Switches:
    space, shading = context.space_data, context.space_data.shading
    studio = None
    if not shading.use_scene_world_render and (light := shading.selected_studio_light):
        world = context.scene.world
        studio = Studio(
            light.path,
            shading.studiolight_rotate_z,
            shading.studiolight_intensity,
            world.color[:] if world else (0, 0, 0),
            shading.studiolight_background_alpha,
        )
    kinds = [getattr(space, name) for name in dir(space) if name.startswith("show_object_viewport")]
    filters = (bool(space.local_view), space.use_local_collections, *kinds)
    return Switches(shading.use_scene_lights_render, studio, shading.cycles.render_pass, filters)


def view_of(context: Context, depsgraph: Depsgraph) -> View:
    scene, space, window = (
        depsgraph.scene_eval,
        context.space_data,
        context.region_data.window_matrix,
    )
    ob = _camera_object(context, depsgraph)
    frame = _camera_frame(ob, scene, window) if ob else None
    left, right, bottom, top = _border(space, scene, frame)
    across, up = _span(left, right, context.region.width), _span(bottom, top, context.region.height)
    clips = ob.data if ob else space
    settings = {"nearclip": clips.clip_start, "farclip": max(clips.clip_end, 2 * clips.clip_start)}
    if ob and frame and ob.data.type == "PANO":
        matrix, sides = placement(ob.matrix_world, ob.data), []
        axes = ((across, *frame[:2], ob.data.shift_x), (up, *frame[2:], ob.data.shift_y))
        for span, low, high, shift in axes:
            sides += span.part_of(shift - low / (high - low), shift + (1 - low) / (high - low))
        projection = panorama(scene, ob.data) | dict(zip(VIEW_PLANE, sides, strict=True))
        projection["camera_type"] = "panorama"
    else:
        eye = context.region_data.view_matrix.inverted_safe()
        projection, matrix = _flat(window, eye, across, up)
    settings |= projection | (depth_of_field(ob) if ob else {})
    if dicer := dicing_camera(scene):
        settings |= dicing_settings(scene, dicer, max(across.whole, up.whole))
    arrays = [value for column in matrix.col for value in column]
    camera = Element("transform", {"matrix": arrays}, [Element("camera", settings)])
    frustum = frustum_of(scene, ob) if ob else _region_frustum(context)
    return View(camera, across, up, _switches(context), frustum)


def studio_nodes(studio: Studio) -> list[Element]:
    nodes: list[tuple[str, Settings]] = [
        ("texture_coordinate", {"id": "place"}),
        ("vector_rotate", {"id": "turned", "rotate_type": "z_axis", "angle": studio.turn}),
        ("environment_texture", {"id": "picture", "filename": studio.path}),
        ("background", {"id": "light", "strength": studio.strength}),
        ("background", {"id": "backdrop", "color": studio.backdrop, "strength": 1.0}),
        ("light_path", {"id": "ray"}),
        ("math", {"id": "hidden", "math_type": "multiply", "value2": 1 - studio.opacity}),
        ("mix_closure", {"id": "mix"}),
    ]
    links = (
        ("place generated", "turned vector"),
        ("turned vector", "picture vector"),
        ("picture color", "light color"),
        ("ray is_camera_ray", "hidden value1"),
        ("hidden value", "mix fac"),
        ("light background", "mix closure1"),
        ("backdrop background", "mix closure2"),
        ("mix closure", "output surface"),
    )
    connections = [Element("connect", {"from": start, "to": end}) for start, end in links]
    return [*(Element(*node) for node in nodes), *connections]
