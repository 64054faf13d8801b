"""Write src/compile/sky/hosek_fit_terms.h: our model of the `hosek_wilkie` sky. It needs bpy.

Cycles renders random skies in random directions, one to a pixel. The logarithm of each of X, Y
and Z is then fitted by the products of Chebyshev polynomials that lower the error most. Other
random skies give the error that is printed.
"""

import itertools
import tempfile
from pathlib import Path

import bpy
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
SKIES, DIRECTIONS, TERMS = 2400, 48, 600
DEGREES, TOTAL_DEGREE = (6, 9, 10, 10, 2), 14
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
FLOOR = 1e-3  # Added before the logarithm, as SKY_FLOOR is in hosek_fit.c.
TARGET = Path(__file__).resolve().parents[2] / "src/compile/sky/hosek_fit_terms.h"


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def sky_material(sun: Floats, turbidity: float, albedo: float) -> bpy.types.Material:
    material = bpy.data.materials.new("sky")
    material.cycles.emission_sampling = "NONE"
    nodes, links = material.node_tree.nodes, material.node_tree.links
    sky, source = nodes.new("ShaderNodeTexSky"), nodes.new("ShaderNodeAttribute")
    sky.sky_type, sky.sun_direction = "HOSEK_WILKIE", sun
    sky.turbidity, sky.ground_albedo = turbidity, albedo
    source.attribute_name = "direction"
    links.new(source.outputs["Vector"], sky.inputs["Vector"])
    links.new(sky.outputs[0], nodes["Material Output"].inputs["Surface"])
    return material


def render(materials: list[bpy.types.Material], directions: Floats) -> Floats:
    """A row of pixels for each material."""
    scene, (rows, columns, _) = bpy.context.scene, directions.shape
    outline = np.array(((0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)))
    places = [(x - columns / 2, y - rows / 2, 0) for y in range(rows) for x in range(columns)]
    corners = (np.array(places)[:, None] + outline).reshape(-1, 3)
    mesh = bpy.data.meshes.new("pixels")
    mesh.from_pydata(corners, [], np.arange(len(corners)).reshape(-1, 4).tolist())
    for material in materials:
        mesh.materials.append(material)
    mesh.polygons.foreach_set("material_index", np.arange(rows).repeat(columns))
    values = mesh.attributes.new("direction", "FLOAT_VECTOR", "FACE").data
    values.foreach_set("vector", directions.ravel())
    scene.camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", rows
    scene.camera.location.z = 1
    for ob in (scene.camera, bpy.data.objects.new("pixels", mesh)):
        scene.collection.objects.link(ob)
    scene.render.engine, scene.render.image_settings.file_format = "CYCLES", "OPEN_EXR"
    scene.render.resolution_x, scene.render.resolution_y = columns, rows
    scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.filter_width = 1, False, 0.01
    with tempfile.TemporaryDirectory() as folder:
        scene.render.filepath = f"{folder}/skies.exr"
        bpy.ops.render.render(write_still=True)
        pixels = np.array(bpy.data.images.load(scene.render.filepath).pixels)
    return pixels.reshape(-1, 4)[:, :3]


def measure(seed: int, count: int) -> tuple[Floats, Floats]:
    """The model's five variables, each from 0 to 1, and Cycles' XYZ there."""
    random = np.random.default_rng(seed)
    height, haze, albedo = (random.uniform(-0.05, 1.05, (3, count))).clip(0, 1)
    elevation = np.pi / 2 * height**2.5
    suns = np.stack([np.cos(elevation), 0 * elevation, np.sin(elevation)], axis=1)
    directions = unit(random.normal(size=(count, DIRECTIONS, 3)))
    directions[:, 8:, 2] = np.abs(directions[:, 8:, 2])
    directions[:, 8:16, 2] *= 0.1  # The sky changes fastest at the horizon and around the sun.
    directions[:, 16:24] = suns[:, None] + directions[:, 16:24] * random.random((count, 8, 1)) / 2
    directions = unit(directions)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    colors = render(list(map(sky_material, suns, 10**haze, albedo)), directions)
    up = directions[..., 2].clip(min=0).ravel()
    angle = np.arccos((directions * suns[:, None]).sum(axis=2).clip(-1, 1)).ravel()
    of_sky = [values.repeat(DIRECTIONS) for values in (height, haze, albedo)]
    variables = [np.log1p(50 * up) / np.log(51), np.sqrt(angle / np.pi), *of_sky]
    return np.array(variables), colors @ TO_XYZ.T


def products(variables: Floats, terms: NDArray[np.int_]) -> NDArray[np.float32]:
    result = np.ones((len(terms), variables.shape[1]), np.float32)
    for values, degrees in zip(variables, terms.T, strict=True):
        polynomials = np.polynomial.chebyshev.chebvander(2 * values - 1, degrees.max())
        result *= np.ascontiguousarray(polynomials.T, np.float32)[degrees]
    return result


def choose(gram: Floats, sums: Floats) -> list[int]:
    """Forward selection, by a Cholesky factorisation that pivots on the error removed."""
    chosen: list[int] = []
    factor, left, sums = np.zeros((TERMS, len(gram))), gram.diagonal().copy(), sums.copy()
    for step in range(TERMS):
        best = int(np.argmax(np.square(sums).sum(axis=1) / (left + 1e-4 * gram.diagonal())))
        factor[step] = (gram[best] - factor[:step, best] @ factor[:step]) / np.sqrt(left[best])
        sums -= np.outer(factor[step], sums[best] / np.sqrt(left[best]))
        left = (left - np.square(factor[step])).clip(min=0)
        chosen.append(best)
    return sorted(chosen)


def main() -> None:
    every = itertools.product(*(range(degree + 1) for degree in DEGREES))
    terms = np.array([term for term in every if sum(term) + term[-1] <= TOTAL_DEGREE])
    variables, colors = measure(1, SKIES)
    gram, sums = np.zeros((len(terms), len(terms))), np.zeros((len(terms), 3))
    for part in np.array_split(np.arange(len(colors)), 32):
        basis = products(variables[:, part], terms)
        gram += basis @ basis.T
        sums += basis @ np.log(colors[part] + FLOOR).astype(np.float32)
    chosen = choose(gram, sums)
    weights = np.linalg.solve(gram[np.ix_(chosen, chosen)], sums[chosen]).round(4)
    entries = [
        "{{0x{:x}{:x}{:x}{:x}{:x}, {{{}, {}, {}}}}},".format(*term, *row)
        for term, row in zip(terms[chosen], (weights * 1e4).round().astype(int), strict=True)
    ]
    lines = [" ".join(entries[first : first + 3]) for first in range(0, TERMS, 3)]
    heading = "/* Written by tests/reference/fit_hazy_sky.py; hosek_fit.c says what it means. */"
    TARGET.write_text("\n".join([heading, "/* clang-format off */", *lines, ""]))

    variables, colors = measure(2, SKIES // 4)
    fitted = np.exp(products(variables, terms[chosen]).T @ weights) - FLOOR
    errors = np.abs(fitted - colors).max(axis=1) / (colors.max(axis=1) + FLOOR)
    # Above the horizon, with the sun over 5 degrees up and a turbidity under 6.
    is_common = (variables[0] > 0) & (variables[2] > 0.315) & (variables[3] < np.log10(6))
    for name, kept in (("all skies", errors >= 0), ("common skies", is_common)):
        print(f"{name}: mean {errors[kept].mean():.2%}, 99% {np.quantile(errors[kept], 0.99):.2%}")


if __name__ == "__main__":
    main()
