/* `cleave devices`: lists the devices, and why any is unusable. */
#include "cli/commands.h"
#include "cli/terminal.h"

#include <stdio.h>

enum { ID_WIDTH = 10 };

static void print_detail(const char *label, const char *text)
{
    if (*text) {
        printf("%*s %s: %s\n", ID_WIDTH, "", label, text);
    }
}

static void print_limits(const cleave_device_info *device)
{
    printf("%*s %s of memory, %u compute units", ID_WIDTH, "",
           format_bytes(device->memory_bytes).text, device->compute_units);
    if (device->largest_allocation_bytes) {
        printf("; at most %s a buffer, %s local, %u items a group",
               format_bytes(device->largest_allocation_bytes).text,
               format_bytes(device->local_memory_bytes).text, device->largest_work_group);
    }
    putchar('\n');
}

static void print_device(const cleave_device_info *device)
{
    const char *title = *device->name       ? device->name
                        : *device->platform ? device->platform
                                            : "OpenCL";
    printf("%-*s %s%s%s\n", ID_WIDTH, *device->id ? device->id : "-", title,
           device->type == CLEAVE_DEVICE_GPU ? " (GPU)" : "",
           device->is_default ? " (default)" : "");
    print_detail("platform", title == device->platform ? "" : device->platform);
    print_detail("version", device->version);
    print_detail("driver", device->driver);
    if (device->memory_bytes) {
        print_limits(device);
    }
    print_detail("unusable", device->problem);
    print_detail("what to do", device->advice);
}

int command_devices(Options *options)
{
    cleave_error error;
    cleave_device_list *list = cleave_device_list_create(&error);
    if (!list) {
        return report_failure(&error);
    }
    int status = EXIT_DONE;
    if (options->test) {
        status = test_devices(options, list);
    } else {
        for (size_t i = 0; i < cleave_device_list_count(list); i++) {
            print_device(cleave_device_list_get(list, i));
        }
    }
    cleave_device_list_destroy(list);
    return status;
}
