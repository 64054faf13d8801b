/* PNG, JPEG and WebP, against each format's own encoder. */
#include "image/pattern.h"

#include <jpeglib.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <webp/encode.h>

TEST(written_pictures_come_back)
{
    const char *path = scratch_path("written.any");
    Error error;
    for (int channels = 1; channels <= 4; channels++) {
        for (SampleType type = SAMPLE_UINT8; type <= SAMPLE_UINT16; type++) {
            Image image = pattern_create(channels, type);
            assert_ok(image_write_png(path, &image, &error), &error);
            assert_holds_pattern(path, channels, type, 0);
            assert_int_equal(image_write_jpeg(path, &image, 98, &error), type == SAMPLE_UINT8);
            if (type == SAMPLE_UINT8) {
                assert_holds_pattern(path, channels < 3 ? 1 : 3, type, 0.015);
            }
            memory_free(image.pixels);
        }
    }
}

/* One interlaced row of the values 1 and 0. A palette's first entry is half transparent. */
static void check_png(int depth, int color_type, int channels, const uint8_t *expected)
{
    FILE *stream = stream_open(scratch_path("narrow.png"), OPEN_WRITE);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    png_set_IHDR(png, info, 2, 1, depth, color_type, PNG_INTERLACE_ADAM7, 0, 0);
    if (color_type == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, (png_color[]){{1, 2, 3}, {4, 5, 6}}, 2);
        png_set_tRNS(png, info, (png_byte[]){128}, 1, NULL);
    }
    png_set_rows(png, info, (png_bytep[]){(png_byte[]){1, 0}});
    png_write_png(png, info, PNG_TRANSFORM_PACKING, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(stream);
    ByteArray file = {0};
    assert_true(file_read(scratch_path("narrow.png"), &file, NULL));
    assert_decodes_to(file.items, file.count, 2, channels, expected, 2 * (size_t)channels);
    ARRAY_FREE(&file);
}

TEST(narrow_and_palette_pngs_become_eight_bits)
{
    for (int depth = 1; depth <= 8; depth *= 2) {
        check_png(depth, PNG_COLOR_TYPE_GRAY, 1, (uint8_t[]){255 / ((1 << depth) - 1), 0});
        check_png(depth, PNG_COLOR_TYPE_PALETTE, 4, (uint8_t[]){4, 5, 6, 255, 1, 2, 3, 128});
    }
}

TEST(progressive_and_inked_jpegs_are_rgb)
{
    static const J_COLOR_SPACE spaces[] = {JCS_CMYK, JCS_YCCK};
    const char *path = scratch_path("inked.jpg");
    Image image = pattern_create(4, SAMPLE_UINT8);
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT; i++) {
        ((uint8_t *)image.pixels)[4 * i + 3] = 255; /* No black ink. */
    }
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        struct jpeg_error_mgr manager;
        struct jpeg_compress_struct codec = {.err = jpeg_std_error(&manager)};
        FILE *stream = fopen(path, "wb");
        jpeg_create_compress(&codec);
        jpeg_stdio_dest(&codec, stream);
        codec.image_width = WIDTH;
        codec.image_height = HEIGHT;
        codec.input_components = 4;
        codec.in_color_space = JCS_CMYK;
        jpeg_set_defaults(&codec);
        jpeg_set_colorspace(&codec, spaces[i]);
        jpeg_set_quality(&codec, 98, TRUE);
        jpeg_simple_progression(&codec);
        jpeg_start_compress(&codec, TRUE);
        for (size_t y = 0; y < HEIGHT; y++) {
            jpeg_write_scanlines(&codec, (JSAMPROW[]){image_pixel(&image, 0, y)}, 1);
        }
        jpeg_finish_compress(&codec);
        jpeg_destroy_compress(&codec);
        fclose(stream);
        assert_holds_pattern(path, 3, SAMPLE_UINT8, 0.015);
    }
    memory_free(image.pixels);
}

TEST(lossless_and_lossy_webp_are_read)
{
    const char *path = scratch_path("picture.webp");
    for (int channels = 3; channels <= 4; channels++) {
        Image image = pattern_create(channels, SAMPLE_UINT8);
        uint8_t *bytes;
        const size_t size =
            channels == 3 ? WebPEncodeRGB(image.pixels, WIDTH, HEIGHT, 3 * WIDTH, 100, &bytes)
                          : WebPEncodeLosslessRGBA(image.pixels, WIDTH, HEIGHT, 4 * WIDTH, &bytes);
        assert_true(file_write(path, bytes, size, NULL));
        assert_holds_pattern(path, channels, SAMPLE_UINT8, channels == 3 ? 0.02 : 0);
        WebPFree(bytes);
        memory_free(image.pixels);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(written_pictures_come_back),
        cmocka_unit_test(narrow_and_palette_pngs_become_eight_bits),
        cmocka_unit_test(progressive_and_inked_jpegs_are_rgb),
        cmocka_unit_test(lossless_and_lossy_webp_are_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
