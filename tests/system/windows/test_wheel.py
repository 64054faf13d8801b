"""The Python package's wheel, installed by the pip of a Windows Python."""

import os
import subprocess

import numpy as np
import pytest

from harness import CONFORMANCE, TIMEOUT_SECONDS, Cleave

SCENE = CONFORMANCE / "core-image-files.xml"
RENDER = """
import cleave, numpy, sys
picture = cleave.render(sys.argv[1], samples=2, device="cpu")
picture.save("εικόνα.png")
numpy.save("pixels.npy", picture.pixels)
try:
    cleave.render("süß.glb")
except cleave.FileError as error:
    print(error)
"""


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """Runs Python in a new environment, which borrows Blender's numpy and pip."""
    home = Cleave(tmp_path_factory.mktemp("wheel"))
    home.environment["PYTHONIOENCODING"] = "utf-8"

    def run(*arguments):
        return subprocess.run(
            [os.environ["CLEAVE_BLENDER"], *arguments],
            cwd=home.folder,
            env=home.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=TIMEOUT_SECONDS,
        )

    wheel = f"Z:{os.environ['CLEAVE_WHEEL']}"
    done = run("-m", "pip", "install", "--no-index", "--prefix=here", wheel)
    assert done.returncode == 0, done.stdout
    home.environment["PYTHONPATH"] = f"Z:{home.folder}/here/Lib/site-packages"
    run.folder = home.folder
    return run


def test_the_module_gives_the_programs_picture_and_names_a_missing_file(python, cleave):
    done = python("-c", RENDER, SCENE)
    assert done.returncode == 0, done.stdout
    assert "süß.glb" in done.stdout
    assert (python.folder / "εικόνα.png").exists()
    wanted = cleave.render(SCENE, "--samples", 2).rgba
    np.testing.assert_array_equal(np.load(python.folder / "pixels.npy"), wanted)


def test_the_command_is_the_program(python, cleave):
    start = "import subprocess; subprocess.run([r'here\\Scripts\\cleave.exe', '--version'])"
    assert python("-c", start).stdout == cleave.run("--version").stdout
