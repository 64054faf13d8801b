/* The CIE observer and Planck's law, and the tables of the Blackbody and Wavelength nodes. */
#include "compile/spectrum.h"

#include "kernel/data/node_tables.h"

/* The standard's two-degree colour-matching functions, every 5 nm. */
static const Vec3 observer[WAVELENGTH_SAMPLES] = {
    {0.001368f, 0.000039f, 0.006450f}, {0.002236f, 0.000064f, 0.010550f},
    {0.004243f, 0.000120f, 0.020050f}, {0.007650f, 0.000217f, 0.036210f},
    {0.014310f, 0.000396f, 0.067850f}, {0.023190f, 0.000640f, 0.110200f},
    {0.043510f, 0.001210f, 0.207400f}, {0.077630f, 0.002180f, 0.371300f},
    {0.134380f, 0.004000f, 0.645600f}, {0.214770f, 0.007300f, 1.039050f},
    {0.283900f, 0.011600f, 1.385600f}, {0.328500f, 0.016840f, 1.622960f},
    {0.348280f, 0.023000f, 1.747060f}, {0.348060f, 0.029800f, 1.782600f},
    {0.336200f, 0.038000f, 1.772110f}, {0.318700f, 0.048000f, 1.744100f},
    {0.290800f, 0.060000f, 1.669200f}, {0.251100f, 0.073900f, 1.528100f},
    {0.195360f, 0.090980f, 1.287640f}, {0.142100f, 0.112600f, 1.041900f},
    {0.095640f, 0.139020f, 0.812950f}, {0.057950f, 0.169300f, 0.616200f},
    {0.032010f, 0.208020f, 0.465180f}, {0.014700f, 0.258600f, 0.353300f},
    {0.004900f, 0.323000f, 0.272000f}, {0.002400f, 0.407300f, 0.212300f},
    {0.009300f, 0.503000f, 0.158200f}, {0.029100f, 0.608200f, 0.111700f},
    {0.063270f, 0.710000f, 0.078250f}, {0.109600f, 0.793200f, 0.057250f},
    {0.165500f, 0.862000f, 0.042160f}, {0.225750f, 0.914850f, 0.029840f},
    {0.290400f, 0.954000f, 0.020300f}, {0.359700f, 0.980300f, 0.013400f},
    {0.433450f, 0.994950f, 0.008750f}, {0.512050f, 1.000000f, 0.005750f},
    {0.594500f, 0.995000f, 0.003900f}, {0.678400f, 0.978600f, 0.002750f},
    {0.762100f, 0.952000f, 0.002100f}, {0.842500f, 0.915400f, 0.001800f},
    {0.916300f, 0.870000f, 0.001650f}, {0.978600f, 0.816300f, 0.001400f},
    {1.026300f, 0.757000f, 0.001100f}, {1.056700f, 0.694900f, 0.001000f},
    {1.062200f, 0.631000f, 0.000800f}, {1.045600f, 0.566800f, 0.000600f},
    {1.002600f, 0.503000f, 0.000340f}, {0.938400f, 0.441200f, 0.000240f},
    {0.854450f, 0.381000f, 0.000190f}, {0.751400f, 0.321000f, 0.000100f},
    {0.642400f, 0.265000f, 0.000050f}, {0.541900f, 0.217000f, 0.000030f},
    {0.447900f, 0.175000f, 0.000020f}, {0.360800f, 0.138200f, 0.000010f},
    {0.283500f, 0.107000f, 0.000000f}, {0.218700f, 0.081600f, 0.000000f},
    {0.164900f, 0.061000f, 0.000000f}, {0.121200f, 0.044580f, 0.000000f},
    {0.087400f, 0.032000f, 0.000000f}, {0.063600f, 0.023200f, 0.000000f},
    {0.046770f, 0.017000f, 0.000000f}, {0.032900f, 0.011920f, 0.000000f},
    {0.022700f, 0.008210f, 0.000000f}, {0.015840f, 0.005723f, 0.000000f},
    {0.011359f, 0.004102f, 0.000000f}, {0.008111f, 0.002929f, 0.000000f},
    {0.005790f, 0.002091f, 0.000000f}, {0.004109f, 0.001484f, 0.000000f},
    {0.002899f, 0.001047f, 0.000000f}, {0.002049f, 0.000740f, 0.000000f},
    {0.001440f, 0.000520f, 0.000000f}, {0.001000f, 0.000361f, 0.000000f},
    {0.000690f, 0.000249f, 0.000000f}, {0.000476f, 0.000172f, 0.000000f},
    {0.000332f, 0.000120f, 0.000000f}, {0.000235f, 0.000085f, 0.000000f},
    {0.000166f, 0.000060f, 0.000000f}, {0.000117f, 0.000042f, 0.000000f},
    {0.000083f, 0.000030f, 0.000000f}, {0.000059f, 0.000021f, 0.000000f},
    {0.000042f, 0.000015f, 0.000000f}};

static const float observer_step = 5;

Vec3 observer_at(float nanometres)
{
    return observer[lroundf((nanometres - SHORTEST_WAVELENGTH) / observer_step)];
}

Vec3 xyz_to_rgb(Vec3 xyz)
{
    return (Vec3){vec3_dot(xyz, (Vec3){3.2404542f, -1.5371385f, -0.4985314f}),
                  vec3_dot(xyz, (Vec3){-0.9692660f, 1.8760108f, 0.0415560f}),
                  vec3_dot(xyz, (Vec3){0.0556434f, -0.2040259f, 1.0572252f})};
}

double planck_radiance(double nanometres, double kelvin)
{
    const double first_constant = 1.191042972e20; /* 2 h c^2 */
    const double second_constant = 1.438776877e7; /* h c / k */
    return first_constant / pow(nanometres, 5) / expm1(second_constant / (nanometres * kelvin));
}

static bool append_color(FloatArray *table, Vec3 xyz, Error *error)
{
    const Vec3 color = xyz_to_rgb(xyz);
    return ARRAY_APPEND(table, &color, 3, error);
}

/* Each has a luminance of 1. */
bool blackbody_table(FloatArray *table, Error *error)
{
    for (int i = 0; i < BLACKBODY_SAMPLES; i++) {
        const double t = i / (BLACKBODY_SAMPLES - 1.0);
        const double kelvin = 1 / ((1 - t) / BLACKBODY_HOTTEST + t / BLACKBODY_COOLEST);
        Vec3 xyz = {0, 0, 0};
        for (size_t band = 0; band < COUNT_OF(observer); band++) {
            const double radiance =
                planck_radiance(SHORTEST_WAVELENGTH + observer_step * (double)band, kelvin);
            xyz = vec3_add(xyz, vec3_scale(observer[band], (float)radiance));
        }
        if (!append_color(table, vec3_scale(xyz, 1 / xyz.y), error)) {
            return false;
        }
    }
    return true;
}

bool wavelength_table(FloatArray *table, Error *error)
{
    const float scale = 1 / 2.52f; /* Cycles', which keeps every channel within 1. */
    for (int i = 0; i < WAVELENGTH_SAMPLES; i++) {
        if (!append_color(table, vec3_scale(observer[i], scale), error)) {
            return false;
        }
    }
    return true;
}
