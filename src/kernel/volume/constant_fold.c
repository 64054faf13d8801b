/* Runs the closures of a constant volume on the host, so that devices need no shader for it. */
#include "kernel/volume/constant_fold.h"

#include "kernel/shader/surface_nodes.h"
#include "kernel/shader/volume_nodes.h"

#define FOLD_CASE(ID, Name, name)                                   \
    case OP_##ID:                                                   \
        run_##name(&vm, (const Name##Op *)words, closures, weight); \
        break;

static void fold_closure(const uint *words, Closures *closures)
{
    const ShaderVm vm = {0};
    const float weight = as_float(((const EmissionOp *)words)->weight);
    switch (weight > 0.0f ? *words & HEADER_OPCODE : OP_END) {
        FOLD_CASE(EMISSION, Emission, emission)
        VOLUME_NODES(FOLD_CASE)
    default:
        break;
    }
}

void volume_fold(const uint *words, VolumeData *volume)
{
    Lobe lobes[CONSTANT_LOBE_LIMIT + 1];
    Closures closures = closures_empty(lobes, CONSTANT_LOBE_LIMIT + 1);
    for (; (*words & HEADER_OPCODE) > OP_END; words += *words >> HEADER_LENGTH_SHIFT) {
        fold_closure(words, &closures);
    }
    if ((*words & HEADER_OPCODE) != OP_END || closures.count > CONSTANT_LOBE_LIMIT) {
        return;
    }
    volume->flags |= VOLUME_CONSTANT | (is_zero3(closures.emission) ? 0 : VOLUME_EMITS);
    volume->extinction = stored3(closures.extinction);
    volume->scattering = stored3(closures.scattering);
    volume->emission = stored3(closures.emission);
    volume->lobe_count = closures.count;
    for (uint i = 0; i < closures.count; i++) {
        const Phase phase = lobes[i].as.phase;
        volume->lobes[i] = (ConstantLobe){lobes[i].weight, lobe_type(lobes[i].kind),
                                          phase.g,         phase.alpha,
                                          phase.stretch,   phase.power};
    }
}
