/* Opens a .gltf or .glb file, and checks that its version and extensions can be honoured. */
#include "formats/gltf/document.h"

#include "formats/text.h"

#include <string.h>

enum { GLB_HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8 };

/* Metadata, and variants of materials (the default is drawn), do not change the picture. */
static const char *const known_extensions[] = {"EXT_mesh_gpu_instancing",
                                               "EXT_meshopt_compression",
                                               "EXT_texture_webp",
                                               "KHR_draco_mesh_compression",
                                               "KHR_lights_punctual",
                                               "KHR_materials_anisotropy",
                                               "KHR_materials_clearcoat",
                                               "KHR_materials_emissive_strength",
                                               "KHR_materials_ior",
                                               "KHR_materials_iridescence",
                                               "KHR_materials_pbrSpecularGlossiness",
                                               "KHR_materials_sheen",
                                               "KHR_materials_specular",
                                               "KHR_materials_transmission",
                                               "KHR_materials_unlit",
                                               "KHR_materials_variants",
                                               "KHR_materials_volume",
                                               "KHR_mesh_quantization",
                                               "KHR_meshopt_compression",
                                               "KHR_node_visibility",
                                               "KHR_texture_transform",
                                               "KHR_xmp",
                                               "KHR_xmp_json_ld"};

static size_t read_word(const uint8_t *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* Finds the first chunk of each kind. Others are to be skipped, says the specification. */
static void split_chunks(GltfDocument *document, ByteSpan *text)
{
    const uint8_t *bytes = document->file.items;
    const size_t size = document->file.count;
    if (size < GLB_HEADER_BYTES || read_word(bytes + 8) > size) {
        document_refuse(document, NULL, NULL, "the file is cut off after %zu bytes", size);
        return;
    }
    if (read_word(bytes + 4) != 2) {
        document_refuse(document, NULL, NULL, "binary glTF version %zu is not supported, only 2",
                        read_word(bytes + 4));
        return;
    }
    const size_t end = read_word(bytes + 8);
    for (size_t at = GLB_HEADER_BYTES; at + CHUNK_HEADER_BYTES <= end;) {
        const ByteSpan chunk = {.bytes = bytes + at + CHUNK_HEADER_BYTES,
                                .size = read_word(bytes + at)};
        if (chunk.size > end - at - CHUNK_HEADER_BYTES) {
            document_refuse(document, NULL, NULL, "the chunk at byte %zu is cut off", at);
            return;
        }
        if (!text->bytes && memcmp(bytes + at + 4, "JSON", 4) == 0) {
            *text = chunk;
        } else if (!document->binary_chunk.bytes && memcmp(bytes + at + 4, "BIN", 4) == 0) {
            document->binary_chunk = chunk;
        }
        at += CHUNK_HEADER_BYTES + chunk.size;
    }
    if (!text->bytes) {
        document_refuse(document, NULL, NULL, "the file has no JSON chunk");
    }
}

static void parse_json(GltfDocument *document)
{
    ByteSpan text = {0};
    if (document->file.count >= 4 && memcmp(document->file.items, "glTF", 4) == 0) {
        split_chunks(document, &text);
    } else {
        text = (ByteSpan){.bytes = document->file.items, .size = document->file.count};
    }
    if (document->failed || !text.bytes) {
        return;
    }
    /* A text file's mark has gone already, but not that of a binary file's chunk. */
    const size_t mark = text.size >= 3 && memcmp(text.bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    while (text.size > mark && !text.bytes[text.size - 1]) {
        text.size--; /* Some writers pad with zeros instead of spaces. */
    }
    json_error_t fault;
    document->root = json_loadb((const char *)text.bytes + mark, text.size - mark,
                                JSON_DECODE_INT_AS_REAL, &fault);
    document_check(document, document->root ||
                                 FAIL(document->error, CLEAVE_ERROR_INPUT, "%s:%d: bad JSON: %s",
                                      document->path, fault.line, fault.text));
    if (!document->binary_chunk.bytes) {
        ARRAY_FREE(&document->file);
    }
}

static void check_extensions(GltfDocument *document, const char *key, bool required)
{
    const json_t *names = get_member(document, document->root, key, JSON_ARRAY);
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        bool known = false;
        for (size_t k = 0; name && k < COUNT_OF(known_extensions); k++) {
            known = known || strcmp(name, known_extensions[k]) == 0;
        }
        if (!name) {
            document_refuse(document, document->root, key, "item %zu must be a string", i);
        } else if (!known && required) {
            document_check(document, FAIL(document->error, CLEAVE_ERROR_UNSUPPORTED,
                                          "%s: the required extension %s is not supported",
                                          document->path, name));
        } else if (!known) {
            document_warn(document, NULL, NULL, "the extension %s is not supported, and is ignored",
                          name);
        }
    }
}

static void check_version(GltfDocument *document)
{
    require(document, document->root, "asset");
    const json_t *asset = get_object(document, document->root, "asset");
    const char *version = get_text(document, asset, "version", "");
    const char *min_components = get_text(document, asset, "minVersion", "2.0");
    const bool is_two = strcmp(version, "2") == 0 || strncmp(version, "2.", 2) == 0;
    if (!is_two || strcmp(min_components, "2.0") != 0) {
        document_refuse(document, asset, is_two ? "minVersion" : "version",
                        "\"%.20s\" is not supported, only glTF 2.0",
                        is_two ? min_components : version);
    }
}

void document_open(GltfDocument *document, const char *path, const Log *log, Error *error)
{
    *document = (GltfDocument){.path = string_copy(path, error), .log = log, .error = error};
    if (!document_check(document, document->path && text_read(path, &document->file, error))) {
        return;
    }
    parse_json(document);
    check_version(document);
    check_extensions(document, "extensionsRequired", true);
    check_extensions(document, "extensionsUsed", false);
    const size_t buffers = json_array_size(get_objects(document, document->root, "buffers"));
    const size_t views = json_array_size(get_objects(document, document->root, "bufferViews"));
    const size_t accessors = json_array_size(get_objects(document, document->root, "accessors"));
    document_check(document, ARRAY_RESIZE(&document->buffers, buffers, document->error) &&
                                 ARRAY_RESIZE(&document->views, views, document->error) &&
                                 ARRAY_RESIZE(&document->accessors, accessors, document->error));
}

void document_close(GltfDocument *document)
{
    for (size_t i = 0; i < document->buffers.count; i++) {
        ARRAY_FREE(&document->buffers.items[i].owned);
    }
    for (size_t i = 0; i < document->views.count; i++) {
        ARRAY_FREE(&document->views.items[i].owned);
    }
    for (size_t i = 0; i < document->accessors.count; i++) {
        ARRAY_FREE(&document->accessors.items[i].data.owned);
    }
    ARRAY_FREE(&document->buffers);
    ARRAY_FREE(&document->views);
    ARRAY_FREE(&document->accessors);
    ARRAY_FREE(&document->file);
    json_decref(document->root);
    memory_free(document->path);
}
