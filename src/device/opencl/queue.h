/* A device's command queue, which runs in order, and the buffers that it works on. */
#ifndef CLEAVE_DEVICE_OPENCL_QUEUE_H
#define CLEAVE_DEVICE_OPENCL_QUEUE_H

#include "device/opencl/context.h"

typedef struct CommandQueue {
    const Hardware *hardware;
    const Log *log;
    OpenclContext *context;
    cl_command_queue handle;
    uint64_t held_bytes, peak_bytes;
} CommandQueue;

/* A zeroed buffer is none, which a kernel sees as NULL. */
typedef struct DeviceBuffer {
    cl_mem handle;
    size_t bytes;
    void *mapped;
} DeviceBuffer;

/* Whatever a function here leaves half made is for the matching release or close to clean up. */
bool queue_open(CommandQueue *queue, const Hardware *hardware, bool timed, const Log *log,
                Error *error);
void queue_close(CommandQueue *queue);

/* Sleeps until an event has happened. A driver's own wait would spin a core. */
bool queue_wait(CommandQueue *queue, cl_event event, Error *error);

/* The same for everything queued so far. */
bool queue_finish(CommandQueue *queue, Error *error);

/* Waits, even after an error, until the device has no more use for any host memory. */
void queue_settle(CommandQueue *queue);

/* Sets `event`, which may already be, to NULL. */
void event_release(CommandQueue *queue, cl_event *event);

/* How long a finished command of a timed queue ran. */
bool event_seconds(cl_event event, double *seconds, Error *error);

/* Drivers allocate at first use, so this also queues one. No bytes make no buffer. */
bool buffer_create(CommandQueue *queue, DeviceBuffer *buffer, size_t bytes, Error *error);

/* A buffer that kernels only read. */
bool buffer_for_reading(CommandQueue *queue, DeviceBuffer *buffer, size_t bytes, Error *error);

/* Host memory, at `mapped`, that the device can copy to at full speed and without the host. */
bool buffer_pin(CommandQueue *queue, DeviceBuffer *buffer, size_t bytes, Error *error);

void buffer_release(CommandQueue *queue, DeviceBuffer *buffer);

/* Queues the zeroing of whole 32-bit words. */
bool buffer_zero(CommandQueue *queue, const DeviceBuffer *buffer, size_t offset, size_t bytes,
                 Error *error);

/* These copy the first `bytes`, and are done when they return. */
bool buffer_write(CommandQueue *queue, const DeviceBuffer *buffer, const void *data, size_t bytes,
                  Error *error);
bool buffer_copy(CommandQueue *queue, const DeviceBuffer *from, const DeviceBuffer *to,
                 size_t bytes, Error *error);
bool buffer_read(CommandQueue *queue, const DeviceBuffer *buffer, void *data, size_t bytes,
                 Error *error);

/* As buffer_write, but it leaves the bytes before `start` as they are. */
bool buffer_write_from(CommandQueue *queue, const DeviceBuffer *buffer, const void *data,
                       size_t start, size_t end, Error *error);

#endif
