/* How much work a device should take at once, learnt from how long it has been taking. */
#ifndef CLEAVE_RENDER_PACE_H
#define CLEAVE_RENDER_PACE_H

#include <math.h>

typedef struct Pace {
    double paths, seconds; /* Of late: older pieces count for less. */
    double budget;         /* Paths in the next piece. */
} Pace;

/* The guess may be a hundred times too high for a heavy scene, so the first piece is short. */
static inline Pace pace_from_guess(double paths_per_second, double piece_seconds)
{
    const double paths = fmax(paths_per_second * piece_seconds / 16, 1);
    return (Pace){paths / 4, piece_seconds / 64, paths};
}

static inline double pace_speed(const Pace *pace)
{
    return pace->paths / pace->seconds;
}

/* A GPU takes a piece that fits its pool of paths in no time, so budgets grow only by steps. */
static inline void pace_record(Pace *pace, double paths, double seconds, double piece_seconds)
{
    const double kept = paths > 0 ? 0.5 : 1;
    pace->paths = pace->paths * kept + paths;
    pace->seconds = pace->seconds * kept + fmax(seconds, 1e-7);
    pace->budget = fmin(pace_speed(pace) * piece_seconds, fmax(pace->budget, 4 * paths));
}

#endif
