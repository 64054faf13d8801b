"""Spherical stereo against its geometry, and Blender's views against Cycles'."""

import numpy as np
import pytest

from blender_driver import drive, needs_blender
from exr import read_exr
from likeness import errors
from tabletop import CUBE, placed, shader

EYES = 0.8
# A panorama looks along +X, with +Z up.
WALL = """<shader name="place"><geometry name="g" /><emission name="e" strength="1" />
  <vector_math name="v" math_type="add" vector2="10 10 10" />
  <connect from="g position" to="v vector1" /><connect from="v vector" to="e color" />
  <connect from="e emission" to="output surface" /></shader>
  <state shader="place"><mesh P="2 -50 -50  2 50 -50  2 50 50  2 -50 50" nverts="4"
    verts="0 1 2 3" /></state>"""


def spot(cleave, backend, settings, transform="", more=""):
    """Where the middle of a panorama meets a wall at x = 2."""
    camera = f'<camera width="1" height="1" camera_type="panorama" {settings} />'
    camera = f"<transform {transform}>{camera}</transform>"
    scene = f'<cycles>{camera}<film filter_width="0" />{WALL}{more}</cycles>'
    picture = cleave.render(
        cleave.write("a.xml", scene), "--samples", 1, "--strict", backend=backend
    )
    return picture.rgb[0, 0] - 10


def test_the_eyes_part_converge_and_merge_at_the_poles(cleave, backend):
    left = f'stereo_eye="left" interocular_distance="{EYES}"'
    parallel = spot(cleave, backend, f'{left} convergence_distance="0"')
    assert parallel == pytest.approx([2, EYES / 2, 0], abs=1e-3)
    right = left.replace("left", "right") + ' convergence_distance="4"'
    assert spot(cleave, backend, right) == pytest.approx([2, -EYES / 4, 0], abs=1e-3)
    raised = f'''{left} convergence_distance="0" latitude_min="0.5" latitude_max="0.7"
      use_pole_merge="true" pole_merge_angle_from="0.2" pole_merge_angle_to="0.8"'''
    wanted = [2, EYES / 2 * np.cos(np.pi / 3), 2 * np.tan(0.6)]
    assert spot(cleave, backend, raised) == pytest.approx(wanted, abs=1e-3)


def test_a_mirrored_panorama_swaps_its_eyes_and_a_cylinder_converges_on_one(cleave):
    left = f'stereo_eye="left" interocular_distance="{EYES}" convergence_distance="4"'
    mirrored = spot(cleave, "cpu", left, 'scale="1 -1 1"')
    assert mirrored == pytest.approx([2, -EYES / 4, 0], abs=1e-3)
    cylinder = f"""{left} panorama_type="panorama_central_cylindrical"
      central_cylindrical_range_v_min="0" central_cylindrical_range_v_max="2" """
    assert spot(cleave, "cpu", cylinder) == pytest.approx([2, EYES / 4, 2], abs=1e-3)


@pytest.mark.parametrize(("middle", "depth"), [(0, 0), (EYES / 2, 0.1)])
def test_an_eye_is_in_the_fog_that_surrounds_it(cleave, middle, depth):
    """A box of fog holds either the camera's middle or its left eye."""
    fog = shader("fog", 'absorption_volume color="0 0 0" density="3"', "volume", "volume")
    fog += placed(CUBE, "fog", translate=f"0 {middle} 0", scale="0.1 0.1 0.1")
    left = f'stereo_eye="left" interocular_distance="{EYES}" convergence_distance="0"'
    seen = spot(cleave, "cpu", left, more=fog)[0] + 10
    assert seen == pytest.approx(12 * np.exp(-3 * depth), rel=0.01)


@needs_blender
def test_each_view_is_cycles(cleave):
    assert "WARNING" not in drive(cleave, script="stereo.py")
    for kind in ("off_axis", "toe_in", "spherical_flat", "spherical", "two_cameras", "bare_name"):
        sides = ("", "_R") if kind == "bare_name" else ("_L", "_R")
        ours, theirs = (
            [read_exr(cleave.folder / f"{kind}-{engine}{side}.exr").rgba for side in sides]
            for engine in ("CLEAVE", "CYCLES")
        )
        assert errors(*theirs)["block"] > 0.1, f"{kind}: the views are too alike to tell"
        for picture, reference in zip(ours, theirs, strict=True):
            found = errors(picture, reference)
            assert found["bias"] < 0.02 and found["block"] < 0.04, (kind, found)
