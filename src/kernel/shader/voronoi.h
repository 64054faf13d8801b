/* Cellular noise in one to four dimensions: Worley 1996, "A Cellular Texture Basis Function". */
#ifndef CLEAVE_KERNEL_SHADER_VORONOI_H
#define CLEAVE_KERNEL_SHADER_VORONOI_H

#include "kernel/shader/voronoi_euclidean.h"

typedef struct VoronoiParams {
    uint dimensions, metric, feature, normalize;
    float detail, roughness, lacunarity, smoothness, exponent, randomness;
} VoronoiParams;

/* What is known of the cell that a place belongs to. */
typedef struct VoronoiCell {
    float4 site;
    float3 color;
    float distance;
} VoronoiCell;

NOINLINE float minkowski_length(float4 v, float exponent)
{
    const float4 powers = pow(v, (float4)exponent);
    return pow(sum3(powers.xyz) + powers.w, 1.0f / exponent);
}

INLINE float cell_distance(const VoronoiParams *params, float4 offset)
{
    const float4 v = fabs(offset);
    if (params->metric == METRIC_EUCLIDEAN) {
        return sqrt(dot(v, v));
    }
    if (params->metric == METRIC_MINKOWSKI) {
        return minkowski_length(v, params->exponent);
    }
    return params->metric == METRIC_MANHATTAN ? sum3(v.xyz) + v.w : fmax(max3(v.xyz), v.w);
}

/* The site of the cell at `offset` from `home`, measured from `home`. */
INLINE float4 cell_site(const VoronoiParams *params, float4 home, float4 offset)
{
    if (params->dimensions == 1) {
        return offset + vec4(hash_floats(1, home + offset) * params->randomness, 0, 0, 0);
    }
    return offset + hash_cell(params->dimensions, home + offset) *
                        (axis_mask(params->dimensions) * params->randomness);
}

NOINLINE float3 cell_color(uint dimensions, float4 cell)
{
    if (dimensions == 1) {
        return hash_floats3(1, cell);
    }
    return hash_cell(max(dimensions, 3U), cell).xyz;
}

/* The offset of the cell whose site is nearest to `from`, among those round `middle` but for the
 * one at `except`. */
NOINLINE float4 nearest_cell(VoronoiParams params, float4 home, float4 from, float4 middle,
                             float4 except)
{
    const float4 reach = axis_mask(params.dimensions);
    float4 step = -reach;
    float4 nearest = middle;
    float least = FLT_MAX;
    do {
        const float4 offset = middle + step;
        const float distance = cell_distance(&params, cell_site(&params, home, offset) - from);
        if (distance < least && dot(offset - except, offset - except) > 0.0f) {
            least = distance;
            nearest = offset;
        }
    } while (next_cell(&step, reach));
    return nearest;
}

/* A polynomial smooth minimum over the sites: Quilez, "Smooth Voronoi". */
INLINE VoronoiCell smooth_cell(const VoronoiParams *params, float4 home, float4 within)
{
    const float4 reach = axis_mask(params->dimensions) * 2.0f;
    float4 offset = -reach;
    VoronoiCell blend = {(float4)0, splat3(0), 0};
    bool first = true;
    do {
        const float4 site = cell_site(params, home, offset);
        const float distance = cell_distance(params, site - within);
        const float t =
            first ? 1.0f
                  : smoothstep01(0.5f + 0.5f * (blend.distance - distance) / params->smoothness);
        if (t > 0.0f) {
            const float dip = params->smoothness * t * (1.0f - t);
            const float shade = dip / (1.0f + 3.0f * params->smoothness);
            blend.distance = mix(blend.distance, distance, t) - dip;
            blend.color =
                mix(blend.color, cell_color(params->dimensions, home + offset), t) - shade;
            blend.site = mix(blend.site, site, t) - axis_mask(params->dimensions) * shade;
        }
        first = false;
    } while (next_cell(&offset, reach));
    blend.site += home;
    return blend;
}

/* To the nearest of the planes that halve the way from `own` to each other site. On a line, Cycles
 * measures from the home cell's site, nearest or not. */
INLINE float edge_distance(const VoronoiParams *params, float4 home, float4 within, float4 own)
{
    if (params->dimensions == 1) {
        own = cell_site(params, home, (float4)0);
    }
    const float4 reach = axis_mask(params->dimensions);
    float4 offset = -reach;
    float least = FLT_MAX;
    do {
        const float4 apart = cell_site(params, home, offset) - own;
        if (dot(apart, apart) > 0.0001f) {
            const float distance =
                dot(own + apart * 0.5f - within, apart) / sqrt(dot(apart, apart));
            least = fmin(least, params->dimensions == 1 ? fabs(distance) : distance);
        }
    } while (next_cell(&offset, reach));
    return least;
}

INLINE VoronoiCell cell_at(const VoronoiParams *params, float4 p)
{
    const float4 home = floor(p);
    const float4 within = p - home;
    if (params->feature == VORONOI_SMOOTH_F1 && params->smoothness != 0.0f) {
        return smooth_cell(params, home, within);
    }
    const float4 nowhere = (float4)9.0f;
    float4 offset = (float4)0;
    if (params->dimensions == 3 && params->metric == METRIC_EUCLIDEAN) {
        offset.xyz = euclidean_nearest_cell(params->randomness, p.xyz);
    } else {
        offset = nearest_cell(*params, home, within, (float4)0, nowhere);
    }
    if (params->feature == VORONOI_F2) {
        offset = nearest_cell(*params, home, within, (float4)0, offset);
    }
    const float4 site = cell_site(params, home, offset);
    VoronoiCell cell = {home + site, cell_color(params->dimensions, home + offset),
                        cell_distance(params, site - within)};
    if (params->feature == VORONOI_DISTANCE_TO_EDGE) {
        cell.distance = edge_distance(params, home, within, site);
    } else if (params->feature == VORONOI_N_SPHERE_RADIUS) {
        const float4 neighbour = nearest_cell(*params, home, site, offset, offset);
        cell.distance = 0.5f * cell_distance(params, cell_site(params, home, neighbour) - site);
    }
    return cell;
}

/* Distances and colours add up over the octaves; sites, and distances to edges, blend. */
NOINLINE VoronoiCell fractal_cells(VoronoiParams params, float4 p)
{
    const bool edges = params.feature == VORONOI_DISTANCE_TO_EDGE;
    const float farthest = 0.5f + 0.5f * params.randomness;
    VoronoiCell sum = {(float4)0, splat3(0), edges ? 8.0f : 0.0f};
    float range = edges ? farthest : 0.0f;
    float amplitude = 1;
    float frequency = 1;
    for (int octave = 0; (float)octave < params.detail + 1.0f; octave++) {
        const VoronoiCell cell = cell_at(&params, p * frequency);
        const float weight = amplitude * fmin(params.detail + 1.0f - (float)octave, 1.0f);
        if (edges) {
            sum.distance = mix(sum.distance, fmin(sum.distance, cell.distance / frequency), weight);
            range = mix(range, farthest / frequency, weight);
        } else {
            sum.distance += cell.distance * weight;
            sum.color += cell.color * weight;
            sum.site = mix(sum.site, cell.site / frequency, weight);
            range += weight;
        }
        frequency *= params.lacunarity;
        amplitude *= params.roughness;
    }
    if (params.normalize) {
        const float diagonal = cell_distance(&params, axis_mask(params.dimensions) * farthest);
        sum.distance /= range * (edges                          ? 1.0f
                                 : params.feature == VORONOI_F2 ? 2.0f * diagonal
                                                                : diagonal);
        sum.color /= range;
    }
    return sum;
}

/* What fractal_cells gives as the distance, for the features that euclidean_distances has. */
ALWAYS_INLINE float3 fractal_distances(const VoronoiParams *params, BumpSamples p, uint count)
{
    const bool edges = params->feature == VORONOI_DISTANCE_TO_EDGE;
    const float farthest = 0.5f + 0.5f * params->randomness;
    float3 sum = splat3(edges ? 8.0f : 0.0f);
    float range = edges ? farthest : 0.0f;
    float amplitude = 1;
    float frequency = 1;
    float left = params->detail + 1.0f;
    do {
        const float3 distance =
            count > 1 ? euclidean_bump_distances(params->feature, params->smoothness,
                                                 params->randomness, samples_scaled(p, frequency))
                      : splat3(euclidean_distance(params->feature, params->smoothness,
                                                  params->randomness, p.center * frequency));
        const float weight = amplitude * fmin(left, 1.0f);
        if (edges) {
            const float period = 1.0f / frequency;
            sum = mix(sum, fmin(sum, distance * period), weight);
            range = mix(range, farthest * period, weight);
        } else {
            sum += distance * weight;
            range += weight * farthest * 1.7320508f;
        }
        frequency *= params->lacunarity;
        amplitude *= params->roughness;
        left -= 1.0f;
    } while (left > 0.0f);
    return sum * (params->normalize ? 1.0f / range : 1.0f);
}

NOINLINE float3 fractal_bump_distances(VoronoiParams params, BumpSamples p)
{
    return fractal_distances(&params, p, 3);
}

INLINE VoronoiParams load_voronoi(const ShaderVm *vm, GLOBAL const VoronoiTextureOp *op)
{
    const uint dimensions = op->dimensions + 1;
    const bool radius = op->feature == VORONOI_N_SPHERE_RADIUS;
    const bool sites = op->feature < VORONOI_DISTANCE_TO_EDGE;
    const VoronoiParams params = {dimensions,
                                  sites && dimensions > 1 ? op->metric : METRIC_EUCLIDEAN,
                                  op->feature,
                                  op->use_normalize && !radius,
                                  radius ? 0.0f
                                         : fmin(fmax(stack_load(vm, op->detail), 0.0f), 15.0f),
                                  saturate(stack_load(vm, op->roughness)),
                                  stack_load(vm, op->lacunarity),
                                  0.5f * saturate(stack_load(vm, op->smoothness)),
                                  stack_load(vm, op->exponent),
                                  saturate(stack_load(vm, op->randomness))};
    return params;
}

MAYBE_INLINE void run_bump_voronoi(ShaderVm *vm, GLOBAL const BumpVoronoiOp *op)
{
    const VoronoiParams params = load_voronoi(vm, (GLOBAL const VoronoiTextureOp *)op);
    const BumpSamples p = samples_scaled(stack_load_samples(vm, op), stack_load(vm, op->scale));
    stack_store_xyz(vm, op->out_distance, op->out_distance_x, op->out_distance_y,
                    fractal_bump_distances(params, p));
}

MAYBE_INLINE void run_voronoi_distance(ShaderVm *vm, GLOBAL const VoronoiDistanceOp *op)
{
    const VoronoiParams params = load_voronoi(vm, (GLOBAL const VoronoiTextureOp *)op);
    const float3 p = stack_load3(vm, op->vector) * stack_load(vm, op->scale);
    stack_store(vm, op->out_distance, fractal_distances(&params, bump_samples(p, p, p), 1).x);
}

MAYBE_INLINE void run_voronoi_texture(ShaderVm *vm, GLOBAL const VoronoiTextureOp *op)
{
    const VoronoiParams params = load_voronoi(vm, op);
    const uint dimensions = params.dimensions;
    const bool radius = op->feature == VORONOI_N_SPHERE_RADIUS;
    const bool sites = op->feature < VORONOI_DISTANCE_TO_EDGE;
    const float scale = stack_load(vm, op->scale);
    const VoronoiCell cell = fractal_cells(
        params,
        texture_position(dimensions, stack_load3(vm, op->vector), stack_load(vm, op->w)) * scale);
    const float4 site = cell.site * (sites ? safe_divide(1.0f, scale) : 0.0f);
    stack_store(vm, op->out_distance, radius ? 0.0f : cell.distance);
    stack_store3(vm, op->out_color, cell.color * (float)sites);
    stack_store3(vm, op->out_position, site.xyz * (float)(dimensions > 1));
    stack_store(vm, op->out_w, dimensions == 1 ? site.x : site.w);
    stack_store(vm, op->out_radius, radius ? cell.distance : 0.0f);
}

#endif
