"""Run Cleave's linters and tests. With no PART, run them all."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import toolchains
from toolchains import ROOT

CORES = len(os.sched_getaffinity(0))
SOURCE_FOLDERS = ("bench", "blender", "examples", "include", "scripts", "src", "tests", "tools")
BINDINGS = "bindings/python"
SHELL_SCRIPTS = (
    ".ci/run",
    "scripts/arm",
    "scripts/blender-addon",
    "scripts/blender-window",
    "scripts/bundle",
    "scripts/common.sh",
    "scripts/demo",
    "scripts/denoiser",
    "scripts/drivers",
    "scripts/release",
    "packaging/completion.bash",
    "scripts/test",
    "scripts/windows",
)
PYTHON = (sys.executable, "-m")

# Versions disagree on layout and findings, so requirements.txt pins these.
CLANG_FORMAT = str(Path(sys.executable).with_name("clang-format"))
CLANG_TIDY = str(Path(sys.executable).with_name("clang-tidy"))
CLANG_HEADERS = Path("usr/lib/llvm-14/lib/clang/14.0.6")

# What src/device/opencl/variant.c defines for a kernel that has everything.
KERNEL_MACROS = (
    "-DFEATURES=(~0UL)",
    *(
        f"-D{mode}_OPS_{word}=(~0UL)"
        for mode in ("SURFACE", "OPACITY", "VOLUME")
        for word in (0, 1)
    ),
    *("-DSPARE_FEATURES=1", "-DLARGE_PROGRAM=1", "-DSTATE_FEATURES=(~0UL)", "-DLAYOUT_AOS=0"),
    *("-DMAX_LOBES=16", "-DHAS_BUDGET=1", "-DSTACK_SLOTS=64"),
)


class Result(NamedTuple):
    name: str
    outcome: str  # "passed", "failed" or "skipped"


Results = Iterator[Result]


def sources(*suffixes: str) -> list[str]:
    paths = (path for folder in SOURCE_FOLDERS for path in Path(folder).rglob("*"))
    return sorted(str(path) for path in paths if path.suffix in suffixes)


def check(name: str, *command: str) -> Result:
    """Run one command, and show its output only if it fails."""
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        print(f"--- {name}\n{done.stdout}{done.stderr}", flush=True)
    return Result(name, "failed" if done.returncode else "passed")


def configure(folder: str, *options: str) -> Result:
    generator = () if Path(folder, "CMakeCache.txt").exists() else ("-G", "Ninja")
    ours = ("-DCLEAVE_TESTS=ON", "-DCLEAVE_WERROR=ON")
    command = ("cmake", "-B", folder, *generator, *ours, *options)
    return check(f"configure {folder}", *command)


def after_build(folder: str, options: tuple[str, ...], *suites: Results) -> Results:
    """Run the suites only on a complete build, so that none tests a stale program."""
    result = configure(folder, *options)
    if result.outcome == "passed":
        result = check(f"build {folder}", "cmake", "--build", folder, "--parallel", str(CORES))
    if result.outcome == "failed":
        yield result
        return
    for suite in suites:
        yield from suite


def run_suite(name: str, command: list[str], report_flag: str, **environment: str) -> Results:
    """Run a test runner, and give the results in its JUnit report."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.xml")
        done = subprocess.run([*command, report_flag, str(report)], env=os.environ | environment)
        cases = list(ElementTree.parse(report).iter("testcase")) if report.exists() else []
    any_failed = False
    for case in cases:
        tags = {child.tag for child in case}
        failed = bool(tags & {"failure", "error"})
        any_failed |= failed
        outcome = "failed" if failed else "skipped" if "skipped" in tags else "passed"
        yield Result(f"{name}: {case.get('name')}", outcome)
    if not cases or (done.returncode and not any_failed):
        yield Result(name, "failed")


def ctest(folder: str) -> Results:
    command = ["ctest", "--test-dir", folder, "--output-on-failure", "--parallel", str(CORES)]
    return run_suite(f"ctest {folder}", [*command, "--timeout", "900"], "--output-junit")


def pytest(folder: str, marks: str) -> Results:
    command = [*PYTHON, "pytest", "-q", "-m", marks, "-n", str(min(CORES, 4)), "--dist=loadgroup"]
    program = str(ROOT / folder / "cleave")
    return run_suite(f"pytest {folder}", command, "--junit-xml", CLEAVE_PROGRAM=program)


def clang_headers() -> Path:
    """clang-tidy's wheel lacks the compiler's own headers, and it cannot read a later clang's."""
    installed = "/" / CLANG_HEADERS
    return installed if installed.is_dir() else toolchains.install("clang-14") / CLANG_HEADERS


def lint_commands() -> Iterator[tuple[str, ...]]:
    yield (
        "mypy",
        *PYTHON,
        "mypy",
        *(p for p in sources(".py") if not Path(p).name.startswith("test_")),
    )
    # Apart from the rest, since the add-on's package is named cleave too.
    yield "mypy bindings", *PYTHON, "mypy", "--strict", "--cache-dir=.mypy_cache/bindings", BINDINGS
    yield "ruff check", *PYTHON, "ruff", "check"
    yield "ruff format", *PYTHON, "ruff", "format", "--diff", BINDINGS, *sources(".py")
    yield "structure", sys.executable, "scripts/structure.py"
    yield "shellcheck", "shellcheck", *SHELL_SCRIPTS
    yield (
        "clang-format",
        CLANG_FORMAT,
        "--dry-run",
        "--Werror",
        *sources(".c", ".cl", ".cpp", ".h"),
    )
    opencl = ("clang", "-x", "cl", "-cl-std=CL1.2", "-Isrc", "-fsyntax-only", "-Wall", "-Werror")
    for source in sources(".cl"):
        yield f"OpenCL syntax {source}", *opencl, "-Wno-unused-function", *KERNEL_MACROS, source
    entries = json.loads(Path("build/compile_commands.json").read_text())
    compiled = {Path(entry["file"]).resolve() for entry in entries}
    tidy = (CLANG_TIDY, "-p", "build", "--quiet", f"--extra-arg=-resource-dir={clang_headers()}")
    for source in sources(".c", ".cpp"):
        if ROOT / source in compiled:
            yield f"clang-tidy {source}", *tidy, source


def run_linters() -> Results:
    with ThreadPoolExecutor(CORES) as pool:
        yield from pool.map(lambda command: check(*command), lint_commands())


def lint() -> Results:
    """clang-format, clang-tidy, OpenCL C syntax, ruff, mypy, shellcheck and the structure"""
    return after_build("build", (), run_linters())


def unit() -> Results:
    """the unit tests in tests/unit, through CTest"""
    return after_build("build", (), ctest("build"))


def system() -> Results:
    """the program's tests in tests/system that need no OpenCL device"""
    return after_build("build", (), pytest("build", "not opencl"))


def opencl() -> Results:
    """the program's tests on OpenCL, split kernel and megakernel"""
    return after_build("build", (), pytest("build", "opencl"))


def check_budgets() -> Results:
    compilers = (f"--compiler={name}" for name in ("gfx803", "rusticl", "intel-24"))
    yield check("budgets", sys.executable, "scripts/budgets.py", "textured", *compilers)


def drivers() -> Results:
    """the quick part of scripts/drivers: a plain scene's kernels on AMD's and Intel's compilers"""
    return after_build("build", (), check_budgets())


def compile_for_other_systems() -> Results:
    for name in ("windows", "macos"):
        yield check(f"compile for {name}", sys.executable, "scripts/portability.py", name)


def portable() -> Results:
    """that the program and the library compile for Windows and macOS"""
    return after_build("build", (), compile_for_other_systems())


def sanitize() -> Results:
    """the unit tests and some renders under the address and undefined-behaviour sanitizers"""
    folder = "build-sanitize"
    options = ("-DCLEAVE_SANITIZE=ON", "-DCMAKE_BUILD_TYPE=None", "-DCMAKE_C_FLAGS=-O1")
    return after_build(folder, options, ctest(folder), pytest(folder, "sanitize and not opencl"))


PARTS: dict[str, Callable[[], Results]] = {
    part.__name__: part for part in (lint, unit, system, opencl, drivers, portable, sanitize)
}


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="scripts/test",
        description=__doc__,
        epilog="\n".join(f"  {name:10}{part.__doc__}" for name, part in PARTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help="one of those below")
    names = parser.parse_args().parts or list(PARTS)
    if unknown := set(names) - set(PARTS):
        parser.error(f"no part is named {min(unknown)}; choose from {', '.join(PARTS)}")
    os.chdir(ROOT)
    results: list[Result] = []
    for name in names:
        print(f"==> {name}: {PARTS[name].__doc__}", flush=True)
        start = time.monotonic()
        results += PARTS[name]()
        print(f"==> {name} took {time.monotonic() - start:.0f} s", flush=True)
    for result in results:
        if result.outcome != "passed":
            print(f"{result.outcome.upper()} {result.name}")
    outcomes = [result.outcome for result in results]
    print(f"{outcomes.count('passed')} passed, {outcomes.count('failed')} failed")
    return int("failed" in outcomes)


if __name__ == "__main__":
    sys.exit(main())
