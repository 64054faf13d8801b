/* Takes a flight through volumes that need their shaders. It stops whenever it needs an answer, so
 * that a GPU thread can take another ray between two measurements.
 *
 * The volumes without a grid add up to a slab. Each one that has a grid has tentative collisions of
 * its own, at which only its shader runs (Kutz et al. 2017, "Spectral and Decomposition Tracking
 * for Rendering Heterogeneous Volumes"). */
#ifndef CLEAVE_KERNEL_VOLUME_FLIGHT_MARCH_H
#define CLEAVE_KERNEL_VOLUME_FLIGHT_MARCH_H

#include "kernel/volume/free_flight.h"
#include "kernel/volume/lookahead.h"

typedef struct FlightMarch {
    FreeFlight flight;
    March march;
    Collision collision; /* The latest, whose `t` is how far the flight has got. */
    Medium slab;
    float slab_end, slab_probe;
    uint measured; /* The entries of the path's stack that the slab is past asking. */
} FlightMarch;

/* A scene's volumes that vary all have grids, or none has. */
INLINE bool is_ray_marched(const KernelScene *scene)
{
    return HAS(scene, FEATURE_HETEROGENEOUS_VOLUME) &&
           scene->params->integrator.volume_ray_marching;
}

INLINE void begin_slab(const KernelScene *scene, const Path *path, FlightMarch *walk)
{
    walk->slab = constant_medium(scene, path);
    walk->slab_end = walk->march.end;
    walk->slab_probe = -1;
    walk->measured = 0;
    for (VolumeStack left = path->volumes;
         HAS(scene, FEATURE_VOLUME_SLABS) && in_volume(scene, left);) {
        GLOBAL const VolumeData *volume = &scene->volumes[volume_stack_pop(scene, &left)];
        if (!volume_is_constant(scene, volume) && !volume_has_grid(scene, volume)) {
            float end = slab_end(scene, volume, walk->march, walk->collision.t);
            if (is_ray_marched(scene) && walk->collision.t == walk->march.start &&
                volume->step < RAY_UNLIMITED) {
                /* As in Cycles, the first step is cut short, so that the rest form no bands. */
                const float part = 1.0f - random_next_float(&walk->march.random);
                end = fmax(mix(walk->march.start, end, part), walk->march.start * 1.000001f);
            }
            walk->slab_end = fmin(end, walk->slab_end);
            walk->slab_probe = slab_probe(walk->march, walk->collision.t, walk->slab_end);
        }
    }
}

INLINE FlightMarch flight_march_begin(const KernelScene *scene, const Path *path, FreeFlight flight,
                                      March march)
{
    FlightMarch walk = {.flight = flight, .march = march, .collision = {.t = march.start}};
    begin_slab(scene, path, &walk);
    return walk;
}

/* The next volume that the slab must measure, or 0. */
INLINE uint next_slab_volume(const KernelScene *scene, const Path *path, FlightMarch *walk)
{
    while (HAS(scene, FEATURE_VOLUME_SLABS) && walk->slab_probe >= 0.0f &&
           volume_stack_at(scene, path->volumes, walk->measured)) {
        const uint entry = volume_stack_at(scene, path->volumes, walk->measured++);
        GLOBAL const VolumeData *volume = &scene->volumes[entry];
        if (!volume_is_constant(scene, volume) && !volume_has_grid(scene, volume) &&
            volume_is_visible(scene, volume, path->ray.flags)) {
            return entry;
        }
    }
    return 0;
}

/* Finds the first collision in the rest of the slab, and gives its volume or 0. A Poisson process
 * has no memory, so each volume's search starts afresh. */
INLINE uint find_collision(const KernelScene *scene, const Path *path, FlightMarch *walk)
{
    const float t = walk->collision.t;
    const Collision none = {walk->slab_end, 0, 0, false};
    walk->collision = none;
    uint nearest = 0;
    for (VolumeStack left = path->volumes;
         HAS(scene, FEATURE_HETEROGENEOUS_VOLUME) && in_volume(scene, left);) {
        const uint entry = volume_stack_pop(scene, &left);
        GLOBAL const VolumeData *volume = &scene->volumes[entry];
        if (volume_has_grid(scene, volume) && volume_is_visible(scene, volume, path->ray.flags)) {
            float depth = 0;
            const Collision found = next_collision(scene, entry, &path->ray, &walk->march, t,
                                                   walk->collision.t, false, &depth, 0);
            if (found.reach > 0.0f) {
                walk->collision = found;
                nearest = entry;
            }
        }
    }
    return nearest;
}

/* Plays Russian roulette on a flight that has little light left. */
INLINE bool flight_goes_on(const KernelScene *scene, FlightMarch *walk)
{
    FreeFlight *flight = &walk->flight;
    if (flight_has_stopped(flight)) {
        return false;
    }
    const float chance =
        flight_may_scatter(scene, flight) ? dot(flight->odds, flight->survival) : 1.0f;
    const float odds = fast_divide(max3(flight->transmittance), ROULETTE_TRANSMITTANCE * chance);
    if (odds < 1.0f) {
        flight->transmittance *=
            random_next_float(&walk->march.random) < odds ? fast_divide(1.0f, odds) : 0.0f;
    }
    return max3(flight->transmittance) > OPAQUE_TRANSMITTANCE;
}

/* Goes on to the next place that must be measured. */
INLINE VolumeProbe flight_advance(const KernelScene *scene, const Path *path, FlightMarch *walk)
{
    VolumeProbe probe = volume_probe(0, 0);
    while (!probe.entry && walk->collision.t < walk->march.end && flight_goes_on(scene, walk)) {
        if (HAS(scene, FEATURE_VOLUME_SLABS) && walk->collision.t >= walk->slab_end) {
            begin_slab(scene, path, walk);
        }
        probe = volume_probe(next_slab_volume(scene, path, walk), walk->slab_probe);
        if (!probe.entry) {
            const float t = walk->collision.t;
            probe.entry = find_collision(scene, path, walk);
            probe.t = walk->collision.t;
            flight_cross_slab(scene, &walk->flight, walk->slab, t, probe.t,
                              is_ray_marched(scene) ? walk->slab_probe : -1.0f);
        }
    }
    return probe;
}

INLINE void flight_apply(const KernelScene *scene, FlightMarch *walk, Medium medium)
{
    if (!HAS(scene, FEATURE_VOLUME_SLABS) || walk->collision.reach > 0.0f) {
        flight_cross_collision(scene, &walk->flight, medium, walk->collision);
    } else {
        walk->slab.extinction += medium.extinction;
        walk->slab.scattering += medium.scattering;
        walk->slab.emission += medium.emission;
    }
}

/* A whole flight whose slab needs no measuring. Each collision is measured only once the next is
 * found. */
INLINE void fly_looking_ahead(const KernelScene *scene, const Path *path, FlightMarch *walk)
{
    uint entry = find_collision(scene, path, walk);
    prefetch_medium(scene, &path->ray, volume_probe(entry, walk->collision.t));
    for (float t = walk->march.start; t < walk->march.end && flight_goes_on(scene, walk);) {
        const Collision collision = walk->collision;
        const VolumeProbe probe = volume_probe(entry, collision.t);
        flight_cross_slab(scene, &walk->flight, walk->slab, t, collision.t, -1.0f);
        t = collision.t;
        if (probe.entry) {
            entry = find_collision(scene, path, walk);
            prefetch_medium(scene, &path->ray, volume_probe(entry, walk->collision.t));
            flight_cross_collision(scene, &walk->flight, medium_at(scene, path, probe), collision);
        }
    }
}

#endif
