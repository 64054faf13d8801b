/* The only kernel header that knows where it is compiled. The kernel is OpenCL C 1.2; on the CPU
 * this header makes clang's C11 accept the subset that the kernel uses.
 *
 * An unqualified pointer is private, `GLOBAL const` is scene data, and only path state, queues
 * and the film are written. Build vectors with vec2, vec3 and vec4: in C, (float3)(1, 2, 3) is a
 * cast of 3. Convert them by component, never with a cast, and never use a vector in `?:`. */
#ifndef CLEAVE_KERNEL_PLATFORM_PLATFORM_H
#define CLEAVE_KERNEL_PLATFORM_PLATFORM_H

#include "kernel/data/features.h"

#ifdef __OPENCL_C_VERSION__

/* What the host makes LARGE_PROGRAM for a program of middling size. */
#if defined(FOR_MESA) || defined(FOR_INTEL_GPU)
#define BUILDS_SLOWLY 1
#else
#define BUILDS_SLOWLY 0
#endif

/* The host's second try, after a driver has failed to build a program: the least code, and nothing
 * but plain OpenCL. It works beside the other programs as they are. */
#ifdef FALLBACK_PROGRAM
#undef LARGE_PROGRAM
#define LARGE_PROGRAM 1
#undef USE_PTX
#undef USE_GCN_MATH
#undef USE_INT64_ATOMICS
#endif

#define IS_NATIVE 0
#define GLOBAL __global
#define CONSTANT __constant
#define TABLE __constant /* A small array of constants at file scope. */
/* Mesa inlines every call anyway. If its front end does so first, each structure that was passed or
 * returned by value stays in scratch memory, which comes to six times as much. */
#ifdef FOR_MESA
#define INLINE static inline
#else
#define INLINE static inline __attribute__((always_inline))
#endif
#define ALWAYS_INLINE INLINE
#define OVERLOAD INLINE __attribute__((overloadable))

/* For large, rare functions, to keep programs small and quick to build. On a GPU, whatever such
 * a function takes by pointer leaves the registers, so pass and return values. */
#define NOINLINE static __attribute__((noinline))

/* For sizeable functions with many callers, and for the interpreter's cases. A small program is
 * quickest with them inlined; a large one, which the host marks, would take minutes to build. */
#if LARGE_PROGRAM
#define MAYBE_INLINE NOINLINE
#else
#define MAYBE_INLINE INLINE
#endif

/* The host defines FEATURES, MAX_LOBES and STACK_SLOTS for each program, and two words of bits for
 * the opcodes in each of SURFACE_OPS, OPACITY_OPS and VOLUME_OPS.
 * With SPARE_FEATURES, FEATURES holds more than the scene uses, so the scene is asked too. */
#if SPARE_FEATURES
/* The first test lets a front end drop the code, before Mesa would inline all of it. */
#define HAS(scene, feature) \
    (((FEATURES) & (feature)) != 0 && ((FEATURES) & (feature) & (scene)->params->features) != 0)
#else
#define HAS(scene, feature) (((FEATURES) & (feature)) != 0)
#endif
/* A feature of the path state, which another program of the split kernel may have used. */
#define STATE_HAS(scene, feature) (((STATE_FEATURES) & (feature)) != 0)
#define HAS_OP(set, opcode) (((((opcode) < 64 ? set##_0 : set##_1) >> ((opcode)&63)) & 1) != 0)

#define vec2(x, y) ((float2)((float)(x), (float)(y)))
#define vec3(x, y, z) ((float3)((float)(x), (float)(y), (float)(z)))
#define vec4(x, y, z, w) ((float4)((float)(x), (float)(y), (float)(z), (float)(w)))

/* A GPU hides its memory's latency by running other threads. */
#define PREFETCH(address) ((void)(address))

#define load_half(pointer) vload_half(0, (GLOBAL const half *)(pointer))
#define load_half4(pointer) vloada_half4(0, (GLOBAL const half *)(pointer))

/* A kernel whose work-groups have the usual size. A compiler that knows the size can fit its
 * registers to it. The host names one unless it may launch others. */
#ifdef GROUP_SIZE
#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) KERNEL_HINTS
#else
#define KERNEL __kernel KERNEL_HINTS
#endif

#include "kernel/platform/vendor.h"
#if LARGE_PROGRAM
#include "kernel/platform/shared_math.h"
#endif

#else

#ifndef CALLING_CONVENTION /* cmake/System.cmake may name one. */
#define CALLING_CONVENTION
#endif

#define IS_NATIVE 1
#define GLOBAL
#define CONSTANT
#define TABLE static const __attribute__((unused))
#define INLINE static inline CALLING_CONVENTION __attribute__((unused))
#define ALWAYS_INLINE INLINE __attribute__((always_inline))
#define OVERLOAD ALWAYS_INLINE __attribute__((overloadable))
#define NOINLINE static CALLING_CONVENTION __attribute__((noinline, unused))
#define MAYBE_INLINE INLINE

/* The CPU's kernel is built once for every scene. */
#define HAS(scene, feature) (((scene)->params->features & (feature)) != 0)
#define STATE_HAS HAS
#define HAS_OP(set, opcode) true
#define LARGE_PROGRAM 0
#define INLINE_ON_GCN NOINLINE
#define CONCEALS_VALUES 0
#define concealed_word(word) (word)
#define concealed_array(array) (array)
#define concealed(x) (x)
#define MAX_LOBES LOBE_LIMIT
#define STACK_SLOTS STACK_SLOT_LIMIT

#define vec2(x, y) ((float2){(float)(x), (float)(y)})
#define vec3(x, y, z) ((float3){(float)(x), (float)(y), (float)(z)})
#define vec4(x, y, z, w) ((float4){(float)(x), (float)(y), (float)(z), (float)(w)})

#define PREFETCH(address) __builtin_prefetch(address)

#define fast_divide(a, b) ((float)(a) / (float)(b))
#define fast_sqrt(x) __builtin_sqrtf(x)
#define fast_rsqrt(x) (1.0f / __builtin_sqrtf(x))
#define fast_sin(x) polynomial_sin(x)
#define fast_cos(x) polynomial_cos(x)
#define fast_exp(x) polynomial_exp((float4)(float)(x)).s0
#define fast_log(x) __builtin_logf(x)

#include "kernel/platform/native_builtins.h"

#endif

#endif
