# SPDX-License-Identifier: GPL-3.0-or-later
"""Finds the renderer's executable, and the denoiser that Blender lends it."""

import os
import shutil
from pathlib import Path

from .system import PROGRAM_NAME, loaded_denoiser


class ProgramError(Exception):
    """The message is for the user."""


def find_program(preferred: str) -> str:
    """CLEAVE_PROGRAM, else the one in the preferences, the add-on's own, or one on the PATH."""
    if chosen := os.environ.get("CLEAVE_PROGRAM") or preferred:
        return chosen
    bundled = Path(__file__).parent / "renderer" / "bin" / PROGRAM_NAME
    if bundled.exists() and not os.access(bundled, os.X_OK):
        bundled.chmod(0o755)  # Blender drops permissions when it unpacks a zip.
    found = str(bundled) if bundled.exists() else shutil.which("cleave")
    if not found:
        raise ProgramError("The cleave program was not found; name it in the add-on's preferences")
    return found


def denoiser_environment() -> dict[str, str] | None:
    """One that lends the renderer the copy of Open Image Denoise which Blender has loaded."""
    library = os.environ.get("CLEAVE_OIDN_LIBRARY") or loaded_denoiser()
    return dict(os.environ, CLEAVE_OIDN_LIBRARY=library) if library else None
