/* Volumes, and their voxel grids. */
#include "formats/volume/volume.h"
#include "formats/path.h"
#include "formats/xml/reader.h"

#include <string.h>

static bool read_volume_settings(XmlReader *reader, XmlElement *element, VoxelVolume *volume)
{
    int32_t precision = 0;
    int32_t space = 0;
    volume->velocity_time = 0.5f;
    const bool ok =
        element_choice(reader, element, "precision", "half|full", &precision) &&
        element_choice(reader, element, "space", "object|world", &space) &&
        element_numbers(reader, element, "clipping", &volume->clipping, 1) &&
        element_numbers(reader, element, "step_size", &volume->step_size, 1) &&
        element_numbers(reader, element, "velocity_scale", &volume->velocity_scale, 1) &&
        element_numbers(reader, element, "velocity_time", &volume->velocity_time, 1);
    volume->is_exact = precision;
    volume->is_in_world_units = space;
    return ok && (volume->clipping >= 0 || REFUSE(reader, "clipping: it cannot be negative")) &&
           (volume->step_size >= 0 || REFUSE(reader, "step_size: it cannot be negative"));
}

static bool choose_shader(XmlReader *reader, Geometry *geometry)
{
    if (geometry->shaders.count != 1) {
        return REFUSE(reader, "shaders: a volume has one");
    }
    if (geometry->shaders.items[0] != SHADER_DEFAULT_SURFACE) {
        return true;
    }
    geometry->shaders.items[0] = (uint32_t)reader->scene->shaders.count;
    return add_default_volume_shader(reader->scene, reader->error);
}

bool read_volume(XmlReader *reader, XmlElement *element, XmlScope *scope)
{
    Geometry *geometry = declare_geometry(reader, element, scope, GEOMETRY_MESH);
    scope->content = CONTENT_GRIDS;
    if (!geometry || !choose_shader(reader, geometry) ||
        !read_volume_settings(reader, element, &geometry->volume)) {
        return false;
    }
    const char *file = element_take(element, "file");
    char *path = file ? path_resolve(reader->path, file, reader->error) : NULL;
    const bool ok = !file || (path && volume_add_file(reader->scene, geometry, path, reader->log,
                                                      reader->error));
    memory_free(path);
    return ok && place_geometry(reader, scope, scope->subject);
}

/* They are read as floats, which can be negative. */
static bool read_whole_numbers(XmlReader *reader, XmlElement *element, const char *name, float low,
                               UintArray *numbers)
{
    FloatArray floats = {0};
    bool ok = element_floats(reader, element, name, 3, &floats) &&
              ARRAY_RESIZE(numbers, floats.count, reader->error);
    for (size_t i = 0; ok && i < floats.count; i++) {
        const float number = floats.items[i];
        ok = (number >= low && number <= GRID_MAX_INDEX && number == floorf(number)) ||
             REFUSE(reader, "%s: %g is not a whole number from %.0f to %d", name, number, low,
                    GRID_MAX_INDEX);
        numbers->items[i] = ok ? (uint32_t)(int32_t)number : 0;
    }
    ARRAY_FREE(&floats);
    return ok;
}

static bool read_layout(XmlReader *reader, XmlElement *element, Grid *grid)
{
    UintArray size = {0};
    bool ok = read_whole_numbers(reader, element, "origins", -GRID_MAX_INDEX, &grid->origins) &&
              read_whole_numbers(reader, element, "size", 0, &size);
    if (ok && size.count != (element_peek(element, "origins") ? 0 : 3)) {
        ok = REFUSE(reader,
                    "a grid's values need either \"origins\" or a \"size\" of three numbers");
    }
    for (size_t i = 0; ok && i < size.count; i++) {
        grid->size[i] = size.items[i];
    }
    ARRAY_FREE(&size);
    return ok;
}

static bool read_voxels(XmlReader *reader, XmlElement *element, Grid *grid)
{
    int components = 1;
    Transform to_object = transform_identity();
    if (!element_require(reader, element, "values") ||
        !element_integer(reader, element, "components", 1, GRID_MAX_COMPONENTS, &components)) {
        return false;
    }
    grid->header.components = components;
    return (components != 2 || REFUSE(reader, "components: a grid has 1, 3 or 4")) &&
           element_numbers(reader, element, "tfm", (float *)&to_object, 12) &&
           element_numbers(reader, element, "background", grid->header.background,
                           (size_t)components) &&
           read_layout(reader, element, grid) &&
           element_floats(reader, element, "values", (size_t)components, &grid->values) &&
           grid_complete(grid, &to_object, reader->error);
}

bool read_grid(XmlReader *reader, XmlElement *element, XmlScope *scope)
{
    Geometry *geometry = &reader->scene->geometries.items[scope->subject];
    const char *name = element_require(reader, element, "name");
    const char *file = element_take(element, "file");
    if (name && file) {
        const char *source = element_take(element, "source");
        char *path = path_resolve(reader->path, file, reader->error);
        const bool ok = path && volume_add_file_grid(reader->scene, geometry, path,
                                                     source ? source : name, name, reader->error);
        memory_free(path);
        return ok;
    }
    Grid grid = {.name = name ? string_copy(name, reader->error) : NULL};
    const bool ok = grid.name && read_voxels(reader, element, &grid) &&
                    volume_add_grid(reader->scene, geometry, &grid, reader->error);
    if (!ok && name) {
        error_prefix(reader->error, "the grid \"%s\": ", name);
    }
    grid_release(&grid);
    return ok;
}
