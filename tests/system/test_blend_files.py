"""`cleave FILE.blend`, which must give what `blender -b` gives, and the lists of differences."""

import contextlib
import signal
import time
from pathlib import Path

import numpy as np
import pytest

from blender_driver import BLENDER, drive, needs_blender
from exr import read_exr
from harness import Cleave

pytestmark = needs_blender


@pytest.fixture(scope="module")
def shot(tmp_path_factory):
    """The file, beside the frames that Blender itself writes with the add-on."""
    maker = Cleave(tmp_path_factory.mktemp("shot"))
    drive(maker, "shot", "blend", "frames")
    return maker.folder / "scene.blend"


@pytest.fixture
def cleave(cleave):
    (cleave.folder / "temporary").mkdir()
    cleave.environment |= {"CLEAVE_BLENDER": BLENDER, "TMPDIR": str(cleave.folder / "temporary")}
    return cleave


def png_pixels(path):
    """Still compressed, and without the metadata that holds the time of day."""
    data = path.read_bytes()
    return data[data.index(b"IDAT") :]


def renderers_with(folder):
    """The processes of `cleave serve` whose temporary files are in that folder."""
    found = set()
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            is_renderer = b"\0serve\0" in (process / "cmdline").read_bytes()
            if is_renderer and bytes(folder) in (process / "environ").read_bytes():
                found.add(process.name)
    return found


def wait_for(condition):
    deadline = time.monotonic() + 300  # Only a guard against hanging.
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_frames_are_blenders_own_and_share_one_renderer(cleave, shot):
    renderers = set()
    with cleave.start(shot, "--frames", "1..3", "-o", "f#.png", "-o", "f#.exr") as process:
        while process.poll() is None:
            renderers |= renderers_with(cleave.folder)
            time.sleep(0.05)
        assert process.returncode == 0, process.stderr.read()
    assert len(renderers) <= 1
    frames = [png_pixels(cleave.folder / f"f{number}.png") for number in (1, 2, 3)]
    assert frames == [png_pixels(shot.with_name(f"frame{number}.png")) for number in (1, 2, 3)]
    assert len(set(frames)) == 3
    assert "ViewLayer.Normal.X" in read_exr(cleave.folder / "f2.exr").channels
    assert not list((cleave.folder / "temporary").iterdir())


def test_flags_override_the_file(cleave, shot):
    flags = ["--camera", "Above", "--width", 16, "--height", 40, "--samples", 3, "--frames", 2]
    found = cleave.render(shot, *flags, "--passes", "depth", "--region", "4,10,8,20")
    alpha, depths = (found.channels[f"ViewLayer.{name}"] for name in ("Combined.A", "Depth.Z"))
    assert alpha.shape == (40, 16)
    assert alpha[10:30, 4:12].all() and np.count_nonzero(alpha) == 8 * 20
    np.testing.assert_allclose(depths[20, 4:12], 7, atol=0.01)  # The cube's top.
    assert found.stats["samples"] == 3
    assert 'no camera "Below"; the scene has' in cleave.refuse(shot, "--camera", "Below")


def test_no_output_replaces_a_picture_that_the_file_uses(cleave):
    drive(cleave, "missing_files", "blend")
    assert "junk.png is a file" in cleave.run("scene.blend", "-o", "junk.png", status=1).stderr
    assert (cleave.folder / "junk.png").read_text() == "not a picture"


def test_the_renderers_own_flags_take_an_export_of_each_frame(cleave, shot):
    done = cleave.run(shot, "--frames", "1..2", "--sample-offset", 2, "-o", "f#.exr")
    assert "without the file's passes and other view layers, compositing" in done.stderr
    first, second = (read_exr(cleave.folder / f"f{number}.exr").rgba for number in (1, 2))
    assert np.abs(first - second).mean() > 0.01


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL], ids=lambda number: number.name)
def test_a_signal_leaves_no_process_and_no_folder(cleave, shot, number):
    with cleave.start(shot, "--samples", 10**7, "--threads", 1, "-o", "never.png") as process:
        wait_for(lambda: renderers_with(cleave.folder) or process.poll() is not None)
        process.send_signal(number)
        assert process.wait() == (-number if number == signal.SIGKILL else 128 + number)
    wait_for(lambda: not renderers_with(cleave.folder))
    wait_for(lambda: not list((cleave.folder / "temporary").iterdir()))


def test_a_killed_blender_leaves_no_folder_of_the_add_on(cleave):
    drive(cleave, "holdout", "killed", status=-signal.SIGKILL)
    wait_for(lambda: not list((cleave.folder / "temporary").glob("cleave-*")))


def test_info_and_the_button_list_the_differences_in_blenders_words(cleave):
    checked = drive(cleave, "with_differences", "blend", "check")
    listed = cleave.run("info", "scene.blend").stdout
    for words in (
        'Material "Material.001": the node "Odd one" is not supported',
        'Object "Floor": Raycast nodes see it',
        'Scene "Scene": Pixel Jitter keeps to one point',
        "with Light Tree off",
    ):
        assert words in checked
        assert words in listed
    assert "Triangles" in listed


def test_a_farm_can_make_a_warning_fail_the_job(cleave):
    cleave.environment["CLEAVE_STRICT"] = "1"
    assert '"Odd one" is not supported' in drive(cleave, "troublesome", "CLEAVE", "-f", status=1)
    assert not (cleave.folder / "CLEAVE.exr").exists()


def test_nothing_in_blenders_lists_is_passed_over_in_silence(cleave):
    assert "Passed over in silence: []" in drive(cleave, script="inventory.py")
    assert cleave.run("info", "scene.xml", "--device", "cpu").stderr == ""
