"""What users stored with a release opens in every later one. tests/release holds such files."""

import shutil

import numpy as np
import pytest

from exr import read_exr
from harness import ROOT
from likeness import errors

PASSES = ("--passes", "sample_count,depth,normal,diffuse_color,volume_direct,cryptomatte_material")
STORED_SAMPLES = 1024

pytestmark = pytest.mark.parametrize(
    "release", sorted(path.name for path in (ROOT / "tests" / "release").iterdir() if path.is_dir())
)


@pytest.fixture
def stored(cleave, release):
    """The release's picture. Its files are copied, since resuming writes to a checkpoint."""
    shutil.copytree(ROOT / "tests" / "release" / release, cleave.folder, dirs_exist_ok=True)
    return read_exr(cleave.folder / "part.exr")


def assert_same_picture(ours, stored):
    """Within the noise of other samples, since a later release may draw them otherwise."""
    assert ours.channels.keys() == stored.channels.keys()
    found = errors(ours.rgba, stored.rgba)
    assert found["bias"] < 0.015, found
    assert found["pixel"] < 0.01, found


def test_a_stored_scene_gives_its_picture(cleave, stored):
    ours = cleave.render("scene.xml", "--strict", *PASSES, "--samples", STORED_SAMPLES)
    assert_same_picture(ours, stored)


def test_a_stored_checkpoint_holds_its_picture(cleave, stored):
    ours = cleave.render("scene.xml", *PASSES, "--samples", 1, "--checkpoint", "passes.checkpoint")
    assert ours.channels.keys() == stored.channels.keys()
    for name, values in stored.channels.items():
        np.testing.assert_allclose(ours.channels[name], values, rtol=1e-6, err_msg=name)


def test_a_stored_checkpoint_resumes(cleave, stored):
    flags = (*PASSES, "--samples", 2 * STORED_SAMPLES, "--checkpoint", "passes.checkpoint")
    assert f"from sample {STORED_SAMPLES}" in cleave.run("scene.xml", *flags, "-o", "a.exr").stdout
    assert_same_picture(read_exr(cleave.folder / "a.exr"), stored)


def test_a_stored_checkpoint_resumes_adaptive_sampling(cleave, stored):
    flags = ("--samples", 4096, "--noise-threshold", 0.01, "--checkpoint", "adaptive.checkpoint")
    assert "from sample 64" in cleave.run("scene.xml", *flags, "-o", "a.exr").stdout
    assert errors(read_exr(cleave.folder / "a.exr").rgba, stored.rgba)["bias"] < 0.015


def test_a_stored_part_merges_with_a_new_one(cleave, stored):
    samples = ("--sample-offset", STORED_SAMPLES, "--samples", STORED_SAMPLES)
    new = cleave.render("scene.xml", *PASSES, *samples)
    cleave.run("merge", "-o", "all.exr", "part.exr", "render.exr")
    merged = read_exr(cleave.folder / "all.exr")
    np.testing.assert_allclose(merged.rgb, (stored.rgb + new.rgb) / 2, rtol=1e-5)
    assert_same_picture(merged, stored)
