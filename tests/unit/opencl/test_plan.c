#include "device/opencl/upload.h"
#include "kernel/data/launch.h"
#include "support/test.h"

#define MB (1ULL << 20)
#define GB (1ULL << 30)

static const MemoryDemand large = {
    .scene_bytes = 500 * MB, .pixels = 1920 * 1080, .sums = 4, .paths = 16 << 20, .records = 14};

static uint64_t planned_bytes(const MemoryDemand *demand, const MemoryPlan *plan)
{
    return demand->scene_bytes + plan->film_bytes * (plan->pin_film ? 2 : 1) + plan->list_bytes +
           plan->state_bytes + plan->queue_bytes + 2 * sizeof(Counters);
}

TEST(a_large_device_gives_all_that_is_wanted)
{
    MemoryPlan plan;
    Error error;
    assert_ok(plan_memory(&large, (MemoryLimits){70 * GB, 19 * GB}, &plan, &error), &error);
    assert_int_equal(plan.tile_pixels, 1920 * 1080);
    assert_int_equal(plan.capacity, 16 << 20);
    assert_int_equal(plan.film_bytes, 1920 * 1080 * 32);
    assert_int_equal(plan.state_bytes, 14 * 256 * MB);
    assert_true(plan.pin_film);
}

TEST(a_small_film_leaves_its_half_to_the_pool)
{
    MemoryPlan plan;
    Error error;
    assert_ok(plan_memory(&large, (MemoryLimits){1524 * MB, GB}, &plan, &error), &error);
    assert_int_equal(plan.tile_pixels, 1920 * 1080);
    assert_in_range(plan.state_bytes + plan.queue_bytes, 900 * MB, GB);
}

static uint64_t random_size(uint64_t *seed, float most_bits)
{
    return (uint64_t)exp2f(random_next(seed) * most_bits);
}

TEST(no_plan_passes_a_limit)
{
    uint64_t seed = 1;
    int planned = 0;
    for (int i = 0; i < 20000; i++) {
        const MemoryDemand demand = {random_size(&seed, 45), random_size(&seed, 40),
                                     (uint32_t)random_size(&seed, 10), random_size(&seed, 40) - 1,
                                     (uint32_t)random_size(&seed, 6)};
        const MemoryLimits limits = {random_size(&seed, 63), random_size(&seed, 63)};
        MemoryPlan plan;
        if (!plan_memory(&demand, limits, &plan, NULL)) {
            continue;
        }
        planned++;
        assert_int_equal(planned_bytes(&demand, &plan), plan.bytes);
        assert_true(plan.bytes <= limits.total);
        assert_true(MAX(MAX(plan.film_bytes, plan.state_bytes), plan.queue_bytes) <=
                    limits.allocation);
        assert_in_range(plan.tile_pixels, 1, MIN(demand.pixels, INT32_MAX / demand.sums));
        assert_in_range(plan.capacity, demand.paths > 0, demand.paths);
        assert_true(plan.state_bytes / 16 <= UINT32_MAX);
    }
    assert_in_range(planned, 5000, 15000);
}

TEST(a_misfit_says_what_needs_how_much)
{
    MemoryPlan plan;
    Error error;
    assert_false(plan_memory(&large, (MemoryLimits){500 * MB + 1000, GB}, &plan, &error));
    assert_int_equal(error.status, CLEAVE_ERROR_MEMORY);
    assert_contains(error.message, "the scene needs 500.00 MB and the smallest film and path pool");

    SceneBuffers scene = {0};
    CompiledScene compiled = {.texels.count = 100 * MB, .bvh_nodes.count = MB};
    assert_false(scene_buffers_measure(&scene, &compiled, (MemoryLimits){256 * MB, GB}, &error));
    assert_contains(error.message, "(texels 400.00 MB, bvh_nodes 64.00 MB, ");
    assert_contains(error.message, "only 256.00 MB");
}

TEST(only_an_array_past_the_allocation_limit_turns_paging_on)
{
    SceneBuffers scene = {0};
    CompiledScene compiled = {.texels.count = 100 * MB};
    Error error;
    assert_true(scene_buffers_measure(&scene, &compiled, (MemoryLimits){GB, 400 * MB}, &error));
    assert_int_equal(scene.page_shift, 0);
    assert_true(scene_buffers_measure(&scene, &compiled, (MemoryLimits){GB, 399 * MB}, &error));
    assert_int_equal(scene.page_shift, 28);
    assert_false(scene_buffers_measure(&scene, &compiled, (MemoryLimits){GB, 63 * MB}, &error));
    assert_contains(error.message, "texels need 400.00 MB");
    assert_contains(error.message, "allows them only 256.00 MB");

    compiled.programs.count = 50 * MB;
    assert_false(scene_buffers_measure(&scene, &compiled, (MemoryLimits){GB, 128 * MB}, &error));
    assert_contains(error.message, "programs need 200.00 MB");
}

TEST(ten_million_instances_fit_under_an_allocation_limit_of_two_gigabytes)
{
    SceneBuffers scene = {0};
    const CompiledScene compiled = {.objects.count = 10000000};
    Error error;
    assert_ok(scene_buffers_measure(&scene, &compiled, (MemoryLimits){8 * GB, 2 * GB}, &error),
              &error);
    assert_int_equal(scene.page_shift, 31);
}

TEST(large_private_arrays_leave_less_for_buffers)
{
    Hardware gpu = {
        .type = CLEAVE_DEVICE_GPU, .vendor = VENDOR_AMD, .compute_units = 32, .memory = 4 * GB};
    const MemoryLimits usual = memory_limits(&gpu, 0);
    assert_int_equal(private_memory(&gpu, 16384), GB);
    assert_int_equal(leave_private_memory(&gpu, usual, 64 * MB).total, usual.total);
    assert_int_equal(leave_private_memory(&gpu, usual, GB).total, 3 * GB - 256 * MB);
    assert_int_equal(leave_private_memory(&gpu, usual, 7 * GB).total, 0);
    assert_int_equal(leave_private_memory(&gpu, memory_limits(&gpu, 2 * GB), GB).total, 2 * GB);
    gpu.type = CLEAVE_DEVICE_CPU;
    assert_int_equal(private_memory(&gpu, 16384), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_large_device_gives_all_that_is_wanted),
        cmocka_unit_test(a_small_film_leaves_its_half_to_the_pool),
        cmocka_unit_test(no_plan_passes_a_limit),
        cmocka_unit_test(a_misfit_says_what_needs_how_much),
        cmocka_unit_test(only_an_array_past_the_allocation_limit_turns_paging_on),
        cmocka_unit_test(ten_million_instances_fit_under_an_allocation_limit_of_two_gigabytes),
        cmocka_unit_test(large_private_arrays_leave_less_for_buffers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
