/* The CPU kernel's polynomials, against the C library in double precision. */
#include "kernel/math/vector.h"
#include "support/test.h"

enum { TRIALS = 100000 };

static float random_between(uint64_t *seed, float low, float high)
{
    return low + (high - low) * random_next(seed);
}

TEST(the_exponential_keeps_its_relative_precision)
{
    uint64_t seed = 1;
    for (int i = 0; i < TRIALS; i++) {
        const float x = random_between(&seed, -87, 88);
        assert_near(fast_exp(x) / __builtin_exp(x), 1, 3e-7);
    }
    assert_true(fast_exp(0) == 1 && fast_exp(-100) == 0 && fast_exp(-INFINITY) == 0);
    assert_true(fast_exp(100) == INFINITY);
}

TEST(sines_and_cosines_hold_for_many_turns_and_are_bounded_beyond)
{
    uint64_t seed = 2;
    for (int i = 0; i < TRIALS; i++) {
        const float x = random_between(&seed, -1, 1) * (i % 2 ? 7.0f : 1000.0f);
        assert_near(fast_sin(x), __builtin_sin(x), 3e-7);
        assert_near(fast_cos(x), __builtin_cos(x), 3e-7);
        assert_near(fast_sin(x * 1e20f), 0, 1.0001);
    }
    assert_true(fast_sin(0) == 0 && fast_cos(0) == 1);
}

TEST(the_arctangent_is_right_in_every_quadrant_and_for_small_angles)
{
    uint64_t seed = 3;
    for (int i = 0; i < TRIALS; i++) {
        const float y = random_between(&seed, -1, 1) * exp2(random_between(&seed, -30, 30));
        const float x = random_between(&seed, -1, 1);
        const double exact = __builtin_atan2(y, x);
        assert_near(atan2(y, x), exact, 3e-7 * __builtin_fabs(exact));
    }
    assert_true(atan2(0.0f, 0.0f) == 0 && atan2(0.0f, -1.0f) == PI_F);
    assert_true(atan2(-0.0f, -1.0f) == -PI_F && atan(INFINITY) == PI_F / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_exponential_keeps_its_relative_precision),
        cmocka_unit_test(sines_and_cosines_hold_for_many_turns_and_are_bounded_beyond),
        cmocka_unit_test(the_arctangent_is_right_in_every_quadrant_and_for_small_angles)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
