/* How much work a device should take at once, learnt from how long it has been taking. */
#ifndef CLEAVE_RENDER_PACE_H
#define CLEAVE_RENDER_PACE_H

#include <math.h>

typedef struct Pace {
    /* Of late: older pieces count for less. */
    double paths, submit_seconds, collect_seconds;
    double budget; /* Paths in the next piece. */
    /* Where every call is slow, however small, shrinking the pieces further would only stall. */
    double least_budget;
} Pace;

/* The guess may be a hundred times too high for a heavy scene, so the first piece is short. */
static inline Pace pace_from_guess(double paths_per_second, double piece_seconds)
{
    const double paths = fmax(paths_per_second * piece_seconds / 16, 1);
    return (Pace){paths / 4, piece_seconds / 64, 0, paths, paths / 4};
}

static inline double pace_speed(const Pace *pace)
{
    return pace->paths / (pace->submit_seconds + pace->collect_seconds);
}

/* A GPU takes a piece that fits its pool of paths in no time, so budgets grow only by steps. They
 * leave collecting out, as that takes as long after a small piece as after a large one. */
static inline void pace_record_submit(Pace *pace, double paths, double seconds,
                                      double piece_seconds)
{
    pace->paths = pace->paths / 2 + paths;
    pace->submit_seconds = pace->submit_seconds / 2 + fmax(seconds, 1e-7);
    pace->collect_seconds /= 2;
    const double fitting = pace->paths / pace->submit_seconds * piece_seconds;
    pace->budget = fmax(fmin(fitting, fmax(pace->budget, 4 * paths)), pace->least_budget);
}

#endif
