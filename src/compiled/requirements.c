/* Sets of shader instructions, and which stage of the split kernel runs which. */
#include "compiled/requirements.h"

#include "base/array.h"
#include "kernel/data/instructions.h"
#include "kernel/data/records.h"

_Static_assert(FIRST_REWRITTEN_OP <= 64 * OP_SET_WORDS, "too many kinds of instruction");

bool op_set_has(const OpSet *set, uint32_t opcode)
{
    return set->opcodes[opcode / 64] >> (opcode % 64) & 1;
}

void op_set_insert(OpSet *set, uint32_t opcode)
{
    set->opcodes[opcode / 64] |= (uint64_t)1 << (opcode % 64);
}

uint32_t op_set_size(const OpSet *set)
{
    return (uint32_t)(__builtin_popcountll(set->opcodes[0]) +
                      __builtin_popcountll(set->opcodes[1]));
}

void op_set_add(OpSet *set, const OpSet *added)
{
    for (size_t i = 0; i < OP_SET_WORDS; i++) {
        set->opcodes[i] |= added->opcodes[i];
    }
    set->stack_slots = MAX(set->stack_slots, added->stack_slots);
}

void surface_needs_add(SurfaceNeeds *needs, SurfaceNeeds added)
{
    needs->features |= added.features;
    needs->lobes = MAX(needs->lobes, added.lobes);
}

void requirements_add(Requirements *needs, const Requirements *added)
{
    needs->features |= added->features;
    needs->links_shadows |= added->links_shadows;
    needs->lobes = MAX(needs->lobes, added->lobes);
    needs->node_values = MAX(needs->node_values, added->node_values);
    for (size_t kind = 0; kind < OP_SET_KINDS; kind++) {
        op_set_add(&needs->op_sets[kind], &added->op_sets[kind]);
    }
    for (size_t i = 0; i < SURFACE_CLASSES; i++) {
        surface_needs_add(&needs->surfaces[i], added->surfaces[i]);
    }
    surface_needs_add(&needs->casters, added->casters);
}

/* These cost less than a visit to a node stage, and add few registers to the surface stage. They
 * are what a Principled BSDF with image maps needs. */
static bool is_simple_value(uint32_t opcode)
{
    switch (opcode) {
    case OP_PLAIN_IMAGE:
    case OP_FOOTPRINT:
    case OP_DEFAULT_UV:
    case OP_AFFINE:
    case OP_DOT:
    case OP_INVERT:
    case OP_NORMAL_MAP:
    case OP_MIX_CLOSURE_WEIGHT:
    case OP_USE_NORMAL:
    case OP_SKIP:
        return true;
    default:
        return false;
    }
}

static uint32_t closure_class(uint32_t opcode)
{
    switch (opcode) {
    case OP_END:
    case OP_EMISSION:
    case OP_TRANSPARENT_BSDF:
    case OP_PRINCIPLED_BSDF:
    case OP_DIFFUSE_BSDF:
    case OP_TRANSLUCENT_BSDF:
    case OP_GLOSSY_BSDF:
    case OP_GLASS_BSDF:
    case OP_HOLDOUT:
        return SURFACE_BASIC;
    case OP_METALLIC_BSDF:
    case OP_REFRACTION_BSDF:
    case OP_SHEEN_BSDF:
    case OP_SUBSURFACE_SCATTERING:
        return SURFACE_LAYERED;
    default:
        return SURFACE_RARE;
    }
}

SurfaceNeeds surface_class_limits(uint32_t surface_class)
{
    static const SurfaceNeeds limits[SURFACE_CLASSES] = {
        [SURFACE_BASIC] = {FEATURE_REFRACTION, BASIC_LOBES}, /* See closure/lobe_store.h. */
        [SURFACE_LAYERED] = {FEATURE_REFRACTION | FEATURE_ROUGH_DIFFUSE | FEATURE_ANISOTROPY |
                                 FEATURE_COAT | FEATURE_SHEEN | FEATURE_SUBSURFACE,
                             8},
        [SURFACE_RARE] = {FEATURE_MATERIALS, LOBE_LIMIT}};
    return limits[surface_class];
}

bool op_belongs_in(OpSetKind kind, uint32_t opcode)
{
    const bool traces = opcode >= FIRST_RAY_OP && opcode < FIRST_SHIFTED_OP;
    switch (kind) {
    case OPS_BASIC_SURFACE:
    case OPS_LAYERED_SURFACE:
    case OPS_RARE_SURFACE:
        return is_simple_value(opcode) ||
               (opcode >= OP_END && opcode < FIRST_VOLUME_OP && closure_class(opcode) <= kind);
    case OPS_NODES:
        return opcode < OP_END && !traces;
    case OPS_RAY_NODES:
        return opcode < OP_END;
    case OPS_CASTERS:
        return opcode < FIRST_VOLUME_OP;
    case OPS_OPACITY:
    case OPS_LIGHTS:
    case OPS_TRANSPARENCY:
        return opcode < FIRST_SURFACE_OP;
    default:
        return opcode <= OP_EMISSION || (opcode >= FIRST_VOLUME_OP && opcode < FIRST_REWRITTEN_OP);
    }
}
