/* The calls that make the driver build a program, in whichever process makes them. */
#ifndef CLEAVE_DEVICE_OPENCL_BUILD_H
#define CLEAVE_DEVICE_OPENCL_BUILD_H

#include "device/opencl/discovery.h"

typedef struct BuildRequest {
    const char *source;
    const char *options;
} BuildRequest;

/* What a build leaves besides the program. Either may be empty. */
typedef struct BuildOutput {
    ByteArray log; /* A zero byte follows the last. */
    ByteArray binary;
} BuildOutput;

void build_output_release(BuildOutput *output);

typedef struct BuildTarget {
    const Hardware *hardware;
    cl_context context;
    const Log *log;
} BuildTarget;

/* These give a program for the caller to release, or NULL. Release `output` whatever the result. */
cl_program build_from_source(const BuildTarget *target, BuildRequest request, BuildOutput *output,
                             Error *error);
cl_program build_from_binary(const BuildTarget *target, const ByteArray *binary,
                             const char *options, Error *error);

#endif
