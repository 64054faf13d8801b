/* Accessors: typed, strided and perhaps sparse arrays. */
#include "formats/gltf/document.h"

#include <string.h>

/* An accessor with no view is all zeros, so the size of the file does not bound it. */
enum { MAX_IMPLICIT_BYTES = 1 << 30, MAX_STRIDE = 256 };

static size_t component_bytes(size_t type)
{
    switch (type) {
    case COMPONENT_INT8:
    case COMPONENT_UINT8:
        return 1;
    case COMPONENT_INT16:
    case COMPONENT_UINT16:
        return 2;
    case COMPONENT_UINT32:
    case COMPONENT_FLOAT:
        return 4;
    default:
        return 0;
    }
}

static size_t element_bytes(const Accessor *accessor)
{
    return component_bytes(accessor->type) * (size_t)accessor->components;
}

static uint32_t component_bits(const Accessor *accessor, size_t element, int component)
{
    const size_t size = component_bytes(accessor->type);
    const uint8_t *at =
        accessor->data.bytes + element * accessor->stride + (size_t)component * size;
    uint32_t bits = at[0];
    if (size == 4) {
        memcpy(&bits, at, sizeof bits);
    }
    return size == 2 ? bits | (uint32_t)at[1] << 8 : bits;
}

float component_unit(ComponentType type)
{
    static const float units[] = {INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX};
    return type <= COMPONENT_UINT16 ? units[type - COMPONENT_INT8] : 1;
}

float accessor_float(const Accessor *accessor, size_t element, int component)
{
    const uint32_t bits = component_bits(accessor, element, component);
    float value;
    if (accessor->type == COMPONENT_FLOAT) {
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    value = accessor->type == COMPONENT_INT8    ? (float)(int8_t)bits
            : accessor->type == COMPONENT_INT16 ? (float)(int16_t)bits
                                                : (float)bits;
    return accessor->normalized ? fmaxf(value / component_unit(accessor->type), -1) : value;
}

uint32_t accessor_index(const Accessor *accessor, size_t element, int component)
{
    if (accessor->type == COMPONENT_UINT8 || accessor->type == COMPONENT_UINT16 ||
        accessor->type == COMPONENT_UINT32) {
        return component_bits(accessor, element, component);
    }
    const float value = accessor_float(accessor, element, component);
    return value >= 0 && value < 0x1p32f && value == floorf(value) ? (uint32_t)value : UINT32_MAX;
}

static ComponentType get_component_type(GltfDocument *document, const json_t *json)
{
    const size_t type = get_size(document, json, "componentType", 0);
    if (require(document, json, "componentType") && !component_bytes(type)) {
        document_refuse(document, json, "componentType", "%zu is not a type of component", type);
    }
    return document->failed ? COMPONENT_FLOAT : (ComponentType)type;
}

bool accessor_describe(GltfDocument *document, size_t index, Accessor *accessor)
{
    /* Nothing that is drawn uses the smaller matrices. */
    static const char *const shapes[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4", NULL};
    static const int components[] = {1, 2, 3, 4, 16};
    const json_t *json = json_array_get(document_list(document, "accessors"), index);
    accessor->json = json;
    accessor->type = get_component_type(document, json);
    accessor->components = components[get_choice(document, json, "type", shapes)];
    accessor->count = get_size(document, json, "count", 0);
    accessor->normalized = get_flag(document, json, "normalized", false);
    accessor->stride = element_bytes(accessor);
    return require(document, json, "type") && require(document, json, "count");
}

/* Points `accessor` at the members "bufferView" and "byteOffset" of its JSON. */
static void attach_view(GltfDocument *document, Accessor *accessor, bool may_stride)
{
    const json_t *json = accessor->json;
    const ByteSpan view = get_view(document, json, "bufferView");
    const json_t *view_json = get_linked(document, json, "bufferView", "bufferViews");
    const size_t offset = get_size(document, json, "byteOffset", 0), size = element_bytes(accessor);
    const size_t stride = may_stride ? get_size(document, view_json, "byteStride", 0) : 0;
    accessor->stride = stride ? stride : size;
    if (accessor->stride < size || accessor->stride > MAX_STRIDE) {
        document_refuse(document, view_json, "byteStride",
                        "%zu does not suit elements of %zu bytes", stride, size);
        return;
    }
    const size_t end =
        offset + (accessor->count ? (accessor->count - 1) * accessor->stride + size : 0);
    if (end > view.size) {
        document_refuse(document, json, NULL,
                        "its %zu elements end at byte %zu, but the view has only %zu",
                        accessor->count, end, view.size);
    }
    accessor->data.bytes = document->failed ? NULL : view.bytes + offset;
}

/* Gives the accessor a packed copy of its elements, or zeros if it has none. */
static void make_own(GltfDocument *document, Accessor *accessor)
{
    const size_t size = element_bytes(accessor);
    ByteSpan *data = &accessor->data;
    if (!data->bytes && accessor->count * size > MAX_IMPLICIT_BYTES) {
        document_refuse(document, accessor->json, "count",
                        "%zu elements with no buffer view pass the limit of 1 GiB",
                        accessor->count);
    }
    if (document->failed ||
        !document_check(document,
                        ARRAY_RESIZE(&data->owned, accessor->count * size + 1, document->error))) {
        return;
    }
    for (size_t i = 0; data->bytes && i < accessor->count; i++) {
        memcpy(data->owned.items + i * size, data->bytes + i * accessor->stride, size);
    }
    data->bytes = data->owned.items;
    accessor->stride = size;
}

static void apply_sparse(GltfDocument *document, const json_t *sparse, Accessor *accessor)
{
    if (!require(document, sparse, "indices") || !require(document, sparse, "values")) {
        return;
    }
    const size_t count = get_size(document, sparse, "count", 0);
    Accessor indices = {
        .json = get_object(document, sparse, "indices"), .count = count, .components = 1};
    indices.type = get_component_type(document, indices.json);
    Accessor values = {.json = get_object(document, sparse, "values"),
                       .count = count,
                       .components = accessor->components,
                       .type = accessor->type};
    attach_view(document, &indices, false);
    attach_view(document, &values, false);
    for (size_t i = 0; indices.data.bytes && values.data.bytes && i < count; i++) {
        const uint32_t index = accessor_index(&indices, i, 0);
        if (index >= accessor->count) {
            document_refuse(document, indices.json, NULL, "%u is past the accessor's %zu elements",
                            index, accessor->count);
            return;
        }
        memcpy(accessor->data.owned.items + index * accessor->stride,
               values.data.bytes + i * values.stride, values.stride);
    }
}

static void load_accessor(GltfDocument *document, size_t index, Accessor *accessor)
{
    if (!accessor_describe(document, index, accessor)) {
        return;
    }
    if (json_object_get(accessor->json, "bufferView")) {
        attach_view(document, accessor, true);
    }
    const json_t *sparse = get_object(document, accessor->json, "sparse");
    if (sparse || !accessor->data.bytes) {
        make_own(document, accessor);
    }
    if (sparse) {
        apply_sparse(document, sparse, accessor);
    }
}

const Accessor *get_accessor(GltfDocument *document, const json_t *owner, const char *key,
                             int min_components, int max_components)
{
    const size_t index = get_index(document, owner, key, "accessors");
    if (index == NO_INDEX) {
        return NULL;
    }
    Accessor *accessor = &document->accessors.items[index];
    if (!accessor->data.bytes) {
        load_accessor(document, index, accessor);
    }
    if (accessor->components < min_components || accessor->components > max_components) {
        document_refuse(document, owner, key, "accessor %zu has %d components, but %d are needed",
                        index, accessor->components,
                        accessor->components < min_components ? min_components : max_components);
    }
    return document->failed ? NULL : accessor;
}
