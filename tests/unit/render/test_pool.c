#include "render/fake_device.h"
#include "support/test.h"

static Rig rig;

static void expect_whole_render(void)
{
    assert_ok(rig_run(&rig), &rig.error);
    assert_film_is_whole(&rig.render.film, rig.render.plan.samples);
    render_release(&rig.render);
}

/* Pieces so long that no stall of the machine can change their sizes. */
static void ignore_the_clock(void)
{
    rig.render.pool.submit_target_seconds = 1500;
    rig.fakes[0].device.paths_per_second = 1;
}

TEST(a_plain_render_collects_once)
{
    rig_create(&rig, 1, 256);
    ignore_the_clock();
    expect_whole_render();
    assert_int_equal(rig.fakes[0].collects, 1);
    assert_true(rig.fakes[0].calls < 20);
}

TEST(a_long_render_collects_before_sums_can_overflow)
{
    rig_create(&rig, 1, 2 * FILM_BATCH + 5);
    ignore_the_clock();
    rig.render.plan.frame.region = (Tile){20, 3, 5, 9};
    rig.render.plan.frame.first_sample = 77;
    expect_whole_render();
    assert_int_equal(rig.fakes[0].collects, 3);
}

TEST(tiles_and_devices_do_not_change_the_film)
{
    const uint32_t sides[] = {0, 1, 7, 16, 1000};
    const size_t limits[] = {SIZE_MAX, 3, 100, 500};
    for (size_t i = 0; i < COUNT_OF(sides) * COUNT_OF(limits); i++) {
        rig_create(&rig, 1 + i % 3, 21);
        rig.render.plan.tile_size = sides[i % COUNT_OF(sides)];
        rig.fakes[0].device.max_tile_pixels = limits[i / COUNT_OF(sides)];
        expect_whole_render();
        assert_int_equal(rig.warnings, 0);
    }
}

TEST(tiles_shrink_when_a_device_runs_out_of_memory)
{
    for (size_t devices = 1; devices <= 2; devices++) {
        rig_create(&rig, devices, 20);
        rig.fakes[0].true_limit = 90;
        rig.fakes[1].path_seconds = 1e-6;
        expect_whole_render();
        assert_int_equal(rig.warnings, 0);
    }
}

TEST(a_slow_device_gets_little_work)
{
    rig_create(&rig, 2, 128);
    rig.fakes[0].path_seconds = 1e-4;
    rig.fakes[1].path_seconds = 1e-6;
    expect_whole_render();
    assert_true(rig.fakes[0].paths > 0);
    assert_true(rig.fakes[0].paths * 4 < rig.fakes[1].paths);
}

TEST(the_others_redo_what_a_failed_device_lost)
{
    int failures = 0;
    for (int call = 1; call <= 40; call++) {
        rig_create(&rig, 3, 24);
        rig.render.plan.tile_size = call % 2 ? 0 : 20;
        rig.fakes[0].fail_at = (call + 1) / 2;
        rig.fakes[1].fail_at = call;
        rig.fakes[1].path_seconds = rig.fakes[2].path_seconds = 2e-7;
        expect_whole_render();
        assert_int_equal(rig.warnings, (rig.fakes[0].calls == rig.fakes[0].fail_at) +
                                           (rig.fakes[1].calls == rig.fakes[1].fail_at));
        failures += rig.warnings;
    }
    assert_true(failures >= 8);
}

TEST(the_last_failure_is_the_error_and_counts_stay_true)
{
    for (int call = 1; call <= 16; call++) {
        rig_create(&rig, 1, 24);
        rig.render.plan.tile_size = 16;
        rig.fakes[0].fail_at = call;
        assert_false(rig_run(&rig));
        assert_int_equal(rig.error.status, CLEAVE_ERROR_DEVICE);
        assert_contains(rig.error.message, "the fake has failed");
        assert_film_is_true(&rig.render.film);
        render_release(&rig.render);
    }
}

TEST(a_cancelled_picture_is_evenly_refined)
{
    rig_create(&rig, 1, 100000);
    ignore_the_clock();
    rig.fakes[0].cancel_at = 5;
    assert_false(rig_run(&rig));
    assert_int_equal(rig.error.status, CLEAVE_ERROR_CANCELLED);
    const uint32_t samples = rig.render.film.samples[0];
    assert_in_range(samples, 1, 100);
    assert_film_is_whole(&rig.render.film, samples);
    render_release(&rig.render);
}

TEST(a_time_limit_still_gives_every_pixel_a_sample)
{
    rig_create(&rig, 1, 1000);
    rig.render.plan.time_limit = 1e-9;
    rig.render.plan.tile_size = 8;
    assert_ok(rig_run(&rig), &rig.error);
    assert_film_is_whole(&rig.render.film, 1);
    render_release(&rig.render);
}

TEST(slow_calls_do_not_shrink_pieces_to_nothing)
{
    Throughput throughput = throughput_from_guess(1e6, 0.02);
    for (int piece = 0; piece < 50; piece++) {
        throughput_record_submit(&throughput, throughput.budget, throughput.budget / 1e6, 0.02);
        throughput.collect_seconds += 0.1;
    }
    assert_near(throughput.budget, 2e4, 1);
    for (int piece = 0; piece < 50; piece++) {
        throughput_record_submit(&throughput, throughput.budget, 0.1, 0.02);
    }
    assert_true(throughput.budget > 300);
}

static void *run_in_background(void *succeeded)
{
    *(bool *)succeeded = render_run(&rig.render, &(CompiledScene){0}, &rig.error);
    render_set_state(&rig.render, CLEAVE_STATE_ENDED);
    return NULL;
}

TEST(pictures_taken_on_the_way_do_not_change_the_film)
{
    rig_create(&rig, 2, 64);
    rig.fakes[0].path_seconds = rig.fakes[1].path_seconds = 1e-6;
    rig.render.pool.submit_target_seconds = 3e-4;
    rig.fakes[0].device.paths_per_second = rig.fakes[1].device.paths_per_second = 5e7;
    assert_ok(render_prepare(&rig.render, &rig.error), &rig.error);
    pthread_t thread;
    bool succeeded = false;
    assert_int_equal(pthread_create(&thread, NULL, run_in_background, &succeeded), 0);
    cleave_progress progress = {0};
    while (progress.state != CLEAVE_STATE_ENDED) {
        Picture *picture = render_picture(&rig.render, NULL);
        const float red = picture->layers.items[0].values[0];
        assert_true(red == 0 || fabsf(red - 0.5f) < 1e-4f);
        cleave_picture_destroy(picture);
        const double before = progress.fraction;
        progress = render_progress(&rig.render);
        assert_true(progress.fraction >= before);
    }
    pthread_join(thread, NULL);
    assert_true(succeeded);
    assert_int_equal(progress.samples_done, 64);
    assert_film_is_whole(&rig.render.film, 64);
    render_release(&rig.render);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plain_render_collects_once),
        cmocka_unit_test(a_long_render_collects_before_sums_can_overflow),
        cmocka_unit_test(tiles_and_devices_do_not_change_the_film),
        cmocka_unit_test(tiles_shrink_when_a_device_runs_out_of_memory),
        cmocka_unit_test(a_slow_device_gets_little_work),
        cmocka_unit_test(the_others_redo_what_a_failed_device_lost),
        cmocka_unit_test(the_last_failure_is_the_error_and_counts_stay_true),
        cmocka_unit_test(a_cancelled_picture_is_evenly_refined),
        cmocka_unit_test(a_time_limit_still_gives_every_pixel_a_sample),
        cmocka_unit_test(slow_calls_do_not_shrink_pieces_to_nothing),
        cmocka_unit_test(pictures_taken_on_the_way_do_not_change_the_film),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
