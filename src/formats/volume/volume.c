/* Makes volumes of .vdb files, and stages one that is rendered by itself. */
#include "formats/volume/volume.h"

#include "formats/graph_builder.h"
#include "voxel/vdb.h"

#include <string.h>

/* The optical depth across a bare file's box at its peak density. Files have any units, and this
 * makes each look like a cloud. */
#define BARE_DEPTH 40.0f

/* The hottest voxel of a bare file, in kelvins, and the radiance of a flame that fills its box. */
#define BARE_TEMPERATURE 2400.0f
#define BARE_RADIANCE 40.0f

static size_t build_principled_volume(GraphBuilder *builder)
{
    const size_t node = build_node(builder, "principled_volume");
    build_input(builder, OUTPUT_NODE, "volume", output_of(node, "volume"));
    return node;
}

bool add_default_volume_shader(Scene *scene, Error *error)
{
    GraphBuilder builder = build_shader(scene, "default_volume", error);
    build_principled_volume(&builder);
    return !builder.failed;
}

bool volume_add_file_grid(Scene *scene, Geometry *geometry, const char *path, const char *source,
                          const char *name, Error *error)
{
    Grid grid = {.name = string_copy(name, error)};
    grid.path = grid.name ? string_copy(path, error) : NULL;
    grid.source = grid.path ? string_copy(source, error) : NULL;
    const bool ok = grid.source && grid_read_header(&grid, error) &&
                    name_map_set(&scene->sources, path, 0, error) &&
                    volume_add_grid(scene, geometry, &grid, error);
    grid_release(&grid);
    return ok;
}

typedef struct GridNames {
    ARRAY(char *) names;
    const char *path;
    const Log *log;
    Error *error;
} GridNames;

static bool note_name(void *context, const char *name, const char *type, int components)
{
    GridNames *found = context;
    if (!components) {
        return log_warning(found->log, found->error,
                           "%s: the grid \"%s\" is left out, since its type is %s", found->path,
                           name, type);
    }
    return ARRAY_PUSH(&found->names, NULL, found->error) &&
           (ARRAY_LAST(&found->names) = string_copy(name, found->error));
}

bool volume_add_file(Scene *scene, Geometry *geometry, const char *path, const Log *log,
                     Error *error)
{
    GridNames found = {.path = path, .log = log, .error = error};
    bool ok = vdb_list(path, note_name, &found, error);
    for (size_t i = 0; i < found.names.count; i++) {
        char *name = found.names.items[i];
        ok = ok && (volume_find_grid(&geometry->volume, name) ||
                    volume_add_file_grid(scene, geometry, path, name, name, error));
        memory_free(name);
    }
    ARRAY_FREE(&found.names);
    return ok;
}

static const Grid *find_scalars(const VoxelVolume *volume, const char *name)
{
    const Grid *grid = volume_find_grid(volume, name);
    return grid && grid->header.components == 1 && !grid_is_empty(&grid->header) ? grid : NULL;
}

/* The grid over its greatest value, times `scale`. A level set is 1 inside. */
static GraphInput build_normalised(GraphBuilder *builder, const Grid *grid, float scale)
{
    const size_t node = build_node(builder, "attribute");
    build_setting(builder, node, "attribute", grid->name);
    if (grid->header.is_level_set) {
        return build_product(builder, constant(scale),
                             build_math(builder, "less_than", output_of(node, "fac"), constant(0)));
    }
    float peaks[GRID_MAX_COMPONENTS] = {0};
    builder->failed = builder->failed || !grid_peaks(grid, peaks, builder->error);
    return build_product(builder, constant(peaks[0] > 1e-18f ? scale / peaks[0] : 0),
                         output_of(node, "fac"));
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

static bool build_bare_shader(GraphBuilder *builder, const VoxelVolume *volume, float size)
{
    const Grid *heat = find_scalars(volume, "flame");
    heat = heat ? heat : find_scalars(volume, "temperature");
    const Grid *density = find_scalars(volume, "density");
    for (size_t i = 0; !density && !heat && i < volume->grids.count; i++) {
        density = find_scalars(volume, volume->grids.items[i].name);
    }
    const size_t node = build_principled_volume(builder);
    build_setting(builder, node, "density_attribute", "no:grid"); /* It is linked instead. */
    build_input(builder, node, "color", constant(heat ? 0.3f : 0.9f));
    build_input(builder, node, "density",
                density ? build_normalised(builder, density, BARE_DEPTH / size) : constant(0));
    if (heat) {
        build_fire(builder, node, heat, size);
    }
    return density || heat;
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
        !volume_add_file(scene, geometry, model->path, model->log, error)) {
        return false;
    }
    object->geometry = (int32_t)scene->geometries.count - 1;
    for (size_t i = 0; i < geometry->volume.grids.count; i++) {
        Grid *grid = &geometry->volume.grids.items[i];
        if (!*grid->name && !volume_find_grid(&geometry->volume, "density")) {
            memory_free(grid->name); /* No shader can ask for a grid without a name. */
            grid->name = string_copy("density", error);
            if (!grid->name) {
                return false;
            }
        }
    }
    const float size = bounds_diagonal(scene_bounds(scene)) / sqrtf(3);
    const bool is_seen = build_bare_shader(&builder, &geometry->volume, size);
    return !builder.failed &&
           (is_seen || log_warning(model->log, error, "%s: no grid of single numbers has any voxel",
                                   model->path));
}
