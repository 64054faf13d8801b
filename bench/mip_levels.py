#!/usr/bin/env python3
"""Measure what the texture cache costs a scene that fits. It needs Linux.

    bench/mip_levels.py scene.xml -- build/cleave --width 640 --height 360

The scene is rendered with and without mip levels at the same time on one core, so that both
renders meet the same load. Only the rays count: the time of a render with one sample is taken off.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path


def cpu_seconds(command: list[str], samples: int, folder: Path) -> list[float]:
    """With the texture cache off, and on."""
    flags = [
        "--device=cpu",
        "--threads=1",
        f"--samples={samples}",
        "--noise-threshold=0",
        "--quiet",
    ]
    processes = [
        subprocess.Popen([*command, *flags, "--texture-cache", when, "-o", folder / f"{when}.exr"])
        for when in ("off", "on")
    ]
    endings = [os.wait4(process.pid, 0) for process in processes]
    if any(status for _, status, _ in endings):
        sys.exit(f"{command[0]} failed")
    return [usage.ru_utime + usage.ru_stime for _, _, usage in endings]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--samples", type=int, default=32)
    parser.add_argument("scene")
    parser.add_argument("program", nargs="+", help="Cleave and its flags")
    arguments = parser.parse_args()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    command = [*arguments.program, arguments.scene]
    with tempfile.TemporaryDirectory() as name:
        _, start, whole = (cpu_seconds(command, n, Path(name)) for n in (1, 1, arguments.samples))
    off, on = (after - before for before, after in zip(start, whole, strict=True))
    print(f"Rays: {off:.2f} CPU seconds without mip levels, {on:.2f} with: {on / off - 1:+.1%}")
    print(f"Whole: {whole[0]:.2f} and {whole[1]:.2f}: {whole[1] / whole[0] - 1:+.1%}")


if __name__ == "__main__":
    main()
