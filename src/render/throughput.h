/* A device's measured throughput, and from it how many paths to submit at once. */
#ifndef CLEAVE_RENDER_THROUGHPUT_H
#define CLEAVE_RENDER_THROUGHPUT_H

#include <math.h>

typedef struct Throughput {
    /* Of late: older pieces count for less. */
    double paths, submit_seconds, collect_seconds;
    double budget; /* Paths in the next piece. */
    /* Where every call is slow, however small, shrinking the pieces further would only stall. */
    double min_budget;
} Throughput;

/* The guess may be a hundred times too high for a heavy scene, so the first piece is short. */
static inline Throughput throughput_from_guess(double paths_per_second,
                                               double submit_target_seconds)
{
    const double paths = fmax(paths_per_second * submit_target_seconds / 16, 1);
    return (Throughput){paths / 4, submit_target_seconds / 64, 0, paths, paths / 4};
}

static inline double throughput_paths_per_second(const Throughput *throughput)
{
    return throughput->paths / (throughput->submit_seconds + throughput->collect_seconds);
}

/* A GPU takes a piece that fits its pool of paths in no time, so budgets grow only by steps. They
 * leave collecting out, as that takes as long after a small piece as after a large one. */
static inline void throughput_record_submit(Throughput *throughput, double paths, double seconds,
                                            double submit_target_seconds)
{
    throughput->paths = throughput->paths / 2 + paths;
    throughput->submit_seconds = throughput->submit_seconds / 2 + fmax(seconds, 1e-7);
    throughput->collect_seconds /= 2;
    const double fitting = throughput->paths / throughput->submit_seconds * submit_target_seconds;
    throughput->budget =
        fmax(fmin(fitting, fmax(throughput->budget, 4 * paths)), throughput->min_budget);
}

#endif
