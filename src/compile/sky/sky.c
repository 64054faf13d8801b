/* Tabulates the model that a Sky Texture node names, and its sun's disc. Preetham's model is short
 * enough to be here too. */
#include "compile/sky/sky.h"

#include "base/parallel.h"
#include "compile/sky/hosek_fit.h"
#include "compile/sky/multiple_scattering.h"
#include "compile/sky/single_scattering.h"
#include "compile/spectrum.h"
#include "kernel/data/node_tables.h"
#include "kernel/data/nodes/modes.h"

#include <string.h>

typedef struct SkyModel {
    int type;
    double sun_up;
    double turbidity;
    HosekFit hosek;
    SingleScatteringSky single;
    MultipleScatteringSky multiple;
    float *colors;
    const Transform *from_rec709; /* To the working space. */
} SkyModel;

/* Perez's function for one of Y, x and y, whose five coefficients are linear in the turbidity. */
static double perez(const double coefficients[5][2], double turbidity, ViewCosines view)
{
    double c[5];
    for (int i = 0; i < 5; i++) {
        c[i] = coefficients[i][0] * turbidity + coefficients[i][1];
    }
    const double angle = acos(fmin(fmax(view.sun, -1), 1));
    return (1 + c[0] * exp(c[1] / fmax(view.up, 0.001))) *
           (1 + c[2] * exp(c[3] * angle) + c[4] * view.sun * view.sun);
}

/* Preetham, Shirley and Smits 1999, "A Practical Analytic Model for Daylight", appendix 2. */
static Vec3 preetham_radiance(const SkyModel *sky, ViewCosines view)
{
    static const double distribution[3][5][2] = {{{0.1787, -1.4630},
                                                  {-0.3554, 0.4275},
                                                  {-0.0227, 5.3251},
                                                  {0.1206, -2.5771},
                                                  {-0.0670, 0.3703}},
                                                 {{-0.0193, -0.2592},
                                                  {-0.0665, 0.0008},
                                                  {-0.0004, 0.2125},
                                                  {-0.0641, -0.8989},
                                                  {-0.0033, 0.0452}},
                                                 {{-0.0167, -0.2608},
                                                  {-0.0950, 0.0092},
                                                  {-0.0079, 0.2102},
                                                  {-0.0441, -1.6537},
                                                  {-0.0109, 0.0529}}};
    static const double chromaticity[2][3][4] = {{{0.00166, -0.00375, 0.00209, 0},
                                                  {-0.02903, 0.06377, -0.03202, 0.00394},
                                                  {0.11693, -0.21196, 0.06052, 0.25886}},
                                                 {{0.00275, -0.00610, 0.00317, 0},
                                                  {-0.04214, 0.08970, -0.04153, 0.00516},
                                                  {0.15346, -0.26756, 0.06670, 0.26688}}};
    const double exposure = 0.06; /* Cycles'. */
    const double t = sky->turbidity;
    const double sun = acos(sky->sun_up);
    const double chi = (4.0 / 9 - t / 120) * (PI - 2 * sun);
    double value[3] = {exposure * ((4.0453 * t - 4.9710) * tan(chi) - 0.2155 * t + 2.4192), 0, 0};
    for (int i = 0; i < 3; i++) {
        for (int row = 0; i > 0 && row < 3; row++) {
            const double *c = chromaticity[i - 1][row];
            value[i] = value[i] * t + ((c[0] * sun + c[1]) * sun + c[2]) * sun + c[3];
        }
        value[i] *= perez(distribution[i], t, view) /
                    perez(distribution[i], t, (ViewCosines){1, sky->sun_up});
    }
    const double scale = value[2] != 0 ? value[0] / value[2] : 0;
    return (Vec3){(float)(value[1] * scale), (float)value[0],
                  (float)((1 - value[1] - value[2]) * scale)};
}

static Stored3 finite_color(const SkyModel *sky, Vec3 xyz)
{
    const Vec3 rgb = transform_direction(sky->from_rec709, xyz_to_rgb(xyz));
    return isfinite(rgb.x + rgb.y + rgb.z) ? (Stored3){rgb.x, rgb.y, rgb.z} : (Stored3){0, 0, 0};
}

/* Only the sky with multiple scattering reads `rule`. */
static Vec3 sky_radiance(const SkyModel *sky, const SkyQuadrature *rule, ViewCosines view)
{
    if (sky->type == SKY_PREETHAM) {
        return preetham_radiance(sky, view);
    }
    if (sky->type == SKY_HOSEK_WILKIE) {
        return hosek_fit_radiance(&sky->hosek, view);
    }
    return sky->type == SKY_SINGLE_SCATTERING
               ? single_sky_radiance(&sky->single, view)
               : multiple_sky_radiance(&sky->multiple, rule, view.sun);
}

static bool fill_rows(void *context, size_t begin, size_t end, Error *error)
{
    (void)error;
    const SkyModel *sky = context;
    SkyQuadrature rule = {0};
    for (size_t row = begin; row < end; row++) {
        /* Cycles works the single-scattering sky out half a texel lower, and half of one of
         * its 512 columns further from the sun, than where it shows it. */
        const double lag = sky->type == SKY_SINGLE_SCATTERING ? 0.5 : 0;
        const double height = 2 * ((double)row + 0.5 - lag) / SKY_ROWS - 1;
        double up = sin(height * fabs(height) * PI / 2);
        float fade = 1;
        if (sky->type == SKY_SINGLE_SCATTERING && up < 0) { /* Its ground is the horizon, fading. */
            fade = (float)pow(fmax(1 + 2.5 * up, 0), 3);
            up = 0;
        }
        if (sky->type == SKY_MULTIPLE_SCATTERING) {
            multiple_sky_quadrature(&sky->multiple, up, &rule);
        }
        const double level = sqrt((1 - up * up) * (1 - sky->sun_up * sky->sun_up));
        for (size_t column = 0; column < SKY_COLUMNS && fade > 0; column++) {
            const double turn = PI * ((double)column / (SKY_COLUMNS - 1) + lag / 256);
            const ViewCosines view = {up, up * sky->sun_up + level * cos(turn)};
            const Stored3 color =
                finite_color(sky, vec3_scale(sky_radiance(sky, &rule, view), fade));
            memcpy(sky->colors + 3 * (row * SKY_COLUMNS + column), &color, sizeof color);
        }
    }
    return true;
}

static float number(const ShaderNode *node, const char *name)
{
    return node_value(node, name)->number;
}

static Stored3 disc_color(const SkyModel *sky, double elevation, float scale)
{
    return finite_color(sky, vec3_scale(sky->type == SKY_SINGLE_SCATTERING
                                            ? single_sky_sunlight(&sky->single, sin(elevation))
                                            : multiple_sky_sunlight(&sky->multiple, sin(elevation)),
                                        scale));
}

static void set_up_atmosphere(const ShaderNode *node, int threads, SkyModel *sky, SkyHeader *header)
{
    const Atmosphere atmosphere = {number(node, "altitude") / 1000,
                                   sky->sun_up,
                                   {number(node, "air_density"), number(node, "aerosol_density"),
                                    number(node, "ozone_density")}};
    if (sky->type == SKY_SINGLE_SCATTERING) {
        single_sky_initialize(&sky->single, atmosphere);
    } else {
        multiple_sky_initialize(&sky->multiple, atmosphere, threads);
    }
    const double radius = fmax(number(node, "sun_size"), 0.0005) / 2;
    const double elevation = asin(sky->sun_up);
    const bool has_set = sky->type == SKY_SINGLE_SCATTERING && elevation + radius <= 0;
    if (node_value(node, "sun_disc")->flag && !has_set) {
        const double planet = 6371;
        const float scale = (float)(number(node, "sun_intensity") / (2 * PI * (1 - cos(radius))));
        header->sun_radius = (float)radius;
        header->bottom = disc_color(sky, elevation - radius, scale);
        header->top = disc_color(sky, elevation + radius, scale);
        header->horizon = (float)-sin(acos(planet / (planet + fmax(atmosphere.altitude, 0))));
    }
}

static Vec3 sun_direction(const ShaderNode *node, int type)
{
    if (type == SKY_PREETHAM || type == SKY_HOSEK_WILKIE) {
        Vec3 given = vec3_normalize(node_value(node, "sun_direction")->vector);
        given.z = type == SKY_HOSEK_WILKIE ? fmaxf(given.z, 0) : given.z; /* This sun never sets. */
        return vec3_normalize(given);
    }
    const float elevation = number(node, "sun_elevation");
    const float rotation = number(node, "sun_rotation");
    return (Vec3){cosf(elevation) * sinf(rotation), cosf(elevation) * cosf(rotation),
                  sinf(elevation)};
}

bool sky_table(const ShaderNode *node, const Transform *from_rec709, int threads, FloatArray *table,
               Error *error)
{
    const int type = node_value(node, "sky_type")->integer;
    const size_t header_floats = sizeof(SkyHeader) / sizeof(float);
    SkyModel *sky = NEW(SkyModel, 1, error);
    bool ok = sky && ARRAY_RESIZE(table, header_floats + (size_t)3 * SKY_ROWS * SKY_COLUMNS, error);
    if (ok) {
        const Vec3 sun = sun_direction(node, type);
        SkyHeader header = {.sun = {sun.x, sun.y, sun.z}};
        sky->type = type;
        sky->from_rec709 = from_rec709;
        sky->sun_up = sun.z;
        sky->turbidity = number(node, "turbidity");
        sky->colors = table->items + header_floats;
        if (type == SKY_HOSEK_WILKIE) {
            hosek_fit_initialize(&sky->hosek, sun.z, sky->turbidity, number(node, "ground_albedo"));
        } else if (type != SKY_PREETHAM) {
            set_up_atmosphere(node, threads, sky, &header);
        }
        memcpy(table->items, &header, sizeof header);
        ok = parallel_for(threads, SKY_ROWS, 4, fill_rows, sky, error);
    }
    memory_free(sky);
    return ok;
}
