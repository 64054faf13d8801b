/* What a render is to make: the caller's options and the scene's settings, checked and joined. */
#ifndef CLEAVE_RENDER_PLAN_H
#define CLEAVE_RENDER_PLAN_H

#include "base/log.h"
#include "film/film.h"
#include "film/pass_metadata.h"
#include "scene/scene.h"

#include <cleave/render.h>

typedef struct RenderPlan {
    FilmFrame frame; /* All but its `scene`. */
    PassMetadata metadata;
    char *bake_object; /* NULL leaves it to the scene. */
    uint32_t samples;
    uint32_t tile_size; /* 0 leaves it to the devices. */
    double time_limit;  /* 0 is none. */
    char *checkpoint;   /* NULL is none. */
    double checkpoint_seconds;
} RenderPlan;

/* `given` may be NULL. Release the plan even if this fails. */
bool plan_create(RenderPlan *plan, const Scene *scene, const cleave_render_options *given,
                 const Log *log, Error *error);
void plan_release(RenderPlan *plan);

#endif
