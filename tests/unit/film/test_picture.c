#include "film/cryptomatte.h"
#include "film/partial.h"
#include "film/view_transform.h"
#include "support/test.h"

#include <string.h>

static float hash_as_float(const char *name)
{
    const uint32_t bits = cryptomatte_hash(name);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

TEST(cryptomatte_hashes_are_those_of_the_specification)
{
    assert_int_equal(cryptomatte_hash("bunny"), 0x13851a76);
    assert_int_equal(cryptomatte_hash("default"), 0x42c9679f);
    assert_near(hash_as_float("hello") / 6.07056271024e-17, 1, 1e-7);
    assert_near(hash_as_float("cube") / -4.08461912519e+15, 1, 1e-7);
    assert_near(hash_as_float("m\xc3\xa4"
                              "dchen") /
                    6.23612982116e+25,
                1, 1e-7);
    /* MurmurHash3 gives 0 here, whose exponent must be raised. */
    assert_int_equal(cryptomatte_hash(""), 0x00800000);
}

static Vec3 grey(float level)
{
    return (Vec3){level, level, level};
}

TEST(views_have_their_known_values)
{
    assert_near(view_transform_apply(CLEAVE_VIEW_STANDARD, grey(0.18f)).x, 0.46136, 1e-5);
    assert_near(view_transform_apply(CLEAVE_VIEW_STANDARD, grey(0.001f)).x, 0.01292, 1e-6);
    assert_near(view_transform_apply(CLEAVE_VIEW_AGX, grey(0.18f)).x, 0.46136, 1e-4);
    assert_near(view_transform_apply(CLEAVE_VIEW_AGX, grey(17)).x, 1, 1e-4);
    assert_true(view_transform_apply(CLEAVE_VIEW_AGX, (Vec3){1000, 0, 0}).z > 0.99f);
    /* Neutral gives a base colour back from under its 4% of reflection; 1 becomes 0.869091. */
    assert_near(view_transform_apply(CLEAVE_VIEW_NEUTRAL, (Vec3){0.22f, 0.5f, 0.1f}).x, 0.46136,
                1e-5);
    assert_near(view_transform_apply(CLEAVE_VIEW_NEUTRAL, grey(1)).x,
                view_transform_apply(CLEAVE_VIEW_STANDARD, grey(0.869091f)).x, 1e-5);
}

TEST(views_rise_steadily_from_black_and_survive_any_number)
{
    for (cleave_view view = CLEAVE_VIEW_STANDARD; view <= CLEAVE_VIEW_NEUTRAL; view++) {
        float before = 0;
        for (int step = -160; step < 160; step++) {
            const float shown = view_transform_apply(view, grey(exp2f((float)step / 8))).y;
            assert_true(shown >= before - 1e-6f && shown < before + 0.05f && shown <= 1);
            before = shown;
        }
        assert_near(view_transform_apply(view, (Vec3){NAN, -1, 0}).x, 0, 1e-6);
        assert_near(view_transform_apply(view, grey(INFINITY)).x, 1, 1e-4);
    }
}

enum { SIDE = 64, PIXELS = SIDE * SIDE };

/* Every pixel has the same sums of `samples` samples. */
static Picture *flat_picture(const float mean[4], uint32_t first, uint32_t samples)
{
    const FilmFrame frame = {.width = SIDE,
                             .height = SIDE,
                             .region = {0, 0, SIDE, SIDE},
                             .layout = film_layout(0, 0, 0, CATCHER_NONE),
                             .exposure = 2,
                             .first_sample = first};
    Film film;
    assert_true(film_create(&film, &frame, 1, NULL));
    for (size_t i = 0; i < PIXELS * 4; i++) {
        film.sums[i] = (int64_t)(mean[i % 4] * FILM_ONE) * samples;
        film.samples[i / 4] = samples;
    }
    Picture *picture = film_resolve(&film, &(PassMetadata){0}, 1, NULL);
    film_release(&film);
    return picture;
}

TEST(a_display_gets_straight_alpha)
{
    Picture *picture = flat_picture((float[]){0.0225f, 0, 4, 0.75f}, 0, 7);
    static uint8_t bytes[PIXELS * 4];
    assert_true(cleave_picture_display(picture, NULL, bytes, NULL));
    assert_memory_equal(bytes, ((uint8_t[]){118, 0, 255, 64}), 4);
    cleave_picture_destroy(picture);
}

TEST(dithering_keeps_the_mean_between_two_steps)
{
    Picture *picture = flat_picture((float[]){0.09f, 0, 0, 0}, 0, 1);
    static uint8_t bytes[PIXELS * 4];
    const cleave_output_options options = {.size = sizeof options, .dither = 1};
    assert_true(cleave_picture_display(picture, &options, bytes, NULL));
    double sum = 0;
    for (size_t i = 0; i < PIXELS; i++) {
        assert_in_range(bytes[i * 4], 116, 119);
        assert_int_equal(bytes[i * 4 + 1], 0);
        sum += bytes[i * 4];
    }
    assert_near(sum / PIXELS, 0.46136 * 255, 0.03);
    cleave_picture_destroy(picture);
}

static const char *write_part(const char *name, float red, uint32_t first, uint32_t samples)
{
    Picture *picture = flat_picture((float[]){red, 0, 0, 0}, first, samples);
    const char *path = scratch_path(name);
    assert_true(cleave_picture_write(picture, path, NULL, NULL));
    cleave_picture_destroy(picture);
    return path;
}

TEST(merging_weighs_by_samples_whichever_allocation_fails)
{
    const char *paths[] = {write_part("a.exr", 1, 4, 12), write_part("b.exr", 5, 0, 4)};
    const int64_t live = memory_live_blocks();
    bool has_failed = true;
    for (int64_t successes = 0; has_failed; successes++) {
        Error error = {0};
        memory_fail_after(successes);
        Picture *merged = cleave_picture_merge(paths, 2, &error);
        has_failed = !memory_failure_pending();
        memory_fail_after(-1);
        if (merged) {
            assert_near(cleave_picture_pass(merged, 0)->values[0], 4, 1e-6);
            assert_contains(picture_attribute(merged, PARTIAL_ATTRIBUTE), "samples 4+12 0+4");
        } else {
            assert_true(has_failed);
            assert_int_equal(error.status, CLEAVE_ERROR_MEMORY);
        }
        cleave_picture_destroy(merged);
        assert_int_equal(memory_live_blocks(), live);
    }
}

TEST(a_damaged_note_is_refused)
{
    const char *const attributes[] = {
        "",
        "version 1 scene",
        "version 1 scene 1f seed 0 region 0 0 64 64 samples",
        "version 1 scene 1f seed 0 region 0 0 64 64 samples 0+0",
        "version 1 scene 1f seed 0 region 0 0 64 64 samples 0+4 x",
        "version 1 scene 1f seed 0 region 0 0 64 64 samples 0+9999999999",
        "version 1 scene 1f seed 0 region 1 0 64 64 samples 0+4",
        "version 3 scene 1f seed 0 region 0 0 64 64 samples 0+4"};
    Picture *picture = flat_picture((float[]){0, 0, 0, 0}, 0, 1);
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        PartialRender part;
        Error error;
        assert_true(picture_set_attribute(picture, PARTIAL_ATTRIBUTE, attributes[i], NULL));
        assert_false(partial_read(&part, picture, &error));
        assert_int_equal(error.status, CLEAVE_ERROR_INPUT);
        ARRAY_FREE(&part.ranges);
    }
    cleave_picture_destroy(picture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cryptomatte_hashes_are_those_of_the_specification),
        cmocka_unit_test(views_have_their_known_values),
        cmocka_unit_test(views_rise_steadily_from_black_and_survive_any_number),
        cmocka_unit_test(a_display_gets_straight_alpha),
        cmocka_unit_test(dithering_keeps_the_mean_between_two_steps),
        cmocka_unit_test(merging_weighs_by_samples_whichever_allocation_fails),
        cmocka_unit_test(a_damaged_note_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
