"""Textures that do not fit are loaded on demand, and that changes no bit of the picture."""

import os
import re
import struct
import subprocess
import time
import zlib

import numpy as np
import pytest

from blender_driver import drive, needs_blender
from exr import read_exr
from harness import BACKENDS
from test_long_renders import run_ranks
from test_serve import serving

SMALL = "--memory-limit", "7M"
FLAGS = "--samples", 4, "--passes", "normal"
LIMIT = 'texture_limit="200"'
RESOLUTION = 'texture_resolution="0.25"'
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


@pytest.mark.parametrize(("when", "limit"), [("on", "8M"), ("off", "12M")])
def test_paging_changes_no_bit_of_an_adaptive_render_in_tiles(cleave, cards, backend, when, limit):
    """With mip levels the wanted tiles fit. Without them, some are evicted."""
    cards.write_text(
        cards.read_text().replace("<integrator", '<integrator adaptive_min_samples="8"')
    )
    flags = "--samples", 40, "--noise-threshold", 0.03, "--tile-size", 32, "--texture-cache", when
    flags += "--passes", "sample_count,cryptomatte_material"
    free = cleave.render(cards, *flags, backend=backend)
    assert_same_bits(cleave.render(cards, *flags, "--memory-limit", limit, backend=backend), free)


@pytest.mark.opencl
@pytest.mark.xdist_group("split")
def test_loading_tiles_repeats_few_paths_and_seldom_empties_the_pool(cleave, cards):
    cleave.environment["CLEAVE_TUNING"] = "capacity=4K"
    flags = "--samples", 128, "--texture-cache", "on", "--profile"
    work = []
    for limit in ((), ("--memory-limit", "12M")):
        profile = cleave.render(cards, *flags, *limit, backend="split").stdout
        launches, fill = re.search(r"camera +\S+ +(\d+) +(\S+)%", profile).groups()
        work.append(np.array([1, float(fill)]) * int(launches))
    preloaded, on_demand = work
    assert (preloaded < on_demand).all()
    assert (on_demand < preloaded * [1.4, 1.1]).all()


def test_mip_levels_keep_the_light_of_a_texture_and_calm_its_grain(cleave, cache):
    cleave.write("grain.png", png(pattern(1200, 900, 3).round()))
    scene = glowing_card(cleave, "grain.png", 40, 'interpolation="closest"')
    truth, grainy, mipped = (
        cleave.render(scene, "--samples", count, "--noise-threshold", 0, "--texture-cache", when)
        for count, when in ((512, "off"), (4, "off"), (4, "on"))
    )
    assert list(cache.glob("*.tiles"))
    assert mipped.rgba[..., :3].mean() == pytest.approx(truth.rgba[..., :3].mean(), rel=0.015)
    errors = [np.abs(picture.rgba - truth.rgba).mean() for picture in (mipped, grainy)]
    assert errors[0] < errors[1] / 3


@pytest.mark.usefixtures("cache")
@pytest.mark.parametrize(("bits", "space"), [(8, "Linear Rec.709"), (16, "ACEScg")])
def test_mip_levels_keep_the_colour_of_what_is_partly_transparent(cleave, bits, space):
    """Its alpha is used, so the colour is divided by that: a grey of 0.4 is 0.133 as light."""
    texels = np.full((300, 300, 4), 0.4)
    texels[..., 3] = np.random.default_rng(1).choice([0, 0.6, 1], (300, 300))
    cleave.write("lace.png", png(texels, bits))
    scene = glowing_card(cleave, "lace.png", 8, settings='texture_cache="on"')
    text = scene.read_text().replace("<cycles>", f'<cycles><film working_space="{space}"/>')
    scene.write_text(
        text.replace("</shader>", '<connect from="t alpha" to="d strength"/></shader>')
    )
    found = cleave.render(scene, "--samples", 1).rgb.mean()
    assert found == pytest.approx(0.133 * texels[..., 3].mean(), rel=0.03)


@pytest.mark.usefixtures("cache")
@pytest.mark.parametrize(
    ("bits", "table", "light"),
    [
        (8, "curve", lambda value: value.clip(0) ** 2.2),
        (16, "curve", lambda value: 2 ** (12 * value - 10)),
        (8, "curve", lambda value: 1 - value / 2),
        (8, "cube", lambda value: value**3),
    ],
    ids=["gamma", "logarithm", "falling", "cube"],
)
def test_mip_levels_keep_the_light_under_any_curve(cleave, bits, table, light):
    texels = np.random.default_rng(1).choice([0.2, 1], (300, 300, 3))
    cleave.write("grain.png", png(texels, bits))
    grid = np.indices((21,) * 3).reshape(3, -1)[::-1].T.ravel() / 20
    values = grid if table == "cube" else np.linspace(-0.5, 2, 251).repeat(3)
    reading = f'colorspace="scene_linear" color_{table}="{" ".join(map(str, light(values)))}"'
    scene = glowing_card(cleave, "grain.png", 8, reading, 'texture_cache="on"')
    found = cleave.render(scene, "--samples", 1).rgb.mean()
    assert found == pytest.approx(light(texels).mean(), rel=0.02)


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


def test_the_folder_is_kept_to_its_size_but_for_what_is_in_use(cleave, cards, cache):
    def leftover(name, hours):
        path = cleave.write(f"cache/{name}", "")
        os.truncate(path, 400_000_000)  # All a hole.
        os.utime(path, (time.time() - 3600 * hours,) * 2)
        return path

    files = [leftover(f"{hours:032}.tiles", hours) for hours in (0, 2, 3, 4)]
    files.append(leftover("the user's.tiles", 5))
    for gigabytes, kept in (("1", [1, 1, 0, 0, 1]), ("0", [1, 0, 0, 0, 1])):
        cleave.environment["CLEAVE_TILE_CACHE_GB"] = gigabytes
        (cleave.folder / "grey.png").touch()
        assert CUTTING in cleave.render(cards, "--samples", 1, "--texture-cache", "on").stdout
        assert [file.exists() for file in files] == kept
    assert CUTTING not in cleave.render(cards, "--samples", 1, "--texture-cache", "on").stdout


@pytest.mark.usefixtures("cache")
def test_mpi_ranks_page_for_themselves(cleave, cards):
    flags = "--samples", 64, "--texture-cache", "off"
    done = run_ranks(cleave, (1, cards, *flags), (2, cards, *flags, *SMALL))
    assert "warning" not in done.stderr
    assert_same_bits(read_exr(cleave.folder / "out.exr"), cleave.render(cards, *flags))
    done = run_ranks(cleave, (3, cards, *FLAGS, "--texture-cache", "on", *SMALL))
    assert "warning" not in done.stderr
    mipped = cleave.render(cards, *FLAGS, "--texture-cache", "on")
    assert_same_bits(read_exr(cleave.folder / "out.exr"), mipped)


def viewport_picture(client, scene):
    """The chosen device's, and not that of the CPU, which stands in while programs are built."""
    assert client.ask("update", str(scene)) == "done"
    while True:
        assert client.ask("render", "--samples", "3", "--drafts") == "done", client.heard
        if [words for words in client.heard if words[0] == "progress"][-1][6] == "chosen":
            return client.pictures[-1]
        time.sleep(1)


def test_a_viewport_pages_through_its_edits(cleave, cards, backend):
    """The camera moves, mip levels come, a picture is repainted, and paging ends."""
    moved = cards.read_text().replace('"0 0 -5"', '"1 0 -3"')
    mipped = moved.replace("<integrator", '<integrator texture_cache="on"')
    flags, before = ("--interactive", *BACKENDS[backend]), None
    with serving(cleave, *flags, *SMALL) as limited, serving(cleave, *flags) as free:
        for step, text in enumerate((cards.read_text(), moved, mipped, mipped, SCENE.format(""))):
            if step == 3:
                cleave.write("bytes.png", png(pattern(900, 800, 3)))
            picture = viewport_picture(limited, scene := cleave.write("step.xml", text))
            assert np.array_equal(picture, viewport_picture(free, scene)), step
            assert not np.array_equal(picture, before), step
            before = picture
    assert any("on demand" in words[-1] for words in limited.heard)


def glowing_card(cleave, picture, pixels, reading="", settings=""):
    """It fills the frame, and its picture repeats."""
    shader = SHADER.format(0, picture, reading, 0, 0, 0).replace(' displacement_method="both"', "")
    shader = shader.replace("diffuse_bsdf", 'emission strength="1"').replace("d bsdf", "d emission")
    camera = f'<camera width="{pixels}" height="{pixels}" camera_type="orthograph"/>'
    camera = f'<transform translate="0 0 -2">{camera}</transform>'
    return cleave.write("card.xml", f"<cycles><integrator {settings}/>{camera}{shader}</cycles>")


def maketx(cleave, *arguments):
    subprocess.run(["maketx", *arguments], cwd=cleave.folder, check=True)


@pytest.mark.parametrize(
    ("channels", "options"),
    [(3, "-d uint8"), (1, "-d uint16"), (4, "-d half --format exr"), (4, "-d float --tile 16 16")],
)
def test_a_tx_file_is_read_where_it_lies(cleave, cache, channels, options):
    """Seen from so near, each of its texels counts, and no other level."""
    cleave.write("a.png", png(pattern(126, 131, channels)))  # Its width is just 2 tiles, or so.
    maketx(cleave, "a.png", *options.split(), "-o", "a.tx")
    scene = glowing_card(cleave, "a.tx", 256)
    whole = cleave.render(scene, "--samples", 1, "--texture-cache", "off")
    assert whole.rgb.std() > 0.05
    assert_same_bits(cleave.render(scene, "--samples", 1, "--strict"), whole)
    assert not list(cache.glob("*.tiles"))


@pytest.mark.usefixtures("cache")
def test_a_tx_file_gives_its_own_levels_and_its_damage_is_named(cleave):
    """Its first level is red, its second green and the rest blue."""
    for name, side, color in zip("abc", (301, 150, 75), np.eye(3), strict=True):
        cleave.write(f"{name}.png", png(color * (0.9 + pattern(side, side, 1) / 10)))
    maketx(cleave, "a.png", "--mipimage", "b.png", "--mipimage", "c.png", "-o", "a.tx")
    for pixels, settings, level in ((400, "", 0), (150, "", 1), (20, "", 2), (400, LIMIT, 1)):
        picture = cleave.render(glowing_card(cleave, "a.tx", pixels, "", settings), "--samples", 1)
        assert picture.rgb.mean(axis=(0, 1)) == pytest.approx(0.89 * np.eye(3)[level], abs=0.03)
    data, scene = (cleave.folder / "a.tx").read_bytes(), glowing_card(cleave, "a.tx", 400)
    cleave.write("a.tx", data[:1000] + bytes(5000) + data[6000:])
    assert "a.tx: the file is damaged" in cleave.refuse(scene, "--samples", 1)
    cleave.write("a.tx", data[:6000])
    assert "a.tx: the tiff file is damaged" in cleave.render(scene, "--samples", 1).stderr


def painted_levels(cleave):
    """A .tx file of 512 x 512, each of whose levels is a tenth of its number."""
    names = [f"{level}.png" for level in range(5)]
    for level, name in enumerate(names):
        cleave.write(name, png(np.full((512 >> level, 512 >> level, 3), level / 10)))
    levels = [word for name in names[1:] for word in ("--mipimage", name)]
    maketx(cleave, names[0], *levels, "-o", "levels.tx")


@pytest.mark.parametrize(
    ("source", "scale"),
    [("c UV", 1), ("c object", 0.5), ("g position", 0.5), ("m vector", 1)],
)
def test_the_level_is_the_nearest_to_the_pixel_whatever_makes_the_vector(cleave, source, scale):
    """As measured in Cycles. A pixel covers 2.6 texels, and then 6.2 by 50."""
    painted_levels(cleave)
    nodes = f"""<texture_coordinate name="c"/><geometry name="g"/><vector_math name="m"
     math_type="absolute"/><connect from="c UV" to="m vector1"/>
     <connect from="{source}" to="t vector"/><emission"""
    for across, up, level in ((2.6, 2.6, 1), (6.2, 50, 3)):
        scene = glowing_card(cleave, "levels.tx", 16, 'colorspace="data"')
        text = scene.read_text().replace("<emission", nodes)
        scene.write_text(text.replace("1.4 1.3 1", f"{across * scale / 32} {up * scale / 32} 1"))
        found = cleave.render(scene, "--samples", 1).rgb
        assert np.median(found) == pytest.approx(level / 10, abs=0.01)


def test_simplifys_resolution_chooses_coarser_levels_but_keeps_the_first(cleave):
    """As measured in Cycles: a pixel covers 2 texels, and then a quarter of one."""
    painted_levels(cleave)
    for scale, level in ((2 / 32, 3), (0.25 / 32, 0)):
        scene = glowing_card(cleave, "levels.tx", 16, 'colorspace="data"', RESOLUTION)
        scene.write_text(scene.read_text().replace("1.4 1.3 1", f"{scale} {scale} 1"))
        found = cleave.render(scene, "--samples", 1).rgb
        assert np.median(found) == pytest.approx(level / 10, abs=0.01)


def test_an_embedded_file_is_cut_once_and_a_folder_can_be_chosen(cleave, cache):
    data = cleave.write("a.bin", png(pattern(300, 200, 3))).read_bytes()
    scene = glowing_card(cleave, "inner", 40, settings='texture_cache="on"')
    image = f'<cycles><image name="inner" data="@a.bin[0:{len(data)}]"/>'
    scene.write_text(scene.read_text().replace("<cycles>", image))
    cleave.environment["CLEAVE_TILE_CACHE_DIR"] = str(cleave.folder / "chosen")
    first, warm = (cleave.render(scene, "--samples", 1) for _ in range(2))
    assert CUTTING in first.stdout
    assert CUTTING not in warm.stdout
    assert not list(cache.glob("*.tiles"))
    (tiles,) = (cleave.folder / "chosen").iterdir()
    tiles.write_bytes(tiles.read_bytes()[:100])
    assert_same_bits(cleave.render(scene, "--samples", 1), first)


@needs_blender
@pytest.mark.usefixtures("cache")
@pytest.mark.parametrize("check", ["generated_files", "chosen_folder", "only_tx_files"])
def test_blenders_own_tx_files_are_read(cleave, check):
    assert "The check has passed" in drive(cleave, check, script="tx_files.py")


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
