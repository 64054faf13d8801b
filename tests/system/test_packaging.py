"""Cleave as others get it: installed, as a .deb, and inside another CMake project."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from harness import CONFORMANCE, PROGRAM, ROOT, TIMEOUT_SECONDS

pytestmark = pytest.mark.xdist_group("packaging")

PNG = b"\x89PNG"
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"


def run(*command, cwd=None, **variables):
    done = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env=os.environ | {"CLEAVE_DEVICE": "cpu"} | variables,
        capture_output=True,
        text=True,
        timeout=TIMEOUT_SECONDS,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def check_program(program: Path, folder: Path) -> None:
    """It must render, with its own copy of the library."""
    run(program, CONFORMANCE / "core-image-files.xml", "--samples", 1, "-o", "out.png", cwd=folder)
    assert (folder / "out.png").read_bytes().startswith(PNG)
    assert f"libcleave.so.0 => {program.parent}/" in run("ldd", program)


def check_example(program: Path) -> None:
    run(program, cwd=program.parent)
    assert (program.parent / "octahedron.png").read_bytes().startswith(PNG)


def build_project(folder: Path, lines: str, *options: str) -> Path:
    """Build the small example with the system's default compiler, and give the program."""
    (folder / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.22)\nproject(User C)\n"
        f"add_executable(user {ROOT}/examples/minimal.c)\n{lines}\n"
    )
    run("cmake", "-S", folder, "-B", folder / "build", "-G", "Ninja", *options)
    run("cmake", "--build", folder / "build")
    return folder / "build" / "user"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    run("cmake", "--install", PROGRAM.parent, "--prefix", folder)
    return folder


def test_the_installed_program_renders(prefix, tmp_path):
    check_program(prefix / "bin" / "cleave", tmp_path)


@pytest.mark.parametrize(("library", "table"), [("libcleave.so", "-D"), ("libcleave.a", "-g")])
def test_only_public_names_are_exported(prefix, library, table):
    names = run("nm", table, "--defined-only", "-j", next(prefix.rglob(library))).split()
    assert "cleave_version" in names
    assert [name for name in names if not name.startswith("cleave")] == []


@pytest.mark.parametrize("target", ["Cleave::cleave", "Cleave::static"])
def test_cmake_finds_the_package(prefix, tmp_path, target):
    lines = f"find_package(Cleave 0.1 REQUIRED)\ntarget_link_libraries(user {target})"
    check_example(build_project(tmp_path, lines, f"-DCMAKE_PREFIX_PATH={prefix}"))


def test_pkg_config_gives_the_flags(prefix, tmp_path):
    folder = next(prefix.rglob("pkgconfig"))
    flags = run("pkg-config", "--cflags", "--libs", "cleave", PKG_CONFIG_PATH=str(folder)).split()
    program = tmp_path / "user"
    run("clang", ROOT / "examples/minimal.c", "-o", program, *flags, f"-Wl,-rpath,{folder.parent}")
    check_example(program)


def test_cmake_fetches_the_source(tmp_path):
    repository = tmp_path / "repository"
    for folder in ("cmake", "docs", "examples", "include", "packaging", "src"):
        shutil.copytree(ROOT / folder, repository / folder)
    for name in ("CMakeLists.txt", "LICENSE"):
        shutil.copy(ROOT / name, repository)
    git = ("git", "-C", repository, "-c", "user.name=Test", "-c", "user.email=test@example.com")
    run(*git, "init", "--initial-branch=main")
    run(*git, "add", ".")
    run(*git, "commit", "--no-verify", "--no-gpg-sign", "-m", "Copy the source")
    lines = (
        "include(FetchContent)\n"
        f"FetchContent_Declare(Cleave GIT_REPOSITORY file://{repository} GIT_TAG main)\n"
        "FetchContent_MakeAvailable(Cleave)\ntarget_link_libraries(user Cleave::cleave)"
    )
    check_example(build_project(tmp_path, lines))


def test_the_man_page_and_completion_know_the_flags(prefix):
    assert '.BI "\\-\\-samples " "N"' in (prefix / "share/man/man1/cleave.1").read_text()
    script = prefix / "share/bash-completion/completions/cleave"
    complete = 'source "$0"; COMP_CWORD=3; _cleave "$@"; echo "${COMPREPLY[@]}"'
    assert run("bash", "-c", complete, script, PROGRAM, "--see", "scene.xml") == "--seed\n"
    assert run("bash", "-c", complete, script, PROGRAM, "", "--kernel") == "split mega\n"


def test_the_debian_package_renders(tmp_path):
    run("cpack", "--config", PROGRAM.parent / "CPackConfig.cmake", "-B", tmp_path)
    (package,) = tmp_path.glob("cleave_*.deb")
    assert "libembree" in run("dpkg-deb", "--field", package, "Depends")
    run("dpkg-deb", "--extract", package, tmp_path / "root")
    check_program(tmp_path / "root/usr/bin/cleave", tmp_path)


def test_the_viewer_draws_and_saves(tmp_path):
    (tmp_path / "model.obj").write_text(TRIANGLE)
    viewer = PROGRAM.parent / "examples" / "cleave-viewer"
    run(viewer, "model.obj", "view.png", cwd=tmp_path, SDL_VIDEODRIVER="dummy")
    assert (tmp_path / "view.png").read_bytes().startswith(PNG)
