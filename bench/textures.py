#!/usr/bin/env python3
"""Measure the memory and time that large textures take: whole, and through the texture cache.

    bench/textures.py -- build/cleave --device cpu
    bench/textures.py --tiles 150 --modes cold warm limited -- build/cleave --device cpu

The scene is a floor and a wall that share a set of UDIM tiles, each 4096 x 4096 RGBA halves, or
134 MB. The mode `tx` reads them from .tx files. It needs oiiotool.
It fails if a memory limit changes any bit of the picture.
"""

import argparse
import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path

PAINT = "--pattern checker:width=40:height=40:color1=.7,.3,.2,1:color2=.2,.4,.7,1 4096x4096 4"
MODES = {
    "whole": ["--texture-cache", "off"],
    "cold": ["--texture-cache", "on"],
    "warm": ["--texture-cache", "on"],
    "tx": [],
    "limited": ["--texture-cache", "on", "--memory-limit", "2G"],
}
SCENE = """<cycles><transform translate="0 0.2 -2.2"><camera width="640" height="360"/></transform>
<background><background name="b" color="1 1 1" strength="1"/>
<connect from="b background" to="output surface"/></background>
<shader name="s"><image_texture name="t" filename="tile.&lt;UDIM>.{2}"/><diffuse_bsdf name="d"/>
<connect from="t color" to="d color"/><connect from="d bsdf" to="output surface"/></shader>
<state shader="s"><mesh P="-2 -0.5 -1 2 -0.5 -1 2 -0.5 1 -2 -0.5 1 2 1.5 1 -2 1.5 1"
 nverts="4 4" verts="0 1 2 3 3 2 4 5" UV="0 0 {0} 0 {0} {1} 0 {1} 0 0 {0} 0 {0} {1} 0 {1}"/>
</state></cycles>"""


def write_scene(folder: Path, tiles: int, is_tx: bool = False) -> Path:
    """The tiles are links to one file, and each is read as a texture of its own."""
    suffix, writing = ("tx", "-otex:fileformatname=openexr") if is_tx else ("exr", "-o")
    first, scene = folder / f"tile.1001.{suffix}", folder / f"{suffix}.xml"
    subprocess.run(["oiiotool", *PAINT.split(), "-d", "half", writing, first], check=True)
    for number in range(1002, 1001 + tiles):
        (folder / f"tile.{number}.{suffix}").hardlink_to(first)
    scene.write_text(SCENE.format(min(tiles, 10), math.ceil(tiles / 10), suffix))
    return scene


def measure(command: list[str], cache: Path) -> tuple[float, float]:
    """CPU seconds, and the most memory in MB."""
    process = subprocess.Popen(command, env=os.environ | {"CLEAVE_CACHE_DIR": str(cache)})
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--tiles", type=int, default=4)
    parser.add_argument("--samples", default="4")
    parser.add_argument("--modes", nargs="+", choices=MODES, default=list(MODES))
    parser.add_argument("program", nargs="+", help="Cleave and its flags")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        plain, pictures = write_scene(folder, arguments.tiles), set()
        for mode in arguments.modes:
            scene = write_scene(folder, arguments.tiles, is_tx=True) if mode == "tx" else plain
            output = folder / f"{mode}.exr"
            flags = [*MODES[mode], "--samples", arguments.samples, "--quiet", "-o", str(output)]
            seconds, megabytes = measure([*arguments.program, str(scene), *flags], folder / "cache")
            digest = subprocess.check_output(["iinfo", "--hash", output], text=True).split()[-1]
            pictures |= set() if mode in ("whole", "tx") else {digest}
            print(f"{mode:8} {seconds:7.2f} CPU seconds {megabytes:7.0f} MB", flush=True)
    return len(pictures) > 1


if __name__ == "__main__":
    sys.exit(main())
