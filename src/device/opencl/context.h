/* One context for each device, shared with its built programs by all who have the device open.
 * Any thread may call these. */
#ifndef CLEAVE_DEVICE_OPENCL_CONTEXT_H
#define CLEAVE_DEVICE_OPENCL_CONTEXT_H

#include "device/opencl/cache.h"

typedef struct OpenclContext OpenclContext;

OpenclContext *context_acquire(const Hardware *hardware, Error *error);

/* `context` may be NULL. */
void context_release(OpenclContext *context, const Log *log);

cl_context context_handle(const OpenclContext *context);

/* A program for the caller to release, or NULL. */
cl_program context_find_program(OpenclContext *context, ProgramKey key, const Log *log);

/* The caller's reference stays its own. The program that was used longest ago makes room. */
void context_keep_program(OpenclContext *context, ProgramKey key, cl_program program,
                          const Log *log);

/* A program that could not be built is not tried again, since that may take minutes. */
void context_keep_failure(OpenclContext *context, ProgramKey key, const Error *failure);
bool context_recalls_failure(OpenclContext *context, ProgramKey key, Error *error);

#endif
