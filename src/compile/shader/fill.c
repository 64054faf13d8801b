/* Copies a node's sockets into its instruction, word by word. */
#include "compile/shader/fill.h"

#include "compile/shader/geometry_rules.h"
#include "compile/shader/rules.h"

#include <string.h>

static uint32_t *stack_store3(uint32_t *word, Operand3 value)
{
    memcpy(word, &value, sizeof value);
    return word + 3;
}

static bool is_table(FieldType type)
{
    return type == FIELD_FLOATS || type == FIELD_VECTORS;
}

/* A node's arrays lie one after another, and every copy of its instruction shares them. */
static uint32_t add_arrays(const NodeSite *site)
{
    const NodeType *type = site->node->type;
    if (!site->info->table) {
        site->info->table = (uint32_t)site->code->programs->count + 1;
        for (size_t i = 0; i < type->first_input; i++) {
            if (is_table(type->sockets.fields[i].type)) {
                const FloatArray *array = &site->node->values[i].floats;
                code_add_table(site->code, array->items, array->count);
            }
        }
    }
    return site->info->table - 1;
}

/* `table_floats` counts the floats of the node's earlier arrays. */
static uint32_t *put_parameter(const NodeSite *site, size_t socket, uint32_t *word,
                               uint32_t *table_floats)
{
    const FieldType type = site->node->type->sockets.fields[socket].type;
    const FieldValue *value = &site->node->values[socket];
    if (type == FIELD_COLOR || type == FIELD_VECTOR) {
        return stack_store3(word, constant3(value->vector));
    }
    if (is_table(type)) {
        word[0] = add_arrays(site) + *table_floats;
        word[1] = (uint32_t)value->floats.count / (type == FIELD_VECTORS ? 3 : 1);
        *table_floats += (uint32_t)value->floats.count;
        return word + 2;
    }
    *word = type == FIELD_BOOL ? value->flag : value->bits;
    return word + 1;
}

static bool is_plain_normal(const ShaderGraph *graph, NodeLink link)
{
    const ShaderNode *source = &graph->nodes.items[link.node];
    return node_opcode(source) == OP_GEOMETRY &&
           strcmp(source->type->outputs.fields[link.output].name, "normal") == 0;
}

static Operand3 input_value(const NodeSite *site, size_t socket)
{
    const FieldType type = site->node->type->sockets.fields[socket].type;
    const SocketRole role = site->node->type->roles[socket];
    const NodeLink link = site->node->links[socket];
    const FieldValue *value = &site->node->values[socket];
    if (link.node >= 0 && !(role == FROM_NORMAL && is_plain_normal(site->lowering->graph, link))) {
        return lowered_link(site->lowering, link, type, site->shift);
    }
    if (role != ROLE_INPUT) {
        return add_implicit(site->code, role, site->shift);
    }
    if (type == FIELD_COLOR || type == FIELD_VECTOR) {
        return constant3(value->vector);
    }
    return repeat3(constant(type == FIELD_INT ? (float)value->integer : value->number));
}

static uint32_t *put_input(const NodeSite *site, size_t socket, uint32_t *word)
{
    const NodeType *node_type = site->node->type;
    const FieldType type = node_type->sockets.fields[socket].type;
    if (type == FIELD_CLOSURE) {
        return word;
    }
    Operand3 value = input_value(site, socket);
    if (strcmp(node_type->sockets.fields[socket].name, "vector") == 0 &&
        field_find(node_type->sockets, "tex_mapping_type")) {
        value = add_texture_mapping(site, value);
    }
    if (type == FIELD_COLOR || type == FIELD_VECTOR) {
        return stack_store3(word, value);
    }
    *word = value.x;
    return word + 1;
}

Op fill_node(const NodeSite *site)
{
    const NodeType *type = site->node->type;
    const uint32_t opcode = node_opcode(site->node);
    Op op = op_new(opcode);
    uint32_t *word = op.words + 1;
    if (opcode >= FIRST_SHIFTED_OP && opcode < OP_SKIP) {
        op.position.shift = site->shift;
        word += sizeof(Shift) / sizeof *word;
    } else if (opcode >= FIRST_OPACITY_OP && opcode < FIRST_REWRITTEN_OP) {
        word++;
    }
    uint32_t table_floats = 0;
    for (size_t i = 0; i < type->sockets.count; i++) {
        if (type->roles[i] == ROLE_PARAMETER) {
            word = put_parameter(site, i, word, &table_floats);
        } else if (type->roles[i] != ROLE_SETTING) {
            word = put_input(site, i, word);
        }
    }
    return op;
}
