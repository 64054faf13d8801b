# SPDX-License-Identifier: GPL-3.0-or-later
"""What a node holds besides its sockets, and which attributes it reads."""

from bpy.types import Node, TexMapping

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
from .tables import curve_settings, ramp_settings
from .writer import Settings, rows

NO_GRID = "no:grid"  # An empty name would stand for the usual one.
# The textures whose coordinates are not the generated ones by default.
UNGENERATED = ("image_texture", "environment_texture", "white_noise_texture")
# What any node's output of this name is made from.
OUTPUT_ATTRIBUTES = {
    "uv": DEFAULT_UV,
    "generated": GENERATED,
    "tangent": GENERATED,
    POINTINESS: POINTINESS,
    ISLANDS: ISLANDS,
}
# The Principled Volume's inputs that decide whether these grids are read.
VOLUME_SWITCHES = {"density": ("density", "color"), "blackbody_intensity": ("temperature",)}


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
            return ramp_settings(node.color_ramp)
        case "rgb_curves" | "vector_curves" | "float_curve":
            return curve_settings(node.mapping)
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
    return (
        "vector" not in linked and spec.name.endswith("_texture") and spec.name not in UNGENERATED
    )


def _own_attributes(name: str, settings: Settings, linked: set[str], used: set[str]) -> set[str]:
    match name:
        case "image_texture" if "vector" not in linked:
            return {DEFAULT_UV}
        case "vector_displacement":
            return {DEFAULT_UV}
        case "principled_hair_bsdf" if settings.get("model") == "HUANG":
            return {CURVE_NORMAL}
        case "object_info" if used & {"color", "alpha", "object_index"}:
            return {OBJECT_COLOR, OBJECT_INDEX}
        case "hair_info" if "index" in used:
            return {STRAND_RANDOM}
        case "volume_info":
            return set(used)
        case "particle_info":
            return {PARTICLE}
        case "principled_volume":
            return {
                settings[f"{grid}_attribute"]
                for switch, grids in VOLUME_SWITCHES.items()
                if settings.get(switch, 1) or switch in linked
                for grid in grids
            } - {NO_GRID, ""}
    return set()


def attributes_read(
    spec: NodeSpec, settings: Settings, linked: set[str], used: set[str]
) -> set[str]:
    """`linked` names the node's linked inputs, and `used` its linked outputs."""
    names = _own_attributes(spec.name, settings, linked, used)
    if named := settings.get("attribute") or settings.get("layer_name"):
        names |= {named, DEFAULT_UV} if named == "uv" else {named}
    for output in used:
        if output in OUTPUT_ATTRIBUTES:
            names.add(OUTPUT_ATTRIBUTES[output])
    # The default tangent circles the generated coordinates.
    is_anisotropic = settings.get("anisotropy") or settings.get("anisotropic")
    is_anisotropic = is_anisotropic or "anisotropy" in linked or "anisotropic" in linked
    if is_anisotropic or reads_generated(spec, linked):
        names.add(GENERATED)
    if settings.get("from_dupli"):
        names.add(INSTANCE_ORIGIN)
    return names
