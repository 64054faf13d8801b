/* Emits a shader program: removes dead code, lays out its regions and allocates the VM's stack.
 * Each value is made in the innermost region that holds all its readers, and keeps its slot only
 * until the last of them. */
#include "compile/shader/code.h"
#include "kernel/data/features.h"

/* A region's place in the program, in words. Its own instructions come first, then its children. */
typedef struct RegionLayout {
    uint32_t own, total;   /* Without the instruction that skips it. */
    uint32_t instructions; /* In it and its children. */
    uint32_t next_own, next_child;
    bool guarded;
} RegionLayout;

enum { SKIP_WORDS = sizeof(SkipOp) / sizeof(uint32_t) };

static void need_value(ProgramCode *code, Operand value, uint32_t region)
{
    if (!is_constant(value)) {
        Instruction *maker =
            &code->instructions.items[code->instruction_of_value.items[value - OPERAND_SLOT]];
        maker->region = code_common_region(code, maker->region, region);
    }
}

/* The weights of regions that hold a closure are needed outside them. */
static void need_weights(ProgramCode *code, RegionLayout *extents)
{
    for (size_t i = 0; i < code->instructions.count; i++) {
        if (code->instructions.items[i].region != NONE) {
            extents[code->instructions.items[i].region].guarded = true;
        }
    }
    for (size_t i = code->regions.count - 1; i > ROOT_REGION; i--) {
        const SkipRegion region = code->regions.items[i];
        if (extents[i].guarded) {
            extents[region.parent].guarded = true;
            need_value(code, region.weight, region.parent);
        }
    }
}

/* Readers come after what they read, so one pass backwards settles every instruction. */
static void place_instructions(ProgramCode *code, RegionLayout *extents)
{
    for (size_t i = code->instructions.count; i-- > 0;) {
        const Instruction instruction = code->instructions.items[i];
        if (instruction.region == NONE) {
            continue;
        }
        const uint32_t *words = code->words.items + instruction.first_word;
        const char *layout = op_layout(words[0] & HEADER_OPCODE);
        for (size_t word = 0; layout[word]; word++) {
            if (layout[word] == WORD_OPERAND) {
                need_value(code, words[word], instruction.region);
            }
        }
        extents[instruction.region].own += words[0] >> HEADER_LENGTH_SHIFT;
        extents[instruction.region].instructions++;
    }
}

static void measure_regions(const ProgramCode *code, RegionLayout *extents)
{
    for (size_t i = code->regions.count - 1; i > ROOT_REGION; i--) {
        RegionLayout *extent = &extents[i];
        RegionLayout *parent = &extents[code->regions.items[i].parent];
        extent->guarded = extent->instructions > 1; /* A lone closure tests its own weight. */
        extent->total += extent->own;
        parent->total += extent->total + (extent->guarded ? SKIP_WORDS : 0);
        parent->instructions += extent->instructions;
    }
    extents[ROOT_REGION].total += extents[ROOT_REGION].own;
}

static uint32_t write_op(uint32_t *program, uint32_t at, const Op *op)
{
    const uint32_t length = op->words[0] >> HEADER_LENGTH_SHIFT;
    for (uint32_t i = 0; i < length; i++) {
        program[at + i] = op->words[i];
    }
    return at + length;
}

static void write_instructions(const ProgramCode *code, RegionLayout *extents, uint32_t *program)
{
    extents[ROOT_REGION].next_child = extents[ROOT_REGION].own;
    for (size_t i = ROOT_REGION + 1; i < code->regions.count; i++) {
        RegionLayout *parent = &extents[code->regions.items[i].parent];
        if (extents[i].guarded) {
            Op op = op_new(OP_SKIP);
            op.skip.distance = extents[i].total;
            op.skip.weight = code->regions.items[i].weight;
            parent->next_child = write_op(program, parent->next_child, &op);
        }
        extents[i].next_own = parent->next_child;
        extents[i].next_child = parent->next_child + extents[i].own;
        parent->next_child += extents[i].total;
    }
    for (size_t i = 0; i < code->instructions.count; i++) {
        if (code->instructions.items[i].region != NONE) {
            RegionLayout *extent = &extents[code->instructions.items[i].region];
            const Op op = code_instruction(code, i);
            extent->next_own = write_op(program, extent->next_own, &op);
        }
    }
    const Op end = op_new(OP_END);
    write_op(program, extents[ROOT_REGION].total, &end);
}

typedef struct LiveRange {
    uint32_t last_read; /* The word of the program that reads it last, or 0. */
    uint32_t slot;
} LiveRange;

static void find_last_reads(const uint32_t *program, uint32_t length, LiveRange *values)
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

typedef struct SlotAllocator {
    uint32_t free_slots[STACK_SLOT_LIMIT];
    uint32_t free_count, count;
} SlotAllocator;

static void assign_operands(uint32_t *program, uint32_t at, const LiveRange *values,
                            SlotAllocator *slots)
{
    const char *layout = op_layout(program[at] & HEADER_OPCODE);
    for (uint32_t i = 0; layout[i]; i++) {
        if (layout[i] == WORD_OPERAND && !is_constant(program[at + i])) {
            const LiveRange value = values[program[at + i] - OPERAND_SLOT];
            program[at + i] = OPERAND_SLOT + value.slot;
            if (value.last_read == at + i) {
                slots->free_slots[slots->free_count++] = value.slot;
            }
        }
    }
}

static void assign_results(uint32_t *words, LiveRange *values, SlotAllocator *slots)
{
    const char *layout = op_layout(words[0] & HEADER_OPCODE);
    for (uint32_t i = 0; layout[i]; i++) {
        if (layout[i] == WORD_RESULT) {
            LiveRange *value = &values[words[i] - OPERAND_SLOT];
            words[i] = NONE;
            if (value->last_read) {
                value->slot =
                    slots->free_count ? slots->free_slots[--slots->free_count] : slots->count++;
                words[i] = OPERAND_SLOT + value->slot;
            }
        }
    }
}

static bool assign_slots(const ProgramCode *code, uint32_t *program, uint32_t length,
                         uint32_t *needed)
{
    LiveRange *values = NEW(LiveRange, code->instruction_of_value.count, code->error);
    if (!values) {
        return false;
    }
    find_last_reads(program, length, values);
    SlotAllocator slots = {.count = 0};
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

bool code_emit(ProgramCode *code, uint32_t *offset, uint32_t *slots)
{
    RegionLayout *extents =
        code->failed ? NULL : NEW(RegionLayout, code->regions.count, code->error);
    if (!extents) {
        return false;
    }
    need_weights(code, extents);
    place_instructions(code, extents);
    measure_regions(code, extents);

    const size_t alignment = sizeof(EndOp) / sizeof(uint32_t);
    const size_t start = (code->programs->count + alignment - 1) / alignment * alignment;
    const uint32_t length = extents[ROOT_REGION].total;
    const bool ok = ARRAY_RESIZE(code->programs, start + length + alignment, code->error);
    if (ok) {
        write_instructions(code, extents, code->programs->items + start);
        *offset = (uint32_t)start;
    }
    memory_free(extents);
    return ok && assign_slots(code, code->programs->items + start, length, slots);
}
