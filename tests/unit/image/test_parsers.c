/* Radiance HDR, whose parser is ours, from files spelled out byte by byte. */
#include "image/pattern.h"

#define TEXT(text) text, sizeof(text) - 1

static void check_hdr(const char *bytes, size_t size, uint32_t width, size_t x, size_t y, float red)
{
    Image image;
    Error error;
    assert_ok(image_read(&(ImageSource){"name", (const uint8_t *)bytes, size}, &image, &error),
              &error);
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
    assert_false(image_read(&(ImageSource){.name = scratch_path("absent.png")}, &image, &error));
    assert_int_equal(error.status, CLEAVE_ERROR_FILE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(radiance_forms),
        cmocka_unit_test(limits_are_checked_before_decoding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
