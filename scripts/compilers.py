"""Builds a dumped OpenCL program with a GPU's compiler, and reads what it made of each kernel."""

import os
import re
import resource
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import toolchains

CPU_SECONDS_LIMIT = 90  # A build is stopped there.
REFUSED_OPTION = "-no-such-option"  # Programs are dumped before they are built, so none need be.


class Kernel(NamedTuple):
    """None is what the compiler does not tell."""

    name: str
    registers: int | None = None
    spills: int | None = None  # Vector registers.
    scratch: int | None = None  # Bytes a work-item.
    waves: int | None = None  # Of the 10 that a GCN SIMD can hold.
    simd: int | None = None


@dataclass
class Build:
    seconds: float  # Of CPU.
    megabytes: float
    failure: str
    output: str
    kernels: list[Kernel]


def options_of(source: Path, *added: str) -> list[str]:
    """Those of the dump, and those that src/device/opencl adds for such a GPU."""
    with source.open() as text:
        dumped = [word for word in text.readline().split()[1:] if word != REFUSED_OPTION]
    return [*dumped, "-DGROUP_SIZE=256", *added]


def measure(command: list[str], folder: Path) -> Build:
    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS_LIMIT, CPU_SECONDS_LIMIT))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    with (folder / "log").open("w+", errors="replace") as log:
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log, preexec_fn=limit)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        log.seek(0)
        output = log.read()
    seconds = usage.ru_utime + usage.ru_stime
    failure = ""
    if process.returncode:
        errors = [line for line in output.splitlines() if "error" in line.lower()]
        late = seconds > 0.9 * CPU_SECONDS_LIMIT
        failure = "stopped" if late else errors[-1][:200] if errors else "crashed"
    return Build(seconds, usage.ru_maxrss / 1024, failure, output, [])


def number_after(label: str, text: str) -> int | None:
    found = re.search(rf"{label}:\s*(\d+)", text)
    return int(found[1]) if found else None


def amd_llvm(processor: str, source: Path) -> Build:
    libraries = "--rocm-device-lib-path=/usr/lib/llvm-17/lib/clang/17/amdgcn/bitcode"
    clang = ("clang-17", "-x", "cl", "-target", "amdgcn-amd-amdhsa", f"-mcpu={processor}", "-O3")
    options = options_of(source, "-DUSE_GCN_MATH", "-DUSE_INT64_ATOMICS")
    command = [*clang, libraries, *options, "-S", str(source), "-o", "out.s"]
    build = measure([*toolchains.inside("amd-llvm"), *command], source.parent)
    text = "" if build.failure else (source.parent / "out.s").read_text()
    for name, facts in re.findall(r"\.amdhsa_kernel (\w+)(.*?; Occupancy: \d+)", text, re.S):
        metadata = text[text.index(f" {name}.kd\n") :]
        build.kernels.append(
            Kernel(
                name,
                registers=number_after("NumVgprs", facts),
                spills=number_after("vgpr_spill_count", metadata),
                scratch=number_after("ScratchSize", facts),
                waves=number_after("Occupancy", facts),
            )
        )
    return build


def rusticl(processor: str, source: Path) -> Build:
    """Mesa's shim stands for the GPU: the driver compiles for real and executes nothing."""
    tool = source.parent / "build_program"
    if not tool.exists():
        code = Path(__file__).with_name("build_program.c")
        subprocess.run(["clang", code, "-l:libOpenCL.so.1", "-o", tool], check=True)
    prefix = toolchains.with_rusticl(
        "radeonsi",
        AMDGPU_GPU_ID=processor,
        LD_PRELOAD="libamdgpu_noop_drm_shim.so",
        MESA_SHADER_CACHE_DISABLE="true",
    )
    options = " ".join(options_of(source, "-DUSE_GCN_MATH", "-DFOR_MESA"))
    build = measure([*prefix, str(tool), str(source), options], source.parent)
    sizes = re.findall(r"^kernel (\w+) private (\d+)", build.output, re.M)
    build.kernels = [Kernel(name, scratch=int(size)) for name, size in sizes]
    return build


def intel(toolchain: str, source: Path) -> Build:
    ocloc = next((toolchains.install(toolchain) / "usr" / "bin").glob("ocloc*")).name
    options = " ".join(options_of(source, "-DUSE_INT64_ATOMICS", "-DFOR_INTEL_GPU"))
    output = ("--format", "zebin", "-output", "out", "-output_no_suffix")
    command = [ocloc, "compile", "-device", "skl", "-file", str(source), "-options", options]
    for earlier in source.parent.glob("out*"):
        earlier.unlink()
    build = measure([*toolchains.inside(toolchain), *command, *output], source.parent)
    binaries = [path for path in source.parent.glob("out*") if path.suffix in ("", ".bin")]
    text = binaries[0].read_text(errors="replace") if binaries else ""
    for entry in re.split(r"^  - name: +", text, flags=re.M)[1:]:
        name, simd = entry.split()[0], number_after("simd_size", entry)
        sizes = re.findall(r"usage: +\w+_space\s+size: +(\d+)", entry)
        if simd and not name.startswith("Intel_"):
            build.kernels.append(Kernel(name, scratch=sum(map(int, sizes)) // simd, simd=simd))
    return build


COMPILERS: dict[str, Callable[[Path], Build]] = {
    "gfx803": partial(amd_llvm, "gfx803"),
    "gfx900": partial(amd_llvm, "gfx900"),
    "rusticl": partial(rusticl, "polaris10"),
    "intel-22": partial(intel, "intel-22"),
    "intel-24": partial(intel, "intel-24"),
}
