/* The light that a path's own ray meets: lamps, the sun, the world and glowing surfaces. A light
 * sample could have found the same light, so the two share it by Veach's power heuristic. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_EMISSION_H
#define CLEAVE_KERNEL_INTEGRATOR_EMISSION_H

#include "kernel/film/write.h"
#include "kernel/light/instance.h"
#include "kernel/light/light.h"
#include "kernel/light/receiver.h"
#include "kernel/state/caustic.h"
#include "kernel/volume/transmittance.h"

INLINE float power_heuristic(float own_pdf, float other_pdf)
{
    return fast_divide(1.0f, 1.0f + square(fmin(fast_divide(other_pdf, own_pdf), 1e15f)));
}

/* What MIS multiplies a light's density by. A shader that showed no light may glow only for some
 * types of ray. Light samples and scattered rays then see different light, so their weights show in
 * the picture. The factor is empirical: it is fitted to Cycles' picture of one such emitter. */
INLINE float light_mis_factor(const KernelScene *scene, uint light)
{
    return HAS(scene, FEATURE_MESH_LIGHTS) && (FETCH(scene, lights, light).flags & LIGHT_UNSEEN)
               ? 0.4f
               : 1.0f;
}

/* The share that goes to a ray that has hit a light, whose own sampling has the density `pdf`. */
INLINE float emission_mis_weight(const KernelScene *scene, const Path *path, uint light, float pdf)
{
    const uint strategy = scene->params->integrator.direct_light_sampling_type;
    if (!(pdf > 0.0f) || strategy == DIRECT_LIGHT_FORWARD) {
        return 1;
    }
    if (strategy == DIRECT_LIGHT_NEXT_EVENT) {
        return 0;
    }
    return power_heuristic(path->scatter_pdf,
                           pdf * light_mis_factor(scene, light) *
                               light_probability(scene, path_receiver(scene, path), light));
}

/* Whether the emitter lights the object that the path last left. */
INLINE bool linked_to_path(const KernelScene *scene, const Path *path, uint object)
{
    return !HAS(scene, FEATURE_LINKING) || (path->ray.flags & RAY_CAMERA) ||
           in_set(FETCH(scene, objects, object).light_sets, path->light_set);
}

INLINE bool links_shadows(const KernelScene *scene, uint object)
{
    GLOBAL const uint *sets = FETCH(scene, objects, object).shadow_sets;
    return (sets[0] & sets[1]) != NONE;
}

/* Whether it is left to shadow_linking.h to bring the emitter's light along the path's ray. */
INLINE bool is_found_apart(const KernelScene *scene, const Path *path, uint object)
{
    return has_shadow_linking(scene) && !(path->ray.flags & RAY_CAMERA) &&
           links_shadows(scene, object);
}

INLINE bool path_sees_light(const KernelScene *scene, const Path *path,
                            GLOBAL const LightData *light)
{
    return (light->flags & LIGHT_HITTABLE) && (light->flags & ray_visibility(path->ray.flags)) &&
           linked_to_path(scene, path, light->object) &&
           !catcher_path_ignores(scene, path->ray.flags, light->object);
}

/* Runs a shader for its emission and transparency alone. */
INLINE Closures shade_opacity(const KernelScene *scene, const ShadePoint *point)
{
    Closures closures = closures_empty(0, 0);
    const uint program = scene->shaders[point->shader].surface;
    if (program != NONE) {
        shader_run(scene, point, program, RUN_OPACITY, &closures);
    }
    return closures;
}

/* The factor that a light's shader puts on its radiance, `distance` along the path's ray. */
MAYBE_INLINE float3 light_shader_factor(const KernelScene *scene, const Path *path,
                                        GLOBAL const LightData *light, float distance)
{
    if (!(light->flags & LIGHT_RUNS_SHADER)) {
        return splat3(1);
    }
    const uint primitive =
        light_is_instance(scene, light) ? path->light_primitive : light->primitive;
    ShadePoint point = light_point(scene, light, primitive, &path->ray, distance);
    point_set_path(scene, path, &point);
    point.bounces.total++;
    /* As in Cycles, only the world knows what kind of ray has met it. */
    if (path->light != NONE || light->type != LIGHT_BACKGROUND) {
        point.ray_flags = RAY_EMISSION;
    } else if (point.ray_flags & RAY_CAMERA) {
        point.u = dot(path->ray.origin, LOAD_AFFINE(scene->params->camera.to_camera).x.xyz);
        point.v = dot(path->ray.origin, LOAD_AFFINE(scene->params->camera.to_camera).y.xyz);
    }
    return shade_opacity(scene, &point).emission;
}

INLINE float3 light_hit_radiance(const KernelScene *scene, const Path *path, uint index,
                                 LightSample met)
{
    const float share =
        path->ray.flags & PATH_SKIP_MIS ? 1.0f : emission_mis_weight(scene, path, index, met.pdf);
    return emission_throughput(path) * met.radiance * share *
           light_shader_factor(scene, path, &FETCH(scene, lights, index), met.distance);
}

/* The first lamp from node `*at` on whose box the ray meets, or NONE; `*at` moves past it. */
INLINE uint next_lamp(const KernelScene *scene, const Ray *ray, float end, uint *at)
{
    const float3 pace = fast_divide3(
        splat3(1), copysign(fmax(fabs(ray->direction), splat3(1e-20f)), ray->direction));
    uint light = NONE;
    while (light == NONE && *at < scene->params->lights.lamp_nodes) {
        const LampNode node = scene->lamp_nodes[*at];
        const float3 to_low = (LOAD3(node.low) - ray->origin) * pace;
        const float3 to_high = (LOAD3(node.high) - ray->origin) * pace;
        const bool meets = fmax(max3(fmin(to_low, to_high)), ray->t_min) <=
                           fmin(min3(fmax(to_low, to_high)), end) * 1.001f;
        light = meets ? node.light : NONE;
        *at = meets ? *at + 1 : node.next;
    }
    return light;
}

/* Lamps do not block rays, so every one before `end` adds its light. Gives how many did. Unless
 * `marches`, a constant, the path's volumes must need no shaders. */
INLINE uint integrate_lamps(const KernelScene *scene, Path *path, float end, bool marches)
{
    if (!HAS(scene, FEATURE_LAMPS) ||
        !(scene->params->lights.lamps_seen_by & ray_visibility(path->ray.flags))) {
        return 0;
    }
    uint at = 0;
    uint count = 0;
    for (uint index; (index = next_lamp(scene, &path->ray, end, &at)) != NONE;) {
        path_conceal(scene, path);
        GLOBAL const LightData *light = &FETCH(scene, lights, index);
        if (!path_sees_light(scene, path, light) || is_found_apart(scene, path, light->object) ||
            is_left_to_caustics(scene, path, light)) {
            continue;
        }
        const LightSample met = lamp_intersect(scene, light, &path->ray);
        if (met.pdf > 0.0f && met.distance > path->ray.t_min && met.distance < end) {
            const float3 radiance = light_hit_radiance(scene, path, index, met);
            const float3 through = marches ? medium_transmittance(scene, path, met.distance)
                                           : constant_transmittance(scene, path, met.distance);
            film_add_emission(scene, path, radiance * through, light->object);
            count++;
        }
    }
    return count;
}

/* The stage of a path that has hit nothing. The world's light follows the suns in `lights`. */
INLINE void integrate_background(const KernelScene *scene, const Path *path)
{
    CONSTANT const Params *params = scene->params;
    const bool sees_film =
        params->world.transparent && (path->ray.flags & PATH_TRANSPARENT_BACKGROUND);
    if (sees_film) {
        film_add_transparency(scene, path, emission_throughput(path));
    }
    const uint world = HAS(scene, FEATURE_SUN_LIGHTS) ? params->lights.sun_count : 0;
    for (uint index = 0; index <= world; index++) {
        GLOBAL const LightData *light = &FETCH(scene, lights, index);
        /* The Environment pass has the world even where the film is transparent. */
        const bool is_hidden = index == world && sees_film;
        if (!path_sees_light(scene, path, light) || is_found_apart(scene, path, light->object) ||
            is_left_to_caustics(scene, path, light) ||
            (is_hidden && !(HAS(scene, FEATURE_LIGHT_PASSES) && path->bounces.total == 0))) {
            continue;
        }
        LightSample met =
            light_sample_of(path->ray.direction, LOAD3(light->radiance), RAY_UNLIMITED, 0);
        if (index < world) {
            met = sun_light_intersect(light, path->ray.direction);
        } else if (params->world.levels && !(path->ray.flags & PATH_SKIP_MIS)) {
            met.pdf = world_light_pdf(scene, path->region, path->ray.direction);
        }
        if (HAS(scene, FEATURE_FAST_GI) && index == world && (path->ray.flags & PATH_FAST_GI)) {
            met.radiance *= params->integrator.ao_factor;
        }
        if (is_zero3(met.radiance)) {
            continue;
        }
        const float3 brought = light_hit_radiance(scene, path, index, met);
        if (!(HAS(scene, FEATURE_LIGHT_PASSES) && is_hidden)) {
            film_add_emission(scene, path, brought, light->object);
        } else if (!catcher_flags(scene, path->ray.flags)) {
            film_add_light_passes(scene, path, brought, light->object, 0);
        }
    }
}

/* The share that goes to a ray that has hit a triangle of an object with lights. */
INLINE float triangle_mis_weight(const KernelScene *scene, const Path *path,
                                 const ShadePoint *point)
{
    const TriangleLight found =
        light_of_triangle(scene, &FETCH(scene, objects, point->object), point->primitive);
    if (found.light == NONE) {
        return 1;
    }
    GLOBAL const LightData *light = &FETCH(scene, lights, found.light);
    const TriangleView view =
        triangle_view(scene, light, point->primitive, path->ray.origin, point->time);
    float pdf = triangle_view_pdf(&view, point->ray_length);
    if (light_is_instance(scene, light)) {
        const LightReceiver receiver = path_receiver(scene, path);
        pdf *= triangle_probability(scene, light, &receiver, found.trail);
    }
    return emission_mis_weight(scene, path, found.light, pdf);
}

INLINE float3 surface_hit_radiance(const KernelScene *scene, const Path *path,
                                   const ShadePoint *point, float3 emission)
{
    GLOBAL const ObjectData *object = &FETCH(scene, objects, point->object);
    float share = 1;
    if (HAS(scene, FEATURE_MESH_LIGHTS) && object->lights != NONE &&
        !(path->ray.flags & PATH_SKIP_MIS)) {
        share = triangle_mis_weight(scene, path, point);
    }
    return emission_throughput(path) * emission * share;
}

/* A surface's own emission, which the shader has already given. */
INLINE void integrate_surface_emission(const KernelScene *scene, const Path *path,
                                       const ShadePoint *point, float3 emission)
{
    if (is_zero3(emission) || !linked_to_path(scene, path, point->object) ||
        is_found_apart(scene, path, point->object)) {
        return;
    }
    film_add_emission(scene, path, surface_hit_radiance(scene, path, point, emission),
                      point->object);
}

#endif
