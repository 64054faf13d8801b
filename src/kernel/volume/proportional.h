/* Tracks a cloud without its shader: a grey medium that is a voxel grid times a constant.
 *
 * A large grid is far out of a CPU's cache, so waiting for voxels is most of the work. Where the
 * tentative collisions lie does not depend on them, so several are placed first and their voxels
 * are asked for together. The cells' least extinctions often end a ray before any is read. */
#ifndef CLEAVE_KERNEL_VOLUME_PROPORTIONAL_H
#define CLEAVE_KERNEL_VOLUME_PROPORTIONAL_H

#include "kernel/geometry/voxels.h"
#include "kernel/volume/march.h"

enum { FLIGHT_BATCH = 3, SHADOW_BATCH = 8 };

/* Where there is anything to measure, collisions are at least this many across the grid. */
#define LEAST_COLLISIONS_PER_SIDE 8.0f

typedef struct Tracker {
    GLOBAL const VolumeData *volume;
    GridRay scaled;
    float3 origin, direction; /* In the voxels' indices. */
    float least_rate, most_rate;
    float t, end;
    float gap; /* To the next collision, in mean spacings. */
    uint random;
    float leave, rate, control; /* Of the cell that it is in. */
    float depth;                /* Of the controls so far. */
} Tracker;

typedef struct Tentative {
    float t, reach, control;
    VoxelPlace voxel;
} Tentative;

/* The volume that a path is in, if there is only one and it can be tracked here; else 0. A GPU has
 * other rays to run while it waits. */
INLINE uint lone_proportional_volume(const KernelScene *scene, const Path *path)
{
    if (!IS_NATIVE || !HAS(scene, FEATURE_VOXELS)) {
        return 0;
    }
    VolumeStack rest = path->volumes;
    const uint entry = volume_stack_pop(scene, &rest);
    GLOBAL const VolumeData *volume = &scene->volumes[entry];
    const bool is_lone = (volume->flags & VOLUME_PROPORTIONAL) && !in_volume(scene, rest);
    return is_lone && volume_is_visible(scene, volume, path->ray.flags) ? entry : 0;
}

ALWAYS_INLINE Tracker tracker_begin(const KernelScene *scene, uint entry, const Ray *ray,
                                    March march)
{
    GLOBAL const VolumeData *volume = &scene->volumes[entry];
    const Affine to_object = object_to_local(scene, volume->object, ray->time);
    const Affine to_index = LOAD_AFFINE(voxel_header(scene, volume->voxels)->to_index);
    Tracker tracker = {.volume = volume,
                       .scaled = grid_ray(scene, volume, ray),
                       .origin = affine_point(to_index, affine_point(to_object, ray->origin)),
                       .direction =
                           affine_direction(to_index, affine_direction(to_object, ray->direction)),
                       .t = march.start,
                       .end = march.end,
                       .random = march.random,
                       .leave = march.start};
    const float cell_rate = fast_divide(1.0f, cell_length_along(&tracker.scaled, &march));
    tracker.least_rate = cell_rate * fast_divide(LEAST_COLLISIONS_PER_SIDE, volume->side);
    tracker.most_rate = cell_rate * MAX_COLLISIONS;
    tracker.gap = -fast_log(1.0f - random_next_float(&tracker.random));
    return tracker;
}

/* Goes on to the next collision; false at the end, or once `depth` has passed `limit`. With
 * `residual`, collisions stand only for what the control leaves. */
ALWAYS_INLINE bool tracker_next(const KernelScene *scene, Tracker *tracker, bool residual,
                                float limit, Tentative *found)
{
    while (tracker->gap >= (tracker->leave - tracker->t) * tracker->rate) {
        tracker->gap -= (tracker->leave - tracker->t) * tracker->rate;
        tracker->depth += (tracker->leave - tracker->t) * tracker->control;
        tracker->t = tracker->leave;
        if (!(tracker->t < tracker->end) || (residual && tracker->depth > limit)) {
            return false;
        }
        const GridSegment cell = grid_segment(scene, tracker->volume, &tracker->scaled, tracker->t);
        const float rate = MAJORANT_MARGIN * (residual ? cell.residual : cell.majorant);
        tracker->leave = fmin(fmax(cell.end, tracker->t * 1.000001f + 1e-12f), tracker->end);
        tracker->rate = rate > 0.0f ? fmin(fmax(rate, tracker->least_rate), tracker->most_rate) : 0;
        tracker->control = cell.control;
    }
    found->reach = fast_divide(1.0f, tracker->rate);
    found->control = tracker->control;
    tracker->depth += tracker->gap * found->reach * tracker->control;
    found->t = tracker->t = fmin(tracker->t + tracker->gap * found->reach, tracker->leave);
    tracker->gap = -fast_log(1.0f - random_next_float(&tracker->random));
    return true;
}

ALWAYS_INLINE void request_voxels(const KernelScene *scene, Tracker *tracker, Tentative *batch,
                                  uint count)
{
    const uint grid = tracker->volume->voxels;
    for (uint i = 0; i < count; i++) {
        tracker->random = hash_mix(tracker->random + 1);
        batch[i].voxel =
            choose_place(scene, grid, tracker->origin + tracker->direction * batch[i].t,
                         tracker->volume->flags & VOLUME_CUBIC, tracker->random);
        prefetch_voxel(scene, grid, batch[i].voxel);
    }
}

ALWAYS_INLINE float tentative_extinction(const KernelScene *scene, const Tracker *tracker,
                                         const Tentative *collision)
{
    const VoxelPlace voxel = collision->voxel;
    return tracker->volume->unit_extinction *
           fmax(voxel_value(scene, tracker->volume->voxels, voxel.entry, voxel.slot).x, 0.0f);
}

/* Where the chance of getting so far falls under `threshold`; negative if it never does. */
NOINLINE float proportional_flight(const KernelScene *scene, uint entry, const Ray *ray,
                                   March march, float threshold)
{
    Tracker tracker = tracker_begin(scene, entry, ray, march);
    float survival = 1;
    for (bool goes_on = true; goes_on;) {
        Tentative batch[FLIGHT_BATCH];
        uint count = 0;
        float at_best = survival;
        while (count < FLIGHT_BATCH && at_best >= threshold &&
               (goes_on = tracker_next(scene, &tracker, false, 0, &batch[count]))) {
            at_best *= fmax(1.0f - batch[count].control * batch[count].reach, 0.0f);
            count++;
        }
        const uint doubtful = count - (at_best < threshold);
        request_voxels(scene, &tracker, batch, doubtful);
        for (uint i = 0; i < doubtful; i++) {
            survival *= 1.0f - tentative_extinction(scene, &tracker, &batch[i]) * batch[i].reach;
            if (survival < threshold) {
                return batch[i].t;
            }
        }
        if (doubtful < count) {
            return batch[doubtful].t;
        }
    }
    return -1;
}

/* Zero once it is under `cutoff`. */
NOINLINE float proportional_transmittance(const KernelScene *scene, uint entry, const Ray *ray,
                                          March march, float cutoff)
{
    Tracker tracker = tracker_begin(scene, entry, ray, march);
    float ratio = 1;
    float limit = -fast_log(cutoff);
    for (bool goes_on = true; goes_on;) {
        Tentative batch[SHADOW_BATCH];
        uint count = 0;
        while (count < SHADOW_BATCH &&
               (goes_on = tracker_next(scene, &tracker, true, limit, &batch[count]))) {
            count++;
        }
        if (tracker.depth > limit) {
            return 0;
        }
        request_voxels(scene, &tracker, batch, count);
        for (uint i = 0; i < count; i++) {
            const float left = tentative_extinction(scene, &tracker, &batch[i]) - batch[i].control;
            ratio *= clamp(1.0f - left * batch[i].reach, 0.0f, 1.0f);
        }
        limit = ratio > cutoff ? fast_log(fast_divide(ratio, cutoff)) : -1.0f;
        if (tracker.depth > limit) {
            return 0;
        }
    }
    return ratio * fast_exp(-tracker.depth);
}

#endif
