/* Refines a mesh adaptively, by halving its long edges. Whether an edge is halved depends on that
 * edge alone, so the triangles on its two sides agree and each can be cut on its own. */
#include "compile/mesh/refine.h"

#include "compiled/stored.h"

typedef struct RefinedVertex {
    Vec3 position, normal;
    Vec3 bend;           /* From the middle of its parents. */
    uint32_t parents[2]; /* The ends of the edge that it halves, the lower first. */
    int halvings;
} RefinedVertex;

/* A triangle within one of the mesh's own. */
typedef struct SubTriangle {
    uint32_t points[3];
    float barycentrics[3][2]; /* The weights of the second and the third corner of the whole. */
} SubTriangle;

typedef struct Refiner {
    const Geometry *in;
    const Refinement *how;
    Geometry *out;
    ARRAY(RefinedVertex) points; /* The mesh's own vertices, then the new. */
    UintArray middles;           /* An open hash table of the new vertices; 0 is a free slot. */
    ARRAY(SubTriangle) waiting;
    size_t face, corners[3]; /* The triangle being cut. */
    Error *error;
} Refiner;

static uint32_t *middle_slot(const Refiner *refiner, const uint32_t ends[2])
{
    for (uint64_t i = ((uint64_t)ends[0] << 32 | ends[1]) * 0x9e3779b97f4a7c15U >> 32;; i++) {
        uint32_t *slot = &refiner->middles.items[i & (refiner->middles.count - 1)];
        if (!*slot || !memcmp(refiner->points.items[*slot].parents, ends, 2 * sizeof *ends)) {
            return slot;
        }
    }
}

static bool make_room(Refiner *refiner)
{
    const size_t first = geometry_domain_size(refiner->in, DOMAIN_VERTEX);
    const size_t slots = refiner->middles.count;
    if (2 * (refiner->points.count - first) < slots) {
        return true;
    }
    ARRAY_FREE(&refiner->middles);
    if (!ARRAY_RESIZE(&refiner->middles, MAX(2 * slots, 64), refiner->error)) {
        return false;
    }
    for (size_t i = first; i < refiner->points.count; i++) {
        *middle_slot(refiner, refiner->points.items[i].parents) = (uint32_t)i;
    }
    return true;
}

/* The middle of the cubic that leaves each end square to its normal (Vlachos et al. 2001, "Curved
 * PN Triangles"). */
static RefinedVertex edge_midpoint(const RefinedVertex *points, const uint32_t ends[2])
{
    const RefinedVertex *a = &points[ends[0]];
    const RefinedVertex *b = &points[ends[1]];
    const Vec3 edge = vec3_subtract(b->position, a->position);
    const Vec3 bend = vec3_subtract(vec3_scale(b->normal, vec3_dot(edge, b->normal) / 8),
                                    vec3_scale(a->normal, vec3_dot(edge, a->normal) / 8));
    return (RefinedVertex){vec3_add(vec3_add(a->position, vec3_scale(edge, 0.5f)), bend),
                           vec3_normalize(vec3_add(a->normal, b->normal)),
                           bend,
                           {ends[0], ends[1]},
                           MAX(a->halvings, b->halvings) + 1};
}

/* `middle` is left 0 if the edge stays whole. */
static bool halve(Refiner *refiner, uint32_t from, uint32_t to, uint32_t *middle)
{
    const uint32_t ends[2] = {MIN(from, to), MAX(from, to)};
    const RefinedVertex *a = &refiner->points.items[ends[0]];
    const RefinedVertex *b = &refiner->points.items[ends[1]];
    if (MAX(a->halvings, b->halvings) >= refiner->how->max_halvings ||
        !refiner->how->is_too_long(refiner->how->context, a->position, b->position)) {
        return true;
    }
    if (!make_room(refiner)) {
        return false;
    }
    uint32_t *slot = middle_slot(refiner, ends);
    if (!*slot) {
        const RefinedVertex point = edge_midpoint(refiner->points.items, ends);
        if (!ARRAY_PUSH(&refiner->points, point, refiner->error)) {
            return false;
        }
        *slot = (uint32_t)refiner->points.count - 1;
    }
    *middle = *slot;
    return true;
}

static bool keep_values(const Refiner *refiner, const SubTriangle *triangle, const Attribute *from,
                        FloatArray *to)
{
    const size_t width = (size_t)from->components;
    const float *values = from->values.items;
    if (from->domain != DOMAIN_CORNER) {
        return from->domain != DOMAIN_FACE ||
               ARRAY_APPEND(to, values + refiner->face * width, width, refiner->error);
    }
    float blended[3 * 4];
    for (size_t i = 0; i < 3 * width; i++) {
        const float *barycentric = triangle->barycentrics[i / width];
        const float first = values[refiner->corners[0] * width + i % width];
        blended[i] = first +
                     (values[refiner->corners[1] * width + i % width] - first) * barycentric[0] +
                     (values[refiner->corners[2] * width + i % width] - first) * barycentric[1];
    }
    return ARRAY_APPEND(to, blended, 3 * width, refiner->error);
}

static bool emit_triangle(const Refiner *refiner, const SubTriangle *triangle)
{
    const Geometry *in = refiner->in;
    Geometry *out = refiner->out;
    Error *error = refiner->error;
    bool ok = ARRAY_APPEND(&out->corners, triangle->points, 3, error) &&
              ARRAY_PUSH(&out->face_sizes, 3, error) &&
              (!in->face_shaders.count ||
               ARRAY_PUSH(&out->face_shaders, in->face_shaders.items[refiner->face], error)) &&
              (!in->face_smooth.count ||
               ARRAY_PUSH(&out->face_smooth, in->face_smooth.items[refiner->face], error));
    for (size_t i = 0; ok && i < in->attributes.count; i++) {
        ok = keep_values(refiner, triangle, &in->attributes.items[i],
                         &out->attributes.items[i].values);
    }
    return ok;
}

static bool split_triangle(Refiner *refiner, const SubTriangle *triangle)
{
    /* For each set of halved edges, its triangles. 3, 4 and 5 are the middles after 0, 1 and 2. */
    static const char *const patterns[8] = {"",       "032312",    "140420",    "314034042",
                                            "251501", "503253231", "425145150", "035314425345"};
    uint32_t points[6] = {triangle->points[0], triangle->points[1], triangle->points[2]};
    float barycentrics[6][2];
    int halved = 0;
    for (int i = 0; i < 3; i++) {
        if (!halve(refiner, points[i], points[(i + 1) % 3], &points[3 + i])) {
            return false;
        }
        halved |= (points[3 + i] != 0) << i;
        for (int axis = 0; axis < 2; axis++) {
            barycentrics[i][axis] = triangle->barycentrics[i][axis];
            barycentrics[3 + i][axis] =
                (barycentrics[i][axis] + triangle->barycentrics[(i + 1) % 3][axis]) / 2;
        }
    }
    bool ok = halved || emit_triangle(refiner, triangle);
    for (const char *next = patterns[halved]; ok && *next; next += 3) {
        SubTriangle part;
        for (int i = 0; i < 3; i++) {
            part.points[i] = points[next[i] - '0'];
            memcpy(part.barycentrics[i], barycentrics[next[i] - '0'], sizeof part.barycentrics[i]);
        }
        ok = ARRAY_PUSH(&refiner->waiting, part, refiner->error);
    }
    return ok;
}

static bool refine_faces(Refiner *refiner)
{
    const Geometry *in = refiner->in;
    size_t *corners = refiner->corners;
    bool ok = true;
    for (; ok && refiner->face < in->face_sizes.count;
         corners[0] += in->face_sizes.items[refiner->face++]) {
        for (size_t i = 2; ok && i < in->face_sizes.items[refiner->face]; i++) {
            corners[1] = corners[0] + i - 1;
            corners[2] = corners[0] + i;
            const uint32_t *vertices = in->corners.items;
            SubTriangle triangle = {
                {vertices[corners[0]], vertices[corners[1]], vertices[corners[2]]},
                {{0, 0}, {1, 0}, {0, 1}}};
            while ((ok = split_triangle(refiner, &triangle)) && refiner->waiting.count) {
                triangle = refiner->waiting.items[--refiner->waiting.count];
            }
        }
    }
    return ok;
}

/* `from` holds whole copies, each of `width` floats a vertex. Only positions are `bent`. */
static bool interpolate_vertices(const Refiner *refiner, const FloatArray *from, size_t width,
                                 bool bent, FloatArray *to)
{
    const size_t vertices = geometry_domain_size(refiner->in, DOMAIN_VERTEX);
    const size_t copies = vertices ? from->count / (vertices * width) : 0;
    if (!ARRAY_RESIZE(to, copies * refiner->points.count * width, refiner->error)) {
        return false;
    }
    for (size_t copy = 0; copy < copies; copy++) {
        float *values = to->items + copy * refiner->points.count * width;
        memcpy(values, from->items + copy * vertices * width, vertices * width * sizeof *values);
        for (size_t i = vertices * width; i < refiner->points.count * width; i++) {
            const RefinedVertex *point = &refiner->points.items[i / width];
            values[i] = (values[point->parents[0] * width + i % width] +
                         values[point->parents[1] * width + i % width]) /
                            2 +
                        (bent ? vec3_component(point->bend, (int)(i % width)) : 0);
        }
    }
    return true;
}

static bool begin(Refiner *refiner)
{
    const Geometry *in = refiner->in;
    Error *error = refiner->error;
    bool ok = ARRAY_APPEND(&refiner->out->shaders, in->shaders.items, in->shaders.count, error) &&
              ARRAY_RESIZE(&refiner->points, geometry_domain_size(in, DOMAIN_VERTEX), error);
    for (size_t i = 0; ok && i < refiner->points.count; i++) {
        refiner->points.items[i].position = vector_at(in->positions.items, i);
        refiner->points.items[i].normal =
            refiner->how->normals ? refiner->how->normals[i] : (Vec3){0};
    }
    for (size_t i = 0; ok && i < in->attributes.count; i++) {
        const Attribute *from = &in->attributes.items[i];
        ok = attribute_add(&refiner->out->attributes, from->name, from->domain, from->components,
                           error);
    }
    return ok;
}

static bool finish(const Refiner *refiner)
{
    const Geometry *in = refiner->in;
    Geometry *out = refiner->out;
    bool ok = interpolate_vertices(refiner, &in->positions, 3, true, &out->positions) &&
              interpolate_vertices(refiner, &in->motion, 3, true, &out->motion) &&
              interpolate_vertices(refiner, &in->creases.vertex_sharpness, 1, false,
                                   &out->creases.vertex_sharpness);
    for (size_t i = 0; ok && i < in->attributes.count; i++) {
        const Attribute *from = &in->attributes.items[i];
        FloatArray *to = &out->attributes.items[i].values;
        if (from->domain == DOMAIN_VERTEX) {
            ok = interpolate_vertices(refiner, &from->values, (size_t)from->components, false, to);
        } else if (from->domain == DOMAIN_CONSTANT) {
            ok = ARRAY_APPEND(to, from->values.items, from->values.count, refiner->error);
        }
    }
    return ok;
}

bool mesh_refine(const Geometry *in, const Refinement *how, Geometry *out, Error *error)
{
    *out = (Geometry){.smooth = in->smooth};
    Refiner refiner = {.in = in, .how = how, .out = out, .error = error};
    const bool ok = begin(&refiner) && refine_faces(&refiner) && finish(&refiner);
    ARRAY_FREE(&refiner.points);
    ARRAY_FREE(&refiner.middles);
    ARRAY_FREE(&refiner.waiting);
    if (!ok) {
        geometry_release(out);
    }
    return ok;
}
