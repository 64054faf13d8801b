/* Stands in for the reader of FBX in a build without Assimp. */
#include "formats/assimp/assimp.h"

bool assimp_read(Model *model, Scene *scene, Error *error)
{
    (void)scene;
    return FAIL(error, CLEAVE_ERROR_UNSUPPORTED,
                "%s: reading it needs Assimp, and Cleave was built without that", model->path);
}
