import os
from pathlib import Path

import pytest

pytest.register_assert_rewrite("harness")

from harness import BACKENDS, PROGRAM, Cleave  # noqa: E402

# What `import cleave` opens.
os.environ.setdefault("CLEAVE_LIBRARY", str(PROGRAM.parent / "libcleave.so"))
# A library with sanitizers loads only into a program that has their runtime, which Python lacks.
collect_ignore_glob = ["test_python*.py"] if "sanitize" in PROGRAM.parent.name else []


@pytest.fixture
def cleave(tmp_path: Path) -> Cleave:
    return Cleave(tmp_path)


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    """A test with a `backend` argument runs on the CPU, the split kernel and the megakernel.

    Each kernel's tests stay in one worker, so that it is built once while the other is too."""
    if "backend" in metafunc.fixturenames:
        on_opencl = [
            pytest.param(name, marks=[pytest.mark.opencl, pytest.mark.xdist_group(name)])
            for name in BACKENDS
            if name != "cpu"
        ]
        metafunc.parametrize("backend", ["cpu", *on_opencl])
