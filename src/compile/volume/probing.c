/* Asks the device for each volume's extinction, with stand-ins for its voxel grids. */
#include "compile/volume/probing.h"

#include "compile/cache/compaction.h"
#include "compile/volume/voxel_probes.h"

/* Queries take more memory than their answers, so they are made a part at a time. */
enum { QUERY_PARTS = 8, LEAST_PART = 1 << 16 };

typedef struct Probing {
    const Compiler *compiler;
    const UintArray *entries;
    size_t count; /* Of queries. */
} Probing;

static bool ask(const Probing *probing, float *samples, Error *error)
{
    const CompiledScene *out = probing->compiler->out;
    const ShaderEvaluator *evaluator = &probing->compiler->options->evaluator;
    const size_t part = MIN(MAX(probing->count / QUERY_PARTS, LEAST_PART), probing->count);
    ShaderQuery *queries = NEW(ShaderQuery, part, error);
    bool ok = queries != NULL;
    size_t done = 0, waiting = 0;
    for (size_t k = 0; ok && k < probing->entries->count; k++) {
        const uint entry = probing->entries->items[k], side = out->volumes.items[entry].side;
        for (uint i = 0; ok && i < side * side * side * SAMPLES_PER_CELL; i++) {
            queries[waiting++] = (ShaderQuery){.object = QUERY_VOLUME | entry, .primitive = i};
            if (waiting == part || done + waiting == probing->count) {
                ok = evaluator->run(evaluator->device, out, queries, waiting, samples + 3 * done,
                                    error);
                done += waiting;
                waiting = 0;
            }
        }
    }
    memory_free(queries);
    return ok;
}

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
    compiled_commit(out);
    ok = ok && ask(probing, samples, error);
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
    const Probing probing = {compiler, entries, count};
    float *samples = NEW(float, 3 * count, error);
    bool needs_extremes = false;
    for (size_t k = 0; k < entries->count; k++) {
        needs_extremes |= volume_needs_extremes(out, &out->volumes.items[entries->items[k]]);
    }
    const bool ok = samples && run_round(&probing, PROBE_SPREAD, samples, error) &&
                    (!needs_extremes || add_extremes(&probing, samples, error));
    if (!ok) {
        memory_free(samples);
    }
    return ok ? samples : NULL;
}
