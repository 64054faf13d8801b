/* What the steps of compilation share. */
#ifndef CLEAVE_COMPILE_CONTEXT_H
#define CLEAVE_COMPILE_CONTEXT_H

#include "compile/shader/summary.h"

typedef struct Compiler {
    const Scene *scene;
    const CompileOptions *options;
    CompiledScene *out;
    ShaderSummaries summaries;
} Compiler;

/* The scene's objects come first in `objects`, then one for each light, then one for the world. */
static inline uint object_of_light(const Scene *scene, size_t light)
{
    return (uint)(scene->objects.count + light);
}

static inline uint object_of_world(const Scene *scene)
{
    return object_of_light(scene, scene->lights.count);
}

#endif
