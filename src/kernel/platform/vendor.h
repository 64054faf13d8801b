/* Every fast path that depends on a vendor or an extension, each beside the portable OpenCL 1.2
 * that gives the same result. The host turns one on by defining its macro. */
#ifndef CLEAVE_KERNEL_PLATFORM_VENDOR_H
#define CLEAVE_KERNEL_PLATFORM_VENDOR_H

/* Quick functions that are good to a few units in the last place, so that hits, shadows and pdfs
 * may rest on them. OpenCL promises nothing of native_*, and Intel's CPU driver errs by 2e-4. So
 * they serve only on NVIDIA and AMD, where they are instructions of known accuracy. */
#if defined(USE_PTX)
/* NVIDIA's native_ forms of these three ignore -cl-denorms-are-zero, and so spend three more
 * instructions on scaling. */
#define PTX_FUNCTION(name, instruction)                       \
    INLINE float name(float x)                                \
    {                                                         \
        asm(instruction ".approx.ftz.f32 %0, %0;" : "+f"(x)); \
        return x;                                             \
    }
PTX_FUNCTION(ptx_reciprocal, "rcp")
PTX_FUNCTION(fast_sqrt, "sqrt")
PTX_FUNCTION(fast_rsqrt, "rsqrt")
#define fast_divide(a, b) ((float)(a)*ptx_reciprocal(b))
#elif defined(USE_GCN_MATH)
#define fast_divide(a, b) native_divide((float)(a), (float)(b))
#define fast_sqrt(x) native_sqrt((float)(x))
#define fast_rsqrt(x) native_rsqrt((float)(x))
#else
#define fast_divide(a, b) ((float)(a) / (float)(b))
#define fast_sqrt(x) sqrt((float)(x))
#define fast_rsqrt(x) rsqrt((float)(x))
#endif

#if defined(USE_PTX) || defined(USE_GCN_MATH)
#define fast_exp(x) native_exp((float)(x))
#define fast_log(x) native_log((float)(x))
#else
#define fast_exp(x) exp((float)(x))
#define fast_log(x) log((float)(x))
#endif

/* For angles within a turn or so of zero, and good to 1e-6 there. sinpi lacks the long code with
 * which sin reduces large angles. */
#ifdef USE_PTX
#define fast_sin(x) native_sin((float)(x))
#define fast_cos(x) native_cos((float)(x))
#else
#define fast_sin(x) sinpi(M_1_PI_F *(float)(x))
#define fast_cos(x) cospi(M_1_PI_F *(float)(x))
#endif

/* AMD's compiler would take up to 256 registers, which leaves a SIMD one wave and nothing to do
 * while that waits for memory. A program that mostly waits asks for more, before its includes. */
#ifndef MIN_WAVES
#define MIN_WAVES 2
#endif
#if defined(USE_GCN_MATH) && defined(__AMDGCN__)
#define KERNEL_HINTS __attribute__((amdgpu_waves_per_eu(MIN_WAVES)))
#elif defined(FOR_INTEL_CPU)
/* This stops its vectorising across work-items, which takes most of a build. */
#define KERNEL_HINTS __attribute__((vec_type_hint(float4)))
#else
#define KERNEL_HINTS
#endif

/* A value that the compiler takes for a new one. AMD's works out before a loop all that does not
 * change in it, and keeps whatever is wanted again later, even if that spills hundreds of
 * registers. It can do neither with what is concealed in the loop, or between the two uses. */
#ifndef CONCEALS_VALUES
#if defined(USE_GCN_MATH) && defined(__AMDGCN__)
#define CONCEALS_VALUES 1
#else
#define CONCEALS_VALUES 0
#endif
#endif

/* Putting off a cut-out's texels would double what tracing spills with AMD's compiler. */
#define DEFERS_CUTOUTS (!CONCEALS_VALUES)

/* A call on GCN takes over half of the registers from its caller. */
#if defined(__AMDGCN__) && !LARGE_PROGRAM
#define INLINE_ON_GCN INLINE
#else
#define INLINE_ON_GCN NOINLINE
#endif

INLINE uint concealed_word(uint word)
{
#if CONCEALS_VALUES && defined(__AMDGCN__)
    __asm__("" : "+v"(word));
#endif
    return word;
}

/* AMD's compiler would keep a short array in registers, and test each one for every index. */
INLINE float *concealed_array(float *array)
{
#if CONCEALS_VALUES && defined(__AMDGCN__)
    __asm__("" : "+v"(array));
#endif
    return array;
}

#define concealed(x) as_float(concealed_word(as_uint(x)))

INLINE uint reverse_bits(uint x)
{
#ifdef USE_PTX
    asm("brev.b32 %0, %0;" : "+r"(x));
    return x;
#else
    x = ((x & 0x55555555U) << 1) | ((x >> 1) & 0x55555555U);
    x = ((x & 0x33333333U) << 2) | ((x >> 2) & 0x33333333U);
    x = ((x & 0x0f0f0f0fU) << 4) | ((x >> 4) & 0x0f0f0f0fU);
    return rotate(x & 0x00ff00ffU, 24U) | rotate(x & 0xff00ff00U, 8U);
#endif
}

/* Perlin noise is limited by NVIDIA's integer unit, and these two spare it.
 *
 * shift_word is word << (shift % 32). As a product, it runs on the multiplier.
 *
 * LOOKUP3_TAIL is the last five rounds of lookup3, each x = (x ^ y) - rotate(y). One instruction
 * can add to a rotated word but none subtracts it, so every other round makes the complement of x.
 * The tables 0x3c and 0xc3 are the exclusive or and its complement. */
#ifdef USE_PTX
INLINE uint power_of_two(uint exponent)
{
    asm("shf.l.wrap.b32 %0, 0, 1, %0;" : "+r"(exponent));
    return exponent;
}

INLINE uint4 shift_word(uint word, uint4 shift)
{
    return word * (uint4)(power_of_two(shift.x), power_of_two(shift.y), power_of_two(shift.z),
                          power_of_two(shift.w));
}

INLINE uint lookup3_tail(uint a, uint b, uint c)
{
    asm("{ .reg .b32 r, t;"
        "lop3.b32 t, %1, %0, 0, 0xc3; shf.l.wrap.b32 r, %0, %0, 25; add.s32 %1, r, t;"
        "lop3.b32 t, %2, %1, 0, 0x3c; shf.l.wrap.b32 r, %1, %1, 16; sub.s32 %2, r, t;"
        "lop3.b32 t, %0, %2, 0, 0xc3; shf.l.wrap.b32 r, %2, %2, 4; add.s32 %0, r, t;"
        "lop3.b32 t, %1, %0, 0, 0xc3; shf.l.wrap.b32 r, %0, %0, 14; sub.s32 %1, r, t;"
        "lop3.b32 t, %2, %1, 0, 0xc3; shf.l.wrap.b32 r, %1, %1, 24; add.s32 %2, r, t;"
        "mad.lo.s32 %2, %2, -1, -1; }"
        : "+r"(a), "+r"(b), "+r"(c));
    return c;
}

#define LOOKUP3_TAIL(a, b, c)                                                      \
    ((uint4)(lookup3_tail((a).x, (b).x, (c).x), lookup3_tail((a).y, (b).y, (c).y), \
             lookup3_tail((a).z, (b).z, (c).z), lookup3_tail((a).w, (b).w, (c).w)))
#else
INLINE uint4 shift_word(uint word, uint4 shift)
{
    return (uint4)word << (shift & 31);
}
#endif

/* A word's four bytes as floats, each plus BYTE_BIAS. NVIDIA converts integers slowly, but can
 * drop a byte into a float's mantissa in one instruction. */
#ifdef USE_PTX
#define BYTE_BIAS 32768.0f
INLINE float4 biased_bytes(uint word)
{
    uint x, y, z, w;
    asm("prmt.b32 %0, %1, 0x47000000, 0x7404;" : "=r"(x) : "r"(word));
    asm("prmt.b32 %0, %1, 0x47000000, 0x7414;" : "=r"(y) : "r"(word));
    asm("prmt.b32 %0, %1, 0x47000000, 0x7424;" : "=r"(z) : "r"(word));
    asm("prmt.b32 %0, %1, 0x47000000, 0x7434;" : "=r"(w) : "r"(word));
    return as_float4((uint4)(x, y, z, w));
}
#else
#define BYTE_BIAS 0.0f
INLINE float4 biased_bytes(uint word)
{
    return convert_float4(as_uchar4(word));
}
#endif

/* How many of the work-items that run in step with this one say yes. All of them must ask, so they
 * also meet here after a branch. It may only steer the order of work: in the portable form a
 * work-item is alone. */
INLINE uint count_lanes(bool yes)
{
#ifdef USE_PTX
    uint lanes;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }"
                 : "=r"(lanes)
                 : "r"((uint)yes));
    return popcount(lanes);
#else
    return yes;
#endif
}

#ifdef USE_INT64_ATOMICS
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif

/* Adds to a sum that other work-items add to. The result does not depend on their order. */
INLINE void accumulate(GLOBAL FilmSum *sum, FilmSum value)
{
#ifdef USE_INT64_ATOMICS
    atom_add(sum, value);
#else
    /* Little-endian halves: whoever wraps the low word carries into the high one. */
    volatile GLOBAL uint *words = (volatile GLOBAL uint *)sum;
    const uint low = (uint)value;
    const uint high = (uint)((ulong)value >> 32) + (atomic_add(words, low) + low < low ? 1 : 0);
    if (high) {
        atomic_add(words + 1, high);
    }
#endif
}

/* Adds to the low half of a slot, if its high half is `owner` or can be claimed as still zero. */
INLINE bool accumulate_as(GLOBAL FilmSum *slot, uint owner, uint value)
{
    volatile GLOBAL uint *words = (volatile GLOBAL uint *)slot;
    const uint earlier = atomic_cmpxchg(words + 1, 0U, owner);
    if (earlier && earlier != owner) {
        return false;
    }
    atomic_add(words, value);
    return true;
}

#endif
