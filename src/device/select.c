/* Parses a list of device names, and opens the devices. */
#include "device/select.h"

#include "device/opencl/opencl.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_NAMES = 64, MAX_DIGITS = 6 };

/* What a name asks for: one of these, or the N of opencl:N. */
enum { NAME_CPU = -1, NAME_ANY_OPENCL = -2, NAME_DEFAULT = -3 };

typedef struct DeviceSelection {
    int64_t names[MAX_NAMES];
    size_t count;
} DeviceSelection;

static bool parse_name(const char *text, size_t length, int64_t *name)
{
    while (length && isspace((unsigned char)text[length - 1])) {
        length--;
    }
    const size_t prefix = strlen("opencl:");
    if (length == strlen("cpu") && !strncasecmp(text, "cpu", length)) {
        *name = NAME_CPU;
    } else if (length == strlen("opencl") && !strncasecmp(text, "opencl", length)) {
        *name = NAME_ANY_OPENCL;
    } else if (length > prefix && length <= prefix + MAX_DIGITS &&
               !strncasecmp(text, "opencl:", prefix) &&
               strspn(text + prefix, "0123456789") == length - prefix) {
        *name = strtoll(text + prefix, NULL, 10);
    } else {
        return false;
    }
    return true;
}

static bool parse_names(const char *text, DeviceSelection *selection, Error *error)
{
    do {
        text += strspn(text, " ");
        const size_t length = strcspn(text, ",");
        if (selection->count == MAX_NAMES) {
            return FAIL(error, CLEAVE_ERROR_ARGUMENT, "more than %d devices are named", MAX_NAMES);
        }
        if (!parse_name(text, length, &selection->names[selection->count++])) {
            return FAIL(error, CLEAVE_ERROR_ARGUMENT,
                        "\"%.*s\" is not a device: use cpu, opencl or opencl:N, with commas "
                        "between several",
                        (int)length, text);
        }
        text += length;
    } while (*text++);
    return true;
}

static bool parse_selection(const char *names, DeviceSelection *selection, Error *error)
{
    if (names) {
        return parse_names(names, selection, error);
    }
    names = environment_text("CLEAVE_DEVICE");
    if (!names) {
        *selection = (DeviceSelection){{NAME_DEFAULT}, 1};
    } else if (!parse_names(names, selection, error)) {
        error_prefix(error, "CLEAVE_DEVICE: ");
        return false;
    }
    return true;
}

static bool fail_unusable(const char *what, const Hardware *hardware, Error *error)
{
    return FAIL(error, CLEAVE_ERROR_DEVICE, "%s: %s: %s. %s", what,
                hardware->name[0] ? hardware->name : hardware->platform_name, hardware->problem,
                hardware->advice);
}

static bool find_numbered(const HardwareArray *found, int64_t number, const Hardware **chosen,
                          Error *error)
{
    char id[sizeof found->items->id];
    snprintf(id, sizeof id, "opencl:%" PRId64, number);
    size_t devices = 0;
    for (size_t i = 0; i < found->count; i++) {
        *chosen = &found->items[i];
        if (!strcmp((*chosen)->id, id)) {
            return !(*chosen)->problem[0] || fail_unusable(id, *chosen, error);
        }
        devices += (*chosen)->type != CLEAVE_DEVICE_NONE;
    }
    return devices ? FAIL(error, CLEAVE_ERROR_DEVICE,
                          "there is no device %s: the last is opencl:%zu (see `cleave devices`)",
                          id, devices - 1)
                   : fail_unusable(id, &found->items[0], error);
}

/* NULL in `chosen` is the CPU. OpenCL is searched, into `found`, only once a name needs it. */
static bool resolve(int64_t name, HardwareArray *found, const Hardware **chosen, Error *error)
{
    *chosen = NULL;
    if (name == NAME_CPU) {
        return true;
    }
    if (!found->count && !hardware_discover(found, error)) {
        return false;
    }
    if (name >= 0) {
        return find_numbered(found, name, chosen, error);
    }
    *chosen = hardware_best(found, name == NAME_DEFAULT);
    return *chosen || name == NAME_DEFAULT ||
           fail_unusable("no OpenCL device is usable", &found->items[0], error);
}

static bool open_one(const Hardware *hardware, const DeviceOptions *options, DeviceArray *devices,
                     Error *error)
{
    Device *device = hardware ? opencl_device_create(hardware, options, error)
                              : cpu_device_create(options, error);
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers. */
    if (device && !ARRAY_PUSH(devices, device, error)) {
        device->functions->destroy(device);
        return false;
    }
    return device != NULL;
}

bool devices_open(const char *names, const DeviceOptions *options, DeviceArray *devices,
                  Error *error)
{
    DeviceSelection selection = {0};
    HardwareArray found = {0};
    const Hardware *chosen[MAX_NAMES];
    bool ok = parse_selection(names, &selection, error);
    for (size_t i = 0; ok && i < selection.count; i++) {
        ok = resolve(selection.names[i], &found, &chosen[i], error);
        bool repeated = false;
        for (size_t earlier = 0; earlier < i; earlier++) {
            repeated |= chosen[earlier] == chosen[i];
        }
        ok = ok && (repeated || open_one(chosen[i], options, devices, error));
    }
    ARRAY_FREE(&found);
    if (!ok) {
        devices_close(devices);
    }
    return ok;
}

bool devices_are_unnamed(const char *names)
{
    return !names && !environment_text("CLEAVE_DEVICE");
}

void devices_close(DeviceArray *devices)
{
    for (size_t i = 0; i < devices->count; i++) {
        devices->items[i]->functions->destroy(devices->items[i]);
    }
    ARRAY_FREE(devices);
}
