/* Computes the tables that closure/tables.h lays out, and writes them as a C initialiser's list. */
#include "kernel/closure/tables.h"
#include "tables/integrals.h"
#include "tables/sheen_fit.h"

#include <stdio.h>

static float4 entries[TABLE_ENTRIES];

static float step_of(size_t index, size_t size)
{
    return (float)index / (float)(size - 1);
}

/* Stores rows of `size` values, which make square grids unless there is only one row. */
static void store_cells(size_t start, const float *values, size_t size, size_t rows)
{
    for (size_t i = 0; i < size * rows; i++) {
        const size_t right = i % size + 1 < size ? 1 : 0;
        const size_t up = rows > 1 && i / size % size + 1 < size ? size : 0;
        entries[start + i] =
            vec4(values[i], values[i + right], values[i + up], values[i + up + right]);
    }
}

/* A grid by roughness and cosine for each index. */
static void tabulate(size_t start, Response response, size_t size, const float *etas, size_t count)
{
    static float values[2 * STACK_CELLS];
    for (size_t i = 0; i < size * size; i++) {
        integrate(response, step_of(i % size, size), step_of(i / size, size), etas, count,
                  values + i, size * size);
    }
    store_cells(start, values, size, size * count);
}

/* A row by roughness for each index. */
static void tabulate_mean(size_t start, Response response, size_t size, const float *etas,
                          size_t count)
{
    static float values[2 * COARSE_CELLS];
    for (size_t i = 0; i < size; i++) {
        integrate(response, step_of(i, size), EVERY_COSINE, etas, count, values + i, size);
    }
    store_cells(start, values, size, count);
}

static void tabulate_microfacets(void)
{
    float etas[2 * COARSE_GRID];
    for (size_t i = 0; i < COARSE_GRID; i++) {
        etas[i] = ior_from_f0(square(square(fmin(step_of(i, COARSE_GRID), 0.99f))));
        etas[COARSE_GRID + i] = 1.0f / etas[i];
    }
    const size_t both_ways = sizeof etas / sizeof *etas;
    tabulate(TABLE_GGX, white_reflection, FINE_GRID, etas, 1);
    tabulate_mean(TABLE_GGX_MEAN, white_reflection, FINE_GRID, etas, 1);
    tabulate(TABLE_DIELECTRIC, mean_dielectric_rise, COARSE_GRID, etas, COARSE_GRID);
    tabulate(TABLE_SCHLICK, mean_schlick_rise, COARSE_GRID, etas, 1);
    tabulate(TABLE_GLASS, clear_glass, COARSE_GRID, etas, both_ways);
    tabulate_mean(TABLE_GLASS_MEAN, clear_glass, COARSE_GRID, etas, both_ways);
}

static float sheen_parameter(const float *series, float cosine, float roughness)
{
    const float x = acos(2.0f * sqrt(fmax(cosine, 1e-3f)) - 1.0f);
    const float y = acos(2.0f * sqrt(fmax(roughness, 1e-3f)) - 1.0f);
    float sum = 0.0f;
    for (int row = 0; row < SHEEN_TERMS; row++) {
        for (int column = 0; column < SHEEN_TERMS; column++) {
            sum += *series++ * cos((float)row * x) * cos((float)column * y);
        }
    }
    return sum;
}

static void tabulate_sheen(void)
{
    static float values[3][FINE_CELLS];
    for (size_t i = 0; i < FINE_CELLS; i++) {
        const float cosine = step_of(i % FINE_GRID, FINE_GRID);
        const float roughness = step_of(i / FINE_GRID, FINE_GRID);
        values[0][i] = clamp(sheen_parameter(sheen_series[0], cosine, roughness), 0.01f, 1.0f);
        values[1][i] = clamp(sheen_parameter(sheen_series[1], cosine, roughness), -0.25f, 0.0f);
        values[2][i] = square(saturate(sheen_parameter(sheen_series[2], cosine, roughness)));
    }
    for (size_t k = 0; k < 3; k++) {
        store_cells(TABLE_SHEEN + k * FINE_CELLS, values[k], FINE_GRID, FINE_GRID);
    }
}

static float bell(float x, float centre, float left, float right)
{
    return exp(-0.5f * square((x - centre) * (x < centre ? left : right)));
}

/* The Rec. 709 response to a wavelength in nanometres. Wyman, Sloan and Shirley 2013, "Simple
 * Analytic Approximations to the CIE XYZ Color Matching Functions". */
static float3 spectral_response(float nm)
{
    const float3 xyz = vec3(
        0.362f * bell(nm, 442.0f, 0.0624f, 0.0374f) + 1.056f * bell(nm, 599.8f, 0.0264f, 0.0323f) -
            0.065f * bell(nm, 501.1f, 0.049f, 0.0382f),
        0.821f * bell(nm, 568.8f, 0.0213f, 0.0247f) + 0.286f * bell(nm, 530.9f, 0.0613f, 0.0322f),
        1.217f * bell(nm, 437.0f, 0.0845f, 0.0278f) + 0.681f * bell(nm, 459.0f, 0.0385f, 0.0725f));
    return vec3(dot(xyz, vec3(3.2404542f, -1.5371385f, -0.4985314f)),
                dot(xyz, vec3(-0.969266f, 1.8760108f, 0.041556f)),
                dot(xyz, vec3(0.0556434f, -0.2040259f, 1.0572252f)));
}

/* Each channel is normalised, so that a film with no interference is grey. */
static float2 film_transform(size_t channel, size_t step)
{
    const float path_difference = step_of(step, FILM_STEPS) * FILM_RANGE;
    float2 sum = vec2(0, 0);
    float total = 0.0f;
    for (int nm = 360; nm <= 830; nm++) {
        const float response = spectral_response((float)nm)[channel];
        const float phase = TWO_PI_F * path_difference / (float)nm;
        sum += vec2(cos(phase), -sin(phase)) * response;
        total += response;
    }
    return sum / total;
}

static void tabulate_film(void)
{
    for (size_t channel = 0; channel < 3; channel++) {
        float2 here = film_transform(channel, 0);
        for (size_t step = 0; step < FILM_STEPS; step++) {
            const float2 next = film_transform(channel, step + 1);
            entries[TABLE_FILM + channel * FILM_STEPS + step] =
                vec4(here.x, here.y, next.x, next.y);
            here = next;
        }
    }
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        (void)fputs("usage: generate_albedo_tables OUTPUT\n", stderr);
        return 2;
    }
    tabulate_microfacets();
    tabulate_sheen();
    tabulate_film();
    FILE *file = fopen(argv[1], "w");
    bool written = file != NULL;
    for (size_t i = 0; written && i < TABLE_ENTRIES; i++) {
        const float4 e = entries[i];
        written = fprintf(file, "%.6ff, %.6ff, %.6ff, %.6ff,\n", e.x, e.y, e.z, e.w) > 0;
    }
    if (!file || fclose(file) != 0 || !written) {
        perror(argv[1]);
        (void)remove(argv[1]);
        return 1;
    }
    return 0;
}
