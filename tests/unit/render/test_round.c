/* The loops between rounds, on a film that is large enough to be cut into parts for threads. */
#include "kernel/film/pixel_order.h"
#include "render/round.h"
#include "support/test.h"

enum { WANTED = 9, LOWEST = 3, ADDED = 2 };

static uint32_t samples_at(size_t index, size_t first_lowest)
{
    const uint32_t mixed = (uint32_t)(index * 2654435761U) >> 28;
    return index >= first_lowest && mixed < 6 ? LOWEST : LOWEST + 2 + mixed % 6;
}

static void check_round(size_t first_lowest)
{
    const FilmFrame frame = {.region = {5, 3, 611, 403},
                             .layout = film_layout(0, 0, 0, CATCHER_NONE),
                             .noise_threshold = 1};
    Film film;
    assert_true(film_create(&film, &frame, 3, NULL));
    FilmProgress wanted = {.level = LOWEST, .next_level = LOWEST + 2};
    for (size_t i = 0; i < film_pixel_count(&film); i++) {
        film.samples[i] = samples_at(i, first_lowest);
        film.noise[i].squared_deviations = i % 7 ? 0 : -1;
        const bool is_unfinished = i % 7 && film.samples[i] < WANTED;
        wanted.at_level += is_unfinished && film.samples[i] == LOWEST;
        wanted.unfinished += is_unfinished;
        wanted.paths_left += is_unfinished ? WANTED - film.samples[i] : 0;
    }
    const FilmProgress found = film_progress(&film, WANTED);
    assert_memory_equal(&found, &wanted, sizeof found);

    Round round;
    assert_true(round_create(&round, &film, &found, ADDED, largest_tile(&film, 0, SIZE_MAX), NULL));
    RoundTile *tile = round.tiles.items;
    assert_int_equal(tile->batch.work.pixel_count, wanted.at_level);
    const uint32_t *listed = tile->pixels;
    for (uint32_t i = 0; i < film_pixel_count(&film); i++) {
        const uint32_t pixel = tile_pixel(frame.region, i);
        const size_t index = film_index(&film, pixel & 0xffff, pixel >> 16);
        if (index % 7 && film.samples[index] == LOWEST) {
            assert_int_equal(*listed++, pixel);
        }
    }
    batch_take(&tile->batch, 1e9, 1e9);
    round_count(&round, &film);
    for (size_t i = 0; i < film_pixel_count(&film); i++) {
        const uint32_t before = samples_at(i, first_lowest);
        assert_int_equal(film.samples[i], before + (i % 7 && before == LOWEST ? ADDED : 0));
    }
    round_release(&round);
    film_release(&film);
}

TEST(a_round_takes_the_pixels_with_the_fewest_samples_in_order)
{
    check_round(0);
    check_round(200000); /* The first parts have none of them. */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_round_takes_the_pixels_with_the_fewest_samples_in_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
