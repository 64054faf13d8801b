#include "support/chi_square.h"

#include "support/test.h"

enum { RINGS = 20, SECTORS = 24, CELLS = RINGS * SECTORS, SAMPLES = 60000, FEWEST_EXPECTED = 8 };

typedef struct Cone {
    double x[3], y[3], z[3];
    double half_angle;
} Cone;

static double dot_with(const double a[3], const float b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static Cone cone_of(const DirectionSampler *sampler)
{
    const float *axis = sampler->axis;
    const double tilt = atan2(hypot((double)axis[0], (double)axis[1]), (double)axis[2]);
    const double turn = atan2((double)axis[1], (double)axis[0]);
    return (Cone){{cos(tilt) * cos(turn), cos(tilt) * sin(turn), -sin(tilt)},
                  {-sin(turn), cos(turn), 0},
                  {sin(tilt) * cos(turn), sin(tilt) * sin(turn), cos(tilt)},
                  sampler->half_angle > 0 ? fmin(sampler->half_angle, M_PI) : M_PI};
}

/* CELLS for a direction outside the cone. */
static int cell_of(const Cone *cone, const float direction[3])
{
    const double x = dot_with(cone->x, direction);
    const double y = dot_with(cone->y, direction);
    const double z = dot_with(cone->z, direction);
    assert_near(x * x + y * y + z * z, 1, 1e-3);
    const double ring = atan2(hypot(x, y), z) / cone->half_angle * RINGS;
    const int sector = (int)((atan2(y, x) / (2 * M_PI) + 1) * SECTORS) % SECTORS;
    return ring < RINGS ? (int)ring * SECTORS + sector : CELLS;
}

/* A lattice whose size grows with the cell's count, so that its error stays under the noise. */
static double cell_chance(const DirectionSampler *sampler, const Cone *cone, int cell, int count)
{
    const int points = 200 + 3 * count;
    const int ring = cell / SECTORS;
    double sum = 0;
    for (int i = 0; i < points; i++) {
        const double tilt = (ring + (i + 0.5) / points) * cone->half_angle / RINGS;
        const double golden = (i + 0.5) * 0.6180339887498949;
        const double turn = (cell % SECTORS + golden - floor(golden)) * 2 * M_PI / SECTORS;
        const double x = sin(tilt) * cos(turn);
        const double y = sin(tilt) * sin(turn);
        const double z = cos(tilt);
        float direction[3];
        for (int k = 0; k < 3; k++) {
            direction[k] = (float)(cone->x[k] * x + cone->y[k] * y + cone->z[k] * z);
        }
        const float density = sampler->density(sampler->context, direction);
        assert_true(density >= 0 && isfinite(density));
        sum += density * sin(tilt);
    }
    return sum / points * (cone->half_angle / RINGS) * (2 * M_PI / SECTORS);
}

/* Wilson and Hilferty's approximation. */
static double upper_tail(double statistic, int freedom)
{
    const double variance = 2.0 / (9.0 * freedom);
    return 0.5 * erfc((cbrt(statistic / freedom) - 1 + variance) / sqrt(2 * variance));
}

double chi_square_probability(const DirectionSampler *sampler)
{
    const Cone cone = cone_of(sampler);
    int counts[CELLS + 1] = {0};
    uint64_t seed = 1;
    for (int i = 0; i < SAMPLES; i++) {
        float random[4];
        float direction[3];
        for (int k = 0; k < 4; k++) {
            random[k] = random_next(&seed);
        }
        const bool sampled = sampler->sample(sampler->context, random, direction);
        counts[sampled ? cell_of(&cone, direction) : CELLS]++;
    }
    double statistic = 0;
    int freedom = 1;
    double sparse_expected = 0;
    double sparse_count = 0;
    double rest = SAMPLES;
    for (int cell = 0; cell < CELLS; cell++) {
        const double expected = SAMPLES * cell_chance(sampler, &cone, cell, counts[cell]);
        rest -= expected;
        if (expected < FEWEST_EXPECTED) {
            sparse_expected += expected;
            sparse_count += counts[cell];
        } else {
            statistic += pow(counts[cell] - expected, 2) / expected;
            freedom++;
        }
    }
    statistic += pow(sparse_count - sparse_expected, 2) / (sparse_expected + FEWEST_EXPECTED);
    /* The rest is a difference, so it carries the error of the whole integral. */
    statistic += pow(counts[CELLS] - rest, 2) / (fabs(rest) + pow(5e-4 * SAMPLES, 2));
    return upper_tail(statistic, freedom);
}

void assert_follows_density(const DirectionSampler *sampler, const char *what)
{
    const double probability = chi_square_probability(sampler);
    if (!(probability >= 1e-5)) {
        fail_msg("%s does not follow its density: p = %g", what, probability);
    }
}
