/* Compiles the integrator's settings, and the sampler's table of Sobol points. */
#include "compile/settings.h"

#include <float.h>

enum { BOUNCE_LIMIT = 1023, SOBOL_BITS = 16, SOBOL_DIMENSIONS = 4 };

/* Cycles' settings count the bounces after the first. */
static uint bounce_limit(int32_t setting, int32_t extra)
{
    return (uint)(MIN(MAX(setting, 0), BOUNCE_LIMIT - extra) + extra);
}

static float clamp_limit(float setting)
{
    return setting > 0 ? fminf(setting, 1e30f) * 3 : FLT_MAX;
}

/* Cycles has these for baking, where Cleave's types of bake do their work. */
static bool warn_of_filters(const Integrator *from, const Log *log, Error *error)
{
    const struct {
        const char *name;
        bool on;
    } filters[] = {{"use_direct_light", from->use_direct_light},
                   {"use_indirect_light", from->use_indirect_light},
                   {"use_diffuse", from->use_diffuse},
                   {"use_glossy", from->use_glossy},
                   {"use_transmission", from->use_transmission},
                   {"use_emission", from->use_emission}};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(filters); i++) {
        ok = filters[i].on ||
             log_warning(
                 log, error,
                 "the integrator's %s cannot be switched off; render the light passes instead",
                 filters[i].name);
    }
    return ok;
}

bool compile_integrator(const Scene *scene, const CompileOptions *options, CompiledScene *compiled,
                        Error *error)
{
    const Integrator *from = &scene->integrator;
    const bool clamps = from->sample_clamp_direct > 0 || from->sample_clamp_indirect > 0;
    compiled->params.integrator = (IntegratorParams){
        .seed = options->seed * 0x9e3779b9U,
        .min_bounce = bounce_limit(from->min_bounce, 1),
        .max_bounce = bounce_limit(from->max_bounce, 1),
        .max_diffuse_bounce = bounce_limit(from->max_diffuse_bounce, 1),
        .max_glossy_bounce = bounce_limit(from->max_glossy_bounce, 1),
        .max_transmission_bounce = bounce_limit(from->max_transmission_bounce, 1),
        .max_volume_bounce = bounce_limit(from->max_volume_bounce, 1),
        .transparent_max_bounce = bounce_limit(from->transparent_max_bounce, 0),
        .late_roulette = clamps,
        .direct_light_sampling_type = (uint)from->direct_light_sampling_type,
        .caustics_reflective = from->caustics_reflective,
        .caustics_refractive = from->caustics_refractive,
        .filter_glossy = from->filter_glossy > 0 ? 1 / from->filter_glossy : 0,
        .sample_clamp_direct = clamp_limit(from->sample_clamp_direct),
        .sample_clamp_indirect = clamp_limit(from->sample_clamp_indirect),
        .ao_bounces = from->ao_factor != 0 ? bounce_limit(from->ao_bounces, 0) : 0,
        .volume_max_steps = (uint)MAX(from->volume_max_steps, 1),
        .ao_distance = fminf(from->ao_distance, 1e18f),
        .ao_factor = from->ao_factor,
        .ao_additive_factor = from->ao_additive_factor,
        .guides_at_first_surface = scene->film.guides_at_first_surface,
        .guides_by_lobe_type = scene->film.guides_by_lobe_type,
    };
    if (compiled->params.integrator.ao_bounces || from->ao_additive_factor != 0) {
        compiled->needs.features |= FEATURE_FAST_GI;
    }
    return warn_of_filters(from, options->log, error) && compile_sampler(compiled, error);
}

/* The direction numbers of one dimension, with their bits reversed. The primitive polynomials and
 * the initial numbers are the first of Joe and Kuo's (2008). */
static void sobol_directions(int dimension, uint directions[SOBOL_BITS])
{
    static const struct {
        int degree;
        uint coefficients;
        uint initial[3];
    } polynomials[SOBOL_DIMENSIONS] = {{0, 0, {1}}, {1, 0, {1}}, {2, 1, {1, 3}}, {3, 1, {1, 3, 1}}};
    const int degree = polynomials[dimension].degree;
    uint m[SOBOL_BITS];
    for (int i = 0; i < SOBOL_BITS; i++) {
        if (degree == 0 || i < degree) {
            m[i] = polynomials[dimension].initial[degree ? i : 0];
        } else {
            m[i] = m[i - degree] ^ (m[i - degree] << degree);
            for (int k = 1; k < degree; k++) {
                m[i] ^= ((polynomials[dimension].coefficients >> (degree - 1 - k)) & 1) *
                        (m[i - k] << k);
            }
        }
        directions[i] = 0;
        for (int bit = 0; bit <= i; bit++) {
            directions[i] |= ((m[i] >> bit) & 1) << (i - bit);
        }
    }
}

bool compile_sampler(CompiledScene *compiled, Error *error)
{
    if (!ARRAY_RESIZE(&compiled->sobol_table, 1024, error)) {
        return false;
    }
    for (int dimension = 0; dimension < SOBOL_DIMENSIONS; dimension++) {
        uint directions[SOBOL_BITS];
        sobol_directions(dimension, directions);
        for (uint entry = 0; entry < 512; entry++) {
            uint point = 0;
            for (uint bit = 0; bit < 8; bit++) {
                point ^= ((entry >> bit) & 1) * directions[bit + 8 * (entry >> 8)];
            }
            compiled->sobol_table.items[2 * entry + dimension / 2] |= point
                                                                      << (16 * (dimension & 1));
        }
    }
    return true;
}
