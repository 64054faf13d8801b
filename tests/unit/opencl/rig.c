#include "opencl/rig.h"

#include "base/environment.h"
#include "compile/compile.h"
#include "support/compiling.h"
#include "support/test.h"

#include <cleave/cleave.h>
#include <stdlib.h>

/* Drivers' compilers leak. What the library holds of a driver's is counted in faulty.c. */
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void)
{
    return "leak:libpocl\nleak:liboclgrind\nleak:libLLVM\nleak:libclang-cpp\nleak:libstdc++\n";
}

int rig_reset(void **state __attribute__((unused)))
{
    environment_set("POCL_WORK_GROUP_SPECIALIZATION",
                    "0"); /* Else PoCL compiles each kernel twice. */
    environment_set("CLEAVE_TUNING", NULL);
    environment_set("CLEAVE_PORTABLE", NULL);
    environment_set("CLEAVE_KERNEL_FEATURES", NULL);
    environment_set("CLEAVE_OPENCL_OPTIONS", NULL);
    environment_set("CLEAVE_DUMP_KERNELS", NULL);
    return !environment_set("CLEAVE_CACHE_DIR", scratch_path("cache"));
}

void rig_compile(uint32_t width, uint32_t height, CompiledScene *compiled)
{
    compile_file(ROOM_PATH, (CompileOptions){.width = width, .height = height}, compiled);
}

/* Two submits, so that paths of the first are in flight during the second. */
static bool render_tile(Device *device, Tile tile, uint32_t samples, int64_t *sums,
                        size_t row_pixels, Error *error)
{
    const DeviceFunctions *functions = device->functions;
    const uint32_t pixels = tile.width * tile.height;
    const uint32_t half = pixels / 2;
    return functions->begin_tile(device, tile, NULL, pixels, error) &&
           functions->submit(device, (Work){0, half, 0, samples}, error) &&
           functions->submit(device, (Work){half, pixels - half, 0, samples}, error) &&
           functions->collect(
               device, (HostSums){sums + (tile.y * row_pixels + tile.x) * 4, row_pixels, NULL},
               error);
}

static bool render_tiles(Device *device, uint32_t width, uint32_t height, uint32_t samples,
                         Outcome *outcome, Error *error)
{
    const uint32_t across = (uint32_t)MIN(width, device->max_tile_pixels);
    const uint32_t down = (uint32_t)MIN(height, device->max_tile_pixels / across);
    for (uint32_t y = 0; y < height; y += down) {
        for (uint32_t x = 0; x < width; x += across) {
            const Tile tile = {x, y, MIN(across, width - x), MIN(down, height - y)};
            if (!render_tile(device, tile, samples, outcome->sums.items, width, error)) {
                return false;
            }
            outcome->tiles++;
        }
    }
    return true;
}

bool rig_try(const char *device, DeviceOptions options, const CompiledScene *compiled,
             uint32_t samples, Outcome *outcome, Error *error)
{
    const CameraParams *camera = &compiled->params.camera;
    DeviceArray devices = {0};
    *outcome = (Outcome){0};
    if (!ARRAY_RESIZE(&outcome->sums, (size_t)camera->width * camera->height * 4, error) ||
        !devices_open(device, &options, &devices, error)) {
        return false;
    }
    Device *opened = devices.items[0];
    const bool ok = opened->functions->load(opened, compiled, error) &&
                    render_tiles(opened, camera->width, camera->height, samples, outcome, error);
    outcome->stats = opened->stats;
    devices_close(&devices);
    return ok;
}

Outcome rig_render(DeviceOptions options, const char *tuning, const CompiledScene *compiled,
                   uint32_t samples)
{
    Outcome outcome;
    Error error;
    environment_set("CLEAVE_TUNING", tuning);
    assert_ok(rig_try("opencl", options, compiled, samples, &outcome, &error), &error);
    return outcome;
}

void assert_same_sums(Outcome *outcome, const Outcome *expected)
{
    assert_int_equal(outcome->sums.count, expected->sums.count);
    int64_t light = 0;
    for (size_t i = 0; i < expected->sums.count; i++) {
        assert_int_equal(outcome->sums.items[i], expected->sums.items[i]);
        light += i % 4 < 3 ? expected->sums.items[i] : 0;
    }
    assert_true(light > 0);
    ARRAY_FREE(&outcome->sums);
}

void assert_nearly_same_sums(const Outcome *outcome, const Outcome *expected)
{
    size_t different = 0;
    for (size_t i = 0; i < expected->sums.count; i++) {
        const double sum = (double)expected->sums.items[i];
        different += fabs((double)outcome->sums.items[i] - sum) > 0.01 * sum + 1e-3 * FILM_ONE;
    }
    assert_in_range(different, 0, expected->sums.count / 50);
}
