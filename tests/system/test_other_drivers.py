"""Pictures on the other drivers that can run on a CPU: Intel's, and Mesa's Rusticl on llvmpipe."""

import platform
import sys

import pytest

from harness import CONFORMANCE, ROOT
from likeness import share_that_differs

pytestmark = [
    pytest.mark.opencl,
    pytest.mark.skipif(platform.machine() != "x86_64", reason="Intel's driver is for x86"),
]

DRIVERS = [
    pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in ("intel-cpu", "llvmpipe")
]


def use_driver(cleave, driver):
    cleave.launcher = [sys.executable, "-B", str(ROOT / "scripts" / "toolchains.py"), driver]
    del cleave.environment["CLEAVE_KERNEL_FEATURES"]


@pytest.mark.parametrize("driver", DRIVERS)
@pytest.mark.parametrize("name", ["core-light-mesh", "core-image-cutout", "effects-volume-scatter"])
def test_picture_is_that_of_the_cpu(cleave, driver, name):
    native = cleave.render(CONFORMANCE / f"{name}.xml", "--samples", 4)
    use_driver(cleave, driver)
    cleave.environment["CLEAVE_TUNING"] = "surface.kernels=2"  # As on these makers' GPUs.
    ours = cleave.render(CONFORMANCE / f"{name}.xml", "--samples", 4, backend="split")
    assert share_that_differs(ours.rgba, native.rgba) < 0.05


@pytest.mark.xdist_group("intel-cpu")
def test_lamps_are_built_apart_from_an_emitter_with_many_nodes(cleave):
    scene = ROOT / "tests" / "system" / "files" / "rich_emitter.xml"
    native = cleave.render(scene, "--samples", 4)
    use_driver(cleave, "intel-cpu")
    cleave.environment["CLEAVE_DUMP_KERNELS"] = str(cleave.folder)
    cleave.environment["CLEAVE_TUNING"] = "surface.kernels=2,steps=20K"
    ours = cleave.render(scene, "--samples", 4, backend="split")
    assert share_that_differs(ours.rgba, native.rgba) < 0.05
    assert {"lamps", "shadows"} <= {path.stem for path in cleave.folder.glob("*.cl")}


@pytest.mark.xdist_group("intel-cpu")
def test_the_device_test_passes_on_intel(cleave):
    use_driver(cleave, "intel-cpu")
    assert " passed: " in cleave.run("devices", "--test").stdout
