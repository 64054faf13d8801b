/* One march through the volumes along a ray, which settles three things: the light that they emit,
 * where the path scatters, if it does, and a place at which to sample a light. That place is chosen
 * apart from the scattering, so that thin haze is lit on every ray (Kulla and Fajardo 2012,
 * "Importance Sampling Techniques for Path Tracing in Participating Media"). */
#ifndef CLEAVE_KERNEL_VOLUME_FLIGHT_H
#define CLEAVE_KERNEL_VOLUME_FLIGHT_H

#include "kernel/volume/medium.h"

/* A place on the ray, and what the scattering there is multiplied by. */
typedef struct Stop {
    float t;     /* Negative if there is none. */
    float probe; /* Where its piece measured the medium. */
    float3 transmittance;
    float pdf;  /* A unit of length. */
    float most; /* As in its piece. */
} Stop;

/* Distances that are uniform in angle as seen from a light, which cancels its falloff. */
typedef struct Fan {
    float nearest, height; /* Of the light from the ray; the height is 0 when there is none. */
    float first_angle, angles;
} Fan;

typedef struct Flight {
    float3 depth;         /* Optical, so far. */
    float3 sampled_depth; /* Only over steps that can scatter. */
    float3 emission;
    float inscatter; /* The sum of the steps' weights as places to sample a light. */
    Stop scatter, lit;
} Flight;

/* The random choices of one flight. */
typedef struct FlightPlan {
    float3 channels; /* The odds that each colour channel decides the distance. */
    float3 channel;  /* 1 in the one that does. */
    float depth;     /* At which the path scatters. */
    float fan_t;     /* Where the light is sampled; negative to choose by the medium instead. */
    float random;
} FlightPlan;

INLINE Fan fan_from(const Ray *ray, March march, float3 light, float radius)
{
    const float3 offset = light - ray->origin;
    const float nearest = dot(offset, ray->direction);
    const float height =
        sqrt(length_squared(offset - ray->direction * nearest) + 0.25f * square(radius));
    const float first = atan2(march.start - nearest, height);
    const float angles = atan2(march.end - nearest, height) - first;
    const Fan fan = {nearest, angles > 1e-3f ? height : 0.0f, first, angles};
    return fan;
}

INLINE float fan_sample(Fan fan, March march, float random)
{
    return clamp(fan.nearest + fan.height * tan(fan.first_angle + random * fan.angles), march.start,
                 march.end);
}

INLINE float fan_pdf(Fan fan, float t)
{
    return fan.height / (fan.angles * (square(fan.height) + square(t - fan.nearest)));
}

/* The integral of exp(-rate x) from 0 to `span`. */
INLINE float decayed_length(float rate, float span)
{
    return rate * span > 1e-6f ? -expm1(-rate * span) / rate : span;
}

/* A lump has no length, however far into it a path gets. */
INLINE Stop stop_after(Stop start, Medium medium, float into, float pdf)
{
    const Stop stop = {start.most > 0.0f ? start.probe : start.t + into, start.probe,
                       start.transmittance * decay(medium.extinction * into), pdf, start.most};
    return stop;
}

INLINE void flight_scatter(Flight *flight, const FlightPlan *plan, Medium medium, Stop start,
                           float span)
{
    const float3 rate = medium.extinction * (is_zero3(medium.scattering) ? 0.0f : 1.0f);
    const float left = plan->depth - dot(flight->sampled_depth, plan->channel);
    const float own_rate = dot(rate, plan->channel);
    if (flight->scatter.t < 0.0f && left < own_rate * span) {
        const float into = fmax(left, 0.0f) / own_rate;
        const float pdf = dot(plan->channels, rate * decay(flight->sampled_depth + rate * into));
        flight->scatter = stop_after(start, medium, into, pdf);
    }
    flight->sampled_depth += rate * span;
}

/* The stop's pdf is left to be divided by `inscatter`. Within a step it follows the channel that
 * light gets furthest in, so that no channel's weight is unbounded. */
INLINE void flight_light(Flight *flight, FlightPlan *plan, Medium medium, Stop start, float span)
{
    const float rate = min3(vec3(medium.scattering.x > 0.0f ? medium.extinction.x : 1e18f,
                                 medium.scattering.y > 0.0f ? medium.extinction.y : 1e18f,
                                 medium.scattering.z > 0.0f ? medium.extinction.z : 1e18f));
    const float reach = decayed_length(rate, span);
    const float density = dot(plan->channels, start.transmittance * medium.scattering);
    if (!(density * reach > 0.0f)) {
        return;
    }
    float into = start.most > 0.0f ? -1.0f : plan->fan_t - start.t;
    if (plan->fan_t < 0.0f && choose_second(flight->inscatter, density * reach, &plan->random)) {
        into = fmin(rate * span > 1e-6f ? -log1p(-plan->random * reach * rate) / rate
                                        : plan->random * span,
                    span);
    } else if (plan->fan_t < 0.0f) {
        into = -1;
    }
    if (into >= 0.0f && into <= span) {
        flight->lit = stop_after(start, medium, into, density * fast_exp(-rate * into));
    }
    flight->inscatter += density * reach;
}

INLINE void flight_cross(const KernelScene *scene, Flight *flight, FlightPlan *plan, Piece piece,
                         Medium medium)
{
    Stop start = {piece.start, piece.probe, decay(flight->depth), 0, 0};
    float span = piece.reach;
    if (is_lump(scene, piece)) { /* It is crossed as one unit of a denser or a thinner medium. */
        const float3 lengths = piece_lengths(scene, piece, medium.extinction);
        medium.extinction *= lengths;
        start.transmittance *= lengths;
        start.most = piece.most;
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
INLINE Flight fly(const KernelScene *scene, const Path *path, March march, FlightPlan plan,
                  Lobe *lobes)
{
    Flight flight = {.scatter = {.t = -1}, .lit = {.t = -1}};
    while (march_goes_on(&march) && min3(flight.depth) < OPAQUE_DEPTH) {
        const Piece piece = march_next(scene, path, &march);
        if (is_lump(scene, piece) && lobes && plan.fan_t >= piece.start && plan.fan_t < piece.end) {
            const Stop stop = {plan.fan_t, plan.fan_t, decay(flight.depth), 0, piece.most};
            flight.lit = stop;
        }
        if (piece.probe < 0.0f) {
            continue;
        }
        Closures closures = closures_empty(lobes, lobes ? MAX_LOBES : 0);
        const Medium medium = medium_at(scene, path, piece.probe, &closures);
        if (!is_zero3(medium.extinction + fabs(medium.emission))) {
            flight_cross(scene, &flight, &plan, piece, medium);
            if (!lobes || flight.scatter.t >= 0.0f) {
                flight.depth = forgive_depth(scene, &march, flight.depth);
            }
        }
    }
    return flight;
}

/* What the light at a flight's stop is divided by, with both ways of choosing it weighed. Between
 * lumps the medium's own density is unknown, so for the weights the stretch's bound stands in. */
INLINE float lit_pdf(const Flight *flight, const FlightPlan *plan, Fan fan)
{
    const Stop lit = flight->lit;
    const float own = safe_divide(lit.pdf, flight->inscatter);
    if (!(fan.height > 0.0f)) {
        return own;
    }
    const float both = 0.5f * ((lit.most > 0.0f ? lit.most : own) + fan_pdf(fan, lit.t));
    return lit.most > 0.0f && plan->fan_t < 0.0f ? both * own / lit.most : both;
}

#endif
