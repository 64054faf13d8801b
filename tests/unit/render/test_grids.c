/* Voxel grids through the public API: edits to them, clipping, and running out of memory. */
#include <cleave/cleave.h>

#include "base/memory.h"
#include "support/test.h"

#include <math.h>
#include <string.h>

enum { SIDE = 10, PIXELS = 8 };

static Error error;

static bool set_noise(cleave_scene *scene, cleave_item volume, const char *name, uint64_t seed)
{
    static const float place[12] = {0.2f, 0, 0, -1, 0, 0.2f, 0, -1, 0, 0, 0.2f, 3};
    float values[SIDE * SIDE * SIDE];
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        values[i] = random_next(&seed);
    }
    const cleave_grid grid = {.size = sizeof grid,
                              .values = values,
                              .resolution = {SIDE, SIDE, SIDE},
                              .transform = place};
    return cleave_set_grid(scene, volume, name, &grid, &error);
}

/* Three volumes in front of the camera; the last is from a file. */
static bool furnish(cleave_scene *scene, cleave_item volumes[3], cleave_item objects[3])
{
    static const float ahead[12] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1};
    bool ok = cleave_set(scene, CLEAVE_INTEGRATOR, "motion_blur", "true", &error) &&
              cleave_add_light(scene, "sun", NULL, &error);
    for (uint64_t i = 0; ok && i < 3; i++) {
        const bool is_file = i == 2 && HAS_BRIDGES;
        const cleave_volume volume = {.size = sizeof volume,
                                      .file = is_file ? TESTS_DIR "/system/files/slope.vdb" : NULL,
                                      .velocity_scale = 0.1f};
        volumes[i] = cleave_add_volume(scene, &volume, &error);
        objects[i] = volumes[i] ? cleave_add_object(scene, volumes[i], ahead, &error) : 0;
        ok = objects[i] && (is_file || (set_noise(scene, volumes[i], "density", i) &&
                                        set_noise(scene, volumes[i], "velocity_x", i)));
    }
    return ok;
}

static cleave_session *open_session(void)
{
    const cleave_session_options options = {.size = sizeof options, .devices = "cpu", .threads = 1};
    return cleave_session_create(&options, &error);
}

static bool render(cleave_session *session, cleave_scene *scene, float *pixels)
{
    const cleave_render_options options = {
        .size = sizeof options, .width = PIXELS, .height = PIXELS, .samples = 2};
    cleave_picture *picture = session && cleave_session_start(session, scene, &options, &error) &&
                                      cleave_session_finish(session, &error)
                                  ? cleave_session_picture(session, &error)
                                  : NULL;
    if (picture) {
        memcpy(pixels, cleave_picture_pass(picture, 0)->values,
               sizeof(float) * 4 * PIXELS * PIXELS);
    }
    cleave_picture_destroy(picture);
    return picture != NULL;
}

TEST(edited_grids_give_the_picture_of_a_fresh_session)
{
    cleave_scene *scene = cleave_scene_create(&error);
    cleave_session *session = open_session();
    cleave_item volumes[3] = {0};
    cleave_item objects[3] = {0};
    assert_ok(furnish(scene, volumes, objects), &error);
    float before[4 * PIXELS * PIXELS];
    assert_ok(render(session, scene, before), &error);
    for (int edit = 0; edit < 4; edit++) {
        assert_ok(edit < 2 ? set_noise(scene, volumes[edit], "density", 7)
                           : cleave_remove(scene, objects[edit - 1], &error),
                  &error);
        float kept[COUNT_OF(before)];
        float fresh[COUNT_OF(before)];
        cleave_session *other = open_session();
        assert_ok(render(session, scene, kept) && render(other, scene, fresh), &error);
        assert_memory_equal(kept, fresh, sizeof kept);
        assert_memory_not_equal(kept, before, sizeof kept);
        memcpy(before, kept, sizeof kept);
        cleave_session_destroy(other);
    }
    cleave_session_destroy(session);
    cleave_scene_destroy(scene);
}

/* Bit 0 for smoke at the picture's left, where the density is 2, and bit 1 for the right's 0.5. */
static int smoky_halves(float clipping)
{
    static const float place[12] = {1, 0, 0, -4.5f, 0, 1, 0, -4.5f, 0, 0, 1, 3};
    float values[SIDE * SIDE * SIDE];
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        values[i] = i % SIDE < SIDE / 2 - 1 ? 2 : 0.5f;
    }
    cleave_scene *scene = cleave_scene_create(&error);
    const cleave_volume volume = {.size = sizeof volume, .clipping = clipping};
    const cleave_grid grid = {.size = sizeof grid,
                              .values = values,
                              .resolution = {SIDE, SIDE, SIDE},
                              .transform = place};
    const cleave_item item = cleave_add_volume(scene, &volume, &error);
    cleave_session *session = open_session();
    float pixels[PIXELS][PIXELS][4] = {0};
    assert_ok(item && cleave_set_grid(scene, item, "density", &grid, &error) &&
                  cleave_add_object(scene, item, NULL, &error) &&
                  cleave_set(scene, CLEAVE_WORLD, "transparent", "true", &error) &&
                  render(session, scene, **pixels),
              &error);
    cleave_session_destroy(session);
    cleave_scene_destroy(scene);
    return (pixels[PIXELS / 2][0][3] > 0) | (pixels[PIXELS / 2][PIXELS - 1][3] > 0) << 1;
}

TEST(clipping_leaves_faint_voxels_out_of_the_box)
{
    assert_int_equal(smoky_halves(0), 3);
    assert_int_equal(smoky_halves(1), 1);
    assert_int_equal(smoky_halves(3), 0);
    cleave_scene *scene = cleave_scene_create(&error);
    const float bad[] = {-1, NAN, INFINITY};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        const cleave_volume volume = {.size = sizeof volume, .clipping = bad[i]};
        assert_false(cleave_add_volume(scene, &volume, &error));
        assert_non_null(strstr(error.message, "clipping"));
    }
    cleave_scene_destroy(scene);
}

TEST(running_out_of_memory_is_reported_and_leaks_nothing)
{
    const int64_t live = memory_live_blocks();
    bool has_failed = true;
    for (int successes = 0; has_failed; successes += 3) {
        cleave_scene *scene = cleave_scene_create(&error);
        cleave_session *session = open_session();
        cleave_item items[6];
        float pixels[4 * PIXELS * PIXELS];
        memory_fail_after(successes);
        const bool ok = furnish(scene, items, items + 3) && render(session, scene, pixels);
        has_failed = !memory_failure_pending();
        memory_fail_after(-1);
        assert_true(ok || (has_failed && error.status == CLEAVE_ERROR_MEMORY));
        cleave_session_destroy(session);
        cleave_scene_destroy(scene);
        assert_int_equal(memory_live_blocks(), live);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edited_grids_give_the_picture_of_a_fresh_session),
        cmocka_unit_test(clipping_leaves_faint_voxels_out_of_the_box),
        cmocka_unit_test(running_out_of_memory_is_reported_and_leaks_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
