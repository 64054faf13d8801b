/* Shader programs. An instruction is a struct of 32-bit words, such as MathOp, made from the list
 * of nodes. It starts on a 16-byte boundary of `programs`, which also holds the nodes' tables. */
#ifndef CLEAVE_KERNEL_DATA_INSTRUCTIONS_H
#define CLEAVE_KERNEL_DATA_INSTRUCTIONS_H

#include "kernel/data/nodes/list.h"
#include "kernel/data/nodes/modes.h"
#include "kernel/data/scalars.h"

/* The bits of a float, or OPERAND_SLOT (a NaN) plus a slot of the stack. A result is always the
 * latter, or NONE when nothing reads it. An instruction may write a slot that it has read, so it
 * reads everything first. */
typedef uint Operand;

#define OPERAND_SLOT 0xffc00000U

/* Another NaN: in `x`, the point's own normal or texture coordinates. */
#define OPERAND_IMPLICIT 0x7fc00001U

typedef struct Operand3 {
    Operand x, y, z;
} Operand3;

/* Floats in `programs`. `count` is of items, which may be several floats each. */
typedef struct Table {
    uint offset, count;
} Table;

/* Where beside the point an instruction is run: `distance` footprints along a screen axis. */
enum { SHIFT_X = 1 << 0, SHIFT_Y = 1 << 1, SHIFT_UNDISPLACED = 1 << 2 };

typedef struct Shift {
    uint flags;
    float distance;
} Shift;

#define PURE_OPS(OP) PURE_NODES(OP) PURE_INTERNAL_OPS(OP)
#define POINT_OPS(OP) POINT_NODES(OP) POINT_INTERNAL_OPS(OP)
#define SHIFTED_OPS(OP) SHIFTED_NODES(OP) SHIFTED_INTERNAL_OPS(OP)
#define CONTROL_OPS(OP) OP(SKIP, Skip, skip) OP(END, End, end)

/* Every instruction, by the word that follows its header: a socket, a Shift or a weight. */
#define ALL_OPS(PLAIN, SHIFTED, WEIGHTED) \
    PURE_OPS(PLAIN)                       \
    POINT_OPS(PLAIN)                      \
    RAY_NODES(PLAIN)                      \
    SHIFTED_OPS(SHIFTED)                  \
    CONTROL_OPS(PLAIN)                    \
    CLOSURE_NODES(WEIGHTED)               \
    REWRITTEN_NODES(PLAIN)

#define OPCODE(ID, Name, name) OP_##ID,
#define ONE_MORE(ID, Name, name) +1 /* NOLINT(bugprone-macro-parentheses): a term of a sum. */

enum { ALL_OPS(OPCODE, OPCODE, OPCODE) OP_COUNT };

/* Where each group of opcodes starts. Those before OP_END make values. */
enum {
    FIRST_POINT_OP = 0 PURE_OPS(ONE_MORE),
    FIRST_RAY_OP = FIRST_POINT_OP POINT_OPS(ONE_MORE),
    FIRST_SHIFTED_OP = FIRST_RAY_OP RAY_NODES(ONE_MORE),
    FIRST_OPACITY_OP = OP_END + 1,
    FIRST_SURFACE_OP = FIRST_OPACITY_OP OPACITY_NODES(ONE_MORE),
    FIRST_VOLUME_OP = FIRST_SURFACE_OP SURFACE_NODES(ONE_MORE),
    FIRST_REWRITTEN_OP = FIRST_VOLUME_OP VOLUME_NODES(ONE_MORE)
};

/* A header is the opcode, and above it the instruction's length in words. */
enum { HEADER_OPCODE = 255, HEADER_LENGTH_SHIFT = 8 };

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names of members. */
#define MEMBER_SETTING(type, name, out_name)
#define MEMBER_ADDED(type, name, out_name)
#define MEMBER_PARAMETER(type, name, out_name) FIXED_##type name;
#define MEMBER_INPUT(type, name, out_name) OPERAND_OF_##type(name)
#define MEMBER_IMPLICIT(type, name, out_name) Operand3 name;
#define MEMBER_OUTPUT(type, name, out_name) OPERAND_OF_##type(out_name)
#define MEMBER_EXTRA(type, name, out_name) OPERAND_OF_##type(name)

#define FIXED_BOOL uint
#define FIXED_INT int
#define FIXED_UINT uint
#define FIXED_ENUM uint
#define FIXED_FLOAT float
#define FIXED_COLOR Stored3
#define FIXED_VECTOR Stored3
#define FIXED_TRANSFORM Rows
#define FIXED_FLOATS Table
#define FIXED_VECTORS Table

#define OPERAND_OF_UINT(name) uint name;
#define OPERAND_OF_INT(name) Operand name;
#define OPERAND_OF_FLOAT(name) Operand name;
#define OPERAND_OF_COLOR(name) Operand3 name;
#define OPERAND_OF_VECTOR(name) Operand3 name;
#define OPERAND_OF_CLOSURE(name)

/* A StoredTransform without its alignment. */
typedef struct Rows {
    float m[3][4];
} Rows;

/* A driver may define a name such as `dot` as a macro, so it is pasted before it can expand. */
#define OP_MEMBER(role, type, name, initial) MEMBER_##role(type, name, out_##name)
#define DECLARE_OP(ID, Name, first)   \
    typedef struct ALIGNED Name##Op { \
        uint header;                  \
        first ID##_SOCKETS(OP_MEMBER) \
    } Name##Op;
#define DECLARE_PLAIN(ID, Name, name) DECLARE_OP(ID, Name, )
#define DECLARE_SHIFTED(ID, Name, name) DECLARE_OP(ID, Name, Shift shift;)
#define DECLARE_WEIGHTED(ID, Name, name) DECLARE_OP(ID, Name, Operand weight;)
/* NOLINTEND(bugprone-macro-parentheses) */

ALL_OPS(DECLARE_PLAIN, DECLARE_SHIFTED, DECLARE_WEIGHTED)

/* The word before a surface program is the offset of a shorter one, which gives only its emission
 * and transparency. */
enum { OPACITY_PROGRAM_LINK = 1 };

#endif
