/* Does, before the first ray, everything that is slow or may run out of memory. */
#include "base/clock.h"
#include "device/opencl/state.h"

#include <string.h>

/* In interactive use, what an edit has removed stays, since it may well come back. */
static Requirements specialise(OpenclDevice *device, const Requirements *needs)
{
    Variant *variant = &device->variant;
    if (!device->options.interactive) {
        variant->needs = (Requirements){0};
    }
    requirements_add(&variant->needs, needs);
    const bool is_split =
        device->wants_split || (watchdog_needs_split_kernel(&device->hardware, &variant->needs) &&
                                !tuning_get(&device->tuning, NULL, "capacity", 0));
    device->method = is_split ? &split_scheduler : &mega_scheduler;
    return variant_needs(variant);
}

bool opencl_prepare(OpenclDevice *device, const CompiledScene *compiled, ProgramSet *set,
                    Error *error)
{
    if (!scene_buffers_measure(&device->scene, compiled, device->limits, error)) {
        return false;
    }
    specialise(device, &compiled->needs);
    Variant *variant = &device->variant;
    variant->page_shift = device->scene.page_shift;
    return programs_build(&device->queue, &device->builders, set, variant, &device->tuning,
                          &device->base.stats, error);
}

void opencl_build_early(OpenclDevice *device)
{
    specialise(device, &device->expected);
    const Scheduler scheduler = {.queue = &device->queue,
                                 .tuning = &device->tuning,
                                 .light_stages = variant_light_stages(&device->variant)};
    ProgramSet set = {0};
    device->method->list_programs(&scheduler, &device->expected, &set);
    programs_build(&device->queue, &device->builders, &set, &device->variant, &device->tuning,
                   &device->early, NULL);
    programs_release(&device->queue, &set);
}

bool opencl_upload(OpenclDevice *device, const CompiledScene *compiled, Error *error)
{
    return scene_buffers_upload(&device->queue, &device->scene, compiled, device->limits,
                                &device->base.stats.uploaded_bytes, error);
}

static void release_work_buffers(OpenclDevice *device)
{
    CommandQueue *queue = &device->queue;
    queue_settle(queue);
    for (size_t i = 0; i < BUFFER_COUNT; i++) {
        buffer_release(queue, &device->scheduler.buffers[i]);
    }
    buffer_release(queue, &device->scheduler.seen);
    if (!device->pinned_film.handle) {
        memory_free(device->film_copy);
    }
    buffer_release(queue, &device->pinned_film);
    device->film_copy = NULL;
}

static bool create_film_copy(OpenclDevice *device, const MemoryPlan *plan, Error *error)
{
    if (!plan->pin_film) {
        device->film_copy = memory_new(plan->film_bytes, 1, error);
    } else if (buffer_pin(&device->queue, &device->pinned_film, plan->film_bytes, error)) {
        device->film_copy = device->pinned_film.mapped;
    }
    return device->film_copy != NULL;
}

static bool create_work_buffers(OpenclDevice *device, const MemoryPlan *plan, Error *error)
{
    CommandQueue *queue = &device->queue;
    Scheduler *scheduler = &device->scheduler;
    const size_t sizes[BUFFER_COUNT] = {
        [BUFFER_FILM] = plan->film_bytes,     [BUFFER_PIXELS] = plan->list_bytes,
        [BUFFER_STATE] = plan->state_bytes,   [BUFFER_QUEUES] = plan->queue_bytes,
        [BUFFER_COUNTERS] = sizeof(Counters), [BUFFER_TILE_CACHE] = device->tile_cache_bytes};
    for (size_t i = 0; i < BUFFER_COUNT; i++) {
        if (!buffer_create(queue, &scheduler->buffers[i], sizes[i], error)) {
            return false;
        }
    }
    scheduler->largest_capacity = plan->capacity;
    return buffer_zero(queue, &scheduler->buffers[BUFFER_FILM], 0, plan->film_bytes, error) &&
           (!device->tile_cache_bytes || buffer_zero(queue, &scheduler->buffers[BUFFER_TILE_CACHE],
                                                     0, device->tile_table_bytes, error)) &&
           buffer_pin(queue, &scheduler->seen, sizeof(Counters), error) &&
           create_film_copy(device, plan, error) && queue_finish(queue, error);
}

static bool start_kernels(OpenclDevice *device, Error *error)
{
    Scheduler *scheduler = &device->scheduler;
    bool ok = true;
    for (size_t i = 0; ok && i < STAGE_COUNT; i++) {
        OpenclKernel *kernel = &scheduler->kernels[i];
        kernel->bound = 0;
        ok = !kernel->handle ||
             (kernel_bind(kernel, device->scene.buffers, device->scene.count, error) &&
              kernel_bind(kernel, scheduler->buffers, BUFFER_COUNT, error));
    }
    const double start = clock_seconds();
    ok = ok && device->method->start(scheduler, error) && queue_finish(&device->queue, error);
    device->base.stats.compile_seconds += clock_seconds() - start;
    return ok;
}

/* Other programs hold memory that the driver does not mention, so a plan may still fail. Each
 * failure halves what the film and the pool may take. */
static bool allocate_shrinking(OpenclDevice *device, const MemoryDemand *demand, MemoryPlan plan,
                               Error *error)
{
    Error failure;
    while (!create_work_buffers(device, &plan, &failure) || !start_kernels(device, &failure)) {
        release_work_buffers(device);
        const uint64_t tried = plan.bytes - demand->scene_bytes;
        const MemoryLimits lower = {demand->scene_bytes + tried / 2, device->limits.allocation};
        if (failure.status != CLEAVE_ERROR_MEMORY) {
            return FAIL(error, failure.status, "%s", failure.message);
        }
        if (!plan_memory(demand, lower, &plan, NULL)) {
            return FAIL(error, CLEAVE_ERROR_MEMORY,
                        "beside the scene's %.2f MB, there is no room for %.2f MB of film and "
                        "paths: %s",
                        megabytes(demand->scene_bytes), megabytes(tried), failure.message);
        }
        log_status(device->options.log, "%s is short of memory (%s); trying with %.1f MB",
                   device->hardware.name, failure.message, megabytes(plan.bytes));
    }
    device->base.max_tile_pixels = plan.tile_pixels;
    return true;
}

static bool plan_beside_kernels(const OpenclDevice *device, const MemoryDemand *demand,
                                MemoryPlan *plan, Error *error)
{
    uint64_t largest = 0;
    for (size_t i = 0; i < STAGE_COUNT; i++) {
        largest = MAX(largest, device->scheduler.kernels[i].private_bytes);
    }
    const uint64_t bytes = private_memory(&device->hardware, largest);
    const MemoryLimits limits = leave_private_memory(&device->hardware, device->limits, bytes);
    const bool ok = plan_memory(demand, limits, plan, error);
    if (!ok && limits.total < device->limits.total) {
        error_prefix(error, "the kernels' private memory takes %.2f MB: ", megabytes(bytes));
    }
    return ok;
}

bool opencl_load_scene(OpenclDevice *device, const CompiledScene *compiled, Error *error)
{
    Scheduler *scheduler = &device->scheduler;
    *scheduler = (Scheduler){.queue = &device->queue,
                             .tuning = &device->tuning,
                             .profile = device->options.profile ? &device->base.stats : NULL};
    ProgramSet set = {0};
    const Requirements needs = specialise(device, &compiled->needs);
    const bool is_split = device->method == &split_scheduler;
    device->base.stats.kernel = device->method->name;
    if (is_split && !device->wants_split &&
        !log_warning(device->options.log, error,
                     "%s may be reset if a launch is long, and the megakernel cannot stop "
                     "this scene's long paths; using the split kernel",
                     device->hardware.name)) {
        return false;
    }
    scheduler->path_limit = is_split ? watchdog_path_limit(&device->hardware, compiled)
                                     : watchdog_whole_path_limit(&device->hardware, compiled);
    scheduler->light_stages = variant_light_stages(&device->variant);
    device->method->list_programs(scheduler, &compiled->needs, &set);
    const bool built = opencl_prepare(device, compiled, &set, error) &&
                       device->method->create_kernels(scheduler, &compiled->needs, &set, error);
    programs_release(&device->queue, &set);
    if (!built) {
        return false;
    }

    const CameraParams *camera = &compiled->params.camera;
    const uint64_t pixels = (uint64_t)camera->width * camera->height;
    scheduler->node_records = (compiled->needs.node_values + 7) / 8 * 2;
    device->sums = pixel_sums(&compiled->params.film, compiled->needs.features);
    device->tile_cache_bytes = compiled->paged.cache_bytes;
    device->tile_table_bytes = compiled->paged.table_bytes;
    const MemoryDemand demand = {
        device->scene.bytes + device->tile_cache_bytes, pixels, device->sums.count,
        device->method->wanted_paths(scheduler, pixels),
        STATE_RECORDS(needs.features) + scheduler->node_records +
            (scheduler->kernels[STAGE_closures].handle ? SURFACE_RECORDS : 0)};
    MemoryPlan plan;
    device->loaded = plan_beside_kernels(device, &demand, &plan, error) &&
                     opencl_upload(device, compiled, error) &&
                     allocate_shrinking(device, &demand, plan, error) &&
                     (!device->tile_cache_bytes || opencl_prepare_emptying(device, error));
    return device->loaded;
}

void opencl_unload(OpenclDevice *device)
{
    CommandQueue *queue = &device->queue;
    release_work_buffers(device);
    event_release(queue, &device->scheduler.pending);
    for (size_t i = 0; i < STAGE_COUNT; i++) {
        kernel_release(queue, &device->scheduler.kernels[i]);
    }
    kernel_release(queue, &device->emptying);
    device->loaded = device->film_used = false;
    device->base.max_tile_pixels = 0;
}
