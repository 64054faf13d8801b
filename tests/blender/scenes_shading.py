# SPDX-License-Identifier: GPL-3.0-or-later
"""Scenes that exercise node trees and pictures."""

from functools import partial
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from studio import (
    assign,
    balls,
    darken,
    feed,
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

ASSETS = Path(__file__).resolve().parents[1] / "conformance" / "assets"


def _uv(tree: Any) -> Any:
    return node(tree, "TexCoord").outputs["UV"]


def _ramp(tree: Any, interpolation: str) -> Any:
    ramp = node(tree, "ValToRGB", _uv(tree))
    ramp.color_ramp.interpolation = interpolation
    ramp.color_ramp.elements.new(0.3).color = (1, 0.2, 0, 1)
    return ramp


def _curve(tree: Any, kind: str) -> Any:
    curves = node(tree, kind, 0.8, _uv(tree))
    for index, curve in enumerate(curves.mapping.curves):
        curve.points.new(0.4, 0.2 + 0.15 * index)
    curves.mapping.update()
    return curves


def _picture(tree: Any, image: Any, **settings: Any) -> Any:
    return node(tree, "TexImage", image=image, **settings)


@scene
def principled() -> None:
    balls(
        paint((0.8, 0.2, 0.1), Coat_Weight=1, Sheen_Weight=0.5),
        paint((0.9, 0.7, 0.3), Metallic=1, Roughness=0.35, Anisotropic=0.8),
        paint((0.8, 1, 0.9), Transmission_Weight=1, Roughness=0.2),
        paint((0.1, 0.2, 0.8), Alpha=0.6, Emission_Color=(0, 1, 0), Emission_Strength=0.3),
    )


@scene
def closures() -> None:
    require(bpy.app.version >= (4, 3))
    kinds = ("BsdfAnisotropic", "BsdfMetallic", "BsdfSheen", "BsdfToon", "BsdfTranslucent")
    balls(*(material(partial(node, kind=kind)) for kind in kinds))


@scene
def procedural_textures() -> None:
    require(bpy.app.version >= (4, 3))
    kinds = ("Noise", "Voronoi", "Wave", "Magic", "Brick", "Gradient", "Gabor", "Checker")
    swatches(
        *(partial(node, kind="Tex" + kind) for kind in kinds),
        lambda t: node(t, "TexNoise", noise_type="RIDGED_MULTIFRACTAL", noise_dimensions="4D", W=2),
        lambda t: node(t, "TexVoronoi", feature="SMOOTH_F1", distance="MANHATTAN").outputs["Color"],
        lambda t: node(t, "TexWave", wave_type="RINGS", wave_profile="SAW", Scale=1, Distortion=4),
        lambda t: node(
            t, "TexWhiteNoise", node(t, "VectorMath", _uv(t), (0.25,) * 3, operation="SNAP")
        ),
    )


@scene
def converters() -> None:
    swatches(
        partial(_ramp, interpolation="CONSTANT"),
        partial(_ramp, interpolation="B_SPLINE"),
        partial(_curve, kind="RGBCurve"),
        partial(_curve, kind="VectorCurve"),
        partial(_curve, kind="FloatCurve"),
        lambda t: node(
            t, "Mix", 0.7, _uv(t), (0.2, 0.7, 0.4), data_type="RGBA", blend_type="OVERLAY"
        ),
        lambda t: node(
            t, "Mix", _uv(t), (1, 0, 1), (0, 1, 0), data_type="VECTOR", factor_mode="NON_UNIFORM"
        ),
        lambda t: node(
            t, "MapRange", _uv(t), interpolation_type="STEPPED", data_type="FLOAT_VECTOR"
        ),
        lambda t: node(
            t, "Math", node(t, "Math", _uv(t), 3, operation="MULTIPLY"), operation="FRACT"
        ),
        lambda t: node(t, "CombineColor", _uv(t), 1, 0.8, mode="HSV"),
        lambda t: node(t, "Mapping", _uv(t), (0.3, 0.2, 0.5), (0, 0, 0.4), (1, 2, 1)),
        lambda t: node(t, "Blackbody", 3000),
    )


def _group(socket_type: str) -> Any:
    """Passes its input on, through a reroute."""
    group = bpy.data.node_groups.new("Group", "ShaderNodeTree")
    for side in ("INPUT", "OUTPUT"):
        group.interface.new_socket("Value", in_out=side, socket_type="NodeSocket" + socket_type)
    node(group, "NodeGroupOutput", node(group, "NodeReroute", node(group, "NodeGroupInput")))
    return group


def _muted_link(tree: Any) -> Any:
    glow = node(tree, "Emission", (0, 0.5, 1))
    tree.links.new(_uv(tree), glow.inputs[0]).is_muted = True
    return glow


def _long_chain(tree: Any) -> Any:
    last = _uv(tree)
    for _ in range(400):
        last = node(tree, "Math", last, 0.001)
    return last


@scene
def groups_and_muted_nodes() -> None:
    grey, color, closure = _group("Float"), _group("Color"), _group("Shader")
    outer = _group("Vector")
    nested = node(outer, "Group", outer.nodes["Group Input"], node_tree=grey)
    feed(outer.nodes["Group Output"].inputs[0], nested)
    swatches(
        lambda t: node(t, "Group", node(t, "TexMagic"), node_tree=grey),
        lambda t: node(t, "Group", _uv(t), node_tree=outer),
        lambda t: node(t, "Group", (0.9, 0.1, 0.4), node_tree=color),
        lambda t: node(
            t, "Group", node(t, "Group", (0.9, 0.1, 0.4), node_tree=color), node_tree=grey
        ),
        lambda t: node(t, "Group", _uv(t), node_tree=closure),
        lambda t: node(t, "Invert", 1, _uv(t), mute=True),
        lambda t: node(t, "AddShader", _uv(t), node(t, "Emission", (0, 0, 1))),
        lambda t: node(t, "TexGradient", node(t, "CombineXYZ", 0.4)),
        _muted_link,
        _long_chain,
    )


def _repeated(tree: Any) -> Any:
    end = node(tree, "GeometryNodeRepeatOutput")
    start = node(tree, "GeometryNodeRepeatInput", 3)
    start.pair_with_output(end)
    end.repeat_items.clear()
    end.repeat_items.new("VECTOR", "Place")
    feed(start.inputs["Place"], _uv(tree))
    feed(end.inputs["Place"], node(tree, "VectorMath", start.outputs["Place"], (0, 0, 0.2)))
    return end


@scene
def repeat_zone() -> None:
    swatches(_repeated if bpy.app.version >= (5, 0) else _uv)


@scene
def pictures() -> None:
    chart, packed, raw = (bpy.data.images.load(str(ASSETS / "chart.png")) for _ in range(3))
    packed.pack()
    packed.filepath_raw = "//gone.png"
    raw.colorspace_settings.name = "Non-Color"
    grid = assign(bpy.data.images.new("Grid", 64, 64), generated_type="COLOR_GRID")
    painted = bpy.data.images.new("Painted", 4, 2, alpha=True, float_buffer=True)
    painted.pixels.foreach_set(np.linspace(0, 1, 32, dtype=np.float32))
    alpha = bpy.data.images.load(str(ASSETS / "alpha.png"))
    swatches(
        *(partial(_picture, image=image) for image in (chart, packed, raw, grid, painted, alpha)),
        lambda t: _picture(t, alpha).outputs["Alpha"],
        lambda t: _picture(t, painted, interpolation="Closest"),
        lambda t: _picture(
            t, chart, Vector=node(t, "Mapping", _uv(t), Scale=(2, 2, 2)), extension="MIRROR"
        ),
        lambda t: _picture(t, chart, Vector=node(t, "TexCoord"), projection="BOX"),
    )


@scene
def udim_tiles() -> None:
    folder = Path.cwd()
    for number, name in ((1001, "chart.png"), (1002, "normal.png"), (1011, "alpha.png")):
        (folder / f"tile.{number}.png").write_bytes((ASSETS / name).read_bytes())
    images = [bpy.data.images.load(str(folder / "tile.1001.png")) for _ in range(2)]
    for image in images:
        image.source = "TILED"
        for number in {1002, 1011} - {tile.number for tile in image.tiles}:
            image.tiles.new(number)
    images[1].pack()

    def doubled(tree: Any, image: Any) -> Any:
        return _picture(tree, image, Vector=node(tree, "Mapping", _uv(tree), Scale=(2, 2, 1)))

    swatches(*(partial(doubled, image=image) for image in images))


@scene
def attributes() -> None:
    def named(name: str, kind: str = "GEOMETRY") -> Any:
        return lambda t: node(t, "Attribute", attribute_name=name, attribute_type=kind)

    marker = place("Marker", None, (1, -1, -0.5), rotation_euler=(0, 0, 0.3))
    bpy.context.scene["tint"] = (0.2, 0.9, 0.6)
    tiles = swatches(
        *(named(name) for name in ("warmth", "flow", "side")),
        named("tint", "OBJECT"),
        named("tint", "VIEW_LAYER"),
        lambda t: node(t, "VertexColor"),
        lambda t: node(t, "UVMap", uv_map="UV"),
        *(
            lambda t, o=o: node(t, "ObjectInfo").outputs[o]
            for o in ("Color", "Random", "Object Index")
        ),
        lambda t: node(t, "TexCoord", object=marker).outputs["Object"],
        lambda t: node(t, "TexCoord").outputs["Window"],
    )
    random = np.random.default_rng(1)
    for ob in tiles:
        assign(ob, color=(0.7, 0.3, 0.1, 1), pass_index=1)["tint"] = (0.9, 0.5, 0.0)
        for name, kind, domain, field, count in (
            ("warmth", "FLOAT", "POINT", "value", 4),
            ("flow", "FLOAT_VECTOR", "CORNER", "vector", 12),
            ("side", "FLOAT_COLOR", "FACE", "color", 4),
            ("Paint", "BYTE_COLOR", "CORNER", "color", 16),
            ("UV", "FLOAT2", "CORNER", "vector", 8),
        ):
            ob.data.attributes.new(name, kind, domain).data.foreach_set(field, random.random(count))
        ob.data.attributes.default_color_name = "Paint"


@scene
def bump_and_normal_maps() -> None:
    image = bpy.data.images.load(str(ASSETS / "normal.png"))
    image.colorspace_settings.name = "Non-Color"
    moved = shade(
        paint((0.8, 0.5, 0.2)),
        lambda t: node(t, "Displacement", node(t, "TexNoise"), Scale=0.4),
        "Displacement",
    )
    moved.displacement_method = "BOTH"
    balls(
        material(
            lambda t: node(
                t, "BsdfDiffuse", Normal=node(t, "Bump", Distance=0.3, Height=node(t, "TexNoise"))
            )
        ),
        material(
            lambda t: node(t, "BsdfPrincipled", Normal=node(t, "NormalMap", 1, _picture(t, image)))
        ),
        moved,
    )


@scene
def bevel_and_occlusion() -> None:
    rounded = material(lambda t: node(t, "BsdfDiffuse", Normal=node(t, "Bevel", 0.3)))
    shape("cube", (-1.3, 0, 1), rounded).rotation_euler.z = 0.6
    shape("monkey", (1.5, 0, 0.8), material(lambda t: node(t, "AmbientOcclusion")))


@scene
def subsurface_and_volumes() -> None:
    bpy.context.scene.cycles.volume_bounces = 2
    balls(
        paint((0.9, 0.6, 0.5), Subsurface_Weight=1, Subsurface_Scale=0.3),
        material(lambda t: node(t, "VolumeAbsorption", (0.9, 0.3, 0.2), 2), "Volume"),
        material(
            lambda t: node(t, "VolumePrincipled", Density=node(t, "TexChecker", Scale=2)), "Volume"
        ),
    )


@scene
def environment() -> None:
    darken()
    image = bpy.data.images.load(str(ASSETS / "courtyard.hdr"))
    shade(
        bpy.context.scene.world,
        lambda t: node(
            t,
            "TexEnvironment",
            node(t, "Mapping", node(t, "TexCoord"), Rotation=(0, 0, 1)),
            image=image,
        ),
    )
    balls(paint((1, 1, 1), Metallic=1, Roughness=0.1), paint((0.8, 0.8, 0.8)))


@scene
def sky() -> None:
    darken()
    shade(
        bpy.context.scene.world,
        lambda t: node(t, "Background", node(t, "TexSky", sun_rotation=2), 0.05),
    )
    bpy.context.scene.camera.rotation_euler.x = 1.4
    balls(paint((0.8, 0.8, 0.8)))


@scene
def pointiness_and_islands() -> None:
    def contrast(tree: Any) -> Any:
        return node(tree, "MapRange", node(tree, "NewGeometry").outputs["Pointiness"], 0.4, 0.6)

    shape("monkey", (-1.4, 0, 1), material(contrast), smooth=True)
    islands = material(lambda t: node(t, "NewGeometry").outputs["Random Per Island"])
    shape("monkey", (0.8, 0, 0.6), islands, size=1).modifiers.new("Row", "ARRAY").count = 2


@scene
def texture_space_in_a_volume() -> None:
    glow = material(
        lambda t: node(t, "Emission", node(t, "TexCoord"), node(t, "TexChecker", Scale=2)), "Volume"
    )
    shape("cube", (0, 0, 1.05), glow, size=1).scale = (3, 1, 2)


@scene
def picture_in_a_spot_light() -> None:
    darken()
    image = bpy.data.images.load(str(ASSETS / "chart.png"))
    spot = lamp("SPOT", (0, -1, 5), energy=900, spot_size=1, shadow_soft_size=0)
    shade(spot.data, partial(_picture, image=image))
