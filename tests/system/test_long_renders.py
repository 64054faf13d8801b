"""Checkpoints, parts and MPI: however a frame is split up, it is the same frame."""

import json
import shlex
import signal
import subprocess
import time

import numpy as np
import pytest

from exr import read_exr
from harness import BACKENDS, PROGRAM, TIMEOUT_SECONDS
from stage import HEIGHT, WIDTH, write_stage

PASSES = ("--passes", "sample_count,depth,normal,diffuse,cryptomatte")


def assert_same_channels(ours, expected, tolerance=0.0):
    assert ours.channels.keys() == expected.channels.keys()
    for name, values in expected.channels.items():
        np.testing.assert_allclose(
            ours.channels[name], values, rtol=tolerance, atol=tolerance, err_msg=name
        )


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_killed_and_resumed_render_has_the_same_bits(cleave, backend, number):
    scene, saved = write_stage(cleave), cleave.folder / "saved"
    flags = (*PASSES, "--noise-threshold", 0.0005)
    endless = ("--samples", 16_000_000, "--checkpoint", saved, "--checkpoint-every", 0.01)
    with cleave.start(scene, "--quiet", *flags, *endless, *BACKENDS[backend]) as process:
        while not saved.exists() and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(number)
    assert process.returncode in (-signal.SIGKILL, 128 + signal.SIGTERM)

    so_far = cleave.render(scene, *flags, "--samples", 1, "--checkpoint", saved, backend=backend)
    flags = (*flags, "--samples", so_far.stats["samples"] + 9)
    resumed = cleave.render(scene, *flags, "--checkpoint", saved, backend=backend)
    assert_same_channels(resumed, cleave.render(scene, *flags, backend=backend))


def test_a_checkpoint_follows_a_scene_that_moves_but_not_one_that_changes(cleave):
    flags = ("--checkpoint", "saved")
    cleave.render(write_stage(cleave), *flags)
    moved = write_stage(cleave, '<integrator aa_samples="9" />', "elsewhere/moved.xml")
    assert "from sample 8" in cleave.run(moved, *flags).stdout
    before = (cleave.folder / "saved").read_bytes()
    changed = cleave.write("changed.xml", moved.read_text().replace("0.8 0.5 0.2", "0.8 0.5 0.3"))
    assert "saved: the checkpoint belongs to another scene" in cleave.refuse(changed, *flags)
    assert (cleave.folder / "saved").read_bytes() == before


def render_part(cleave, name, first, count, *flags):
    scene = write_stage(cleave)
    cleave.run(scene, "-o", name, "--sample-offset", first, "--samples", count, *flags)


@pytest.mark.parametrize("passes", [(), PASSES])
@pytest.mark.sanitize
def test_merged_parts_equal_one_render(cleave, passes):
    for name, first, count in [("a.exr", 0, 3), ("b.exr", 3, 11), ("c.exr", 14, 6)]:
        render_part(cleave, name, first, count, *passes)
    cleave.run("merge", "-o", "ca.exr", "c.exr", "a.exr")
    cleave.run("merge", "-o", "all.exr", "b.exr", "ca.exr")
    whole = cleave.render(write_stage(cleave), "--samples", 20, *passes)
    assert_same_channels(read_exr(cleave.folder / "all.exr"), whole, 1e-5)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--sample-offset", 3), "both hold samples 3 to 3"),
        (("--width", 40), "its size differs"),
        (("--seed", 5), "its seed differs"),
        (("--region", "0,0,9,9"), "its region differs"),
        (PASSES, "its set of passes differs"),
    ],
)
def test_parts_that_do_not_fit_are_refused(cleave, flags, message):
    render_part(cleave, "a.exr", 0, 4)
    render_part(cleave, "b.exr", 4, 4, *flags)
    assert message in cleave.refuse("merge", "a.exr", "b.exr")


def test_a_part_of_another_scene_is_refused(cleave):
    render_part(cleave, "a.exr", 0, 4)
    cleave.run(write_stage(cleave, '<film exposure="2" />'), "-o", "b.exr", "--sample-offset", 4)
    assert "b.exr: its scene differs" in cleave.refuse("merge", "a.exr", "b.exr")


def run_ranks(cleave, *commands):
    """Each command is a number of ranks and their arguments. They talk through shared memory.

    A shell picks each rank's command, since Debian 13's mpirun crashes when given several."""
    line = ["mpirun", "--oversubscribe", "--allow-run-as-root", "--bind-to", "none"]
    line += ["--mca", "pml", "ob1", "--mca", "btl", "self,vader"]
    of_ranks = [arguments for ranks, *arguments in commands for _ in range(ranks)]
    for rank, arguments in enumerate(of_ranks):
        words = (PROGRAM, *arguments, "-o", "out.exr", "--stats", "out.json")
        cleave.write(f"rank-{rank}", f"exec {shlex.join(map(str, words))}")
    line += ["-n", str(len(of_ranks)), "sh", "-c", '. "./rank-$OMPI_COMM_WORLD_RANK"']
    # Open MPI does not free what it holds at exit.
    environment = cleave.environment | {"ASAN_OPTIONS": "exitcode=99:detect_leaks=0"}
    done = subprocess.run(
        line,
        cwd=cleave.folder,
        env=environment,
        capture_output=True,
        text=True,
        timeout=TIMEOUT_SECONDS,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return done


def test_three_mpi_ranks_equal_one_process(cleave):
    scene = write_stage(cleave)
    flags = (*PASSES, "--samples", 200, "--noise-threshold", 0.02)
    done = run_ranks(cleave, (3, scene, *flags))
    assert "warning" not in done.stderr
    assert done.stdout.count("Wrote") == 1
    stats = json.loads((cleave.folder / "out.json").read_text())
    assert stats["kernel"] == "native + native + native"
    assert_same_channels(read_exr(cleave.folder / "out.exr"), cleave.render(scene, *flags))


def test_a_rank_with_another_scene_is_left_out(cleave):
    scene = write_stage(cleave)
    other = write_stage(cleave, '<camera fov="0.5" />', "other.xml")
    assert "differ from the leader's" in run_ranks(cleave, (1, scene), (1, other)).stderr
    picture = read_exr(cleave.folder / "out.exr")
    assert picture.rgb.shape == (HEIGHT, WIDTH, 3)
    assert_same_channels(picture, cleave.render(scene))
