import json
import subprocess

import numpy as np
import pytest

from stage import HEIGHT, WIDTH, write_stage
from tabletop import CUBE

# A pixel of the wall, and where its centre looks; a pixel is an eighth wide there.
WALL, WALL_POSITION = (12, 24), (0.0625, 0.4375, 4)
SKY = (1, 24)

MIST = """<shader name="mist"><scatter_volume name="v" density="0.4" />
<connect from="v volume" to="output volume" /></shader>
<state shader="mist"><mesh P="-1 -1 1  1 -1 1  0 -1 3  0 0.1 2" nverts="3 3 3 3"
verts="0 1 2  0 3 1  1 3 2  2 3 0" /></state>"""

# A sheet that covers the whole view, and lets three quarters through.
VEIL = """<shader name="veil"><principled_bsdf name="b" alpha="0.25" />
<connect from="b bsdf" to="output surface" /></shader><object name="veil" />
<state shader="veil" object="veil"><mesh P="-9 -9 1  0 9 1  9 -9 1" nverts="3" verts="0 1 2" />
</state>"""


def layer(render, name, channels="RGB"):
    return render.stack(*(f"{name}.{channel}" for channel in channels))


@pytest.mark.sanitize
def test_light_passes_add_up_to_the_picture(cleave, backend):
    behind_glass = '<transform translate="-1.6 -0.5 3.6"><light strength="2 2 2" /></transform>'
    scene = write_stage(cleave, MIST + behind_glass + '<film exposure="1.5" />')
    render = cleave.render(scene, "--passes", "light", "--samples", 32, backend=backend)
    parts = [layer(render, name) for name in ("Emission", "Environment")]
    for way in ("Direct", "Indirect"):
        parts.append(layer(render, f"Volume {way}"))
        for lobe in ("Diffuse", "Glossy", "Transmission"):
            parts.append(layer(render, f"{lobe} {way}") * layer(render, f"{lobe} Color"))
    assert [index for index, part in enumerate(parts) if part.min() < 0 or part.max() < 1e-3] == []
    np.testing.assert_allclose(sum(parts), render.rgb, rtol=1e-5, atol=1e-5)
    assert layer(render, "Diffuse Color")[WALL] == pytest.approx((0.8, 0.5, 0.2))
    assert layer(render, "Environment")[SKY] == pytest.approx((0.3, 0.45, 0.75))
    assert not layer(render, "Glossy Direct")[WALL].any()


def test_direct_passes_are_the_light_of_one_bounce(cleave):
    render = cleave.render(write_stage(cleave), "--passes", "diffuse", "--samples", 64)
    once = cleave.render(write_stage(cleave, '<integrator max_bounce="0" />'), "--samples", 64)
    direct = layer(render, "Diffuse Direct") * layer(render, "Diffuse Color")
    np.testing.assert_allclose(direct[9:12], once.rgb[9:12], rtol=1e-4)


def test_passes_leave_the_picture_as_it_is(cleave, backend):
    scene = write_stage(cleave, VEIL)
    plain = cleave.render(scene, backend=backend)
    assert set(plain.channels) == set("RGBA")
    passes = "light,ao,depth,mist,albedo,cryptomatte,vector"
    assert np.array_equal(
        plain.rgba, cleave.render(scene, "--passes", passes, backend=backend).rgba
    )


def test_data_passes_describe_the_first_opaque_surface(cleave, backend):
    passes = "depth,position,normal,uv,object_index,material_index,mist,denoising_normal,albedo"
    scene = write_stage(cleave, VEIL + '<film mist_start="2" mist_depth="8" />')
    render = cleave.render(scene, "--passes", passes, "--samples", 256, backend=backend)
    clear = cleave.render(write_stage(cleave), "--passes", passes, backend=backend)
    assert layer(clear, "Position", "XYZ")[WALL] == pytest.approx(WALL_POSITION, abs=1e-4)
    assert layer(clear, "Normal", "XYZ")[WALL] == pytest.approx((0, 0, -1))
    assert layer(clear, "Denoising Normal", "XYZ")[WALL] == pytest.approx((0, 0, -1))
    assert layer(clear, "Denoising Albedo")[WALL] == pytest.approx((0.8, 0.5, 0.2))
    assert layer(clear, "UV", "UVA")[WALL] == pytest.approx((0.5078, 0.8125, 1), abs=0.005)
    for name, wall, sky in [("Depth.Z", 4, 1e10), ("Object Index.X", 7, 0)]:
        assert (clear.channels[name][WALL], clear.channels[name][SKY]) == pytest.approx((wall, sky))
    assert set(np.unique(clear.channels["Material Index.X"])) == {0, 3, 4}
    assert (clear.channels["Mist.Z"][WALL], clear.channels["Mist.Z"][SKY]) == pytest.approx(
        (0.04024, 1), abs=1e-4
    )
    depth, behind = render.channels["Depth.Z"], clear.channels["Depth.Z"]
    on_veil = np.isclose(depth, 1)  # Where the first sample scatters there.
    assert 0.15 < on_veil.mean() < 0.35
    np.testing.assert_allclose(depth[~on_veil], behind[~on_veil], rtol=1e-5)
    assert render.channels["Mist.Z"][WALL] == pytest.approx(0.75 * 2.024 / 8, abs=0.03)


@pytest.mark.sanitize
def test_vectors_are_the_motion_in_pixels(cleave, backend):
    motion = "  ".join(f"1 0 0 {x}  0 1 0 {y}  0 0 1 0" for x, y in [(-0.25, 0), (0, 0), (0, 0.5)])
    scene = write_stage(cleave)
    scene.write_text(scene.read_text().replace('pass_id="7"', f'motion="{motion}"'))
    vectors = layer(cleave.render(scene, "--passes", "vector", backend=backend), "Vector", "XYZW")
    assert vectors[WALL] == pytest.approx((-2, 0, 0, -4), abs=1e-3)
    assert not vectors[HEIGHT - 1].any(), "the floor stands still"


def test_a_vector_reaches_every_pixel_that_its_object_touches(cleave, backend):
    """The square's edge leaves the centres of the second column uncovered."""
    steps = "  ".join(f"1 0 0 {x}  0 1 0 0  0 0 1 0" for x in (-0.5, 0, 0))
    scene = cleave.write(
        "scene.xml",
        f"""<cycles><camera width="4" height="4" camera_type="orthograph" />
        <object name="o" motion="{steps}" /><state object="o">
        <mesh P="-2 -2 1  -0.4 -2 1  -0.4 2 1  -2 2 1" nverts="4" verts="0 1 2 3" />
        </state></cycles>""",
    )
    render = cleave.render(scene, "--passes", "vector", "--samples", 32, backend=backend)
    assert render.channels["Vector.X"][1] == pytest.approx((-1, -1, 0, 0), abs=1e-4)


GUIDED = """<cycles><camera width="8" height="8" camera_type="orthograph" /><film {film} />
<shader name="s"><{node} name="n" /><connect from="n {output}" to="output {socket}" /></shader>
<transform translate="0 0 3" scale="2 2 1"><state shader="s">{cube}</state></transform></cycles>"""


def guides(cleave, backend, node, output, socket, film=""):
    text = GUIDED.format(film=film, node=node, output=output, socket=socket, cube=CUBE)
    flags = ("--passes", "denoising_albedo,denoising_normal", "--samples", 64)
    render = cleave.render(cleave.write("scene.xml", text), *flags, backend=backend)
    return layer(render, "Denoising Albedo").mean(), render.channels["Denoising Normal.Z"].mean()


def test_fog_is_in_the_denoisers_guides_by_the_share_that_it_scatters(cleave, backend):
    found = guides(cleave, backend, 'principled_volume color="0.5 0.5 0.5"', "volume", "volume")
    stopped = 1 - np.exp(-2)
    assert found == pytest.approx((0.5 * stopped, -stopped), rel=0.01)


@pytest.mark.parametrize(("first", "expected"), [("false", (0, 0)), ("true", (0, -1))])
def test_the_guides_describe_a_mirror_only_if_asked(cleave, backend, first, expected):
    film = f'guides_at_first_surface="{first}"'
    found = guides(cleave, backend, 'glossy_bsdf roughness="0"', "bsdf", "surface", film)
    assert found == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    ("roughness", "film", "specular"),
    [(0, "", 0.8), (0.075**0.5, "", 0.4), (0.5, "", 0), (0.5, 'guides_by_lobe_type="true"', 0.8)],
)
def test_the_albedo_is_split_by_roughness(cleave, backend, roughness, film, specular):
    """The lobe is half rough at an alpha of 0.075. The cube's front is 2 away."""
    node = f'glossy_bsdf distribution="ggx" roughness="{roughness}"'
    text = GUIDED.format(film=film, node=node, output="bsdf", socket="surface", cube=CUBE)
    passes = "denoising_albedo,denoising_specular_albedo,denoising_roughness,denoising_depth"
    render = cleave.render(
        cleave.write("a.xml", text), "--passes", passes, "--samples", 4, backend=backend
    )
    assert layer(render, "Denoising Specular Albedo") == pytest.approx(specular, abs=0.01)
    assert layer(render, "Denoising Albedo") == pytest.approx(0.8 - specular, abs=0.01)
    assert render.channels["Denoising Roughness.X"] == pytest.approx(roughness, abs=1e-3)
    assert render.channels["Denoising Depth.Z"] == pytest.approx(2, abs=1e-3)


def test_denoising_depth_follows_a_mirror_and_is_far_for_the_world(cleave, backend):
    """The left half sees a mirror 2 away, and in it a wall 1 behind the camera."""
    scene = cleave.write(
        "a.xml",
        """<cycles><camera width="4" height="4" camera_type="orthograph" />
        <shader name="s"><glossy_bsdf name="n" roughness="0" color="0.5 0.5 0.5" />
        <connect from="n bsdf" to="output surface" /></shader>
        <state shader="s">
        <mesh P="-2 -2 2  -2 2 2  0 2 2  0 -2 2" nverts="4" verts="0 1 2 3" /></state>
        <mesh P="-2 -2 -1  2 -2 -1  2 2 -1  -2 2 -1" nverts="4" verts="0 1 2 3" /></cycles>""",
    )
    render = cleave.render(scene, "--passes", "denoising_depth", "--samples", 4, backend=backend)
    wanted = [2 + 0.5 * 3] * 2 + [1e10] * 2
    assert render.channels["Denoising Depth.Z"][1] == pytest.approx(wanted, rel=1e-3)


def test_fogs_light_is_either_scattered_or_transmitted(cleave, backend):
    node = 'principled_volume color="0.5 0.5 0.5"'
    film = 'exposure="2"'  # These two passes go without it.
    text = GUIDED.format(film=film, node=node, output="volume", socket="volume", cube=CUBE).replace(
        "</cycles>",
        """<background><background name="b" color="1 1 1" strength="1" />
        <connect from="b background" to="output surface" /></background></cycles>""",
    )
    flags = "--passes", "volume_scatter,volume_transmit", "--samples", 64
    render = cleave.render(cleave.write("a.xml", text), *flags, backend=backend)
    scattered, transmitted = layer(render, "Volume Scatter"), layer(render, "Volume Transmit")
    assert transmitted.mean() == pytest.approx(np.exp(-2), rel=0.03)
    assert scattered + transmitted == pytest.approx(render.rgb / 2, abs=1e-4)


def test_the_majorant_of_uniform_fog_is_its_transmittance(cleave, backend):
    node = 'principled_volume color="0.5 0.5 0.5"'
    text = GUIDED.format(film="", node=node, output="volume", socket="volume", cube=CUBE)
    flags = "--passes", "volume_majorant", "--samples", 4
    found = cleave.render(cleave.write("a.xml", text), *flags, backend=backend)
    assert found.channels["Volume Majorant.Z"] == pytest.approx(np.exp(-2), rel=0.01)
    beside = cleave.render(write_stage(cleave, MIST), *flags, backend=backend)
    assert beside.channels["Volume Majorant.Z"][SKY] == 0


def test_the_majorant_of_varying_fog_lets_less_through_than_the_fog(cleave):
    node = 'principled_volume color="0 0 0"'
    text = GUIDED.format(film="", node=node, output="volume", socket="volume", cube=CUBE)
    noise = '<noise_texture name="t" scale="2" /><connect from="t fac" to="n density" />'
    text = text.replace("</shader>", noise + '</shader><background transparent="true" />')
    scene = cleave.write("a.xml", text)
    render = cleave.render(scene, "--passes", "volume_majorant", "--samples", 256)
    clear = 1 - render.rgba[..., 3].mean()
    assert 0.5 * clear < render.channels["Volume Majorant.Z"].mean() < clear


def test_render_time_is_measured_on_the_cpu_and_warned_of_elsewhere(cleave, backend):
    scene = write_stage(cleave)
    render = cleave.render(scene, "--passes", "render_time", backend=backend)
    assert np.array_equal(render.rgba, cleave.render(scene, backend=backend).rgba)
    assert ((render.channels["Render Time.X"] > 0) == (backend == "cpu")).all()
    assert ("Render Time" in render.stderr) == (backend != "cpu")


@pytest.mark.sanitize
def test_vectors_follow_vertices(cleave, backend):
    """The wall's right edge comes from 0.5 to the left, and all of it goes up, at scale 2."""
    now = "-2 -1 2  -2 0.5 2  2 0.5 2  2 -1 2"
    steps = f"-2 -1 2  -2 0.5 2  1.75 0.5 2  1.75 -1 2  {now}  -2 -0.5 2  -2 1 2  2 1 2  2 -0.5 2"
    scene = cleave.write(
        "scene.xml",
        f"""<cycles cleave="1"><camera width="48" height="32" fov="0.9273" />
        <transform scale="2 2 2"><mesh P="{now}" motion="{steps}" nverts="4" verts="0 1 2 3" />
        </transform></cycles>""",
    )
    vectors = layer(cleave.render(scene, "--passes", "vector", backend=backend), "Vector", "XYZW")
    across = (WALL_POSITION[0] + 4) / 8
    assert vectors[WALL] == pytest.approx((-4 * across, 0, 0, -8), abs=1e-3)


@pytest.mark.parametrize(("cover", "expected"), [("", 1), (VEIL, 0.75)])
def test_ambient_occlusion_sees_through_transparency(cleave, backend, cover, expected):
    scene = cleave.write(
        "scene.xml",
        f"""<cycles><camera width="8" height="8" nearclip="1.0005" camera_type="orthograph" />
        <mesh P="-9 -9 1.001  0 9 1.001  9 -9 1.001" nverts="3" verts="0 1 2" />{cover}</cycles>""",
    )
    render = cleave.render(scene, "--passes", "ao", "--samples", 8, backend=backend)
    assert layer(render, "Ambient Occlusion").mean() == pytest.approx(expected, abs=0.002)


def test_ambient_occlusion_has_one_distance_and_is_dimmed_by_fog(cleave, backend):
    """The sheet has a shiny lobe that leans, and no UV map."""
    scene = cleave.write(
        "scene.xml",
        """<cycles><camera width="8" height="8" nearclip="0.999" camera_type="orthograph" />
        <integrator ao_distance="2" />
        <background><absorption_volume name="v" color="0 0 0" density="0.5" />
        <connect from="v volume" to="output volume" /></background>
        <shader name="s"><glossy_bsdf name="b" /><combine_xyz name="n" x="0.6" z="-0.8" />
        <connect from="n vector" to="b normal" /><connect from="b bsdf" to="output surface" />
        </shader><object name="sheet" ao_distance="0.1" /><state shader="s" object="sheet">
        <mesh P="-9 -9 1  0 9 1  9 -9 1" nverts="3" verts="0 1 2" /></state></cycles>""",
    )
    render = cleave.render(scene, "--passes", "ao,uv", "--samples", 8, backend=backend)
    assert layer(render, "Ambient Occlusion").mean() == pytest.approx(np.exp(-1), abs=0.002)
    assert not layer(render, "UV", "UVA").any()


def test_light_groups_add_up_to_the_picture(cleave, backend):
    scene = write_stage(cleave)
    text = scene.read_text().replace("<light ", '<light lightgroup="key" ')
    text = text.replace("<background>", '<background lightgroup="sky">')
    glow = '<object name="glow" lightgroup="key" /><state shader="glow" object="glow">'
    scene.write_text(text.replace('<state shader="glow">', glow))
    render = cleave.render(scene, "--passes", "light_groups", backend=backend)
    key, sky = layer(render, "Combined_key"), layer(render, "Combined_sky")
    assert not key[SKY].any()
    assert min(key[WALL].min(), sky[WALL].min()) > 0.005
    np.testing.assert_allclose(key + sky, render.rgb, rtol=1e-5)


@pytest.mark.sanitize
def test_shaders_write_aovs(cleave, backend):
    nodes = """<geometry name="g" /><aov_output name="place" /><aov_output name="wet" value="0.3" />
    <connect from="g position" to="place color" />"""
    scene = write_stage(cleave)
    scene.write_text(scene.read_text().replace('pass_id="3">', f'pass_id="3">{nodes}'))
    render = cleave.render(scene, "--passes", "aovs", "--samples", 64, backend=backend)
    assert layer(render, "place", "RGBA")[WALL] == pytest.approx((*WALL_POSITION, 1), abs=0.002)
    assert render.channels["wet.X"][WALL] == pytest.approx(0.3)
    assert not render.channels["wet.X"][HEIGHT - 1].any()
    assert "no AOVs" in cleave.refuse(write_stage(cleave), "--passes", "aovs", "--strict")


def test_the_world_writes_aovs_where_no_surface_does(cleave, backend):
    scene = write_stage(cleave)
    node = '<aov_output name="open" value="0.7" />'
    scene.write_text(scene.read_text().replace("<background>", f"<background>{node}"))
    found = cleave.render(scene, "--passes", "aovs", "--strict", backend=backend).channels["open.X"]
    assert found[0] == pytest.approx(0.7)
    assert found[WALL] == 0


def matte(render, kind, name):
    """The coverage of one name, found as a compositor would: through the manifest."""
    key = next(key for key, text in render.texts.items() if text == kind).removesuffix("name")
    assert render.texts[key + "hash"] == "MurmurHash3_32"
    assert render.texts[key + "conversion"] == "uint32_to_float32"
    bits = int(json.loads(render.texts[key + "manifest"])[name], 16)
    ranks = np.concatenate([layer(render, f"{kind}0{n}", "rgba") for n in range(3)], axis=-1)
    ids, coverage = ranks[..., 0::2].astype(np.float32).view(np.uint32), ranks[..., 1::2]
    assert (np.diff(coverage) <= 0).all()
    return bits, (coverage * (ids == bits)).sum(axis=-1)


@pytest.mark.sanitize
def test_cryptomatte_gives_each_name_its_coverage(cleave, backend):
    scene = write_stage(cleave, VEIL + '<background transparent="true" />')
    flags = ("--passes", "cryptomatte", "--samples", 256, "--tile-size", 32)
    render = cleave.render(scene, *flags, backend=backend)
    bits, bunny = matte(render, "CryptoObject", "bunny")
    assert bits == 0x13851A76, "the specification's example"
    assert bunny[9:13].mean() == pytest.approx(0.75, abs=0.003)
    assert np.array_equal(bunny, matte(render, "CryptoMaterial", "plaster")[1])
    names = ("veil", "plaster", "plastic", "glass", "glow")
    covered = sum(matte(render, "CryptoMaterial", name)[1] for name in names)
    np.testing.assert_allclose(covered, render.channels["A"], atol=0.02)


def test_many_names_in_a_pixel_outlast_a_checkpoint_and_leave_other_passes_alone(cleave):
    """Five objects take turns in strips that are far thinner than a pixel, before the stage."""
    lefts = np.arange(-2000, 2000) / 1000
    strips = ""
    for number in range(5):
        quads = [(x, x + 0.001) for x in lefts[number::5]]
        points = " ".join(f"{a:g} -2 1 {a:g} 2 1 {b:g} 2 1 {b:g} -2 1" for a, b in quads)
        corners = " ".join(map(str, range(4 * len(quads))))
        strips += f"""<object name="strip{number}" /><state object="strip{number}">
            <mesh P="{points}" nverts="{"4 " * len(quads)}" verts="{corners}" /></state>"""
    scene, later = write_stage(cleave, strips), "denoising_specular_albedo,denoising_depth"
    flags = ("--passes", f"cryptomatte,{later}", "--checkpoint", "saved")
    cleave.render(scene, *flags, "--samples", 4)
    resumed = cleave.render(scene, *flags, "--samples", 32)
    shares = [matte(resumed, "CryptoObject", f"strip{number}")[1] for number in range(5)]
    assert [share.mean() for share in shares] == pytest.approx([0.2] * 5, abs=0.01)
    np.testing.assert_allclose(sum(shares), 1, atol=1e-5)
    alone = cleave.render(scene, "--passes", later, "--samples", 32).channels
    assert alone["Denoising Depth.Z"].all()
    for name, values in alone.items():
        np.testing.assert_array_equal(resumed.channels[name], values, name)


def test_debug_passes_count_work_and_come_in_false_colours(cleave, backend):
    flags = ("--passes", "bvh_steps,triangle_tests,bounces", "-o", "out.png")
    render = cleave.render(write_stage(cleave), *flags, backend=backend)
    assert render.channels["bvh_steps.X"][WALL] >= 1
    assert render.channels["triangle_tests.X"][WALL] > render.channels["triangle_tests.X"][SKY]
    assert render.channels["bounces.X"][WALL] >= 1 > render.channels["bounces.X"][SKY]
    assert (cleave.folder / "out.bvh_steps.png").exists()


def test_oiiotool_reads_what_we_write(cleave):
    def describe(name):
        command = ["oiiotool", "--info", "-v", "--stats", cleave.folder / name]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    scene = write_stage(cleave)
    cleave.run(scene, "-o", "a.exr", "--half", "--passes", "depth,emission,cryptomatte_object")
    cleave.run(scene, "-o", "a.png", "-o", "a.jpg", "--view", "agx", "--dither", 1)
    cleave.run(scene, "-o", "b.png", "--bits", 16)
    exr = describe("a.exr")
    for channel in ("R (half)", "Depth.Z (float)", "Emission.G (half)", "CryptoObject02.a (float)"):
        assert channel in exr
    assert "NanCount: 0 0 0 0" in exr
    for name, kind in [("a.png", "4 channel, uint8"), ("b.png", "4 channel, uint16")]:
        assert f"{WIDTH} x   {HEIGHT}, {kind} png" in describe(name)
    assert "3 channel, uint8 jpeg" in describe("a.jpg")
