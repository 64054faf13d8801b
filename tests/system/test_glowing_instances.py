"""Emissive meshes that many objects share, and so share one tree of their triangles."""

import math

import numpy as np
import pytest

from tabletop import FLOOR, seen

CELLS, TILES = 32, 12

# Half of the faces glow evenly. The others give 0 and 2 in turn, by a shader that has to be run.
VARYING = """<shader name="varying"><attribute name="a" attribute="level" />
  <emission name="e" color="1 1 1" /><connect from="a fac" to="e strength" />
  <connect from="e emission" to="output surface" /></shader>"""


def words(values) -> str:
    return " ".join(f"{value:.9g}" for value in np.ravel(values))


def tiled_ceiling() -> str:
    """A square of side 2 and radiance 1 at height 2, of tiles that are scaled and mirrored."""
    x, y = np.meshgrid(*[np.linspace(-1, 1, CELLS + 1)] * 2)
    first = np.arange((CELLS + 1) ** 2).reshape(CELLS + 1, -1)[:-1, :-1].reshape(-1, 1)
    faces = np.arange(CELLS**2)
    places = (2 * np.arange(TILES) + 1) / TILES - 1
    transforms = [
        [(-1) ** i / TILES, 0, 0, across, 0, 1 / TILES, 0, along, 0, 0, 3, 2]
        for i, across in enumerate(places)
        for along in places
    ]
    return f"""{VARYING}<library><mesh name="tile" P="{words(np.dstack([x, y, 0 * x]))}"
      nverts="{words(4 + 0 * faces)}"
      verts="{words(first + np.array([0, 1, CELLS + 2, CELLS + 1]))}"
      shaders="glow varying" face_shaders="{words(faces % 2)}">
      <attribute name="level" domain="face" components="1" values="{words(faces & 2)}" />
      </mesh></library><instances geometry="tile" transforms="{words(transforms)}" />"""


@pytest.mark.parametrize("strategy", ["multiple_importance_sampling", "next_event_estimation"])
def test_glowing_tiles_light_a_floor_as_one_square_does(cleave, backend, strategy):
    settings = f'direct_light_sampling_type="{strategy}"'
    floor = seen(cleave, backend, FLOOR + tiled_ceiling(), settings, samples=512)
    sine = 1 / math.hypot(1, 2)
    assert floor.mean() == pytest.approx(4 / math.pi * sine * math.atan(sine), rel=0.02)
