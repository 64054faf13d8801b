/* Parsing, setting, copying and freeing the values that a table of fields describes. */
#include "scene/field.h"

#include "scene/number.h"

#include <string.h>

enum { TRANSFORM_FLOATS = 12 };

const Field *field_find(FieldTable table, const char *name)
{
    for (size_t i = 0; i < table.count; i++) {
        if (name_equals(table.fields[i].name, name)) {
            return &table.fields[i];
        }
    }
    return NULL;
}

void fields_offer_names(FieldTable table, Spelling *spelling)
{
    for (size_t i = 0; i < table.count; i++) {
        spelling_offer(spelling, table.fields[i].name);
    }
}

void *field_value(const Field *field, void *owner)
{
    return (char *)owner + field->offset;
}

static bool is_list(FieldType type)
{
    return type == FIELD_FLOATS || type == FIELD_VECTORS || type == FIELD_TRANSFORMS;
}

/* The floats in a value, or in each item of a list; 0 for the types that hold none. */
static size_t float_width(FieldType type)
{
    switch (type) {
    case FIELD_FLOAT:
    case FIELD_FLOATS:
        return 1;
    case FIELD_COLOR:
    case FIELD_VECTOR:
    case FIELD_VECTORS:
        return 3;
    case FIELD_TRANSFORM:
    case FIELD_TRANSFORMS:
        return TRANSFORM_FLOATS;
    default:
        return 0;
    }
}

static bool parse_flag(const char *text, bool *flag, Error *error)
{
    int64_t integer = name_equals(text, "true");
    if (!integer && !name_equals(text, "false") &&
        !parse_integer(text, INT32_MIN, INT32_MAX, &integer, NULL)) {
        return FAIL(error, CLEAVE_ERROR_INPUT, "\"%.60s\" is not true or false", text);
    }
    *flag = integer != 0;
    return true;
}

static bool parse_choice(const char *choices, const char *text, int32_t *choice, Error *error)
{
    const char *at = choices;
    for (int32_t index = 0; *at; index++) {
        at += *at == '*';
        const size_t length = strcspn(at, "|");
        if (name_equals_part(text, at, length)) {
            *choice = index;
            return true;
        }
        at += length + (at[length] == '|');
    }
    char list[sizeof error->message / 2];
    size_t length = 0;
    for (at = choices; *at && length + 2 < sizeof list; at++) {
        if (*at == '|') {
            list[length++] = ',';
            list[length++] = ' ';
        } else if (*at != '*') {
            list[length++] = *at;
        }
    }
    return FAIL(error, CLEAVE_ERROR_INPUT, "\"%.60s\" is not one of %.*s", text, (int)length, list);
}

static bool parse_text(const char *text, char **value, Error *error)
{
    char *copy = *text ? string_copy(text, error) : NULL;
    if (*text && !copy) {
        return false;
    }
    memory_free(*value);
    *value = copy;
    return true;
}

static bool parse_floats(const Field *field, void *owner, const char *text, Error *error)
{
    const size_t width = float_width(field->type);
    if (!is_list(field->type)) {
        float numbers[TRANSFORM_FLOATS];
        return parse_numbers(text, numbers, width, error) &&
               field_set_floats(field, owner, numbers, width, error);
    }
    FloatArray list = {0};
    const bool ok = parse_float_list(text, width, &list, error) &&
                    field_set_floats(field, owner, list.items, list.count, error);
    ARRAY_FREE(&list);
    return ok;
}

bool field_parse(const Field *field, void *owner, const char *text, Error *error)
{
    void *value = field_value(field, owner);
    int64_t integer = 0;
    uint64_t bits = 0;
    switch (field->type) {
    case FIELD_BOOL:
        return parse_flag(text, value, error);
    case FIELD_INT:
        if (!parse_integer(text, INT32_MIN, INT32_MAX, &integer, error)) {
            return false;
        }
        *(FieldINT *)value = (FieldINT)integer;
        return true;
    case FIELD_UINT:
        if (!parse_bits(text, UINT32_MAX, &bits, error)) {
            return false;
        }
        *(FieldUINT *)value = (FieldUINT)bits;
        return true;
    case FIELD_UINT64:
        return parse_bits(text, UINT64_MAX, value, error);
    case FIELD_ENUM:
        return parse_choice(field->default_text, text, value, error);
    case FIELD_STRING:
        return parse_text(text, value, error);
    case FIELD_CLOSURE:
        return FAIL(error, CLEAVE_ERROR_INPUT, "a closure socket takes a link, not a value");
    default:
        return parse_floats(field, owner, text, error);
    }
}

bool field_set_floats(const Field *field, void *owner, const float *numbers, size_t count,
                      Error *error)
{
    const size_t width = float_width(field->type);
    if (!width) {
        return FAIL(error, CLEAVE_ERROR_INPUT, "it does not hold floating-point numbers");
    }
    if (is_list(field->type) ? count % width != 0 : count != width) {
        return FAIL(error, CLEAVE_ERROR_INPUT, "it takes %s%zu numbers, not %zu",
                    is_list(field->type) ? "a multiple of " : "", width, count);
    }
    if (!floats_check_finite(numbers, count, error)) {
        return false;
    }
    if (!is_list(field->type)) {
        memcpy(field_value(field, owner), numbers, count * sizeof *numbers);
        return true;
    }
    FloatArray copy = {0};
    if (!ARRAY_APPEND(&copy, numbers, count, error)) {
        return false;
    }
    FloatArray *list = field_value(field, owner);
    ARRAY_FREE(list);
    *list = copy;
    return true;
}

bool field_get_floats(const Field *field, const void *owner, float *numbers, size_t count,
                      Error *error)
{
    const void *value = (const char *)owner + field->offset;
    if (count == 1 && (field->type == FIELD_INT || field->type == FIELD_BOOL)) {
        *numbers =
            (float)(field->type == FIELD_INT ? *(const FieldINT *)value : *(const bool *)value);
        return true;
    }
    if (is_list(field->type) || !count || count != float_width(field->type)) {
        return FAIL(error, CLEAVE_ERROR_INPUT, "it does not hold %zu numbers", count);
    }
    memcpy(numbers, value, count * sizeof *numbers);
    return true;
}

static size_t value_size(FieldType type)
{
    switch (type) {
    case FIELD_BOOL:
        return sizeof(FieldBOOL);
    case FIELD_UINT64:
        return sizeof(FieldUINT64);
    case FIELD_STRING:
        return sizeof(FieldSTRING);
    default:
        return is_list(type) ? sizeof(FloatArray) : MAX(float_width(type), 1) * sizeof(float);
    }
}

void field_swap(const Field *field, void *owner, FieldValue *value)
{
    FieldValue old;
    memcpy(&old, field_value(field, owner), value_size(field->type));
    memcpy(field_value(field, owner), value, value_size(field->type));
    memcpy(value, &old, value_size(field->type));
}

static int32_t default_choice(const char *choices)
{
    int32_t index = 0;
    for (; *choices && *choices != '*'; choices++) {
        index += *choices == '|';
    }
    return *choices ? index : 0;
}

void fields_initialize(FieldTable table, void *owner)
{
    for (size_t i = 0; i < table.count; i++) {
        const Field *field = &table.fields[i];
        if (field->type == FIELD_ENUM) {
            *(FieldENUM *)field_value(field, owner) = default_choice(field->default_text);
        } else if (*field->default_text) {
            field_parse(field, owner, field->default_text, NULL);
        } else if (field->type == FIELD_TRANSFORM) {
            *(Transform *)field_value(field, owner) = transform_identity();
        }
    }
}

bool fields_deep_copy(FieldTable table, void *owner, Error *error)
{
    bool ok = true;
    for (size_t i = 0; i < table.count; i++) {
        void *value = field_value(&table.fields[i], owner);
        if (table.fields[i].type == FIELD_STRING) {
            const char *shared = *(char **)value;
            *(char **)value = NULL;
            ok = ok && (!shared || parse_text(shared, value, error));
        } else if (is_list(table.fields[i].type)) {
            FloatArray *list = value;
            const FloatArray shared = *list;
            *list = (FloatArray){0};
            ok = ok && ARRAY_APPEND(list, shared.items, shared.count, error);
        }
    }
    return ok;
}

void fields_release(FieldTable table, void *owner)
{
    for (size_t i = 0; i < table.count; i++) {
        void *value = field_value(&table.fields[i], owner);
        if (table.fields[i].type == FIELD_STRING) {
            parse_text("", value, NULL);
        } else if (is_list(table.fields[i].type)) {
            ARRAY_FREE((FloatArray *)value);
        }
    }
}
