import json
import os
import pty
import re
import resource
import signal
import subprocess

import numpy as np
import pytest

from exr import read_exr
from harness import PROGRAM, ROOT
from stage import HEIGHT, WIDTH, write_stage

FOREVER = ("--samples", 16_000_000)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--sampels", "4"], "did you mean --samples"),
        (["--samples"], "--samples needs a whole number"),
        (["--samples", "--quiet"], "--samples needs a whole number"),
        (["--samples", "0"], 'not "0"'),
        (["--samples", "4x"], 'not "4x"'),
        (["--samples", "20000000"], "between 0 and 16777216"),
        (["--width", "70000"], "1 to 65535"),
        (["--time-limit", "nan"], 'not "nan"'),
        (["--memory-limit", "2Q"], "64M or 2G"),
        (["--kernel", "giga"], "split|mega"),
        (["--quiet=yes"], "takes no value"),
        (["--passes", "depht"], 'unknown pass "depht"'),
        (["--region", "1,2,3"], "X,Y,WIDTH,HEIGHT"),
        (["--region", "40,0,9,9"], "not inside the picture"),
        (["--frames", "5..1"], "such as 1..48"),
        (["--shadingsys", "osl"], "Open Shading Language"),
        (["--test"], "does not apply"),
        (["--output", "picture.gif"], ".exr, .png"),
        (["--stats", "stage.xml"], "it is the scene"),
        (["--checkpoint", "earlier.exr"], "it is the checkpoint"),
        (["another.xml"], "one word too many"),
    ],
)
@pytest.mark.sanitize
def test_wrong_usage_is_status_2(cleave, flags, message):
    assert message in cleave.refuse(write_stage(cleave), *flags, status=2)


@pytest.mark.parametrize("flag", ["--output", "--stats", "--preview", "--checkpoint"])
def test_an_unwritable_file_is_refused_before_rendering(cleave, flag):
    message = cleave.refuse(write_stage(cleave), *FOREVER, flag, "nowhere/file.png")
    assert "nowhere/file.png: cannot write" in message


def test_help_and_the_manual_list_the_same_flags(cleave):
    def flags_in(text):
        return set(re.findall(r"--[a-z][a-z-]+", text))

    manual = (ROOT / "docs" / "command-line.md").read_text()
    assert flags_in(cleave.run("--help").stdout) <= flags_in(manual)
    assert re.fullmatch(r"cleave \d+\.\d+\.\d+\n", cleave.run("--version").stdout)


def test_a_command_line_of_cycles_works(cleave):
    flags = "--device CPU --shadingsys svm --background --quiet --samples 2 --output out.png"
    done = cleave.run(*flags.split(), "--threads", 0, "--tile-size", 16, write_stage(cleave))
    assert done.stdout == done.stderr == ""
    assert (cleave.folder / "out.png").read_bytes().startswith(b"\x89PNG")


def test_a_scene_alone_gives_a_png(cleave):
    assert "Wrote stage-render.png" in cleave.run(write_stage(cleave)).stdout
    assert (cleave.folder / "stage-render.png").exists()


@pytest.mark.parametrize(
    ("flags", "names"),
    [
        (["--frames", "9..10", "-o", "a-###.exr"], ["a-009.exr", "a-010.exr"]),
        (["--frames", "7", "-o", "a.exr"], ["a.exr"]),
        (["--turntable", "2", "-o", "a.exr"], ["a-0001.exr", "a-0002.exr"]),
    ],
)
@pytest.mark.sanitize
def test_frames_are_numbered(cleave, flags, names):
    cleave.run(write_stage(cleave), *flags)
    assert sorted(path.name for path in cleave.folder.glob("*.exr")) == names
    pictures = {read_exr(cleave.folder / name).rgb.tobytes() for name in names}
    assert len(pictures) == (2 if "--turntable" in flags else 1)


def test_stats_describe_the_render(cleave):
    stats = cleave.render(write_stage(cleave), "--samples=3").stats
    assert (stats["kernel"], stats["samples"]) == ("native", 3)
    assert stats["paths"] == 3 * WIDTH * HEIGHT
    assert stats["scene"] == {"triangles": 6, "bounds": [[-4, -2, 0], [4, 1, 4]]}
    assert stats["programs"] == {"built": 0, "cached": 0}
    seconds = stats["seconds"]
    assert set(seconds) == {"load", "prepare", "compile", "render", "write", "total"}
    assert 0 < seconds["render"] < seconds["total"]


def test_info_renders_nothing(cleave):
    report = cleave.run("info", write_stage(cleave)).stdout
    assert re.search(r"Triangles +6\n", report)
    assert "(-4, -2, 0) to (4, 1, 4)" in report
    assert [path.name for path in cleave.folder.iterdir()] == ["stage.xml"]


def test_the_device_test_passes(cleave, backend):
    flags = ["--device", "cpu"] if backend == "cpu" else ["--kernel", backend]
    report = cleave.run("devices", "--test", *flags).stdout
    assert "cpu rendered the reference" in report
    assert (" passed: " in report) == (backend != "cpu")


def test_bits_do_not_depend_on_threads_or_tiles(cleave):
    scene = write_stage(cleave)
    plain = cleave.render(scene, "--threads", 1).rgba
    assert np.array_equal(plain, cleave.render(scene, "--threads", 3, "--tile-size", 13).rgba)
    assert not np.array_equal(plain, cleave.render(scene, "--seed", 1).rgba)


def test_a_region_is_that_part_of_the_whole_picture(cleave, backend):
    scene = write_stage(cleave)
    expected = np.zeros((HEIGHT, WIDTH, 4))
    expected[8:32, 12:24] = cleave.render(scene, backend=backend).rgba[8:32, 12:24]
    region = cleave.render(scene, "--region", "12,8,12,24", backend=backend)
    assert np.array_equal(region.rgba, expected)
    border = '<camera border_left="0.25" border_right="0.5" border_top="0.75" />'
    assert np.array_equal(
        cleave.render(write_stage(cleave, border), backend=backend).rgba, expected
    )


@pytest.mark.sanitize
def test_adaptive_sampling_spends_samples_on_noise(cleave, backend):
    flags = ("--samples", 128, "--noise-threshold", 0.02, "--passes", "sample_count")
    render = cleave.render(write_stage(cleave), *flags, backend=backend)
    counts = render.channels["Debug Sample Count.X"]
    assert counts[:4].max() == 56, "the plain sky stops at the first chance"
    assert counts.max() == 128
    assert render.stats["paths"] == counts.sum()


def test_a_time_limit_ends_the_render_well(cleave):
    render = cleave.render(write_stage(cleave), *FOREVER, "--time-limit", 0.2)
    assert 0 < render.stats["samples"] < FOREVER[1]
    assert render.rgba[..., 3].min() == 1


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_writes_the_picture_so_far(cleave, number):
    flags = ("-o", "out.exr", "--stats", "out.json", "--preview", "preview.png")
    with cleave.start(write_stage(cleave), *FOREVER, *flags) as process:
        assert re.match(r" *0%  sample \d+ of 16000000, .* left\n", process.stdout.readline())
        assert (cleave.folder / "preview.png").exists()
        process.send_signal(number)
        assert "interrupted" in process.communicate()[1]
    assert process.returncode == 128 + number
    assert read_exr(cleave.folder / "out.exr").rgba[..., 3].min() == 1
    assert json.loads((cleave.folder / "out.json").read_text())["samples"] > 0


def test_a_terminal_gets_a_bar(cleave):
    ours, theirs = pty.openpty()
    command = [PROGRAM, write_stage(cleave), "--samples", "16000000"]
    environment = cleave.environment | {"TERM": "xterm"}
    with subprocess.Popen(command, cwd=cleave.folder, env=environment, stdout=theirs) as process:
        os.close(theirs)
        shown = b""
        while b"left" not in shown:
            shown += os.read(ours, 1000)
        process.kill()
    os.close(ours)
    assert shown.startswith(b"\r[---")
    assert b"\n" not in shown


@pytest.mark.parametrize("name", ["out.exr", "out.png", "out.jpg"])
def test_a_full_disk_leaves_the_earlier_file_whole(cleave, name):
    scene, earlier = write_stage(cleave), cleave.write(name, "an earlier picture")
    done = subprocess.run(
        [PROGRAM, scene, "-o", earlier],
        env=cleave.environment,
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300)),
        check=False,
    )
    assert done.returncode == 1
    assert name.encode() in done.stderr
    assert earlier.read_text() == "an earlier picture"
    assert {path.name for path in cleave.folder.iterdir()} == {"stage.xml", name}
