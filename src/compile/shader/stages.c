/* Classes materials by the code that they need, and numbers them for sorting. */
#include "compile/shader/stages.h"

#include "base/hash.h"

#include <stdlib.h>

OpSet ops_between(const UintArray *programs, uint32_t start, uint32_t end, uint32_t stack_slots)
{
    OpSet set = {.stack_slots = stack_slots};
    for (uint32_t at = start; at < end; at += programs->items[at] >> HEADER_LENGTH_SHIFT) {
        op_set_insert(&set, programs->items[at] & HEADER_OPCODE);
    }
    return set;
}

static bool fits_class(uint32_t surface_class, const OpSet *ops, SurfaceNeeds needs)
{
    const SurfaceNeeds limits = surface_class_limits(surface_class);
    bool fits = !(needs.features & ~limits.features) && needs.lobes <= limits.lobes;
    for (uint32_t opcode = 0; fits && opcode < FIRST_REWRITTEN_OP; opcode++) {
        fits = !op_set_has(ops, opcode) || op_belongs_in(surface_class, opcode);
    }
    return fits;
}

bool stage_shader(CompiledScene *compiled, const UintArray *programs, uint32_t index,
                  const EmittedProgram *words, const ProgramRequirements *needs,
                  StagedShaders *staged, Error *error)
{
    const OpSet closures =
        ops_between(programs, words->closures, words->end,
                    words->node_values ? words->node_values : words->stack_slots);
    const SurfaceNeeds surface = {needs->features & FEATURE_MATERIALS,
                                  MIN(needs->lobes, LOBE_LIMIT)};
    StagedShader shader = {index, SURFACE_BASIC, NONE, surface.features};
    while (shader.surface_class < SURFACE_RARE &&
           !fits_class(shader.surface_class, &closures, surface)) {
        shader.surface_class++;
    }
    hash_bytes(&shader.shape, closures.opcodes, sizeof closures.opcodes);
    hash_bytes(&shader.shape, &surface.lobes, sizeof surface.lobes);

    Requirements own = {.node_values = words->node_values};
    own.op_sets[shader.surface_class] = closures;
    own.surfaces[shader.surface_class] = surface;
    if (words->node_values) {
        shader.node_stage = needs->features & FEATURE_SHADER_RAYS ? OPS_RAY_NODES : OPS_NODES;
        own.features |= FEATURE_NODE_STAGE;
        own.op_sets[shader.node_stage] =
            ops_between(programs, words->start, words->closures, words->stack_slots);
    }
    requirements_add(&compiled->needs, &own);
    const OpSet all = ops_between(programs, words->start, words->end, words->stack_slots);
    if (op_set_has(&all, OP_PLAIN_IMAGE) || op_set_has(&all, OP_IMAGE_TEXTURE)) {
        compiled->shaders.items[index].flags |= SHADER_READS_IMAGES;
    }
    compiled->shaders.items[index].node_values = (ushort)words->node_values;
    return ARRAY_PUSH(staged, shader, error);
}

static int compare_shapes(const void *first, const void *second)
{
    const StagedShader *a = first;
    const StagedShader *b = second;
    return a->shape != b->shape ? (a->shape < b->shape ? -1 : 1)
                                : (a->index > b->index) - (a->index < b->index);
}

/* Spreads the shaders of one stage, in order, over the keys from `first`; gives the next key. */
static uint32_t assign_stage_keys(CompiledScene *compiled, const StagedShaders *staged,
                                  OpSetKind stage, uint32_t first)
{
    const bool is_surface = stage <= OPS_RARE_SURFACE;
    uint64_t count = 0;
    for (size_t i = 0; i < staged->count; i++) {
        count += staged->items[i].surface_class == stage || staged->items[i].node_stage == stage;
    }
    const uint32_t keys = (uint32_t)MIN(count, is_surface ? SURFACE_STAGE_KEYS : NODE_STAGE_KEYS);
    for (uint64_t i = 0, rank = 0; rank < count; i++) {
        const StagedShader *shader = &staged->items[i];
        ShaderData *data = &compiled->shaders.items[shader->index];
        if (shader->surface_class == stage || shader->node_stage == stage) {
            *(is_surface ? &data->surface_key : &data->node_key) =
                (ushort)(first + rank++ * keys / count);
        }
    }
    return first + keys;
}

void assign_sort_keys(CompiledScene *compiled, StagedShaders *staged)
{
    if (staged->count) {
        qsort(staged->items, staged->count, sizeof *staged->items, compare_shapes);
    }
    Params *params = &compiled->params;
    params->shader_count = (uint)compiled->shaders.count;
    /* A shader without a surface keeps the key 0, so that must be a basic one. */
    params->surface_keys[SURFACE_LAYERED] =
        assign_stage_keys(compiled, staged, OPS_BASIC_SURFACE, 1);
    for (uint32_t i = SURFACE_LAYERED; i < SURFACE_CLASSES; i++) {
        params->surface_keys[i + 1] =
            assign_stage_keys(compiled, staged, i, params->surface_keys[i]);
    }
    params->first_ray_key = assign_stage_keys(compiled, staged, OPS_NODES, 0);
    params->node_keys = assign_stage_keys(compiled, staged, OPS_RAY_NODES, params->first_ray_key);
}
