/* The interpreter of shader programs. */
#ifndef CLEAVE_KERNEL_SHADER_RUN_H
#define CLEAVE_KERNEL_SHADER_RUN_H

#include "kernel/shader/image_nodes.h"
#include "kernel/shader/input_nodes.h"
#include "kernel/shader/light_nodes.h"
#include "kernel/shader/normal_nodes.h"
#include "kernel/shader/place_nodes.h"
#include "kernel/shader/pure.h"
#include "kernel/shader/ray_nodes.h"
#include "kernel/shader/surface_nodes.h"
#include "kernel/shader/volume_nodes.h"

#define PLACE_CASE(ID, Name, name) \
    RUN_CASE(OP_##ID, run_##name(m, (GLOBAL const Name##Op *)words, &at))
#define RAY_CASE(ID, Name, name) \
    RUN_CASE(OP_##ID, run_##name(m, (GLOBAL const Name##Op *)words, tracing))
#define CLOSURE_CASE(ID, Name, name) \
    RUN_CASE(OP_##ID, run_##name(m, (GLOBAL const Name##Op *)words, closures, weight))

INLINE void run_beside(Machine *m, uint opcode, GLOBAL const uint *words, uint mode)
{
    const ShadePoint at = point_beside(m, &((GLOBAL const PositionOp *)words)->shift);
    switch (opcode) {
        PLACE_OPS(PLACE_CASE)
    default:
        break;
    }
}

INLINE void run_value(Machine *m, uint opcode, GLOBAL const uint *words, uint mode)
{
    const bool tracing =
        (mode == RUN_SURFACE || mode == RUN_PASS) && m->point.kind != PRIMITIVE_NONE;
    switch (opcode) {
        PURE_OPS(PLAIN_CASE)
        POINT_OPS(PLAIN_CASE)
        RAY_NODES(RAY_CASE)
    default:
        run_beside(m, opcode, words, mode);
    }
}

INLINE void run_closure(const Machine *m, uint opcode, GLOBAL const uint *words, uint mode,
                        Closures *closures)
{
    const float weight = get(m, ((GLOBAL const EmissionOp *)words)->weight);
    if (!(weight > 0.0f)) {
        return;
    }
    if (opcode == OP_EMISSION) {
        run_emission(m, (GLOBAL const EmissionOp *)words, closures, weight);
    } else if (mode == RUN_VOLUME) {
        switch (opcode) {
            VOLUME_NODES(CLOSURE_CASE)
        default:
            break;
        }
    } else if (mode == RUN_SURFACE && opcode >= FIRST_SURFACE_OP) {
        switch (opcode) {
            SURFACE_NODES(CLOSURE_CASE)
        default:
            break;
        }
    } else if (mode != RUN_DISPLACEMENT) {
        switch (opcode) {
            THIN_NODES(CLOSURE_CASE)
        default:
            break;
        }
    }
}

/* There are two loops so that, on a GPU, threads whose materials need different numbers of values
 * meet again before each closure, which is the costly part, and build it together. */
REPEATED void interpret(const KernelScene *scene, const ShadePoint *point, uint program, uint mode,
                        Closures *closures)
{
    float stack[STACK_SLOTS + LARGE_PROGRAM];
    if (LARGE_PROGRAM) {
        stack[0] = 0;
    }
    Machine m = {scene, scene->programs, stack, *point};
    GLOBAL const uint *words = scene->programs + program;
    for (;;) {
        uint header = *words;
        while ((header & HEADER_OPCODE) < OP_END) {
            if ((header & HEADER_OPCODE) != OP_SKIP) {
                run_value(&m, header & HEADER_OPCODE, words, mode);
            } else if (MAY_MEET(mode, OP_SKIP) &&
                       !(get(&m, ((GLOBAL const SkipOp *)words)->weight) > 0.0f)) {
                words += ((GLOBAL const SkipOp *)words)->distance;
            }
            words += header >> HEADER_LENGTH_SHIFT;
            header = *words;
        }
        if ((header & HEADER_OPCODE) == OP_END) {
            return;
        }
        run_closure(&m, header & HEADER_OPCODE, words, mode, closures);
        words += header >> HEADER_LENGTH_SHIFT;
    }
}

/* Adds a program's closures. `program` is a shader's `surface` or `volume`, and not NONE. */
INLINE void shader_run(const KernelScene *scene, const ShadePoint *point, uint program, uint mode,
                       Closures *closures)
{
    interpret(scene, point,
              mode == RUN_EMISSION ? scene->programs[program - THIN_PROGRAM_LINK] : program, mode,
              closures);
}

/* In world space. The program gives it as emission. */
INLINE float3 shader_displacement(const KernelScene *scene, const ShadePoint *point, uint program)
{
    Closures closures = closures_empty(0, 0);
    if (program != NONE) {
        interpret(scene, point, program, RUN_DISPLACEMENT, &closures);
    }
    return closures.emission;
}

#endif
