/* Emissive meshes that many objects share. The light tree chooses an instance, and then a tree in
 * the mesh's own space, whose leaves are primitives, chooses one of its triangles. */
#ifndef CLEAVE_KERNEL_LIGHT_INSTANCE_H
#define CLEAVE_KERNEL_LIGHT_INSTANCE_H

#include "kernel/light/tree.h"
#include "kernel/math/affine.h"

typedef struct TriangleChoice {
    uint primitive;
    float probability;
} TriangleChoice;

/* The light that a triangle belongs to, or NONE. */
typedef struct TriangleLight {
    uint light;
    uint trail; /* In an instance's tree. */
} TriangleLight;

INLINE bool light_is_instance(const KernelScene *scene, GLOBAL const LightData *light)
{
    return HAS(scene, FEATURE_LIGHT_INSTANCES) && (light->flags & LIGHT_INSTANCE);
}

/* The object must have lights. */
INLINE TriangleLight light_of_triangle(const KernelScene *scene, GLOBAL const ObjectData *object,
                                       uint primitive)
{
    GLOBAL const uint *words = scene->light_of_primitive + (object->lights & ~LIGHTS_INSTANCED);
    const uint index = primitive - object->first_primitive;
    if (HAS(scene, FEATURE_LIGHT_INSTANCES) && (object->lights & LIGHTS_INSTANCED)) {
        GLOBAL const uint *entry = scene->light_of_primitive + (words[1] + 2 * index);
        const TriangleLight shared = {entry[0] == NONE ? NONE : words[0] + entry[0], entry[1]};
        return shared;
    }
    const TriangleLight own = {words[index], 0};
    return own;
}

/* Uneven scale and motion make this inexact, which only costs noise. */
INLINE LightReceiver receiver_in_instance(const KernelScene *scene, GLOBAL const LightData *light,
                                          const LightReceiver *receiver)
{
    const Affine to_mesh = LOAD_AFFINE(FETCH(scene, objects, light->object).to_object);
    const LightReceiver moved = {
        .position = affine_point(to_mesh, receiver->position),
        .normal = normalize_or_zero(affine_direction(to_mesh, receiver->normal))};
    return moved;
}

INLINE TriangleChoice choose_triangle(const KernelScene *scene, GLOBAL const LightData *light,
                                      const LightReceiver *receiver, float random)
{
    LightReceiver moved = receiver_in_instance(scene, light, receiver);
    float probability = 1;
    uint link = light->primitive;
#pragma nounroll
    while (!(link & LINK_LIGHT) && probability > 0.0f) {
        receiver_conceal(&moved);
        const float4 weights = cluster_importances(scene, &FETCH(scene, light_tree, link), &moved);
        const uint lane = choose_lane(weights, &random);
        probability *= safe_divide(lane_of(weights, lane), sum4(weights));
        link = FETCH(scene, light_tree, link).link[lane];
    }
    const TriangleChoice choice = {
        FETCH(scene, objects, light->object).first_primitive + (link & LINK_INDEX), probability};
    return choice;
}

/* The probability that choose_triangle follows `trail`. */
INLINE float triangle_probability(const KernelScene *scene, GLOBAL const LightData *light,
                                  const LightReceiver *receiver, uint trail)
{
    LightReceiver moved = receiver_in_instance(scene, light, receiver);
    float probability = 1;
#pragma nounroll
    for (uint link = light->primitive; !(link & LINK_LIGHT); trail >>= 2) {
        receiver_conceal(&moved);
        const float4 weights = cluster_importances(scene, &FETCH(scene, light_tree, link), &moved);
        probability *= safe_divide(lane_of(weights, trail & 3), sum4(weights));
        link = FETCH(scene, light_tree, link).link[trail & 3];
    }
    return probability;
}

#endif
