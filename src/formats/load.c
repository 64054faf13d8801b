/* Chooses the reader of a scene file. */
#include <cleave/scene.h>

#include "base/sized.h"
#include "formats/xml/xml.h"

cleave_scene *cleave_scene_load(const char *path, const cleave_load_options *options,
                                cleave_error *error)
{
    if (!path) {
        error_set(error, CLEAVE_ERROR_ARGUMENT, "the scene's path is NULL");
        return NULL;
    }
    cleave_load_options known = {0};
    if (!sized_read(&known, sizeof known, options, error)) {
        return NULL;
    }
    const Log log = {known.log, known.user, known.strict};
    Scene *scene = scene_create(error);
    if (scene && !xml_read(path, scene, &log, error)) {
        scene_destroy(scene);
        return NULL;
    }
    return scene;
}
