"""Reads and edits ELF programs and libraries, so that a set of them runs from any folder."""

import re
import subprocess
from pathlib import Path

SYMBOL_BYTES, INFO_OFFSET, STB_WEAK = 24, 4, 2  # Of an Elf64_Sym and its st_info.


def output(*command: str | Path) -> str:
    untranslated = ("env", "LC_ALL=C", *command)
    return subprocess.run(untranslated, stdout=subprocess.PIPE, text=True, check=True).stdout


def needed(file: Path) -> list[str]:
    return re.findall(r"NEEDED +(\S+)", output("objdump", "--private-headers", file))


def newest_versions(file: Path) -> dict[str, tuple[int, ...]]:
    """What it asks of other libraries, such as {"GLIBC": (2, 28)}."""
    references = output("objdump", "--private-headers", file).partition("Version References:")[2]
    # glibc 2.36 has this version for packed relocations, under a name without a number.
    references = references.replace("GLIBC_ABI_DT_RELR", "GLIBC_2.36")
    newest: dict[str, tuple[int, ...]] = {}
    for family, number in re.findall(r" (\w+)_([\d.]+)$", references, re.M):
        newest[family] = max(newest.get(family, ()), tuple(map(int, number.split("."))))
    return newest


def dependencies(file: Path, folder: Path | None) -> dict[str, Path]:
    """All that the loader finds for it, by name, if it looks in `folder` first."""
    lines = output(f"LD_LIBRARY_PATH={folder or ''}", "ldd", file)
    return {name: Path(path) for name, path in re.findall(r"(\S+) => (.+) \(0x", lines)}


def relink(file: Path, new_names: dict[str, str]) -> None:
    """Makes it ask for libraries by their new names, in the folder lib beside its own."""
    for name in new_names.keys() & needed(file):
        output("patchelf", "--replace-needed", name, new_names[name], file)
    if file.name in new_names.values():
        output("patchelf", "--set-soname", file.name, file)
    output("patchelf", "--set-rpath", "$ORIGIN/../lib", file)


def weaken_unique_symbols(library: Path) -> None:
    """The loader keeps one definition of a GNU_UNIQUE symbol for the whole process, even among
    libraries that were opened apart. Two copies of libstdc++ would then share the numbers of some
    locale facets but not the counter that gives them out, so that two facets could get one."""
    listing = output("readelf", "--wide", "--sections", "--dyn-syms", library)
    (table,) = re.findall(r"\.dynsym +DYNSYM +\w+ (\w+)", listing)
    data = bytearray(library.read_bytes())
    for index in re.findall(r"^ *(\d+): +\w+ +\w+ +\w+ +UNIQUE ", listing, re.M):
        info = int(table, 16) + int(index) * SYMBOL_BYTES + INFO_OFFSET
        data[info] = STB_WEAK << 4 | data[info] & 0xF
    library.write_bytes(data)
