/* Estimates of what clusters of lights give to a point, four at a time. They are never zero, so
 * the clusters need not be bounded strictly. */
#ifndef CLEAVE_KERNEL_LIGHT_IMPORTANCE_H
#define CLEAVE_KERNEL_LIGHT_IMPORTANCE_H

#include "kernel/math/vector.h"
#include "kernel/scene.h"

/* Bump can turn a lobe towards a light below the horizon. */
#define MIN_INCIDENCE 0.005f

/* A GGX reflection, in a frame whose x leans towards the viewer. */
typedef struct Gloss {
    Frame frame;
    float sine, cosine; /* Of the viewer's angle to the normal. */
    float alpha_squared;
    float share; /* Of the point's albedo; the rest counts as diffuse. */
} Gloss;

/* A point that lights are chosen for. */
typedef struct LightReceiver {
    float3 position;
    float3 normal;  /* Zero when light counts from every side. */
    float openness; /* How much of the world's light gets there. */
    Gloss gloss;
    bool takes_any; /* All lights are equally likely, since it tries each. */
} LightReceiver;

/* For each level of a tree, or its values would be spread over four lanes beforehand. */
INLINE void receiver_conceal(LightReceiver *receiver)
{
    if (CONCEALS_VALUES) {
        Gloss *gloss = &receiver->gloss;
        receiver->position = concealed3(receiver->position);
        receiver->normal = concealed3(receiver->normal);
        gloss->frame.x = concealed3(gloss->frame.x);
        gloss->frame.y = concealed3(gloss->frame.y);
        gloss->frame.z = concealed3(gloss->frame.z);
        gloss->sine = concealed(gloss->sine);
        gloss->cosine = concealed(gloss->cosine);
        gloss->alpha_squared = concealed(gloss->alpha_squared);
        gloss->share = concealed(gloss->share);
    }
}

/* Four directions. */
typedef struct Directions {
    float4 x, y, z;
} Directions;

#define LOAD_LANES(type, lanes) (*(GLOBAL const type *)(lanes))

INLINE float4 fast_rsqrt4(float4 v)
{
    return vec4(fast_rsqrt(v.x), fast_rsqrt(v.y), fast_rsqrt(v.z), fast_rsqrt(v.w));
}

INLINE float4 fast_divide4(float4 a, float4 b)
{
    return vec4(fast_divide(a.x, b.x), fast_divide(a.y, b.y), fast_divide(a.z, b.z),
                fast_divide(a.w, b.w));
}

INLINE float4 high_halves(uint4 words)
{
    return as_float4(words & 0xffff0000U);
}

INLINE float4 low_halves(uint4 words)
{
    return as_float4(words << 16);
}

INLINE float4 directions_dot(Directions directions, float3 v)
{
    return directions.x * v.x + directions.y * v.y + directions.z * v.z;
}

/* Pi times the lobe's value, for lights whose directions have the variance `blur`. That widens the
 * distribution of half vectors, and at grazing angles far more across the plane of incidence than
 * along it. After Tokuyoshi et al. 2024, "Hierarchical Light Sampling with Accurate Spherical
 * Gaussian Lighting", but with GGX's long tail. */
INLINE float4 gloss_response(const Gloss *gloss, Directions towards, float4 blur)
{
    const float4 x = directions_dot(towards, gloss->frame.x) + gloss->sine;
    const float4 y = directions_dot(towards, gloss->frame.y);
    const float4 z = fmax(directions_dot(towards, gloss->frame.z), (float4)0.0f) + gloss->cosine;
    const float4 own = z * z * gloss->alpha_squared;
    const float4 along = fast_rsqrt4(own + blur * (square(gloss->cosine) + blur));
    const float4 across = fast_rsqrt4(own + blur);
    const float4 u = x * along;
    const float4 v = y * across;
    const float4 tail = fast_divide4(x * x + y * y + z * z, z * (1.0f + u * u + v * v));
    return tail * tail * along * across * fast_divide(0.25f, gloss->cosine);
}

/* The radiant intensities of a node's clusters, which lie `towards` at 1 / `nearness`. */
INLINE float4 cluster_intensities(GLOBAL const LightNode *node, Directions towards, float4 nearness)
{
    const uint4 axis_x_y = LOAD_LANES(uint4, node->axis_x_y);
    const uint4 radius_axis_z = LOAD_LANES(uint4, node->radius_axis_z);
    const uint4 slope_blur = LOAD_LANES(uint4, node->slope_blur);
    const uint4 omni_lobe = LOAD_LANES(uint4, node->omni_lobe);
    const float4 facing = -(towards.x * high_halves(axis_x_y) + towards.y * low_halves(axis_x_y) +
                            towards.z * low_halves(radius_axis_z));
    const float4 cosine = as_float4(as_uint4(facing) & ~(radius_axis_z & 0x80000000U));
    const float4 profile =
        1.0f + high_halves(slope_blur) * (cosine + low_halves(slope_blur) * nearness - 1.0f);
    return high_halves(omni_lobe) + low_halves(omni_lobe) * clamp(profile, 0.0f, 1.0f);
}

/* About the irradiance from each of a node's clusters, or its like for a glossy point. */
INLINE float4 cluster_importances(const KernelScene *scene, GLOBAL const LightNode *node,
                                  const LightReceiver *receiver)
{
    const float4 x = LOAD_LANES(float4, node->x) - receiver->position.x;
    const float4 y = LOAD_LANES(float4, node->y) - receiver->position.y;
    const float4 z = LOAD_LANES(float4, node->z) - receiver->position.z;
    const float4 radius = fabs(high_halves(LOAD_LANES(uint4, node->radius_axis_z)));
    const float4 squared = x * x + y * y + z * z + 1e-10f;
    const float4 nearness = fast_rsqrt4(squared);
    const Directions towards = {x * nearness, y * nearness, z * nearness};
    const float4 falloff = fast_divide4((float4)1.0f, squared + 0.5f * radius * radius);
    const float4 size = radius * nearness;
    const float4 height = directions_dot(towards, receiver->normal) + size +
                          (is_zero3(receiver->normal) ? 1.0f : 0.0f);
    float4 response = clamp(height, MIN_INCIDENCE, 1.0f);
    if (HAS(scene, FEATURE_MANY_LIGHTS) && receiver->gloss.share > 0.0f) {
        const float4 glossy =
            gloss_response(&receiver->gloss, towards, fmin(0.2f * size * size, (float4)0.3f));
        response += (glossy - response) * receiver->gloss.share;
    }
    return cluster_intensities(node, towards, nearness) * falloff * response;
}

/* The same for a sun or the world. */
INLINE float distant_importance(GLOBAL const LightData *light, const LightReceiver *receiver)
{
    if (light->type == LIGHT_BACKGROUND) {
        return light->irradiance * receiver->openness;
    }
    const float height =
        fast_sqrt(2.0f * light->size[0]) - dot(receiver->normal, LOAD3(light->direction));
    return light->irradiance *
           (is_zero3(receiver->normal) ? 1.0f : clamp(height, MIN_INCIDENCE, 1.0f));
}

#endif
