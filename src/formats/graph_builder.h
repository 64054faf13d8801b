/* Builds shader graphs for formats that describe materials by numbers and textures.
 * After the first failure every call does nothing, so callers check `failed` once, at the end. */
#ifndef CLEAVE_FORMATS_GRAPH_BUILDER_H
#define CLEAVE_FORMATS_GRAPH_BUILDER_H

#include "scene/scene.h"

typedef struct GraphBuilder {
    ShaderGraph *graph;
    Error *error;
    bool failed;
} GraphBuilder;

/* What an input can be given: a node's output, or else a constant. */
typedef struct GraphInput {
    size_t node;
    const char *output;
    Vec3 value;
} GraphInput;

static inline GraphInput constant(float value)
{
    return (GraphInput){.value = {value, value, value}};
}

static inline GraphInput constant3(Vec3 value)
{
    return (GraphInput){.value = value};
}

static inline GraphInput output_of(size_t node, const char *output)
{
    return (GraphInput){.node = node, .output = output};
}

static inline bool input_is_constant(GraphInput input, float value)
{
    return !input.output && input.value.x == value && input.value.y == value &&
           input.value.z == value;
}

/* Starts on a new shader, which is the scene's last. */
GraphBuilder build_shader(Scene *scene, const char *name, Error *error);

size_t build_node(GraphBuilder *builder, const char *type);

/* Sets a socket from scene text. */
void build_setting(GraphBuilder *builder, size_t node, const char *socket, const char *text);
void build_input(GraphBuilder *builder, size_t node, const char *socket, GraphInput input);

/* `operation` is one of the Math node's. */
GraphInput build_math(GraphBuilder *builder, const char *operation, GraphInput a, GraphInput b);

/* Of colours or numbers. Factors of zero and one add no node. */
GraphInput build_product(GraphBuilder *builder, GraphInput a, GraphInput b);

/* 0 is red or x. */
GraphInput build_component(GraphBuilder *builder, GraphInput vector, int index);
GraphInput build_mix_closure(GraphBuilder *builder, GraphInput factor, GraphInput at_zero,
                             GraphInput at_one);

/* An Image Texture node whose colour does not depend on its alpha. */
size_t build_image(GraphBuilder *builder, const char *filename, bool is_color);

#endif
