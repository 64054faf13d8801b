/* Chooses each OpenCL program's features and build options. */
#include "device/opencl/variant.h"

#include "kernel/data/instructions.h"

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
     FEATURE_SHADED_PASSES)
#define EVERYDAY_FEATURES                                                                \
    (FEATURE_INSTANCES | FEATURE_CORNER_NORMALS | LIGHT_FEATURES | FEATURE_TRANSPARENT | \
     FEATURE_CUTOUTS | FEATURE_DIFFERENTIALS | FEATURE_NODE_STAGE |                      \
     (FEATURE_CLOSURES & ~FEATURE_HAIR))

#define OP_SET_OPTIONS(name) " -D" name "_0=0x%" PRIx64 "UL -D" name "_1=0x%" PRIx64 "UL"
_Static_assert(OP_SET_WORDS == 2, "the options name two words");

/* Features and node types. At these limits NVIDIA's driver takes about 15 s for each side. */
enum { MAX_SURFACE_PARTS = 60, MAX_OTHER_PARTS = 48 };

static uint32_t power_of_two_from(uint32_t value)
{
    uint32_t power = 1;
    while (power < value) {
        power *= 2;
    }
    return power;
}

Requirements variant_needs(const Variant *variant)
{
    static const struct {
        uint64_t features;
        uint32_t lobes, stack_slots;
    } floors[] = {[ROUND_SLIGHTLY] = {0, 4, 16},
                  [ROUND_FOR_EDITS] = {EVERYDAY_FEATURES, 16, 128},
                  [ROUND_TO_ALL] = {~0UL, LOBE_LIMIT, STACK_SLOT_LIMIT}};
    Requirements needs = variant->needs;
    needs.features |= floors[variant->rounding].features;
    needs.lobes = power_of_two_from(MAX(needs.lobes, floors[variant->rounding].lobes));
    for (OpSetKind kind = 0; kind < OP_SET_KINDS; kind++) {
        OpSet *set = &needs.op_sets[kind];
        set->stack_slots =
            power_of_two_from(MAX(set->stack_slots, floors[variant->rounding].stack_slots));
        for (uint32_t opcode = 0; variant->rounding != ROUND_SLIGHTLY && opcode < OP_COUNT;
             opcode++) {
            if (op_belongs_in(kind, opcode)) {
                op_set_insert(set, opcode);
            }
        }
    }
    return needs;
}

/* The surface stage has one copy of the interpreter, and the other stages have several each. */
InliningPolicy variant_inlining(const Variant *variant)
{
    const Requirements needs = variant_needs(variant);
    const uint32_t features = (uint32_t)__builtin_popcountl(needs.features);
    OpSet others = needs.op_sets[OPS_OPACITY];
    const uint32_t surface = op_set_size(&needs.op_sets[OPS_SURFACE]) +
                             (needs.features & FEATURE_SHADED_PASSES ? op_set_size(&others) : 0);
    if (needs.features & FEATURE_VOLUME) {
        op_set_add(&others, &needs.op_sets[OPS_VOLUME]);
    }
    return (InliningPolicy){!variant->force_inline && features + surface > MAX_SURFACE_PARTS,
                            features + 2 * op_set_size(&others) > MAX_OTHER_PARTS};
}

static bool is_named(const char *program, const char *name)
{
    return !strcmp(program, name);
}

static bool shades_surfaces(const Variant *variant, const char *program)
{
    return is_named(program, "surface") || is_named(program, "mega") ||
           (is_named(program, "shade") && variant_inlining(variant).surface);
}

/* The programs of a split kernel share path state, so none may drop a feature that changes
 * STATE_RECORDS. */
ProgramNeeds variant_program_needs(const Variant *variant, const char *program)
{
    const Requirements needs = variant_needs(variant);
    const InliningPolicy inlining = variant_inlining(variant);
    ProgramNeeds own = {.features = needs.features & ~FEATURE_CLOSURES, .lobes = 1};
    if (is_named(program, "trace")) {
        return own;
    }
    if (is_named(program, "nodes") || is_named(program, "ray_nodes")) {
        own.features &= ~LIGHT_FEATURES;
        own.surface = needs.op_sets[is_named(program, "nodes") ? OPS_NODES : OPS_RAY_NODES];
        return own;
    }
    own = (ProgramNeeds){needs.features, needs.lobes, .opacity = needs.op_sets[OPS_OPACITY],
                         .is_large = inlining.others};
    if (needs.features & FEATURE_VOLUME) {
        own.volume = needs.op_sets[OPS_VOLUME];
    }
    if (shades_surfaces(variant, program)) {
        own.surface = needs.op_sets[OPS_SURFACE];
    }
    if (is_named(program, "surface")) {
        own.is_large = inlining.surface;
    } else if (is_named(program, "mega")) {
        op_set_add(&own.surface, &needs.op_sets[OPS_NODES]);
        op_set_add(&own.surface, &needs.op_sets[OPS_RAY_NODES]);
        own.is_large |= (uint32_t)__builtin_popcountl(needs.features) + op_set_size(&own.surface) >
                            MAX_SURFACE_PARTS &&
                        !variant->force_inline;
    } else if (is_named(program, "query")) {
        own.features &= ~(LIGHT_FEATURES | FILM_FEATURES);
    }
    return own;
}

/* NVIDIA's compiler would take 160 or more, and then only one group fits on a multiprocessor. Two
 * groups that spill a little are quicker. 0 leaves it to the compiler. */
static uint64_t default_registers(const char *program)
{
    static const char *const limited[] = {"nodes", "ray_nodes", "surface", "light", "shade"};
    for (size_t i = 0; i < COUNT_OF(limited); i++) {
        if (is_named(program, limited[i])) {
            return 128;
        }
    }
    return 0;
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
        tuning_get(tuning, program, "registers", default_registers(program));
    char registers[48] = "";
    if (hardware->has_ptx && register_limit) {
        snprintf(registers, sizeof registers, " -cl-nv-maxrregcount=%" PRIu64, register_limit);
    }
    /* A tenth quicker to build, and a fiftieth slower to run. */
    const bool low_optimization =
        hardware->has_ptx && !strcmp(program, "shade") && shades_surfaces(variant, program);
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
                OP_SET_OPTIONS("VOLUME_OPS") " -DMAX_LOBES=%u -DSTACK_SLOTS=%u -DLARGE_PROGRAM=%d "
                                             "-DSHADES_SURFACES=%d"
                                             " -DLAYOUT_AOS=%d%s%s%s%s%s%s%s%s",
        needs.features, variant->rounding != ROUND_SLIGHTLY, needs.surface.opcodes[0],
        needs.surface.opcodes[1], needs.opacity.opcodes[0], needs.opacity.opcodes[1],
        needs.volume.opcodes[0], needs.volume.opcodes[1], needs.lobes, stack_slots, needs.is_large,
        shades_surfaces(variant, program), variant->array_of_structures, paging,
        portable ? "" : vendor_option(hardware),
        hardware->has_int64_atomics && !portable ? " -DUSE_INT64_ATOMICS" : "", registers,
        low_optimization ? " -cl-nv-opt-level=1" : "",
        hardware->is_oclgrind ? OCLGRIND_OPTIONS : "", extra ? " " : "", extra ? extra : "");
}
