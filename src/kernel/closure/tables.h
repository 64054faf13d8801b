/* The layout of scene->albedo_tables, which src/tables fills when the library is built.
 *
 * A table is a stack of square grids over [0, 1] x [0, 1]. Each entry holds the four corners of its
 * cell, so that one load serves a bilinear look-up. The grids have the sizes and the axes of
 * Cycles' own, because their interpolation shows at grazing angles. */
#ifndef CLEAVE_KERNEL_CLOSURE_TABLES_H
#define CLEAVE_KERNEL_CLOSURE_TABLES_H

#include "kernel/closure/lobe.h"
#include "kernel/data/node_tables.h"

enum {
    FINE_GRID = 32,
    COARSE_GRID = 16,
    FINE_CELLS = FINE_GRID * FINE_GRID,
    COARSE_CELLS = COARSE_GRID * COARSE_GRID,
    STACK_CELLS = COARSE_CELLS * COARSE_GRID
};

/* Where each starts, in entries of four floats. Roughness is the square root of alpha. */
enum {
    /* The albedo of white GGX reflection by roughness and cosine; its mean by roughness. */
    TABLE_GGX = 0,
    TABLE_GGX_MEAN = TABLE_GGX + FINE_CELLS,
    /* How far the mean Fresnel term lies from its value at normal incidence towards 1, by
     * roughness, cosine and index; the same for Schlick's term. */
    TABLE_DIELECTRIC = TABLE_GGX_MEAN + FINE_GRID,
    TABLE_SCHLICK = TABLE_DIELECTRIC + STACK_CELLS,
    /* The albedo of clear GGX glass by roughness, cosine and index; its mean by roughness and
     * index. Each is there twice: for entering the denser side, then for leaving it. */
    TABLE_GLASS = TABLE_SCHLICK + COARSE_CELLS,
    TABLE_GLASS_MEAN = TABLE_GLASS + 2 * STACK_CELLS,
    /* The sheen's scale, lean and albedo, by cosine and roughness. */
    TABLE_SHEEN = TABLE_GLASS_MEAN + 2 * COARSE_CELLS,
    /* For each channel, the Fourier transform of its spectral response by path difference: the
     * real and imaginary parts at a step, then at the next. */
    TABLE_FILM = TABLE_SHEEN + 3 * FINE_CELLS,
    TABLE_ENTRIES = TABLE_FILM + 3 * FILM_STEPS
};

/* The path difference at the film table's last step, in nanometres. */
#define FILM_RANGE (60000.0f / TWO_PI_F)

typedef GLOBAL const float4 *AlbedoTables;

INLINE AlbedoTables scene_tables(const KernelScene *scene)
{
    return (AlbedoTables)scene->albedo_tables;
}

typedef struct GridCoordinate {
    uint cell;
    float fraction;
} GridCoordinate;

INLINE GridCoordinate grid_coordinate(float x, uint size)
{
    const float scaled = fmin(fmax(x, 0.0f), BELOW_ONE) * (float)(size - 1);
    const float cell = floor(scaled);
    const GridCoordinate place = {(uint)cell, scaled - cell};
    return place;
}

INLINE float table_1d(AlbedoTables table, uint size, float x)
{
    const GridCoordinate column = grid_coordinate(x, size);
    const float4 corners = table[column.cell];
    return mix(corners.x, corners.y, column.fraction);
}

INLINE float table_2d(AlbedoTables table, uint size, float x, float y)
{
    const GridCoordinate column = grid_coordinate(x, size);
    const GridCoordinate row = grid_coordinate(y, size);
    const float4 corners = table[row.cell * size + column.cell];
    const float2 edge = mix(corners.xy, corners.zw, row.fraction);
    return mix(edge.x, edge.y, column.fraction);
}

INLINE float table_3d(AlbedoTables table, float x, float y, float z)
{
    const GridCoordinate layer = grid_coordinate(z, COARSE_GRID);
    const uint start = layer.cell * COARSE_CELLS;
    return mix(table_2d(table + start, COARSE_GRID, x, y),
               table_2d(table + start + COARSE_CELLS, COARSE_GRID, x, y), layer.fraction);
}

/* The axis for an index of refraction, which is the same for its reciprocal. */
INLINE float ior_table_axis(float eta)
{
    return fast_sqrt(fast_divide(fabs(eta - 1.0f), eta + 1.0f));
}

/* What one scattering off white microfacets returns: towards a viewer, and on average. */
typedef struct SingleScatterAlbedo {
    float seen, mean;
} SingleScatterAlbedo;

INLINE SingleScatterAlbedo reflection_albedo(AlbedoTables tables, float roughness, float cosine)
{
    const SingleScatterAlbedo albedo = {table_2d(tables + TABLE_GGX, FINE_GRID, roughness, cosine),
                                        table_1d(tables + TABLE_GGX_MEAN, FINE_GRID, roughness)};
    return albedo;
}

MAYBE_INLINE SingleScatterAlbedo glass_albedo(AlbedoTables tables, float roughness, float cosine,
                                              float eta)
{
    const uint seen = eta < 1.0f ? TABLE_GLASS + STACK_CELLS : TABLE_GLASS;
    const uint mean = eta < 1.0f ? TABLE_GLASS_MEAN + COARSE_CELLS : TABLE_GLASS_MEAN;
    const float index = ior_table_axis(eta);
    const SingleScatterAlbedo albedo = {table_3d(tables + seen, roughness, cosine, index),
                                        table_2d(tables + mean, COARSE_GRID, roughness, index)};
    return albedo;
}

#endif
