/* Asks memory for what a path will soon read, while others are worked on. These change nothing but
 * the time, so they need be right only in the usual cases. */
#ifndef CLEAVE_KERNEL_NATIVE_PREFETCH_H
#define CLEAVE_KERNEL_NATIVE_PREFETCH_H

#include "kernel/light/world.h"
#include "kernel/native/prefetch_texels.h"
#include "kernel/shader/image_nodes.h"
#include "kernel/state/path.h"

enum {
    PREFETCHED_INSTRUCTIONS = 6,
    CACHED_TEXELS = 128 * 128 /* A whole image no larger is likely to be in the cache. */
};

INLINE const ShaderData *hit_shader(const KernelScene *scene, const Hit *hit)
{
    return &scene->shaders[FETCH(scene, primitives, hit->primitive).material & MATERIAL_SHADER];
}

/* The primitive that a ray has hit, or else the world's density in its direction. */
INLINE void prefetch_ray_end(const KernelScene *scene, const Path *path, const Hit *hit)
{
    const uint levels = scene->params->world.levels;
    if (hit->primitive != NONE) {
        PREFETCH(&FETCH(scene, primitives, hit->primitive));
        if (hit_kind(scene, *hit) == PRIMITIVE_TRIANGLE) {
            prefetch_uv(scene, hit->object, hit->primitive);
        }
    } else if (levels && !(path->ray.flags & PATH_SKIP_MIS)) {
        const float2 place = clamp(sphere_to_square(path->ray.direction), 0.0f, BELOW_ONE) *
                             (float)(1U << (levels - 1));
        PREFETCH(&scene->world_map[world_cell_index(levels - 1, (uint)place.x, (uint)place.y)]);
    }
}

/* Of one level of an image that repeats. False if there was no need. */
INLINE bool prefetch_texture(const KernelScene *scene, TexelQueue *queue, TextureData level,
                             float2 uv)
{
    if (!is_paged(scene, level) && level.width * level.height <= CACHED_TEXELS) {
        return false;
    }
    TexelPair x = repeating_pair(uv.x, level.width);
    TexelPair y = repeating_pair(uv.y, level.height);
    if (is_paged(scene, level)) {
        level.offset = scene->tile_cache[enter_page(level, &x, &y)];
        level.width = tile_width(level.format) + 1;
    }
    texel_queue_add(queue, texel_quad(texel_word(scene, level, 0), level.width,
                                      texel_shift(level.format), x, y));
    return true;
}

INLINE bool prefetch_image_texture(const ShaderVm *vm, TexelQueue *queue, const ImageTextureOp *op)
{
    const float3 p = stack_load3(vm, op->vector);
    const bool box = op->projection == PROJECT_BOX;
    const float3 weights = box ? stack_load3(vm, op->box_weights) : vec3(1, 0, 0);
    bool asked = false;
    for (int face = 0; face < 3 && !op->tile_count; face++) {
        if (weights[face] != 0.0f) {
            asked = prefetch_texture(vm->scene, queue, image_level(vm, op, 0, face),
                                     projected_uv(p, box, face, weights[face]));
        }
    }
    return asked;
}

/* For the instruction that is to run next. False if it reads nothing that is worth waiting for. */
INLINE bool prefetch_instruction(const ShaderVm *vm, TexelQueue *queue, const uint *words)
{
    const uint opcode = *words & HEADER_OPCODE;
    if (opcode == OP_PLAIN_IMAGE) {
        const PlainImageOp *op = (const PlainImageOp *)words;
        return prefetch_texture(vm->scene, queue, plain_image_level(vm, op),
                                plain_image_uv(vm, op));
    }
    return opcode == OP_IMAGE_TEXTURE &&
           prefetch_image_texture(vm, queue, (const ImageTextureOp *)words);
}

/* After prefetch_ray_end: the vertices, and the images that the shader begins by reading through
 * the UV map, unless their level is yet to be chosen. */
INLINE void prefetch_surface(const KernelScene *scene, TexelQueue *queue, const Hit *hit)
{
    const Primitive *primitive = &FETCH(scene, primitives, hit->primitive);
    PREFETCH(&FETCH(scene, vertices, primitive->vertex[0]));
    if (hit_kind(scene, *hit) != PRIMITIVE_TRIANGLE) {
        return;
    }
    PREFETCH(&FETCH(scene, vertices, primitive->vertex[1]));
    PREFETCH(&FETCH(scene, vertices, primitive->vertex[2]));
    const ObjectData *object = &FETCH(scene, objects, hit->object);
    if (object->corner_normals != NONE) {
        PREFETCH(&FETCH(scene, attribute_values,
                        object->corner_normals + 3 * (hit->primitive - object->first_primitive)));
    }
    const ShaderData *shader = hit_shader(scene, hit);
    const uint *words = scene->programs + shader->surface;
    for (int i = 0; (shader->flags & SHADER_READS_IMAGES) && i < PREFETCHED_INSTRUCTIONS &&
                    (*words & HEADER_OPCODE) < OP_END;
         i++, words += *words >> HEADER_LENGTH_SHIFT) {
        const PlainImageOp *op = (const PlainImageOp *)words;
        if ((*words & HEADER_OPCODE) == OP_PLAIN_IMAGE && op->u == OPERAND_IMPLICIT &&
            op->spread_u < OPERAND_SLOT) {
            prefetch_texture(scene, queue, mip_level(scene, scene->textures[op->texture], 0),
                             triangle_uv(scene, hit->object, hit->primitive, hit->u, hit->v));
        }
    }
}

#endif
