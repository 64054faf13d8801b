"""OpenCL as a user meets it: absent, or cached."""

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
    first = cleave.render(ROOM, "--samples", 1, backend="split").stats["programs"]
    again = cleave.render(ROOM, "--samples", 2, "--seed", 5, "--width", 9, backend="split")
    assert again.stats["programs"]["built"] == 0
    assert again.stats["programs"]["cached"] == first["built"] + first["cached"] >= 2
