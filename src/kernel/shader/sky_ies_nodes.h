/* The Sky Texture and IES Light nodes, which look a direction up in the compiler's tables. */
#ifndef CLEAVE_KERNEL_SHADER_SKY_IES_NODES_H
#define CLEAVE_KERNEL_SHADER_SKY_IES_NODES_H

#include "kernel/shader/table_nodes.h"

/* As in Cycles, z is taken as the sine of the elevation whatever the length of the direction. */
INLINE float3 sky_color(GLOBAL const SkyHeader *sky, float3 direction)
{
    GLOBAL const float *colors = (GLOBAL const float *)(sky + 1);
    const float2 flat = direction.xy;
    const float turn = atan2(fabs(flat.x * sky->sun.y - flat.y * sky->sun.x),
                             flat.x * sky->sun.x + flat.y * sky->sun.y);
    const float elevation = asin(clamp(direction.z, -1.0f, 1.0f));
    const float height = copysign(fast_sqrt(fabs(elevation) * (2.0f * INV_PI_F)), elevation);
    const float row = clamp((0.5f + 0.5f * height) * SKY_ROWS - 0.5f, 0.0f, SKY_ROWS - 1.0f);
    const int below = clamp(floor_to_int(row), 0, SKY_ROWS - 2);
    const int first = below * 3 * SKY_COLUMNS;
    const int second = first + 3 * SKY_COLUMNS;
    const SamplePair columns = sample_pair(SKY_COLUMNS, turn * INV_PI_F, SAMPLES_LINEAR);
    return mix(blend_color_samples(colors + first, columns),
               blend_color_samples(colors + second, columns), row - (float)below);
}

INLINE float3 sun_color(GLOBAL const SkyHeader *sky, float3 direction)
{
    const float3 sun = LOAD3(sky->sun);
    const float chord = sqrt(length_squared(direction - sun));
    if (!(chord < sky->sun_radius) || direction.z <= sky->horizon) {
        return splat3(0);
    }
    const float out = 2.0f * asin(0.5f * chord) / sky->sun_radius;
    const float rise = (safe_acos(sun.z) - safe_acos(direction.z)) / sky->sun_radius;
    const float darkening = 0.4f + 0.6f * safe_sqrt(1.0f - out * out);
    return mix(LOAD3(sky->bottom), LOAD3(sky->top), 0.5f + 0.5f * rise) *
           (out < 1.0f ? darkening : 0.0f);
}

MAYBE_INLINE void run_sky_texture(ShaderVm *vm, GLOBAL const SkyTextureOp *op)
{
    GLOBAL const SkyHeader *sky = (GLOBAL const SkyHeader *)table_at(vm, op->table);
    const float3 direction = stack_load3(vm, op->vector);
    const float3 color = sky_color(sky, direction) + sun_color(sky, normalize_or_zero(direction));
    stack_store3(vm, op->out_color, fmax(color, splat3(0)));
}

/* The weights of the samples before, at, after and two after a place: a Catmull-Rom spline. */
INLINE float spline_weight(int tap, float t)
{
    const float x = fabs((float)(tap - 1) - t);
    return x < 1.0f ? 1.0f + x * x * (1.5f * x - 2.5f) : 0.5f * (1.0f - x) * square(2.0f - x);
}

/* The interval that holds `angle`, plus how far through it that is. Negative when none does. */
INLINE float find_angle_interval(GLOBAL const float *angles, int count, float angle)
{
    if (count < 2 || !(angle >= angles[0] && angle < angles[count - 1])) {
        return -1;
    }
    int low = 0;
    int high = count - 1;
    while (high - low > 1) {
        const int middle = (low + high) / 2;
        low = angles[middle] <= angle ? middle : low;
        high = angles[middle] <= angle ? high : middle;
    }
    return (float)low + fmin((angle - angles[low]) / (angles[high] - angles[low]), 0.9999f);
}

/* Past its ends, a profile comes back from the lower pole. Otherwise it repeats
 * a sample from near that end, the one that Cycles takes. */
NOINLINE float ies_intensity(GLOBAL const float *table, float3 direction)
{
    const int columns = (int)table[0];
    const int rows = (int)table[1];
    GLOBAL const float *horizontal = table + IES_COUNTS;
    GLOBAL const float *vertical = horizontal + columns;
    const float turn = fmin(atan2(direction.x, direction.y) + PI_F, 6.283185f);
    const float column = find_angle_interval(horizontal, columns, turn);
    const float row =
        find_angle_interval(vertical, rows, fmin(safe_acos(-direction.z), 3.1415925f));
    if (column < 0.0f || row < 0.0f) {
        return 0;
    }
    const int before = vertical[0] < 1e-7f ? 1 : 0;
    float sum = 0;
    for (int tap = 0; tap < 16; tap++) {
        int x = (int)column + tap / 4 - 1;
        x = x < columns ? max(x, 0) : columns - 2;
        int y = (int)row + tap % 4 - 1;
        y = y < 0 ? before : min(y, rows - 1);
        sum += vertical[rows + x * rows + y] * spline_weight(tap / 4, fraction(column)) *
               spline_weight(tap % 4, fraction(row));
    }
    return fmax(sum, 0.0f);
}

MAYBE_INLINE void run_ies_light(ShaderVm *vm, GLOBAL const IesLightOp *op)
{
    const float3 direction = normalize_or_zero(stack_load3(vm, op->vector));
    stack_store(vm, op->out_fac,
                stack_load(vm, op->strength) * ies_intensity(table_at(vm, op->table), direction));
}

#endif
