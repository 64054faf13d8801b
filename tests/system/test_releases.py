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


def test_a_stored_checkpoint_resumes(cleave, stored, release):
    flags = (*PASSES, "--samples", 2 * STORED_SAMPLES, "--checkpoint", "passes.checkpoint")
    assert f"from sample {STORED_SAMPLES}" in cleave.run("scene.xml", *flags, "-o", "a.exr").stdout
    assert_same_picture(read_exr(cleave.folder / "a.exr"), stored)
    version = slice(8, 12)  # The add-on tells by it how the render was begun.
    before = (ROOT / "tests" / "release" / release / "passes.checkpoint").read_bytes()
    assert (cleave.folder / "passes.checkpoint").read_bytes()[version] == before[version]


def test_a_stored_checkpoint_resumes_adaptive_sampling(cleave, stored):
    flags = ("--samples", 4096, "--noise-threshold", 0.01, "--checkpoint", "adaptive.checkpoint")
    assert "from sample 64" in cleave.run("scene.xml", *flags, "-o", "a.exr").stdout
    assert errors(read_exr(cleave.folder / "a.exr").rgba, stored.rgba)["bias"] < 0.015


def test_a_stored_checkpoints_vectors_are_averaged_with_new_ones(cleave, stored):
    flags = ("--passes", "vector", "--samples", 8, "--checkpoint", "vector.checkpoint")
    assert "from sample 2" in cleave.run("moving.xml", *flags, "-o", "a.exr").stdout
    vectors = read_exr(cleave.folder / "a.exr").stack(*(f"Vector.{c}" for c in "XYZW"))
    np.testing.assert_allclose(vectors - (-1, 0, 0, -2), 0, atol=1e-4)


def test_a_stored_part_merges_with_a_new_one(cleave, stored):
    samples = ("--sample-offset", STORED_SAMPLES, "--samples", STORED_SAMPLES)
    new = cleave.render("scene.xml", *PASSES, *samples)
    cleave.run("merge", "-o", "all.exr", "part.exr", "render.exr")
    merged = read_exr(cleave.folder / "all.exr")
    np.testing.assert_allclose(merged.rgb, (stored.rgb + new.rgb) / 2, rtol=1e-5)
    assert_same_picture(merged, stored)


MODEL = ("model.obj", "--width", 16, "--height", 16, "--noise-threshold", 0, "--device", "cpu")
UNCHECKED = "cannot be checked"


def test_a_checkpoint_of_a_model_that_is_now_read_otherwise_resumes_twice(cleave, stored):
    for before in (16, 32):
        flags = ("--samples", before + 16, "--checkpoint", "model.checkpoint", "-o", "a.exr")
        done = cleave.run(*MODEL, *flags)
        assert f"from sample {before}" in done.stdout
        assert UNCHECKED in done.stderr


def test_a_part_of_such_a_model_merges_but_new_parts_must_still_agree(cleave, stored):
    cleave.run(*MODEL, "--sample-offset", 16, "--samples", 16, "-o", "new.exr")
    assert UNCHECKED in cleave.run("merge", "-o", "all.exr", "model.exr", "new.exr").stderr
    old, new, merged = (read_exr(cleave.folder / f"{name}.exr") for name in ("model", "new", "all"))
    np.testing.assert_allclose(merged.rgb, (old.rgb + new.rgb) / 2, rtol=1e-5)
    cleave.write("model.mtl", "newmtl paint\nKd 0 1 0\n")
    cleave.run(*MODEL, "--sample-offset", 32, "--samples", 16, "-o", "other.exr")
    for parts in (("model.exr", "new.exr"), ("all.exr",)):
        refusal = cleave.run("merge", "-o", "bad.exr", *parts, "other.exr", status=1)
        assert "scene differs" in refusal.stderr


def test_a_stored_checkpoint_is_refused_by_a_scene_whose_hash_is_certain(cleave, stored):
    cleave.write("other.xml", "<cycles />")
    flags = ("--samples", 32, "--checkpoint", "model.checkpoint", "-o", "a.exr")
    assert "another scene" in cleave.run("other.xml", *MODEL[1:], *flags, status=1).stderr
