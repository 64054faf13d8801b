/* Next-event estimation: choosing a light, and the shadow ray that asks whether it is in view. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_DIRECT_LIGHT_H
#define CLEAVE_KERNEL_INTEGRATOR_DIRECT_LIGHT_H

#include "kernel/geometry/terminator.h"
#include "kernel/integrator/emission.h"

typedef struct DirectLight {
    LightSample sample; /* Its density includes the choice of the light. */
    uint light, primitive;
    float estimate; /* About what its shader and the shadow ray will multiply the radiance by. */
} DirectLight;

MAYBE_INLINE DirectLight sample_light_for(const KernelScene *scene, const Path *path,
                                          const ShadePoint *point, LightReceiver receiver,
                                          float3 random)
{
    DirectLight lit = {no_light(), NONE, NONE, 0};
    if (!scene->params->lights.count ||
        scene->params->integrator.direct_light_sampling_type == DIRECT_LIGHT_FORWARD) {
        return lit;
    }
    LightChoice choice = choose_light(scene, receiver, random.z);
    if (!(choice.probability > 0.0f)) {
        return lit;
    }
    GLOBAL const LightData *light = &FETCH(scene, lights, choice.light);
    const uint set = HAS(scene, FEATURE_LINKING) && point->object != NONE
                         ? FETCH(scene, objects, point->object).light_set
                         : 0;
    if (path->bounces.total > light->max_bounces ||
        catcher_path_ignores(scene, path->ray.flags, light->object) ||
        (HAS(scene, FEATURE_LINKING) &&
         !in_set(FETCH(scene, objects, light->object).light_sets, set))) {
        return lit;
    }
    lit.light = choice.light;
    lit.primitive = light->primitive;
    if (light_is_instance(scene, light)) {
        /* The choice among many instances has used up most bits of its number. */
        const uint fresh =
            hash_combine(hash_combine(as_uint(random.x), as_uint(random.y)), path->pixel);
        const TriangleChoice triangle =
            choose_triangle(scene, light, &receiver, bits_to_unit_float(fresh));
        lit.primitive = triangle.primitive;
        choice.probability *= triangle.probability;
    }
    lit.sample = light_sample(scene, light, lit.primitive, point->position, point->region,
                              point->time, random.xy);
    /* The world's samples already follow its brightness and its visibility. */
    lit.estimate =
        light->shader_estimate *
        (light->type == LIGHT_BACKGROUND ? lit.sample.pdf * 3.0f * PI_F * receiver.openness : 1.0f);
    lit.sample.pdf *= choice.probability;
    return lit;
}

/* For a point without a glossy lobe. */
INLINE DirectLight sample_direct_light(const KernelScene *scene, const Path *path,
                                       const ShadePoint *point, bool every_side, float3 random)
{
    return sample_light_for(
        scene, path, point,
        receiver_at(scene, point->position, point->normal, every_side, point->region), random);
}

/* What a sample's radiance is multiplied by, when scattering would choose it with `scatter_pdf`. */
INLINE float light_mis_over_pdf(const KernelScene *scene, DirectLight lit, float scatter_pdf)
{
    const bool alone =
        !(FETCH(scene, lights, lit.light).flags & LIGHT_HITTABLE) ||
        scene->params->integrator.direct_light_sampling_type == DIRECT_LIGHT_NEXT_EVENT;
    const float own_pdf = lit.sample.pdf * light_mis_factor(scene, lit.light);
    return fast_divide(alone ? 1.0f : power_heuristic(own_pdf, scatter_pdf), lit.sample.pdf);
}

/* A shadow ray that brings `light` if it gets `distance` from the point. */
MAYBE_INLINE Path shadow_from(const KernelScene *scene, const Path *path, const ShadePoint *point,
                              float3 direction, float distance, float3 light)
{
    Path shadow = *path;
    shadow.throughput = light;
    shadow.light = NONE;
    shadow.ray = spawn_ray(point, direction, RAY_SHADOW | catcher_flags(scene, path->ray.flags));
    shadow.ray.origin += terminator_offset(scene, point, direction);
    if (distance < RAY_UNLIMITED) {
        const float3 span = direction * distance - (shadow.ray.origin - point->position);
        shadow.ray.direction = normalize_or(span, direction);
        shadow.ray.t_max = dot(span, shadow.ray.direction) * SHADOW_REACH;
    }
    if (point->kind != PRIMITIVE_NONE && dot(direction, point->geometric_normal) < 0.0f) {
        shadow.volumes = volume_stack_cross(scene, path->volumes, point);
    }
    if (volumes_need_shaders(scene, shadow.volumes)) {
        shadow.ray.flags |= PATH_SHADED_SHADOW;
    }
    return shadow;
}

/* A light's shader is left until the light is known to be in view, which often it is not. */
INLINE Path shadow_to_light(const KernelScene *scene, const Path *path, const ShadePoint *point,
                            DirectLight lit, float3 weight)
{
    GLOBAL const LightData *light = &FETCH(scene, lights, lit.light);
    Path shadow = shadow_from(scene, path, point, lit.sample.direction, lit.sample.distance,
                              weight * lit.sample.radiance);
    shadow.light = lit.light;
    shadow.light_primitive = lit.primitive;
    shadow.ray.light_object = light->object;
    if (!(light->flags & LIGHT_CASTS_SHADOW)) {
        shadow.ray.flags = catcher_flags(scene, path->ray.flags);
    }
    if (light->flags & LIGHT_RUNS_SHADER) {
        shadow.ray.flags |= PATH_SHADED_SHADOW;
    }
    return shadow;
}

#endif
