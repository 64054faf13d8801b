/* Turns a scene into flat arrays. */
#ifndef CLEAVE_COMPILE_COMPILE_H
#define CLEAVE_COMPILE_COMPILE_H

#include "base/log.h"
#include "compile/compiled.h"
#include "kernel/data/query.h"
#include "scene/scene.h"

/* Runs shaders on some device: three floats out for each query. `compiled` is not finished yet. */
typedef struct Evaluator {
    bool (*run)(void *device, const CompiledScene *compiled, const ShaderQuery *queries,
                size_t count, float *results, Error *error);
    void *device;
} Evaluator;

/* A pass that shaders write to by name. */
typedef struct Aov {
    char *name;
    bool is_color;
} Aov;

typedef struct CompileOptions {
    uint32_t width, height;
    uint32_t seed;
    FilmParams film;
    const Aov *aovs;        /* The film says how many. */
    uint64_t film_features; /* The FEATURE_ bits that the film's passes need. */
    /* About how long the render will take. A long one repays a better tree. */
    double expected_seconds;
    int threads;
    Evaluator evaluator;
    const Log *log;
} CompileOptions;

/* `compiled` must be zeroed, and is released on failure. It keeps no pointer into the scene. */
bool compile_scene(const Scene *scene, const CompileOptions *options, CompiledScene *compiled,
                   Error *error);

/* Brings `compiled` up to date when only the camera has changed, by changing its Params alone.
 * Returns false, and changes nothing, if that is not enough. */
bool compile_camera_again(const Scene *scene, const CompileOptions *options,
                          CompiledScene *compiled);

#endif
