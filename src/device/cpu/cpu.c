/* The CPU as a device. Threads take runs of pixels, so no two add to the same sums. */
#include "base/environment.h"
#include "base/parallel.h"
#include "device/cpu/kernel.h"
#include "device/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

enum { PATHS_A_RUN = 128, QUERIES_A_RUN = 1024 };

/* A film of many passes is rendered in tiles, so that it is not held twice. */
enum { MAX_UNTILED_SUMS = 16, TILE_SUMS = 3 << 20 };

typedef struct CpuDevice {
    Device base;
    const CpuKernel *kernel;
    int threads;
    CpuTarget target;
    size_t film_sums;
    size_t blank_sums; /* All of those, or none while there is work to collect. */
    SharedWork shared;
    char *rooms; /* One a thread. */
    size_t room_bytes;
} CpuDevice;

typedef struct Queries {
    const CpuKernel *kernel;
    const CompiledScene *compiled;
    const ShaderQuery *queries;
    float *results;
} Queries;

static const CpuKernel *best_kernel(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
        __builtin_cpu_supports("bmi2") && !environment_text("CLEAVE_CPU_BASELINE")) {
        return &cpu_kernel_avx2;
    }
#endif
    return &cpu_kernel_baseline;
}

/* Denormal numbers are very slow on x86, and too small to matter. */
static void render_without_denormals(CpuDevice *cpu, void *room)
{
#ifdef __x86_64__
    const unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | 0x8040U);
    cpu->kernel->render(&cpu->target, &cpu->shared, room);
    _mm_setcsr(mode);
#else
    cpu->kernel->render(&cpu->target, &cpu->shared, room);
#endif
}

static void unload(CpuDevice *cpu)
{
    memory_free(cpu->target.film);
    memory_free(cpu->rooms);
    cpu->target = (CpuTarget){0};
    cpu->rooms = NULL;
}

/* Their size follows the scene's features, which an edit may change. */
static bool fit_rooms(CpuDevice *cpu, Error *error)
{
    const size_t bytes = cpu->kernel->room_bytes(cpu->target.compiled);
    if (!cpu->rooms || bytes != cpu->room_bytes) {
        memory_free(cpu->rooms);
        cpu->rooms = memory_new((size_t)cpu->threads, bytes, error);
        cpu->room_bytes = bytes;
    }
    return cpu->rooms != NULL;
}

static bool load(Device *device, const CompiledScene *compiled, Error *error)
{
    CpuDevice *cpu = (CpuDevice *)device;
    unload(cpu);
    cpu->target.compiled = compiled;
    const size_t sums = compiled->params.film.stride;
    device->max_tile_pixels = sums > MAX_UNTILED_SUMS ? TILE_SUMS / sums : SIZE_MAX;
    return fit_rooms(cpu, error);
}

/* The kernel reads the scene where it lies. */
static bool refresh(Device *device, const CompiledScene *compiled, Error *error)
{
    return ((CpuDevice *)device)->target.compiled == compiled ||
           FAIL(error, CLEAVE_ERROR_ARGUMENT, "the device has another scene");
}

static size_t row_sums(const CpuTarget *target)
{
    return (size_t)target->tile.width * target->compiled->params.film.stride;
}

static bool begin_tile(Device *device, Tile tile, const uint32_t *pixels, size_t pixel_count,
                       Error *error)
{
    (void)pixel_count;
    CpuDevice *cpu = (CpuDevice *)device;
    CpuTarget *target = &cpu->target;
    target->tile = tile;
    target->pixels = pixels;
    const size_t sums = row_sums(target) * tile.height;
    if (!target->film || sums > cpu->blank_sums) {
        memory_free(target->film);
        target->film = NEW(int64_t, sums, error);
        cpu->film_sums = cpu->blank_sums = sums;
    }
    if (!target->film) {
        device->max_tile_pixels = (size_t)tile.width * tile.height / 2;
    }
    return target->film != NULL;
}

static bool render_share(void *context, size_t thread, size_t end, Error *error)
{
    (void)end;
    (void)error;
    CpuDevice *cpu = context;
    render_without_denormals(cpu, cpu->rooms + thread * cpu->room_bytes);
    return true;
}

static bool submit(Device *device, Work work, Error *error)
{
    CpuDevice *cpu = (CpuDevice *)device;
    SharedWork *shared = &cpu->shared;
    cpu->blank_sums = 0;
    shared->work = work;
    shared->run = MAX(PATHS_A_RUN / MAX(work.sample_count, 1), 1);
    shared->taken = 0;
    const size_t threads = MIN((size_t)cpu->threads, work.pixel_count / shared->run + 1);
    return fit_rooms(cpu, error) &&
           parallel_for(cpu->threads, threads, 1, render_share, cpu, error);
}

static bool collect(Device *device, HostSums host, Error *error)
{
    (void)error;
    CpuDevice *cpu = (CpuDevice *)device;
    const CpuTarget *target = &cpu->target;
    const CompiledScene *compiled = target->compiled;
    film_sums_add(host, target->film, target->tile,
                  pixel_sums(&compiled->params.film, compiled->needs.features), cpu->threads);
    memset(target->film, 0, row_sums(target) * target->tile.height * sizeof *target->film);
    cpu->blank_sums = cpu->film_sums;
    return true;
}

/* A submit leaves no path in flight. */
static bool finish(Device *device, Error *error)
{
    (void)device;
    (void)error;
    return true;
}

static bool change_pixels(Device *device, const uint32_t *pixels, size_t pixel_count, bool empties,
                          Error *error)
{
    (void)error;
    CpuTarget *target = &((CpuDevice *)device)->target;
    const size_t sums = target->compiled->params.film.stride;
    target->pixels = pixels;
    for (size_t i = 0; empties && i < pixel_count; i++) {
        const size_t x = (pixels[i] & UINT16_MAX) - target->tile.x;
        const size_t y = (pixels[i] >> 16) - target->tile.y;
        memset(target->film + y * row_sums(target) + x * sums, 0, sums * sizeof *target->film);
    }
    return true;
}

static bool answer_queries(void *context, size_t begin, size_t end, Error *error)
{
    (void)error;
    const Queries *job = context;
    job->kernel->answer(job->compiled, job->queries + begin, end - begin, job->results + 3 * begin);
    return true;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the job writes `results`. */
static bool evaluate(Device *device, const CompiledScene *compiled, const ShaderQuery *queries,
                     size_t count, float *results, Error *error)
{
    CpuDevice *cpu = (CpuDevice *)device;
    unload(cpu);
    Queries job = {cpu->kernel, compiled, queries, results};
    return parallel_for(cpu->threads, count, QUERIES_A_RUN, answer_queries, &job, error);
}

static void destroy(Device *device)
{
    unload((CpuDevice *)device);
    memory_free(device);
}

Device *cpu_device_create(const DeviceOptions *options, Error *error)
{
    static const DeviceFunctions functions = {.load = load,
                                              .begin_tile = begin_tile,
                                              .submit = submit,
                                              .collect = collect,
                                              .evaluate = evaluate,
                                              .refresh = refresh,
                                              .finish = finish,
                                              .change_pixels = change_pixels,
                                              .destroy = destroy};
    CpuDevice *cpu = NEW(CpuDevice, 1, error);
    if (!cpu) {
        return NULL;
    }
    cpu->kernel = best_kernel();
    cpu->threads = options->threads > 0 ? options->threads : core_count();
    cpu->base.functions = &functions;
    cpu->base.paths_per_second = 3e5 * MIN(cpu->threads, core_count());
    cpu->base.memory_bytes = cpu->base.largest_buffer =
        options->memory_limit ? options->memory_limit : machine_memory_bytes() / 8 * 7;
    cpu->base.host_threads = cpu->threads;
    cpu->base.stats.kernel = "native";
    snprintf(cpu->base.stats.name, sizeof cpu->base.stats.name, "CPU");
    return &cpu->base;
}
