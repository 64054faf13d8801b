"""The protocol of `cleave serve`, spoken as docs/serve.md describes it."""

import subprocess
from contextlib import contextmanager

import numpy as np
import pytest

from exr import read_exr
from harness import PROGRAM

pytestmark = pytest.mark.sanitize

ENDINGS = ("done", "failed", "cancelled")
PIXEL_TYPES = {"half": "f2", "float": "f4"}
CAMERA = '<transform translate="0 0 -4"><camera width="48" height="32" /></transform>'
SKY = """<background><background name="n" color="0.5 0.5 0.5" strength="1" />
<connect from="n background" to="output surface" /></background>"""
PAINT = """<shader name="paint"><diffuse_bsdf name="n" color="{}" />
<connect from="n bsdf" to="output surface" /></shader>"""
SHAPE = '<state shader="paint"><mesh P="-1 -1 0 1 -1 0 0 1 0" nverts="3" verts="0 1 2" /></state>'
RED, GREEN = PAINT.format("0.8 0 0"), PAINT.format("0 0.8 0")
ENDLESS = ("--samples", "1000000", "--noise-threshold", "0", "--width", "256", "--height", "256")


class Client:
    def __init__(self, cleave, process):
        self.cleave, self.process, self.number = cleave, process, 0
        self.heard, self.pictures, self.bands = [], [], []

    def send(self, *words):
        self.process.stdin.write("\t".join(words).encode() + b"\n")
        self.process.stdin.flush()
        self.number += 1

    def until(self, *kinds):
        while line := self.process.stdout.readline():
            self.heard.append(words := line.decode().removesuffix("\n").split("\t"))
            if words[0] == "pixels":
                values = np.frombuffer(
                    self.process.stdout.read(int(words[2])), PIXEL_TYPES[words[3]]
                )
                self.pictures.append(values.reshape(int(words[5]), int(words[4]), 4))
            if words[0] in ("pass", "denoised"):
                name, values = (self.process.stdout.read(int(size)) for size in words[2:4])
                shape = int(words[8]), int(words[7]), len(words[4])
                band = np.frombuffer(values, "f4").reshape(shape) if values else np.zeros(shape)
                self.bands.append((words[0], name.decode(), words[4], int(words[6]), band))
            if words[0] in kinds:
                return words
        raise AssertionError(f"The server ended after {self.heard}")

    def ask(self, *words):
        self.send(*words)
        while (ending := self.until(*ENDINGS))[1] != str(self.number):
            pass
        return ending[0]

    def update(self, *elements):
        return self.ask("update", write(self.cleave, "update.xml", *elements))


def write(cleave, name, *elements):
    return str(cleave.write(name, f"<cycles>{''.join(elements)}</cycles>"))


@contextmanager
def serving(cleave, *flags):
    with subprocess.Popen(
        [PROGRAM, "serve", *flags],
        cwd=cleave.folder,
        env=cleave.environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as process:
        try:
            client = Client(cleave, process)
            assert client.until("cleave")[1] == "1"
            assert client.update(CAMERA, SKY, RED, SHAPE) == "done"
            yield client
            process.communicate(timeout=60)
            assert process.returncode == 0
        finally:
            process.kill()


def test_an_update_renders_as_the_whole_file_does(cleave):
    with serving(cleave) as client:
        assert client.ask("render", "--samples", "4", "--pixels") == "done"
        assert client.update('<keep first="0" count="2" />', GREEN, '<keep first="3" />') == "done"
        assert client.ask("render", "--samples", "4", "--pixels", "-o", "served.exr") == "done"
    whole = cleave.render(write(cleave, "whole.xml", CAMERA, SKY, GREEN, SHAPE), "--samples", 4)
    np.testing.assert_array_equal(read_exr(cleave.folder / "served.exr").rgba, whole.rgba)
    np.testing.assert_allclose(client.pictures[-1], whole.rgba, atol=1e-3)
    assert client.pictures[0][16, 24, 0] > 0.3 > client.pictures[-1][16, 24, 0]


def test_a_pass_can_be_shown_in_place_of_the_picture(cleave):
    flags = ("render", "--samples", "2", "--drafts", "--show-pass", "depth")
    with serving(cleave) as client:
        assert client.ask(*flags) == "failed"
        assert 'no pass "depth"' in client.heard[-2][1]
        assert client.ask(*flags, "--passes", "depth") == "done"
    assert client.pictures[-1][16, 24] == pytest.approx((4, 4, 4, 1))


def test_passes_that_are_sent_in_bands_are_those_of_a_file(cleave):
    flags = ("--samples", "2", "--width", "400", "--height", "203")
    flags += ("--passes", "light,depth,cryptomatte")
    with serving(cleave) as client:
        assert client.ask("render", *flags, "--send-passes", "-o", "both.exr") == "failed"
        assert client.ask("render", *flags, "--send-passes") == "done"
        assert client.ask("render", *flags, "-o", "served.exr") == "done"
    file, sent = read_exr(cleave.folder / "served.exr"), {}
    for _, name, channels, top, band in client.bands:
        assert len(band) < 203
        for index, letter in enumerate(channels):
            key = letter if name == "Combined" else f"{name}.{letter}"
            channel = sent.setdefault(key, np.full((203, 400), np.nan))
            channel[top : top + len(band)] = band[..., index]
    np.testing.assert_equal(sent, file.channels)
    attributes = {words[2]: words[3] for words in client.heard if words[0] == "attribute"}
    assert attributes == {key: text for key, text in file.texts.items() if "cryptomatte" in key}
    times = next(words for words in client.heard if words[0] == "times")
    assert float(times[4]) > 0 and float(times[5]) == 0


def test_drafts_grow_to_the_whole_picture(cleave):
    with serving(cleave, "--interactive") as client:
        size = ("--width", "600", "--height", "400")
        assert client.ask("render", "--drafts", "--samples", "2", *size) == "done"
    widths = [picture.shape[1] for picture in client.pictures]
    assert widths == sorted(widths) and widths[0] <= 150 and widths[-1] == 600
    for picture in client.pictures:
        assert picture.mean(dtype=float) == pytest.approx(
            client.pictures[-1].mean(dtype=float), 0.02
        )


def test_cancelling_writes_the_picture_so_far_and_a_new_render_cancels_the_last(cleave):
    with serving(cleave) as client:
        client.send("render", *ENDLESS, "--pixels", "-o", "part.exr")
        client.until("pixels")
        assert client.ask("cancel") == "done"
        assert read_exr(cleave.folder / "part.exr").rgba[0, 0, 0] == pytest.approx(0.5)
        client.send("render", *ENDLESS)
        assert client.ask("render", "--samples", "1") == "done"
        client.send("render", *ENDLESS)  # The end of the input stops this one.
    endings = [" ".join(words) for words in client.heard if words[0] in ENDINGS]
    assert endings == ["done 1", "cancelled 2", "done 3", "cancelled 4", "done 5"]


def test_a_bad_request_is_named_and_changes_nothing(cleave):
    with serving(cleave) as client:
        for words, cause in (
            (["dance"], 'unknown request "dance"'),
            (["update", "absent.xml"], "absent.xml: cannot read"),
            (["update", write(cleave, "bad.xml", GREEN, '<keep first="9" />')], "bad.xml:2: "),
            (["render", "--samples", "many"], "--samples takes"),
            (["render", "--device", "cpu"], "--device does not apply"),
            (["render", "--help"], "--help does not apply"),
            (["render", "scene.xml"], "one word too many"),
            (["render", "--passes", "nonsense"], "nonsense"),
            (["render", "-o", "absent/x.exr"], "absent/x.exr"),
            (["render", *["--half"] * 70], "at most 64 words"),
            (["update", "x" * 40000], "at most 16384 bytes"),
        ):
            assert client.ask(*words) == "failed"
            assert client.heard[-2][0] == "error" and cause in client.heard[-2][1]
        assert client.ask("render", "--samples", "1", "--pixels") == "done"
        assert client.pictures[-1][16, 24, 0] > 0.3


def test_devices_are_listed_with_the_reason_for_an_unusable_one(cleave):
    cleave.environment["OCL_ICD_VENDORS"] = str(cleave.folder)
    with serving(cleave) as client:
        assert client.ask("devices") == "done"
    cpu, opencl = (words for words in client.heard if words[0] == "device")
    assert (cpu[1], cpu[3], opencl[3]) == ("cpu", "default", "unusable")
    assert opencl[4] and opencl[5]
    assert "\nerror\t" in cleave.run("serve", "--device", "opencl", status=1).stdout


@pytest.mark.opencl
def test_the_cpu_renders_and_follows_edits_while_programs_build(cleave):
    for name in ("CLEAVE_CACHE_DIR", "POCL_CACHE_DIR"):
        cleave.environment[name] = str(cleave.folder / name)
    with serving(cleave, "--interactive", "--device", "opencl") as client:
        assert client.ask("render", "--samples", "2", "--drafts") == "done"
        assert client.update(CAMERA, SKY, GREEN, SHAPE) == "done"
        assert client.ask("render", "--samples", "2", "--drafts") == "done"
    assert {words[6] for words in client.heard if words[0] == "progress"} == {"stand-in"}
    assert client.pictures[0][16, 24, 0] > 0.3 and client.pictures[-1][16, 24, 1] > 0.3
