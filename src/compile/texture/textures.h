/* The images that shaders use. Each is loaded once, and only if a finished program reads it. */
#ifndef CLEAVE_COMPILE_TEXTURE_TEXTURES_H
#define CLEAVE_COMPILE_TEXTURE_TEXTURES_H

#include "compile/options.h"
#include "compile/texture/grey_curve.h"
#include "compile/texture/scene_colors.h"
#include "image/io.h"

/* All that a texture's texels are made from. */
typedef struct TextureRecipe {
    ImageSource source;
    Image picture; /* Its header. If it has pixels too, the source is not read. */
    ColorSpace color_space;
    GreyCurve curve; /* Of the table by which the kernel decodes its texels. */
    int alpha_type;
    uint32_t halvings; /* Of its width and height. */
} TextureRecipe;

/* One file, read in one way. */
typedef struct TextureSlot {
    const ShaderNode *node; /* The first that asked for it. */
    const char *name;       /* As the node gives it. */
    char *path;
    ColorSpace color_space;
    uint64_t curve_digest;
    int alpha_type;
    uint32_t tile;       /* Its UDIM number, or 0. */
    uint32_t tile_count; /* Of the set that it begins, or 0. */
    bool used;
    bool is_mask;   /* It may decide a cut-out. */
    uint64_t key;   /* Of the file and the way it is read; 0 if it is unused or missing. */
    uint32_t image; /* Among those that the compiled scene keeps. */
    TextureRecipe recipe;
    uint64_t bytes; /* Of its whole first level; 0 if it is unused or missing. */
    bool is_paged;
    /* Simplify's resolution either shrinks a picture, or has coarser mip levels chosen. Each of
     * these is at most 1. */
    float size_scale, detail_scale;
    Error problem; /* If this has a status, the texture is magenta. */
} TextureSlot;

/* In the order of the compiled scene's `textures`. */
typedef struct TextureSet {
    ARRAY(TextureSlot) textures;
    const Scene *scene;
    const Log *log;
    SceneColors colors;
    bool has_mips; /* Surfaces choose a mip level by their footprints. */
} TextureSet;

typedef struct TextureRange {
    uint32_t first;
    uint32_t tile_count; /* 0 for an image that has no tiles. */
    bool associated;     /* Its colours are multiplied by its alpha. */
} TextureRange;

/* Finds or adds the textures of an image or environment node. */
bool textures_request(TextureSet *set, const ShaderNode *node, TextureRange *range, Error *error);

/* The first texture of a node that has been requested, or NONE. */
uint32_t textures_find(const TextureSet *set, const ShaderNode *node);

void textures_release(TextureSet *set);

/* NULL when the scene has none of that name. */
const EmbeddedImage *embedded_image(const Scene *scene, const char *name);

#endif
