/* A driver inlines its long built-in functions at every call. A large program shares one copy of
 * each. Only platform.h includes this. */
#ifndef CLEAVE_KERNEL_PLATFORM_SHARED_MATH_H
#define CLEAVE_KERNEL_PLATFORM_SHARED_MATH_H

/* A driver may define a built-in's name as a macro, so ours is an argument of its own. */
#define SHARE_UNARY(name, shared)                                \
    NOINLINE __attribute__((overloadable)) float shared(float x) \
    {                                                            \
        return name(x);                                          \
    }                                                            \
    OVERLOAD float2 shared(float2 v)                             \
    {                                                            \
        return vec2(shared(v.x), shared(v.y));                   \
    }                                                            \
    OVERLOAD float3 shared(float3 v)                             \
    {                                                            \
        return vec3(shared(v.x), shared(v.y), shared(v.z));      \
    }

#define SHARE_BINARY(name, shared)                                                           \
    NOINLINE __attribute__((overloadable)) float shared(float x, float y)                    \
    {                                                                                        \
        return name(x, y);                                                                   \
    }                                                                                        \
    OVERLOAD float3 shared(float3 a, float3 b)                                               \
    {                                                                                        \
        return vec3(shared(a.x, b.x), shared(a.y, b.y), shared(a.z, b.z));                   \
    }                                                                                        \
    OVERLOAD float4 shared(float4 a, float4 b)                                               \
    {                                                                                        \
        return vec4(shared(a.x, b.x), shared(a.y, b.y), shared(a.z, b.z), shared(a.w, b.w)); \
    }

SHARE_UNARY(sin, shared_sin)
#undef sin
#define sin shared_sin

SHARE_UNARY(cos, shared_cos)
#undef cos
#define cos shared_cos

SHARE_UNARY(tan, shared_tan)
#undef tan
#define tan shared_tan

SHARE_UNARY(asin, shared_asin)
#undef asin
#define asin shared_asin

SHARE_UNARY(acos, shared_acos)
#undef acos
#define acos shared_acos

SHARE_UNARY(atan, shared_atan)
#undef atan
#define atan shared_atan

SHARE_UNARY(log, shared_log)
#undef log
#define log shared_log

SHARE_UNARY(erf, shared_erf)
#undef erf
#define erf shared_erf

SHARE_BINARY(pow, shared_pow)
#undef pow
#define pow shared_pow

SHARE_BINARY(atan2, shared_atan2)
#undef atan2
#define atan2 shared_atan2

SHARE_BINARY(fmod, shared_fmod)
#undef fmod
#define fmod shared_fmod

#endif
