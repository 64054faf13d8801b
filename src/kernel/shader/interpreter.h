/* The shader VM's main loop, which runs a shader program's instructions at one point. */
#ifndef CLEAVE_KERNEL_SHADER_INTERPRETER_H
#define CLEAVE_KERNEL_SHADER_INTERPRETER_H

#include "kernel/shader/image_nodes.h"
#include "kernel/shader/input_nodes.h"
#include "kernel/shader/normal_nodes.h"
#include "kernel/shader/pure_ops.h"
#include "kernel/shader/ray_nodes.h"
#include "kernel/shader/shifted_nodes.h"
#include "kernel/shader/sky_ies_nodes.h"
#include "kernel/shader/surface_nodes.h"
#include "kernel/shader/volume_nodes.h"

#define SHIFTED_CASE(ID, Name, name) \
    RUN_CASE(OP_##ID, run_##name(vm, (GLOBAL const Name##Op *)words, &at))
#define RAY_CASE(ID, Name, name) \
    RUN_CASE(OP_##ID, run_##name(vm, (GLOBAL const Name##Op *)words, tracing))
#define CLOSURE_CASE(ID, Name, name) \
    RUN_CASE(OP_##ID, run_##name(vm, (GLOBAL const Name##Op *)words, closures, weight))

INLINE void run_shifted(ShaderVm *vm, uint opcode, GLOBAL const uint *words, uint mode)
{
    const ShadePoint at = shifted_shade_point(vm, &((GLOBAL const PositionOp *)words)->shift);
    switch (opcode) {
        SHIFTED_OPS(SHIFTED_CASE)
    default:
        break;
    }
}

INLINE void run_value(ShaderVm *vm, uint opcode, GLOBAL const uint *words, uint mode)
{
    const bool tracing =
        (mode == RUN_SURFACE || mode == RUN_PASS) && vm->point.kind != PRIMITIVE_NONE;
    switch (opcode) {
        PURE_OPS(PLAIN_CASE)
        POINT_OPS(PLAIN_CASE)
        RAY_NODES(RAY_CASE)
    default:
        run_shifted(vm, opcode, words, mode);
    }
}

INLINE void run_closure(const ShaderVm *vm, uint opcode, GLOBAL const uint *words, uint mode,
                        Closures *closures)
{
    const float weight = stack_load(vm, ((GLOBAL const EmissionOp *)words)->weight);
    if (!(weight > 0.0f)) {
        return;
    }
    if (opcode == OP_EMISSION) {
        run_emission(vm, (GLOBAL const EmissionOp *)words, closures, weight);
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
            OPACITY_NODES(CLOSURE_CASE)
        default:
            break;
        }
    }
}

/* There are two loops so that, on a GPU, threads whose materials need different numbers of values
 * meet again before each closure, which is the costly part, and build it together. */
MAYBE_INLINE void interpret(const KernelScene *scene, const ShadePoint *point, uint program,
                            uint mode, Closures *closures)
{
    float stack[STACK_SLOTS + LARGE_PROGRAM];
    if (LARGE_PROGRAM) {
        stack[0] = 0;
    }
    ShaderVm vm = {scene, scene->programs, stack, *point};
    GLOBAL const uint *words = scene->programs + program;
    for (;;) {
        uint header = *words;
        while ((header & HEADER_OPCODE) < OP_END) {
            if ((header & HEADER_OPCODE) != OP_SKIP) {
                run_value(&vm, header & HEADER_OPCODE, words, mode);
            } else if (PROGRAMS_USE(mode, OP_SKIP) &&
                       !(stack_load(&vm, ((GLOBAL const SkipOp *)words)->weight) > 0.0f)) {
                words += ((GLOBAL const SkipOp *)words)->distance;
            }
            words += header >> HEADER_LENGTH_SHIFT;
            header = *words;
        }
        if ((header & HEADER_OPCODE) == OP_END) {
            return;
        }
        run_closure(&vm, header & HEADER_OPCODE, words, mode, closures);
        words += header >> HEADER_LENGTH_SHIFT;
    }
}

/* Adds a program's closures. `program` is a shader's `surface` or `volume`, and not NONE. */
INLINE void shader_run(const KernelScene *scene, const ShadePoint *point, uint program, uint mode,
                       Closures *closures)
{
    interpret(scene, point,
              mode == RUN_OPACITY ? scene->programs[program - OPACITY_PROGRAM_LINK] : program, mode,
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
