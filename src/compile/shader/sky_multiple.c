/* The four-wavelength model of Fernando Garcia Linan (2022), with its constants for an urban
 * atmosphere at 630, 560, 490 and 430 nm. The numbers of steps are those of Cycles' picture. */
#include "base/memory.h"
#include "compile/shader/atmosphere.h"

static const double ground = 6371;
static const double thickness = 100;
enum { STEPS = 64 };

/* Coefficients are for a kilometre at a relative density of 1. */
static const struct {
    float sunlight;
    float air_scattering, aerosol_scattering, aerosol_absorption, ozone_absorption;
    float rescattering; /* The fitted share of sunlight that arrives after scattering. */
    Vec3 xyz;
} bands[MULTIPLE_BANDS] = {{1.679f,
                            6.605e-3f,
                            2.17637e-2f,
                            3.9295e-4f,
                            4.39638e-2f,
                            0.00434f,
                            {53.386918f, 22.981338f, 0}},
                           {1.828f,
                            1.067e-2f,
                            2.42304e-2f,
                            6.3162e-4f,
                            4.95606e-2f,
                            0.00694f,
                            {43.904844f, 71.347796f, 0.102507f}},
                           {1.986f,
                            1.842e-2f,
                            2.86508e-2f,
                            1.09046e-3f,
                            1.70816e-2f,
                            0.01188f,
                            {1.613728f, 18.422961f, 31.742921f}},
                           {1.307f,
                            3.156e-2f,
                            3.28795e-2f,
                            1.85761e-3f,
                            1.39666e-3f,
                            0.02f,
                            {20.762669f, 2.361421f, 110.480096f}}};

static Gases gases_at(const Atmosphere *atmosphere, double radius)
{
    const float height = fmaxf((float)(radius - ground), 1e-6f);
    const float log_height = logf(height);
    const float from_layer = log_height - 3.22261f;
    return (Gases){atmosphere->densities.x * expf(-0.07771971f * expf(1.16364243f * log_height)),
                   atmosphere->densities.y * expf(-height / 0.73f),
                   atmosphere->densities.z * expf(-from_layer * from_layer / 0.18f) / height};
}

static float optical_depth(Gases amounts, int band)
{
    return amounts.x * bands[band].air_scattering +
           amounts.y * (bands[band].aerosol_scattering + bands[band].aerosol_absorption) +
           amounts.z * bands[band].ozone_absorption;
}

/* A line through the planet counts as running along its surface, which gives a soft twilight. */
static Bands clearness_from(const Atmosphere *atmosphere, double radius, double up)
{
    const double step = (fmax(half_chord(radius, up, ground + thickness), 0) - radius * up) / STEPS;
    Gases sum = {0, 0, 0};
    for (int i = 0; i < STEPS; i++) {
        sum = vec3_add(sum, gases_at(atmosphere, radius_along(radius, up, (i + 0.5) * step)));
    }
    Bands clearness;
    for (int band = 0; band < MULTIPLE_BANDS; band++) {
        clearness.at[band] = expf(-optical_depth(sum, band) * (float)step);
    }
    return clearness;
}

void multiple_sky_initialize(MultipleSky *sky, Atmosphere atmosphere)
{
    sky->atmosphere = atmosphere;
    sky->atmosphere.altitude = fmin(fmax(atmosphere.altitude, 0.001), thickness - 0.001);
    for (int row = 0; row < CLEARNESS_HEIGHTS; row++) {
        for (int column = 0; column < CLEARNESS_ANGLES; column++) {
            sky->clearness[row][column] =
                clearness_from(&atmosphere, ground + thickness * row / (CLEARNESS_HEIGHTS - 1),
                               2.0 * column / (CLEARNESS_ANGLES - 1) - 1);
        }
    }
}

static Bands clearness_at(const MultipleSky *sky, double radius, double up)
{
    const float y = (float)((radius - ground) / thickness) * (CLEARNESS_HEIGHTS - 1);
    const float x = (float)(0.5 + 0.5 * up) * (CLEARNESS_ANGLES - 1);
    const int row = MAX(0, MIN((int)y, CLEARNESS_HEIGHTS - 2));
    const int column = MAX(0, MIN((int)x, CLEARNESS_ANGLES - 2));
    Bands sum = {{0}};
    for (int corner = 0; corner < 4; corner++) {
        const int j = row + corner / 2;
        const int i = column + corner % 2;
        const float weight = (1 - fabsf(x - (float)i)) * (1 - fabsf(y - (float)j));
        for (int band = 0; band < MULTIPLE_BANDS; band++) {
            sum.at[band] += sky->clearness[j][i].at[band] * weight;
        }
    }
    return sum;
}

/* The light at a place, for a unit of sunlight, that does not come straight from the sun. */
static Bands ambient_light(const MultipleSky *sky, double radius, double sun_up)
{
    const double ground_albedo = 0.3;
    const double ground_share = 0.5 - 0.5 * sqrt(fmax(1 - ground * ground / (radius * radius), 0));
    const float reflected = (float)(ground_share * ground_albedo / PI * sun_up);
    const float daytime = 1 / (1 + 5 * expf(-17.92f * (float)sun_up));
    const Bands above = clearness_at(sky, radius, 1);
    Bands light = clearness_at(sky, ground, sun_up);
    for (int band = 0; band < MULTIPLE_BANDS; band++) {
        const float climb =
            sky->clearness[0][CLEARNESS_ANGLES - 1].at[band] / fmaxf(above.at[band], 1e-30f);
        light.at[band] = light.at[band] * reflected * climb + bands[band].rescattering * daytime;
    }
    return light;
}

static Vec3 sunlit_xyz(Bands shares)
{
    Vec3 xyz = {0, 0, 0};
    for (int band = 0; band < MULTIPLE_BANDS; band++) {
        xyz = vec3_add(xyz, vec3_scale(bands[band].xyz, shares.at[band] * bands[band].sunlight));
    }
    return xyz;
}

Vec3 multiple_sky_radiance(const MultipleSky *sky, Sight sight)
{
    const double eye = ground + sky->atmosphere.altitude;
    const double through_ground = sight.up < 0 ? half_chord(eye, sight.up, ground) : -1;
    const double beyond =
        through_ground >= 0 ? -through_ground : half_chord(eye, sight.up, ground + thickness);
    const double step = (beyond - eye * sight.up) / STEPS;
    const double g = 0.8;
    const float by_air = rayleigh_phase(sight.sunward);
    const float by_aerosols =
        (float)((1 - g * g) / (4 * PI * pow(1 + g * g - 2 * g * sight.sunward, 1.5)));
    Bands gathered = {{0}};
    Bands left = {{1, 1, 1, 1}};
    for (int i = 0; i < STEPS; i++) {
        const double distance = (i + 0.5) * step;
        const double radius = radius_along(eye, sight.up, distance);
        const double sun_up = (eye * sky->atmosphere.sun_up + distance * sight.sunward) / radius;
        const Gases here = gases_at(&sky->atmosphere, radius);
        const Bands direct = clearness_at(sky, radius, sun_up);
        const Bands ambient = ambient_light(sky, radius, sun_up);
        for (int band = 0; band < MULTIPLE_BANDS; band++) {
            const float air = here.x * bands[band].air_scattering;
            const float aerosols = here.y * bands[band].aerosol_scattering;
            const float source = (air * by_air + aerosols * by_aerosols) * direct.at[band] +
                                 (air + aerosols) * ambient.at[band];
            const float extinction = fmaxf(optical_depth(here, band), 1e-7f);
            const float lost = left.at[band] * -expm1f(-extinction * (float)step);
            gathered.at[band] += source / extinction * lost;
            left.at[band] -= lost;
        }
    }
    return sunlit_xyz(gathered);
}

Vec3 multiple_sky_sunlight(const MultipleSky *sky, double up)
{
    return sunlit_xyz(clearness_from(&sky->atmosphere, ground + sky->atmosphere.altitude, up));
}
