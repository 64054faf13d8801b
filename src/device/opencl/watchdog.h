/* How much work one launch may hold. A system resets a GPU that drives a display if a launch takes
 * two seconds, and the time of one launch says nothing of the next: sky may be followed by fog. So
 * work is bounded in steps, of which a device takes about the same number a second in any scene. */
#ifndef CLEAVE_DEVICE_OPENCL_WATCHDOG_H
#define CLEAVE_DEVICE_OPENCL_WATCHDOG_H

#include "compiled/scene.h"
#include "device/opencl/discovery.h"
#include "device/opencl/tuning.h"
#include "kernel/data/launch.h"

/* For the stages that count their steps; see kernel/opencl/budget.h. */
typedef struct StageBudgets {
    uint32_t steps[STAGE_COUNT];
    uint32_t stalls[STAGE_COUNT]; /* As the host last saw them. */
    bool is_fixed;
} StageBudgets;

bool launches_have_budgets(const Hardware *hardware, const Tuning *tuning);

/* The most paths that the other stages may be given, if each meets the scene's costliest shader. */
uint32_t watchdog_path_limit(const Hardware *hardware, const CompiledScene *compiled);

/* The same for the megakernel, if each also bounces as often as it may. */
uint32_t watchdog_whole_path_limit(const Hardware *hardware, const CompiledScene *compiled);

/* Whether one bounce may take so many steps that only the split kernel, which counts them, is safe.
 */
bool watchdog_needs_split_kernel(const Hardware *hardware, const Requirements *needs);

StageBudgets first_budgets(const Hardware *hardware, const Tuning *tuning);

/* Raises the budgets that were spent quickly, and gives the number of new stalls. They all came
 * within `seconds`. */
uint32_t budgets_learn(StageBudgets *budgets, const Counters *counters, double seconds);

#endif
