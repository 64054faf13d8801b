/* Pearson's test of a sampler of directions against its own density. */
#ifndef CLEAVE_TESTS_CHI_SQUARE_H
#define CLEAVE_TESTS_CHI_SQUARE_H

#include <stdbool.h>

typedef struct DirectionSampler {
    /* Makes a unit direction from four numbers in [0, 1), or returns false. */
    bool (*sample)(void *context, const float random[4], float direction[3]);
    /* By solid angle. What its integral lacks of 1 must be the chance that `sample` fails. */
    float (*density)(void *context, const float direction[3]);
    void *context;
    /* The cone to look closely at; what falls outside is only counted. A zero axis is +Z, and a
     * zero half angle is the whole sphere. */
    float axis[3];
    float half_angle;
} DirectionSampler;

/* The chance that a correct sampler would fit as badly as this one does. Seeded. */
double chi_square_probability(const DirectionSampler *sampler);

/* Fails the test, naming `what`, if that chance is under 1e-5. */
void assert_follows_density(const DirectionSampler *sampler, const char *what);

#endif
