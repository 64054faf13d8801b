/* Takes the place of all that uses Assimp, in a build without it. */
#include "formats/assimp/assimp.h"
#include "formats/gltf/document.h"

#define REASON "reading it needs Assimp, and Cleave was built without that"

bool assimp_read(Model *model, Scene *scene, Error *error)
{
    (void)scene;
    return FAIL(error, CLEAVE_ERROR_UNSUPPORTED, "%s: " REASON, model->path);
}

void draco_decode(Document *document, const json_t *primitive, const json_t *json)
{
    (void)primitive;
    document_blame(document, json, NULL, &(Error){CLEAVE_ERROR_UNSUPPORTED, REASON});
}
