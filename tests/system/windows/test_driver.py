"""OpenCL from cleave.exe, whose builder processes and cache work in Windows' own way."""

import pytest

from harness import CONFORMANCE
from likeness import share_that_differs


@pytest.mark.parametrize(
    ("name", "kernel"),
    [("core-furnace", "mega"), ("core-cornell", "split"), ("core-image-files", "mega")],
)
def test_opencl_gives_the_cpus_picture_and_builds_once(cleave, name, kernel):
    """Each program holds only its scene's features, since PoCL takes long over all of them."""
    del cleave.environment["CLEAVE_KERNEL_FEATURES"]
    cleave.environment["CLEAVE_CACHE_DIR"] = str(cleave.folder / "cache ü")
    scene = CONFORMANCE / f"{name}.xml"
    native, first, again = (
        cleave.render(scene, "--samples", 4, backend=each) for each in ("cpu", kernel, kernel)
    )
    assert "warning" not in first.stderr
    assert share_that_differs(first.rgba, native.rgba) < 0.05
    assert first.stats["programs"]["built"] == again.stats["programs"]["cached"] > 0
    assert again.stats["programs"]["built"] == 0
