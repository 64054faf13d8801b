/* Cellular noise in one to four dimensions: Worley 1996, "A Cellular Texture Basis Function". */
#ifndef CLEAVE_KERNEL_SHADER_VORONOI_H
#define CLEAVE_KERNEL_SHADER_VORONOI_H

#include "kernel/shader/pattern_hash.h"

typedef struct Cells {
    uint dimensions, metric, feature, normalize;
    float detail, roughness, lacunarity, smoothness, exponent, randomness;
} Cells;

/* What is known of the cell that a place belongs to. */
typedef struct Cell {
    float4 site;
    float3 color;
    float distance;
} Cell;

OUTLINE float minkowski_length(float4 v, float exponent)
{
    const float4 powers = pow(v, (float4)exponent);
    return pow(sum3(powers.xyz) + powers.w, 1.0f / exponent);
}

INLINE float cell_distance(const Cells *cells, float4 offset)
{
    const float4 v = fabs(offset);
    if (cells->metric == METRIC_EUCLIDEAN) {
        return sqrt(dot(v, v));
    }
    if (cells->metric == METRIC_MINKOWSKI) {
        return minkowski_length(v, cells->exponent);
    }
    return cells->metric == METRIC_MANHATTAN ? sum3(v.xyz) + v.w : fmax(max3(v.xyz), v.w);
}

/* The site of the cell at `offset` from `home`, measured from `home`. */
INLINE float4 cell_site(const Cells *cells, float4 home, float4 offset)
{
    if (cells->dimensions == 1) {
        return offset + vec4(hash_floats(1, home + offset) * cells->randomness, 0, 0, 0);
    }
    return offset + hash_cell(cells->dimensions, home + offset) *
                        (axes_of(cells->dimensions) * cells->randomness);
}

OUTLINE float3 cell_color(uint dimensions, float4 cell)
{
    if (dimensions == 1) {
        return hash_floats3(1, cell);
    }
    return hash_cell(max(dimensions, 3U), cell).xyz;
}

/* The offset of the cell whose site is nearest to `from`, among those round `middle` but for the
 * one at `except`. */
OUTLINE float4 nearest_cell(Cells cells, float4 home, float4 from, float4 middle, float4 except)
{
    const float4 reach = axes_of(cells.dimensions);
    float4 step = -reach;
    float4 nearest = middle;
    float least = FLT_MAX;
    do {
        const float4 offset = middle + step;
        const float distance = cell_distance(&cells, cell_site(&cells, home, offset) - from);
        if (distance < least && dot(offset - except, offset - except) > 0.0f) {
            least = distance;
            nearest = offset;
        }
    } while (next_cell(&step, reach));
    return nearest;
}

/* A polynomial smooth minimum over the sites: Quilez, "Smooth Voronoi". */
INLINE Cell smooth_cell(const Cells *cells, float4 home, float4 within)
{
    const float4 reach = axes_of(cells->dimensions) * 2.0f;
    float4 offset = -reach;
    Cell blend = {(float4)0, splat3(0), 0};
    bool first = true;
    do {
        const float4 site = cell_site(cells, home, offset);
        const float distance = cell_distance(cells, site - within);
        const float t =
            first ? 1.0f : ease(0.5f + 0.5f * (blend.distance - distance) / cells->smoothness);
        if (t > 0.0f) {
            const float dip = cells->smoothness * t * (1.0f - t);
            const float shade = dip / (1.0f + 3.0f * cells->smoothness);
            blend.distance = mix(blend.distance, distance, t) - dip;
            blend.color = mix(blend.color, cell_color(cells->dimensions, home + offset), t) - shade;
            blend.site = mix(blend.site, site, t) - axes_of(cells->dimensions) * shade;
        }
        first = false;
    } while (next_cell(&offset, reach));
    blend.site += home;
    return blend;
}

/* To the nearest of the planes that halve the way from `own` to each other site. On a line, Cycles
 * measures from the home cell's site, nearest or not. */
INLINE float edge_distance(const Cells *cells, float4 home, float4 within, float4 own)
{
    if (cells->dimensions == 1) {
        own = cell_site(cells, home, (float4)0);
    }
    const float4 reach = axes_of(cells->dimensions);
    float4 offset = -reach;
    float least = FLT_MAX;
    do {
        const float4 apart = cell_site(cells, home, offset) - own;
        if (dot(apart, apart) > 0.0001f) {
            const float distance =
                dot(own + apart * 0.5f - within, apart) / sqrt(dot(apart, apart));
            least = fmin(least, cells->dimensions == 1 ? fabs(distance) : distance);
        }
    } while (next_cell(&offset, reach));
    return least;
}

INLINE Cell cell_at(const Cells *cells, float4 p)
{
    const float4 home = floor(p);
    const float4 within = p - home;
    if (cells->feature == VORONOI_SMOOTH_F1 && cells->smoothness != 0.0f) {
        return smooth_cell(cells, home, within);
    }
    const float4 nowhere = (float4)9.0f;
    float4 offset = nearest_cell(*cells, home, within, (float4)0, nowhere);
    if (cells->feature == VORONOI_F2) {
        offset = nearest_cell(*cells, home, within, (float4)0, offset);
    }
    const float4 site = cell_site(cells, home, offset);
    Cell cell = {home + site, cell_color(cells->dimensions, home + offset),
                 cell_distance(cells, site - within)};
    if (cells->feature == VORONOI_DISTANCE_TO_EDGE) {
        cell.distance = edge_distance(cells, home, within, site);
    } else if (cells->feature == VORONOI_N_SPHERE_RADIUS) {
        const float4 neighbour = nearest_cell(*cells, home, site, offset, offset);
        cell.distance = 0.5f * cell_distance(cells, cell_site(cells, home, neighbour) - site);
    }
    return cell;
}

/* Distances and colours add up over the octaves; sites, and distances to edges, blend. */
OUTLINE Cell fractal_cells(Cells cells, float4 p)
{
    const bool edges = cells.feature == VORONOI_DISTANCE_TO_EDGE;
    const float farthest = 0.5f + 0.5f * cells.randomness;
    Cell sum = {(float4)0, splat3(0), edges ? 8.0f : 0.0f};
    float range = edges ? farthest : 0.0f;
    float amplitude = 1;
    float frequency = 1;
    for (int octave = 0; (float)octave < cells.detail + 1.0f; octave++) {
        const Cell cell = cell_at(&cells, p * frequency);
        const float weight = amplitude * fmin(cells.detail + 1.0f - (float)octave, 1.0f);
        if (edges) {
            sum.distance = mix(sum.distance, fmin(sum.distance, cell.distance / frequency), weight);
            range = mix(range, farthest / frequency, weight);
        } else {
            sum.distance += cell.distance * weight;
            sum.color += cell.color * weight;
            sum.site = mix(sum.site, cell.site / frequency, weight);
            range += weight;
        }
        frequency *= cells.lacunarity;
        amplitude *= cells.roughness;
    }
    if (cells.normalize) {
        const float diagonal = cell_distance(&cells, axes_of(cells.dimensions) * farthest);
        sum.distance /= range * (edges                         ? 1.0f
                                 : cells.feature == VORONOI_F2 ? 2.0f * diagonal
                                                               : diagonal);
        sum.color /= range;
    }
    return sum;
}

REPEATED void run_voronoi_texture(Machine *m, GLOBAL const VoronoiTextureOp *op)
{
    const uint dimensions = op->dimensions + 1;
    const bool radius = op->feature == VORONOI_N_SPHERE_RADIUS;
    const bool sites = op->feature < VORONOI_DISTANCE_TO_EDGE;
    const Cells cells = {dimensions,
                         sites && dimensions > 1 ? op->metric : METRIC_EUCLIDEAN,
                         op->feature,
                         op->use_normalize && !radius,
                         radius ? 0.0f : fmin(fmax(get(m, op->detail), 0.0f), 15.0f),
                         saturate(get(m, op->roughness)),
                         get(m, op->lacunarity),
                         0.5f * saturate(get(m, op->smoothness)),
                         get(m, op->exponent),
                         saturate(get(m, op->randomness))};
    const float scale = get(m, op->scale);
    const Cell cell =
        fractal_cells(cells, place_in(dimensions, get3(m, op->vector), get(m, op->w)) * scale);
    const float4 site = cell.site * (sites ? safe_divide(1.0f, scale) : 0.0f);
    put(m, op->out_distance, radius ? 0.0f : cell.distance);
    put3(m, op->out_color, cell.color * (float)sites);
    put3(m, op->out_position, site.xyz * (float)(dimensions > 1));
    put(m, op->out_w, dimensions == 1 ? site.x : site.w);
    put(m, op->out_radius, radius ? cell.distance : 0.0f);
}

#endif
