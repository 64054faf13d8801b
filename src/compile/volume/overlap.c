/* Bounds the number of volumes in one place, by halving space until the boxes in each part are few
 * or all share a point. */
#include "compile/volume/overlap.h"

#include "compile/geometry/objects.h"
#include "kernel/data/volume_set.h"

/* Where these run out, all the boxes in a part count as overlapping. */
enum { MAX_LEVELS = 64, TESTS_PER_BOX = 256, SPARE_TESTS = 1 << 21 };

/* Moves the boxes that reach one side of a plane to the front, and counts them. */
static size_t gather_side(Bounds *boxes, size_t count, int axis, float plane, bool is_above)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const Bounds box = boxes[i];
        if (is_above ? vec3_component(box.high, axis) >= plane
                     : vec3_component(box.low, axis) < plane) {
            boxes[i] = boxes[kept];
            boxes[kept++] = box;
        }
    }
    return kept;
}

/* The most boxes in one place, or `known` if that is more. It may look at `tests` boxes. */
// NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_LEVELS.
static size_t bound_depth(Bounds *boxes, size_t count, size_t known, size_t tests, int level)
{
    if (count <= known || tests < count || level == MAX_LEVELS) {
        return MAX(count, known);
    }
    Bounds shared = boxes[0];
    for (size_t i = 1; i < count; i++) {
        shared = bounds_overlap(shared, boxes[i]);
    }
    const Vec3 gap = vec3_subtract(shared.low, shared.high);
    const int axis = gap.x >= fmaxf(gap.y, gap.z) ? 0 : gap.y >= gap.z ? 1 : 2;
    if (!(vec3_component(gap, axis) > 0)) {
        return count;
    }
    const float plane = vec3_component(bounds_center(shared), axis);
    const size_t above = gather_side(boxes, count, axis, plane, true);
    const size_t below = gather_side(boxes, count, axis, plane, false);
    const size_t each = (tests - count) / MAX(above + below, 1);
    known = bound_depth(boxes, below, known, each * below, level + 1);
    gather_side(boxes, count, axis, plane, true);
    return bound_depth(boxes, above, known, each * above, level + 1);
}

/* Rays do not leave the volume of points or strands. */
static bool is_endless(const CompiledScene *out, uint object)
{
    return object != NONE && (out->objects.items[object].flags & OBJECT_KIND) != PRIMITIVE_TRIANGLE;
}

static bool measure_depth(const CompiledScene *out, uint *depth, Error *error)
{
    Bounds *boxes = NEW(Bounds, out->volumes.count, error);
    if (!boxes) {
        return false;
    }
    size_t count = 0;
    for (size_t entry = 1; entry < out->volumes.count; entry++) {
        const uint object = out->volumes.items[entry].object;
        if (object != NONE && !is_endless(out, object)) {
            boxes[count++] = object_bounds(out, object);
        }
    }
    const size_t everywhere = out->volumes.count - 1 - count;
    const size_t harmless = VOLUME_STACK_SIZE - MIN(everywhere, VOLUME_STACK_SIZE);
    *depth = (uint)(everywhere +
                    bound_depth(boxes, count, harmless, SPARE_TESTS + TESTS_PER_BOX * count, 0));
    memory_free(boxes);
    return true;
}

bool plan_volume_overlap(Compiler *compiler, uint *depth, Error *error)
{
    CompiledScene *out = compiler->out;
    const uint last = (uint)out->volumes.count - 1;
    *depth = last;
    if (last > VOLUME_STACK_SIZE && !measure_depth(out, depth, error)) {
        return false;
    }
    bool needs_sets = *depth > VOLUME_STACK_SIZE;
    for (uint entry = 1; entry <= last; entry++) {
        needs_sets |= is_endless(out, out->volumes.items[entry].object);
    }
    if (!needs_sets) {
        return true;
    }
    uint best = 0;
    for (uint bits = 1; bits < 16; bits++) {
        best = volume_set_capacity(last, bits) > volume_set_capacity(last, best) ? bits : best;
    }
    out->params.volume_low_bits = best;
    out->needs.features |= FEATURE_VOLUME_SETS;
    const uint room = volume_set_capacity(last, best);
    return *depth <= room ||
           log_warning(compiler->options->log, error,
                       "up to %u of the %u volumes may overlap in one place, and any past %u are "
                       "left out there; join some of them into one object",
                       *depth, last, room);
}
