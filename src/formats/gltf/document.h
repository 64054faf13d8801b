/* A glTF file's JSON and binary data, with typed and checked access to both.
 *
 * The first failure sets `failed` and keeps its message. Later calls stay safe and give defaults,
 * NULL or empty data, so callers check only before they rely on a size. Every `owner` may be NULL,
 * which stands for an object with no members. */
#ifndef CLEAVE_FORMATS_GLTF_DOCUMENT_H
#define CLEAVE_FORMATS_GLTF_DOCUMENT_H

#include "base/array.h"
#include "base/log.h"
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

typedef struct Span {
    const uint8_t *bytes; /* NULL until it is first used, or after a failure. */
    size_t size;
    ByteArray owned; /* What `bytes` points into, unless that is another span. */
} Span;

typedef struct Accessor {
    const json_t *json;
    Span data;
    size_t count, stride;
    int components;
    ComponentType type;
    bool normalized;
} Accessor;

typedef struct Document {
    char *path;
    const Log *log;
    Error *error; /* NULL after the first failure. */
    bool failed;
    size_t warnings;
    ByteArray file;
    Span binary_chunk;
    json_t *root;
    ARRAY(Span) buffers, views;
    ARRAY(Accessor) accessors;
} Document;

/* document.c */
void document_open(Document *document, const char *path, const Log *log, Error *error);
void document_close(Document *document);

/* json.c. Messages name the member `key` of `owner` by its path, as in "nodes[3].mesh". */

/* Notes the result of a call that was given `document->error`. False once anything has failed. */
bool document_check(Document *document, bool ok);
void document_refuse(Document *document, const json_t *owner, const char *key, const char *format,
                     ...) PRINTF_LIKE(4);
/* Passes on the failure of a call that knew nothing of the JSON. */
void document_blame(Document *document, const json_t *owner, const char *key, const Error *cause);
void document_warn(Document *document, const json_t *owner, const char *key, const char *format,
                   ...) PRINTF_LIKE(4);

const json_t *get_member(Document *document, const json_t *owner, const char *key, json_type type);
const json_t *get_object(Document *document, const json_t *owner, const char *key);
const json_t *get_extension(Document *document, const json_t *owner, const char *name);
/* An array whose items are all objects. */
const json_t *get_objects(Document *document, const json_t *owner, const char *key);
const char *get_text(Document *document, const json_t *owner, const char *key, const char *absent);
bool get_flag(Document *document, const json_t *owner, const char *key, bool absent);
float get_number(Document *document, const json_t *owner, const char *key, float absent);
size_t get_size(Document *document, const json_t *owner, const char *key, size_t absent);
/* Leaves `numbers` as they are, and returns false, if the member is absent. */
bool get_numbers(Document *document, const json_t *owner, const char *key, float *numbers,
                 size_t count);
Vec3 get_vector(Document *document, const json_t *owner, const char *key, Vec3 absent);
/* The place of the member's text among `choices`, which end with NULL. The first is the default. */
int get_choice(Document *document, const json_t *owner, const char *key,
               const char *const *choices);
/* Refuses an absent member. */
bool require(Document *document, const json_t *owner, const char *key);

/* An index into one of the root's lists, such as "meshes" or "lights"; NO_INDEX if absent. */
size_t get_index(Document *document, const json_t *owner, const char *key, const char *list);
/* Likewise for an item of the array `key`. */
size_t get_index_at(Document *document, const json_t *owner, const char *key, size_t position,
                    const char *list);
const json_t *get_linked(Document *document, const json_t *owner, const char *key,
                         const char *list);
const json_t *document_list(const Document *document, const char *list);

/* buffer.c */

/* The contents of the buffer view that a member names. */
Span get_view(Document *document, const json_t *owner, const char *key);
/* Decodes the member "uri" into `bytes` if it holds data; else gives its path, to be freed. */
char *get_uri(Document *document, const json_t *owner, ByteArray *bytes);

/* accessor.c */

/* NULL if the member is absent. Its elements must have from `least` to `most` components. */
const Accessor *get_accessor(Document *document, const json_t *owner, const char *key, int least,
                             int most);
/* Reads an accessor's type and count, and none of its data. */
bool accessor_describe(Document *document, size_t index, Accessor *accessor);
/* The integer that stands for one when it is normalised. */
float component_unit(ComponentType type);
float accessor_float(const Accessor *accessor, size_t element, int component);
/* For indices. A value that is not one gives UINT32_MAX. */
uint32_t accessor_index(const Accessor *accessor, size_t element, int component);

/* draco.c */

/* Puts the data that the extension `json` compresses into the primitive's accessors. */
void draco_decode(Document *document, const json_t *primitive, const json_t *json);

#endif
