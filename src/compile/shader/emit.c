/* Lays a program out: each value is made in the innermost region that holds all its readers, and
 * keeps a slot of the stack only until the last of them. */
#include "compile/shader/code.h"
#include "kernel/data/features.h"

/* A region's place in the program, in words. Its own steps come first, then its children. */
typedef struct Span {
    uint32_t own, total; /* Without the instruction that skips it. */
    uint32_t steps;      /* In it and its children. */
    uint32_t next_own, next_child;
    bool guarded;
} Span;

enum { SKIP_WORDS = sizeof(SkipOp) / sizeof(uint32_t) };

static void need_value(Code *code, Operand value, uint32_t region)
{
    if (!is_constant(value)) {
        Step *maker = &code->steps.items[code->step_of_value.items[value - OPERAND_SLOT]];
        maker->region = code_common_region(code, maker->region, region);
    }
}

/* The weights of regions that hold a closure are needed outside them. */
static void need_weights(Code *code, Span *spans)
{
    for (size_t i = 0; i < code->steps.count; i++) {
        if (code->steps.items[i].region != NONE) {
            spans[code->steps.items[i].region].guarded = true;
        }
    }
    for (size_t i = code->regions.count - 1; i > ROOT_REGION; i--) {
        const Region region = code->regions.items[i];
        if (spans[i].guarded) {
            spans[region.parent].guarded = true;
            need_value(code, region.weight, region.parent);
        }
    }
}

/* Readers come after what they read, so one pass backwards settles every step. */
static void place_steps(Code *code, Span *spans)
{
    for (size_t i = code->steps.count; i-- > 0;) {
        const Step step = code->steps.items[i];
        if (step.region == NONE) {
            continue;
        }
        const uint32_t *words = code->words.items + step.first_word;
        const char *layout = op_layout(words[0] & HEADER_OPCODE);
        for (size_t word = 0; layout[word]; word++) {
            if (layout[word] == WORD_OPERAND) {
                need_value(code, words[word], step.region);
            }
        }
        spans[step.region].own += words[0] >> HEADER_LENGTH_SHIFT;
        spans[step.region].steps++;
    }
}

static void measure_regions(const Code *code, Span *spans)
{
    for (size_t i = code->regions.count - 1; i > ROOT_REGION; i--) {
        Span *span = &spans[i];
        Span *parent = &spans[code->regions.items[i].parent];
        span->guarded = span->steps > 1; /* A lone closure tests its own weight. */
        span->total += span->own;
        parent->total += span->total + (span->guarded ? SKIP_WORDS : 0);
        parent->steps += span->steps;
    }
    spans[ROOT_REGION].total += spans[ROOT_REGION].own;
}

static uint32_t write_op(uint32_t *program, uint32_t at, const Op *op)
{
    const uint32_t length = op->words[0] >> HEADER_LENGTH_SHIFT;
    for (uint32_t i = 0; i < length; i++) {
        program[at + i] = op->words[i];
    }
    return at + length;
}

static void write_steps(const Code *code, Span *spans, uint32_t *program)
{
    spans[ROOT_REGION].next_child = spans[ROOT_REGION].own;
    for (size_t i = ROOT_REGION + 1; i < code->regions.count; i++) {
        Span *parent = &spans[code->regions.items[i].parent];
        if (spans[i].guarded) {
            Op op = op_new(OP_SKIP);
            op.skip.distance = spans[i].total;
            op.skip.weight = code->regions.items[i].weight;
            parent->next_child = write_op(program, parent->next_child, &op);
        }
        spans[i].next_own = parent->next_child;
        spans[i].next_child = parent->next_child + spans[i].own;
        parent->next_child += spans[i].total;
    }
    for (size_t i = 0; i < code->steps.count; i++) {
        if (code->steps.items[i].region != NONE) {
            Span *span = &spans[code->steps.items[i].region];
            const Op op = code_step(code, i);
            span->next_own = write_op(program, span->next_own, &op);
        }
    }
    const Op end = op_new(OP_END);
    write_op(program, spans[ROOT_REGION].total, &end);
}

typedef struct Lifetime {
    uint32_t last_read; /* The word of the program that reads it last, or 0. */
    uint32_t slot;
} Lifetime;

static void find_last_reads(const uint32_t *program, uint32_t length, Lifetime *values)
{
    for (uint32_t at = 0; at < length; at += program[at] >> HEADER_LENGTH_SHIFT) {
        const char *layout = op_layout(program[at] & HEADER_OPCODE);
        for (uint32_t i = 0; layout[i]; i++) {
            if (layout[i] == WORD_OPERAND && !is_constant(program[at + i])) {
                values[program[at + i] - OPERAND_SLOT].last_read = at + i;
            }
        }
    }
}

typedef struct Slots {
    uint32_t idle[STACK_SLOT_LIMIT];
    uint32_t idle_count, count;
} Slots;

static void assign_operands(uint32_t *program, uint32_t at, const Lifetime *values, Slots *slots)
{
    const char *layout = op_layout(program[at] & HEADER_OPCODE);
    for (uint32_t i = 0; layout[i]; i++) {
        if (layout[i] == WORD_OPERAND && !is_constant(program[at + i])) {
            const Lifetime value = values[program[at + i] - OPERAND_SLOT];
            program[at + i] = OPERAND_SLOT + value.slot;
            if (value.last_read == at + i) {
                slots->idle[slots->idle_count++] = value.slot;
            }
        }
    }
}

static void assign_results(uint32_t *words, Lifetime *values, Slots *slots)
{
    const char *layout = op_layout(words[0] & HEADER_OPCODE);
    for (uint32_t i = 0; layout[i]; i++) {
        if (layout[i] == WORD_RESULT) {
            Lifetime *value = &values[words[i] - OPERAND_SLOT];
            words[i] = NONE;
            if (value->last_read) {
                value->slot = slots->idle_count ? slots->idle[--slots->idle_count] : slots->count++;
                words[i] = OPERAND_SLOT + value->slot;
            }
        }
    }
}

static bool assign_slots(const Code *code, uint32_t *program, uint32_t length, uint32_t *needed)
{
    Lifetime *values = NEW(Lifetime, code->step_of_value.count, code->error);
    if (!values) {
        return false;
    }
    find_last_reads(program, length, values);
    Slots slots = {.count = 0};
    for (uint32_t at = 0; at < length && slots.count <= STACK_SLOT_LIMIT;
         at += program[at] >> HEADER_LENGTH_SHIFT) {
        assign_operands(program, at, values, &slots);
        assign_results(program + at, values, &slots);
    }
    memory_free(values);
    if (slots.count > STACK_SLOT_LIMIT) {
        return FAIL(code->error, CLEAVE_ERROR_UNSUPPORTED,
                    "the graph must hold more than %d numbers at once", STACK_SLOT_LIMIT);
    }
    *needed = MAX(*needed, slots.count);
    return true;
}

bool code_emit(Code *code, uint32_t *offset, uint32_t *slots)
{
    Span *spans = code->failed ? NULL : NEW(Span, code->regions.count, code->error);
    if (!spans) {
        return false;
    }
    need_weights(code, spans);
    place_steps(code, spans);
    measure_regions(code, spans);

    const size_t alignment = sizeof(EndOp) / sizeof(uint32_t);
    const size_t start = (code->programs->count + alignment - 1) / alignment * alignment;
    const uint32_t length = spans[ROOT_REGION].total;
    const bool ok = ARRAY_RESIZE(code->programs, start + length + alignment, code->error);
    if (ok) {
        write_steps(code, spans, code->programs->items + start);
        *offset = (uint32_t)start;
    }
    memory_free(spans);
    return ok && assign_slots(code, code->programs->items + start, length, slots);
}
