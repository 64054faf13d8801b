/* The kernels in Oclgrind, which reports races, accesses out of bounds, the use of uninitialised
 * values and misuse of the API. */
#include "base/environment.h"
#include "base/file.h"
#include "device/opencl/kernel.h"
#include "opencl/rig.h"
#include "support/test.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 2 };

static HardwareArray found;
static CommandQueue queue;
static OpenclKernel fill;
static CompiledScene room;

static void choose_oclgrind(void)
{
    glob_t paths = {0};
    if (glob("/usr/{lib,lib/*,local/lib}/{oclgrind/,}liboclgrind-rt.so", GLOB_BRACE, NULL,
             &paths)) {
        fail_msg("Oclgrind is not installed");
    }
    environment_set("CLEAVE_OPENCL_LIBRARY", paths.gl_pathv[0]);
    globfree(&paths);
    environment_set("OCLGRIND_LOG", scratch_path("oclgrind.log"));
    environment_set("OCLGRIND_CHECK_API", "1");
    environment_set("OCLGRIND_DATA_RACES", "1");
    environment_set("OCLGRIND_UNINITIALIZED", "1");
    environment_set("OCLGRIND_MAX_ERRORS", "100000"); /* Of all tests together. */
}

static void create_kernel(const char *source, const char *name, OpenclKernel *kernel)
{
    Error error;
    cl_program program =
        opencl.clCreateProgramWithSource(context_handle(queue.context), 1, &source, NULL, NULL);
    assert_ok(CL_CALL(&error, clBuildProgram, program, 0, NULL, "-cl-opt-disable", NULL, NULL) &&
                  kernel_create(&queue, kernel, program, name, 2, &error),
              &error);
    CL_UNDO(NULL, clReleaseProgram, program);
}

/* Oclgrind does not count a fill as initialising, so a kernel does the library's fills. */
static cl_int fill_by_kernel(cl_command_queue handle, cl_mem buffer, const void *pattern,
                             size_t pattern_size, size_t offset, size_t bytes, cl_uint waits,
                             const cl_event *wait_list, cl_event *event)
{
    assert_int_equal(pattern_size, sizeof(cl_uint));
    const size_t first = offset / pattern_size;
    const size_t count = bytes / pattern_size;
    opencl.clSetKernelArg(fill.handle, 0, sizeof(cl_mem), (const void *)&buffer);
    opencl.clSetKernelArg(fill.handle, 1, pattern_size, pattern);
    return opencl.clEnqueueNDRangeKernel(handle, fill.handle, 1, &first, &count, NULL, waits,
                                         wait_list, event);
}

static int start_oclgrind(void **state)
{
    rig_reset(state);
    choose_oclgrind();
    Error error;
    assert_ok(hardware_discover(&found, &error), &error);
    assert_true(found.items[0].is_oclgrind);
    opencl.clEnqueueFillBuffer = fill_by_kernel;
    rig_compile(6, 4, &room);
    return 0;
}

static int release_scene(void **state __attribute__((unused)))
{
    ARRAY_FREE(&found);
    compiled_release(&room);
    return 0;
}

/* The check for uninitialised values crashes unless the host's calls come from the thread that made
 * the context, so the devices share one made here. Each test needs a new one, since a buffer
 * inherits what was known of a released one. That also starts the log again. */
static int open_context(void **state)
{
    rig_reset(state);
    Error error;
    assert_ok(queue_open(&queue, &found.items[0], false, NULL, &error), &error);
    create_kernel("__kernel void fill(__global uint *a, uint b) { a[get_global_id(0)] = b; }",
                  "fill", &fill);
    return 0;
}

static int close_context(void **state __attribute__((unused)))
{
    kernel_release(&queue, &fill);
    queue_close(&queue);
    return 0;
}

/* Their start. */
static const char *reports(void)
{
    static char text[8192];
    ByteArray log = {0};
    Error error;
    assert_ok(file_read(scratch_path("oclgrind.log"), &log, &error), &error);
    snprintf(text, sizeof text, "%s", (const char *)log.items);
    ARRAY_FREE(&log);
    return text;
}

static void assert_clean(DeviceOptions options, const char *tuning)
{
    Outcome cpu;
    Error error;
    assert_ok(rig_try("cpu", (DeviceOptions){0}, &room, SAMPLES, &cpu, &error), &error);
    Outcome outcome = rig_render(options, tuning, &room, SAMPLES);
    assert_string_equal(reports(), "");
    assert_nearly_same_sums(&outcome, &cpu);
    ARRAY_FREE(&outcome.sums);
    ARRAY_FREE(&cpu.sums);
}

TEST(the_split_kernel_is_clean)
{
    assert_clean((DeviceOptions){.kernel = CLEAVE_KERNEL_SPLIT}, "capacity=24,group=8,groups=2");
}

TEST(the_megakernel_is_clean)
{
    assert_clean((DeviceOptions){.kernel = CLEAVE_KERNEL_MEGA}, "capacity=20,group=8");
}

TEST(the_other_layout_with_portable_atomics_is_clean)
{
    environment_set("CLEAVE_PORTABLE", "1");
    assert_clean((DeviceOptions){.kernel = CLEAVE_KERNEL_SPLIT, .layout = CLEAVE_LAYOUT_AOS},
                 "capacity=24,group=8,groups=2");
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
    assert_string_equal(reports(), "");
}

TEST(the_checks_do_find_faults)
{
    OpenclKernel kernel = {0};
    create_kernel("__kernel void faulty(__global int *a, int b) {"
                  "    a[0] = get_global_id(0);"
                  "    a[b] = 1;"
                  "    if (a[1]) b = 0;"
                  "}",
                  "faulty", &kernel);
    DeviceBuffer buffer = {0};
    const cl_int past_the_end = 3;
    Error error;
    assert_ok(buffer_create(&queue, &buffer, 3 * sizeof(cl_int), &error) &&
                  kernel_bind(&kernel, &buffer, 1, &error) &&
                  kernel_launch(&queue, &kernel, 2, &past_the_end, sizeof(cl_int), NULL, &error) &&
                  queue_finish(&queue, &error),
              &error);
    buffer_release(&queue, &buffer);
    kernel_release(&queue, &kernel);
    assert_contains(reports(), "data race");
    assert_contains(reports(), "Invalid write");
    assert_contains(reports(), "uninitialized");
}

#define CHECKED(test) cmocka_unit_test_setup_teardown(test, open_context, close_context)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CHECKED(the_checks_do_find_faults),
        CHECKED(the_split_kernel_is_clean),
        CHECKED(the_megakernel_is_clean),
        CHECKED(the_other_layout_with_portable_atomics_is_clean),
        CHECKED(evaluation_and_conversion_are_clean),
    };
    return cmocka_run_group_tests(tests, start_oclgrind, release_scene);
}
