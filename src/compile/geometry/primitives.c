/* Writes a shape's triangles, curve segments or points and its vertices, and bounds them. */
#include "compile/geometry/primitives.h"

#include "compiled/stored.h"
#include "kernel/data/packing.h"

#include <stdio.h>

enum { ROUND_PIECES = 8 };

size_t primitive_count(const Geometry *geometry)
{
    if (geometry->kind == GEOMETRY_POINTS) {
        return geometry_vertices(geometry);
    }
    const uint32_t minimum = geometry->kind == GEOMETRY_MESH ? 2 : 1;
    size_t count = 0;
    for (size_t face = 0; face < geometry->face_sizes.count; face++) {
        count += MAX(geometry->face_sizes.items[face], minimum) - minimum;
    }
    return count;
}

static uint face_shader(const Geometry *geometry, size_t face)
{
    return geometry->shaders
        .items[geometry->face_shaders.count ? geometry->face_shaders.items[face] : 0];
}

static void fill_triangles(const Geometry *mesh, uint first_vertex, Primitive *next)
{
    for (FanIterator fan = {0}; fan_next(mesh, &fan); next++) {
        for (int i = 0; i < 3; i++) {
            next->vertex[i] = first_vertex + mesh->corners.items[fan.corners[i]];
        }
        next->material =
            face_shader(mesh, fan.face) | (face_is_smooth(mesh, fan.face) ? MATERIAL_SMOOTH : 0);
    }
}

uint segment_pieces(const Geometry *curves)
{
    return curves->curve_shape == CURVES_RIBBON  ? (uint)curves->ribbon_pieces
           : curves->curve_shape == CURVES_ROUND ? ROUND_PIECES
                                                 : 1;
}

static void fill_segments(const Geometry *curves, uint vertex, Primitive *next)
{
    const uint shapes[] = {
        [CURVES_ROUND] = 0, [CURVES_RIBBON] = SEGMENT_RIBBON, [CURVES_LINEAR] = SEGMENT_STRAIGHT};
    const uint style = shapes[curves->curve_shape] | segment_pieces(curves) << SEGMENT_PIECES_SHIFT;
    for (uint curve = 0; curve < curves->face_sizes.count; curve++) {
        const uint size = curves->face_sizes.items[curve];
        for (uint i = 0; i + 1 < size; i++) {
            const uint ends = (i == 0 ? SEGMENT_FIRST : 0) | (i + 2 == size ? SEGMENT_LAST : 0) |
                              (size > SHORT_CURVE ? SEGMENT_OF_LONG_CURVE : 0);
            *next++ = (Primitive){{vertex + i, style | ends, curve}, face_shader(curves, curve)};
        }
        vertex += size;
    }
}

void fill_primitives(const Geometry *geometry, const Shape *shape, Primitive *primitives)
{
    Primitive *first = primitives + shape->first_primitive;
    if (geometry->kind == GEOMETRY_MESH) {
        fill_triangles(geometry, shape->first_vertex, first);
    } else if (geometry->kind == GEOMETRY_CURVES) {
        fill_segments(geometry, shape->first_vertex, first);
    } else {
        for (uint i = 0; i < shape->primitive_count; i++) {
            first[i] = (Primitive){{shape->first_vertex + i, 0, i}, face_shader(geometry, i)};
        }
    }
}

Vec3 *mesh_vertex_normals(const Geometry *mesh, const float *positions, Error *error)
{
    Vec3 *normals = NEW(Vec3, geometry_vertices(mesh), error);
    for (FanIterator fan = {0}; normals && fan_next(mesh, &fan);) {
        const uint32_t *corners = mesh->corners.items;
        const Vec3 a = vector_at(positions, corners[fan.corners[0]]);
        const Vec3 b = vector_at(positions, corners[fan.corners[1]]);
        const Vec3 c = vector_at(positions, corners[fan.corners[2]]);
        const Vec3 normal = vec3_normalize(vec3_cross(vec3_subtract(b, a), vec3_subtract(c, a)));
        for (int i = 0; i < 3; i++) {
            normals[corners[fan.corners[i]]] = vec3_add(normals[corners[fan.corners[i]]], normal);
        }
    }
    for (size_t i = 0; normals && i < geometry_vertices(mesh); i++) {
        normals[i] = vec3_normalize(normals[i]);
    }
    return normals;
}

/* Bump stands for all of a displacement that is "both", so it must start from the old normals. */
bool displacement_turns_normals(const Scene *scene, const ShapeBuild *build)
{
    const UintArray *shaders = &build->source->shaders;
    for (size_t i = 0; build->displaced.count && i < shaders->count; i++) {
        if (scene->shaders.items[shaders->items[i]].displacement_method == DISPLACE_TRUE) {
            return true;
        }
    }
    return false;
}

/* Each step of a deforming mesh may have normals of its own. */
static const Attribute *given_normals(const ShapeBuild *build, uint step)
{
    char name[32];
    snprintf(name, sizeof name, ATTRIBUTE_NORMAL ":%u", step);
    const Attribute *given = attribute_find(&build_geometry(build)->attributes,
                                            build->vertex_steps ? name : ATTRIBUTE_NORMAL);
    return given && given->domain == DOMAIN_VERTEX && given->components == 3 ? given : NULL;
}

static bool fill_normals(const Compiler *compiler, const ShapeBuild *build, uint step,
                         const float *positions, const Transform *to_object, Vertex *vertices,
                         Error *error)
{
    const Geometry *mesh = build_geometry(build);
    if (!mesh->smooth && !mesh->face_smooth.count && !shape_displaces(compiler, build)) {
        return true;
    }
    const Attribute *given = given_normals(build, step);
    const bool use_given = given && !displacement_turns_normals(compiler->scene, build);
    Vec3 *computed = use_given ? NULL : mesh_vertex_normals(mesh, positions, error);
    if (!use_given && !computed) {
        return false;
    }
    for (size_t i = 0; i < geometry_vertices(mesh); i++) {
        const Vec3 normal = transform_normal(
            to_object, use_given ? vector_at(given->values.items, i) : computed[i]);
        vertices[i].extra = pack_normal(normal.x, normal.y, normal.z);
    }
    memory_free(computed);
    return true;
}

/* Enlarges a volume's boundary a little about its centre, so that a floor or a wall in the plane of
 * one of its sides is inside it for every ray, however that is rounded. */
static Transform boundary_growth(const float *positions, size_t count)
{
    Bounds box = bounds_empty();
    for (size_t i = 0; i < count; i++) {
        box = bounds_grow(box, vector_at(positions, i));
    }
    const Vec3 size = vec3_subtract(box.high, box.low);
    const float longest = fmaxf(fmaxf(size.x, size.y), size.z);
    Transform growth = transform_identity();
    for (int axis = 0; axis < 3; axis++) {
        const float share = fminf(0x1p-13f * longest / vec3_component(size, axis), 0x1p-9f);
        growth.m[axis][axis] += share;
        growth.m[axis][3] = -share * vec3_component(bounds_center(box), axis);
    }
    return growth;
}

static bool fill_step(const Compiler *compiler, const ShapeBuild *build, const Shape *shape,
                      uint step, Error *error)
{
    const Geometry *geometry = build_geometry(build);
    const size_t floats = geometry->positions.count;
    const float *resting =
        build->vertex_steps ? geometry->motion.items + step * floats : geometry->positions.items;
    float *moved = build->displaced.count ? NEW(float, floats, error) : NULL;
    if (build->displaced.count && !moved) {
        return false;
    }
    for (size_t i = 0; i < build->displaced.count; i++) {
        moved[i] = resting[i] + build->displaced.items[i];
    }
    const Transform to_world =
        shape->instanced ? transform_identity() : compiler->scene->objects.items[build->object].tfm;
    const Transform to_object = transform_inverse(&to_world);
    const float scale = (float)cbrt(fabs(transform_determinant(&to_world)));
    Transform place = to_world;
    if (shape_is_boundary(compiler, build)) {
        const Transform wider = boundary_growth(moved ? moved : resting, shape->vertex_count);
        place = transform_multiply(&to_world, &wider);
    }
    const float growth = box_growth(build);
    Vertex *vertices =
        compiler->out->vertices.items + shape->first_vertex + (size_t)step * shape->vertex_count;
    for (size_t i = 0; i < shape->vertex_count; i++) {
        Vec3 own = vector_at(moved ? moved : resting, i);
        if (growth > 0) { /* Away from the opposite corner. */
            own = vec3_add(own, vec3_scale(vec3_subtract(own, vector_at(resting, 7 - i)), growth));
        }
        vertices[i].position = store_vector(transform_point(&place, own));
        vertices[i].extra =
            geometry->kind == GEOMETRY_MESH ? 0 : bits_of_float(geometry->radii.items[i] * scale);
    }
    const float *shaping = displacement_turns_normals(compiler->scene, build) ? moved : resting;
    const bool ok = geometry->kind != GEOMETRY_MESH ||
                    fill_normals(compiler, build, step, shaping, &to_object, vertices, error);
    memory_free(moved);
    return ok;
}

bool fill_vertices(const Compiler *compiler, const ShapeBuild *build, Shape *shape, Error *error)
{
    for (uint step = 0; step < MAX(build->vertex_steps, 1); step++) {
        if (!fill_step(compiler, build, shape, step, error)) {
            return false;
        }
    }
    shape->bounds = bounds_empty();
    for (uint i = 0; i < shape->primitive_count; i++) {
        shape->bounds = bounds_merge(
            shape->bounds, primitive_bounds(compiler->out, shape, shape->first_primitive + i));
    }
    return true;
}

float segment_hull(const CompiledScene *compiled, uint primitive, uint step_offset, Vec3 hull[4])
{
    const Primitive *segment = &compiled->primitives.items[primitive];
    const Vertex *start = &compiled->vertices.items[segment->vertex[0] + step_offset];
    const Vertex *keys[4] = {start - (segment->vertex[1] & SEGMENT_FIRST ? 0 : 1), start, start + 1,
                             start + (segment->vertex[1] & SEGMENT_LAST ? 1 : 2)};
    const float handle = segment->vertex[1] & SEGMENT_STRAIGHT ? 0 : 1.0f / 6;
    float largest = 0;
    for (size_t end = 0; end < 2; end++) {
        const Vertex *key = keys[1 + end];
        const Vertex *ahead = keys[2 - end];
        const Vertex *behind = keys[3 * end];
        const Vec3 slope =
            vec3_subtract(load_vector(ahead->position), load_vector(behind->position));
        hull[3 * end] = load_vector(key->position);
        hull[1 + end] = vec3_add(hull[3 * end], vec3_scale(slope, handle));
        const float growth = (float_of_bits(ahead->extra) - float_of_bits(behind->extra)) * handle;
        largest = fmaxf(largest, float_of_bits(key->extra) + fmaxf(growth, 0));
    }
    return largest * (segment->vertex[1] & (SEGMENT_RIBBON | SEGMENT_STRAIGHT) ? 1 : MITRE_REACH);
}

Bounds primitive_bounds(const CompiledScene *compiled, const Shape *shape, uint primitive)
{
    const uint *corners = compiled->primitives.items[primitive].vertex;
    Bounds bounds = bounds_empty();
    float radius = 0;
    for (uint step = 0; step < MAX(shape->vertex_steps, 1); step++) {
        const Vertex *vertices = compiled->vertices.items + (size_t)step * shape->vertex_count;
        if (shape->kind == PRIMITIVE_CURVE) {
            Vec3 hull[4];
            radius =
                fmaxf(radius, segment_hull(compiled, primitive, step * shape->vertex_count, hull));
            for (int i = 0; i < 4; i++) {
                bounds = bounds_grow(bounds, hull[i]);
            }
        } else if (shape->kind == PRIMITIVE_POINT) {
            radius = float_of_bits(vertices[corners[0]].extra);
            bounds = bounds_grow(bounds, load_vector(vertices[corners[0]].position));
        } else {
            for (int i = 0; i < 3; i++) {
                bounds = bounds_grow(bounds, load_vector(vertices[corners[i]].position));
            }
        }
    }
    return bounds_widen(bounds, radius);
}
