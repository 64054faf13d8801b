/* Samples the greys of a curve or a cube, and looks values up among them in both directions. */
#include "compile/texture/grey_curve.h"

#include <math.h>

/* Of a table with that many steps, the one that holds `place`, or else the nearest. */
static size_t step_at(float place, size_t steps)
{
    return (size_t)fminf(fmaxf(place, 0), (float)(steps - 1));
}

static float mean_of(const float *color)
{
    return (color[0] + color[1] + color[2]) / 3;
}

/* Among `count` colours that are `stride` apart, at a `share` of their span. */
static float grey_among(const float *colors, size_t count, size_t stride, float share)
{
    const float place = share * (float)(count - 1);
    const size_t step = step_at(place, count - 1);
    const float low = mean_of(colors + 3 * stride * step);
    return low + (mean_of(colors + 3 * stride * (step + 1)) - low) * (place - (float)step);
}

GreyCurve grey_curve_of(const ColorDecoding *decoding)
{
    GreyCurve curve = {{0}};
    const size_t samples = decoding->curve.count / 3, cells = decoding->cube.count / 3;
    const size_t side = (size_t)lround(cbrt((double)cells));
    const bool is_cube = side > 1 && side * side * side == cells;
    for (size_t i = 0; (is_cube || samples > 1) && i <= GREY_CURVE_STEPS; i++) {
        const float value = (float)i / GREY_CURVE_STEPS;
        const float light =
            is_cube ? grey_among(decoding->cube.items, side, 1 + side + side * side, value)
                    : grey_among(decoding->curve.items, samples, 1,
                                 (value - CURVE_START) / (CURVE_END - CURVE_START));
        /* Where the table is flat or falls, this climbs just enough for floats to undo it. */
        const float before = i ? curve.light[i - 1] : 0;
        curve.light[i] = i ? fmaxf(light, before + 1e-4f * fabsf(before) + 1e-9f) : light;
    }
    return curve;
}

void grey_curve_apply(const GreyCurve *curve, Rgba *colors, size_t count)
{
    for (size_t i = 0; i < 3 * count; i++) {
        float *value = &colors[i / 3][i % 3];
        const float place = *value * GREY_CURVE_STEPS;
        const size_t step = step_at(place, GREY_CURVE_STEPS);
        const float *light = curve->light + step;
        *value = light[0] + (light[1] - light[0]) * (place - (float)step);
    }
}

void grey_curve_undo(const GreyCurve *curve, Rgba *colors, size_t count)
{
    for (size_t i = 0; i < 3 * count; i++) {
        float *value = &colors[i / 3][i % 3];
        size_t step = 0;
        for (size_t half = (GREY_CURVE_STEPS + 1) / 2; half; half /= 2) {
            step += curve->light[step + half] <= *value ? half : 0;
        }
        step = MIN(step, GREY_CURVE_STEPS - 1);
        const float *light = curve->light + step;
        *value = ((float)step + (*value - light[0]) / (light[1] - light[0])) / GREY_CURVE_STEPS;
    }
}
