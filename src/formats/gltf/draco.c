/* KHR_draco_mesh_compression. Draco has no C interface, but Assimp has one and decodes Draco.
 * It is handed a file of this one primitive, in which every attribute but the position poses as a
 * set of vertex colours: those come back as plain floats, whatever they mean. */
#include "formats/assimp/library.h"
#include "formats/gltf/document.h"

#include <string.h>

enum { MAX_CARRIED = AI_MAX_NUMBER_OF_COLOR_SETS };

typedef struct Carried {
    Accessor *accessor;
    size_t id; /* Draco's. */
} Carried;

/* The position, and then as many other attributes as one pass can carry. */
typedef struct Pass {
    Carried items[1 + MAX_CARRIED];
    size_t count;
    Accessor *indices;
} Pass;

static Accessor *claim_accessor(Document *document, const json_t *owner, const char *key)
{
    const size_t index = get_index(document, owner, key, "accessors");
    if (!require(document, owner, key)) {
        return NULL;
    }
    Accessor *accessor = &document->accessors.items[index];
    Accessor described = {0};
    if (accessor_describe(document, index, &described) && described.components > 4) {
        document_refuse(document, owner, key, "a matrix cannot be compressed");
    }
    ARRAY_FREE(&accessor->data.owned);
    *accessor = described;
    return accessor;
}

static void write_json(FILE *stream, const Pass *pass, size_t packed_size)
{
    static const char *const shapes[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    fprintf(
        stream,
        "{\"asset\":{\"version\":\"2.0\"},\"extensionsUsed\":[\"KHR_draco_mesh_compression\"],"
        "\"scene\":0,\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],"
        "\"buffers\":[{\"byteLength\":%zu}],\"bufferViews\":[{\"buffer\":0,\"byteLength\":%zu}],"
        "\"accessors\":[",
        packed_size, packed_size);
    for (size_t i = 0; i < pass->count; i++) {
        fprintf(stream, "{\"componentType\":5126,\"count\":%zu,\"type\":\"%s\"},",
                pass->items[0].accessor->count, shapes[pass->items[i].accessor->components - 1]);
    }
    fprintf(stream,
            "{\"componentType\":5125,\"count\":%zu,\"type\":\"SCALAR\"}],"
            "\"meshes\":[{\"primitives\":[{\"indices\":%zu,\"attributes\":{\"POSITION\":0",
            pass->indices->count, pass->count);
    for (size_t i = 1; i < pass->count; i++) {
        fprintf(stream, ",\"COLOR_%zu\":%zu", i - 1, i);
    }
    fprintf(stream,
            "},\"extensions\":{\"KHR_draco_mesh_compression\":"
            "{\"bufferView\":0,\"attributes\":{\"POSITION\":%zu",
            pass->items[0].id);
    for (size_t i = 1; i < pass->count; i++) {
        fprintf(stream, ",\"COLOR_%zu\":%zu", i - 1, pass->items[i].id);
    }
    fputs("}}}}]}]}", stream);
}

static bool make_glb(const Pass *pass, Span packed, ByteArray *glb, Error *error)
{
    char text[4096];
    FILE *stream = fmemopen(text, sizeof text, "w");
    if (!stream) {
        return FAIL_MEMORY(error);
    }
    write_json(stream, pass, packed.size);
    fprintf(stream, "%*s", (int)(-ftell(stream) & 3), "");
    const uint32_t text_size = (uint32_t)ftell(stream),
                   data_size = ((uint32_t)packed.size + 3) & ~3U;
    fclose(stream);
    const uint32_t total = 28 + text_size + data_size;
    const uint32_t header[] = {2, total, text_size};
    return ARRAY_APPEND(glb, "glTF", 4, error) && ARRAY_APPEND(glb, header, sizeof header, error) &&
           ARRAY_APPEND(glb, "JSON", 4, error) && ARRAY_APPEND(glb, text, text_size, error) &&
           ARRAY_APPEND(glb, &data_size, 4, error) && ARRAY_APPEND(glb, "BIN", 4, error) &&
           ARRAY_APPEND(glb, packed.bytes, packed.size, error) && ARRAY_RESIZE(glb, total, error);
}

/* Draco has scaled the integers already only if its own data says that they are normalised. */
static void normalize(Accessor *accessor)
{
    float *values = (float *)accessor->data.owned.items;
    const size_t count = accessor->data.owned.count / sizeof *values;
    const size_t width = accessor->stride / sizeof *values;
    bool is_scaled = true;
    for (size_t i = 0; i < count; i++) {
        is_scaled =
            is_scaled && (i % width >= (size_t)accessor->components || fabsf(values[i]) <= 1);
    }
    for (size_t i = 0; !is_scaled && i < count; i++) {
        values[i] /= component_unit(accessor->type);
    }
}

static bool fill_accessor(Accessor *accessor, const void *values, size_t count, size_t stride,
                          Error *error)
{
    ARRAY_FREE(&accessor->data.owned);
    if (!ARRAY_APPEND(&accessor->data.owned, values, count * stride, error)) {
        return false;
    }
    accessor->data.bytes = accessor->data.owned.items;
    accessor->count = count;
    accessor->stride = stride;
    if (accessor->normalized) {
        normalize(accessor);
    }
    accessor->type = COMPONENT_FLOAT;
    return true;
}

static bool take_mesh(const struct aiMesh *mesh, const Pass *pass, Error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < pass->count; i++) {
        const void *values = i ? (const void *)mesh->mColors[i - 1] : (const void *)mesh->mVertices;
        ok = values ? fill_accessor(pass->items[i].accessor, values, mesh->mNumVertices,
                                    i ? sizeof **mesh->mColors : sizeof *mesh->mVertices, error)
                    : FAIL(error, CLEAVE_ERROR_INPUT, "attribute %zu is not in the data",
                           pass->items[i].id);
    }
    Accessor *indices = pass->indices;
    ARRAY_FREE(&indices->data.owned);
    for (size_t i = 0; ok && i < mesh->mNumFaces; i++) {
        ok = ARRAY_APPEND(&indices->data.owned, mesh->mFaces[i].mIndices,
                          mesh->mFaces[i].mNumIndices * sizeof(uint32_t), error);
    }
    indices->data.bytes = indices->data.owned.items;
    indices->count = indices->data.owned.count / sizeof(uint32_t);
    indices->stride = sizeof(uint32_t);
    indices->type = COMPONENT_UINT32;
    return ok;
}

static void run_pass(Document *document, const json_t *json, const Assimp *assimp, const Pass *pass)
{
    const Span packed = get_view(document, json, "bufferView");
    if (packed.size > INT32_MAX) {
        document_refuse(document, json, "bufferView", "it passes the limit of 2 GiB");
    }
    if (document->failed) {
        return;
    }
    ByteArray glb = {0};
    Error cause;
    if (document_check(document, make_glb(pass, packed, &glb, document->error))) {
        const struct aiScene *scene =
            assimp->aiImportFileFromMemory((const char *)glb.items, (unsigned)glb.count, 0, "glb");
        if (!scene || scene->mNumMeshes != 1) {
            document_refuse(document, json, NULL, "cannot decode it: %s",
                            assimp->aiGetErrorString());
        } else if (!take_mesh(scene->mMeshes[0], pass, &cause)) {
            document_blame(document, json, NULL, &cause);
        }
        assimp->aiReleaseImport(scene);
    }
    ARRAY_FREE(&glb);
}

void draco_decode(Document *document, const json_t *primitive, const json_t *json)
{
    const json_t *attributes = get_object(document, primitive, "attributes");
    Error cause;
    const Assimp *assimp = assimp_open(&cause);
    if (!assimp) {
        document_blame(document, json, NULL, &cause);
        return;
    }
    json_t *ids = (json_t *)get_object(document, json, "attributes");
    require(document, ids, "POSITION");
    Pass pass = {{{claim_accessor(document, attributes, "POSITION"),
                   get_size(document, ids, "POSITION", 0)}},
                 1,
                 claim_accessor(document, primitive, "indices")};
    for (void *at = json_object_iter(ids); at && !document->failed;) {
        const char *key = json_object_iter_key(at);
        if (strcmp(key, "POSITION") != 0 && key[0] != '_') {
            pass.items[pass.count++] = (Carried){claim_accessor(document, attributes, key),
                                                 get_size(document, ids, key, 0)};
        }
        at = json_object_iter_next(ids, at);
        if (!at || pass.count == COUNT_OF(pass.items)) {
            run_pass(document, json, assimp, &pass);
            pass.count = 1;
        }
    }
}
