/* The passes that describe the surfaces which the camera sees, and not their light. */
#ifndef CLEAVE_KERNEL_FILM_DATA_PASSES_H
#define CLEAVE_KERNEL_FILM_DATA_PASSES_H

#include "kernel/camera/project.h"
#include "kernel/closure/pass_values.h"
#include "kernel/film/accumulate.h"
#include "kernel/geometry/attribute.h"
#include "kernel/shader/normal_nodes.h"
#include "kernel/state/path.h"

/* Only one path writes these passes, so a sum can hold a float's own bits, and be replaced. */
MAYBE_INLINE void film_replace(const KernelScene *scene, uint pixel, uint pass, uint channel,
                               float value)
{
    if (film_has(scene, pass)) {
        film_pass(scene, pixel, pass)[channel] = (FilmSum)as_uint(value);
    }
}

INLINE float3 world_to_camera(const KernelScene *scene, float3 position)
{
    return affine_point(LOAD_AFFINE(scene->params->camera.to_camera), position);
}

INLINE float4 table_row(GLOBAL const uint *words)
{
    return vec4(as_float(words[0]), as_float(words[1]), as_float(words[2]), as_float(words[3]));
}

/* `maps` is an entry of the film's table of motions. */
INLINE float3 camera_space_at_motion_step(GLOBAL const uint *maps, uint moment, float3 position)
{
    GLOBAL const uint *map = maps + 12 * moment;
    return affine_point(affine_from_rows(table_row(map), table_row(map + 4), table_row(map + 8)),
                        position);
}

/* In pixels, with y up. A point at rest is tested for, since a fused multiply-add would leave the
 * rounding error of one projection as its motion. */
INLINE float2 raster_offset(const KernelScene *scene, float3 from, float3 to)
{
    const bool is_at_rest = from.x == to.x && from.y == to.y && from.z == to.z;
    const float2 offset = camera_space_to_window(scene, to) - camera_space_to_window(scene, from);
    return is_at_rest ? vec2(0, 0)
                      : offset * vec2(scene->params->camera.width, scene->params->camera.height);
}

INLINE void film_add_motion_term(GLOBAL FilmSum *sum, float pixels)
{
    const float bounded =
        is_finite(pixels) ? clamp(pixels, -(float)MOTION_LARGEST, (float)MOTION_LARGEST) : 0.0f;
    accumulate(sum, (FilmSum)(bounded * FILM_ONE) + ((FilmSum)1 << MOTION_COUNT_SHIFT));
}

INLINE void film_add_motion(const KernelScene *scene, uint pixel, const ShadePoint *point)
{
    CONSTANT const FilmParams *film = &scene->params->film;
    const uint entry = scene->programs[film->motions + point->object];
    float3 position = point->position;
    if (entry != scene->programs[film->motions + film->world]) {
        position = affine_point(object_to_local(scene, point->object, point->time), position);
    }
    GLOBAL const uint *maps = scene->programs + entry;
    const float3 now = camera_space_at_motion_step(maps, 1, position);
    const float3 start =
        position +
        attribute_read(scene, point, attribute_find(scene, point, ATTR_SHIFT_BEFORE)).xyz;
    const float3 end =
        position + attribute_read(scene, point, attribute_find(scene, point, ATTR_SHIFT_AFTER)).xyz;
    const float2 before = raster_offset(scene, now, camera_space_at_motion_step(maps, 0, start));
    const float2 after = raster_offset(scene, camera_space_at_motion_step(maps, 2, end), now);
    film_add_motion_term(film_pass(scene, pixel, PASS_MOTION), before.x);
    film_add_motion_term(film_pass(scene, pixel, PASS_MOTION) + 1, before.y);
    film_add_motion_term(film_pass(scene, pixel, PASS_MOTION) + 2, after.x);
    film_add_motion_term(film_pass(scene, pixel, PASS_MOTION) + 3, after.y);
}

/* What would be meaningless as a mean across an edge. All zeros stand for the world. */
INLINE void film_write_first_sample(const KernelScene *scene, uint pixel, float depth,
                                    float3 position, float object_index, float material_index)
{
    film_replace(scene, pixel, PASS_DEPTH, 0, depth);
    film_replace(scene, pixel, PASS_POSITION, 0, position.x);
    film_replace(scene, pixel, PASS_POSITION, 1, position.y);
    film_replace(scene, pixel, PASS_POSITION, 2, position.z);
    film_replace(scene, pixel, PASS_OBJECT_INDEX, 0, object_index);
    film_replace(scene, pixel, PASS_MATERIAL_INDEX, 0, material_index);
}

INLINE void film_write_first_surface(const KernelScene *scene, uint pixel, const ShadePoint *point)
{
    const float3 seen = world_to_camera(scene, point->position);
    const bool is_panorama = scene->params->camera.type == CAMERA_PANORAMA;
    film_write_first_sample(scene, pixel, is_panorama ? length(seen) : seen.z, point->position,
                            FETCH(scene, objects, point->object).pass_id,
                            scene->shaders[point->shader].pass_id);
}

/* The inverse of what a Normal Map node does. */
INLINE float3 baked_normal(const KernelScene *scene, const ShadePoint *point, float3 normal)
{
    const Affine to_world = object_to_world(scene, point->object, point->time);
    const float3 own = normalize_or(affine_normal(to_world, normal), normal);
    if (!scene->params->film.bakes_tangent_space) {
        return own;
    }
    const float4 tangent =
        attribute_read(scene, point, attribute_find(scene, point, ATTR_UV_TANGENT));
    const float3 up = basis_normal(scene, point);
    const Affine frame =
        affine_from_columns(tangent.xyz, cross(up, tangent.xyz) * tangent.w, up, splat3(0));
    return normalize_or(affine_direction(affine_inverse(frame), own), vec3(0, 0, 1));
}

/* For the first surface that is opaque enough. */
INLINE void film_add_surface(const KernelScene *scene, const Path *path, const ShadePoint *point,
                             const Closures *closures)
{
    if (film_has(scene, PASS_MOTION) &&
        path->sample - scene->params->film.first_sample < MOTION_SAMPLES) {
        film_add_motion(scene, path->pixel, point);
    }
    if (film_has(scene, PASS_NORMAL)) {
        float3 normal = closures_normal(scene, point, closures);
        if (HAS(scene, FEATURE_BAKE) && !scene->params->film.bakes_points) {
            normal = baked_normal(scene, point, normal);
        }
        film_add_vector(scene, path->pixel, PASS_NORMAL, normal);
    }
    if (film_has(scene, PASS_ROUGHNESS)) {
        film_add_number(scene, path->pixel, PASS_ROUGHNESS,
                        closures_roughness(scene, point, closures));
    }
    if (film_has(scene, PASS_UV) &&
        (point->kind != PRIMITIVE_TRIANGLE || FETCH(scene, objects, point->object).uv != NONE)) {
        const float2 uv = point_uv(scene, point);
        const bool has_map = point->kind == PRIMITIVE_TRIANGLE
                                 ? FETCH(scene, objects, point->object).uv != NONE
                                 : attribute_find(scene, point, ATTR_UV).id != NONE;
        film_add_vector(scene, path->pixel, PASS_UV, vec3(uv.x, uv.y, has_map));
    }
}

/* The film sums how clear the air is, so that a miss, which adds nothing, is all mist. */
INLINE void film_add_mist(const KernelScene *scene, uint pixel, float3 position, float coverage)
{
    CONSTANT const FilmParams *film = &scene->params->film;
    const float3 seen = world_to_camera(scene, position);
    const float far = scene->params->camera.type == CAMERA_ORTHOGRAPHIC ? seen.z : length(seen);
    const float depth = clamp((far - film->mist_start) * film->mist_scale, 1e-30f, 1.0f);
    const float mist = fast_exp(fast_log(depth) * film->mist_falloff);
    film_add_number(scene, pixel, PASS_MIST, (1.0f - mist) * coverage);
}

/* A name takes the first slot that is free or its own. With more names than slots, the latecomers
 * are dropped. Weights are rounded up or down at random, so that their mean is right. */
INLINE void film_add_cryptomatte(const KernelScene *scene, const Path *path,
                                 const ShadePoint *point, float coverage)
{
    const float random =
        bits_to_unit_float(hash_combine(point->pixel_seed + path->step, path->sample));
    const uint weight = (uint)(fmin(fmax(coverage, 0.0f), 16.0f) * MATTE_ONE + random * 0.999f);
    for (uint pass = PASS_MATTE_OBJECT; weight && pass <= PASS_MATTE_ASSET; pass++) {
        if (!film_has(scene, pass)) {
            continue;
        }
        const uint owner = pass == PASS_MATTE_MATERIAL ? point->shader : point->object;
        const uint id =
            scene->programs[scene->params->film.mattes[pass - PASS_MATTE_OBJECT] + owner];
        GLOBAL FilmSum *slots = film_pass(scene, path->pixel, pass);
        for (uint slot = 0; slot < MATTE_SLOTS && !accumulate_as(slots + slot, id, weight);) {
            slot++;
        }
    }
}

#endif
