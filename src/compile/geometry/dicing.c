/* Chooses how finely to dice a subdivision surface, and dices it. A mesh whose edges are all about
 * as long in the picture is subdivided evenly. Any other, such as ground that runs from the camera
 * to the horizon, is subdivided only until it is smooth, and then refined edge by edge. */
#include "compile/geometry/dicing.h"

#include "base/hash.h"
#include "compile/geometry/dicing_view.h"
#include "compile/geometry/primitives.h"
#include "compile/mesh/normals.h"
#include "compile/mesh/quads.h"
#include "compile/mesh/refine.h"
#include "compile/mesh/subdivide.h"
#include "compiled/stored.h"

#include <float.h>

enum { MAX_QUADS = 1 << 22, SMOOTH_QUADS = 1 << 16, LINEAR_LEVELS = 2 };

/* In corners. A cage that is no larger may be much unlike its limit surface. */
enum { COARSE_CAGE = 1 << 14 };

/* How many times more than its usual part a part of an even mesh may ask for. */
#define MAX_UNEVENNESS 2

/* In facets. Refined edges are from half this to this long, and some are diagonals. */
#define LONGEST_EDGE 1.5f

/* Between a vertex's normal and that of one of its polygons. */
#define CREASE_COSINE 0.95f

static bool is_too_long(const void *view, Vec3 a, Vec3 b)
{
    return edge_facets(view, a, b) > LONGEST_EDGE;
}

/* In facets: the mesh's unit of length, at its first vertex. */
static double apparent_size(const Compiler *compiler, const ShapeBuild *build, uint object)
{
    const DicingView view = dicing_view(compiler, build->source, object);
    const Vec3 seen =
        transform_point(&view.to_camera, vector_at(build->source->positions.items, 0));
    return cbrt(fabs(transform_determinant(&view.to_camera))) / facet_length(&view, seen);
}

void share_dicing(const Compiler *compiler, ShapeBuild *build, uint object)
{
    if (geometry_is_diced(build->source) &&
        apparent_size(compiler, build, object) > apparent_size(compiler, build, build->diced_for)) {
        build->diced_for = object;
    }
}

/* The lengths of a mesh's edges in facets. */
typedef struct EdgeLengths {
    double rms; /* The root mean square. */
    double minimum, maximum;
    double depth_ratio; /* How many times further its far side is than its near side. */
} EdgeLengths;

/* Of the edges that leave the first `vertices`, each taken `times` as long. */
static EdgeLengths measure_edges(const DicingView *view, const Geometry *mesh, size_t vertices,
                                 double times)
{
    size_t count = 0;
    EdgeLengths lengths = {.minimum = INFINITY, .depth_ratio = 1};
    Bounds box = bounds_empty();
    const uint32_t *corners = mesh->corners.items;
    for (size_t face = 0; face < mesh->face_sizes.count;
         corners += mesh->face_sizes.items[face++]) {
        const uint32_t size = mesh->face_sizes.items[face];
        for (uint32_t i = 0; i < size; i++) {
            if (corners[i] >= vertices) {
                continue;
            }
            const Vec3 start = vector_at(mesh->positions.items, corners[i]);
            const Vec3 end = vector_at(mesh->positions.items, corners[(i + 1) % size]);
            const double facets = times * edge_facets(view, start, end);
            lengths.rms += facets * facets;
            lengths.minimum = fmin(lengths.minimum, facets);
            lengths.maximum = fmax(lengths.maximum, facets);
            count++;
            box = bounds_grow(box, transform_point(&view->to_camera, start));
        }
    }
    lengths.rms = sqrt(lengths.rms / (double)count);
    if (view->type != CAMERA_ORTHOGRAPHIC) {
        const Vec3 nearest = vec3_min(vec3_max((Vec3){0}, box.low), box.high);
        const Vec3 furthest = vec3_max(box.high, vec3_scale(box.low, -1));
        lengths.depth_ratio = vec3_length(furthest) / fmax(vec3_length(nearest), 1e-20);
    }
    return lengths;
}

/* A coarse cage is measured on its limit surface, where a cube's edges are half as long. */
static bool measure_cage(const DicingView *view, const Geometry *cage, EdgeLengths *lengths,
                         Error *error)
{
    if (cage->subdivision == SUBDIVISION_LINEAR || cage->corners.count > COARSE_CAGE) {
        *lengths = measure_edges(view, cage, geometry_vertices(cage), 1);
        return true;
    }
    Geometry bare = *cage;
    bare.attributes = (AttributeArray){0};
    bare.motion = (FloatArray){0};
    Geometry halved;
    if (!mesh_subdivide(&bare, 1, &halved, error)) {
        return false;
    }
    *lengths = measure_edges(view, &halved, geometry_vertices(cage), 2);
    geometry_release(&halved);
    return true;
}

/* Cycles splits every cage once, however small it looks. That shows only in a coarse one. */
static int even_levels(const Geometry *mesh, double facets, int max_quads)
{
    int levels = mesh->corners.count <= COARSE_CAGE && mesh->max_subdivisions;
    while (ldexp(1, levels) < facets && levels < mesh->max_subdivisions &&
           ldexp((double)mesh->corners.count, 2 * levels) <= max_quads) {
        levels++;
    }
    return levels;
}

bool plan_dicing(const Compiler *compiler, ShapeBuild *build, Error *error)
{
    const Geometry *mesh = build->source;
    if (!geometry_is_diced(mesh)) {
        build->levels = mesh->subdivision_levels;
        return true;
    }
    const DicingView view = dicing_view(compiler, mesh, build->diced_for);
    EdgeLengths lengths;
    if (!measure_cage(&view, mesh, &lengths, error)) {
        return false;
    }
    build->levels = even_levels(mesh, lengths.rms, MAX_QUADS);
    const bool is_even =
        fmax(lengths.maximum / lengths.rms, lengths.depth_ratio) <= MAX_UNEVENNESS ||
        even_levels(mesh, lengths.minimum, MAX_QUADS) == mesh->max_subdivisions;
    if (!is_even) {
        /* Refinement has only triangles, which cannot follow a quad that is not a parallelogram. */
        build->levels =
            mesh->subdivision == SUBDIVISION_LINEAR
                ? MIN(even_levels(mesh, lengths.rms, SMOOTH_QUADS), LINEAR_LEVELS)
                : MIN(MAX(even_levels(mesh, lengths.rms, SMOOTH_QUADS), 1), build->levels);
        HASH_VALUE(&build->view_key, view);
    }
    return true;
}

/* Coarsens the view until the triangles fit. Their number is judged from ever finer trials. */
static bool fit_budget(const Geometry *mesh, const Refinement *how, DicingView *view, Error *error)
{
    const Geometry bare = {
        .positions = mesh->positions, .face_sizes = mesh->face_sizes, .corners = mesh->corners};
    const double given = (double)geometry_triangle_count(mesh);
    const float wanted = view->facet;
    const double longest = measure_edges(view, mesh, geometry_vertices(mesh), 1).maximum;
    for (int halvings = (int)fmin(log2(fmax(longest, 1)), FLT_MAX_EXP); halvings >= 2; halvings--) {
        view->facet = ldexpf(wanted, halvings);
        Geometry trial;
        if (!mesh_refine(&bare, how, &trial, error)) {
            return false;
        }
        const double share = ((double)trial.face_sizes.count - given) / (2 * MAX_QUADS);
        geometry_release(&trial);
        if (share > 1.0 / 32) {
            view->facet = fmaxf(wanted, view->facet * (float)sqrt(share));
            return true;
        }
    }
    view->facet = wanted;
    return true;
}

/* The normals that refined edges are bent by. A vertex on a crease has none, for the mean of the
 * two sides would make both bulge. */
static Vec3 *bending_normals(const Geometry *source, const Geometry *mesh, Error *error)
{
    Vec3 *normals = mesh_vertex_normals(mesh, mesh->positions.items, error);
    for (FanIterator fan = {0}; normals && geometry_is_creased(source) && fan_next(mesh, &fan);) {
        Vec3 points[3];
        for (int i = 0; i < 3; i++) {
            points[i] = vector_at(mesh->positions.items, mesh->corners.items[fan.corners[i]]);
        }
        const Vec3 across =
            vec3_cross(vec3_subtract(points[1], points[0]), vec3_subtract(points[2], points[0]));
        for (int i = 0; i < 3; i++) {
            Vec3 *normal = &normals[mesh->corners.items[fan.corners[i]]];
            if (vec3_dot(*normal, across) < CREASE_COSINE * vec3_length(across)) {
                *normal = (Vec3){0};
            }
        }
    }
    return normals;
}

static bool dice_unevenly(const Compiler *compiler, ShapeBuild *build, Error *error)
{
    const Geometry *source = build->source;
    Geometry even;
    if (!mesh_subdivide(source, build->levels, &even, error)) {
        return false;
    }
    const bool is_curved = source->subdivision == SUBDIVISION_CATMULL_CLARK;
    Vec3 *normals = is_curved ? bending_normals(source, &even, error) : NULL;
    DicingView view = dicing_view(compiler, source, build->diced_for);
    const Refinement how = {is_too_long, &view, source->max_subdivisions - build->levels, normals};
    const bool ok = (normals || !is_curved) && fit_budget(&even, &how, &view, error) &&
                    mesh_refine(&even, &how, &build->subdivided, error);
    memory_free(normals);
    geometry_release(&even);
    return ok;
}

static bool dice_evenly(ShapeBuild *build, Error *error)
{
    if (!mesh_subdivide(build->source, build->levels, &build->subdivided, error)) {
        return false;
    }
    if (build->levels) {
        mesh_shorten_diagonals(&build->subdivided);
    }
    return true;
}

bool dice_shape(const Compiler *compiler, ShapeBuild *build, Error *error)
{
    const Geometry *source = build->source;
    Geometry *mesh = &build->subdivided;
    if (source->subdivision_levels) {
        return mesh_subdivide(source, build->levels, mesh, error) &&
               mesh_add_weighted_normals(mesh, error) && mesh_split_quads(mesh, error);
    }
    if (!geometry_is_diced(source)) {
        return true;
    }
    return (build->view_key ? dice_unevenly(compiler, build, error) : dice_evenly(build, error)) &&
           (!mesh->creases.vertex_sharpness.count || mesh_add_weighted_normals(mesh, error));
}
