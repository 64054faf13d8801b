/* Pictures that other programs saved. Most hold a ramp from left to right in their first channel.
 */
#include "image/pattern.h"

#include <stdio.h>
#include <string.h>

static const char *path_of(const char *name)
{
    static char path[1024];
    snprintf(path, sizeof path, TESTS_DIR "/system/files/%s", name);
    return path;
}

TEST(each_kind_has_its_channels_and_values)
{
    static const struct {
        const char *name;
        int channels;
        double left, right;
    } files[] = {{"b44_float.exr", 4, 0, 1},
                 {"blender_dwaa_grey.exr", 1, 0.463, 0.463},
                 {"blender_dwaa_multilayer.exr", 4, 0.8, 0.8},
                 {"dwaa_R.exr", 1, 0, 1},
                 {"zip_RG.exr", 2, 0, 1},
                 {"lzw_double_1.tif", 1, 0, 1},
                 {"lzw_int16_1.tif", 1, 0, 1},
                 {"lzw_float_4.tif", 4, 0, 1},
                 {"orient3.tif", 3, 0, 1},
                 {"o.ppm", 3, 0, 1},
                 {"no_eoi.jpg", 3, 0, 1}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (!HAS_BRIDGES && (strstr(files[i].name, ".tif") || strstr(files[i].name, ".ppm"))) {
            continue;
        }
        Image image;
        Error error;
        assert_ok(image_read(&(ImageSource){.name = path_of(files[i].name)}, &image, &error),
                  &error);
        assert_int_equal(image.channels, files[i].channels);
        for (size_t y = 0; y < image.height; y++) {
            for (size_t x = 0; x < image.width; x++) {
                const double share = (double)x / (image.width - 1);
                assert_near(pattern_sample(&image, x, y, 0),
                            files[i].left + (files[i].right - files[i].left) * share,
                            image.type == SAMPLE_UINT8 ? 0.15 : 0.02);
            }
        }
        memory_free(image.pixels);
    }
}

TEST(a_compression_that_is_too_new_is_named_with_the_remedy)
{
    Image image;
    Error error;
    if (!image_read(&(ImageSource){.name = path_of("blender_htj2k.exr")}, &image, &error)) {
        assert_int_equal(error.status, CLEAVE_ERROR_UNSUPPORTED);
        assert_contains(error.message, "HTJ2K");
        assert_contains(error.message, "save it with ZIP");
    }
    memory_free(image.pixels);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_has_its_channels_and_values),
        cmocka_unit_test(a_compression_that_is_too_new_is_named_with_the_remedy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
