/* Stages a .vdb file that is rendered by itself: chooses its grids, and gives them a material. */
#include "formats/volume/volume.h"
#include "voxel/survey.h"

#include <string.h>
#include <strings.h>

/* The optical depth across a bare file's box at its peak density. Files have any units, and this
 * makes each look like a cloud. */
#define BARE_DEPTH 40.0f

/* The hottest voxel of a bare file, in kelvins, and the radiance of a flame that fills its box. */
#define BARE_TEMPERATURE 2400.0f
#define BARE_RADIANCE 40.0f

static bool has_scalars(const Grid *grid)
{
    return grid->header.components == 1 && !grid_is_empty(&grid->header);
}

/* In any letter case; NULL if there is none. */
static const Grid *find_named(const VoxelVolume *volume, const char *name)
{
    for (size_t i = 0; i < volume->grids.count; i++) {
        if (strcasecmp(volume->grids.items[i].name, name) == 0) {
            return &volume->grids.items[i];
        }
    }
    return NULL;
}

/* Smoke is warm without any fire, so a simulation's flame decides even where it is empty. */
static const Grid *choose_heat(const VoxelVolume *volume)
{
    const Grid *heat = find_named(volume, "flame");
    heat = heat ? heat : find_named(volume, "temperature");
    return heat && has_scalars(heat) ? heat : NULL;
}

static const Grid *choose_density(const VoxelVolume *volume, bool has_heat)
{
    const Grid *density = find_named(volume, "density");
    if (density && density->header.components == 1) {
        return has_scalars(density) ? density : NULL;
    }
    const Grid *speed = NULL; /* Such as Houdini's "vel.x", which is the last resort. */
    for (size_t i = 0; !has_heat && i < volume->grids.count; i++) {
        const Grid *grid = &volume->grids.items[i];
        if (has_scalars(grid) && strncasecmp(grid->name, "vel", 3) != 0) {
            return grid;
        }
        speed = !speed && has_scalars(grid) ? grid : speed;
    }
    return speed;
}

/* Leaves only the grids that are shown, so that the camera frames those, under the names "density"
 * and "flame". */
static bool keep_shown_grids(const Scene *scene, Geometry *geometry, Error *error)
{
    const Grid *heat = choose_heat(&geometry->volume);
    const Grid *density = choose_density(&geometry->volume, heat);
    Grid *grids = geometry->volume.grids.items;
    for (size_t i = geometry->volume.grids.count; i--;) {
        const char *name = heat && heat - grids == (ptrdiff_t)i         ? "flame"
                           : density && density - grids == (ptrdiff_t)i ? "density"
                                                                        : NULL;
        if (!name) {
            volume_remove_grid(scene, geometry, i);
            continue;
        }
        memory_free(grids[i].name);
        grids[i].name = string_copy(name, error);
        if (!grids[i].name) {
            return false;
        }
    }
    return true;
}

/* From 0 at the grid's background to `scale` at its peak, or inside a level set. */
static GraphInput build_normalised(GraphBuilder *builder, const Grid *grid, float scale)
{
    const size_t node = build_node(builder, "attribute");
    build_setting(builder, node, "attribute", grid->name);
    GraphInput value = output_of(node, "fac");
    if (grid->header.is_level_set) {
        return build_product(builder, constant(scale),
                             build_math(builder, "less_than", value, constant(0)));
    }
    float peaks[GRID_MAX_COMPONENTS] = {0};
    builder->failed = builder->failed || !grid_peaks(grid, peaks, builder->error);
    const float background = grid->header.background[0];
    const float ambient = background > 0 && background < peaks[0] ? background : 0;
    if (ambient > 0) {
        value = build_math(builder, "subtract", value, constant(ambient));
        value = build_math(builder, "maximum", value, constant(0));
    }
    const float range = peaks[0] - ambient;
    return build_product(builder, constant(range > 1e-18f ? scale / range : 0), value);
}

static void build_fire(GraphBuilder *builder, size_t volume, const Grid *heat, float size)
{
    const GraphInput level = build_normalised(builder, heat, 1);
    const size_t glow = build_node(builder, "blackbody");
    build_input(builder, glow, "temperature",
                build_product(builder, level, constant(BARE_TEMPERATURE)));
    build_input(builder, volume, "emission_color", output_of(glow, "color"));
    build_input(builder, volume, "emission_strength",
                build_product(builder, build_math(builder, "power", level, constant(4)),
                              constant(BARE_RADIANCE / size)));
}

static void build_bare_shader(GraphBuilder *builder, const VoxelVolume *volume, float size)
{
    const Grid *density = volume_find_grid(volume, "density");
    const Grid *heat = volume_find_grid(volume, "flame");
    const size_t node = build_principled_volume(builder);
    build_setting(builder, node, "density_attribute", "no:grid"); /* It is linked instead. */
    build_input(builder, node, "color", constant(heat ? 0.3f : 0.9f));
    build_input(builder, node, "density",
                density ? build_normalised(builder, density, BARE_DEPTH / size) : constant(0));
    if (heat) {
        build_fire(builder, node, heat, size);
    }
}

bool vdb_model_read(Model *model, Scene *scene, Error *error)
{
    if (model->camera) {
        return FAIL(error, CLEAVE_ERROR_INPUT, "%s: it has no camera \"%s\"", model->path,
                    model->camera);
    }
    GraphBuilder builder = build_shader(scene, "volume", error);
    Geometry *geometry = builder.failed ? NULL : scene_add_geometry(scene, GEOMETRY_MESH, error);
    Object *object = geometry ? scene_add_object(scene, error) : NULL;
    if (!object || !ARRAY_PUSH(&geometry->shaders, (uint32_t)scene->shaders.count - 1, error) ||
        !volume_add_file(scene, geometry, model->path, model->log, error) ||
        !keep_shown_grids(scene, geometry, error)) {
        return false;
    }
    object->geometry = (int32_t)scene->geometries.count - 1;
    build_bare_shader(&builder, &geometry->volume, bounds_diagonal(scene_bounds(scene)) / sqrtf(3));
    return !builder.failed &&
           (geometry->volume.grids.count ||
            log_warning(model->log, error, "%s: it has no voxel to show", model->path));
}
