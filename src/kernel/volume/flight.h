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
    float probe; /* Where its step measured the medium. */
    float3 transmittance;
    float pdf; /* A unit of length. */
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

INLINE void flight_scatter(Flight *flight, const FlightPlan *plan, Medium medium, Stop start,
                           float span)
{
    const float3 rate = medium.extinction * (is_zero3(medium.scattering) ? 0.0f : 1.0f);
    const float left = plan->depth - dot(flight->sampled_depth, plan->channel);
    const float own_rate = dot(rate, plan->channel);
    if (flight->scatter.t < 0.0f && left < own_rate * span) {
        const float into = fmax(left, 0.0f) / own_rate;
        const Stop stop = {start.t + into, start.probe,
                           start.transmittance * decay(medium.extinction * into),
                           dot(plan->channels, rate * decay(flight->sampled_depth + rate * into))};
        flight->scatter = stop;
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
    float into = plan->fan_t - start.t;
    if (plan->fan_t < 0.0f && choose_second(flight->inscatter, density * reach, &plan->random)) {
        into = fmin(rate * span > 1e-6f ? -log1p(-plan->random * reach * rate) / rate
                                        : plan->random * span,
                    span);
    } else if (plan->fan_t < 0.0f) {
        into = -1;
    }
    if (into >= 0.0f && into <= span) {
        const Stop stop = {start.t + into, start.probe,
                           start.transmittance * decay(medium.extinction * into),
                           density * fast_exp(-rate * into)};
        flight->lit = stop;
    }
    flight->inscatter += density * reach;
}

/* `lobes` has room for MAX_LOBES, or is null for a path that may not scatter. */
INLINE Flight fly(const KernelScene *scene, const Path *path, March march, FlightPlan plan,
                  Lobe *lobes)
{
    Flight flight = {.scatter = {.t = -1}, .lit = {.t = -1}};
    for (uint step = 0; step < march.steps && min3(flight.depth) < OPAQUE_DEPTH; step++) {
        const Stop start = {march.start + (float)step * march.step, march_probe(march, step),
                            decay(flight.depth), 0};
        Closures closures = closures_empty(lobes, lobes ? MAX_LOBES : 0);
        const Medium medium = medium_at(scene, path, start.probe, &closures);
        if (!is_zero3(medium.emission)) {
            flight.emission += start.transmittance * medium.emission *
                               vec3(decayed_length(medium.extinction.x, march.step),
                                    decayed_length(medium.extinction.y, march.step),
                                    decayed_length(medium.extinction.z, march.step));
        }
        flight_scatter(&flight, &plan, medium, start, march.step);
        flight_light(&flight, &plan, medium, start, march.step);
        flight.depth += medium.extinction * march.step;
    }
    return flight;
}

#endif
