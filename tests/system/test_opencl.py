"""OpenCL as a user meets it: absent, cached, and under Oclgrind's checks."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from harness import ROOT

ROOM = ROOT / "tests" / "unit" / "opencl" / "room.xml"


@pytest.mark.parametrize(
    ("variable", "problem", "advice"),
    [
        ("CLEAVE_OPENCL_LIBRARY", "there is no OpenCL loader", "ocl-icd-libopencl1"),
        ("OCL_ICD_VENDORS", "found no platform", "Install your GPU's OpenCL driver"),
    ],
)
def test_the_cpu_renders_without_opencl(cleave, variable, problem, advice):
    (cleave.folder / "nothing").mkdir()
    cleave.environment[variable] = str(cleave.folder / "nothing")
    cleave.environment.pop("OCL_ICD_FILENAMES", None)
    del cleave.environment["CLEAVE_DEVICE"]

    listing = " ".join(cleave.run("devices").stdout.split())
    assert problem in listing
    assert advice in listing
    assert problem in cleave.refuse(ROOM, "--device", "opencl")
    cleave.run(ROOM, "--samples", 1, "--output", "default.exr", "--stats", "default.json")
    assert '"native"' in (cleave.folder / "default.json").read_text()


@pytest.mark.opencl
@pytest.mark.xdist_group("split")
def test_a_second_render_builds_nothing(cleave):
    cleave.render(ROOM, "--samples", 1, backend="split")
    again = cleave.render(ROOM, "--samples", 2, "--seed", 5, "--width", 9, backend="split")
    assert again.stats["programs"]["built"] == 0
    assert again.stats["programs"]["cached"] >= 3


def oclgrind_library() -> Path:
    program = shutil.which("oclgrind")
    assert program, "oclgrind is not installed"
    return next((Path(program).resolve().parents[1] / "lib").glob("oclgrind/liboclgrind-rt.so"))


@pytest.mark.opencl
@pytest.mark.parametrize("kernel", ["split", "mega"])
def test_kernels_are_clean_under_oclgrind(cleave, kernel):
    flags = ("--width", 6, "--height", 4, "--samples", 2)
    expected = cleave.render(ROOM, *flags)
    log = cleave.folder / "oclgrind.log"
    del cleave.environment["CLEAVE_KERNEL_FEATURES"]
    cleave.environment |= {
        "CLEAVE_OPENCL_LIBRARY": str(oclgrind_library()),
        "CLEAVE_TUNING": "capacity=32,group=8,groups=2",
        "OCLGRIND_LOG": str(log),
        "OCLGRIND_CHECK_API": "1",
        "OCLGRIND_DATA_RACES": "1",
        "OCLGRIND_UNINITIALIZED": "1",
        "OCLGRIND_MAX_ERRORS": "10",
    }
    # The CPU is named first so that it, and not the simulator, makes the world's sampling map.
    render = cleave.render(ROOM, *flags, backend=kernel)
    assert "Oclgrind" in render.stats["device"]
    assert not log.read_text() + render.stderr.count("Oclgrind - ") * "an API error"
    assert np.median(np.abs(render.channels["R"] - expected.channels["R"])) < 1e-3
