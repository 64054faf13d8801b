/* Stands in for Draco decoding in a build without that library. */
#include "formats/gltf/document.h"

void draco_decode(GltfDocument *document, const json_t *primitive, const json_t *json)
{
    (void)primitive;
    document_blame(document, json, NULL,
                   &(Error){CLEAVE_ERROR_UNSUPPORTED, "Cleave was built without Draco"});
}
