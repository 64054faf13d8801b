/* Builds shader graphs for formats that describe materials by numbers and textures.
 * After the first failure every call does nothing, so callers check `failed` once, at the end. */
#ifndef CLEAVE_FORMATS_BUILDER_H
#define CLEAVE_FORMATS_BUILDER_H

#include "scene/scene.h"

typedef struct Builder {
    Graph *graph;
    Error *error;
    bool failed;
} Builder;

/* What an input can be given: a node's output, or else a constant. */
typedef struct Operand {
    size_t node;
    const char *output;
    Vec3 value;
} Operand;

static inline Operand constant(float value)
{
    return (Operand){.value = {value, value, value}};
}

static inline Operand constant3(Vec3 value)
{
    return (Operand){.value = value};
}

static inline Operand output_of(size_t node, const char *output)
{
    return (Operand){.node = node, .output = output};
}

static inline bool operand_is(Operand operand, float value)
{
    return !operand.output && operand.value.x == value && operand.value.y == value &&
           operand.value.z == value;
}

/* Starts on a new shader, which is the scene's last. */
Builder build_shader(Scene *scene, const char *name, Error *error);

size_t build_node(Builder *builder, const char *type);

/* Sets a socket from scene text. */
void build_setting(Builder *builder, size_t node, const char *socket, const char *text);
void build_input(Builder *builder, size_t node, const char *socket, Operand operand);

/* `operation` is one of the Math node's. */
Operand build_math(Builder *builder, const char *operation, Operand a, Operand b);

/* Of colours or numbers. Factors of zero and one add no node. */
Operand build_product(Builder *builder, Operand a, Operand b);

/* 0 is red or x. */
Operand build_component(Builder *builder, Operand vector, int index);
Operand build_mix_closure(Builder *builder, Operand factor, Operand at_zero, Operand at_one);

/* An Image Texture node whose colour does not depend on its alpha. */
size_t build_image(Builder *builder, const char *filename, bool is_color);

#endif
