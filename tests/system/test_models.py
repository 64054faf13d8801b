"""Model files: what their materials look like, and how the other formats stand and fail."""

import base64
import json
import struct

import numpy as np
import pytest

SIZE = ("--width", 16, "--height", 16)


def data_uri(contents):
    return "data:;base64," + base64.b64encode(contents).decode()


def tga(*rows):
    """Rows of RGBA from the top."""
    header = struct.pack("<2xB9x2H2B", 2, len(rows[0]), len(rows), 32, 0x28)
    return header + bytes(v for row in rows for r, g, b, a in row for v in (b, g, r, a))


RED, GREEN, BLUE, CLEAR = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (9, 9, 9, 0)
QUARTERS = tga([RED, GREEN], [BLUE, CLEAR])
WHITE_HDR = b"#?RADIANCE\n\n-Y 1 +X 1\n\x80\x80\x80\x81"
BLACK = {"baseColorFactor": [0, 0, 0, 1], "metallicFactor": 0, "roughnessFactor": 0}


def render_square(cleave, material, *, sampler=None, nodes=({},), samples=32):
    """Squares that fill an orthographic view, in a white world."""
    corners = [(-1, -1), (1, -1), (-1, 1), (1, 1)]
    data = np.array([(x, y, 0, (1 + x) / 2, (1 - y) / 2) for x, y in corners], "<f4").tobytes()
    accessor = {"bufferView": 0, "componentType": 5126, "count": 4}
    primitive = {"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "mode": 5, "material": 0}
    lens = {"xmag": 0.75, "ymag": 0.75, "znear": 0, "zfar": 9}
    model = {
        "asset": {"version": "2.0"},
        "buffers": [{"uri": data_uri(data)}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data), "byteStride": 20}],
        "accessors": [accessor | {"type": "VEC3"}, accessor | {"type": "VEC2", "byteOffset": 12}],
        "meshes": [{"primitives": [primitive]}],
        "materials": [material],
        "images": [{"uri": data_uri(QUARTERS)}],
        "samplers": [{"magFilter": 9728} | (sampler or {})],
        "textures": [{"source": 0, "sampler": 0}],
        "cameras": [{"type": "orthographic", "orthographic": lens}],
        "nodes": [{"camera": 0, "translation": [0, 0, 3]}, *({"mesh": 0} | n for n in nodes)],
    }
    scene = cleave.write("square.gltf", json.dumps(model))
    world = cleave.write("white.hdr", WHITE_HDR)
    return cleave.render(scene, *SIZE, "--samples", samples, "--environment", world, "--strict").rgb


def pbr(factors, **extensions):
    named = {f"KHR_materials_{name}": members for name, members in extensions.items()}
    return {"pbrMetallicRoughness": factors, "extensions": named}


def quarters(picture):
    return picture[4::8, 4::8].reshape(4, 3).round(1).tolist()


def unlit(**transform):
    texture = {"index": 0, "extensions": {"KHR_texture_transform": transform}}
    return pbr({"baseColorTexture": texture}, unlit={})


R, G, B, K, W = [1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 0], [1, 1, 1]


@pytest.mark.sanitize
@pytest.mark.parametrize(
    ("material", "sampler", "expected"),
    [
        (unlit(), {}, [R, G, B, K]),
        (unlit() | {"alphaMode": "MASK"}, {}, [R, G, B, W]),
        (unlit(offset=[0.5, 0]), {}, [G, R, K, B]),
        (unlit(offset=[0, 1], rotation=np.pi / 2), {}, [B, R, K, G]),
        (unlit(offset=[1, 1]), {"wrapS": 33648, "wrapT": 33071}, [K, B, K, B]),
    ],
)
def test_textures_lie_as_the_specification_says(cleave, material, sampler, expected):
    assert quarters(render_square(cleave, material, sampler=sampler, samples=4)) == expected


GLOSS = {"diffuseFactor": [0, 0, 0, 1], "specularFactor": [0.6, 0.3, 0.1]}
NO_SHINE = {"specularFactor": 0}
GREY = {"baseColorFactor": [0.5, 0.5, 0.5, 0.25], "metallicFactor": 0}


@pytest.mark.parametrize(
    ("material", "expected"),
    [
        (pbr({"baseColorFactor": [0.9, 0.5, 0.1, 1], "roughnessFactor": 0}), [0.9, 0.5, 0.1]),
        (pbr(BLACK), 0.04),
        (pbr(BLACK, ior={"ior": 3}), 0.25),
        (
            pbr(BLACK, specular={"specularFactor": 0.5, "specularColorFactor": [4, 2, 0]}),
            [0.08, 0.04, 0],
        ),
        (pbr(BLACK, specular=NO_SHINE, clearcoat={"clearcoatFactor": 1}), 0.04),
        (pbr({}, pbrSpecularGlossiness=GLOSS), [0.6, 0.3, 0.1]),
        (pbr(GREY, specular=NO_SHINE), 0.5),
        (pbr(GREY, specular=NO_SHINE) | {"alphaMode": "BLEND"}, 0.875),
        (
            pbr(BLACK, emissive_strength={"emissiveStrength": 4}) | {"emissiveFactor": [1, 0.5, 0]},
            [4.04, 2.04, 0.04],
        ),
    ],
)
def test_a_material_reflects_what_its_factors_say(cleave, material, expected):
    mean = render_square(cleave, material).mean(axis=(0, 1))
    np.testing.assert_allclose(mean, expected, rtol=0.03, atol=0.004)


def test_films_sheen_and_anisotropy_change_the_reflection(cleave):
    def mean(factors, **extensions):
        return render_square(cleave, pbr(factors, **extensions)).mean(axis=(0, 1))

    whole, half = (mean(BLACK, iridescence={"iridescenceFactor": part}) for part in (1, 0.5))
    assert np.ptp(whole) > 0.005
    np.testing.assert_allclose(half, (whole + 0.04) / 2, atol=0.002)
    sheen = mean(BLACK, sheen={"sheenColorFactor": [1, 0, 0], "sheenRoughnessFactor": 1})
    assert sheen[0] > sheen[1] + 0.05
    rough = BLACK | {"roughnessFactor": 0.3}
    assert mean(rough, anisotropy={"anisotropyStrength": 1})[0] < 0.9 * mean(rough)[0]


TURNED = {"rotation": [0, 1, 0, 0]}


def test_a_solid_absorbs_over_its_real_thickness(cleave):
    volume = {"thicknessFactor": 9, "attenuationDistance": 0.5, "attenuationColor": [1, 0.8, 0.5]}
    glass = BLACK | {"baseColorFactor": [1, 1, 1, 1]}
    material = pbr(glass, transmission={"transmissionFactor": 1}, volume=volume, ior={"ior": 1.01})
    picture = render_square(cleave, material, nodes=[{"translation": [0, 0, 1]}, TURNED])
    np.testing.assert_allclose(picture.mean(axis=(0, 1)), [1, 0.64, 0.25], rtol=0.03)


def test_only_a_double_sided_back_is_seen(cleave):
    assert quarters(render_square(cleave, unlit(), nodes=[TURNED])) == [W] * 4
    assert quarters(render_square(cleave, unlit(), nodes=[{"scale": [-1, 1, 1]}])) == [G, R, K, B]
    both = unlit() | {"doubleSided": True}
    assert quarters(render_square(cleave, both, nodes=[TURNED])) == [G, R, K, B]


STL = struct.pack("<80xI12fH", 1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 2, 3, 0)
PLY = """ply
format ascii 1.0
element vertex 3
property float x
property float y
property float z
property uchar red
property uchar green
property uchar blue
element face 1
property list uchar int vertex_indices
end_header
0 0 0 255 0 0
1 0 0 255 0 0
0 2 3 255 0 0
3 0 1 2
"""
OBJ = "v 0 0 0\nv 1 0 0\nv 0 3 -2\nf 1 2 3\n"
FBX = """; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400 }
GlobalSettings: { Properties70: { P: "UnitScaleFactor", "double", "Number", "",10 } }
Objects: {
  Geometry: 1, "Geometry::", "Mesh" {
    Vertices: *9 { a: 0,0,0,10,0,0,0,30,-20 }
    PolygonVertexIndex: *3 { a: 0,1,-3 }
  }
  Model: 2, "Model::triangle", "Mesh" { Version: 232 }
}
Connections: {
  C: "OO",2,0
  C: "OO",1,2
}
"""


@pytest.mark.parametrize(
    ("name", "contents"),
    [
        ("a.STL", STL),
        ("a.ply", PLY),
        ("a.obj", OBJ),
        ("marked.obj", "\ufeff" + OBJ),
        ("wide.obj", OBJ.encode("utf-16")),
        ("wide.ply", ("\ufeff" + PLY).encode("utf-16-be")),
        ("a.fbx", FBX),
    ],
    ids=["stl", "ply", "obj", "marked obj", "wide obj", "wide ply", "fbx"],
)
def test_a_mesh_stands_upright_and_is_framed_and_lit(cleave, name, contents):
    picture = cleave.render(cleave.write(name, contents), *SIZE, "--samples", 8, "--strict")
    assert picture.stats["scene"]["triangles"] == 1
    np.testing.assert_allclose(picture.stats["scene"]["bounds"], [[0, 0, 0], [1, 2, 3]], atol=1e-5)
    assert picture.rgb[..., 0].max() > 1.5 * picture.rgb[0, 0, 0] > 0


def test_concave_polygons_keep_their_notches(cleave):
    outline = [(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)]
    points = "mtllib a.mtl\nusemtl red\n" + "".join(f"v {x} {y} 0\n" for x, y in outline)
    cleave.write("a.mtl", "newmtl red\nKd 0 0 0\nKe 9 0 0\n")

    def red_area(faces):
        return cleave.render(cleave.write("a.obj", points + faces), *SIZE).rgb[..., 0].mean()

    pieces = red_area("f 1 2 5 6\nf 2 3 4 5\nf 1 6 7 8\n")
    for start in range(0, 8, 3):
        polygon = " ".join(str((start + i) % 8 + 1) for i in range(8))
        assert red_area(f"f {polygon}\n") == pytest.approx(pieces, rel=0.01)


def test_a_material_library_is_found_as_saved_on_windows(cleave):
    square = (
        "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"
    )
    scene = cleave.write("a.obj", "mtllib My Paint.mtl\r\nusemtl paint\r\n" + square)
    assert "My Paint.mtl" in cleave.refuse(scene, "--strict")
    cleave.write("my paint.MTL", "newmtl paint\r\nmap_Kd Maps\\Quarters.tga\r\n".encode("utf-16"))
    cleave.write("maps/quarters.TGA", QUARTERS)
    picture = cleave.render(scene, *SIZE, "--samples", 8, "--strict").rgb
    assert [picture[y, x].argmax() for y, x in ((5, 5), (5, 11), (11, 5))] == [0, 1, 2]


@pytest.mark.parametrize(
    ("name", "contents"),
    [
        ("index.obj", OBJ.replace("1 2 3", "1 2 9")),
        ("nan.obj", OBJ.replace("-2", "nan")),
        ("index.ply", PLY.replace("3 0 1 2", "3 0 1 9")),
        ("short.ply", PLY[:-20]),
        ("header.ply", PLY[:60]),
        ("count.ply", PLY.replace("face 1", "face 2")),
        ("text.stl", "solid\nfacet normal 0 0 1\nouter loop\n" + "vertex 0 0 1\n" * 3),
        ("short.stl", STL[:-9]),
        ("short.fbx", FBX[:250]),
        ("empty.obj", ""),
        ("short.gltf", '{"asset": {'),
    ],
    ids=lambda value: (
        value if str(value).endswith((".obj", ".ply", ".stl", ".fbx", ".gltf")) else ""
    ),
)
def test_a_bad_model_is_refused_by_name(cleave, name, contents):
    assert name in cleave.refuse(cleave.write(name, contents))


def binary_ply(order: str) -> bytes:
    form = {"<": "binary_little_endian", ">": "binary_big_endian"}[order]
    header = PLY[: PLY.index("0 0 0 255")].replace("ascii", form).encode()
    points = [(0, 0, 0), (1, 0, 0), (0, 2, 3)]
    vertices = b"".join(struct.pack(f"{order}3f3B", *point, 255, 0, 0) for point in points)
    return header + vertices + struct.pack(f"{order}B3i", 3, 0, 1, 2)


TEXT_STL = "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 2 3\n"
TEXT_STL += "endloop\nendfacet\nendsolid"
WHOLE_FILES = {
    "text.ply": PLY.rstrip().encode(),
    "little.ply": binary_ply("<"),
    "big.ply": binary_ply(">"),
    "binary.stl": STL,
    "text.stl": TEXT_STL.encode(),
    "a.obj": OBJ.replace("f 1 2 3\n", "vt 0 0\nf 1/1 \\\n -2/1 3/1").encode(),
}


@pytest.mark.parametrize("name", WHOLE_FILES)
def test_a_model_that_ends_early_is_refused(cleave, name):
    whole = WHOLE_FILES[name]
    picture = cleave.render(cleave.write(name, whole), *SIZE, "--samples", 1, "--strict")
    np.testing.assert_allclose(picture.stats["scene"]["bounds"], [[0, 0, 0], [1, 2, 3]], atol=1e-5)
    for lost in (1, 2, 4, 11, 23):
        message = cleave.refuse(cleave.write(name, whole[:-lost]), "--strict")
        assert name in message
        assert "cut off" in message


@pytest.mark.parametrize(
    ("name", "contents", "message"),
    [
        ("a.obj", OBJ.replace("1 2 3", "1 9 3"), "a.obj:4: the index 9 "),
        ("a.obj", OBJ.replace("1 2 3", "1 -4 3"), "a.obj:4: the index -4 "),
        ("a.obj", OBJ.replace("-2", "-nan"), 'a.obj:3: "-nan"'),
        ("a.ply", PLY.replace("3 0 1 2", "3 0 1 9"), "a.ply:16: the index 9 "),
        ("a.ply", PLY.replace("0 2 3", "0 inf 3"), 'a.ply:15: "inf"'),
        ("a.stl", TEXT_STL.replace("2 3", "2 NaN"), 'a.stl:6: "NaN"'),
    ],
    ids=range(6),
)
def test_a_bad_value_is_quoted_with_its_line(cleave, name, contents, message):
    assert message in cleave.refuse(cleave.write(name, contents))


def test_an_unknown_file_is_told_what_is_read(cleave):
    message = cleave.refuse(cleave.write("notes", "shopping"))
    assert "notes" in message
    assert ".gltf, .glb, .obj" in message


def test_a_light_profile_may_end_in_a_word(cleave):
    profile = "IESNA:LM-63-1995\nTILT=NONE\n1 1000 1 3 1 1 2 0 0 0\n1 1 10\n0 90 180\n0\n9 6 3\n"
    scene = cleave.write(
        "a.xml",
        """<cycles><background><ies_light name="i" filename="a.ies"/><background name="b"/>
        <connect from="i fac" to="b strength"/><connect from="b background" to="output surface"/>
        </background></cycles>""",
    )
    pictures = []
    for ending in ("", "END\r\n", "end\n\x1a"):
        cleave.write("a.ies", profile + ending)
        pictures.append(cleave.render(scene, *SIZE, "--samples", 1, "--strict").rgb)
    assert pictures[0].min() > 0
    np.testing.assert_array_equal(pictures[1:], [pictures[0]] * 2)
