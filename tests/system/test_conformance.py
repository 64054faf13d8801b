"""Each conformance scene, on each back end, against the picture that Cycles 5.2 made of it."""

import json
import os

import numpy as np
import pytest

from exr import read_exr
from harness import CONFORMANCE
from likeness import errors, share_that_differs

CYCLES = json.loads((CONFORMANCE / "cycles.json").read_text())

# Between them these reach pictures, meshes, every kind of light and the layered closures.
UNDER_SANITIZERS = (
    "core-image-files",
    "core-light-environment",
    "core-light-many",
    "core-light-mesh",
    "core-normal-map",
    "core-principled-coat",
    "core-transparent-translucent",
)


def excesses(name, picture):
    """The errors that pass a fixed allowance plus a multiple of Cycles' own at equal samples."""
    own = CYCLES[name]
    limits = {
        "bias": 0.015 + 2 * own["bias"],
        "block": 0.010 + 2 * own["block"],
        "pixel": 0.004 + 1.6 * own["pixel"],
    }
    found = errors(picture, read_exr(CONFORMANCE / f"{name}.exr").rgba)
    return {
        kind: f"{found[kind]:.4f} > {limit:.4f}"
        for kind, limit in limits.items()
        if found[kind] > limit
    }


@pytest.mark.parametrize("name", sorted(CYCLES))
def test_picture_is_that_of_cycles(cleave, name, backend):
    """OpenCL on a CPU is too slow for all the samples, unless CLEAVE_TEST_IN_FULL asks for them.

    But every back end draws the same random numbers, so it can be held to the CPU's few samples
    far more closely than noise would allow."""
    scene = CONFORMANCE / f"{name}.xml"
    if backend == "cpu" or os.environ.get("CLEAVE_TEST_IN_FULL"):
        flags = ("--samples", CYCLES[name]["samples"], "--seed", 7)
        assert excesses(name, cleave.render(scene, *flags, backend=backend).rgba) == {}
    else:
        native, ours = (cleave.render(scene, "--samples", 4, backend=b) for b in ("cpu", backend))
        assert share_that_differs(ours.rgba, native.rgba) < 0.05


def test_the_comparison_sees_small_faults():
    name = "core-camera-ortho"
    reference = read_exr(CONFORMANCE / f"{name}.exr").rgba
    assert excesses(name, reference) == {}
    assert share_that_differs(reference * 1.03, reference) > 0.5
    assert "bias" in excesses(name, reference * 1.03)
    assert "pixel" in excesses(name, np.roll(reference, 1, axis=1))
    reference[40:48, 64:72, :3] *= 1.5
    assert "block" in excesses(name, reference)


@pytest.mark.sanitize
@pytest.mark.parametrize("name", UNDER_SANITIZERS)
def test_a_few_samples_have_the_right_brightness(cleave, name):
    picture = cleave.render(CONFORMANCE / f"{name}.xml", "--samples", 4)
    assert errors(picture.rgba, read_exr(CONFORMANCE / f"{name}.exr").rgba)["bias"] < 0.05
