"""The keywords of a render, and their translation to cleave_render_options."""

from __future__ import annotations

import difflib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypedDict

from . import _abi
from ._errors import ArgumentError
from ._progress import Progress
from ._values import FilePath, filled, positive

DEFAULT_PASSES = ("depth", "normal")
ZERO_IS_DEFAULT = ("width", "height", "samples", "time_limit", "tile_size", "checkpoint_seconds")


class RenderOptions(TypedDict, total=False):
    """Where one is left out or None, the scene's own setting holds."""

    width: int | None
    height: int | None
    samples: int | None  # The most for each pixel; 128 if the scene names none.
    seed: int | None
    noise_threshold: float | None  # Of adaptive sampling, which 0 turns off.
    time_limit: float | None  # Seconds.
    passes: Sequence[str] | str  # From cleave.pass_names(); by default depth and normal.
    denoise: bool
    progress: Callable[[Progress], object] | bool | None  # True draws a bar.
    region: tuple[int, int, int, int] | None  # x, y, width and height, from the top left.
    sample_offset: int
    tile_size: int | None
    checkpoint: FilePath | None  # Progress is saved there, and a render goes on from it.
    checkpoint_seconds: float | None
    bake: str | None  # A map over an object's UVs, such as "ao", instead of the camera's view.
    bake_object: str | None
    bake_margin: int


def check_names(options: RenderOptions) -> None:
    for name in options:
        if name not in RenderOptions.__annotations__:
            near = difflib.get_close_matches(name, RenderOptions.__annotations__, 1)
            advice = f"; did you mean {near[0]!r}?" if near else ""
            raise TypeError(f"a render has no option {name!r}{advice}")


def pass_list(options: RenderOptions) -> str | None:
    wanted = options.get("passes", () if options.get("bake") else DEFAULT_PASSES)
    names = [wanted] if isinstance(wanted, str) else list(wanted or ())
    if options.get("denoise") and not options.get("bake"):
        names.append(_abi.DENOISING_PASSES)
    return ",".join(names) or None


def render_struct(options: RenderOptions) -> Any:
    check_names(options)
    fields: dict[str, Any] = {**options, "passes": pass_list(options)}
    for name in ("denoise", "progress"):
        fields.pop(name, None)
    for name in ZERO_IS_DEFAULT:
        positive(name, fields.get(name))
    if fields.get("noise_threshold") == 0:
        fields["noise_threshold"] = -1
    if fields.get("checkpoint"):
        fields["checkpoint"] = Path(fields["checkpoint"]).absolute()
    if (region := fields.get("region")) is not None:
        if len(region) != 4 or min(region[2:]) < 1:
            raise ArgumentError(f"region is {region}, and must be x, y and two sides above 0")
        fields["region"] = filled(_abi.Region, **dict(zip(("x", "y", "width", "height"), region)))
    fields.setdefault("bake_margin", 16)
    return filled(_abi.RenderOptions, use_seed=fields.get("seed") is not None, **fields)
