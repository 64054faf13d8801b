"""Checks on the add-on's source, which need no Blender."""

import ast

from harness import ROOT

ADDON = ROOT / "blender" / "cleave"
MAY_BE_ABSENT = {
    "cycles",  # While Cycles' add-on is disabled, which a render reports as an error.
    "COMPAT_ENGINES",  # Of a panel that is not meant for any one engine.
    "to_list",  # These two tell a custom property's arrays and groups from its plain values.
    "to_dict",
}


def silent_lookups(source):
    """The lines on which `hasattr`, or `getattr` with a default, could hide a missing property."""
    for call in ast.walk(ast.parse(source)):
        if not (isinstance(call, ast.Call) and isinstance(call.func, ast.Name)):
            continue
        if (call.func.id, len(call.args)) in (("hasattr", 2), ("getattr", 3)):
            name = call.args[1]
            if not (isinstance(name, ast.Constant) and name.value in MAY_BE_ABSENT):
                yield call.lineno


def test_no_lookup_hides_a_missing_property():
    assert list(silent_lookups('getattr(a, "b")\ngetattr(a, "b", 0)\nhasattr(a, b)')) == [2, 3]
    found = [
        f"{path.relative_to(ROOT)}:{line}"
        for path in sorted(ADDON.rglob("*.py"))
        if path.name != "compatibility.py"
        for line in silent_lookups(path.read_text())
    ]
    assert found == [], "use optional_property or has_property of export/compatibility.py"
