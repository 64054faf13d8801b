/* Nodes that trace rays of their own. Where there is nothing to trace, `tracing` is false. */
#ifndef CLEAVE_KERNEL_SHADER_RAY_NODES_H
#define CLEAVE_KERNEL_SHADER_RAY_NODES_H

#include "kernel/bvh/trace.h"
#include "kernel/geometry/attribute.h"
#include "kernel/geometry/surface.h"
#include "kernel/math/sampler.h"
#include "kernel/math/warp.h"
#include "kernel/shader/vm.h"

/* A node's rays take consecutive points of one sequence, so they are stratified together. */
INLINE float2 node_random(const ShaderVm *vm, int index, int count)
{
    const ShadePoint *p = &vm->point;
    const uint set = (p->bounces.total + p->bounces.transparent) * SETS_PER_STEP + SET_SHADER;
    return sobol_sample_set(vm->scene, p->pixel_seed, p->sample * (uint)count + (uint)index, set)
        .xy;
}

MAYBE_INLINE void run_ambient_occlusion(ShaderVm *vm, GLOBAL const AmbientOcclusionOp *op,
                                        bool tracing)
{
    const float3 color = stack_load3(vm, op->color);
    /* A distance that is simply zero stands for the integrator's. */
    const float reach =
        op->distance ? stack_load(vm, op->distance) : vm->scene->params->integrator.ao_distance;
    const float3 normal = normalize_or(stack_load_normal(vm, op->normal), vm->point.normal);
    const Frame frame = frame_around(normal * (op->inside ? -1.0f : 1.0f));
    float open = 1;
    for (int i = 0; tracing && reach > 0.0f && i < op->samples; i++) {
        const float3 upward = warp_cosine_hemisphere(node_random(vm, i, op->samples));
        Ray ray = spawn_ray(&vm->point, frame_to_world(frame, upward), RAY_SHADOW);
        ray.t_max = fmin(reach, RAY_UNLIMITED);
        ray.only_object = op->only_local ? vm->point.object : NONE;
        open -= trace_shadow(vm->scene, &ray).primitive != NONE ? 1.0f / (float)op->samples : 0.0f;
    }
    stack_store3(vm, op->out_color, color * saturate(open));
    stack_store(vm, op->out_ao, saturate(open));
}

/* As in Cycles, a path that has scattered more widely than this sees no bevel. */
#define BEVEL_MIN_PDF 8.0f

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
INLINE float3 bevel_probe(const ShaderVm *vm, float radius, float2 random)
{
    enum { MAX_HITS = 4 };
    const Frame frame = frame_around(vm->point.geometric_normal);
    const int axis = random.x < 0.5f ? 2 : random.x < 0.75f ? 0 : 1;
    const float3 along = vec3(axis == 0, axis == 1, axis == 2);
    const float3 axis_probabilities = vec3(0.25f, 0.25f, 0.5f);
    const float angle = TWO_PI_F * fraction(random.x / dot(axis_probabilities, along));
    const float out = bevel_radius(random.y);
    const float height = safe_sqrt(1.0f - out * out);
    const float3 start =
        (along.zxy * fast_cos(angle) + along.yzx * fast_sin(angle)) * out + along * height;
    Ray ray = ray_from(vm->point.position + frame_to_world(frame, start) * radius,
                       -frame_to_world(frame, along), 2.0f * height * radius, RAY_VISIBILITY,
                       vm->point.time);
    ray.only_object = vm->point.object;
    float3 sum = splat3(0);
    Hit hits[MAX_HITS];
    const uint count = trace_all(vm->scene, &ray, hits, MAX_HITS);
    for (uint i = 0; i < count; i++) {
        ShadePoint found = point_on_primitive(vm->scene, &ray, hits[i]);
        const float apart = fast_sqrt(length_squared(found.position - vm->point.position)) / radius;
        point_setup_triangle(vm->scene, &found);
        const float3 pdfs =
            axis_probabilities * fabs(frame_to_local(frame, found.geometric_normal));
        const float falloff = fmax(1.0f - apart, 0.0f) / (1.0f - out);
        sum +=
            found.normal * (falloff * falloff * falloff * dot(pdfs, along) / length_squared(pdfs));
    }
    return sum;
}

MAYBE_INLINE void run_bevel(ShaderVm *vm, GLOBAL const BevelOp *op, bool tracing)
{
    const float radius = stack_load(vm, op->radius);
    const bool probing = vm->point.min_pdf >= BEVEL_MIN_PDF && tracing && radius > 0.0f &&
                         radius < RAY_UNLIMITED && vm->point.kind == PRIMITIVE_TRIANGLE;
    float3 sum = splat3(0);
    for (int i = 0; probing && i < op->samples; i++) {
        sum += bevel_probe(vm, radius, node_random(vm, i, op->samples));
    }
    const float3 rounded =
        normalize_or(sum * (vm->point.backfacing ? -1.0f : 1.0f), vm->point.normal);
    stack_store3(
        vm, op->out_bevel,
        normalize_or(stack_load_normal(vm, op->normal) + rounded - vm->point.normal, rounded));
}

INLINE Ray raycast_ray(const ShaderVm *vm, float3 origin, float3 direction, float reach,
                       bool only_local)
{
    Ray ray = spawn_ray(&vm->point, normalize_or_zero(direction), RAY_VISIBILITY & ~RAY_TRANSMIT);
    /* A bump moves the origin within the point's plane, which must still be missed. */
    const float3 away = origin - vm->point.position;
    if (length_squared(away) > square(vm->point.footprint) ||
        fabs(dot(away, vm->point.geometric_normal)) > vm->point.clearance) {
        ray = ray_from(origin, ray.direction, 0, ray.flags, ray.time);
    } else {
        ray.origin += away;
    }
    ray.t_max = fmin(reach * sqrt(length_squared(direction)), RAY_UNLIMITED);
    ray.only_object = only_local ? vm->point.object : NONE;
    return ray;
}

INLINE Hit raycast_hit(const ShaderVm *vm, const Ray *ray, bool tracing)
{
    if (tracing && ray->t_max > 0.0f && is_finite(sum3(ray->origin + ray->direction))) {
        return trace_closest(vm->scene, ray);
    }
    return hit_miss(0);
}

/* Distances are in lengths of the direction. */
MAYBE_INLINE void run_raycast(ShaderVm *vm, GLOBAL const RaycastOp *op, bool tracing)
{
    const float3 origin = stack_load3(vm, op->position);
    const float3 direction = stack_load_normal(vm, op->direction);
    const float stride = sqrt(length_squared(direction));
    const float reach = stack_load(vm, op->length);
    const Ray ray = raycast_ray(vm, origin, direction, reach, op->only_local);
    const Hit hit = raycast_hit(vm, &ray, tracing);
    const bool found = hit.primitive != NONE;
    float3 position = splat3(0);
    float3 normal = splat3(0);
    if (found) {
        position = origin + ray.direction * hit.t;
        normal = point_from_hit(vm->scene, &ray, hit).normal;
    }
    stack_store(vm, op->out_is_hit, (float)found);
    stack_store(vm, op->out_is_self_hit, (float)(found && hit.object == vm->point.object));
    stack_store(vm, op->out_hit_distance, found ? hit.t / stride : reach);
    stack_store3(vm, op->out_hit_position, position);
    stack_store3(vm, op->out_hit_normal, normal);
}

MAYBE_INLINE void run_raycast_attribute(ShaderVm *vm, GLOBAL const RaycastAttributeOp *op,
                                        bool tracing)
{
    const Ray ray =
        raycast_ray(vm, stack_load3(vm, op->position), stack_load_normal(vm, op->direction),
                    stack_load(vm, op->length), op->only_local);
    const Hit hit = raycast_hit(vm, &ray, tracing);
    float4 value = vec4(0, 0, 0, 0);
    float fac = 0;
    if (hit.primitive != NONE) {
        const ShadePoint point = point_on_primitive(vm->scene, &ray, hit);
        const AttributeEntry entry = attribute_find(vm->scene, &point, op->number);
        value = attribute_read(vm->scene, &point, entry);
        value.w = entry.id == NONE ? 1.0f : value.w;
        fac = entry.components > 2 ? average3(value.xyz) : value.x;
        if (op->number == ATTR_UV) {
            value.xy = point_uv(vm->scene, &point);
            fac = value.x;
        }
    }
    stack_store3(vm, op->out_color, value.xyz);
    stack_store3(vm, op->out_vector, value.xyz);
    stack_store(vm, op->out_fac, fac);
    stack_store(vm, op->out_alpha, value.w);
}

#endif
