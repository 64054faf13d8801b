import ctypes.util
import os
import subprocess

import numpy as np
import pytest

from exr import read_exr
from harness import ROOT
from stage import write_stage
from test_shadow_catcher import AWNING, SKY, write_catcher

SIZE = ("--width", 96, "--height", 64)


@pytest.fixture
def denoiser(cleave):
    """The real library: the one that is named, that scripts/test installed, or the system's."""
    installed = ROOT / ".venv" / "oidn" / "lib" / "libOpenImageDenoise.so.2"
    library = os.environ.get("CLEAVE_OIDN_LIBRARY") or (
        str(installed) if installed.exists() else ctypes.util.find_library("OpenImageDenoise")
    )
    if not library:
        pytest.skip("Open Image Denoise 2 is not installed; set CLEAVE_OIDN_LIBRARY")
    cleave.environment["CLEAVE_OIDN_LIBRARY"] = library


@pytest.fixture
def fake_denoiser(cleave):
    library = cleave.environment["CLEAVE_OIDN_LIBRARY"] = str(cleave.folder / "fake.so")
    source = ROOT / "tests" / "system" / "fake_denoiser.c"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source], check=True)


def halved(cleave, *flags):
    """What the program printed, once the fake denoiser has been seen to work on the picture."""
    done = cleave.run(
        write_stage(cleave), *SIZE, "--samples", 1, "-o", "a.exr", "--denoise", "--quiet", *flags
    )
    picture = read_exr(cleave.folder / "a.exr")
    assert np.array_equal(2 * picture.rgb, picture.stack(*(f"Noisy Image.{c}" for c in "RGB")))
    return done


def error(picture, reference):
    return np.sqrt(((picture / (1 + picture) - reference / (1 + reference)) ** 2).mean())


def test_denoising_four_samples_cuts_the_error(cleave, denoiser):
    scene = write_stage(cleave)
    reference = cleave.render(scene, *SIZE, "--samples", 256, "--seed", 9).rgb
    plain = cleave.render(scene, *SIZE, "--samples", 4).rgb
    denoised = cleave.render(scene, *SIZE, "--samples", 4, "--denoise")
    assert np.array_equal(denoised.stack(*(f"Noisy Image.{c}" for c in "RGB")), plain)
    assert error(denoised.rgb, reference) < 0.6 * error(plain, reference)
    assert "not be denoised" in cleave.refuse("merge", "render.exr")


def test_caught_shadows_are_denoised(cleave, denoiser):
    scene = write_catcher(cleave, AWNING + SKY, approximate=True, transparent=True)
    flags = (*SIZE, "--passes", "shadow_catcher")
    reference = cleave.render(scene, *flags, "--samples", 256, "--seed", 9)
    plain = cleave.render(scene, *flags, "--samples", 4)
    denoised = cleave.render(scene, *flags, "--samples", 4, "--denoise")
    for name in ("A", "Shadow Catcher.G"):
        wanted = reference.channels[name]
        assert error(denoised.channels[name], wanted) < 0.6 * error(plain.channels[name], wanted)
    assert (denoised.channels["Shadow Catcher.G"][:24] == 1).all(), "far from the shadow"


def test_merged_parts_denoise_as_one_render_does(cleave, denoiser):
    scene = write_stage(cleave)
    guides = ("--passes", "denoising_albedo,denoising_normal", "--region", "8,0,40,32")
    cleave.run(scene, "-o", "a.exr", "--samples", 3, *guides)
    cleave.run(scene, "-o", "b.exr", "--samples", 5, "--sample-offset", 3, *guides)
    cleave.run("merge", "-o", "all.exr", "-o", "all.png", "--denoise", "a.exr", "b.exr")
    merged = read_exr(cleave.folder / "all.exr").rgba
    np.testing.assert_allclose(merged, cleave.render(scene, "--denoise", *guides).rgba, atol=0.01)
    assert not merged[:, :8].any()
    assert [path.name for path in cleave.folder.glob("*.png")] == ["all.png"]


def test_every_setting_denoises(cleave, denoiser):
    scene = write_stage(cleave)
    reference = cleave.render(scene, *SIZE, "--samples", 64, "--seed", 9).rgb
    pictures = [cleave.render(scene, *SIZE, "--samples", 2).rgb]
    for flag in (
        "quality=fast",
        "prefilter=accurate",
        "guides=albedo",
        "guides=none",
        "device=gpu",
    ):
        picture = cleave.render(scene, *SIZE, "--samples", 2, "--denoise", f"--denoise-{flag}").rgb
        assert error(picture, reference) < 0.8 * error(pictures[0], reference), flag
        assert not any(np.array_equal(picture, earlier) for earlier in pictures), flag
        pictures.append(picture)


@pytest.mark.parametrize(
    ("flags", "filters"),
    [
        ("", ["cpu color albedo normal output quality=6 hdr=1 cleanAux=0"]),
        ("guides=none quality=fast", ["cpu color output quality=4 hdr=1 cleanAux=0"]),
        ("guides=albedo prefilter=none", ["cpu color albedo output quality=6 hdr=1 cleanAux=1"]),
        (
            "prefilter=accurate quality=balanced device=gpu",
            [
                "gpu normal output quality=5",
                "gpu albedo output quality=5",
                "gpu color albedo normal output quality=5 hdr=1 cleanAux=1",
            ]
            * 2,  # The first time, to load the GPU's kernels.
        ),
    ],
)
def test_the_settings_reach_the_library(cleave, fake_denoiser, flags, filters):
    done = halved(cleave, "--device", "cpu", *(f"--denoise-{flag}" for flag in flags.split()))
    assert done.stdout.splitlines() == filters


@pytest.mark.parametrize("function", ["NewDevice", "NewBuffer", "ExecuteFilter"])
def test_the_cpu_denoises_when_the_gpu_fails(cleave, fake_denoiser, function):
    cleave.environment["FAKE_DENOISER_FAILS"] = function
    done = halved(cleave, "--denoise-device", "gpu")
    assert done.stdout.startswith("cpu") and "the GPU is on fire" in done.stderr


@pytest.mark.parametrize("library", ["/nowhere/libOpenImageDenoise.so.2", "libm.so.6"])
def test_a_missing_denoiser_is_explained_before_rendering(cleave, library):
    cleave.environment["CLEAVE_OIDN_LIBRARY"] = library
    message = cleave.refuse(write_stage(cleave), "--denoise", "--samples", 16_000_000)
    assert "conda-forge openimagedenoise" in message
