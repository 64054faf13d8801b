/* The tree of nodes. */
#include "formats/gltf/reader.h"

static void read_transform(GltfDocument *document, GltfNode *node)
{
    float columns[16];
    node->pose = REST_POSE;
    get_numbers(document, node->json, "translation", node->pose.translation, 3);
    get_numbers(document, node->json, "rotation", node->pose.rotation, 4);
    get_numbers(document, node->json, "scale", node->pose.scale, 3);
    node->has_matrix = get_numbers(document, node->json, "matrix", columns, 16);
    for (int i = 0; node->has_matrix && i < 12; i++) {
        node->matrix.m[i / 4][i % 4] = columns[i % 4 * 4 + i / 4];
    }
}

/* Gives each node's children their parent. */
static void link_children(GltfReader *reader)
{
    GltfDocument *document = &reader->document;
    for (size_t i = 0; i < reader->nodes.count; i++) {
        const json_t *json = reader->nodes.items[i].json;
        const size_t count = json_array_size(get_member(document, json, "children", JSON_ARRAY));
        for (size_t k = 0; k < count; k++) {
            const size_t child = get_index_at(document, json, "children", k, "nodes");
            if (child == NO_INDEX) {
                return;
            }
            if (reader->nodes.items[child].parent != NO_INDEX) {
                document_refuse(document, json, "children", "node %zu has a parent already", child);
            }
            reader->nodes.items[child].parent = i;
        }
    }
}

/* Breadth first from the roots, so that depth costs no stack. */
static void sort_nodes(GltfReader *reader)
{
    GltfDocument *document = &reader->document;
    UintArray *order = &reader->order;
    if (!document_check(document, ARRAY_RESIZE(order, reader->nodes.count, document->error))) {
        return;
    }
    size_t sorted = 0;
    for (size_t i = 0; i < reader->nodes.count; i++) {
        if (reader->nodes.items[i].parent == NO_INDEX) {
            order->items[sorted++] = (uint32_t)i;
        }
    }
    for (size_t i = 0; i < sorted; i++) {
        const json_t *children =
            json_object_get(reader->nodes.items[order->items[i]].json, "children");
        for (size_t k = 0; k < json_array_size(children); k++) {
            order->items[sorted++] = (uint32_t)json_number_value(json_array_get(children, k));
        }
    }
    if (sorted < order->count) {
        document_refuse(document, document->root, "nodes", "a node is its own ancestor");
    }
}

/* A file with no scenes shows all of its nodes. */
static void mark_shown(GltfReader *reader)
{
    GltfDocument *document = &reader->document;
    const json_t *scene = get_linked(document, document->root, "scene", "scenes");
    scene = scene ? scene : json_array_get(get_objects(document, document->root, "scenes"), 0);
    const size_t roots = json_array_size(get_member(document, scene, "nodes", JSON_ARRAY));
    for (size_t i = 0; i < roots; i++) {
        const size_t root = get_index_at(document, scene, "nodes", i, "nodes");
        if (root != NO_INDEX) {
            reader->nodes.items[root].is_shown = true;
        }
    }
    for (size_t i = 0; i < reader->order.count; i++) {
        GltfNode *node = &reader->nodes.items[reader->order.items[i]];
        const json_t *visibility = get_extension(document, node->json, "KHR_node_visibility");
        node->is_shown |=
            node->parent == NO_INDEX ? !scene : reader->nodes.items[node->parent].is_shown;
        node->is_shown &= get_flag(document, visibility, "visible", true);
    }
}

void nodes_read(GltfReader *reader)
{
    GltfDocument *document = &reader->document;
    const json_t *list = get_objects(document, document->root, "nodes");
    document_check(document, ARRAY_RESIZE(&reader->nodes, json_array_size(list), document->error));
    for (size_t i = 0; i < reader->nodes.count; i++) {
        GltfNode *node = &reader->nodes.items[i];
        *node = (GltfNode){.json = json_array_get(list, i), .parent = NO_INDEX, .light = NO_INDEX};
        read_transform(document, node);
    }
    link_children(reader);
    sort_nodes(reader);
    if (!document->failed) {
        mark_shown(reader);
    }
}
