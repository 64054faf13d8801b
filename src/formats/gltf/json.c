/* Typed access to the JSON, and messages that say where in it a fault lies. */
#include "formats/gltf/document.h"

#include <float.h>
#include <stdarg.h>
#include <string.h>

enum { MAX_PLACE = 256 };

/* Writes the path from `from` down to `target`. Jansson keeps no lines, so paths stand for them. */
static bool find_place(const json_t *from, const json_t *target, char *place, size_t room)
{
    if (from == target) {
        *place = 0;
        return true;
    }
    for (size_t i = 0; i < json_array_size(from); i++) {
        const size_t used = (size_t)snprintf(place, room, "[%zu]", i);
        if (used < room && find_place(json_array_get(from, i), target, place + used, room - used)) {
            return true;
        }
    }
    for (void *at = json_object_iter((json_t *)from); at;
         at = json_object_iter_next((json_t *)from, at)) {
        const size_t used = (size_t)snprintf(place, room, ".%s", json_object_iter_key(at));
        if (used < room &&
            find_place(json_object_iter_value(at), target, place + used, room - used)) {
            return true;
        }
    }
    return false;
}

static void compose(const GltfDocument *document, const json_t *owner, const char *key,
                    Error *message, const char *format, va_list arguments)
{
    char place[MAX_PLACE];
    vsnprintf(message->message, sizeof message->message, format, arguments);
    if (!find_place(document->root, owner, place, sizeof place)) {
        place[0] = 0;
    }
    error_prefix(message, "%s: %s%s%s%s", document->path, place + (place[0] == '.'),
                 place[0] && key ? "." : "", key ? key : "", place[0] || key ? ": " : "");
}

bool document_check(GltfDocument *document, bool ok)
{
    if (!ok) {
        document->failed = true;
        document->error = NULL;
    }
    return !document->failed;
}

void document_refuse(GltfDocument *document, const json_t *owner, const char *key,
                     const char *format, ...)
{
    if (document->error) {
        va_list arguments;
        va_start(arguments, format);
        document->error->status = CLEAVE_ERROR_INPUT;
        compose(document, owner, key, document->error, format, arguments);
        va_end(arguments);
    }
    document_check(document, false);
}

void document_blame(GltfDocument *document, const json_t *owner, const char *key,
                    const Error *cause)
{
    Error *error = document->error;
    document_refuse(document, owner, key, "%s", cause->message);
    if (error) {
        error->status = cause->status;
    }
}

void document_warn(GltfDocument *document, const json_t *owner, const char *key, const char *format,
                   ...)
{
    /* Finding a place walks the whole tree, and nobody reads a thousand warnings. */
    enum { MAX_WARNINGS = 32 };
    if (document->failed || ++document->warnings > MAX_WARNINGS + 1) {
        return;
    }
    Error warning = {0};
    va_list arguments;
    va_start(arguments, format);
    compose(document, owner, key, &warning, format, arguments);
    va_end(arguments);
    if (document->warnings > MAX_WARNINGS) {
        error_set(&warning, CLEAVE_OK, "%s: more warnings are left out", document->path);
    }
    document_check(document, log_warning(document->log, document->error, "%s", warning.message));
}

const json_t *get_member(GltfDocument *document, const json_t *owner, const char *key,
                         json_type type)
{
    static const char *const names[] = {[JSON_OBJECT] = "an object",
                                        [JSON_ARRAY] = "an array",
                                        [JSON_STRING] = "a string",
                                        [JSON_REAL] = "a number",
                                        [JSON_TRUE] = "true or false"};
    const json_t *member = json_object_get(owner, key);
    if (!member || json_is_null(member)) {
        return NULL;
    }
    if ((json_is_false(member) ? JSON_TRUE : json_typeof(member)) != type) {
        document_refuse(document, owner, key, "it must be %s", names[type]);
        return NULL;
    }
    return member;
}

const json_t *get_object(GltfDocument *document, const json_t *owner, const char *key)
{
    return get_member(document, owner, key, JSON_OBJECT);
}

const json_t *get_extension(GltfDocument *document, const json_t *owner, const char *name)
{
    return get_object(document, get_object(document, owner, "extensions"), name);
}

const json_t *get_objects(GltfDocument *document, const json_t *owner, const char *key)
{
    const json_t *array = get_member(document, owner, key, JSON_ARRAY);
    for (size_t i = 0; i < json_array_size(array); i++) {
        if (!json_is_object(json_array_get(array, i))) {
            document_refuse(document, owner, key, "item %zu must be an object", i);
            return NULL;
        }
    }
    return array;
}

const char *get_text(GltfDocument *document, const json_t *owner, const char *key,
                     const char *absent)
{
    const json_t *member = get_member(document, owner, key, JSON_STRING);
    return member ? json_string_value(member) : absent;
}

bool get_flag(GltfDocument *document, const json_t *owner, const char *key, bool absent)
{
    const json_t *member = get_member(document, owner, key, JSON_TRUE);
    return member ? json_is_true(member) : absent;
}

/* Cameras' far planes are often the largest double. */
static float narrowed(const json_t *number)
{
    return (float)fmin(fmax(json_number_value(number), -FLT_MAX), FLT_MAX);
}

float get_number(GltfDocument *document, const json_t *owner, const char *key, float absent)
{
    const json_t *member = get_member(document, owner, key, JSON_REAL);
    return member ? narrowed(member) : absent;
}

static bool is_whole_below(const json_t *number, double limit)
{
    const double value = json_number_value(number);
    return json_is_number(number) && value >= 0 && value < limit && value == floor(value);
}

size_t get_size(GltfDocument *document, const json_t *owner, const char *key, size_t absent)
{
    /* Small enough that a size times a stride, plus an offset, cannot overflow. */
    const double limit = 0x1p48;
    const json_t *member = get_member(document, owner, key, JSON_REAL);
    if (member && !is_whole_below(member, limit)) {
        document_refuse(document, owner, key, "%.15g is not a whole number from 0 to 2^48",
                        json_number_value(member));
        return absent;
    }
    return member ? (size_t)json_number_value(member) : absent;
}

bool get_numbers(GltfDocument *document, const json_t *owner, const char *key, float *numbers,
                 size_t count)
{
    const json_t *array = get_member(document, owner, key, JSON_ARRAY);
    for (size_t i = 0; array && i < count; i++) {
        if (json_array_size(array) != count || !json_is_number(json_array_get(array, i))) {
            document_refuse(document, owner, key, "it must hold %zu numbers", count);
            return false;
        }
        numbers[i] = narrowed(json_array_get(array, i));
    }
    return array != NULL;
}

Vec3 get_vector(GltfDocument *document, const json_t *owner, const char *key, Vec3 absent)
{
    float v[3] = {absent.x, absent.y, absent.z};
    get_numbers(document, owner, key, v, 3);
    return (Vec3){v[0], v[1], v[2]};
}

int get_choice(GltfDocument *document, const json_t *owner, const char *key,
               const char *const *choices)
{
    const char *text = get_text(document, owner, key, choices[0]);
    for (int i = 0; choices[i]; i++) {
        if (strcmp(text, choices[i]) == 0) {
            return i;
        }
    }
    document_refuse(document, owner, key, "\"%.80s\" is not supported", text);
    return 0;
}

bool require(GltfDocument *document, const json_t *owner, const char *key)
{
    const json_t *member = json_object_get(owner, key);
    if (!member || json_is_null(member)) {
        document_refuse(document, owner, key, "it is missing");
    }
    return !document->failed;
}

const json_t *document_list(const GltfDocument *document, const char *list)
{
    const json_t *owner = document->root;
    if (strcmp(list, "lights") == 0) {
        owner = json_object_get(json_object_get(owner, "extensions"), "KHR_lights_punctual");
    }
    return json_object_get(owner, list);
}

static size_t checked_index(GltfDocument *document, const json_t *owner, const char *key,
                            const json_t *number, const char *list)
{
    const json_t *items = document_list(document, list);
    if (!is_whole_below(number, (double)json_array_size(items))) {
        document_refuse(document, owner, key, "%.15g is not the index of one of the %zu %s",
                        json_is_number(number) ? json_number_value(number) : NAN,
                        json_array_size(items), list);
        return NO_INDEX;
    }
    const size_t index = (size_t)json_number_value(number);
    if (!json_is_object(json_array_get(items, index))) {
        document_refuse(document, items, NULL, "item %zu must be an object", index);
    }
    return document->failed ? NO_INDEX : index;
}

size_t get_index(GltfDocument *document, const json_t *owner, const char *key, const char *list)
{
    const json_t *member = get_member(document, owner, key, JSON_REAL);
    return member ? checked_index(document, owner, key, member, list) : NO_INDEX;
}

size_t get_index_at(GltfDocument *document, const json_t *owner, const char *key, size_t position,
                    const char *list)
{
    const json_t *array = json_object_get(owner, key);
    return checked_index(document, owner, key, json_array_get(array, position), list);
}

const json_t *get_linked(GltfDocument *document, const json_t *owner, const char *key,
                         const char *list)
{
    return json_array_get(document_list(document, list), get_index(document, owner, key, list));
}
