/* One ray's traversal and a stream's against trying every triangle, and both against leaks and
 * self-intersection. */
#include "compiled/kernel_view.h"
#include "kernel/bvh/trace.h"
#include "kernel/geometry/surface.h"
#include "kernel/math/warp.h"
#include "kernel/native/stream.h"
#include "support/compiling.h"
#include "support/test.h"

#include <stdio.h>

#define SPHERE "<include src=\"" TESTS_DIR "/conformance/assets/sphere.xml\"/>"

static float3 random_direction(uint64_t *seed)
{
    const float u = random_next(seed);
    return warp_cap(vec2(u, random_next(seed)), 2);
}

/* Slivers and small triangles in a box of side 4, so that spatial splits have work to do. */
static void write_soup(int triangles, uint64_t seed)
{
    FILE *file = fopen(scratch_path("soup.xml"), "w");
    assert_non_null(file);
    fputs("<cycles><mesh P=\"", file);
    for (int i = 0; i < triangles; i++) {
        const float3 first = random_direction(&seed) * (2 * random_next(&seed));
        for (int corner = 0; corner < 3; corner++) {
            const float3 p =
                first + random_direction(&seed) * (corner == 2 && i % 16 == 0 ? 2.0f : 0.1f);
            fprintf(file, "%g %g %g ", p.x, p.y, p.z);
        }
    }
    fputs("\" verts=\"", file);
    for (int i = 0; i < 3 * triangles; i++) {
        fprintf(file, "%d ", i);
    }
    fputs("\" nverts=\"", file);
    for (int i = 0; i < triangles; i++) {
        fputs("3 ", file);
    }
    fputs("\"/></cycles>", file);
    fclose(file);
}

/* Enough copies to stay instances: turned, stretched and mirrored. */
static char *many_copies(const char *element, int copies)
{
    static char text[1 << 16];
    size_t used = 0;
    for (int i = 0; i < copies; i++) {
        used += (size_t)snprintf(text + used, sizeof text - used,
                                 "<transform translate=\"%d %d 0\" rotate=\"%d 1 2 3\" scale=\"%s "
                                 "1 0.7\">%s</transform>",
                                 i % 10 * 3, i / 10 * 3, 37 * i, i % 2 ? "-1.2" : "0.5", element);
    }
    return text;
}

static Hit try_every_triangle(const CompiledScene *compiled, const Ray *ray)
{
    const KernelScene scene = kernel_view(compiled);
    Hit best = hit_miss(ray->t_max);
    for (uint object = 0; object < compiled->objects.count; object++) {
        const uint index = compiled->shape_of_object.items[object];
        const Shape shape = index == NONE ? (Shape){0} : compiled->shapes.items[index];
        for (uint i = shape.first_primitive; i < shape.first_primitive + shape.primitive_count;
             i++) {
            const float3 found = intersect_triangle(ray->origin, ray->direction,
                                                    triangle_corners(&scene, object, i, 0.5f));
            if (found.x > 0 && found.x < best.t) {
                best = (Hit){
                    .t = found.x, .u = found.y, .v = found.z, .primitive = i, .object = object};
            }
        }
    }
    return best;
}

static bool hits_differ(Hit a, Hit b)
{
    return a.primitive != b.primitive || a.object != b.object || fabs(a.t - b.t) > 1e-3f ||
           fabs(a.u - b.u) + fabs(a.v - b.v) > 1e-2f;
}

static void assert_trees_agree(const CompiledScene *compiled, float reach)
{
    enum { RAYS = 20003, TRIANGLE_TESTS = 20000000 };
    static Ray rays[RAYS];
    static const Ray *listed[RAYS];
    static Hit closest[RAYS];
    static Hit blockers[RAYS];
    const KernelScene scene = kernel_view(compiled);
    uint64_t seed = 5;
    for (int i = 0; i < RAYS; i++) {
        const float3 origin = random_direction(&seed) * reach * random_next(&seed);
        const float3 direction = i % 8 ? random_direction(&seed) : vec3(0, i % 16 ? 1 : -1, 0);
        rays[i] = ray_from(origin, direction, reach, RAY_DIFFUSE, 0.5f);
        listed[i] = &rays[i];
    }
    trace_stream(&scene, listed, RAYS, closest, false);
    trace_stream(&scene, listed, RAYS, blockers, true);
    int hits = 0;
    int different = 0;
    for (size_t i = 0; i < RAYS; i++) {
        const Hit alone = trace_closest(&scene, &rays[i]);
        const bool misses = alone.primitive == NONE;
        hits += !misses;
        different += hits_differ(alone, closest[i]) || misses != (blockers[i].primitive == NONE) ||
                     misses != (trace_shadow(&scene, &rays[i]).primitive == NONE) ||
                     (i < TRIANGLE_TESTS / compiled->triangle_count &&
                      hits_differ(alone, try_every_triangle(compiled, &rays[i])));
    }
    assert_in_range(hits, 1000, RAYS - 500);
    assert_in_range(different, 0, 2); /* Rays that graze an edge. */
}

TEST(the_bvh_finds_the_nearest_triangle)
{
    CompiledScene compiled;
    write_soup(3000, 1);
    compile_text(&compiled, "<include src=\"soup.xml\"/>");
    assert_true(compiled.bvh_primitives.count > compiled.primitives.count); /* Some were split. */
    assert_trees_agree(&compiled, 3);
    compiled_release(&compiled);
}

TEST(so_it_does_through_instances)
{
    CompiledScene compiled;
    write_soup(3000, 2);
    compile_text(&compiled, "%s" SPHERE, many_copies("<include src=\"soup.xml\"/>", 100));
    assert_true(compiled.needs.features & FEATURE_INSTANCES);
    assert_trees_agree(&compiled, 12);
    compiled_release(&compiled);
}

static Hit trace_by(const KernelScene *scene, const Ray *ray, bool streamed)
{
    Hit hit = trace_closest(scene, ray);
    if (streamed) {
        trace_stream(scene, &ray, 1, &hit, false);
    }
    return hit;
}

/* Aims exactly at edges, in the middle and near an end, from inside. From each hit, a ray outwards
 * must escape and a ray inwards must cross the ball. */
static void assert_ball_is_sound(const CompiledScene *compiled, float3 center, float radius,
                                 bool streamed)
{
    const KernelScene scene = kernel_view(compiled);
    uint64_t seed = 3;
    for (uint i = 0; i < 2 * compiled->shapes.items[0].primitive_count; i++) {
        const Corners corners = triangle_corners(&scene, 0, i / 2, 0.5f);
        const float3 from = center + random_direction(&seed) * (0.3f * radius);
        const float3 aim = corners_interpolate(corners, i % 2 ? 0.5f : 0.01f, 0) - from;
        const Ray ray = ray_from(from, aim / length(aim), RAY_UNLIMITED, RAY_DIFFUSE, 0.5f);
        const Hit hit = trace_by(&scene, &ray, streamed);
        assert_int_equal(hit.object, 0);
        const ShadePoint point = point_from_hit(&scene, &ray, hit);
        assert_true(point.backfacing);
        const float3 aside = random_direction(&seed) * 0.8f;
        const Ray out = spawn_ray(&point, normalize3(aside - point.geometric_normal), RAY_DIFFUSE);
        const Ray in = spawn_ray(&point, normalize3(aside + point.geometric_normal), RAY_DIFFUSE);
        assert_int_not_equal(trace_by(&scene, &out, streamed).object, 0);
        const Hit across = trace_by(&scene, &in, streamed);
        assert_int_equal(across.object, 0);
        assert_true(across.t > 0.5f * radius);
    }
}

TEST(rays_neither_leak_nor_hit_their_own_surface)
{
    static const float places[][2] = {{1e-3f, 0}, {1, 0},    {1e3f, 0},
                                      {1e-3f, 1}, {1, 3e3f}, {1e3f, 1e6f}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const float radius = places[i][0];
        const float3 center = vec3(1, -0.7f, 0.4f) * places[i][1];
        CompiledScene compiled;
        compile_text(
            &compiled,
            "<transform translate=\"%.9g %.9g %.9g\" rotate=\"33 1 2 3\" scale=\"%g %g %g\">" SPHERE
            "</transform>",
            center.x, center.y, center.z, radius, radius, radius);
        assert_ball_is_sound(&compiled, center, radius, false);
        assert_ball_is_sound(&compiled, center, radius, true);
        compiled_release(&compiled);
    }
}

TEST(nor_do_they_in_a_far_instance)
{
    CompiledScene compiled;
    compile_text(&compiled,
                 "<transform translate=\"900 -700 400\" rotate=\"33 1 2 3\">" SPHERE
                 "</transform>%s",
                 many_copies(SPHERE, 100));
    assert_true(compiled.objects.items[0].flags & OBJECT_INSTANCED);
    assert_ball_is_sound(&compiled, vec3(900, -700, 400), 1, false);
    assert_ball_is_sound(&compiled, vec3(900, -700, 400), 1, true);
    compiled_release(&compiled);
}

static Hit hit_from_above(const KernelScene *scene, float x, float y, float time)
{
    const Ray ray = ray_from(vec3(x, y, 10), vec3(0, 0, -1), 100, RAY_CAMERA, time);
    return trace_closest(scene, &ray);
}

TEST(strands_and_points_have_their_radii)
{
    CompiledScene compiled;
    compile_text(
        &compiled,
        "<curves P=\"0 0 0 1 0 0 2 0 0 3 0 0\" nverts=\"4\" radius=\"0.1\" shape=\"round\"/>"
        "<curves P=\"0 2 0 1 2 0 2 2 0 3 2 0\" nverts=\"4\" radius=\"0.1\" shape=\"ribbon\"/>"
        "<transform scale=\"1 1 3\"><points P=\"0 5 0\" radius=\"0.5\"/></transform>");
    const KernelScene scene = kernel_view(&compiled);
    assert_near(hit_from_above(&scene, 1.25f, 0.06f, 0).t, 10 - 0.08, 1e-4);
    assert_near(hit_from_above(&scene, 1.25f, 0.06f, 0).u, 0.25, 1e-4);
    assert_int_equal(hit_from_above(&scene, 1.25f, 0.101f, 0).primitive, NONE);
    assert_near(hit_from_above(&scene, 1.25f, 2.06f, 0).t, 10, 1e-4);
    assert_near(fabs(hit_from_above(&scene, 1.25f, 2.06f, 0).v), 0.6, 4e-4);
    assert_int_equal(hit_from_above(&scene, 1.25f, 2.101f, 0).primitive, NONE);
    assert_near(hit_from_above(&scene, 0.3f, 5, 0).t, 10 - 3 * 0.4, 1e-4);
    compiled_release(&compiled);
}

/* By the splines themselves, with no BVH and no quick test. */
static float nearest_segment(const KernelScene *scene, uint segments, const Ray *ray)
{
    float nearest = ray->t_max;
    for (uint i = 0; i < segments; i++) {
        nearest = fmin(nearest, intersect_segment(ray->origin, frame_around(ray->direction), 0,
                                                  curve_segment_load(scene, 0, i, ray->time),
                                                  FETCH(scene, primitives, i).vertex[1])
                                    .x);
    }
    return nearest;
}

/* Gives how many rays hit something else than the splines say. */
static int count_wrong_strands(const char *shape, bool moves)
{
    enum { STRANDS = 150, KEYS = 4, RAYS = 3000 };
    static char points[STRANDS * KEYS * 40];
    static char sizes[STRANDS * 2 + 1];
    static char motion[2 * sizeof points + 16];
    uint64_t seed = 9;
    size_t used = 0;
    for (size_t i = 0; i < (size_t)STRANDS * KEYS; i++) {
        const float3 p = random_direction(&seed) * random_next(&seed);
        used += (size_t)snprintf(points + used, sizeof points - used, "%g %g %g ", p.x, p.y, p.z);
        snprintf(sizes + i / KEYS * 2, 3, "%d ", KEYS);
    }
    snprintf(motion, sizeof motion, "motion=\"%s %s\"", points, points);
    CompiledScene compiled;
    compile_text(&compiled,
                 "<integrator motion_blur=\"true\"/>"
                 "<curves P=\"%s\" %s nverts=\"%s\" radius=\"0.004\" shape=\"%s\"/>",
                 points, moves ? motion : "", sizes, shape);
    assert_int_equal((compiled.needs.features & FEATURE_WHOLE_SEGMENTS) != 0, moves);
    const KernelScene scene = kernel_view(&compiled);
    int hits = 0;
    int wrong = 0;
    for (int i = 0; i < RAYS; i++) {
        const float3 origin = random_direction(&seed) * 0.7f;
        const Ray ray = ray_from(origin, random_direction(&seed), 9, RAY_DIFFUSE, 0.5f);
        const float nearest = nearest_segment(&scene, (uint)compiled.primitives.count, &ray);
        hits += nearest < ray.t_max;
        wrong += fabs(trace_by(&scene, &ray, i % 2).t - nearest) > 1e-4f;
    }
    assert_in_range(hits, RAYS / 10, RAYS - RAYS / 10);
    compiled_release(&compiled);
    return wrong;
}

/* Stored pieces have rounded radii and slopes, so a ray that grazes one may differ. */
TEST(no_curly_strand_is_missed)
{
    const char *const shapes[] = {"round", "ribbon", "linear"};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        assert_int_equal(count_wrong_strands(shapes[i], true), 0);
        assert_in_range(count_wrong_strands(shapes[i], false), 0, 2);
    }
}

/* A hairpin of `keys` keys, whose first segment lies over its last. */
static void check_hairpin(int keys)
{
    char points[2000];
    size_t used = 0;
    for (int i = 0; i < keys; i++) {
        used += (size_t)snprintf(points + used, sizeof points - used, "%d 0 %d ",
                                 MIN(i, keys - 1 - i), i < keys / 2);
    }
    CompiledScene compiled;
    compile_text(&compiled, "<curves P=\"%s\" nverts=\"%d\" radius=\"0.1\" shape=\"ribbon\"/>",
                 points, keys);
    const KernelScene scene = kernel_view(&compiled);
    Ray ray = ray_from(vec3(0.4f, 0, 0.5f), vec3(0, 0, -1), 9, RAY_DIFFUSE, 0.5f);
    assert_int_equal(trace_closest(&scene, &ray).primitive, keys - 2);
    ray.source_primitive = ray.source_object = 0;
    assert_int_equal(trace_closest(&scene, &ray).primitive, NONE);
    compiled_release(&compiled);
}

TEST(a_ray_that_leaves_a_strand_does_not_meet_it_again)
{
    check_hairpin(8);
    check_hairpin(SHORT_CURVE);
    check_hairpin(SHORT_CURVE + 4);
}

TEST(a_turning_object_keeps_its_size_between_keys)
{
    CompiledScene compiled;
    compile_text(&compiled,
                 "<integrator motion_blur=\"true\"/>"
                 "<object name=\"o\" motion=\"1 0 0 0 0 1 0 0 0 0 1 0  0 -1 0 0 1 0 0 0 0 0 1 0\"/>"
                 "<state object=\"o\"><points P=\"4 0 0\" radius=\"0.05\"/></state>");
    const KernelScene scene = kernel_view(&compiled);
    for (int step = 0; step <= 20; step++) {
        const float time = (float)step / 20;
        assert_near(
            hit_from_above(&scene, 4 * cos(time * PI_F / 2), 4 * sin(time * PI_F / 2), time).t,
            9.95, 1e-3);
    }
    compiled_release(&compiled);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bvh_finds_the_nearest_triangle),
        cmocka_unit_test(so_it_does_through_instances),
        cmocka_unit_test(rays_neither_leak_nor_hit_their_own_surface),
        cmocka_unit_test(nor_do_they_in_a_far_instance),
        cmocka_unit_test(strands_and_points_have_their_radii),
        cmocka_unit_test(no_curly_strand_is_missed),
        cmocka_unit_test(a_ray_that_leaves_a_strand_does_not_meet_it_again),
        cmocka_unit_test(a_turning_object_keeps_its_size_between_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
