#include "kernel/shader/fold.h"

#include "kernel/shader/pure.h"

void shader_fold(const uint32_t *programs, const uint32_t *words, float *stack)
{
    const uint mode = RUN_SURFACE;
    Machine machine = {.programs = programs};
    Machine *m = &machine;
    m->stack = stack;
    switch (words[0] & HEADER_OPCODE) {
        PURE_OPS(PLAIN_CASE)
    default:
        break;
    }
}
