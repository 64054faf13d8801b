/* Evaluates our fit to the `hosek_wilkie` sky. The logarithm of the radiance is a sum of products
 * of five Chebyshev polynomials: in the view's height, its angle from the sun, the sun's elevation,
 * the turbidity and the ground's albedo. tests/reference/fit_hazy_sky.py fits them to renders, and
 * scales each variable as this does. */
#include "compile/sky/hosek_fit.h"

#include "base/memory.h"

#include <stdint.h>

#define SKY_FLOOR 1e-3

typedef struct FitTerm {
    uint32_t degrees;   /* A hexadecimal digit for each variable, in the order above. */
    int16_t weights[3]; /* Of X, Y and Z, in ten-thousandths. */
} FitTerm;

static const FitTerm terms[] = {
#include "compile/sky/hosek_fit_terms.h"
};

typedef struct Polynomials {
    double of_degree[HOSEK_FIT_DEGREES];
} Polynomials;

/* The fit holds from 0 to 1. */
static Polynomials polynomials_at(double variable)
{
    const double x = 2 * fmin(fmax(variable, 0), 1) - 1;
    Polynomials values = {{1, x}};
    for (int i = 2; i < HOSEK_FIT_DEGREES; i++) {
        values.of_degree[i] = 2 * x * values.of_degree[i - 1] - values.of_degree[i - 2];
    }
    return values;
}

void hosek_fit_initialize(HosekFit *sky, double sun_up, double turbidity, double ground_albedo)
{
    const Polynomials sun = polynomials_at(pow(asin(fmin(fmax(sun_up, 0), 1)) * 2 / PI, 0.4));
    const Polynomials haze = polynomials_at(log10(turbidity));
    const Polynomials ground = polynomials_at(ground_albedo);
    *sky = (HosekFit){0};
    for (size_t i = 0; i < COUNT_OF(terms); i++) {
        const uint32_t degrees = terms[i].degrees;
        const double factor = 1e-4 * sun.of_degree[degrees >> 8 & 15] *
                              haze.of_degree[degrees >> 4 & 15] * ground.of_degree[degrees & 15];
        for (int channel = 0; channel < 3; channel++) {
            sky->weights[degrees >> 16][degrees >> 12 & 15][channel] +=
                factor * terms[i].weights[channel];
        }
    }
}

Vec3 hosek_fit_radiance(const HosekFit *sky, ViewCosines view)
{
    const Polynomials height = polynomials_at(log1p(50 * fmax(view.up, 0)) / log(51));
    const Polynomials angle = polynomials_at(sqrt(acos(fmin(fmax(view.sun, -1), 1)) / PI));
    double sums[3] = {0};
    for (int i = 0; i < HOSEK_FIT_DEGREES; i++) {
        for (int j = 0; j < HOSEK_FIT_DEGREES; j++) {
            for (int channel = 0; channel < 3; channel++) {
                sums[channel] +=
                    sky->weights[i][j][channel] * height.of_degree[i] * angle.of_degree[j];
            }
        }
    }
    return (Vec3){(float)(exp(sums[0]) - SKY_FLOOR), (float)(exp(sums[1]) - SKY_FLOOR),
                  (float)(exp(sums[2]) - SKY_FLOOR)};
}
