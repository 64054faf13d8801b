/* Cuts a ray into pieces, each of which measures the medium once.
 *
 * Over a stretch where the medium changes little, it is taken as uniform and measured at one
 * jittered place, which has almost no noise; a medium that is uniform throughout is one such piece,
 * and is exact. Elsewhere that would let too much light through. There the ray is tracked: all of
 * the medium is lumped at the points of a Poisson process, which has no bias (Novak, Selle and
 * Jarosz 2014, "Residual Ratio Tracking for Estimating Attenuation in Participating Media"). */
#ifndef CLEAVE_KERNEL_VOLUME_MARCH_H
#define CLEAVE_KERNEL_VOLUME_MARCH_H

#include "kernel/integrator/path.h"
#include "kernel/volume/grid.h"

/* A stretch is tracked if its optical depth is in more doubt than this. */
#define MOST_DOUBT 0.1f

/* The survey can miss a peak, so lumps are this much more frequent than it asks. */
#define LUMP_MARGIN 1.25f

/* To expect in one stretch. A medium that wants more is opaque within a small part of a cell. */
#define MOST_LUMPS 64.0f

/* How far a medium that varies is followed. */
#define VOLUME_HORIZON 1e7f

typedef struct March {
    float start, end; /* Along the ray. */
    float jitter;
    uint random;
    float from, to; /* The current stretch. */
    float done;     /* The share of it that is behind. */
    float most;     /* Its greatest extinction if it is tracked; else 0. */
} March;

typedef struct Piece {
    float start, end;
    float probe; /* Where the medium is measured; negative if the piece is empty. */
    float most;  /* As in March. A tracked piece is empty but for a lump at its end, */
    float reach; /* which stands for this length of the medium. */
} Piece;

/* The first stretch that all of the path's volumes share from `t` on. */
INLINE Stretch stretch_from(const KernelScene *scene, const Path *path, float t, float whole)
{
    const float least_step = whole / (float)scene->params->integrator.volume_max_steps;
    Stretch shared = {RAY_UNLIMITED, 0, 0};
    VolumeStack left = path->volumes;
    for (uint entry = volumes_pop(&left); entry; entry = volumes_pop(&left)) {
        GLOBAL const VolumeData *volume = &scene->volumes[entry];
        Stretch own = {fmax(volume->step, least_step), 0, 0};
        if (volume->side) {
            own = grid_stretch(scene, volume, &path->ray, t);
        }
        shared.length = fmin(own.length, shared.length);
        shared.most += own.most;
        shared.range += own.range;
    }
    return shared;
}

INLINE March march_over(const KernelScene *scene, const Path *path, float end, float jitter)
{
    const float start = path->ray.t_min;
    VolumeStack left = path->volumes;
    while (HAS(scene, FEATURE_VARYING_VOLUME) && left.low) {
        GLOBAL const VolumeData *volume = &scene->volumes[volumes_pop(&left)];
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

INLINE bool march_goes_on(const March *march)
{
    return march->done < 1.0f || march->to < march->end;
}

INLINE void march_to_next_stretch(const KernelScene *scene, const Path *path, March *march)
{
    const float t = march->to;
    const Stretch stretch = stretch_from(scene, path, t, march->end - march->start);
    march->from = t;
    march->to = fmin(t + fmax(stretch.length, t * 1e-6f + 1e-12f), march->end);
    march->done = 0;
    march->most = stretch.range * (march->to - t) > MOST_DOUBT ? stretch.most : 0.0f;
}

INLINE Piece march_next(const KernelScene *scene, const Path *path, March *march)
{
    if (!HAS(scene, FEATURE_VARYING_VOLUME)) {
        march->to = march->end;
    } else if (march->done >= 1.0f) {
        march_to_next_stretch(scene, path, march);
    }
    const float span = march->to - march->from;
    Piece piece = {march->from, march->to, march->from + march->jitter * fmin(span, 1e9f), 0, span};
    if (!HAS(scene, FEATURE_VARYING_VOLUME) || march->most == 0.0f) {
        march->done = 1;
        return piece;
    }
    const float spacing = 1.0f / clamp(LUMP_MARGIN * march->most * span, 1.0f, MOST_LUMPS);
    piece.start += march->done * span;
    march->done -= spacing * fast_log(1.0f - random_next_float(&march->random));
    piece.end = march->from + fmin(march->done, 1.0f) * span;
    piece.probe = march->done < 1.0f ? piece.end : -1.0f;
    piece.most = march->most;
    piece.reach = spacing * span;
    return piece;
}

INLINE bool is_lump(const KernelScene *scene, Piece piece)
{
    return HAS(scene, FEATURE_VARYING_VOLUME) && piece.most > 0.0f;
}

INLINE float lump_length(float extinction, float reach)
{
    const float stopped = fmin(extinction * reach, 0.999999f);
    return stopped > 1e-3f ? fast_divide(-fast_log(1.0f - stopped), extinction) : reach;
}

/* For each channel, the length of uniform medium that acts as the piece does. A lump lets through
 * one minus its optical depth. */
INLINE float3 piece_lengths(const KernelScene *scene, Piece piece, float3 extinction)
{
    if (!is_lump(scene, piece)) {
        return splat3(piece.reach);
    }
    return vec3(lump_length(extinction.x, piece.reach), lump_length(extinction.y, piece.reach),
                lump_length(extinction.z, piece.reach));
}

#endif
