/* KHR_draco_mesh_compression. */
#include "formats/gltf/document.h"
#include "formats/gltf/draco_bridge.h"

/* Gives the accessor that a member names room of its own, for `count` elements of 32-bit parts. */
static Accessor *claim_accessor(GltfDocument *document, const json_t *owner, const char *key,
                                size_t count)
{
    const size_t index = get_index(document, owner, key, "accessors");
    if (!require(document, owner, key)) {
        return NULL;
    }
    Accessor *accessor = &document->accessors.items[index];
    accessor_describe(document, index, accessor);
    accessor->count = count;
    accessor->stride = 4 * (size_t)accessor->components;
    document_check(document, ARRAY_RESIZE(&accessor->data.owned, count * accessor->stride + 1,
                                          document->error));
    accessor->data.bytes = accessor->data.owned.items;
    return document->failed ? NULL : accessor;
}

static void take_attributes(GltfDocument *document, const DracoMesh *mesh, const json_t *attributes,
                            json_t *ids)
{
    for (void *at = json_object_iter(ids); at; at = json_object_iter_next(ids, at)) {
        const char *key = json_object_iter_key(at);
        const size_t id = get_size(document, ids, key, 0);
        Accessor *accessor = claim_accessor(document, attributes, key, mesh->vertex_count);
        if (!accessor) {
            return;
        }
        const float unit = accessor->normalized ? component_unit(accessor->type) : 1;
        accessor->type = COMPONENT_FLOAT;
        if (!draco_mesh_attribute(mesh, id, accessor->components, unit,
                                  (float *)accessor->data.owned.items)) {
            document_refuse(document, ids, key, "the data has no attribute %zu of %d components",
                            id, accessor->components);
        }
    }
}

void draco_decode(GltfDocument *document, const json_t *primitive, const json_t *json)
{
    const ByteSpan packed = get_view(document, json, "bufferView");
    DracoMesh mesh = {0};
    if (!document->failed && !draco_mesh_open(&mesh, packed.bytes, packed.size)) {
        document_refuse(document, json, NULL, "the data is damaged, or too large for memory");
    }
    Accessor *indices = claim_accessor(document, primitive, "indices", 3 * mesh.triangle_count);
    if (indices) {
        indices->type = COMPONENT_UINT32;
        draco_mesh_indices(&mesh, (uint32_t *)indices->data.owned.items);
    }
    take_attributes(document, &mesh, get_object(document, primitive, "attributes"),
                    (json_t *)get_object(document, json, "attributes"));
    draco_mesh_close(&mesh);
}
