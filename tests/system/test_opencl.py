"""OpenCL as a user meets it: absent, cached, or short of memory."""

import pytest

from harness import ROOT
from likeness import share_that_differs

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


@pytest.mark.opencl
def test_more_instances_than_one_buffer_holds(cleave):
    """Each of 64 x 64 squares glows with a colour of its own, and they take 1 MB."""
    places = [(x - 32, y - 32) for y in range(64) for x in range(64)]
    transforms = "  ".join(f"1 0 0 {x} 0 1 0 {y} 0 0 1 60" for x, y in places)
    tints = "  ".join(f"{x % 7 / 7} {y % 5 / 5} 1" for x, y in places)
    scene = f"""<cycles cleave="1"><camera width="32" height="32" fov="0.9" />
    <shader name="glow" emission_sampling_method="none">
      <attribute name="a" attribute="tint" /><emission name="e" strength="1" />
      <connect from="a color" to="e color" /><connect from="e emission" to="output surface" />
    </shader>
    <library><state shader="glow">
      <mesh name="square" P="0 0 0  1 0 0  1 1 0  0 1 0" nverts="4" verts="0 1 2 3" />
    </state></library>
    <instances geometry="square" transforms="{transforms}">
      <attribute name="tint" components="3" values="{tints}" />
    </instances></cycles>"""
    path = cleave.write("squares.xml", scene)
    native = cleave.render(path, "--samples", 2, "--strict")
    assert native.rgb[..., 0].std() > 0.1
    del cleave.environment["CLEAVE_KERNEL_FEATURES"]
    cleave.environment["CLEAVE_TUNING"] = "allocation=300K"
    paged = cleave.render(path, "--samples", 2, backend="mega")
    assert share_that_differs(paged.rgba, native.rgba) < 0.01
