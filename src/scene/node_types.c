/* The tables of fields that the list of nodes gives. */
#include "kernel/data/nodes/list.h"
#include "scene/graph.h"

#include <strings.h>

/* For each role, what a socket adds to each table. */
#define IF_SOCKET_SETTING(...) __VA_ARGS__
#define IF_SOCKET_ADDED(...) __VA_ARGS__
#define IF_SOCKET_PARAMETER(...) __VA_ARGS__
#define IF_SOCKET_INPUT(...) __VA_ARGS__
#define IF_SOCKET_IMPLICIT(...) __VA_ARGS__
#define IF_SOCKET_OUTPUT(...)
#define IF_SOCKET_EXTRA(...)

#define IF_OUTPUT_SETTING(...)
#define IF_OUTPUT_ADDED(...)
#define IF_OUTPUT_PARAMETER(...)
#define IF_OUTPUT_INPUT(...)
#define IF_OUTPUT_IMPLICIT(...)
#define IF_OUTPUT_OUTPUT(...) __VA_ARGS__
#define IF_OUTPUT_EXTRA(...)

#define IF_FIXED_SETTING(...) __VA_ARGS__
#define IF_FIXED_ADDED(...) __VA_ARGS__
#define IF_FIXED_PARAMETER(...) __VA_ARGS__
#define IF_FIXED_INPUT(...)
#define IF_FIXED_IMPLICIT(...)
#define IF_FIXED_OUTPUT(...)
#define IF_FIXED_EXTRA(...)

#define INITIAL_SETTING(initial) initial
#define INITIAL_ADDED(initial) initial
#define INITIAL_PARAMETER(initial) initial
#define INITIAL_INPUT(initial) initial
#define INITIAL_IMPLICIT(source) ""

#define ROLE_OF_SETTING(initial) ROLE_SETTING
#define ROLE_OF_ADDED(initial) ROLE_SETTING
#define ROLE_OF_PARAMETER(initial) ROLE_PARAMETER
#define ROLE_OF_INPUT(initial) ROLE_INPUT
#define ROLE_OF_IMPLICIT(source) source

enum { SOCKET_SETTING, SOCKET_ADDED, SOCKET_PARAMETER, SOCKET_INPUT, SOCKET_IMPLICIT };

#define VALUE_MEMBER(role, type, name, initial) IF_SOCKET_##role(FieldValue name;)
#define FIXED_MEMBER(role, type, name, initial) IF_FIXED_##role(char name;)
#define ROLE_ENTRY(role, type, name, initial) IF_SOCKET_##role(ROLE_OF_##role(initial), )
#define OUTPUT_FIELD(role, type, name, initial) \
    IF_OUTPUT_##role({#name, FIELD_##type, "", 0, false}, )
#define SOCKET_FIELD(role, type, name, initial)                                             \
    IF_SOCKET_##role({#name, FIELD_##type, INITIAL_##role(initial), offsetof(Values, name), \
                      SOCKET_##role == SOCKET_ADDED}, )

#define TYPE_ID(ID, Name, name) TYPE_##ID,
enum { SHADER_NODES(TYPE_ID) };

/* A function gives each type a scope of its own. C has no empty tables, so each has a spare end. */
#define DESCRIBE(ID, Name, text)                                                             \
    static const NodeType *describe_##ID(void)                                               \
    {                                                                                        \
        typedef struct {                                                                     \
            ID##_SOCKETS(VALUE_MEMBER) char end;                                             \
        } Values;                                                                            \
        typedef struct {                                                                     \
            ID##_SOCKETS(FIXED_MEMBER) char end;                                             \
        } Fixed;                                                                             \
        static const Field sockets[] = {ID##_SOCKETS(SOCKET_FIELD){.name = NULL}};           \
        _Static_assert(COUNT_OF(sockets) <= MAX_SOCKETS, #text " has too many sockets");     \
        static const Field outputs[] = {ID##_SOCKETS(OUTPUT_FIELD){.name = NULL}};           \
        static const SocketRole roles[] = {ID##_SOCKETS(ROLE_ENTRY) ROLE_SETTING};           \
        static const NodeType type = {#text,                                                 \
                                      TYPE_##ID,                                             \
                                      {sockets, offsetof(Values, end) / sizeof(FieldValue)}, \
                                      offsetof(Fixed, end),                                  \
                                      {outputs, COUNT_OF(outputs) - 1},                      \
                                      roles};                                                \
        return &type;                                                                        \
    }
SHADER_NODES(DESCRIBE)

#define DESCRIBER(ID, Name, name) describe_##ID,
static const NodeType *(*const describers[])(void) = {SHADER_NODES(DESCRIBER)};

size_t node_type_count(void)
{
    return COUNT_OF(describers);
}

const NodeType *node_type_at(size_t id)
{
    return describers[id]();
}

const NodeType *node_type_find(const char *name)
{
    for (size_t id = 0; id < node_type_count(); id++) {
        if (strcasecmp(node_type_at(id)->name, name) == 0) {
            return node_type_at(id);
        }
    }
    return NULL;
}
