/* Chooses how finely to dice a subdivision surface, and dices it. A mesh whose edges are all about
 * as long in the picture is subdivided evenly. Any other, such as ground that runs from the camera
 * to the horizon, is subdivided only until it is smooth, and then refined edge by edge. */
#include "compile/geometry/dicing.h"

#include "base/hash.h"
#include "compile/geometry/primitives.h"
#include "compile/mesh/normals.h"
#include "compile/mesh/quads.h"
#include "compile/mesh/refine.h"
#include "compile/mesh/subdivide.h"
#include "compiled/stored.h"

enum { MAX_QUADS = 1 << 22, SMOOTH_QUADS = 1 << 16, LINEAR_LEVELS = 2 };

/* How many times more than its usual part a part of an even mesh may ask for. */
#define MAX_UNEVENNESS 2

/* In dicing rates. Refined edges are from half this to this long, and some are diagonals. */
#define LONGEST_EDGE 1.5f

/* Between a vertex's normal and that of one of its polygons. */
#define CREASE_COSINE 0.95f

typedef struct DicingView {
    Transform to_camera;   /* From the mesh's space. */
    float low[2], high[2]; /* The picture's edges on the view plane. */
    float pixel;           /* Its angle; or its width, if that is fixed. */
    float offscreen_scale;
    float longest; /* In pixels. */
    uint type;
} DicingView;

static DicingView view_of(const Compiler *compiler, const ShapeBuild *build, uint object)
{
    const CameraParams *camera = &compiler->out->params.camera;
    const Transform to_camera = load_transform(&camera->to_camera);
    const Transform *to_world = &compiler->scene->objects.items[object].tfm;
    DicingView view = {.to_camera = transform_multiply(&to_camera, to_world),
                       .pixel = fabsf(camera->pixel_step[1]) *
                                (camera->type == CAMERA_PANORAMA ? PI : 1),
                       .offscreen_scale = fmaxf(compiler->scene->camera.offscreen_dicing_scale, 1),
                       .longest = LONGEST_EDGE * build->source->dicing_rate,
                       .type = camera->type};
    for (int axis = 0; axis < 2; axis++) {
        const float start = camera->plane_origin[axis];
        const float end =
            start + camera->pixel_step[axis] * (float)(axis ? camera->height : camera->width);
        view.low[axis] = fminf(start, end);
        view.high[axis] = fmaxf(start, end);
    }
    return view;
}

/* In the camera's space, where a point's own distance from the picture may widen it. */
static float pixel_width(const DicingView *view, Vec3 seen)
{
    const bool is_parallel = view->type == CAMERA_ORTHOGRAPHIC;
    const float depth = is_parallel ? 1 : MAX(seen.z, 0);
    const Vec3 inside = {MIN(MAX(seen.x, view->low[0] * depth), view->high[0] * depth),
                         MIN(MAX(seen.y, view->low[1] * depth), view->high[1] * depth),
                         MAX(seen.z, 0)};
    const float outside =
        view->type == CAMERA_PANORAMA ? 0 : vec3_length(vec3_subtract(seen, inside));
    const float distance = is_parallel ? 1 : vec3_length(seen);
    return MAX(view->pixel * (distance + outside * (view->offscreen_scale - 1)), 1e-20f);
}

static float edge_pixels(const DicingView *view, Vec3 a, Vec3 b)
{
    const Vec3 middle = transform_point(&view->to_camera, vec3_scale(vec3_add(a, b), 0.5f));
    return vec3_length(transform_direction(&view->to_camera, vec3_subtract(a, b))) /
           pixel_width(view, middle);
}

static bool is_too_long(const void *view, Vec3 a, Vec3 b)
{
    return edge_pixels(view, a, b) > ((const DicingView *)view)->longest;
}

/* In pixels: the mesh's unit of length, at its first vertex. */
static double apparent_size(const Compiler *compiler, const ShapeBuild *build, uint object)
{
    const DicingView view = view_of(compiler, build, object);
    const Vec3 seen =
        transform_point(&view.to_camera, vector_at(build->source->positions.items, 0));
    return cbrt(fabs(transform_determinant(&view.to_camera))) / pixel_width(&view, seen);
}

void share_dicing(const Compiler *compiler, ShapeBuild *build, uint object)
{
    if (geometry_is_diced(build->source) &&
        apparent_size(compiler, build, object) > apparent_size(compiler, build, build->diced_for)) {
        build->diced_for = object;
    }
}

/* The lengths of a mesh's edges in pixels. */
typedef struct EdgeLengths {
    double rms; /* The root mean square. */
    double minimum, maximum;
    double depth_ratio; /* How many times further its far side is than its near side. */
} EdgeLengths;

static EdgeLengths measure_edges(const DicingView *view, const Geometry *mesh)
{
    EdgeLengths lengths = {.minimum = INFINITY, .depth_ratio = 1};
    Bounds box = bounds_empty();
    const uint32_t *corners = mesh->corners.items;
    for (size_t face = 0; face < mesh->face_sizes.count;
         corners += mesh->face_sizes.items[face++]) {
        const uint32_t size = mesh->face_sizes.items[face];
        for (uint32_t i = 0; i < size; i++) {
            const Vec3 start = vector_at(mesh->positions.items, corners[i]);
            const double pixels =
                edge_pixels(view, start, vector_at(mesh->positions.items, corners[(i + 1) % size]));
            lengths.rms += pixels * pixels;
            lengths.minimum = fmin(lengths.minimum, pixels);
            lengths.maximum = fmax(lengths.maximum, pixels);
            box = bounds_grow(box, transform_point(&view->to_camera, start));
        }
    }
    lengths.rms = sqrt(lengths.rms / (double)mesh->corners.count);
    if (view->type != CAMERA_ORTHOGRAPHIC) {
        const Vec3 nearest = vec3_min(vec3_max((Vec3){0}, box.low), box.high);
        const Vec3 furthest = vec3_max(box.high, vec3_scale(box.low, -1));
        lengths.depth_ratio = vec3_length(furthest) / fmax(vec3_length(nearest), 1e-20);
    }
    return lengths;
}

static int even_levels(const Geometry *mesh, double pixels, int max_quads)
{
    int levels = 0;
    while (ldexp(mesh->dicing_rate, levels) < pixels && levels < mesh->max_subdivisions &&
           ldexp((double)mesh->corners.count, 2 * levels) <= max_quads) {
        levels++;
    }
    return levels;
}

void plan_dicing(const Compiler *compiler, ShapeBuild *build)
{
    const Geometry *mesh = build->source;
    if (!geometry_is_diced(mesh)) {
        build->levels = mesh->subdivision_levels;
        return;
    }
    const DicingView view = view_of(compiler, build, build->diced_for);
    const EdgeLengths lengths = measure_edges(&view, mesh);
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
}

/* Coarsens the view until the triangles fit. Their number is judged from ever finer trials. */
static bool fit_budget(const Geometry *mesh, const Refinement *how, DicingView *view, Error *error)
{
    const Geometry bare = {
        .positions = mesh->positions, .face_sizes = mesh->face_sizes, .corners = mesh->corners};
    const double given = (double)geometry_triangle_count(mesh);
    const float wanted = view->longest;
    for (int halvings = 12; halvings >= 2; halvings--) {
        view->longest = ldexpf(wanted, halvings);
        Geometry trial;
        if (!mesh_refine(&bare, how, &trial, error)) {
            return false;
        }
        const double share = ((double)trial.face_sizes.count - given) / (2 * MAX_QUADS);
        geometry_release(&trial);
        if (share > 1.0 / 32) {
            view->longest = fmaxf(wanted, view->longest * (float)sqrt(share));
            return true;
        }
    }
    view->longest = wanted;
    return true;
}

/* The normals that refined edges are bent by. A vertex on a crease has none, for the mean of the
 * two sides would make both bulge. */
static Vec3 *bending_normals(const Geometry *source, const Geometry *mesh, Error *error)
{
    Vec3 *normals = mesh_vertex_normals(mesh, mesh->positions.items, error);
    const bool is_creased = source->creases.edges.count || source->creases.vertex_sharpness.count;
    for (FanIterator fan = {0}; normals && is_creased && fan_next(mesh, &fan);) {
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

bool dice_shape(const Compiler *compiler, ShapeBuild *build, Error *error)
{
    const Geometry *source = build->source;
    if (source->subdivision_levels) {
        return mesh_subdivide(source, build->levels, &build->subdivided, error) &&
               mesh_add_weighted_normals(&build->subdivided, error) &&
               mesh_split_quads(&build->subdivided, error);
    }
    if (!build->view_key) {
        return !geometry_is_diced(source) ||
               mesh_subdivide(source, build->levels, &build->subdivided, error);
    }
    Geometry even;
    if (!mesh_subdivide(source, build->levels, &even, error)) {
        return false;
    }
    const bool is_curved = source->subdivision == SUBDIVISION_CATMULL_CLARK;
    Vec3 *normals = is_curved ? bending_normals(source, &even, error) : NULL;
    DicingView view = view_of(compiler, build, build->diced_for);
    const Refinement how = {is_too_long, &view, source->max_subdivisions - build->levels, normals};
    const bool ok = (normals || !is_curved) && fit_budget(&even, &how, &view, error) &&
                    mesh_refine(&even, &how, &build->subdivided, error);
    memory_free(normals);
    geometry_release(&even);
    return ok;
}
