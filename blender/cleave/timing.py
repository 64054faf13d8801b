# SPDX-License-Identifier: GPL-3.0-or-later
"""Says where a final render's time went."""

import time
from collections import defaultdict

from .server import Reply

# In the order of the words of a `times` reply.
RENDERER_PHASES = ("preparation", "programs", "rays", "denoising", "passes")


class Timeline:
    def __init__(self) -> None:
        self._start = self._last = time.perf_counter()
        self._seconds: dict[str, float] = defaultdict(float)
        self._denoiser = ""

    def end_phase(self, name: str) -> None:
        now = time.perf_counter()
        self._seconds[name] += now - self._last
        self._last = now

    def add_renderer_phases(self, times: Reply) -> None:
        """They have passed since the last phase ended. What they leave goes to the next."""
        *seconds, self._denoiser = times.words[1 : len(RENDERER_PHASES) + 2]
        for name, text in zip(RENDERER_PHASES, seconds, strict=True):
            self._seconds[name] += float(text)
            self._last += float(text)

    def summary(self) -> str:
        titles = {"denoising": f"denoising on the {self._denoiser.upper()}"}
        phases = (
            f"{titles.get(name, name)} {seconds:.2f}"
            for name, seconds in self._seconds.items()
            if seconds > 0
        )
        return f"{self._last - self._start:.2f} s: {', '.join(phases)}"
