#include "formats/gltf/document.h"

void draco_decode(Document *document, const json_t *primitive, const json_t *json)
{
    (void)primitive;
    document_blame(document, json, NULL,
                   &(Error){CLEAVE_ERROR_UNSUPPORTED, "Cleave was built without Draco"});
}
