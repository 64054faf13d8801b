/* One march through the volumes along a ray, which settles three things: the light that they emit,
 * where the path scatters, if it does, and a place at which to sample a light. That place is chosen
 * apart from the scattering, so that thin haze is lit on every ray (Kulla and Fajardo 2012,
 * "Importance Sampling Techniques for Path Tracing in Participating Media"). */
#ifndef CLEAVE_KERNEL_VOLUME_FREE_FLIGHT_H
#define CLEAVE_KERNEL_VOLUME_FREE_FLIGHT_H

#include "kernel/volume/medium.h"

/* A place on the ray, and what the scattering there is multiplied by. */
typedef struct VolumeEvent {
    float t;     /* Negative if there is none. */
    float probe; /* Where its step measured the medium. */
    float3 transmittance;
    float pdf;      /* A unit of length. */
    float majorant; /* As in its step. */
} VolumeEvent;

/* Distances that are uniform in angle as seen from a light, which cancels its falloff. */
typedef struct Equiangular {
    float nearest, height; /* Of the light from the ray; the height is 0 when there is none. */
    float first_angle, angles;
} Equiangular;

typedef struct FreeFlight {
    float3 depth;         /* Optical, so far. */
    float3 sampled_depth; /* Only over steps that can scatter. */
    float3 emission;
    float inscatter; /* The sum of the steps' weights as places to sample a light. */
    VolumeEvent scatter, lit;
} FreeFlight;

/* The random choices of one flight. */
typedef struct FlightPlan {
    float3 channels;     /* The odds that each colour channel decides the distance. */
    float3 channel;      /* 1 in the one that does. */
    float depth;         /* At which the path scatters. */
    float equiangular_t; /* Where the light is sampled; negative to choose by the medium instead. */
    float random;
} FlightPlan;

INLINE Equiangular equiangular_from(const Ray *ray, March march, float3 light, float radius)
{
    const float3 offset = light - ray->origin;
    const float nearest = dot(offset, ray->direction);
    const float height =
        sqrt(length_squared(offset - ray->direction * nearest) + 0.25f * square(radius));
    const float first = atan2(march.start - nearest, height);
    const float angles = atan2(march.end - nearest, height) - first;
    const Equiangular equiangular = {nearest, angles > 1e-3f ? height : 0.0f, first, angles};
    return equiangular;
}

INLINE float equiangular_sample(Equiangular equiangular, March march, float random)
{
    return clamp(equiangular.nearest + equiangular.height * tan(equiangular.first_angle +
                                                                random * equiangular.angles),
                 march.start, march.end);
}

INLINE float equiangular_pdf(Equiangular equiangular, float t)
{
    return equiangular.height /
           (equiangular.angles * (square(equiangular.height) + square(t - equiangular.nearest)));
}

/* The integral of exp(-rate x) from 0 to `span`. */
INLINE float decayed_length(float rate, float span)
{
    return rate * span > 1e-6f ? -expm1(-rate * span) / rate : span;
}

/* A tentative collision has no length, however far into it a path gets. */
INLINE VolumeEvent event_after(VolumeEvent start, Medium medium, float into, float pdf)
{
    const VolumeEvent event = {start.majorant > 0.0f ? start.probe : start.t + into, start.probe,
                               start.transmittance * transmittance_of(medium.extinction * into),
                               pdf, start.majorant};
    return event;
}

INLINE void flight_scatter(FreeFlight *flight, const FlightPlan *plan, Medium medium,
                           VolumeEvent start, float span)
{
    const float3 rate = medium.extinction * (is_zero3(medium.scattering) ? 0.0f : 1.0f);
    const float left = plan->depth - dot(flight->sampled_depth, plan->channel);
    const float own_rate = dot(rate, plan->channel);
    if (flight->scatter.t < 0.0f && left < own_rate * span) {
        const float into = fmax(left, 0.0f) / own_rate;
        const float pdf =
            dot(plan->channels, rate * transmittance_of(flight->sampled_depth + rate * into));
        flight->scatter = event_after(start, medium, into, pdf);
    }
    flight->sampled_depth += rate * span;
}

/* The event's pdf is left to be divided by `inscatter`. Within a step it follows the channel that
 * light gets furthest in, so that no channel's weight is unbounded. */
INLINE void flight_light(FreeFlight *flight, FlightPlan *plan, Medium medium, VolumeEvent start,
                         float span)
{
    const float rate = min3(vec3(medium.scattering.x > 0.0f ? medium.extinction.x : 1e18f,
                                 medium.scattering.y > 0.0f ? medium.extinction.y : 1e18f,
                                 medium.scattering.z > 0.0f ? medium.extinction.z : 1e18f));
    const float reach = decayed_length(rate, span);
    const float density = dot(plan->channels, start.transmittance * medium.scattering);
    if (!(density * reach > 0.0f)) {
        return;
    }
    float into = start.majorant > 0.0f ? -1.0f : plan->equiangular_t - start.t;
    if (plan->equiangular_t < 0.0f &&
        choose_second(flight->inscatter, density * reach, &plan->random)) {
        into = fmin(rate * span > 1e-6f ? -log1p(-plan->random * reach * rate) / rate
                                        : plan->random * span,
                    span);
    } else if (plan->equiangular_t < 0.0f) {
        into = -1;
    }
    if (into >= 0.0f && into <= span) {
        flight->lit = event_after(start, medium, into, density * fast_exp(-rate * into));
    }
    flight->inscatter += density * reach;
}

INLINE void flight_cross(const KernelScene *scene, FreeFlight *flight, FlightPlan *plan,
                         MarchStep step, Medium medium)
{
    VolumeEvent start = {step.start, step.probe, transmittance_of(flight->depth), 0, 0};
    float span = step.reach;
    if (is_collision(scene,
                     step)) { /* It is crossed as one unit of a denser or a thinner medium. */
        const float3 lengths = step_lengths(scene, step, medium.extinction);
        medium.extinction *= lengths;
        start.transmittance *= lengths;
        start.majorant = step.majorant;
        span = 1;
    }
    if (!is_zero3(medium.emission)) {
        flight->emission += start.transmittance * medium.emission *
                            vec3(decayed_length(medium.extinction.x, span),
                                 decayed_length(medium.extinction.y, span),
                                 decayed_length(medium.extinction.z, span));
    }
    flight_scatter(flight, plan, medium, start, span);
    flight_light(flight, plan, medium, start, span);
    flight->depth += medium.extinction * span;
}

/* `lobes` has room for MAX_LOBES, or is null for a path that may not scatter. */
INLINE FreeFlight sample_free_flight(const KernelScene *scene, const Path *path, March march,
                                     FlightPlan plan, Lobe *lobes)
{
    FreeFlight flight = {.scatter = {.t = -1}, .lit = {.t = -1}};
    while (march_continues(&march) && min3(flight.depth) < OPAQUE_DEPTH) {
        const MarchStep step = march_next(scene, path, &march);
        if (is_collision(scene, step) && lobes && plan.equiangular_t >= step.start &&
            plan.equiangular_t < step.end) {
            const VolumeEvent event = {plan.equiangular_t, plan.equiangular_t,
                                       transmittance_of(flight.depth), 0, step.majorant};
            flight.lit = event;
        }
        if (step.probe < 0.0f) {
            continue;
        }
        Closures closures = closures_empty(lobes, lobes ? MAX_LOBES : 0);
        const Medium medium = medium_at(scene, path, step.probe, &closures);
        if (!is_zero3(medium.extinction + fabs(medium.emission))) {
            flight_cross(scene, &flight, &plan, step, medium);
            if (!lobes || flight.scatter.t >= 0.0f) {
                flight.depth = transmittance_roulette(scene, &march, flight.depth);
            }
        }
    }
    return flight;
}

/* What the light at a flight's event is divided by, with both ways of choosing it weighed. Between
 * tentative collisions the medium's own density is unknown, so for the weights the segment's
 * majorant stands in. */
INLINE float lit_pdf(const FreeFlight *flight, const FlightPlan *plan, Equiangular equiangular)
{
    const VolumeEvent lit = flight->lit;
    const float own = safe_divide(lit.pdf, flight->inscatter);
    if (!(equiangular.height > 0.0f)) {
        return own;
    }
    const float both =
        0.5f * ((lit.majorant > 0.0f ? lit.majorant : own) + equiangular_pdf(equiangular, lit.t));
    return lit.majorant > 0.0f && plan->equiangular_t < 0.0f ? both * own / lit.majorant : both;
}

#endif
