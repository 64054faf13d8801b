#include "compile/shader/order.h"

#include <stdio.h>
#include <string.h>

#define ON_THE_PATH UINT32_MAX /* The height of a node whose inputs are being visited. */

typedef struct Visit {
    uint32_t node;
    uint32_t socket; /* The next to follow. */
} Visit;

typedef ARRAY(Visit) Path;

void blame_node(const Node *node, Error *error)
{
    error_prefix(error, "%s%sthe %s node \"%s\": ", node->place ? node->place : "",
                 node->place ? ": " : "", node->type->name, node->name);
}

static bool refuse_loop(const Graph *graph, const Path *path, uint32_t first, Error *error)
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
    blame_node(&graph->nodes.items[first], error);
    return false;
}

static bool finish_node(const Graph *graph, GraphOrder *order, uint32_t index, Error *error)
{
    const Node *node = &graph->nodes.items[index];
    uint32_t highest = 0;
    for (size_t i = 0; i < node->type->sockets.count; i++) {
        if (node->links[i].node >= 0) {
            NodeFacts *source = &order->facts[node->links[i].node];
            source->linked_outputs |= 1U << node->links[i].output;
            highest = MAX(highest, source->height);
        }
    }
    order->facts[index].height = highest + 1;
    return ARRAY_PUSH(&order->nodes, index, error);
}

static bool enter_node(GraphOrder *order, Path *path, uint32_t node, Error *error)
{
    order->facts[node].height = ON_THE_PATH;
    return ARRAY_PUSH(path, ((Visit){node, 0}), error);
}

static bool take_step(const Graph *graph, GraphOrder *order, Path *path, Error *error)
{
    Visit *visit = &ARRAY_LAST(path);
    const Node *node = &graph->nodes.items[visit->node];
    if (visit->socket == node->type->sockets.count) {
        path->count--;
        return finish_node(graph, order, visit->node, error);
    }
    const int32_t source = node->links[visit->socket++].node;
    if (source >= 0 && order->facts[source].height == ON_THE_PATH) {
        return refuse_loop(graph, path, (uint32_t)source, error);
    }
    return source < 0 || order->facts[source].height ||
           enter_node(order, path, (uint32_t)source, error);
}

bool graph_order(const Graph *graph, uint32_t output, GraphOrder *order, Error *error)
{
    *order = (GraphOrder){.facts = NEW(NodeFacts, graph->nodes.count, error)};
    Path path = {0};
    bool ok = order->facts && enter_node(order, &path, output, error);
    while (ok && path.count) {
        ok = take_step(graph, order, &path, error);
    }
    ARRAY_FREE(&path);
    return ok;
}

void graph_order_release(GraphOrder *order)
{
    memory_free(order->facts);
    ARRAY_FREE(&order->nodes);
}
