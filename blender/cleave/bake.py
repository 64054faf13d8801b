# SPDX-License-Identifier: GPL-3.0-or-later
"""Blender's Bake button. Blender says which point of which triangle each texel shows, and itself
finds the selected objects' surfaces, turns normals into tangent space and draws the margin. The
renderer gives ordinary passes for those points, and the map is put together from them here."""

from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

import numpy as np
from bpy.types import Depsgraph, Object, RenderEngine, RenderPass, Scene

from .denoising import denoising_flags
from .export.bake import Target, write_bake
from .export.image_files import note_refusal, raise_if_refusal
from .export.writer import Array, open_writer
from .exr import ExrImage
from .preferences import chosen_program, device_flags, renderer_environment
from .program import ProgramError, denoiser_environment
from .server import Progress, Server

POLL_SECONDS = 0.1
FILTER_BITS = {"EMIT": 2, "DIFFUSE": 4, "GLOSSY": 8, "TRANSMISSION": 16}
FILTER_BITS |= {"DIRECT": 64, "INDIRECT": 128, "COLOR": 256}
LOBES, PARTS = ("DIFFUSE", "GLOSSY", "TRANSMISSION"), ("DIRECT", "INDIRECT")

# The types that are one pass, with its name and channels.
SINGLE_PASSES = {
    "AO": ("Ambient Occlusion", "RGB"),
    "EMIT": ("Emission", "RGB"),
    "ENVIRONMENT": ("Environment", "RGB"),
    "NORMAL": ("Normal", "XYZ"),
    "POSITION": ("Position", "XYZ"),
    "ROUGHNESS": ("Roughness", "XXX"),
    "SHADOW": ("Shadow Catcher", "RGB"),
    "UV": ("UV", "UVA"),
}


class Term(NamedTuple):
    """A map is a sum of such terms."""

    name: str  # Of a pass; "" is the picture itself.
    channels: str = "RGB"
    factor: str = ""  # The pass that it is multiplied by, if any.


def _terms(kind: str, filters: set[str]) -> Iterator[Term]:
    if kind in SINGLE_PASSES:
        yield Term(*SINGLE_PASSES[kind])
        return
    if kind == "COMBINED" and filters >= {"EMIT", *LOBES, *PARTS}:
        yield Term("")
        return
    if kind == "COMBINED" and "EMIT" in filters:
        yield Term("Emission")
    parts = [part.title() for part in PARTS if part in filters]
    for lobe in (lobe for lobe in LOBES if lobe in (filters if kind == "COMBINED" else [kind])):
        color = f"{lobe.title()} Color"
        has_color = kind == "COMBINED" or "COLOR" in filters
        yield from (Term(f"{lobe.title()} {p}", factor=color if has_color else "") for p in parts)
        if not parts and kind != "COMBINED":
            yield Term(color)


def _compose(image: ExrImage, terms: list[Term], alpha: Array) -> Array:
    def layer(name: str, channels: str = "RGB") -> Array:
        return np.dstack([image.channels[f"{name}.{c}" if name else c] for c in channels])

    rgba = np.zeros((*alpha.shape, 4), np.float32)
    rgba[..., 3] = alpha
    for name, channels, factor in terms:
        rgba[..., :3] += layer(name, channels) * (layer(factor) if factor else 1)
    return rgba


def _values(given: RenderPass, width: int, height: int) -> Array:
    values = np.empty((height, width, given.channels), np.float32)
    given.rect.foreach_get(values.ravel())
    return values


def _points(primitives: Array, slopes: Array) -> Array:
    """Blender weighs a triangle's first two corners, and the renderer its last two."""
    if primitives.shape[-1] == 4:  # Older versions have a seed and the triangle before the weights.
        primitives = primitives[..., [2, 3, 1]]
    triangles = np.ascontiguousarray(primitives[..., 2]).view(np.int32)
    covered = triangles >= 0
    points = np.zeros((*triangles.shape, 8), np.float32)
    points[..., 0], points[..., 1] = np.divmod(triangles, 65536)
    first, second = primitives[covered, :2].T
    first_x, first_y, second_x, second_y = slopes[covered].T
    columns = (second, 1 - first - second, second_x, -first_x - second_x)
    points[covered, 2:] = np.stack((*columns, second_y, -first_y - second_y), axis=1)
    return np.nan_to_num(points[::-1], posinf=0, neginf=0)


def _flags(depsgraph: Depsgraph, kind: str, terms: list[Term]) -> list[str]:
    scene: Scene = depsgraph.scene
    names = {name for term in terms for name in (term.name, term.factor) if name}
    flags = ["--passes", ",".join(sorted(names))] if names else []
    flags += ["--time-limit", str(scene.cycles.time_limit)] if scene.cycles.time_limit else []
    denoises = scene.cycles.use_denoising and depsgraph.view_layer.cycles.use_denoising
    is_image = scene.render.bake.target == "IMAGE_TEXTURES"
    if denoises and is_image and kind in ("COMBINED", "SHADOW") and denoiser_environment():
        flags += denoising_flags(scene)
    return flags


def _attempt(
    engine: RenderEngine, depsgraph: Depsgraph, target: Target, flags: list[str]
) -> ExrImage | None:
    """None after Esc."""

    def warn(message: str) -> None:
        engine.report({"WARNING"}, message)

    command = [chosen_program(), *device_flags(depsgraph.scene_eval)]
    with closing(Server(command, renderer_environment())) as server:
        path, output = server.folder / "scene.xml", server.folder / "map.exr"
        with open_writer(path, warn) as writer:
            write_bake(depsgraph, writer, target)
        for request in (["update", str(path)], ["render", "--output", str(output), *flags]):
            for reply in server.follow(server.send(*request), POLL_SECONDS, engine.test_break):
                if reply.kind == "warning":
                    raise_if_refusal(reply.text)
                    warn(reply.text)
                elif reply.kind == "progress":
                    engine.update_progress(Progress.of(reply).fraction)
        return None if engine.test_break() else ExrImage(output)


def _trace(
    engine: RenderEngine, depsgraph: Depsgraph, target: Target, flags: list[str]
) -> ExrImage | None:
    while True:
        try:
            return _attempt(engine, depsgraph, target, flags)
        except ProgramError as failure:
            if not note_refusal(str(failure)):
                raise


def bake(
    engine: RenderEngine,
    depsgraph: Depsgraph,
    ob: Object,
    kind: str,
    filter_bits: int,
    size: tuple[int, int],
) -> None:
    """One object into one image, or into its colour attribute."""
    terms = list(_terms(kind, {name for name, bit in FILTER_BITS.items() if filter_bits & bit}))
    # Blender tells the images apart by these names, which must be the same for every object. It
    # makes an engine for each object, and has that bake each image in turn.
    engine.images_baked += 1
    result = engine.begin_result(0, 0, *size, layer=f"Bake {engine.images_baked}")
    image = None
    try:
        passes = result.layers[0].passes
        points = _points(
            *(_values(passes[f"Bake{n}"], *size) for n in ("Primitive", "Differential"))
        )
        covered = points[::-1, :, 0] >= 0
        if not covered.any():
            return
        from_camera = depsgraph.scene.render.bake.view_from == "ACTIVE_CAMERA"
        view = "world" if kind == "ENVIRONMENT" else "camera" if from_camera else "normal"
        needs_light = kind in ("COMBINED", "SHADOW") or any("irect" in t.name for t in terms)
        target = Target(ob.original, points, view, kind == "SHADOW", needs_light)
        if image := _trace(engine, depsgraph, target, _flags(depsgraph, kind, terms)):
            opacity = 1 if kind in ("ENVIRONMENT", "SHADOW") else image.channels["A"]
            rgba = _compose(image, terms, covered * opacity)
            passes["Combined"].rect.foreach_set(rgba[..., : passes["Combined"].channels].ravel())
    finally:
        engine.end_result(result, cancel=not image)
