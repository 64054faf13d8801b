/* Adding nodes to a shader graph, and linking their sockets. */
#include "scene/graph.h"

#include <stdio.h>
#include <string.h>

const FieldValue *node_value(const ShaderNode *node, const char *name)
{
    const FieldTable sockets = node->type->sockets;
    return &node->values[field_find(sockets, name) - sockets.fields];
}

static void node_release(ShaderNode *node)
{
    if (node->values) {
        fields_release(node->type->sockets, node->values);
    }
    memory_free(node->values);
    memory_free(node->links);
    memory_free(node->name);
    memory_free(node->location);
}

bool graph_initialize(ShaderGraph *graph, Error *error)
{
    *graph = (ShaderGraph){0};
    return graph_add_node(graph, node_type_find("output"), "output", NULL, error);
}

void graph_release(ShaderGraph *graph)
{
    for (size_t i = 0; i < graph->nodes.count; i++) {
        node_release(&graph->nodes.items[i]);
    }
    ARRAY_FREE(&graph->nodes);
}

static bool node_initialize(ShaderNode *node, const char *name, const char *location, Error *error)
{
    const FieldTable sockets = node->type->sockets;
    node->values = NEW(FieldValue, sockets.count, error);
    node->links = node->values ? NEW(NodeLink, sockets.count, error) : NULL;
    node->name = node->links ? string_copy(name ? name : node->type->name, error) : NULL;
    if (!node->name) {
        return false;
    }
    fields_initialize(sockets, node->values);
    for (size_t i = 0; i < sockets.count; i++) {
        node->links[i].node = -1;
    }
    node->location = location ? string_copy(location, error) : NULL;
    return node->location || !location;
}

bool graph_add_node(ShaderGraph *graph, const NodeType *type, const char *name,
                    const char *location, Error *error)
{
    ShaderNode node = {.type = type};
    if (!node_initialize(&node, name, location, error) || !ARRAY_PUSH(&graph->nodes, node, error)) {
        node_release(&node);
        return false;
    }
    return true;
}

/* `kind` is "input" or "output". */
static const Field *find_socket(const ShaderNode *node, FieldTable sockets, const char *kind,
                                const char *name, Error *error)
{
    const Field *socket = field_find(sockets, name);
    if (socket) {
        return socket;
    }
    char known[640] = "";
    for (size_t i = 0; i < sockets.count; i++) {
        const size_t used = strlen(known);
        (void)snprintf(known + used, sizeof known - used, "%s%s", i ? ", " : "",
                       sockets.fields[i].name);
    }
    error_set(error, CLEAVE_ERROR_INPUT, "the %s node \"%s\" has no %s \"%s\"; it has %s",
              node->type->name, node->name, kind, name, sockets.count ? known : "none");
    return NULL;
}

bool graph_connect(ShaderGraph *graph, size_t from_node, const char *output, size_t to_node,
                   const char *input, Error *error)
{
    if (from_node >= graph->nodes.count || to_node >= graph->nodes.count) {
        return FAIL(error, CLEAVE_ERROR_ARGUMENT, "the graph has no node %zu",
                    MAX(from_node, to_node));
    }
    const ShaderNode *from = &graph->nodes.items[from_node];
    ShaderNode *to = &graph->nodes.items[to_node];
    const FieldTable sockets = to->type->sockets;
    const FieldTable inputs = {sockets.fields + to->type->first_input,
                               sockets.count - to->type->first_input};
    const Field *source = find_socket(from, from->type->outputs, "output", output, error);
    const Field *target = source ? find_socket(to, inputs, "input", input, error) : NULL;
    if (!target) {
        return false;
    }
    if (source->type == FIELD_CLOSURE && target->type != FIELD_CLOSURE) {
        return FAIL(error, CLEAVE_ERROR_INPUT,
                    "\"%s %s\" is a closure, which cannot be linked to the value \"%s %s\"",
                    from->name, source->name, to->name, target->name);
    }
    to->links[target - sockets.fields] =
        (NodeLink){(int32_t)from_node, (int32_t)(source - from->type->outputs.fields)};
    return true;
}

const char *node_aov_name(const ShaderNode *node)
{
    if (strcmp(node->type->name, "aov_output") != 0) {
        return NULL;
    }
    const char *name = node_value(node, "name")->text;
    return name ? name : node->name;
}

void prefix_node_error(const ShaderNode *node, Error *error)
{
    error_prefix(error, "%s%sthe %s node \"%s\": ", node->location ? node->location : "",
                 node->location ? ": " : "", node->type->name, node->name);
}
