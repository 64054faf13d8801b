#include "image/pattern.h"

#include <half.h>

Image pattern_create(int channels, SampleType type)
{
    Image image;
    Error error;
    assert_ok(image_prepare(&image, DECODE_NEW, WIDTH, HEIGHT, channels, type, &error), &error);
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT * channels; i++) {
        const size_t x = i / channels % WIDTH, y = i / channels / WIDTH;
        const size_t level = 10 + 2 * x + 3 * y + 35 * (i % channels);
        if (type == SAMPLE_UINT8) {
            ((uint8_t *)image.pixels)[i] = (uint8_t)level;
        } else if (type == SAMPLE_UINT16) {
            ((uint16_t *)image.pixels)[i] = (uint16_t)(256 * level + x);
        } else if (type == SAMPLE_HALF) {
            ((uint16_t *)image.pixels)[i] = imath_float_to_half((float)level / 64);
        } else {
            ((float *)image.pixels)[i] = (float)level / 64;
        }
    }
    return image;
}

double pattern_sample(const Image *image, size_t x, size_t y, int channel)
{
    const void *pixel = image_pixel(image, x, y);
    return image->type == SAMPLE_UINT8    ? ((const uint8_t *)pixel)[channel] / 255.0
           : image->type == SAMPLE_UINT16 ? ((const uint16_t *)pixel)[channel] / 65535.0
           : image->type == SAMPLE_HALF   ? imath_half_to_float(((const uint16_t *)pixel)[channel])
                                          : ((const float *)pixel)[channel];
}

static void assert_fails_cleanly(const ByteArray *file)
{
    const int64_t before = memory_live_blocks();
    bool decoded = false;
    for (int64_t successes = 0; !decoded; successes++) {
        Image image;
        Error error;
        memory_fail_after(successes);
        decoded = image_read(&(ImageSource){"name", file->items, file->count}, &image, &error);
        assert_true(decoded ? memory_failure_pending() : error.status == CLEAVE_ERROR_MEMORY);
        memory_fail_after(-1);
        memory_free(image.pixels);
        assert_int_equal(memory_live_blocks(), before);
    }
    for (size_t eighths = 0; eighths < 7; eighths++) {
        assert_refused(file->items, file->count * eighths / 8, "");
    }
}

static void assert_fills_padded_rows(const char *path, const Image *expected)
{
    const ImageSource source = {.name = path};
    Image target;
    Error error;
    assert_ok(image_read_header(&source, &target, &error), &error);
    assert_null(target.pixels);
    target.row_padding = 8;
    target.pixels = memory_new(target.height, image_row_bytes(&target), NULL);
    assert_ok(image_read_into(&source, &target, &error), &error);
    for (size_t y = 0; y < HEIGHT; y++) {
        assert_memory_equal(image_pixel(&target, 0, y), image_pixel(expected, 0, y),
                            image_row_bytes(expected));
    }
    target.width--;
    assert_false(image_read_into(&source, &target, &error));
    memory_free(target.pixels);
}

void assert_holds_pattern(const char *path, int channels, SampleType type, double tolerance)
{
    Image expected = pattern_create(channels, type), image;
    Error error;
    assert_ok(image_read(&(ImageSource){.name = path}, &image, &error), &error);
    assert_int_equal(image.width, WIDTH);
    assert_int_equal(image.height, HEIGHT);
    assert_int_equal(image.channels, channels);
    assert_int_equal(image.type, type);
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT; i++) {
        for (int c = 0; c < channels; c++) {
            assert_near(pattern_sample(&image, i % WIDTH, i / WIDTH, c),
                        pattern_sample(&expected, i % WIDTH, i / WIDTH, c), tolerance);
        }
    }
    assert_fills_padded_rows(path, &image);
    memory_free(image.pixels);
    memory_free(expected.pixels);
    ByteArray file = {0};
    assert_ok(file_read(path, &file, &error), &error);
    assert_fails_cleanly(&file);
    ARRAY_FREE(&file);
}

void assert_decodes_to(const uint8_t *bytes, size_t size, uint32_t width, int channels,
                       const uint8_t *expected, size_t expected_size)
{
    Image image;
    Error error;
    assert_ok(image_read(&(ImageSource){"name", bytes, size}, &image, &error), &error);
    assert_int_equal(image.width, width);
    assert_int_equal(image.channels, channels);
    assert_int_equal((size_t)width * image.height * image_pixel_bytes(&image), expected_size);
    assert_memory_equal(image.pixels, expected, expected_size);
    memory_free(image.pixels);
}

void assert_refused(const void *bytes, size_t size, const char *reason)
{
    /* A copy of the exact size lets the sanitizer see a read past the end. */
    uint8_t *copy = memory_copy(bytes, size, 1, NULL);
    const int64_t before = memory_live_blocks();
    Image image;
    Error error;
    assert_false(image_read(&(ImageSource){"name", copy, size}, &image, &error));
    assert_contains(error.message, "name: ");
    assert_contains(error.message, reason);
    assert_null(image.pixels);
    assert_int_equal(memory_live_blocks(), before);
    memory_free(copy);
}
