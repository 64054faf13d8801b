# SPDX-License-Identifier: GPL-3.0-or-later
"""Blender's shader nodes under Cycles' names, which are Cleave's."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Kind:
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
KINDS = {
    "AddShader": Kind("add_closure", "", _CLOSURES, {"Shader": "closure"}),
    "AmbientOcclusion": Kind("ambient_occlusion", "samples inside only_local"),
    "Attribute": Kind("attribute"),
    "Background": Kind("background"),
    "Bevel": Kind("bevel", "samples", {}, {"Normal": "bevel"}),
    "Blackbody": Kind("blackbody"),
    "BrightContrast": Kind("brightness_contrast"),
    "BsdfAnisotropic": Kind("glossy_bsdf", "distribution"),
    "BsdfDiffuse": Kind("diffuse_bsdf"),
    "BsdfGlass": Kind("glass_bsdf", "distribution"),
    "BsdfHair": Kind(
        "hair_bsdf", "component", {"RoughnessU": "roughness_u", "RoughnessV": "roughness_v"}
    ),
    "BsdfHairPrincipled": Kind(
        "principled_hair_bsdf",
        "model parametrization",
        {"R lobe": "R", "TT lobe": "TT", "TRT lobe": "TRT"},
    ),
    "BsdfMetallic": Kind(
        "metallic_bsdf", "distribution fresnel_type", {"Base Color": "color", "Extinction": "k"}
    ),
    "BsdfPrincipled": Kind("principled_bsdf", "distribution subsurface_method"),
    "BsdfRayPortal": Kind("ray_portal_bsdf"),
    "BsdfRefraction": Kind("refraction_bsdf", "distribution"),
    "BsdfSheen": Kind("sheen_bsdf", "distribution"),
    "BsdfToon": Kind("toon_bsdf", "component"),
    "BsdfTranslucent": Kind("translucent_bsdf"),
    "BsdfTransparent": Kind("transparent_bsdf"),
    "Bump": Kind("bump", "invert"),
    "CameraData": Kind("camera_info"),
    "Clamp": Kind("clamp", "clamp_type"),
    "CombineColor": Kind("combine_color", "color_type=mode", _RGB),
    "CombineXYZ": Kind("combine_xyz"),
    "Displacement": Kind("displacement", "space"),
    "Emission": Kind("emission"),
    "FloatCurve": Kind("float_curve", "", _CURVE),
    "Fresnel": Kind("fresnel"),
    "Gamma": Kind("gamma"),
    "GeometryNodeInputSceneTime": Kind("scene_time"),
    "HairInfo": Kind("hair_info", "", {}, {"Length": "size", "Random": "index"}),
    "Holdout": Kind("holdout"),
    "HueSaturation": Kind("hsv"),
    "Invert": Kind("invert"),
    "LayerWeight": Kind("layer_weight"),
    "LightFalloff": Kind("light_falloff"),
    "LightPath": Kind("light_path"),
    "MapRange:FLOAT": Kind("map_range", "range_type=interpolation_type clamp"),
    "MapRange:FLOAT_VECTOR": Kind(
        "vector_map_range",
        "range_type=interpolation_type use_clamp=clamp",
        _RANGE | {"Steps_FLOAT3": "steps"},
    ),
    "Mapping": Kind("mapping", "mapping_type=vector_type"),
    "Math": Kind(
        "math",
        "math_type=operation use_clamp",
        {"Value": "value1", "Value_001": "value2", "Value_002": "value3"},
    ),
    "Mix:FLOAT": Kind("mix_float", "use_clamp=clamp_factor", _MIX, _MIX),
    "Mix:VECTOR": Kind("mix_vector", "use_clamp=clamp_factor", _MIX, _MIX),
    "Mix:NON_UNIFORM": Kind("mix_vector_non_uniform", "use_clamp=clamp_factor", _MIX, _MIX),
    "Mix:RGBA": Kind(
        "mix_color", "blend_type use_clamp=clamp_factor use_clamp_result=clamp_result", _MIX, _MIX
    ),
    "MixRGB": Kind("mix", "mix_type=blend_type use_clamp"),
    "MixShader": Kind("mix_closure", "", _CLOSURES, {"Shader": "closure"}),
    "NewGeometry": Kind("geometry"),
    "Normal": Kind("normal"),
    "NormalMap": Kind("normal_map", "space convention base"),
    "ObjectInfo": Kind("object_info"),
    "OutputAOV": Kind("aov_output", "name=aov_name"),
    "OutputLight": Kind("output"),
    "OutputMaterial": Kind("output"),
    "OutputWorld": Kind("output"),
    "ParticleInfo": Kind("particle_info"),
    "PointInfo": Kind("point_info"),
    "RGBCurve": Kind("rgb_curves", "", _CURVE, _CURVE),
    "RGBToBW": Kind("rgb_to_bw"),
    "RadialTiling": Kind(
        "radial_tiling",
        "use_normalize=normalize",
        {"Sides": "r_gon_sides", "Roundness": "r_gon_roundness"},
        {"Segment Width": "max_unit_parameter", "Segment Rotation": "x_axis_A_angle_bisector"},
    ),
    "Raycast": Kind("raycast", "only_local", {}, {"Self Hit": "is_self_hit"}),
    "SeparateColor": Kind("separate_color", "color_type=mode", {}, _RGB),
    "SeparateXYZ": Kind("separate_xyz"),
    "SubsurfaceScattering": Kind(
        "subsurface_scattering",
        "method=falloff",
        {name: f"subsurface_{name.lower()}" for name in ("IOR", "Roughness", "Anisotropy")},
    ),
    "Tangent": Kind("tangent", "direction_type axis"),
    "TexBrick": Kind("brick_texture", "offset offset_frequency squash squash_frequency"),
    "TexChecker": Kind("checker_texture"),
    "TexCoord": Kind("texture_coordinate", "from_dupli=from_instancer"),
    "TexEnvironment": Kind("environment_texture", "projection interpolation"),
    "TexGabor": Kind("gabor_texture", "type=gabor_type"),
    "TexGradient": Kind("gradient_texture", "gradient_type"),
    "TexIES": Kind("ies_light"),
    "TexImage": Kind("image_texture", "projection projection_blend interpolation extension"),
    "TexMagic": Kind("magic_texture", "depth=turbulence_depth"),
    "TexNoise": Kind(
        "noise_texture", "dimensions=noise_dimensions type=noise_type use_normalize=normalize"
    ),
    "TexSky": Kind("sky_texture", _SKY),
    "TexVoronoi": Kind(
        "voronoi_texture",
        "dimensions=voronoi_dimensions metric=distance feature use_normalize=normalize",
    ),
    "TexWave": Kind(
        "wave_texture",
        "wave_type bands_direction rings_direction profile=wave_profile",
        {"Phase Offset": "phase"},
    ),
    "TexWhiteNoise": Kind("white_noise_texture", "dimensions=noise_dimensions"),
    "UVMap": Kind("uvmap", "from_dupli=from_instancer"),
    "ValToRGB": Kind("rgb_ramp"),
    "VectorCurve": Kind("vector_curves", "", _CURVE, _CURVE),
    "VectorDisplacement": Kind("vector_displacement", "space"),
    "VectorMath": Kind(
        "vector_math",
        "math_type=operation",
        {"Vector": "vector1", "Vector_001": "vector2", "Vector_002": "vector3"},
    ),
    "VectorRotate": Kind("vector_rotate", "rotate_type=rotation_type invert"),
    "VectorTransform": Kind(
        "vector_transform", "transform_type=vector_type convert_from convert_to"
    ),
    "VertexColor": Kind("vertex_color"),
    "VolumeAbsorption": Kind("absorption_volume"),
    "VolumeCoefficients": Kind(
        "volume_coefficients",
        "phase",
        {f"{n} Coefficients": f"{n.lower()}_coeffs" for n in ("Absorption", "Scatter", "Emission")},
    ),
    "VolumeInfo": Kind("volume_info"),
    "VolumePrincipled": Kind("principled_volume"),
    "VolumeScatter": Kind("scatter_volume", "phase"),
    "Wavelength": Kind("wavelength"),
    "Wireframe": Kind("wireframe", "use_pixel_size"),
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

# Their colours are in Rec.709, whatever the working space.
SPECTRAL_NODES = {"BLACKBODY", "TEX_SKY", "WAVELENGTH"}

# Inputs that Cycles does not read.
UNREAD_INPUTS = {"Weight", "Thickness", "__extend__"}


def socket_name(renamed: dict[str, str], identifier: str) -> str:
    return renamed.get(identifier) or identifier.lower().replace(" ", "_")
