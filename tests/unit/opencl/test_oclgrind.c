/* The kernels in Oclgrind, which reports races, accesses out of bounds, the use of uninitialised
 * values and misuse of the API. */
#include "base/file.h"
#include "device/opencl/kernel.h"
#include "opencl/rig.h"
#include "support/test.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SAMPLES = 2 };

static HardwareArray found;
static Queue queue;
static CompiledScene room;

static void choose_oclgrind(void)
{
    glob_t paths = {0};
    if (glob("/usr/{lib,lib/*,local/lib}/{oclgrind/,}liboclgrind-rt.so", GLOB_BRACE, NULL,
             &paths)) {
        fail_msg("Oclgrind is not installed");
    }
    setenv("CLEAVE_OPENCL_LIBRARY", paths.gl_pathv[0], 1);
    globfree(&paths);
    setenv("OCLGRIND_LOG", scratch_path("oclgrind.log"), 1);
    setenv("OCLGRIND_CHECK_API", "1", 1);
    setenv("OCLGRIND_DATA_RACES", "1", 1);
    setenv("OCLGRIND_UNINITIALIZED", "1", 1);
}

/* The check for uninitialised values crashes unless the host's calls come from the thread that made
 * the context. So the context is made here, and the devices share it. */
static int set_up(void **state)
{
    rig_reset(state);
    choose_oclgrind();
    Error error;
    assert_ok(hardware_discover(&found, &error), &error);
    assert_true(found.items[0].is_oclgrind);
    assert_ok(queue_open(&queue, &found.items[0], false, NULL, &error), &error);
    rig_compile(8, 6, &room);
    return 0;
}

static int tear_down(void **state __attribute__((unused)))
{
    queue_close(&queue);
    ARRAY_FREE(&found);
    compiled_release(&room);
    return 0;
}

/* The start of what has been reported since the last call. */
static const char *new_reports(void)
{
    static char reports[8192];
    static size_t seen;
    ByteArray log = {0};
    Error error;
    assert_ok(file_read(scratch_path("oclgrind.log"), &log, &error), &error);
    snprintf(reports, sizeof reports, "%s", (const char *)log.items + seen);
    seen = log.count;
    ARRAY_FREE(&log);
    return reports;
}

static void assert_clean(DeviceOptions options, const char *tuning)
{
    Outcome cpu;
    Error error;
    assert_ok(rig_try("cpu", (DeviceOptions){0}, &room, SAMPLES, &cpu, &error), &error);
    Outcome outcome = rig_render(options, tuning, &room, SAMPLES);
    assert_string_equal(new_reports(), "");
    assert_nearly_same_sums(&outcome, &cpu);
    ARRAY_FREE(&outcome.sums);
    ARRAY_FREE(&cpu.sums);
}

TEST(the_split_kernel_is_clean)
{
    assert_clean((DeviceOptions){.kernel = CLEAVE_KERNEL_SPLIT}, "capacity=40,group=8,groups=2");
}

TEST(the_megakernel_is_clean)
{
    assert_clean((DeviceOptions){.kernel = CLEAVE_KERNEL_MEGA}, "capacity=44,group=8");
}

TEST(the_other_layout_with_portable_atomics_is_clean)
{
    setenv("CLEAVE_PORTABLE", "1", 1);
    assert_clean((DeviceOptions){.kernel = CLEAVE_KERNEL_SPLIT, .layout = CLEAVE_LAYOUT_AOS},
                 "capacity=40,group=8,groups=2");
    unsetenv("CLEAVE_PORTABLE");
}

TEST(evaluation_and_conversion_are_clean)
{
    const ShaderQuery queries[] = {{NONE, NONE, 0.1f, 0.2f}, {NONE, NONE, 0.7f, 0.9f}};
    float results[2][3];
    const int64_t sums[2][4] = {{1 << 22, 1 << 23, 1 << 25, 0}};
    const uint32_t samples[2] = {1, 0};
    uint16_t pixels[2][4];
    DeviceArray devices = {0};
    Error error;
    assert_ok(devices_open("opencl", &(DeviceOptions){0}, &devices, &error), &error);
    Device *device = devices.items[0];
    assert_ok(device->functions->evaluate(device, &room, queries, 2, results[0], &error), &error);
    for (uint32_t to_halves = 0; to_halves <= 1; to_halves++) {
        assert_ok(device->functions->convert(device, (Conversion){2, 4, 1, to_halves}, sums[0],
                                             samples, pixels, &error),
                  &error);
    }
    devices_close(&devices);
    assert_string_equal(new_reports(), "");
}

TEST(the_checks_do_find_faults)
{
    const char *source = "__kernel void faulty(__global int *a, int b) {"
                         "    int unset;"
                         "    a[0] = get_global_id(0);"
                         "    a[b] = 1;"
                         "    if (unset) a[1] = 1;"
                         "}";
    Error error;
    cl_program program =
        opencl.clCreateProgramWithSource(context_handle(queue.context), 1, &source, NULL, NULL);
    Kernel kernel = {0};
    Buffer buffer = {0};
    const cl_int past_the_end = 2;
    assert_ok(CL_CALL(&error, clBuildProgram, program, 0, NULL, "-cl-opt-disable", NULL, NULL) &&
                  kernel_create(&queue, &kernel, program, "faulty", 2, &error) &&
                  buffer_create(&queue, &buffer, 2 * sizeof(cl_int), &error) &&
                  kernel_bind(&kernel, &buffer, 1, &error) &&
                  kernel_launch(&queue, &kernel, 2, &past_the_end, sizeof(cl_int), NULL, &error) &&
                  queue_finish(&queue, &error),
              &error);
    const char *reports = new_reports();
    assert_contains(reports, "data race");
    assert_contains(reports, "Invalid write");
    assert_contains(reports, "uninitialized");
    buffer_release(&queue, &buffer);
    kernel_release(&queue, &kernel);
    CL_UNDO(NULL, clReleaseProgram, program);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_checks_do_find_faults),
        cmocka_unit_test(the_split_kernel_is_clean),
        cmocka_unit_test(the_megakernel_is_clean),
        cmocka_unit_test(the_other_layout_with_portable_atomics_is_clean),
        cmocka_unit_test(evaluation_and_conversion_are_clean),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
