/* What the later steps of compilation must know of the compiled shaders. */
#ifndef CLEAVE_COMPILE_SHADER_SUMMARY_H
#define CLEAVE_COMPILE_SHADER_SUMMARY_H

#include "compile/texture/textures.h"

typedef struct ShaderSummary {
    UintArray attributes;       /* The ATTR_ numbers that its programs read. */
    bool displaces;             /* Its displacement program must move vertices. */
    uint32_t environment_width; /* Of its widest environment image, or 0. */
    bool varies;                /* Its surface program depends on the place or the ray. */
    bool reads_ray_type;        /* It has a Light Path node. */
    bool has_subsurface;
    bool probes_own_object; /* A node traces rays that see no other object. */
    /* A sky's sun disc, too small for a map to find. The radius is in radians, or 0. */
    Vec3 sun_direction;
    float sun_radius;
    uint64_t key; /* If it displaces or is the world's: a hash of all that its results depend on. */
} ShaderSummary;

typedef struct ShaderSummaries {
    ARRAY(ShaderSummary) shaders;
    ARRAY(char *) attribute_names; /* Of ATTR_NAMED and onwards. */
    UintArray probed_attributes;   /* Those that rays read from whatever they hit. */
    bool reads_picture_size;
    TextureSet textures;
} ShaderSummaries;

#endif
