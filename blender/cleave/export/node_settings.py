# SPDX-License-Identifier: GPL-3.0-or-later
"""What a node holds besides its sockets, and which attributes it reads."""

from itertools import chain

from bpy.types import ColorRamp, CurveMapping, Node, TexMapping

from .attributes import (
    CURVE_NORMAL,
    DEFAULT_COLOR,
    DEFAULT_UV,
    GENERATED,
    INSTANCE_ORIGIN,
    ISLANDS,
    OBJECT_COLOR,
    OBJECT_INDEX,
    OBJECT_PREFIX,
    PARTICLE,
    POINTINESS,
    STRAND_RANDOM,
    safe_name,
)
from .compatibility import has_property, optional_property
from .ies import profile_text
from .images import ImageExporter
from .node_table import CHOICES, GRID_INPUTS, NodeSpec
from .writer import Settings, floats_text, rows

TABLE_STEPS = 256  # As many as Cycles samples, so that sharp edges in a ramp fall alike.
TABLE_PLACES = [step / TABLE_STEPS for step in range(TABLE_STEPS + 1)]
NO_GRID = "no:grid"  # An empty name would stand for the usual one.


def _ramp(ramp: ColorRamp) -> Settings:
    colors = list(map(ramp.evaluate, TABLE_PLACES))
    red, green, blue, alpha = zip(*colors, strict=True)
    return {
        "ramp": floats_text(chain.from_iterable(zip(red, green, blue, strict=True))),
        "ramp_alpha": floats_text(alpha),
        "interpolate": ramp.interpolation != "CONSTANT",
    }


def _curves(mapping: CurveMapping) -> Settings:
    mapping.initialize()
    curves, evaluate = list(mapping.curves), mapping.evaluate
    low = min(curve.points[0].location[0] for curve in curves)
    high = max(curve.points[-1].location[0] for curve in curves)
    places = [low + (high - low) * step / TABLE_STEPS for step in range(TABLE_STEPS + 1)]
    if len(curves) == 4:  # The last is for all channels, and comes first.
        places = [evaluate(curves[3], place) for place in places]
    table = floats_text([evaluate(curve, place) for place in places for curve in curves[:3]])
    return {
        "curve" if len(curves) == 1 else "curves": table,
        "min_x": low,
        "max_x": high,
        "extrapolate": mapping.extend == "EXTRAPOLATED",
    }


def _texture_mapping(mapping: TexMapping) -> Settings:
    parts = (*mapping.translation, *mapping.rotation, *mapping.scale)
    axes = {axis: getattr(mapping, f"mapping_{axis}").lower() for axis in "xyz"}
    settings = {f"tex_mapping.{axis}_mapping": to for axis, to in axes.items() if to != axis}
    if parts == (0, 0, 0, 0, 0, 0, 1, 1, 1):
        return settings
    names = ("translation", "rotation", "scale")
    settings |= {f"tex_mapping.{name}": getattr(mapping, name) for name in names}
    return settings | {"tex_mapping.type": mapping.vector_type}


def attribute_name(node: Node) -> str:
    """What an Attribute node reads."""
    if node.attribute_type == "GEOMETRY":
        return safe_name(node.attribute_name)
    return f"{OBJECT_PREFIX}{node.attribute_type}:{node.attribute_name}"


def _own_settings(node: Node, spec: NodeSpec, images: ImageExporter) -> Settings:
    match spec.name:
        case "rgb_ramp":
            return _ramp(node.color_ramp)
        case "rgb_curves" | "vector_curves" | "float_curve":
            return _curves(node.mapping)
        case "image_texture" if node.image:
            return images.settings(node.image, node.image_user)
        case "environment_texture" if node.image:
            return images.settings(node.image, node.image_user) | {"extension": None}
        case "ies_light":
            return {"ies": profile_text(node)}
        case "normal":
            return {"direction": node.outputs[0].default_value}
        case "texture_coordinate" if node.object:
            return {"use_transform": True, "ob_tfm": rows(node.object.matrix_world)}
        case "attribute":
            return {"attribute": attribute_name(node)}
        case "principled_volume":
            names = {
                ours: node.inputs[theirs].default_value for theirs, ours in GRID_INPUTS.items()
            }
            return {ours: safe_name(name) or NO_GRID for ours, name in names.items()}
        case "vertex_color":
            return {"layer_name": safe_name(node.layer_name) or DEFAULT_COLOR}
        case "uvmap" | "normal_map" | "tangent":
            return {"attribute": safe_name(node.uv_map) or DEFAULT_UV}
    return {}


def _former_meanings(node: Node, settings: Settings) -> Settings:
    """What a node did in older versions of Blender, in the terms of 5.2."""
    if node.type == "BUMP" and "Filter Width" not in node.inputs:
        return {"filter_width": 1.0}
    for ours, theirs in (("subsurface_method",) * 2, ("method", "falloff")):
        is_walk = settings.get(ours) == "RANDOM_WALK"
        if is_walk and "RANDOM_WALK_LEGACY" not in node.bl_rna.properties[theirs].enum_items:
            return {ours: "random_walk_legacy"}
    return {}


def node_settings(node: Node, spec: NodeSpec, images: ImageExporter) -> Settings:
    settings: Settings = {}
    for word in spec.properties.split():
        ours, _, theirs = word.partition("=")
        value = optional_property(node, theirs or ours)
        settings[ours] = CHOICES.get((ours, value), value) if isinstance(value, str) else value
    is_mapped = spec.name.endswith("_texture") and spec.name != "white_noise_texture"
    if is_mapped and has_property(node, "texture_mapping"):
        settings |= _texture_mapping(node.texture_mapping)
    return settings | _former_meanings(node, settings) | _own_settings(node, spec, images)


def reads_generated(spec: NodeSpec, linked: set[str]) -> bool:
    others = ("image_texture", "environment_texture", "white_noise_texture")
    return spec.name.endswith("_texture") and spec.name not in others and "vector" not in linked


def attributes_read(
    spec: NodeSpec, settings: Settings, linked: set[str], used: set[str]
) -> set[str]:
    """`linked` names the node's linked inputs, and `used` its linked outputs."""
    names = {settings.get("attribute"), settings.get("layer_name")}
    if spec.name == "image_texture" and "vector" not in linked:
        names.add(DEFAULT_UV)
    if spec.name == "vector_displacement" or "uv" in used or settings.get("attribute") == "uv":
        names.add(DEFAULT_UV)
    # The default tangent circles the generated coordinates.
    is_anisotropic = any(
        settings.get(name) or name in linked for name in ("anisotropy", "anisotropic")
    )
    if is_anisotropic or reads_generated(spec, linked) or used & {"generated", "tangent"}:
        names.add(GENERATED)
    names |= used & {POINTINESS, ISLANDS}
    if settings.get("from_dupli"):
        names.add(INSTANCE_ORIGIN)
    if settings.get("model") == "HUANG":
        names.add(CURVE_NORMAL)
    if spec.name == "object_info" and used & {"color", "alpha", "object_index"}:
        names |= {OBJECT_COLOR, OBJECT_INDEX}
    if spec.name == "hair_info" and "index" in used:
        names.add(STRAND_RANDOM)
    if spec.name == "volume_info":
        names |= used
    if spec.name == "principled_volume":
        for switch, grids in (
            ("density", ("density", "color")),
            ("blackbody_intensity", ("temperature",)),
        ):
            if settings.get(switch, 1) or switch in linked:
                names |= {settings[f"{grid}_attribute"] for grid in grids} - {NO_GRID}
    if spec.name == "particle_info":
        names.add(PARTICLE)
    return {name for name in names if name}
