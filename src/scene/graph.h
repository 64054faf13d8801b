/* Shader node graphs as the user described them. */
#ifndef CLEAVE_SCENE_GRAPH_H
#define CLEAVE_SCENE_GRAPH_H

#include "scene/field.h"

enum { OUTPUT_NODE = 0 }; /* Every graph's first node is its output. */

/* Where a socket's value goes, or for an input where it comes from when there is no link. */
enum { MAX_SOCKETS = 64 }; /* Of one node, not counting its outputs. */

typedef enum SocketRole {
    ROLE_SETTING,
    ROLE_PARAMETER,
    ROLE_INPUT,
    FROM_NORMAL,
    FROM_TANGENT,
    FROM_UV,
    FROM_GENERATED,
    FROM_POSITION,
    FROM_INCOMING
} SocketRole;

typedef struct NodeType {
    const char *name;
    int id; /* Its place in the list of node types. */
    /* Parameters and then inputs; the offsets are into a node's `values`. */
    FieldTable sockets;
    size_t first_input;
    FieldTable outputs;
    const SocketRole *roles; /* One per socket. */
} NodeType;

typedef struct NodeLink {
    int32_t node; /* Negative when the socket is not linked. */
    int32_t output;
} NodeLink;

typedef struct ShaderNode {
    const NodeType *type;
    char *name;
    char *location;     /* "file:line" for messages, or NULL. */
    FieldValue *values; /* One per socket. */
    NodeLink *links;    /* One per socket; parameters are never linked. */
} ShaderNode;

typedef struct ShaderGraph {
    ARRAY(ShaderNode) nodes;
} ShaderGraph;

size_t node_type_count(void);
const NodeType *node_type_at(size_t id);
const NodeType *node_type_find(const char *name); /* NULL when there is none. */

/* The value of the socket `name`, which the node's type must have. */
const FieldValue *node_value(const ShaderNode *node, const char *name);

/* The pass that an AOV Output node writes to; NULL for any other node. */
const char *node_aov_name(const ShaderNode *node);

/* Puts a node's location and name before the message in `error`. */
void prefix_node_error(const ShaderNode *node, Error *error);

/* Makes a graph that holds only its output node. */
bool graph_initialize(ShaderGraph *graph, Error *error);
void graph_release(ShaderGraph *graph);

/* Appends a node with default values; its index is the last. `place` may be NULL. */
bool graph_add_node(ShaderGraph *graph, const NodeType *type, const char *name,
                    const char *location, Error *error);

/* Refuses unknown sockets, listing the known ones, and a closure wired into a number. */
bool graph_connect(ShaderGraph *graph, size_t from_node, const char *output, size_t to_node,
                   const char *input, Error *error);

#endif
