/* The <include> element, which instances a file that holds only one geometry. */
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
static bool include_file(XmlReader *reader, const char *path, const char *key,
                         const XmlScope *scope)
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

bool read_include(XmlReader *reader, XmlElement *element, XmlScope *scope)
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
