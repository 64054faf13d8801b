/* The sockets of the nodes that make closures. list.h explains the notation. */
#ifndef CLEAVE_KERNEL_DATA_NODES_CLOSURES_H
#define CLEAVE_KERNEL_DATA_NODES_CLOSURES_H

#define METALLIC_BSDF_SOCKETS(X)                                \
    X(PARAMETER, ENUM, distribution, "beckmann|ggx|*multi_ggx") \
    X(PARAMETER, ENUM, fresnel_type, "*f82|physical_conductor") \
    X(INPUT, COLOR, color, "0.617 0.577 0.54")                  \
    X(IMPLICIT, VECTOR, normal, FROM_NORMAL)                    \
    X(INPUT, COLOR, edge_tint, "0.695 0.726 0.77")              \
    X(INPUT, VECTOR, ior, "2.757 2.513 2.231")                  \
    X(INPUT, VECTOR, k, "3.867 3.404 3.009")                    \
    X(IMPLICIT, VECTOR, tangent, FROM_TANGENT)                  \
    X(INPUT, FLOAT, roughness, "0.5")                           \
    X(INPUT, FLOAT, anisotropy, "0")                            \
    X(INPUT, FLOAT, rotation, "0")                              \
    X(INPUT, FLOAT, thin_film_thickness, "0")                   \
    X(INPUT, FLOAT, thin_film_ior, "1.33")                      \
    X(OUTPUT, CLOSURE, BSDF, "")

#define GLOSSY_BSDF_SOCKETS(X)                                                    \
    X(PARAMETER, ENUM, distribution, "beckmann|*ggx|ashikhmin_shirley|multi_ggx") \
    X(INPUT, COLOR, color, "0.8 0.8 0.8")                                         \
    X(IMPLICIT, VECTOR, normal, FROM_NORMAL)                                      \
    X(IMPLICIT, VECTOR, tangent, FROM_TANGENT)                                    \
    X(INPUT, FLOAT, roughness, "0.5")                                             \
    X(INPUT, FLOAT, anisotropy, "0")                                              \
    X(INPUT, FLOAT, rotation, "0")                                                \
    X(OUTPUT, CLOSURE, BSDF, "")

#define GLASS_BSDF_SOCKETS(X)                                   \
    X(PARAMETER, ENUM, distribution, "beckmann|*ggx|multi_ggx") \
    X(INPUT, COLOR, color, "0.8 0.8 0.8")                       \
    X(IMPLICIT, VECTOR, normal, FROM_NORMAL)                    \
    X(INPUT, FLOAT, roughness, "0")                             \
    X(INPUT, FLOAT, IOR, "1.5")                                 \
    X(INPUT, FLOAT, thin_film_thickness, "0")                   \
    X(INPUT, FLOAT, thin_film_ior, "1.33")                      \
    X(OUTPUT, CLOSURE, BSDF, "")

#define REFRACTION_BSDF_SOCKETS(X)                    \
    X(PARAMETER, ENUM, distribution, "beckmann|*ggx") \
    X(INPUT, COLOR, color, "0.8 0.8 0.8")             \
    X(IMPLICIT, VECTOR, normal, FROM_NORMAL)          \
    X(INPUT, FLOAT, roughness, "0")                   \
    X(INPUT, FLOAT, IOR, "0.3")                       \
    X(OUTPUT, CLOSURE, BSDF, "")

#define TOON_BSDF_SOCKETS(X)                         \
    X(PARAMETER, ENUM, component, "*diffuse|glossy") \
    X(INPUT, COLOR, color, "0.8 0.8 0.8")            \
    X(IMPLICIT, VECTOR, normal, FROM_NORMAL)         \
    X(INPUT, FLOAT, size, "0.5")                     \
    X(INPUT, FLOAT, smooth, "0")                     \
    X(OUTPUT, CLOSURE, BSDF, "")

#define SHEEN_BSDF_SOCKETS(X)                                 \
    X(PARAMETER, ENUM, distribution, "ashikhmin|*microfiber") \
    X(INPUT, COLOR, color, "0.8 0.8 0.8")                     \
    X(IMPLICIT, VECTOR, normal, FROM_NORMAL)                  \
    X(INPUT, FLOAT, roughness, "1")                           \
    X(OUTPUT, CLOSURE, BSDF, "")

#define DIFFUSE_BSDF_SOCKETS(X)              \
    X(INPUT, COLOR, color, "0.8 0.8 0.8")    \
    X(IMPLICIT, VECTOR, normal, FROM_NORMAL) \
    X(INPUT, FLOAT, roughness, "0")          \
    X(OUTPUT, CLOSURE, BSDF, "")

#define PRINCIPLED_BSDF_SOCKETS(X)                               \
    X(PARAMETER, ENUM, distribution, "ggx|*multi_ggx")           \
    X(PARAMETER, ENUM, subsurface_method,                        \
      "burley|*random_walk|random_walk_skin|random_walk_legacy") \
    X(INPUT, COLOR, base_color, "0.8 0.8 0.8")                   \
    X(INPUT, FLOAT, metallic, "0")                               \
    X(INPUT, FLOAT, roughness, "0.5")                            \
    X(INPUT, FLOAT, ior, "1.5")                                  \
    X(INPUT, FLOAT, alpha, "1")                                  \
    X(INPUT, INT, thin_wall, "0")                                \
    X(IMPLICIT, VECTOR, normal, FROM_NORMAL)                     \
    X(INPUT, FLOAT, diffuse_roughness, "0")                      \
    X(INPUT, FLOAT, subsurface_weight, "0")                      \
    X(INPUT, FLOAT, subsurface_scale, "0.005")                   \
    X(INPUT, VECTOR, subsurface_radius, "1 0.2 0.1")             \
    X(INPUT, FLOAT, subsurface_ior, "1.4")                       \
    X(INPUT, FLOAT, subsurface_anisotropy, "0")                  \
    X(INPUT, FLOAT, specular_ior_level, "0.5")                   \
    X(INPUT, COLOR, specular_tint, "1 1 1")                      \
    X(INPUT, FLOAT, anisotropic, "0")                            \
    X(INPUT, FLOAT, anisotropic_rotation, "0")                   \
    X(IMPLICIT, VECTOR, tangent, FROM_TANGENT)                   \
    X(INPUT, FLOAT, transmission_weight, "0")                    \
    X(INPUT, FLOAT, sheen_weight, "0")                           \
    X(INPUT, FLOAT, sheen_roughness, "0.5")                      \
    X(INPUT, COLOR, sheen_tint, "1 1 1")                         \
    X(INPUT, FLOAT, coat_weight, "0")                            \
    X(INPUT, FLOAT, coat_roughness, "0.03")                      \
    X(INPUT, FLOAT, coat_ior, "1.5")                             \
    X(INPUT, COLOR, coat_tint, "1 1 1")                          \
    X(IMPLICIT, VECTOR, coat_normal, FROM_NORMAL)                \
    X(INPUT, COLOR, emission_color, "1 1 1")                     \
    X(INPUT, FLOAT, emission_strength, "0")                      \
    X(INPUT, FLOAT, thin_film_thickness, "0")                    \
    X(INPUT, FLOAT, thin_film_ior, "1.33")                       \
    X(OUTPUT, CLOSURE, BSDF, "")

#define TRANSLUCENT_BSDF_SOCKETS(X)          \
    X(INPUT, COLOR, color, "0.8 0.8 0.8")    \
    X(IMPLICIT, VECTOR, normal, FROM_NORMAL) \
    X(OUTPUT, CLOSURE, BSDF, "")

#define TRANSPARENT_BSDF_SOCKETS(X) \
    X(INPUT, COLOR, color, "1 1 1") \
    X(OUTPUT, CLOSURE, BSDF, "")

#define RAY_PORTAL_BSDF_SOCKETS(X)               \
    X(INPUT, COLOR, color, "1 1 1")              \
    X(IMPLICIT, VECTOR, position, FROM_POSITION) \
    X(INPUT, VECTOR, direction, "0 0 0")         \
    X(OUTPUT, CLOSURE, BSDF, "")

#define SUBSURFACE_SCATTERING_SOCKETS(X)                                                  \
    X(PARAMETER, ENUM, method, "burley|*random_walk|random_walk_skin|random_walk_legacy") \
    X(INPUT, COLOR, color, "0.8 0.8 0.8")                                                 \
    X(IMPLICIT, VECTOR, normal, FROM_NORMAL)                                              \
    X(INPUT, FLOAT, scale, "0.005")                                                       \
    X(INPUT, VECTOR, radius, "1 0.2 0.1")                                                 \
    X(INPUT, FLOAT, subsurface_ior, "1.4")                                                \
    X(INPUT, FLOAT, subsurface_roughness, "1")                                            \
    X(INPUT, FLOAT, subsurface_anisotropy, "0")                                           \
    X(OUTPUT, CLOSURE, BSSRDF, "")

#define EMISSION_SOCKETS(X)               \
    X(INPUT, COLOR, color, "0.8 0.8 0.8") \
    X(INPUT, FLOAT, strength, "10")       \
    X(OUTPUT, CLOSURE, emission, "")

#define BACKGROUND_SOCKETS(X)             \
    X(INPUT, COLOR, color, "0.8 0.8 0.8") \
    X(INPUT, FLOAT, strength, "1")        \
    X(OUTPUT, CLOSURE, background, "")

#define HOLDOUT_SOCKETS(X) X(OUTPUT, CLOSURE, holdout, "")

#define ABSORPTION_VOLUME_SOCKETS(X)      \
    X(INPUT, COLOR, color, "0.8 0.8 0.8") \
    X(INPUT, FLOAT, density, "1")         \
    X(OUTPUT, CLOSURE, volume, "")

#define SCATTER_VOLUME_SOCKETS(X)                                                       \
    X(PARAMETER, ENUM, phase, "*Henyey-Greenstein|Fournier-Forand|Draine|Rayleigh|Mie") \
    X(INPUT, COLOR, color, "0.8 0.8 0.8")                                               \
    X(INPUT, FLOAT, density, "1")                                                       \
    X(INPUT, FLOAT, anisotropy, "0")                                                    \
    X(INPUT, FLOAT, IOR, "1.33")                                                        \
    X(INPUT, FLOAT, backscatter, "0.1")                                                 \
    X(INPUT, FLOAT, alpha, "0.5")                                                       \
    X(INPUT, FLOAT, diameter, "20")                                                     \
    X(OUTPUT, CLOSURE, volume, "")

#define VOLUME_COEFFICIENTS_SOCKETS(X)                                                  \
    X(PARAMETER, ENUM, phase, "*Henyey-Greenstein|Fournier-Forand|Draine|Rayleigh|Mie") \
    X(INPUT, VECTOR, scatter_coeffs, "1 1 1")                                           \
    X(INPUT, VECTOR, absorption_coeffs, "1 1 1")                                        \
    X(INPUT, FLOAT, anisotropy, "0")                                                    \
    X(INPUT, FLOAT, IOR, "1.33")                                                        \
    X(INPUT, FLOAT, backscatter, "0.1")                                                 \
    X(INPUT, FLOAT, alpha, "0.5")                                                       \
    X(INPUT, FLOAT, diameter, "20")                                                     \
    X(INPUT, VECTOR, emission_coeffs, "0 0 0")                                          \
    X(OUTPUT, CLOSURE, volume, "")

#define PRINCIPLED_VOLUME_SOCKETS(X)              \
    X(SETTING, STRING, density_attribute, "")     \
    X(SETTING, STRING, color_attribute, "")       \
    X(SETTING, STRING, temperature_attribute, "") \
    X(INPUT, COLOR, color, "0.5 0.5 0.5")         \
    X(INPUT, FLOAT, density, "1")                 \
    X(INPUT, FLOAT, anisotropy, "0")              \
    X(INPUT, COLOR, absorption_color, "0 0 0")    \
    X(INPUT, FLOAT, emission_strength, "0")       \
    X(INPUT, COLOR, emission_color, "1 1 1")      \
    X(INPUT, FLOAT, blackbody_intensity, "0")     \
    X(INPUT, COLOR, blackbody_tint, "1 1 1")      \
    X(INPUT, FLOAT, temperature, "1000")          \
    X(OUTPUT, CLOSURE, volume, "")                \
    X(EXTRA, COLOR, blackbody, "")

#define PRINCIPLED_HAIR_BSDF_SOCKETS(X)                                \
    X(PARAMETER, ENUM, model, "Chiang|*Huang")                         \
    X(PARAMETER, ENUM, parametrization,                                \
      "*Direct coloring|Melanin concentration|Absorption coefficient") \
    X(INPUT, COLOR, color, "0.017513 0.005763 0.002059")               \
    X(INPUT, FLOAT, melanin, "0.8")                                    \
    X(INPUT, FLOAT, melanin_redness, "1")                              \
    X(INPUT, COLOR, tint, "1 1 1")                                     \
    X(INPUT, VECTOR, absorption_coefficient, "0.245531 0.52 1.365")    \
    X(INPUT, FLOAT, aspect_ratio, "0.85")                              \
    X(INPUT, FLOAT, offset, "0.03490659")                              \
    X(INPUT, FLOAT, roughness, "0.3")                                  \
    X(INPUT, FLOAT, radial_roughness, "0.3")                           \
    X(INPUT, FLOAT, coat, "0")                                         \
    X(INPUT, FLOAT, ior, "1.55")                                       \
    X(INPUT, FLOAT, random_roughness, "0")                             \
    X(INPUT, FLOAT, random_color, "0")                                 \
    X(INPUT, FLOAT, random, "0")                                       \
    X(INPUT, FLOAT, R, "1")                                            \
    X(INPUT, FLOAT, TT, "1")                                           \
    X(INPUT, FLOAT, TRT, "1")                                          \
    X(OUTPUT, CLOSURE, BSDF, "")

#define HAIR_BSDF_SOCKETS(X)                                  \
    X(PARAMETER, ENUM, component, "*reflection|transmission") \
    X(INPUT, COLOR, color, "0.8 0.8 0.8")                     \
    X(INPUT, FLOAT, offset, "0")                              \
    X(INPUT, FLOAT, roughness_u, "0.2")                       \
    X(INPUT, FLOAT, roughness_v, "0.2")                       \
    X(INPUT, VECTOR, tangent, "0 0 0")                        \
    X(OUTPUT, CLOSURE, BSDF, "")

#define ADD_CLOSURE_SOCKETS(X)      \
    X(INPUT, CLOSURE, closure1, "") \
    X(INPUT, CLOSURE, closure2, "") \
    X(OUTPUT, CLOSURE, closure, "")

#define MIX_CLOSURE_SOCKETS(X)      \
    X(INPUT, FLOAT, fac, "0.5")     \
    X(INPUT, CLOSURE, closure1, "") \
    X(INPUT, CLOSURE, closure2, "") \
    X(OUTPUT, CLOSURE, closure, "")

#endif
