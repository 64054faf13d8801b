/* All that a path carries from one stage to the next. A shadow ray is a path too: a copy of the one
 * that cast it, whose throughput is the light that it will bring if nothing is in the way. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_PATH_H
#define CLEAVE_KERNEL_INTEGRATOR_PATH_H

#include "kernel/geometry/surface.h"
#include "kernel/light/tree.h"
#include "kernel/light/world.h"
#include "kernel/math/sampler.h"
#include "kernel/volume/stack.h"

enum {
    BOUNCE_LIMIT = 1023, /* Counts are stored in ten bits. */
    STEP_LIMIT = 1023,
    SURE_SURVIVAL = 255 /* Roulette's odds are kept exactly, in a byte. */
};

/* What a path with PATH_SUBSURFACE has entered. */
typedef struct Interior {
    float3 radius, albedo;
    float anisotropy;
    uint method;      /* SUBSURFACE_ */
    bool from_behind; /* It came in by a back face. */
} Interior;

enum {
    ROUTE_BY_SURFACE = 1, /* It first scattered off a surface, and not in a volume. */
    ROUTE_DESCRIBED = 2,  /* Its first surface's depth, normal and so on have been written. */
    ROUTE_GUIDED = 4      /* The denoiser's guides have been written. */
};

/* What passes need to know of a path's past. film/light_passes.h packs the three channels. */
typedef struct Route {
    uint red, green, blue;
    uint flags;
} Route;

typedef struct Path {
    Ray ray;
    float3 throughput;
    uint pixel; /* x | y << 16 */
    uint sample;
    uint step; /* Surfaces and scattering events so far; it numbers the random sets. */
    Bounces bounces;

    /* Of the last scattering event, to weigh emission against the light sample taken there. */
    float scatter_pdf;
    uint normal; /* Packed. */
    uint light_set;
    uint region;
    uint survival; /* The odds that roulette has divided out, but that emission is spared. */

    float least_pdf;     /* Of all its scattering events, for filter glossy. */
    float width, spread; /* Its footprint at the ray's origin, and the growth a unit of length. */
    uint light;          /* A shadow ray's light; else NONE. */
    VolumeStack volumes;
    Interior interior;
    Route route;
} Path;

INLINE float4 path_random(const KernelScene *scene, const Path *path, uint set)
{
    return sample_set(scene, pixel_seed(scene, path->pixel), path->sample,
                      path->step * SETS_A_STEP + set);
}

INLINE bool is_under_surface(const KernelScene *scene, uint ray_flags)
{
    return HAS(scene, FEATURE_SUBSURFACE) && (ray_flags & PATH_SUBSURFACE);
}

/* A twin that has not met a catcher adds nothing to the film. */
INLINE bool is_idle_twin(const KernelScene *scene, const Path *path)
{
    return catching_flags(scene, path->ray.flags) == PATH_TWIN;
}

/* Tells a point about the path that has reached it. */
REPEATED void path_reaches(const KernelScene *scene, const Path *path, ShadePoint *point)
{
    point->ray_flags = path->ray.flags;
    point->bounces = path->bounces;
    point->pixel_seed = pixel_seed(scene, path->pixel);
    point->sample = path->sample;
    if (HAS(scene, FEATURE_DIFFERENTIALS)) {
        point->footprint =
            path->width + path->spread * (point->ray_length < FLT_MAX ? point->ray_length : 1.0f);
    }
}

INLINE Receiver receiver_at(const KernelScene *scene, float3 position, float3 normal,
                            bool every_side, uint region)
{
    const bool guided = scene->params->world.region_depth && scene->params->lights.count > 1;
    const Receiver receiver = {
        position, normal * (every_side ? 0.0f : 1.0f),
        guided ? world_guide(scene, region)[GUIDE_CELLS].share[REGION_OPENNESS] : 1.0f};
    return receiver;
}

/* The point for which the path last chose a light. */
INLINE Receiver path_receiver(const KernelScene *scene, const Path *path)
{
    return receiver_at(scene, path->ray.origin, unpack_normal(path->normal),
                       path->ray.flags & PATH_LIT_BEHIND, path->region);
}

/* What the emission that a path meets is multiplied by. */
INLINE float3 path_gathering(const Path *path)
{
    return path->throughput * ((float)path->survival * (1.0f / SURE_SURVIVAL));
}

/* Whether the path has come from the camera through nothing but transparency. */
INLINE bool route_is_straight(const Path *path)
{
    return path->bounces.total == 0 && !(path->route.flags & ROUTE_BY_SURFACE);
}

INLINE bool route_needs_guides(const KernelScene *scene, const Path *path)
{
    return HAS(scene, FEATURE_DATA_PASSES) && scene->params->film.has_guides &&
           !(path->route.flags & ROUTE_GUIDED) && !path->bounces.volume &&
           !is_twin(scene, path->ray.flags);
}

/* Whether a hit can be dropped unshaded: the path only wants emission, and there is none. */
INLINE bool hit_is_fruitless(const KernelScene *scene, uint ray_flags, Hit hit)
{
    return (ray_flags & PATH_ENDING) && !(hit.flags & ITEM_GLOWS_OR_PASSES) &&
           !(HAS(scene, FEATURE_HOLDOUT | FEATURE_SHADOW_CATCHER) && (ray_flags & PATH_SEES_FILM));
}

#endif
