/* Asks memory for a triangle's UVs and for an image's texels, as both tracing and shading do. */
#ifndef CLEAVE_KERNEL_NATIVE_PREFETCH_TEXELS_H
#define CLEAVE_KERNEL_NATIVE_PREFETCH_TEXELS_H

#include "kernel/geometry/triangle.h"
#include "kernel/shader/texture.h"

enum { QUEUED_QUADS = 8 };

INLINE void prefetch_uv(const KernelScene *scene, uint object, uint primitive)
{
    const ObjectData *data = &FETCH(scene, objects, object);
    if (data->uv != NONE) {
        const uint first = data->uv + 6 * (primitive - data->first_primitive);
        PREFETCH(&FETCH(scene, attribute_values, first));
        PREFETCH(&FETCH(scene, attribute_values, first + 5));
    }
}

/* The four texels that bilinear filtering reads. */
typedef struct TexelQuad {
    const char *texels[4];
} TexelQuad;

/* `shift` is the log2 of a texel's bytes. */
INLINE TexelQuad texel_quad(const uint *texels, uint width, uint shift, TexelPair x, TexelPair y)
{
    const char *low = (const char *)texels + ((size_t)y.before * width << shift);
    const char *high = (const char *)texels + ((size_t)y.after * width << shift);
    return (TexelQuad){{low + (x.before << shift), low + (x.after << shift),
                        high + (x.before << shift), high + (x.after << shift)}};
}

INLINE void prefetch_quad(TexelQuad quad)
{
    for (int i = 0; i < 4; i++) {
        PREFETCH(quad.texels[i]);
    }
}

/* A prefetch holds up the core until its page has been looked up, which without huge pages takes as
 * long as a read from memory. Lookups overlap only if their prefetches follow closely, so these are
 * saved up and sent together. */
typedef struct TexelQueue {
    TexelQuad quads[QUEUED_QUADS];
    uint count;
} TexelQueue;

INLINE void texel_queue_send(TexelQueue *queue)
{
    for (uint i = 0; i < queue->count; i++) {
        prefetch_quad(queue->quads[i]);
    }
    queue->count = 0;
}

INLINE void texel_queue_add(TexelQueue *queue, TexelQuad quad)
{
    queue->quads[queue->count++] = quad;
    if (queue->count == QUEUED_QUADS) {
        texel_queue_send(queue);
    }
}

/* The texels that decide whether a ray gets through a triangle at (u, v). */
INLINE void prefetch_cutout(const KernelScene *scene, const CutoutData *cutout, uint object,
                            uint primitive, float2 place)
{
    const float2 uv = triangle_uv(scene, object, primitive, place.x, place.y);
    const float u = cutout->to_u[0] * uv.x + cutout->to_u[1] * uv.y + cutout->to_u[2];
    const float v = cutout->to_v[0] * uv.x + cutout->to_v[1] * uv.y + cutout->to_v[2];
    prefetch_quad(texel_quad(&FETCH(scene, texels, cutout->texels), cutout->width,
                             (uint)__builtin_ctz(cutout->texel_bytes),
                             repeating_pair(u, cutout->width), repeating_pair(v, cutout->height)));
}

#endif
