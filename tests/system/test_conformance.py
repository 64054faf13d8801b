"""Each conformance scene, on each back end, against the picture that Cycles 5.2 made of it."""

import json

import numpy as np
import pytest

from exr import read_exr
from harness import CONFORMANCE
from likeness import errors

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
    flags = ("--samples", CYCLES[name]["samples"], "--seed", 7)
    picture = cleave.render(CONFORMANCE / f"{name}.xml", *flags, backend=backend)
    assert excesses(name, picture.rgba) == {}


def test_the_comparison_sees_small_faults():
    name = "core-camera-ortho"
    reference = read_exr(CONFORMANCE / f"{name}.exr").rgba
    assert excesses(name, reference) == {}
    assert "bias" in excesses(name, reference * 1.03)
    assert "pixel" in excesses(name, np.roll(reference, 1, axis=1))
    reference[40:48, 64:72, :3] *= 1.5
    assert "block" in excesses(name, reference)


@pytest.mark.sanitize
@pytest.mark.parametrize("name", UNDER_SANITIZERS)
def test_a_few_samples_have_the_right_brightness(cleave, name):
    picture = cleave.render(CONFORMANCE / f"{name}.xml", "--samples", 4)
    assert errors(picture.rgba, read_exr(CONFORMANCE / f"{name}.exr").rgba)["bias"] < 0.05
