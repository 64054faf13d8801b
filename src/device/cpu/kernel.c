/* The kernel's entry points on the CPU. The build compiles this once for each instruction set, with
 * CPU_KERNEL as the name to define. */
#include "device/cpu/kernel.h"

#include "base/clock.h"
#include "compiled/kernel_view.h"
#include "kernel/film/pixel_order.h"
#include "kernel/integrator/query.h"
#include "kernel/native/batch.h"

/* A batch mixes pixels, so one whose time is wanted has it to itself. */
static void add_pixel(const KernelScene *scene, PathBatch *batch, uint pixel, Work work)
{
    const bool is_timed = film_has(scene, PASS_RENDER_TIME);
    const double start = is_timed ? clock_seconds() : 0;
    for (uint sample = 0; sample < work.sample_count; sample++) {
        batch_add(scene, batch, pixel, work.first_sample + sample);
    }
    if (is_timed) {
        batch_finish(scene, batch);
        film_add(film_pass(scene, pixel, PASS_RENDER_TIME),
                 (float)(1e3 * (clock_seconds() - start)));
    }
}

static size_t room_bytes(const CompiledScene *compiled)
{
    const KernelScene scene = kernel_view(compiled);
    return batch_bytes(&scene);
}

static void render(const CpuTarget *target, SharedWork *shared, void *room)
{
    KernelScene scene = kernel_view(target->compiled);
    scene.film = target->film;
    scene.tile = target->tile;
    const Work work = shared->work;
    PathBatch *batch = room;
    batch_begin(batch);
    for (uint first = 0;
         (first = atomic_fetch_add(&shared->taken, shared->run)) < work.pixel_count;) {
        for (uint i = first; i < min(first + shared->run, work.pixel_count); i++) {
            const uint place = work.first_pixel + i;
            const uint pixel =
                target->pixels ? target->pixels[place] : tile_pixel(target->tile, place);
            add_pixel(&scene, batch, pixel, work);
        }
    }
    batch_finish(&scene, batch);
}

static void answer(const CompiledScene *compiled, const ShaderQuery *queries, size_t count,
                   float *results)
{
    Params params = compiled->params;
    params.features = compiled->needs.features;
    KernelScene scene = kernel_view(compiled);
    scene.params = &params;
    for (size_t i = 0; i < count; i++) {
        const float3 result = evaluate_query(&scene, queries[i]);
        results[3 * i] = result.x;
        results[3 * i + 1] = result.y;
        results[3 * i + 2] = result.z;
    }
}

const CpuKernel CPU_KERNEL = {room_bytes, render, answer};
