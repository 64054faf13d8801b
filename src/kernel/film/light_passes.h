/* Sorting light into passes: by how the path first scattered, and by the group of its source. */
#ifndef CLEAVE_KERNEL_FILM_LIGHT_PASSES_H
#define CLEAVE_KERNEL_FILM_LIGHT_PASSES_H

#include "kernel/film/accumulate.h"
#include "kernel/state/path.h"

/* Each channel of a PassState holds two weights of its first scattering: diffuse in the low half,
 * and diffuse plus glossy in the high half. The rest is transmission. */
enum { PASS_WEIGHT_ONE = 0xffff };

INLINE uint pack_pass_weights(float diffuse, float glossy, float all)
{
    if (!(all > 0.0f)) { /* Subsurface scattering has no value yet, and counts as diffuse. */
        return PASS_WEIGHT_ONE | (uint)PASS_WEIGHT_ONE << 16;
    }
    const uint low = (uint)(saturate(diffuse / all) * PASS_WEIGHT_ONE + 0.5f);
    const uint high = (uint)(saturate((diffuse + glossy) / all) * PASS_WEIGHT_ONE + 0.5f);
    return low | high << 16;
}

/* For a path or its shadow ray that leaves a surface by a BSDF of these values. */
INLINE void pass_state_set_weights(const KernelScene *scene, Path *path, float3 diffuse,
                                   float3 glossy, float3 all)
{
    if (HAS(scene, FEATURE_LIGHT_PASSES) && path->bounces.total == 0) {
        path->pass_state.red = pack_pass_weights(diffuse.x, glossy.x, all.x);
        path->pass_state.green = pack_pass_weights(diffuse.y, glossy.y, all.y);
        path->pass_state.blue = pack_pass_weights(diffuse.z, glossy.z, all.z);
    }
    if (HAS(scene, FEATURE_PASS_STATE) && path->bounces.total == 0) {
        path->pass_state.flags |= PASS_STATE_BY_SURFACE;
    }
}

INLINE float3 pass_state_weight(PassState pass_state, uint shift)
{
    return vec3(pass_state.red >> shift & PASS_WEIGHT_ONE,
                pass_state.green >> shift & PASS_WEIGHT_ONE,
                pass_state.blue >> shift & PASS_WEIGHT_ONE);
}

/* Each indirect pass follows its direct one. */
INLINE void film_add_scattered(const KernelScene *scene, const Path *path, float3 light,
                               bool indirect)
{
    if (!(path->pass_state.flags & PASS_STATE_BY_SURFACE)) {
        film_add_vector(scene, path->pixel, PASS_VOLUME_DIRECT + indirect, light);
        return;
    }
    const float3 part = light * (1.0f / PASS_WEIGHT_ONE);
    const float3 low = pass_state_weight(path->pass_state, 0);
    const float3 high = pass_state_weight(path->pass_state, 16);
    film_add_vector(scene, path->pixel, PASS_DIFFUSE_DIRECT + indirect, part * low);
    film_add_vector(scene, path->pixel, PASS_GLOSSY_DIRECT + indirect, part * (high - low));
    film_add_vector(scene, path->pixel, PASS_TRANSMISSION_DIRECT + indirect,
                    part * ((float)PASS_WEIGHT_ONE - high));
}

/* Finite light from the object `source`, or NONE, that has scattered `bounces` times. */
INLINE void film_add_light_passes(const KernelScene *scene, const Path *path, float3 light,
                                  uint source, uint bounces)
{
    if (bounces) {
        film_add_scattered(scene, path, light, bounces > 1);
    } else {
        const bool is_world = source == scene->params->film.world;
        film_add_vector(scene, path->pixel, is_world ? PASS_ENVIRONMENT : PASS_EMISSION, light);
    }
    if (HAS(scene, FEATURE_VOLUME)) {
        const uint flags = path->pass_state.flags;
        if (bounces && !(flags & PASS_STATE_BY_SURFACE)) {
            film_add_vector(scene, path->pixel, PASS_VOLUME_SCATTER, light);
        } else if ((flags & PASS_STATE_THROUGH_VOLUME) || in_volume(scene, path->volumes)) {
            film_add_vector(scene, path->pixel, PASS_VOLUME_TRANSMIT, light);
        }
    }
    if (film_has(scene, PASS_LIGHT_GROUPS) && source != NONE) {
        const uint group = FETCH(scene, objects, source).light_group;
        if (group != NONE) {
            film_add3(film_pass(scene, path->pixel, PASS_LIGHT_GROUPS) + 3 * group, light);
        }
    }
}

#endif
