# SPDX-License-Identifier: GPL-3.0-or-later
"""Blender's shader nodes under Cycles' names, which are Cleave's."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class NodeSpec:
    """A socket that is not listed keeps its identifier, in lower case and with underscores."""

    name: str
    properties: str = ""  # Words, each "ours" or "ours=Blender's".
    inputs: dict[str, str] = field(default_factory=dict)
    outputs: dict[str, str] = field(default_factory=dict)


_CLOSURES = {"Shader": "closure1", "Shader_001": "closure2"}
_RGB = {"Red": "r", "Green": "g", "Blue": "b"}
_CURVE = {"Color": "value", "Vector": "value", "Factor": "fac"}
_MIX = {
    f"{socket}_{kind}": name
    for socket, name in (("Factor", "fac"), ("A", "a"), ("B", "b"), ("Result", "result"))
    for kind in ("Float", "Vector", "Color")
}
_RANGE = {f"{name}_FLOAT3": name.lower() for name in ("From_Min", "From_Max", "To_Min", "To_Max")}
_SKY = (
    "sky_type sun_disc sun_size sun_intensity sun_elevation sun_rotation altitude air_density "
    "aerosol_density dust_density ozone_density sun_direction turbidity ground_albedo"
)

# By bl_idname without "ShaderNode". After a colon comes the data type, for nodes that have several.
NODE_SPECS = {
    "AddShader": NodeSpec("add_closure", "", _CLOSURES, {"Shader": "closure"}),
    "AmbientOcclusion": NodeSpec("ambient_occlusion", "samples inside only_local"),
    "Attribute": NodeSpec("attribute"),
    "Background": NodeSpec("background"),
    "Bevel": NodeSpec("bevel", "samples", {}, {"Normal": "bevel"}),
    "Blackbody": NodeSpec("blackbody"),
    "BrightContrast": NodeSpec("brightness_contrast"),
    "BsdfAnisotropic": NodeSpec("glossy_bsdf", "distribution"),
    "BsdfDiffuse": NodeSpec("diffuse_bsdf"),
    "BsdfGlass": NodeSpec("glass_bsdf", "distribution"),
    "BsdfHair": NodeSpec(
        "hair_bsdf", "component", {"RoughnessU": "roughness_u", "RoughnessV": "roughness_v"}
    ),
    "BsdfHairPrincipled": NodeSpec(
        "principled_hair_bsdf",
        "model parametrization",
        {"R lobe": "R", "TT lobe": "TT", "TRT lobe": "TRT"},
    ),
    "BsdfMetallic": NodeSpec(
        "metallic_bsdf", "distribution fresnel_type", {"Base Color": "color", "Extinction": "k"}
    ),
    "BsdfPrincipled": NodeSpec("principled_bsdf", "distribution subsurface_method"),
    "BsdfRayPortal": NodeSpec("ray_portal_bsdf"),
    "BsdfRefraction": NodeSpec("refraction_bsdf", "distribution"),
    "BsdfSheen": NodeSpec("sheen_bsdf", "distribution"),
    "BsdfToon": NodeSpec("toon_bsdf", "component"),
    "BsdfTranslucent": NodeSpec("translucent_bsdf"),
    "BsdfTransparent": NodeSpec("transparent_bsdf"),
    "Bump": NodeSpec("bump", "invert"),
    "CameraData": NodeSpec("camera_info"),
    "Clamp": NodeSpec("clamp", "clamp_type"),
    "CombineColor": NodeSpec("combine_color", "color_type=mode", _RGB),
    "CombineXYZ": NodeSpec("combine_xyz"),
    "Displacement": NodeSpec("displacement", "space"),
    "Emission": NodeSpec("emission"),
    "FloatCurve": NodeSpec("float_curve", "", _CURVE),
    "Fresnel": NodeSpec("fresnel"),
    "Gamma": NodeSpec("gamma"),
    "GeometryNodeInputSceneTime": NodeSpec("scene_time"),
    "HairInfo": NodeSpec("hair_info", "", {}, {"Length": "size", "Random": "index"}),
    "Holdout": NodeSpec("holdout"),
    "HueSaturation": NodeSpec("hsv"),
    "Invert": NodeSpec("invert"),
    "LayerWeight": NodeSpec("layer_weight"),
    "LightFalloff": NodeSpec("light_falloff"),
    "LightPath": NodeSpec("light_path"),
    "MapRange:FLOAT": NodeSpec("map_range", "range_type=interpolation_type clamp"),
    "MapRange:FLOAT_VECTOR": NodeSpec(
        "vector_map_range",
        "range_type=interpolation_type use_clamp=clamp",
        _RANGE | {"Steps_FLOAT3": "steps"},
    ),
    "Mapping": NodeSpec("mapping", "mapping_type=vector_type"),
    "Math": NodeSpec(
        "math",
        "math_type=operation use_clamp",
        {"Value": "value1", "Value_001": "value2", "Value_002": "value3"},
    ),
    "Mix:FLOAT": NodeSpec("mix_float", "use_clamp=clamp_factor", _MIX, _MIX),
    "Mix:VECTOR": NodeSpec("mix_vector", "use_clamp=clamp_factor", _MIX, _MIX),
    "Mix:NON_UNIFORM": NodeSpec("mix_vector_non_uniform", "use_clamp=clamp_factor", _MIX, _MIX),
    "Mix:RGBA": NodeSpec(
        "mix_color", "blend_type use_clamp=clamp_factor use_clamp_result=clamp_result", _MIX, _MIX
    ),
    "MixRGB": NodeSpec("mix", "mix_type=blend_type use_clamp"),
    "MixShader": NodeSpec("mix_closure", "", _CLOSURES, {"Shader": "closure"}),
    "NewGeometry": NodeSpec("geometry"),
    "Normal": NodeSpec("normal"),
    "NormalMap": NodeSpec("normal_map", "space convention base"),
    "ObjectInfo": NodeSpec("object_info"),
    "OutputAOV": NodeSpec("aov_output"),
    "OutputLight": NodeSpec("output"),
    "OutputMaterial": NodeSpec("output"),
    "OutputWorld": NodeSpec("output"),
    "ParticleInfo": NodeSpec("particle_info"),
    "PointInfo": NodeSpec("point_info"),
    "RGBCurve": NodeSpec("rgb_curves", "", _CURVE, _CURVE),
    "RGBToBW": NodeSpec("rgb_to_bw"),
    "RadialTiling": NodeSpec(
        "radial_tiling",
        "use_normalize=normalize",
        {"Sides": "r_gon_sides", "Roundness": "r_gon_roundness"},
        {"Segment Width": "max_unit_parameter", "Segment Rotation": "x_axis_A_angle_bisector"},
    ),
    "Raycast": NodeSpec("raycast", "only_local", {}, {"Self Hit": "is_self_hit"}),
    "SeparateColor": NodeSpec("separate_color", "color_type=mode", {}, _RGB),
    "SeparateXYZ": NodeSpec("separate_xyz"),
    "SubsurfaceScattering": NodeSpec(
        "subsurface_scattering",
        "method=falloff",
        {name: f"subsurface_{name.lower()}" for name in ("IOR", "Roughness", "Anisotropy")},
    ),
    "Tangent": NodeSpec("tangent", "direction_type axis"),
    "TexBrick": NodeSpec("brick_texture", "offset offset_frequency squash squash_frequency"),
    "TexChecker": NodeSpec("checker_texture"),
    "TexCoord": NodeSpec("texture_coordinate", "from_dupli=from_instancer"),
    "TexEnvironment": NodeSpec("environment_texture", "projection interpolation"),
    "TexGabor": NodeSpec("gabor_texture", "type=gabor_type"),
    "TexGradient": NodeSpec("gradient_texture", "gradient_type"),
    "TexIES": NodeSpec("ies_light"),
    "TexImage": NodeSpec("image_texture", "projection projection_blend interpolation extension"),
    "TexMagic": NodeSpec("magic_texture", "depth=turbulence_depth"),
    "TexNoise": NodeSpec(
        "noise_texture", "dimensions=noise_dimensions type=noise_type use_normalize=normalize"
    ),
    "TexSky": NodeSpec("sky_texture", _SKY),
    "TexVoronoi": NodeSpec(
        "voronoi_texture",
        "dimensions=voronoi_dimensions metric=distance feature use_normalize=normalize",
    ),
    "TexWave": NodeSpec(
        "wave_texture",
        "wave_type bands_direction rings_direction profile=wave_profile",
        {"Phase Offset": "phase"},
    ),
    "TexWhiteNoise": NodeSpec("white_noise_texture", "dimensions=noise_dimensions"),
    "UVMap": NodeSpec("uvmap", "from_dupli=from_instancer"),
    "ValToRGB": NodeSpec("rgb_ramp"),
    "VectorCurve": NodeSpec("vector_curves", "", _CURVE, _CURVE),
    "VectorDisplacement": NodeSpec("vector_displacement", "space"),
    "VectorMath": NodeSpec(
        "vector_math",
        "math_type=operation",
        {"Vector": "vector1", "Vector_001": "vector2", "Vector_002": "vector3"},
    ),
    "VectorRotate": NodeSpec("vector_rotate", "rotate_type=rotation_type invert"),
    "VectorTransform": NodeSpec(
        "vector_transform", "transform_type=vector_type convert_from convert_to"
    ),
    "VertexColor": NodeSpec("vertex_color"),
    "VolumeAbsorption": NodeSpec("absorption_volume"),
    "VolumeCoefficients": NodeSpec(
        "volume_coefficients",
        "phase",
        {f"{n} Coefficients": f"{n.lower()}_coeffs" for n in ("Absorption", "Scatter", "Emission")},
    ),
    "VolumeInfo": NodeSpec("volume_info"),
    "VolumePrincipled": NodeSpec("principled_volume"),
    "VolumeScatter": NodeSpec("scatter_volume", "phase"),
    "Wavelength": NodeSpec("wavelength"),
    "Wireframe": NodeSpec("wireframe", "use_pixel_size"),
}

# Choices whose names differ by more than letter case, by our name for the property.
CHOICES = {
    ("extension", "CLIP"): "black",
    ("extension", "EXTEND"): "clamp",
    ("extension", "REPEAT"): "periodic",
    ("math_type", "FRACT"): "fraction",
    ("math_type", "INVERSE_SQRT"): "inversesqrt",
    ("math_type", "SMOOTH_MAX"): "smoothmax",
    ("math_type", "SMOOTH_MIN"): "smoothmin",
    ("parametrization", "ABSORPTION"): "Absorption coefficient",
    ("parametrization", "COLOR"): "Direct coloring",
    ("parametrization", "MELANIN"): "Melanin concentration",
    ("profile", "SIN"): "sine",
    ("rotate_type", "AXIS_ANGLE"): "axis",
}


# Inputs that Cycles does not read.
UNREAD_INPUTS = {"Weight", "Thickness", "__extend__"}
# The sockets that name grids, and the settings that they become.
GRID_INPUTS = {
    f"{word} Attribute": f"{word.lower()}_attribute" for word in ("Color", "Density", "Temperature")
}


def socket_name(renamed: dict[str, str], identifier: str) -> str:
    return renamed.get(identifier) or identifier.lower().replace(" ", "_")
