# SPDX-License-Identifier: GPL-3.0-or-later
"""Exports the camera, and the part of its frame that is rendered."""

import math
from typing import NamedTuple

from bpy.types import Camera, Object, Scene
from mathutils import Matrix

from .compatibility import optional_property
from .motion import Motion
from .stereo import Eye
from .writer import Element, Settings, rows

TYPES = {"PERSP": "perspective", "ORTHO": "orthograph", "PANO": "panorama"}
PANORAMA_SETTINGS = (
    "fisheye_fov",
    "fisheye_lens",
    *(f"{axis}_{end}" for axis in ("latitude", "longitude") for end in ("min", "max")),
    *(f"fisheye_polynomial_k{power}" for power in range(5)),
)
SHUTTER_STEPS = 256
LEAST_ANGLE = 1e-3  # Of a panorama that can measure edges.
# From a pixel's centre to where Cycles' Pixel Jitter puts its first two batches of samples.
FIRST_JITTER, SECOND_JITTER = (-1 / 4, -2 / 3), (-3 / 4, -1 / 9)
VIEW_PLANE = [f"viewplane.{side}" for side in ("left", "right", "bottom", "top")]

# From the axes of each kind of Cleave camera to those of Blender's, which looks along -Z.
FLAT_AXES = ((1, 0, 0), (0, 1, 0), (0, 0, -1))
PANORAMA_AXES = ((0, -1, 0), (0, 0, 1), (-1, 0, 0))
MIRROR_BALL_AXES = ((1, 0, 0), (0, 0, 1), (0, 1, 0))


class Span(NamedTuple):
    """The rendered pixels along one side of the frame."""

    begin: int
    end: int
    whole: int

    @property
    def size(self) -> int:
        return self.end - self.begin

    def part_of(self, low: float, high: float) -> list[float]:
        return [low + (high - low) * pixel / self.whole for pixel in (self.begin, self.end)]


class Frustum(NamedTuple):
    """What a flat camera sees."""

    eye: Matrix
    is_perspective: bool
    clips: tuple[float, float]
    centre: tuple[float, float]  # Of its frame at a depth of 1, as is the size.
    size: tuple[float, float]


def render_spans(scene: Scene) -> tuple[Span, Span]:
    render = scene.render
    spans = []
    for axis in "xy":
        whole = max(getattr(render, f"resolution_{axis}") * render.resolution_percentage // 100, 1)
        border = [getattr(render, f"border_{end}_{axis}") for end in ("min", "max")]
        begin, end = (int(side * whole) for side in (border if render.use_border else (0, 1)))
        spans.append(Span(begin, max(end, begin + 1), whole))
    return spans[0], spans[1]


def has_pixel_jitter(scene: Scene) -> bool:
    """Whether all of a pixel's samples go through one point of it."""
    return bool(optional_property(scene.cycles, "use_pixel_jitter", False))


def placement(matrix: Matrix, camera: Camera) -> Matrix:
    axes = FLAT_AXES
    if camera.type == "PANO":
        axes = MIRROR_BALL_AXES if camera.panorama_type == "MIRRORBALL" else PANORAMA_AXES
    turned = matrix.to_3x3().normalized() @ Matrix(axes)
    return Matrix.Translation(matrix.translation) @ turned.to_4x4()


def _frame(scene: Scene, camera: Camera) -> tuple[float, float, float]:
    """The frame's sides, in units of the one that the sensor fits; and that one in mm."""
    across, up = render_spans(scene)
    aspect = across.whole * scene.render.pixel_aspect_x / (up.whole * scene.render.pixel_aspect_y)
    fits_width = aspect > 1 if camera.sensor_fit == "AUTO" else camera.sensor_fit == "HORIZONTAL"
    sensor = camera.sensor_height if camera.sensor_fit == "VERTICAL" else camera.sensor_width
    return (1, 1 / aspect, sensor) if fits_width else (aspect, 1, sensor)


def frustum_of(scene: Scene, ob: Object) -> Frustum | None:
    """Of the camera's whole frame. A panorama has none."""
    camera = ob.data
    if camera.type not in ("PERSP", "ORTHO"):
        return None
    width, height, sensor = _frame(scene, camera)
    scale = camera.ortho_scale if camera.type == "ORTHO" else sensor / camera.lens
    return Frustum(
        ob.matrix_world.normalized(),
        camera.type == "PERSP",
        (camera.clip_start, camera.clip_end),
        (camera.shift_x * scale, camera.shift_y * scale),
        (width * scale, height * scale),
    )


def _projection(scene: Scene, camera: Camera, shift_x: float, lenses: list[float]) -> Settings:
    across, up = render_spans(scene)
    width, height, sensor = _frame(scene, camera)
    settings: Settings = {"width": across.size, "height": up.size}
    if camera.type == "PANO":
        x, y = shift_x, camera.shift_y
        sides = across.part_of(x, x + 1) + up.part_of(y, y + 1)
        settings |= panorama(scene, camera)
    else:
        # The field of view spans -1 to 1 on the view plane, and so does the sensor.
        scale = camera.ortho_scale if camera.type == "ORTHO" else 2
        x, y = shift_x, camera.shift_y
        sides = across.part_of(x - width / 2, x + width / 2) + up.part_of(
            y - height / 2, y + height / 2
        )
        sides = [side * scale for side in sides]
        for name, lens in zip(("fov", "fov_pre", "fov_post"), (camera.lens, *lenses), strict=False):
            settings[name] = 2 * math.atan(sensor / 2 / lens)
        settings["use_perspective_motion"] = any(lens != camera.lens for lens in lenses)
    if has_pixel_jitter(scene):
        point = FIRST_JITTER if scene.cycles.samples == 1 else SECOND_JITTER
        for low, span, jitter in zip((0, 2), (across, up), point, strict=True):
            shift = jitter * (sides[low + 1] - sides[low]) / span.size
            sides[low : low + 2] = sides[low] + shift, sides[low + 1] + shift
    return settings | dict(zip(VIEW_PLANE, sides, strict=True))


def panorama(scene: Scene, camera: Camera) -> Settings:
    width, height, sensor = _frame(scene, camera)
    settings = {name: getattr(camera, name) for name in PANORAMA_SETTINGS}
    settings |= {"sensorwidth": sensor * width, "sensorheight": sensor * height}
    if camera.panorama_type != "CENTRAL_CYLINDRICAL":
        return settings | {"panorama_type": camera.panorama_type}
    for axis, unit in (("u", 1), ("v", camera.central_cylindrical_radius)):
        for name in (f"central_cylindrical_range_{axis}_{end}" for end in ("min", "max")):
            settings[name] = getattr(camera, name) / unit
    return settings | {"panorama_type": "panorama_central_cylindrical"}


def depth_of_field(ob: Object) -> Settings:
    camera, dof = ob.data, ob.data.dof
    if not dof.use_dof:
        return {}
    distance = dof.focus_distance
    if target := dof.focus_object:
        bone = target.pose.bones.get(dof.focus_subtarget) if target.pose else None
        place = (target.matrix_world @ bone.matrix if bone else target.matrix_world).translation
        backwards = ob.matrix_world.col[2].xyz.normalized()
        distance = abs(backwards.dot(ob.matrix_world.translation - place))
    focal_length = 1 if camera.type == "ORTHO" else camera.lens / 1000
    return {
        "aperturesize": focal_length / (2 * max(dof.aperture_fstop, 1e-5)),
        "focaldistance": distance,
        "blades": dof.aperture_blades,
        "bladesrotation": dof.aperture_rotation,
        "aperture_ratio": dof.aperture_ratio,
    }


def _shutter(scene: Scene, ob: Object, motion: Motion) -> Settings:
    if not motion.moments:
        return {}
    mapping = scene.render.motion_blur_shutter_curve
    mapping.initialize()
    steps = [rows(placement(matrix, ob.data)) for matrix in motion.camera_steps(ob)]
    places = [step / SHUTTER_STEPS for step in range(SHUTTER_STEPS + 1)]
    return {
        "shuttertime": scene.render.motion_blur_shutter,
        "shutter_curve": [max(mapping.evaluate(mapping.curves[0], place), 0) for place in places],
        "rolling_shutter_type": scene.cycles.rolling_shutter_type,
        "rolling_shutter_duration": scene.cycles.rolling_shutter_duration,
        "motion": steps if any(step != steps[0] for step in steps) else None,
    }


def can_dice(ob: Object) -> bool:
    return bool(ob.type == "CAMERA" and ob.data.type in TYPES)


def dicing_camera(scene: Scene) -> Object | None:
    ob = scene.cycles.dicing_camera
    return ob if ob and can_dice(ob) else None


def _panorama_angles(scene: Scene, camera: Camera) -> tuple[float, float]:
    """What its frame would span, in radians, if all its pixels were like the middle one."""
    width, height, sensor = _frame(scene, camera)
    match camera.panorama_type:
        case "EQUIRECTANGULAR":
            around = camera.longitude_max - camera.longitude_min
            return around, camera.latitude_max - camera.latitude_min
        case "CENTRAL_CYLINDRICAL":
            around = camera.central_cylindrical_range_u_max - camera.central_cylindrical_range_u_min
            up = camera.central_cylindrical_range_v_max - camera.central_cylindrical_range_v_min
            return around, up / camera.central_cylindrical_radius
        case "FISHEYE_EQUISOLID":
            scale = sensor / camera.fisheye_lens
        case "FISHEYE_LENS_POLYNOMIAL":
            scale = sensor * camera.fisheye_polynomial_k1
        case kind:
            angles = {"FISHEYE_EQUIDISTANT": camera.fisheye_fov, "MIRRORBALL": 4}
            scale, width, height = angles.get(kind, math.pi / 2), 1, 1
    return scale * width, scale * height


def dicing_settings(scene: Scene, ob: Object, longer_side: int | None = None) -> Settings:
    """They dice for the whole frame of `ob`, at the render's size or with that many pixels."""
    if frustum := frustum_of(scene, ob):
        axes = list(zip(frustum.centre, frustum.size, strict=True))
    else:
        angles = _panorama_angles(scene, ob.data)
        axes = [(0, abs(angle) if abs(angle) > LEAST_ANGLE else math.pi) for angle in angles]
    sizes = [span.whole for span in render_spans(scene)]
    scale = longer_side / max(sizes) if longer_side else 1
    return {
        "dicing_matrix": rows(placement(ob.matrix_world, ob.data)),
        "dicing_camera_type": TYPES[ob.data.type],
        "dicing_viewplane": [middle + side * size for middle, size in axes for side in (-0.5, 0.5)],
        "dicing_width": math.ceil(sizes[0] * scale),
        "dicing_height": math.ceil(sizes[1] * scale),
        "offscreen_dicing_scale": scene.cycles.offscreen_dicing_scale,
    }


def _dicing(scene: Scene, ob: Object) -> Settings:
    """A render region is diced as the whole frame is, so that regions fit together."""
    dicer = dicing_camera(scene) or (ob if scene.render.use_border else None)
    return dicing_settings(scene, dicer) if dicer else {}


def camera_element(scene: Scene, ob: Object, motion: Motion, eye: Eye) -> Element:
    camera = ob.data
    lenses = [moment.lens for moment in motion.moments[:1] + motion.moments[-1:]]
    settings = {
        "camera_type": TYPES[camera.type],
        "nearclip": camera.clip_start,
        "farclip": camera.clip_end,
        "offscreen_dicing_scale": scene.cycles.offscreen_dicing_scale,
    }
    settings |= _projection(scene, camera, eye.shift_x(ob), lenses) | depth_of_field(ob)
    settings |= _shutter(scene, ob, motion) | eye.settings(ob) | _dicing(scene, ob)
    matrix = placement(eye.matrix(ob), camera).transposed()
    return Element("transform", {"matrix": matrix}, [Element("camera", settings)])
