"""The node settings that measure_nodes.py measures.

A case is a node's type, its settings and one output, in Cycles XML's names. A setting's value may
be @a, @b or @c, which are vectors that differ from point to point, or @x, @y or @z, the parts of
@a. Commas stand for spaces, and a file is named from the tests' folder.
"""

from collections.abc import Iterator
from itertools import product

MATH = """add subtract multiply divide multiply_add sine cosine tangent sinh cosh tanh arcsine
arccosine arctangent power logarithm minimum maximum round less_than greater_than modulo
floored_modulo absolute arctan2 floor ceil fraction trunc snap wrap pingpong sqrt inversesqrt sign
exponent radians degrees smoothmin smoothmax compare"""
VECTOR_MATH = """add subtract multiply divide cross_product project reflect refract faceforward
multiply_add scale normalize snap round floor ceil modulo wrap fraction absolute power sign minimum
maximum sine cosine tangent"""
BLENDS = """mix add multiply screen overlay subtract divide difference darken lighten dodge burn hue
saturation value color soft_light linear_light exclusion"""
NOISES = "fBM multifractal hybrid_multifractal ridged_multifractal hetero_terrain"
RANGES = "linear stepped smoothstep smootherstep"
DIMENSIONS = "1D 2D 3D 4D"
BOTH = "false true"
ASSETS = "conformance/assets"


def each(template: str, *choices: str) -> Iterator[str]:
    """The template, filled with every combination of the words in the choices."""
    for words in product(*(choice.split() for choice in choices)):
        yield template.format(*words)


def converters() -> Iterator[str]:
    yield from each("math math_type={} value1=@x value2=@y value3=@z value", MATH)
    yield from each("math math_type={} value1=@x value2=0 value", "divide modulo snap pingpong")
    yield "math math_type=power value1=@x value2=3 use_clamp=true value"
    vectors = "vector_math math_type={} vector1=@a vector2=@b vector3=@c scale=@z"
    yield from each(vectors + " vector", VECTOR_MATH)
    yield from each(vectors + " value", "dot_product distance length")
    yield from each("mix_color blend_type={} fac=0.7 a=@b b=@c result", BLENDS)
    yield from each("mix_color blend_type={} use_clamp=false fac=@x a=@a b=@c result", BLENDS)
    yield "mix_color use_clamp_result=true fac=@x a=@a b=@c result"
    ranges = "value=@x from_min=@y from_max=@z to_min=3 to_max=-1"
    yield from each("map_range range_type={} clamp={} " + ranges + " result", RANGES, BOTH)
    ranges = "vector=@a from_min=@b from_max=@c to_min=1,0,-1 to_max=0,2,3 steps=2,3,4"
    yield from each(
        "vector_map_range range_type={} use_clamp={} " + ranges + " vector", RANGES, BOTH
    )
    yield from each("clamp clamp_type={} value=@x min=@y max=@z result", "minmax range")
    mapping = "mapping mapping_type={} vector=@a location=1,2,3 rotation={} scale=2,-1,0.5 vector"
    yield from each(mapping, "point texture vector normal", "@b 0.3,-1,2")
    rotate = "vector_rotate rotate_type={} invert={} vector=@a center=@b"
    yield from each(rotate + " angle=@y vector", "x_axis y_axis z_axis", BOTH)
    yield from each(rotate + " angle=@y axis=@c vector", "axis", BOTH)
    yield from each(rotate + " rotation=@c vector", "euler_xyz", BOTH)
    yield from each("separate_color color_type={} color=@b {}", "rgb hsv hsl", "r g b")
    yield from each("combine_color color_type={} r=@x g=0.6 b=0.7 color", "rgb hsv hsl")
    yield "hsv hue=@x saturation=@y value=1.5 fac=0.8 color=@b color"
    yield "invert fac=@x color=@b color"
    yield from each("gamma color=@a gamma={} color", "@y 0")
    yield "brightness_contrast color=@b bright=@x contrast=@y color"
    yield "rgb_to_bw color=@a val"
    yield from each("blackbody temperature={} color", "500 1200 2700 6500 11000 20000")
    yield from each("wavelength wavelength={} color", " ".join(map(str, range(373, 800, 17))))


def patterns() -> Iterator[str]:
    noise = "noise_texture dimensions={} type={} vector=@a w=@y scale=1.7 roughness=0.6 "
    octaves = "detail=2.4 lacunarity=2.2 offset=0.7 gain=1.3 distortion=0.4"
    yield from each(noise + octaves + " color", DIMENSIONS, NOISES)
    yield from each(noise + "use_normalize=false detail={} fac", "3D", "fBM", "0 0.5 3")
    yield from each("white_noise_texture dimensions={} vector=@a w=0.37 color", DIMENSIONS)
    cells = "voronoi_texture dimensions={} feature={} vector=@a w=@y scale=2.3 smoothness=0.6 "
    outputs = "distance color position"
    yield from each(cells + "randomness=0.9 {}", "2D 3D 4D", "f1 f2 smooth_f1", outputs)
    yield from each(cells + "{}", "1D", "f1 f2 smooth_f1", "distance color w")
    yield from each(cells + "radius", DIMENSIONS, "n_sphere_radius")
    fractal = cells + "detail={} roughness=0.6 lacunarity=2.2 use_normalize={} "
    yield from each(fractal + "distance", DIMENSIONS, "f2 distance_to_edge", "0 1.5", BOTH)
    yield from each(fractal + "{}", "4D", "f1", "1.5", "true", "color position w")
    metric = cells + "metric={} exponent=1.5 use_normalize=true distance"
    yield from each(metric, "2D 3D", "f1 smooth_f1", "manhattan chebychev minkowski")
    gabor = "gabor_texture type={} vector=@a anisotropy={} orientation_2d=@y orientation_3d=@c {}"
    yield from each(gabor, "2D 3D", "0.4 1", "value phase intensity")
    wave = "wave_texture vector=@a scale=0.7 phase=0.3 detail_scale=1.2 distortion=2 detail=1.5 "
    yield from each(wave + "bands_direction={} profile={} fac", "x y z diagonal", "sine saw tri")
    yield from each(wave + "wave_type=rings rings_direction={} fac", "x y z spherical")
    yield from each(
        "magic_texture depth={} vector=@a scale=1.3 distortion={} color", "0 1 3 6 10", "0 1.2"
    )
    gradients = "linear quadratic easing diagonal radial quadratic_sphere spherical"
    yield from each("gradient_texture gradient_type={} vector=@b fac", gradients)
    yield "checker_texture vector=@a scale=3 color1=@b color2=@c color"
    brick = "brick_texture vector=@a color1=1,0,0 color2=0,1,0 mortar=0,0,1 mortar_size=0.07 "
    yield from each(
        brick + "mortar_smooth={} squash=0.6 squash_frequency=3 bias=0.1 color", "0 0.8"
    )
    tiling = "radial_tiling vector=@a r_gon_sides={} r_gon_roundness={} "
    shapes = ("3 2.6 4.3", "0 0.6 1")
    yield from each(tiling + "use_normalize={} segment_coordinates", *shapes, BOTH)
    yield from each(tiling + "max_unit_parameter", *shapes)
    yield from each(tiling + "{}", "2.6", "0.5", "segment_id x_axis_A_angle_bisector")
    moved = "tex_mapping_translation=1,2,3 tex_mapping_rotation=0.3,1,2 tex_mapping_scale=2,1,0.5"
    yield from each(noise + moved + " tex_mapping_type={} fac", "3D", "fBM", "point texture")
    turned = " tex_mapping_type=point tex_mapping_x_mapping=z tex_mapping_z_mapping=none fac"
    yield from each(noise + moved + turned, "3D", "fBM")


def pictures() -> Iterator[str]:
    image = f"image_texture filename={ASSETS}/{{}} vector=@a "
    filters = image + "interpolation={} extension={} color"
    yield from each(
        filters, "chart.png", "closest linear cubic smart", "periodic clamp black mirror"
    )
    yield from each(image + "projection={} color", "chart.png", "sphere tube")
    alphas = "unassociated associated channel_packed ignore"
    yield from each(image + "alpha_type={} {}", "alpha.png", alphas, "color alpha")
    files = "alpha.png grey16.png"
    yield from each(image + "colorspace={} color", files, "sRGB Non-Color")
    environment = (
        f"environment_texture filename={ASSETS}/courtyard.hdr vector=@a projection={{}} color"
    )
    yield from each(environment, "equirectangular mirror_ball")
    profiles = "quadrant lopsided type_a type_b"
    yield from each(
        "ies_light filename=reference/profiles/{}.ies vector=@a strength=2 fac", profiles
    )


def skies() -> Iterator[str]:
    yield "sky_texture sky_type=preetham sun_direction=0.48,0.6,0.64 turbidity=3 vector=@a color"
    hazy = "sky_texture sky_type=hosek_wilkie sun_direction={} vector=@a color"
    yield hazy.format("0.48,0.6,0.64 turbidity=2.2 ground_albedo=0.3")
    yield hazy.format("0.96,0,0.28 turbidity=4.5 ground_albedo=0.8")
    sky = "sky_texture sky_type={} sun_disc=false sun_rotation=1 vector=@a {} color"
    yield from each(sky, "single_scattering multiple_scattering", "sun_elevation=0.4")
    air = "sun_elevation=0.02 altitude=3000 air_density=1.5 aerosol_density=3 ozone_density=2"
    yield from each(
        sky.replace("{} color", air + " color"), "single_scattering multiple_scattering"
    )


CASES = [*converters(), *patterns(), *pictures(), *skies()]
