/* The node stage on a CPU. A texel is seldom in the cache, and a shader can do little until it has
 * come. So several hits take turns: each runs up to its next image, asks for the texels, and reads
 * them at its next turn. */
#ifndef CLEAVE_KERNEL_NATIVE_NODE_GROUP_H
#define CLEAVE_KERNEL_NATIVE_NODE_GROUP_H

#include "kernel/native/prefetch.h"
#include "kernel/shader/interpreter.h"

enum { GROUP_HITS = 8 };

typedef struct NodeRun {
    ShaderVm vm;
    const uint *words, *end;
    /* It begins with the values, as shader_run_surface takes them. */
    float4 stack[STACK_SLOTS / 4];
} NodeRun;

INLINE void node_run_begin(const KernelScene *scene, NodeRun *run, const ShadePoint *point)
{
    const ShaderData *shader = &scene->shaders[point->shader];
    for (uint i = 0; i < shader->node_values; i += 4) { /* A skipped region makes no values. */
        run->stack[i / 4] = 0.0f;
    }
    run->vm = (ShaderVm){scene, scene->programs, (float *)run->stack, *point};
    run->words = scene->programs + shader->surface;
    run->end = scene->programs + shader->closures;
}

/* False once the values are made. */
INLINE bool node_run_take_turn(NodeRun *run, TexelQueue *queue)
{
    const uint *words = run->words;
    do {
        words = run_instruction(&run->vm, *words, words, RUN_SURFACE);
    } while (words < run->end && !prefetch_instruction(&run->vm, queue, words));
    run->words = words;
    return words < run->end;
}

/* Takes the runs to their ends, in any order. */
INLINE void node_runs_finish(NodeRun **runs, uint count, TexelQueue *queue)
{
    while (count) {
        uint left = 0;
        for (uint i = 0; i < count; i++) {
            runs[left] = runs[i];
            left += node_run_take_turn(runs[i], queue);
        }
        texel_queue_send(queue);
        count = left;
    }
}

#endif
