"""scripts/structure.py passes a tidy tree, and names each fault in an untidy one."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).resolve().parents[2] / "scripts/structure.py"


def c_file(*includes, code=""):
    return "/* A purpose. */\n" + "".join(f'#include "{name}"\n' for name in includes) + code


TIDY = {
    "src/low/a.h": c_file(code="typedef struct A { int B; } A;\n/* typedef int B; */\n"),
    "src/low/a.c": c_file("low/a.h", code='/*\n#include "high/b.h"\n*/\n'),
    "src/low/other.h": c_file(),
    "src/high/b.h": c_file("low/a.h", code="typedef ARRAY(A) B;\ntypedef bool (*Visit)(A a);\n"),
    "src/high/c.h": c_file("high/b.h"),
    "src/high/b.cl": c_file("high/c.h"),
    "blender/module.py": '"""A purpose."""\n',
}


def check(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return subprocess.run([sys.executable, SCRIPT, root], capture_output=True, text=True)


def test_a_tidy_tree_passes(tmp_path):
    done = check(tmp_path, TIDY)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("src/high/b.c", c_file("high/c.h"), "src/high/b -> src/high/c -> src/high/b"),
        ("src/high/d.c", c_file(code="unsigned long size;"), "d.c: long is not the same"),
        ("src/high/d.c", c_file(code="#include <unistd.h>"), "<unistd.h> is not the same"),
        ("src/high/b.c", c_file("c.h"), "high/b.c includes high/c.h"),
        ("src/low/other.h", c_file("high/c.h"), "src/high/ -> src/low/ -> src/high/"),
        ("src/high/d.c", c_file(code="typedef struct { int x; } A;"), "the type A "),
        ("src/high/d.c", c_file(code="typedef float B[4];"), "the type B "),
        ("src/high/d.c", c_file(code="typedef int D, *A;"), "the type A "),
        ("src/high/d.cl", c_file(code="typedef void Visit(int x);"), "the type Visit "),
        ("src/high/d.c", "int x; /* Too late. */\n", "src/high/d.c: start it"),
        ("src/high/d.cl", "/* */\n", "src/high/d.cl: start it"),
        ("blender/module.py", "import sys\n", "blender/module.py: start it"),
    ],
)
def test_a_fault_is_named(tmp_path, name, text, complaint):
    done = check(tmp_path, TIDY | {name: text})
    assert done.returncode == 1
    assert complaint in done.stdout


def test_a_folder_without_source_is_refused(tmp_path):
    assert check(tmp_path, {}).returncode == 2
