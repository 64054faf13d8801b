/* The public API's functions that make volumes of voxel grids. */
#include <cleave/volume.h>

#include "base/sized.h"
#include "formats/volume/volume.h"
#include "scene/api/item.h"

#include <string.h>

/* Makes the default shader only when nothing else can fail, since a shader cannot be removed. */
static bool finish_volume(Scene *scene, Geometry *built, bool has_shader, Error *error)
{
    if (!array_reserve(ARRAY_PARTS(&scene->geometries), 1, error)) {
        return false;
    }
    if (!has_shader) {
        if (!add_default_volume_shader(scene, error)) {
            return false;
        }
        built->shaders.items[0] = (uint32_t)scene->shaders.count - 1;
        scene->revisions[PART_SHADERS]++;
    }
    scene->revisions[PART_GEOMETRIES]++;
    return ARRAY_PUSH(&scene->geometries, *built, error);
}

cleave_item cleave_add_volume(cleave_scene *scene, const cleave_volume *volume, cleave_error *error)
{
    cleave_volume from;
    if (!sized_read(&from, sizeof from, volume, error)) {
        return 0;
    }
    if (!scene || from.clipping < 0 || from.step_size < 0 ||
        !isfinite(from.clipping + from.step_size + from.velocity_scale + from.velocity_delay)) {
        return MISUSE(error, "a volume needs a scene, finite numbers, and no negative clipping or "
                             "step size");
    }
    ItemRef shader = {.index = SHADER_DEFAULT_SURFACE};
    Geometry built = geometry_empty(GEOMETRY_MESH);
    built.volume = (VoxelVolume){.is_exact = from.full_precision,
                                 .is_in_world_units = from.world_units,
                                 .clipping = from.clipping,
                                 .step_size = from.step_size,
                                 .velocity_scale = from.velocity_scale,
                                 .velocity_time = 0.5f + from.velocity_delay};
    const bool ok = (!from.shader || item_unpack(scene, from.shader, KIND(PRIM_SHADER), "a shader",
                                                 &shader, error)) &&
                    ARRAY_PUSH(&built.shaders, (uint32_t)shader.index, error) &&
                    (!from.file || volume_add_file(scene, &built, from.file, NULL, error)) &&
                    finish_volume(scene, &built, from.shader, error);
    if (!ok) {
        geometry_release(&built);
    }
    return ok ? item_pack(PRIM_GEOMETRY, scene->geometries.count - 1, 0) : 0;
}

static bool copy_grid(const cleave_grid *from, Grid *grid, Error *error)
{
    const size_t components = from->components ? (size_t)from->components : 1;
    const uint32_t *size = from->resolution;
    if (from->components < 0 || components == 2 || components > GRID_MAX_COMPONENTS ||
        MAX(size[0], MAX(size[1], size[2])) > GRID_MAX_SPAN || from->leaf_count > UINT32_MAX ||
        !from->values || (from->leaf_count && !from->origins)) {
        return MISUSE(error,
                      "a grid needs a file or values, 1, 3 or 4 components, origins for its "
                      "leaves, and no side over %d",
                      GRID_MAX_SPAN);
    }
    Transform to_object = transform_identity();
    if (from->transform) {
        memcpy(&to_object, from->transform, sizeof to_object);
    }
    grid->header.components = (int32_t)components;
    memcpy(grid->header.background, from->background, components * sizeof(float));
    memcpy(grid->size, size, sizeof grid->size);
    const size_t voxels = from->leaf_count ? from->leaf_count * GRID_LEAF_VOXELS
                                           : (size_t)size[0] * size[1] * size[2];
    return ARRAY_APPEND(&grid->origins, from->origins, 3 * from->leaf_count, error) &&
           ARRAY_APPEND(&grid->values, from->values, voxels * components, error) &&
           grid_complete(grid, &to_object, error);
}

bool cleave_set_grid(cleave_scene *scene, cleave_item volume, const char *name,
                     const cleave_grid *grid, cleave_error *error)
{
    ItemRef target;
    cleave_grid from;
    if (!item_unpack(scene, volume, KIND(PRIM_GEOMETRY), "a volume", &target, error) ||
        !sized_read(&from, sizeof from, grid, error)) {
        return false;
    }
    Geometry *geometry = &scene->geometries.items[target.index];
    if (!name || geometry->kind != GEOMETRY_MESH ||
        (geometry->positions.count && !geometry->volume.grids.count)) {
        return MISUSE(error, "a grid needs a name, and geometry that cleave_add_volume made");
    }
    Grid built = {0};
    const bool ok = from.file ? volume_add_file_grid(scene, geometry, from.file,
                                                     from.source ? from.source : name, name, error)
                              : (built.name = string_copy(name, error)) &&
                                    copy_grid(&from, &built, error) &&
                                    volume_add_grid(scene, geometry, &built, error);
    grid_release(&built);
    scene->revisions[PART_GEOMETRIES] += ok;
    return ok;
}
