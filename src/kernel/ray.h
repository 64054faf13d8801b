/* Rays, and what they hit. */
#ifndef CLEAVE_KERNEL_RAY_H
#define CLEAVE_KERNEL_RAY_H

#include "kernel/data/ray_flags.h"
#include "kernel/math/vector.h"
#include "kernel/scene.h"

/* Far enough for any scene, yet its square is finite. */
#define RAY_UNLIMITED 1e18f

/* A shadow ray stops this much short, so that a wall in the plane of a lamp does not block it. */
#define SHADOW_REACH (1.0f - 0x1p-16f)

typedef struct Ray {
    float3 origin;
    float3 direction;                     /* Of unit length. */
    float t_min, t_max;                   /* Hits lie strictly between. */
    uint source_primitive, source_object; /* What it leaves and so cannot hit, or NONE. */
    uint flags;                           /* RAY_ and PATH_ */
    float time;
    uint only_object;  /* If not NONE, the one object that it sees, whatever its flags. */
    uint light_object; /* A shadow ray's light, whose shadow linking applies; or NONE. */
    uint crossings;    /* How many cut-outs its traversal may pass through by itself. */
} Ray;

typedef struct Hit {
    float t, u, v;  /* A miss has the ray's t_max. */
    uint primitive; /* NONE for a miss. */
    uint object;
    uint flags;                   /* The PRIM_ flags of what was hit. */
    uint steps, tests, instances; /* The traversal's work, with FEATURE_DEBUG_PASSES. */
    uint crossed;                 /* Holes in cut-outs that the ray went through to get here. */
    float absorbed;               /* The share of a shadow ray that cut-outs took, if it missed. */
} Hit;

INLINE Ray ray_from(float3 origin, float3 direction, float t_max, uint flags, float time)
{
    const Ray ray = {origin, direction, 0, t_max, NONE, NONE, flags, time, NONE, NONE, 0};
    return ray;
}

/* Copy a ray out of a path with this, never by assignment. That makes NVIDIA's compiler keep both
 * the ray and the whole path in memory, and tracing is then less than half as quick. */
INLINE Ray ray_copy(const Ray *from)
{
    const Ray ray = {from->origin,           from->direction,     from->t_min,    from->t_max,
                     from->source_primitive, from->source_object, from->flags,    from->time,
                     from->only_object,      from->light_object,  from->crossings};
    return ray;
}

/* For each turn of a loop: see `concealed`. */
INLINE void ray_conceal(const KernelScene *scene, Ray *ray)
{
    if (CONCEALS_VALUES) {
        ray->origin = concealed3(ray->origin);
        ray->direction = concealed3(ray->direction);
        ray->t_min = concealed(ray->t_min);
        ray->source_primitive = concealed_word(ray->source_primitive);
        ray->crossings = concealed_word(ray->crossings);
        if (HAS(scene, FEATURE_LINKING)) { /* Else it is a constant. */
            ray->light_object = concealed_word(ray->light_object);
        }
        ray->time = concealed(ray->time);
        ray->flags = concealed_word(ray->flags);
    }
}

INLINE Hit hit_miss(float t_max)
{
    const Hit hit = {t_max, 0, 0, NONE, NONE, 0, 0, 0, 0, 0, 0};
    return hit;
}

INLINE uint hit_kind(const KernelScene *scene, Hit hit)
{
    if (HAS(scene, FEATURE_CURVES | FEATURE_POINTS)) {
        return (hit.flags >> PRIM_KIND_SHIFT) & OBJECT_KIND;
    }
    return PRIMITIVE_TRIANGLE;
}

/* The visibility bits of which an object needs one to be seen. */
INLINE uint ray_visibility(uint flags)
{
    return flags &
           (flags & RAY_TRANSMIT ? RAY_VISIBILITY & ~(RAY_DIFFUSE | RAY_GLOSSY) : RAY_VISIBILITY);
}

/* `sets` is a mask of 64 bits. */
INLINE bool in_set(GLOBAL const uint *sets, uint set)
{
    return (sets[set >> 5] >> (set & 31)) & 1;
}

INLINE bool has_shadow_linking(const KernelScene *scene)
{
    return HAS(scene, FEATURE_LINKING) && scene->params->lights.links_shadows;
}

INLINE bool is_catcher_only_path(const KernelScene *scene, uint ray_flags)
{
    return HAS(scene, FEATURE_SHADOW_CATCHER) && (ray_flags & PATH_CATCHER_ONLY);
}

/* The flags that every ray takes over from the one before it, for shadow catchers. */
INLINE uint catcher_flags(const KernelScene *scene, uint ray_flags)
{
    return HAS(scene, FEATURE_SHADOW_CATCHER) ? ray_flags & PATH_CATCHER_FLAGS : 0;
}

/* Whether an object or a light is left out of the scene of catchers that the ray is in. */
INLINE bool catcher_path_ignores(const KernelScene *scene, uint ray_flags, uint object)
{
    return catcher_flags(scene, ray_flags) == PATH_CATCHER_FLAGS &&
           !(FETCH(scene, objects, object).flags & OBJECT_SHADOW_CATCHER);
}

/* Whether the ray can see an object whose visibility is in the low bits of `flags`. */
INLINE bool object_visible_to_ray(const KernelScene *scene, const Ray *ray, uint object, uint flags)
{
    if (ray->only_object != NONE) {
        return object == ray->only_object;
    }
    if (HAS(scene, FEATURE_LINKING) && ray->light_object != NONE &&
        !in_set(FETCH(scene, objects, ray->light_object).shadow_sets,
                FETCH(scene, objects, object).shadow_set)) {
        return false;
    }
    return (flags & ray_visibility(ray->flags)) && !catcher_path_ignores(scene, ray->flags, object);
}

/* Where a ray in world space starts its traversal. */
INLINE uint ray_bvh_root(const KernelScene *scene, const Ray *ray)
{
    if (ray->only_object != NONE) {
        GLOBAL const ObjectData *object = &FETCH(scene, objects, ray->only_object);
        if (object->bvh_root != NONE && !(object->flags & OBJECT_INSTANCED)) {
            return object->bvh_root;
        }
    }
    return scene->params->bvh_root;
}

/* Moves the start just past a hit. The origin stays, so the same hit would have the same t. */
INLINE void ray_skip_hit(Ray *ray, Hit hit)
{
    ray->t_min = hit.t;
    ray->source_primitive = hit.primitive;
    ray->source_object = hit.object;
}

#endif
