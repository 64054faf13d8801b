# SPDX-License-Identifier: GPL-3.0-or-later
"""Scenes in which strands, volumes, lamps and skies are large enough to show their details."""

from functools import partial
from typing import Any

import bpy
from studio import (
    assign,
    balls,
    darken,
    lamp,
    material,
    node,
    paint,
    place,
    require,
    scene,
    shade,
    shape,
    swatches,
)


def _as_color(tree: Any, vector: Any) -> Any:
    return node(tree, "VectorMath", vector, (0.4,) * 3, (0.5,) * 3, operation="MULTIPLY_ADD")


def _geometry(tree: Any, output: str) -> Any:
    return _as_color(tree, node(tree, "NewGeometry").outputs[output])


def _wide_strands(curve_shape: str) -> None:
    """The last is a polyline, which is linear whatever the scene's shape."""
    bpy.context.scene.cycles_curves.shape = curve_shape
    builds = [
        partial(_geometry, output="Normal"),
        partial(_geometry, output="Parametric"),
        partial(node, kind="BsdfHairPrincipled", model="HUANG", Aspect_Ratio=0.3),
        partial(node, kind="BsdfHairPrincipled", model="CHIANG", parametrization="MELANIN"),
        partial(_geometry, output="Normal"),
    ]
    for index, build in enumerate(builds):
        curves = bpy.data.hair_curves.new("Strand")
        curves.add_curves([4])
        points = [0, 0, 0, 0.2, 0, 0.8, -0.1, 0.3, 1.6, 0, 0, 2.4]
        curves.attributes["position"].data.foreach_set("vector", points)
        radii = curves.attributes.new("radius", "FLOAT", "POINT")
        radii.data.foreach_set("value", [0.45, 0.45, 0.35, 0.15])
        curves.materials.append(material(build))
        place("Strand", curves, (1.1 * index - 2.2, 0, 0.2))
    curves.set_types(type="POLY")


@scene
def wide_ribbons() -> None:
    _wide_strands("RIBBONS")


@scene
def wide_round_strands() -> None:
    _wide_strands("THICK")


@scene
def lamps_that_ask_about_the_ray() -> None:
    def color(tree: Any, output: str) -> Any:
        answer = node(tree, "Clamp", node(tree, "LightPath").outputs[output])
        return node(tree, "Emission", node(tree, "CombineXYZ", answer, 0.3, 0))

    darken()
    for x, output in ((-1.5, "Is Camera Ray"), (1.5, "Ray Depth")):
        ball = lamp("POINT", (x, 0, 1), energy=30, shadow_soft_size=0.6)
        shade(assign(ball, visible_camera=True).data, partial(color, output=output))
    shade(lamp("SUN", (1, -2, 2)).data, lambda t: node(t, "Emission", _geometry(t, "Position")))


@scene
def backdrop_of_an_orthographic_camera() -> None:
    def backdrop(tree: Any) -> Any:
        depth = node(tree, "LightPath").outputs["Ray Depth"]
        return node(tree, "Background", node(tree, "TexCoord").outputs["Window"], depth)

    current = bpy.context.scene
    bpy.data.objects.remove(bpy.data.objects["Floor"])
    current.camera.data.type, current.cycles.samples = "ORTHO", 4
    shade(current.world, backdrop).cycles.sampling_method = "NONE"


@scene
def fog_past_the_far_clip() -> None:
    camera = bpy.context.scene.camera
    camera.rotation_euler.x, camera.data.clip_end = 1.4, 30
    fog = partial(node, kind="VolumePrincipled", Density=0.03, Emission_Strength=0.01)
    shape("cube", (0, 0, 0), material(fog, "Volume"), size=200)


@scene
def deep_bumps_and_glass_that_bends_nothing() -> None:
    """Both take light from a sun that their smooth surface turns away from."""
    darken()
    bpy.data.objects.remove(bpy.data.objects["Floor"])
    lamp("SUN", (3, 2, 2), energy=6, angle=0.3)
    bumpy = shade(
        paint((0.8, 0.8, 0.8)),
        lambda tree: node(tree, "Displacement", node(tree, "TexVoronoi"), Scale=0.6),
        "Displacement",
    )
    balls(bumpy, paint((1, 1, 1), IOR=1, Transmission_Weight=1, Roughness=0.9, Metallic=0.4))


@scene
def attributes_that_rays_sample() -> None:
    def sampled(tree: Any, kind: str, name: str, output: int) -> Any:
        cast = node(tree, "Raycast", Direction=node(tree, "CombineXYZ", 0, 0, -1), Length=5)
        cast.sample_attribute_items.new(kind, "Sample")
        cast.inputs["Sample"].default_value = name
        return cast.outputs[output]

    require(bpy.app.version >= (5, 2))
    bpy.context.scene.cycles.samples = 32
    colors = shape("plane", (0, 0, -1), size=7).data.attributes.new("Paint", "FLOAT_COLOR", "POINT")
    colors.data.foreach_set("color", [1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0.5, 1, 1, 1, 0])
    asked = [("RGBA", "Paint", 5), ("RGBA", "Paint", 6), ("FLOAT", "Paint", 5)]
    asked += [("VECTOR", "UVMap", 5), ("RGBA", "Absent", 5), ("RGBA", "Absent", 6)]
    swatches(*(partial(sampled, kind=k, name=n, output=o) for k, n, o in asked))


@scene
def one_jittered_sample() -> None:
    require(bpy.app.version >= (5, 2))
    assign(bpy.context.scene.cycles, use_pixel_jitter=True, samples=1)
    swatches(*[lambda tree: node(tree, "TexChecker", Scale=17.3)] * 12)
