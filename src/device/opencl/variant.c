/* Chooses each OpenCL program's features and build options. */
#include "device/opencl/variant.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* A driver told that numbers are finite may delete the kernel's guards against those that are not,
 * so -cl-fast-relaxed-math is not here. Some drivers print warnings on the terminal, hence -w. */
#define BASE_OPTIONS "-cl-std=CL1.2 -w -cl-mad-enable -cl-no-signed-zeros -cl-denorms-are-zero"

/* Oclgrind cannot run what LLVM leaves behind when it inlines a function that returns a struct. */
#define OCLGRIND_OPTIONS " -cl-opt-disable -Dalways_inline=unused"

#define CLOSURE_FEATURES (~0UL << 32)
#define LIGHT_FEATURES \
    (FEATURE_POINT_LIGHTS | FEATURE_AREA_LIGHTS | FEATURE_SUN_LIGHTS | FEATURE_MESH_LIGHTS)
#define FILM_FEATURES                                                                          \
    (FEATURE_DATA_PASSES | FEATURE_LIGHT_PASSES | FEATURE_CRYPTOMATTE | FEATURE_DEBUG_PASSES | \
     FEATURE_SHADED_PASSES)
#define EVERYDAY_FEATURES                                                                \
    (FEATURE_INSTANCES | FEATURE_CORNER_NORMALS | LIGHT_FEATURES | FEATURE_TRANSPARENT | \
     FEATURE_DIFFERENTIALS | (CLOSURE_FEATURES & ~FEATURE_HAIR))

_Static_assert(NODE_TYPE_WORDS == 4, "the options name four words");

/* Features and node types. At these limits NVIDIA's driver takes about 15 s for each side. */
enum { MAX_SURFACE_PARTS = 60, MAX_OTHER_PARTS = 48 };

void requirements_add(Requirements *needs, const Requirements *added)
{
    needs->features |= added->features;
    for (size_t i = 0; i < NODE_TYPE_WORDS; i++) {
        needs->node_types[i] |= added->node_types[i];
    }
    needs->lobes = MAX(needs->lobes, added->lobes);
    needs->stack_slots = MAX(needs->stack_slots, added->stack_slots);
}

static uint32_t power_of_two_from(uint32_t value)
{
    uint32_t power = 1;
    while (power < value) {
        power *= 2;
    }
    return power;
}

static Requirements rounded_needs(const Variant *variant)
{
    static const Requirements floors[] = {
        [ROUND_SLIGHTLY] = {0, {0}, 4, 16},
        [ROUND_FOR_EDITS] = {EVERYDAY_FEATURES, {~0UL, ~0UL, ~0UL, ~0UL}, 16, 128},
        [ROUND_TO_ALL] = {~0UL, {~0UL, ~0UL, ~0UL, ~0UL}, LOBE_LIMIT, STACK_SLOT_LIMIT}};
    Requirements needs = variant->needs;
    requirements_add(&needs, &floors[variant->rounding]);
    needs.lobes = power_of_two_from(needs.lobes);
    needs.stack_slots = power_of_two_from(needs.stack_slots);
    return needs;
}

static int count_nodes(const Requirements *needs, size_t first_word)
{
    return __builtin_popcountl(needs->node_types[first_word]) +
           __builtin_popcountl(needs->node_types[first_word + 1]);
}

/* The surface stage has one copy of the interpreter, and the other stages have several each. */
InliningPolicy variant_inlining(const Variant *variant)
{
    const Requirements needs = rounded_needs(variant);
    const int features = __builtin_popcountl(needs.features);
    const int others = count_nodes(&needs, NODE_TYPE_WORDS / 2);
    const int surface =
        count_nodes(&needs, 0) + (needs.features & FEATURE_SHADED_PASSES ? others : 0);
    return (InliningPolicy){!variant->force_inline && features + surface > MAX_SURFACE_PARTS,
                            features + 2 * others > MAX_OTHER_PARTS};
}

static bool shades_surfaces(const Variant *variant, const char *program)
{
    return !strcmp(program, "surface") || !strcmp(program, "mega") ||
           (!strcmp(program, "shade") && variant_inlining(variant).surface);
}

static bool is_large(const Variant *variant, const char *program)
{
    const InliningPolicy inlining = variant_inlining(variant);
    if (!strcmp(program, "surface")) {
        return inlining.surface;
    }
    return strcmp(program, "trace") != 0 &&
           (inlining.others || (inlining.surface && !strcmp(program, "mega")));
}

/* The programs of a split kernel share path state, so none may drop a feature that changes
 * STATE_RECORDS. */
Requirements variant_needs(const Variant *variant, const char *program)
{
    Requirements needs = rounded_needs(variant);
    if (program && !strcmp(program, "trace")) {
        return (Requirements){needs.features & ~CLOSURE_FEATURES, {0}, 1, 1};
    }
    if (program && !shades_surfaces(variant, program)) {
        memset(needs.node_types, 0, OTHER_PROGRAMS_BIT / 8);
    }
    if (program && !strcmp(program, "query")) {
        needs.features &= ~(LIGHT_FEATURES | FILM_FEATURES);
    }
    return needs;
}

char *variant_options(const Variant *variant, const char *program, const Hardware *hardware,
                      const Tuning *tuning, Error *error)
{
    const bool portable = environment_flag("CLEAVE_PORTABLE");
    const uint64_t register_limit = tuning_get(tuning, program, "registers", 0);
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
    const Requirements needs = variant_needs(variant, program);
    return string_format(
        error,
        BASE_OPTIONS " -DFEATURES=0x%" PRIx64 "UL -DSPARE_FEATURES=%d -DNODE_TYPES_0=0x%lxUL"
                     " -DNODE_TYPES_1=0x%lxUL -DNODE_TYPES_2=0x%lxUL -DNODE_TYPES_3=0x%lxUL"
                     " -DMAX_LOBES=%u -DSTACK_SLOTS=%u -DLARGE_PROGRAM=%d"
                     " -DSHADES_SURFACES=%d"
                     " -DLAYOUT_AOS=%d%s%s%s%s%s%s%s%s",
        needs.features, variant->rounding != ROUND_SLIGHTLY, needs.node_types[0],
        needs.node_types[1], needs.node_types[2], needs.node_types[3], needs.lobes,
        needs.stack_slots, is_large(variant, program), shades_surfaces(variant, program),
        variant->array_of_structures, paging, hardware->has_ptx && !portable ? " -DUSE_PTX" : "",
        hardware->has_int64_atomics && !portable ? " -DUSE_INT64_ATOMICS" : "", registers,
        low_optimization ? " -cl-nv-opt-level=1" : "",
        hardware->is_oclgrind ? OCLGRIND_OPTIONS : "", extra ? " " : "", extra ? extra : "");
}
