/* Objects, singly and in bulk. */
#include "formats/xml/reader.h"
#include "scene/ranges.h"

#include <string.h>

bool check_object_room(XmlReader *reader, size_t added)
{
    return reader->scene->objects.count + added <= MAX_OBJECTS ||
           REFUSE(reader, "the scene has more than %d objects", MAX_OBJECTS);
}

bool place_geometry(XmlReader *reader, const XmlScope *scope, size_t geometry)
{
    Scene *scene = reader->scene;
    if (scope->in_library) {
        return true;
    }
    if (!check_object_room(reader, 1)) {
        return false;
    }
    Object *object = scope->object < 0 ? scene_add_object(scene, reader->error)
                                       : &scene->objects.items[scope->object];
    if (object && object->geometry >= 0) {
        object = scene_copy_object(scene, (size_t)scope->object, reader->error);
    }
    if (!object) {
        return false;
    }
    /* As in Cycles, the transform around the geometry replaces that of its declared object. */
    object->tfm = scope->transform;
    object->geometry = (int32_t)geometry;
    return true;
}

static Object *declare_object(XmlReader *reader, XmlElement *element, XmlScope *scope)
{
    scope->content = CONTENT_OBJECT_ATTRIBUTES;
    scope->subject = reader->scene->objects.count;
    scope->subject_count = 1;
    Object *object =
        check_object_room(reader, 1) ? scene_add_object(reader->scene, reader->error) : NULL;
    if (!object) {
        return NULL;
    }
    const char *geometry = element_take(element, "geometry");
    size_t index = 0;
    if (geometry && !reader_look_up(reader, &reader->geometries, "geometry", geometry, &index)) {
        return NULL;
    }
    object->geometry = geometry ? (int32_t)index : -1;
    object->tfm = scope->transform;
    float uv[2] = {0, 0};
    const bool ok = element_numbers(reader, element, "dupli_uv", uv, 2) &&
                    element_settings(reader, element, "object", object_fields, object);
    object->dupli_uv = (Vec3){uv[0], uv[1], 0};
    return ok ? object : NULL;
}

bool read_object(XmlReader *reader, XmlElement *element, XmlScope *scope)
{
    const Object *object = declare_object(reader, element, scope);
    return object && (!object->name || name_map_find(&reader->objects, object->name, NULL) ||
                      name_map_set(&reader->objects, object->name, scope->subject, reader->error));
}

/* What differs from instance to instance. Each but the first may be empty. */
typedef struct InstanceArrays {
    FloatArray transforms, motions, generated, uvs;
    UintArray random_ids;
    ByteArray names, asset_names; /* Each name ends with a zero. */
} InstanceArrays;

static bool check_length(XmlReader *reader, const char *name, size_t given, size_t wanted)
{
    return !given || given == wanted ||
           REFUSE(reader, "%s: %zu numbers are given, but %zu are needed", name, given, wanted);
}

static bool check_names(XmlReader *reader, const char *name, const ByteArray *names, size_t wanted)
{
    size_t given = 0;
    for (size_t i = 0; i < names->count; i++) {
        given += names->items[i] == 0;
    }
    return !names->count || (given == wanted && !ARRAY_LAST(names)) ||
           REFUSE(reader, "%s: %zu names are needed, each ending with a zero byte", name, wanted);
}

static bool read_instance_arrays(XmlReader *reader, XmlElement *element, InstanceArrays *arrays)
{
    if (!element_require(reader, element, "geometry") ||
        !element_require(reader, element, "transforms") ||
        !element_floats(reader, element, "transforms", MATRIX_FLOATS, &arrays->transforms) ||
        !element_floats(reader, element, "motions", MATRIX_FLOATS, &arrays->motions) ||
        !element_floats(reader, element, "generated", 3, &arrays->generated) ||
        !element_floats(reader, element, "uvs", 2, &arrays->uvs) ||
        !element_indices(reader, element, "random_ids", &arrays->random_ids) ||
        !element_bytes(reader, element, "names", &arrays->names) ||
        !element_bytes(reader, element, "asset_names", &arrays->asset_names)) {
        return false;
    }
    const size_t floats = arrays->transforms.count;
    const size_t count = floats / MATRIX_FLOATS;
    const size_t steps = floats ? arrays->motions.count / floats : 0;
    return check_length(reader, "motions", arrays->motions.count,
                        MAX(MIN(steps, MAX_MOTION_STEPS), 2) * floats) &&
           check_length(reader, "generated", arrays->generated.count, 3 * count) &&
           check_length(reader, "uvs", arrays->uvs.count, 2 * count) &&
           check_length(reader, "random_ids", arrays->random_ids.count, count) &&
           check_names(reader, "names", &arrays->names, count) &&
           check_names(reader, "asset_names", &arrays->asset_names, count) &&
           check_object_room(reader, count);
}

Transform placed_matrix(const XmlScope *scope, const FloatArray *matrices, size_t index)
{
    Transform matrix;
    memcpy(&matrix, &matrices->items[index * MATRIX_FLOATS], sizeof matrix);
    return transform_multiply(&scope->transform, &matrix);
}

static bool describe_instance(XmlReader *reader, const XmlScope *scope,
                              const InstanceArrays *arrays, size_t index)
{
    Object *object = &reader->scene->objects.items[scope->subject + index];
    object->tfm = placed_matrix(scope, &arrays->transforms, index);
    if (arrays->generated.count) {
        memcpy(&object->dupli_generated, &arrays->generated.items[3 * index], sizeof(Vec3));
    }
    if (arrays->uvs.count) {
        memcpy(&object->dupli_uv, &arrays->uvs.items[2 * index], 2 * sizeof(float));
    }
    if (arrays->random_ids.count) {
        object->random_id = arrays->random_ids.items[index];
    }
    const size_t steps = arrays->motions.count / arrays->transforms.count;
    if (steps && !ARRAY_RESIZE(&object->motion, steps * MATRIX_FLOATS, reader->error)) {
        return false;
    }
    for (size_t step = 0; step < steps; step++) {
        const Transform matrix = placed_matrix(scope, &arrays->motions, index * steps + step);
        memcpy(&object->motion.items[step * MATRIX_FLOATS], &matrix, sizeof matrix);
    }
    return true;
}

/* Replaces `*name` by the one at `*at` in the list, if there is a list, and moves on. */
static bool take_name(XmlReader *reader, const ByteArray *names, size_t *at, char **name)
{
    if (!names->count) {
        return true;
    }
    const char *next = (const char *)names->items + *at;
    *at += strlen(next) + 1;
    memory_free(*name);
    *name = string_copy(next, reader->error);
    return *name != NULL;
}

bool read_instances(XmlReader *reader, XmlElement *element, XmlScope *scope)
{
    InstanceArrays arrays = {0};
    bool ok =
        read_instance_arrays(reader, element, &arrays) && declare_object(reader, element, scope);
    scope->subject_count = arrays.transforms.count / MATRIX_FLOATS;
    if (ok && !scope->subject_count) {
        ARRAY_LAST(&reader->scene->objects).geometry = -1;
    }
    for (size_t i = 1; ok && i < scope->subject_count; i++) {
        ok = scene_copy_object(reader->scene, scope->subject, reader->error) != NULL;
    }
    size_t name_at = 0;
    size_t asset_at = 0;
    for (size_t i = 0; ok && i < scope->subject_count; i++) {
        Object *object = &reader->scene->objects.items[scope->subject + i];
        ok = describe_instance(reader, scope, &arrays, i) &&
             take_name(reader, &arrays.names, &name_at, &object->name) &&
             take_name(reader, &arrays.asset_names, &asset_at, &object->asset_name);
    }
    ARRAY_FREE(&arrays.transforms);
    ARRAY_FREE(&arrays.motions);
    ARRAY_FREE(&arrays.generated);
    ARRAY_FREE(&arrays.uvs);
    ARRAY_FREE(&arrays.random_ids);
    ARRAY_FREE(&arrays.names);
    ARRAY_FREE(&arrays.asset_names);
    return ok;
}

bool add_object_attribute(XmlReader *reader, const XmlScope *scope, const char *name,
                          int components, const FloatArray *values)
{
    const size_t width = (size_t)components;
    const size_t stride = values->count == width ? 0 : width;
    if (stride && values->count != width * scope->subject_count) {
        return REFUSE(reader, "%s: %zu numbers are given, but %zu are needed", name, values->count,
                      width * scope->subject_count);
    }
    for (size_t i = 0; i < scope->subject_count; i++) {
        AttributeArray *attributes = &reader->scene->objects.items[scope->subject + i].attributes;
        if (attributes->count >= MAX_ATTRIBUTES) {
            return REFUSE(reader, "the limit is %d attributes", MAX_ATTRIBUTES);
        }
        Attribute *added =
            attribute_add(attributes, name, DOMAIN_CONSTANT, components, reader->error);
        if (!added ||
            !ARRAY_APPEND(&added->values, &values->items[i * stride], width, reader->error)) {
            return false;
        }
    }
    return true;
}
