/* The instructions whose results depend on their operands alone. */
#ifndef CLEAVE_KERNEL_SHADER_PURE_H
#define CLEAVE_KERNEL_SHADER_PURE_H

#include "kernel/shader/color_nodes.h"
#include "kernel/shader/gabor.h"
#include "kernel/shader/patterns.h"
#include "kernel/shader/radial_tiling.h"
#include "kernel/shader/table_nodes.h"
#include "kernel/shader/vector_nodes.h"
#include "kernel/shader/voronoi.h"

/* One case of a switch on the opcode of the instruction at `words`. It leaves no code in a program
 * for a scene that lacks the instruction. */
#define RUN_CASE(opcode, call)  \
    case opcode:                \
        if (HAS_NODE(opcode)) { \
            call;               \
        }                       \
        break;

#define PLAIN_CASE(ID, Name, name) RUN_CASE(OP_##ID, run_##name(m, (GLOBAL const Name##Op *)words))

#endif
