/* Finds OpenCL's devices, and what stands in the way of those that cannot be used. */
#ifndef CLEAVE_DEVICE_OPENCL_DISCOVERY_H
#define CLEAVE_DEVICE_OPENCL_DISCOVERY_H

#include "base/array.h"
#include "device/opencl/api.h"

#include <cleave/device.h>

enum { TEXT_SIZE = 256, DEVICE_ID_SIZE = 24 };
enum { VENDOR_AMD = 0x1002, VENDOR_NVIDIA = 0x10de, VENDOR_INTEL = 0x8086 };

/* A device, or with CLEAVE_DEVICE_NONE a loader or platform that offers none. */
typedef struct Hardware {
    cleave_device_type type;
    cl_platform_id platform;
    cl_device_id device;
    char id[DEVICE_ID_SIZE];
    char name[TEXT_SIZE], platform_name[TEXT_SIZE], version[TEXT_SIZE], driver[TEXT_SIZE];
    cl_ulong memory, largest_allocation, local_memory;
    size_t largest_group;
    cl_uint compute_units, megahertz, vendor;
    cl_bool shares_host_memory;
    bool has_ptx, has_gcn_math, has_int64_atomics;
    bool is_oclgrind, is_mesa;
    bool has_watchdog;           /* Or may have: only NVIDIA tells. */
    char problem[2 * TEXT_SIZE]; /* Empty if it is usable. */
    const char *advice;
} Hardware;

typedef ARRAY(Hardware) HardwareArray;

/* Appends at least one entry. Fails only when the host's memory runs out. */
bool hardware_discover(HardwareArray *found, Error *error);

/* A rough measure of speed, in paths a second, from what the driver reports. */
double hardware_speed(const Hardware *hardware);

/* The fastest usable GPU; without one, unless `only_gpus`, any usable device; else NULL. */
const Hardware *hardware_best(const HardwareArray *found, bool only_gpus);

#endif
