/* The sockets of the nodes that only turn values into other values. list.h explains the notation.
 */
#ifndef CLEAVE_KERNEL_DATA_NODES_CONVERTERS_H
#define CLEAVE_KERNEL_DATA_NODES_CONVERTERS_H

#define NORMAL_SOCKETS(X)                    \
    X(PARAMETER, VECTOR, direction, "0 0 0") \
    X(INPUT, VECTOR, normal, "0 0 0")        \
    X(OUTPUT, VECTOR, normal, "")            \
    X(OUTPUT, FLOAT, dot, "")

#define MAPPING_SOCKETS(X)                                           \
    X(PARAMETER, ENUM, mapping_type, "*point|texture|vector|normal") \
    X(INPUT, VECTOR, vector, "0 0 0")                                \
    X(INPUT, VECTOR, location, "0 0 0")                              \
    X(INPUT, VECTOR, rotation, "0 0 0")                              \
    X(INPUT, VECTOR, scale, "1 1 1")                                 \
    X(OUTPUT, VECTOR, vector, "")

#define RGB_TO_BW_SOCKETS(X)        \
    X(INPUT, COLOR, color, "0 0 0") \
    X(OUTPUT, FLOAT, val, "")

#define VALUE_SOCKETS(X)            \
    X(PARAMETER, FLOAT, value, "0") \
    X(OUTPUT, FLOAT, value, "")

#define COLOR_SOCKETS(X)                \
    X(PARAMETER, COLOR, value, "0 0 0") \
    X(OUTPUT, COLOR, color, "")

#define MIX_CLOSURE_WEIGHT_SOCKETS(X) \
    X(INPUT, FLOAT, weight, "1")      \
    X(INPUT, FLOAT, fac, "1")         \
    X(OUTPUT, FLOAT, weight1, "")     \
    X(OUTPUT, FLOAT, weight2, "")

#define INVERT_SOCKETS(X)           \
    X(INPUT, FLOAT, fac, "1")       \
    X(INPUT, COLOR, color, "0 0 0") \
    X(OUTPUT, COLOR, color, "")

#define MIX_SOCKETS(X)                                                                    \
    X(PARAMETER, ENUM, mix_type,                                                          \
      "*mix|add|multiply|screen|overlay|subtract|divide|difference|darken|lighten|dodge|" \
      "burn|hue|saturation|value|color|soft_light|linear_light|exclusion")                \
    X(PARAMETER, BOOL, use_clamp, "false")                                                \
    X(INPUT, FLOAT, fac, "0.5")                                                           \
    X(INPUT, COLOR, color1, "0 0 0")                                                      \
    X(INPUT, COLOR, color2, "0 0 0")                                                      \
    X(OUTPUT, COLOR, color, "")

#define MIX_COLOR_SOCKETS(X)                                                              \
    X(PARAMETER, ENUM, blend_type,                                                        \
      "*mix|add|multiply|screen|overlay|subtract|divide|difference|darken|lighten|dodge|" \
      "burn|hue|saturation|value|color|soft_light|linear_light|exclusion")                \
    X(PARAMETER, BOOL, use_clamp_result, "false")                                         \
    X(PARAMETER, BOOL, use_clamp, "true")                                                 \
    X(INPUT, FLOAT, fac, "0.5")                                                           \
    X(INPUT, COLOR, a, "0 0 0")                                                           \
    X(INPUT, COLOR, b, "0 0 0")                                                           \
    X(OUTPUT, COLOR, result, "")

#define MIX_FLOAT_SOCKETS(X)              \
    X(PARAMETER, BOOL, use_clamp, "true") \
    X(INPUT, FLOAT, fac, "0.5")           \
    X(INPUT, FLOAT, a, "0")               \
    X(INPUT, FLOAT, b, "0")               \
    X(OUTPUT, FLOAT, result, "")

#define MIX_VECTOR_SOCKETS(X)             \
    X(PARAMETER, BOOL, use_clamp, "true") \
    X(INPUT, FLOAT, fac, "0.5")           \
    X(INPUT, VECTOR, a, "0 0 0")          \
    X(INPUT, VECTOR, b, "0 0 0")          \
    X(OUTPUT, VECTOR, result, "")

#define MIX_VECTOR_NON_UNIFORM_SOCKETS(X) \
    X(PARAMETER, BOOL, use_clamp, "true") \
    X(INPUT, VECTOR, fac, "0.5 0.5 0.5")  \
    X(INPUT, VECTOR, a, "0 0 0")          \
    X(INPUT, VECTOR, b, "0 0 0")          \
    X(OUTPUT, VECTOR, result, "")

#define COMBINE_COLOR_SOCKETS(X)                   \
    X(PARAMETER, ENUM, color_type, "*rgb|hsv|hsl") \
    X(INPUT, FLOAT, r, "0")                        \
    X(INPUT, FLOAT, g, "0")                        \
    X(INPUT, FLOAT, b, "0")                        \
    X(OUTPUT, COLOR, color, "")

#define COMBINE_XYZ_SOCKETS(X) \
    X(INPUT, FLOAT, x, "0")    \
    X(INPUT, FLOAT, y, "0")    \
    X(INPUT, FLOAT, z, "0")    \
    X(OUTPUT, VECTOR, vector, "")

#define GAMMA_SOCKETS(X)            \
    X(INPUT, COLOR, color, "0 0 0") \
    X(INPUT, FLOAT, gamma, "1")     \
    X(OUTPUT, COLOR, color, "")

#define BRIGHTNESS_CONTRAST_SOCKETS(X) \
    X(INPUT, COLOR, color, "0 0 0")    \
    X(INPUT, FLOAT, bright, "0")       \
    X(INPUT, FLOAT, contrast, "0")     \
    X(OUTPUT, COLOR, color, "")

#define SEPARATE_COLOR_SOCKETS(X)                  \
    X(PARAMETER, ENUM, color_type, "*rgb|hsv|hsl") \
    X(INPUT, COLOR, color, "0 0 0")                \
    X(OUTPUT, FLOAT, r, "")                        \
    X(OUTPUT, FLOAT, g, "")                        \
    X(OUTPUT, FLOAT, b, "")

#define SEPARATE_XYZ_SOCKETS(X)       \
    X(INPUT, VECTOR, vector, "0 0 0") \
    X(OUTPUT, FLOAT, x, "")           \
    X(OUTPUT, FLOAT, y, "")           \
    X(OUTPUT, FLOAT, z, "")

#define HSV_SOCKETS(X)               \
    X(INPUT, FLOAT, hue, "0.5")      \
    X(INPUT, FLOAT, saturation, "1") \
    X(INPUT, FLOAT, value, "1")      \
    X(INPUT, FLOAT, fac, "1")        \
    X(INPUT, COLOR, color, "0 0 0")  \
    X(OUTPUT, COLOR, color, "")

#define WAVELENGTH_SOCKETS(X)          \
    X(INPUT, FLOAT, wavelength, "500") \
    X(OUTPUT, COLOR, color, "")        \
    X(EXTRA, UINT, table, "")

#define BLACKBODY_SOCKETS(X)             \
    X(INPUT, FLOAT, temperature, "1200") \
    X(OUTPUT, COLOR, color, "")          \
    X(EXTRA, UINT, table, "")

#define MAP_RANGE_SOCKETS(X)                                                  \
    X(PARAMETER, ENUM, range_type, "*linear|stepped|smoothstep|smootherstep") \
    X(PARAMETER, BOOL, clamp, "false")                                        \
    X(INPUT, FLOAT, value, "1")                                               \
    X(INPUT, FLOAT, from_min, "0")                                            \
    X(INPUT, FLOAT, from_max, "1")                                            \
    X(INPUT, FLOAT, to_min, "0")                                              \
    X(INPUT, FLOAT, to_max, "1")                                              \
    X(INPUT, FLOAT, steps, "4")                                               \
    X(OUTPUT, FLOAT, result, "")

#define VECTOR_MAP_RANGE_SOCKETS(X)                                           \
    X(PARAMETER, ENUM, range_type, "*linear|stepped|smoothstep|smootherstep") \
    X(PARAMETER, BOOL, use_clamp, "false")                                    \
    X(INPUT, VECTOR, vector, "0 0 0")                                         \
    X(INPUT, VECTOR, from_min, "0 0 0")                                       \
    X(INPUT, VECTOR, from_max, "1 1 1")                                       \
    X(INPUT, VECTOR, to_min, "0 0 0")                                         \
    X(INPUT, VECTOR, to_max, "1 1 1")                                         \
    X(INPUT, VECTOR, steps, "4 4 4")                                          \
    X(OUTPUT, VECTOR, vector, "")

#define CLAMP_SOCKETS(X)                            \
    X(PARAMETER, ENUM, clamp_type, "*minmax|range") \
    X(INPUT, FLOAT, value, "1")                     \
    X(INPUT, FLOAT, min, "0")                       \
    X(INPUT, FLOAT, max, "1")                       \
    X(OUTPUT, FLOAT, result, "")

#define MATH_SOCKETS(X)                                                                     \
    X(PARAMETER, ENUM, math_type,                                                           \
      "*add|subtract|multiply|divide|multiply_add|sine|cosine|tangent|sinh|cosh|tanh|"      \
      "arcsine|arccosine|arctangent|power|logarithm|minimum|maximum|round|less_than|"       \
      "greater_than|modulo|floored_modulo|absolute|arctan2|floor|ceil|fraction|trunc|snap|" \
      "wrap|pingpong|sqrt|inversesqrt|sign|exponent|radians|degrees|smoothmin|smoothmax|"   \
      "compare")                                                                            \
    X(PARAMETER, BOOL, use_clamp, "false")                                                  \
    X(INPUT, FLOAT, value1, "0.5")                                                          \
    X(INPUT, FLOAT, value2, "0.5")                                                          \
    X(INPUT, FLOAT, value3, "0")                                                            \
    X(OUTPUT, FLOAT, value, "")

#define VECTOR_MATH_SOCKETS(X)                                                           \
    X(PARAMETER, ENUM, math_type,                                                        \
      "*add|subtract|multiply|divide|cross_product|project|reflect|refract|faceforward|" \
      "multiply_add|dot_product|distance|length|scale|normalize|snap|round|floor|ceil|"  \
      "modulo|wrap|fraction|absolute|power|sign|minimum|maximum|sine|cosine|tangent")    \
    X(INPUT, VECTOR, vector1, "0 0 0")                                                   \
    X(INPUT, VECTOR, vector2, "0 0 0")                                                   \
    X(INPUT, VECTOR, vector3, "0 0 0")                                                   \
    X(INPUT, FLOAT, scale, "1")                                                          \
    X(OUTPUT, FLOAT, value, "")                                                          \
    X(OUTPUT, VECTOR, vector, "")

#define VECTOR_ROTATE_SOCKETS(X)                                            \
    X(PARAMETER, ENUM, rotate_type, "*axis|x_axis|y_axis|z_axis|euler_xyz") \
    X(PARAMETER, BOOL, invert, "false")                                     \
    X(INPUT, VECTOR, vector, "0 0 0")                                       \
    X(INPUT, VECTOR, rotation, "0 0 0")                                     \
    X(INPUT, VECTOR, center, "0 0 0")                                       \
    X(INPUT, VECTOR, axis, "0 0 1")                                         \
    X(INPUT, FLOAT, angle, "0")                                             \
    X(OUTPUT, VECTOR, vector, "")

#define RGB_CURVES_SOCKETS(X)               \
    X(PARAMETER, VECTORS, curves, "")       \
    X(PARAMETER, FLOAT, min_x, "0")         \
    X(PARAMETER, FLOAT, max_x, "1")         \
    X(PARAMETER, BOOL, extrapolate, "true") \
    X(INPUT, FLOAT, fac, "0")               \
    X(INPUT, COLOR, value, "0 0 0")         \
    X(OUTPUT, COLOR, value, "")

#define VECTOR_CURVES_SOCKETS(X)            \
    X(PARAMETER, VECTORS, curves, "")       \
    X(PARAMETER, FLOAT, min_x, "0")         \
    X(PARAMETER, FLOAT, max_x, "1")         \
    X(PARAMETER, BOOL, extrapolate, "true") \
    X(INPUT, FLOAT, fac, "0")               \
    X(INPUT, VECTOR, value, "0 0 0")        \
    X(OUTPUT, VECTOR, value, "")

#define FLOAT_CURVE_SOCKETS(X)              \
    X(PARAMETER, FLOATS, curve, "")         \
    X(PARAMETER, FLOAT, min_x, "0")         \
    X(PARAMETER, FLOAT, max_x, "1")         \
    X(PARAMETER, BOOL, extrapolate, "true") \
    X(INPUT, FLOAT, fac, "0")               \
    X(INPUT, FLOAT, value, "0")             \
    X(OUTPUT, FLOAT, value, "")

#define RGB_RAMP_SOCKETS(X)                 \
    X(PARAMETER, VECTORS, ramp, "")         \
    X(PARAMETER, FLOATS, ramp_alpha, "")    \
    X(PARAMETER, BOOL, interpolate, "true") \
    X(INPUT, FLOAT, fac, "0")               \
    X(OUTPUT, COLOR, color, "")             \
    X(OUTPUT, FLOAT, alpha, "")

#endif
