/* Reads a scene, or an update to one, from its top file. */
#include "formats/xml/xml.h"

#include "formats/xml/reader.h"

static bool read_scene(const char *path, Scene *scene, Scene *earlier, const Log *log, Error *error)
{
    XmlReader reader = {.scene = scene,
                        .log = log,
                        .error = error,
                        .read_element = read_element,
                        .earlier = earlier};
    const XmlScope scope = {.transform = transform_identity(),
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
