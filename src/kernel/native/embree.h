/* Rays on the CPU. A scene that has no Embree tree is traced through our own. */
#ifndef CLEAVE_KERNEL_NATIVE_EMBREE_H
#define CLEAVE_KERNEL_NATIVE_EMBREE_H

#include "kernel/bvh/walk.h"
#include "kernel/native/tracer.h"

typedef struct RayQuery {
    EmbreeContext context; /* First, as Embree hands it back to the filter. */
    const KernelScene *scene;
    const Ray *ray;
    Hit hit; /* Of a shadow ray. */
} RayQuery;

INLINE Hit embree_hit(const KernelScene *scene, const struct RTCHit *found, float t)
{
    const EmbreeScene *tracer = scene->tracer;
    const bool instanced = found->instID[0] != RTC_INVALID_GEOMETRY_ID;
    const uint object = instanced ? found->instID[0] : found->geomID;
    const Hit hit = {t,        found->u,
                     found->v, tracer->objects[object].first_primitive + found->primID,
                     object,   tracer->objects[object].flags,
                     0,        0,
                     0};
    return hit;
}

INLINE bool embree_accepts(const RayQuery *query, Hit hit)
{
    const Ray *ray = query->ray;
    return hit.t > ray->t_min && ray_sees(query->scene, ray, hit.object, hit.flags) &&
           (hit.primitive != ray->source_primitive || hit.object != ray->source_object);
}

/* One ray at a time, so Embree's packets of one are the plain structs. */
INLINE Hit embree_candidate(const struct RTCFilterFunctionNArguments *arguments)
{
    return embree_hit(((const RayQuery *)arguments->context)->scene,
                      (const struct RTCHit *)arguments->hit,
                      ((const struct RTCRay *)arguments->ray)->tfar);
}

static void filter_closest(const struct RTCFilterFunctionNArguments *arguments)
{
    if (!embree_accepts((const RayQuery *)arguments->context, embree_candidate(arguments))) {
        arguments->valid[0] = 0;
    }
}

static void filter_shadow(const struct RTCFilterFunctionNArguments *arguments)
{
    RayQuery *query = (RayQuery *)arguments->context;
    const KernelScene *scene = query->scene;
    Hit hit = embree_candidate(arguments);
    if (!embree_accepts(query, hit)) {
        arguments->valid[0] = 0;
        return;
    }
    if (hit.flags & ITEM_SEE_THROUGH) { /* Some of the object's shaders are; is this one? */
        const uint shader = FETCH(scene, primitives, hit.primitive).material & MATERIAL_SHADER;
        if (shader_is_see_through(scene->shaders[shader].flags)) {
            arguments->valid[0] = 0;
            query->hit = hit.t < query->hit.t ? hit : query->hit;
            return;
        }
    }
    hit.flags &= ~(uint)ITEM_SEE_THROUGH;
    query->hit = hit;
}

OUTLINE Hit trace_own_tree(const KernelScene *scene, const Ray *ray, bool shadow)
{
    return walk_whole(scene, ray, shadow);
}

OUTLINE Hit trace_ray(const KernelScene *scene, const Ray *ray, bool shadow)
{
    const EmbreeScene *tracer = scene->tracer;
    /* Embree takes only finite rays of moderate size; our own walk takes anything. */
    if (!tracer || !(sum3(fabs(ray->origin) + fabs(ray->direction)) < RAY_UNLIMITED)) {
        return trace_own_tree(scene, ray, shadow);
    }
    RayQuery query = {.scene = scene, .ray = ray, .hit = hit_nothing(ray->t_max)};
    struct RTCRayHit both;
    both.ray = (struct RTCRay){.org_x = ray->origin.x,
                               .org_y = ray->origin.y,
                               .org_z = ray->origin.z,
                               .dir_x = ray->direction.x,
                               .dir_y = ray->direction.y,
                               .dir_z = ray->direction.z,
                               .tnear = ray->t_min,
                               .tfar = ray->t_max,
                               .mask = NONE};
    if (shadow) {
        embree_occluded(tracer->root, &query.context, filter_shadow, &both.ray);
        return query.hit;
    }
    /* The filter is a call for each candidate, and seldom refuses one: try without it first. */
    for (RTCFilterFunctionN filter = NULL;; filter = filter_closest) {
        both.ray.tfar = ray->t_max;
        both.hit.geomID = both.hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
        embree_intersect(tracer->root, &query.context, filter, &both);
        if (both.hit.geomID == RTC_INVALID_GEOMETRY_ID) {
            return query.hit;
        }
        const Hit hit = embree_hit(scene, &both.hit, both.ray.tfar);
        if (filter || embree_accepts(&query, hit)) {
            return hit;
        }
    }
}

#endif
