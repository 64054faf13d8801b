/* Real renders on a real driver: what must not change the picture, and what may go wrong. */
#include "base/environment.h"
#include "opencl/faulty.h"
#include "opencl/rig.h"
#include "support/test.h"

#include <cleave/cleave.h>
#include <half.h>
#include <stdlib.h>
#include <string.h>

#define MB (1 << 20)
#define SPLIT .kernel = CLEAVE_KERNEL_SPLIT
#define MEGA .kernel = CLEAVE_KERNEL_MEGA

enum { WIDTH = 37, HEIGHT = 21, SAMPLES = 4 };

static CompiledScene room;
static Outcome split, mega;
static DeviceArray keeper; /* Keeps the context, and so the built programs, between renders. */

static int set_up(void **state)
{
    rig_reset(state);
    faults_set((Faults){0});
    rig_compile(WIDTH, HEIGHT, &room);
    Error error;
    assert_ok(devices_open("opencl", &(DeviceOptions){0}, &keeper, &error), &error);
    split = rig_render((DeviceOptions){SPLIT}, "", &room, SAMPLES);
    mega = rig_render((DeviceOptions){MEGA}, "", &room, SAMPLES);
    return 0;
}

static int tear_down(void **state __attribute__((unused)))
{
    devices_close(&keeper);
    compiled_release(&room);
    ARRAY_FREE(&split.sums);
    ARRAY_FREE(&mega.sums);
    return driver_holdings().objects || memory_live_blocks();
}

static void assert_renders(DeviceOptions options, const char *tuning, const Outcome *expected)
{
    Outcome outcome = rig_render(options, tuning, &room, SAMPLES);
    assert_same_sums(&outcome, expected);
}

TEST(both_kernels_trace_the_paths_that_the_cpu_does)
{
    Outcome cpu;
    Error error;
    assert_ok(rig_try("cpu", (DeviceOptions){0}, &room, SAMPLES, &cpu, &error), &error);
    assert_nearly_same_sums(&split, &cpu);
    assert_nearly_same_sums(&mega, &cpu);
    ARRAY_FREE(&cpu.sums);
}

TEST(the_layout_and_the_schedule_change_no_bit)
{
    assert_renders((DeviceOptions){SPLIT, .layout = CLEAVE_LAYOUT_AOS}, "", &split);
    assert_renders((DeviceOptions){SPLIT}, "capacity=37", &split);
    assert_renders((DeviceOptions){SPLIT}, "capacity=256,iterations=5,groups=7", &split);
    assert_renders((DeviceOptions){MEGA}, "capacity=101", &mega);
}

TEST(a_memory_limit_holds_and_changes_no_bit)
{
    CompiledScene large;
    rig_compile(1024, 768, &large);
    Outcome whole = rig_render((DeviceOptions){SPLIT}, "", &large, 1);
    faults_set((Faults){0});
    Outcome tiled = rig_render((DeviceOptions){SPLIT, .memory_limit = 12 * MB}, "", &large, 1);
    assert_int_equal(whole.tiles, 1);
    assert_true(tiled.tiles > 2);
    assert_in_range(tiled.stats.peak_bytes, 8 * MB, 12 * MB);
    assert_int_equal(tiled.stats.peak_bytes, driver_holdings().peak_bytes);
    assert_same_sums(&tiled, &whole);
    ARRAY_FREE(&whole.sums);
    compiled_release(&large);
}

TEST(arrays_past_the_allocation_limit_are_paged)
{
    const size_t limit = 300 << 10; /* The albedo tables, which are not paged, must fit. */
    assert_true(room.bvh_primitives.count * sizeof(BvhPrimitive) > 2 * limit);
    assert_true(room.bvh_nodes.count * sizeof(BvhNode) > limit);
    assert_true(room.attribute_values.count * sizeof(float) > limit);
    faults_set((Faults){0});
    assert_renders((DeviceOptions){MEGA}, "allocation=300K", &mega);
    assert_in_range(driver_holdings().largest_buffer, limit / 2, limit);
}

TEST(an_allocation_that_fails_late_shrinks_the_plan)
{
    Outcome least = rig_render((DeviceOptions){SPLIT}, "capacity=256", &room, SAMPLES);
    const uint64_t scene_bytes = mega.stats.peak_bytes - WIDTH * HEIGHT * (2 * 32 + 4);
    faults_set((Faults){.free_bytes = least.stats.peak_bytes * 2 - scene_bytes});
    assert_renders((DeviceOptions){SPLIT}, "capacity=64K", &split);
    assert_true(driver_holdings().peak_bytes > 8 * MB);
    assert_same_sums(&least, &split);

    const char *const messages[] = {"there is no room for", "cannot store the"};
    for (size_t i = 0; i < COUNT_OF(messages); i++) {
        Outcome outcome;
        Error error;
        faults_set((Faults){.free_bytes = scene_bytes / (i + 1)});
        assert_false(rig_try("opencl", (DeviceOptions){SPLIT}, &room, 1, &outcome, &error));
        assert_int_equal(error.status, CLEAVE_ERROR_MEMORY);
        assert_contains(error.message, messages[i]);
        assert_contains(error.message, "CL_MEM_OBJECT_ALLOCATION_FAILURE");
        ARRAY_FREE(&outcome.sums);
    }
    faults_set((Faults){0});
}

TEST(a_list_of_pixels_renders_only_those)
{
    Device *device = keeper.items[0];
    const Outcome *expected = strcmp(device->stats.kernel, "split") ? &mega : &split;
    const uint32_t pixels[] = {30 | 20 << 16, 5 | 3 << 16};
    int64_t sums[HEIGHT][WIDTH][4] = {0};
    Error error;
    const DeviceFunctions *functions = device->functions;
    const Tile tile = {5, 3, WIDTH - 5, HEIGHT - 3};
    const Work work = {0, COUNT_OF(pixels), 0, SAMPLES};
    /* What a tile leaves uncollected must not reach the next. */
    assert_ok(functions->load(device, &room, &error) &&
                  functions->begin_tile(device, tile, NULL, 0, &error) &&
                  functions->submit(device, work, &error) &&
                  functions->begin_tile(device, tile, pixels, COUNT_OF(pixels), &error) &&
                  functions->submit(device, work, &error) &&
                  functions->collect(device, (HostSums){sums[3][5], WIDTH, NULL}, &error),
              &error);
    for (uint32_t i = 0; i < WIDTH * HEIGHT * 4; i++) {
        const uint32_t x = i / 4 % WIDTH;
        const uint32_t y = i / 4 / WIDTH;
        const bool listed = (x | y << 16) == pixels[0] || (x | y << 16) == pixels[1];
        assert_int_equal(sums[y][x][i % 4], listed ? expected->sums.items[i] : 0);
    }
}

TEST(shaders_evaluate_as_on_the_cpu)
{
    enum { COUNT = 70000 }; /* More than one launch. */
    static ShaderQuery queries[COUNT];
    static float results[2][COUNT][3];
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT; i++) {
        queries[i] = (ShaderQuery){NONE, NONE, random_next(&seed), random_next(&seed)};
    }
    DeviceArray devices = {0};
    Error error;
    assert_ok(devices_open("cpu,opencl", &(DeviceOptions){0}, &devices, &error), &error);
    for (size_t i = 0; i < 2; i++) {
        Device *device = devices.items[i];
        assert_ok(device->functions->evaluate(device, &room, queries, COUNT, results[i][0], &error),
                  &error);
    }
    devices_close(&devices);
    size_t different = 0;
    for (size_t i = 0; i < COUNT; i++) {
        assert_true(results[1][i][2] > 0.29f);
        different += fabsf(results[0][i][0] - results[1][i][0]) > 1e-4f;
    }
    assert_in_range(different, 0, COUNT / 1000);
}

TEST(a_profile_has_every_stage_and_changes_no_bit)
{
    Outcome outcome =
        rig_render((DeviceOptions){SPLIT, .profile = true}, "capacity=512", &room, SAMPLES);
    assert_true(outcome.stats.stage_count >= 8);
    for (size_t i = 0; i < outcome.stats.stage_count; i++) {
        const StageProfile *stage = &outcome.stats.stages[i];
        assert_true(stage->seconds > 0 && stage->fill <= 1);
        assert_true(stage->fill > 0 || !strcmp(stage->name, "plan"));
        if (!strcmp(stage->name, "camera")) {
            assert_near(stage->fill * (double)stage->launches * 512, WIDTH * HEIGHT * SAMPLES, 0.5);
            assert_int_equal(stage->paths, WIDTH * HEIGHT * SAMPLES);
        }
    }
    assert_same_sums(&outcome, &split);
}

static void assert_pixels_match_picture(const char *device)
{
    Error error;
    cleave_scene *scene = cleave_scene_load(ROOM_PATH, NULL, &error);
    const cleave_session_options options = {sizeof options, device, .memory_limit = 4 * MB};
    cleave_session *session = cleave_session_create(&options, &error);
    const cleave_render_options render = {sizeof render, 64, 48, .samples = 2};
    static uint8_t bytes[2][64 * 48 * 4];
    static uint16_t halves[sizeof *bytes];
    assert_ok(
        cleave_session_start(session, scene, &render, &error) &&
            cleave_session_pixels(session, CLEAVE_PIXELS_BYTES, bytes[0], sizeof *bytes, &error) &&
            cleave_session_finish(session, &error),
        &error);
    faults_set((Faults){0});
    assert_true(cleave_session_pixels(session, CLEAVE_PIXELS_BYTES, bytes[0], sizeof *bytes, NULL));
    assert_true(cleave_session_pixels(session, CLEAVE_PIXELS_HALVES, halves, sizeof halves, NULL));
    assert_false(cleave_session_pixels(session, CLEAVE_PIXELS_BYTES, halves, sizeof halves, NULL));
    assert_int_equal(driver_holdings().largest_buffer > 0, strcmp(device, "cpu") != 0);

    cleave_picture *picture = cleave_session_picture(session, &error);
    assert_ok(cleave_picture_display(picture, NULL, bytes[1], &error), &error);
    const float *values = cleave_picture_pass(picture, 0)->values;
    for (size_t i = 0; i < sizeof *bytes; i++) {
        assert_near(bytes[0][i], bytes[1][i], 1);
        assert_near(imath_half_to_float(halves[i]), values[i], 6e-4 * values[i] + 1e-7);
    }
    cleave_picture_destroy(picture);
    cleave_session_destroy(session);
    cleave_scene_destroy(scene);
}

TEST(the_film_converts_to_the_picture_on_a_device_and_without)
{
    environment_set("CLEAVE_TUNING", NULL);
    assert_pixels_match_picture("opencl");
    assert_pixels_match_picture("cpu");
}

/* Fails each OpenCL call in turn with `code`, or with CL_SUCCESS each host allocation. Every render
 * must be right or be refused with an empty film, and leave nothing behind. Returns how many
 * failed. */
static int64_t sweep(DeviceOptions options, cl_int code)
{
    CompiledScene tiny;
    rig_compile(4, 3, &tiny);
    Outcome expected = rig_render(options, "capacity=8,iterations=1", &tiny, 1);
    const int64_t objects = driver_holdings().objects;
    const int64_t blocks = memory_live_blocks();
    int64_t refusals = 0;
    for (int64_t successes = 0, struck = true; struck; successes++) {
        faults_set((Faults){.code = code, .successes = successes});
        memory_fail_after(code ? -1 : successes);
        Outcome outcome;
        Error error = {0};
        const bool ok = rig_try("opencl", options, &tiny, 1, &outcome, &error);
        const char *call = driver_holdings().failed_call;
        struck = code ? call != NULL : !memory_failure_pending();
        memory_fail_after(-1);
        if (ok) {
            assert_same_sums(&outcome, &expected);
        } else {
            assert_ok(struck, &error);
            assert_contains(error.message, code ? call : "out of memory");
            for (size_t i = 0; i < outcome.sums.count; i++) {
                assert_int_equal(outcome.sums.items[i], 0);
            }
            ARRAY_FREE(&outcome.sums);
            refusals++;
        }
        assert_int_equal(driver_holdings().objects, objects);
        assert_int_equal(memory_live_blocks(), blocks);
    }
    faults_set((Faults){0});
    ARRAY_FREE(&expected.sums);
    compiled_release(&tiny);
    return refusals;
}

TEST(every_failed_call_is_a_clean_error_or_is_survived)
{
    assert_true(sweep((DeviceOptions){SPLIT}, CL_OUT_OF_RESOURCES) > 100);
    assert_true(sweep((DeviceOptions){MEGA, .profile = true}, CL_INVALID_OPERATION) > 100);
}

TEST(every_failed_allocation_is_a_clean_error_or_is_survived)
{
    assert_true(sweep((DeviceOptions){SPLIT}, CL_SUCCESS) > 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_kernels_trace_the_paths_that_the_cpu_does),
        cmocka_unit_test(the_layout_and_the_schedule_change_no_bit),
        cmocka_unit_test(a_memory_limit_holds_and_changes_no_bit),
        cmocka_unit_test(arrays_past_the_allocation_limit_are_paged),
        cmocka_unit_test(an_allocation_that_fails_late_shrinks_the_plan),
        cmocka_unit_test(shaders_evaluate_as_on_the_cpu),
        cmocka_unit_test(a_profile_has_every_stage_and_changes_no_bit),
        cmocka_unit_test(the_film_converts_to_the_picture_on_a_device_and_without),
        cmocka_unit_test(every_failed_call_is_a_clean_error_or_is_survived),
        cmocka_unit_test(every_failed_allocation_is_a_clean_error_or_is_survived),
        cmocka_unit_test(a_list_of_pixels_renders_only_those),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
