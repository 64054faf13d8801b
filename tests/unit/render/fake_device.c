#include "render/fake_device.h"

#include "base/clock.h"
#include "kernel/film/pixel_order.h"
#include "support/test.h"

#include <string.h>

static int64_t sample_value(uint32_t x, uint32_t y, uint32_t sample)
{
    uint64_t bits = ((uint64_t)sample << 32 | y << 16 | x) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 29) * 0xbf58476d1ce4e5b9U;
    return x < FAKE_WIDTH / 3 ? (int64_t)FILM_ONE / 2 + (int64_t)(bits >> 56)
                              : (int64_t)(bits >> 40);
}

static bool count_call(FakeDevice *fake, Error *error)
{
    fake->calls++;
    if (fake->calls == fake->cancel_at) {
        fake->pool->is_cancelled = true;
    }
    return fake->calls != fake->fail_at || FAIL(error, CLEAVE_ERROR_DEVICE, "the fake has failed");
}

static bool load(Device *device, const CompiledScene *compiled, Error *error)
{
    (void)compiled;
    return count_call((FakeDevice *)device, error);
}

static void empty_film(FakeDevice *fake)
{
    memset(fake->sums, 0, sizeof fake->sums);
    memset(fake->samples, 0, sizeof fake->samples);
}

static bool begin_tile(Device *device, Tile tile, const uint32_t *pixels, size_t pixel_count,
                       Error *error)
{
    (void)pixel_count;
    FakeDevice *fake = (FakeDevice *)device;
    const size_t area = (size_t)tile.width * tile.height;
    if (area > device->max_tile_pixels) {
        return FAIL(error, CLEAVE_ERROR_DEVICE, "the tile is larger than was allowed");
    }
    if (fake->true_limit && area > fake->true_limit) {
        device->max_tile_pixels = area / 2;
        return FAIL_MEMORY(error);
    }
    fake->tile = tile;
    fake->pixels = pixels;
    empty_film(fake);
    return count_call(fake, error);
}

static bool submit(Device *device, Work work, Error *error)
{
    FakeDevice *fake = (FakeDevice *)device;
    const Tile tile = fake->tile;
    for (uint32_t i = work.first_pixel; i < work.first_pixel + work.pixel_count; i++) {
        const uint32_t pixel = fake->pixels ? fake->pixels[i] : tile_pixel(tile, i);
        const uint32_t x = pixel & 0xffff;
        const uint32_t y = pixel >> 16;
        const size_t index = (size_t)(y - tile.y) * tile.width + (x - tile.x);
        for (uint32_t k = 0; k < work.sample_count; k++) {
            fake->sums[index * FAKE_STRIDE] += sample_value(x, y, work.first_sample + k);
        }
        fake->samples[index] += work.sample_count;
        if (fake->samples[index] > FILM_BATCH) {
            return FAIL(error, CLEAVE_ERROR_DEVICE, "the film was collected too late");
        }
    }
    fake->paths += (uint64_t)work.pixel_count * work.sample_count;
    clock_sleep(fake->path_seconds * work.pixel_count * work.sample_count);
    return count_call(fake, error);
}

static bool collect(Device *device, HostSums host, Error *error)
{
    FakeDevice *fake = (FakeDevice *)device;
    if (!count_call(fake, error)) {
        return false;
    }
    const size_t row_sums = (size_t)fake->tile.width * FAKE_STRIDE;
    for (size_t i = 0; i < row_sums * fake->tile.height; i++) {
        host.sums[i / row_sums * host.row_pixels * FAKE_STRIDE + i % row_sums] += fake->sums[i];
    }
    empty_film(fake);
    fake->collects++;
    return true;
}

static void count_warning(void *user, cleave_log_level level, const char *message)
{
    (void)message;
    ((Rig *)user)->warnings += level == CLEAVE_LOG_WARNING;
}

void rig_create(Rig *rig, size_t devices, uint32_t samples)
{
    static const DeviceFunctions functions = {
        .load = load, .begin_tile = begin_tile, .submit = submit, .collect = collect};
    memset(rig, 0, sizeof *rig);
    rig->log = (Log){count_warning, rig, false};
    Device *list[COUNT_OF(rig->fakes)];
    for (size_t i = 0; i < devices; i++) {
        list[i] = &rig->fakes[i].device;
        *list[i] =
            (Device){.functions = &functions, .paths_per_second = 1e4, .max_tile_pixels = SIZE_MAX};
        rig->fakes[i].pool = &rig->render.pool;
    }
    const DeviceOptions options = {.threads = 1, .log = &rig->log};
    assert_ok(render_create(&rig->render, list, devices, &options, &rig->error), &rig->error);
    rig->render.plan = (RenderPlan){.frame = {.width = FAKE_WIDTH,
                                              .height = FAKE_HEIGHT,
                                              .region = {0, 0, FAKE_WIDTH, FAKE_HEIGHT},
                                              .layout = film_layout(0, 0, 0, CATCHER_NONE),
                                              .exposure = 1},
                                    .samples = samples,
                                    .checkpoint_seconds = 1e6};
}

bool rig_run(Rig *rig)
{
    static const CompiledScene empty;
    return render_prepare(&rig->render, &rig->error) &&
           render_run(&rig->render, &empty, &rig->error);
}

void assert_film_is_true(const Film *film)
{
    const Tile region = film->frame.region;
    for (uint32_t i = 0; i < film_pixel_count(film); i++) {
        int64_t sum = 0;
        for (uint32_t k = 0; k < film->samples[i]; k++) {
            sum += sample_value(region.x + i % region.width, region.y + i / region.width,
                                film->frame.first_sample + k);
        }
        assert_int_equal(film_sums(film, i)[0], sum);
    }
}

void assert_film_is_whole(const Film *film, uint32_t samples)
{
    const SampleCounts counts = film_sample_counts(film);
    assert_int_equal(counts.min, samples);
    assert_int_equal(counts.max, samples);
    assert_film_is_true(film);
}
