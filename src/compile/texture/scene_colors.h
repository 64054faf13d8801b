/* A scene's working space, and how the colours of each image node get there. */
#ifndef CLEAVE_COMPILE_TEXTURE_SCENE_COLORS_H
#define CLEAVE_COMPILE_TEXTURE_SCENE_COLORS_H

#include "color/fit.h"
#include "scene/scene.h"

typedef struct FittedSpace {
    char *name;
    ColorDecoding decoding;
} FittedSpace;

/* Set the configuration's `path` and `log`, and zero the rest. */
typedef struct SceneColors {
    ColorConfig config;
    bool prefers_config;   /* Its spaces go before the known ones of the same names. */
    Transform from_rec709; /* To the working space. */
    ARRAY(FittedSpace) spaces;
} SceneColors;

bool scene_colors_open(SceneColors *colors, const FilmSettings *film, Error *error);
void scene_colors_release(SceneColors *colors);

/* Reads the node's space from the configuration, if it must. An unknown one is a warning. */
bool scene_colors_request(SceneColors *colors, const ShaderNode *node, Error *error);

/* For a node that has been requested. The arrays are only lent. */
ColorDecoding scene_colors_decoding(const SceneColors *colors, const ShaderNode *node);

#endif
