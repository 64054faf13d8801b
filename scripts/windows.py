"""Cross-builds Cleave for Windows x64: a zip of the program and the library, the Blender
extension, and the Python wheel. None needs anything but Windows 10 or later."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import archives
import windows_libraries
import wine
from portable import say
from toolchains import ROOT

BUILD = ROOT / "build-windows"
DIST = ROOT / "dist"
# Every Windows since version 10 has these.
SYSTEM_LIBRARY = re.compile(r"(api-ms-win-crt-.*|advapi32|kernel32|shell32|user32)\.dll", re.I)


def build(*targets: str) -> None:
    if not (BUILD / "build.ninja").exists():
        toolchain = ("--toolchain", str(ROOT / "cmake" / "MinGW.cmake"))
        options = ("-GNinja", "-DCLEAVE_TESTS=ON", "--log-level=WARNING")
        subprocess.run(["cmake", "-S", ROOT, "-B", BUILD, *toolchain, *options], check=True)
    subprocess.run(["ninja", "-C", BUILD, f"-j{os.cpu_count()}", *targets], check=True)


def check_imports(folder: Path) -> None:
    for binary in folder.iterdir():
        headers = subprocess.check_output(["llvm-objdump", "-p", binary], text=True)
        for name in re.findall(r"DLL Name: (\S+)", headers):
            if not SYSTEM_LIBRARY.fullmatch(name) and not (folder / name).exists():
                sys.exit(f"{binary.name} needs {name}, which Windows does not have")


def package() -> wine.Files:
    DIST.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as stage:
        root = Path(stage, f"cleave-{archives.VERSION}-windows-x64")
        install = ("cmake", "--install", str(BUILD), "--strip", "--prefix", str(root))
        subprocess.run(install, check=True, stdout=subprocess.DEVNULL)
        only_for_tests = shutil.ignore_patterns("cmocka*")
        shutil.copytree(windows_libraries.NOTICES, root / "licenses", ignore=only_for_tests)
        shutil.copy(ROOT / "LICENSE", root)
        check_imports(root / "bin")
        return wine.Files(
            program=archives.publish(archives.zipped(root), DIST),
            extension=archives.publish(archives.addon(root, "windows-x64"), DIST),
            wheel=archives.publish(archives.wheel(root, "win_amd64"), DIST),
        )


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/windows", description=__doc__)
    parser.add_argument(
        "--test",
        nargs="*",
        choices=wine.PARTS,
        metavar="PART",
        help=f"then test them under Wine: all of {', '.join(wine.PARTS)}, or those named",
    )
    parser.add_argument("--sample", action="store_true", help="test only every eighth scene")
    options = parser.parse_args()
    windows_libraries.install()
    say("Building Cleave for Windows")
    build("cleave_program")
    files = package()
    if options.test is None:
        return 0
    parts = options.test or list(wine.PARTS)
    if "unit" in parts:
        build("unit_tests")
    failed = wine.run_tests(parts, BUILD, files, options.sample)
    say(f"Failed under Wine: {', '.join(failed)}" if failed else "All passed under Wine")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
