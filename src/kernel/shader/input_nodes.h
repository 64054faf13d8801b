/* Nodes that tell of the point, its object, the camera and the path. */
#ifndef CLEAVE_KERNEL_SHADER_INPUT_NODES_H
#define CLEAVE_KERNEL_SHADER_INPUT_NODES_H

#include "kernel/camera/project.h"
#include "kernel/closure/fresnel.h"
#include "kernel/geometry/attribute.h"
#include "kernel/geometry/curve.h"
#include "kernel/shader/spaces.h"

/* The compiler takes this node's other outputs from instructions of their own. */
REPEATED void run_geometry(Machine *m, GLOBAL const GeometryOp *op)
{
    put3(m, op->out_normal, m->point.normal);
    put3(m, op->out_true_normal, m->point.true_normal);
    put3(m, op->out_incoming, m->point.view);
    put(m, op->out_backfacing, (float)m->point.backfacing);
}

/* Likewise. Its generated coordinates and UV are the instancer's. */
REPEATED void run_texture_coordinate(Machine *m, GLOBAL const TextureCoordinateOp *op)
{
    const Affine to_camera = LOAD_AFFINE(m->scene->params->camera.to_camera);
    float3 seen = affine_direction(to_camera, get3(m, op->position));
    float3 reflection = m->point.view;
    float3 generated = splat3(0);
    float3 uv = splat3(0);
    if (m->point.object != NONE) {
        GLOBAL const ObjectData *object = &m->scene->objects[m->point.object];
        seen += affine_translation(to_camera);
        reflection = mirror(m->point.view, m->point.normal);
        generated = LOAD3(object->dupli_generated);
        uv = vec3(object->dupli_uv[0], object->dupli_uv[1], 0);
    }
    put3(m, op->out_camera, seen);
    put3(m, op->out_reflection, reflection);
    put3(m, op->out_generated, generated);
    put3(m, op->out_UV, uv);
    if (wanted3(op->out_window)) {
        if (m->point.object == NONE && m->scene->params->camera.type == CAMERA_ORTHOGRAPHIC) {
            /* Its rays all have one direction, so the world is seen by where they start. */
            seen += affine_translation(to_camera) + vec3(m->point.u, m->point.v, 0);
        }
        const float2 window = camera_space_to_window(m->scene, seen);
        put3(m, op->out_window, vec3(window.x, window.y, 0));
    }
}

REPEATED void run_camera_info(Machine *m, GLOBAL const CameraInfoOp *op)
{
    const float3 seen =
        affine_point(LOAD_AFFINE(m->scene->params->camera.to_camera), m->point.position);
    put3(m, op->out_view_vector, unit_or_zero(seen));
    put(m, op->out_view_z_depth, seen.z);
    put(m, op->out_view_distance, sqrt(length_squared(seen)));
}

REPEATED void run_object_info(Machine *m, GLOBAL const ObjectInfoOp *op)
{
    float3 color = splat3(0);
    float alpha = 0;
    float index = 0;
    float random = 0;
    if (m->point.object != NONE) {
        GLOBAL const ObjectData *object = &m->scene->objects[m->point.object];
        color = LOAD3(object->color);
        alpha = object->alpha;
        index = object->pass_id;
        random = object->random;
    }
    put3(m, op->out_location,
         affine_translation(space_map(m->scene, &m->point, SPACE_OBJECT, true)));
    put3(m, op->out_color, color);
    put(m, op->out_alpha, alpha);
    put(m, op->out_object_index, index);
    put(m, op->out_material_index, m->scene->shaders[m->point.shader].pass_id);
    put(m, op->out_random, random);
}

INLINE void put_attribute(Machine *m, Operand result, uint attribute)
{
    if (result != NONE) {
        put(m, result,
            attribute_read(m->scene, &m->point, attribute_find(m->scene, &m->point, attribute)).x);
    }
}

REPEATED void run_hair_info(Machine *m, GLOBAL const HairInfoOp *op)
{
    const ShadePoint *p = &m->point;
    const bool strand = HAS(m->scene, FEATURE_CURVES) && p->kind == PRIMITIVE_CURVE;
    float thickness = 0;
    float3 facing = splat3(0);
    if (strand) {
        const float3 tangent = curve_tangent(m->scene, p->object, p->primitive, p->u, p->time);
        thickness = 2.0f * curve_radius(m->scene, p->object, p->primitive, p->u, p->time);
        facing = unit_or_zero(p->view - tangent * dot(tangent, p->view));
    }
    put(m, op->out_is_strand, (float)strand);
    put(m, op->out_thickness, thickness);
    put3(m, op->out_tangent_normal, facing);
    put_attribute(m, op->out_intercept, ATTR_CURVE_INTERCEPT);
    put_attribute(m, op->out_size, ATTR_CURVE_LENGTH);
    put_attribute(m, op->out_index, ATTR_RANDOM_PER_ELEMENT);
}

REPEATED void run_point_info(Machine *m, GLOBAL const PointInfoOp *op)
{
    float4 sphere = vec4(0, 0, 0, 0);
    if (HAS(m->scene, FEATURE_POINTS) && m->point.kind == PRIMITIVE_POINT) {
        sphere = cloud_point(m->scene, m->point.object, m->point.primitive, m->point.time);
    }
    put3(m, op->out_position, sphere.xyz);
    put(m, op->out_radius, sphere.w);
    put_attribute(m, op->out_random, ATTR_RANDOM_PER_ELEMENT);
}

REPEATED void run_scene_time(Machine *m, GLOBAL const SceneTimeOp *op)
{
    put(m, op->out_seconds, m->scene->params->seconds);
    put(m, op->out_frame, m->scene->params->frame);
}

INLINE void put_ray_flag(Machine *m, Operand result, uint flag)
{
    put(m, result, m->point.ray_flags & flag ? 1.0f : 0.0f);
}

REPEATED void run_light_path(Machine *m, GLOBAL const LightPathOp *op)
{
    const Bounces bounces = m->point.bounces;
    put_ray_flag(m, op->out_is_camera_ray, RAY_CAMERA);
    put_ray_flag(m, op->out_is_shadow_ray, RAY_SHADOW);
    put_ray_flag(m, op->out_is_diffuse_ray, RAY_DIFFUSE);
    put_ray_flag(m, op->out_is_glossy_ray, RAY_GLOSSY);
    put_ray_flag(m, op->out_is_singular_ray, RAY_SINGULAR);
    put_ray_flag(m, op->out_is_reflection_ray, RAY_REFLECT);
    put_ray_flag(m, op->out_is_transmission_ray, RAY_TRANSMIT);
    put_ray_flag(m, op->out_is_volume_scatter_ray, RAY_VOLUME_SCATTER);
    put(m, op->out_ray_length, m->point.ray_length);
    put(m, op->out_ray_depth, (float)bounces.total);
    put(m, op->out_diffuse_depth, (float)bounces.diffuse);
    put(m, op->out_glossy_depth, (float)bounces.glossy);
    put(m, op->out_transparent_depth, (float)bounces.transparent);
    put(m, op->out_transmission_depth, (float)bounces.transmission);
    put(m, op->out_portal_depth, (float)bounces.portal);
}

/* Light from the sun or the world has come no distance that it could fall off over. */
REPEATED void run_light_falloff(Machine *m, GLOBAL const LightFalloffOp *op)
{
    const bool distant = m->point.ray_length >= 1e17f;
    const float distance = distant ? 1.0f : m->point.ray_length;
    const float smooth = get(m, op->smooth);
    float strength = get(m, op->strength);
    if (smooth > 0.0f && !distant) {
        strength *= square(distance) / (smooth + square(distance));
    }
    put(m, op->out_quadratic, strength);
    put(m, op->out_linear, strength * distance);
    put(m, op->out_constant, strength * square(distance));
}

INLINE float facing_cosine(const Machine *m, GLOBAL const Operand3 *normal)
{
    return fabs(dot(m->point.view, get_normal(m, *normal)));
}

INLINE float front_fresnel(const Machine *m, float cosine, float ior)
{
    return fresnel_dielectric(cosine, m->point.backfacing ? 1.0f / ior : ior);
}

REPEATED void run_fresnel(Machine *m, GLOBAL const FresnelOp *op)
{
    put(m, op->out_fac,
        front_fresnel(m, facing_cosine(m, &op->normal), fmax(get(m, op->IOR), 1e-5f)));
}

REPEATED void run_layer_weight(Machine *m, GLOBAL const LayerWeightOp *op)
{
    const float cosine = facing_cosine(m, &op->normal);
    const float blend = get(m, op->blend);
    const float rest = fmax(1.0f - blend, 1e-5f);
    put(m, op->out_fresnel, front_fresnel(m, cosine, 1.0f / rest));
    if (op->out_facing != NONE) {
        put(m, op->out_facing,
            1.0f - pow(cosine, blend < 0.5f ? 2.0f * fmax(blend, 0.0f) : 0.5f / rest));
    }
}

#endif
