# SPDX-License-Identifier: GPL-3.0-or-later
"""A view layer's passes, and reading the renderer's picture into Blender's."""

import zlib
from collections.abc import Iterator
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import RenderResult, Scene, ViewLayer

from .export.aovs import aov_layer
from .export.compatibility import optional_property
from .export.settings import cryptomatte_layers
from .export.writer import Array
from .exr import ExrImage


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
CYCLES_SWITCHES = ("shadow_catcher", "volume_direct", "volume_indirect")
SAMPLE_COUNT = "Debug Sample Count"
# What a pass holds when the picture has not been denoised after all.
UNDENOISED = {"Noisy Image": "Combined", "Noisy Shadow Catcher": "Shadow Catcher"}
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
        yield Pass("denoising_albedo", "Denoising Albedo", "RGB")
        yield Pass("denoising_normal", "Denoising Normal", "XYZ")
    if cycles and cycles.pass_debug_sample_count:
        yield Pass("sample_count", SAMPLE_COUNT, "X")
    if cycles and cycles.use_denoising and scene.cycles.use_denoising:
        yield Pass("combined", "Noisy Image", "RGBA")
        if cycles.use_pass_shadow_catcher:
            yield Pass("shadow_catcher", "Noisy Shadow Catcher", "RGB")
    yield from _named_passes(view_layer)


def cryptomatte_stamps(image: ExrImage, view_layer: ViewLayer) -> Iterator[tuple[str, str]]:
    """Cryptomatte's metadata. Blender finds it by a name that starts with the view layer's."""
    for key, value in image.metadata.items():
        folder, _, field = key.rpartition("/")
        if key.startswith("cryptomatte/"):
            name = f"{view_layer.name}.{image.metadata[folder + '/name']}"
            stamp = f"cryptomatte/{zlib.crc32(name.encode()) >> 4:07x}/{field}"
            yield stamp, name if field == "name" else value


def _layer(image: ExrImage, name: str, channels: str) -> Array | None:
    wanted = [part if name == "Combined" else f"{name}.{part}" for part in channels]
    if not image.channels.keys() >= set(wanted):
        return None
    return np.dstack([image.channels[part] for part in wanted]).ravel()


def _pass_values(image: ExrImage, name: str, channels: str) -> Array | None:
    name = NAME_IN_FILES.get(name, name)
    if f"{name}.R" not in image.channels:
        name = UNDENOISED.get(name, name)
    values = _layer(image, name, channels)
    return values / max(values.max(), 1) if name == SAMPLE_COUNT and values is not None else values


def _aov_values(image: ExrImage, name: str, channels: str) -> Array | None:
    parts: list[Array] = []
    while (part := _layer(image, aov_layer(name, len(parts)), channels)) is not None:
        parts.append(part)
    return np.sum(parts, axis=0) if parts else None


def fill_result(result: RenderResult, image: ExrImage, view_layer: ViewLayer) -> None:
    aovs = {aov.name for aov in view_layer.aovs if aov.is_valid}
    for target in result.layers[0].passes:
        read = _aov_values if target.name in aovs else _pass_values
        if (values := read(image, target.name, target.channel_id)) is not None:
            target.rect.foreach_set(values)
