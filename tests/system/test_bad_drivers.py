"""A driver that crashes or hangs while it builds is survived, and one that errs is noticed."""

import json
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

from harness import PROGRAM

pytestmark = pytest.mark.opencl

# As little as possible to build.
SCENE = """<cycles><camera width="8" height="8" /><integrator aa_samples="1" />
<background><background name="b" color="0.2 0.4 0.6" />
<connect from="b background" to="output surface" /></background></cycles>"""
COLOR = (0.2, 0.4, 0.6)


@pytest.fixture(scope="session")
def bad_driver(tmp_path_factory):
    library = tmp_path_factory.mktemp("driver") / "bad_driver.so"
    source = Path(__file__).with_name("bad_driver.c")
    flags = ("-shared", "-fPIC", "-D_GNU_SOURCE", "-Wl,--no-as-needed", "-l:libOpenCL.so.1")
    subprocess.run(["clang", source, *flags, "-o", library], check=True)
    return library


@pytest.fixture
def scene(cleave, bad_driver):
    del cleave.environment["CLEAVE_KERNEL_FEATURES"], cleave.environment["CLEAVE_DEVICE"]
    cleave.environment |= {"LD_PRELOAD": str(bad_driver), "CLEAVE_CACHE_DIR": str(cleave.folder)}
    return cleave.write("scene.xml", SCENE)


def test_after_a_crash_the_portable_program_is_built_and_remembered(cleave, scene):
    cleave.environment["BAD_DRIVER"] = "crash"
    first = cleave.render(scene, backend="mega")
    assert "the driver crashed (signal 9)" in first.stderr
    assert np.allclose(first.rgb, COLOR, atol=1e-5)

    again = cleave.render(scene, backend="mega")
    assert "using the slower, portable mega program" in again.stderr
    assert again.stats["programs"]["built"] == 0


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("crash", "the driver crashed"),
        ("hang", "the driver had not finished after 1 s"),
        ("refuse", "CL_BUILD_PROGRAM_FAILURE"),
    ],
)
def test_the_cpu_takes_over_unless_the_gpu_was_named(cleave, scene, fault, message):
    cleave.environment |= {"BAD_DRIVER": fault, "BAD_DRIVER_ALWAYS": "1"}
    if fault == "hang":
        cleave.environment["CLEAVE_BUILD_SECONDS"] = "1"
    assert message in cleave.refuse(scene, "--device", "opencl")

    done = cleave.run(scene, "--kernel", "mega", "-o", "a.exr", "--stats", "a.json")
    assert message in done.stderr.split("rendering on the CPU instead")[1]
    assert done.stdout.count("Building the mega program") == 2
    assert json.loads((cleave.folder / "a.json").read_text())["kernel"] == "native"


@pytest.mark.parametrize("builder", ["none", "/bin/false", "absent"])
def test_without_a_builder_the_program_builds_for_itself(cleave, scene, builder):
    cleave.environment["CLEAVE_BUILDER"] = builder
    render = cleave.render(scene, backend="mega")
    assert "warning" not in render.stderr
    assert render.stats["programs"]["built"] == 1
    assert np.allclose(render.rgb, COLOR, atol=1e-5)


def test_builders_start_before_the_scene_only_while_the_cache_is_empty(cleave, scene):
    starts = cleave.folder / "starts"
    builder = cleave.write("builder", f'#!/bin/sh\necho >> "{starts}"\nexec "{PROGRAM}" "$@"\n')
    builder.chmod(0o755)
    cleave.environment["CLEAVE_BUILDER"] = str(builder)
    with subprocess.Popen([PROGRAM, "serve"], stdin=subprocess.PIPE, env=cleave.environment):
        deadline = time.monotonic() + 60
        while not starts.exists():
            assert time.monotonic() < deadline
            time.sleep(0.01)
    assert cleave.render(scene, backend="mega").stats["programs"]["built"] == 1
    starts.unlink()
    assert cleave.render(scene, backend="mega").stats["programs"]["built"] == 0
    assert not starts.exists()


def test_a_hung_builder_ends_with_its_parent(cleave, scene):
    cleave.environment |= {"BAD_DRIVER": "hang", "CLEAVE_BUILD_SECONDS": "20"}
    with cleave.start(scene, "--kernel", "mega") as process:
        assert process.stderr.readline() == "hanging\n"
        process.kill()
        # The builder holds this pipe too, so it closes only when both have ended.
        process.communicate(timeout=60)


def test_the_device_test_sees_three_percent_in_one_colour(cleave, scene):
    assert " passed: " in cleave.run("devices", "--test", "--kernel", "mega").stdout
    cleave.environment["BAD_DRIVER_DIMS"] = "1"
    assert " FAILED: " in cleave.run("devices", "--test", "--kernel", "mega", status=1).stdout
