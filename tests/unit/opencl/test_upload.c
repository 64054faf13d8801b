/* After any edit a device holds exactly the compiled scene, and has been sent little of it. */
#include "device/opencl/upload.h"
#include "opencl/faulty.h"
#include "opencl/rig.h"
#include "render/editing.h"
#include "support/compiling.h"
#include "support/test.h"

#include <string.h>

typedef struct Mirror {
    HardwareArray found;
    CommandQueue queue;
    SceneBuffers buffers;
    MemoryLimits limits;
    Editing editing;
    bool interactive;
    CompiledScene compiled;
} Mirror;

static Error error;

static void mirror_open(Mirror *mirror, bool interactive, uint64_t largest_buffer)
{
    *mirror = (Mirror){.limits = {UINT64_MAX, largest_buffer},
                       .editing = editing_begin(largest_buffer + interactive),
                       .interactive = interactive};
    faults_set((Faults){0});
    assert_ok(hardware_discover(&mirror->found, &error), &error);
    assert_ok(queue_open(&mirror->queue, hardware_best(&mirror->found, false), false, NULL, &error),
              &error);
}

static void mirror_close(Mirror *mirror)
{
    scene_buffers_release(&mirror->queue, &mirror->buffers);
    queue_close(&mirror->queue);
    ARRAY_FREE(&mirror->found);
    compiled_release(&mirror->compiled);
    cleave_scene_destroy(mirror->editing.scene);
    assert_int_equal(driver_holdings().objects, 0);
}

static void assert_holds(Mirror *mirror, size_t *next, bool paged, const void *items, size_t bytes)
{
    char *copy = NEW(char, bytes, &error);
    size_t done = 0;
    for (int page = 0; page < (paged && mirror->buffers.page_shift ? MAX_PAGES : 1); page++) {
        const DeviceBuffer *buffer = &mirror->buffers.buffers[(*next)++];
        assert_true(done + buffer->bytes <= bytes);
        assert_ok(!buffer->bytes ||
                      buffer_read(&mirror->queue, buffer, copy + done, buffer->bytes, &error),
                  &error);
        done += buffer->bytes;
    }
    assert_int_equal(done, bytes);
    assert_true(!bytes || !memcmp(copy, items, bytes));
    memory_free(copy);
}

static void compile(Mirror *mirror)
{
    const CompileOptions options = {.width = 16,
                                    .height = 16,
                                    .threads = 1,
                                    .bvh_per_shape = true,
                                    .interactive = mirror->interactive};
    compile_again(mirror->editing.scene, options, &mirror->compiled);
}

#define HOLDS(paged, type, name) \
    assert_holds(mirror, &next, paged, compiled->name.items, compiled->name.count * sizeof(type));
#define HOLDS_WHOLE(type, name) HOLDS(false, type, name)
#define HOLDS_PAGED(type, name) HOLDS(true, type, name)

/* Gives the bytes sent. */
static uint64_t upload(Mirror *mirror)
{
    const CompiledScene *compiled = &mirror->compiled;
    uint64_t sent = 0;
    compile(mirror);
    assert_ok(scene_buffers_measure(&mirror->buffers, compiled, mirror->limits, &error) &&
                  scene_buffers_upload(&mirror->queue, &mirror->buffers, compiled, mirror->limits,
                                       &sent, &error),
              &error);
    size_t next = 0;
    assert_holds(mirror, &next, false, &compiled->params, sizeof(Params));
    SCENE_ARRAYS(HOLDS_WHOLE, HOLDS_PAGED)
    assert_int_equal(mirror->queue.held_bytes, mirror->buffers.bytes);
    return sent;
}

TEST(the_buffers_follow_any_edits)
{
    for (int run = 0; run < 4; run++) {
        Mirror mirror;
        mirror_open(&mirror, run % 2, run / 2 ? 1 << 30 : 1 << 19);
        for (int step = 0; step < 50; step++) {
            edit_at_random(&mirror.editing);
            if (step % 8 > (step > 40 ? 6 : 1)) { /* A device may miss some compilations. */
                upload(&mirror);
            } else {
                compile(&mirror);
            }
        }
        mirror_close(&mirror);
    }
}

TEST(only_what_has_changed_is_sent)
{
    Mirror mirror;
    mirror_open(&mirror, true, 1 << 30);
    const CompiledScene *compiled = &mirror.compiled;
    const uint64_t first = upload(&mirror);
    assert_int_equal(first, mirror.buffers.bytes);
    assert_int_equal(upload(&mirror), sizeof(Params));
    edit_color(&mirror.editing);
    const uint64_t for_color = upload(&mirror);
    assert_int_equal(for_color, sizeof(Params) + compiled->programs.count * sizeof(uint));
    edit_move(&mirror.editing);
    const uint64_t sent = upload(&mirror);
    assert_in_range(sent, 1,
                    sizeof(Params) + compiled->objects.count * sizeof(ObjectData) +
                        compiled->cache.top.nodes.count * sizeof(BvhNode) +
                        compiled->cache.top.prims.count * sizeof(BvhPrimitive) +
                        compiled->world_map.count * sizeof(WorldCell) +
                        compiled->region_splits.count * sizeof(RegionSplit));
    mirror_close(&mirror);
}

TEST(a_scene_grows_where_there_is_no_room_for_a_copy)
{
    Mirror mirror;
    mirror_open(&mirror, true, 1 << 30);
    upload(&mirror);
    edit_replace(&mirror.editing);
    faults_set((Faults){.code = CL_MEM_OBJECT_ALLOCATION_FAILURE, .among = "CopyBuffer"});
    upload(&mirror);
    assert_non_null(driver_holdings().failed_call);

    edit_replace(&mirror.editing);
    compile(&mirror);
    assert_true(scene_buffers_measure(&mirror.buffers, &mirror.compiled, mirror.limits, &error));
    mirror.limits.total = mirror.buffers.bytes;
    faults_set((Faults){0});
    upload(&mirror);
    assert_true(driver_holdings().peak_bytes <= mirror.limits.total);
    mirror_close(&mirror);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_buffers_follow_any_edits, rig_reset),
        cmocka_unit_test_setup(only_what_has_changed_is_sent, rig_reset),
        cmocka_unit_test_setup(a_scene_grows_where_there_is_no_room_for_a_copy, rig_reset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
