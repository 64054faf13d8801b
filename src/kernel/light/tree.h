/* The light tree, which chooses a light by its estimated importance to a point.
 * Conty Estevez and Kulla 2018, "Importance Sampling of Many Lights with Adaptive Tree Splitting",
 * with a wider tree. */
#ifndef CLEAVE_KERNEL_LIGHT_TREE_H
#define CLEAVE_KERNEL_LIGHT_TREE_H

#include "kernel/math/warp.h"
#include "kernel/scene.h"

/* A point that lights are chosen for. */
typedef struct LightReceiver {
    float3 position;
    float3 normal;  /* Zero when light counts from every side. */
    float openness; /* How much of the world's light gets there. */
} LightReceiver;

typedef struct LightChoice {
    uint light;
    float probability; /* 0 when no light reaches the point. */
} LightChoice;

/* An angle as its cosine and sine, less another, but not below zero. */
INLINE float2 angle_subtract_clamped(float2 angle, float2 less)
{
    if (angle.x >= less.x) {
        return vec2(1, 0);
    }
    return vec2(angle.x * less.x + angle.y * less.y, angle.y * less.x - angle.x * less.y);
}

INLINE float2 angle_of(float cosine)
{
    return vec2(cosine, safe_sqrt(1.0f - square(cosine)));
}

/* Never quite zero, as bump can turn a lobe towards a light below the horizon. */
INLINE float incidence(LightReceiver receiver, float3 direction, float2 size)
{
    if (is_zero3(receiver.normal)) {
        return 1;
    }
    return fmax(angle_subtract_clamped(angle_of(dot(receiver.normal, direction)), size).x, 0.005f);
}

/* Roughly the irradiance; zero only where none of the node's lights can reach. */
MAYBE_INLINE float light_node_importance(GLOBAL const LightNode *node, LightReceiver receiver)
{
    if (node->flags & NODE_WORLD) {
        return node->power * receiver.openness;
    }
    if (node->flags & NODE_DISTANT) {
        return node->power * incidence(receiver, -LOAD3(node->axis), angle_of(node->cos_normals));
    }
    const float3 offset = LOAD3(node->center) - receiver.position;
    const float squared = dot(offset, offset);
    const float closeness =
        fast_divide(node->power, fmax(squared + 0.25f * square(node->radius), 1e-20f));
    if (squared <= square(node->radius)) {
        return closeness;
    }
    const float inverse = fast_rsqrt(squared);
    const float3 direction = offset * inverse;
    const float sine = node->radius * inverse;
    const float2 size = vec2(safe_sqrt(1.0f - square(sine)), sine);
    const float facing = -dot(LOAD3(node->axis), direction);
    const float2 off_axis = angle_of(node->flags & NODE_TWO_SIDED ? fabs(facing) : facing);
    const float emission =
        angle_subtract_clamped(angle_subtract_clamped(off_axis, angle_of(node->cos_normals)), size)
            .x;
    return emission < node->cos_emission
               ? 0.0f
               : closeness * emission * incidence(receiver, direction, size);
}

/* A child's weight, given the `total` of those before it. Where power is only a guess, half of the
 * choice ignores the estimates, so that a wrong guess starves no light: it is shared
 * evenly, or between meshes and the other lights goes to those. Emission that depends on the
 * type of ray differs between light samples and scattered rays, so these odds show in the image;
 * they are close to Cycles'. */
INLINE float child_weight(GLOBAL const LightNode *child, LightReceiver receiver, float total,
                          float even)
{
    const float weight = light_node_importance(child, receiver);
    if ((child->flags & NODE_GUESSED_MESHES) && child->parent == 0 && total > 0.0f) {
        return total * fast_divide(weight, 2.0f * total + weight);
    }
    return weight > 0.0f ? weight + even : 0.0f;
}

/* What each of a node's children gets besides its own importance. */
INLINE float even_weight(const KernelScene *scene, GLOBAL const LightNode *node,
                         LightReceiver receiver)
{
    float total = 0;
    for (uint i = 0; (node->flags & NODE_GUESSED) && i < node->children; i++) {
        total += light_node_importance(&scene->light_tree[node->first + i], receiver);
    }
    return fast_divide(total, node->children);
}

INLINE LightChoice choose_light(const KernelScene *scene, LightReceiver receiver, float random)
{
    LightChoice choice = {scene->params->lights.only, 1};
    if (scene->params->lights.count == 1) {
        return choice;
    }
    GLOBAL const LightNode *node = scene->light_tree;
    while (node->children && choice.probability > 0.0f) {
        GLOBAL const LightNode *first = &scene->light_tree[node->first];
        const uint children = node->children;
        const float even = even_weight(scene, node, receiver);
        float total = 0;
        float kept = 0;
        node = first;
        for (uint i = 0; i < children; i++) { /* A reservoir that reuses its one number. */
            const float weight = child_weight(first + i, receiver, total, even);
            if (weight > 0.0f && choose_second(total, weight, &random)) {
                node = first + i;
                kept = weight;
            }
            total += weight;
        }
        choice.probability *= safe_divide(kept, total);
    }
    choice.light = node->first;
    return choice;
}

/* The probability that choose_light gives `light`. */
MAYBE_INLINE float light_probability(const KernelScene *scene, LightReceiver receiver, uint light)
{
    if (scene->params->lights.count == 1) {
        return 1;
    }
    float probability = 1;
    for (uint at = scene->lights[light].node; at != 0; at = scene->light_tree[at].parent) {
        GLOBAL const LightNode *parent = &scene->light_tree[scene->light_tree[at].parent];
        const float even = even_weight(scene, parent, receiver);
        float total = 0;
        float own = 0;
        for (uint i = parent->first; i < parent->first + parent->children; i++) {
            const float weight = child_weight(&scene->light_tree[i], receiver, total, even);
            own = i == at ? weight : own;
            total += weight;
        }
        probability *= safe_divide(own, total);
    }
    return probability;
}

#endif
