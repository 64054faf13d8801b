/* A glTF material while its graph is built, and the Principled BSDF that stands for its surface. */
#ifndef CLEAVE_FORMATS_GLTF_PRINCIPLED_H
#define CLEAVE_FORMATS_GLTF_PRINCIPLED_H

#include "formats/gltf/reader.h"

enum { MAX_INPUTS = 32 };

typedef struct GltfMaterial {
    GltfReader *reader;
    GltfDocument *document;
    GraphBuilder builder;
    const json_t *json;
    /* Gathered first, since partial iridescence needs the node twice. */
    struct {
        const char *socket;
        GraphInput value;
    } inputs[MAX_INPUTS];
    size_t input_count;
    bool is_sheet, is_solid; /* How it transmits light, if it does. */
} GltfMaterial;

static inline const json_t *extension(GltfMaterial *m, const char *name)
{
    return get_extension(m->document, m->json, name);
}

static inline GraphInput number(GltfMaterial *m, const json_t *owner, const char *key, float absent)
{
    return constant(get_number(m->document, owner, key, absent));
}

static inline TextureOutputs lookup(GltfMaterial *m, const json_t *owner, const char *key,
                                    bool is_color)
{
    return texture_lookup(m->reader, &m->builder, owner, key, is_color);
}

static inline GraphInput math(GltfMaterial *m, const char *operation, GraphInput a, GraphInput b)
{
    return build_math(&m->builder, operation, a, b);
}

/* Gives the closure. A solid's absorption goes straight to the graph's output. */
GraphInput build_lit(GltfMaterial *m, GraphInput color);

#endif
