#include "base/file.h"
#include "base/parallel.h"
#include "base/transform.h"
#include "support/test.h"

TEST(array_keeps_its_items_when_growth_fails)
{
    Error error;
    UintArray numbers = {0};
    for (uint32_t i = 0; i < 100; i++) {
        assert_ok(ARRAY_PUSH(&numbers, i, &error), &error);
    }
    memory_fail_after(0);
    assert_false(ARRAY_RESIZE(&numbers, 1000, &error));
    assert_int_equal(error.status, CLEAVE_ERROR_MEMORY);
    assert_int_equal(numbers.count, 100);
    assert_int_equal(ARRAY_LAST(&numbers), 99);
    ARRAY_FREE(&numbers);
    assert_int_equal(memory_live_blocks(), 0);
}

TEST(overflowing_size_is_refused)
{
    assert_null(memory_new(SIZE_MAX / 2, 4, NULL));
}

TEST(discarded_output_leaves_the_earlier_file)
{
    Error error;
    const char *path = scratch_file("kept", "first");
    OutputFile output;
    assert_ok(output_open(&output, path, &error), &error);
    fputs("second", output.stream);
    output_discard(&output);
    ByteArray contents = {0};
    assert_ok(file_read(path, &contents, &error), &error);
    assert_string_equal((char *)contents.items, "first");
    ARRAY_FREE(&contents);
}

TEST(file_errors_name_the_file)
{
    Error error;
    assert_false(file_check_writable(scratch_path("absent/out.exr"), &error));
    assert_contains(error.message, "absent/out.exr: cannot write");
}

static bool fail_from_40(void *context, size_t begin, size_t end, Error *error)
{
    int *visits = context;
    for (size_t i = begin; i < end; i++) {
        visits[i]++;
    }
    return begin < 40 || FAIL(error, CLEAVE_ERROR_INPUT, "range %zu", begin);
}

TEST(parallel_loop_reports_its_lowest_failure)
{
    Error error;
    int visits[100] = {0};
    assert_false(parallel_for(4, 100, 8, fail_from_40, visits, &error));
    assert_string_equal(error.message, "range 40");
    for (int i = 0; i < 40; i++) {
        assert_int_equal(visits[i], 1);
    }
}

TEST(inverse_undoes_a_transform)
{
    Transform moved = transform_rotation(0.7f, (Vec3){1, 2, 3});
    moved.m[0][0] *= 3;
    moved.m[1][3] = 5;
    const Transform inverse = transform_inverse(&moved);
    const Vec3 back = transform_point(&inverse, transform_point(&moved, (Vec3){1, -2, 4}));
    assert_near(vec3_length(vec3_subtract(back, (Vec3){1, -2, 4})), 0, 1e-5);
}

TEST(flat_transform_keeps_its_normal)
{
    const Transform flat = transform_scaling((Vec3){2, 3, 0});
    const Transform inverse = transform_inverse(&flat);
    assert_near(vec3_normalize(transform_normal(&inverse, (Vec3){0, 0, 1})).z, 1, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(array_keeps_its_items_when_growth_fails),
        cmocka_unit_test(overflowing_size_is_refused),
        cmocka_unit_test(discarded_output_leaves_the_earlier_file),
        cmocka_unit_test(file_errors_name_the_file),
        cmocka_unit_test(parallel_loop_reports_its_lowest_failure),
        cmocka_unit_test(inverse_undoes_a_transform),
        cmocka_unit_test(flat_transform_keeps_its_normal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
