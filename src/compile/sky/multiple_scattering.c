/* Evaluates García Liñán's sky. The symbols are those of the note in multiple_scattering.h. */
#include "compile/sky/multiple_scattering.h"

#include "base/memory.h"
#include "base/parallel.h"

#define PLANET_RADIUS 6371.0
#define AIR_DEPTH 100.0
#define GROUND_ALBEDO 0.3
#define AEROSOL_ANISOTROPY 0.8

/* The model's constants for an urban atmosphere at 630, 560, 490 and 430 nm. Coefficients are per
 * kilometre at a density of 1; air does not absorb, and ozone does not scatter. */
static const struct {
    float air_scattering, aerosol_scattering, aerosol_absorption, ozone_absorption;
    float fit;              /* k. */
    float solar_irradiance; /* In W / (m^2 nm). */
    Vec3 to_xyz;
} wavelengths[SKY_WAVELENGTHS] = {{6.605e-3f,
                                   2.17637e-2f,
                                   3.9295e-4f,
                                   4.39638e-2f,
                                   0.00434f,
                                   1.679f,
                                   {53.386918f, 22.981338f, 0}},
                                  {1.067e-2f,
                                   2.42304e-2f,
                                   6.3162e-4f,
                                   4.95606e-2f,
                                   0.00694f,
                                   1.828f,
                                   {43.904844f, 71.347796f, 0.102507f}},
                                  {1.842e-2f,
                                   2.86508e-2f,
                                   1.09046e-3f,
                                   1.70816e-2f,
                                   0.01188f,
                                   1.986f,
                                   {1.613728f, 18.422961f, 31.742921f}},
                                  {3.156e-2f,
                                   3.28795e-2f,
                                   1.85761e-3f,
                                   1.39666e-3f,
                                   0.02f,
                                   1.307f,
                                   {20.762669f, 2.361421f, 110.480096f}}};

/* e. */
static Constituents extinction_of(int wavelength)
{
    return (Constituents){wavelengths[wavelength].air_scattering,
                          wavelengths[wavelength].aerosol_scattering +
                              wavelengths[wavelength].aerosol_absorption,
                          wavelengths[wavelength].ozone_absorption};
}

/* The colour of a fraction of the sun's light at one wavelength. */
static Vec3 solar_xyz(int wavelength, float fraction)
{
    return vec3_scale(wavelengths[wavelength].to_xyz,
                      fraction * wavelengths[wavelength].solar_irradiance);
}

/* n(r): a stretched exponential of the height for air, an exponential for aerosols, and for ozone
 * a log-normal layer about 25 km up. Below the ground it is as on the ground. */
static Constituents density_at(const Atmosphere *atmosphere, double radius)
{
    const float height = fmaxf((float)(radius - PLANET_RADIUS), 1e-6f);
    const float ozone_deviations = (logf(height) - 3.22261f) / 0.3f;
    const Constituents scale = atmosphere->densities;
    return (Constituents){scale.x * expf(-0.07771971f * powf(height, 1.16364243f)),
                          scale.y * expf(-height / 0.73f),
                          scale.z * expf(-ozone_deviations * ozone_deviations / 2) / height};
}

static double distance_to_space(double radius, double up)
{
    return fmax(half_chord(radius, up, PLANET_RADIUS + AIR_DEPTH), 0) - radius * up;
}

/* N(r, mu). The planet does not stop the line but only thickens it, which gives a soft twilight. */
static Constituents column_to_space(const Atmosphere *atmosphere, double radius, double up)
{
    const double length = distance_to_space(radius, up) / SKY_SEGMENTS;
    Constituents sum = {0, 0, 0};
    for (int i = 0; i < SKY_SEGMENTS; i++) {
        sum = vec3_add(sum, density_at(atmosphere, radius_along(radius, up, (i + 0.5) * length)));
    }
    return vec3_scale(sum, (float)length);
}

static bool fill_transmittance(void *context, size_t begin, size_t end, Error *error)
{
    (void)error;
    MultipleScatteringSky *sky = context;
    for (size_t row = begin; row < end; row++) {
        const double radius = PLANET_RADIUS + AIR_DEPTH * (double)row / (SKY_TABLE_RADII - 1);
        for (int i = 0; i < SKY_TABLE_COSINES; i++) {
            const Constituents column =
                column_to_space(&sky->atmosphere, radius, 2.0 * i / (SKY_TABLE_COSINES - 1) - 1);
            for (int w = 0; w < SKY_WAVELENGTHS; w++) {
                sky->transmittance[row][i][w] = expf(-vec3_dot(extinction_of(w), column));
            }
        }
    }
    return true;
}

void multiple_sky_initialize(MultipleScatteringSky *sky, Atmosphere atmosphere, int threads)
{
    atmosphere.altitude = fmin(fmax(atmosphere.altitude, 0.001), AIR_DEPTH - 0.001);
    sky->atmosphere = atmosphere;
    parallel_for(threads, SKY_TABLE_RADII, 1, fill_transmittance, sky, NULL);
}

/* A place between two entries along one axis of the table. */
typedef struct TableInterval {
    int first;
    float fraction;
} TableInterval;

static TableInterval table_interval(float position, int entries)
{
    const int first = MAX(0, MIN((int)position, entries - 2));
    return (TableInterval){first, position - (float)first};
}

/* T on one row of the table. */
static float along_row(const MultipleScatteringSky *sky, int row, TableInterval cosine, int w)
{
    return sky->transmittance[row][cosine.first][w] * (1 - cosine.fraction) +
           sky->transmittance[row][cosine.first + 1][w] * cosine.fraction;
}

static float between_rows(const MultipleScatteringSky *sky, TableInterval radius,
                          TableInterval cosine, int w)
{
    return along_row(sky, radius.first, cosine, w) * (1 - radius.fraction) +
           along_row(sky, radius.first + 1, cosine, w) * radius.fraction;
}

/* G(r). */
static float ground_factor(const MultipleScatteringSky *sky, double radius, float table_row, int w)
{
    const TableInterval zenith = {SKY_TABLE_COSINES - 2, 1};
    const double sine = PLANET_RADIUS / radius;
    const double coverage = (1 - sqrt(fmax(1 - sine * sine, 0))) / 2;
    const float above = between_rows(sky, table_interval(table_row, SKY_TABLE_RADII), zenith, w);
    return (float)(GROUND_ALBEDO / PI * coverage) * along_row(sky, 0, zenith, w) /
           fmaxf(above, 1e-30f);
}

void multiple_sky_quadrature(const MultipleScatteringSky *sky, double up, SkyQuadrature *rule)
{
    const double eye = PLANET_RADIUS + sky->atmosphere.altitude;
    const double chord = up < 0 ? half_chord(eye, up, PLANET_RADIUS) : -1;
    const double length =
        (chord >= 0 ? -eye * up - chord : distance_to_space(eye, up)) / SKY_SEGMENTS;
    Constituents column = {0, 0, 0}; /* From the eye to the start of the segment. */
    for (int i = 0; i < SKY_SEGMENTS; i++) {
        const double t = (i + 0.5) * length;
        const double radius = radius_along(eye, up, t);
        const Constituents segment =
            vec3_scale(density_at(&sky->atmosphere, radius), (float)length);
        SkyQuadratureNode *node = &rule->nodes[i];
        node->sun_base = eye * sky->atmosphere.sun_up / radius;
        node->sun_slope = t / radius;
        node->table_row = (float)((radius - PLANET_RADIUS) / AIR_DEPTH * (SKY_TABLE_RADII - 1));
        for (int w = 0; w < SKY_WAVELENGTHS; w++) {
            /* The mean of V over a homogeneous segment of this optical depth. */
            const float depth = fmaxf(vec3_dot(extinction_of(w), segment), 1e-20f);
            const float mean = expf(-vec3_dot(extinction_of(w), column)) * -expm1f(-depth) / depth;
            const float air = mean * segment.x * wavelengths[w].air_scattering;
            const float aerosol = mean * segment.y * wavelengths[w].aerosol_scattering;
            node->weights[w].air = air;
            node->weights[w].aerosol = aerosol;
            node->weights[w].ground =
                (air + aerosol) * ground_factor(sky, radius, node->table_row, w);
            node->weights[w].fit = (air + aerosol) * wavelengths[w].fit;
        }
        column = vec3_add(column, segment);
    }
}

static float aerosol_phase(double cosine)
{
    const double g = AEROSOL_ANISOTROPY;
    return (float)((1 - g * g) / (4 * PI * pow(1 + g * g - 2 * g * cosine, 1.5)));
}

Vec3 multiple_sky_radiance(const MultipleScatteringSky *sky, const SkyQuadrature *rule,
                           double cos_sun)
{
    float air[SKY_WAVELENGTHS] = {0};
    float aerosol[SKY_WAVELENGTHS] = {0};
    float isotropic[SKY_WAVELENGTHS] = {0};
    for (const SkyQuadratureNode *node = rule->nodes; node < rule->nodes + SKY_SEGMENTS; node++) {
        const float m = (float)(node->sun_base + node->sun_slope * cos_sun);
        const TableInterval radius = table_interval(node->table_row, SKY_TABLE_RADII);
        const TableInterval cosine =
            table_interval((m + 1) / 2 * (SKY_TABLE_COSINES - 1), SKY_TABLE_COSINES);
        const float sunlit = 1 / (1 + 5 * expf(-17.92f * m));
        for (int w = 0; w < SKY_WAVELENGTHS; w++) {
            const float sunlight = between_rows(sky, radius, cosine, w);
            air[w] += node->weights[w].air * sunlight;
            aerosol[w] += node->weights[w].aerosol * sunlight;
            isotropic[w] += node->weights[w].ground * m * along_row(sky, 0, cosine, w) +
                            node->weights[w].fit * sunlit;
        }
    }
    const float p_air = rayleigh_phase(cos_sun);
    const float p_aerosol = aerosol_phase(cos_sun);
    Vec3 xyz = {0, 0, 0};
    for (int w = 0; w < SKY_WAVELENGTHS; w++) {
        xyz = vec3_add(xyz, solar_xyz(w, p_air * air[w] + p_aerosol * aerosol[w] + isotropic[w]));
    }
    return xyz;
}

Vec3 multiple_sky_sunlight(const MultipleScatteringSky *sky, double up)
{
    const Constituents column =
        column_to_space(&sky->atmosphere, PLANET_RADIUS + sky->atmosphere.altitude, up);
    Vec3 xyz = {0, 0, 0};
    for (int w = 0; w < SKY_WAVELENGTHS; w++) {
        xyz = vec3_add(xyz, solar_xyz(w, expf(-vec3_dot(extinction_of(w), column))));
    }
    return xyz;
}
