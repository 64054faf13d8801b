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
#include "kernel/shader/texture_footprint.h"
#include "kernel/shader/volume_nodes.h"
#include "kernel/shader/voxel_nodes.h"

#define SHIFTED_CASE(ID, Name, name) \
    RUN_CASE(OP_##ID, run_##name(vm, (GLOBAL const Name##Op *)words, &at))
#define RAY_CASE(ID, Name, name) \
    RUN_CASE(OP_##ID, run_##name(vm, (GLOBAL const Name##Op *)words, tracing))
#define CLOSURE_CASE(ID, Name, name) \
    RUN_CASE(OP_##ID, run_##name(vm, (GLOBAL const Name##Op *)words, closures, weight))

INLINE void run_shifted(ShaderVm *vm, uint opcode, GLOBAL const uint *words, uint mode)
{
    const ShadePoint at =
        shifted_shade_point(vm, opcode, &((GLOBAL const PositionOp *)words)->shift);
    switch (opcode) {
        SHIFTED_OPS(SHIFTED_CASE)
    default:
        break;
    }
}

INLINE void run_value(ShaderVm *vm, uint opcode, GLOBAL const uint *words, uint mode)
{
    const bool is_in_caustic =
        HAS(vm->scene, FEATURE_SHADOW_CAUSTICS) &&
        (!HAS(vm->scene, FEATURE_SHADER_RAYS) || (vm->point.ray_flags & POINT_IN_CAUSTIC));
    const bool tracing = (mode == RUN_SURFACE || mode == RUN_PASS) &&
                         vm->point.kind != PRIMITIVE_NONE && !is_in_caustic;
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
    float weight = stack_load(vm, ((GLOBAL const EmissionOp *)words)->weight);
    if (mode == RUN_VOLUME && HAS(vm->scene, FEATURE_VOXELS) && vm->point.object != NONE) {
        weight *= FETCH(vm->scene, objects, vm->point.object).volume_density;
    }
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

/* Runs one instruction that is not a closure, and gives the next. */
INLINE GLOBAL const uint *run_instruction(ShaderVm *vm, uint header, GLOBAL const uint *words,
                                          uint mode)
{
    point_conceal(vm->scene, &vm->point);
    if ((header & HEADER_OPCODE) != OP_SKIP) {
        run_value(vm, header & HEADER_OPCODE, words, mode);
    } else if (PROGRAMS_USE(mode, OP_SKIP) &&
               !(stack_load(vm, ((GLOBAL const SkipOp *)words)->weight) > 0.0f)) {
        words += ((GLOBAL const SkipOp *)words)->distance;
    }
    return words + (header >> HEADER_LENGTH_SHIFT);
}

/* There are two loops so that, on a GPU, threads whose materials need different numbers of values
 * meet again before each closure, which is the costly part, and build it together. */
INLINE void run_to_end(ShaderVm *vm, GLOBAL const uint *words, uint mode, Closures *closures)
{
    for (;;) {
        uint header = *words;
        while ((header & HEADER_OPCODE) < OP_END) {
            words = run_instruction(vm, header, words, mode);
            header = *words;
        }
        if ((header & HEADER_OPCODE) == OP_END) {
            return;
        }
        point_conceal(vm->scene, &vm->point);
        run_closure(vm, header & HEADER_OPCODE, words, mode, closures);
        words += header >> HEADER_LENGTH_SHIFT;
    }
}

MAYBE_INLINE void interpret(const KernelScene *scene, const ShadePoint *point, uint program,
                            uint mode, Closures *closures)
{
    float stack[STACK_SLOTS + LARGE_PROGRAM];
    if (LARGE_PROGRAM) {
        stack[0] = 0;
    }
    ShaderVm vm = {scene, scene->programs, concealed_array(stack), *point};
    run_to_end(&vm, scene->programs + program, mode, closures);
}

/* Runs the first part of a surface program that is split, and writes the values that the second
 * part reads. They go eight at a time, since memory is slow to change half of a 32-byte sector. */
INLINE void shader_run_nodes(const KernelScene *scene, const ShadePoint *point,
                             GLOBAL float4 *node_values)
{
    GLOBAL const ShaderData *shader = &scene->shaders[point->shader];
    const uint count = (shader->node_values + 7U) & ~7U;
    float stack[STACK_SLOTS + LARGE_PROGRAM];
    for (uint i = 0; i < count; i++) { /* A region that is skipped makes no values. */
        stack[i] = 0;
    }
    ShaderVm vm = {scene, scene->programs, concealed_array(stack), *point};
    GLOBAL const uint *end = scene->programs + shader->closures;
    for (GLOBAL const uint *words = scene->programs + shader->surface; words < end;) {
        words = run_instruction(&vm, *words, words, RUN_SURFACE);
    }
    for (uint i = 0; i < count; i += 4) {
        node_values[i / 4] = vec4(stack[i], stack[i + 1], stack[i + 2], stack[i + 3]);
    }
}

/* Adds a surface's closures. `node_values` is what shader_run_nodes wrote, if the shader is split;
 * or null, to run the whole program here. A displacement's bump changes the point's own normal. */
INLINE void shader_run_surface(const KernelScene *scene, ShadePoint *point,
                               GLOBAL const float4 *node_values, Closures *closures)
{
    GLOBAL const ShaderData *shader = &scene->shaders[point->shader];
    const bool resumes = HAS(scene, FEATURE_NODE_STAGE) && node_values;
    float stack[STACK_SLOTS + LARGE_PROGRAM];
    if (LARGE_PROGRAM) {
        stack[0] = 0;
    }
    for (uint i = 0; resumes && i < shader->node_values; i += 4) {
        const float4 four = node_values[i / 4];
        stack[i] = four.x;
        stack[i + 1] = four.y;
        stack[i + 2] = four.z;
        stack[i + 3] = four.w;
    }
    ShaderVm vm = {scene, scene->programs, concealed_array(stack), *point};
    run_to_end(&vm, scene->programs + (resumes ? shader->closures : shader->surface), RUN_SURFACE,
               closures);
    if (CONCEALS_VALUES) { /* Or both copies would be kept. */
        *point = vm.point;
    } else if (HAS_OP(SURFACE_OPS, OP_USE_NORMAL)) {
        point->normal = vm.point.normal;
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
