/* Traverses a shader graph depth first, without recursion, and lowers each node after its
 * inputs. */
#include "compile/shader/lower.h"

#include "compile/shader/fill.h"
#include "compile/shader/footprint.h"
#include "compile/shader/geometry_rules.h"
#include "compile/shader/rules.h"

#include <string.h>

typedef struct LoweringTask {
    uint32_t node;
    Shift shift;
} LoweringTask;

static bool is_pending(Lowering *lowering, NodeLink link, Shift shift)
{
    const uint32_t *first_result = link.node < 0 ? NULL : shifted_results(lowering, shift);
    return first_result && !first_result[link.node];
}

/* Finds an input that is not lowered yet. The one with the longest chain behind it goes first, so
 * that few values wait on the stack meanwhile. */
static bool find_pending_input(Lowering *lowering, LoweringTask task, LoweringTask *need)
{
    const ShaderNode *node = &lowering->graph->nodes.items[task.node];
    uint32_t highest = 0;
    for (size_t i = node->type->first_input; i < node->type->sockets.count; i++) {
        const NodeLink link = node->links[i];
        if (node->type->sockets.fields[i].type != FIELD_CLOSURE &&
            is_pending(lowering, link, task.shift) &&
            lowering->order->info[link.node].height > highest) {
            highest = lowering->order->info[link.node].height;
            *need = (LoweringTask){(uint32_t)link.node, task.shift};
        }
    }
    for (int i = 0; !highest && node_opcode(node) == OP_BUMP && i < BUMP_SAMPLES; i++) {
        const NodeLink link = node_link(node, "height");
        *need = (LoweringTask){(uint32_t)link.node,
                               bump_shift(task.shift, i, node_value(node, "filter_width")->number)};
        highest = is_pending(lowering, link, need->shift);
    }
    for (int i = 0; !highest && node_uses_mips(lowering, node) && i < BUMP_SAMPLES; i++) {
        const NodeLink link = node_link(node, "vector");
        *need = (LoweringTask){(uint32_t)link.node, bump_shift(task.shift, i, 1)};
        highest = is_pending(lowering, link, need->shift);
    }
    return highest > 0;
}

static NodeSite site_of(Lowering *lowering, LoweringTask task)
{
    return (NodeSite){lowering, &lowering->code, &lowering->graph->nodes.items[task.node],
                      &lowering->order->info[task.node], task.shift};
}

/* All three samples of a bump get the same footprint, and so read the same mip level. */
static Operand3 add_spread(NodeSite site)
{
    Operand3 corners[BUMP_SAMPLES];
    for (int i = 0; i < BUMP_SAMPLES; i++) {
        site.shift = bump_shift(site.shift, i, 1);
        corners[i] = fill_node(&site).image_texture.vector;
    }
    return add_footprint(site.code, corners[0], corners[1], corners[2]);
}

static void lower_node(Lowering *lowering, LoweringTask task)
{
    const NodeSite site = site_of(lowering, task);
    Op op = fill_node(&site);
    if (node_uses_mips(lowering, site.node)) {
        op.image_texture.spread = add_spread(site);
    }
    apply_rule(&site, &op);
    uint32_t *first_result = shifted_results(lowering, task.shift);
    if (!first_result) {
        return;
    }
    first_result[task.node] = (uint32_t)lowering->results.count + 1;
    const char *layout = op_layout(op_code(&op));
    const uint32_t *word = op.words + (strchr(layout, WORD_RESULT) - layout);
    for (size_t i = 0; i < site.node->type->outputs.count && !site.code->failed; i++) {
        const bool number = site.node->type->outputs.fields[i].type == FIELD_FLOAT;
        const Operand3 value = number ? repeat3(word[0]) : (Operand3){word[0], word[1], word[2]};
        code_check(site.code, ARRAY_PUSH(&lowering->results, value, site.code->error));
        word += number ? 1 : 3;
    }
}

/* Lowers everything that a node reads, but not the node. */
static void lower_inputs(Lowering *lowering, LoweringTask task)
{
    ProgramCode *code = &lowering->code;
    ARRAY(LoweringTask) waiting = {0};
    while (!code->failed) {
        LoweringTask need = task;
        if (find_pending_input(lowering, task, &need)) {
            code_check(code, ARRAY_PUSH(&waiting, task, code->error));
            task = need;
        } else if (waiting.count) {
            lower_node(lowering, task);
            task = waiting.items[--waiting.count];
        } else {
            break;
        }
    }
    ARRAY_FREE(&waiting);
}

Operand3 lower_link(Lowering *lowering, NodeLink link, FieldType type, Shift shift)
{
    if (is_pending(lowering, link, shift)) {
        const LoweringTask task = {(uint32_t)link.node, shift};
        lower_inputs(lowering, task);
        lower_node(lowering, task);
    }
    return lowered_link(lowering, link, type, shift);
}

Op lower_closure_inputs(Lowering *lowering, uint32_t node)
{
    const LoweringTask task = {.node = node};
    lower_inputs(lowering, task);
    const NodeSite site = site_of(lowering, task);
    return fill_node(&site);
}
