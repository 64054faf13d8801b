/* All that a path carries from one stage to the next. A shadow ray is a path too: a copy of the one
 * that cast it, whose throughput is the light that it will bring if nothing is in the way. */
#ifndef CLEAVE_KERNEL_STATE_PATH_H
#define CLEAVE_KERNEL_STATE_PATH_H

#include "kernel/geometry/surface.h"
#include "kernel/math/sampler.h"
#include "kernel/state/volume_stack.h"

enum {
    BOUNCE_LIMIT = 1023, /* Counts are stored in ten bits. */
    STEP_LIMIT = 1023,
    SURVIVAL_ONE = 255 /* Roulette's odds are kept exactly, in a byte. */
};

/* What a path with PATH_SUBSURFACE has entered. */
typedef struct SubsurfaceEntry {
    float3 radius, albedo;
    float anisotropy;
    uint method;      /* SUBSURFACE_ */
    bool from_behind; /* It came in by a back face. */
} SubsurfaceEntry;

enum {
    PASS_STATE_BY_SURFACE = 1, /* It first scattered off a surface, and not in a volume. */
    PASS_STATE_DESCRIBED = 2,  /* Its first surface's depth, normal and so on have been written. */
    PASS_STATE_THROUGH_VOLUME = 4, /* Its camera ray has crossed a volume's boundary. */
    /* Two fractions lie in the higher bits: what its last surface left of the denoiser's guides,
     * and what all that it has scattered from have spent of them. */
    GUIDE_SHARE_ONE = 0xfff,
    GUIDE_LEFT_SHIFT = 8,
    GUIDE_SPENT_SHIFT = 20
};

/* What passes need to know of a path's past. film/light_passes.h packs the three channels. */
typedef struct PassState {
    uint red, green, blue;
    uint flags;
} PassState;

/* The glossy lobe for which a point chose among many lights. */
typedef struct PackedGloss {
    uint normal, wo; /* Packed. */
    float alpha;
    float share; /* Of the point's albedo; 0 without such a lobe. */
} PackedGloss;

enum {
    CAUSTICS_PAST_RECEIVER = 1, /* It left a receiver before it came to its ray's source. */
    CAUSTICS_KEEP_SHARP = 2     /* Its last receiver was lit through casters: no filter glossy. */
};

typedef struct Path {
    Ray ray;
    float3 throughput;
    uint pixel; /* x | y << 16 */
    uint sample;
    uint step; /* Surfaces and scattering events so far; it numbers the random sets. */
    Bounces bounces;

    /* Of the last scattering event, to weigh emission against the light sample taken there. */
    float scatter_pdf;
    uint normal; /* Packed; NONE if it tried each light. */
    PackedGloss gloss;
    uint light_set;
    uint region;
    uint survival; /* The odds that roulette has divided out, but that emission is spared. */

    float min_pdf;        /* Of all its scattering events, for filter glossy. */
    float width, spread;  /* Its footprint at the ray's origin, and the growth a unit of length. */
    uint light;           /* A shadow ray's light; else NONE. */
    uint light_primitive; /* Its triangle, if that is an instance. */
    uint caustics;        /* CAUSTICS_ */
    VolumeStack volumes;
    SubsurfaceEntry interior;
    PassState pass_state;
} Path;

/* For each turn of a loop: see `concealed`. */
INLINE void path_conceal(const KernelScene *scene, Path *path)
{
    if (CONCEALS_VALUES) {
        ray_conceal(scene, &path->ray);
        path->pixel = concealed_word(path->pixel);
        path->normal = concealed_word(path->normal);
        path->gloss.normal = concealed_word(path->gloss.normal);
        path->gloss.wo = concealed_word(path->gloss.wo);
    }
}

INLINE float4 path_random(const KernelScene *scene, const Path *path, uint set)
{
    return sobol_sample_set(scene, pixel_seed(scene, path->pixel), path->sample,
                            path->step * SETS_PER_STEP + set);
}

/* A path may come out through any material of its object, even one that has no subsurface. */
INLINE bool is_subsurface_path(const KernelScene *scene, uint ray_flags)
{
    return STATE_HAS(scene, FEATURE_SUBSURFACE) && (ray_flags & PATH_SUBSURFACE);
}

/* A catcher-only path that has not met a catcher adds nothing to the film. */
INLINE bool is_idle_catcher_path(const KernelScene *scene, const Path *path)
{
    return catcher_flags(scene, path->ray.flags) == PATH_CATCHER_ONLY;
}

/* Tells a point about the path that has reached it. */
MAYBE_INLINE void point_set_path(const KernelScene *scene, const Path *path, ShadePoint *point)
{
    point->ray_flags = path->ray.flags;
    point->bounces = path->bounces;
    point->min_pdf = path->min_pdf;
    point->pixel_seed = pixel_seed(scene, path->pixel);
    point->sample = path->sample;
    if (HAS(scene, FEATURE_PAGED_TEXTURES)) {
        point->pixel = path->pixel;
    }
    if (HAS(scene, FEATURE_DIFFERENTIALS)) {
        point->footprint =
            path->width + path->spread * (point->ray_length < FLT_MAX ? point->ray_length : 1.0f);
    }
}

/* What the emission that a path meets is multiplied by. */
INLINE float3 emission_throughput(const Path *path)
{
    return path->throughput * ((float)path->survival * (1.0f / SURVIVAL_ONE));
}

/* Whether the path has come from the camera through nothing but transparency. */
INLINE bool path_is_direct_view(const Path *path)
{
    return path->bounces.total == 0 && !(path->pass_state.flags & PASS_STATE_BY_SURFACE);
}

/* The part of its throughput that still counts for the denoiser's guides. */
INLINE float path_guide_share(const Path *path)
{
    return (float)(GUIDE_SHARE_ONE - (path->pass_state.flags >> GUIDE_SPENT_SHIFT)) /
           GUIDE_SHARE_ONE;
}

INLINE bool path_needs_denoiser_guides(const KernelScene *scene, const Path *path)
{
    return HAS(scene, FEATURE_DATA_PASSES) && scene->params->film.has_guides &&
           path->pass_state.flags >> GUIDE_SPENT_SHIFT != GUIDE_SHARE_ONE &&
           !path->bounces.volume && !is_catcher_only_path(scene, path->ray.flags);
}

/* Whether a hit can be dropped unshaded: the path only wants emission, and there is none. */
INLINE bool can_skip_shading(const KernelScene *scene, uint ray_flags, Hit hit)
{
    return (ray_flags & PATH_EMISSION_ONLY) && !(hit.flags & PRIM_EMISSIVE_OR_TRANSPARENT) &&
           !(HAS(scene, FEATURE_HOLDOUT | FEATURE_SHADOW_CATCHER) &&
             (ray_flags & PATH_TRANSPARENT_BACKGROUND));
}

#endif
