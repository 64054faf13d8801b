/* The closure nodes of surfaces: each reads its operands and calls its builder. */
#ifndef CLEAVE_KERNEL_SHADER_SURFACE_NODES_H
#define CLEAVE_KERNEL_SHADER_SURFACE_NODES_H

#include "kernel/closure/build.h"
#include "kernel/geometry/attribute.h"
#include "kernel/geometry/curve.h"
#include "kernel/geometry/triangle.h"
#include "kernel/shader/machine.h"

REPEATED void run_emission(const Machine *m, GLOBAL const EmissionOp *op, Closures *to,
                           float weight)
{
    to->emission += get3(m, op->color) * (get(m, op->strength) * weight);
}

REPEATED void run_holdout(const Machine *m, GLOBAL const HoldoutOp *op, Closures *to, float weight)
{
    (void)m;
    (void)op;
    to->holdout += weight;
}

REPEATED void run_transparent_bsdf(const Machine *m, GLOBAL const TransparentBsdfOp *op,
                                   Closures *to, float weight)
{
    closure_add_transparent(to, get3(m, op->color) * weight);
}

REPEATED void run_ray_portal_bsdf(const Machine *m, GLOBAL const RayPortalBsdfOp *op, Closures *to,
                                  float weight)
{
    closure_add_ray_portal(to, &m->point, weight, get3(m, op->color), get3(m, op->position),
                           get3(m, op->direction));
}

REPEATED void run_diffuse_bsdf(const Machine *m, GLOBAL const DiffuseBsdfOp *op, Closures *to,
                               float weight)
{
    closure_add_diffuse(m->scene, to, &m->point, weight, get3(m, op->color),
                        get_normal(m, op->normal), get(m, op->roughness));
}

REPEATED void run_translucent_bsdf(const Machine *m, GLOBAL const TranslucentBsdfOp *op,
                                   Closures *to, float weight)
{
    closure_add_translucent(m->scene, to, &m->point, weight, get3(m, op->color),
                            get_normal(m, op->normal));
}

REPEATED void run_sheen_bsdf(const Machine *m, GLOBAL const SheenBsdfOp *op, Closures *to,
                             float weight)
{
    closure_add_sheen(m->scene, to, &m->point, weight, get3(m, op->color),
                      get_normal(m, op->normal), get(m, op->roughness), op->distribution);
}

REPEATED void run_toon_bsdf(const Machine *m, GLOBAL const ToonBsdfOp *op, Closures *to,
                            float weight)
{
    closure_add_toon(m->scene, to, &m->point, weight, get3(m, op->color), get_normal(m, op->normal),
                     get(m, op->size), get(m, op->smooth), op->component != 0);
}

INLINE Anisotropy get_anisotropy(const Machine *m, Operand amount, Operand rotation,
                                 GLOBAL const Operand3 *tangent)
{
    Anisotropy anisotropy = {0, 0, splat3(0)};
    if (HAS(m->scene, FEATURE_ANISOTROPY) && amount) {
        anisotropy.amount = get(m, amount);
        anisotropy.rotation = get(m, rotation);
        anisotropy.tangent = get3(m, *tangent);
    }
    return anisotropy;
}

INLINE ThinFilm get_film(const Machine *m, Operand thickness, Operand ior)
{
    const ThinFilm film = {get(m, thickness), get(m, ior)};
    return film;
}

REPEATED void run_glossy_bsdf(const Machine *m, GLOBAL const GlossyBsdfOp *op, Closures *to,
                              float weight)
{
    closure_add_glossy(m->scene, to, &m->point, weight, get3(m, op->color),
                       get_normal(m, op->normal), get(m, op->roughness),
                       get_anisotropy(m, op->anisotropy, op->rotation, &op->tangent),
                       op->distribution);
}

REPEATED void run_metallic_bsdf(const Machine *m, GLOBAL const MetallicBsdfOp *op, Closures *to,
                                float weight)
{
    const MetallicInputs in = {.distribution = op->distribution,
                               .fresnel = op->fresnel_type,
                               .color = get3(m, op->color),
                               .edge_tint = get3(m, op->edge_tint),
                               .ior = get3(m, op->ior),
                               .extinction = get3(m, op->k),
                               .normal = get_normal(m, op->normal),
                               .roughness = get(m, op->roughness),
                               .anisotropy =
                                   get_anisotropy(m, op->anisotropy, op->rotation, &op->tangent),
                               .film = get_film(m, op->thin_film_thickness, op->thin_film_ior)};
    closure_add_metallic(m->scene, to, &m->point, weight, &in);
}

REPEATED void run_glass_bsdf(const Machine *m, GLOBAL const GlassBsdfOp *op, Closures *to,
                             float weight)
{
    closure_add_glass(m->scene, to, &m->point, weight, get3(m, op->color),
                      get_normal(m, op->normal), get(m, op->roughness), get(m, op->IOR),
                      get_film(m, op->thin_film_thickness, op->thin_film_ior), op->distribution);
}

REPEATED void run_refraction_bsdf(const Machine *m, GLOBAL const RefractionBsdfOp *op, Closures *to,
                                  float weight)
{
    closure_add_refraction(m->scene, to, &m->point, weight, get3(m, op->color),
                           get_normal(m, op->normal), get(m, op->roughness), get(m, op->IOR),
                           op->distribution);
}

REPEATED void run_subsurface_scattering(const Machine *m, GLOBAL const SubsurfaceScatteringOp *op,
                                        Closures *to, float weight)
{
    const SubsurfaceInputs in = {.method = op->method,
                                 .color = get3(m, op->color),
                                 .normal = get_normal(m, op->normal),
                                 .radius = get3(m, op->radius) * get(m, op->scale),
                                 .ior = get(m, op->subsurface_ior),
                                 .roughness = get(m, op->subsurface_roughness),
                                 .anisotropy = get(m, op->subsurface_anisotropy)};
    closure_add_subsurface(m->scene, to, &m->point, weight, &in);
}

/* Most materials have none of these parts, and then pay for reading one word of each. */
INLINE void get_principled_layers(const Machine *m, GLOBAL const PrincipledBsdfOp *op,
                                  PrincipledInputs *in)
{
    if (HAS(m->scene, FEATURE_SUBSURFACE | FEATURE_THIN_WALL) && op->subsurface_weight) {
        in->subsurface_method = op->subsurface_method;
        in->subsurface_weight = get(m, op->subsurface_weight);
        in->subsurface_radius = get3(m, op->subsurface_radius) * get(m, op->subsurface_scale);
        in->subsurface_ior = get(m, op->subsurface_ior);
        in->subsurface_anisotropy = get(m, op->subsurface_anisotropy);
    }
    if (HAS(m->scene, FEATURE_SHEEN) && op->sheen_weight) {
        in->sheen_weight = get(m, op->sheen_weight);
        in->sheen_roughness = get(m, op->sheen_roughness);
        in->sheen_tint = get3(m, op->sheen_tint);
    }
    if (HAS(m->scene, FEATURE_COAT) && op->coat_weight) {
        in->coat_weight = get(m, op->coat_weight);
        in->coat_roughness = get(m, op->coat_roughness);
        in->coat_ior = get(m, op->coat_ior);
        in->coat_tint = get3(m, op->coat_tint);
        in->coat_normal = get_normal(m, op->coat_normal);
    }
    if (op->emission_strength) {
        in->emission = get3(m, op->emission_color) * get(m, op->emission_strength);
    }
}

REPEATED void run_principled_bsdf(const Machine *m, GLOBAL const PrincipledBsdfOp *op, Closures *to,
                                  float weight)
{
    PrincipledInputs in = {
        .distribution = op->distribution,
        .thin_wall = fabs(get(m, op->thin_wall)) >= 1.0f,
        .base_color = get3(m, op->base_color),
        .metallic = get(m, op->metallic),
        .roughness = get(m, op->roughness),
        .ior = get(m, op->ior),
        .alpha = get(m, op->alpha),
        .normal = get_normal(m, op->normal),
        .diffuse_roughness = get(m, op->diffuse_roughness),
        .specular_ior_level = get(m, op->specular_ior_level),
        .specular_tint = get3(m, op->specular_tint),
        .anisotropy = get_anisotropy(m, op->anisotropic, op->anisotropic_rotation, &op->tangent),
        .transmission_weight = get(m, op->transmission_weight),
        .film = get_film(m, op->thin_film_thickness, op->thin_film_ior)};
    get_principled_layers(m, op, &in);
    closure_add_principled(m->scene, to, &m->point, weight, &in);
}

/* A strand's direction; on a triangle, that of the edge from its first corner to `corner`. */
INLINE float3 strand_direction(const Machine *m, int corner)
{
    const ShadePoint *p = &m->point;
    if (point_is_on_curve(m->scene, p)) {
        return curve_tangent(m->scene, p->object, p->primitive, p->u, p->time);
    }
    if (p->kind != PRIMITIVE_TRIANGLE) {
        return splat3(0);
    }
    const Corners corners = triangle_corners(m->scene, p->object, p->primitive, p->time);
    return corner == 1 ? corners.b - corners.a : corners.c - corners.a;
}

REPEATED void run_hair_bsdf(const Machine *m, GLOBAL const HairBsdfOp *op, Closures *to,
                            float weight)
{
    float3 tangent = get3(m, op->tangent);
    float offset = get(m, op->offset);
    if (op->tangent.x == OPERAND_IMPLICIT) {
        tangent = strand_direction(m, 2);
        offset = point_is_on_curve(m->scene, &m->point) ? offset : 0.0f;
    }
    closure_add_hair(m->scene, to, &m->point, weight, get3(m, op->color), tangent, offset,
                     get(m, op->roughness_u), get(m, op->roughness_v), op->component != 0);
}

REPEATED void run_principled_hair_bsdf(const Machine *m, GLOBAL const PrincipledHairBsdfOp *op,
                                       Closures *to, float weight)
{
    const ShadePoint *p = &m->point;
    const PrincipledHairInputs in = {
        .model = op->model,
        .parametrization = op->parametrization,
        .color = get3(m, op->color),
        .tint = get3(m, op->tint),
        .absorption = get3(m, op->absorption_coefficient),
        .melanin = get(m, op->melanin),
        .melanin_redness = get(m, op->melanin_redness),
        .offset = get(m, op->offset),
        .roughness = get(m, op->roughness),
        .radial_roughness = get(m, op->radial_roughness),
        .coat = get(m, op->coat),
        .ior = get(m, op->ior),
        .random_roughness = get(m, op->random_roughness),
        .random_color = get(m, op->random_color),
        .random = get(m, op->random),
        .aspect_ratio = get(m, op->aspect_ratio),
        .gains = vec3(get(m, op->R), get(m, op->TT), get(m, op->TRT)),
        .tangent = strand_direction(m, 1),
        .major_axis =
            attribute_read(m->scene, p, attribute_find(m->scene, p, ATTR_CURVE_NORMAL)).xyz,
        .radius = point_is_on_curve(m->scene, p)
                      ? curve_radius(m->scene, p->object, p->primitive, p->u, p->time)
                      : 0.0f};
    closure_add_principled_hair(m->scene, to, p, weight, &in);
}

#endif
