/* The hair BSDF of an elliptical fibre of rough glass.
 * Huang, Hullin and Hanika 2022, "A Microfacet-based Hair Scattering Model".
 *
 * Sampling follows one ray through three vertices on the surface, and leaves at one of them.
 * Evaluation follows several and joins each vertex to the light, so its value is random. There is
 * no pdf; as in Cycles, 1 stands for it when the two ways of finding light are weighed. */
#ifndef CLEAVE_KERNEL_CLOSURE_HAIR_HUANG_H
#define CLEAVE_KERNEL_CLOSURE_HAIR_HUANG_H

#include "kernel/closure/fresnel.h"
#include "kernel/closure/hair.h"
#include "kernel/closure/ndf.h"
#include "kernel/closure/tables.h"
#include "kernel/math/sampler.h"

enum { HUANG_VERTICES = 3, HUANG_MAX_RAYS = 24 };

/* A ray at the fibre's surface, in the fibre's frame. The normals are on the ray's side. */
typedef struct HuangVertex {
    float2 place; /* The x and z of the point, were the ellipse stretched into a circle. */
    float3 wo;
    float3 normal, tilted; /* Of the fibre, and of its scales. */
    float eta;
    float3 weight; /* With the compensation for this surface's lost energy. */
} HuangVertex;

/* A direction, seen along the fibre and stretched likewise. */
INLINE float2 huang_heading(const Hair *hair, float3 direction)
{
    return normalize_or(vec3(direction.x * hair->primary, direction.z, 0), vec3(0, 1, 0)).xy;
}

/* The fibre's half width as the viewer sees it, in major radii. */
INLINE float huang_half_width(float minor_axis, float3 wo)
{
    const float3 flat = normalize_or(vec3(wo.x, 0, wo.z), vec3(0, 0, 1));
    return length(vec2(flat.x * minor_axis, flat.z));
}

MAYBE_INLINE HuangVertex huang_vertex(AlbedoTables tables, const Hair *hair, float2 place,
                                      float3 wo, float3 weight, bool inside)
{
    const float side = inside ? -1.0f : 1.0f;
    const float3 normal = normalize3(vec3(place.x * hair->primary, 0, place.y)) * side;
    const float3 tilted = normal * cos(hair->tilt) + vec3(0, side * sin(hair->tilt), 0);
    const float eta = inside ? 1.0f / hair->eta : hair->eta;
    const float cosine = dot(wo, tilted);
    const float kept = glass_albedo(tables, fast_sqrt(hair->along), cosine, eta).seen;
    const HuangVertex vertex = {place,  wo,  normal,
                                tilted, eta, weight * (cosine > 0.0f ? 1.0f / kept : 0.0f)};
    return vertex;
}

/* `offset` runs from -1 to 1 across the visible width. */
INLINE HuangVertex huang_enter(AlbedoTables tables, const Hair *hair, float3 wo, float offset)
{
    const float2 heading = huang_heading(hair, wo);
    const float2 place = heading * sin_from_cos(offset) + vec2(-heading.y, heading.x) * offset;
    return huang_vertex(tables, hair, place, wo, splat3(1), false);
}

INLINE float huang_smith_term(const Hair *hair, float cosine)
{
    return ggx_smith_term(square(hair->along) * fmax(1.0f - cosine * cosine, 0.0f), cosine);
}

/* The part of a ray from a visible microfacet that other microfacets let go. */
INLINE float huang_unshadowed(const Hair *hair, const HuangVertex *at, float3 direction)
{
    const float cos_o = fabs(dot(at->wo, at->tilted));
    const float cosine = fabs(dot(direction, at->tilted));
    const float smith_o = huang_smith_term(hair, cos_o);
    return safe_divide(cosine * (smith_o + cos_o),
                       smith_o * cosine + huang_smith_term(hair, cosine) * cos_o);
}

INLINE float3 huang_sample_normal(const Hair *hair, const HuangVertex *at, uint *random)
{
    const Frame frame = frame_around(at->tilted);
    const float x = random_next_float(random);
    const float y = random_next_float(random);
    return frame_to_world(frame, ggx_sample_vndf(vec2(hair->along, hair->along),
                                                 frame_to_local(frame, at->wo), 1.0f, vec2(x, y)));
}

/* One of the two rays that leave a microfacet. */
typedef struct HuangBranch {
    float3 direction, weight;
} HuangBranch;

INLINE HuangBranch huang_branch(const Hair *hair, const HuangVertex *at, float3 wm, bool refracts)
{
    const float reflectance = fresnel_dielectric(dot(at->wo, wm), at->eta);
    const float3 direction = refracts ? refract(at->wo, wm, at->eta) : reflect(at->wo, wm);
    const float part = refracts ? 1.0f - reflectance : reflectance;
    const bool clear = (dot(direction, at->normal) < 0.0f) == refracts;
    const HuangBranch branch = {
        direction, at->weight * (clear ? part * huang_unshadowed(hair, at, direction) : 0.0f)};
    return branch;
}

/* Follows a ray inside the fibre to its next vertex; `passed` is what absorption leaves. */
INLINE HuangVertex huang_cross(AlbedoTables tables, const Hair *hair, float2 from, HuangBranch ray,
                               float3 *passed)
{
    const float2 heading = huang_heading(hair, ray.direction);
    const float2 chord = heading * (-2.0f * dot(from, heading));
    const float travel =
        length(chord * vec2(1, hair->primary)) / fmax(sin_from_cos(ray.direction.y), 1e-4f);
    *passed = fast_exp3(LOAD3(hair->absorption) * -travel);
    return huang_vertex(tables, hair, from + chord, -ray.direction, ray.weight * *passed, true);
}

INLINE float huang_gain(const Hair *hair, int vertex)
{
    return vertex == 0 ? hair->gains.x : vertex == 1 ? hair->gains.y : hair->gains.z;
}

/* What a vertex sends towards `direction`: by reflection outside, and by refraction inside.
 * As in Cycles, light that passes straight through is not shadowed by the fibre's own bulk. */
INLINE float3 huang_connect(const Hair *hair, const HuangVertex *at, float3 direction, int vertex)
{
    const bool refracts = vertex > 0;
    const float eta = refracts ? at->eta : 1.0f;
    const float3 sum = at->wo + direction * eta;
    const float3 wm = normalize_or(dot(sum, at->tilted) < 0.0f ? -sum : sum, at->tilted);
    const float cos_om = dot(wm, at->wo);
    if (cos_om <= 0.0f || (dot(wm, direction) < 0.0f) != refracts ||
        (vertex != 1 && (dot(at->normal, direction) < 0.0f) != refracts)) {
        return splat3(0);
    }
    const float reflectance = fresnel_dielectric(cos_om, at->eta);
    const float part = refracts ? 1.0f - reflectance : reflectance;
    const float jacobian = eta * eta * fabs(dot(wm, direction)) / fmax(length_squared(sum), 1e-12f);
    const float slope = length_squared(cross(wm, at->tilted)) / square(hair->along);
    const float ndf = ggx_ndf(vec2(hair->along, hair->along), slope, dot(wm, at->tilted));
    const float cos_o = fabs(dot(at->wo, at->tilted));
    const float visible = 2.0f * cos_om * ndf / (cos_o + huang_smith_term(hair, cos_o));
    return at->weight * (part * visible * jacobian * huang_unshadowed(hair, at, direction));
}

/* The area of scales that a beam meets, for each radian of the stretched circle. */
INLINE float huang_exposure(const Hair *hair, const HuangVertex *at, float3 direction)
{
    return dot(direction, at->tilted) * length(at->place * vec2(hair->primary, 1));
}

/* The paths of one ray that reach `direction`. Longer ones are a geometric series, spread widely.
 * The paper integrates over the fibre's surface and not over the beam, hence the exposures. */
INLINE float3 huang_gather(AlbedoTables tables, const Hair *hair, HuangVertex at, float3 direction,
                           float wide_pdf, uint *random)
{
    const float arc_rate =
        1.0f / (fmax(dot(at.wo, at.normal), 1e-3f) * length(at.place * vec2(hair->primary, 1)));
    float3 sum = splat3(0);
    float3 passed = splat3(1);
    float entered = 0.0f;
    for (int vertex = 0; max3(at.weight) > 0.0f; vertex++) {
        at.weight *= huang_exposure(hair, &at, at.wo);
        sum += huang_connect(hair, &at, direction, vertex) * huang_gain(hair, vertex);
        if (vertex == HUANG_VERTICES - 1) {
            break;
        }
        const float3 wm = huang_sample_normal(hair, &at, random);
        const float escape = fmax(1.0f - fresnel_dielectric(dot(at.wo, wm), at.eta), 1e-5f);
        if (vertex == 0) {
            entered = escape;
        } else if (hair->gains.z > 0.0f) {
            const float3 echo = passed * (1.0f - escape);
            sum += passed * echo * echo / (1.0f - echo) *
                   (entered * escape * wide_pdf * 2.0f * INV_PI_F);
        }
        HuangBranch on = huang_branch(hair, &at, wm, vertex == 0);
        const float leaving = huang_exposure(hair, &at, vertex == 0 ? -on.direction : on.direction);
        on.weight *= leaving > 1e-6f ? 1.0f / leaving : 0.0f;
        at = huang_cross(tables, hair, at.place, on, &passed);
    }
    return sum * arc_rate;
}

/* The offsets that a pixel covers. From afar that is all of them. */
INLINE float2 huang_pixel_span(const Hair *hair)
{
    const float2 near = vec2(hair->offset - hair->half_pixel, hair->offset + hair->half_pixel);
    return hair->half_pixel < 1.0f ? clamp(near, -1.0f, 1.0f) : vec2(-1, 1);
}

/* The offset at which the scales turn away from the viewer, on the side given by 1 or -1. */
INLINE float huang_horizon(const Hair *hair, float3 wo, float side)
{
    const float2 flat = normalize_or(vec3(wo.x, wo.z, 0), vec3(0, 1, 0)).xy;
    const float cosine = saturate(-tan(hair->tilt) * wo.y / fmax(sin_from_cos(wo.y), 1e-6f));
    const float2 normal = flat * cosine + vec2(-flat.y, flat.x) * (side * sin_from_cos(cosine));
    const float2 place = normalize3(vec3(normal.x, normal.y * hair->primary, 0)).xy;
    const float2 heading = huang_heading(hair, wo);
    return clamp(dot(place, vec2(-heading.y, heading.x)), -0.999f, 0.999f);
}

/* Simpson's rule across the fibre. Its steps are Cycles', because the weight of its two ends shows
 * in pale hair. Of a smooth fibre's many steps, an evenly spaced few are taken at random. */
NOINLINE LobeValue huang_evaluate(AlbedoTables tables, const Lobe *lobe, float3 wo,
                                  float3 direction)
{
    const Hair *hair = &lobe->as.hair;
    const Frame frame = fibre_frame(LOAD3(hair->tangent), LOAD3(lobe->normal));
    const float3 from = frame_to_local(frame, wo);
    const float3 to = frame_to_local(frame, direction);
    const float2 span = huang_pixel_span(hair);
    const float middle = clamp(hair->offset, -0.998f, 0.998f);
    const float low = fmax(fmin(span.x, middle - 1e-3f), huang_horizon(hair, from, -1.0f));
    const float high = fmin(fmax(span.y, middle + 1e-3f), huang_horizon(hair, from, 1.0f));
    if (high <= low) {
        return lobe_value(splat3(0), 1.0f);
    }
    const float wide = longitudinal_pdf(from.y, to.y, 4.0f * hair->along) / TWO_PI_F;
    const int steps = 2 * (int)ceil((high - low) / (1.6f * hair->along));
    const int stride = steps / HUANG_MAX_RAYS * 2 + 1;
    uint random = hash_combine(hash_combine(as_uint(to.x), as_uint(from.y)), as_uint(hair->offset));
    float3 sum = splat3(0);
    for (int i = (int)(random_next_float(&random) * (float)stride); i <= steps; i += stride) {
        const HuangVertex first =
            huang_enter(tables, hair, from, mix(low, high, (float)i / (float)steps));
        const float weight = i == 0 || i == steps ? 1.0f : i % 2 ? 4.0f : 2.0f;
        sum += huang_gather(tables, hair, first, to, wide, &random) * weight;
    }
    const float covered = (high - low) / fmax(span.y - span.x, high - low);
    return lobe_value(sum * (covered * (float)stride / (3.0f * (float)steps)), 1.0f);
}

/* Keeps one of a stream of branches, each with a chance in proportion to its weight. */
typedef struct BranchReservoir {
    HuangBranch kept;
    float total, random;
} BranchReservoir;

INLINE void reservoir_add_branch(BranchReservoir *choice, float3 direction, float3 weight)
{
    const float size = average3(weight);
    if (size > 0.0f) {
        choice->total += size;
        const float probability = size / choice->total;
        if (choice->random < probability) {
            choice->kept.direction = direction;
            choice->kept.weight = weight / size;
            choice->random = choice->random / probability;
        } else {
            choice->random = (choice->random - probability) / (1.0f - probability);
        }
        choice->random = fmin(choice->random, BELOW_ONE);
    }
}

NOINLINE LobeSample huang_sample(AlbedoTables tables, const Lobe *lobe, float3 wo, float3 numbers)
{
    const Hair *hair = &lobe->as.hair;
    const Frame frame = fibre_frame(LOAD3(hair->tangent), LOAD3(lobe->normal));
    const float3 from = frame_to_local(frame, wo);
    const float offset = hair->half_pixel < 1.0f ? hair->offset : 2.0f * numbers.y - 1.0f;
    uint random = hash_combine(as_uint(numbers.z), as_uint(numbers.y));
    BranchReservoir choice = {{from, splat3(0)}, 0.0f, numbers.x};
    HuangVertex at = huang_enter(tables, hair, from, offset);
    float3 both_crossings = splat3(1);
    float inner_reflectance = 0.0f;
    for (int vertex = 0; vertex < HUANG_VERTICES && max3(at.weight) > 0.0f; vertex++) {
        const float3 wm = huang_sample_normal(hair, &at, &random);
        const HuangBranch out = huang_branch(hair, &at, wm, vertex > 0);
        const HuangBranch on = huang_branch(hair, &at, wm, vertex == 0);
        reservoir_add_branch(&choice, out.direction, out.weight * huang_gain(hair, vertex));
        if (vertex > 0) {
            inner_reflectance += 0.5f * fresnel_dielectric(dot(at.wo, wm), at.eta);
        }
        if (vertex < HUANG_VERTICES - 1) {
            float3 passed = splat3(1);
            at = huang_cross(tables, hair, at.place, on, &passed);
            both_crossings *= passed;
        } else {
            const float3 crossing = sqrt(both_crossings);
            const float escape = fmax(1.0f - inner_reflectance, 1e-5f);
            const float sine = longitudinal_sample(from.y, 4.0f * hair->along,
                                                   vec2(random_next_float(&random), numbers.z));
            reservoir_add_branch(
                &choice, fibre_direction(sine, TWO_PI_F * random_next_float(&random)),
                on.weight * crossing * escape / (1.0f - crossing * (1.0f - escape)));
        }
    }
    const LobeSample sample = {frame_to_world(frame, choice.kept.direction),
                               choice.total > 0.0f ? RAY_GLOSSY | RAY_REFLECT : 0,
                               lobe_value(choice.kept.weight * choice.total, 1.0f)};
    return sample;
}

#endif
