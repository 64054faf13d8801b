"""Build the split kernel with the compilers of AMD's and Intel's GPUs, which need no such GPU.

It prints what each compiler makes of each kernel, and fails if a budget is passed. The compilers
are installed into .venv-drivers when they are first needed."""

import argparse
import os
import runpy
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from compilers import COMPILERS, REFUSED_OPTION, Build, Kernel
from toolchains import ROOT

PROGRAM = Path(os.environ.get("CLEAVE_PROGRAM", ROOT / "build" / "cleave")).resolve()
SCENES = ("textured", "showcase", "viewport", "caustics", "everything")

BUDGETS = {
    "build": "every program builds, in under 30 CPU seconds and 2 GB",
    "waves": "with AMD's LLVM, tracing kernels have 4 waves or more",
    "registers": "with AMD's LLVM, the kernels of a plain material have 128 registers or fewer",
    "scratch": "and at most 256 bytes of scratch beyond the traversal's stack",
    "private": "under Rusticl, no kernel has over 4 KB of private memory",
}
MAX_SECONDS, MAX_MEGABYTES = 30, 2048
MIN_WAVES, MAX_REGISTERS, MAX_SCRATCH, MAX_PRIVATE = 4, 128, 256, 4096
STACK_BYTES = 512  # BVH_STACK_SIZE words.

TRACING = ("trace", "trace_shadow")
# Those that a Principled material with image textures passes through.
PLAIN = (*TRACING, "plan", "camera", "sort", "lamps", "miss", "closures", "scatter", "any_shading")

ROW = "{:<11} {:<9} {:<11} {:>7} {:>5}  {:<17} {:>9} {:>6} {:>7} {:>5} {:>4}  {}"
HEADINGS = ("scene", "compiler", "program", "seconds", "MB", "kernel")


def scene_file(name: str, folder: Path) -> Path:
    if name == "everything":
        sys.path.append(str(ROOT / "bench"))
        bench = runpy.run_path(str(ROOT / "bench" / "scenes.py"))
        return Path(bench["write_scene"](name, folder))
    if name in ("textured", "caustics"):
        return ROOT / "scripts" / f"{name}.xml"
    showcase = ROOT / "examples" / "showcase" / "scene.xml"
    return showcase if name in ("showcase", "viewport") else Path(name)


def dump_programs(scene: str, folder: Path) -> list[Path]:
    """The sources that a GPU would be given, in plain OpenCL. PoCL stands in for it."""
    environment = os.environ | {
        "OCL_ICD_VENDORS": "/etc/OpenCL/vendors/pocl.icd",
        "CLEAVE_BUILDER": "none",
        "CLEAVE_DUMP_KERNELS": str(folder),
        "CLEAVE_OPENCL_OPTIONS": f"{os.environ.get('CLEAVE_OPENCL_OPTIONS', '')} {REFUSED_OPTION}",
        "CLEAVE_PORTABLE": "1",
        "CLEAVE_TUNING": "steps=1M,surface.kernels=2",  # As on these GPUs.
        **({"CLEAVE_KERNEL_FEATURES": "viewport"} if scene == "viewport" else {}),
    }
    flags = ("--device", "opencl", "--kernel", "split", "--samples", "1", "-o", folder / "none.exr")
    command = [PROGRAM, scene_file(scene, folder), *flags, "--width", "64", "--height", "36"]
    done = subprocess.run(list(map(str, command)), env=environment, capture_output=True, text=True)
    sources = sorted(folder.glob("*.cl"))
    if not sources:
        sys.exit(f"{scene} gave no programs:\n{done.stderr}")
    return sources


def passed_by_build(build: Build) -> Iterator[str]:
    if build.failure or build.seconds > MAX_SECONDS or build.megabytes > MAX_MEGABYTES:
        yield "build"


def passed_by_kernel(compiler: str, name: str, kernel: Kernel) -> Iterator[str]:
    scratch = kernel.scratch or 0
    if compiler == "rusticl" and scratch > MAX_PRIVATE:
        yield "private"
    if kernel.waves is not None and name in TRACING and kernel.waves < MIN_WAVES:
        yield "waves"
    if kernel.registers is not None and name in PLAIN:
        if kernel.registers > MAX_REGISTERS:
            yield "registers"
        if scratch > MAX_SCRATCH + (STACK_BYTES if name in TRACING else 0):
            yield "scratch"


def report(scene: str, compiler: str, source: Path, budgets: list[str]) -> int:
    """Print a program's rows, and count the budgets that it passes."""
    build = COMPILERS[compiler](source)
    head = [scene, compiler, source.stem, f"{build.seconds:.1f}", f"{build.megabytes:.0f}"]
    passed = list(passed_by_build(build))
    count = 0
    for kernel in build.kernels or [Kernel("-")]:
        name = kernel.name.removeprefix("stage_")
        passed += passed_by_kernel(compiler, name, kernel)
        over = [budget for budget in passed if budget in budgets]
        figures = ("-" if figure is None else figure for figure in kernel[1:])
        remark = f"OVER: {', '.join(over)} {build.failure}" if over else build.failure
        print(ROW.format(*head, name, *figures, remark).rstrip(), flush=True)
        head, passed, count = [""] * len(head), [], count + len(over)
    return count


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/drivers",
        description=__doc__,
        epilog="budgets:\n" + "\n".join(f"  {name:11}{text}" for name, text in BUDGETS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    about_scenes = f"a file, or one of the default ones: {', '.join(SCENES)}"
    parser.add_argument("scenes", nargs="*", metavar="SCENE", default=SCENES, help=about_scenes)
    parser.add_argument("--compiler", action="append", choices=COMPILERS, help="only these")
    parser.add_argument("--budget", action="append", choices=BUDGETS, help="only these")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    print(ROW.format(*HEADINGS, *Kernel._fields[1:], "").rstrip())
    over = 0
    for scene in arguments.scenes:
        path = Path(scene).absolute()
        label = path.parent.name if path.stem == "scene" else path.stem
        with tempfile.TemporaryDirectory() as folder:
            sources = dump_programs(scene, Path(folder))
            for compiler in arguments.compiler or COMPILERS:
                for source in sources:
                    over += report(label, compiler, source, arguments.budget or list(BUDGETS))
    print(f"{over} over budget")
    return int(over > 0)


if __name__ == "__main__":
    sys.exit(main())
