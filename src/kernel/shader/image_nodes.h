/* The Image Texture node. Environments, spheres and tubes are projected beforehand. */
#ifndef CLEAVE_KERNEL_SHADER_IMAGE_NODES_H
#define CLEAVE_KERNEL_SHADER_IMAGE_NODES_H

#include "kernel/geometry/attribute.h"
#include "kernel/shader/spaces.h"
#include "kernel/shader/texture.h"

INLINE float2 plain_image_uv(const ShaderVm *vm, GLOBAL const PlainImageOp *op)
{
    float2 uv = vec2(stack_load(vm, op->u), stack_load(vm, op->v));
    if (op->u == OPERAND_IMPLICIT) {
        uv = point_uv(vm->scene, &vm->point);
    }
    return uv;
}

INLINE TextureData plain_image_level(const ShaderVm *vm, GLOBAL const PlainImageOp *op)
{
    return mip_level(vm->scene, vm->scene->textures[op->texture],
                     vec2(stack_load(vm, op->spread_u), stack_load(vm, op->spread_v)));
}

MAYBE_INLINE void run_plain_image(ShaderVm *vm, GLOBAL const PlainImageOp *op)
{
    const TextureData texture = plain_image_level(vm, op);
    const float2 uv = plain_image_uv(vm, op);
    const float4 color = texture_color(
        texture, texture_bilinear(vm->scene, texture, uv, vm->point.pixel), op->unassociate);
    stack_store3(vm, op->out_color, color.xyz);
    stack_store(vm, op->out_alpha, color.w);
}

/* Where `p` lies on one face of a box, or on a flat image. */
INLINE float2 projected_uv(float3 p, bool box, int face, float weight)
{
    const float across = face == 1 || !box ? p.x : p.y;
    const float up = !box ? p.y : face == 2 ? p.x : p.z;
    return vec2(weight < 0.0f ? 1.0f - across : across, up);
}

INLINE TextureData image_level(const ShaderVm *vm, GLOBAL const ImageTextureOp *op, uint index,
                               int face)
{
    const bool box = op->projection == PROJECT_BOX;
    return mip_level(vm->scene, vm->scene->textures[op->texture + index],
                     projected_uv(stack_load3(vm, op->spread), box, face, 1));
}

/* UDIM tiles are unit squares, numbered from 1001 in rows of ten. */
INLINE float4 image_at(const ShaderVm *vm, GLOBAL const ImageTextureOp *op, float2 uv, int face)
{
    const KernelScene *scene = vm->scene;
    uint index = 0;
    if (op->tile_count) {
        if (!(uv.x > -1.0f && uv.x < 10.0f && uv.y > -1.0f)) {
            return vec4(0, 0, 0, 0);
        }
        /* As in Cycles, the first row and column also cover the unit below zero. */
        const float2 corner = fmax(floor(uv), vec2(0, 0));
        const uint tile = 1001 + (uint)corner.x + 10 * (uint)fmin(corner.y, 1000.0f);
        while (scene->textures[op->texture + index].format >> TEXTURE_TILE_SHIFT != tile) {
            if (++index == op->tile_count) {
                const float3 color = stack_load3(vm, op->absent_color);
                return vec4(color.x, color.y, color.z, 1);
            }
        }
        uv -= corner;
    }
    TextureData texture = image_level(vm, op, index, face);
    const uint decoding = HAS(scene, FEATURE_TEXEL_DECODING) ? op->decoding : 0;
    const float4 filtered = texture_filtered(scene, texture, uv, op->interpolation, op->extension,
                                             decoding, vm->point.pixel);
    texture.format &= decoding ? ~(uint)TEXTURE_SRGB : ~0U;
    return texture_color(texture, filtered, op->unassociate);
}

/* The weights of the three faces of a box. Seen as barycentric coordinates, the normal lies in a
 * triangle: near its middle all three faces blend, and elsewhere only the two that it faces most.
 */
INLINE float3 box_weights(float3 normal, float blend)
{
    const float3 n = fabs(normal) * safe_divide(1.0f, sum3(fabs(normal)));
    const float limit = 0.5f * (1.0f + blend);
    const float smallest = min3(n);
    const float largest = max3(n);
    const float middle = 1.0f - smallest - largest;
    const float3 is_largest =
        vec3(n.x == largest, n.y == largest && n.x != largest, n.x != largest && n.y != largest);
    if (blend <= 0.0f || largest > limit * (largest + middle)) {
        return is_largest;
    }
    if (smallest >= (1.0f - limit) * (1.0f - smallest)) {
        return (n * (2.0f - limit) + (limit - 1.0f)) / blend;
    }
    const float3 is_smallest = vec3(n.z != smallest && n.y != smallest,
                                    n.z != smallest && n.y == smallest, n.z == smallest);
    const float weight = saturate((largest / (largest + middle) - (1.0f - limit)) / blend);
    return is_largest * weight + (1.0f - is_largest - is_smallest) * (1.0f - weight);
}

/* Opposite faces are mirrored, so that both read the right way round. */
MAYBE_INLINE void run_box_weights(ShaderVm *vm, GLOBAL const BoxWeightsOp *op)
{
    const float3 normal = normal_to_object(vm->scene, &vm->point, vm->point.normal);
    const float3 signs =
        vec3(normal.x < 0.0f ? -1 : 1, normal.y > 0.0f ? -1 : 1, normal.z > 0.0f ? -1 : 1);
    stack_store3(vm, op->out_weights, nonnegative3(box_weights(normal, op->blend)) * signs);
}

/* Each turn of the loop takes the next face that has any weight, so threads that see different
 * faces still read them together. */
MAYBE_INLINE void run_image_texture(ShaderVm *vm, GLOBAL const ImageTextureOp *op)
{
    const float3 p = stack_load3(vm, op->vector);
    const bool box = op->projection == PROJECT_BOX;
    float3 weights = box ? stack_load3(vm, op->box_weights) : vec3(1, 0, 0);
    float4 color = vec4(0, 0, 0, 0);
    do {
        const int face = weights.x != 0.0f ? 0 : weights.y != 0.0f ? 1 : 2;
        const float weight = face == 0 ? weights.x : face == 1 ? weights.y : weights.z;
        color += image_at(vm, op, projected_uv(p, box, face, weight), face) * fabs(weight);
        weights = vec3(0, face == 0 ? weights.y : 0.0f, face == 2 ? 0.0f : weights.z);
    } while (weights.y != 0.0f || weights.z != 0.0f);
    stack_store3(vm, op->out_color, color.xyz);
    stack_store(vm, op->out_alpha, color.w);
}

#endif
