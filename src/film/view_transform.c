/* The view transforms (sRGB, AgX and Khronos PBR Neutral), and false colour. */
#include "film/view_transform.h"

#include "base/memory.h"

/* NaN becomes 0. */
static float saturate(float value)
{
    return value > 0 ? MIN(value, 1) : 0;
}

static Vec3 map_channels(float (*function)(float), Vec3 color)
{
    return (Vec3){function(color.x), function(color.y), function(color.z)};
}

static Vec3 lerp(Vec3 from, Vec3 to, float t)
{
    return vec3_add(vec3_scale(from, 1 - t), vec3_scale(to, t));
}

static Vec3 grey(float level)
{
    return (Vec3){level, level, level};
}

/* IEC 61966-2-1. */
static float srgb_encode(float light)
{
    if (light >= 1) {
        return 1;
    }
    return light <= 0.0031308f ? 12.92f * saturate(light) : 1.055f * powf(light, 1 / 2.4f) - 0.055f;
}

/* The formula of Khronos' PBR Neutral specification. */
static Vec3 neutral(Vec3 light)
{
    const float fresnel = 0.04f;
    const float knee = 0.8f - fresnel;
    const float desaturation = 0.15f;
    const float minimum = fminf(light.x, fminf(light.y, light.z));
    const float offset =
        minimum <= 2 * fresnel ? minimum - minimum * minimum / (4 * fresnel) : fresnel;
    const Vec3 color = vec3_subtract(light, grey(offset));
    const float peak = fmaxf(color.x, fmaxf(color.y, color.z));
    if (peak <= knee) {
        return color;
    }
    const float new_peak = 1 - (1 - knee) * (1 - knee) / (peak + 1 - 2 * knee);
    const float kept = 1 / (desaturation * (peak - new_peak) + 1);
    return lerp(grey(new_peak), vec3_scale(color, new_peak / peak), kept);
}

/* One side of an S-curve: it leaves 0 with `slope`, and passes through (reach, rise). */
static float curve_side(float x, float reach, float rise, float slope, float power)
{
    const float straight = slope * x;
    const float bend = powf(rise, -power) - powf(slope * reach, -power);
    return straight / powf(1 + bend * powf(straight, power), 1 / power);
}

/* Sobotka's AgX curve: 10 stops under middle grey and 6.5 over it, onto a display's range. */
static float agx_curve(float light)
{
    const float under = 10;
    const float over = 6.5f;
    const float middle = 0.4613561f; /* 0.18 in sRGB. */
    const float slope = 2.4f / (under + over);
    const float power = 1.5f;
    const float stops = fminf(fmaxf(log2f(fmaxf(light, 1e-9f) / 0.18f), -under), over);
    return stops < 0 ? middle - curve_side(-stops, under, middle, slope, power)
                     : middle + curve_side(stops, over, 1 - middle, slope, power);
}

/* Drawing the primaries towards grey first is what lets a pure bright colour reach white. Some of
 * the purity is given back after the curve. */
static Vec3 agx(Vec3 light)
{
    const Vec3 thirds = grey(1.0f / 3);
    const Vec3 shown = map_channels(agx_curve, lerp(light, grey(vec3_dot(light, thirds)), 0.2f));
    return map_channels(saturate, lerp(shown, grey(vec3_dot(shown, thirds)), -0.2f));
}

static float clamp_light(float light)
{
    return light > 0 ? MIN(light, 1e20f) : 0;
}

Vec3 view_transform_apply(cleave_view view, Vec3 light)
{
    light = map_channels(clamp_light, light);
    if (view == CLEAVE_VIEW_AGX) {
        return agx(light);
    }
    return map_channels(srgb_encode, view == CLEAVE_VIEW_NEUTRAL ? neutral(light) : light);
}

Vec3 false_color(float level)
{
    static const Vec3 stops[] = {{0.05f, 0.03f, 0.25f}, {0.1f, 0.4f, 0.95f}, {0.1f, 0.85f, 0.5f},
                                 {0.95f, 0.9f, 0.15f},  {1, 0.45f, 0.05f},   {0.8f, 0, 0}};
    const size_t last = COUNT_OF(stops) - 1;
    const float place = saturate(level) * (float)last;
    const size_t below = MIN((size_t)place, last - 1);
    return lerp(stops[below], stops[below + 1], place - (float)below);
}
