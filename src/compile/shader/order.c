/* Sorts a shader graph topologically, and refuses loops. */
#include "compile/shader/order.h"

#include <stdio.h>
#include <string.h>

#define ON_THE_PATH UINT32_MAX /* The height of a node whose inputs are being visited. */

typedef struct NodeVisit {
    uint32_t node;
    uint32_t socket; /* The next to follow. */
} NodeVisit;

typedef ARRAY(NodeVisit) VisitStack;

static bool refuse_loop(const ShaderGraph *graph, const VisitStack *path, uint32_t first,
                        Error *error)
{
    char names[256] = "";
    size_t i = path->count;
    do {
        const size_t used = strlen(names);
        (void)snprintf(names + used, sizeof names - used, " -> %s",
                       graph->nodes.items[path->items[--i].node].name);
    } while (path->items[i].node != first);
    error_set(error, CLEAVE_ERROR_INPUT, "its links form a loop: %s%s",
              graph->nodes.items[first].name, names);
    prefix_node_error(&graph->nodes.items[first], error);
    return false;
}

static bool finish_node(const ShaderGraph *graph, GraphOrder *order, uint32_t index, Error *error)
{
    const ShaderNode *node = &graph->nodes.items[index];
    uint32_t highest = 0;
    for (size_t i = 0; i < node->type->sockets.count; i++) {
        if (node->links[i].node >= 0) {
            NodeInfo *source = &order->info[node->links[i].node];
            source->linked_outputs |= 1U << node->links[i].output;
            highest = MAX(highest, source->height);
        }
    }
    order->info[index].height = highest + 1;
    return ARRAY_PUSH(&order->nodes, index, error);
}

static bool enter_node(GraphOrder *order, VisitStack *path, uint32_t node, Error *error)
{
    order->info[node].height = ON_THE_PATH;
    return ARRAY_PUSH(path, ((NodeVisit){node, 0}), error);
}

static bool visit_next_link(const ShaderGraph *graph, GraphOrder *order, VisitStack *path,
                            Error *error)
{
    NodeVisit *visit = &ARRAY_LAST(path);
    const ShaderNode *node = &graph->nodes.items[visit->node];
    if (visit->socket == node->type->sockets.count) {
        path->count--;
        return finish_node(graph, order, visit->node, error);
    }
    const int32_t source = node->links[visit->socket++].node;
    if (source >= 0 && order->info[source].height == ON_THE_PATH) {
        return refuse_loop(graph, path, (uint32_t)source, error);
    }
    return source < 0 || order->info[source].height ||
           enter_node(order, path, (uint32_t)source, error);
}

bool graph_order(const ShaderGraph *graph, uint32_t output, GraphOrder *order, Error *error)
{
    *order = (GraphOrder){.info = NEW(NodeInfo, graph->nodes.count, error)};
    VisitStack path = {0};
    bool ok = order->info && enter_node(order, &path, output, error);
    while (ok && path.count) {
        ok = visit_next_link(graph, order, &path, error);
    }
    ARRAY_FREE(&path);
    return ok;
}

void graph_order_release(GraphOrder *order)
{
    memory_free(order->info);
    ARRAY_FREE(&order->nodes);
}
