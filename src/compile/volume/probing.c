/* Asks the device for each volume's extinction, with stand-ins for its voxel grids. */
#include "compile/volume/probing.h"

#include "compile/cache/compaction.h"
#include "compile/volume/voxel_probes.h"

typedef struct Probing {
    const Compiler *compiler;
    const UintArray *entries;
    ShaderQuery *queries;
    size_t count;
} Probing;

static bool run_round(const Probing *probing, ProbeRound round, float *samples, Error *error)
{
    CompiledScene *out = probing->compiler->out;
    const size_t entry_count = out->attributes.count;
    const size_t value_count = out->attribute_values.count;
    uint *lists = NEW(uint, probing->entries->count, error);
    bool ok = lists != NULL;
    for (size_t i = 0; ok && i < probing->entries->count; i++) {
        const VolumeData *volume = &out->volumes.items[probing->entries->items[i]];
        if (volume->flags & VOLUME_VOXELS) {
            lists[i] = out->objects.items[volume->object].grids;
            ok = voxel_probes_bind(probing->compiler, volume, round, error);
        }
    }
    const ShaderEvaluator *evaluator = &probing->compiler->options->evaluator;
    compiled_commit(out);
    ok = ok &&
         evaluator->run(evaluator->device, out, probing->queries, probing->count, samples, error);
    for (size_t i = 0; lists && i < probing->entries->count; i++) {
        if (lists[i]) {
            out->objects.items[out->volumes.items[probing->entries->items[i]].object].grids =
                lists[i];
        }
    }
    out->attributes.count = entry_count;
    PAGED_TRUNCATE(out, attribute_values, value_count);
    memory_free(lists);
    return ok;
}

static bool add_extremes(const Probing *probing, float *samples, Error *error)
{
    float *more = NEW(float, 3 * probing->count, error);
    const bool ok = more && run_round(probing, PROBE_EXTREMES, more, error);
    for (size_t i = 0; ok && i < 3 * probing->count; i++) {
        samples[i] = i % 3 == 1 ? fminf(samples[i], more[i]) : fmaxf(samples[i], more[i]);
    }
    memory_free(more);
    return ok;
}

float *probe_volumes(const Compiler *compiler, const UintArray *entries, Error *error)
{
    const CompiledScene *out = compiler->out;
    const size_t count = out->volume_cells.count * SAMPLES_PER_CELL;
    const Probing probing = {compiler, entries, NEW(ShaderQuery, count, error), count};
    float *samples = probing.queries ? NEW(float, 3 * count, error) : NULL;
    ShaderQuery *next = probing.queries;
    bool needs_extremes = false;
    for (size_t k = 0; samples && k < entries->count; k++) {
        const VolumeData *volume = &out->volumes.items[entries->items[k]];
        needs_extremes |= volume_needs_extremes(out, volume);
        for (uint i = 0; i < volume->side * volume->side * volume->side * SAMPLES_PER_CELL; i++) {
            *next++ = (ShaderQuery){.object = QUERY_VOLUME | entries->items[k], .primitive = i};
        }
    }
    const bool ok = samples && run_round(&probing, PROBE_SPREAD, samples, error) &&
                    (!needs_extremes || add_extremes(&probing, samples, error));
    memory_free(probing.queries);
    if (!ok) {
        memory_free(samples);
    }
    return ok ? samples : NULL;
}
