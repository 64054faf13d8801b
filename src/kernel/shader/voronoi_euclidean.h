/* The usual Voronoi texture, in three dimensions and with straight distances, for one place or for
 * the three samples of a bump. Sites are hashed a row at a time, and a row that is too far away to
 * matter is skipped. `count` is 1 or 3, and a constant. */
#ifndef CLEAVE_KERNEL_SHADER_VORONOI_EUCLIDEAN_H
#define CLEAVE_KERNEL_SHADER_VORONOI_EUCLIDEAN_H

#include "kernel/shader/bump_samples.h"
#include "kernel/shader/pattern_hash.h"

/* The cell that the centre is in. All other places are measured from its corner. */
typedef struct VoronoiHome {
    uint x, y, z;
    float randomness;
    BumpSamples p;
    float3 low, high; /* The samples' bounds. */
} VoronoiHome;

ALWAYS_INLINE VoronoiHome voronoi_home(BumpSamples p, float randomness, uint count)
{
    const BumpSamples within = samples_moved(p, -floor(p.center));
    VoronoiHome home = {(uint)floor_to_int(p.center.x),
                        (uint)floor_to_int(p.center.y),
                        (uint)floor_to_int(p.center.z),
                        randomness,
                        within,
                        within.center,
                        within.center};
    if (count > 1) {
        home.low = fmin(within.center, fmin(within.x, within.y));
        home.high = fmax(within.center, fmax(within.x, within.y));
    }
    return home;
}

/* The sites of four cells along x. A GPU does no work for those that are not read. */
typedef struct SiteRow {
    float4 x, y, z;
} SiteRow;

INLINE float4 pcg_fraction(uint4 v, float scale)
{
    return convert_float4(as_int4(v & 0x7fffffffU)) * (scale * 0x1p-31f);
}

/* From the cell at this offset on. The hash is hash_cell's. */
ALWAYS_INLINE SiteRow site_row(const VoronoiHome *home, int x, int y, int z)
{
    const uint4 lanes = {0, 1, 2, 3};
    uint4 a = (lanes + (home->x + (uint)x)) * PCG_MULTIPLIER + PCG_INCREMENT;
    uint4 b = (uint4)((home->y + (uint)y) * PCG_MULTIPLIER + PCG_INCREMENT);
    uint4 c = (uint4)((home->z + (uint)z) * PCG_MULTIPLIER + PCG_INCREMENT);
    a += b * c;
    b += c * a;
    c += a * b;
    a = pcg_shift(a);
    b = pcg_shift(b);
    c = pcg_shift(c);
    a += b * c;
    b += c * a;
    c += a * b;
    const SiteRow row = {pcg_fraction(a, home->randomness) + (vec4(0, 1, 2, 3) + (float)x),
                         pcg_fraction(b, home->randomness) + (float)y,
                         pcg_fraction(c, home->randomness) + (float)z};
    return row;
}

INLINE float4 squared_distances(SiteRow row, float3 p)
{
    return (row.x - p.x) * (row.x - p.x) + (row.y - p.y) * (row.y - p.y) +
           (row.z - p.z) * (row.z - p.z);
}

/* The least squared distance that a site of this row can have from a sample. */
INLINE float row_bound(const VoronoiHome *home, int y, int z)
{
    const float2 corner = vec2(y, z);
    const float2 gap =
        fmax(fmax(corner - home->high.yz, home->low.yz - home->randomness - corner), vec2(0, 0));
    return dot(gap, gap);
}

/* Along one axis: the home cell, then its nearer neighbour, then the other. */
INLINE int nearest_first(int step, float within)
{
    return step == 0 ? 0 : (step == 1) == (within < 0.5f) ? -1 : 1;
}

/* A key is a squared distance whose lowest bits are replaced by the cell's offset, plus one, two
 * bits an axis. So one minimum finds both, and of equally near sites the first, as in Cycles. */
enum { KEY_OFFSET = 63, KEY_HOME = 21 };

ALWAYS_INLINE uint nearer_key(uint key, SiteRow row, uint row_bits, float3 p)
{
    const uint4 lanes = {0, 1, 2, 3};
    const uint4 keys =
        (as_uint4(squared_distances(row, p)) & ~(uint)KEY_OFFSET) | (lanes + row_bits);
    return min(min(key, keys.x), min(keys.y, keys.z));
}

INLINE float3 key_offset(uint key)
{
    return vec3(key & 3, (key >> 2) & 3, (key >> 4) & 3) - 1.0f;
}

ALWAYS_INLINE float3 key_site(const VoronoiHome *home, uint key)
{
    const SiteRow row =
        site_row(home, (int)(key & 3) - 1, (int)((key >> 2) & 3) - 1, (int)((key >> 4) & 3) - 1);
    return vec3(row.x.x, row.y.x, row.z.x);
}

/* The key of each sample's nearest site. */
ALWAYS_INLINE uint4 nearest_keys(const VoronoiHome *home, uint count)
{
    uint4 keys = (uint4)(as_uint(64.0f) | KEY_HOME);
#pragma nounroll
    for (int layer = 0; layer < 3; layer++) {
        const int z = nearest_first(layer, home->p.center.z);
#pragma nounroll
        for (int step = 0; step < 3; step++) {
            const int y = nearest_first(step, home->p.center.y);
            const uint farthest = count > 1 ? max(keys.x, max(keys.y, keys.z)) : keys.x;
            if (row_bound(home, y, z) <= as_float(farthest | KEY_OFFSET)) {
                const SiteRow row = site_row(home, -1, y, z);
                const uint row_bits = (uint)(16 * z + 4 * y + 20);
                keys.x = nearer_key(keys.x, row, row_bits, home->p.center);
                if (count > 1) {
                    keys.y = nearer_key(keys.y, row, row_bits, home->p.x);
                    keys.z = nearer_key(keys.z, row, row_bits, home->p.y);
                }
            }
        }
    }
    return keys;
}

/* From `p` to the nearest of the planes that halve the way from `own` to a site of the row. */
ALWAYS_INLINE float nearer_edge(float least, SiteRow row, float3 own, float3 p)
{
    const float4 squared = squared_distances(row, own);
    const float4 along = (row.x - own.x) * (own.x - p.x) + (row.y - own.y) * (own.y - p.y) +
                         (row.z - own.z) * (own.z - p.z) + 0.5f * squared;
    const float4 inverse = vec4(fast_rsqrt(squared.x), fast_rsqrt(squared.y), fast_rsqrt(squared.z),
                                fast_rsqrt(squared.w));
    const float4 distance = select((float4)least, along * inverse, squared > 0.0001f);
    return fmin(least, min3(distance.xyz));
}

/* A site's plane is no nearer than half of what the site is further than the sample's own. */
ALWAYS_INLINE float3 edge_distances(const VoronoiHome *home, BumpSamples own, float3 nearest,
                                    uint count)
{
    float3 least = splat3(8);
#pragma nounroll
    for (int layer = 0; layer < 3; layer++) {
        const int z = nearest_first(layer, home->p.center.z);
#pragma nounroll
        for (int step = 0; step < 3; step++) {
            const int y = nearest_first(step, home->p.center.y);
            const float3 reach = nearest + 2.0f * least;
            if (row_bound(home, y, z) <= square(count > 1 ? max3(reach) : reach.x)) {
                const SiteRow row = site_row(home, -1, y, z);
                least.x = nearer_edge(least.x, row, own.center, home->p.center);
                if (count > 1) {
                    least.y = nearer_edge(least.y, row, own.x, home->p.x);
                    least.z = nearer_edge(least.z, row, own.y, home->p.y);
                }
            }
        }
    }
    return least;
}

/* Adds a site to a polynomial smooth minimum: Quilez, "Smooth Voronoi". */
ALWAYS_INLINE float3 blend_site(float3 blend, float3 squared, float smoothness, float half_inverse)
{
    const float3 distance = vec3(fast_sqrt(squared.x), fast_sqrt(squared.y), fast_sqrt(squared.z));
    const float3 x = clamp(0.5f + (blend - distance) * half_inverse, 0.0f, 1.0f);
    const float3 t = x * x * (3.0f - 2.0f * x);
    return blend + t * (distance - blend - smoothness + smoothness * t);
}

/* The result depends on the order of the sites, which is therefore Cycles'. */
ALWAYS_INLINE float3 smooth_distances(const VoronoiHome *home, float smoothness, uint count)
{
    const float half_inverse = 0.5f / smoothness;
    float3 blend = splat3(8);
#pragma nounroll
    for (int z = -2; z <= 2; z++) {
#pragma nounroll
        for (int y = -2; y <= 2; y++) {
            if (row_bound(home, y, z) < square((count > 1 ? max3(blend) : blend.x) + smoothness)) {
                const SiteRow row = site_row(home, -2, y, z);
                const SiteRow last = site_row(home, 2, y, z);
                const float4 a = squared_distances(row, home->p.center);
                const float4 b = count > 1 ? squared_distances(row, home->p.x) : a;
                const float4 c = count > 1 ? squared_distances(row, home->p.y) : a;
                const float3 fifth = vec3(squared_distances(last, home->p.center).x,
                                          squared_distances(last, home->p.x).x,
                                          squared_distances(last, home->p.y).x);
                blend = blend_site(blend, vec3(a.x, b.x, c.x), smoothness, half_inverse);
                blend = blend_site(blend, vec3(a.y, b.y, c.y), smoothness, half_inverse);
                blend = blend_site(blend, vec3(a.z, b.z, c.z), smoothness, half_inverse);
                blend = blend_site(blend, vec3(a.w, b.w, c.w), smoothness, half_inverse);
                blend = blend_site(blend, fifth, smoothness, half_inverse);
            }
        }
    }
    return blend;
}

/* `feature` is F1, smooth F1 or the distance to an edge. */
ALWAYS_INLINE float3 euclidean_distances(uint feature, float smoothness, float randomness,
                                         BumpSamples p, uint count)
{
    const VoronoiHome home = voronoi_home(p, randomness, count);
    if (feature == VORONOI_SMOOTH_F1 && smoothness != 0.0f) {
        return smooth_distances(&home, smoothness, count);
    }
    const uint4 keys = nearest_keys(&home, count);
    BumpSamples own = home.p;
    own.center = key_site(&home, keys.x);
    if (count > 1) {
        own.x = key_site(&home, keys.y);
        own.y = key_site(&home, keys.z);
    }
    const float3 nearest =
        sqrt(vec3(length_squared(own.center - home.p.center), length_squared(own.x - home.p.x),
                  length_squared(own.y - home.p.y)));
    if (feature == VORONOI_DISTANCE_TO_EDGE) {
        return edge_distances(&home, own, nearest, count);
    }
    return nearest;
}

NOINLINE float euclidean_distance(uint feature, float smoothness, float randomness, float3 p)
{
    return euclidean_distances(feature, smoothness, randomness, bump_samples(p, p, p), 1).x;
}

/* The cells round the centre's serve samples that are a little outside it. */
INLINE float3 euclidean_bump_distances(uint feature, float smoothness, float randomness,
                                       BumpSamples p)
{
    const float3 corner = floor(p.center);
    if (is_near_cell(p.x - corner, 0.125f) && is_near_cell(p.y - corner, 0.125f)) {
        return euclidean_distances(feature, smoothness, randomness, p, 3);
    }
    float3 distances = splat3(0);
#pragma nounroll
    for (uint i = 0; i < 3; i++) { /* Mesa would inline each of three calls. */
        distances = vec3(distances.y, distances.z,
                         euclidean_distance(feature, smoothness, randomness, p.center));
        p = bump_samples(p.x, p.y, p.y);
    }
    return distances;
}

/* The offset of the cell whose site is nearest. */
NOINLINE float3 euclidean_nearest_cell(float randomness, float3 p)
{
    const VoronoiHome home = voronoi_home(bump_samples(p, p, p), randomness, 1);
    return key_offset(nearest_keys(&home, 1).x);
}

#endif
