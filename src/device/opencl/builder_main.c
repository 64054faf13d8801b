/* The life of a builder process; builders.h gives the messages. */
#include "device/opencl/builders.h"
#include "device/opencl/context.h"

#include <math.h>
#include <string.h>

static const Hardware *find_greeted(const Process *parent, HardwareArray *found)
{
    const Hardware *greeted = NULL;
    ByteArray message = {0};
    if (process_receive(parent, &message, INFINITY) == MESSAGE_RECEIVED &&
        message.count == sizeof(BuilderGreeting) && hardware_discover(found, NULL)) {
        for (size_t i = 0; i < found->count; i++) {
            const BuilderGreeting own = builder_greeting(&found->items[i]);
            greeted = memcmp(&own, message.items, sizeof own) ? greeted : &found->items[i];
        }
    }
    ARRAY_FREE(&message);
    return greeted;
}

/* NVIDIA's and Mesa's binaries are compiled further as they load, unless the driver's own cache has
 * the result. Loading one here puts it there, and leaves a crash in that step here too. */
static void try_loading(const BuildTarget *target, ByteArray *binary, const char *options)
{
    cl_program program = binary->count ? build_from_binary(target, binary, options, NULL) : NULL;
    if (program) {
        CL_UNDO(NULL, clReleaseProgram, program);
    } else {
        ARRAY_FREE(binary);
    }
}

static bool answer(const Process *parent, const BuildTarget *target, BuildRequest request)
{
    BuildOutput output = {0};
    Error failure;
    cl_program program = build_from_source(target, request, &output, &failure);
    if (program) {
        CL_UNDO(NULL, clReleaseProgram, program);
        try_loading(target, &output.binary, request.options);
    }
    const bool ok = process_send(parent, failure.message, program ? 0 : strlen(failure.message)) &&
                    process_send(parent, output.log.items, output.log.count) &&
                    process_send(parent, output.binary.items, output.binary.count);
    build_output_release(&output);
    return ok;
}

static void serve(const Process *parent, const BuildTarget *target)
{
    ByteArray source = {0};
    ByteArray options = {0};
    bool goes_on = process_send(parent, NULL, 0);
    while (goes_on) {
        goes_on = process_receive(parent, &source, INFINITY) == MESSAGE_RECEIVED &&
                  process_receive(parent, &options, INFINITY) == MESSAGE_RECEIVED &&
                  answer(parent, target,
                         (BuildRequest){(const char *)source.items, (const char *)options.items});
    }
    ARRAY_FREE(&source);
    ARRAY_FREE(&options);
}

int cleave_builder_main(void)
{
    Process parent;
    HardwareArray found = {0};
    const Hardware *hardware =
        process_attach_parent(&parent) ? find_greeted(&parent, &found) : NULL;
    OpenclContext *context = hardware ? context_acquire(hardware, NULL) : NULL;
    const int status = context ? 0 : 1;
    if (context) {
        serve(&parent, &(BuildTarget){hardware, context_handle(context), NULL});
    }
    context_release(context, NULL);
    ARRAY_FREE(&found);
    return status;
}
