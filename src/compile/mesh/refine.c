/* Whether an edge is halved depends on that edge alone, so the triangles on its two sides agree
 * and each can be cut on its own. */
#include "compile/mesh/refine.h"

#include "compile/stored.h"

typedef struct Knot {
    Vec3 position, normal;
    Vec3 bend;           /* From the middle of its parents. */
    uint32_t parents[2]; /* The ends of the edge that it halves, the lower first. */
    int halvings;
} Knot;

/* A triangle within one of the mesh's own. */
typedef struct Shard {
    uint32_t knots[3];
    float places[3][2]; /* The weights of the second and the third corner of the whole. */
} Shard;

typedef struct Cutter {
    const Geometry *in;
    const Refinement *how;
    Geometry *out;
    ARRAY(Knot) knots; /* The mesh's own vertices, then the new. */
    UintArray middles; /* An open hash table of the new knots; 0 is a free slot. */
    ARRAY(Shard) waiting;
    size_t face, corners[3]; /* The triangle being cut. */
    Error *error;
} Cutter;

static uint32_t *middle_slot(const Cutter *cutter, const uint32_t ends[2])
{
    for (uint64_t i = ((uint64_t)ends[0] << 32 | ends[1]) * 0x9e3779b97f4a7c15U >> 32;; i++) {
        uint32_t *slot = &cutter->middles.items[i & (cutter->middles.count - 1)];
        if (!*slot || !memcmp(cutter->knots.items[*slot].parents, ends, 2 * sizeof *ends)) {
            return slot;
        }
    }
}

static bool make_room(Cutter *cutter)
{
    const size_t first = geometry_domain_size(cutter->in, DOMAIN_VERTEX);
    const size_t slots = cutter->middles.count;
    if (2 * (cutter->knots.count - first) < slots) {
        return true;
    }
    ARRAY_FREE(&cutter->middles);
    if (!ARRAY_RESIZE(&cutter->middles, MAX(2 * slots, 64), cutter->error)) {
        return false;
    }
    for (size_t i = first; i < cutter->knots.count; i++) {
        *middle_slot(cutter, cutter->knots.items[i].parents) = (uint32_t)i;
    }
    return true;
}

/* The middle of the cubic that leaves each end square to its normal (Vlachos et al. 2001, "Curved
 * PN Triangles"). */
static Knot knot_between(const Knot *knots, const uint32_t ends[2])
{
    const Knot *a = &knots[ends[0]];
    const Knot *b = &knots[ends[1]];
    const Vec3 edge = vec3_subtract(b->position, a->position);
    const Vec3 bend = vec3_subtract(vec3_scale(b->normal, vec3_dot(edge, b->normal) / 8),
                                    vec3_scale(a->normal, vec3_dot(edge, a->normal) / 8));
    return (Knot){vec3_add(vec3_add(a->position, vec3_scale(edge, 0.5f)), bend),
                  vec3_normalize(vec3_add(a->normal, b->normal)),
                  bend,
                  {ends[0], ends[1]},
                  MAX(a->halvings, b->halvings) + 1};
}

/* `middle` is left 0 if the edge stays whole. */
static bool halve(Cutter *cutter, uint32_t from, uint32_t to, uint32_t *middle)
{
    const uint32_t ends[2] = {MIN(from, to), MAX(from, to)};
    const Knot *a = &cutter->knots.items[ends[0]];
    const Knot *b = &cutter->knots.items[ends[1]];
    if (MAX(a->halvings, b->halvings) >= cutter->how->most_halvings ||
        !cutter->how->is_too_long(cutter->how->context, a->position, b->position)) {
        return true;
    }
    if (!make_room(cutter)) {
        return false;
    }
    uint32_t *slot = middle_slot(cutter, ends);
    if (!*slot) {
        const Knot knot = knot_between(cutter->knots.items, ends);
        if (!ARRAY_PUSH(&cutter->knots, knot, cutter->error)) {
            return false;
        }
        *slot = (uint32_t)cutter->knots.count - 1;
    }
    *middle = *slot;
    return true;
}

static bool keep_values(const Cutter *cutter, const Shard *shard, const Attribute *from,
                        FloatArray *to)
{
    const size_t width = (size_t)from->components;
    const float *values = from->values.items;
    if (from->domain != DOMAIN_CORNER) {
        return from->domain != DOMAIN_FACE ||
               ARRAY_APPEND(to, values + cutter->face * width, width, cutter->error);
    }
    float blended[3 * 4];
    for (size_t i = 0; i < 3 * width; i++) {
        const float *place = shard->places[i / width];
        const float first = values[cutter->corners[0] * width + i % width];
        blended[i] = first + (values[cutter->corners[1] * width + i % width] - first) * place[0] +
                     (values[cutter->corners[2] * width + i % width] - first) * place[1];
    }
    return ARRAY_APPEND(to, blended, 3 * width, cutter->error);
}

static bool keep_shard(const Cutter *cutter, const Shard *shard)
{
    const Geometry *in = cutter->in;
    Geometry *out = cutter->out;
    Error *error = cutter->error;
    bool ok = ARRAY_APPEND(&out->corners, shard->knots, 3, error) &&
              ARRAY_PUSH(&out->face_sizes, 3, error) &&
              (!in->face_shaders.count ||
               ARRAY_PUSH(&out->face_shaders, in->face_shaders.items[cutter->face], error)) &&
              (!in->face_smooth.count ||
               ARRAY_PUSH(&out->face_smooth, in->face_smooth.items[cutter->face], error));
    for (size_t i = 0; ok && i < in->attributes.count; i++) {
        ok = keep_values(cutter, shard, &in->attributes.items[i], &out->attributes.items[i].values);
    }
    return ok;
}

static bool cut_shard(Cutter *cutter, const Shard *shard)
{
    /* For each set of halved edges, its triangles. 3, 4 and 5 are the middles after 0, 1 and 2. */
    static const char *const patterns[8] = {"",       "032312",    "140420",    "314034042",
                                            "251501", "503253231", "425145150", "035314425345"};
    uint32_t knots[6] = {shard->knots[0], shard->knots[1], shard->knots[2]};
    float places[6][2];
    int halved = 0;
    for (int i = 0; i < 3; i++) {
        if (!halve(cutter, knots[i], knots[(i + 1) % 3], &knots[3 + i])) {
            return false;
        }
        halved |= (knots[3 + i] != 0) << i;
        for (int axis = 0; axis < 2; axis++) {
            places[i][axis] = shard->places[i][axis];
            places[3 + i][axis] = (places[i][axis] + shard->places[(i + 1) % 3][axis]) / 2;
        }
    }
    bool ok = halved || keep_shard(cutter, shard);
    for (const char *next = patterns[halved]; ok && *next; next += 3) {
        Shard part;
        for (int i = 0; i < 3; i++) {
            part.knots[i] = knots[next[i] - '0'];
            memcpy(part.places[i], places[next[i] - '0'], sizeof part.places[i]);
        }
        ok = ARRAY_PUSH(&cutter->waiting, part, cutter->error);
    }
    return ok;
}

static bool cut_faces(Cutter *cutter)
{
    const Geometry *in = cutter->in;
    size_t *corners = cutter->corners;
    bool ok = true;
    for (; ok && cutter->face < in->face_sizes.count;
         corners[0] += in->face_sizes.items[cutter->face++]) {
        for (size_t i = 2; ok && i < in->face_sizes.items[cutter->face]; i++) {
            corners[1] = corners[0] + i - 1;
            corners[2] = corners[0] + i;
            const uint32_t *vertices = in->corners.items;
            Shard shard = {{vertices[corners[0]], vertices[corners[1]], vertices[corners[2]]},
                           {{0, 0}, {1, 0}, {0, 1}}};
            while ((ok = cut_shard(cutter, &shard)) && cutter->waiting.count) {
                shard = cutter->waiting.items[--cutter->waiting.count];
            }
        }
    }
    return ok;
}

/* `from` holds whole copies, each of `width` floats a vertex. Only positions are `bent`. */
static bool carry_vertices(const Cutter *cutter, const FloatArray *from, size_t width, bool bent,
                           FloatArray *to)
{
    const size_t vertices = geometry_domain_size(cutter->in, DOMAIN_VERTEX);
    const size_t copies = vertices ? from->count / (vertices * width) : 0;
    if (!ARRAY_RESIZE(to, copies * cutter->knots.count * width, cutter->error)) {
        return false;
    }
    for (size_t copy = 0; copy < copies; copy++) {
        float *values = to->items + copy * cutter->knots.count * width;
        memcpy(values, from->items + copy * vertices * width, vertices * width * sizeof *values);
        for (size_t i = vertices * width; i < cutter->knots.count * width; i++) {
            const Knot *knot = &cutter->knots.items[i / width];
            values[i] = (values[knot->parents[0] * width + i % width] +
                         values[knot->parents[1] * width + i % width]) /
                            2 +
                        (bent ? vec3_component(knot->bend, (int)(i % width)) : 0);
        }
    }
    return true;
}

static bool begin(Cutter *cutter)
{
    const Geometry *in = cutter->in;
    Error *error = cutter->error;
    bool ok = ARRAY_APPEND(&cutter->out->shaders, in->shaders.items, in->shaders.count, error) &&
              ARRAY_RESIZE(&cutter->knots, geometry_domain_size(in, DOMAIN_VERTEX), error);
    for (size_t i = 0; ok && i < cutter->knots.count; i++) {
        cutter->knots.items[i].position = vector_at(in->positions.items, i);
        cutter->knots.items[i].normal = cutter->how->normals ? cutter->how->normals[i] : (Vec3){0};
    }
    for (size_t i = 0; ok && i < in->attributes.count; i++) {
        const Attribute *from = &in->attributes.items[i];
        ok = attribute_add(&cutter->out->attributes, from->name, from->domain, from->components,
                           error);
    }
    return ok;
}

static bool finish(const Cutter *cutter)
{
    const Geometry *in = cutter->in;
    Geometry *out = cutter->out;
    bool ok = carry_vertices(cutter, &in->positions, 3, true, &out->positions) &&
              carry_vertices(cutter, &in->motion, 3, true, &out->motion);
    for (size_t i = 0; ok && i < in->attributes.count; i++) {
        const Attribute *from = &in->attributes.items[i];
        FloatArray *to = &out->attributes.items[i].values;
        if (from->domain == DOMAIN_VERTEX) {
            ok = carry_vertices(cutter, &from->values, (size_t)from->components, false, to);
        } else if (from->domain == DOMAIN_CONSTANT) {
            ok = ARRAY_APPEND(to, from->values.items, from->values.count, cutter->error);
        }
    }
    return ok;
}

bool mesh_refine(const Geometry *in, const Refinement *how, Geometry *out, Error *error)
{
    *out = (Geometry){.smooth = in->smooth};
    Cutter cutter = {.in = in, .how = how, .out = out, .error = error};
    const bool ok = begin(&cutter) && cut_faces(&cutter) && finish(&cutter);
    ARRAY_FREE(&cutter.knots);
    ARRAY_FREE(&cutter.middles);
    ARRAY_FREE(&cutter.waiting);
    if (!ok) {
        geometry_release(out);
    }
    return ok;
}
