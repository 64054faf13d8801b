/* One shader program while it is being built: instructions whose operands name values, not yet
 * slots. Adding an instruction folds constants and merges duplicates. */
#ifndef CLEAVE_COMPILE_SHADER_CODE_H
#define CLEAVE_COMPILE_SHADER_CODE_H

#include "compile/shader/op.h"

/* Regions nest. Each is a run of instructions that is skipped when a closure's weight is zero. */
enum { ROOT_REGION = 0, REGION_DEPTH_LIMIT = 32 };

typedef struct SkipRegion {
    uint32_t parent, depth;
    Operand weight;
} SkipRegion;

typedef struct Instruction {
    uint32_t first_word;
    uint32_t region; /* NONE until something is known to need it. */
} Instruction;

/* After a failure nothing more is added and results are zero, so only the end need be checked. */
typedef struct ProgramCode {
    UintArray *programs; /* Where tables are, and where the program will go. */
    UintArray words;
    ARRAY(Instruction) instructions;
    ARRAY(SkipRegion) regions;
    UintArray instruction_of_value;
    UintArray buckets; /* A hash table of instructions, each plus one. */
    size_t first_mergeable;
    Error *error;
    bool failed;
} ProgramCode;

ProgramCode code_begin(UintArray *programs, Error *error);
void code_release(ProgramCode *code);

/* Notes the outcome of a call that fills `code->error`. False once anything has failed. */
bool code_check(ProgramCode *code, bool ok);

/* Fills in the results of an instruction that only makes values. */
void code_add(ProgramCode *code, Op *op);

/* Adds an instruction that must run, such as a closure. */
void code_add_effect(ProgramCode *code, const Op *op, uint32_t region);

/* The normal has changed, so later instructions that read it are not merged with earlier ones. */
void code_separate(ProgramCode *code);

/* The region within `parent` for closures of this weight; `parent` itself when that serves. */
uint32_t code_add_region(ProgramCode *code, uint32_t parent, Operand weight);
uint32_t code_common_region(const ProgramCode *code, uint32_t a, uint32_t b);

/* They move when the code grows. */
static inline uint32_t *code_words(const ProgramCode *code, size_t instruction)
{
    return code->words.items + code->instructions.items[instruction].first_word;
}

/* The instruction that makes a value, which is not a constant. */
static inline uint32_t code_maker(const ProgramCode *code, Operand value)
{
    return code->instruction_of_value.items[value - OPERAND_SLOT];
}

/* A copy of an instruction. */
Op code_instruction(const ProgramCode *code, size_t instruction);

/* Whether an instruction with this opcode makes `value`, and if so which. */
bool code_made_by(const ProgramCode *code, Operand value, uint32_t opcode, Op *maker);

/* Appends floats to `programs`, and returns their offset. */
uint32_t code_add_table(ProgramCode *code, const float *values, size_t count);

#endif
