/* A glTF file's JSON and binary data, with typed and checked access to both.
 *
 * The first failure sets `failed` and keeps its message. Later calls stay safe and give defaults,
 * NULL or empty data, so callers check only before they rely on a size. Every `owner` may be NULL,
 * which stands for an object with no members. */
#ifndef CLEAVE_FORMATS_GLTF_DOCUMENT_H
#define CLEAVE_FORMATS_GLTF_DOCUMENT_H

#include "base/array.h"
#include "base/log.h"
#include "base/name_map.h"
#include "base/vector.h"

#include <jansson.h>

#define NO_INDEX SIZE_MAX

typedef enum ComponentType {
    COMPONENT_INT8 = 5120,
    COMPONENT_UINT8 = 5121,
    COMPONENT_INT16 = 5122,
    COMPONENT_UINT16 = 5123,
    COMPONENT_UINT32 = 5125,
    COMPONENT_FLOAT = 5126
} ComponentType;

typedef struct ByteSpan {
    const uint8_t *bytes; /* NULL until it is first used, or after a failure. */
    size_t size;
    ByteArray owned; /* What `bytes` points into, unless that is another span. */
} ByteSpan;

typedef struct Accessor {
    const json_t *json;
    ByteSpan data;
    size_t count, stride;
    int components;
    ComponentType type;
    bool normalized;
} Accessor;

typedef struct GltfDocument {
    char *path;
    NameMap *sources; /* The scene's, which gets the paths of the buffers. */
    const Log *log;
    Error *error; /* NULL after the first failure. */
    bool failed;
    size_t warnings;
    ByteArray file;
    ByteSpan binary_chunk;
    json_t *root;
    ARRAY(ByteSpan) buffers, views;
    ARRAY(Accessor) accessors;
} GltfDocument;

/* document.c */
void document_open(GltfDocument *document, const char *path, const Log *log, Error *error);
void document_close(GltfDocument *document);

/* json.c. Messages name the member `key` of `owner` by its path, as in "nodes[3].mesh". */

/* Notes the result of a call that was given `document->error`. False once anything has failed. */
bool document_check(GltfDocument *document, bool ok);
void document_refuse(GltfDocument *document, const json_t *owner, const char *key,
                     const char *format, ...) PRINTF_LIKE(4);
/* Passes on the failure of a call that knew nothing of the JSON. */
void document_blame(GltfDocument *document, const json_t *owner, const char *key,
                    const Error *cause);
void document_warn(GltfDocument *document, const json_t *owner, const char *key, const char *format,
                   ...) PRINTF_LIKE(4);

const json_t *get_member(GltfDocument *document, const json_t *owner, const char *key,
                         json_type type);
const json_t *get_object(GltfDocument *document, const json_t *owner, const char *key);
const json_t *get_extension(GltfDocument *document, const json_t *owner, const char *name);
/* An array whose items are all objects. */
const json_t *get_objects(GltfDocument *document, const json_t *owner, const char *key);
const char *get_text(GltfDocument *document, const json_t *owner, const char *key,
                     const char *absent);
bool get_flag(GltfDocument *document, const json_t *owner, const char *key, bool absent);
float get_number(GltfDocument *document, const json_t *owner, const char *key, float absent);
size_t get_size(GltfDocument *document, const json_t *owner, const char *key, size_t absent);
/* Leaves `numbers` as they are, and returns false, if the member is absent. */
bool get_numbers(GltfDocument *document, const json_t *owner, const char *key, float *numbers,
                 size_t count);
Vec3 get_vector(GltfDocument *document, const json_t *owner, const char *key, Vec3 absent);
/* The place of the member's text among `choices`, which end with NULL. The first is the default. */
int get_choice(GltfDocument *document, const json_t *owner, const char *key,
               const char *const *choices);
/* Refuses an absent member. */
bool require(GltfDocument *document, const json_t *owner, const char *key);

/* An index into one of the root's lists, such as "meshes" or "lights"; NO_INDEX if absent. */
size_t get_index(GltfDocument *document, const json_t *owner, const char *key, const char *list);
/* Likewise for an item of the array `key`. */
size_t get_index_at(GltfDocument *document, const json_t *owner, const char *key, size_t position,
                    const char *list);
const json_t *get_linked(GltfDocument *document, const json_t *owner, const char *key,
                         const char *list);
const json_t *document_list(const GltfDocument *document, const char *list);

/* buffer.c */

/* The contents of the buffer view that a member names. */
ByteSpan get_view(GltfDocument *document, const json_t *owner, const char *key);
/* Decodes the member "uri" into `bytes` if it holds data; else gives its path, to be freed. */
char *get_uri(GltfDocument *document, const json_t *owner, ByteArray *bytes);

/* accessor.c */

/* NULL if the member is absent. Its elements must have a number of components in the range. */
const Accessor *get_accessor(GltfDocument *document, const json_t *owner, const char *key,
                             int min_components, int max_components);
/* Reads an accessor's type and count, and none of its data. */
bool accessor_describe(GltfDocument *document, size_t index, Accessor *accessor);
/* The integer that stands for one when it is normalised. */
float component_unit(ComponentType type);
float accessor_float(const Accessor *accessor, size_t element, int component);
/* For indices. A value that is not one gives UINT32_MAX. */
uint32_t accessor_index(const Accessor *accessor, size_t element, int component);

/* draco.c */

/* Puts the data that the extension `json` compresses into the primitive's accessors. */
void draco_decode(GltfDocument *document, const json_t *primitive, const json_t *json);

#endif
