/* TGA, BMP and Radiance HDR, whose parsers are ours, from files spelled out byte by byte. */
#include "image/pattern.h"

#define BYTES(...) (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})
#define TEXT(text) text, sizeof(text) - 1
#define WORD(value) (value) & 255, (value) >> 8 & 255, (value) >> 16 & 255, (value) >> 24 & 255

#define TGA(kind, map_length, width, height, depth, flags)                                      \
    0, (map_length) > 0, kind, 0, 0, map_length, 0, 24, 0, 0, 0, 0, width, 0, height, 0, depth, \
        flags

#define BMP(extra_bytes, width, height, depth, compression)                                       \
    'B', 'M', WORD(0), WORD(0), WORD(54 + (extra_bytes)), WORD(40), WORD(width), WORD(height), 1, \
        0, depth, 0, WORD(compression), WORD(0), WORD(0), WORD(0), WORD(0), WORD(0)

#define TWO_GREYS WORD(0x070707), WORD(0x090909)

TEST(tga_forms)
{
    assert_decodes_to(BYTES(TGA(2, 0, 1, 2, 24, 0), 1, 2, 3, 4, 5, 6), 1, 3,
                      BYTES(6, 5, 4, 3, 2, 1));
    assert_decodes_to(BYTES(TGA(2, 0, 1, 1, 32, 8), 1, 2, 3, 0), 1, 4, BYTES(3, 2, 1, 0));
    assert_decodes_to(BYTES(TGA(2, 0, 1, 1, 32, 0), 1, 2, 3, 0), 1, 4, BYTES(3, 2, 1, 255));
    assert_decodes_to(BYTES(TGA(2, 0, 1, 1, 16, 0), 0x10, 0x7c), 1, 3, BYTES(255, 0, 132));
    assert_decodes_to(BYTES(TGA(3, 0, 2, 1, 16, 0x18), 1, 2, 3, 4), 2, 2, BYTES(3, 4, 1, 2));
    assert_decodes_to(BYTES(TGA(11, 0, 2, 2, 8, 0x20), 0x82, 7, 0, 9), 2, 1, BYTES(7, 7, 7, 9));
    assert_decodes_to(BYTES(TGA(1, 2, 1, 1, 8, 0), 1, 2, 3, 4, 5, 6, 1), 1, 3, BYTES(6, 5, 4));
    assert_refused(BYTES(TGA(1, 1, 1, 1, 8, 0), 1, 2, 3, 5), "colour 5 is not in the map");
    assert_refused(BYTES(TGA(2, 0, 1, 2, 24, 0), 1, 2, 3, 4, 5), "cut off");
}

TEST(bmp_forms)
{
    assert_decodes_to(BYTES(BMP(0, 1, 2, 24, 0), 1, 2, 3, 0, 4, 5, 6, 0), 1, 3,
                      BYTES(6, 5, 4, 3, 2, 1));
    assert_decodes_to(BYTES(BMP(0, 1, -2U, 32, 0), 1, 2, 3, 0, 4, 5, 6, 0), 1, 4,
                      BYTES(3, 2, 1, 255, 6, 5, 4, 255));
    assert_decodes_to(BYTES(BMP(12, 1, 1, 16, 3), WORD(0xf800), WORD(0x07e0), WORD(0x1f), 0xe0, 7),
                      1, 3, BYTES(0, 255, 0));
    assert_decodes_to(BYTES(BMP(8, 2, 1, 1, 0), TWO_GREYS, 0x80), 2, 3, BYTES(9, 9, 9, 7, 7, 7));
    assert_decodes_to(
        BYTES(BMP(8, 2, 2, 4, 2), TWO_GREYS, 2, 0x10, 0, 0, 0, 2, 1, 0, 1, 0x10, 0, 1), 2, 3,
        BYTES(0, 0, 0, 9, 9, 9, 9, 9, 9, 7, 7, 7));
    assert_decodes_to(BYTES(BMP(8, 4, 1, 8, 1), TWO_GREYS, 0, 3, 0, 1, 0, 0, 1, 1, 0, 1), 4, 3,
                      BYTES(7, 7, 7, 9, 9, 9, 7, 7, 7, 9, 9, 9));
    assert_refused(BYTES(BMP(8, 1, 1, 8, 0), TWO_GREYS, 2), "colour 2 is not in the palette");
    assert_refused(BYTES(BMP(0, 1, 2, 24, 0), 1, 2, 3, 0, 4), "cut off");
    assert_refused(BYTES(BMP(0, 1, 1, 24, 5), 0), "compression 5 is not supported");
}

static void check_hdr(const char *bytes, size_t size, uint32_t width, size_t x, size_t y, float red)
{
    Image image;
    Error error;
    assert_ok(image_decode("name", (const uint8_t *)bytes, size, &image, &error), &error);
    assert_int_equal(image.width, width);
    assert_near(pattern_sample(&image, x, y, 0), red, 0);
    memory_free(image.pixels);
    assert_refused(bytes, size - 1, "cut off");
}

#define HDR "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n"

TEST(radiance_forms)
{
    check_hdr(TEXT(HDR "-Y 2 +X 1\n\x80..\x81\x80..\x83"), 1, 0, 1, 4);
    check_hdr(TEXT(HDR "+Y 2 +X 1\n\x80..\x81\x80..\x83"), 1, 0, 1, 1);
    check_hdr(TEXT(HDR "-X 2 -Y 1\n\x80..\x81\x80..\x83"), 2, 0, 0, 4);
    check_hdr(TEXT("#?RGBE\r\n\r\n-Y 1 +X 4\r\n\xc0..\x81\1\1\1\3"), 4, 3, 0, 1.5f);
    check_hdr(TEXT(HDR "-Y 1 +X 8\n\2\2\0\x08\x86.\2\x10\x20\x88.\x88.\x88\x88"), 8, 7, 0, 32);
    assert_refused(TEXT(HDR "-Y 1 +X 8\n\2\2\0\x08\x89."), "does not fit its row");
    assert_refused(TEXT("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n"), "is not RGBE");
}

TEST(limits_are_checked_before_decoding)
{
    assert_refused(TEXT(HDR "-Y 1 +X 65537\n"), "a side must be 1 to 65536");
    assert_refused(TEXT(HDR "-Y 0 +X 4\n"), "a side must be 1 to 65536");
    assert_refused(TEXT(HDR "-Y 65536 +X 65536\n"), "limit of 16 GiB");
    assert_refused(TEXT("This is a letter, not a picture."), "not a PNG, JPEG");
    Image image;
    Error error;
    assert_false(image_read(scratch_path("absent.png"), &image, &error));
    assert_int_equal(error.status, CLEAVE_ERROR_FILE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tga_forms),
        cmocka_unit_test(bmp_forms),
        cmocka_unit_test(radiance_forms),
        cmocka_unit_test(limits_are_checked_before_decoding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
