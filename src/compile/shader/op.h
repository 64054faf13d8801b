/* One instruction of the shader VM, and its constant operands, as the compiler holds them. */
#ifndef CLEAVE_COMPILE_SHADER_OP_H
#define CLEAVE_COMPILE_SHADER_OP_H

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

static inline const char *words_layout(const uint32_t *words)
{
    return op_layout(words[0] & HEADER_OPCODE);
}

/* Whether this word of an instruction is an operand that another instruction makes. */
static inline bool word_reads_value(const uint32_t *words, size_t word)
{
    return words_layout(words)[word] == WORD_OPERAND && !is_constant(words[word]);
}

static inline bool is_grey(Operand3 color)
{
    return color.x == color.y && color.x == color.z;
}

static inline Operand3 repeat3(Operand operand)
{
    return (Operand3){operand, operand, operand};
}

#endif
