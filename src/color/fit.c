/* Samples a colour space's conversion. Nearly all are a curve and then a matrix, whose columns are
 * what each primary adds to black; the curve is then the greys, with that matrix undone. */
#include "color/fit.h"

/* Every 8-bit value falls on a sample of the curve. */
enum { CURVE_STEPS_PER_UNIT = 1020, CURVE_SAMPLES = 2551, CUBE_SIDE = 65, PROBE_SIDE = 5 };

static float curve_place(size_t sample)
{
    return CURVE_START + (float)sample / CURVE_STEPS_PER_UNIT;
}

static size_t curve_sample(float place)
{
    return (size_t)((place - CURVE_START) * CURVE_STEPS_PER_UNIT + 0.5f);
}

static Vec3 grid_point(size_t index, size_t side)
{
    const size_t place[3] = {index % side, index / side % side, index / side / side};
    return vec3_scale((Vec3){(float)place[0], (float)place[1], (float)place[2]},
                      1 / (float)(side - 1));
}

static Vec3 grey_ramp(size_t index, size_t count)
{
    (void)count;
    return (Vec3){curve_place(index), curve_place(index), curve_place(index)};
}

/* Conversions overflow far outside their range; such a sample repeats the one before. */
static bool sample(const ColorConfig *config, const char *space, Vec3 (*input)(size_t, size_t),
                   size_t side, FloatArray *samples, Error *error)
{
    const size_t count = input == grid_point ? side * side * side : side;
    if (!ARRAY_RESIZE(samples, 3 * count, error)) {
        return false;
    }
    Vec3 *colors = (Vec3 *)samples->items;
    for (size_t i = 0; i < count; i++) {
        colors[i] = input(i, side);
    }
    if (!color_config_convert(config, space, ROLE_SCENE_LINEAR, colors, count, error)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (!(vec3_length(colors[i]) < 1e15f)) {
            colors[i] = i ? colors[i - 1] : (Vec3){0};
        }
    }
    return true;
}

static bool agrees_with_probes(const ColorDecoding *decoding, const Vec3 *probes)
{
    const Vec3 *curve = (const Vec3 *)decoding->curve.items;
    bool agrees = true;
    for (size_t i = 0; i < (size_t)PROBE_SIDE * PROBE_SIDE * PROBE_SIDE; i++) {
        const Vec3 at = grid_point(i, PROBE_SIDE);
        const Vec3 curved = {curve[curve_sample(at.x)].x, curve[curve_sample(at.y)].y,
                             curve[curve_sample(at.z)].z};
        const Vec3 miss = vec3_subtract(transform_direction(&decoding->matrix, curved), probes[i]);
        agrees &= vec3_length(miss) <= 1e-3f * vec3_length(probes[i]) + 1e-5f;
    }
    return agrees;
}

static bool curve_is(const FloatArray *curve, ColorSpace encoding)
{
    bool is = true;
    const size_t last = encoding == COLOR_SRGB ? curve_sample(1) : CURVE_SAMPLES - 1;
    for (size_t i = 3 * curve_sample(0); i < 3 * (last + 1); i++) {
        const float x = curve_place(i / 3);
        const float srgb = x < 0.04045f ? x / 12.92f : powf((x + 0.055f) / 1.055f, 2.4f);
        is &= fabsf(curve->items[i] - (encoding == COLOR_SRGB ? srgb : x)) < 2e-4f;
    }
    return is;
}

/* False if the space is not of this form. */
static bool separate(ColorDecoding *decoding, const Vec3 *probes)
{
    Vec3 columns[3];
    for (size_t axis = 0, stride = 1; axis < 3; axis++, stride *= PROBE_SIDE) {
        columns[axis] = vec3_subtract(probes[stride * (PROBE_SIDE - 1)], probes[0]);
    }
    decoding->matrix = matrix_of_columns(columns);
    const Transform undo = transform_inverse(&decoding->matrix);
    Vec3 *curve = (Vec3 *)decoding->curve.items;
    for (size_t i = 0; i < CURVE_SAMPLES; i++) {
        curve[i] = transform_direction(&undo, curve[i]);
    }
    return agrees_with_probes(decoding, probes);
}

bool color_decoding_fit(const ColorConfig *config, const char *space, ColorDecoding *decoding,
                        Error *error)
{
    FloatArray probes = {0};
    const bool ok = sample(config, space, grid_point, PROBE_SIDE, &probes, error) &&
                    sample(config, space, grey_ramp, CURVE_SAMPLES, &decoding->curve, error);
    const bool is_separable = ok && separate(decoding, (const Vec3 *)probes.items);
    ARRAY_FREE(&probes);
    decoding->encoding = COLOR_LINEAR;
    if (!is_separable) {
        ARRAY_FREE(&decoding->curve);
        decoding->matrix = transform_identity();
        return ok && sample(config, space, grid_point, CUBE_SIDE, &decoding->cube, error);
    }
    decoding->encoding = curve_is(&decoding->curve, COLOR_SRGB) ? COLOR_SRGB : COLOR_LINEAR;
    if (curve_is(&decoding->curve, decoding->encoding)) {
        ARRAY_FREE(&decoding->curve);
    }
    return true;
}

void color_decoding_release(ColorDecoding *decoding)
{
    ARRAY_FREE(&decoding->curve);
    ARRAY_FREE(&decoding->cube);
}
