/* Chooses a light by its estimated importance to a point: a distant one from a list, or another by
 * descending a tree. Conty Estevez and Kulla 2018, "Importance Sampling of Many Lights with
 * Adaptive Tree Splitting", with a wider tree. */
#ifndef CLEAVE_KERNEL_LIGHT_TREE_H
#define CLEAVE_KERNEL_LIGHT_TREE_H

#include "kernel/light/importance.h"
#include "kernel/math/warp.h"

typedef struct LightChoice {
    uint light;
    float probability; /* 0 when no light reaches the point. */
} LightChoice;

INLINE float sum4(float4 v)
{
    return v.x + v.y + v.z + v.w;
}

INLINE float lane_of(float4 v, uint lane)
{
#if IS_NATIVE
    return v[lane]; /* A CPU would branch, and mostly guess wrong. */
#else
    return lane & 2 ? (lane & 1 ? v.w : v.z) : (lane & 1 ? v.y : v.x);
#endif
}

/* Where power is only a guess, half of the choice ignores the estimates, so that a wrong guess
 * starves no light. That leaves the sum as it was. */
INLINE float4 child_weights(const KernelScene *scene, uint link, const LightReceiver *receiver)
{
    if (!HAS(scene, FEATURE_LAMPS | FEATURE_MESH_LIGHTS)) {
        return (float4)0.0f;
    }
    const float4 weights =
        cluster_importances(scene, &FETCH(scene, light_tree, link & LINK_INDEX), receiver);
    if (link & LINK_GUESSED) {
        const float4 used = select((float4)0.0f, (float4)1.0f, weights > 0.0f);
        return 0.5f * (weights + used * fast_divide(sum4(weights), fmax(sum4(used), 1.0f)));
    }
    return weights;
}

/* The suns and the world come first among the lights. */
INLINE uint distant_light_count(const KernelScene *scene)
{
    return 1 + (HAS(scene, FEATURE_SUN_LIGHTS) ? scene->params->lights.sun_count : 0);
}

INLINE float distant_total(const KernelScene *scene, const LightReceiver *receiver)
{
    float total = 0;
    for (uint i = 0; i < distant_light_count(scene); i++) {
        total += distant_importance(&FETCH(scene, lights, i), receiver);
    }
    return total;
}

/* The probabilities of descending the tree and of taking a distant light. */
INLINE float2 local_or_distant(const KernelScene *scene, float local_sum, float distant_sum)
{
    const float2 odds = vec2(local_sum, distant_sum) / fmax(local_sum + distant_sum, FLT_MIN);
    if ((scene->params->lights.root & LINK_GUESSED) && local_sum > 0.0f && distant_sum > 0.0f) {
        return 0.25f + 0.5f * odds;
    }
    return odds;
}

INLINE LightChoice choose_distant_light(const KernelScene *scene, const LightReceiver *receiver,
                                        float total, float random)
{
    LightChoice choice = {0, 0};
    float left = random * total;
    for (uint i = 0; i < distant_light_count(scene) && left >= 0.0f; i++) {
        const float weight = distant_importance(&FETCH(scene, lights, i), receiver);
        if (weight > 0.0f) {
            choice.light = i;
            choice.probability = weight / total;
        }
        left -= weight;
    }
    return choice;
}

/* Every light but perhaps the world is sampled. */
INLINE LightChoice choose_any_light(const KernelScene *scene, float random)
{
    const uint count = scene->params->lights.count;
    const uint world = distant_light_count(scene) - 1;
    const uint index = min((uint)(random * (float)count), count - 1);
    const LightChoice choice = {index + (index >= world && !scene->params->world.levels),
                                1.0f / (float)count};
    return choice;
}

/* Which child comes next is known only after a long chain of arithmetic. */
INLINE void prefetch_children(const KernelScene *scene, uint link)
{
    for (uint i = 0; IS_NATIVE && HAS(scene, FEATURE_MANY_LIGHTS) && i < LIGHT_TREE_WIDTH; i++) {
        const uint child = FETCH(scene, light_tree, link & LINK_INDEX).link[i];
        GLOBAL const char *start =
            child & LINK_LIGHT ? (GLOBAL const char *)&FETCH(scene, lights, child & LINK_INDEX)
                               : (GLOBAL const char *)&FETCH(scene, light_tree, child & LINK_INDEX);
        PREFETCH(start);
        PREFETCH(start + sizeof(LightNode) - 1);
    }
}

/* Picks a lane by its weight, and stretches `random` back over [0, 1). */
INLINE uint choose_lane(float4 weights, float *random)
{
    const float two = weights.x + weights.y;
    const float4 starts = vec4(0, weights.x, two, two + weights.z);
    const float target = *random * sum4(weights);
    const uint lane = (target >= starts.y) + (target >= starts.z) + (target >= starts.w);
    *random = fmin(fast_divide(target - lane_of(starts, lane), lane_of(weights, lane)), BELOW_ONE);
    return lane;
}

INLINE LightChoice choose_light(const KernelScene *scene, LightReceiver receiver, float random)
{
    LightChoice choice = {scene->params->lights.only, 1};
    if (scene->params->lights.count == 1) {
        return choice;
    }
    if (receiver.takes_any) {
        return choose_any_light(scene, random);
    }
    uint link = scene->params->lights.root;
#pragma nounroll
    while (!(link & LINK_LIGHT) && choice.probability > 0.0f) {
        prefetch_children(scene, link);
        receiver_conceal(&receiver);
        const float4 weights = child_weights(scene, link, &receiver);
        if ((link & LINK_INDEX) == 0) {
            const float distant = distant_total(scene, &receiver);
            const float2 odds = local_or_distant(scene, sum4(weights), distant);
            if (choose_second(odds.x, odds.y, &random) || !(odds.x > 0.0f)) {
                choice = choose_distant_light(scene, &receiver, distant, random);
                choice.probability *= odds.y;
                return choice;
            }
            choice.probability = odds.x;
        }
        const uint lane = choose_lane(weights, &random);
        choice.probability *= safe_divide(lane_of(weights, lane), sum4(weights));
        link = FETCH(scene, light_tree, link & LINK_INDEX).link[lane];
    }
    choice.light = link & LINK_INDEX;
    return choice;
}

/* The probability that choose_light gives `light`. */
MAYBE_INLINE float light_probability(const KernelScene *scene, LightReceiver receiver, uint light)
{
    if (scene->params->lights.count == 1 || receiver.takes_any) {
        return 1.0f / (float)scene->params->lights.count;
    }
    float probability = 1;
    uint link = scene->params->lights.root;
#pragma nounroll
    for (uint trail = FETCH(scene, lights, light).trail; !(link & LINK_LIGHT); trail >>= 2) {
        receiver_conceal(&receiver);
        const float4 weights = child_weights(scene, link, &receiver);
        if ((link & LINK_INDEX) == 0) {
            const float distant = distant_total(scene, &receiver);
            const float2 odds = local_or_distant(scene, sum4(weights), distant);
            if (light < distant_light_count(scene)) {
                return odds.y *
                       safe_divide(distant_importance(&FETCH(scene, lights, light), &receiver),
                                   distant);
            }
            probability = odds.x;
        }
        probability *= safe_divide(lane_of(weights, trail & 3), sum4(weights));
        link = FETCH(scene, light_tree, link & LINK_INDEX).link[trail & 3];
    }
    return probability;
}

#endif
