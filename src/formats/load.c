/* Chooses the reader of a scene file. */
#include <cleave/scene.h>

#include "base/sized.h"
#include "formats/assimp/assimp.h"
#include "formats/gltf/gltf.h"
#include "formats/mesh/readers.h"
#include "formats/path.h"
#include "formats/volume/volume.h"
#include "formats/xml/xml.h"

static const struct {
    const char *extension;
    ModelReader read;
} model_formats[] = {{".gltf", gltf_read},    {".glb", gltf_read}, {".obj", obj_read},
                     {".ply", ply_read},      {".stl", stl_read},  {".fbx", assimp_read},
                     {".vdb", vdb_model_read}};

/* A file with any other extension is Cycles' XML. */
static bool read_file(const char *path, const cleave_load_options *options, Scene *scene,
                      Error *error)
{
    const Log log = {options->log, options->log_user, options->strict};
    for (size_t i = 0; i < COUNT_OF(model_formats); i++) {
        if (path_has_extension(path, model_formats[i].extension)) {
            /* Whatever $OCIO says, a model's colours are those of Rec. 709. */
            scene->film.working_space = string_copy("lin_rec709_scene", error);
            return scene->film.working_space &&
                   model_read(model_formats[i].read, path, options, &log, scene, error);
        }
    }
    if (options->camera) {
        return FAIL(error, CLEAVE_ERROR_INPUT,
                    "%s: Cycles' XML has one camera, so \"%s\" cannot be chosen", path,
                    options->camera);
    }
    return xml_read(path, scene, &log, error);
}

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
    Scene *scene = scene_create(error);
    if (scene && !read_file(path, &known, scene, error)) {
        scene_destroy(scene);
        return NULL;
    }
    return scene;
}

bool cleave_scene_update(cleave_scene *scene, const char *path, const cleave_load_options *options,
                         cleave_error *error)
{
    if (!scene || !path) {
        return FAIL(error, CLEAVE_ERROR_ARGUMENT, "the scene or the update's path is NULL");
    }
    cleave_load_options known = {0};
    if (!sized_read(&known, sizeof known, options, error)) {
        return false;
    }
    const Log log = {known.log, known.log_user, known.strict};
    return xml_update(path, scene, &log, error);
}
