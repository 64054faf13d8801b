/* The compiler joins a sine and a cosine into one call, which mingw-w64 answers with the x87's slow
 * instruction. These take its place, and call Windows' own functions. */
#include <math.h>

/* Through pointers that it cannot see through, or it would join these too. */
static float (*const volatile sine)(float) = sinf;
static float (*const volatile cosine)(float) = cosf;
static double (*const volatile double_sine)(double) = sin;
static double (*const volatile double_cosine)(double) = cos;

void sincosf(float angle, float *sine_out, float *cosine_out)
{
    *sine_out = sine(angle);
    *cosine_out = cosine(angle);
}

void sincos(double angle, double *sine_out, double *cosine_out)
{
    *sine_out = double_sine(angle);
    *cosine_out = double_cosine(angle);
}
