"""Builds the libraries that Cleave links on Windows, from Debian's source packages.

They are static, and go into .venv-drivers/windows-libraries, where cmake/MinGW.cmake looks."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import toolchains
from toolchains import FOLDER, ROOT, private_apt

PREFIX = FOLDER / "windows-libraries"
SOURCES = FOLDER / "windows-sources"
NOTICES = PREFIX / "notices"  # One for each finished library.


class Library(NamedTuple):
    off: str = ""  # The CMake options to turn off.
    settings: tuple[str, ...] = ()
    folder: str = "."  # Of its CMakeLists.txt, unless that is one of ours.
    release: str = "trixie"


OPENSUBDIV_EXTRAS = (
    "EXAMPLES TUTORIALS REGRESSION PTEX DOC OMP TBB CUDA OPENCL CLEW OPENGL METAL DX TESTS GLFW"
)

# By Debian's name, each after those that it needs.
LIBRARIES = {
    "libdeflate": Library("LIBDEFLATE_BUILD_SHARED_LIB LIBDEFLATE_BUILD_GZIP"),
    "xxhash": Library("XXHASH_BUILD_XXHSUM", folder="cmake_unofficial"),
    "expat": Library(
        "EXPAT_BUILD_TOOLS EXPAT_BUILD_EXAMPLES EXPAT_BUILD_TESTS EXPAT_BUILD_DOCS EXPAT_DTD",
        folder="expat",
        release="bookworm",
    ),
    "jansson": Library("JANSSON_BUILD_DOCS JANSSON_EXAMPLES", ("JANSSON_WITHOUT_TESTS=ON",)),
    "cmocka": Library("WITH_EXAMPLES"),
    "meshoptimizer": Library(),
    "libpng1.6": Library("AWK PNG_SHARED PNG_TESTS PNG_EXECUTABLES", release="bookworm"),
    "libjpeg-turbo": Library("ENABLE_SHARED WITH_TURBOJPEG"),
    "libwebp": Library(
        "WEBP_BUILD_ANIM_UTILS WEBP_BUILD_CWEBP WEBP_BUILD_DWEBP WEBP_BUILD_GIF2WEBP "
        "WEBP_BUILD_IMG2WEBP WEBP_BUILD_VWEBP WEBP_BUILD_WEBPINFO WEBP_BUILD_LIBWEBPMUX "
        "WEBP_BUILD_WEBPMUX WEBP_BUILD_EXTRAS"
    ),
    "imath": Library(settings=("IMATH_INSTALL_PKG_CONFIG=ON",)),
    "openexr": Library(
        "OPENEXR_BUILD_TOOLS OPENEXR_INSTALL_TOOLS OPENEXR_INSTALL_EXAMPLES",
        ("OPENEXR_INSTALL_PKG_CONFIG=ON",),
    ),
    "opensubdiv": Library(
        settings=tuple(f"NO_{part}=ON" for part in OPENSUBDIV_EXTRAS.split()),
    ),
    "embree": Library(folder=str(ROOT / "packaging" / "embree-builder")),
}


def fetch(name: str, library: Library) -> Path:
    if not any(SOURCES.glob(f"{name}-*/")):
        SOURCES.mkdir(parents=True, exist_ok=True)
        with private_apt(library.release, "deb-src") as (apt, _):
            subprocess.run([*apt, "source", name], cwd=SOURCES, check=True, stdout=sys.stderr)
    return next(path for path in SOURCES.glob(f"{name}-*") if path.is_dir())


def build(name: str, library: Library) -> None:
    print(f"==> Building {name} for Windows", file=sys.stderr, flush=True)
    source = fetch(name, library)
    work = source / "for-windows"
    off = ("BUILD_SHARED_LIBS", "BUILD_TESTING", *library.off.split())
    settings = (
        f"CMAKE_TOOLCHAIN_FILE={ROOT / 'cmake' / 'MinGW.cmake'}",
        f"CMAKE_INSTALL_PREFIX={PREFIX}",
        "CMAKE_INSTALL_LIBDIR:PATH=lib",
        "CMAKE_INSTALL_MESSAGE=NEVER",
        "CMAKE_BUILD_TYPE=Release",
        *(f"CMAKE_{language}_FLAGS_RELEASE=-O2 -DNDEBUG -w" for language in ("C", "CXX")),
        *(f"{option}=OFF" for option in off),
        f"SOURCE={source}",
        *library.settings,
    )
    quiet = ("-Wno-dev", "-Wno-deprecated", "--no-warn-unused-cli", "--log-level=ERROR")
    folders = ("-S", str(source / library.folder), "-B", str(work))
    defines = (f"-D{setting}" for setting in settings)
    subprocess.run(["cmake", "-GNinja", *quiet, *folders, *defines], check=True)
    subprocess.run(["ninja", "--quiet", f"-j{os.cpu_count()}", "-C", work, "install"], check=True)
    shutil.copy(source / "debian" / "copyright", NOTICES / f"{name}.txt")


def copy_ready_made() -> None:
    """Debian has zlib for Windows, and OpenCL's headers are the same everywhere."""
    mingw = toolchains.install("mingw") / "usr"
    shutil.copytree("/usr/include/CL", PREFIX / "include" / "CL", dirs_exist_ok=True)
    (PREFIX / "lib" / "pkgconfig").mkdir(parents=True, exist_ok=True)
    zlib = mingw / "x86_64-w64-mingw32ucrt"
    for name in ("include/zlib.h", "include/zconf.h", "lib/libz.a"):
        shutil.copy2(zlib / name, PREFIX / name)
    flags = (zlib / "lib/pkgconfig/zlib.pc").read_text()
    (PREFIX / "lib/pkgconfig/zlib.pc").write_text(flags.replace(f"/usr/{zlib.name}", str(PREFIX)))
    NOTICES.mkdir(exist_ok=True)
    for name in ("libz-mingw-w64", "mingw-w64-common", "gcc-mingw-w64-base"):
        shutil.copy(mingw / "share" / "doc" / name / "copyright", NOTICES / f"{name}.txt")


def install() -> None:
    """Only those that are missing."""
    copy_ready_made()
    for name, library in LIBRARIES.items():
        if not (NOTICES / f"{name}.txt").exists():
            build(name, library)
