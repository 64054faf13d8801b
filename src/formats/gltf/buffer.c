/* Buffers and their views, read or decoded when first used. */
#include "base/file.h"
#include "base/filesystem.h"
#include "formats/base64.h"
#include "formats/gltf/document.h"
#include "formats/path.h"

#include <ctype.h>
#include <meshoptimizer.h>
#include <stdlib.h>
#include <string.h>

/* meshoptimizer's codecs cannot expand data this much, so a larger claim is a fault. */
enum { MAX_MESHOPT_RATIO = 4096 };

enum { MODE_ATTRIBUTES, MODE_TRIANGLES, MODE_INDICES };
enum { FILTER_NONE, FILTER_OCTAHEDRAL, FILTER_QUATERNION, FILTER_EXPONENTIAL };

static void decode_percents(char *text)
{
    char *target = text;
    for (; *text; text++) {
        if (text[0] == '%' && isxdigit((uint8_t)text[1]) && isxdigit((uint8_t)text[2])) {
            *target++ = (char)strtol((char[]){text[1], text[2], 0}, NULL, 16);
            text += 2;
        } else {
            *target++ = *text;
        }
    }
    *target = 0;
}

/* Some writers do not escape names, so a file that is named exactly as written comes first. */
static char *resolve_reference(const char *referrer, const char *uri, Error *error)
{
    char *path = path_resolve(referrer, uri, error);
    if (!path || !strchr(uri, '%') || file_exists(path)) {
        return path;
    }
    memory_free(path);
    char *name = string_copy(uri, error);
    if (!name) {
        return NULL;
    }
    decode_percents(name);
    path = path_resolve(referrer, name, error);
    memory_free(name);
    return path;
}

char *get_uri(GltfDocument *document, const json_t *owner, ByteArray *bytes)
{
    const char *uri = get_text(document, owner, "uri", "");
    if (!require(document, owner, "uri")) {
        return NULL;
    }
    if (strncmp(uri, "data:", 5) == 0) {
        const char *payload = strstr(uri, ";base64,");
        Error cause = {CLEAVE_ERROR_INPUT, "embedded data must be Base64"};
        if (!payload || !base64_decode(strchr(payload, ',') + 1, bytes, &cause)) {
            document_blame(document, owner, "uri", &cause);
        }
        return NULL;
    }
    if (strstr(uri, "://")) {
        document_refuse(document, owner, "uri", "\"%.200s\" is not a path or embedded data", uri);
        return NULL;
    }
    char *path = resolve_reference(document->path, uri, document->error);
    document_check(document, path);
    return path;
}

static bool has_data(const GltfDocument *document, size_t buffer)
{
    return json_object_get(json_array_get(document_list(document, "buffers"), buffer), "uri") ||
           (buffer == 0 && document->binary_chunk.bytes);
}

static void load_buffer(GltfDocument *document, size_t index, ByteSpan *buffer)
{
    const json_t *json = json_array_get(document_list(document, "buffers"), index);
    if (!json_object_get(json, "uri") && has_data(document, index)) {
        *buffer = document->binary_chunk;
        return;
    }
    char *path = get_uri(document, json, &buffer->owned);
    Error cause;
    if (path && !(name_map_set(document->sources, path, 0, &cause) &&
                  file_read(path, &buffer->owned, &cause))) {
        document_blame(document, json, "uri", &cause);
    }
    memory_free(path);
    buffer->bytes = buffer->owned.items;
    buffer->size = buffer->owned.count;
}

/* The range that the members "buffer", "byteOffset" and "byteLength" name. */
static ByteSpan get_range(GltfDocument *document, const json_t *owner)
{
    const size_t index = get_index(document, owner, "buffer", "buffers");
    const size_t offset = get_size(document, owner, "byteOffset", 0);
    const size_t size = get_size(document, owner, "byteLength", 0);
    if (!require(document, owner, "buffer") || !require(document, owner, "byteLength")) {
        return (ByteSpan){0};
    }
    ByteSpan *buffer = &document->buffers.items[index];
    if (!buffer->bytes) {
        load_buffer(document, index, buffer);
    }
    if (!buffer->bytes || offset + size > buffer->size) {
        document_refuse(document, owner, NULL, "it ends at byte %zu, but buffer %zu has only %zu",
                        offset + size, index, buffer->size);
    }
    return document->failed ? (ByteSpan){0}
                            : (ByteSpan){.bytes = buffer->bytes + offset, .size = size};
}

/* The library asserts all of this. */
static bool is_decodable(int mode, int filter, size_t count, size_t stride)
{
    if (mode != MODE_ATTRIBUTES) {
        return filter == FILTER_NONE && (stride == 2 || stride == 4) &&
               (mode == MODE_INDICES || count % 3 == 0);
    }
    return stride > 0 && stride <= 256 && stride % 4 == 0 &&
           (filter != FILTER_OCTAHEDRAL || stride <= 8) &&
           (filter != FILTER_QUATERNION || stride == 8);
}

static void decode_meshopt(GltfDocument *document, const json_t *json, ByteSpan *view)
{
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
    static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", NULL};
    static int (*const decoders[])(void *, size_t, size_t, const unsigned char *, size_t) = {
        meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence};
    static void (*const unfilters[])(void *, size_t, size_t) = {
        NULL, meshopt_decodeFilterOct, meshopt_decodeFilterQuat, meshopt_decodeFilterExp};
    const int mode = get_choice(document, json, "mode", modes);
    const int filter = get_choice(document, json, "filter", filters);
    const size_t count = get_size(document, json, "count", 0);
    const size_t stride = get_size(document, json, "byteStride", 0);
    const ByteSpan packed = get_range(document, json);
    if (!count || !is_decodable(mode, filter, count, stride) ||
        count * stride > packed.size * MAX_MESHOPT_RATIO) {
        document_refuse(document, json, NULL,
                        "%zu items of %zu bytes do not suit its mode and length", count, stride);
    }
    if (document->failed ||
        !document_check(document, ARRAY_RESIZE(&view->owned, count * stride, document->error))) {
        return;
    }
    if (decoders[mode](view->owned.items, count, stride, packed.bytes, packed.size) != 0) {
        document_refuse(document, json, NULL,
                        "the data is damaged, or newer than this build's meshoptimizer");
        return;
    }
    if (filter != FILTER_NONE) {
        unfilters[filter](view->owned.items, count, stride);
    }
    view->bytes = view->owned.items;
    view->size = view->owned.count;
}

ByteSpan get_view(GltfDocument *document, const json_t *owner, const char *key)
{
    const size_t index = get_index(document, owner, key, "bufferViews");
    if (!require(document, owner, key)) {
        return (ByteSpan){0};
    }
    ByteSpan *view = &document->views.items[index];
    if (!view->bytes) {
        const json_t *json = json_array_get(document_list(document, "bufferViews"), index);
        const json_t *packed = get_extension(document, json, "EXT_meshopt_compression");
        packed = packed ? packed : get_extension(document, json, "KHR_meshopt_compression");
        /* Plain data, where the file has it too, works with every version of the codec. */
        if (packed && !has_data(document, get_index(document, json, "buffer", "buffers"))) {
            decode_meshopt(document, packed, view);
        } else {
            *view = get_range(document, json);
        }
    }
    return (ByteSpan){.bytes = view->bytes, .size = view->size};
}
