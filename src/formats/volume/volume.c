/* Makes volumes of .vdb files, and their default shader. */
#include "formats/volume/volume.h"

#include "voxel/vdb.h"

size_t build_principled_volume(GraphBuilder *builder)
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
