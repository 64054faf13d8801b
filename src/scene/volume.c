/* Adds grids to a volume, and keeps its box around them. */
#include "scene/volume.h"

#include "voxel/survey.h"

#include <string.h>

enum { BOX_VERTICES = 8, BOX_FACES = 6 };

unsigned grid_velocity_axes(const Grid *grid)
{
    static const char *const parts[] = {"velocity_x", "velocity_y", "velocity_z"};
    for (unsigned axis = 0; axis < 3; axis++) {
        if (grid->header.components == 1 && strcmp(grid->name, parts[axis]) == 0) {
            return 1U << axis;
        }
    }
    return grid->header.components == 3 && strcmp(grid->name, "velocity") == 0 ? 7 : 0;
}

const Grid *volume_find_grid(const VoxelVolume *volume, const char *name)
{
    for (size_t i = 0; i < volume->grids.count; i++) {
        if (strcmp(volume->grids.items[i].name, name) == 0) {
            return &volume->grids.items[i];
        }
    }
    return NULL;
}

/* Raises `reach` to how far the grid's velocities carry anything while the shutter is open. */
static bool add_reach(const VoxelVolume *volume, const Grid *grid, Vec3 *reach, Error *error)
{
    const unsigned axes = volume->velocity_scale != 0 ? grid_velocity_axes(grid) : 0;
    float peaks[GRID_MAX_COMPONENTS] = {0};
    if (axes && !grid_peaks(grid, peaks, error)) {
        return false;
    }
    const Vec3 speed = {axes & 1 ? peaks[0] : 0, axes & 2 ? peaks[axes == 7] : 0,
                        axes & 4 ? peaks[axes == 7 ? 2 : 0] : 0};
    const float time = fmaxf(fabsf(volume->velocity_time), fabsf(1 - volume->velocity_time));
    *reach = vec3_max(*reach, vec3_scale(speed, fabsf(volume->velocity_scale) * time));
    return true;
}

/* The box is turned as the first grid is. Its space is never mirrored, so its faces point out. */
static Transform box_to_object(const VoxelVolume *volume)
{
    for (size_t i = 0; i < volume->grids.count; i++) {
        const GridHeader *header = &volume->grids.items[i].header;
        if (!grid_is_empty(header)) {
            const Transform map = grid_to_object(header, header->low);
            const Transform mirror = transform_scaling((Vec3){-1, 1, 1});
            return transform_determinant(&map) < 0 ? transform_multiply(&map, &mirror) : map;
        }
    }
    return transform_identity();
}

static Bounds box_bounds(const VoxelVolume *volume, float margin, Transform to_box)
{
    Bounds box = bounds_empty();
    for (size_t i = 0; i < volume->grids.count; i++) {
        box = bounds_merge(box, grid_bounds(&volume->grids.items[i].header, margin, &to_box));
    }
    if (bounds_are_empty(box)) {
        return box;
    }
    to_box.m[0][3] = to_box.m[1][3] = to_box.m[2][3] = 0;
    const Bounds carried = {vec3_scale(volume->reach, -1), volume->reach};
    /* One stray velocity must not make the box mostly empty. */
    const Vec3 reach = vec3_min(transform_bounds(&to_box, carried).high,
                                vec3_scale(vec3_subtract(box.high, box.low), 0.5f));
    return (Bounds){vec3_subtract(box.low, reach), vec3_add(box.high, reach)};
}

static void fit_box(const Scene *scene, Geometry *geometry)
{
    static const uint32_t corners[4 * BOX_FACES] = {0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4,
                                                    2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6};
    const VoxelVolume *volume = &geometry->volume;
    const Shader *shader = &scene->shaders.items[geometry->shaders.items[0]];
    const float margin = shader->volume_interpolation_method == VOXELS_CUBIC ? 2 : 1;
    const Transform to_object = box_to_object(volume);
    const Bounds box = box_bounds(volume, margin, transform_inverse(&to_object));
    const size_t present = !bounds_are_empty(box);
    geometry->positions.count = present * 3 * BOX_VERTICES;
    geometry->face_sizes.count = present * BOX_FACES;
    geometry->corners.count = present * COUNT_OF(corners);
    for (size_t i = 0; i < present * BOX_VERTICES; i++) {
        const Vec3 vertex = transform_point(&to_object, (Vec3){i & 1 ? box.high.x : box.low.x,
                                                               i & 2 ? box.high.y : box.low.y,
                                                               i & 4 ? box.high.z : box.low.z});
        memcpy(geometry->positions.items + 3 * i, &vertex, sizeof vertex);
    }
    for (size_t i = 0; i < geometry->corners.count; i++) {
        geometry->face_sizes.items[i / 4] = 4;
        geometry->corners.items[i] = corners[i];
    }
}

void volume_remove_grid(const Scene *scene, Geometry *geometry, size_t index)
{
    GridArray *grids = &geometry->volume.grids;
    grid_release(&grids->items[index]);
    grids->items[index] = grids->items[--grids->count];
    fit_box(scene, geometry);
}

bool volume_add_grid(const Scene *scene, Geometry *geometry, Grid *grid, Error *error)
{
    VoxelVolume *volume = &geometry->volume;
    Grid *place = (Grid *)volume_find_grid(volume, grid->name);
    Vec3 reach = volume->reach;
    const bool ok =
        (place || volume->grids.count < MAX_GRIDS ||
         FAIL(error, CLEAVE_ERROR_INPUT, "a volume has at most %d grids", MAX_GRIDS)) &&
        (volume->clipping == 0 || grid_clip(grid, volume->clipping, error)) &&
        add_reach(volume, grid, &reach, error) &&
        array_reserve(ARRAY_PARTS(&geometry->positions), 3 * (size_t)BOX_VERTICES, error) &&
        array_reserve(ARRAY_PARTS(&geometry->face_sizes), BOX_FACES, error) &&
        array_reserve(ARRAY_PARTS(&geometry->corners), 4 * (size_t)BOX_FACES, error) &&
        (place || ARRAY_PUSH(&volume->grids, *grid, error));
    if (!ok) {
        grid_release(grid);
        return false;
    }
    if (place) {
        grid_release(place);
        *place = *grid;
    }
    *grid = (Grid){0};
    volume->reach = reach;
    fit_box(scene, geometry);
    return true;
}
