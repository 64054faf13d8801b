"""Check the structure of Cleave's source: no circles of includes, no two types of one name, a
first comment in every file, and nothing of one system outside the system layer."""

import argparse
import ast
import os
import re
import sys
from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
C_SUFFIXES = (".c", ".cl", ".cpp", ".h")

COMMENT_OR_LITERAL = re.compile(r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""", re.S)
INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">]+)[">]', re.M)
DIRECTIVE = re.compile(r"^[ \t]*#(?:\\\n|[^\n])*", re.M)
ATTRIBUTE = re.compile(r"__attribute__\s*\(\((?:[^()]|\([^()]*\))*\)\)")
MACRO_TYPE = re.compile(r"^\s*[A-Z_]+\([^()]*\)")  # Such as ARRAY(float).

# What compiles on another system but goes wrong there: Windows has a 32-bit long, 260 for PATH_MAX,
# and no UTF-8 in the C library's paths.
UNPORTABLE = re.compile(
    r"<(?:sys/\w+|dirent|dlfcn|fcntl|unistd|windows)\.h>|\b(?:_WIN32|__APPLE__|PATH_MAX)\b"
    r"|(?<![\w.>])(?:fopen|pthread_create|remove|rename)\(|(?<!long )\blong\b(?! long)"
)
KNOW_THE_SYSTEM = ("base/machine.c", "base/posix", "base/system.h", "base/windows")
# OpenCL's own long, and a tool of the build.
EXEMPT = ("kernel/data/scalars.h", "tables")

# For each node, the nodes that it includes, each with one #include as evidence.
Graph = dict[str, dict[str, str]]


def files_under(folder: Path, *suffixes: str) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix in suffixes)


def without_comments(path: Path) -> str:
    text = path.read_text(encoding="utf-8")
    return COMMENT_OR_LITERAL.sub(lambda match: " " if match[0][0] == "/" else match[0], text)


def includes(source: Path) -> Iterator[tuple[Path, Path]]:
    """Every file and each that it includes, both relative to `source`."""
    for path in files_under(source, *C_SUFFIXES):
        for name in INCLUDE.findall(without_comments(path)):
            for folder in (path.parent, source):
                target = Path(os.path.normpath(folder / name))
                if target.is_file() and target.is_relative_to(source):
                    yield path.relative_to(source), target.relative_to(source)
                    break


def module_parts(path: Path) -> list[str]:
    """The folders above a file, and then its module: x.c and x.h are one, and x.cl another."""
    module = path.name if path.suffix == ".cl" else path.stem
    return [*(f"{folder}/" for folder in path.parent.parts), module]


def include_graph(source: Path) -> Graph:
    """Each include ties the two entries, folders or modules, of the lowest folder that holds both
    files. A circle of modules then shows as a circle of entries of one folder, as does a circle
    that exists only between whole folders."""
    graph: Graph = defaultdict(dict)
    for user, used in includes(source):
        above = "src/"
        for ours, theirs in zip(module_parts(user), module_parts(used), strict=False):
            if ours != theirs:
                graph[above + ours].setdefault(above + theirs, f"{user} includes {used}")
                break
            above += ours
    return dict(graph)


def shortest_circle(graph: Graph, start: str) -> list[str]:
    """The nodes from `start` back to it, or none."""
    routes = deque([[start]])
    seen = set()
    while routes:
        route = routes.popleft()
        for node in graph.get(route[-1], {}):
            if node == start:
                return [*route, node]
            if node not in seen:
                seen.add(node)
                routes.append([*route, node])
    return []


def circles(source: Path) -> Iterator[str]:
    graph = include_graph(source)
    reported: set[str] = set()
    for start in sorted(graph):
        if start not in reported and (circle := shortest_circle(graph, start)):
            reported.update(circle)
            steps = "".join(f"\n    {graph[a][b]}" for a, b in pairwise(circle))
            yield f"a circle of includes: {' -> '.join(circle)}{steps}"


def declarations_after_typedef(code: str) -> Iterator[str]:
    """What stands between each `typedef` and its semicolon, less anything in braces."""
    for keyword in re.finditer(r"\btypedef\b", code):
        depth = 0
        outside = []
        for index in range(keyword.end(), len(code)):
            letter = code[index]
            if letter == ";" and not depth:
                break
            depth += (letter == "{") - (letter == "}")
            outside.append(" " if depth or letter == "}" else letter)
        yield "".join(outside)


def type_names(path: Path) -> set[str]:
    code = DIRECTIVE.sub("", COMMENT_OR_LITERAL.sub(" ", path.read_text(encoding="utf-8")))
    names = set()
    for declaration in declarations_after_typedef(ATTRIBUTE.sub(" ", code)):
        plain = re.sub(r"\[[^]]*\]", "", MACRO_TYPE.sub("type ", declaration))
        if function := re.match(r"[^(]*\(\s*\*\s*(\w+)\s*\)\s*\(|[^(]*?(\w+)\s*\(", plain):
            names.add(function[1] or function[2])
        else:
            names.update(re.findall(r"(\w+)\s*(?:,|$)", plain))
    return names


def namesakes(source: Path) -> Iterator[str]:
    """One file may define a name twice, as it does for the branches of an #if."""
    homes = defaultdict(list)
    for path in files_under(source, *C_SUFFIXES):
        for name in type_names(path):
            homes[name].append(str(path.relative_to(source.parent)))
    for name, paths in sorted(homes.items()):
        if len(paths) > 1:
            yield f"the type {name} is defined more than once: {', '.join(paths)}"


def has_first_comment(path: Path) -> bool:
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".py":
        return bool(ast.get_docstring(ast.parse(text, path)))
    first = COMMENT_OR_LITERAL.match(text)
    return bool(first and first[0][0] == "/" and re.search(r"\w", first[0]))


def missing_comments(root: Path) -> Iterator[str]:
    for folder in ("src", "blender", "bindings"):
        for path in files_under(root / folder, *C_SUFFIXES, ".py"):
            if not has_first_comment(path):
                yield f"{path.relative_to(root)}: start it with a comment that says what it is for"


def unportable(source: Path) -> Iterator[str]:
    for path in files_under(source, ".c", ".h"):
        name = path.relative_to(source).as_posix()
        code = COMMENT_OR_LITERAL.sub(" ", path.read_text(encoding="utf-8"))
        if not name.startswith(KNOW_THE_SYSTEM + EXEMPT):
            for word in sorted(set(UNPORTABLE.findall(code))):
                yield f"src/{name}: {word} is not the same on every system; src/base has what is"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", nargs="?", type=Path, default=ROOT, help="the folder above src")
    root = parser.parse_args().root.resolve()
    if not (root / "src").is_dir():
        parser.error(f"{root} has no folder src")
    problems = [*circles(root / "src"), *namesakes(root / "src"), *missing_comments(root)]
    problems += unportable(root / "src")
    for problem in problems:
        print(problem)
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main())
