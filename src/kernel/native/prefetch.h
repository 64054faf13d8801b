/* Asks memory for what shading a hit will read, while other hits are shaded. Each of these needs
 * what the one before it asked for. They change nothing but the time. */
#ifndef CLEAVE_KERNEL_NATIVE_PREFETCH_H
#define CLEAVE_KERNEL_NATIVE_PREFETCH_H

#include "kernel/ray.h"
#include "kernel/shader/image_nodes.h"

enum { PREFETCHED_INSTRUCTIONS = 6 };

INLINE bool is_on_triangle(const KernelScene *scene, const Hit *hit)
{
    return hit->primitive != NONE && hit_kind(scene, *hit) == PRIMITIVE_TRIANGLE;
}

INLINE void prefetch_primitive(const KernelScene *scene, const Hit *hit)
{
    if (!is_on_triangle(scene, hit)) {
        return;
    }
    __builtin_prefetch(&FETCH(scene, primitives, hit->primitive));
    const ObjectData *object = &FETCH(scene, objects, hit->object);
    if (object->uv != NONE) {
        const uint first = object->uv + 6 * (hit->primitive - object->first_primitive);
        __builtin_prefetch(&FETCH(scene, attribute_values, first));
        __builtin_prefetch(&FETCH(scene, attribute_values, first + 5));
    }
}

INLINE void prefetch_image(const KernelScene *scene, const Hit *hit, TextureData texture)
{
    const uint format = texture.format & TEXTURE_TEXELS;
    if (format == TEXELS_BYTE) {
        return;
    }
    const uint words = format == TEXELS_FLOAT4 ? 4 : format == TEXELS_SHORT4 ? 2 : 1;
    const float2 place = triangle_uv(scene, hit->object, hit->primitive, hit->u, hit->v);
    const uint x = repeating_pair(place.x, texture.width).before;
    const TexelPair y = repeating_pair(place.y, texture.height);
    __builtin_prefetch(
        &FETCH(scene, texels, texture.offset + words * (y.before * texture.width + x)));
    __builtin_prefetch(
        &FETCH(scene, texels, texture.offset + words * (y.after * texture.width + x)));
}

/* The corners, and the pictures that the shader begins by reading through the UV map. */
INLINE void prefetch_surface(const KernelScene *scene, const Hit *hit)
{
    if (!is_on_triangle(scene, hit)) {
        return;
    }
    const Primitive triangle = FETCH(scene, primitives, hit->primitive);
    for (int i = 0; i < 3; i++) {
        __builtin_prefetch(&FETCH(scene, vertices, triangle.vertex[i]));
    }
    uint at = scene->shaders[triangle.material & MATERIAL_SHADER].surface;
    for (int i = 0; at != NONE && i < PREFETCHED_INSTRUCTIONS; i++) {
        const uint header = scene->programs[at];
        if ((header & HEADER_OPCODE) >= OP_END) {
            return;
        }
        if ((header & HEADER_OPCODE) == OP_PLAIN_IMAGE) {
            const PlainImageOp *op = (const PlainImageOp *)&scene->programs[at];
            if (op->u == OPERAND_IMPLICIT) {
                prefetch_image(scene, hit, scene->textures[op->texture]);
            }
        }
        at += header >> HEADER_LENGTH_SHIFT;
    }
}

#endif
