/* Lists the OpenCL devices, with what each can do or why it cannot be used. */
#include "device/opencl/discovery.h"

#include <CL/cl_ext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PLATFORMS = 32, MAX_PLATFORM_DEVICES = 64 };

static const char install_loader[] =
    "Install your GPU's driver. On Linux, install the OpenCL loader too (ocl-icd-libopencl1 on "
    "Debian and Ubuntu).";
static const char install_driver[] =
    "Install your GPU's OpenCL driver. On Windows that is its maker's own. On Linux it is NVIDIA's "
    "own, intel-opencl-icd, or for AMD mesa-opencl-icd or ROCm. In an NVIDIA container, write "
    "libnvidia-opencl.so.1 into /etc/OpenCL/vendors/nvidia.icd.";
static const char enable_rusticl[] =
    "Set RUSTICL_ENABLE to your GPU's Mesa driver, such as radeonsi or iris.";
static const char check_access[] =
    "If this driver is for your GPU, check that it supports the model, and on Linux that you may "
    "open /dev/dri and /dev/kfd (the render group).";
static const char update_driver[] = "Update or reinstall the driver, or use another one.";
static const char free_device[] = "Close the program that holds it, or change its compute mode.";

static bool reject(Hardware *hardware, const char *problem, const char *advice)
{
    snprintf(hardware->problem, sizeof hardware->problem, "%.500s", problem);
    hardware->advice = advice;
    return false;
}

/* Texts of any length: lists of extensions run to kilobytes. */
static char *query_text(cl_device_id device, cl_device_info name, Error *error)
{
    size_t size = 0;
    if (!CL_CALL(error, clGetDeviceInfo, device, name, 0, NULL, &size)) {
        return NULL;
    }
    char *text = NEW(char, size + 1, error);
    if (text && size && !CL_CALL(error, clGetDeviceInfo, device, name, size, text, NULL)) {
        memory_free(text);
        return NULL;
    }
    return text;
}

static bool query_name(cl_device_id device, cl_device_info name, char *copy, Error *error)
{
    char *text = query_text(device, name, error);
    if (text) {
        snprintf(copy, TEXT_SIZE, "%s", text + strspn(text, " "));
    }
    memory_free(text);
    return text != NULL;
}

#define QUERY(hardware, name, value, error) \
    CL_CALL(error, clGetDeviceInfo, (hardware)->device, name, sizeof *(value), value, NULL)

static bool query_limits(Hardware *hardware, Error *error)
{
    cl_device_type type = 0;
    if (!QUERY(hardware, CL_DEVICE_TYPE, &type, error)) {
        return false;
    }
    /* A simulator claims every type, and must not be taken for a GPU. */
    type = hardware->is_oclgrind ? CL_DEVICE_TYPE_CPU : type;
    hardware->type = type & CL_DEVICE_TYPE_GPU   ? CLEAVE_DEVICE_GPU
                     : type & CL_DEVICE_TYPE_CPU ? CLEAVE_DEVICE_CPU
                                                 : CLEAVE_DEVICE_OTHER;
    return QUERY(hardware, CL_DEVICE_GLOBAL_MEM_SIZE, &hardware->memory, error) &&
           QUERY(hardware, CL_DEVICE_MAX_MEM_ALLOC_SIZE, &hardware->largest_allocation, error) &&
           QUERY(hardware, CL_DEVICE_LOCAL_MEM_SIZE, &hardware->local_memory, error) &&
           QUERY(hardware, CL_DEVICE_MAX_WORK_GROUP_SIZE, &hardware->largest_group, error) &&
           QUERY(hardware, CL_DEVICE_MAX_COMPUTE_UNITS, &hardware->compute_units, error) &&
           QUERY(hardware, CL_DEVICE_MAX_CLOCK_FREQUENCY, &hardware->megahertz, error) &&
           QUERY(hardware, CL_DEVICE_VENDOR_ID, &hardware->vendor, error) &&
           QUERY(hardware, CL_DEVICE_HOST_UNIFIED_MEMORY, &hardware->shares_host_memory, error);
}

/* What the kernels cannot do without. */
typedef struct Abilities {
    cl_bool available, compiler, little_endian;
    char profile[TEXT_SIZE], language[TEXT_SIZE];
    bool embedded_int64;
} Abilities;

static bool query_extensions(Hardware *hardware, Abilities *abilities, Error *error)
{
    char *extensions = query_text(hardware->device, CL_DEVICE_EXTENSIONS, error);
    if (!extensions) {
        return false;
    }
    const bool nvidia_driver = strstr(extensions, "cl_nv_device_attribute_query") != NULL;
    hardware->has_ptx = strstr(extensions, "cl_nv_compiler_options") != NULL;
    hardware->has_gcn_math = hardware->vendor == VENDOR_AMD && hardware->type == CLEAVE_DEVICE_GPU;
    hardware->has_int64_atomics = strstr(extensions, "cl_khr_int64_base_atomics") != NULL;
    abilities->embedded_int64 = strstr(extensions, "cles_khr_int64") != NULL;
    memory_free(extensions);

    cl_bool watchdog = hardware->type != CLEAVE_DEVICE_CPU;
    if (nvidia_driver && !QUERY(hardware, CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV, &watchdog, error)) {
        return false;
    }
    hardware->has_watchdog = watchdog;
    return true;
}

/* `text` is like "OpenCL 3.0 CUDA" or "OpenCL C 1.2". */
static bool is_at_least_1_2(const char *text)
{
    char *end = NULL;
    const int64_t major = strtoll(text + strcspn(text, "0123456789"), &end, 10);
    return major > 1 || (major == 1 && *end == '.' && strtoll(end + 1, NULL, 10) >= 2);
}

static bool check_abilities(Hardware *hardware, const Abilities *abilities)
{
    if (!is_at_least_1_2(hardware->version) || !is_at_least_1_2(abilities->language)) {
        return reject(hardware, "its driver is older than OpenCL 1.2",
                      "Use a newer driver. With Mesa, use rusticl in place of Clover.");
    }
    if (!abilities->available) {
        return reject(hardware, "its driver says that it is not available", free_device);
    }
    if (!abilities->compiler) {
        return reject(hardware, "its driver has no compiler", update_driver);
    }
    if (!abilities->little_endian) {
        return reject(hardware, "it is big-endian", "Use another device.");
    }
    if (strstr(abilities->profile, "EMBEDDED") && !abilities->embedded_int64) {
        return reject(hardware, "it has no 64-bit integers", update_driver);
    }
    if (!hardware->memory || !hardware->largest_allocation || !hardware->largest_group) {
        return reject(hardware, "its driver reports a limit of zero", update_driver);
    }
    return true;
}

static void describe_device(Hardware *hardware)
{
    cl_device_id device = hardware->device;
    Abilities abilities = {0};
    Error error;
    hardware->type = CLEAVE_DEVICE_OTHER;
    const bool answered =
        query_name(device, CL_DEVICE_NAME, hardware->name, &error) &&
        query_name(device, CL_DEVICE_VERSION, hardware->version, &error) &&
        query_name(device, CL_DRIVER_VERSION, hardware->driver, &error) &&
        query_name(device, CL_DEVICE_PROFILE, abilities.profile, &error) &&
        query_name(device, CL_DEVICE_OPENCL_C_VERSION, abilities.language, &error) &&
        query_limits(hardware, &error) && query_extensions(hardware, &abilities, &error) &&
        QUERY(hardware, CL_DEVICE_AVAILABLE, &abilities.available, &error) &&
        QUERY(hardware, CL_DEVICE_COMPILER_AVAILABLE, &abilities.compiler, &error) &&
        QUERY(hardware, CL_DEVICE_ENDIAN_LITTLE, &abilities.little_endian, &error);
    if (answered) {
        check_abilities(hardware, &abilities);
    } else {
        reject(hardware, error.message, update_driver);
    }
    hardware->compute_units = MAX(hardware->compute_units, 1);
    /* Some drivers allow a buffer that is larger than their memory. */
    hardware->largest_allocation = MIN(hardware->largest_allocation, hardware->memory);
}

/* Returns how many there are; with none, `platform` says why. */
static cl_uint list_devices(Hardware *platform, cl_device_id *devices)
{
    Error error;
    if (!CL_CALL(&error, clGetPlatformInfo, platform->platform, CL_PLATFORM_NAME, TEXT_SIZE - 1,
                 platform->platform_name, NULL)) {
        return reject(platform, error.message, update_driver);
    }
    platform->is_oclgrind = !strcmp(platform->platform_name, "Oclgrind");
    platform->is_mesa = strstr(platform->platform_name, "rusticl") != NULL;
    cl_uint count = 0;
    const cl_int code = opencl.clGetDeviceIDs(platform->platform, CL_DEVICE_TYPE_ALL,
                                              MAX_PLATFORM_DEVICES, devices, &count);
    if (code == CL_DEVICE_NOT_FOUND || (code == CL_SUCCESS && !count)) {
        return reject(platform, "the platform has no devices",
                      platform->is_mesa ? enable_rusticl : check_access);
    }
    if (!opencl_check(code, "clGetDeviceIDs", &error)) {
        return reject(platform, error.message, update_driver);
    }
    return MIN(count, MAX_PLATFORM_DEVICES);
}

/* Returns how many there are; with none, `loader` says why. */
static cl_uint list_platforms(Hardware *loader, cl_platform_id *platforms)
{
    Error error;
    if (!opencl_load(&error)) {
        return reject(loader, error.message, install_loader);
    }
    cl_uint count = 0;
    const cl_int code = opencl.clGetPlatformIDs(MAX_PLATFORMS, platforms, &count);
    if (code == CL_PLATFORM_NOT_FOUND_KHR || (code == CL_SUCCESS && !count)) {
        return reject(loader, "the OpenCL loader found no platform", install_driver);
    }
    if (!opencl_check(code, "clGetPlatformIDs", &error)) {
        return reject(loader, error.message, update_driver);
    }
    return MIN(count, MAX_PLATFORMS);
}

bool hardware_discover(HardwareArray *found, Error *error)
{
    Hardware loader = {.platform_name = "OpenCL"};
    cl_platform_id platforms[MAX_PLATFORMS];
    const cl_uint platform_count = list_platforms(&loader, platforms);
    bool ok = platform_count || ARRAY_PUSH(found, loader, error);
    unsigned number = 0;
    for (cl_uint p = 0; ok && p < platform_count; p++) {
        Hardware platform = {.platform = platforms[p], .advice = ""};
        cl_device_id devices[MAX_PLATFORM_DEVICES];
        const cl_uint device_count = list_devices(&platform, devices);
        ok = device_count || ARRAY_PUSH(found, platform, error);
        for (cl_uint d = 0; ok && d < device_count; d++) {
            Hardware hardware = platform;
            hardware.device = devices[d];
            snprintf(hardware.id, sizeof hardware.id, "opencl:%u", number++);
            describe_device(&hardware);
            ok = ARRAY_PUSH(found, hardware, error);
        }
    }
    return ok;
}

double hardware_speed(const Hardware *hardware)
{
    /* Vendors mean very different things by a compute unit. */
    const double lanes = hardware->type != CLEAVE_DEVICE_GPU ? 2
                         : hardware->vendor == VENDOR_NVIDIA ? 128
                         : hardware->vendor == VENDOR_AMD    ? 64
                         : hardware->vendor == VENDOR_INTEL  ? 8
                                                             : 16;
    const double cycles_a_path = hardware->type == CLEAVE_DEVICE_GPU ? 1e5 : 2e4;
    const double hertz = 1e6 * MAX(hardware->megahertz, 500);
    const double speed = hardware->compute_units * lanes * hertz / cycles_a_path;
    return hardware->shares_host_memory ? speed / 2 : speed;
}

static bool is_better(const Hardware *a, const Hardware *b)
{
    const bool a_is_gpu = a->type == CLEAVE_DEVICE_GPU;
    const bool b_is_gpu = b->type == CLEAVE_DEVICE_GPU;
    return a_is_gpu != b_is_gpu ? a_is_gpu : hardware_speed(a) > hardware_speed(b);
}

const Hardware *hardware_best(const HardwareArray *found, bool only_gpus)
{
    const Hardware *best = NULL;
    for (size_t i = 0; i < found->count; i++) {
        const Hardware *hardware = &found->items[i];
        if (!hardware->problem[0] && (!only_gpus || hardware->type == CLEAVE_DEVICE_GPU) &&
            (!best || is_better(hardware, best))) {
            best = hardware;
        }
    }
    return best;
}
