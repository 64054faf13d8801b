/* Named, typed values. Settings and node sockets are described by tables of fields, so that file
 * readers, the public API and the docs all work from one list. */
#ifndef CLEAVE_SCENE_FIELD_H
#define CLEAVE_SCENE_FIELD_H

#include "base/array.h"
#include "base/transform.h"
#include "scene/name.h"

typedef enum FieldType {
    FIELD_BOOL,
    FIELD_INT,
    FIELD_UINT,
    FIELD_UINT64,
    FIELD_ENUM,
    FIELD_FLOAT,
    FIELD_COLOR,
    FIELD_VECTOR,
    FIELD_TRANSFORM,
    FIELD_STRING,
    FIELD_FLOATS,
    FIELD_VECTORS,
    FIELD_TRANSFORMS,
    FIELD_CLOSURE /* Node sockets only; it has no stored value. */
} FieldType;

/* How each type is stored. Strings and arrays are owned; an empty string is NULL. */
typedef bool FieldBOOL;
typedef int32_t FieldINT;
typedef uint32_t FieldUINT;
typedef uint64_t FieldUINT64;
typedef int32_t FieldENUM;
typedef float FieldFLOAT;
typedef Vec3 FieldCOLOR;
typedef Vec3 FieldVECTOR;
typedef Transform FieldTRANSFORM;
typedef char *FieldSTRING;
typedef FloatArray FieldFLOATS;
typedef FloatArray FieldVECTORS;    /* Three floats per item. */
typedef FloatArray FieldTRANSFORMS; /* Twelve floats per item, row by row. */

/* Room for a value of any type. */
typedef union FieldValue {
    bool flag;
    int32_t integer;
    uint32_t bits;
    uint64_t wide;
    float number;
    Vec3 vector;
    Transform transform;
    char *text;
    FloatArray floats;
} FieldValue;

typedef struct Field {
    const char *name;
    FieldType type;
    /* The default as scene text; "" is zero, empty or the identity. For an enum: its choices in
     * order, split by '|', with '*' before the default. */
    const char *default_text;
    size_t offset; /* Of the value, from the start of what the table describes. */
    /* It came after the first release, so digests leave it out while it is zero or empty. */
    bool is_added;
} Field;

typedef struct FieldTable {
    const Field *fields;
    size_t count;
} FieldTable;

/* Ignores letter case, and takes '.' or ' ' for '_'. NULL when there is none. */
const Field *field_find(FieldTable table, const char *name);

void fields_offer_names(FieldTable table, Spelling *spelling);

/* Where the field's value lies in `owner`. */
void *field_value(const Field *field, void *owner);

/* Sets one field of `owner` from scene text. The error quotes the text but not the place. */
bool field_parse(const Field *field, void *owner, const char *text, Error *error);

/* Sets a field that holds floats (a number, colour, vector, transform or list) from `count`. */
bool field_set_floats(const Field *field, void *owner, const float *numbers, size_t count,
                      Error *error);

/* The reverse, for a field that is no list. */
bool field_get_floats(const Field *field, const void *owner, float *numbers, size_t count,
                      Error *error);

/* Exchanges the field's value in `owner` with `value`. */
void field_swap(const Field *field, void *owner, FieldValue *value);

/* Gives each field of a zeroed `owner` its default. No default needs memory. */
void fields_initialize(FieldTable table, void *owner);

/* After `owner` was copied byte for byte, gives it strings and arrays of its own. It can be
 * released even after a failure. */
bool fields_deep_copy(FieldTable table, void *owner, Error *error);

/* Frees the strings and arrays in `owner`. */
void fields_release(FieldTable table, void *owner);

#endif
