/* Gets programs from those that the process has, from the disk, or from the driver's compiler. */
#ifndef CLEAVE_DEVICE_OPENCL_PROGRAM_H
#define CLEAVE_DEVICE_OPENCL_PROGRAM_H

#include "device/device.h"
#include "device/opencl/builders.h"
#include "device/opencl/queue.h"
#include "device/opencl/variant.h"

enum { MAX_PROGRAMS = 16 };

typedef struct OpenclProgram {
    const char *name; /* Its source is kernel/opencl/<name>.cl. */
    cl_program handle;
    bool compiled; /* From source, just now. */
} OpenclProgram;

typedef struct ProgramSet {
    OpenclProgram programs[MAX_PROGRAMS];
    size_t count;
} ProgramSet;

/* The program of that name, which is added if it is new. */
OpenclProgram *program_named(ProgramSet *set, const char *name);

/* Builds them side by side, counts them in `stats`, and leaves `builders` closed. Release the set
 * whatever the result. */
bool programs_build(CommandQueue *queue, BuilderPool *builders, ProgramSet *set,
                    const Variant *variant, const Tuning *tuning, DeviceStats *stats, Error *error);

/* Kernels made from them stay valid. */
void programs_release(CommandQueue *queue, ProgramSet *set);

#endif
