/* Names a render's passes without rendering, by resolving a blank film of one pixel. */
#include <cleave/render.h>

#include "base/memory.h"
#include "film/picture.h"
#include "render/plan.h"

static Picture *resolve_blank(RenderPlan *plan, Error *error)
{
    plan->frame.width = plan->frame.height = 1;
    plan->frame.region = (Tile){0, 0, 1, 1};
    /* No scene is compiled, so Cryptomatte has no names to list. */
    for (size_t matte = 0; matte < MATTE_COUNT; matte++) {
        plan->metadata.manifests[matte] = string_copy("{}", error);
        if (!plan->metadata.manifests[matte]) {
            return NULL;
        }
    }
    Film film = {0};
    Picture *picture =
        (!plan->metadata.bake.type || ARRAY_RESIZE(&plan->metadata.bake.covered, 1, error)) &&
                film_create(&film, &plan->frame, 1, error)
            ? film_resolve(&film, &plan->metadata, 1, error)
            : NULL;
    film_release(&film);
    return picture;
}

cleave_picture *cleave_picture_outline(const cleave_scene *scene,
                                       const cleave_render_options *options, cleave_error *error)
{
    if (!scene) {
        error_set(error, CLEAVE_ERROR_ARGUMENT, "the scene is NULL");
        return NULL;
    }
    RenderPlan plan;
    const Log silent = {0};
    Picture *picture =
        plan_create(&plan, scene, options, &silent, error) ? resolve_blank(&plan, error) : NULL;
    plan_release(&plan);
    return picture;
}
