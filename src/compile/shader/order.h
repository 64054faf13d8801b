/* The order in which a graph's nodes depend on each other. */
#ifndef CLEAVE_COMPILE_SHADER_ORDER_H
#define CLEAVE_COMPILE_SHADER_ORDER_H

#include "scene/graph.h"

typedef struct NodeInfo {
    uint32_t height;         /* Of the longest chain of links into it, plus one; 0 if unused. */
    uint32_t linked_outputs; /* A bit for each that a used node reads. */
    uint32_t table;          /* The offset of its data in `programs`, plus one, once added. */
} NodeInfo;

typedef struct GraphOrder {
    NodeInfo *info;  /* One for each node. */
    UintArray nodes; /* Those that the output needs, each after those that it reads. */
} GraphOrder;

/* Refuses a loop, naming its nodes. Release `order` even after a failure. */
bool graph_order(const ShaderGraph *graph, uint32_t output, GraphOrder *order, Error *error);
void graph_order_release(GraphOrder *order);

#endif
