/* The instructions whose results depend on their operands alone. */
#ifndef CLEAVE_KERNEL_SHADER_PURE_OPS_H
#define CLEAVE_KERNEL_SHADER_PURE_OPS_H

#include "kernel/shader/brick.h"
#include "kernel/shader/bump_ops.h"
#include "kernel/shader/color_nodes.h"
#include "kernel/shader/gabor.h"
#include "kernel/shader/patterns.h"
#include "kernel/shader/radial_tiling.h"
#include "kernel/shader/table_nodes.h"
#include "kernel/shader/vector_nodes.h"
#include "kernel/shader/voronoi.h"

/* What is wanted of a program. Pass a constant, so that the rest compiles away. */
enum {
    RUN_SURFACE,
    RUN_OPACITY, /* Of a surface program, only emission and transparency. */
    RUN_PASS,    /* As RUN_OPACITY, but its nodes may trace rays. */
    RUN_VOLUME,
    RUN_DISPLACEMENT
};

/* Whether any of the scene's programs for this mode has the instruction. */
#define PROGRAMS_USE(mode, opcode)                             \
    ((HAS_OP(SURFACE_OPS, opcode) && (mode) == RUN_SURFACE) || \
     (HAS_OP(VOLUME_OPS, opcode) && (mode) == RUN_VOLUME) ||   \
     (HAS_OP(OPACITY_OPS, opcode) && (mode) != RUN_SURFACE && (mode) != RUN_VOLUME))

/* One case of a switch on the opcode of the instruction at `words`. On a device it leaves no code
 * unless it may be met. */
#define RUN_CASE(opcode, call)            \
    case opcode:                          \
        if (PROGRAMS_USE(mode, opcode)) { \
            call;                         \
        }                                 \
        break;

#define PLAIN_CASE(ID, Name, name) RUN_CASE(OP_##ID, run_##name(vm, (GLOBAL const Name##Op *)words))

#endif
