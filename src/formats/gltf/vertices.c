/* A primitive's vertices, with morph targets and then the skin applied. */
#include "formats/gltf/reader.h"

#include "scene/number.h"

enum { MAX_KEY = 32 };

typedef struct VertexReader {
    GltfDocument *document;
    const GeometrySource *source;
    const json_t *attributes;
    const GltfNode *deformer;
    Geometry *geometry;
} VertexReader;

/* NULL if it is absent, or too short. */
static const Accessor *get_attribute(const VertexReader *vertices, const json_t *owner,
                                     const char *key, int min_components, int max_components)
{
    const Accessor *accessor =
        get_accessor(vertices->document, owner, key, min_components, max_components);
    const size_t needed = vertices->source->vertices.first + vertices->source->vertices.count;
    if (accessor && accessor->count < needed) {
        document_refuse(vertices->document, owner, key, "it has %zu elements, but %zu are needed",
                        accessor->count, needed);
        return NULL;
    }
    return accessor;
}

static void add_scaled(const Accessor *accessor, IndexRange run, float weight, int width,
                       float *values)
{
    for (size_t i = 0; accessor && i < run.count; i++) {
        for (int c = 0; c < accessor->components; c++) {
            values[i * (size_t)width + (size_t)c] +=
                weight * accessor_float(accessor, run.first + i, c);
        }
    }
}

/* Fills `width` floats a vertex. A fourth component that the file lacks is one. */
static bool read_morphed(const VertexReader *vertices, const char *key, int width,
                         FloatArray *values)
{
    GltfDocument *document = vertices->document;
    const IndexRange run = vertices->source->vertices;
    const Accessor *base = get_attribute(vertices, vertices->attributes, key, MIN(width, 3), width);
    ARRAY_FREE(values);
    if (!base || !document_check(
                     document, ARRAY_RESIZE(values, run.count * (size_t)width, document->error))) {
        return false;
    }
    add_scaled(base, run, 1, width, values->items);
    for (size_t i = 0; base->components < width && i < run.count; i++) {
        values->items[4 * i + 3] = 1;
    }
    const json_t *targets = get_objects(document, vertices->source->primitive, "targets");
    for (size_t i = 0; vertices->deformer && i < vertices->deformer->weights.count; i++) {
        const float weight = vertices->deformer->weights.items[i];
        if (weight != 0) {
            add_scaled(
                get_attribute(vertices, json_array_get(targets, i), key, MIN(width, 3), width), run,
                weight, width, values->items);
        }
    }
    Error cause;
    if (!floats_check_finite(values->items, values->count, &cause)) {
        document_refuse(document, vertices->attributes, key, "%s", cause.message);
    }
    return !document->failed;
}

/* Gives the attribute's values, or NULL if the primitive has none. */
static float *read_attribute(const VertexReader *vertices, const char *key, const char *name,
                             int width)
{
    GltfDocument *document = vertices->document;
    if (!get_member(document, vertices->attributes, key, JSON_REAL) || document->failed) {
        return NULL;
    }
    Attribute *attribute =
        attribute_add(&vertices->geometry->attributes, name, DOMAIN_VERTEX, width, document->error);
    document_check(document, attribute);
    return attribute && read_morphed(vertices, key, width, &attribute->values)
               ? attribute->values.items
               : NULL;
}

static void read_uv_sets(const VertexReader *vertices)
{
    for (size_t set = 0; set < MAX_UV_SETS; set++) {
        char key[MAX_KEY];
        snprintf(key, sizeof key, "TEXCOORD_%zu", set);
        float *uv = read_attribute(vertices, key, uv_set_name(set), 2);
        for (size_t i = 0; uv && i < vertices->source->vertices.count; i++) {
            uv[2 * i + 1] = 1 - uv[2 * i + 1]; /* glTF's v runs down the picture. */
        }
    }
}

/* The file's tangents belong to the coordinates of its normal map. */
static void read_tangents(const VertexReader *vertices)
{
    GltfDocument *document = vertices->document;
    const Accessor *tangents = get_attribute(vertices, vertices->attributes, "TANGENT", 4, 4);
    if (!tangents) {
        return;
    }
    const json_t *material =
        get_linked(document, vertices->source->primitive, "material", "materials");
    char name[MAX_KEY];
    snprintf(
        name, sizeof name, "%s" ATTRIBUTE_TANGENT_SUFFIX,
        uv_set_name(texture_uv_set(document, get_object(document, material, "normalTexture"))));
    const UintArray *corners = &vertices->geometry->corners;
    Attribute *attribute =
        attribute_add(&vertices->geometry->attributes, name, DOMAIN_CORNER, 4, document->error);
    document_check(document, attribute && ARRAY_RESIZE(&attribute->values, 4 * corners->count,
                                                       document->error));
    for (size_t i = 0; attribute && i < attribute->values.count; i++) {
        const size_t vertex = vertices->source->vertices.first + corners->items[i / 4];
        attribute->values.items[i] = accessor_float(tangents, vertex, (int)(i % 4));
    }
}

/* From the mesh's bind pose to the world, for each of the skin's joints. */
static Transform *read_joints(const GltfReader *reader, GltfDocument *document, const json_t *skin,
                              size_t count)
{
    const Accessor *unbind = get_accessor(document, skin, "inverseBindMatrices", 16, 16);
    if (unbind && unbind->count < count) {
        document_refuse(document, skin, "inverseBindMatrices", "there are %zu for %zu joints",
                        unbind->count, count);
    }
    Transform *joints = NEW(Transform, count, document->error);
    for (size_t j = 0; document_check(document, joints) && joints && j < count; j++) {
        const size_t node = get_index_at(document, skin, "joints", j, "nodes");
        Transform inverse = transform_identity();
        for (int i = 0; unbind && i < 12; i++) {
            inverse.m[i / 4][i % 4] = accessor_float(unbind, j, i % 4 * 4 + i / 4);
        }
        if (node != NO_INDEX) {
            joints[j] = transform_multiply(&reader->nodes.items[node].world, &inverse);
        }
    }
    return joints;
}

typedef struct SkinBlend {
    Transform sum;
    float weight;
} SkinBlend;

/* Adds one set of four joints a vertex. False when there is no such set. */
static bool blend_joints(const VertexReader *vertices, size_t set, const Transform *joints,
                         size_t joint_count, SkinBlend *blends)
{
    char joints_key[MAX_KEY], weights_key[MAX_KEY];
    snprintf(joints_key, sizeof joints_key, "JOINTS_%zu", set);
    snprintf(weights_key, sizeof weights_key, "WEIGHTS_%zu", set);
    const Accessor *indices = get_attribute(vertices, vertices->attributes, joints_key, 4, 4);
    const Accessor *weights = get_attribute(vertices, vertices->attributes, weights_key, 4, 4);
    const IndexRange run = vertices->source->vertices;
    for (size_t i = 0; indices && weights && i < 4 * run.count; i++) {
        const uint32_t joint = accessor_index(indices, run.first + i / 4, (int)(i % 4));
        const float weight = accessor_float(weights, run.first + i / 4, (int)(i % 4));
        if (weight != 0 && joint >= joint_count) {
            document_refuse(vertices->document, vertices->attributes, joints_key,
                            "joint %u is out of range: the skin has only %zu", joint, joint_count);
            return false;
        }
        for (int k = 0; weight != 0 && k < 12; k++) {
            blends[i / 4].sum.m[k / 4][k % 4] += weight * joints[joint].m[k / 4][k % 4];
        }
        blends[i / 4].weight += weight;
    }
    return indices && weights;
}

static void apply_skin(const GltfReader *reader, const VertexReader *vertices, Vec3 *normals)
{
    GltfDocument *document = vertices->document;
    const json_t *skin = get_linked(document, vertices->deformer->json, "skin", "skins");
    const size_t joint_count = json_array_size(get_member(document, skin, "joints", JSON_ARRAY));
    const size_t count = vertices->source->vertices.count;
    Transform *joints = read_joints(reader, document, skin, joint_count);
    SkinBlend *blends = NEW(SkinBlend, count, document->error);
    if (document_check(document, blends) && joints && blends) {
        for (size_t set = 0; blend_joints(vertices, set, joints, joint_count, blends);) {
            set++;
        }
        Vec3 *positions = (Vec3 *)vertices->geometry->positions.items;
        for (size_t i = 0; i < count; i++) {
            /* A vertex that no joint holds stays with the mesh's own node. */
            const SkinBlend blend =
                blends[i].weight > 0 ? blends[i] : (SkinBlend){vertices->deformer->world, 1};
            positions[i] = vec3_scale(transform_point(&blend.sum, positions[i]), 1 / blend.weight);
            if (normals) {
                const Transform inverse = transform_inverse(&blend.sum);
                normals[i] = vec3_normalize(transform_normal(&inverse, normals[i]));
            }
        }
    }
    memory_free(blends);
    memory_free(joints);
}

void vertices_read(GltfReader *reader, size_t geometry, const GltfNode *deformer)
{
    GltfDocument *document = &reader->document;
    const GeometrySource *source = &reader->sources.items[geometry];
    const VertexReader vertices = {document, source,
                                   get_object(document, source->primitive, "attributes"), deformer,
                                   &reader->scene->geometries.items[geometry]};
    if (!read_morphed(&vertices, "POSITION", 3, &vertices.geometry->positions)) {
        return;
    }
    Vec3 *normals = (Vec3 *)read_attribute(&vertices, "NORMAL", ATTRIBUTE_NORMAL, 3);
    vertices.geometry->smooth = normals != NULL;
    for (size_t i = 0; normals && i < source->vertices.count; i++) {
        normals[i] = vec3_normalize(normals[i]);
    }
    read_attribute(&vertices, "COLOR_0", COLOR_ATTRIBUTE, 4);
    read_uv_sets(&vertices);
    /* Where tangents are left out, they are computed from the final shape. */
    if (normals && !deformer) {
        read_tangents(&vertices);
    }
    if (deformer && deformer->is_skinned && !document->failed) {
        apply_skin(reader, &vertices, normals);
    }
    Error cause;
    if (!document->failed && !geometry_validate(vertices.geometry, &cause)) {
        document_refuse(document, source->primitive, NULL, "%s", cause.message);
    }
}
