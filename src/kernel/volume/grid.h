/* The grid over a volume that varies, which tells a ray how carefully to step. Its outermost cells
 * go on for ever. */
#ifndef CLEAVE_KERNEL_VOLUME_GRID_H
#define CLEAVE_KERNEL_VOLUME_GRID_H

#include "kernel/geometry/object.h"
#include "kernel/ray.h"

/* The part of a ray that lies in one cell, or in a block of cells that are all alike. */
typedef struct MajorantSegment {
    float length;
    float majorant, range; /* Of the extinction. */
} MajorantSegment;

/* From cells, counted from the grid's centre, to the grid's scaled lengths. */
INLINE float3 grid_offset(GLOBAL const VolumeData *volume, float3 cells)
{
    return volume->object == NONE ? copysign(exp2(fabs(cells)) - 1.0f, cells) : cells;
}

INLINE float3 grid_cells(GLOBAL const VolumeData *volume, float3 offset)
{
    return volume->object == NONE ? copysign(log2(fabs(offset) + 1.0f), offset) : offset;
}

/* In world space. `cells` counts from the grid's corner. */
INLINE float3 grid_position(const KernelScene *scene, GLOBAL const VolumeData *volume, float3 cells,
                            float time)
{
    const float3 own =
        LOAD3(volume->center) +
        grid_offset(volume, cells - 0.5f * (float)volume->side) / LOAD3(volume->scale);
    return volume->object == NONE ? own
                                  : affine_point(object_to_world(scene, volume->object, time), own);
}

INLINE float distance_to_wall(float gap, float speed, float wall, float side)
{
    return wall > 0.0f && wall < side && speed != 0.0f ? fast_divide(gap, speed) : RAY_UNLIMITED;
}

/* The segment that starts at `t`, for a volume that has a grid. */
INLINE MajorantSegment grid_segment(const KernelScene *scene, GLOBAL const VolumeData *volume,
                                    const Ray *ray, float t)
{
    float3 origin = ray->origin;
    float3 direction = ray->direction;
    if (volume->object != NONE) {
        const Affine to_object = object_to_local(scene, volume->object, ray->time);
        origin = affine_point(to_object, origin);
        direction = affine_direction(to_object, direction);
    }
    const float side = (float)volume->side;
    const float3 speed = direction * LOAD3(volume->scale);
    const float3 offset = (origin - LOAD3(volume->center)) * LOAD3(volume->scale) + speed * t;
    const float3 heading = copysign(splat3(1), speed);
    /* Looking a little ahead keeps a ray that stands on a wall from the cell behind it. */
    const float3 index = clamp(floor(grid_cells(volume, offset) + heading * 0.002f + 0.5f * side),
                               0.0f, side - 1.0f);
    const VolumeCell cell =
        scene->volume_cells[volume->cells + (uint)(index.x + side * (index.y + side * index.z))];
    const float3 wall = index + 0.5f + heading * (0.5f + fmax(-cell.range, 0.0f));
    const float3 gap = grid_offset(volume, wall - 0.5f * side) - offset;
    const MajorantSegment segment = {min3(vec3(distance_to_wall(gap.x, speed.x, wall.x, side),
                                               distance_to_wall(gap.y, speed.y, wall.y, side),
                                               distance_to_wall(gap.z, speed.z, wall.z, side))),
                                     cell.majorant, fmax(cell.range, 0.0f)};
    return segment;
}

#endif
