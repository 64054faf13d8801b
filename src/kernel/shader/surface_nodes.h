/* The closure nodes of surfaces: each reads its operands and calls its builder. */
#ifndef CLEAVE_KERNEL_SHADER_SURFACE_NODES_H
#define CLEAVE_KERNEL_SHADER_SURFACE_NODES_H

#include "kernel/closure/build.h"
#include "kernel/geometry/attribute.h"
#include "kernel/geometry/curve.h"
#include "kernel/geometry/triangle.h"
#include "kernel/shader/vm.h"

MAYBE_INLINE void run_emission(const ShaderVm *vm, GLOBAL const EmissionOp *op, Closures *closures,
                               float weight)
{
    closures->emission += stack_load3(vm, op->color) * (stack_load(vm, op->strength) * weight);
}

MAYBE_INLINE void run_holdout(const ShaderVm *vm, GLOBAL const HoldoutOp *op, Closures *closures,
                              float weight)
{
    (void)vm;
    (void)op;
    closures->holdout += weight;
}

MAYBE_INLINE void run_transparent_bsdf(const ShaderVm *vm, GLOBAL const TransparentBsdfOp *op,
                                       Closures *closures, float weight)
{
    closure_add_transparent(closures, stack_load3(vm, op->color) * weight);
}

MAYBE_INLINE void run_ray_portal_bsdf(const ShaderVm *vm, GLOBAL const RayPortalBsdfOp *op,
                                      Closures *closures, float weight)
{
    closure_add_ray_portal(closures, &vm->point, weight, stack_load3(vm, op->color),
                           stack_load3(vm, op->position), stack_load3(vm, op->direction));
}

MAYBE_INLINE void run_diffuse_bsdf(const ShaderVm *vm, GLOBAL const DiffuseBsdfOp *op,
                                   Closures *closures, float weight)
{
    closure_add_diffuse(vm->scene, closures, &vm->point, weight, stack_load3(vm, op->color),
                        stack_load_normal(vm, op->normal), stack_load(vm, op->roughness));
}

MAYBE_INLINE void run_translucent_bsdf(const ShaderVm *vm, GLOBAL const TranslucentBsdfOp *op,
                                       Closures *closures, float weight)
{
    closure_add_translucent(vm->scene, closures, &vm->point, weight, stack_load3(vm, op->color),
                            stack_load_normal(vm, op->normal));
}

MAYBE_INLINE void run_sheen_bsdf(const ShaderVm *vm, GLOBAL const SheenBsdfOp *op,
                                 Closures *closures, float weight)
{
    closure_add_sheen(vm->scene, closures, &vm->point, weight, stack_load3(vm, op->color),
                      stack_load_normal(vm, op->normal), stack_load(vm, op->roughness),
                      op->distribution);
}

MAYBE_INLINE void run_toon_bsdf(const ShaderVm *vm, GLOBAL const ToonBsdfOp *op, Closures *closures,
                                float weight)
{
    closure_add_toon(vm->scene, closures, &vm->point, weight, stack_load3(vm, op->color),
                     stack_load_normal(vm, op->normal), stack_load(vm, op->size),
                     stack_load(vm, op->smooth), op->component != 0);
}

INLINE Anisotropy load_anisotropy(const ShaderVm *vm, Operand amount, Operand rotation,
                                  GLOBAL const Operand3 *tangent)
{
    Anisotropy anisotropy = {0, 0, splat3(0)};
    if (HAS(vm->scene, FEATURE_ANISOTROPY) && amount) {
        anisotropy.amount = stack_load(vm, amount);
        anisotropy.rotation = stack_load(vm, rotation);
        anisotropy.tangent = stack_load3(vm, *tangent);
    }
    return anisotropy;
}

INLINE ThinFilm load_thin_film(const ShaderVm *vm, Operand thickness, Operand ior)
{
    const ThinFilm film = {stack_load(vm, thickness), stack_load(vm, ior)};
    return film;
}

MAYBE_INLINE void run_glossy_bsdf(const ShaderVm *vm, GLOBAL const GlossyBsdfOp *op,
                                  Closures *closures, float weight)
{
    closure_add_glossy(vm->scene, closures, &vm->point, weight, stack_load3(vm, op->color),
                       stack_load_normal(vm, op->normal), stack_load(vm, op->roughness),
                       load_anisotropy(vm, op->anisotropy, op->rotation, &op->tangent),
                       op->distribution);
}

MAYBE_INLINE void run_metallic_bsdf(const ShaderVm *vm, GLOBAL const MetallicBsdfOp *op,
                                    Closures *closures, float weight)
{
    const MetallicInputs in = {
        .distribution = op->distribution,
        .fresnel = op->fresnel_type,
        .color = stack_load3(vm, op->color),
        .edge_tint = stack_load3(vm, op->edge_tint),
        .ior = stack_load3(vm, op->ior),
        .extinction = stack_load3(vm, op->k),
        .normal = stack_load_normal(vm, op->normal),
        .roughness = stack_load(vm, op->roughness),
        .anisotropy = load_anisotropy(vm, op->anisotropy, op->rotation, &op->tangent),
        .film = load_thin_film(vm, op->thin_film_thickness, op->thin_film_ior)};
    closure_add_metallic(vm->scene, closures, &vm->point, weight, &in);
}

MAYBE_INLINE void run_glass_bsdf(const ShaderVm *vm, GLOBAL const GlassBsdfOp *op,
                                 Closures *closures, float weight)
{
    closure_add_glass(
        vm->scene, closures, &vm->point, weight, stack_load3(vm, op->color),
        stack_load_normal(vm, op->normal), stack_load(vm, op->roughness), stack_load(vm, op->IOR),
        load_thin_film(vm, op->thin_film_thickness, op->thin_film_ior), op->distribution);
}

MAYBE_INLINE void run_refraction_bsdf(const ShaderVm *vm, GLOBAL const RefractionBsdfOp *op,
                                      Closures *closures, float weight)
{
    closure_add_refraction(vm->scene, closures, &vm->point, weight, stack_load3(vm, op->color),
                           stack_load_normal(vm, op->normal), stack_load(vm, op->roughness),
                           stack_load(vm, op->IOR), op->distribution);
}

MAYBE_INLINE void run_subsurface_scattering(const ShaderVm *vm,
                                            GLOBAL const SubsurfaceScatteringOp *op,
                                            Closures *closures, float weight)
{
    const SubsurfaceInputs in = {.method = op->method,
                                 .color = stack_load3(vm, op->color),
                                 .normal = stack_load_normal(vm, op->normal),
                                 .radius = stack_load3(vm, op->radius) * stack_load(vm, op->scale),
                                 .ior = stack_load(vm, op->subsurface_ior),
                                 .roughness = stack_load(vm, op->subsurface_roughness),
                                 .anisotropy = stack_load(vm, op->subsurface_anisotropy)};
    closure_add_subsurface(vm->scene, closures, &vm->point, weight, &in);
}

/* Most materials have none of these parts, and then pay for reading one word of each. */
INLINE void load_principled_layers(const ShaderVm *vm, GLOBAL const PrincipledBsdfOp *op,
                                   PrincipledInputs *in)
{
    if (HAS(vm->scene, FEATURE_SUBSURFACE | FEATURE_THIN_WALL) && op->subsurface_weight) {
        in->subsurface_method = op->subsurface_method;
        in->subsurface_weight = stack_load(vm, op->subsurface_weight);
        in->subsurface_radius =
            stack_load3(vm, op->subsurface_radius) * stack_load(vm, op->subsurface_scale);
        in->subsurface_ior = stack_load(vm, op->subsurface_ior);
        in->subsurface_anisotropy = stack_load(vm, op->subsurface_anisotropy);
    }
    if (HAS(vm->scene, FEATURE_SHEEN) && op->sheen_weight) {
        in->sheen_weight = stack_load(vm, op->sheen_weight);
        in->sheen_roughness = stack_load(vm, op->sheen_roughness);
        in->sheen_tint = stack_load3(vm, op->sheen_tint);
    }
    if (HAS(vm->scene, FEATURE_COAT) && op->coat_weight) {
        in->coat_weight = stack_load(vm, op->coat_weight);
        in->coat_roughness = stack_load(vm, op->coat_roughness);
        in->coat_ior = stack_load(vm, op->coat_ior);
        in->coat_tint = stack_load3(vm, op->coat_tint);
        in->coat_normal = stack_load_normal(vm, op->coat_normal);
    }
    if (op->emission_strength) {
        in->emission = stack_load3(vm, op->emission_color) * stack_load(vm, op->emission_strength);
    }
}

MAYBE_INLINE void run_principled_bsdf(const ShaderVm *vm, GLOBAL const PrincipledBsdfOp *op,
                                      Closures *closures, float weight)
{
    PrincipledInputs in = {
        .distribution = op->distribution,
        .thin_wall = fabs(stack_load(vm, op->thin_wall)) >= 1.0f,
        .base_color = stack_load3(vm, op->base_color),
        .metallic = stack_load(vm, op->metallic),
        .roughness = stack_load(vm, op->roughness),
        .ior = stack_load(vm, op->ior),
        .alpha = stack_load(vm, op->alpha),
        .normal = stack_load_normal(vm, op->normal),
        .diffuse_roughness = stack_load(vm, op->diffuse_roughness),
        .specular_ior_level = stack_load(vm, op->specular_ior_level),
        .specular_tint = stack_load3(vm, op->specular_tint),
        .anisotropy = load_anisotropy(vm, op->anisotropic, op->anisotropic_rotation, &op->tangent),
        .transmission_weight = stack_load(vm, op->transmission_weight),
        .film = load_thin_film(vm, op->thin_film_thickness, op->thin_film_ior)};
    load_principled_layers(vm, op, &in);
    closure_add_principled(vm->scene, closures, &vm->point, weight, &in);
}

/* A strand's direction; on a triangle, that of the edge from its first corner to `corner`. */
INLINE float3 strand_direction(const ShaderVm *vm, int corner)
{
    const ShadePoint *p = &vm->point;
    if (point_is_on_curve(vm->scene, p)) {
        return curve_tangent(vm->scene, p->object, p->primitive, p->u, p->time);
    }
    if (p->kind != PRIMITIVE_TRIANGLE) {
        return splat3(0);
    }
    const Corners corners = triangle_corners(vm->scene, p->object, p->primitive, p->time);
    return corner == 1 ? corners.b - corners.a : corners.c - corners.a;
}

MAYBE_INLINE void run_hair_bsdf(const ShaderVm *vm, GLOBAL const HairBsdfOp *op, Closures *closures,
                                float weight)
{
    float3 tangent = stack_load3(vm, op->tangent);
    float offset = stack_load(vm, op->offset);
    if (op->tangent.x == OPERAND_IMPLICIT) {
        tangent = strand_direction(vm, 2);
        offset = point_is_on_curve(vm->scene, &vm->point) ? offset : 0.0f;
    }
    closure_add_hair(vm->scene, closures, &vm->point, weight, stack_load3(vm, op->color), tangent,
                     offset, stack_load(vm, op->roughness_u), stack_load(vm, op->roughness_v),
                     op->component != 0);
}

MAYBE_INLINE void run_principled_hair_bsdf(const ShaderVm *vm,
                                           GLOBAL const PrincipledHairBsdfOp *op,
                                           Closures *closures, float weight)
{
    const ShadePoint *p = &vm->point;
    const PrincipledHairInputs in = {
        .model = op->model,
        .parametrization = op->parametrization,
        .color = stack_load3(vm, op->color),
        .tint = stack_load3(vm, op->tint),
        .absorption = stack_load3(vm, op->absorption_coefficient),
        .melanin = stack_load(vm, op->melanin),
        .melanin_redness = stack_load(vm, op->melanin_redness),
        .offset = stack_load(vm, op->offset),
        .roughness = stack_load(vm, op->roughness),
        .radial_roughness = stack_load(vm, op->radial_roughness),
        .coat = stack_load(vm, op->coat),
        .ior = stack_load(vm, op->ior),
        .random_roughness = stack_load(vm, op->random_roughness),
        .random_color = stack_load(vm, op->random_color),
        .random = stack_load(vm, op->random),
        .aspect_ratio = stack_load(vm, op->aspect_ratio),
        .gains = vec3(stack_load(vm, op->R), stack_load(vm, op->TT), stack_load(vm, op->TRT)),
        .tangent = strand_direction(vm, 1),
        .major_axis =
            attribute_read(vm->scene, p, attribute_find(vm->scene, p, ATTR_CURVE_NORMAL)).xyz,
        .radius = point_is_on_curve(vm->scene, p)
                      ? curve_radius(vm->scene, p->object, p->primitive, p->u, p->time)
                      : 0.0f};
    closure_add_principled_hair(vm->scene, closures, p, weight, &in);
}

#endif
