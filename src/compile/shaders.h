/* Shader graphs to programs, with the pictures that they use. */
#ifndef CLEAVE_COMPILE_SHADERS_H
#define CLEAVE_COMPILE_SHADERS_H

#include "compile/shader/textures.h"

/* What the rest of compilation must know of one shader. */
typedef struct ShaderSummary {
    UintArray attributes;       /* The ATTR_ numbers that its programs read. */
    bool displaces;             /* Its displacement program must move vertices. */
    uint32_t environment_width; /* Of its widest environment picture, or 0. */
    bool varies;                /* Its surface program depends on the place or the ray. */
    /* A sky's sun disc, too small for a map to find. The radius is in radians, or 0. */
    Vec3 sun_direction;
    float sun_radius;
    uint64_t key; /* If it displaces or is the world's: a hash of all that its results depend on. */
} ShaderSummary;

typedef struct ShaderSummaries {
    ARRAY(ShaderSummary) shaders;
    ARRAY(char *) attribute_names; /* Of ATTR_NAMED and onwards. */
    TextureSet textures;
} ShaderSummaries;

/* Fills `shaders` (in the scene's order) and `programs`, and adds to `needs`.
 * Shaders that nothing uses are left empty. Release `summaries` even after a failure. */
bool compile_shaders(const Scene *scene, const CompileOptions *options, CompiledScene *compiled,
                     ShaderSummaries *summaries, Error *error);

/* Follows that. Fills `textures` and `texels`, and the summaries' keys and widths. */
bool compile_textures(const CompileOptions *options, CompiledScene *compiled,
                      ShaderSummaries *summaries, Error *error);

void shader_summaries_release(ShaderSummaries *summaries);

#endif
