/* The parser of numbers in scene text. */
#include "scene/number.h"
#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>

static float parsed(const char *text)
{
    float number = 0;
    Error error;
    assert_ok(parse_numbers(text, &number, 1, &error), &error);
    return number;
}

TEST(floats_round_as_the_c_library_does)
{
    uint64_t seed = 1;
    for (int i = 0; i < 100000; i++) {
        const float value = ldexpf(random_next(&seed) - 0.5f, i % 270 - 142);
        char text[64];
        (void)snprintf(text, sizeof text, "%.9g", value);
        assert_true(parsed(text) == value);
        (void)snprintf(text, sizeof text, "%.*e", i % 24, value);
        assert_true(parsed(text) == (float)strtod(text, NULL));
    }
}

TEST(ordinary_spellings)
{
    assert_true(parsed(" +.5 ") == 0.5f && parsed("5.") == 5 && parsed("1E+2,") == 100);
    assert_true(parsed("3.40282347e+38") == 3.40282347e+38f && parsed("1e-999") == 0);
    assert_true(parsed("0.000000000000000000000000000001") == 1e-30f && signbit(parsed("-0")));
    float colour[3];
    assert_true(parse_numbers("0.25,0.5, 0.75,", colour, 3, NULL));
    assert_true(colour[0] == 0.25f && colour[1] == 0.5f && colour[2] == 0.75f);
}

TEST(what_is_no_number_is_quoted)
{
    static const char *const wrong[] = {"nan",   "inf",  "-",    ".",   "1e",
                                        "1.2.3", "0x10", "1e39", "0,62"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        float number = 0;
        Error error;
        assert_false(parse_numbers(wrong[i], &number, 1, &error));
        assert_contains(error.message, wrong[i]);
    }
}

TEST(commas_in_lists_are_taken_only_when_plain)
{
    FloatArray list = {0};
    Error error;
    assert_ok(parse_float_list("0,0,0 1,2,3", 3, &list, &error), &error);
    assert_true(list.count == 6 && list.items[5] == 3);
    assert_false(parse_float_list("0,5 1,5 2,5", 3, &list, &error));
    assert_contains(error.message, "\"0,5\" could be one number or two");
    ARRAY_FREE(&list);
}

TEST(whole_numbers)
{
    int64_t integer = 0;
    uint64_t bits = 0;
    assert_true(parse_integer("7.00", 0, 9, &integer, NULL) && integer == 7);
    assert_true(parse_integer("-1e3", -1000, 0, &integer, NULL) && integer == -1000);
    assert_false(parse_integer("7.5", 0, 9, &integer, NULL));
    assert_false(parse_integer("10", 0, 9, &integer, NULL));
    assert_true(parse_bits("18446744073709551615", UINT64_MAX, &bits, NULL) && bits == UINT64_MAX);
    assert_false(parse_bits("18446744073709551616", UINT64_MAX, &bits, NULL));
    assert_true(parse_bits("-1", UINT32_MAX, &bits, NULL) && bits == UINT32_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_round_as_the_c_library_does),
        cmocka_unit_test(ordinary_spellings),
        cmocka_unit_test(what_is_no_number_is_quoted),
        cmocka_unit_test(commas_in_lists_are_taken_only_when_plain),
        cmocka_unit_test(whole_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
