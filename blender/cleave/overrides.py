# SPDX-License-Identifier: GPL-3.0-or-later
"""Applies the program's flags to a scene, in place of its own settings.

The program has checked their values, and gives them as they were typed."""

from pathlib import Path

import bpy
from bpy.types import Scene, ViewLayer

from .denoising import GUIDES
from .export import ExportError
from .passes import CYCLES_SWITCHES, DENOISING_DATA, PASSES, enabled_passes

Flags = dict[str, str]

VIEWS = {"standard": "Standard", "agx": "AgX", "neutral": "Khronos PBR Neutral"}
FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".exr": "OPEN_EXR"}
LAYERED = "OPEN_EXR_MULTILAYER"
# For each name that --passes takes and Blender has, the view layer's switch if it needs one.
PASS_SWITCHES = (
    {name.lower().replace(" ", "_"): f"use_pass_{own}" for own, (name, *_) in PASSES.items()}
    | {f"cryptomatte_{k}": f"use_pass_cryptomatte_{k}" for k in ("object", "material", "asset")}
    | {data.key: "denoising_store_passes" for data in DENOISING_DATA}
    | dict.fromkeys(("", "combined", "aovs", "light_groups"), "")
)


def _choose_camera(scene: Scene, name: str) -> None:
    cameras = [ob for ob in scene.objects if ob.type == "CAMERA"]
    chosen = [ob for ob in cameras if ob.name == name]
    if not (chosen := chosen or (cameras[int(name) :] if name.isdecimal() else [])):
        names = ", ".join(f'"{ob.name}"' for ob in cameras) or "none"
        raise ExportError(f'There is no camera "{name}"; the scene has {names}')
    scene.camera = chosen[0]
    for marker in scene.timeline_markers:
        marker.camera = None


def _resize(scene: Scene, width: int, height: int) -> None:
    """One side alone keeps the picture's shape."""
    render = scene.render
    shape = render.resolution_x / render.resolution_y
    size = width or round(height * shape), height or round(width / shape)
    render.resolution_x, render.resolution_y, render.resolution_percentage = *size, 100
    if size != (render.resolution_x, render.resolution_y):
        raise ExportError(f"Blender cannot render a picture of {size[0]} x {size[1]}")


def _set_border(scene: Scene, region: str) -> None:
    """Blender rounds a border down to whole pixels, so it is put a little inside them."""
    render, (x, y, width, height) = scene.render, map(int, region.split(","))
    across, up = (
        side * render.resolution_percentage // 100
        for side in (render.resolution_x, render.resolution_y)
    )
    if x + width > across or y + height > up:
        raise ExportError(f"The region {region} is not inside the picture of {across} x {up}")
    render.use_border, render.use_crop_to_border = True, False
    render.border_min_x, render.border_max_x = ((side + 0.25) / across for side in (x, x + width))
    render.border_min_y, render.border_max_y = ((up - side + 0.25) / up for side in (y + height, y))


def frame_scene(scene: Scene, flags: Flags) -> None:
    """What an export needs too."""
    if "camera" in flags:
        _choose_camera(scene, flags["camera"])
    if "width" in flags or "height" in flags:
        _resize(scene, int(flags.get("width", 0)), int(flags.get("height", 0)))
    if "texture-cache" in flags and bpy.app.version >= (5, 2):
        scene.render.use_texture_cache = flags["texture-cache"] != "off"
        scene.render.use_auto_generate_texture_cache = flags["texture-cache"] == "on"
    if "fps" in flags:
        scene.render.fps = max(round(float(flags["fps"])), 1)
        scene.render.fps_base = scene.render.fps / float(flags["fps"])


def _switch_on(view_layer: ViewLayer, passes: str) -> None:
    for switch in filter(None, (PASS_SWITCHES[name] for name in passes.split(","))):
        is_cycles = switch.removeprefix("use_pass_") in (*CYCLES_SWITCHES, "denoising_store_passes")
        setattr(view_layer.cycles if is_cycles else view_layer, switch, True)


def _set_denoiser(scene: Scene, flags: Flags) -> None:
    for name in ("quality", "prefilter"):
        if given := flags.get(f"denoise-{name}"):
            setattr(scene.cycles, f"denoising_{name}", given.upper())
    for choice, word in GUIDES.items():
        if word == flags.get("denoise-guides", "").lower():
            scene.cycles.denoising_input_passes = choice
    if given := flags.get("denoise-device"):
        scene.cycles.denoising_use_gpu = given.lower() == "gpu"


def _choose(owner: object, setting: str, *names: str) -> None:
    """The first name that Blender takes. It lists the choices only in its refusal."""
    for name in names:
        try:
            setattr(owner, setting, name)
            return
        except TypeError as refusal:
            choices = str(refusal).rpartition(" not found in ")[2]
    raise ExportError(f'Blender has no {setting.replace("_", " ")} "{names[-1]}"; it has {choices}')


def finish_scene(scene: Scene, flags: Flags) -> None:
    """What Blender does with the renderer's picture."""
    if "region" in flags:
        _set_border(scene, flags["region"])
    if "seed" in flags:
        scene.cycles.seed = int(flags["seed"]) % 2**31
    scene.cycles.use_denoising |= "denoise" in flags
    _set_denoiser(scene, flags)
    for view_layer in scene.view_layers:
        view_layer.cycles.use_denoising |= "denoise" in flags
        _switch_on(view_layer, flags.get("passes", ""))
    image = scene.render.image_settings
    view = image.view_settings if image.color_management == "OVERRIDE" else scene.view_settings
    if "display" in flags:
        overrides = image.color_management == "OVERRIDE"
        display = (image if overrides else scene).display_settings
        _choose(display, "display_device", flags["display"])
    if "view" in flags:
        _choose(view, "view_transform", VIEWS.get(flags["view"].lower(), flags["view"]))
    if "look" in flags:
        _choose(view, "look", f"{view.view_transform} - {flags['look']}", flags["look"])
    if "exposure" in flags:
        view.exposure = float(flags["exposure"])
    if "dither" in flags:
        scene.render.dither_intensity = float(flags["dither"])


def has_layers(scene: Scene) -> bool:
    """Whether it renders more than one picture."""
    layers = [layer for layer in scene.view_layers if layer.use]
    passes = (wanted for layer in layers for wanted in enabled_passes(scene, layer))
    return len(layers) > 1 or any(wanted.key != "combined" for wanted in passes)


class OutputFormat:
    """An output's ending chooses its format. If that is the scene's, so are its settings."""

    def __init__(self, scene: Scene, flags: Flags) -> None:
        self._scene, self._flags = scene, flags
        image = scene.render.image_settings
        self._own = image.file_format, image.color_mode, image.color_depth

    def _settings(self, path: Path) -> tuple[str, str, str]:
        kind = FORMATS[path.suffix.lower()]
        if self._own[0].startswith(kind) and self._own[0] != "JPEG2000":
            return (LAYERED, *self._own[1:]) if "passes" in self._flags else self._own
        if kind == "OPEN_EXR":
            return LAYERED if has_layers(self._scene) else kind, "RGBA", "32"
        return kind, "RGB" if kind == "JPEG" else "RGBA", "8"

    def choose(self, path: Path) -> None:
        image, flags = self._scene.render.image_settings, self._flags
        kind, mode, depth = self._settings(path)
        if bpy.app.version >= (5, 0):
            image.media_type = "MULTI_LAYER_IMAGE" if kind == LAYERED else "IMAGE"
        image.file_format = kind
        if kind != LAYERED:
            image.color_mode = mode
        if kind.startswith("OPEN_EXR") and not self._own[0].startswith("OPEN_EXR"):
            image.exr_codec = "ZIP"
        if kind == LAYERED != self._own[0] and bpy.app.version >= (5, 0):
            image.use_exr_interleave = True  # In one part, as the renderer's own files are.
        if kind.startswith("OPEN_EXR"):
            image.color_depth = "16" if "half" in flags else depth
        elif kind == "PNG":
            image.color_depth = flags.get("bits", depth)
        elif "quality" in flags:
            image.quality = int(flags["quality"])
