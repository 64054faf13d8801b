"""The Python package: building and editing scenes from arrays."""

import numpy as np
import pytest

import cleave
from test_color import CONFIG, needs_ocio

# It fills the picture of the camera below.
SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
QUAD = [[0, 1, 2, 3]]
UVS = (SQUARE[:, :2] + 1) / 2
NOTHING = 1e10


@pytest.fixture
def scene():
    """Seen from 5 above, with X to the right and Y up."""
    made = cleave.Scene()
    made.camera.set(camera_type="orthograph", width=8, height=8)
    made.camera.look_at((0, 0, 5))
    return made


def shown(scene, name="combined"):
    return cleave.render(scene, device="cpu", samples=4, passes=[name], strict=True).passes[name]


def glowing(scene, color):
    """A shader that shows a colour, or what a function makes in it."""
    shader = scene.add_shader()
    value = color(shader) if callable(color) else color
    shader["surface"] = shader.add_node("emission", color=value, strength=1).output("emission")
    return shader


def moved(x=0.0, y=0.0, z=0.0):
    matrix = np.eye(4)
    matrix[:3, 3] = x, y, z
    return matrix


def test_objects_are_placed_moved_copied_and_removed(scene):
    first = scene.add_mesh(np.asfortranarray(SQUARE), np.array(QUAD), transform=moved(x=1, z=1))
    assert np.allclose(shown(scene, "depth")[4], [NOTHING] * 4 + [4] * 4)
    first["tfm"] = moved(y=1, z=2)
    assert np.array_equal(first["tfm"], moved(y=1, z=2))
    assert np.allclose(shown(scene, "depth")[:, 4], [3] * 4 + [NOTHING] * 4)
    scene.add_object(first.geometry, pass_id=7)
    first.remove()
    assert np.all(shown(scene, "object_index") == 7)
    first.geometry.set_mesh(SQUARE + np.array([0, 0, 3]), QUAD)
    assert np.allclose(shown(scene, "depth"), 2)


def test_polygons_of_mixed_sizes_take_their_own_materials(scene):
    vertices = [*SQUARE, (0, -1, 0), (0, 1, 0)]
    materials = [glowing(scene, (1, 0, 0)), glowing(scene, (0, 0, 1))]
    faces = [[0, 4, 5, 3], [4, 1, 2], [4, 2, 5]]
    mesh = scene.add_mesh(vertices, faces, material=materials, face_materials=[1, 0, 0])
    assert np.allclose(shown(scene)[4, [1, 6], :3], [(0, 0, 1), (1, 0, 0)])
    mesh.geometry.set_material(glowing(scene, 0.25))
    assert np.allclose(shown(scene)[2:6, 2:6, :3], 0.25)


@pytest.mark.parametrize("kind", [np.uint8, np.uint16, np.float64])
def test_an_array_is_a_texture_the_right_way_up(scene, kind):
    colors = np.array([[(1, 0, 0), (0, 1, 0)], [(0, 0, 1), (1, 1, 1)]])
    image = (colors * (1 if kind is np.float64 else np.iinfo(kind).max)).astype(kind)
    shader = glowing(scene, lambda s: s.add_image(image, interpolation="closest").output("color"))
    scene.add_mesh(SQUARE, QUAD, uvs=UVS, material=shader)
    assert np.allclose(shown(scene)[2::4, 2::4, :3], colors, atol=1e-3)


def test_a_files_bytes_are_a_texture(scene):
    scene.set_environment((0, 1, 0))
    green = cleave.render(scene, device="cpu", samples=1)._repr_png_()
    scene.set_environment(0)
    scene.add_mesh(
        SQUARE, QUAD, uvs=UVS, material=glowing(scene, lambda s: s.add_image(green).output("color"))
    )
    assert np.allclose(shown(scene)[4, 4], (0, 1, 0, 1), atol=1e-3)


def test_normals_and_attributes_reach_shaders(scene):
    shader = glowing(scene, lambda s: s.add_node("attribute", attribute="tint").output("color"))
    normals = np.tile([0.6, 0, 0.8], (1, 4, 1))
    mesh = scene.add_mesh(SQUARE, QUAD, normals=normals, material=shader)
    assert np.allclose(shown(scene, "normal")[4, 4], (0.6, 0, 0.8), atol=1e-3)
    mesh.geometry.set_attribute("tint", [(0.1, 0.2, 0.3)] * 4)
    assert np.allclose(shown(scene)[4, 4, :3], (0.1, 0.2, 0.3), atol=1e-3)


def test_points_and_curves_have_their_radii(scene):
    scene.add_points([(-0.625, 0.625, 0), (0.625, 0.625, 0)], [0.25, 0.125])
    strand = [(x, -0.625, 0) for x in (-2, -1, 1, 2)]
    scene.add_curves([strand], 0.2)
    depth = shown(scene, "depth")
    assert np.allclose([depth[1, 1], depth[1, 6], depth[6, 4]], [4.75, 4.875, 4.8], atol=1e-2)


def test_a_sun_lights_a_material_by_the_cosine(scene):
    paint = scene.add_material("paint", base_color=0.5, specular_ior_level=0)
    scene.add_mesh(SQUARE, QUAD, material=paint)
    sun = scene.add_light("sun", position=(3, 0, 4), strength=np.pi)
    assert np.allclose(shown(scene)[4, 4, :3], 0.5 * 0.8, atol=1e-3)
    sun.look_at((0, 0, 1))
    paint.bsdf["base_color"] = paint.add_node("checker_texture").output("color")
    paint.bsdf["base_color"] = 0.1, 0.2, 0.3
    assert np.allclose(shown(scene)[4, 4, :3], (0.1, 0.2, 0.3), atol=1e-3)
    sun.remove()
    assert not shown(scene)[..., :3].any()


def test_an_array_is_an_environment(scene):
    scene.set_environment(np.repeat([1.0, 0.25], 32).reshape(8, 8))
    scene.camera.look_at((1, 0, 1))
    assert np.allclose(shown(scene)[..., :3], 0.25)


def test_a_framed_model_stays_in_range_of_a_camera_that_moves_away(scene):
    scene.add_mesh(SQUARE, QUAD)
    scene.set_viewpoint(width=9, height=9)
    scene.camera.look_at((0, 0, 1000))
    assert shown(scene, "depth")[4, 4] == pytest.approx(1000)


def test_a_models_material_is_found_and_edited(tmp_path):
    (tmp_path / "a.mtl").write_text("newmtl paint\nKd 1 0 0\n")
    (tmp_path / "a.obj").write_text(
        "mtllib a.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
    )
    scene = cleave.load(tmp_path / "a.obj", width=8, height=8)
    assert "paint" in scene.names("shader")
    assert scene.names("light") == []
    assert all(scene.find_object(name) for name in scene.names("object"))
    bsdf = scene.find_shader("paint").find_node("principled_bsdf")
    assert list(bsdf["base_color"]) == [1, 0, 0]
    bsdf["base_color"] = 0, 1, 0
    red, green, _ = shown(scene, "diffuse_color").max(axis=(0, 1))
    assert red == 0 < green


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (
            lambda s: s.add_mesh(SQUARE[:, :2], QUAD),
            r"vertices must have the shape N x 3, not \(4, 2\)",
        ),
        (lambda s: s.add_mesh(SQUARE, [[0, 1, 4]]), "4"),
        (lambda s: s.add_mesh(SQUARE, [[0, 1, -1]]), "faces runs from -1"),
        (lambda s: s.add_mesh(SQUARE, [[0, 1, 2**32 + 2]]), "out of range"),
        (lambda s: s.add_mesh(SQUARE, [[0, 1, 2.5]]), "integers"),
        (lambda s: s.add_mesh(SQUARE, [0, 1, 2]), "N x corners"),
        (lambda s: s.add_mesh(SQUARE * np.nan, QUAD), "(?i)finite|nan"),
        (lambda s: s.add_mesh(SQUARE, QUAD, uvs=UVS[:3]), "uvs has 3 values, and needs 4"),
        (lambda s: s.add_mesh(SQUARE, QUAD, face_materials=[]), "one for each face"),
        (lambda s: s.add_mesh(SQUARE, QUAD, transform=moved(x=1).T), "transposed"),
        (lambda s: s.add_mesh(SQUARE, QUAD, material=cleave.Scene().add_material()), "this scene"),
        (lambda s: s.add_points(SQUARE, [1, 2]), "radius has 2 values"),
        (lambda s: s.add_light("sun", angel=1), "angle"),
        (lambda s: s.add_material(rougness=1), "roughness"),
        (lambda s: s.set_texture("a", np.zeros((2, 2), np.int64)), "int64"),
        (lambda s: s.camera.look_at((0, 0, 0)), "target"),
        (lambda s: s.camera["camera_type"], "not read"),
        (lambda s: s.find_object("teapot"), "teapot"),
        (lambda s: s.names("teapot"), "one of object, geometry"),
        (lambda s: s.add_mesh(SQUARE, QUAD, material="red"), "'red'.*find_shader"),
    ],
)
def test_a_bad_edit_names_its_cause_and_shows_nothing(scene, edit, cause):
    with pytest.raises(ValueError, match=cause):
        edit(scene)
    assert np.all(shown(scene, "depth") == NOTHING)


def test_a_volumes_array_has_x_first(scene):
    density = np.zeros((4, 2, 3))
    density[3] = 100
    scene.set_environment((1, 1, 1))
    scene.add_volume({"density": density}, voxel_size=2, transform=moved(-4, -1, -6))
    picture = shown(scene)[..., 0]
    assert picture[:, :3].min() > 0.99
    assert picture[:, 5:].mean() < 0.5


def test_creases_keep_a_cube_sharp(scene):
    corners = [[x, y, z] for x in (-0.9, 0.9) for y in (-0.9, 0.9) for z in (-1, 1)]
    faces = np.reshape(
        [0, 1, 3, 2, 4, 6, 7, 5, 0, 4, 5, 1, 2, 3, 7, 6, 0, 2, 6, 4, 1, 5, 7, 3], (6, 4)
    )
    edges = [(a, b) for a in range(8) for b in range(a) if a ^ b in (1, 2, 4)]
    cube = scene.add_mesh(corners, faces).geometry

    def depths(**options):
        cube.set_mesh(corners, faces, subdivision="catmull_clark", dicing_rate=0.5, **options)
        return shown(scene, "depth")[1:7, 1:7]

    smooth, sharp = depths(), depths(crease_edges=edges)
    assert np.allclose(sharp, 4, atol=1e-3)
    assert 4.02 < depths(crease_edges=edges, crease_sharpness=1).mean() < smooth.mean() - 0.05
    assert depths(vertex_sharpness=10).min() < smooth.min() - 0.02
    with pytest.raises(cleave.ArgumentError, match="needs 1 or 12"):
        depths(crease_edges=edges, crease_sharpness=[1, 2])
    cube.set_mesh(SQUARE, QUAD, subdivision="catmull_clark", round_corners=True)
    assert shown(scene, "depth")[0, 0] == NOTHING


def test_a_length_or_a_dicing_camera_decides_the_facets(scene):
    """The square shrinks to a disc, which is an octagon if it is split only once."""
    disc = scene.add_mesh(SQUARE, QUAD).geometry
    scene.camera.set(width=64, height=64)

    def area(**options):
        disc.set_mesh(SQUARE, QUAD, subdivision="catmull_clark", round_corners=True, **options)
        return (shown(scene, "depth") < NOTHING).mean()

    fine, coarse = area(), area(dicing_length=9)
    assert coarse < 0.95 * fine
    scene.camera["dicing_viewplane"] = (-99, 99, -99, 99)
    assert area() == coarse
    assert area(dicing_length=0.03) == pytest.approx(fine, rel=0.01)
    with pytest.raises(cleave.Error, match="dicing_viewplane: it must be"):
        scene.camera["dicing_viewplane"] = (0, 1)
    assert area() == coarse
    for length in (-1, np.inf):
        with pytest.raises(cleave.ArgumentError, match=r"dicing.length"):
            area(dicing_length=length)


@needs_ocio
def test_a_configuration_gives_colour_spaces_and_views(scene, tmp_path):
    def plate(shader):
        texels = np.full((2, 2, 3), 0.5, np.float32)
        return shader.add_image(texels, colorspace="camera").output("color")

    (tmp_path / "studio.ocio").write_text(CONFIG)
    scene.add_mesh(2 * SQUARE, QUAD, material=glowing(scene, plate))
    picture = cleave.render(scene, device="cpu", samples=1, ocio=tmp_path / "studio.ocio")
    assert np.allclose(picture.pixels[..., :3], 0.5**3, atol=2e-3)
    assert np.allclose(picture.to_srgb(view="Root")[..., :3], 255 * 0.5**1.5, atol=1.5)
    with pytest.raises(cleave.Error, match=r"absent\.ocio"):
        cleave.render(scene, device="cpu", samples=1, ocio="absent.ocio")
