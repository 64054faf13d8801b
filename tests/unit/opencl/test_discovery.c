/* Discovery and selection, on a made-up machine with good and bad platforms. */
#include "base/environment.h"
#include "device/opencl/discovery.h"
#include "device/select.h"
#include "support/test.h"

#include <CL/cl_ext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct _cl_device_id {
    const char *name, *language;
    cl_device_type type;
    cl_uint vendor, compute_units;
};

struct _cl_platform_id {
    const char *name;
    cl_int listing_code;
    struct _cl_device_id devices[3];
};

static struct _cl_platform_id platforms[] = {
    {"Software", CL_SUCCESS, {{"Many cores", "OpenCL C 1.2", CL_DEVICE_TYPE_CPU, 0, 256}}},
    {"Broken", CL_OUT_OF_HOST_MEMORY, {{0}}},
    {"rusticl", CL_DEVICE_NOT_FOUND, {{0}}},
    {"Graphics",
     CL_SUCCESS,
     {{"Ancient", "OpenCL C 1.1", CL_DEVICE_TYPE_GPU, 0x1002, 100},
      {"Integrated", "OpenCL C 3.0", CL_DEVICE_TYPE_GPU, 0x8086, 96},
      {"  Discrete", "OpenCL C 1.2", CL_DEVICE_TYPE_GPU, 0x1002, 36}}}};

static cl_uint platform_count;
static int searches;

static cl_int answer(const void *value, size_t size, size_t room, void *out, size_t *size_out)
{
    if (size_out) {
        *size_out = size;
    }
    if (out) {
        assert_true(size <= room);
        memcpy(out, value, size);
    }
    return CL_SUCCESS;
}

static cl_int get_platforms(cl_uint room, cl_platform_id *found, cl_uint *count)
{
    searches++;
    for (*count = 0; *count < MIN(platform_count, room); ++*count) {
        found[*count] = &platforms[*count];
    }
    return platform_count ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

static cl_int get_platform_info(cl_platform_id platform, cl_platform_info name, size_t room,
                                void *out, size_t *size)
{
    assert_int_equal(name, CL_PLATFORM_NAME);
    return answer(platform->name, strlen(platform->name) + 1, room, out, size);
}

static cl_int get_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                          cl_device_id *found, cl_uint *count)
{
    assert_int_equal(type, CL_DEVICE_TYPE_ALL);
    for (*count = 0; *count < MIN(room, 3) && platform->devices[*count].name; ++*count) {
        found[*count] = &platform->devices[*count];
    }
    return platform->listing_code;
}

static cl_int get_device_info(cl_device_id device, cl_device_info name, size_t room, void *out,
                              size_t *size)
{
    const char *text = name == CL_DEVICE_NAME               ? device->name
                       : name == CL_DEVICE_OPENCL_C_VERSION ? device->language
                                                            : "OpenCL 1.2";
    if (!out || name == CL_DEVICE_NAME || room == strlen(text) + 1) {
        return answer(text, strlen(text) + 1, room, out, size);
    }
    const cl_ulong number = name == CL_DEVICE_TYPE                 ? device->type
                            : name == CL_DEVICE_VENDOR_ID          ? device->vendor
                            : name == CL_DEVICE_MAX_COMPUTE_UNITS  ? device->compute_units
                            : name == CL_DEVICE_MAX_MEM_ALLOC_SIZE ? 4096
                                                                   : 1024;
    return answer(&number, room, room, out, size);
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *user, cl_int *code)
{
    *code = properties && count && devices && !notify && !user ? CL_DEVICE_NOT_AVAILABLE
                                                               : CL_INVALID_VALUE;
    return NULL;
}

static int install_machine(void **state __attribute__((unused)))
{
    const bool loaded = opencl_load(NULL);
    opencl = (OpenclApi){.clGetPlatformIDs = get_platforms,
                         .clGetPlatformInfo = get_platform_info,
                         .clGetDeviceIDs = get_devices,
                         .clGetDeviceInfo = get_device_info,
                         .clCreateContext = create_context};
    platform_count = COUNT_OF(platforms);
    searches = 0;
    environment_set("CLEAVE_DEVICE", NULL);
    return !loaded;
}

TEST(bad_platforms_are_explained_and_hide_nothing)
{
    static const char *const expected[][4] = {
        {"cpu", "native", "", ""},
        {"opencl:0", "Software", "", ""},
        {"", "Broken", "clGetDeviceIDs failed with CL_OUT_OF_HOST_MEMORY (-6)", "driver"},
        {"", "rusticl", "the platform has no devices", "RUSTICL_ENABLE"},
        {"opencl:1", "Graphics", "its driver is older than OpenCL 1.2", "newer driver"},
        {"opencl:2", "Graphics", "", ""},
        {"opencl:3", "Graphics", "", ""}};
    cleave_device_list *list = cleave_device_list_create(NULL);
    assert_int_equal(cleave_device_list_count(list), COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        const cleave_device_info *info = cleave_device_list_get(list, i);
        assert_string_equal(info->id, expected[i][0]);
        assert_string_equal(info->platform, expected[i][1]);
        assert_string_equal(info->problem, expected[i][2]);
        assert_contains(info->advice, expected[i][3]);
        assert_int_equal(info->usable, !*expected[i][2]);
        assert_int_equal(info->is_default, i == 6);
    }
    assert_int_equal(cleave_device_list_get(list, 6)->largest_allocation_bytes, 1024);
    assert_null(cleave_device_list_get(list, COUNT_OF(expected)));
    cleave_device_list_destroy(list);
}

/* `expected` has the OpenCL devices' names and "cpu", each followed by a semicolon. */
static void assert_opens(const char *names, const char *expected)
{
    DeviceArray devices = {0};
    Error error;
    assert_ok(devices_open(names, &(DeviceOptions){0}, &devices, &error), &error);
    char opened[1024] = "";
    for (size_t i = 0; i < devices.count; i++) {
        const Device *device = devices.items[i];
        snprintf(opened + strlen(opened), sizeof opened - strlen(opened), "%s;",
                 device->builds_programs ? device->stats.name : "cpu");
    }
    devices_close(&devices);
    assert_string_equal(opened, expected);
}

static void assert_refused(const char *names, cleave_status status, const char *message)
{
    DeviceArray devices = {0};
    Error error;
    assert_false(devices_open(names, &(DeviceOptions){0}, &devices, &error));
    assert_int_equal(error.status, status);
    assert_contains(error.message, message);
    assert_int_equal(memory_live_blocks(), 0);
}

TEST(names_choose_devices)
{
    assert_opens("CPU", "cpu;");
    assert_int_equal(searches, 0);
    assert_opens(NULL, "Discrete;");
    assert_opens("OpenCL", "Discrete;");
    assert_opens("opencl:2 , cpu,OPENCL:3,opencl,cpu", "Integrated;cpu;Discrete;");
    environment_set("CLEAVE_DEVICE", "opencl:0");
    assert_opens(NULL, "Many cores;");
    assert_opens("cpu", "cpu;");
}

TEST(without_a_gpu_the_cpu_is_the_default)
{
    platform_count = 3;
    assert_opens(NULL, "cpu;");
    assert_opens("opencl", "Many cores;");
    platform_count = 0;
    assert_opens(NULL, "cpu;");
    assert_refused("opencl", CLEAVE_ERROR_DEVICE, "found no platform. Install");
    assert_refused("opencl:0", CLEAVE_ERROR_DEVICE, "found no platform. Install");
}

TEST(wrong_names_are_refused)
{
    const char *const wrong[] = {"",          "gpu",       "cpu,", "opencl:",           "cpu:0",
                                 "opencl:-1", "opencl:1x", ",cpu", "opencl:99999999999"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        assert_refused(wrong[i], CLEAVE_ERROR_ARGUMENT, "is not a device");
    }
    assert_refused("cpu,opencl:4", CLEAVE_ERROR_DEVICE, "the last is opencl:3");
    assert_refused("opencl:1", CLEAVE_ERROR_DEVICE, "Ancient: its driver is older");
    environment_set("CLEAVE_DEVICE", "cuda");
    assert_refused(NULL, CLEAVE_ERROR_ARGUMENT, "CLEAVE_DEVICE: \"cuda\"");
}

TEST(a_context_that_fails_in_the_background_is_reported_at_first_use)
{
    DeviceArray devices = {0};
    Error error;
    assert_ok(devices_open("opencl", &(DeviceOptions){0}, &devices, &error), &error);
    assert_false(devices.items[0]->functions->load(devices.items[0], &(CompiledScene){0}, &error));
    assert_string_equal(error.message,
                        "Discrete: clCreateContext failed with CL_DEVICE_NOT_AVAILABLE (-2)");
    devices_close(&devices);
}

#define ON_MACHINE(test) cmocka_unit_test_setup(test, install_machine)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_MACHINE(bad_platforms_are_explained_and_hide_nothing),
        ON_MACHINE(names_choose_devices),
        ON_MACHINE(without_a_gpu_the_cpu_is_the_default),
        ON_MACHINE(wrong_names_are_refused),
        ON_MACHINE(a_context_that_fails_in_the_background_is_reported_at_first_use),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
