/* Decides which geometry is instanced and which is copied into world space, and builds the shapes
 * that are not cached. */
#include "compile/geometry/shapes.h"

#include "base/parallel.h"
#include "compile/geometry/attributes.h"
#include "compile/geometry/dicing.h"
#include "compile/geometry/primitives.h"
#include "compile/geometry/shape_cache.h"

/* Entering an instance slows a ray, so shared geometry is copied into the world instead while that
 * adds no more than this many primitives. */
enum { COPY_BUDGET = 1 << 18 };

/* A shader's rays gain less from an object's own BVH than walks do, so a large mesh is not stored
 * twice for them. */
enum { MAX_PROBED_PRIMITIVES = 1 << 18 };

/* Curves that stand still are traced far faster as straight pieces, at about 70 bytes each. Those
 * that would take the scene over this many stay whole segments. */
enum { PIECE_BUDGET = 1 << 23 };

typedef struct GeometryUsage {
    size_t objects;
    size_t primitives;
    uint shared_build; /* NONE until an instance needs it. */
} GeometryUsage;

typedef struct ShapeJob {
    Compiler *compiler;
    ShapeBuild *builds;
} ShapeJob;

/* Whether a map keeps spheres round, so that it can be applied to radii. */
static bool has_uniform_scale(const Transform *map)
{
    const float scale = (float)cbrt(fabs(transform_determinant(map)));
    for (int axis = 0; axis < 3; axis++) {
        if (!(fabsf(vec3_length(transform_column(map, axis)) - scale) <= 1e-4f * scale)) {
            return false;
        }
    }
    return true;
}

/* It cannot tell what dicing will give. */
static size_t final_primitive_count(const Geometry *geometry)
{
    const int levels = geometry->subdivision_levels;
    return levels ? geometry->corners.count << (2 * levels - 1) : primitive_count(geometry);
}

/* Returns whether shared geometry is to stay shared. */
static bool count_usage(const Scene *scene, GeometryUsage *usage)
{
    uint64_t copies = 0;
    for (size_t i = 0; i < scene->objects.count; i++) {
        const int32_t index = scene->objects.items[i].geometry;
        if (index < 0) {
            continue;
        }
        const Geometry *geometry = &scene->geometries.items[index];
        if (usage[index].objects++) {
            copies += geometry_is_diced(geometry) ? COPY_BUDGET + 1 : usage[index].primitives + 16;
        } else {
            usage[index].primitives = final_primitive_count(geometry);
            usage[index].shared_build = NONE;
        }
    }
    return copies > COPY_BUDGET;
}

static bool has_subsurface(const Compiler *compiler, const Geometry *geometry)
{
    bool has = false;
    for (size_t i = 0; i < geometry->shaders.count; i++) {
        has |= compiler->summaries.shaders.items[geometry->shaders.items[i]].has_subsurface;
    }
    return has;
}

static bool wants_own_bvh(const Compiler *compiler, const Geometry *geometry, size_t primitives)
{
    bool is_probed = false;
    for (size_t i = 0; primitives <= MAX_PROBED_PRIMITIVES && i < geometry->shaders.count; i++) {
        is_probed |=
            compiler->summaries.shaders.items[geometry->shaders.items[i]].probes_own_object;
    }
    return geometry->kind == GEOMETRY_MESH && (is_probed || has_subsurface(compiler, geometry));
}

/* Whether a copy in the world would look unlike an instance, which is displaced once for all its
 * objects, and whose normals are blended before they are stretched. */
static bool copying_would_show(const Compiler *compiler, const Geometry *geometry,
                               const Object *object)
{
    const bool is_smooth = geometry->smooth || geometry->face_smooth.count;
    return shape_displaces(compiler, &(ShapeBuild){.source = geometry}) ||
           (is_smooth && !has_uniform_scale(&object->tfm));
}

/* Until the shapes are found, `shape_of_object` holds the index of a build. */
static bool assign_shape(Compiler *compiler, ShapeBuilds *builds, uint index, GeometryUsage *usage,
                         bool sharing, Error *error)
{
    CompiledScene *out = compiler->out;
    const Object *object = &compiler->scene->objects.items[index];
    const Geometry *geometry = &compiler->scene->geometries.items[object->geometry];
    const bool instanced =
        compiler->options->bvh_per_shape ||
        (usage->objects > 1 && (sharing || copying_would_show(compiler, geometry, object))) ||
        out->objects.items[index].motion_steps ||
        (geometry->kind != GEOMETRY_MESH && !has_uniform_scale(&object->tfm));
    if (geometry->kind != GEOMETRY_MESH && has_subsurface(compiler, geometry)) {
        out->needs.features |= FEATURE_SUBSURFACE_CURVES;
    }
    if (instanced && usage->shared_build != NONE) {
        out->shape_of_object.items[index] = usage->shared_build;
        share_dicing(compiler, &builds->items[usage->shared_build], index);
        return true;
    }
    out->shape_of_object.items[index] = (uint)builds->count;
    if (instanced && !geometry->volume.grids.count) { /* See box_growth. */
        usage->shared_build = (uint)builds->count;
    }
    const size_t steps = compiler->scene->integrator.motion_blur
                             ? geometry->motion.count / geometry->positions.count
                             : 0;
    const ShapeBuild build = {.source = geometry,
                              .object = index,
                              .diced_for = index,
                              .vertex_steps = steps > 1 ? (uint)steps : 0,
                              .instanced = instanced,
                              .has_own_bvh = !instanced &&
                                             wants_own_bvh(compiler, geometry, usage->primitives),
                              .shape = NONE};
    return ARRAY_PUSH(builds, build, error);
}

static void assign_pieces(ShapeBuilds *builds)
{
    uint64_t left = PIECE_BUDGET;
    for (size_t i = 0; i < builds->count; i++) {
        ShapeBuild *build = &builds->items[i];
        if (build->source->kind == GEOMETRY_CURVES && !build->vertex_steps) {
            const uint pieces = segment_pieces(build->source);
            const uint64_t cost = pieces > 1 ? pieces * primitive_count(build->source) : 0;
            build->pieces = cost <= left ? pieces : 0;
            left -= build->pieces ? cost : 0;
        }
    }
}

static bool assign_shapes(Compiler *compiler, ShapeBuilds *builds, Error *error)
{
    const Scene *scene = compiler->scene;
    CompiledScene *out = compiler->out;
    GeometryUsage *usage = NEW(GeometryUsage, scene->geometries.count, error);
    bool ok = usage && ARRAY_RESIZE(&out->shape_of_object, out->objects.count, error);
    const bool sharing = ok && count_usage(scene, usage);
    for (uint i = 0; ok && i < out->objects.count; i++) {
        out->shape_of_object.items[i] = NONE;
        const int32_t geometry = i < scene->objects.count ? scene->objects.items[i].geometry : -1;
        if (geometry >= 0 && usage[geometry].primitives) {
            ok = assign_shape(compiler, builds, i, &usage[geometry], sharing, error);
        }
    }
    memory_free(usage);
    assign_pieces(builds);
    return ok;
}

static bool lay_out_shapes(CompiledScene *out, const ShapeBuilds *builds, Error *error)
{
    const uint kinds[] = {[GEOMETRY_MESH] = PRIMITIVE_TRIANGLE,
                          [GEOMETRY_CURVES] = PRIMITIVE_CURVE,
                          [GEOMETRY_POINTS] = PRIMITIVE_POINT};
    uint64_t vertices = out->vertices.count;
    uint64_t primitives = out->primitives.count;
    for (size_t i = 0; i < builds->count; i++) {
        const ShapeBuild *build = &builds->items[i];
        if (!build->is_new) {
            continue;
        }
        const Geometry *geometry = build_geometry(build);
        Shape *shape = &out->shapes.items[build->shape];
        shape->kind = kinds[geometry->kind];
        shape->vertex_steps = build->vertex_steps;
        shape->pieces = build->pieces;
        shape->instanced = build->instanced;
        shape->owner = build->has_own_bvh ? build->object : NONE;
        shape->first_vertex = (uint32_t)vertices;
        shape->first_primitive = (uint32_t)primitives;
        shape->vertex_count = (uint32_t)geometry_vertices(geometry);
        shape->primitive_count = (uint32_t)primitive_count(geometry);
        vertices += geometry_vertices(geometry) * MAX(shape->vertex_steps, 1);
        primitives += shape->primitive_count;
    }
    if (MAX(vertices, primitives) > 1U << 30) {
        return FAIL(error, CLEAVE_ERROR_UNSUPPORTED,
                    "the scene has over a billion vertices or primitives that are not instanced");
    }
    return ARRAY_EXTEND(&out->vertices, vertices - out->vertices.count, error) &&
           ARRAY_EXTEND(&out->primitives, primitives - out->primitives.count, error);
}

static bool identify_shapes(void *context, size_t begin, size_t end, Error *error)
{
    const ShapeJob *job = context;
    for (ShapeBuild *build = job->builds + begin; build < job->builds + end; build++) {
        if (!list_wanted_attributes(job->compiler, build, error) ||
            !plan_dicing(job->compiler, build, error)) {
            return false;
        }
        build->key = shape_key(job->compiler, build);
    }
    return true;
}

static bool dice_shapes(void *context, size_t begin, size_t end, Error *error)
{
    const ShapeJob *job = context;
    bool ok = true;
    for (ShapeBuild *build = job->builds + begin; ok && build < job->builds + end; build++) {
        ok = !build->is_new || dice_shape(job->compiler, build, error);
    }
    return ok;
}

static bool fill_shapes(void *context, size_t begin, size_t end, Error *error)
{
    const ShapeJob *job = context;
    CompiledScene *out = job->compiler->out;
    for (ShapeBuild *build = job->builds + begin; build < job->builds + end; build++) {
        Shape *shape = &out->shapes.items[build->shape];
        for (size_t i = 0; i < build->source->shaders.count; i++) {
            shape->prim_flags |= compiled_shader_prim_flags(out, build->source->shaders.items[i]) &
                                 SHADER_PRIM_FLAGS;
        }
        if (!build->is_new) {
            continue;
        }
        fill_primitives(build_geometry(build), shape, out->primitives.items);
        if (!fill_vertices(job->compiler, build, shape, error) ||
            !gather_attributes(job->compiler, build, error)) {
            return false;
        }
    }
    return true;
}

static uint place_in_values(const Shape *shape, uint offset)
{
    return offset == NONE ? NONE : (uint)shape->values.first + offset;
}

static void bind_to_shape(CompiledScene *out, ObjectData *object, const Shape *shape,
                          const ShapeBuild *build)
{
    const uint64_t kinds[] = {[PRIMITIVE_TRIANGLE] = 0,
                              [PRIMITIVE_CURVE] = FEATURE_CURVES,
                              [PRIMITIVE_POINT] = FEATURE_POINTS};
    object->flags |= shape->kind | (shape->instanced ? OBJECT_INSTANCED : 0);
    object->first_primitive = shape->first_primitive;
    object->first_vertex = shape->first_vertex;
    object->vertex_count = shape->vertex_count;
    object->vertex_steps = shape->vertex_steps;
    object->uv = place_in_values(shape, shape->uv);
    object->corner_normals = place_in_values(shape, shape->corner_normals);
    object->attributes = build->first_entry;
    out->needs.features |= kinds[shape->kind] | (shape->instanced ? FEATURE_INSTANCES : 0) |
                           (shape->vertex_steps ? FEATURE_VERTEX_MOTION : 0) |
                           (shape->corner_normals != NONE ? FEATURE_CORNER_NORMALS : 0);
    if (shape->kind == PRIMITIVE_CURVE) {
        out->needs.features |=
            (shape->pieces ? 0 : FEATURE_WHOLE_SEGMENTS) |
            (build->source->curve_shape == CURVES_RIBBON ? 0 : FEATURE_ROUND_CURVES);
    }
}

bool compile_shapes(Compiler *compiler, ShapeBuilds *builds, Error *error)
{
    CompiledScene *out = compiler->out;
    if (!assign_shapes(compiler, builds, error)) {
        return false;
    }
    ShapeJob job = {compiler, builds->items};
    const int threads = compiler->options->threads;
    const size_t grain = 1 + builds->count / 1024;
    bool ok = parallel_for(threads, builds->count, grain, identify_shapes, &job, error) &&
              shape_cache_find(compiler, builds, error) &&
              parallel_for(threads, builds->count, 1, dice_shapes, &job, error) &&
              lay_out_shapes(out, builds, error) &&
              parallel_for(threads, builds->count, 1, fill_shapes, &job, error);
    for (size_t i = 0; ok && i < builds->count; i++) {
        ok = append_shape_attributes(out, &builds->items[i], error);
    }
    for (size_t i = 0; ok && i < out->objects.count; i++) {
        uint *shape = &out->shape_of_object.items[i];
        if (*shape != NONE) {
            const ShapeBuild *build = &builds->items[*shape];
            *shape = build->shape;
            bind_to_shape(out, &out->objects.items[i], &out->shapes.items[*shape], build);
        }
    }
    return ok;
}

void shape_builds_release(ShapeBuilds *builds)
{
    for (size_t i = 0; i < builds->count; i++) {
        geometry_release(&builds->items[i].subdivided);
        ARRAY_FREE(&builds->items[i].displaced);
        ARRAY_FREE(&builds->items[i].values);
        ARRAY_FREE(&builds->items[i].wanted);
    }
    ARRAY_FREE(builds);
}
