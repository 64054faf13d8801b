/* What a caller tells the scene compiler, and the device on which it may run shaders. */
#ifndef CLEAVE_COMPILE_OPTIONS_H
#define CLEAVE_COMPILE_OPTIONS_H

#include "base/log.h"
#include "compiled/aov.h"
#include "compiled/scene.h"
#include "kernel/data/query.h"
#include "scene/digest.h"

/* Runs shaders on some device: three floats out for each query. `compiled` is not finished yet. */
typedef struct ShaderEvaluator {
    bool (*run)(void *device, const CompiledScene *compiled, const ShaderQuery *queries,
                size_t count, float *results, Error *error);
    void *device;
} ShaderEvaluator;

typedef struct CompileOptions {
    uint32_t width, height;
    uint32_t seed;
    FilmParams film;
    const Aov *aovs;        /* The film says how many. */
    uint64_t film_features; /* The FEATURE_ bits that the film's passes need. */
    /* About how long the render will take. A long one repays a better BVH. */
    double expected_seconds;
    bool bvh_per_shape; /* Each shape gets a BVH of its own, which outlasts edits to the rest. */
    bool interactive;   /* A quick start matters more than quick rays. */
    int threads;
    uint64_t device_bytes; /* Of the device that has the least memory; 0 if there is no limit. */
    ShaderEvaluator evaluator;
    /* If not NULL, it is told, with the evaluator's device and from any thread, what the scene
     * needs while a large BVH is still being built. */
    void (*announce)(void *device, const Requirements *needs);
    const char *ocio_config; /* NULL stands for $OCIO. */
    const Log *log;
} CompileOptions;

/* How much of what has fallen out of use is kept anyway, since an edit may well bring it back. */
static inline uint64_t cache_spare_bytes(const CompileOptions *options)
{
    return options->interactive ? 64 << 20 : 0;
}

#endif
