"""Textures that do not fit are loaded on demand, and that changes no bit of the picture."""

import struct
import subprocess
import zlib

import numpy as np
import pytest

SMALL = "--memory-limit", "7M"
FLAGS = "--samples", 4, "--passes", "normal"
CUTTING = "textures into tiles"
# Each card's picture, and how it is read.
CARDS = [
    ("bytes.png", ""),
    ("grey.png", 'interpolation="cubic" extension="mirror"'),
    ("shorts.png", 'interpolation="closest" extension="black"'),
    ("halves.exr", 'extension="clamp"'),
    ("floats.exr", 'projection="box" projection_blend="0.3"'),
    ("tile.&lt;UDIM>.png", ""),
]
SHADER = """<shader name="s{0}" displacement_method="both">
<image_texture name="t" filename="{1}" {2} tex_mapping_type="point" tex_mapping_scale="1.4 1.3 1"
 tex_mapping_translation="-0.2 -0.1 0"/><diffuse_bsdf name="d"/>
<displacement name="h" scale="0.01"/><connect from="t color" to="h height"/>
<connect from="h displacement" to="output displacement"/>
<connect from="t color" to="d color"/><connect from="d bsdf" to="output surface"/></shader>
<transform translate="{3} {4} 0" rotate="{5} 0 1 0"><state shader="s{0}">
<mesh P="-1 -1 0 1 -1 0 1 1 0 -1 1 0" nverts="4" verts="0 1 2 3" UV="0 0 1 0 1 1 0 1"/>
</state></transform>"""
SCENE = """<cycles><transform translate="0 0 -5"><camera width="48" height="32"/></transform>
<integrator max_bounce="3" use_adaptive_sampling="false"/>
<background><environment_texture name="t" filename="halves.exr"/><background name="b" strength="2"/>
<connect from="t color" to="b color"/><connect from="b background" to="output surface"/>
</background>
{}</cycles>"""


def pattern(width, height, channels):
    """Broad waves, which mip levels must keep, under grain that makes every texel count."""
    y, x, c = np.ogrid[:height, :width, :channels]
    grain = np.random.default_rng(width).random((height, width, channels))
    return 0.35 + 0.25 * np.sin(9 * x / width + c) * np.cos(7 * y / height) + 0.3 * grain


def png(values, bits=8):
    height, width, channels = values.shape
    rows = (values * (2**bits - 1)).astype(f">u{bits // 8}").reshape(height, -1).view(np.uint8)
    kind = {1: 0, 3: 2, 4: 6}[channels]
    chunks = (
        b"IHDR" + struct.pack(">2I5B", width, height, bits, kind, 0, 0, 0),
        b"IDAT" + zlib.compress(np.pad(rows, ((0, 0), (1, 0))).tobytes(), 0),
        b"IEND",
    )
    framed = (struct.pack(f">I{len(c)}sI", len(c) - 4, c, zlib.crc32(c)) for c in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


@pytest.fixture
def cards(cleave):
    cleave.write("bytes.png", png(pattern(1008, 1000, 3)))  # Its width is just 16 tiles.
    cleave.write("grey.png", png(pattern(700, 509, 1)))
    cleave.write("shorts.png", png(pattern(400, 300, 4), 16))
    cleave.write("tile.1001.png", png(pattern(300, 300, 1), 16))
    cleave.write("tile.1002.png", png(pattern(20, 20, 3)))
    painter = SCENE.format("").replace("halves.exr", "bytes.png")
    for name, flags in (("halves.exr", ["--half"]), ("floats.exr", [])):
        size = "--width", 400, "--height", 250, "--samples", 1
        cleave.run(cleave.write("painter.xml", painter), *size, *flags, "-o", name)
    places = [(i % 3 * 2 - 2, i // 3 * 2 - 1, 40 * (i % 3 - 1)) for i in range(len(CARDS))]
    shaders = (SHADER.format(i, *card, *places[i]) for i, card in enumerate(CARDS))
    return cleave.write("cards.xml", SCENE.format("".join(shaders)))


@pytest.fixture
def cache(cleave):
    cleave.environment["CLEAVE_CACHE_DIR"] = str(cleave.folder / "cache")
    return cleave.folder / "cache"


def assert_same_bits(picture, reference):
    assert picture.channels.keys() == reference.channels.keys()
    for name, values in reference.channels.items():
        assert np.array_equal(picture.channels[name], values), name


def test_a_memory_limit_changes_no_bit(cleave, cards, backend):
    pictures = {}
    for when in ("off", "on"):
        flags = *FLAGS, "--texture-cache", when
        free = pictures[when] = cleave.render(cards, *flags, backend=backend)
        limited = cleave.render(cards, *flags, *SMALL, backend=backend)
        assert ("on demand" in limited.stdout) == (when == "off")
        assert "on demand" not in free.stdout
        assert_same_bits(limited, free)
        assert limited.stats["peak_device_bytes"] <= 7 << 20
    mipped, plain = (pictures[when].rgba for when in ("on", "off"))
    assert mipped.mean() == pytest.approx(plain.mean(), rel=0.02)


def test_mip_levels_keep_the_light_of_a_texture_and_calm_its_grain(cleave, cache):
    cleave.write("grain.png", png(pattern(1200, 900, 3).round()))
    shader = SHADER.format(0, "grain.png", 'interpolation="closest"', 0, 0, 0).replace(
        ' displacement_method="both"', ""
    )
    shader = shader.replace("diffuse_bsdf", 'emission strength="1"').replace("d bsdf", "d emission")
    camera = '<transform translate="0 0 -2"><camera width="40" height="40"/></transform>'
    scene = cleave.write("card.xml", f"<cycles>{camera}{shader}</cycles>")
    truth, grainy, mipped = (
        cleave.render(scene, "--samples", count, "--noise-threshold", 0, "--texture-cache", when)
        for count, when in ((512, "off"), (4, "off"), (4, "on"))
    )
    assert list(cache.glob("*.tiles"))
    assert mipped.rgba[..., :3].mean() == pytest.approx(truth.rgba[..., :3].mean(), rel=0.015)
    errors = [np.abs(picture.rgba - truth.rgba).mean() for picture in (mipped, grainy)]
    assert errors[0] < errors[1] / 3


def test_a_bad_cache_costs_only_time(cleave, cards, cache):
    flags = *FLAGS, "--texture-cache", "on"
    first, warm = cleave.render(cards, *flags), cleave.render(cards, *flags)
    assert CUTTING in first.stdout
    assert CUTTING not in warm.stdout
    assert_same_bits(warm, first)
    harms = (
        lambda data: data[:20],
        lambda data: data[:100],
        lambda data: data[:-3000] + bytes(3000),
        lambda data: data[:32] + data[:31:-1],
    )
    for harm in harms:
        for file in cache.glob("*.tiles"):
            file.write_bytes(harm(file.read_bytes()))
        assert_same_bits(cleave.render(cards, *flags), first)
    cleave.environment["CLEAVE_CACHE_DIR"] = str(cleave.write("no folder", ""))
    homeless = cleave.render(cards, *flags)
    assert "stay in memory" in homeless.stdout
    assert_same_bits(homeless, first)


def test_a_changed_or_damaged_picture_is_noticed(cleave, cards, cache):
    flags = *FLAGS, "--texture-cache", "on"
    first = cleave.render(cards, *flags)
    dark = png(pattern(1008, 1000, 3) / 4)
    cleave.write("bytes.png", dark)
    assert cleave.render(cards, *flags).rgba.mean() < first.rgba.mean()
    cleave.write("bytes.png", dark[:100000])
    assert "bytes.png: bad PNG: the file is cut off" in cleave.render(cards, *flags).stderr


@pytest.mark.usefixtures("cache")
def test_a_checkpoint_goes_on_under_a_limit(cleave, cards):
    cleave.render(cards, "--samples", 2, "--checkpoint", "state")
    resumed = cleave.render(cards, "--samples", 4, "--checkpoint", "state", *SMALL)
    assert_same_bits(resumed, cleave.render(cards, "--samples", 4))


@pytest.mark.usefixtures("cache")
def test_a_tx_file_switches_mip_levels_on(cleave, cards):
    subprocess.run(["oiiotool", "bytes.png", "-otex", "bytes.tx"], cwd=cleave.folder, check=True)
    with_tx = cleave.write("tx.xml", cards.read_text().replace("bytes.png", "bytes.tx"))
    mipped = cleave.render(cards, *FLAGS, "--texture-cache", "on")
    assert_same_bits(cleave.render(with_tx, *FLAGS), mipped)


def test_srgb_floats_are_filtered_before_they_are_decoded_as_bytes_are(cleave):
    cleave.write("bytes.png", png(np.indices((2, 2, 3)).sum(axis=0) % 2))
    convert = ["oiiotool", "bytes.png", "-d", "float", "-o", "floats.tif"]
    subprocess.run(convert, cwd=cleave.folder, check=True)
    scenes = (
        SCENE.format("").replace('"halves.exr"', f'"{name}" colorspace="sRGB"')
        for name in ("bytes.png", "floats.tif")
    )
    first, second = (cleave.render(cleave.write("a.xml", xml), *FLAGS).rgb for xml in scenes)
    np.testing.assert_allclose(second, first, rtol=1e-3)
