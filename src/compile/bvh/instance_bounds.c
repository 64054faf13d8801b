/* Takes each instanced shape's cover from the top of its BVH, and bounds instances by it. */
#include "compile/bvh/instance_bounds.h"

#include "compile/geometry/objects.h"
#include "compiled/stored.h"

#include <float.h>

/* More boxes than this for a shape hardly tighten its bounds. */
#define MAX_COVER 1024.0

typedef struct CoverBuilder {
    const CompiledScene *compiled;
    ShapeCovers *covers;
    bool has_corners; /* The shape's leaves hold still triangles. */
    Error *error;
} CoverBuilder;

static float half_area(Bounds bounds)
{
    const Vec3 size = vec3_subtract(bounds.high, bounds.low);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

static Vec3 grid_point(const BvhNode *node, uint x, uint y, uint z, uint child)
{
    const uint shift = 8 * child;
    return (Vec3){node->origin.x + node->step_x * (float)((x >> shift) & 255),
                  node->origin.y + node->step_y * (float)((y >> shift) & 255),
                  node->origin.z + node->step_z * (float)((z >> shift) & 255)};
}

static CenteredBox centered(Bounds bounds)
{
    return (CenteredBox){bounds_center(bounds),
                         vec3_scale(vec3_subtract(bounds.high, bounds.low), 0.5f)};
}

/* Neighbouring triangles mostly share corners. */
static bool add_corner(const CoverBuilder *builder, size_t first, Stored3 corner)
{
    const CenteredBox point = {load_vector(corner), {0, 0, 0}};
    for (size_t i = first; i < builder->covers->boxes.count; i++) {
        const Vec3 other = builder->covers->boxes.items[i].center;
        if (other.x == corner.x && other.y == corner.y && other.z == corner.z) {
            return true;
        }
    }
    return ARRAY_PUSH(&builder->covers->boxes, point, builder->error);
}

static bool add_corners(const CoverBuilder *builder, uint leaf)
{
    const size_t first = builder->covers->boxes.count;
    const BvhPrimitive *prim = &builder->compiled->bvh_primitives.items[leaf & ~BVH_LEAF];
    bool ok = true;
    do {
        ok = add_corner(builder, first, prim->a) && add_corner(builder, first, prim->b) &&
             add_corner(builder, first, prim->c);
    } while (ok && !(prim++->flags & PRIM_LAST));
    return ok;
}

/* Covers a subtree with about `budget` boxes, which its children share by their areas. */
/* NOLINTNEXTLINE(misc-no-recursion): the BVH's builder limits the depth. */
static bool add_cover(const CoverBuilder *builder, uint root, Bounds bounds, float budget)
{
    const bool is_leaf = root & BVH_LEAF;
    if (budget < BVH_WIDTH || (is_leaf && !builder->has_corners)) {
        return ARRAY_PUSH(&builder->covers->boxes, centered(bounds), builder->error);
    }
    if (is_leaf) {
        return add_corners(builder, root);
    }
    const BvhNode *node = &builder->compiled->bvh_nodes.items[root];
    Bounds boxes[BVH_WIDTH];
    uint count = 0;
    float area = FLT_MIN;
    for (; count < BVH_WIDTH && (!count || node->child[count] != node->child[0]); count++) {
        const Bounds box = {grid_point(node, node->low_x, node->low_y, node->low_z, count),
                            grid_point(node, node->high_x, node->high_y, node->high_z, count)};
        boxes[count] = bounds_overlap(box, bounds);
        area += half_area(box);
    }
    bool ok = true;
    for (uint i = 0; ok && i < count; i++) {
        ok = add_cover(builder, node->child[i], boxes[i],
                       1 + (budget - (float)count) * (half_area(boxes[i]) / area));
    }
    return ok;
}

bool covers_create(const CompiledScene *compiled, double budget, ShapeCovers *covers, Error *error)
{
    if (!ARRAY_RESIZE(&covers->of_shape, compiled->shapes.count, error)) {
        return false;
    }
    /* Until a shape has its cover, its extent counts its instances. */
    Extent *extents = covers->of_shape.items;
    size_t shapes = 0;
    for (size_t i = 0; i < compiled->objects.count; i++) {
        const uint shape = compiled->shape_of_object.items[i];
        shapes +=
            shape != NONE && compiled->shapes.items[shape].instanced && !extents[shape].count++;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < compiled->shapes.count; i++) {
        const Shape *shape = &compiled->shapes.items[i];
        const CoverBuilder builder = {
            compiled, covers, shape->kind == PRIMITIVE_TRIANGLE && !shape->vertex_steps, error};
        const size_t first = covers->boxes.count;
        /* Making a box costs about as much as transforming it this many times. */
        const size_t making = 8;
        ok = !extents[i].count || shape->bvh.root == NONE ||
             add_cover(
                 &builder, shape->bvh.root, shape->bounds,
                 (float)fmin(budget / (double)(shapes * (extents[i].count + making)), MAX_COVER));
        extents[i] = (Extent){first, covers->boxes.count - first};
    }
    return ok;
}

static Bounds bounds_of_cover(const Transform *map, const CenteredBox *boxes, size_t count)
{
    float low[3] = {INFINITY, INFINITY, INFINITY};
    float high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        const Vec3 center = boxes[i].center;
        const Vec3 half = boxes[i].half_size;
        for (int axis = 0; axis < 3; axis++) {
            const float *row = map->m[axis];
            const float middle = row[0] * center.x + row[1] * center.y + row[2] * center.z + row[3];
            const float reach =
                fabsf(row[0]) * half.x + fabsf(row[1]) * half.y + fabsf(row[2]) * half.z;
            low[axis] = MIN(low[axis], middle - reach);
            high[axis] = MAX(high[axis], middle + reach);
        }
    }
    return (Bounds){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

Bounds instance_bounds(const CompiledScene *compiled, const ShapeCovers *covers, uint object)
{
    const ObjectData *data = &compiled->objects.items[object];
    const Extent cover = covers->of_shape.items[compiled->shape_of_object.items[object]];
    const Transform to_world = load_transform(&data->to_world);
    const Bounds bounds =
        data->motion_steps
            ? object_bounds(compiled, object)
            : bounds_of_cover(&to_world, covers->boxes.items + cover.first, cover.count);
    /* The translation counts, since it may cancel coordinates that are far larger. */
    const float reach = vec3_length(bounds.low) + vec3_length(bounds.high) +
                        vec3_length(transform_column(&to_world, 3));
    return bounds_widen(bounds, 0x1p-21f * reach);
}

void covers_release(ShapeCovers *covers)
{
    ARRAY_FREE(&covers->boxes);
    ARRAY_FREE(&covers->of_shape);
}
