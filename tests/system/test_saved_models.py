"""OBJ, MTL, PLY and STL files as people and other programs write them."""

import struct

import numpy as np
import pytest

from test_models import CLEAR, QUARTERS, WHITE_HDR, tga

pytestmark = pytest.mark.sanitize

QUAD = """mtllib paint.mtl
v -1 -1 0
v 1 -1 0
v 1 1 0
v -1 1 0
vt 0 0
vt 1 0
vt 1 1
vt 0 1
usemtl a
f 1/1 2/2 3/3 4/4
"""
RED, FRONT = [0.8, 0.1, 0.1], [0, -1, 0]
PAINT = "newmtl a\nKd .8 .1 .1\n"
BLUE_CORNER = "-o .25 .25 -s 0 0"


def render(cleave, model, name="a.obj", paint=PAINT):
    cleave.write("paint.mtl", paint)
    cleave.write("my tex.tga", QUARTERS)
    cleave.write("clear.tga", tga([CLEAR, CLEAR], [CLEAR, (255, 255, 255, 1)]))
    cleave.write("white.hdr", WHITE_HDR)
    flags = ["--environment", "white.hdr"]
    flags += ["--width", 9, "--height", 9, "--samples", 2, "--passes", "diffuse_color,normal"]
    return cleave.render(cleave.write(name, model), *flags, "--strict")


def middle(picture, layer, channels):
    return picture.stack(*(f"{layer}.{channel}" for channel in channels))[4, 4]


@pytest.mark.parametrize(
    ("statements", "color"),
    [
        ("Pr 0.5\naniso 0.5\nanisor 0.1", RED),
        ("d 1\nTr 1", RED),
        ("\tKd 0.7 # grey", [0.7] * 3),
        ("Kd 0,1 0,2 0,3", [0.1, 0.2, 0.3]),
        ("Kd spectral ident.rfl\nnewmtl a\nKd 0 0 0", RED),
        ("illum 3\nKa 1 1 1", [0] * 3),
        ("map_d clear.tga", [0] * 3),
        ("bump my tex.tga", RED),
        ("map_Bump -bm 0 my tex.tga", RED),
        (f"map_Kd {BLUE_CORNER} my tex.tga \t", [0, 0, 1]),
        (f'map_Kd -clamp on -mm 0 1 {BLUE_CORNER} "my tex.tga"', [0, 0, 1]),
        ("map_Kd -s 0 0 1 -o .75 .75 0 C:\\models\\my tex.tga", [0, 1, 0]),
    ],
)
def test_a_material_means_what_it_does_in_blender(cleave, statements, color):
    picture = render(cleave, QUAD, paint="  " + PAINT + statements)
    np.testing.assert_allclose(middle(picture, "Diffuse Color", "RGB"), color, atol=0.02)
    if "map_d" not in statements:
        np.testing.assert_allclose(middle(picture, "Normal", "XYZ"), FRONT, atol=1e-3)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\n  "),
        ("\n", "\r"),
        ("v 1 1 0", "v 1. +1 .0 2 # a weight"),
        ("vt 0 0", "vt 0"),
        ("paint.mtl", "paint.mtl "),
        ("paint.mtl", '"C:\\models\\paint.mtl"'),
        ("paint.mtl", "paint.mtl paint.mtl"),
        ("f 1/1 2/2 3/3 4/4", "vn 0 0 0\nf 1/1/1 2/2/1 3/3/1 4/4/1"),
        ("f 1/1 2/2 3/3 4/4", "s 1\nvn -nan nan nan\nf 1//1 2//1 3//1 4//1"),
        ("f 1/1 2/2 3/3 4/4", "vn 0 0 1\nf -4/-4/-1 -3/-3 -2 -1//1"),
    ],
)
def test_a_quad_is_read_however_it_is_written(cleave, old, new):
    picture = render(cleave, QUAD.replace(old, new))
    assert picture.stats["scene"] == {"triangles": 2, "bounds": [[-1, 0, -1], [1, 0, 1]]}
    np.testing.assert_allclose(middle(picture, "Diffuse Color", "RGB"), RED, atol=0.02)
    np.testing.assert_allclose(middle(picture, "Normal", "XYZ"), FRONT, atol=1e-3)


def test_vertex_colors_may_have_alpha(cleave):
    corners = "".join(f"v {x} {y} 0 .8 .1 .1 1\n" for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1)))
    picture = render(cleave, corners + "f 1 2 3 4\n")
    assert picture.stats["scene"]["bounds"] == [[-1, 0, -1], [1, 0, 1]]
    np.testing.assert_allclose(
        middle(picture, "Diffuse Color", "RGB"), [0.6, 0.01, 0.01], atol=0.03
    )


def ply(form, vertex_properties, element):
    properties = "".join(f"property float {name}\n" for name in vertex_properties.split())
    return f"ply\nformat {form} 1.0\nelement vertex 4\n{properties}{element}\nend_header\n".encode()


SQUARE = [(-1, 0, -1), (1, 0, -1), (1, 0, 1), (-1, 0, 1)]
FACE = "element face 1\nproperty list uchar int vertex_indices"
STRIP = "element tristrips 1\nproperty list int int vertex_indices"
POINTS = "".join(f"{x} {y} {z} 0 0 0\n" for x, y, z in SQUARE).encode()
FACETS = "".join(
    "facet normal 0 0 0 outer loop "
    + "".join("vertex {} {} {} ".format(*SQUARE[i]) for i in corners)
    + "endloop endfacet\n"
    for corners in ((0, 1, 2), (0, 2, 3))
)
SQUARES = {
    "zero normals.ply": ply("ascii", "x y z nx ny nz", FACE) + POINTS + b"4 0 1 2 3\n",
    "strip.ply": ply("ascii", "x y z a b c", STRIP) + POINTS + b"5 0 1 3 2 -1\n",
    "starts with a newline.ply": ply("binary_little_endian", "x y z", FACE)
    + b"\n"
    + struct.pack("<12fB4i", *np.ravel(SQUARE), 4, 0, 1, 2, 3)[1:],
    "empty solid.stl": f"solid a\n{FACETS}endsolid a\nsolid vertex\nendsolid vertex\n",
}


@pytest.mark.parametrize("name", SQUARES)
def test_a_square_faces_the_front(cleave, name):
    picture = render(cleave, SQUARES[name], name)
    assert picture.stats["scene"]["triangles"] == 2
    np.testing.assert_allclose(middle(picture, "Normal", "XYZ"), FRONT, atol=1e-3)


def test_a_material_library_is_not_written_over(cleave):
    render(cleave, QUAD)
    assert "used by the scene" in cleave.refuse("a.obj", "--stats", "paint.mtl", status=2)
