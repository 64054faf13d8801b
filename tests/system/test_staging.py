"""Cameras, worlds, turntables and animation of model files, and what is kept between frames."""

import json
import struct

import numpy as np
import pytest

from exr import read_exr
from test_models import data_uri, tga

FLAGS = ("--width", 24, "--height", 24, "--samples", 1, "--device", "cpu", "--strict")
SIDE = 40


def write_model(cleave):
    """Two red, glowing sheets: one stays at x = 0 to 1, and one slides from x = 2 to 4 in 1 s."""
    steps = np.linspace(0, 1, SIDE, dtype=np.float32)
    points = np.array([(x, y, 0) for y in steps for x in steps], np.float32)
    first = np.arange(SIDE * SIDE, dtype=np.uint32).reshape(SIDE, SIDE)[:-1, :-1].reshape(-1, 1)
    corners = (first + np.array([0, 1, SIDE, 1, SIDE + 1, SIDE], np.uint32)).ravel()
    arrays = [
        (points.tobytes(), 5126, "VEC3", len(points)),
        (corners.tobytes(), 5125, "SCALAR", len(corners)),
        (points[:, :2].tobytes(), 5126, "VEC2", len(points)),
        (struct.pack("<2f", 0, 1), 5126, "SCALAR", 2),
        (struct.pack("<6f", 2, 0, 0, 4, 0, 0), 5126, "VEC3", 2),
    ]
    primitive = {"attributes": {"POSITION": 0, "TEXCOORD_0": 2}, "indices": 1, "material": 0}
    lens = {"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.01}}
    slide = {"sampler": 0, "target": {"node": 1, "path": "translation"}}
    document = {
        "asset": {"version": "2.0"},
        "buffers": [{"uri": data_uri(data), "byteLength": len(data)} for data, *_ in arrays],
        "bufferViews": [{"buffer": i, "byteLength": len(a[0])} for i, a in enumerate(arrays)],
        "accessors": [
            {"bufferView": i, "componentType": number, "type": kind, "count": count}
            for i, (_, number, kind, count) in enumerate(arrays)
        ],
        "images": [{"uri": data_uri(tga([(255, 0, 0, 255)]))}],
        "textures": [{"source": 0}],
        "materials": [
            {
                "emissiveFactor": [1, 1, 1],
                "emissiveTexture": {"index": 0},
                "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]},
            }
        ],
        "meshes": [{"primitives": [primitive]}],
        "cameras": [lens, lens],
        "nodes": [
            {"mesh": 0},
            {"mesh": 0, "translation": [2, 0, 0]},
            {"camera": 0, "name": "still", "translation": [0.5, 0.5, 1]},
            {"camera": 1, "name": "finish", "translation": [4.5, 0.5, 1]},
        ],
        "scenes": [{"nodes": [0, 1, 2, 3]}],
        "animations": [{"samplers": [{"input": 3, "output": 4}], "channels": [slide]}],
    }
    return cleave.write("model.gltf", json.dumps(document).encode("utf-16"))  # As Notepad may.


def render_frames(cleave, *flags):
    """Each frame's pixels and statistics, against a blue world."""
    scene = write_model(cleave)
    world = cleave.write("Blue Sky.TGA", tga([(0, 0, 255, 255)]))
    folder = scene.parent
    files = ("-o", folder / "f-##.exr", "--stats", folder / "f-##.json")
    cleave.run(scene, *FLAGS, "--environment", world, *files, *flags)
    frames = []
    for path in sorted(folder.glob("f-*.exr")):
        frames.append((read_exr(path).rgb, json.loads(path.with_suffix(".json").read_text())))
        path.unlink()
    return frames


def work(stats):
    return [stats["prepared"][key] for key in ("shapes", "trees", "textures")]


@pytest.mark.parametrize(("camera", "channel"), [("still", 0), ("0", 0), ("finish", 2), ("1", 2)])
def test_a_camera_is_chosen_by_name_or_index(cleave, camera, channel):
    ((picture, _),) = render_frames(cleave, "--camera", camera, "--frames", 1)
    np.testing.assert_allclose(picture.mean((0, 1)), np.eye(3)[channel], atol=0.05)


def test_a_missing_camera_or_world_is_refused(cleave):
    scene = write_model(cleave)
    assert "absent" in cleave.refuse(scene, "--camera", "absent")
    assert "absent.hdr" in cleave.refuse(scene, "--environment", "absent.hdr")


def test_an_animation_builds_only_the_top_of_the_tree_again(cleave):
    frames = render_frames(cleave, "--camera", "finish", "--frames", "0..3", "--fps", 2)
    assert [picture[12, 12].argmax() for picture, _ in frames] == [2, 2, 0, 0]
    assert [work(stats) for _, stats in frames] == [[1, 2, 2], [0, 1, 0], [0, 1, 0], [0, 0, 0]]


def test_a_turntable_goes_round_and_prepares_once(cleave):
    frames = render_frames(cleave, "--turntable", 4)
    assert [work(stats) for _, stats in frames] == [[2, 1, 2], [0, 0, 0], [0, 0, 0], [0, 0, 0]]
    fronts = [int((picture[..., 0] > 0.5).sum()) for picture, _ in frames]
    assert fronts[0] > fronts[3] > 0 == fronts[1] == fronts[2]  # The backs are not seen.
    assert all(picture[:, [0, -1], 0].max() < 0.5 for picture, _ in frames)
