# SPDX-License-Identifier: GPL-3.0-or-later
"""Turns Cycles' denoiser settings into the renderer's flags."""

from bpy.types import Scene

GUIDES = {"RGB": "none", "RGB_ALBEDO": "albedo", "RGB_ALBEDO_NORMAL": "both"}


def denoising_flags(scene: Scene, in_viewport: bool = False) -> list[str]:
    def setting(name: str) -> str:
        return str(getattr(scene.cycles, f"{'preview_' if in_viewport else ''}denoising_{name}"))

    cycles = scene.cycles
    uses_gpu = cycles.preview_denoising_use_gpu if in_viewport else cycles.denoising_use_gpu
    return [
        "--denoise",
        f"--denoise-quality={setting('quality').lower()}",
        f"--denoise-prefilter={setting('prefilter').lower()}",
        f"--denoise-guides={GUIDES[setting('input_passes')]}",
        # Left to itself, the renderer takes a GPU unless it was told to render on the CPU.
        *([] if uses_gpu else ["--denoise-device=cpu"]),
    ]
