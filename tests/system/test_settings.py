"""Holds the renderer's code and the manual to the roles in the table of src/scene/settings.h."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from harness import PROGRAM, ROOT

# For each list in the table, its XML element and its struct.
OWNERS = {
    "INTEGRATOR": ("integrator", "Integrator"),
    "FILM": ("film", "FilmSettings"),
    "CAMERA": ("camera", "Camera"),
    "BACKGROUND": ("background", "Background"),
    "LIGHT": ("light", "Light"),
    "OBJECT": ("object", "Object"),
    "SHADER": ("shader", "Shader"),
}
# These fill a scene, so what they read of it does not show that a setting reaches the image.
LOADERS = ("scene", "formats")
FINDER = ROOT / "src/scene/api/item.c"  # But to find an item by its `name` is a use of that.
CLANG_QUERY = shutil.which("clang-query-14") or shutil.which("clang-query")
READ = (
    'match memberExpr(member(hasParent(recordDecl(hasName("{struct}")))), memberExpr().bind("use"),'
    ' unless(hasParent(binaryOperator(hasOperatorName("="), hasLHS(equalsBoundNode("use"))))))'
)


def settings_with_role(*roles):
    """As pairs of an element and a name."""
    table = (ROOT / "src/scene/settings.h").read_text().replace("\\\n", " ")
    found = set()
    for owner, rows in re.findall(r"^#define (\w+)_FIELDS\(X\)(.*)", table, re.MULTILINE):
        for row in rows.split(" X(")[1:]:
            name, role = re.fullmatch(r"\w+,\s+(\w+),.*,\s+(\w+)\)\s*", row).groups()
            assert role in ("USED", "ADDED", "NO_EFFECT", "WARNS"), row
            found |= {(OWNERS[owner][0], name)} if role in roles else set()
    return found


def settings_read(sources, *flags):
    """The members that the sources do more with than assign to. Many structs have a `radius` or a
    `motion`, so it takes the compiler to tell whose is meant."""
    commands = ["set output print", "set bind-root false"]
    commands += [READ.format(struct=struct) for _, struct in OWNERS.values()]
    command = [CLANG_QUERY, *(f"-c={line}" for line in commands), *sources, *flags]
    done = subprocess.run(command, capture_output=True, text=True)
    assert not done.returncode and "error:" not in done.stderr, done.stdout + done.stderr
    answers = re.split(r"^\d+ match(?:es)?\.$", done.stdout, flags=re.MULTILINE)[:-1]
    return {
        (element, name)
        for (element, _), answer in zip(OWNERS.values(), answers, strict=True)
        for name in re.findall(r'^Binding for "use":\n.*\b(\w+)$', answer, re.MULTILINE)
    }


def renderer_sources(names):
    """Only those that mention one of the names, to save time."""
    mention = re.compile(rf"(\.|->)({'|'.join(names)})\b")
    sources = [FINDER]
    for entry in json.loads((PROGRAM.parent / "compile_commands.json").read_text()):
        path = Path(entry["file"]).resolve()
        if path.suffix == ".c" and path.is_relative_to(ROOT / "src"):
            is_loader = path.relative_to(ROOT / "src").parts[0] in LOADERS
            sources += [path] if not is_loader and mention.search(path.read_text()) else []
    return sorted(set(sources))


needs_clang_query = pytest.mark.skipif(not CLANG_QUERY, reason="clang-query is not installed")


@needs_clang_query
def test_a_setting_is_read_if_and_only_if_the_table_says_so():
    if not (PROGRAM.parent / "compile_commands.json").exists():
        pytest.skip("the program is not in a build folder")
    wanted, idle = settings_with_role("USED", "ADDED", "WARNS"), settings_with_role("NO_EFFECT")
    sources = renderer_sources({name for _, name in wanted | idle})
    read = settings_read(sources, "-p", PROGRAM.parent)
    assert wanted - read == set(), "these are marked as used, but nothing reads them"
    assert idle & read == set(), "these are marked NO_EFFECT, but are read"


@needs_clang_query
def test_an_assignment_or_another_structs_member_is_no_read(tmp_path):
    source = tmp_path / "sample.c"
    source.write_text(
        "typedef struct Light { float radius, angle, smooth; } Light;\n"
        "typedef struct Lamp { float angle; } Lamp;\n"
        "void f(Light *light, Lamp *lamp) { light->radius = light->smooth; lamp->angle *= 2; }\n"
    )
    assert settings_read([source], "--") == {("light", "smooth")}


def test_the_manual_lists_the_settings_without_effect():
    page = (ROOT / "docs/scene-format.md").read_text()
    section = page.split("## Settings without effect\n")[1].split("\n## ")[0]
    rows = re.findall(r"^\| `(\w+)` \|([^|]+)\|", section, re.MULTILINE)
    listed = {(element, name) for element, cell in rows for name in re.findall(r"`(\w+)`", cell)}
    assert listed == settings_with_role("NO_EFFECT", "WARNS")


def test_a_setting_that_only_warns_is_named_in_the_warning(cleave):
    settings = settings_with_role("WARNS")
    elements = "".join(f'<{element} {name}="false" />' for element, name in settings)
    scene = cleave.write("scene.xml", f'<cycles><camera width="4" height="4" />{elements}</cycles>')
    printed = cleave.render(scene, "--samples", 1).stderr
    assert [name for _, name in settings if name not in printed] == []
