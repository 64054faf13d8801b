/* The input nodes, which read the shading point, its object, the camera and the path. */
#ifndef CLEAVE_KERNEL_SHADER_INPUT_NODES_H
#define CLEAVE_KERNEL_SHADER_INPUT_NODES_H

#include "kernel/camera/project.h"
#include "kernel/closure/fresnel.h"
#include "kernel/geometry/attribute.h"
#include "kernel/geometry/curve.h"
#include "kernel/shader/spaces.h"

/* The compiler takes this node's other outputs from instructions of their own. */
MAYBE_INLINE void run_geometry(ShaderVm *vm, GLOBAL const GeometryOp *op)
{
    stack_store3(vm, op->out_normal, vm->point.normal);
    stack_store3(vm, op->out_true_normal, vm->point.geometric_normal);
    stack_store3(vm, op->out_incoming, vm->point.wo);
    stack_store(vm, op->out_backfacing, (float)vm->point.backfacing);
}

/* Likewise. Its generated coordinates and UV are the instancer's. */
MAYBE_INLINE void run_texture_coordinate(ShaderVm *vm, GLOBAL const TextureCoordinateOp *op)
{
    const Affine to_camera = LOAD_AFFINE(vm->scene->params->camera.to_camera);
    float3 seen = affine_direction(to_camera, stack_load3(vm, op->position));
    float3 reflection = vm->point.wo;
    float3 generated = splat3(0);
    float3 uv = splat3(0);
    if (vm->point.object != NONE) {
        GLOBAL const ObjectData *object = &FETCH(vm->scene, objects, vm->point.object);
        seen += affine_translation(to_camera);
        reflection = reflect(vm->point.wo, vm->point.normal);
        generated = LOAD3(object->dupli_generated);
        uv = vec3(object->dupli_uv[0], object->dupli_uv[1], 0);
    }
    stack_store3(vm, op->out_camera, seen);
    stack_store3(vm, op->out_reflection, reflection);
    stack_store3(vm, op->out_generated, generated);
    stack_store3(vm, op->out_UV, uv);
    if (output_used3(op->out_window)) {
        if (vm->point.object == NONE && vm->scene->params->camera.type == CAMERA_ORTHOGRAPHIC) {
            /* Its rays all have one direction, so the world is seen by where they start. */
            seen += affine_translation(to_camera) + vec3(vm->point.u, vm->point.v, 0);
        }
        const float2 window = camera_space_to_window(vm->scene, seen);
        stack_store3(vm, op->out_window, vec3(window.x, window.y, 0));
    }
}

MAYBE_INLINE void run_camera_info(ShaderVm *vm, GLOBAL const CameraInfoOp *op)
{
    const float3 seen =
        affine_point(LOAD_AFFINE(vm->scene->params->camera.to_camera), vm->point.position);
    stack_store3(vm, op->out_view_vector, normalize_or_zero(seen));
    stack_store(vm, op->out_view_z_depth, seen.z);
    stack_store(vm, op->out_view_distance, sqrt(length_squared(seen)));
}

MAYBE_INLINE void run_object_info(ShaderVm *vm, GLOBAL const ObjectInfoOp *op)
{
    float3 color = splat3(0);
    float alpha = 0;
    float index = 0;
    float random = 0;
    if (vm->point.object != NONE) {
        GLOBAL const ObjectData *object = &FETCH(vm->scene, objects, vm->point.object);
        color = LOAD3(object->color);
        alpha = object->alpha;
        index = object->pass_id;
        random = object->random;
    }
    stack_store3(vm, op->out_location,
                 affine_translation(space_transform(vm->scene, &vm->point, SPACE_OBJECT, true)));
    stack_store3(vm, op->out_color, color);
    stack_store(vm, op->out_alpha, alpha);
    stack_store(vm, op->out_object_index, index);
    stack_store(vm, op->out_material_index, vm->scene->shaders[vm->point.shader].pass_id);
    stack_store(vm, op->out_random, random);
}

INLINE void store_attribute(ShaderVm *vm, Operand result, uint attribute)
{
    if (result != NONE) {
        stack_store(
            vm, result,
            attribute_read(vm->scene, &vm->point, attribute_find(vm->scene, &vm->point, attribute))
                .x);
    }
}

MAYBE_INLINE void run_hair_info(ShaderVm *vm, GLOBAL const HairInfoOp *op)
{
    const ShadePoint *p = &vm->point;
    const bool strand = HAS(vm->scene, FEATURE_CURVES) && p->kind == PRIMITIVE_CURVE;
    float thickness = 0;
    float3 facing = splat3(0);
    if (strand) {
        const float3 tangent = curve_tangent(vm->scene, p->object, p->primitive, p->u, p->time);
        thickness = 2.0f * curve_radius(vm->scene, p->object, p->primitive, p->u, p->time);
        facing = normalize_or_zero(p->wo - tangent * dot(tangent, p->wo));
    }
    stack_store(vm, op->out_is_strand, (float)strand);
    stack_store(vm, op->out_thickness, thickness);
    stack_store3(vm, op->out_tangent_normal, facing);
    store_attribute(vm, op->out_intercept, ATTR_CURVE_INTERCEPT);
    store_attribute(vm, op->out_size, ATTR_CURVE_LENGTH);
    store_attribute(vm, op->out_index, ATTR_RANDOM_PER_ELEMENT);
}

MAYBE_INLINE void run_point_info(ShaderVm *vm, GLOBAL const PointInfoOp *op)
{
    float4 sphere = vec4(0, 0, 0, 0);
    if (HAS(vm->scene, FEATURE_POINTS) && vm->point.kind == PRIMITIVE_POINT) {
        sphere = cloud_point(vm->scene, vm->point.object, vm->point.primitive, vm->point.time);
    }
    stack_store3(vm, op->out_position, sphere.xyz);
    stack_store(vm, op->out_radius, sphere.w);
    store_attribute(vm, op->out_random, ATTR_RANDOM_PER_ELEMENT);
}

MAYBE_INLINE void run_scene_time(ShaderVm *vm, GLOBAL const SceneTimeOp *op)
{
    stack_store(vm, op->out_seconds, vm->scene->params->seconds);
    stack_store(vm, op->out_frame, vm->scene->params->frame);
}

INLINE void store_ray_flag(ShaderVm *vm, Operand result, uint flag)
{
    stack_store(vm, result, vm->point.ray_flags & flag ? 1.0f : 0.0f);
}

MAYBE_INLINE void run_light_path(ShaderVm *vm, GLOBAL const LightPathOp *op)
{
    const Bounces bounces = vm->point.bounces;
    store_ray_flag(vm, op->out_is_camera_ray, RAY_CAMERA);
    store_ray_flag(vm, op->out_is_shadow_ray, RAY_SHADOW);
    store_ray_flag(vm, op->out_is_diffuse_ray, RAY_DIFFUSE);
    store_ray_flag(vm, op->out_is_glossy_ray, RAY_GLOSSY);
    store_ray_flag(vm, op->out_is_singular_ray, RAY_SINGULAR);
    store_ray_flag(vm, op->out_is_reflection_ray, RAY_REFLECT);
    store_ray_flag(vm, op->out_is_transmission_ray, RAY_TRANSMIT);
    store_ray_flag(vm, op->out_is_volume_scatter_ray, RAY_VOLUME_SCATTER);
    stack_store(vm, op->out_ray_length, vm->point.ray_length);
    stack_store(vm, op->out_ray_depth, (float)bounces.total);
    stack_store(vm, op->out_diffuse_depth, (float)bounces.diffuse);
    stack_store(vm, op->out_glossy_depth, (float)bounces.glossy);
    stack_store(vm, op->out_transparent_depth, (float)bounces.transparent);
    stack_store(vm, op->out_transmission_depth, (float)bounces.transmission);
    stack_store(vm, op->out_portal_depth, (float)bounces.portal);
}

/* Light from the sun or the world has come no distance that it could fall off over. */
MAYBE_INLINE void run_light_falloff(ShaderVm *vm, GLOBAL const LightFalloffOp *op)
{
    const bool distant = vm->point.ray_length >= 1e17f;
    const float distance = distant ? 1.0f : vm->point.ray_length;
    const float smooth = stack_load(vm, op->smooth);
    float strength = stack_load(vm, op->strength);
    if (smooth > 0.0f && !distant) {
        strength *= square(distance) / (smooth + square(distance));
    }
    stack_store(vm, op->out_quadratic, strength);
    stack_store(vm, op->out_linear, strength * distance);
    stack_store(vm, op->out_constant, strength * square(distance));
}

INLINE float facing_cosine(const ShaderVm *vm, GLOBAL const Operand3 *normal)
{
    return fabs(dot(vm->point.wo, stack_load_normal(vm, *normal)));
}

INLINE float front_fresnel(const ShaderVm *vm, float cosine, float ior)
{
    return fresnel_dielectric(cosine, vm->point.backfacing ? 1.0f / ior : ior);
}

MAYBE_INLINE void run_fresnel(ShaderVm *vm, GLOBAL const FresnelOp *op)
{
    stack_store(
        vm, op->out_fac,
        front_fresnel(vm, facing_cosine(vm, &op->normal), fmax(stack_load(vm, op->IOR), 1e-5f)));
}

MAYBE_INLINE void run_layer_weight(ShaderVm *vm, GLOBAL const LayerWeightOp *op)
{
    const float cosine = facing_cosine(vm, &op->normal);
    const float blend = stack_load(vm, op->blend);
    const float rest = fmax(1.0f - blend, 1e-5f);
    stack_store(vm, op->out_fresnel, front_fresnel(vm, cosine, 1.0f / rest));
    if (op->out_facing != NONE) {
        stack_store(vm, op->out_facing,
                    1.0f - pow(cosine, blend < 0.5f ? 2.0f * fmax(blend, 0.0f) : 0.5f / rest));
    }
}

#endif
