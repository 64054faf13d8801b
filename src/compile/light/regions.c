/* A k-d tree that parts the probe points evenly. */
#include "compile/light/regions.h"

enum { SPLIT_SAMPLES = 64 };

static int widest_axis(const Vec3 *places, size_t count)
{
    Vec3 mean = {0};
    for (size_t i = 0; i < count; i++) {
        mean = vec3_add(mean, vec3_scale(places[i], 1 / (float)count));
    }
    Vec3 spread = {0};
    for (size_t i = 0; i < count; i++) {
        spread = vec3_add(spread, (Vec3){fabsf(places[i].x - mean.x), fabsf(places[i].y - mean.y),
                                         fabsf(places[i].z - mean.z)});
    }
    return spread.x >= fmaxf(spread.y, spread.z) ? 0 : spread.y >= spread.z ? 1 : 2;
}

/* The place nearest the middle of sorted values where there is a clear gap, or 0. A cut along a
 * wall would give its points to one region, and by rounding the wall itself to the other. */
static size_t find_gap(const float *sorted, size_t count)
{
    const float first = sorted[0];
    const float last = sorted[count - 1];
    const float min_gap = 1e-4f * (last - first) + 1e-5f * fmaxf(fabsf(first), fabsf(last));
    for (size_t i = 0; i < count; i++) {
        const size_t at = i % 2 ? count / 2 - (i + 1) / 2 : count / 2 + i / 2;
        if (at > 0 && sorted[at] - sorted[at - 1] > min_gap) {
            return at;
        }
    }
    return 0;
}

/* A plane that parts the points about evenly, across the axis that they are most spread along. It
 * is judged from a few of them. False if they are too few, or too close together. */
static bool choose_split(PointSpan span, RegionSplit *split)
{
    if (span.count < POINTS_PER_REGION) {
        return false;
    }
    const size_t count = MIN(span.count, SPLIT_SAMPLES);
    Vec3 places[SPLIT_SAMPLES];
    for (size_t i = 0; i < count; i++) {
        /* An even stride would pick the same bounce of every path. */
        const size_t spare = span.count / count;
        places[i] = span.points[i * span.count / count + i * i % spare].position;
    }
    const int axis = widest_axis(places, count);
    float sorted[SPLIT_SAMPLES] = {0};
    for (size_t i = 0; i < count; i++) {
        const float value = vec3_component(places[i], axis);
        size_t at = i;
        for (; at > 0 && sorted[at - 1] > value; at--) {
            sorted[at] = sorted[at - 1];
        }
        sorted[at] = value;
    }
    const size_t gap = find_gap(sorted, count);
    if (gap) {
        *split = (RegionSplit){(uint)axis, (sorted[gap - 1] + sorted[gap]) / 2};
    }
    return gap;
}

/* Points that cannot be parted stand for both sides. */
static RegionSplit split_points(PointSpan span, PointSpan sides[2])
{
    RegionSplit split = {0, 0};
    if (!choose_split(span, &split)) {
        sides[0] = sides[1] = span;
        return split;
    }
    size_t below = 0;
    for (size_t i = 0; i < span.count; i++) {
        const ProbePoint point = span.points[i];
        span.points[i] = span.points[below];
        span.points[below] = point;
        below += vec3_component(point.position, (int)split.axis) < split.position;
    }
    sides[0] = (PointSpan){span.points, below};
    sides[1] = (PointSpan){span.points + below, span.count - below};
    return split;
}

void cut_regions(PointSpan *spans, uint depth, RegionSplit *splits)
{
    for (size_t node = 1; node < (size_t)1 << depth; node++) {
        splits[node] = split_points(spans[node], &spans[2 * node]);
    }
}
