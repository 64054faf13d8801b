/* Turns a scene into flat arrays. */
#ifndef CLEAVE_COMPILE_COMPILE_H
#define CLEAVE_COMPILE_COMPILE_H

#include "base/log.h"
#include "compile/compiled.h"
#include "kernel/data/query.h"
#include "scene/digest.h"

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
    bool meshes_apart; /* Each shape gets a tree of its own, which outlasts edits to the rest. */
    bool interactive;  /* A quick start matters more than quick rays. */
    int threads;
    Evaluator evaluator;
    /* If not NULL, it is told, with the evaluator's device and from any thread, what the scene
     * needs while a large tree is still being built. */
    void (*announce)(void *device, const Requirements *needs);
    const Log *log;
} CompileOptions;

/* How much of what has fallen out of use is kept anyway, since an edit may well bring it back. */
static inline uint64_t compile_spare_bytes(const CompileOptions *options)
{
    return options->interactive ? 64 << 20 : 0;
}

/* `compiled` is zeroed, or is an earlier result, of which all that is
 * still wanted is kept. It is released on failure, and keeps no pointer into the scene. */
bool compile_scene(const Scene *scene, const CompileOptions *options, CompiledScene *compiled,
                   Error *error);

/* Brings `compiled` up to date when only the camera has changed, by changing its Params alone.
 * Returns false, and changes nothing, if that is not enough. */
bool compile_camera_again(const Scene *scene, const CompileOptions *options,
                          CompiledScene *compiled);

#endif
