#include "image/pattern.h"

#include <ImfCRgbaFile.h>

/* Writes the pattern with OpenEXR's own encoder, in a window that does not start at zero. */
static const char *write_with_library(int compression, bool tiled, int channel_mask)
{
    enum { LEFT = -4, TOP = 6 };
    static ImfRgba canvas[(TOP + HEIGHT) * WIDTH];
    Image image = pattern_create(4, SAMPLE_FLOAT);
    ImfFloatToHalfArray(4 * WIDTH * HEIGHT, image.pixels, (ImfHalf *)&canvas[TOP * WIDTH + LEFT]);
    memory_free(image.pixels);
    const char *path = scratch_path("library.exr");
    file_remove(path); /* On Windows the library would leave a longer file's end. */
    ImfHeader *header = ImfNewHeader();
    ImfHeaderSetDataWindow(header, LEFT, TOP, LEFT + WIDTH - 1, TOP + HEIGHT - 1);
    ImfHeaderSetCompression(header, compression);
    if (tiled) {
        ImfTiledOutputFile *file =
            ImfOpenTiledOutputFile(path, header, channel_mask, 16, 16, IMF_ONE_LEVEL, 0);
        assert_true(ImfTiledOutputSetFrameBuffer(file, canvas, 1, WIDTH));
        assert_true(ImfTiledOutputWriteTiles(file, 0, WIDTH / 16, 0, HEIGHT / 16, 0, 0));
        ImfCloseTiledOutputFile(file);
    } else {
        ImfOutputFile *file = ImfOpenOutputFile(path, header, channel_mask);
        assert_true(ImfOutputSetFrameBuffer(file, canvas, 1, WIDTH));
        assert_true(ImfOutputWritePixels(file, HEIGHT));
        ImfCloseOutputFile(file);
    }
    ImfDeleteHeader(header);
    return path;
}

TEST(every_compression_is_read_from_scanlines_and_tiles)
{
    for (int compression = 0; compression <= IMF_DWAB_COMPRESSION; compression++) {
        const double tolerance = compression >= IMF_B44_COMPRESSION ? 0.06 : 0;
        for (int tiled = 0; tiled < 2; tiled++) {
            assert_holds_pattern(write_with_library(compression, tiled, IMF_WRITE_RGBA), 4,
                                 SAMPLE_HALF, tolerance);
        }
    }
}

static const char *write_named(const char *const *names, int count, bool half)
{
    static const ExrAttribute attributes[] = {{"a.rather.long.name.for.an.attribute", "64"},
                                              {"empty", ""}};
    Image image = pattern_create(count, SAMPLE_FLOAT);
    ExrChannel channels[8];
    for (int c = 0; c < count; c++) {
        channels[c] = (ExrChannel){names[c], (float *)image.pixels + c, count, half && c != 1};
    }
    const char *path = scratch_path("ours.exr");
    Error error;
    assert_ok(image_write_exr(path, &(ExrImage){WIDTH, HEIGHT, channels, count, attributes, 2, {0}},
                              &error),
              &error);
    memory_free(image.pixels);
    return path;
}

TEST(a_picture_is_found_among_the_channels)
{
    assert_holds_pattern(write_named((const char *[]){"R", "G", "B", "A"}, 4, true), 4,
                         SAMPLE_FLOAT, 0);
    assert_holds_pattern(write_named((const char *[]){"X", "Y", "Z"}, 3, false), 3, SAMPLE_FLOAT,
                         0);
    assert_holds_pattern(write_named((const char *[]){"Y", "A"}, 2, false), 2, SAMPLE_FLOAT, 0);
    assert_holds_pattern(write_named((const char *[]){"height"}, 1, false), 1, SAMPLE_FLOAT, 0);
    const char *const layers[] = {"L.Combined.R", "L.Combined.G", "L.Combined.B", "L.AO.R"};
    assert_holds_pattern(write_named(layers, 4, false), 3, SAMPLE_FLOAT, 0);
}

TEST(named_channels_and_texts_come_back)
{
    const char *path = write_named((const char *[]){"normal.X", "depth"}, 2, true);
    const int64_t before = memory_live_blocks();
    ExrImage picture;
    Error error;
    for (int64_t successes = 0;; successes++) {
        memory_fail_after(successes);
        if (image_read_exr_channels(path, &picture, &error)) {
            break;
        }
        assert_int_equal(error.status, CLEAVE_ERROR_MEMORY);
        assert_int_equal(memory_live_blocks(), before);
    }
    memory_fail_after(-1);
    assert_int_equal(picture.channel_count, 2);
    assert_string_equal(picture.channels[0].name, "depth");
    assert_true(!picture.channels[0].half && picture.channels[1].half);
    assert_near(picture.channels[0].values[WIDTH + 1], 50.0 / 64, 0);
    assert_near(picture.channels[1].values[WIDTH + 1], 15.0 / 64, 0);
    assert_int_equal(picture.attribute_count, 2);
    assert_string_equal(picture.attributes[0].text, "64");
    assert_string_equal(picture.attributes[1].text, "");
    exr_image_release(&picture);
    assert_int_equal(memory_live_blocks(), before);
    assert_false(image_read_exr_channels(scratch_file("text.exr", "hello"), &picture, &error));
    assert_contains(error.message, "text.exr: not an OpenEXR file");
}

TEST(a_bright_half_stays_finite_and_a_repeated_name_is_refused)
{
    const float bright = 1e9f;
    const ExrChannel channels[] = {{"Y", &bright, 1, true}, {"Y", &bright, 1, true}};
    const char *path = scratch_path("bright.exr");
    Error error;
    assert_ok(image_write_exr(path, &(ExrImage){1, 1, channels, 1, NULL, 0, {0}}, &error), &error);
    assert_false(image_write_exr(path, &(ExrImage){1, 1, channels, 2, NULL, 0, {0}}, &error));
    assert_contains(error.message, "used twice");
    Image image;
    assert_ok(image_read(&(ImageSource){.name = path}, &image, &error), &error);
    assert_near(pattern_sample(&image, 0, 0, 0), 65504, 0);
    memory_free(image.pixels);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_compression_is_read_from_scanlines_and_tiles),
        cmocka_unit_test(a_picture_is_found_among_the_channels),
        cmocka_unit_test(named_channels_and_texts_come_back),
        cmocka_unit_test(a_bright_half_stays_finite_and_a_repeated_name_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
