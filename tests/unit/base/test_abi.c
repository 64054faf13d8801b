/* Programs built against an earlier release keep working only while its structs keep their layout.
 * A new field goes at or past the recorded size, never into the padding at the end, where those
 * programs leave garbage. Record the new last field and size with it. */
#include "support/test.h"

#include <cleave/cleave.h>

#define RELEASED(X)                                 \
    X(cleave_link, user, 24, 32)                    \
    X(cleave_error, message, 4, 2048)               \
    X(cleave_device_info, advice, 104, 112)         \
    X(cleave_array, stride, 8, 16)                  \
    X(cleave_geometry, dicing_length, 248, 256)     \
    X(cleave_volume, velocity_delay, 40, 48)        \
    X(cleave_grid, transform, 80, 88)               \
    X(cleave_texture, type, 52, 56)                 \
    X(cleave_pass, values, 40, 48)                  \
    X(cleave_output_options, look, 64, 72)          \
    X(cleave_session_options, ocio_config, 72, 80)  \
    X(cleave_region, height, 12, 16)                \
    X(cleave_render_options, bake_margin, 112, 120) \
    X(cleave_progress, seconds_left, 40, 48)        \
    X(cleave_stats, uploaded_bytes, 160, 168)       \
    X(cleave_stage, paths, 48, 56)                  \
    X(cleave_load_options, height, 44, 48)          \
    X(cleave_scene_info, samples, 96, 104)          \
    X(cleave_viewpoint, height, 28, 32)

#define CHECK(type, last, offset, size)             \
    assert_int_equal(offsetof(type, last), offset); \
    assert_int_equal(sizeof(type), size);

TEST(released_structs_keep_their_layout)
{
    if (sizeof(void *) != sizeof(uint64_t)) {
        skip();
    }
    RELEASED(CHECK)
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(released_structs_keep_their_layout)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
