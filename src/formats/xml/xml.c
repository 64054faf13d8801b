/* Whole files: the scene's own, and those that it includes. */
#include "formats/path.h"
#include "formats/xml/reader.h"

/* Subdivision and true displacement depend on where a mesh stands, so each use needs its own. */
static bool can_be_shared(const Scene *scene, const Geometry *geometry)
{
    for (size_t i = 0; i < geometry->shaders.count; i++) {
        if (scene->shaders.items[geometry->shaders.items[i]].displacement_method != DISPLACE_BUMP) {
            return false;
        }
    }
    return geometry->subdivision == SUBDIVISION_NONE;
}

/* A file that holds one geometry and nothing else is read once for each state, and instanced. */
static bool include_file(Reader *reader, const char *path, const char *key, const Scope *scope)
{
    const Scene *scene = reader->scene;
    size_t geometry = scene->geometries.count;
    if (name_map_find(&reader->included, key, &geometry)) {
        return place_geometry(reader, scope, geometry);
    }
    const size_t other_elements = reader->other_elements;
    if (!read_document(reader, path, scope)) {
        return false;
    }
    const bool is_instance = reader->other_elements == other_elements &&
                             scene->geometries.count == geometry + 1 &&
                             can_be_shared(scene, &scene->geometries.items[geometry]);
    return !is_instance || name_map_set(&reader->included, key, geometry, reader->error);
}

bool read_include(Reader *reader, Element *element, Scope *scope)
{
    const char *name = element_require(reader, element, "src");
    char *path = name ? path_resolve(reader->path, name, reader->error) : NULL;
    char *key =
        path ? string_format(reader->error, "%u %d %s", scope->shader, scope->smooth, path) : NULL;
    const bool ok = key && include_file(reader, path, key, scope);
    memory_free(key);
    memory_free(path);
    return ok;
}

static bool read_scene(const char *path, Scene *scene, Scene *earlier, const Log *log, Error *error)
{
    Reader reader = {.scene = scene, .log = log, .error = error, .earlier = earlier};
    const Scope scope = {.transform = transform_identity(),
                         .shader = SHADER_DEFAULT_SURFACE,
                         .object = -1,
                         .dicing_rate = 1};
    bool ok = true;
    for (size_t i = 0; ok && i < BUILT_IN_SHADERS; i++) {
        ok = name_map_set(&reader.shaders, scene->shaders.items[i].name, i, error);
    }
    ok = ok && read_document(&reader, path, &scope) && mark_element(&reader);
    ok = earlier ? update_finish(&reader, path, ok) : ok;

    NameMap *const maps[] = {&reader.shaders, &reader.objects,  &reader.geometries, &reader.images,
                             &reader.nodes,   &reader.warnings, &reader.included};
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        name_map_release(maps[i]);
    }
    ARRAY_FREE(&reader.scopes);
    return ok;
}

bool xml_read(const char *path, Scene *scene, const Log *log, Error *error)
{
    return read_scene(path, scene, NULL, log, error);
}

bool xml_update(const char *path, Scene *scene, const Log *log, Error *error)
{
    Scene *next = scene_create(error);
    const bool ok = next && read_scene(path, next, scene, log, error);
    scene_destroy(next);
    return ok;
}
