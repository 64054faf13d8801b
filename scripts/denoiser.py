"""Unpacks Open Image Denoise into the build folder, for scripts/denoiser."""

import shutil
import tempfile
from pathlib import Path

from portable import DENOISER_FILES, DENOISER_WHEEL, say, unpack_wheel
from toolchains import ROOT

if __name__ == "__main__":
    build = ROOT / "build"
    build.mkdir(exist_ok=True)
    say(f"Installing Open Image Denoise from {DENOISER_WHEEL} into {build}")
    with tempfile.TemporaryDirectory() as scratch:
        for library in unpack_wheel(DENOISER_WHEEL, DENOISER_FILES, Path(scratch)).glob("*/lib/*"):
            shutil.move(library, build / library.name)
