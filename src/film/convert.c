/* Converts the film's sums to half floats or sRGB bytes on the host's threads. */
#include "film/convert.h"

#include "base/parallel.h"
#include "film/view_transform.h"
#include "kernel/data/film.h"

#include <half.h>

enum { PIXEL_GRAIN = 1 << 14 };

typedef struct ConvertJob {
    Conversion conversion;
    const int64_t *sums;
    const uint32_t *samples;
    void *pixels;
} ConvertJob;

static void store_halves(uint16_t *pixel, Vec3 light, float alpha)
{
    for (int channel = 0; channel < 3; channel++) {
        const float value = vec3_component(light, channel);
        pixel[channel] = imath_float_to_half(fminf(fmaxf(value, -LARGEST_HALF), LARGEST_HALF));
    }
    pixel[3] = imath_float_to_half(alpha);
}

static void store_bytes(uint8_t *pixel, Vec3 light, float alpha)
{
    const Vec3 shown =
        view_transform_apply(CLEAVE_VIEW_STANDARD, vec3_scale(light, alpha > 0 ? 1 / alpha : 1));
    for (int channel = 0; channel < 4; channel++) {
        const float value = channel < 3 ? vec3_component(shown, channel) : alpha;
        pixel[channel] = (uint8_t)lrintf(value * UINT8_MAX);
    }
}

static bool convert_pixels(void *context, size_t begin, size_t end, Error *error)
{
    (void)error;
    const ConvertJob *job = context;
    for (size_t i = begin; i < end; i++) {
        const int64_t *sums = job->sums + i * job->conversion.stride;
        const float scale = job->samples[i] ? 1 / (FILM_ONE * (float)job->samples[i]) : 0;
        const Vec3 light = vec3_scale((Vec3){(float)sums[0], (float)sums[1], (float)sums[2]},
                                      scale * job->conversion.gain);
        const float alpha = job->samples[i] ? fminf(fmaxf(1 - (float)sums[3] * scale, 0), 1) : 0;
        if (job->conversion.to_halves) {
            store_halves((uint16_t *)job->pixels + 4 * i, light, alpha);
        } else {
            store_bytes((uint8_t *)job->pixels + 4 * i, light, alpha);
        }
    }
    return true;
}

bool film_convert(Conversion conversion, const int64_t *sums, const uint32_t *samples, void *pixels,
                  int threads, Error *error)
{
    ConvertJob job = {conversion, sums, samples, pixels};
    return parallel_for(threads, conversion.count, PIXEL_GRAIN, convert_pixels, &job, error);
}
