/* One program while it is being built: instructions whose operands name values, not yet slots.
 * Adding an instruction folds constants and merges duplicates. */
#ifndef CLEAVE_COMPILE_SHADER_CODE_H
#define CLEAVE_COMPILE_SHADER_CODE_H

#include "base/array.h"
#include "base/vector.h"
#include "kernel/data/instructions.h"

enum { OP_WORD_LIMIT = 64 };

#define OP_VARIANT(ID, Name, name) Name##Op name;

/* Room for any instruction. */
typedef union Op {
    uint32_t words[OP_WORD_LIMIT];
    ALL_OPS(OP_VARIANT, OP_VARIANT, OP_VARIANT)
} Op;

/* What each word of an instruction is, as a string of these. */
enum { WORD_FIXED = 'k', WORD_OPERAND = 'i', WORD_RESULT = 'o' };

const char *op_layout(uint32_t opcode);

/* Zeroed but for its header. */
Op op_new(uint32_t opcode);

static inline uint32_t op_code(const Op *op)
{
    return op->words[0] & HEADER_OPCODE;
}

Operand constant(float value);
Operand3 constant3(Vec3 value);
float constant_value(Operand operand);
Vec3 constant_value3(Operand3 operand);

static inline bool is_constant(Operand operand)
{
    return operand < OPERAND_SLOT;
}

static inline bool is_constant3(Operand3 v)
{
    return is_constant(v.x) && is_constant(v.y) && is_constant(v.z);
}

static inline bool is_exactly(Operand operand, float value)
{
    return is_constant(operand) && constant_value(operand) == value;
}

static inline bool is_exactly3(Operand3 v, float value)
{
    return is_exactly(v.x, value) && is_exactly(v.y, value) && is_exactly(v.z, value);
}

static inline Operand3 repeat3(Operand operand)
{
    return (Operand3){operand, operand, operand};
}

/* Regions nest. Each is a run of instructions that is skipped when a closure's weight is zero. */
enum { ROOT_REGION = 0, REGION_DEPTH_LIMIT = 32 };

typedef struct Region {
    uint32_t parent, depth;
    Operand weight;
} Region;

typedef struct Step {
    uint32_t first_word;
    uint32_t region; /* NONE until something is known to need it. */
} Step;

/* After a failure nothing more is added and results are zero, so only the end need be checked. */
typedef struct Code {
    UintArray *programs; /* Where tables are, and where the program will go. */
    UintArray words;
    ARRAY(Step) steps;
    ARRAY(Region) regions;
    UintArray step_of_value;
    UintArray buckets; /* A hash table of steps, each plus one. */
    size_t first_mergeable;
    Error *error;
    bool failed;
} Code;

Code code_begin(UintArray *programs, Error *error);
void code_release(Code *code);

/* Notes the outcome of a call that fills `code->error`. False once anything has failed. */
bool code_check(Code *code, bool ok);

/* Fills in the results of an instruction that only makes values. */
void code_add(Code *code, Op *op);

/* Adds an instruction that must run, such as a closure. */
void code_add_effect(Code *code, const Op *op, uint32_t region);

/* Later instructions are not merged with earlier ones: what they read has changed. */
void code_separate(Code *code);

/* The region within `parent` for closures of this weight; `parent` itself when that serves. */
uint32_t code_add_region(Code *code, uint32_t parent, Operand weight);
uint32_t code_common_region(const Code *code, uint32_t a, uint32_t b);

/* A copy of a step's instruction. */
Op code_step(const Code *code, size_t step);

/* Whether an instruction with this opcode makes `value`, and if so which. */
bool code_made_by(const Code *code, Operand value, uint32_t opcode, Op *maker);

/* Appends floats to `programs`, and returns their offset. */
uint32_t code_add_table(Code *code, const float *values, size_t count);

/* Drops what nothing needs, leaving those steps' regions NONE, then appends the program to
 * `programs`. `slots` is raised to the size of stack that it needs. */
bool code_emit(Code *code, uint32_t *offset, uint32_t *slots);

#endif
