"""The release files: the bundle, the Blender extension and the wheel.

Their portable form needs a build of its own, so these are made from the usual one. scripts/bundle
checks the portable form itself. CLEAVE_TEST_IN_FULL adds pip's build from a git URL."""

import os
import re
import shutil
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from harness import CONFORMANCE, PROGRAM, ROOT
from test_packaging import PNG, check_program, run

sys.path.append(str(ROOT / "scripts"))

import bundle
import elf

pytestmark = pytest.mark.xdist_group("packaging")

FBX = ROOT / "tests" / "system" / "files" / "metal.fbx"
FIRST_EXAMPLE = """
import cleave, sys
picture = cleave.render(sys.argv[1], samples=1, width=16, height=12, device="cpu")
picture.save("a.png")
print(cleave.__file__, picture.pixels.shape, picture.passes["depth"].shape)
"""


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(ROOT / "scripts/bundle", "--local", "--small", "--addon", "--wheel", folder)
    run("tar", "-xf", *folder.glob("*.tar.xz"), cwd=folder)
    return folder


def test_the_bundle_needs_only_the_system_runtime(dist, tmp_path):
    (archive,) = dist.glob("*.tar.xz")
    assert archive.stat().st_size < 35e6
    (program,) = dist.glob("*/bin/cleave")
    assert not [*dist.glob("*/lib/libOpenCL*"), *dist.glob("*/lib/libc[.-]*")]
    check_program(program, tmp_path)
    run(program, "info", FBX, cwd=tmp_path, LD_DEBUG="libs", LD_DEBUG_OUTPUT="loaded")
    log = "".join(path.read_text() for path in tmp_path.glob("loaded.*"))
    loaded = [Path(path) for path in re.findall(r"calling init: (.*)", log)]
    assert any("libassimp" in path.name for path in loaded)
    outside = {path.name.split(".so")[0] for path in loaded if not path.is_relative_to(dist)}
    assert {name for name in outside if not name.startswith("ld-")} <= {
        "libc",
        "libm",
        "libgcc_s",
        "libstdc++",
    }


def test_a_build_for_a_newer_glibc_is_noticed(dist):
    (program,) = dist.glob("*/bin/cleave")
    problems = bundle.too_new(program.parent.parent)
    assert any(re.fullmatch(r"cleave needs GLIBC_2\.[34]\d", problem) for problem in problems)
    assert "libcleave.so.0 needs libstdc++.so.6" in problems


def test_a_private_cxx_runtime_shares_no_symbol_with_the_machines(tmp_path):
    def symbols():
        return run("readelf", "--wide", "--dyn-syms", copy)

    copy = tmp_path / "libstdc++.so.6"
    shutil.copyfile(run("clang", f"-print-file-name={copy.name}").strip(), copy)
    before = symbols()
    assert " UNIQUE " in before
    elf.weaken_unique_symbols(copy)
    assert symbols().split() == before.replace(" UNIQUE ", " WEAK ").split()


def test_the_extension_holds_a_program_that_renders(dist, tmp_path):
    with zipfile.ZipFile(*dist.glob("cleave-blender-*.zip")) as extension:
        extension.extractall(tmp_path)
    assert 'platforms = ["linux-' in (tmp_path / "blender_manifest.toml").read_text()
    program = tmp_path / "renderer" / "bin" / "cleave"
    program.chmod(0o755)
    check_program(program, tmp_path)


def check_installation(folder, *requirement):
    """In a new environment, which borrows our numpy."""
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    python = folder / "bin" / "python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", *requirement)
    variables = {"CLEAVE_LIBRARY": "", "PYTHONPATH": str(Path(np.__file__).parent.parent)}
    printed = run(python, "-c", FIRST_EXAMPLE, FBX, cwd=folder, **variables)
    assert re.fullmatch(rf"{re.escape(str(folder))}\S+ \(12, 16, 4\) \(12, 16\)\n", printed)
    assert (folder / "a.png").read_bytes().startswith(PNG)
    assert list(folder.glob("lib/*/site-packages/cleave/py.typed"))
    command = folder / "bin" / "cleave"
    assert run(command, "--version") == run(PROGRAM, "--version")
    run(command, CONFORMANCE / "core-cornell.xml", "--samples=1", "-o", "b.png", cwd=folder)
    assert (folder / "b.png").read_bytes().startswith(PNG)


def test_pip_installs_the_wheel(dist, tmp_path):
    check_installation(tmp_path, *dist.glob("cleave_renderer-*-py3-none-linux_*.whl"))


if os.environ.get("CLEAVE_TEST_IN_FULL"):

    def test_pip_builds_from_a_git_url(tmp_path):
        check_installation(tmp_path, f"git+{ROOT.as_uri()}")
