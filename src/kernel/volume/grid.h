/* The grid over a volume that varies, which tells a ray how often to measure it. Its outermost
 * cells go on for ever. */
#ifndef CLEAVE_KERNEL_VOLUME_GRID_H
#define CLEAVE_KERNEL_VOLUME_GRID_H

#include "kernel/geometry/object.h"
#include "kernel/ray.h"

/* A ray in a grid's scaled lengths, from its centre. */
typedef struct GridRay {
    float3 origin, direction, inverse;
    float3 heading;  /* The signs of its direction. */
    uint skip_shift; /* Where a cell has the skip for them. */
} GridRay;

/* The part of a ray that lies in one cell, or in a block of cells that are all alike. */
typedef struct GridSegment {
    float end;
    float majorant, residual, control;
    float3 middle; /* Of the cell, in cells from the grid's centre. */
} GridSegment;

INLINE bool volume_has_grid(const KernelScene *scene, GLOBAL const VolumeData *volume)
{
    return HAS(scene, FEATURE_HETEROGENEOUS_VOLUME) &&
           (!HAS(scene, FEATURE_VOLUME_SLABS) || volume->side);
}

INLINE bool is_world_grid(const KernelScene *scene, GLOBAL const VolumeData *volume)
{
    return HAS(scene, FEATURE_WORLD_GRID) && volume->object == NONE;
}

/* Exact at powers of two and straight between them, as the bits of a float are. */
INLINE float3 linear_exp2(float3 x)
{
    const float3 bits = (x + 127.0f) * 0x1p23f;
    return vec3(as_float((uint)bits.x), as_float((uint)bits.y), as_float((uint)bits.z));
}

INLINE float3 linear_log2(float3 x)
{
    return vec3(as_uint(x.x), as_uint(x.y), as_uint(x.z)) * 0x1p-23f - 127.0f;
}

/* From cells, counted from the grid's centre, to the grid's scaled lengths. */
INLINE float3 grid_offset(const KernelScene *scene, GLOBAL const VolumeData *volume, float3 cells)
{
    if (is_world_grid(scene, volume)) {
        return copysign(linear_exp2(fabs(cells)) - 1.0f, cells);
    }
    return cells;
}

INLINE float3 grid_cells(const KernelScene *scene, GLOBAL const VolumeData *volume, float3 offset)
{
    if (is_world_grid(scene, volume)) {
        return copysign(linear_log2(fabs(offset) + 1.0f), offset);
    }
    return offset;
}

/* In world space. `cells` counts from the grid's corner. */
INLINE float3 grid_position(const KernelScene *scene, GLOBAL const VolumeData *volume, float3 cells,
                            float time)
{
    const float3 own =
        LOAD3(volume->center) +
        grid_offset(scene, volume, cells - 0.5f * (float)volume->side) / LOAD3(volume->scale);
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
    if (!is_world_grid(scene, volume)) {
        const Affine to_object = object_to_local(scene, volume->object, ray->time);
        origin = affine_point(to_object, origin);
        direction = affine_direction(to_object, direction);
    }
    direction *= LOAD3(volume->scale);
    const float3 inverse = vec3(grid_reciprocal(direction.x), grid_reciprocal(direction.y),
                                grid_reciprocal(direction.z));
    const uint octant = (inverse.x < 0.0f) + 2 * (inverse.y < 0.0f) + 4 * (inverse.z < 0.0f);
    const GridRay scaled = {(origin - LOAD3(volume->center)) * LOAD3(volume->scale), direction,
                            inverse, copysign(splat3(1), inverse), CELL_SKIP_BITS * octant};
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
ALWAYS_INLINE GridSegment grid_segment(const KernelScene *scene, GLOBAL const VolumeData *volume,
                                       const GridRay *ray, float t)
{
    const float side = (float)volume->side;
    const float3 offset = ray->origin + ray->direction * t;
    /* Looking a little ahead keeps a ray that stands on a wall from the cell behind it. */
    const float3 index =
        clamp(floor(grid_cells(scene, volume, offset) + (ray->heading * 0.002f + 0.5f * side)),
              0.0f, side - 1.0f);
    const VolumeCell cell =
        scene->volume_cells[volume->cells + (uint)(index.x + side * (index.y + side * index.z))];
    const bool is_uniform = (uint)cell & CELL_UNIFORM;
    const float control = fabs(as_float((uint)cell));
    const uint rest = (uint)(cell >> 32);
    const uint skip = is_uniform ? rest >> ray->skip_shift & CELL_SKIP_LIMIT : 0;
    const float3 middle = index + (0.5f - 0.5f * side);
    const float3 wall = middle + ray->heading * (0.5f + (float)skip);
    GridSegment segment = {
        t + nearest_wall((grid_offset(scene, volume, wall) - offset) * ray->inverse, wall,
                         0.5f * side),
        is_uniform ? control : as_float(rest << 16),
        is_uniform ? 0.0f : as_float(rest & 0xffff0000U), control, middle};
    if (HAS(scene, FEATURE_VOXELS)) {
        segment.majorant *= volume->cell_density;
        segment.residual *= volume->cell_density;
        segment.control *= volume->cell_density;
    }
    return segment;
}

/* How far a ray would go from one wall of a cell of the world's grid to the opposite one. */
INLINE float world_cell_length(GLOBAL const VolumeData *volume, const GridRay *ray, float3 middle)
{
    return nearest_wall(linear_exp2(floor(fabs(middle))) * fabs(ray->inverse),
                        middle + ray->heading * 0.5f, 0.5f * (float)volume->side);
}

#endif
