/* A session that is edited and started again keeps what it can, and shows no sign of it. */
#include "base/memory.h"
#include "render/editing.h"
#include "support/test.h"

#include <string.h>

typedef enum Mode { PLAIN, ANIMATION, INTERACTIVE, MODES } Mode;

static Error error;

static cleave_session *open_session(Mode mode)
{
    const cleave_session_options options = {.size = sizeof options,
                                            .devices = "cpu",
                                            .threads = 1,
                                            .animation = mode == ANIMATION,
                                            .interactive = mode == INTERACTIVE};
    cleave_session *session = cleave_session_create(&options, &error);
    assert_ok(session, &error);
    return session;
}

static cleave_stats render(cleave_session *session, const Editing *editing)
{
    cleave_stats stats = {.size = sizeof stats};
    assert_ok(cleave_session_start(session, editing->scene, &editing->options, &error) &&
                  cleave_session_finish(session, &error),
              &error);
    cleave_session_stats(session, &stats);
    return stats;
}

static bool is_as_fresh(cleave_session *session, Mode mode, const Editing *editing)
{
    cleave_session *fresh = open_session(mode);
    const cleave_stats stats[] = {render(session, editing), render(fresh, editing)};
    cleave_picture *pictures[] = {cleave_session_picture(session, &error),
                                  cleave_session_picture(fresh, &error)};
    bool same = stats[0].triangles == stats[1].triangles;
    for (int i = 0; i < 6; i++) {
        same &= stats[0].bounds[i / 3][i % 3] == stats[1].bounds[i / 3][i % 3];
    }
    for (size_t i = 0; cleave_picture_pass(pictures[1], i); i++) {
        const cleave_pass *pass = cleave_picture_pass(pictures[1], i);
        const size_t floats = (size_t)pass->width * pass->height * pass->channel_count;
        same &= !memcmp((const void *)cleave_picture_pass(pictures[0], i)->values,
                        (const void *)pass->values, floats * sizeof(float));
    }
    cleave_picture_destroy(pictures[0]);
    cleave_picture_destroy(pictures[1]);
    cleave_session_destroy(fresh);
    return same;
}

TEST(any_edits_give_the_picture_of_a_fresh_session)
{
    for (int seed = 0; seed < 3 * MODES; seed++) {
        const Mode mode = (Mode)(seed % MODES);
        Editing editing = editing_begin((uint64_t)seed);
        cleave_session *session = open_session(mode);
        for (int step = 0; step < 60; step++) {
            const char *first = step % 2 ? edit_at_random(&editing) : "nothing";
            const char *second = edit_at_random(&editing);
            if (!is_as_fresh(session, mode, &editing)) {
                fail_msg("seed %d, step %d: %s and %s", seed, step, first, second);
            }
        }
        cleave_session_destroy(session);
        cleave_scene_destroy(editing.scene);
    }
}

static void assert_work(cleave_stats stats, uint64_t shapes, uint64_t trees, uint64_t textures)
{
    assert_int_equal(stats.shapes_built, shapes);
    assert_int_equal(stats.trees_built, trees);
    assert_int_equal(stats.textures_read, textures);
}

static void count_work(Mode mode)
{
    void (*const shading[])(Editing *) = {edit_color,  edit_alpha, edit_emission,
                                          edit_light,  edit_world, edit_settings,
                                          edit_camera, edit_size,  edit_time};
    Editing editing = editing_begin(1);
    edit_strand(&editing); /* It is stretched, and so has a tree of its own in any mode. */
    cleave_session *session = open_session(mode);
    const uint64_t shapes = EDITED_MESHES + 1;
    const bool apart = mode != PLAIN;
    assert_work(render(session, &editing), shapes, apart ? shapes + 1 : 2, 2);
    for (size_t i = 0; i < 3 * COUNT_OF(shading); i++) {
        shading[i % COUNT_OF(shading)](&editing);
        assert_work(render(session, &editing), 0, 0, 0);
    }
    const cleave_item mesh = editing.meshes[0];
    assert_true(cleave_assign(editing.scene, mesh, editing.shaders[0].shader, &error));
    render(session, &editing);
    assert_true(cleave_assign(editing.scene, mesh, editing.shaders[1].shader, &error));
    assert_work(render(session, &editing), 0, 0, 0);
    edit_texture(&editing);
    assert_work(render(session, &editing), 0, 0, 1);
    edit_file(&editing);
    assert_work(render(session, &editing), 0, 0, 1);
    if (apart) {
        edit_move(&editing);
        assert_work(render(session, &editing), 0, 1, 0);
        edit_replace(&editing);
        assert_work(render(session, &editing), 1, 2, 0);
        edit_add(&editing);
        assert_work(render(session, &editing), 0, 1, 0);
        edit_remove(&editing);
        assert_work(render(session, &editing), 0, 1, 0);
    }
    cleave_session_destroy(session);
    cleave_scene_destroy(editing.scene);
}

TEST(an_edit_builds_only_what_it_changes)
{
    for (int i = 0; i < MODES; i++) {
        count_work((Mode)i);
    }
}

TEST(another_scene_finds_what_it_shares_and_a_slow_frame_gets_one_tree)
{
    cleave_session *session = open_session(ANIMATION);
    Editing editing = editing_begin(1);
    render(session, &editing);
    cleave_scene_destroy(editing.scene);
    editing = editing_begin(1);
    edit_move(&editing);
    assert_work(render(session, &editing), 0, 1, 1); /* The file has been written again. */
    editing.options.samples = 16;
    assert_work(render(session, &editing), EDITED_MESHES, 1, 0);
    cleave_session_destroy(session);
    cleave_scene_destroy(editing.scene);
}

TEST(each_allocation_of_a_second_start_may_fail)
{
    const int64_t live = memory_live_blocks();
    bool has_failed = true;
    for (int64_t successes = 0; has_failed; successes++) {
        Editing editing = editing_begin(1);
        cleave_session *session = open_session(ANIMATION);
        edit_strand(&editing);
        assert_ok(cleave_session_inspect(session, editing.scene, &editing.options, &error), &error);
        edit_replace(&editing);
        edit_texture(&editing);
        memory_fail_after(successes);
        const bool ok = cleave_session_inspect(session, editing.scene, &editing.options, &error);
        has_failed = !memory_failure_pending();
        memory_fail_after(-1);
        assert_ok(ok || (has_failed && error.status == CLEAVE_ERROR_MEMORY), &error);
        assert_true(successes % 16 || is_as_fresh(session, ANIMATION, &editing));
        cleave_session_destroy(session);
        cleave_scene_destroy(editing.scene);
        assert_int_equal(memory_live_blocks(), live);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_edits_give_the_picture_of_a_fresh_session),
        cmocka_unit_test(an_edit_builds_only_what_it_changes),
        cmocka_unit_test(another_scene_finds_what_it_shares_and_a_slow_frame_gets_one_tree),
        cmocka_unit_test(each_allocation_of_a_second_start_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
