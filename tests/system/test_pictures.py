"""Every kind of still picture gives Cycles' pixels."""

import numpy as np
import pytest

from blender_driver import drive, needs_blender
from exr import read_exr
from test_blender import assert_alike, both_pictures

COLUMNS, CELL = 16, 8  # As in tests/blender/pictures.py.


def cell_means(picture):
    return (
        picture.rgba[..., :3].reshape(-1, CELL, COLUMNS, CELL, 3).mean(axis=(1, 3)).reshape(-1, 3)
    )


@needs_blender
def test_every_format_and_depth_gives_cycles_pixels(cleave):
    printed = drive(cleave, "picture_sheet", "CLEAVE", "CYCLES")
    assert "Warning: " not in printed.replace("DeprecationWarning", "")
    names = (cleave.folder / "cells.txt").read_text().split()
    assert len(names) > 70
    ours, theirs = (cell_means(read_exr(cleave.folder / f"{e}.exr")) for e in ("CLEAVE", "CYCLES"))
    cells = zip(names, ours, theirs, strict=False)
    assert not [cell for cell in cells if not np.allclose(cell[1], cell[2], atol=0.006)]


@needs_blender
@pytest.mark.parametrize("name", ["texture_resolution", "texture_limit", "movie_textures"])
def test_shrunk_and_moving_textures_are_as_in_cycles(cleave, name):
    drive(cleave, name, "CLEAVE", "CYCLES")
    assert_alike(*both_pictures(cleave))
