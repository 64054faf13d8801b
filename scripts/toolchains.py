"""Installs other OpenCL drivers and compilers into .venv-drivers, and runs commands with them.

    toolchains.py DRIVER COMMAND...    DRIVER is intel-cpu or llvmpipe

Debian's packages are unpacked and not installed, since they come from three releases. bubblewrap
puts one release's /usr in place of the machine's for the length of a command."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / ".venv-drivers"
MIRROR = "http://deb.debian.org/debian"
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
LIBRARIES = f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}"
INTEL_CPU_WHEELS = ("intel-opencl-rt==2026.2.1", "intel-cmplr-lib-rt==2026.2.1", "tbb==2023.2.0")


class Toolchain(NamedTuple):
    release: str
    packages: tuple[str, ...]
    architecture: str | None = None  # If it is not this machine's.


TOOLCHAINS = {
    "amd-llvm": Toolchain("trixie", ("clang-17", "rocm-device-libs-17")),
    "mesa": Toolchain("trixie", ("mesa-opencl-icd", "mesa-drm-shim")),
    "intel-22": Toolchain("bookworm", ("intel-opencl-icd",)),
    "intel-24": Toolchain("sid", ("intel-ocloc-legacy", "intel-opencl-icd-legacy")),
    "clang-14": Toolchain("bookworm", ("libclang-common-14-dev",)),
    "mingw": Toolchain("trixie", ("g++-mingw-w64-ucrt64", "libz-mingw-w64-dev")),
    "wine": Toolchain(
        "trixie", ("wine64", "wine", "dash", "coreutils", "libc-bin", "pocl-opencl-icd")
    ),
}


@contextmanager
def private_apt(
    release: str, kind: str = "deb", architecture: str | None = None
) -> Iterator[tuple[list[str], Path]]:
    """An apt-get that knows nothing of this machine's packages, and the folder of its state."""
    with tempfile.TemporaryDirectory() as folder:
        state = Path(folder)
        for part in ("lists", "archives"):
            (state / part / "partial").mkdir(parents=True)
        (state / "status").touch()
        source = f"{kind} [signed-by={KEYRING}] {MIRROR} {release} main\n"
        (state / "sources.list").write_text(source)
        state.chmod(0o755)  # apt downloads as a user of its own.
        settings: dict[str, Path | str] = {
            "Dir::Etc::SourceList": state / "sources.list",
            "Dir::Etc::SourceParts": "-",
            "Dir::State": state,
            "Dir::State::status": state / "status",
            "Dir::Cache": state,
        }
        if architecture:
            settings |= {"APT::Architecture": architecture, "APT::Architectures": architecture}
        apt = ["apt-get", "-qq", *(f"-o{name}={value}" for name, value in settings.items())]
        subprocess.run([*apt, "update"], check=True, stdout=sys.stderr)
        yield apt, state


def unpack_packages(toolchain: Toolchain, root: Path) -> None:
    """With all that they depend on."""
    with private_apt(toolchain.release, architecture=toolchain.architecture) as (apt, state):
        download = ("install", "--download-only", "--yes", "--no-install-recommends")
        subprocess.run([*apt, *download, *toolchain.packages], check=True, stdout=sys.stderr)
        for package in (state / "archives").glob("*.deb"):
            subprocess.run(["dpkg-deb", "--extract", package, root], check=True)
    for name in ("lib", "lib64"):  # Debian 12's packages still have files outside /usr.
        if (root / name).is_dir():
            shutil.copytree(root / name, root / "usr" / name, symlinks=True, dirs_exist_ok=True)
            shutil.rmtree(root / name)


def install(name: str) -> Path:
    """The toolchain's folder. It appears by rename, so one that exists is complete."""
    root = FOLDER / name
    if not root.exists():
        print(f"==> Installing {name} into {root}", file=sys.stderr, flush=True)
        FOLDER.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=FOLDER) as folder:
            draft = Path(folder, name)
            if name == "intel-cpu":
                pip = (sys.executable, "-m", "pip", "install", "--quiet", "--no-deps")
                place = ("--ignore-installed", "--disable-pip-version-check", f"--prefix={draft}")
                subprocess.run([*pip, *place, *INTEL_CPU_WHEELS], check=True, stdout=sys.stderr)
            else:
                unpack_packages(TOOLCHAINS[name], draft)
            draft.rename(root)
    return root


def inside(name: str, **environment: str) -> list[str]:
    """What to put before a command. Libraries that the toolchain lacks are the machine's own."""
    environment["LD_LIBRARY_PATH"] = f"{LIBRARIES}:/run/host"
    return [
        *("bwrap", "--die-with-parent", "--dev-bind", "/", "/", "--tmpfs", "/run"),
        *("--ro-bind", LIBRARIES, "/run/host", "--ro-bind", str(install(name) / "usr"), "/usr"),
        *(word for pair in environment.items() for word in ("--setenv", *pair)),
    ]


def with_rusticl(driver: str, **environment: str) -> list[str]:
    icd = install("mesa") / "etc" / "OpenCL" / "vendors" / "rusticl.icd"
    return inside("mesa", OCL_ICD_VENDORS=str(icd), RUSTICL_ENABLE=driver, **environment)


def with_intel_cpu() -> list[str]:
    libraries = install("intel-cpu") / "lib"
    # Embree would otherwise load the machine's TBB first, which may be too old for this driver.
    preload = f"LD_PRELOAD={libraries / 'libtbb.so.12'}"
    return ["env", preload, f"OCL_ICD_VENDORS={libraries / 'libintelocl.so'}"]


def main() -> None:
    if len(sys.argv) < 3 or sys.argv[1] not in ("intel-cpu", "llvmpipe"):
        sys.exit(__doc__)
    prefix = with_intel_cpu() if sys.argv[1] == "intel-cpu" else with_rusticl("llvmpipe")
    os.execvp(prefix[0], [*prefix, *sys.argv[2:]])


if __name__ == "__main__":
    main()
