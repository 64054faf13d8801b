/* The command queue, waiting for events, and device buffers. */
#include "device/opencl/queue.h"

#include "base/clock.h"

/* A wait sleeps for a share of the time that it has already lasted, within these bounds. */
#define SLEEP_SHARE (1.0 / 16)
#define SHORTEST_SLEEP 10e-6
#define LONGEST_SLEEP 400e-6

bool queue_open(CommandQueue *queue, const Hardware *hardware, bool timed, const Log *log,
                Error *error)
{
    *queue = (CommandQueue){.hardware = hardware, .log = log};
    queue->context = context_acquire(hardware, error);
    if (!queue->context) {
        return false;
    }
    cl_int code = CL_SUCCESS;
    queue->handle = opencl.clCreateCommandQueue(context_handle(queue->context), hardware->device,
                                                timed ? CL_QUEUE_PROFILING_ENABLE : 0, &code);
    return opencl_check(code, "clCreateCommandQueue", error);
}

void queue_close(CommandQueue *queue)
{
    if (queue->handle) {
        queue_settle(queue);
        CL_UNDO(queue->log, clReleaseCommandQueue, queue->handle);
    }
    context_release(queue->context, queue->log);
    *queue = (CommandQueue){0};
}

bool queue_wait(CommandQueue *queue, cl_event event, Error *error)
{
    if (!CL_CALL(error, clFlush, queue->handle)) {
        return false;
    }
    const double start = clock_seconds();
    for (;;) {
        cl_int status = CL_QUEUED;
        if (!CL_CALL(error, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status,
                     &status, NULL)) {
            return false;
        }
        if (status <= CL_COMPLETE) {
            return opencl_check(status, "a queued command", error);
        }
        const double share = (clock_seconds() - start) * SLEEP_SHARE;
        clock_sleep(MIN(SHORTEST_SLEEP + share, LONGEST_SLEEP));
    }
}

bool queue_finish(CommandQueue *queue, Error *error)
{
    cl_event event = NULL;
    const bool ok = CL_CALL(error, clEnqueueMarkerWithWaitList, queue->handle, 0, NULL, &event) &&
                    queue_wait(queue, event, error);
    event_release(queue, &event);
    return ok;
}

void queue_settle(CommandQueue *queue)
{
    if (queue->handle) {
        CL_UNDO(queue->log, clFinish, queue->handle);
    }
}

void event_release(CommandQueue *queue, cl_event *event)
{
    if (*event) {
        CL_UNDO(queue->log, clReleaseEvent, *event);
        *event = NULL;
    }
}

bool event_seconds(cl_event event, double *seconds, Error *error)
{
    cl_ulong start = 0;
    cl_ulong end = 0;
    const bool ok = CL_CALL(error, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START,
                            sizeof start, &start, NULL) &&
                    CL_CALL(error, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END,
                            sizeof end, &end, NULL);
    *seconds = end > start ? (double)(end - start) * 1e-9 : 0;
    return ok;
}

static bool allocate(CommandQueue *queue, DeviceBuffer *buffer, cl_mem_flags flags, size_t bytes,
                     Error *error)
{
    cl_int code = CL_SUCCESS;
    cl_mem handle =
        opencl.clCreateBuffer(context_handle(queue->context), flags, bytes, NULL, &code);
    if (!opencl_check(code, "clCreateBuffer", error)) {
        return false;
    }
    *buffer = (DeviceBuffer){handle, bytes, NULL};
    queue->held_bytes += bytes;
    queue->peak_bytes = MAX(queue->peak_bytes, queue->held_bytes);
    return true;
}

bool buffer_create(CommandQueue *queue, DeviceBuffer *buffer, size_t bytes, Error *error)
{
    return !bytes || (allocate(queue, buffer, CL_MEM_READ_WRITE, bytes, error) &&
                      buffer_zero(queue, buffer, bytes - sizeof(cl_uint), sizeof(cl_uint), error));
}

bool buffer_for_reading(CommandQueue *queue, DeviceBuffer *buffer, size_t bytes, Error *error)
{
    return !bytes || allocate(queue, buffer, CL_MEM_READ_ONLY, bytes, error);
}

bool buffer_pin(CommandQueue *queue, DeviceBuffer *buffer, size_t bytes, Error *error)
{
    if (!allocate(queue, buffer, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, error)) {
        return false;
    }
    cl_int code = CL_SUCCESS;
    buffer->mapped =
        opencl.clEnqueueMapBuffer(queue->handle, buffer->handle, CL_TRUE,
                                  CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, NULL, NULL, &code);
    return opencl_check(code, "clEnqueueMapBuffer", error);
}

void buffer_release(CommandQueue *queue, DeviceBuffer *buffer)
{
    if (buffer->mapped) {
        CL_UNDO(queue->log, clEnqueueUnmapMemObject, queue->handle, buffer->handle, buffer->mapped,
                0, NULL, NULL);
        queue_settle(queue);
    }
    if (buffer->handle) {
        CL_UNDO(queue->log, clReleaseMemObject, buffer->handle);
        queue->held_bytes -= buffer->bytes;
    }
    *buffer = (DeviceBuffer){0};
}

bool buffer_zero(CommandQueue *queue, const DeviceBuffer *buffer, size_t offset, size_t bytes,
                 Error *error)
{
    static const cl_uint zero = 0;
    return !bytes || CL_CALL(error, clEnqueueFillBuffer, queue->handle, buffer->handle, &zero,
                             sizeof zero, offset, bytes, 0, NULL, NULL);
}

bool buffer_write_from(CommandQueue *queue, const DeviceBuffer *buffer, const void *data,
                       size_t start, size_t end, Error *error)
{
    return start == end ||
           CL_CALL(error, clEnqueueWriteBuffer, queue->handle, buffer->handle, CL_TRUE, start,
                   end - start, (const char *)data + start, 0, NULL, NULL);
}

bool buffer_write(CommandQueue *queue, const DeviceBuffer *buffer, const void *data, size_t bytes,
                  Error *error)
{
    return buffer_write_from(queue, buffer, data, 0, bytes, error);
}

bool buffer_copy(CommandQueue *queue, const DeviceBuffer *from, const DeviceBuffer *to,
                 size_t bytes, Error *error)
{
    return !bytes || (CL_CALL(error, clEnqueueCopyBuffer, queue->handle, from->handle, to->handle,
                              0, 0, bytes, 0, NULL, NULL) &&
                      queue_finish(queue, error));
}

bool buffer_read(CommandQueue *queue, const DeviceBuffer *buffer, void *data, size_t bytes,
                 Error *error)
{
    /* The copy blocks, and so may spin: sleep through whatever comes before it. */
    return queue_finish(queue, error) &&
           (!bytes || CL_CALL(error, clEnqueueReadBuffer, queue->handle, buffer->handle, CL_TRUE, 0,
                              bytes, data, 0, NULL, NULL));
}
