/* Walks a graph from what is wanted back to what it needs, without recursion. */
#include "compile/shader/lower.h"

#include <string.h>

typedef struct Task {
    uint32_t node;
    Shift shift;
} Task;

Link node_link(const Node *node, const char *input)
{
    return node->links[node_value(node, input) - node->values];
}

bool site_check(const Site *site, bool ok)
{
    if (!ok && !site->code->failed) {
        blame_node(site->node, site->code->error);
    }
    return code_check(site->code, ok);
}

void lowering_forget(Lowering *lowering)
{
    for (size_t i = 0; i < lowering->views.count; i++) {
        memory_free(lowering->views.items[i].first_result);
    }
    ARRAY_FREE(&lowering->views);
    ARRAY_FREE(&lowering->results);
    code_separate(&lowering->code);
}

void lowering_release(Lowering *lowering)
{
    lowering_forget(lowering);
    code_release(&lowering->code);
}

/* NULL once anything has failed. */
static uint32_t *view_results(Lowering *lowering, Shift shift)
{
    Code *code = &lowering->code;
    if (code->failed) {
        return NULL;
    }
    for (size_t i = 0; i < lowering->views.count; i++) {
        const View *view = &lowering->views.items[i];
        if (view->shift.flags == shift.flags &&
            constant(view->shift.distance) == constant(shift.distance)) {
            return view->first_result;
        }
    }
    const View view = {shift, NEW(uint32_t, lowering->graph->nodes.count, code->error)};
    if (!code_check(code, view.first_result && ARRAY_PUSH(&lowering->views, view, code->error))) {
        memory_free(view.first_result);
        return NULL;
    }
    return view.first_result;
}

static bool is_pending(Lowering *lowering, Link link, Shift shift)
{
    const uint32_t *first_result = link.node < 0 ? NULL : view_results(lowering, shift);
    return first_result && !first_result[link.node];
}

Operand3 lowered_link(Lowering *lowering, Link link, FieldType type, Shift shift)
{
    const uint32_t *first_result = view_results(lowering, shift);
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
                       ? add_luminance(&lowering->code, value)
                       : add_dot(&lowering->code, value, repeat3(constant(1.0f / 3.0f))));
}

/* Finds an input that is not lowered yet. The one with the longest chain behind it goes first, so
 * that few values wait on the stack meanwhile. */
static bool find_need(Lowering *lowering, Task task, Task *need)
{
    const Node *node = &lowering->graph->nodes.items[task.node];
    uint32_t highest = 0;
    for (size_t i = node->type->first_input; i < node->type->sockets.count; i++) {
        const Link link = node->links[i];
        if (node->type->sockets.fields[i].type != FIELD_CLOSURE &&
            is_pending(lowering, link, task.shift) &&
            lowering->order->facts[link.node].height > highest) {
            highest = lowering->order->facts[link.node].height;
            *need = (Task){(uint32_t)link.node, task.shift};
        }
    }
    for (int i = 0; !highest && node_opcode(node) == OP_BUMP && i < BUMP_SAMPLES; i++) {
        const Link link = node_link(node, "height");
        *need = (Task){(uint32_t)link.node,
                       bump_shift(task.shift, i, node_value(node, "filter_width")->number)};
        highest = is_pending(lowering, link, need->shift);
    }
    return highest > 0;
}

static Site site_of(Lowering *lowering, Task task)
{
    return (Site){lowering, &lowering->code, &lowering->graph->nodes.items[task.node],
                  &lowering->order->facts[task.node], task.shift};
}

static void lower_node(Lowering *lowering, Task task)
{
    const Site site = site_of(lowering, task);
    Op op = fill_node(&site);
    apply_rule(&site, &op);
    uint32_t *first_result = view_results(lowering, task.shift);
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
static void lower_inputs(Lowering *lowering, Task task)
{
    Code *code = &lowering->code;
    ARRAY(Task) waiting = {0};
    while (!code->failed) {
        Task need = task;
        if (find_need(lowering, task, &need)) {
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

Operand3 lower_link(Lowering *lowering, Link link, FieldType type, Shift shift)
{
    if (is_pending(lowering, link, shift)) {
        const Task task = {(uint32_t)link.node, shift};
        lower_inputs(lowering, task);
        lower_node(lowering, task);
    }
    return lowered_link(lowering, link, type, shift);
}

Op lower_closure_inputs(Lowering *lowering, uint32_t node)
{
    const Task task = {.node = node};
    lower_inputs(lowering, task);
    const Site site = site_of(lowering, task);
    return fill_node(&site);
}
