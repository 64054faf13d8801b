/* Nodes that trace rays of their own. Where there is nothing to trace, `tracing` is false. */
#ifndef CLEAVE_KERNEL_SHADER_RAY_NODES_H
#define CLEAVE_KERNEL_SHADER_RAY_NODES_H

#include "kernel/bvh/trace.h"
#include "kernel/geometry/surface.h"
#include "kernel/math/sampler.h"
#include "kernel/math/warp.h"
#include "kernel/shader/machine.h"

/* A node's rays take consecutive points of one sequence, so they are stratified together. */
INLINE float2 node_random(const Machine *m, int index, int count)
{
    const ShadePoint *p = &m->point;
    const uint set = (p->bounces.total + p->bounces.transparent) * SETS_A_STEP + SET_SHADER;
    return sample_set(m->scene, p->pixel_seed, p->sample * (uint)count + (uint)index, set).xy;
}

REPEATED void run_ambient_occlusion(Machine *m, GLOBAL const AmbientOcclusionOp *op, bool tracing)
{
    const float3 color = get3(m, op->color);
    /* A distance that is simply zero stands for the integrator's. */
    const float reach =
        op->distance ? get(m, op->distance) : m->scene->params->integrator.ao_distance;
    const float3 normal = unit_or(get_normal(m, op->normal), m->point.normal);
    const Frame frame = frame_around(normal * (op->inside ? -1.0f : 1.0f));
    float open = 1;
    for (int i = 0; tracing && reach > 0.0f && i < op->samples; i++) {
        const float3 upward = warp_cosine_hemisphere(node_random(m, i, op->samples));
        Ray ray = ray_leaving(&m->point, frame_to_world(frame, upward), RAY_SHADOW);
        ray.t_max = fmin(reach, RAY_UNLIMITED);
        ray.only_object = op->only_local ? m->point.object : NONE;
        open -= trace_shadow(m->scene, &ray).primitive != NONE ? 1.0f / (float)op->samples : 0.0f;
    }
    put3(m, op->out_color, color * saturate(open));
    put(m, op->out_ao, saturate(open));
}

/* The radius, from 0 to 1, that holds `share` of a disc whose density is (1 - radius)^3. */
INLINE float bevel_radius(float share)
{
    float radius = 0.5f;
    float step = 0.25f;
    for (int i = 0; i < 12; i++) {
        const float outside = square(square(1.0f - radius)) * (1.0f + 4.0f * radius);
        radius += 1.0f - outside < share ? step : -step;
        step *= 0.5f;
    }
    return radius;
}

/* The weighted normals of the object's surfaces along one probe. Probes run along each of three
 * axes, half of them along the normal: King et al. 2013, "BSSRDF Importance Sampling". */
INLINE float3 bevel_probe(const Machine *m, float radius, float2 random)
{
    enum { MOST_HITS = 4 };
    const Frame frame = frame_around(m->point.true_normal);
    const int axis = random.x < 0.5f ? 2 : random.x < 0.75f ? 0 : 1;
    const float3 along = vec3(axis == 0, axis == 1, axis == 2);
    const float3 chances = vec3(0.25f, 0.25f, 0.5f);
    const float angle = TWO_PI_F * fraction(random.x / dot(chances, along));
    const float out = bevel_radius(random.y);
    const float height = safe_sqrt(1.0f - out * out);
    const float3 start =
        (along.zxy * fast_cos(angle) + along.yzx * fast_sin(angle)) * out + along * height;
    Ray ray = ray_from(m->point.position + frame_to_world(frame, start) * radius,
                       -frame_to_world(frame, along), 2.0f * height * radius, RAY_VISIBILITY,
                       m->point.time);
    ray.only_object = m->point.object;
    float3 sum = splat3(0);
    for (int i = 0; i < MOST_HITS; i++) {
        const Hit hit = trace_closest(m->scene, &ray);
        if (hit.primitive == NONE) {
            break;
        }
        ShadePoint found = point_on_primitive(m->scene, &ray, hit);
        place_on_triangle(m->scene, &found);
        const float3 densities = chances * fabs(frame_to_local(frame, found.true_normal));
        const float apart = fast_sqrt(length_squared(found.position - m->point.position)) / radius;
        const float falloff = fmax(1.0f - apart, 0.0f) / (1.0f - out);
        sum += found.normal *
               (falloff * falloff * falloff * dot(densities, along) / length_squared(densities));
        ray_pass(&ray, hit);
    }
    return sum;
}

REPEATED void run_bevel(Machine *m, GLOBAL const BevelOp *op, bool tracing)
{
    const float radius = get(m, op->radius);
    const bool probing =
        tracing && radius > 0.0f && radius < RAY_UNLIMITED && m->point.kind == PRIMITIVE_TRIANGLE;
    float3 sum = splat3(0);
    for (int i = 0; probing && i < op->samples; i++) {
        sum += bevel_probe(m, radius, node_random(m, i, op->samples));
    }
    const float3 rounded = unit_or(sum * (m->point.backfacing ? -1.0f : 1.0f), m->point.normal);
    put3(m, op->out_bevel, unit_or(get_normal(m, op->normal) + rounded - m->point.normal, rounded));
}

/* Distances are in lengths of the direction. */
REPEATED void run_raycast(Machine *m, GLOBAL const RaycastOp *op, bool tracing)
{
    const float3 origin = get3(m, op->position);
    const float3 direction = get_normal(m, op->direction);
    const float stride = sqrt(length_squared(direction));
    const float reach = get(m, op->length);
    Ray ray = ray_leaving(&m->point, unit_or_zero(direction), RAY_VISIBILITY & ~RAY_TRANSMIT);
    /* A bump moves the origin within the point's plane, which must still be missed. */
    const float3 away = origin - m->point.position;
    if (length_squared(away) > square(m->point.footprint) ||
        fabs(dot(away, m->point.true_normal)) > m->point.clearance) {
        ray = ray_from(origin, ray.direction, 0, ray.flags, ray.time);
    } else {
        ray.origin += away;
    }
    ray.t_max = fmin(reach * stride, RAY_UNLIMITED);
    ray.only_object = op->only_local ? m->point.object : NONE;
    Hit hit = hit_nothing(0);
    if (tracing && ray.t_max > 0.0f && is_finite(sum3(origin + ray.direction))) {
        hit = trace_closest(m->scene, &ray);
    }
    const bool found = hit.primitive != NONE;
    float3 position = splat3(0);
    float3 normal = splat3(0);
    if (found) {
        position = origin + ray.direction * hit.t;
        normal = point_from_hit(m->scene, &ray, hit).normal;
    }
    put(m, op->out_is_hit, (float)found);
    put(m, op->out_is_self_hit, (float)(found && hit.object == m->point.object));
    put(m, op->out_hit_distance, found ? hit.t / stride : reach);
    put3(m, op->out_hit_position, position);
    put3(m, op->out_hit_normal, normal);
}

#endif
