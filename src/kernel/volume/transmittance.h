/* How much light gets through the volumes along a ray. That is a product over the volumes, so each
 * is marched by itself. A march stops whenever it needs a shader's answer, so that a GPU thread can
 * take another ray between two measurements. */
#ifndef CLEAVE_KERNEL_VOLUME_TRANSMITTANCE_H
#define CLEAVE_KERNEL_VOLUME_TRANSMITTANCE_H

#include "kernel/volume/lookahead.h"
#include "kernel/volume/march.h"
#include "kernel/volume/proportional.h"

typedef struct Transmittance {
    March march;
    uint index;          /* In the path's stack, of the volume being marched. */
    Collision collision; /* The latest in that volume; or the end and the length of a slab. */
    float3 value;
    /* Russian roulette with one number: light is lost if `lowest` ever falls under `cutoff`. */
    float lowest, cutoff;
} Transmittance;

/* From the ray's start to `end`. */
INLINE Transmittance transmittance_begin(const KernelScene *scene, const Path *path, float end)
{
    const float4 random = path_random(scene, path, SET_AMBIENT);
    const Transmittance walk = {march_over(scene, path, end, random.x),
                                0,
                                {path->ray.t_min, 0, 0, false},
                                constant_transmittance(scene, path, end),
                                ROULETTE_TRANSMITTANCE,
                                ROULETTE_TRANSMITTANCE * (1.0f - random.y)};
    return walk;
}

INLINE bool transmittance_survives(Transmittance *walk)
{
    walk->lowest = fmin(max3(walk->value), walk->lowest);
    return walk->lowest >= walk->cutoff;
}

/* Goes on to the next place that must be measured. */
INLINE VolumeProbe transmittance_advance(const KernelScene *scene, const Path *path,
                                         Transmittance *walk)
{
    VolumeProbe probe = volume_probe(0, 0);
    uint entry = volume_stack_at(scene, path->volumes, walk->index);
    while (entry && !probe.entry && transmittance_survives(walk)) {
        GLOBAL const VolumeData *volume = &scene->volumes[entry];
        const float t = walk->collision.t;
        if (volume_is_constant(scene, volume) ||
            !volume_is_visible(scene, volume, path->ray.flags)) {
            walk->collision.reach = 0;
        } else if (volume_has_grid(scene, volume)) {
            float depth = 0;
            const float limit = fast_log(fast_divide(max3(walk->value), walk->cutoff)) + 0.01f;
            walk->collision = next_collision(scene, entry, &path->ray, &walk->march, t,
                                             walk->march.end, true, &depth, limit);
            walk->value *= fast_exp(-depth);
            probe.t = walk->collision.t;
        } else {
            const float end = slab_end(scene, volume, walk->march, t);
            const Collision slab = {end, end - t, 0, false};
            walk->collision = slab;
            probe.t = slab_probe(walk->march, t, end);
        }
        if (walk->collision.reach > 0.0f) {
            probe.entry = transmittance_survives(walk) ? entry : 0;
        } else {
            entry = volume_stack_at(scene, path->volumes, ++walk->index);
            walk->collision.t = walk->march.start;
        }
    }
    return probe;
}

INLINE void transmittance_apply(Transmittance *walk, Medium medium)
{
    walk->value *= collision_transmittance(walk->collision, medium.extinction);
}

/* Once transmittance_advance wants no more. */
INLINE float3 transmittance_result(Transmittance *walk)
{
    return walk->value * (transmittance_survives(walk)
                              ? fast_divide(ROULETTE_TRANSMITTANCE, walk->lowest)
                              : 0.0f);
}

/* Each collision is measured only once the next is found. That changes the order of the factors,
 * which the roulette allows. */
INLINE float3 transmittance_looking_ahead(const KernelScene *scene, const Path *path,
                                          Transmittance *walk)
{
    VolumeProbe probe = volume_probe(0, 0);
    do {
        const Collision collision = walk->collision;
        const VolumeProbe next = transmittance_advance(scene, path, walk);
        prefetch_medium(scene, &path->ray, next);
        if (probe.entry && transmittance_survives(walk)) {
            walk->value *=
                collision_transmittance(collision, medium_at(scene, path, probe).extinction);
        }
        probe = next;
    } while (probe.entry);
    return transmittance_result(walk);
}

NOINLINE float3 marched_transmittance(const KernelScene *scene, const Path *path, float end)
{
    Transmittance walk = transmittance_begin(scene, path, end);
    if (looks_ahead(scene)) {
        return transmittance_looking_ahead(scene, path, &walk);
    }
    for (;;) {
        const VolumeProbe probe = transmittance_advance(scene, path, &walk);
        if (!probe.entry) {
            return transmittance_result(&walk);
        }
        transmittance_apply(&walk, medium_at(scene, path, probe));
    }
}

/* What is left of light that crosses from the ray's start to `end`. */
INLINE float3 medium_transmittance(const KernelScene *scene, const Path *path, float end)
{
    if (!HAS(scene, FEATURE_VOLUME_SHADERS) || !volumes_need_shaders(scene, path->volumes)) {
        return constant_transmittance(scene, path, end);
    }
    const uint cloud = lone_proportional_volume(scene, path);
    if (cloud) {
        const Transmittance walk = transmittance_begin(scene, path, end);
        const float left =
            proportional_transmittance(scene, cloud, &path->ray, walk.march, walk.cutoff);
        return splat3(left > 0.0f ? fmax(left, ROULETTE_TRANSMITTANCE) : 0.0f);
    }
    /* Copies, so that the caller's can stay in registers. */
    const Path path_copy = *path;
    const KernelScene scene_copy = *scene;
    return marched_transmittance(IS_NATIVE ? scene : &scene_copy, &path_copy, end);
}

#endif
