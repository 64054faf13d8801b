/* Records the results of lowered nodes, and converts them between socket types. */
#include "compile/shader/lowering.h"

#include "kernel/data/nodes/modes.h"

uint32_t node_opcode(const ShaderNode *node)
{
    static const uint8_t opcodes[] = {SHADER_NODES(OPCODE)};
    return opcodes[node->type->id];
}

/* The seam of a sphere or a tube would look like a vast footprint. */
bool node_uses_mips(const Lowering *lowering, const ShaderNode *node)
{
    return lowering->uses_mips && node_opcode(node) == OP_IMAGE_TEXTURE &&
           node_value(node, "projection")->integer <= PROJECT_BOX;
}

NodeLink node_link(const ShaderNode *node, const char *input)
{
    return node->links[node_value(node, input) - node->values];
}

bool site_check(const NodeSite *site, bool ok)
{
    if (!ok && !site->code->failed) {
        prefix_node_error(site->node, site->code->error);
    }
    return code_check(site->code, ok);
}

void lowering_invalidate(Lowering *lowering)
{
    for (size_t i = 0; i < lowering->shifted.count; i++) {
        memory_free(lowering->shifted.items[i].first_result);
    }
    ARRAY_FREE(&lowering->shifted);
    ARRAY_FREE(&lowering->results);
    code_separate(&lowering->code);
}

void lowering_release(Lowering *lowering)
{
    lowering_invalidate(lowering);
    code_release(&lowering->code);
}

uint32_t *shifted_results(Lowering *lowering, Shift shift)
{
    ProgramCode *code = &lowering->code;
    if (code->failed) {
        return NULL;
    }
    for (size_t i = 0; i < lowering->shifted.count; i++) {
        const ShiftedGraph *view = &lowering->shifted.items[i];
        if (view->shift.flags == shift.flags &&
            constant(view->shift.distance) == constant(shift.distance)) {
            return view->first_result;
        }
    }
    const ShiftedGraph view = {shift, NEW(uint32_t, lowering->graph->nodes.count, code->error)};
    if (!code_check(code, view.first_result && ARRAY_PUSH(&lowering->shifted, view, code->error))) {
        memory_free(view.first_result);
        return NULL;
    }
    return view.first_result;
}

Operand add_dot(ProgramCode *code, Operand3 a, Operand3 b)
{
    Op op = op_new(OP_DOT);
    op.dot.a = a;
    op.dot.b = b;
    code_add(code, &op);
    return op.dot.out_value;
}

Operand add_luminance(Lowering *lowering, Operand3 color)
{
    const Vec3 weights = luminance_weights(&lowering->textures->colors.from_rec709);
    return is_grey(color) ? color.x : add_dot(&lowering->code, color, constant3(weights));
}

Operand3 lowered_link(Lowering *lowering, NodeLink link, FieldType type, Shift shift)
{
    const uint32_t *first_result = shifted_results(lowering, shift);
    if (!first_result) {
        return repeat3(constant(0));
    }
    const Operand3 value = lowering->results.items[first_result[link.node] - 1 + link.output];
    const FieldType from =
        lowering->graph->nodes.items[link.node].type->outputs.fields[link.output].type;
    if (from == FIELD_FLOAT || type == FIELD_COLOR || type == FIELD_VECTOR) {
        return value;
    }
    return repeat3(from == FIELD_COLOR
                       ? add_luminance(lowering, value)
                       : add_dot(&lowering->code, value, repeat3(constant(1.0f / 3.0f))));
}
