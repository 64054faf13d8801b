/* How far a texture's vector changes across a ray's footprint, which chooses the mip level. */
#ifndef CLEAVE_KERNEL_SHADER_TEXTURE_FOOTPRINT_H
#define CLEAVE_KERNEL_SHADER_TEXTURE_FOOTPRINT_H

#include "kernel/geometry/triangle.h"
#include "kernel/shader/spaces.h"

/* A path that has scattered stands for a lobe of about 1 / pdf steradians. Its footprint grows by
 * a sixth of that cone, which chooses about the levels that Cycles does. */
INLINE float widened_footprint(const ShadePoint *point)
{
    return point->footprint +
           point->ray_length * fast_rsqrt(fmax(point->min_pdf, 0.1f)) * (1.0f / 6);
}

/* These give the squared gradient, along the surface, of each of the vector's components. */
INLINE float3 uv_gradients(const KernelScene *scene, const ShadePoint *point, Affine map)
{
    if (point->kind != PRIMITIVE_TRIANGLE) {
        return vec3(0, 0, 0);
    }
    const CornerUvs uvs = triangle_uvs(scene, point->object, point->primitive);
    const float3 first = affine_direction(map, vec3(uvs.b.x - uvs.a.x, uvs.b.y - uvs.a.y, 0));
    const float3 second = affine_direction(map, vec3(uvs.c.x - uvs.a.x, uvs.c.y - uvs.a.y, 0));
    const Corners corners = triangle_corners(scene, point->object, point->primitive, point->time);
    const float3 ab = corners.b - corners.a;
    const float3 ac = corners.c - corners.a;
    /* Each is the gradient turned by a right angle, times twice the area. */
    const float3 x = first * ac.x - second * ab.x;
    const float3 y = first * ac.y - second * ab.y;
    const float3 z = first * ac.z - second * ab.z;
    return (x * x + y * y + z * z) * safe_divide(1.0f, length_squared(cross(ab, ac)));
}

INLINE float3 position_gradients(const KernelScene *scene, const ShadePoint *point, Affine map,
                                 uint space)
{
    const Affine inner = space_transform(scene, point, space, false);
    const float3 x = affine_normal(inner, map.x.xyz);
    const float3 y = affine_normal(inner, map.y.xyz);
    const float3 z = affine_normal(inner, map.z.xyz);
    const float3 n = point->geometric_normal;
    const float3 outwards = vec3(dot(x, n), dot(y, n), dot(z, n));
    return vec3(dot(x, x), dot(y, y), dot(z, z)) - outwards * outwards;
}

INLINE float3 sampled_gradients(const ShaderVm *vm, GLOBAL const FootprintOp *op)
{
    const float3 center = stack_load3(vm, op->center);
    const float scale = safe_divide(1.0f, vm->point.footprint);
    const float3 x = (stack_load3(vm, op->along_x) - center) * scale;
    const float3 y = (stack_load3(vm, op->along_y) - center) * scale;
    return x * x + y * y;
}

MAYBE_INLINE void run_footprint(ShaderVm *vm, GLOBAL const FootprintOp *op)
{
    if (!HAS(vm->scene, FEATURE_PAGED_TEXTURES)) { /* Then nothing reads the result. */
        return;
    }
    float3 gradients;
    if (op->source == FOOTPRINT_SAMPLED) {
        gradients = sampled_gradients(vm, op);
    } else if (op->source == FOOTPRINT_OF_UV) {
        gradients = uv_gradients(vm->scene, &vm->point, LOAD_AFFINE(op->map));
    } else {
        gradients =
            position_gradients(vm->scene, &vm->point, LOAD_AFFINE(op->map),
                               op->source == FOOTPRINT_OF_OBJECT ? SPACE_OBJECT : SPACE_WORLD);
    }
    stack_store3(vm, op->out_spread, gradients * square(widened_footprint(&vm->point)));
}

#endif
