/* What goes to the driver's compiler: the text, the options, and the overrides that shape them. */
#include "base/environment.h"
#include "device/opencl/source.h"
#include "device/opencl/variant.h"
#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const SourceFile files[] = {
    {"guarded.h", "#ifndef CLEAVE_G\n#define CLEAVE_G\nGUARDED\n#endif"},
    {"list.h", "LISTED\n"},
    {"twice.cl", "#include \"guarded.h\"\n#include \"list.h\"\n#include \"guarded.h\"\n"
                 "#include \"list.h\"\n#include \"native.h\"\nLAST\n"},
    {"branch.cl", "#if 0\n#include \"guarded.h\"\n#endif\n#include \"guarded.h\"\n"},
    {"loop.cl", "#include \"loop.cl\"\n"},
    {NULL, NULL}};

static int occurrences(const ByteArray *text, const char *word)
{
    int count = 0;
    for (const char *at = strstr((char *)text->items, word); at; at = strstr(at + 1, word)) {
        count++;
    }
    return count;
}

TEST(includes_are_pasted_in_with_their_lines)
{
    ByteArray text = {0};
    Error error;
    assert_ok(source_expand(files, "twice.cl", &text, &error), &error);
    assert_int_equal(occurrences(&text, "GUARDED"), 1);
    assert_int_equal(occurrences(&text, "#line 1 \"list.h\"\nLISTED"), 2);
    assert_contains((char *)text.items, "#line 5 \"twice.cl\"\n#include \"native.h\"\nLAST\n");
    ARRAY_FREE(&text);

    assert_ok(source_expand(files, "branch.cl", &text, &error), &error);
    assert_int_equal(occurrences(&text, "GUARDED"), 2);
    assert_false(source_expand(files, "loop.cl", &text, &error));
    assert_contains(error.message, "loop.cl includes itself");
    assert_false(source_expand(files, "absent.cl", &text, &error));
    ARRAY_FREE(&text);
}

static char *options_for(const Variant *variant, const char *program)
{
    static const Hardware nvidia = {.has_ptx = true, .has_int64_atomics = true};
    Tuning tuning;
    Error error;
    assert_ok(tuning_parse("surface.registers=96", &tuning, &error), &error);
    char *options = variant_options(variant, program, &nvidia, &tuning, &error);
    assert_non_null(options);
    return options;
}

static bool same_program(const Variant *a, const Variant *b, const char *program)
{
    char *first = options_for(a, program);
    char *second = options_for(b, program);
    const bool same = !strcmp(first, second);
    memory_free(first);
    memory_free(second);
    return same;
}

TEST(an_edit_rebuilds_only_what_it_touches)
{
    Variant plain = {.needs = {FEATURE_SUN_LIGHTS, 3, 0, {{{1}, 17}}, .surfaces = {{0, 3}}}};
    Variant larger = {
        .needs = {
            FEATURE_SUN_LIGHTS, 4, 9, {{{1}, 20}, [OPS_NODES] = {{6}, 90}}, .surfaces = {{0, 4}}}};
    Variant coated = plain;
    coated.needs.features |= FEATURE_COAT;
    coated.needs.surfaces[SURFACE_LAYERED] = (SurfaceNeeds){FEATURE_COAT, 7};
    Variant foggy = plain;
    foggy.needs.features = FEATURE_VOLUME;
    assert_false(same_program(&plain, &larger, "nodes"));
    assert_true(same_program(&plain, &larger, "surface"));
    assert_true(same_program(&plain, &coated, "trace") && same_program(&plain, &coated, "nodes"));
    assert_true(same_program(&plain, &coated, "surface"));
    assert_false(same_program(&plain, &coated, "surface_layered"));

    plain.rounding = coated.rounding = foggy.rounding = ROUND_FOR_EDITS;
    assert_true(same_program(&plain, &coated, "surface_layered"));
    assert_false(same_program(&plain, &foggy, "surface"));
    plain.rounding = foggy.rounding = ROUND_TO_ALL;
    assert_true(same_program(&plain, &foggy, "surface"));
}

TEST(a_pass_rebuilds_only_the_programs_that_write_it)
{
    const Variant denoised = {.needs.features = FEATURE_SUN_LIGHTS | FEATURE_DATA_PASSES};
    Variant matted = denoised;
    matted.needs.features |= FEATURE_CRYPTOMATTE | FEATURE_SHADED_PASSES;
    Variant lit = denoised;
    lit.needs.features |= FEATURE_LIGHT_PASSES;
    assert_true(same_program(&denoised, &lit, "nodes"));
    assert_false(same_program(&denoised, &lit, "trace"));
    static const char *const programs[] = {"trace", "nodes", "ray_nodes", "subsurface", "volume",
                                           "march", "light", "shade",     "surface",    "mega"};
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        char path[64];
        snprintf(path, sizeof path, "kernel/opencl/%s.cl", programs[i]);
        ByteArray source = {0};
        assert_true(source_expand(kernel_files, path, &source, NULL));
        const char *text = (const char *)source.items;
        const bool tests_them = strstr(text, "HAS(scene, FEATURE_CRYPTOMATTE") ||
                                strstr(text, "HAS(scene, FEATURE_SHADED_PASSES");
        assert_int_equal(same_program(&denoised, &matted, programs[i]), !tests_them);
        ARRAY_FREE(&source);
    }
}

static bool is_large(const Variant *variant, const char *program)
{
    char *options = options_for(variant, program);
    const bool large = strstr(options, "-DLARGE_PROGRAM=1");
    memory_free(options);
    return large;
}

TEST(only_the_stages_with_many_nodes_share_their_functions)
{
    const Variant rich_nodes = {
        .needs = {FEATURE_SUN_LIGHTS, 1, .op_sets = {[OPS_NODES] = {{UINT64_MAX}, 1}}}};
    const Variant rich_surfaces = {
        .needs = {FEATURE_SUN_LIGHTS, 1, .op_sets = {{{UINT64_MAX}, 1}}}};
    const Variant rich_lights = {
        .needs = {FEATURE_SUN_LIGHTS, 1, .op_sets = {[OPS_OPACITY] = {{~0U}, 1}}}};
    assert_true(!is_large(&rich_nodes, "surface") && !is_large(&rich_nodes, "nodes"));
    char *options = options_for(&rich_nodes, "nodes");
    assert_true(strstr(options, "-DLARGE_PROGRAM=BUILDS_SLOWLY") != NULL);
    memory_free(options);
    assert_true(is_large(&rich_surfaces, "surface") && !is_large(&rich_surfaces, "light"));
    assert_true(!is_large(&rich_lights, "surface") && is_large(&rich_lights, "shade"));
    assert_true(is_large(&rich_nodes, "mega") && is_large(&rich_lights, "mega"));
    assert_false(
        is_large(&(Variant){.needs = rich_surfaces.needs, .force_inline = true}, "surface"));
    const Variant all = {.rounding = ROUND_TO_ALL};
    assert_false(is_large(&all, "trace"));
    assert_int_equal(variant_light_stages(&(Variant){.rounding = ROUND_FOR_EDITS}),
                     LIGHT_STAGES_TOGETHER);
    assert_int_equal(variant_light_stages(&rich_lights), LIGHT_STAGES_APART);
    assert_int_equal(variant_light_stages(&all), LIGHT_STAGES_MERGED);
    assert_true(!is_large(&rich_lights, "volume") && is_large(&all, "volume"));
    assert_true(!is_large(&rich_lights, "lamps") && is_large(&rich_lights, "shadows"));
}

TEST(the_environment_shapes_the_options)
{
    const Variant variant = {.page_shift = 20};
    environment_set("CLEAVE_PORTABLE", NULL);
    environment_set("CLEAVE_OPENCL_OPTIONS", NULL);
    char *options = options_for(&variant, "surface");
    assert_contains(options,
                    "-DPAGE_SHIFT=20 -DUSE_PTX -DUSE_INT64_ATOMICS -cl-nv-maxrregcount=96");
    memory_free(options);

    environment_set("CLEAVE_PORTABLE", "1");
    environment_set("CLEAVE_OPENCL_OPTIONS", "-cl-opt-disable");
    options = options_for(&variant, "trace");
    assert_contains(options, "-DPAGE_SHIFT=20 -cl-opt-disable");
    memory_free(options);
}

TEST(overrides_are_read_or_refused)
{
    Tuning tuning;
    Error error;
    assert_ok(tuning_parse("capacity=1,,trace.group=64,capacity=4M,", &tuning, &error), &error);
    assert_int_equal(tuning_get(&tuning, NULL, "capacity", 0), 4 << 20);
    assert_int_equal(tuning_get(&tuning, "trace", "group", 0), 64);
    assert_int_equal(tuning_get(&tuning, NULL, "group", 7), 7);

    const char *const wrong[] = {"capacity",     "capacity=",    "capacity=0",  "capacity=-1",
                                 "capacity=4MB", "capacity=1.5", "capacty=4",   "=4",
                                 "capacity=M",   "group=,5",     "group=99999G"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        assert_false(tuning_parse(wrong[i], &tuning, &error));
        assert_contains(error.message, "CLEAVE_TUNING: ");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(includes_are_pasted_in_with_their_lines),
        cmocka_unit_test(an_edit_rebuilds_only_what_it_touches),
        cmocka_unit_test(a_pass_rebuilds_only_the_programs_that_write_it),
        cmocka_unit_test(only_the_stages_with_many_nodes_share_their_functions),
        cmocka_unit_test(the_environment_shapes_the_options),
        cmocka_unit_test(overrides_are_read_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
