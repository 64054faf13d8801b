"""Writes the .vdb files of tests/system/files. Run it with a Python that has bpy."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np

FOLDER = Path(__file__).resolve().parents[1] / "system" / "files"

bpy.utils.expose_bundled_modules()
openvdb = __import__("openvdb")


def named(grid: Any, name: str, voxel: float) -> Any:  # noqa: ANN401
    grid.name, grid.transform = name, openvdb.createLinearTransform(voxel)
    return grid


# The density is 1 + x / 16 in a cube of 17 voxels about the origin, and is saved as half floats.
density = named(openvdb.FloatGrid(), "density", 0.05)
slope = np.broadcast_to(1 + np.arange(-8, 9)[:, None, None] / 16, (17, 17, 17))
density.copyFromArray(slope.astype(np.float32), (-8, -8, -8))
density.saveFloatAsHalf = True
# It shares the density's tree, at twice the size.
doubled = named(density.copy(), "doubled", 0.1)
# One tile of 128 voxels a side, and no leaf.
block = named(openvdb.Vec3SGrid(), "block", 0.005)
block.fill((0, 0, 0), (127, 127, 127), (1, 2, 6))
openvdb.write(str(FOLDER / "slope.vdb"), grids=[density, doubled, block])

strays = named(openvdb.FloatGrid(), "density", 1)
for place in ((0, 0, 0), (2_000_000_000, 0, 0)):
    strays.getAccessor().setValueOn(place, 1)
openvdb.write(str(FOLDER / "strays.vdb"), grids=[strays])


def frustum(grid: Any, name: str, low: int, high: int) -> Any:  # noqa: ANN401
    """From index 0 to 64, it runs from z = 0, where it is 1 wide, to z = 2, where it is 4."""
    grid.name, grid.transform = name, openvdb.createFrustumTransform((0, 0, 0), (64,) * 3, 0.25, 2)
    grid.fill((low,) * 3, (high,) * 3, grid.oneValue)
    return grid


openvdb.write(str(FOLDER / "frustum.vdb"), grids=[frustum(openvdb.FloatGrid(), "density", 1, 63)])
grids = [frustum(openvdb.FloatGrid(), "vast", 0, 4095), frustum(openvdb.BoolGrid(), "mask", 0, 7)]
openvdb.write(str(FOLDER / "odd_frustums.vdb"), grids=grids)

# As simulations save them: a wider wind, and smoke that is warm but does not burn.
wind = named(openvdb.FloatGrid(), "vel.x", 1)
wind.fill((0, 0, 0), (7, 7, 7), 1)
warmth, smoke = (named(density.copy(), name, 0.05) for name in ("temperature", "smoke"))
grids = [wind, smoke, warmth, named(openvdb.FloatGrid(), "flame", 0.05)]
openvdb.write(str(FOLDER / "simulated.vdb"), grids=grids)
