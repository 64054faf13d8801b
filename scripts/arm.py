"""Cross-builds Cleave for 64-bit Arm into build-arm, against Debian 12's libraries, and holds its
pictures under qemu to those of build/cleave."""

import argparse
import os
import shlex
import subprocess
import sys
from pathlib import Path

import toolchains
from toolchains import ROOT

TARGET = "aarch64-linux-gnu"
BUILD = ROOT / "build-arm"
# Their bridges hold nothing that depends on the processor, and they bring a gigabyte of packages.
LEFT_OUT = {"libopencolorio-dev", "libopenimageio-dev", "libopenvdb-dev"}
SCENES = sorted(path.stem for path in (ROOT / "tests" / "conformance").glob("*.xml"))


def install_sysroot(libraries: list[str]) -> Path:
    packages = (*sorted(set(libraries) - LEFT_OUT), "libstdc++-12-dev")
    toolchains.TOOLCHAINS["arm"] = toolchains.Toolchain("bookworm", packages, "arm64")
    root = toolchains.install("arm")
    if not (root / "lib").exists():
        (root / "lib").symlink_to("usr/lib")
    for link in root.glob(f"usr/lib/{TARGET}/*.so"):
        if link.is_symlink() and (target := link.readlink()).is_absolute():
            link.unlink()
            link.symlink_to(os.path.relpath(root / target.relative_to("/"), link.parent))
    return root


def build(root: Path) -> None:
    settings = {
        "SYSTEM_NAME": "Linux",
        "SYSTEM_PROCESSOR": "aarch64",
        "C_COMPILER_TARGET": TARGET,
        "SYSROOT": root,
        **{f"FIND_ROOT_PATH_MODE_{kind}": "ONLY" for kind in ("INCLUDE", "LIBRARY")},
        **{f"{kind}_LINKER_FLAGS": "-fuse-ld=lld" for kind in ("EXE", "MODULE", "SHARED")},
    }
    packages = {
        "PKG_CONFIG_SYSROOT_DIR": str(root),
        "PKG_CONFIG_LIBDIR": f"{root}/usr/lib/{TARGET}/pkgconfig:{root}/usr/share/pkgconfig",
    }
    options = ("-GNinja", "--log-level=WARNING", "-DCLEAVE_TESTS=OFF", "-DCLEAVE_WERROR=ON")
    defines = (f"-DCMAKE_{name}={value}" for name, value in settings.items())
    configure = ["cmake", "-S", str(ROOT), "-B", str(BUILD), *options, *defines]
    subprocess.run(configure, env=os.environ | packages, check=True)
    subprocess.run(["ninja", "-C", BUILD, f"-j{os.cpu_count()}", "cleave_program"], check=True)


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/arm", description=__doc__)
    parser.add_argument(
        "scenes", nargs="*", default=SCENES[::4], help="of tests/conformance (every fourth)"
    )
    parser.add_argument("--libraries", nargs="+", required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    root = install_sysroot(arguments.libraries)
    build(root)
    launcher = BUILD / "cleave-under-qemu"
    qemu = shlex.join(
        ["qemu-aarch64", "-cpu", "cortex-a72", "-L", str(root), str(BUILD / "cleave")]
    )
    launcher.write_text(f'#!/bin/sh\nexec {qemu} "$@"\n')
    launcher.chmod(0o755)
    variables = {"CLEAVE_ARM_PROGRAM": str(launcher), "CLEAVE_SCENES": " ".join(arguments.scenes)}
    pytest = [sys.executable, "-m", "pytest", "-q", "tests/system/arm"]
    return subprocess.call(pytest, env=os.environ | variables)


if __name__ == "__main__":
    sys.exit(main())
