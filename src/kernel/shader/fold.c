/* Constant folding: runs one instruction of the shader VM on the host, for the shader compiler. */
#include "kernel/shader/fold.h"

#include "kernel/shader/pure_ops.h"

void shader_fold(const uint32_t *programs, const uint32_t *words, float *stack)
{
    const uint mode = RUN_SURFACE;
    ShaderVm state = {.programs = programs};
    ShaderVm *vm = &state;
    vm->stack = stack;
    switch (words[0] & HEADER_OPCODE) {
        PURE_OPS(PLAIN_CASE)
    default:
        break;
    }
}
