/* Three-component vectors for host code, which is ISO C and so has no vector operators. */
#ifndef CLEAVE_BASE_VECTOR_H
#define CLEAVE_BASE_VECTOR_H

#include <math.h>

#define PI 3.14159265358979323846f

/* Twelve bytes, so arrays of floats and of Vec3 have one layout. */
typedef struct Vec3 {
    float x, y, z;
} Vec3;

typedef struct Bounds {
    Vec3 low, high;
} Bounds;

static inline Vec3 vec3_add(Vec3 a, Vec3 b)
{
    return (Vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline Vec3 vec3_subtract(Vec3 a, Vec3 b)
{
    return (Vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Vec3 vec3_scale(Vec3 v, float factor)
{
    return (Vec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline float vec3_dot(Vec3 a, Vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3 vec3_cross(Vec3 a, Vec3 b)
{
    return (Vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* In double precision: the square of a small triangle's area underflows a float. */
static inline float vec3_length(Vec3 v)
{
    return (float)sqrt((double)v.x * v.x + (double)v.y * v.y + (double)v.z * v.z);
}

/* A zero vector stays zero. */
static inline Vec3 vec3_normalize(Vec3 v)
{
    const float length = vec3_length(v);
    return length > 0 ? (Vec3){v.x / length, v.y / length, v.z / length} : v;
}

static inline float vec3_component(Vec3 v, int axis)
{
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static inline Vec3 vec3_min(Vec3 a, Vec3 b)
{
    return (Vec3){a.x < b.x ? a.x : b.x, a.y < b.y ? a.y : b.y, a.z < b.z ? a.z : b.z};
}

static inline Vec3 vec3_max(Vec3 a, Vec3 b)
{
    return (Vec3){a.x > b.x ? a.x : b.x, a.y > b.y ? a.y : b.y, a.z > b.z ? a.z : b.z};
}

static inline Bounds bounds_empty(void)
{
    return (Bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline Bounds bounds_merge(Bounds a, Bounds b)
{
    return (Bounds){vec3_min(a.low, b.low), vec3_max(a.high, b.high)};
}

static inline Bounds bounds_grow(Bounds bounds, Vec3 point)
{
    return bounds_merge(bounds, (Bounds){point, point});
}

static inline Bounds bounds_widen(Bounds bounds, float margin)
{
    const Vec3 step = {margin, margin, margin};
    return (Bounds){vec3_subtract(bounds.low, step), vec3_add(bounds.high, step)};
}

static inline Bounds bounds_overlap(Bounds a, Bounds b)
{
    return (Bounds){vec3_max(a.low, b.low), vec3_min(a.high, b.high)};
}

/* True also of bounds that hold a NaN. */
static inline int bounds_are_empty(Bounds bounds)
{
    return !(bounds.low.x <= bounds.high.x && bounds.low.y <= bounds.high.y &&
             bounds.low.z <= bounds.high.z);
}

static inline Vec3 bounds_center(Bounds bounds)
{
    return vec3_scale(vec3_add(bounds.low, bounds.high), 0.5f);
}

static inline float bounds_diagonal(Bounds bounds)
{
    return vec3_length(vec3_subtract(bounds.high, bounds.low));
}

#endif
