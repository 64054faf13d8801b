/* Appends instructions to a shader program, with constant folding and common subexpression
 * elimination. */
#include "compile/shader/code.h"

#include "kernel/shader/fold.h"

#include <string.h>

enum { VALUE_LIMIT = 1 << 21 };

ProgramCode code_begin(UintArray *programs, Error *error)
{
    ProgramCode code = {.programs = programs, .error = error};
    const SkipRegion root = {ROOT_REGION, 0, constant(1)};
    code_check(&code, ARRAY_PUSH(&code.regions, root, error));
    return code;
}

void code_release(ProgramCode *code)
{
    ARRAY_FREE(&code->words);
    ARRAY_FREE(&code->instructions);
    ARRAY_FREE(&code->regions);
    ARRAY_FREE(&code->instruction_of_value);
    ARRAY_FREE(&code->buckets);
}

bool code_check(ProgramCode *code, bool ok)
{
    code->failed |= !ok;
    return !code->failed;
}

Op code_instruction(const ProgramCode *code, size_t instruction)
{
    const uint32_t *words = code->words.items + code->instructions.items[instruction].first_word;
    Op op = {.words = {0}};
    memcpy(op.words, words, (words[0] >> HEADER_LENGTH_SHIFT) * sizeof *words);
    return op;
}

bool code_made_by(const ProgramCode *code, Operand value, uint32_t opcode, Op *maker)
{
    if (is_constant(value) || code->failed) {
        return false;
    }
    *maker = code_instruction(code, code->instruction_of_value.items[value - OPERAND_SLOT]);
    return op_code(maker) == opcode;
}

uint32_t code_add_table(ProgramCode *code, const float *values, size_t count)
{
    const size_t offset = code->programs->count;
    if (!code->failed) {
        code_check(code, ARRAY_APPEND(code->programs, values, count, code->error));
    }
    return (uint32_t)offset;
}

/* Runs the kernel's own code, so that a folded node and a running one cannot disagree. */
static bool fold(const ProgramCode *code, Op *op)
{
    const char *layout = op_layout(op_code(op));
    if (op_code(op) >= FIRST_POINT_OP) {
        return false;
    }
    for (uint32_t i = 0; layout[i]; i++) {
        if (layout[i] == WORD_OPERAND && !is_constant(op->words[i])) {
            return false;
        }
        if (layout[i] == WORD_RESULT) {
            op->words[i] = OPERAND_SLOT + i;
        }
    }
    float stack[OP_WORD_LIMIT] = {0};
    shader_fold(code->programs->items, op->words, stack);
    for (uint32_t i = 0; layout[i]; i++) {
        if (layout[i] == WORD_RESULT) {
            op->words[i] = constant(stack[i]);
        }
    }
    return true;
}

static bool same_expression(const uint32_t *a, const uint32_t *b)
{
    const char *layout = op_layout(a[0] & HEADER_OPCODE);
    for (size_t i = 0; layout[i]; i++) {
        if (layout[i] != WORD_RESULT && a[i] != b[i]) {
            return false;
        }
    }
    return true;
}

/* The bucket of the latest instruction that does the same work, or else an empty one. */
static uint32_t *find_bucket(const ProgramCode *code, const uint32_t *words)
{
    const char *layout = op_layout(words[0] & HEADER_OPCODE);
    uint64_t hash = 0;
    for (size_t i = 0; layout[i]; i++) {
        hash =
            (hash ^ (hash >> 29) ^ (layout[i] == WORD_RESULT ? 0 : words[i])) * 0x9e3779b97f4a7c15U;
    }
    for (size_t probe = hash >> 32;; probe++) {
        uint32_t *bucket = &code->buckets.items[probe & (code->buckets.count - 1)];
        if (!*bucket ||
            same_expression(words,
                            code->words.items + code->instructions.items[*bucket - 1].first_word)) {
            return bucket;
        }
    }
}

static bool grow_buckets(ProgramCode *code)
{
    if (code->instructions.count * 2 < code->buckets.count) {
        return true;
    }
    size_t count = 64;
    while (count < code->instructions.count * 4) {
        count *= 2;
    }
    code->buckets.count = 0;
    if (!ARRAY_RESIZE(&code->buckets, count, code->error)) {
        return false;
    }
    for (size_t i = 0; i < code->instructions.count; i++) {
        *find_bucket(code, code->words.items + code->instructions.items[i].first_word) =
            (uint32_t)i + 1;
    }
    return true;
}

static bool append_instruction(ProgramCode *code, const Op *op, uint32_t region)
{
    const Instruction instruction = {(uint32_t)code->words.count, region};
    return ARRAY_APPEND(&code->words, op->words, op->words[0] >> HEADER_LENGTH_SHIFT,
                        code->error) &&
           ARRAY_PUSH(&code->instructions, instruction, code->error);
}

/* Only the usual inputs of textures are told apart from the other readers of the point. */
static bool may_read_normal(uint32_t opcode)
{
    return opcode >= FIRST_POINT_OP && opcode != OP_POSITION && opcode != OP_GENERATED &&
           opcode != OP_DEFAULT_UV && opcode != OP_LOOKUP && opcode != OP_VECTOR_TRANSFORM &&
           opcode != OP_PLAIN_IMAGE && opcode != OP_IMAGE_TEXTURE && opcode != OP_FOOTPRINT;
}

static bool add_or_merge(ProgramCode *code, Op *op)
{
    if (!grow_buckets(code)) {
        return false;
    }
    uint32_t *bucket = find_bucket(code, op->words);
    if (*bucket > (may_read_normal(op_code(op)) ? code->first_mergeable : 0)) {
        *op = code_instruction(code, *bucket - 1);
        return true;
    }
    if (code->instruction_of_value.count > VALUE_LIMIT) {
        return FAIL(code->error, CLEAVE_ERROR_UNSUPPORTED, "the graph makes more than %d values",
                    VALUE_LIMIT);
    }
    const char *layout = op_layout(op_code(op));
    for (size_t i = 0; layout[i]; i++) {
        if (layout[i] == WORD_RESULT) {
            op->words[i] = OPERAND_SLOT + (uint32_t)code->instruction_of_value.count;
            if (!ARRAY_PUSH(&code->instruction_of_value, (uint32_t)code->instructions.count,
                            code->error)) {
                return false;
            }
        }
    }
    *bucket = (uint32_t)code->instructions.count + 1;
    return append_instruction(code, op, NONE);
}

void code_add(ProgramCode *code, Op *op)
{
    if (code->failed || !(fold(code, op) || code_check(code, add_or_merge(code, op)))) {
        *op = op_new(op_code(op));
    }
}

void code_add_effect(ProgramCode *code, const Op *op, uint32_t region)
{
    if (!code->failed) {
        code_check(code, append_instruction(code, op, region));
    }
}

void code_separate(ProgramCode *code)
{
    code->first_mergeable = code->instructions.count;
}

uint32_t code_add_region(ProgramCode *code, uint32_t parent, Operand weight)
{
    if (code->failed || is_constant(weight) || code->regions.items[parent].weight == weight) {
        return parent;
    }
    /* A weight includes those above it, so it can guard its closures at any depth. */
    if (code->regions.items[parent].depth == REGION_DEPTH_LIMIT) {
        parent = code->regions.items[parent].parent;
    }
    const SkipRegion region = {parent, code->regions.items[parent].depth + 1, weight};
    if (!code_check(code, ARRAY_PUSH(&code->regions, region, code->error))) {
        return parent;
    }
    return (uint32_t)code->regions.count - 1;
}

uint32_t code_common_region(const ProgramCode *code, uint32_t a, uint32_t b)
{
    if (a == NONE) {
        return b;
    }
    while (a != b) {
        if (code->regions.items[a].depth > code->regions.items[b].depth) {
            a = code->regions.items[a].parent;
        } else {
            b = code->regions.items[b].parent;
        }
    }
    return a;
}
