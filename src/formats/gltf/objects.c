/* The objects that nodes hold, and putting them, the lights and the camera in their places. */
#include "formats/gltf/reader.h"

#include "scene/number.h"

/* One accessor of instances can be used by any number of nodes and primitives. */
enum { MAX_OBJECTS = 1 << 26 };

static void read_instances(GltfDocument *document, GltfNode *node)
{
    static const char *const keys[] = {"TRANSLATION", "ROTATION", "SCALE"};
    const json_t *attributes = get_object(
        document, get_extension(document, node->json, "EXT_mesh_gpu_instancing"), "attributes");
    const Accessor *accessors[3];
    size_t count = 0;
    for (int k = 0; k < 3; k++) {
        accessors[k] = get_accessor(document, attributes, keys[k], 3 + k % 2, 3 + k % 2);
        if (accessors[k] && count && accessors[k]->count != count) {
            document_refuse(document, attributes, keys[k], "it has %zu instances, not %zu",
                            accessors[k]->count, count);
        }
        count = accessors[k] ? accessors[k]->count : count;
    }
    if (document->failed ||
        !document_check(document, ARRAY_RESIZE(&node->instances, count, document->error))) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        NodePose pose = REST_POSE;
        float *const parts[] = {pose.translation, pose.rotation, pose.scale};
        for (int k = 0; k < 3; k++) {
            for (int c = 0; accessors[k] && i < accessors[k]->count && c < accessors[k]->components;
                 c++) {
                parts[k][c] = accessor_float(accessors[k], i, c);
            }
        }
        node->instances.items[i] =
            transform_from_parts(pose.translation, pose.rotation, pose.scale);
    }
}

static void read_weights(GltfDocument *document, GltfNode *node, const json_t *mesh)
{
    const json_t *first = json_array_get(json_object_get(mesh, "primitives"), 0);
    const size_t count = json_array_size(get_member(document, first, "targets", JSON_ARRAY));
    if (document_check(document, ARRAY_RESIZE(&node->weights, count, document->error)) &&
        !get_numbers(document, node->json, "weights", node->weights.items, count)) {
        get_numbers(document, mesh, "weights", node->weights.items, count);
    }
}

static size_t object_count(const GltfNode *node)
{
    return node->geometries.count * MAX(node->instances.count, 1);
}

static void add_objects(GltfReader *reader, GltfNode *node, size_t mesh_index)
{
    GltfDocument *document = &reader->document;
    const json_t *mesh = json_array_get(document_list(document, "meshes"), mesh_index);
    read_instances(document, node);
    read_weights(document, node, mesh);
    node->is_skinned = get_linked(document, node->json, "skin", "skins") != NULL;
    node->is_deformed = node->is_skinned || node->weights.count;
    IndexRange *shared = &reader->meshes.items[mesh_index];
    if (!node->is_deformed && !shared->count) {
        *shared = mesh_add_geometries(reader, mesh);
        for (size_t i = 0; i < shared->count; i++) {
            vertices_read(reader, shared->first + i, NULL);
        }
    }
    node->geometries = node->is_deformed ? mesh_add_geometries(reader, mesh) : *shared;
    node->first_object = reader->scene->objects.count;
    if (node->first_object + object_count(node) > MAX_OBJECTS) {
        document_refuse(document, node->json, NULL, "the scene passes the limit of %d objects",
                        MAX_OBJECTS);
    }
    const char *name = get_text(document, node->json, "name", "");
    for (size_t i = 0; i < object_count(node) && !document->failed; i++) {
        Object *object = scene_add_object(reader->scene, document->error);
        if (object) {
            object->geometry = (int32_t)(node->geometries.first + i % node->geometries.count);
        }
        document_check(document, object && field_parse(field_find(object_fields, "name"), object,
                                                       name, document->error));
    }
}

void objects_add(GltfReader *reader)
{
    GltfDocument *document = &reader->document;
    for (size_t i = 0; i < reader->nodes.count && !document->failed; i++) {
        GltfNode *node = &reader->nodes.items[i];
        const size_t mesh = get_index(document, node->json, "mesh", "meshes");
        if (node->is_shown && mesh != NO_INDEX) {
            add_objects(reader, node, mesh);
        }
    }
}

static void check_finite(GltfDocument *document, const GltfNode *node, const Transform *transform)
{
    for (int row = 0; row < 3; row++) {
        if (!floats_check_finite(transform->m[row], 4, NULL)) {
            document_refuse(document, node->json, NULL, "its transform is not finite");
        }
    }
}

static void place_contents(GltfReader *reader, const GltfNode *node)
{
    Scene *scene = reader->scene;
    for (size_t i = 0; i < object_count(node); i++) {
        /* A skin's joints already place its vertices in the world. */
        Transform place = node->is_skinned ? transform_identity() : node->world;
        if (node->instances.count) {
            place = transform_multiply(&place, &node->instances.items[i / node->geometries.count]);
            check_finite(&reader->document, node, &place);
        }
        scene->objects.items[node->first_object + i].tfm = place;
    }
    for (size_t i = 0; node->is_deformed && i < node->geometries.count; i++) {
        vertices_read(reader, node->geometries.first + i, node);
        scene->revisions[PART_GEOMETRIES]++;
    }
    if (node->light != NO_INDEX) {
        scene->lights.items[node->light].tfm = transform_without_scale(&node->world, 1);
        scene->revisions[PART_LIGHTS]++;
    }
}

void objects_place(GltfReader *reader)
{
    GltfDocument *document = &reader->document;
    const Transform upright = transform_from_y_up();
    GltfNode *nodes = reader->nodes.items;
    for (size_t i = 0; i < reader->order.count && !document->failed; i++) {
        GltfNode *node = &nodes[reader->order.items[i]];
        const Transform local = node->has_matrix
                                    ? node->matrix
                                    : transform_from_parts(node->pose.translation,
                                                           node->pose.rotation, node->pose.scale);
        node->world = transform_multiply(
            node->parent == NO_INDEX ? &upright : &nodes[node->parent].world, &local);
        check_finite(document, node, &node->world);
    }
    for (size_t i = 0; i < reader->nodes.count && !document->failed; i++) {
        place_contents(reader, &nodes[i]);
    }
    reader->scene->revisions[PART_OBJECTS]++;
    if (reader->camera_node != NO_INDEX && !reader->scene->camera_is_automatic) {
        /* glTF's cameras look along -Z, and ours along +Z. */
        reader->scene->camera.matrix =
            transform_without_scale(&nodes[reader->camera_node].world, -1);
        reader->scene->revisions[PART_CAMERA]++;
    }
}
