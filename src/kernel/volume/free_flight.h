/* One flight through the volumes along a ray, which settles three things: the light that they emit,
 * where the path scatters, if it does, and a place at which to sample a light. That place is chosen
 * apart from the scattering, so that thin haze is lit on every ray.
 *
 * A flight crosses slabs, which are uniform and have a closed form, and tentative collisions, which
 * have no length. flight_march.h finds both. */
#ifndef CLEAVE_KERNEL_VOLUME_FREE_FLIGHT_H
#define CLEAVE_KERNEL_VOLUME_FREE_FLIGHT_H

#include "kernel/math/warp.h"
#include "kernel/volume/march.h"

/* Less transmittance than this counts as none. */
#define OPAQUE_TRANSMITTANCE 1e-9f

/* How a flight finds its place for a light sample, unless it is given a distance. */
#define LIT_BY_MEDIUM                                                                             \
    (-1.0f)                    /* In proportion to what the medium scatters, along the whole ray. \
                                */
#define LIT_AT_SCATTER (-2.0f) /* Where the path scatters, so that the flight can stop there. */
#define LIT_NOWHERE (-3.0f)

typedef struct VolumeEvent {
    /* Transmittance x scattering coefficient, over the pdf of the place. At a distance that the
     * flight was given, it is the transmittance alone. */
    float3 weight;
    float t;     /* Negative if there is none. */
    float probe; /* Where the medium was measured. */
} VolumeEvent;

typedef struct FreeFlight {
    float3 transmittance;
    float3 survival; /* For each channel, the chance of getting this far if it were the hero. */
    float3 odds;     /* That each channel is the hero, which decides the distance. */
    uint hero;
    float threshold; /* The path scatters where the hero's survival falls under this. */
    bool may_scatter;
    float lit_at;    /* A distance, or LIT_. */
    float random;    /* For choosing among places to light, */
    float inscatter; /* whose weights add up to this. */
    float3 emission;
    VolumeEvent scatter, lit;
} FreeFlight;

INLINE FreeFlight flight_begin(float3 throughput, bool may_scatter, float lit_at, float4 random)
{
    const float3 odds = fabs(throughput) * fast_divide(1.0f, sum3(fabs(throughput)));
    const bool blue = random.w >= odds.x + odds.y && odds.z > 0.0f;
    const FreeFlight flight = {.transmittance = splat3(1),
                               .survival = splat3(1),
                               .odds = odds,
                               .hero = random.w < odds.x ? 0 : 1 + blue,
                               .threshold = 1.0f - random.x,
                               .may_scatter = may_scatter,
                               .lit_at = lit_at,
                               .random = random.y,
                               .scatter = {.t = -1},
                               .lit = {.t = -1}};
    return flight;
}

INLINE float hero_channel(const FreeFlight *flight, float3 color)
{
    return flight->hero == 0 ? color.x : flight->hero == 1 ? color.y : color.z;
}

/* The integral of exp(-rate x) from 0 to `span`. */
INLINE float decayed_length(float rate, float span)
{
    const float depth = rate * span;
    return depth > 0.03f ? fast_divide(1.0f - fast_exp(-depth), rate)
                         : span * (1.0f - depth * (0.5f - depth * (1.0f / 6.0f)));
}

INLINE float3 decayed_lengths(float3 rate, float span)
{
    return vec3(decayed_length(rate.x, span), decayed_length(rate.y, span),
                decayed_length(rate.z, span));
}

/* The x at which exp(-x) has fallen by `loss`. */
INLINE float depth_of_loss(float loss)
{
    return loss > 0.03f ? -fast_log(fmax(1.0f - loss, 1e-30f))
                        : loss * (1.0f + loss * (0.5f + loss * (1.0f / 3.0f)));
}

/* Light samples follow the channel that light gets furthest in, so that no weight is unbounded. */
INLINE float lit_extinction(Medium medium)
{
    const float rate = min3(vec3(medium.scattering.x > 0.0f ? medium.extinction.x : 1e18f,
                                 medium.scattering.y > 0.0f ? medium.extinction.y : 1e18f,
                                 medium.scattering.z > 0.0f ? medium.extinction.z : 1e18f));
    return rate < 1e18f ? rate : 0.0f;
}

INLINE bool flight_may_scatter(const KernelScene *scene, const FreeFlight *flight)
{
    return HAS(scene, FEATURE_VOLUME_SCATTER) && flight->may_scatter && flight->scatter.t < 0.0f;
}

INLINE bool flight_has_stopped(const FreeFlight *flight)
{
    return flight->lit_at == LIT_AT_SCATTER && flight->scatter.t >= 0.0f;
}

/* Keeps one of the places that it is offered, in proportion to `weight`. */
INLINE bool flight_takes_lit(const KernelScene *scene, FreeFlight *flight, float weight)
{
    if (!HAS(scene, FEATURE_VOLUME_SCATTER) || flight->lit_at != LIT_BY_MEDIUM ||
        !(weight > 0.0f)) {
        return false;
    }
    const bool taken = choose_second(flight->inscatter, weight, &flight->random);
    flight->inscatter += weight;
    return taken;
}

INLINE void scatter_in_slab(FreeFlight *flight, Medium medium, VolumeEvent start, float span)
{
    const float3 rate = medium.extinction;
    const float3 after = flight->survival * transmittance_of(rate * span);
    if (hero_channel(flight, after) < flight->threshold && hero_channel(flight, rate) > 0.0f) {
        const float before = hero_channel(flight, flight->survival);
        const float depth = depth_of_loss(fast_divide(before - flight->threshold, before));
        const float into = clamp(fast_divide(depth, hero_channel(flight, rate)), 0.0f, span);
        const float3 passed = transmittance_of(rate * into);
        const float pdf = dot(flight->odds, rate * flight->survival * passed);
        flight->scatter = start;
        flight->scatter.t += into;
        flight->scatter.weight *= passed * safe_divide(1.0f, pdf);
    }
    flight->survival = after;
}

INLINE void light_in_slab(const KernelScene *scene, FreeFlight *flight, Medium medium,
                          VolumeEvent start, float span)
{
    const float rate = lit_extinction(medium);
    const float reach = decayed_length(rate, span);
    const float density = dot(flight->odds, start.weight);
    if (flight_takes_lit(scene, flight, density * reach)) {
        const float loss = flight->random * reach * rate;
        const float into = fmin(
            loss > 1e-6f ? fast_divide(depth_of_loss(loss), rate) : flight->random * reach, span);
        flight->lit = start;
        flight->lit.t += into;
        flight->lit.weight *= transmittance_of(nonnegative3(medium.extinction - rate) * into) *
                              fast_divide(1.0f, density);
    }
}

/* `probe` is where the slab was measured, or negative if it is the same wherever that is done. */
INLINE void flight_cross_slab(const KernelScene *scene, FreeFlight *flight, Medium medium, float t,
                              float end, float probe)
{
    const float span = end - t;
    if (HAS(scene, FEATURE_VOLUME_SCATTER) && flight->lit_at >= t && flight->lit_at <= end) {
        const VolumeEvent event = {flight->transmittance *
                                       transmittance_of(medium.extinction * (flight->lit_at - t)),
                                   flight->lit_at, probe};
        flight->lit = event;
    }
    if (!HAS(scene, FEATURE_VOLUME_SLABS)) {
        return;
    }
    if (!is_zero3(medium.emission)) {
        flight->emission +=
            flight->transmittance * medium.emission * decayed_lengths(medium.extinction, span);
    }
    if (HAS(scene, FEATURE_VOLUME_SCATTER) && !is_zero3(medium.scattering)) {
        const VolumeEvent start = {flight->transmittance * medium.scattering, t, probe};
        if (flight_may_scatter(scene, flight)) {
            scatter_in_slab(flight, medium, start, span);
        }
        light_in_slab(scene, flight, medium, start, span);
    }
    flight->transmittance *= transmittance_of(medium.extinction * span);
}

INLINE void flight_cross_collision(const KernelScene *scene, FreeFlight *flight, Medium medium,
                                   Collision collision)
{
    /* For each channel, the length of medium that is seen: no more than stops all light. */
    float3 lengths = decayed_lengths(medium.extinction, collision.reach);
    if (collision.is_poisson) {
        const float3 depth = fmax(medium.extinction * collision.reach, splat3(1));
        lengths = collision.reach * vec3(fast_divide(1.0f, depth.x), fast_divide(1.0f, depth.y),
                                         fast_divide(1.0f, depth.z));
    }
    const float3 stopped = fmin(medium.extinction * lengths, splat3(1));
    const float3 seen = flight->transmittance * lengths;
    const VolumeEvent event = {seen * medium.scattering, collision.t, -1};
    flight->emission += seen * medium.emission;
    flight->transmittance *= 1.0f - stopped;
    if (flight_may_scatter(scene, flight) && !is_zero3(medium.scattering)) {
        const float pdf = dot(flight->odds, flight->survival * stopped);
        flight->survival *= 1.0f - stopped;
        if (hero_channel(flight, flight->survival) < flight->threshold) {
            flight->scatter = event;
            flight->scatter.weight *= safe_divide(1.0f, pdf);
        }
    }
    const float weight = dot(flight->odds, event.weight);
    if (flight_takes_lit(scene, flight, weight)) {
        flight->lit = event;
        flight->lit.weight *= fast_divide(1.0f, weight);
    }
}

/* Once the flight is over. */
INLINE VolumeEvent flight_lit_event(const FreeFlight *flight)
{
    VolumeEvent event = flight->lit;
    if (flight->lit_at == LIT_AT_SCATTER) {
        event = flight->scatter;
    } else if (flight->lit_at == LIT_BY_MEDIUM) {
        event.weight *= flight->inscatter;
    }
    return event;
}

/* What the throughput of a path that has not scattered is multiplied by. */
INLINE float3 flight_crossing_weight(const FreeFlight *flight)
{
    return flight->transmittance * (max3(flight->transmittance) > OPAQUE_TRANSMITTANCE
                                        ? safe_divide(1.0f, dot(flight->odds, flight->survival))
                                        : 0.0f);
}

#endif
