/* Integrates the sky with single scattering, after Nishita et al. 1993, "Display of the Earth
 * Taking into Account Atmospheric Scattering", with ozone. The atmosphere's constants and the
 * numbers of steps are those of Cycles' picture. */
#include "compile/sky/single_scattering.h"

#include "compile/spectrum.h"

static const double ground = 6360;
static const double space = 6420;
static const float aerosol_scattering = 0.02f;

void single_sky_initialize(SingleScatteringSky *sky, Atmosphere atmosphere)
{
    /* The ozone layer's absorption at its densest, a thousand kilometres. */
    static const float ozone[SINGLE_BANDS] = {
        0.0032513f, 0.0058540f, 0.019772f, 0.073096f, 0.20085f, 0.40384f, 0.63551f,
        0.96707f,   1.5480f,    2.0904f,   2.4613f,   2.7355f,  2.1513f,  1.5905f,
        1.1236f,    0.73528f,   0.46450f,  0.33096f,  0.22513f, 0.14879f, 0.16829f};
    const double sun_kelvin = 5778;
    const double sun_solid_angle = 6.794e-5;
    const float band_width = 20;
    sky->atmosphere = atmosphere;
    sky->atmosphere.altitude = fmin(fmax(atmosphere.altitude, 0.001), space - ground - 0.001);
    for (int i = 0; i < SINGLE_BANDS; i++) {
        const float nanometres = 380 + band_width * (float)i;
        const double irradiance = planck_radiance(nanometres, sun_kelvin) * sun_solid_angle;
        sky->sunlight[i] = vec3_scale(observer_at(nanometres), (float)irradiance * band_width);
        sky->extinction[i] = (Constituents){0.0542482f * powf(380 / nanometres, 4),
                                            1.11f * aerosol_scattering, ozone[i] / 1000};
    }
}

static Constituents density_at(const Atmosphere *atmosphere, double radius)
{
    const float height = (float)(radius - ground);
    return (Constituents){atmosphere->densities.x * expf(-height / 8),
                          atmosphere->densities.y * expf(-height / 1.2f),
                          atmosphere->densities.z * fmaxf(1 - fabsf(height - 25) / 15, 0)};
}

/* The amounts along a line out to space. They fall off about exponentially, which suits
 * Gauss-Laguerre quadrature; its weights here include the exponential. */
static Constituents column_to_space(const Atmosphere *atmosphere, double radius, double up)
{
    static const double nodes[] = {0.170280, 0.903702, 2.251087, 4.266700,
                                   7.045905, 10.75852, 15.74068, 22.86313};
    static const double weights[] = {0.437723, 1.033869, 1.669710, 2.376925,
                                     3.208541, 4.268576, 5.818083, 8.906226};
    const double unit = (half_chord(radius, up, space) - radius * up) / 25;
    Constituents sum = {0, 0, 0};
    for (size_t i = 0; i < COUNT_OF(nodes); i++) {
        const Constituents here = density_at(atmosphere, radius_along(radius, up, nodes[i] * unit));
        sum = vec3_add(sum, vec3_scale(here, (float)(weights[i] * unit)));
    }
    return sum;
}

/* Cornette and Shanks 1992. */
static float aerosol_phase(double cosine)
{
    const double g = 0.76;
    return rayleigh_phase(cosine) *
           (float)(2 * (1 - g * g) / ((2 + g * g) * pow(1 + g * g - 2 * g * cosine, 1.5)));
}

Vec3 single_sky_radiance(const SingleScatteringSky *sky, ViewCosines view)
{
    enum { STEPS = 32 };
    const Atmosphere *atmosphere = &sky->atmosphere;
    const double eye = ground + atmosphere->altitude;
    const double step = (half_chord(eye, view.up, space) - eye * view.up) / STEPS;
    const float by_air = rayleigh_phase(view.sun);
    const float by_aerosols = aerosol_phase(view.sun) * aerosol_scattering;
    Constituents crossed = {0, 0, 0};
    Vec3 xyz = {0, 0, 0};
    for (int i = 0; i < STEPS; i++) {
        const double distance = (i + 0.5) * step;
        const double radius = radius_along(eye, view.up, distance);
        const double sun_up = (eye * atmosphere->sun_up + distance * view.sun) / radius;
        const Constituents met = vec3_scale(density_at(atmosphere, radius), (float)step);
        crossed = vec3_add(crossed, met);
        if (atmosphere->sun_up < 0 && half_chord(radius, sun_up, ground) >= 0) {
            continue;
        }
        const Constituents path = vec3_add(crossed, column_to_space(atmosphere, radius, sun_up));
        for (int band = 0; band < SINGLE_BANDS; band++) {
            const float scattered = met.x * sky->extinction[band].x * by_air + met.y * by_aerosols;
            const float left = expf(-vec3_dot(path, sky->extinction[band]));
            xyz = vec3_add(xyz, vec3_scale(sky->sunlight[band], scattered * left));
        }
    }
    return xyz;
}

/* As in Cycles, ozone does not dim the disc. */
Vec3 single_sky_sunlight(const SingleScatteringSky *sky, double up)
{
    Constituents path =
        column_to_space(&sky->atmosphere, ground + sky->atmosphere.altitude, fmax(up, 0));
    path.z = 0;
    Vec3 xyz = {0, 0, 0};
    for (int band = 0; band < SINGLE_BANDS; band++) {
        xyz = vec3_add(
            xyz, vec3_scale(sky->sunlight[band], expf(-vec3_dot(path, sky->extinction[band]))));
    }
    return xyz;
}
