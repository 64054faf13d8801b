"""What cleave.exe does in Windows' own way: paths, Ctrl-C, pipes and its cache."""

import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np

from exr import read_exr
from harness import CONFORMANCE, PROGRAM, TIMEOUT_SECONDS
from stage import HEIGHT, WIDTH, write_stage


def as_windows_has_it(path):
    return "Z:" + str(path).replace("/", "\\")


def test_paths_may_be_long_and_in_any_script(cleave):
    folder = cleave.folder.joinpath(*["süß 日本 🌲 " + "x" * 40] * 6)
    shutil.copytree(CONFORMANCE / "assets", folder / "assets")
    scene = shutil.copy(CONFORMANCE / "core-image-files.xml", folder / "сцена.xml")
    output = as_windows_has_it(folder / "εικόνα.exr")
    assert output in cleave.run(as_windows_has_it(scene), "--samples", 2, "-o", output).stdout
    plain = cleave.render(CONFORMANCE / "core-image-files.xml", "--samples", 2, "--strict")
    np.testing.assert_array_equal(read_exr(folder / "εικόνα.exr").rgba, plain.rgba)
    assert not list(folder.glob("*.tmp"))


def test_outputs_are_named_by_the_last_part_of_a_path(cleave):
    write_stage(cleave, name="a.b/scene.xml")
    cleave.run("a.b\\scene.xml", "--samples", 1)
    assert (cleave.folder / "scene-render.png").exists()


def test_an_output_is_known_however_it_is_spelled(cleave):
    write_stage(cleave, name="scene.xml")
    done = cleave.run("scene.xml", "--stats", ".\\SCENE.XML", "-o", "a.exr", status=2)
    assert "it is the scene" in done.stderr


def test_ctrl_c_keeps_the_picture_and_the_checkpoint(cleave):
    scene, saved = write_stage(cleave), cleave.folder / "saved"
    endless = ("--samples", 16_000_000, "--checkpoint", saved, "--checkpoint-every", 0.01)
    with cleave.start(scene, "--quiet", *endless, "-o", "cut.exr") as process:
        while not saved.exists() and process.poll() is None:
            time.sleep(0.01)
        # Wine, which is bubblewrap's child, turns this signal into Ctrl-C.
        wine = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text()
        os.kill(int(wine), signal.SIGINT)
    assert process.returncode == 128 + signal.SIGINT
    so_far = cleave.render(scene, "--samples", 1, "--checkpoint", saved)
    np.testing.assert_array_equal(so_far.rgba, read_exr(cleave.folder / "cut.exr").rgba)


def test_served_pixels_are_not_taken_for_text(cleave):
    scene = write_stage(cleave)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([PROGRAM, "serve"], env=cleave.environment, **pipes) as server:
        server.stdin.write(f"update\t{scene}\nrender\t--pixels\t--samples=4\n".encode())
        server.stdin.flush()
        for line in server.stdout:
            kind, *words = line.decode().removesuffix("\n").split("\t")
            assert kind != "failed"
            if kind == "pixels":
                sample_type = {"half": np.float16, "float": np.float32}[words[2]]
                pixels = np.frombuffer(server.stdout.read(int(words[1])), sample_type)
            elif [kind, *words] == ["done", "2"]:
                break
        server.stdin.close()
        assert server.wait(TIMEOUT_SECONDS) == 0
    wanted = cleave.render(scene, "--samples", 4).rgba
    np.testing.assert_allclose(pixels.reshape(HEIGHT, WIDTH, 4), wanted, rtol=2e-3, atol=1e-4)


def test_the_cpu_is_listed(cleave):
    assert "native" in cleave.run("devices").stdout
