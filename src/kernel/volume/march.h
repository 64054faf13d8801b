/* Cuts a ray into steps, each of which measures the medium once.
 *
 * Over a segment where the medium changes little, it is taken as uniform and measured at one
 * jittered place, which has almost no noise; a medium that is uniform throughout is one such step,
 * and is exact. Elsewhere that would let too much light through. There the ray is tracked: all of
 * the medium is concentrated at the points of a Poisson process, which has no bias (Novak, Selle
 * and Jarosz 2014, "Residual Ratio Tracking for Estimating Attenuation in Participating Media"). */
#ifndef CLEAVE_KERNEL_VOLUME_MARCH_H
#define CLEAVE_KERNEL_VOLUME_MARCH_H

#include "kernel/state/path.h"
#include "kernel/volume/grid.h"

/* A segment is tracked if its optical depth is in more doubt than this. */
#define MAX_DEPTH_ERROR 0.1f

/* Probing can miss a peak, so tentative collisions are this much more frequent than it asks. */
#define MAJORANT_MARGIN 1.25f

/* To expect in one segment. A medium that wants more is opaque within a small part of a cell. */
#define MAX_COLLISIONS 64.0f

/* How far a medium that varies is followed. */
#define VOLUME_HORIZON 1e7f

typedef struct March {
    float start, end; /* Along the ray. */
    float jitter;
    uint random;
    float from, to; /* The current segment. */
    float done;     /* The share of it that is behind. */
    float majorant; /* Its majorant if it is tracked; else 0. */
} March;

typedef struct MarchStep {
    float start, end;
    float probe;    /* Where the medium is measured; negative if the step is empty. */
    float majorant; /* As in March. A tracked step is empty but for a tentative collision at its
                       end, */
    float reach;    /* which stands for this length of the medium. */
} MarchStep;

/* The first segment that all of the path's volumes share from `t` on. */
INLINE MajorantSegment majorant_segment_from(const KernelScene *scene, const Path *path, float t,
                                             float whole)
{
    const float least_step = whole / (float)scene->params->integrator.volume_max_steps;
    MajorantSegment shared = {RAY_UNLIMITED, 0, 0};
    VolumeStack left = path->volumes;
    for (uint entry = volume_stack_pop(&left); entry; entry = volume_stack_pop(&left)) {
        GLOBAL const VolumeData *volume = &scene->volumes[entry];
        MajorantSegment own = {fmax(volume->step, least_step), 0, 0};
        if (volume->side) {
            own = grid_segment(scene, volume, &path->ray, t);
        }
        shared.length = fmin(own.length, shared.length);
        shared.majorant += own.majorant;
        shared.range += own.range;
    }
    return shared;
}

INLINE March march_over(const KernelScene *scene, const Path *path, float end, float jitter)
{
    const float start = path->ray.t_min;
    VolumeStack left = path->volumes;
    while (HAS(scene, FEATURE_HETEROGENEOUS_VOLUME) && left.low) {
        GLOBAL const VolumeData *volume = &scene->volumes[volume_stack_pop(&left)];
        if (volume->side > 1) {
            end = fmin(end, start + VOLUME_HORIZON);
        } else if (end >= RAY_UNLIMITED) {
            const float steps = (float)scene->params->integrator.volume_max_steps;
            end = fmin(end, start + volume->step * steps);
        }
    }
    const uint random = hash_combine(hash_combine(as_uint(jitter), path->pixel), path->sample);
    const March march = {start, end, jitter, random, start, start, 1, 0};
    return march;
}

INLINE bool march_continues(const March *march)
{
    return march->done < 1.0f || march->to < march->end;
}

INLINE void march_to_next_segment(const KernelScene *scene, const Path *path, March *march)
{
    const float t = march->to;
    const MajorantSegment segment =
        majorant_segment_from(scene, path, t, march->end - march->start);
    march->from = t;
    march->to = fmin(t + fmax(segment.length, t * 1e-6f + 1e-12f), march->end);
    march->done = 0;
    march->majorant = segment.range * (march->to - t) > MAX_DEPTH_ERROR ? segment.majorant : 0.0f;
}

INLINE MarchStep march_next(const KernelScene *scene, const Path *path, March *march)
{
    if (!HAS(scene, FEATURE_HETEROGENEOUS_VOLUME)) {
        march->to = march->end;
    } else if (march->done >= 1.0f) {
        march_to_next_segment(scene, path, march);
    }
    const float span = march->to - march->from;
    MarchStep step = {march->from, march->to, march->from + march->jitter * fmin(span, 1e9f), 0,
                      span};
    if (!HAS(scene, FEATURE_HETEROGENEOUS_VOLUME) || march->majorant == 0.0f) {
        march->done = 1;
        return step;
    }
    const float spacing =
        1.0f / clamp(MAJORANT_MARGIN * march->majorant * span, 1.0f, MAX_COLLISIONS);
    step.start += march->done * span;
    march->done -= spacing * fast_log(1.0f - random_next_float(&march->random));
    step.end = march->from + fmin(march->done, 1.0f) * span;
    step.probe = march->done < 1.0f ? step.end : -1.0f;
    step.majorant = march->majorant;
    step.reach = spacing * span;
    return step;
}

INLINE bool is_collision(const KernelScene *scene, MarchStep step)
{
    return HAS(scene, FEATURE_HETEROGENEOUS_VOLUME) && step.majorant > 0.0f;
}

INLINE float collision_length(float extinction, float reach)
{
    const float stopped = fmin(extinction * reach, 0.999999f);
    return stopped > 1e-3f ? fast_divide(-fast_log(1.0f - stopped), extinction) : reach;
}

/* For each channel, the length of uniform medium that acts as the step does. A tentative collision
 * lets through one minus its optical depth. */
INLINE float3 step_lengths(const KernelScene *scene, MarchStep step, float3 extinction)
{
    if (!is_collision(scene, step)) {
        return splat3(step.reach);
    }
    return vec3(collision_length(extinction.x, step.reach),
                collision_length(extinction.y, step.reach),
                collision_length(extinction.z, step.reach));
}

#endif
