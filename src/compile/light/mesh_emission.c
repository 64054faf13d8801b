/* Runs the shaders of emissive triangles at a few places on each, or on some if they are many. */
#include "compile/light/mesh_emission.h"

#include "compile/light/cluster.h"
#include "compiled/stored.h"

enum { QUERY_BUDGET = 1 << 16, MAX_QUERIES_PER_TRIANGLE = 64 };

/* The queries can miss a bright spot, so a triangle keeps this part of its shader's mean. */
#define MEAN_SHARE 0.1f

typedef struct ShaderMean {
    double sum, weight;
} ShaderMean;

typedef struct EmissionSurvey {
    Emitter *emitters;
    UintArray triangles; /* Indices of the emitters that are measured. */
    size_t stride;       /* Each query stands for this many triangles, */
    size_t repeats;      /* or each triangle has this many. */
    float *radiance;
    ShaderMean *means;
} EmissionSurvey;

static LightData *light_of(const CompiledScene *out, const Emitter *emitter)
{
    return &out->lights.items[emitter->link & LINK_INDEX];
}

/* An instance is asked on a triangle that the index leads to, by the lanes in use. */
static uint primitive_for(const CompiledScene *out, const LightData *light, size_t index)
{
    uint link = light->primitive;
    if (!(light->flags & LIGHT_INSTANCE)) {
        return link;
    }
    while (!(link & LINK_LIGHT)) {
        const LightNode *node = &out->light_tree.items[link];
        const size_t lane = (index + link) % LIGHT_TREE_WIDTH;
        link = node->link[node->link[lane] ? lane : 0];
        index /= LIGHT_TREE_WIDTH;
    }
    return out->objects.items[light->object].first_primitive + (link & LINK_INDEX);
}

/* Places on a triangle from Roberts' R2 sequence, folded into it. */
static ShaderQuery query_on(const CompiledScene *out, const LightData *light, size_t index)
{
    const float u = fmodf(1.0f / 3 + 0.7548777f * (float)index, 1);
    const float v = fmodf(1.0f / 3 + 0.5698403f * (float)index, 1);
    return (ShaderQuery){light->object | QUERY_EMISSION, primitive_for(out, light, index),
                         u + v > 1 ? 1 - u : u, u + v > 1 ? 1 - v : v};
}

static bool run_queries(const Compiler *compiler, EmissionSurvey *survey, Error *error)
{
    const size_t triangles = survey->triangles.count;
    survey->stride = (triangles + QUERY_BUDGET - 1) / QUERY_BUDGET;
    survey->repeats = MIN(MAX(QUERY_BUDGET / triangles, 1), MAX_QUERIES_PER_TRIANGLE);
    const size_t count = (triangles + survey->stride - 1) / survey->stride * survey->repeats;
    ShaderQuery *queries = NEW(ShaderQuery, count, error);
    survey->radiance = queries ? NEW(float, 3 * count, error) : NULL;
    for (size_t i = 0; survey->radiance && i < count; i++) {
        const Emitter *emitter =
            &survey->emitters[survey->triangles.items[i / survey->repeats * survey->stride]];
        queries[i] = query_on(compiler->out, light_of(compiler->out, emitter), i % survey->repeats);
    }
    const ShaderEvaluator *evaluator = &compiler->options->evaluator;
    const bool ok = survey->radiance && evaluator->run(evaluator->device, compiler->out, queries,
                                                       count, survey->radiance, error);
    memory_free(queries);
    return ok;
}

/* What the queries found on one of the triangles that have them. */
static float brightness_of(const EmissionSurvey *survey, size_t triangle)
{
    const size_t first = triangle / survey->stride * survey->repeats;
    float sum = 0;
    for (size_t i = first; i < first + survey->repeats; i++) {
        const float brightness = mean_magnitude(store_vector(vector_at(survey->radiance, i)));
        sum += isfinite(brightness) ? brightness : 0;
    }
    return sum / (float)survey->repeats;
}

static void apply_survey(const Compiler *compiler, const EmissionSurvey *survey)
{
    const CompiledScene *out = compiler->out;
    for (size_t i = 0; i < survey->triangles.count; i += survey->stride) {
        const Emitter *emitter = &survey->emitters[survey->triangles.items[i]];
        ShaderMean *mean = &survey->means[light_of(out, emitter)->shader];
        mean->sum += (double)emitter_flux(emitter) * brightness_of(survey, i);
        mean->weight += emitter_flux(emitter);
    }
    for (size_t i = 0; i < survey->triangles.count; i++) {
        Emitter *emitter = &survey->emitters[survey->triangles.items[i]];
        LightData *light = light_of(out, emitter);
        const ShaderMean mean = survey->means[light->shader];
        if (!(mean.sum > 0)) {
            light->flags |=
                compiler->summaries.shaders.items[light->shader].reads_ray_type ? LIGHT_UNSEEN : 0;
            continue;
        }
        const float usual = (float)(mean.sum / mean.weight);
        const float own = survey->stride == 1 ? brightness_of(survey, i) : usual;
        const float estimate = own + (usual - own) * MEAN_SHARE;
        emitter_scale(emitter, estimate / light->shader_estimate);
        light->shader_estimate = estimate;
    }
}

bool measure_mesh_emission(Compiler *compiler, Emitters *emitters, Error *error)
{
    const CompiledScene *out = compiler->out;
    EmissionSurvey survey = {.emitters = emitters->items};
    bool ok = true;
    for (size_t i = 0; ok && i < emitters->count; i++) {
        const LightData *light = light_of(out, &emitters->items[i]);
        if (light->type == LIGHT_TRIANGLE && (light->flags & LIGHT_RUNS_SHADER)) {
            ok = ARRAY_PUSH(&survey.triangles, (uint32_t)i, error);
        }
    }
    if (ok && survey.triangles.count) {
        survey.means = NEW(ShaderMean, out->shaders.count, error);
        ok = survey.means && run_queries(compiler, &survey, error);
        if (ok) {
            apply_survey(compiler, &survey);
        }
    }
    memory_free(survey.means);
    memory_free(survey.radiance);
    ARRAY_FREE(&survey.triangles);
    return ok;
}
