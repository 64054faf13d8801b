/* The Image Texture node. Environments, spheres and tubes are projected beforehand. */
#ifndef CLEAVE_KERNEL_SHADER_IMAGE_NODES_H
#define CLEAVE_KERNEL_SHADER_IMAGE_NODES_H

#include "kernel/geometry/attribute.h"
#include "kernel/shader/spaces.h"
#include "kernel/shader/texture.h"

REPEATED void run_plain_image(Machine *m, GLOBAL const PlainImageOp *op)
{
    const TextureData texture = m->scene->textures[op->texture];
    float2 place = vec2(get(m, op->u), get(m, op->v));
    if (op->u == OPERAND_IMPLICIT) {
        place = point_uv(m->scene, &m->point);
    }
    const float4 color =
        texture_color(texture, texture_bilinear(m->scene, texture, place), op->unassociate);
    put3(m, op->out_color, color.xyz);
    put(m, op->out_alpha, color.w);
}

/* UDIM tiles are unit squares, numbered from 1001 in rows of ten. One that is absent is magenta. */
INLINE float4 image_at(const KernelScene *scene, GLOBAL const ImageTextureOp *op, float2 place)
{
    uint index = 0;
    if (op->tile_count) {
        if (!(place.x >= 0.0f && place.x < 10.0f && place.y >= 0.0f)) {
            return vec4(0, 0, 0, 0);
        }
        const uint tile = 1001 + (uint)place.x + 10 * (uint)fmin(place.y, 1000.0f);
        while (scene->textures[op->texture + index].format >> TEXTURE_TILE_SHIFT != tile) {
            if (++index == op->tile_count) {
                return vec4(1, 0, 1, 1);
            }
        }
        place -= floor(place);
    }
    const TextureData texture = scene->textures[op->texture + index];
    return texture_color(texture,
                         texture_filtered(scene, texture, place, op->interpolation, op->extension),
                         op->unassociate);
}

/* The shares of the three faces of a box. Seen as barycentric coordinates, the normal lies in a
 * triangle: near its middle all three faces blend, and elsewhere only the two that it faces most.
 */
INLINE float3 box_shares(float3 normal, float blend)
{
    const float3 n = fabs(normal) * safe_divide(1.0f, sum3(fabs(normal)));
    const float limit = 0.5f * (1.0f + blend);
    const float least = min3(n);
    const float most = max3(n);
    const float middle = 1.0f - least - most;
    const float3 is_most =
        vec3(n.x == most, n.y == most && n.x != most, n.x != most && n.y != most);
    if (blend <= 0.0f || most > limit * (most + middle)) {
        return is_most;
    }
    if (least >= (1.0f - limit) * (1.0f - least)) {
        return (n * (2.0f - limit) + (limit - 1.0f)) / blend;
    }
    const float3 is_least =
        vec3(n.z != least && n.y != least, n.z != least && n.y == least, n.z == least);
    const float share = saturate((most / (most + middle) - (1.0f - limit)) / blend);
    return is_most * share + (1.0f - is_most - is_least) * (1.0f - share);
}

REPEATED void run_image_texture(Machine *m, GLOBAL const ImageTextureOp *op)
{
    const float3 p = get3(m, op->vector);
    const bool box = op->projection == PROJECT_BOX;
    float3 normal = splat3(0);
    float3 shares = vec3(1, 0, 0);
    if (box) {
        normal = normal_to_object(m->scene, &m->point, m->point.normal);
        shares = box_shares(normal, op->projection_blend);
    }
    float4 color = vec4(0, 0, 0, 0);
#pragma nounroll
    for (int face = 0; face < (box ? 3 : 1); face++) {
        const float share = face == 0 ? shares.x : face == 1 ? shares.y : shares.z;
        /* Opposite faces are mirrored, so that both read the right way round. */
        const bool mirrored =
            face == 0 ? normal.x < 0.0f : (face == 1 ? normal.y : normal.z) > 0.0f;
        const float across = face == 1 || !box ? p.x : p.y;
        const float up = !box ? p.y : face == 2 ? p.x : p.z;
        if (share > 0.0f) {
            color += image_at(m->scene, op, vec2(mirrored ? 1.0f - across : across, up)) * share;
        }
    }
    put3(m, op->out_color, color.xyz);
    put(m, op->out_alpha, color.w);
}

#endif
