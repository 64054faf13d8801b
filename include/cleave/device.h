/* Devices: the CPU, and whatever OpenCL offers.
 *
 * A render names its devices with a string, in any letter case: "cpu", "opencl" (the best GPU,
 * else any OpenCL device), "opencl:N" (an `id` from the list below), or several with commas
 * between. NULL means the environment's CLEAVE_DEVICE, else the best GPU, else the CPU.
 * A GPU that was not named gives way to the CPU, with a warning, if its programs cannot be built.
 * Naming only "cpu" never loads an OpenCL driver. */
#ifndef CLEAVE_DEVICE_H
#define CLEAVE_DEVICE_H

#include <cleave/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How an OpenCL device traces paths. The picture is the same. */
typedef enum cleave_kernel {
    CLEAVE_KERNEL_AUTOMATIC = 0,
    CLEAVE_KERNEL_SPLIT = 1, /* A small kernel for each stage, joined by queues. */
    CLEAVE_KERNEL_MEGA = 2   /* One kernel follows a path to its end. */
} cleave_kernel;

/* How the split kernel stores its paths. The picture is the same, bit for bit. */
typedef enum cleave_layout {
    CLEAVE_LAYOUT_AUTOMATIC = 0,
    CLEAVE_LAYOUT_SOA = 1, /* Each kind of record together. */
    CLEAVE_LAYOUT_AOS = 2  /* Each path's records together. */
} cleave_layout;

typedef enum cleave_device_type {
    CLEAVE_DEVICE_NONE = 0, /* Not a device: a loader or platform that offers none. */
    CLEAVE_DEVICE_CPU = 1,
    CLEAVE_DEVICE_GPU = 2,
    CLEAVE_DEVICE_OTHER = 3
} cleave_device_type;

/* Owned by its list. Strings are never NULL; what does not apply is empty or 0. */
typedef struct cleave_device_info {
    size_t size;
    cleave_device_type type;
    const char *id; /* "cpu" or "opencl:N". */
    const char *name;
    const char *platform;
    const char *version; /* Of OpenCL, in the driver's words. */
    const char *driver;
    uint64_t memory_bytes;
    uint64_t largest_allocation_bytes;
    uint64_t local_memory_bytes;
    uint32_t compute_units;
    uint32_t largest_work_group;
    bool is_default; /* The one that renders when nothing names a device. */
    bool usable;
    const char *problem; /* Why it is not usable. */
    const char *advice;  /* What the user can do about that. */
} cleave_device_info;

typedef struct cleave_device_list cleave_device_list;

/* Lists the CPU, then every OpenCL device, usable or not. A missing loader, and each platform that
 * fails or has no device, is an entry too, so this fails only when memory runs out. */
CLEAVE_API cleave_device_list *cleave_device_list_create(cleave_error *error);
CLEAVE_API void cleave_device_list_destroy(cleave_device_list *list);

CLEAVE_API size_t cleave_device_list_count(const cleave_device_list *list);

/* NULL past the end. */
CLEAVE_API const cleave_device_info *cleave_device_list_get(const cleave_device_list *list,
                                                            size_t index);

/* OpenCL programs are built in helper processes: side by side, and where a driver that crashes or
 * hangs can be survived. The library runs the `cleave` that was installed with it, or the program
 * that CLEAVE_BUILDER names, with this one argument. That program's main must then return
 * cleave_builder_main(). Without such a program, the library builds in its own process. */
#define CLEAVE_BUILDER_ARGUMENT "--build-programs"
CLEAVE_API int cleave_builder_main(void);

#ifdef __cplusplus
}
#endif

#endif
