#!/usr/bin/env python3
"""Write shots of the kinds that Blender's users render, each as FOLDER/NAME.blend. Needs bpy 5.2.

Every setting that a shot does not name is Blender's default, the clamp and the glossy filter
included. A shot draws all its random numbers from one generator, so their order is part of it.
"""

import argparse
from pathlib import Path

import bpy
from close_ups import materials, portrait, product
from numpy.random import RandomState
from outdoors import clouds, forest, street

SHOTS = {shot.__name__: shot for shot in (materials, portrait, forest, clouds, street, product)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="where to write the files")
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help=f"{', '.join(SHOTS)} (default: all)"
    )
    parser.add_argument(
        "--seed", type=int, default=1, help="the recorded figures are for the default, 1"
    )
    args = parser.parse_args()
    if unknown := set(args.names) - set(SHOTS):
        parser.error(f"no shot is named {min(unknown)}; choose from {', '.join(SHOTS)}")
    args.folder.mkdir(parents=True, exist_ok=True)
    for name in args.names or SHOTS:
        bpy.ops.wm.read_factory_settings(use_empty=True)
        bpy.context.scene.render.engine = "CYCLES"
        SHOTS[name](RandomState(args.seed))
        bpy.context.scene.frame_set(1)
        path = args.folder.resolve() / f"{name}.blend"
        bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=True)


if __name__ == "__main__":
    main()
