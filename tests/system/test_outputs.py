"""Writing a render never loses a file, and leaves none behind."""

import fcntl

import pytest

SCENE = """<cycles><transform translate="0 0 -4"><camera width="8" height="8"/></transform>
<include src="lights.xml"/>
<shader name="s"><image_texture name="t" filename="{}"/><diffuse_bsdf name="d"/>
<connect from="t color" to="d color"/><connect from="d bsdf" to="output surface"/></shader>
<state shader="s"><mesh P="-1 -1 0 1 -1 0 0 1 0" nverts="3" verts="0 1 2"/></state></cycles>"""
PNG = b"\x89PNG"


def write_scene(cleave, texture="gone.png", groups=()):
    lights = "".join(f'<light light_type="point" lightgroup="{name}"/>' for name in groups)
    cleave.write("lights.xml", f"<cycles>{lights}</cycles>")
    return cleave.write("scene.xml", SCENE.format(texture.replace("<", "&lt;"))), "--samples", 1


def contents(cleave):
    return {path: path.read_bytes() for path in cleave.folder.iterdir() if path.is_file()}


@pytest.mark.parametrize(
    ("texture", "flags", "message"),
    [
        ("wood.png", "-o wood.png", "wood.png: it is used by the scene"),
        ("wood.png", "-o link.png", "link.png: it is used by the scene"),
        ("wood.png", "-o a.png --preview ./wood.png", "cannot be the preview"),
        ("wood.<UDIM>.png", "-o wood.1002.png", "used by the scene"),
        ("wood.normal.png", "-o wood.png --passes normal", "wood.normal.png: it is used by"),
        ("gone.png", "-o a.png --stats lights.xml", "lights.xml: it is used by the scene"),
        ("gone.png", "-o a.png --environment wood.png -o wood.png", "used by the scene"),
        ("gone.png", "-o a.png --stats ./a.png", "it is an output, and cannot be the statistics"),
        ("gone.png", "-o a.png --stats dangling.png", "it is an output"),
        ("gone.png", "-o a.png --checkpoint ./a.png", "it is the checkpoint"),
        ("gone.png", "-o a.png -o a.depth.png --passes depth", "it is the file of a pass"),
    ],
)
def test_a_clash_is_refused_before_rendering(cleave, texture, flags, message):
    scene = write_scene(cleave, texture)
    for name in ("wood.png", "wood.1002.png", "wood.normal.png"):
        cleave.write(name, b"#?RADIANCE\n\n-Y 1 +X 1\n\x80\x80\x80\x81")
    (cleave.folder / "link.png").symlink_to("wood.png")
    (cleave.folder / "dangling.png").symlink_to("a.png")
    before = contents(cleave)
    assert message in cleave.run(*scene, *flags.split(), status=2).stderr
    assert contents(cleave) == before


def test_every_light_group_gets_a_file_under_its_own_name(cleave):
    scene = write_scene(cleave, groups=["主光", "补光", "Key light", "key/light"])
    cleave.run(*scene, "--passes", "light_groups", "-o", "a.png")
    labels = {"主光", "补光", "key_light", "key_light-2"}
    written = {path.name for path in cleave.folder.glob("a.*.png")}
    assert written == {f"a.combined_{label}.png" for label in labels}


def test_cryptomatte_can_be_asked_for_beside_a_png(cleave):
    command = *write_scene(cleave), "--passes", "cryptomatte,depth", "-o", "a.png"
    assert "Cryptomatte" not in cleave.run(*command, "-o", "a.exr").stderr
    assert "warning: Cryptomatte is not written" in cleave.run(*command).stderr
    assert (cleave.folder / "a.png").read_bytes().startswith(PNG)
    assert (cleave.folder / "a.depth.png").read_bytes().startswith(PNG)


def test_links_are_followed(cleave):
    real = cleave.write("kept/real.png", "earlier")
    links = {"a.png": "kept/real.png", "b.png": "kept/next.png", "kept/next.png": "new.png"}
    for name, target in links.items():
        (cleave.folder / name).symlink_to(target)
    cleave.run(*write_scene(cleave), "-o", "a.png", "-o", "b.png")
    assert all((cleave.folder / name).is_symlink() for name in links)
    assert real.read_bytes().startswith(PNG)
    assert real.with_name("new.png").read_bytes().startswith(PNG)
    (cleave.folder / "loop.png").symlink_to("loop.png")
    assert "loop.png" in cleave.run(*write_scene(cleave), "-o", "loop.png", status=1).stderr


def test_only_abandoned_drafts_are_removed(cleave):
    kept = {"state.7-1.tmp", "state.notes.tmp", "state.7-2.tmp.old", "other.7-0.tmp"}
    for name in (*kept, "state.7-0.tmp", "a.png.12345-6.tmp"):
        cleave.write(name, "half of it")
    with (cleave.folder / "state.7-1.tmp").open() as being_written:
        fcntl.flock(being_written, fcntl.LOCK_EX)
        cleave.run(*write_scene(cleave), "--checkpoint", "state", "-o", "a.png")
    assert {path.name for path in cleave.folder.glob("*.tmp*")} == kept
