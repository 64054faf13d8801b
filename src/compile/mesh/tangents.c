/* Computes a mesh's tangents, after Mikkelsen, "Simulation of Wrinkled Surfaces Revisited" (2008).
 * Corners with the same position, normal and UV are welded. Those that edges connect, in polygons
 * whose UVs wind the same way, share the angle-weighted mean of their triangles' directions of
 * growing U. */
#include "compile/mesh/tangents.h"

#include <float.h>
#include <string.h>

#define NO_CORNER UINT32_MAX

/* Equal bits mean the same welded vertex. */
typedef struct CornerKey {
    Vec3 position, normal;
    float u, v;
} CornerKey;

typedef struct TangentCorner {
    CornerKey key;
    Vec3 sum;
    uint32_t next;   /* Around its polygon. */
    uint32_t welded; /* The first corner with the same key. */
    uint32_t group;  /* Its parent in a forest of disjoint sets. */
    int32_t winding; /* 1 or -1; 0 where the polygon has no area, on the mesh or in the map. */
} TangentCorner;

typedef struct TangentJob {
    TangentCorner *corners;
    size_t count;
    uint32_t *slots; /* An open hash table of corners: first by key, later by edge. */
    size_t mask;
} TangentJob;

/* `first` is the polygon's first corner. U is taken the short way round from there. */
static void sphere_map(CornerKey *key, const CornerKey *first)
{
    const Vec3 p = key->position;
    key->u = p.x != 0 || p.y != 0 ? 0.5f - atan2f(p.x, p.y) / (2 * PI) : 0;
    key->u -= roundf(key->u - first->u);
    key->v = 1 - acosf(MAX(MIN(vec3_normalize(p).z, 1), -1)) / PI;
}

static void gather(const Geometry *mesh, const Vec3 *normals, const Attribute *uv,
                   TangentCorner *corners)
{
    const Vec3 zero = {0, 0,
                       0}; /* Adding it turns -0 into 0, so that equal keys have equal bits. */
    uint32_t first = 0;
    for (size_t face = 0; face < mesh->face_sizes.count; face++) {
        const uint32_t end = first + mesh->face_sizes.items[face];
        for (uint32_t i = first; i < end; i++) {
            const uint32_t vertex = mesh->corners.items[i];
            CornerKey *key = &corners[i].key;
            key->position = vec3_add(((const Vec3 *)mesh->positions.items)[vertex], zero);
            key->normal = vec3_add(normals[i], zero);
            if (uv) {
                const size_t elements[] = {
                    [DOMAIN_FACE] = face, [DOMAIN_VERTEX] = vertex, [DOMAIN_CORNER] = i};
                const float *value = &uv->values.items[elements[uv->domain] * uv->components];
                key->u = value[0] + 0.0f;
                key->v = uv->components > 1 ? value[1] + 0.0f : 0;
            } else {
                sphere_map(key, &corners[first].key);
            }
            corners[i].next = i + 1 < end ? i + 1 : first;
            corners[i].group = i;
        }
        first = end;
    }
}

/* Twice the triangle's signed area in the map; 0 when it has none there or on the mesh. */
static float map_area(const CornerKey *a, const CornerKey *b, const CornerKey *c)
{
    const Vec3 ab = vec3_subtract(b->position, a->position);
    const Vec3 ac = vec3_subtract(c->position, a->position);
    const Vec3 bc = vec3_subtract(c->position, b->position);
    const float area = (b->u - a->u) * (c->v - a->v) - (b->v - a->v) * (c->u - a->u);
    const bool is_line = vec3_length(ab) == 0 || vec3_length(ac) == 0 || vec3_length(bc) == 0;
    return is_line || !(fabsf(area) > FLT_MIN) ? 0 : area;
}

static Vec3 project_to_plane(Vec3 v, Vec3 normal)
{
    return vec3_normalize(vec3_subtract(v, vec3_scale(normal, vec3_dot(normal, v))));
}

static void add_triangle(TangentCorner *const corner[3], float winding)
{
    const CornerKey *a = &corner[0]->key;
    const Vec3 ab = vec3_subtract(corner[1]->key.position, a->position);
    const Vec3 ac = vec3_subtract(corner[2]->key.position, a->position);
    const Vec3 along_u = vec3_subtract(vec3_scale(ab, (corner[2]->key.v - a->v) * winding),
                                       vec3_scale(ac, (corner[1]->key.v - a->v) * winding));
    for (int i = 0; i < 3; i++) {
        const CornerKey *at = &corner[i]->key;
        const Vec3 out = vec3_subtract(corner[(i + 1) % 3]->key.position, at->position);
        const Vec3 back = vec3_subtract(corner[(i + 2) % 3]->key.position, at->position);
        const float cosine =
            vec3_dot(project_to_plane(out, at->normal), project_to_plane(back, at->normal));
        const float angle = acosf(MAX(MIN(cosine, 1), -1));
        corner[i]->sum =
            vec3_add(corner[i]->sum, vec3_scale(project_to_plane(along_u, at->normal), angle));
    }
}

static void add_polygon(TangentCorner *polygon, uint32_t size)
{
    float area = 0;
    for (uint32_t i = 1; i + 1 < size; i++) {
        area += map_area(&polygon[0].key, &polygon[i].key, &polygon[i + 1].key);
    }
    const int32_t winding = (area > 0) - (area < 0);
    for (uint32_t i = 0; i < size; i++) {
        polygon[i].winding = winding;
    }
    for (uint32_t i = 1; i + 1 < size; i++) {
        if (map_area(&polygon[0].key, &polygon[i].key, &polygon[i + 1].key) * (float)winding > 0) {
            add_triangle((TangentCorner *const[]){polygon, polygon + i, polygon + i + 1},
                         (float)winding);
        }
    }
}

static size_t hash_words(const uint32_t *words, size_t count)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++) {
        hash = (hash ^ words[i]) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    return (size_t)hash;
}

static void clear_slots(const TangentJob *job)
{
    memset(job->slots, 0xff, (job->mask + 1) * sizeof *job->slots);
}

static void weld(const TangentJob *job)
{
    clear_slots(job);
    for (uint32_t i = 0; i < job->count; i++) {
        uint32_t words[sizeof(CornerKey) / sizeof(uint32_t)];
        memcpy(words, &job->corners[i].key, sizeof words);
        size_t slot = hash_words(words, COUNT_OF(words)) & job->mask;
        while (job->slots[slot] != NO_CORNER &&
               memcmp((const void *)&job->corners[job->slots[slot]].key, words, sizeof words) !=
                   0) {
            slot = (slot + 1) & job->mask;
        }
        job->slots[slot] = MIN(job->slots[slot], i);
        job->corners[i].welded = job->slots[slot];
    }
}

static uint32_t root_of(TangentCorner *corners, uint32_t corner)
{
    while (corners[corner].group != corner) {
        corners[corner].group = corners[corners[corner].group].group;
        corner = corners[corner].group;
    }
    return corner;
}

static void join(TangentCorner *corners, uint32_t a, uint32_t b)
{
    a = root_of(corners, a);
    b = root_of(corners, b);
    corners[MAX(a, b)].group = MIN(a, b);
}

/* The slot of the corner whose edge runs between these welded vertices, or a free one. */
static uint32_t *edge_slot(const TangentJob *job, uint32_t from, uint32_t to, int32_t winding)
{
    for (size_t slot = hash_words((uint32_t[]){from, to}, 2);; slot++) {
        uint32_t *entry = &job->slots[slot & job->mask];
        if (*entry == NO_CORNER) {
            return entry;
        }
        const TangentCorner *corner = &job->corners[*entry];
        if (corner->welded == from && job->corners[corner->next].welded == to &&
            corner->winding == winding) {
            return entry;
        }
    }
}

static void join_across_edges(const TangentJob *job)
{
    TangentCorner *corners = job->corners;
    clear_slots(job);
    for (uint32_t i = 0; i < job->count; i++) {
        const uint32_t from = corners[i].welded;
        const uint32_t to = corners[corners[i].next].welded;
        const uint32_t opposite = *edge_slot(job, to, from, corners[i].winding);
        if (opposite != NO_CORNER) {
            join(corners, i, corners[opposite].next);
            join(corners, corners[i].next, opposite);
        }
        *edge_slot(job, from, to, corners[i].winding) = i;
    }
}

static void write_tangents(const TangentJob *job, float *tangents)
{
    TangentCorner *corners = job->corners;
    for (uint32_t i = 0; i < job->count; i++) {
        TangentCorner *root = &corners[root_of(corners, i)];
        root->sum = root == &corners[i] ? root->sum : vec3_add(root->sum, corners[i].sum);
    }
    /* A corner with no direction of its own borrows one from the same welded vertex. */
    uint32_t *fallbacks = job->slots;
    clear_slots(job);
    for (uint32_t i = 0; i < job->count; i++) {
        if (corners[i].group == i && vec3_length(corners[i].sum) > 0) {
            fallbacks[corners[i].welded] = MIN(fallbacks[corners[i].welded], i);
        }
    }
    for (uint32_t i = 0; i < job->count; i++) {
        uint32_t source = root_of(corners, i);
        source = vec3_length(corners[source].sum) > 0 ? source : fallbacks[corners[i].welded];
        const Vec3 tangent =
            source == NO_CORNER ? (Vec3){1, 0, 0} : vec3_normalize(corners[source].sum);
        memcpy(&tangents[4 * (size_t)i], &tangent, sizeof tangent);
        tangents[4 * (size_t)i + 3] = source == NO_CORNER ? -1 : (float)corners[source].winding;
    }
}

bool mesh_tangents(const Geometry *mesh, const Vec3 *corner_normals, const Attribute *uv,
                   FloatArray *tangents, Error *error)
{
    TangentJob job = {.count = mesh->corners.count, .mask = 15};
    while (job.mask < job.count + job.count / 2) {
        job.mask = job.mask * 2 + 1;
    }
    job.corners = NEW(TangentCorner, job.count, error);
    job.slots = job.corners ? NEW(uint32_t, job.mask + 1, error) : NULL;
    const bool ok = job.slots && ARRAY_RESIZE(tangents, 4 * job.count, error);
    if (ok) {
        gather(mesh, corner_normals, uv, job.corners);
        TangentCorner *polygon = job.corners;
        for (size_t face = 0; face < mesh->face_sizes.count; face++) {
            add_polygon(polygon, mesh->face_sizes.items[face]);
            polygon += mesh->face_sizes.items[face];
        }
        weld(&job);
        join_across_edges(&job);
        write_tangents(&job, tangents->items);
    }
    memory_free(job.corners);
    memory_free(job.slots);
    return ok;
}
