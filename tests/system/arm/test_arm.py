"""The program for Arm against this machine's, which test_conformance.py holds to Cycles.

qemu is too slow for all of a scene's samples. But both programs draw the same random numbers, so
two samples can be compared far more closely than noise would allow."""

import os

import pytest

from harness import CONFORMANCE
from likeness import share_that_differs


@pytest.mark.parametrize("name", os.environ["CLEAVE_SCENES"].split())
def test_picture_is_this_machines(cleave, name):
    scene = CONFORMANCE / f"{name}.xml"
    native = cleave.render(scene, "--samples", 2)
    cleave.program = os.environ["CLEAVE_ARM_PROGRAM"]
    assert share_that_differs(cleave.render(scene, "--samples", 2).rgba, native.rgba) < 0.05
