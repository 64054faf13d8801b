/* What a path remembers when it scatters or passes through a surface, and when it must end. The
 * limits count as Cycles' do: a path that has used up its bounces still gathers emission along one
 * more ray, which makes up the light that its last light sample left to MIS. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_BOUNCE_H
#define CLEAVE_KERNEL_INTEGRATOR_BOUNCE_H

#include "kernel/film/write.h"
#include "kernel/state/caustic.h"

/* Roulette starts when the throughput falls under the reciprocal of this. Starting sooner adds more
 * noise than it saves time, above all where the picture is dark. */
#define ROULETTE_GAIN 4.0f

/* Counts one bounce; true if that was the last allowed. */
INLINE bool count_bounce(uint *count, uint limit)
{
    return ++*count >= limit;
}

/* The path's flags after it scatters in the way that `event` names. */
INLINE uint count_scattering(const KernelScene *scene, Path *path, uint event)
{
    CONSTANT const IntegratorParams *limits = &scene->params->integrator;
    Bounces *bounces = &path->bounces;
    bool last = count_bounce(&bounces->total, limits->max_bounce);
    if (HAS(scene, FEATURE_VOLUME) && (event & RAY_VOLUME_SCATTER)) {
        last |= count_bounce(&bounces->volume, limits->max_volume_bounce);
    } else if (event & RAY_TRANSMIT) {
        last |= count_bounce(&bounces->transmission, limits->max_transmission_bounce);
    } else if (event & RAY_DIFFUSE) {
        last |= count_bounce(&bounces->diffuse, limits->max_diffuse_bounce);
    } else {
        last |= count_bounce(&bounces->glossy, limits->max_glossy_bounce);
    }
    if (!is_catcher_only_path(scene, path->ray.flags)) {
        film_count(scene, path->pixel, PASS_BOUNCES, 1);
    }
    return event | catcher_flags(scene, path->ray.flags) |
           (path->ray.flags & PATH_DIFFUSE_ANCESTOR) |
           (event & RAY_DIFFUSE ? PATH_DIFFUSE_ANCESTOR : 0) |
           (event & RAY_SINGULAR ? PATH_SKIP_MIS : 0) | (last ? PATH_EMISSION_ONLY : 0);
}

/* Russian roulette; false if the path is over. A clamp acts on what one path brings, so under one
 * the odds are Cycles' own, and so is the moment: after the next ray has gathered its emission. */
INLINE bool russian_roulette(const KernelScene *scene, Path *path, float random)
{
    CONSTANT const IntegratorParams *integrator = &scene->params->integrator;
    const float strength = max3(fabs(path->throughput));
    const bool spared = integrator->late_roulette;
    path->survival = SURVIVAL_ONE;
    if (!(strength > 0.0f)) {
        return false;
    }
    if (path->bounces.total <= integrator->min_bounce ||
        (spared && (path->ray.flags & PATH_EMISSION_ONLY))) {
        return true;
    }
    const float odds =
        ceil(fmin(spared ? fast_sqrt(strength) : strength * ROULETTE_GAIN, 1.0f) * SURVIVAL_ONE);
    if (random * SURVIVAL_ONE >= odds) {
        path->ray.flags |= PATH_EMISSION_ONLY;
        return spared;
    }
    path->throughput *= fast_divide(SURVIVAL_ONE, odds);
    path->survival = spared ? (uint)odds : SURVIVAL_ONE;
    return true;
}

/* Fast GI: past a number of diffuse-like bounces, a short ray only asks whether the sky is open. */
INLINE void apply_fast_gi(const KernelScene *scene, Path *path, uint object)
{
    CONSTANT const IntegratorParams *integrator = &scene->params->integrator;
    const Bounces bounces = path->bounces;
    if (HAS(scene, FEATURE_FAST_GI) && integrator->ao_bounces &&
        bounces.total - bounces.transmission - (bounces.glossy ? 1 : 0) >= integrator->ao_bounces) {
        const float own = object == NONE ? 0.0f : FETCH(scene, objects, object).ao_distance;
        path->ray.t_max = own > 0.0f ? own : integrator->ao_distance;
        path->ray.flags |= PATH_FAST_GI | PATH_EMISSION_ONLY;
    }
}

/* Sends the path on from `point`. `event` is the RAY_ flags of the new ray, with PATH_MIS_TWO_SIDED
 * or PATH_TRANSPARENT_BACKGROUND where they hold. Returns false if the path is over. */
MAYBE_INLINE bool path_scatter(const KernelScene *scene, Path *path, const ShadePoint *point,
                               float3 direction, uint event, float pdf, float random)
{
    if (is_idle_catcher_path(scene, path) && !(event & PATH_TRANSPARENT_BACKGROUND)) {
        return false;
    }
    path_remember_receiver(scene, path);
    const uint flags =
        count_scattering(scene, path, event) | (path->ray.flags & PATH_NO_TRANSPARENCY);
    path->ray = spawn_ray(point, direction, flags);
    path->scatter_pdf = pdf;
    path->normal = pack_normal(point->normal.x, point->normal.y, point->normal.z);
    path->gloss.share = 0;
    path->region = point->region;
    path->width = point->footprint;
    if (HAS(scene, FEATURE_LINKING)) {
        path->light_set =
            point->object == NONE ? 0 : FETCH(scene, objects, point->object).light_set;
    }
    if (!(event & RAY_SINGULAR)) {
        path->min_pdf = fmin(path->min_pdf, pdf);
    }
    if (event & RAY_TRANSMIT) {
        path->volumes = volume_stack_cross(scene, path->volumes, point);
    }
    apply_fast_gi(scene, path, point->object);
    return ++path->step < STEP_LIMIT && russian_roulette(scene, path, random);
}

/* Goes straight on, along the same ray. */
INLINE bool path_pass_through(const KernelScene *scene, Path *path, const ShadePoint *point,
                              Hit hit)
{
    path_remember_receiver(scene, path);
    ray_skip_hit(&path->ray, hit);
    path->volumes = volume_stack_cross(scene, path->volumes, point);
    return ++path->step < STEP_LIMIT;
}

INLINE void count_transparency(const KernelScene *scene, Path *path)
{
    path->ray.flags |= RAY_TRANSPARENT;
    if (count_bounce(&path->bounces.transparent,
                     scene->params->integrator.transparent_max_bounce)) {
        path->ray.flags |= PATH_NO_TRANSPARENCY;
    }
}

#endif
