/* The CPU's noise of several octaves at once, against the octave at a time that a GPU runs. */
#include "kernel/shader/noise.h"
#include "support/test.h"

static float3 octave_by_octave(FractalParams fractal, BumpSamples p)
{
    Octaves sum = no_octaves();
    float left = octave_count(&fractal);
    while (left > 0) {
        add_octave(&sum, &fractal, perlin_bump_noise(p));
        p = samples_scaled(p, fractal.lacunarity);
        left -= 1;
    }
    return octaves_result(&sum, &fractal, -left);
}

static float3 random_vector(uint64_t *seed, float size)
{
    const float x = random_next(seed);
    const float y = random_next(seed);
    return (vec3(x, y, random_next(seed)) - 0.5f) * size;
}

/* Powers of two scale exactly, so both ways sample the very same places. The far ones wrap. */
TEST(every_kind_of_fractal_agrees_near_and_far)
{
    uint64_t seed = 1;
    for (uint i = 0; i < 20000; i++) {
        const FractalParams fractal = {
            i % 5, i & 1, 15 * random_next(&seed), 0.6f, i % 7 ? 2.0f : 0.5f, 0.7f, 1.2f};
        const float3 center = random_vector(&seed, i % 3 ? 20.0f : 3e5f);
        const float3 x = center + random_vector(&seed, 0.1f);
        const BumpSamples p = bump_samples(center, x, center + random_vector(&seed, 0.1f));
        const float3 wanted = octave_by_octave(fractal, p);
        const float3 found = fractal_bump_noise(fractal, p);
        for (int sample = 0; sample < 3; sample++) {
            assert_near(found[sample], wanted[sample], 1e-5);
        }
        assert_near(fractal_noise3(fractal, center), wanted.x, 1e-5);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_kind_of_fractal_agrees_near_and_far)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
