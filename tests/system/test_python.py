"""The Python package: rendering, pictures, progress, interruptions and errors."""

import dataclasses
import gc
import os
import pickle
import re
import signal
import subprocess
import sys
import threading
import warnings
from pathlib import Path

import numpy as np
import pytest

import cleave
from exr import read_exr
from harness import CONFORMANCE, ROOT, TIMEOUT_SECONDS, Cleave

CORNELL = CONFORMANCE / "core-cornell.xml"
MODEL = ROOT / "tests" / "system" / "files" / "metal.fbx"
SMALL = {"width": 24, "height": 16, "samples": 2}
ENDLESS = {"width": 24, "height": 16, "samples": 1 << 24, "noise_threshold": 0}


@pytest.fixture(autouse=True)
def on_the_cpu(monkeypatch):
    monkeypatch.setenv("CLEAVE_DEVICE", "cpu")
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "bindings" / "python"))


def stacked(exr, *names):
    return np.dstack([exr.channels[name] for name in names])


def test_the_picture_is_the_programs(tmp_path):
    flags = ("--width", 24, "--height", 16, "--samples", 2, "--seed", 5, "--passes", "depth,normal")
    expected = Cleave(tmp_path).render(CORNELL, *flags)
    picture = cleave.render(CORNELL, device="cpu", seed=5, **SMALL)
    assert picture.pixels.shape == (16, 24, 4)
    assert np.array_equal(picture, stacked(expected, *"RGBA"))
    assert np.array_equal(picture.passes["depth"], expected.channels["Depth.Z"])
    normal = stacked(expected, "Normal.X", "Normal.Y", "Normal.Z")
    assert np.array_equal(picture.passes["Normal"], normal)
    assert picture.stats.paths == 24 * 16 * 2


def test_each_pass_is_found_by_the_name_that_asked_for_it():
    several = {"light_groups", "aovs", *(n for n in cleave.pass_names() if "cryptomatte" in n)}
    names = [name for name in cleave.pass_names() if name not in several]
    passes = cleave.render(CORNELL, passes=names, **SMALL).passes
    assert [name for name in [*names, "ao", "albedo", "z", "motion"] if name not in passes] == []
    with pytest.raises(KeyError, match=r"uv was not rendered.*combined, depth, normal"):
        cleave.render(CORNELL, **SMALL).passes["uv"]


def test_pictures_are_saved_with_their_edits_and_shown(tmp_path):
    picture = cleave.render(CORNELL, **SMALL)
    picture.pixels[0, 0] = 0.5, 0, 1, 1
    assert list(picture.to_srgb()[0, 0]) == [188, 0, 255, 255]
    assert picture.to_srgb(exposure=-1)[0, 0, 2] == 188
    picture.save(tmp_path / "é.exr")
    assert np.array_equal(stacked(read_exr(tmp_path / "é.exr"), *"RGBA"), picture.pixels)
    picture.save(tmp_path / "a.png")
    picture.save(tmp_path / "normal.png", pass_name="normal")
    assert picture._repr_png_() == (tmp_path / "a.png").read_bytes()
    assert picture._repr_png_() != (tmp_path / "normal.png").read_bytes()


def test_arrays_keep_their_picture_alive():
    picture = cleave.render(CORNELL, **SMALL)
    depth, finalizer = picture.passes["depth"], picture._handle.destroy
    del picture
    gc.collect()
    assert finalizer.alive
    del depth
    gc.collect()
    assert not finalizer.alive


def test_passes_go_to_another_process_and_a_picture_says_that_it_cannot():
    picture = cleave.render(CORNELL, **SMALL)
    sent = pickle.loads(pickle.dumps(picture.passes))
    np.testing.assert_array_equal(sent["depth"], picture.passes["depth"])
    with pytest.raises(TypeError, match=r"another process.*\.pixels"):
        pickle.dumps(picture)


def test_a_scene_is_prepared_only_once():
    scene = cleave.load(CORNELL)
    first = cleave.render(scene, **SMALL)
    scene.film["exposure"] = 2 * scene.film["exposure"]
    second = cleave.render(scene, **SMALL)
    assert first.stats.trees_built > 0
    assert (second.stats.shapes_built, second.stats.trees_built) == (0, 0)
    assert np.allclose(second.pixels[..., :3], 2 * first.pixels[..., :3])


def test_a_denoised_picture_is_nearer_the_truth(monkeypatch):
    library = Path(
        os.environ.get("CLEAVE_OIDN_LIBRARY", ROOT / ".venv/oidn/lib/libOpenImageDenoise.so.2")
    )
    if not library.exists():
        pytest.skip("Open Image Denoise is not installed")
    monkeypatch.setenv("CLEAVE_OIDN_LIBRARY", str(library))
    truth = read_exr(CONFORMANCE / "core-cornell.exr").rgba
    picture = cleave.render(CORNELL, samples=4, denoise=True)
    before, after = (
        np.median(abs(picture.passes[n] - truth)[..., :3]) for n in ("noisy_image", "combined")
    )
    assert after < before / 2


def test_a_map_is_baked():
    scene = cleave.Scene()
    square = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]])
    scene.add_mesh(
        square, [[0, 1, 2, 3]], uvs=square[:, :2], material=scene.add_material(roughness=0.25)
    )
    picture = cleave.render(scene, bake="roughness", **SMALL)
    assert np.allclose(picture.pixels[..., 0], 0.25, atol=1e-3)


def test_progress_ends_at_one(capsys):
    seen = []
    cleave.render(CORNELL, progress=seen.append, **SMALL)
    assert (seen[-1].state, seen[-1].fraction) == ("ended", 1)
    assert capsys.readouterr() == ("", "")
    cleave.render(CORNELL, progress=True, **SMALL)
    assert re.search(r"\[#+\] 100% in .*\n$", capsys.readouterr().err)


def test_a_render_is_watched_cancelled_and_followed_by_another():
    with cleave.Renderer() as renderer:
        previews = []

        def watch(progress):
            if progress.samples_done:
                previews.append(renderer.picture())
                threading.Thread(target=renderer.cancel).start()

        with pytest.raises(cleave.CancelledError):
            renderer.render(CORNELL, progress=watch, **ENDLESS)
        assert previews[0].pixels[..., :3].mean() > 0.01
        with pytest.raises(ZeroDivisionError):
            renderer.render(CORNELL, progress=lambda _: 1 / 0, **ENDLESS)
        assert np.array_equal(renderer.render(CORNELL, **SMALL), cleave.render(CORNELL, **SMALL))
    with pytest.raises(cleave.ArgumentError, match="closed"):
        renderer.render(CORNELL, **SMALL)


def test_ctrl_c_stops_a_render_and_keeps_its_checkpoint(tmp_path):
    script = f"""
import cleave, os, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
renderer = cleave.Renderer()
def announce(progress):
    if progress.samples_done:
        print(flush=True)
try:
    renderer.render(sys.argv[1], progress=announce, checkpoint="saved", **{ENDLESS})
except KeyboardInterrupt:
    print(os.path.exists("saved"), renderer.picture().pixels[..., :3].mean() > 0.01)
"""
    command = (sys.executable, "-c", script, CORNELL)
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        try:
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=TIMEOUT_SECONDS)[0].split() == ["True", "True"]
        finally:
            process.kill()
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("options", "kind", "cause"),
    [
        ({"device": "abacus"}, cleave.Error, "abacus"),
        ({"samples": 0}, ValueError, "samples is 0"),
        ({"samples": 2**32 + 1}, ValueError, "out of range"),
        ({"seed": -1}, ValueError, "out of range"),
        ({"samples": 1.5}, TypeError, "samples cannot be 1.5"),
        ({"samples": "4"}, TypeError, "samples cannot be '4'"),
        ({"sample": 4}, TypeError, "did you mean 'samples'"),
        ({"passes": ["depht"]}, ValueError, "depht"),
        ({"region": (0, 0, 0, 0)}, ValueError, "region"),
    ],
)
def test_bad_options_name_their_cause(options, kind, cause):
    with pytest.raises(kind, match=cause):
        cleave.render(CORNELL, **SMALL | options)


def test_bad_files_name_their_cause(tmp_path):
    with pytest.raises(OSError, match=r"absent\.glb.*No such file"):
        cleave.render(tmp_path / "absent.glb")
    (tmp_path / "bad.xml").write_text('<cycles>\n<camera fov="wide" /></cycles>')
    with pytest.raises(cleave.InputError, match=r"bad\.xml:2: .*wide"):
        cleave.load(tmp_path / "bad.xml")
    with pytest.raises(cleave.UnsupportedError, match="only Blender"):
        cleave.load("shot.blend")
    with pytest.raises(cleave.ArgumentError, match="zero byte"):
        cleave.load(f"{CORNELL}\0.xml")
    with pytest.raises(cleave.FileError, match="absent"):
        cleave.render(CORNELL, **SMALL).save(tmp_path / "absent" / "a.png")


def test_warnings_are_pythons_and_point_at_the_caller(tmp_path):
    (tmp_path / "odd.xml").write_text('<cycles><camera fovv="1" /></cycles>')
    with pytest.warns(cleave.SceneWarning, match=r"odd\.xml:1: .*fovv") as caught:
        cleave.render(tmp_path / "odd.xml", **SMALL)
    assert caught[0].filename == __file__
    with pytest.raises(cleave.InputError, match="fovv"):
        cleave.render(tmp_path / "odd.xml", strict=True)
    with warnings.catch_warnings(action="error"), pytest.raises(cleave.SceneWarning):
        cleave.load(tmp_path / "odd.xml")


def test_a_scenes_pictures_are_found_from_another_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(CONFORMANCE)
    expected = cleave.render("core-image-files.xml", **SMALL)
    scene = cleave.load("core-image-files.xml")
    os.chdir(tmp_path)
    assert np.array_equal(cleave.render(scene, strict=True, **SMALL), expected)


def test_the_cpu_is_the_first_device():
    first = dataclasses.asdict(cleave.devices()[0])
    assert (first["id"], first["type"], first["usable"]) == ("cpu", "cpu", True)


def test_the_examples_depths_and_cameras_give_back_the_model(tmp_path):
    corners = "".join(f"v {x} {y} {z}\n" for x, y, z in np.vstack([np.eye(3), -np.eye(3)]) + 3)
    faces = "".join(f"f {x} {y} {z}\n" for x in (1, 4) for y in (2, 5) for z in (3, 6))
    (tmp_path / "octahedron.obj").write_text(corners + faces)
    example = ROOT / "bindings" / "python" / "examples" / "views.py"
    flags = ("--views=5", "--size=24", "--samples=1")
    subprocess.run(
        [sys.executable, example, "octahedron.obj", "out", *flags], cwd=tmp_path, check=True
    )
    centre = cleave.load(tmp_path / "octahedron.obj").info.bounds.mean(axis=0)
    assert len(list(tmp_path.glob("out/*.png"))) == 5
    for index in range(5):
        view = np.load(tmp_path / "out" / f"{index:04}.npz")
        y, x = np.nonzero(view["depth"])
        assert len(x) > 40
        local = np.linalg.inv(view["intrinsics"]) @ [x, y, np.ones_like(x)] * view["depth"][y, x]
        points = (view["camera_to_world"][:3] @ [*local, np.ones_like(x)]).T - centre
        assert np.allclose(np.abs(points).sum(axis=1), 1, atol=1e-3)
        assert np.allclose((points * view["normal"][y, x]).sum(axis=1), 3**-0.5, atol=1e-3)


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    manual = (ROOT / "docs" / "python.md").read_text()
    code = "".join(re.findall(r"```python\n(.*?)```", manual, re.S))
    code = code.replace('"model.glb"', repr(str(MODEL)))
    exec(re.sub(r"samples=\d+", "samples=1, width=16, height=12", code), {})
    assert {"model.png", "pyramid.png"} <= {path.name for path in tmp_path.iterdir()}
