/* The word layouts of the shader VM's instructions, and their constant operands. */
#include "compile/shader/op.h"

#include "kernel/data/features.h"

#include <string.h>

#define WORDS_BOOL(word) word
#define WORDS_INT(word) word
#define WORDS_UINT(word) "k"
#define WORDS_ENUM(word) word
#define WORDS_FLOAT(word) word
#define WORDS_COLOR(word) word word word
#define WORDS_VECTOR(word) word word word
#define WORDS_TRANSFORM(word) "kkkkkkkkkkkk"
#define WORDS_FLOATS(word) word word
#define WORDS_VECTORS(word) word word
#define WORDS_CLOSURE(word)

#define LAYOUT_SETTING(type)
#define LAYOUT_ADDED(type)
#define LAYOUT_PARAMETER(type) WORDS_##type("k")
#define LAYOUT_INPUT(type) WORDS_##type("i")
#define LAYOUT_IMPLICIT(type) WORDS_##type("i")
#define LAYOUT_OUTPUT(type) WORDS_##type("o")
#define LAYOUT_EXTRA(type) WORDS_##type("i")

#define SOCKET_LAYOUT(role, type, name, initial) LAYOUT_##role(type)
#define PLAIN_LAYOUT(ID, Name, name) ("k" ID##_SOCKETS(SOCKET_LAYOUT)),
#define SHIFTED_LAYOUT(ID, Name, name) ("kkk" ID##_SOCKETS(SOCKET_LAYOUT)),
#define WEIGHTED_LAYOUT(ID, Name, name) ("ki" ID##_SOCKETS(SOCKET_LAYOUT)),
#define LENGTH(ID, Name, name) sizeof(Name##Op) / sizeof(uint32_t),

static const char *const layouts[] = {ALL_OPS(PLAIN_LAYOUT, SHIFTED_LAYOUT, WEIGHTED_LAYOUT)};
static const uint32_t lengths[] = {ALL_OPS(LENGTH, LENGTH, LENGTH)};

_Static_assert(sizeof(Op) == OP_WORD_LIMIT * sizeof(uint32_t), "an instruction is too long");

const char *op_layout(uint32_t opcode)
{
    return layouts[opcode];
}

Op op_new(uint32_t opcode)
{
    return (Op){.words = {opcode | lengths[opcode] << HEADER_LENGTH_SHIFT}};
}

Operand constant(float value)
{
    Operand bits = 0x7fc00000U; /* The one NaN that means nothing else. */
    if (!isnan(value)) {
        memcpy(&bits, &value, sizeof bits);
    }
    return bits;
}

Operand3 constant3(Vec3 value)
{
    return (Operand3){constant(value.x), constant(value.y), constant(value.z)};
}

float constant_value(Operand operand)
{
    float value = 0;
    memcpy(&value, &operand, sizeof value);
    return value;
}

Vec3 constant_value3(Operand3 operand)
{
    return (Vec3){constant_value(operand.x), constant_value(operand.y), constant_value(operand.z)};
}
