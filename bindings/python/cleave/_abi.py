"""The parts of include/cleave that this package uses, as ctypes declarations.

tests/system/test_python_abi.py has the C compiler compare each with the headers."""

from __future__ import annotations

import ctypes as c
import os
import sys
from pathlib import Path
from typing import Any

Handle = c.c_void_p
Item = c.c_uint64
Enum = c.c_int
Text = c.c_char_p
Floats = c.POINTER(c.c_float)
Bounds = c.c_float * 3 * 2
LogFunction = c.CFUNCTYPE(None, c.c_void_p, Enum, Text)

# The values of each enum, without CLEAVE_ and the prefix that is the key.
ENUMS = {
    "": {"integrator": 1, "film": 2, "camera": 3, "world": 4},
    "ERROR_": {
        "argument": 1,
        "input": 2,
        "file": 3,
        "memory": 4,
        "device": 5,
        "unsupported": 6,
        "cancelled": 7,
    },
    "LOG_": {"warning": 0, "status": 1, "detail": 2},
    "KERNEL_": {"automatic": 0, "split": 1, "mega": 2},
    "DEVICE_": {"none": 0, "cpu": 1, "gpu": 2, "other": 3},
    "SHAPE_": {"mesh": 0, "curves": 1, "ribbons": 2, "points": 3, "linear_curves": 4},
    "UV_LINEAR_": {
        "boundaries": 0,
        "none": 1,
        "corners_only": 2,
        "corners_plus1": 3,
        "corners_plus2": 4,
        "all": 5,
    },
    "SUBDIVISION_": {"none": 0, "linear": 1, "catmull_clark": 2},
    "PER_": {"object": 0, "face": 1, "vertex": 2, "corner": 3},
    "SAMPLE_": {"uint8": 0, "uint16": 1, "float": 2},
    "VIEW_": {"standard": 0, "agx": 1, "neutral": 2},
    "STATE_": {"idle": 0, "loading": 1, "rendering": 2, "ended": 3},
}
DENOISING_PASSES = "denoising_albedo,denoising_normal"

STRUCTS: dict[str, Any] = {}


def struct(name: str, /, **fields: Any) -> Any:
    STRUCTS[name] = type(name, (c.Structure,), {"_fields_": list(fields.items())})
    return STRUCTS[name]


# fmt: off
Error = struct("cleave_error", status=Enum, message=c.c_char * 2044)
Array = struct("cleave_array", data=c.c_void_p, stride=c.c_size_t)
Region = struct("cleave_region", x=c.c_uint32, y=c.c_uint32, width=c.c_uint32, height=c.c_uint32)
DeviceInfo = struct(
    "cleave_device_info", size=c.c_size_t, type=Enum, id=Text, name=Text, platform=Text,
    version=Text, driver=Text, memory_bytes=c.c_uint64, largest_allocation_bytes=c.c_uint64,
    local_memory_bytes=c.c_uint64, compute_units=c.c_uint32, largest_work_group=c.c_uint32,
    is_default=c.c_bool, usable=c.c_bool, problem=Text, advice=Text)
LoadOptions = struct(
    "cleave_load_options", size=c.c_size_t, log=LogFunction, log_user=c.c_void_p, strict=c.c_bool,
    camera=Text, width=c.c_uint32, height=c.c_uint32)
SceneInfo = struct(
    "cleave_scene_info", size=c.c_size_t, triangles=c.c_uint64, curves=c.c_uint64,
    points=c.c_uint64, objects=c.c_uint64, geometries=c.c_uint64, lights=c.c_uint64,
    shaders=c.c_uint64, bounds=Bounds, width=c.c_uint32, height=c.c_uint32, samples=c.c_uint32)
Geometry = struct(
    "cleave_geometry", size=c.c_size_t, shape=Enum, vertex_count=c.c_size_t, positions=Array,
    radii=Array, face_count=c.c_size_t, face_sizes=Array, corners=Array, shader_count=c.c_size_t,
    shaders=c.POINTER(Item), face_shaders=Array, smooth=c.c_bool, face_smooth=Array,
    motion_steps=c.c_size_t, motion=Array, subdivision=Enum, dicing_rate=c.c_float,
    crease_count=c.c_size_t, crease_edges=Array, crease_sharpness=Array, vertex_sharpness=Array,
    uv_smoothing=Enum, rounds_corners=c.c_bool, dicing_length=c.c_float)
Texture = struct(
    "cleave_texture", size=c.c_size_t, encoded=c.c_void_p, encoded_size=c.c_size_t,
    pixels=c.c_void_p, row_stride=c.c_size_t, width=c.c_uint32, height=c.c_uint32,
    channels=c.c_int, type=Enum)
Volume = struct(
    "cleave_volume", size=c.c_size_t, file=Text, shader=Item, full_precision=c.c_bool,
    world_units=c.c_bool, clipping=c.c_float, step_size=c.c_float, velocity_scale=c.c_float,
    velocity_delay=c.c_float)
Grid = struct(
    "cleave_grid", size=c.c_size_t, file=Text, source=Text, values=Floats, components=c.c_int,
    resolution=c.c_uint32 * 3, leaf_count=c.c_size_t, origins=c.POINTER(c.c_int),
    background=c.c_float * 4, transform=Floats)
Viewpoint = struct(
    "cleave_viewpoint", size=c.c_size_t, turn=c.c_float, tilt=c.c_float, zoom=c.c_float,
    steady=c.c_bool, width=c.c_uint32, height=c.c_uint32)
Pass = struct(
    "cleave_pass", size=c.c_size_t, name=Text, channels=Text, channel_count=c.c_uint32,
    width=c.c_uint32, height=c.c_uint32, values=Floats)
OutputOptions = struct(
    "cleave_output_options", size=c.c_size_t, **{"pass": Text}, view=Enum, exposure=c.c_float,
    dither=c.c_float, png_bits=c.c_int, jpeg_quality=c.c_int, half=c.c_bool, ocio_config=Text,
    display=Text, view_name=Text, look=Text)
SessionOptions = struct(
    "cleave_session_options", size=c.c_size_t, devices=Text, threads=c.c_int, kernel=Enum,
    layout=Enum, memory_limit=c.c_uint64, interactive=c.c_bool, profile=c.c_bool, strict=c.c_bool,
    log=LogFunction, log_user=c.c_void_p, animation=c.c_bool, ocio_config=Text)
RenderOptions = struct(
    "cleave_render_options", size=c.c_size_t, width=c.c_uint32, height=c.c_uint32,
    samples=c.c_uint32, sample_offset=c.c_uint32, use_seed=c.c_bool, seed=c.c_uint32,
    noise_threshold=c.c_float, time_limit=c.c_double, region=Region, tile_size=c.c_uint32,
    passes=Text, checkpoint=Text, checkpoint_seconds=c.c_double, bake=Text, bake_object=Text,
    bake_margin=c.c_uint32)
DenoiserOptions = struct(
    "cleave_denoiser_options", size=c.c_size_t, quality=Enum, prefilter=Enum, guides=Enum,
    threads=c.c_int, width=c.c_uint32, height=c.c_uint32, log=LogFunction, log_user=c.c_void_p,
    use_gpu=c.c_bool)
Progress = struct(
    "cleave_progress", size=c.c_size_t, state=Enum, samples_done=c.c_uint32, samples=c.c_uint32,
    fraction=c.c_double, seconds=c.c_double, seconds_left=c.c_double)
Stats = struct(
    "cleave_stats", size=c.c_size_t, device=Text, kernel=Text, width=c.c_uint32, height=c.c_uint32,
    samples=c.c_uint32, paths=c.c_uint64, prepare_seconds=c.c_double, compile_seconds=c.c_double,
    render_seconds=c.c_double, triangles=c.c_uint64, bounds=Bounds, scene_bytes=c.c_uint64,
    film_bytes=c.c_uint64, programs_built=c.c_uint32, programs_cached=c.c_uint32,
    peak_device_bytes=c.c_uint64, shapes_built=c.c_uint64, trees_built=c.c_uint64,
    textures_read=c.c_uint64, uploaded_bytes=c.c_uint64)
# fmt: on

Failure = c.POINTER(Error)

# The result, and then the parameters.
FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "cleave_version": (Text,),
    "cleave_device_list_create": (Handle, Failure),
    "cleave_device_list_destroy": (None, Handle),
    "cleave_device_list_count": (c.c_size_t, Handle),
    "cleave_device_list_get": (c.POINTER(DeviceInfo), Handle, c.c_size_t),
    "cleave_scene_create": (Handle, Failure),
    "cleave_scene_load": (Handle, Text, c.POINTER(LoadOptions), Failure),
    "cleave_scene_destroy": (None, Handle),
    "cleave_scene_get_info": (None, Handle, c.POINTER(SceneInfo)),
    "cleave_scene_set_viewpoint": (c.c_bool, Handle, c.POINTER(Viewpoint), Failure),
    "cleave_scene_set_environment": (c.c_bool, Handle, Text, Failure),
    "cleave_scene_set_time": (c.c_bool, Handle, c.c_float, c.c_float, Failure),
    "cleave_find": (Item, Handle, Text, Text, Failure),
    "cleave_name_at": (Text, Handle, Text, c.c_size_t),
    "cleave_find_node": (Item, Handle, Item, Text, Failure),
    "cleave_set": (c.c_bool, Handle, Item, Text, Text, Failure),
    "cleave_set_floats": (c.c_bool, Handle, Item, Text, Floats, c.c_size_t, Failure),
    "cleave_get_floats": (c.c_bool, Handle, Item, Text, Floats, c.c_size_t, Failure),
    "cleave_add_shader": (Item, Handle, Text, Failure),
    "cleave_add_node": (Item, Handle, Item, Text, Failure),
    "cleave_connect": (c.c_bool, Handle, Item, Text, Item, Text, Failure),
    "cleave_disconnect": (c.c_bool, Handle, Item, Text, Failure),
    "cleave_add_geometry": (Item, Handle, c.POINTER(Geometry), Failure),
    "cleave_replace_geometry": (c.c_bool, Handle, Item, c.POINTER(Geometry), Failure),
    "cleave_set_attribute": (c.c_bool, Handle, Item, Text, Enum, c.c_int, Array, Failure),
    "cleave_add_volume": (Item, Handle, c.POINTER(Volume), Failure),
    "cleave_set_grid": (c.c_bool, Handle, Item, Text, c.POINTER(Grid), Failure),
    "cleave_add_object": (Item, Handle, Item, Floats, Failure),
    "cleave_add_light": (Item, Handle, Text, Floats, Failure),
    "cleave_assign": (c.c_bool, Handle, Item, Item, Failure),
    "cleave_remove": (c.c_bool, Handle, Item, Failure),
    "cleave_set_texture": (c.c_bool, Handle, Text, c.POINTER(Texture), Failure),
    "cleave_session_create": (Handle, c.POINTER(SessionOptions), Failure),
    "cleave_session_destroy": (None, Handle),
    "cleave_session_start": (c.c_bool, Handle, Handle, c.POINTER(RenderOptions), Failure),
    "cleave_session_wait": (c.c_bool, Handle, c.c_double),
    "cleave_session_finish": (c.c_bool, Handle, Failure),
    "cleave_session_cancel": (None, Handle),
    "cleave_session_progress": (None, Handle, c.POINTER(Progress)),
    "cleave_session_picture": (Handle, Handle, Failure),
    "cleave_session_stats": (None, Handle, c.POINTER(Stats)),
    "cleave_pass_name": (Text, c.c_size_t),
    "cleave_picture_destroy": (None, Handle),
    "cleave_picture_pass": (c.POINTER(Pass), Handle, c.c_size_t),
    "cleave_picture_display": (
        c.c_bool,
        Handle,
        c.POINTER(OutputOptions),
        c.POINTER(c.c_uint8),
        Failure,
    ),
    "cleave_picture_write": (c.c_bool, Handle, Text, c.POINTER(OutputOptions), Failure),
    "cleave_denoiser_create": (Handle, c.POINTER(DenoiserOptions), Failure),
    "cleave_denoiser_destroy": (None, Handle),
    "cleave_denoiser_run": (c.c_bool, Handle, Handle, Failure),
}


def open_library() -> c.CDLL:
    inside = {"win32": "bin/libcleave.dll", "darwin": "lib/libcleave.0.dylib"}
    ours = Path(__file__).parent / "renderer" / inside.get(sys.platform, "lib/libcleave.so.0")
    # By its whole path, from which it finds the program that builds its kernels.
    path = Path(os.environ.get("CLEAVE_LIBRARY") or ours).resolve()
    try:
        opened = c.CDLL(str(path))
    except OSError as cause:
        raise ImportError(
            f"Cleave's library cannot be opened ({cause}). Install the package with pip, "
            "or set CLEAVE_LIBRARY to the library of a build."
        ) from cause
    for name, (result, *parameters) in FUNCTIONS.items():
        function = getattr(opened, name)
        function.restype, function.argtypes = result, parameters
    return opened


library = open_library()
