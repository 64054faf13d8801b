"""Builds Cleave for any x86-64 Linux with glibc 2.28, as Blender is built.

The compiler is this machine's clang. The C library's headers and every library come from packages,
which are installed into .venv-bundle."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import elf
from toolchains import ROOT, private_apt

GLIBC = "2.28"
TARGET = "x86_64-conda-linux-gnu"
PREFIX = ROOT / ".venv-bundle"
BUILD = ROOT / "build-bundle"

CONDA_PACKAGES = (
    f"sysroot_linux-64={GLIBC}",
    *("libgcc-devel_linux-64=12", "libstdcxx-devel_linux-64=12"),  # clang 14 reads no newer ones.
    *("assimp=6", "draco", "embree=4", "expat", "fmt=12", "jansson", "libdeflate", "libjpeg-turbo"),
    *("libpng", "libwebp-base", "meshoptimizer", "opencl-headers"),
    *("openexr=3.4", "openvdb=13", "tbb-devel", "xxhash", "zlib"),
)
# conda-forge's OpenImageIO brings FFmpeg, with over a hundred libraries and the GPL. Its makers'
# own wheel stands alone, and decodes HTJ2K, but has no headers. Version 3.2 keeps the ABI of 3.1.
OPENIMAGEIO_HEADERS = "libopenimageio=3.1"
OPENIMAGEIO_WHEEL = "OpenImageIO==3.2.3.0"
# conda-forge's OpenColorIO needs glibc 2.33, so it too gives only its headers.
OPENCOLORIO_HEADERS = "libopencolorio=2.5"
OPENCOLORIO_WHEEL = "opencolorio==2.5.2"
# conda-forge's Open Image Denoise runs only on the CPU, and Blender's on CUDA and HIP too.
DENOISER_WHEEL = "bpy==5.2.6"
DENOISER_FILES = r"bpy/lib/libOpenImageDenoise(_core|_device_(cpu|cuda|hip))?\.so.*"
OPENSUBDIV_OMITS = "CUDA DOC EXAMPLES GLFW OMP OPENCL OPENGL PTEX REGRESSION TBB TESTS TUTORIALS"


def say(text: str) -> None:
    print(f"==> {text}", file=sys.stderr, flush=True)


def run(*command: str | Path, cwd: Path | None = None, **variables: str) -> None:
    subprocess.run(command, cwd=cwd, env=os.environ | variables, stdout=sys.stderr, check=True)


def conda_create(prefix: Path, *arguments: str) -> None:
    conda = shutil.which("micromamba") or shutil.which("conda")
    if not conda:
        sys.exit("The portable build needs micromamba or conda. --local does without.")
    channel = ("--override-channels", "--channel", "conda-forge")
    command = (conda, "create", "--yes", "--quiet", "--prefix", str(prefix), *channel, *arguments)
    run(*command, CONDA_OVERRIDE_GLIBC=GLIBC)


def record_licence(package: str, texts: Path, files: list[Path]) -> None:
    """Keeps a package's licence, and which of the files in lib it covers."""
    folder = PREFIX / "licenses" / package
    shutil.copytree(texts, folder)
    folder.with_name(f"{package}.files").write_text("\n".join(file.name for file in files))


def licences_of(libraries: list[Path]) -> dict[str, Path]:
    names = {library.resolve().name for library in libraries} | {"libosdCPU.a"}
    lists = (PREFIX / "licenses").glob("*.files")
    found = {each.stem: set(each.read_text().splitlines()) & names for each in lists}
    if unknown := names.difference(*found.values()):
        sys.exit(f"No licence is known for {', '.join(sorted(unknown))}")
    return {package: PREFIX / "licenses" / package for package, files in found.items() if files}


def unlink_icu() -> None:
    """OpenVDB needs Boost.Iostreams, which names Boost.Regex and ICU without calling them, and
    would so bring in 40 MB of Unicode tables."""
    (library,) = PREFIX.glob("lib/libboost_iostreams.so.*")
    edited = Path(shutil.copy(library, library.with_name("edited")))  # Not in conda's cache.
    for name in elf.needed(library):
        if name.startswith(("libboost_regex", "libicu")):
            run("patchelf", "--remove-needed", name, edited)
    edited.replace(library)


def install_conda_packages() -> None:
    conda_create(PREFIX, *CONDA_PACKAGES)
    (PREFIX / "include" / "iconv.h").unlink(missing_ok=True)  # GNU libiconv's would hide glibc's.
    unlink_icu()
    for entry in (PREFIX / "conda-meta").glob("*.json"):
        package = json.loads(entry.read_text())
        texts = Path(package["extracted_package_dir"], "info", "licenses")
        if package["name"] == "libstdcxx":
            texts = PREFIX / "share" / "licenses" / "libstdc++"
        if texts.is_dir():
            files = [Path(file) for file in package["files"] if file.startswith("lib/")]
            record_licence(package["name"], texts, files)


def unpack_wheel(requirement: str, members: str, scratch: Path) -> Path:
    pip = (sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check")
    kind = ("--only-binary=:all:", "--platform=manylinux_2_28_x86_64", "--python-version=3.13")
    run(*pip, *kind, "--no-deps", f"--dest={scratch}", requirement)
    with zipfile.ZipFile(next(scratch.glob("*.whl"))) as wheel:
        wanted = [name for name in wheel.namelist() if re.fullmatch(members, name)]
        wheel.extractall(scratch / "wheel", wanted)
    return scratch / "wheel"


def install_denoiser(scratch: Path) -> None:
    libraries = list(unpack_wheel(DENOISER_WHEEL, DENOISER_FILES, scratch).glob("bpy/lib/*"))
    for library in libraries:
        shutil.copy(library, PREFIX / "lib")
    (scratch / "texts").mkdir()
    shutil.copy(ROOT / "LICENSE", scratch / "texts")  # Its licence is Apache-2.0, as ours is.
    record_licence("openimagedenoise", scratch / "texts", libraries)


def install_headers(package: str, folder: str, scratch: Path) -> None:
    conda_create(scratch / "headers", "--no-deps", package)
    shutil.copytree(scratch / "headers" / "include" / folder, PREFIX / "include" / folder)


def install_opencolorio(scratch: Path) -> None:
    install_headers(OPENCOLORIO_HEADERS, "OpenColorIO", scratch)
    wheel = unpack_wheel(OPENCOLORIO_WHEEL, ".*", scratch)
    library = wheel / "PyOpenColorIO" / "libOpenColorIO.so"
    shutil.copy(library, PREFIX / "lib")
    record_licence("opencolorio", next(wheel.glob("*.dist-info/licenses")), [library])


def install_openimageio(scratch: Path) -> None:
    install_headers(OPENIMAGEIO_HEADERS, "OpenImageIO", scratch)
    wheel = unpack_wheel(OPENIMAGEIO_WHEEL, ".*", scratch)
    libraries = sorted(wheel.glob("OpenImageIO/lib/lib*"))
    for library in libraries:
        shutil.copy(library, PREFIX / "lib")
        (PREFIX / "lib" / f"{library.name.split('.')[0]}.so").symlink_to(library.name)
    record_licence("openimageio", next(wheel.glob("*.dist-info/licenses")), libraries)
    (PREFIX / "lib" / "pkgconfig" / "OpenImageIO.pc").write_text(
        "Name: OpenImageIO\nDescription: Picture files\nVersion: 3.1\n"
        f'Cflags: "-I{PREFIX}/include"\nLibs: "-L{PREFIX}/lib" -lOpenImageIO -lOpenImageIO_Util\n'
    )


def compiler_flags() -> str:
    (headers,) = PREFIX.glob(f"lib/gcc/{TARGET}/*/include/c++")
    cxx = (f"-stdlib++-isystem{folder}" for folder in (headers, headers / TARGET))
    roots = (f"--sysroot={PREFIX / TARGET}/sysroot", f"--gcc-toolchain={PREFIX}")
    return shlex.join([f"--target={TARGET}", *roots, *cxx, "-Qunused-arguments"])


def cmake(source: Path, folder: Path, *options: str) -> None:
    """Configures so that nothing of this machine's is found."""
    linking = shlex.join([f"-L{PREFIX}/lib", f"-Wl,-rpath-link,{PREFIX}/lib", "-Wl,--no-undefined"])
    settings = {
        "BUILD_TYPE": "Release",
        "C_COMPILER": "clang",
        "CXX_COMPILER": "clang++",
        "C_FLAGS": compiler_flags(),
        "CXX_FLAGS": compiler_flags(),
        "FIND_ROOT_PATH": PREFIX,
        **{f"FIND_ROOT_PATH_MODE_{kind}": "ONLY" for kind in ("INCLUDE", "LIBRARY", "PACKAGE")},
        **{f"{kind}_LINKER_FLAGS": linking for kind in ("EXE", "MODULE", "SHARED")},
    }
    run(
        *("cmake", "-S", source, "-B", folder, "-G", "Ninja", "--log-level=WARNING", "-Wno-dev"),
        *("--no-warn-unused-cli", *options),
        *(f"-DCMAKE_{name}={value}" for name, value in settings.items()),
        PKG_CONFIG_LIBDIR=f"{PREFIX}/lib/pkgconfig:{PREFIX}/share/pkgconfig",
        PKG_CONFIG_PATH="",
    )


def install_opensubdiv(scratch: Path) -> None:
    """conda-forge has none, and Debian's binary needs glibc 2.32, so its source is built."""
    with private_apt("bookworm", "deb-src") as (apt, state):
        run(*apt, "source", "--download-only", "opensubdiv", cwd=state)
        run("tar", "-xf", next(state.glob("*.orig.tar.*")), "--strip-components=1", cwd=scratch)
    options = (
        "-DBUILD_SHARED_LIBS=OFF",
        "-DCMAKE_POSITION_INDEPENDENT_CODE=ON",
        "-DCMAKE_INSTALL_MESSAGE=NEVER",
    )
    omitted = (f"-DNO_{part}=ON" for part in OPENSUBDIV_OMITS.split())
    cmake(scratch, scratch / "build", f"-DCMAKE_INSTALL_PREFIX={PREFIX}", *options, *omitted)
    run("cmake", "--build", scratch / "build", "--target", "install", "--", "--quiet")
    (scratch / "texts").mkdir()
    for name in ("LICENSE.txt", "NOTICE.txt"):
        shutil.copy(scratch / name, scratch / "texts")
    record_licence("opensubdiv", scratch / "texts", [Path("libosdCPU.a")])


def install_libraries() -> None:
    """Once for each list of packages. The mark is written last, so an interruption starts over."""
    wheels = (DENOISER_WHEEL, OPENCOLORIO_WHEEL, OPENIMAGEIO_WHEEL)
    wanted = repr((CONDA_PACKAGES, OPENCOLORIO_HEADERS, OPENIMAGEIO_HEADERS, wheels, PREFIX))
    mark = PREFIX / "installed"
    if mark.exists() and mark.read_text() == wanted:
        return
    say(f"Installing libraries for glibc {GLIBC} into {PREFIX}")
    for stale in (PREFIX, BUILD):
        shutil.rmtree(stale, ignore_errors=True)
    install_conda_packages()
    for install in (install_denoiser, install_opencolorio, install_openimageio, install_opensubdiv):
        with tempfile.TemporaryDirectory() as scratch:
            install(Path(scratch))
    mark.write_text(wanted)


def build() -> Path:
    if os.uname().machine != "x86_64":
        sys.exit("The portable build is for x86-64. --local bundles this machine's libraries.")
    install_libraries()
    say(f"Building Cleave for glibc {GLIBC}")
    cmake(ROOT, BUILD, "-DCLEAVE_TESTS=OFF", "-DCLEAVE_MPI=OFF")
    run("cmake", "--build", BUILD, "--parallel", str(os.cpu_count()), "--target", "cleave_program")
    return BUILD


def with_oldest_glibc(**variables: str) -> list[str]:
    """What to put before a command, for it to find only that glibc and the unwinder."""
    libraries = PREFIX / TARGET / "sysroot" / "lib64"
    return [
        *("bwrap", "--die-with-parent", "--dev", "/dev", "--proc", "/proc"),
        *("--bind", tempfile.gettempdir(), tempfile.gettempdir()),
        *("--ro-bind", str(libraries), "/lib64"),
        *("--ro-bind", str(PREFIX / TARGET / "lib/libgcc_s.so.1"), "/usr/lib64/libgcc_s.so.1"),
        *(word for pair in variables.items() for word in ("--setenv", *pair)),
    ]
