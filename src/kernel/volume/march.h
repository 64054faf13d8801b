/* Chooses the places along a ray at which a volume that varies is measured.
 *
 * All of the medium is taken to lie at these tentative collisions. Where each holds little of it,
 * they are evenly spaced, which has almost no noise. Elsewhere that would let too much light
 * through, and they are the points of a Poisson process, which has no bias. A ray that wants only
 * transmittance takes a cell's control in closed form, and measures what is left (Novak, Selle and
 * Jarosz 2014, "Residual Ratio Tracking for Estimating Attenuation in Participating Media"). */
#ifndef CLEAVE_KERNEL_VOLUME_MARCH_H
#define CLEAVE_KERNEL_VOLUME_MARCH_H

#include "kernel/volume/constant.h"
#include "kernel/volume/grid.h"

/* The most optical depth that an evenly spaced collision may hold. */
#define MAX_EVEN_DEPTH 0.1f

/* Evenly spaced collisions across an object's grid, and across one cell of the world's. There are
 * twice as many where that keeps them under MAX_EVEN_DEPTH, and in a volume that emits; and
 * half as many in a dense one, whose thin parts matter little. */
#define COLLISIONS_PER_SIDE 16.0f
#define COLLISIONS_PER_WORLD_CELL 2.0f

/* Where probing found nothing to measure, a ray still looks now and then: this much more seldom. */
#define QUIET_SPACING 64.0f
#define WARY_SPACING 2.0f

/* Less optical depth than this between collisions counts as nothing to measure. A shadow can bear
 * more, as it shows only the depth, while a trace of fog may show in a bright light. */
#define QUIET_DEPTH 1e-6f
#define QUIET_RESIDUAL_DEPTH (MAX_EVEN_DEPTH / QUIET_SPACING)

/* Probing can miss a peak, so tentative collisions are this much more frequent than it asks. */
#define MAJORANT_MARGIN 1.25f

/* To expect in one cell. A medium that wants more is opaque within a small part of it. */
#define MAX_COLLISIONS 64.0f

/* How far a medium that varies is followed. */
#define VOLUME_HORIZON 1e7f

/* Russian roulette starts when a march has less transmittance than this left. */
#define ROULETTE_TRANSMITTANCE 0.15f

typedef struct March {
    float start, end; /* Along the ray. */
    float jitter;
    uint random;
} March;

typedef struct Collision {
    float t;
    float reach;   /* The length of medium that it stands for; 0 if the search found none. */
    float control; /* The extinction that has been taken in closed form instead. */
    bool is_poisson;
} Collision;

INLINE March march_over(const KernelScene *scene, const Path *path, float end, float jitter)
{
    const float start = path->ray.t_min;
    VolumeStack left = path->volumes;
    while (HAS(scene, FEATURE_HETEROGENEOUS_VOLUME) && in_volume(scene, left)) {
        GLOBAL const VolumeData *volume = &scene->volumes[volume_stack_pop(scene, &left)];
        if (volume_has_grid(scene, volume)) {
            end = fmin(end, start + VOLUME_HORIZON);
        } else if (end >= RAY_UNLIMITED) {
            const float steps = (float)scene->params->integrator.volume_max_steps;
            end = fmin(end, start + volume->step * steps);
        }
    }
    const uint random = hash_combine(hash_combine(as_uint(jitter), path->pixel), path->sample);
    const March march = {start, end, jitter, random};
    return march;
}

/* For a volume without a grid: the end of the stretch from `t` on that counts as uniform. */
INLINE float slab_end(const KernelScene *scene, GLOBAL const VolumeData *volume, March march,
                      float t)
{
    const float least =
        fast_divide(march.end - march.start, scene->params->integrator.volume_max_steps);
    return fmin(t + fmax(fmax(volume->step, least), t * 1e-6f), march.end);
}

/* Where a slab is measured. */
INLINE float slab_probe(March march, float start, float end)
{
    return start + march.jitter * fmin(end - start, 1e9f);
}

/* The first place after `t` on a lattice. It needs no memory, so a search can start anywhere. */
INLINE float next_lattice_point(float start, float jitter, float spacing, float rate, float t)
{
    const float index = floor((t - start) * rate - jitter) + 1.0f;
    /* When `t` is itself a point, rounding must not give it again. */
    const bool is_past = start + (index + jitter) * spacing > t * 1.0000003f;
    return start + (index + (is_past ? 0.0f : 1.0f) + jitter) * spacing;
}

/* Between the collisions in a cell: as a rule, and at least. */
typedef struct Spacing {
    float usual, least;
} Spacing;

INLINE Spacing cell_spacing(float cell_length, float cells_per_collision)
{
    const Spacing spacing = {cell_length * cells_per_collision,
                             cell_length * (1.0f / MAX_COLLISIONS)};
    return spacing;
}

/* No cell counts as so short that rounding, or a mesh that is not closed, could stall a ray. */
INLINE float cell_length_along(const GridRay *ray, const March *march)
{
    return fmax(min3(fabs(ray->inverse)),
                fmax((march->end - march->start) * 1e-3f, march->end * 1e-5f));
}

/* The kind and the reach of collisions where the extinction is in doubt by `bound`, and
 * cannot be out by more than `ceiling`. */
INLINE Collision collisions_for(float bound, float ceiling, Spacing spacing, float quiet_depth,
                                uint volume_flags)
{
    const float depth = bound * spacing.usual;
    const bool is_poisson = depth > 2.0f * MAX_EVEN_DEPTH;
    const bool is_fine = (volume_flags & VOLUME_EMITS) || (depth > MAX_EVEN_DEPTH && !is_poisson);
    const float quiet = volume_flags ? WARY_SPACING : QUIET_SPACING;
    const float even = spacing.usual * (depth < quiet_depth ? quiet : is_fine ? 0.5f : 1.0f);
    const float poisson =
        fmax(fmin(fast_divide(1.0f, fmin(MAJORANT_MARGIN * bound, fmax(ceiling, bound))), even),
             spacing.least);
    const Collision collision = {0, is_poisson ? poisson : even, 0, is_poisson};
    return collision;
}

/* The first tentative collision between `t` and `end` in a volume that has a grid. With `residual`,
 * the controls' optical depth is added to `depth`, and the search stops if that passes `limit`. */
INLINE Collision next_collision(const KernelScene *scene, uint entry, const Ray *ray, March *march,
                                float t, float end, bool residual, float *depth, float limit)
{
    GLOBAL const VolumeData *volume = &scene->volumes[entry];
    const uint flags = volume->flags & (VOLUME_READS_RAY | (residual ? 0 : VOLUME_EMITS));
    const bool is_dense = (volume->flags & VOLUME_DENSE) && !flags;
    const GridRay scaled = grid_ray(scene, volume, ray);
    const float whole = march->end - march->start;
    Spacing spacing = cell_spacing(
        cell_length_along(&scaled, march),
        (float)volume->side * (is_dense ? 2.0f / COLLISIONS_PER_SIDE : 1.0f / COLLISIONS_PER_SIDE));
    /* Volumes that overlap must not be measured at the very same places. */
    const float jitter = fraction(march->jitter + bits_to_unit_float(entry * 0x9e3779b9U));
    float gap = -fast_log(1.0f - random_next_float(&march->random)); /* In mean spacings. */
    Collision found;
    bool is_found = false;
    do {
        const GridSegment segment = grid_segment(scene, volume, &scaled, t);
        if (is_world_grid(scene, volume)) {
            const float length = fmin(world_cell_length(volume, &scaled, segment.middle), whole);
            spacing = cell_spacing(fmax(length, t * 1e-4f), 1.0f / COLLISIONS_PER_WORLD_CELL);
        }
        const float leave = fmin(fmax(segment.end, t * 1.000001f + 1e-12f), end);
        found = residual ? collisions_for(segment.residual, volume->ceiling - segment.control,
                                          spacing, QUIET_RESIDUAL_DEPTH, flags)
                         : collisions_for(segment.majorant, volume->ceiling, spacing,
                                          flags ? FLT_MIN : QUIET_DEPTH, flags);
        const float rate = fast_divide(1.0f, found.reach);
        found.t = found.is_poisson ? t + fmax(gap, 0.0f) * found.reach
                                   : next_lattice_point(march->start, jitter, found.reach, rate, t);
        gap -= found.is_poisson ? (leave - t) * rate : 0.0f;
        is_found = found.t < leave;
        found.t = fmin(found.t, leave);
        if (residual) {
            found.control = segment.control;
            *depth += segment.control * (found.t - t);
        }
        t = found.t;
    } while (!is_found && t < end && !(residual && *depth > limit));
    found.reach = is_found ? found.reach : 0.0f;
    return found;
}

/* What a collision lets through, where the extinction is measured as `extinction`. */
INLINE float3 collision_transmittance(Collision collision, float3 extinction)
{
    const float3 depth = (extinction - collision.control) * collision.reach;
    if (collision.is_poisson) {
        return nonnegative3(1.0f - depth);
    }
    return transmittance_of(fmax(depth, splat3(-1)));
}

#endif
