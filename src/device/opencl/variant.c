/* Chooses each OpenCL program's features and build options. */
#include "device/opencl/variant.h"

#include "device/opencl/watchdog.h"
#include "kernel/data/instructions.h"
#include "kernel/data/records.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* A driver told that numbers are finite may delete the kernel's guards against those that are not,
 * so -cl-fast-relaxed-math is not here. Some drivers print warnings on the terminal, hence -w. */
#define BASE_OPTIONS "-cl-std=CL1.2 -w -cl-mad-enable -cl-no-signed-zeros -cl-denorms-are-zero"

/* Oclgrind cannot run what LLVM leaves behind when it inlines a function that returns a struct. */
#define OCLGRIND_OPTIONS " -cl-opt-disable -Dalways_inline=unused"

#define LIGHT_FEATURES \
    (FEATURE_POINT_LIGHTS | FEATURE_AREA_LIGHTS | FEATURE_SUN_LIGHTS | FEATURE_MESH_LIGHTS)
#define FILM_FEATURES                                                                          \
    (FEATURE_DATA_PASSES | FEATURE_LIGHT_PASSES | FEATURE_CRYPTOMATTE | FEATURE_DEBUG_PASSES | \
     FEATURE_SHADED_PASSES | FEATURE_SURFACE_PASSES)
/* Only integrator/passes.h tests these, in the stages that shade surfaces or the world. */
#define SHADING_FILM_FEATURES (FEATURE_CRYPTOMATTE | FEATURE_SHADED_PASSES | FEATURE_SURFACE_PASSES)
/* Thin walls would bring the whole Principled BSDF into the stages that want only its opacity. */
#define EVERYDAY_FEATURES                                                                   \
    (FEATURE_INSTANCES | FEATURE_CORNER_NORMALS | LIGHT_FEATURES | FEATURE_TRANSPARENT |    \
     FEATURE_CUTOUTS | FEATURE_16_BIT_TEXELS | FEATURE_DIFFERENTIALS | FEATURE_NODE_STAGE | \
     (FEATURE_CLOSURES & ~(FEATURE_HAIR | FEATURE_THIN_WALL)))

#define OP_SET_OPTIONS(name) " -D" name "_0=0x%" PRIx64 "UL -D" name "_1=0x%" PRIx64 "UL"
_Static_assert(OP_SET_WORDS == 2, "the options name two words");

/* Features and node types. At these limits NVIDIA's driver takes about 15 s for each side. */
enum { MAX_SURFACE_PARTS = 60, MAX_LIGHT_PARTS = 48 };

/* Intel's and Mesa's compilers take as long with this many. */
enum { MAX_SLOWLY_BUILT_PARTS = 36 };

static uint32_t power_of_two_from(uint32_t value)
{
    uint32_t power = 1;
    while (power < value) {
        power *= 2;
    }
    return power;
}

/* What a world with an image, a cut-out or a plain volume needs. */
static bool is_everyday_light_op(uint32_t opcode)
{
    return opcode == OP_PLAIN_IMAGE || opcode == OP_PROJECT || opcode == OP_AFFINE ||
           opcode == OP_MIX_CLOSURE_WEIGHT || (opcode >= OP_SKIP && opcode != OP_RAY_PORTAL_BSDF);
}

static bool is_everyday_op(OpSetKind kind, uint32_t opcode)
{
    return kind == OPS_CASTERS ? op_belongs_in(OPS_BASIC_SURFACE, opcode)
                               : is_everyday_light_op(opcode);
}

/* Lights' and volumes' shaders run in many places, and casters' in a large stage, so all node types
 * there would push those stages out of line. Edits to them are rare enough to be worth a build. */
static void round_op_set(OpSet *set, OpSetKind kind, Rounding rounding)
{
    static const uint32_t stack_slots[] = {
        [ROUND_SLIGHTLY] = 16, [ROUND_FOR_EDITS] = 128, [ROUND_TO_ALL] = STACK_SLOT_LIMIT};
    const bool is_sparing = rounding == ROUND_FOR_EDITS && kind >= OPS_OPACITY;
    /* A surface stage holds only the inputs of closures. */
    const uint32_t limit = kind < OPS_RARE_SURFACE || is_sparing ? 32 : STACK_SLOT_LIMIT;
    set->stack_slots = power_of_two_from(MAX(set->stack_slots, MIN(stack_slots[rounding], limit)));
    for (uint32_t opcode = 0; rounding != ROUND_SLIGHTLY && opcode < OP_COUNT; opcode++) {
        if (op_belongs_in(kind, opcode) && (!is_sparing || is_everyday_op(kind, opcode))) {
            op_set_insert(set, opcode);
        }
    }
}

Requirements variant_needs(const Variant *variant)
{
    static const SurfaceNeeds floors[] = {[ROUND_SLIGHTLY] = {0, 4},
                                          [ROUND_FOR_EDITS] = {EVERYDAY_FEATURES, 16},
                                          [ROUND_TO_ALL] = {UINT64_MAX, LOBE_LIMIT}};
    const SurfaceNeeds floor = floors[variant->rounding];
    Requirements needs = variant->needs;
    needs.features |= floor.features;
    needs.lobes = power_of_two_from(MAX(needs.lobes, floor.lobes));
    for (OpSetKind kind = 0; kind < OP_SET_KINDS; kind++) {
        round_op_set(&needs.op_sets[kind], kind, variant->rounding);
    }
    for (uint32_t i = 0; i < SURFACE_CLASSES; i++) {
        const SurfaceNeeds limits = surface_class_limits(i);
        SurfaceNeeds *surface = &needs.surfaces[i];
        surface->features |= floor.features & limits.features;
        surface->lobes = power_of_two_from(MAX(surface->lobes, MIN(floor.lobes, limits.lobes)));
    }
    const SurfaceNeeds casters =
        surface_class_limits(variant->rounding == ROUND_TO_ALL ? SURFACE_RARE : SURFACE_BASIC);
    surface_needs_add(&needs.casters, (SurfaceNeeds){floor.features & casters.features,
                                                     MIN(floor.lobes, casters.lobes)});
    needs.casters.lobes = power_of_two_from(needs.casters.lobes);
    return needs;
}

static uint32_t feature_count(uint64_t features)
{
    return (uint32_t)__builtin_popcountll(features);
}

static bool is_quick_to_inline(const Requirements *needs, OpSetKind kind, uint32_t copies)
{
    OpSet ops = needs->op_sets[kind];
    if (needs->features & FEATURE_VOLUME_SHADERS) {
        op_set_add(&ops, &needs->op_sets[OPS_VOLUME]);
    }
    return feature_count(needs->features & ~FEATURE_CLOSURES) + copies * op_set_size(&ops) <=
           MAX_LIGHT_PARTS;
}

LightStages variant_light_stages(const Variant *variant)
{
    const Requirements needs = variant_needs(variant);
    return is_quick_to_inline(&needs, OPS_OPACITY, 2)  ? LIGHT_STAGES_TOGETHER
           : is_quick_to_inline(&needs, OPS_LIGHTS, 1) ? LIGHT_STAGES_APART
                                                       : LIGHT_STAGES_MERGED;
}

static bool is_named(const char *program, const char *name)
{
    return !strcmp(program, name);
}

/* The class of materials that a program shades, or SURFACE_CLASSES. */
static uint32_t surface_class_of(const char *program)
{
    static const char *const names[] = {"surface", "surface_layered", "surface_rare"};
    if (is_named(program, "closures") || is_named(program, "scatter")) {
        return SURFACE_BASIC;
    }
    uint32_t surface_class = 0;
    while (surface_class < SURFACE_CLASSES && !is_named(program, names[surface_class])) {
        surface_class++;
    }
    return surface_class;
}

static ProgramNeeds surface_program_needs(const Requirements *needs, uint32_t surface_class)
{
    const SurfaceNeeds *surface = &needs->surfaces[surface_class];
    ProgramNeeds own = {(needs->features & ~FEATURE_MATERIALS) | surface->features, surface->lobes,
                        .surface = needs->op_sets[surface_class]};
    if (needs->features & (FEATURE_SHADED_PASSES | FEATURE_SHADOW_CATCHER)) {
        own.opacity = needs->op_sets[OPS_OPACITY];
    }
    return own;
}

/* For a program that runs any material from its first node to its closures. */
static OpSet whole_surface_ops(const Requirements *needs)
{
    OpSet ops = {0};
    for (OpSetKind kind = OPS_BASIC_SURFACE; kind <= OPS_RAY_NODES; kind++) {
        op_set_add(&ops, &needs->op_sets[kind]);
    }
    return ops;
}

/* For a program that has one copy of each interpreter. */
static bool is_slow_to_inline(const Variant *variant, const ProgramNeeds *needs, bool with_opacity)
{
    const uint32_t ops =
        op_set_size(&needs->surface) + (with_opacity ? op_set_size(&needs->opacity) : 0);
    return !variant->force_inline && feature_count(needs->features) + ops > MAX_SURFACE_PARTS;
}

static bool is_slow_for_some(const Variant *variant, const ProgramNeeds *needs)
{
    return !variant->force_inline &&
           feature_count(needs->features) + op_set_size(&needs->surface) > MAX_SLOWLY_BUILT_PARTS;
}

ProgramNeeds variant_program_needs(const Variant *variant, const char *program)
{
    const Requirements needs = variant_needs(variant);
    ProgramNeeds own = {.features = needs.features & ~FEATURE_CLOSURES, .lobes = 1};
    if (is_named(program, "trace")) {
        own.features &= ~SHADING_FILM_FEATURES;
        return own;
    }
    if (is_named(program, "nodes") || is_named(program, "ray_nodes")) {
        own.features &= ~(LIGHT_FEATURES | FILM_FEATURES);
        own.surface = needs.op_sets[is_named(program, "nodes") ? OPS_NODES : OPS_RAY_NODES];
        own.is_middling = is_slow_for_some(variant, &own);
        return own;
    }
    if (surface_class_of(program) < SURFACE_CLASSES) {
        own = surface_program_needs(&needs, surface_class_of(program));
        own.surface = is_named(program, "scatter") ? (OpSet){0} : own.surface;
        own.is_large = is_slow_to_inline(variant, &own, true);
        own.is_middling =
            surface_class_of(program) != SURFACE_BASIC && is_slow_for_some(variant, &own);
        return own;
    }
    if (is_named(program, "caustics")) {
        const uint64_t unused = FILM_FEATURES | FEATURE_MATERIALS | FEATURE_SHADER_RAYS;
        own = (ProgramNeeds){(needs.features & ~unused) | needs.casters.features,
                             needs.casters.lobes, .surface = needs.op_sets[OPS_CASTERS]};
        own.is_large = is_slow_to_inline(variant, &own, false);
        own.is_middling = is_slow_for_some(variant, &own);
        return own;
    }
    const bool is_lamps = is_named(program, "lamps");
    const OpSetKind opacity = is_lamps                     ? OPS_LIGHTS
                              : is_named(program, "march") ? OPS_TRANSPARENCY
                                                           : OPS_OPACITY;
    own = (ProgramNeeds){needs.features, needs.lobes, .opacity = needs.op_sets[opacity],
                         .is_large =
                             !is_lamps && variant_light_stages(variant) != LIGHT_STAGES_TOGETHER};
    if (is_named(program, "volume")) { /* Intel's compiler 22.43 can crash on it out of line. */
        own.is_large = !is_quick_to_inline(&needs, OPS_VOLUME, 1);
    }
    if (opacity == OPS_TRANSPARENCY) { /* Rounding may let a shadow ray meet an opaque surface. */
        own.opacity.stack_slots = needs.op_sets[OPS_OPACITY].stack_slots;
    }
    if (needs.features & FEATURE_VOLUME) {
        own.volume = needs.op_sets[OPS_VOLUME];
    }
    if (is_named(program, "mega")) {
        own.surface = whole_surface_ops(&needs);
        own.is_large |= is_slow_to_inline(variant, &own, false);
    } else if (is_named(program, "query")) {
        own.features &= ~(LIGHT_FEATURES | FILM_FEATURES);
    } else if (!is_lamps && !is_named(program, "light") && !is_named(program, "shade")) {
        own.features &= ~SHADING_FILM_FEATURES;
    }
    return own;
}

/* NVIDIA's compiler would take 160 or more, and then only one group fits on a multiprocessor. Two
 * groups that spill a little are quicker. 0 leaves it to the compiler. */
static uint64_t default_registers(const Variant *variant, const char *program)
{
    /* Cut-outs take tracing just past what lets four groups fit. Motion and curves need more. */
    const uint64_t motion = FEATURE_OBJECT_MOTION | FEATURE_VERTEX_MOTION;
    const uint64_t features = variant_needs(variant).features;
    if (is_named(program, "trace") &&
        (features & (FEATURE_CUTOUTS | FEATURE_CURVES | motion)) == FEATURE_CUTOUTS) {
        return 64;
    }
    /* A third group fits, which repays a few spills. */
    if (is_named(program, "subsurface") && !(features & (FEATURE_SUBSURFACE_CURVES | motion))) {
        return 80;
    }
    static const char *const limited[] = {"nodes", "ray_nodes", "light",  "lamps", "shadows",
                                          "shade", "linking",   "volume", "march"};
    bool is_limited = surface_class_of(program) < SURFACE_CLASSES;
    for (size_t i = 0; i < COUNT_OF(limited); i++) {
        is_limited |= is_named(program, limited[i]);
    }
    return is_limited ? 128 : 0;
}

/* Any pass that needs the record of pass state gives the same layout, and so the same options. */
static uint64_t state_features(const Variant *variant)
{
    const uint64_t features = variant_needs(variant).features & RECORD_FEATURES;
    return features & FEATURE_PASS_STATE ? features | FEATURE_PASS_STATE : features;
}

static const char *vendor_option(const Hardware *hardware)
{
    return hardware->has_ptx ? " -DUSE_PTX" : hardware->has_gcn_math ? " -DUSE_GCN_MATH" : "";
}

char *variant_options(const Variant *variant, const char *program, const Hardware *hardware,
                      const Tuning *tuning, Error *error)
{
    const bool portable = environment_flag("CLEAVE_PORTABLE");
    const uint64_t register_limit =
        tuning_get(tuning, program, "registers", default_registers(variant, program));
    char registers[48] = "";
    if (hardware->has_ptx && register_limit) {
        snprintf(registers, sizeof registers, " -cl-nv-maxrregcount=%" PRIu64, register_limit);
    }
    char paging[32] = "";
    if (variant->page_shift) {
        snprintf(paging, sizeof paging, " -DPAGE_SHIFT=%d", variant->page_shift);
    }
    const char *extra = environment_text("CLEAVE_OPENCL_OPTIONS");
    const ProgramNeeds needs = variant_program_needs(variant, program);
    const uint32_t stack_slots = MAX(MAX(needs.surface.stack_slots, needs.opacity.stack_slots),
                                     MAX(needs.volume.stack_slots, 1));
    return string_format(
        error,
        BASE_OPTIONS " -DFEATURES=0x%" PRIx64 "UL -DSPARE_FEATURES=%d" OP_SET_OPTIONS("SURFACE_OPS")
            OP_SET_OPTIONS("OPACITY_OPS")
                OP_SET_OPTIONS("VOLUME_OPS") " -DMAX_LOBES=%u -DSTACK_SLOTS=%u -DLARGE_PROGRAM=%s "
                                             "-DSTATE_FEATURES=0x%" PRIx64 "UL"
                                             " -DHAS_BUDGET=%d -DLAYOUT_AOS=%d%s%s%s%s%s%s%s",
        needs.features, variant->rounding != ROUND_SLIGHTLY, needs.surface.opcodes[0],
        needs.surface.opcodes[1], needs.opacity.opcodes[0], needs.opacity.opcodes[1],
        needs.volume.opcodes[0], needs.volume.opcodes[1], needs.lobes, stack_slots,
        needs.is_large      ? "1"
        : needs.is_middling ? "BUILDS_SLOWLY"
                            : "0",
        state_features(variant), launches_have_budgets(hardware, tuning),
        variant->array_of_structures, paging, portable ? "" : vendor_option(hardware),
        hardware->has_int64_atomics && !portable ? " -DUSE_INT64_ATOMICS" : "", registers,
        hardware->is_oclgrind ? OCLGRIND_OPTIONS : "", extra ? " " : "", extra ? extra : "");
}
