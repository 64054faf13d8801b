/* The work in a launch is bounded whatever comes after what. These tests count steps. */
#include "base/parallel.h"
#include "device/opencl/watchdog.h"
#include "opencl/rig.h"
#include "support/compiling.h"
#include "support/test.h"

#include <stdio.h>
#include <string.h>

/* Sky comes first, and then fog that varies, with a skin behind it. */
static const char scene_format[] =
    "<cycles><integrator max_bounce='2' max_volume_bounce='2'/>"
    "<background><background name='b' color='1 1 1' strength='1'/>"
    "<connect from='b background' to='output surface'/></background>"
    "<shader name='fog'><checker_texture name='t' scale='2'/><scatter_volume name='v'/>"
    "<geometry name='g'/><connect from='g position' to='t vector'/>"
    "<connect from='t fac' to='v density'/><connect from='v volume' to='output volume'/></shader>"
    "<shader name='skin'><%s/><connect from='s %s' to='output surface'/>%s</shader>"
    "<transform translate='0 -1 4'><state shader='fog'><include src='%s'/></state></transform>"
    "<transform translate='0 -1.5 7'><state shader='skin'><include src='%s'/></state></transform>"
    "%s</cycles>";

static void compile_with(const char *closure, const char *socket, const char *more,
                         const char *geometry, CompiledScene *compiled)
{
    static const char cube[] = TESTS_DIR "/conformance/assets/cube.xml";
    char text[16384];
    snprintf(text, sizeof text, scene_format, closure, socket, more, cube, cube, geometry);
    compile_file(scratch_file("scene.xml", text), (CompileOptions){.width = 32, .height = 32},
                 compiled);
}

/* One work-item for each core, so that few paths are under way when the budget runs out. */
#define ALONE "group=1,groups=1,capacity=8K,"

TEST(a_launch_stops_at_its_budget_and_the_picture_keeps_its_bits)
{
    enum { BUDGET = 2000, ONE_PATH = 5000 };
    CompiledScene compiled = {0};
    compile_with("subsurface_scattering name='s' scale='0.2'", "bssrdf", "", "", &compiled);
    const DeviceOptions options = {.kernel = CLEAVE_KERNEL_SPLIT};
    Outcome whole = rig_render(options, ALONE "steps=256M", &compiled, 8);
    Outcome bounded = rig_render(options, ALONE "steps=2000", &compiled, 8);
    const uint32_t under_way = 2 * (uint32_t)core_count();
    assert_in_range(bounded.stats.max_launch_steps, BUDGET, BUDGET + under_way * ONE_PATH);
    assert_true(whole.stats.max_launch_steps > 10 * bounded.stats.max_launch_steps);
    assert_same_sums(&bounded, &whole);
    Outcome batched = rig_render(options, "capacity=1K,iterations=5,steps=500", &compiled, 8);
    assert_same_sums(&batched, &whole);
    ARRAY_FREE(&whole.sums);
    compiled_release(&compiled);
}

TEST(rays_through_many_coincident_faces_are_counted)
{
    enum { FACES = 500, BUDGET = 20000, ONE_RAY = 20 * FACES };
    char wall[8 * FACES + 256] = "<state shader='skin'><mesh P='-9 -9 2  9 -9 2  0 9 2' nverts='";
    char *end = wall + strlen(wall);
    for (int i = 0; i < 2 * FACES; i++) {
        end += sprintf(end, "%s", i < FACES ? "3 " : i == FACES ? "' verts='0 1 2 " : "0 1 2 ");
    }
    sprintf(end, "'/></state>");
    CompiledScene compiled = {0};
    compile_with("subsurface_scattering name='s' scale='0.2'", "bssrdf", "", wall, &compiled);
    const DeviceOptions options = {.kernel = CLEAVE_KERNEL_SPLIT};
    Outcome whole = rig_render(options, ALONE "steps=256M", &compiled, 1);
    Outcome bounded = rig_render(options, ALONE "steps=20000", &compiled, 1);
    assert_true(whole.stats.max_launch_steps > 32 * 32 * FACES);
    assert_in_range(bounded.stats.max_launch_steps, BUDGET, BUDGET + 2 * core_count() * ONE_RAY);
    assert_same_sums(&bounded, &whole);
    ARRAY_FREE(&whole.sums);
    compiled_release(&compiled);
}

static const Hardware small_gpu = {.type = CLEAVE_DEVICE_GPU,
                                   .vendor = VENDOR_INTEL,
                                   .compute_units = 24,
                                   .megahertz = 1000,
                                   .has_watchdog = true};

TEST(a_costly_shader_lowers_the_number_of_paths_in_a_launch)
{
    CompiledScene plain = {0};
    CompiledScene costly = {0};
    compile_with("diffuse_bsdf name='s'", "bsdf", "", "", &plain);
    compile_with("diffuse_bsdf name='s'", "bsdf",
                 "<ambient_occlusion name='o' samples='100'/><connect from='o ao' to='s color'/>",
                 "", &costly);
    const uint32_t few = watchdog_path_limit(&small_gpu, &costly);
    assert_in_range(watchdog_path_limit(&small_gpu, &plain), 30 * few, 100 * few);
    assert_int_equal(watchdog_whole_path_limit(&small_gpu, &costly),
                     MAX(few / (costly.params.integrator.max_bounce + 1), 256));
    assert_true(watchdog_needs_split_kernel(&small_gpu, &plain.needs));
    assert_false(
        watchdog_needs_split_kernel(&small_gpu, &(Requirements){.features = FEATURE_VOLUME}));
    assert_false(watchdog_needs_split_kernel(&(Hardware){0}, &plain.needs));
    compiled_release(&plain);
    compiled_release(&costly);
}

TEST(only_a_budget_that_was_spent_quickly_grows)
{
    StageBudgets budgets = first_budgets(&small_gpu, &(Tuning){0});
    const uint32_t first = budgets.steps[STAGE_volume_march];
    Counters counters = {0};
    assert_int_equal(budgets_learn(&budgets, &counters, 1e-6), 0);
    counters.stalls[STAGE_volume_march] = 2;
    assert_int_equal(budgets_learn(&budgets, &counters, 0.1), 2);
    assert_int_equal(budgets.steps[STAGE_volume_march], first);
    counters.stalls[STAGE_volume_march] = 3;
    assert_int_equal(budgets_learn(&budgets, &counters, 0.001), 1);
    assert_int_equal(budgets.steps[STAGE_volume_march], 2 * first);
    assert_int_equal(budgets.steps[STAGE_subsurface], first);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_launch_stops_at_its_budget_and_the_picture_keeps_its_bits,
                               rig_reset),
        cmocka_unit_test(rays_through_many_coincident_faces_are_counted),
        cmocka_unit_test(a_costly_shader_lowers_the_number_of_paths_in_a_launch),
        cmocka_unit_test(only_a_budget_that_was_spent_quickly_grows)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
