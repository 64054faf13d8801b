# SPDX-License-Identifier: GPL-3.0-or-later
"""A view layer's passes, and copying the renderer's into Blender's."""

import zlib
from collections.abc import Iterator
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import RenderEngine, Scene, ViewLayer

from .export.aovs import aov_layer
from .export.compatibility import optional_property
from .export.settings import cryptomatte_layers
from .export.writer import Array
from .server import Passes


class Pass(NamedTuple):
    key: str  # What --passes takes.
    name: str
    channels: str

    @property
    def type(self) -> str:
        return (
            "VALUE"
            if len(self.channels) == 1
            else "COLOR"
            if "R" in self.channels.upper()
            else "VECTOR"
        )


# By the view layer's switch after "use_pass_": the name in our files and since Blender 5.0, the
# name before that, and the channels.
PASSES = {
    "z": ("Depth", "Depth", "Z"),
    "mist": ("Mist", "Mist", "Z"),
    "position": ("Position", "Position", "XYZ"),
    "normal": ("Normal", "Normal", "XYZ"),
    "vector": ("Vector", "Vector", "XYZW"),
    "uv": ("UV", "UV", "UVA"),
    "object_index": ("Object Index", "IndexOB", "X"),
    "material_index": ("Material Index", "IndexMA", "X"),
    "emit": ("Emission", "Emit", "RGB"),
    "environment": ("Environment", "Env", "RGB"),
    "ambient_occlusion": ("Ambient Occlusion", "AO", "RGB"),
    "shadow_catcher": ("Shadow Catcher", "Shadow Catcher", "RGB"),
    "volume_scatter": ("Volume Scatter", "Volume Scatter", "RGB"),
    "volume_transmit": ("Volume Transmit", "Volume Transmit", "RGB"),
    "volume_majorant": ("Volume Majorant", "Volume Majorant", "Z"),
} | {
    f"{lobe}_{part}".lower(): (f"{lobe} {part}", short_lobe + short_part, "RGB")
    for lobe, short_lobe in (
        ("Diffuse", "Diff"),
        ("Glossy", "Gloss"),
        ("Transmission", "Trans"),
        ("Volume", "Volume"),
    )
    for part, short_part in (("Direct", "Dir"), ("Indirect", "Ind"), ("Color", "Col"))
    if (lobe, part) != ("Volume", "Color")
}
# The Cycles add-on keeps these in its own settings of the view layer.
CYCLES_SWITCHES = (
    "shadow_catcher",
    "volume_direct",
    "volume_indirect",
    "volume_scatter",
    "volume_transmit",
    "volume_majorant",
)
DENOISING_DATA = tuple(
    Pass(f"denoising_{name}".lower().replace(" ", "_"), f"Denoising {name}", channels)
    for name, channels in (
        ("Albedo", "RGB"),
        ("Specular Albedo", "RGB"),
        ("Normal", "XYZ"),
        ("Roughness", "X"),
        ("Depth", "Z"),
    )
)
SAMPLE_COUNT = "Debug Sample Count"
# The passes that keep what others were before denoising.
NOISY = {"Noisy Image": "Combined", "Noisy Shadow Catcher": "Shadow Catcher"}
RESERVED_ROWS = 32
# Blender starts all other passes at zero, so their blank bands, which have no strides, are skipped.
PREFILLED = ("Depth", "Vector")
NAME_IN_FILES = {former: name for name, former, _ in PASSES.values()}


def _named_passes(view_layer: ViewLayer) -> Iterator[Pass]:
    for group in view_layer.lightgroups:
        yield Pass("light_groups", f"Combined_{group.name}", "RGB")
    for aov in view_layer.aovs:
        if aov.is_valid:
            yield Pass("aovs", aov.name, "RGBA" if aov.type == "COLOR" else "X")
    for kind in ("object", "material", "asset"):
        if getattr(view_layer, f"use_pass_cryptomatte_{kind}"):
            for layer in range(cryptomatte_layers(view_layer)):
                yield Pass(f"cryptomatte_{kind}", f"Crypto{kind.title()}{layer:02}", "rgba")


def enabled_passes(scene: Scene, view_layer: ViewLayer) -> Iterator[Pass]:
    cycles = getattr(view_layer, "cycles", None)
    for switch, (name, former, channels) in PASSES.items():
        owner = cycles if switch in CYCLES_SWITCHES else view_layer
        if owner and optional_property(owner, f"use_pass_{switch}"):
            key = name.lower().replace(" ", "_")
            yield Pass(key, name if bpy.app.version >= (5, 0) else former, channels)
    if cycles and cycles.denoising_store_passes:
        yield from DENOISING_DATA
    if cycles and cycles.pass_debug_sample_count:
        yield Pass("sample_count", SAMPLE_COUNT, "X")
    if cycles and optional_property(cycles, "pass_render_time"):
        yield Pass("render_time", "Render Time", "X")
    if cycles and cycles.use_denoising and scene.cycles.use_denoising:
        yield Pass("combined", "Noisy Image", "RGBA")
        if cycles.use_pass_shadow_catcher:
            yield Pass("shadow_catcher", "Noisy Shadow Catcher", "RGB")
    yield from _named_passes(view_layer)


def _cryptomatte_stamps(texts: dict[str, str], view_layer: ViewLayer) -> Iterator[tuple[str, str]]:
    """Blender finds Cryptomatte's metadata by a name that starts with the view layer's."""
    for key, value in texts.items():
        folder, _, field = key.rpartition("/")
        if key.startswith("cryptomatte/"):
            name = f"{view_layer.name}.{texts[folder + '/name']}"
            stamp = f"cryptomatte/{zlib.crc32(name.encode()) >> 4:07x}/{field}"
            yield stamp, name if field == "name" else value


def _aov_values(passes: dict[str, Array], name: str, channels: int) -> Array | None:
    parts: list[Array] = []
    while (part := passes.get(aov_layer(name, len(parts)))) is not None:
        parts.append(part)
    return np.sum(parts, axis=0) if parts and parts[0].shape[2] == channels else None


def reserve(
    engine: RenderEngine, view_layer: ViewLayer, view: str, width: int, height: int
) -> None:
    """Has Blender touch the memory of its result, which is half the work of filling it."""
    for bottom in range(0, height, RESERVED_ROWS):
        rows = min(RESERVED_ROWS, height - bottom)
        result = engine.begin_result(0, bottom, width, rows, layer=view_layer.name, view=view)
        engine.end_result(result)


def hand_over(
    engine: RenderEngine, given: Passes, view_layer: ViewLayer, view: str, height: int
) -> None:
    """Band by band, each freed as it goes, since Blender copies what it is given twice."""
    aovs = {aov.name for aov in view_layer.aovs if aov.is_valid}
    is_blurred = view_layer.id_data.render.use_motion_blur and view_layer.use_motion_blur
    while given.bands:
        top, passes = given.bands.pop()
        rows, width, _ = passes["Combined"].shape
        passes |= {noisy: passes[name] for noisy, name in NOISY.items() if name in passes}
        passes |= {name: whole[top : top + rows] for name, whole in given.denoised.items()}
        if SAMPLE_COUNT in passes:
            passes[SAMPLE_COUNT] = passes[SAMPLE_COUNT] / np.float32(max(given.samples, 1))
        if is_blurred and "Vector" in passes:  # As in Cycles, or a compositor would blur again.
            passes["Vector"] = np.zeros_like(passes["Vector"])
        result = engine.begin_result(
            0, height - top - rows, width, rows, layer=view_layer.name, view=view
        )
        for target in result.layers[0].passes:
            values = (
                _aov_values(passes, target.name, target.channels)
                if target.name in aovs
                else passes.get(NAME_IN_FILES.get(target.name, target.name))
            )
            if values is not None and (any(values.strides) or target.name in PREFILLED):
                target.rect.foreach_set(values[::-1].ravel())
        engine.end_result(result)
    for key, text in _cryptomatte_stamps(given.attributes, view_layer):
        engine.get_result().stamp_data_add_field(key, text)
