/* Emits a shader program: removes dead code and lays out its regions. Each value is made in the
 * innermost region that holds all its readers. */
#include "compile/shader/emit.h"

#include "compile/shader/slots.h"
#include "compile/shader/split.h"
#include "kernel/data/features.h"

/* A region's place in the program, in words. Its own instructions come first, then its children. */
typedef struct RegionLayout {
    uint32_t own, total;   /* Without the instruction that skips it. */
    uint32_t instructions; /* In it and its children. */
    uint32_t next_own, next_child;
    bool guarded;
} RegionLayout;

enum {
    SKIP_WORDS = sizeof(SkipOp) / sizeof(uint32_t),
    END_WORDS = sizeof(EndOp) / sizeof(uint32_t)
};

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

/* Splitting pins the closures' inputs for the whole program, so it may need a deeper stack. */
static bool finish_program(ProgramCode *code, const UintArray *whole, bool may_split,
                           EmittedProgram *emitted)
{
    UintArray split = {0};
    uint32_t closures = 0;
    uint32_t slots = 0;
    const size_t values = code->instruction_of_value.count;
    bool ok = true;
    *emitted = (EmittedProgram){0};
    if (may_split && program_is_costly(whole)) {
        ok = program_split(whole, &split, &closures, code->error) &&
             allocate_slots(&split, closures, values, &emitted->node_values, &slots, code->error);
    }
    if (ok && (!emitted->node_values || emitted->node_values > NODE_VALUE_LIMIT ||
               slots > STACK_SLOT_LIMIT)) {
        split.count = closures = 0;
        ok = ARRAY_APPEND(&split, whole->items, whole->count, code->error) &&
             allocate_slots(&split, 0, values, &emitted->node_values, &slots, code->error);
    }
    ok = ok && (slots <= STACK_SLOT_LIMIT ||
                FAIL(code->error, CLEAVE_ERROR_UNSUPPORTED,
                     "the graph must hold more than %d numbers at once", STACK_SLOT_LIMIT));
    const size_t start = (code->programs->count + END_WORDS - 1) / END_WORDS * END_WORDS;
    ok = ok && ARRAY_RESIZE(code->programs, start, code->error) &&
         ARRAY_APPEND(code->programs, split.items, split.count, code->error);
    emitted->start = (uint32_t)start;
    emitted->closures = emitted->start + closures;
    emitted->end = (uint32_t)code->programs->count;
    emitted->stack_slots = slots;
    ARRAY_FREE(&split);
    return ok;
}

bool code_emit(ProgramCode *code, bool may_split, EmittedProgram *emitted)
{
    RegionLayout *extents =
        code->failed ? NULL : NEW(RegionLayout, code->regions.count, code->error);
    if (!extents) {
        return false;
    }
    need_weights(code, extents);
    place_instructions(code, extents);
    measure_regions(code, extents);

    UintArray whole = {0};
    bool ok = ARRAY_RESIZE(&whole, extents[ROOT_REGION].total + END_WORDS, code->error);
    if (ok) {
        write_instructions(code, extents, whole.items);
    }
    ok = ok && finish_program(code, &whole, may_split, emitted);
    ARRAY_FREE(&whole);
    memory_free(extents);
    return ok;
}
