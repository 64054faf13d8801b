/* The grid over a volume that varies, which tells a ray how often to measure it. Its outermost
 * cells go on for ever. */
#ifndef CLEAVE_KERNEL_VOLUME_GRID_H
#define CLEAVE_KERNEL_VOLUME_GRID_H

#include "kernel/geometry/object.h"
#include "kernel/ray.h"

/* A ray in a grid's scaled lengths, from its centre. */
typedef struct GridRay {
    float3 origin, direction, inverse;
} GridRay;

/* The part of a ray that lies in one cell, or in a block of cells that are all alike. */
typedef struct GridSegment {
    float length;
    float cell_length; /* How far the ray would go from one wall of the cell to the opposite one. */
    float majorant, residual, control;
} GridSegment;

INLINE bool volume_has_grid(const KernelScene *scene, GLOBAL const VolumeData *volume)
{
    return HAS(scene, FEATURE_HETEROGENEOUS_VOLUME) && volume->side;
}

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

INLINE float grid_reciprocal(float x)
{
    return fast_divide(1.0f, copysign(fmax(fabs(x), 1e-18f), x));
}

INLINE GridRay grid_ray(const KernelScene *scene, GLOBAL const VolumeData *volume, const Ray *ray)
{
    float3 origin = ray->origin;
    float3 direction = ray->direction;
    if (volume->object != NONE) {
        const Affine to_object = object_to_local(scene, volume->object, ray->time);
        origin = affine_point(to_object, origin);
        direction = affine_direction(to_object, direction);
    }
    direction *= LOAD3(volume->scale);
    const GridRay scaled = {(origin - LOAD3(volume->center)) * LOAD3(volume->scale), direction,
                            vec3(grid_reciprocal(direction.x), grid_reciprocal(direction.y),
                                 grid_reciprocal(direction.z))};
    return scaled;
}

/* The least of three distances to walls, which count from the grid's centre. The grid's own outer
 * walls are never met. */
INLINE float nearest_wall(float3 distance, float3 wall, float half_side)
{
    return min3(vec3(fabs(wall.x) < half_side ? distance.x : RAY_UNLIMITED,
                     fabs(wall.y) < half_side ? distance.y : RAY_UNLIMITED,
                     fabs(wall.z) < half_side ? distance.z : RAY_UNLIMITED));
}

/* The segment that starts at `t`. */
INLINE GridSegment grid_segment(const KernelScene *scene, GLOBAL const VolumeData *volume,
                                GridRay ray, float t)
{
    const float side = (float)volume->side;
    const float3 offset = ray.origin + ray.direction * t;
    const float3 heading = copysign(splat3(1), ray.inverse);
    /* Looking a little ahead keeps a ray that stands on a wall from the cell behind it. */
    const float3 index = clamp(floor(grid_cells(volume, offset) + heading * 0.002f + 0.5f * side),
                               0.0f, side - 1.0f);
    const VolumeCell cell =
        scene->volume_cells[volume->cells + (uint)(index.x + side * (index.y + side * index.z))];
    const uint bounds = (uint)cell;
    const uint control = (uint)(cell >> 32);
    const float3 middle = index + (0.5f - 0.5f * side);
    const float3 wall = middle + heading * (0.5f + (float)(control & CELL_SKIP_MASK));
    GridSegment segment = {
        nearest_wall((grid_offset(volume, wall) - offset) * ray.inverse, wall, 0.5f * side),
        min3(fabs(ray.inverse)), as_float(bounds << 16), as_float(bounds & 0xffff0000U),
        as_float(control & ~(uint)CELL_SKIP_MASK)};
    if (volume->object == NONE) {
        segment.cell_length =
            nearest_wall(exp2(floor(fabs(middle))) * fabs(ray.inverse), wall, 0.5f * side);
    }
    return segment;
}

#endif
