/* Checkpoints and adaptive sampling, which must survive each other. */
#include "base/file.h"
#include "render/fake_device.h"
#include "support/test.h"

#include <string.h>

static Rig rig, whole;

static void plan_checkpoint(uint32_t samples)
{
    rig_create(&rig, 1, samples);
    rig.render.plan.checkpoint = string_copy(scratch_path("film"), NULL);
}

static void plan_adaptive(Rig *planned)
{
    planned->render.plan.frame.noise_threshold = 0.008f;
    planned->render.plan.frame.min_samples = 16;
}

TEST(adaptive_sampling_stops_where_there_is_no_noise)
{
    rig_create(&rig, 1, 2000);
    plan_adaptive(&rig);
    assert_ok(rig_run(&rig), &rig.error);
    const Film *film = &rig.render.film;
    assert_film_is_true(film);
    assert_int_equal(film->samples[film_index(film, 3, 9)], 16);
    /* Uniform noise of mean 0.5 meets the threshold at (0.289 / 0.707 / 0.04)^2 = 104 samples. */
    double noisy = 0;
    for (uint32_t y = 0; y < FAKE_HEIGHT; y++) {
        noisy += film->samples[film_index(film, FAKE_WIDTH - 5, y)];
    }
    assert_in_range(noisy / FAKE_HEIGHT, 70, 200);
    render_release(&rig.render);
}

TEST(a_render_interrupted_again_and_again_ends_the_same)
{
    rig_create(&whole, 1, 150);
    plan_adaptive(&whole);
    assert_ok(rig_run(&whole), &whole.error);
    file_remove(scratch_path("film"));
    int runs = 0;
    for (bool finished = false; !finished; runs++) {
        plan_checkpoint(150);
        plan_adaptive(&rig);
        rig.render.plan.tile_size = runs % 2 ? 0 : 24;
        rig.fakes[0].cancel_at = 3 + runs % 5;
        finished = rig_run(&rig);
        assert_true(finished || rig.error.status == CLEAVE_ERROR_CANCELLED);
        assert_film_is_true(&rig.render.film);
        if (finished) {
            assert_memory_equal(rig.render.film.samples, whole.render.film.samples,
                                sizeof(uint32_t) * FAKE_WIDTH * FAKE_HEIGHT);
        }
        render_release(&rig.render);
    }
    assert_true(runs > 5);
    render_release(&whole.render);
}

static void make_checkpoint(void)
{
    file_remove(scratch_path("film"));
    plan_checkpoint(10);
    assert_ok(rig_run(&rig), &rig.error);
    render_release(&rig.render);
}

TEST(a_finished_render_can_be_given_more_samples)
{
    make_checkpoint();
    plan_checkpoint(25);
    assert_ok(rig_run(&rig), &rig.error);
    assert_film_is_whole(&rig.render.film, 25);
    assert_int_equal(rig.fakes[0].paths, 15 * FAKE_WIDTH * FAKE_HEIGHT);
    render_release(&rig.render);
}

static void expect_refusal(const char *reason)
{
    ByteArray before = {0};
    ByteArray after = {0};
    assert_true(file_read(scratch_path("film"), &before, NULL));
    assert_false(rig_run(&rig));
    assert_int_equal(rig.error.status, CLEAVE_ERROR_INPUT);
    assert_contains(rig.error.message, reason);
    assert_true(file_read(scratch_path("film"), &after, NULL));
    assert_int_equal(before.count, after.count);
    assert_true(memcmp(before.items, after.items, before.count) == 0);
    ARRAY_FREE(&before);
    ARRAY_FREE(&after);
    render_release(&rig.render);
}

TEST(another_renders_checkpoint_is_refused_and_left_alone)
{
    make_checkpoint();
    plan_checkpoint(20);
    rig.render.plan.frame.scene.hash = 1;
    expect_refusal("another scene");
    plan_checkpoint(20);
    rig.render.plan.frame.seed = 1;
    expect_refusal("another seed");
    plan_checkpoint(20);
    rig.render.plan.frame.first_sample = 1;
    expect_refusal("another sample offset");
    plan_checkpoint(20);
    rig.render.plan.frame.region.width--;
    expect_refusal("another region");
    plan_checkpoint(20);
    plan_adaptive(&rig);
    expect_refusal("another noise threshold");
}

TEST(a_damaged_checkpoint_is_refused_and_left_alone)
{
    make_checkpoint();
    ByteArray good = {0};
    assert_true(file_read(scratch_path("film"), &good, NULL));
    const struct {
        size_t flipped, size;
        const char *reason;
    } cases[] = {{0, good.count, "not a checkpoint"},
                 {8, good.count, "format version"},
                 {30, good.count, "damaged"},
                 {good.count / 2, good.count, "damaged"},
                 {good.count - 1, good.count, "damaged"},
                 {good.count, good.count + 1, "damaged"},
                 {good.count, good.count - 1, "damaged"},
                 {good.count, 0, "not a checkpoint"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        good.items[cases[i].flipped] ^= 4;
        assert_true(file_write(scratch_path("film"), good.items, cases[i].size, NULL));
        good.items[cases[i].flipped] ^= 4;
        plan_checkpoint(20);
        expect_refusal(cases[i].reason);
    }
    ARRAY_FREE(&good);
}

TEST(each_allocation_may_fail)
{
    const int64_t live = memory_live_blocks();
    bool has_failed = true;
    for (int64_t successes = 0; has_failed; successes++) {
        file_remove(scratch_path("film"));
        plan_checkpoint(40);
        plan_adaptive(&rig);
        memory_fail_after(successes);
        const bool rendered = rig_run(&rig);
        Picture *picture = rendered ? render_picture(&rig.render, &rig.error) : NULL;
        has_failed = !memory_failure_pending();
        memory_fail_after(-1);
        assert_true(picture || (has_failed && rig.error.status == CLEAVE_ERROR_MEMORY));
        cleave_picture_destroy(picture);
        render_release(&rig.render);
        assert_int_equal(memory_live_blocks(), live);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(adaptive_sampling_stops_where_there_is_no_noise),
        cmocka_unit_test(a_render_interrupted_again_and_again_ends_the_same),
        cmocka_unit_test(a_finished_render_can_be_given_more_samples),
        cmocka_unit_test(another_renders_checkpoint_is_refused_and_left_alone),
        cmocka_unit_test(a_damaged_checkpoint_is_refused_and_left_alone),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
