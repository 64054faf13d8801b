/* The one part of the kernel that the shader compiler calls. This header is ISO C. */
#ifndef CLEAVE_KERNEL_SHADER_FOLD_H
#define CLEAVE_KERNEL_SHADER_FOLD_H

#include <stdint.h>

/* Runs one of PURE_OPS, which leaves its results in `stack`. */
void shader_fold(const uint32_t *programs, const uint32_t *words, float *stack);

#endif
