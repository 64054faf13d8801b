"""Makes cleave-VERSION-linux-ARCH.tar.xz: the program and its libraries, to run from anywhere."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import archives
import elf
import portable
from portable import run, say
from toolchains import ROOT

# A process can have only one of each of these, so they are the machine's.
RUNTIME = re.compile(r"ld-linux.*|lib(c|m|dl|rt|mvec|pthread|resolv|util|gcc_s)\.so.*")
# Only the denoiser's modules for GPUs need these, and it passes over one that does not load.
GPU_DRIVER = re.compile(r"lib(cuda|amdhip64)\.so.*")
# The versions of the runtime that Rocky Linux 8 has.
NEWEST_ALLOWED = {"GLIBC": tuple(map(int, portable.GLIBC.split("."))), "GCC": (7, 0, 0)}


def is_the_machines(name: str) -> bool:
    return bool(RUNTIME.fullmatch(name) or GPU_DRIVER.fullmatch(name))


def needs_a_gpu(library: Path) -> bool:
    return any(map(GPU_DRIVER.fullmatch, elf.needed(library)))


def bridges(build: Path) -> list[Path]:
    lists = "".join(path.read_text() for path in ROOT.glob("src/**/CMakeLists.txt"))
    modules = [build / f"libcleave-{name}.so" for name in re.findall(r"add_bridge\((\S+)", lists)]
    if missing := [module.name for module in modules if not module.exists()]:
        sys.exit(f"The build found no library for {', '.join(missing)}. --small does without.")
    return modules


def opened_by_name(build: Path, libraries: Path | None, small: bool) -> list[Path]:
    """The libraries that are opened at run time, and must therefore keep their names."""
    cache = (build / "CMakeCache.txt").read_text()
    folder, major = (
        re.findall(rf"^ASSIMP_{key}:INTERNAL=({value})", cache, re.M)[0]
        for key, value in (("LIBDIR", ".*"), ("VERSION", r"\d+"))
    )
    files = [build / "libcleave.so.0", Path(folder, f"libassimp.so.{major}")]
    if not small:
        files += bridges(build)
    if libraries and not small:
        files += [libraries / "libOpenImageDenoise.so.2"]
        files += libraries.glob("libOpenImageDenoise_device_*")
    return files


def debian_licences(libraries: list[Path]) -> dict[str, Path]:
    patterns = (f"*/{library.name}" for library in libraries)
    # The search fails for Cleave's own, which no package holds.
    found = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True)
    packages = {line.split(":")[0] for line in found.stdout.splitlines()}
    return {name: Path("/usr/share/doc", name, "copyright") for name in packages}


def gather(root: Path, build: Path, is_portable: bool, small: bool) -> None:
    """Each library gets a name of its own, since the loader keeps one library of a name, and the
    machine's GPU driver, or another module in Python, needs the machine's version of it."""
    libraries = portable.PREFIX / "lib" if is_portable else None
    named = opened_by_name(build, libraries, small)
    linked = {
        name: path
        for file in named
        if not needs_a_gpu(file)  # Its driver's own libraries are not ours to ship.
        for name, path in elf.dependencies(file, libraries).items()
        if not is_the_machines(name)
        and name not in (each.name for each in named)
        # A machine with this one's glibc has its C++ runtime too.
        and (is_portable or not name.startswith("libstdc++"))
    }
    new_names = {name: name.replace(".so", "-cleave.so", 1) for name in linked}
    copies = {root / "bin" / "cleave": build / "cleave"}
    copies |= {root / "lib" / file.name: file for file in named}
    copies |= {root / "lib" / new_names[name]: path for name, path in linked.items()}
    for copy, source in copies.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, copy)
        copy.chmod(0o755)
        run("strip", "--strip-unneeded", "--no-merge-notes", copy)
        if copy.name.startswith("libstdc++"):
            elf.weaken_unique_symbols(copy)
        elf.relink(copy, new_names)

    foreign = [source for source in copies.values() if source.parent != build]
    licences = portable.licences_of(foreign) if is_portable else debian_licences(foreign)
    (root / "licenses").mkdir()
    for package, texts in licences.items():
        if texts.exists():
            run("cp", "-rL", texts, root / "licenses" / package)
        else:
            say(f"No licence text was found for {package}")
    shutil.copy(ROOT / "LICENSE", root)
    for folder, place in (("blender", "share/cleave"), ("examples/showcase", ".")):
        shutil.copytree(ROOT / folder, root / place / folder, ignore=archives.NOT_SOURCE)


def too_new(root: Path) -> list[str]:
    """What would stop the files from loading on a machine with the oldest glibc."""
    problems = []
    ours = {library.name for library in root.glob("lib/*")}
    for file in sorted([*root.glob("bin/*"), *root.glob("lib/*")]):
        for family, version in elf.newest_versions(file).items():
            if version > NEWEST_ALLOWED.get(family, version):
                problems.append(f"{file.name} needs {family}_{'.'.join(map(str, version))}")
        for name in elf.needed(file):
            if name not in ours and not is_the_machines(name):
                problems.append(f"{file.name} needs {name}")
    return problems


def check_on_the_oldest_glibc(root: Path) -> None:
    """Reads what each file asks for, and then has that glibc's own loader bind every symbol."""
    if problems := too_new(root):
        sys.exit("\n".join([f"The bundle would not run on glibc {portable.GLIBC}:", *problems]))
    scene = root / "examples" / "showcase" / "scene.xml"
    tiny = ("--width=16", "--height=16", "--samples=1", "--device=cpu", "--quiet")
    modules = " ".join(file.name for file in root.glob("lib/*") if not needs_a_gpu(file))
    old = portable.with_oldest_glibc(LD_BIND_NOW="1", LD_PRELOAD=modules)
    with tempfile.TemporaryDirectory() as folder:
        run(*old, root / "bin" / "cleave", scene, *tiny, "--output", Path(folder, "check.png"))
    say(f"Nothing needs more than glibc {portable.GLIBC}, and the program renders with that")


def local_build() -> Path:
    run(
        "bash",
        "-c",
        "source scripts/common.sh && install_packages build && build_program",
        cwd=ROOT,
    )
    return ROOT / "build"


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bundle", description=__doc__)
    add = parser.add_argument
    add("folder", nargs="?", type=Path, default=ROOT / "dist", help="where the files go (dist)")
    add("--small", action="store_true", help="without the denoiser and the bridges' libraries")
    add("--local", action="store_true", help="from build/, for systems as new as this one")
    add("--addon", action="store_true", help="also make the Blender extension")
    add("--wheel", action="store_true", help="also make the Python wheel")
    arguments = parser.parse_args()
    folder = arguments.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)

    build = local_build() if arguments.local else portable.build()
    machine = os.uname().machine
    name = f"cleave-{archives.VERSION}-linux-{machine}{'-small' * arguments.small}"
    with tempfile.TemporaryDirectory() as stage:
        root = Path(stage, name)
        say("Gathering the libraries")
        gather(root, build, not arguments.local, arguments.small)
        if not arguments.local:
            check_on_the_oldest_glibc(root)
        archives.publish(archives.tar(root), folder)
        if arguments.addon:
            archives.publish(archives.addon(root, f"linux-{machine}"), folder)
        if arguments.wheel:
            system = "linux" if arguments.local else f"manylinux_{portable.GLIBC.replace('.', '_')}"
            archives.publish(archives.wheel(root, f"{system}_{machine}"), folder)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as failure:
        sys.exit(f"{failure.cmd[0]} failed with status {failure.returncode}")
