/* Sizes launches from a device's nominal speed, and then from budgets that it has spent. */
#include "device/opencl/watchdog.h"

/* Of hardware_speed's paths, which take 100,000 cycles of a lane. */
#define STEPS_PER_NOMINAL_PATH 250.0

/* At the nominal speed: the longest that a stage without a budget may take, and the first budget.
 * That is tiny, so that it suits a device a hundred times slower than it claims. */
#define LONGEST_STAGE_SECONDS 0.5
#define FIRST_BUDGET_SECONDS 0.001

/* A budget doubles if it was spent in less. */
#define QUICK_SECONDS 0.02

enum { MIN_PATHS = 256, PATH_STEPS = 2 * RAY_STEPS };

static double steps_in(const Hardware *hardware, double seconds)
{
    return hardware_speed(hardware) * STEPS_PER_NOMINAL_PATH * seconds;
}

bool launches_have_budgets(const Hardware *hardware, const Tuning *tuning)
{
    return hardware->has_watchdog || tuning_get(tuning, NULL, "steps", 0);
}

uint32_t watchdog_path_limit(const Hardware *hardware, const CompiledScene *compiled)
{
    uint32_t steps = 0;
    for (size_t i = 0; i < compiled->shaders.count; i++) {
        const ShaderData *shader = &compiled->shaders.items[i];
        steps = MAX(steps, MAX(shader->surface_steps, shader->volume_steps));
    }
    const double paths = steps_in(hardware, LONGEST_STAGE_SECONDS) / (steps + PATH_STEPS);
    return hardware->has_watchdog ? (uint32_t)MIN(MAX(paths, MIN_PATHS), INT32_MAX) : INT32_MAX;
}

uint32_t watchdog_whole_path_limit(const Hardware *hardware, const CompiledScene *compiled)
{
    const IntegratorParams *limits = &compiled->params.integrator;
    /* The path, and each of its shadow rays, may cross that many surfaces. */
    const uint64_t crossings =
        compiled->needs.features & FEATURE_TRANSPARENT ? limits->transparent_max_bounce : 0;
    const uint64_t hits = (limits->max_bounce + 1ULL) * (crossings + 1);
    const uint32_t paths = watchdog_path_limit(hardware, compiled);
    return hardware->has_watchdog ? (uint32_t)MAX(paths / hits, MIN_PATHS) : paths;
}

bool watchdog_needs_split_kernel(const Hardware *hardware, const Requirements *needs)
{
    const uint64_t unbounded =
        FEATURE_VOLUME_SHADERS | FEATURE_SUBSURFACE | FEATURE_SHADOW_CAUSTICS;
    return hardware->has_watchdog && ((needs->features & unbounded) || needs->links_shadows);
}

StageBudgets first_budgets(const Hardware *hardware, const Tuning *tuning)
{
    const uint64_t usual = (uint64_t)steps_in(hardware, FIRST_BUDGET_SECONDS) + 1;
    StageBudgets budgets = {.is_fixed = tuning_get(tuning, NULL, "steps", 0) != 0};
    for (size_t i = 0; i < STAGE_COUNT; i++) {
        budgets.steps[i] = (uint32_t)MIN(tuning_get(tuning, NULL, "steps", usual), MAX_BUDGET);
    }
    return budgets;
}

uint32_t budgets_learn(StageBudgets *budgets, const Counters *counters, double seconds)
{
    uint32_t total = 0;
    for (size_t i = 0; i < STAGE_COUNT; i++) {
        const uint32_t stalls = counters->stalls[i] - budgets->stalls[i];
        if (seconds < stalls * QUICK_SECONDS && !budgets->is_fixed) {
            budgets->steps[i] = MIN(2 * budgets->steps[i], MAX_BUDGET);
        }
        budgets->stalls[i] = counters->stalls[i];
        total += stalls;
    }
    return total;
}
