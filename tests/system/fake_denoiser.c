/* Stands in for Open Image Denoise, with a GPU. It prints each filter that it runs, which halves
 * its colour. The GPU fails in the function that FAKE_DENOISER_FAILS names. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TYPE_CPU = 1, TYPE_CUDA = 3 };

typedef struct FakeFilter {
    int *device;
    char settings[256];
    float *color, *output;
    size_t count;
} FakeFilter;

static _Thread_local bool has_failed;

static bool fails(const int *device, const char *function)
{
    const char *failing = getenv("FAKE_DENOISER_FAILS");
    has_failed |= *device == TYPE_CUDA && failing && !strcmp(failing, function);
    return has_failed;
}

static void note(FakeFilter *filter, const char *format, const char *name, int value)
{
    const size_t used = strlen(filter->settings);
    snprintf(filter->settings + used, sizeof filter->settings - used, format, name, value);
}

int *oidnNewDevice(int type)
{
    static int devices[] = {TYPE_CUDA, TYPE_CPU};
    return fails(&devices[type], "NewDevice") ? NULL : &devices[type];
}

int oidnGetDeviceInt(const int *device)
{
    return *device;
}

int oidnGetDeviceError(const int *device, const char **message)
{
    (void)device;
    const bool failed = has_failed;
    has_failed = false;
    *message = "the GPU is on fire";
    return failed;
}

void *oidnNewBuffer(const int *device, size_t bytes)
{
    return fails(device, "NewBuffer") ? NULL : calloc(bytes, 1);
}

void *oidnGetBufferData(void *buffer)
{
    return buffer;
}

FakeFilter *oidnNewFilter(int *device)
{
    FakeFilter *filter = calloc(1, sizeof *filter);
    filter->device = device;
    return filter;
}

void oidnSetFilterImage(FakeFilter *filter, const char *name, float *buffer, int format,
                        size_t width, size_t height)
{
    filter->count = width * height * (size_t)format;
    filter->color = strcmp(name, "color") ? filter->color : buffer;
    filter->output = strcmp(name, "output") ? filter->output : buffer;
    note(filter, " %s", name, 0);
}

void oidnSetFilterInt(FakeFilter *filter, const char *name, int value)
{
    note(filter, " %s=%d", name, value);
}

void oidnSetFilterBool(FakeFilter *filter, const char *name, bool value)
{
    note(filter, " %s=%d", name, value);
}

void oidnExecuteFilter(const FakeFilter *filter)
{
    for (size_t i = 0; filter->color && i < filter->count; i++) {
        filter->output[i] = filter->color[i] / 2;
    }
    if (!fails(filter->device, "ExecuteFilter")) {
        printf("%s%s\n", *filter->device == TYPE_CPU ? "cpu" : "gpu", filter->settings);
    }
}

#define RELEASE(name)       \
    void name(void *object) \
    {                       \
        free(object);       \
    }
#define IGNORE(name) \
    void name(void) {}

RELEASE(oidnReleaseBuffer)
RELEASE(oidnReleaseFilter)
IGNORE(oidnSetDeviceInt)
IGNORE(oidnSetDeviceBool)
IGNORE(oidnCommitDevice)
IGNORE(oidnReleaseDevice)
IGNORE(oidnCommitFilter)
