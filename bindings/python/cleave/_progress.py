"""How far a render has come, and a bar that shows it."""

from __future__ import annotations

import sys
from dataclasses import dataclass

BAR_COLUMNS = 30


@dataclass(frozen=True)
class Progress:
    state: str  # "loading" while a device builds its kernels, then "rendering", and "ended" once.
    fraction: float  # 0 to 1.
    samples_done: int
    samples: int
    seconds: float  # Since the first ray.
    seconds_left: float | None


def show_bar(progress: Progress) -> None:
    """One line on standard error, which terminals and notebooks both draw over."""
    bar = "#" * int(progress.fraction * BAR_COLUMNS)
    if progress.state == "ended":
        note = f"in {progress.seconds:.1f} s"
    elif progress.seconds_left is None:
        note = progress.state
    else:
        note = f"{progress.seconds_left:.0f} s left"
    line = f"\r[{bar:{BAR_COLUMNS}}] {progress.fraction:4.0%} {note:16}"
    print(line, end="\n" if progress.state == "ended" else "", file=sys.stderr, flush=True)
