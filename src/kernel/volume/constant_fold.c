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
    float stack[1] = {0}; /* No operand is on it. */
    const ShaderVm vm = {.stack = stack};
    const float weight = as_float(((const EmissionOp *)words)->weight);
    switch (weight > 0.0f ? *words & HEADER_OPCODE : OP_END) {
        FOLD_CASE(EMISSION, Emission, emission)
        VOLUME_NODES(FOLD_CASE)
    default:
        break;
    }
}

static void store_lobes(const Closures *closures, VolumeData *volume)
{
    volume->lobe_count = closures->count;
    for (uint i = 0; i < closures->count; i++) {
        const Lobe *lobe = lobe_at(&closures->store, i);
        const Phase phase = lobe->as.phase;
        volume->lobes[i] = (ConstantLobe){lobe->weight, lobe_type(lobe->kind), phase.g,
                                          phase.alpha,  phase.stretch,         phase.power};
    }
}

static bool fold_coefficients(const uint *words, VolumeData *volume)
{
    Lobe lobes[CONSTANT_LOBE_LIMIT + 1];
    Closures closures = closures_empty(lobes, CONSTANT_LOBE_LIMIT + 1);
    for (; (*words & HEADER_OPCODE) > OP_END; words += *words >> HEADER_LENGTH_SHIFT) {
        fold_closure(words, &closures);
    }
    if ((*words & HEADER_OPCODE) != OP_END || closures.count > CONSTANT_LOBE_LIMIT) {
        return false;
    }
    volume->flags |= VOLUME_CONSTANT | (is_zero3(closures.emission) ? 0 : VOLUME_EMITS);
    volume->extinction = stored3(closures.extinction);
    volume->scattering = stored3(closures.scattering);
    volume->emission = stored3(closures.emission);
    store_lobes(&closures, volume);
    return true;
}

/* An operand that varies is a NaN, and so stays recognisable. */
#define PHASE_OPERANDS(Name, words)                                                           \
    (PhaseInputs)                                                                             \
    {                                                                                         \
        ((const Name *)(words))->phase, as_float(((const Name *)(words))->anisotropy),        \
            as_float(((const Name *)(words))->alpha), as_float(((const Name *)(words))->IOR), \
            as_float(((const Name *)(words))->backscatter),                                   \
            as_float(((const Name *)(words))->diameter)                                       \
    }

static PhaseInputs phase_operands(const uint *words)
{
    switch (*words & HEADER_OPCODE) {
    case OP_SCATTER_VOLUME:
        return PHASE_OPERANDS(ScatterVolumeOp, words);
    case OP_VOLUME_COEFFICIENTS:
        return PHASE_OPERANDS(VolumeCoefficientsOp, words);
    default:
        return (PhaseInputs){.model = PHASE_HENYEY_GREENSTEIN,
                             .anisotropy =
                                 as_float(((const PrincipledVolumeOp *)words)->anisotropy)};
    }
}

static void fold_phase(const uint *words, VolumeData *volume)
{
    uint scatterers = 0;
    PhaseInputs in = {0};
    for (; (*words & HEADER_OPCODE) != OP_END; words += *words >> HEADER_LENGTH_SHIFT) {
        if (volume_op_scatters(*words & HEADER_OPCODE)) {
            in = phase_operands(words);
            scatterers++;
        }
    }
    if (scatterers > 1 ||
        !is_finite(in.anisotropy + in.alpha + in.ior + in.backscatter + in.diameter)) {
        return;
    }
    Lobe lobes[CONSTANT_LOBE_LIMIT];
    Closures closures = closures_empty(lobes, CONSTANT_LOBE_LIMIT);
    closure_add_phase(&closures, &(ShadePoint){0}, splat3((float)scatterers), &in);
    volume->flags |= VOLUME_FIXED_PHASE;
    store_lobes(&closures, volume);
}

bool volume_op_scatters(uint opcode)
{
    return opcode >= FIRST_VOLUME_OP && opcode != OP_ABSORPTION_VOLUME;
}

void volume_fold(const uint *words, VolumeData *volume)
{
    if (!fold_coefficients(words, volume)) {
        fold_phase(words, volume);
    }
}
