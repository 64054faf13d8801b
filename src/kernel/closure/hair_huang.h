/* An elliptical fibre of rough glass. Huang, Hullin and Hanika 2022, "A Microfacet-based Hair
 * Scattering Model".
 *
 * Sampling follows one ray through three meetings with the surface, and leaves at one of them.
 * Evaluation follows several and joins each meeting to the light, so its value is random. There is
 * no density; as in Cycles, 1 stands for it when the two ways of finding light are weighed. */
#ifndef CLEAVE_KERNEL_CLOSURE_HAIR_HUANG_H
#define CLEAVE_KERNEL_CLOSURE_HAIR_HUANG_H

#include "kernel/closure/distributions.h"
#include "kernel/closure/fresnel.h"
#include "kernel/closure/hair.h"
#include "kernel/closure/tables.h"
#include "kernel/math/sampler.h"

enum { HUANG_MEETINGS = 3, HUANG_MOST_RAYS = 24 };

/* A ray at the fibre's surface, in the fibre's frame. The normals are on the ray's side. */
typedef struct Meeting {
    float2 place; /* The x and z of the point, were the ellipse stretched into a circle. */
    float3 view;
    float3 normal, tilted; /* Of the fibre, and of its scales. */
    float eta;
    float3 weight; /* With the compensation for this surface's lost energy. */
} Meeting;

/* A direction, seen along the fibre and stretched likewise. */
INLINE float2 huang_heading(const Hair *hair, float3 direction)
{
    return unit_or(vec3(direction.x * hair->primary, direction.z, 0), vec3(0, 1, 0)).xy;
}

/* The fibre's half width as the viewer sees it, in major radii. */
INLINE float huang_half_width(float minor_axis, float3 view)
{
    const float3 flat = unit_or(vec3(view.x, 0, view.z), vec3(0, 0, 1));
    return length(vec2(flat.x * minor_axis, flat.z));
}

REPEATED Meeting huang_meeting(Tables tables, const Hair *hair, float2 place, float3 view,
                               float3 weight, bool inside)
{
    const float side = inside ? -1.0f : 1.0f;
    const float3 normal = unit(vec3(place.x * hair->primary, 0, place.y)) * side;
    const float3 tilted = normal * cos(hair->tilt) + vec3(0, side * sin(hair->tilt), 0);
    const float eta = inside ? 1.0f / hair->eta : hair->eta;
    const float cosine = dot(view, tilted);
    const float kept = glass_albedo(tables, fast_sqrt(hair->along), cosine, eta).seen;
    const Meeting meeting = {place,  view, normal,
                             tilted, eta,  weight * (cosine > 0.0f ? 1.0f / kept : 0.0f)};
    return meeting;
}

/* `offset` runs from -1 to 1 across the visible width. */
INLINE Meeting huang_enter(Tables tables, const Hair *hair, float3 view, float offset)
{
    const float2 heading = huang_heading(hair, view);
    const float2 place = heading * complement(offset) + vec2(-heading.y, heading.x) * offset;
    return huang_meeting(tables, hair, place, view, splat3(1), false);
}

INLINE float huang_extent(const Hair *hair, float cosine)
{
    return ggx_extent(square(hair->along) * fmax(1.0f - cosine * cosine, 0.0f), cosine);
}

/* The part of a ray from a visible facet that other facets let go. */
INLINE float huang_unshadowed(const Hair *hair, const Meeting *at, float3 direction)
{
    const float cos_view = fabs(dot(at->view, at->tilted));
    const float cosine = fabs(dot(direction, at->tilted));
    const float extent = huang_extent(hair, cos_view);
    return safe_divide(cosine * (extent + cos_view),
                       extent * cosine + huang_extent(hair, cosine) * cos_view);
}

INLINE float3 huang_facet(const Hair *hair, const Meeting *at, uint *random)
{
    const Frame frame = frame_around(at->tilted);
    const float x = random_next_float(random);
    const float y = random_next_float(random);
    return frame_to_world(frame,
                          ggx_sample_visible(vec2(hair->along, hair->along),
                                             frame_to_local(frame, at->view), 1.0f, vec2(x, y)));
}

/* One of the two rays that leave a facet. */
typedef struct Branch {
    float3 direction, weight;
} Branch;

INLINE Branch huang_branch(const Hair *hair, const Meeting *at, float3 facet, bool refracts)
{
    const float reflectance = fresnel_dielectric(dot(at->view, facet), at->eta);
    const float3 direction = refracts ? refract(at->view, facet, at->eta) : mirror(at->view, facet);
    const float part = refracts ? 1.0f - reflectance : reflectance;
    const bool clear = (dot(direction, at->normal) < 0.0f) == refracts;
    const Branch branch = {
        direction, at->weight * (clear ? part * huang_unshadowed(hair, at, direction) : 0.0f)};
    return branch;
}

/* Follows a ray inside the fibre to its next meeting; `passed` is what absorption leaves. */
INLINE Meeting huang_cross(Tables tables, const Hair *hair, float2 from, Branch ray, float3 *passed)
{
    const float2 heading = huang_heading(hair, ray.direction);
    const float2 chord = heading * (-2.0f * dot(from, heading));
    const float travel =
        length(chord * vec2(1, hair->primary)) / fmax(complement(ray.direction.y), 1e-4f);
    *passed = fast_exp3(LOAD3(hair->absorption) * -travel);
    return huang_meeting(tables, hair, from + chord, -ray.direction, ray.weight * *passed, true);
}

INLINE float huang_gain(const Hair *hair, int meeting)
{
    return meeting == 0 ? hair->gains.x : meeting == 1 ? hair->gains.y : hair->gains.z;
}

/* What a meeting sends towards `direction`: by reflection outside, and by refraction inside.
 * As in Cycles, light that passes straight through is not shadowed by the fibre's own bulk. */
INLINE float3 huang_connect(const Hair *hair, const Meeting *at, float3 direction, int meeting)
{
    const bool refracts = meeting > 0;
    const float eta = refracts ? at->eta : 1.0f;
    const float3 sum = at->view + direction * eta;
    const float3 facet = unit_or(dot(sum, at->tilted) < 0.0f ? -sum : sum, at->tilted);
    const float cos_facet = dot(facet, at->view);
    if (cos_facet <= 0.0f || (dot(facet, direction) < 0.0f) != refracts ||
        (meeting != 1 && (dot(at->normal, direction) < 0.0f) != refracts)) {
        return splat3(0);
    }
    const float reflectance = fresnel_dielectric(cos_facet, at->eta);
    const float part = refracts ? 1.0f - reflectance : reflectance;
    const float jacobian =
        eta * eta * fabs(dot(facet, direction)) / fmax(length_squared(sum), 1e-12f);
    const float slope = length_squared(cross(facet, at->tilted)) / square(hair->along);
    const float density =
        ggx_density(vec2(hair->along, hair->along), slope, dot(facet, at->tilted));
    const float cos_view = fabs(dot(at->view, at->tilted));
    const float visible = 2.0f * cos_facet * density / (cos_view + huang_extent(hair, cos_view));
    return at->weight * (part * visible * jacobian * huang_unshadowed(hair, at, direction));
}

/* The area of scales that a beam meets, for each radian of the stretched circle. */
INLINE float huang_exposure(const Hair *hair, const Meeting *at, float3 direction)
{
    return dot(direction, at->tilted) * length(at->place * vec2(hair->primary, 1));
}

/* The paths of one ray that reach `direction`. Longer ones are a geometric series, spread widely.
 * The paper integrates over the fibre's surface and not over the beam, hence the exposures. */
INLINE float3 huang_gather(Tables tables, const Hair *hair, Meeting at, float3 direction,
                           float wide_density, uint *random)
{
    const float arc_rate =
        1.0f / (fmax(dot(at.view, at.normal), 1e-3f) * length(at.place * vec2(hair->primary, 1)));
    float3 sum = splat3(0);
    float3 passed = splat3(1);
    float entered = 0.0f;
    for (int meeting = 0; max3(at.weight) > 0.0f; meeting++) {
        at.weight *= huang_exposure(hair, &at, at.view);
        sum += huang_connect(hair, &at, direction, meeting) * huang_gain(hair, meeting);
        if (meeting == HUANG_MEETINGS - 1) {
            break;
        }
        const float3 facet = huang_facet(hair, &at, random);
        const float escape = fmax(1.0f - fresnel_dielectric(dot(at.view, facet), at.eta), 1e-5f);
        if (meeting == 0) {
            entered = escape;
        } else if (hair->gains.z > 0.0f) {
            const float3 echo = passed * (1.0f - escape);
            sum += passed * echo * echo / (1.0f - echo) *
                   (entered * escape * wide_density * 2.0f * INV_PI_F);
        }
        Branch on = huang_branch(hair, &at, facet, meeting == 0);
        const float leaving =
            huang_exposure(hair, &at, meeting == 0 ? -on.direction : on.direction);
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
INLINE float huang_horizon(const Hair *hair, float3 view, float side)
{
    const float2 flat = unit_or(vec3(view.x, view.z, 0), vec3(0, 1, 0)).xy;
    const float cosine = saturate(-tan(hair->tilt) * view.y / fmax(complement(view.y), 1e-6f));
    const float2 normal = flat * cosine + vec2(-flat.y, flat.x) * (side * complement(cosine));
    const float2 place = unit(vec3(normal.x, normal.y * hair->primary, 0)).xy;
    const float2 heading = huang_heading(hair, view);
    return clamp(dot(place, vec2(-heading.y, heading.x)), -0.999f, 0.999f);
}

/* Simpson's rule across the fibre. Its steps are Cycles', because the weight of its two ends shows
 * in pale hair. Of a smooth fibre's many steps, an evenly spaced few are taken at random. */
OUTLINE LobeValue huang_evaluate(Tables tables, const Lobe *lobe, float3 view, float3 direction)
{
    const Hair *hair = &lobe->as.hair;
    const Frame frame = fibre_frame(LOAD3(hair->tangent), LOAD3(lobe->normal));
    const float3 from = frame_to_local(frame, view);
    const float3 to = frame_to_local(frame, direction);
    const float2 span = huang_pixel_span(hair);
    const float middle = clamp(hair->offset, -0.998f, 0.998f);
    const float low = fmax(fmin(span.x, middle - 1e-3f), huang_horizon(hair, from, -1.0f));
    const float high = fmin(fmax(span.y, middle + 1e-3f), huang_horizon(hair, from, 1.0f));
    if (high <= low) {
        return lobe_value(splat3(0), 1.0f);
    }
    const float wide = longitudinal_density(from.y, to.y, 4.0f * hair->along) / TWO_PI_F;
    const int steps = 2 * (int)ceil((high - low) / (1.6f * hair->along));
    const int stride = steps / HUANG_MOST_RAYS * 2 + 1;
    uint random = hash_combine(hash_combine(as_uint(to.x), as_uint(from.y)), as_uint(hair->offset));
    float3 sum = splat3(0);
    for (int i = (int)(random_next_float(&random) * (float)stride); i <= steps; i += stride) {
        const Meeting first =
            huang_enter(tables, hair, from, mix(low, high, (float)i / (float)steps));
        const float weight = i == 0 || i == steps ? 1.0f : i % 2 ? 4.0f : 2.0f;
        sum += huang_gather(tables, hair, first, to, wide, &random) * weight;
    }
    const float covered = (high - low) / fmax(span.y - span.x, high - low);
    return lobe_value(sum * (covered * (float)stride / (3.0f * (float)steps)), 1.0f);
}

/* Keeps one of a stream of branches, each with a chance in proportion to its weight. */
typedef struct BranchChoice {
    Branch kept;
    float total, random;
} BranchChoice;

INLINE void huang_offer(BranchChoice *choice, float3 direction, float3 weight)
{
    const float size = average3(weight);
    if (size > 0.0f) {
        choice->total += size;
        const float chance = size / choice->total;
        if (choice->random < chance) {
            choice->kept.direction = direction;
            choice->kept.weight = weight / size;
            choice->random = choice->random / chance;
        } else {
            choice->random = (choice->random - chance) / (1.0f - chance);
        }
        choice->random = fmin(choice->random, BELOW_ONE);
    }
}

OUTLINE LobeSample huang_sample(Tables tables, const Lobe *lobe, float3 view, float3 numbers)
{
    const Hair *hair = &lobe->as.hair;
    const Frame frame = fibre_frame(LOAD3(hair->tangent), LOAD3(lobe->normal));
    const float3 from = frame_to_local(frame, view);
    const float offset = hair->half_pixel < 1.0f ? hair->offset : 2.0f * numbers.y - 1.0f;
    uint random = hash_combine(as_uint(numbers.z), as_uint(numbers.y));
    BranchChoice choice = {{from, splat3(0)}, 0.0f, numbers.x};
    Meeting at = huang_enter(tables, hair, from, offset);
    float3 both_crossings = splat3(1);
    float inner_reflectance = 0.0f;
    for (int meeting = 0; meeting < HUANG_MEETINGS && max3(at.weight) > 0.0f; meeting++) {
        const float3 facet = huang_facet(hair, &at, &random);
        const Branch out = huang_branch(hair, &at, facet, meeting > 0);
        const Branch on = huang_branch(hair, &at, facet, meeting == 0);
        huang_offer(&choice, out.direction, out.weight * huang_gain(hair, meeting));
        if (meeting > 0) {
            inner_reflectance += 0.5f * fresnel_dielectric(dot(at.view, facet), at.eta);
        }
        if (meeting < HUANG_MEETINGS - 1) {
            float3 passed = splat3(1);
            at = huang_cross(tables, hair, at.place, on, &passed);
            both_crossings *= passed;
        } else {
            const float3 crossing = sqrt(both_crossings);
            const float escape = fmax(1.0f - inner_reflectance, 1e-5f);
            const float sine = longitudinal_sample(from.y, 4.0f * hair->along,
                                                   vec2(random_next_float(&random), numbers.z));
            huang_offer(&choice, fibre_direction(sine, TWO_PI_F * random_next_float(&random)),
                        on.weight * crossing * escape / (1.0f - crossing * (1.0f - escape)));
        }
    }
    const LobeSample sample = {frame_to_world(frame, choice.kept.direction),
                               choice.total > 0.0f ? RAY_GLOSSY | RAY_REFLECT : 0,
                               lobe_value(choice.kept.weight * choice.total, 1.0f)};
    return sample;
}

#endif
