/* Subdivides a mesh uniformly, after Catmull and Clark (1978), with the limit positions of
 * Halstead, Kass and DeRose (1993). Both the step and the limit move a vertex by multiples of two
 * sums: of the offsets to the middles of its edges, and of those to the centres of its polygons.
 * Offsets keep precision far from the origin. New vertices are numbered: old ones, then one for
 * each edge, then one for each polygon. */
#include "compile/mesh/subdivide.h"

#include "compile/mesh/edges.h"
#include "compile/mesh/smooth_uv.h"

#include <string.h>

typedef enum SubdivisionPass { SUBDIVIDE_SPLIT, SUBDIVIDE_LIMIT } SubdivisionPass;

typedef struct Valence {
    uint32_t edges, faces;
    uint32_t sharp; /* Edges that do not lie between exactly two polygons. */
} Valence;

typedef struct SubdivisionLevel {
    const Geometry *mesh;
    SubdivisionPass pass;
    MeshEdges topology;
    Valence *valences;
    size_t vertices, new_vertices;
} SubdivisionLevel;

static bool level_prepare(SubdivisionLevel *level, Error *error)
{
    const Geometry *mesh = level->mesh;
    level->vertices = geometry_domain_size(mesh, DOMAIN_VERTEX);
    level->valences = NEW(Valence, level->vertices, error);
    if (!level->valences || !mesh_edges_find(mesh, &level->topology, error)) {
        return false;
    }
    for (size_t i = 0; i < mesh->corners.count; i++) {
        level->valences[mesh->corners.items[i]].faces++;
    }
    for (size_t i = 0; i < 2 * level->topology.edges.count; i++) {
        const MeshEdge *edge = &level->topology.edges.items[i / 2];
        level->valences[edge->ends[i % 2]].edges++;
        level->valences[edge->ends[i % 2]].sharp += edge->faces != 2;
    }
    const size_t added = level->topology.edges.count + mesh->face_sizes.count;
    level->new_vertices = level->vertices + (level->pass == SUBDIVIDE_SPLIT ? added : 0);
    return true;
}

static float face_weight(Valence valence, SubdivisionPass pass)
{
    const float n = (float)valence.edges;
    return valence.sharp ? 0 : pass == SUBDIVIDE_SPLIT ? 1 / (n * n) : 4 / (n * (n + 5));
}

static float edge_weight(Valence valence, bool is_sharp, SubdivisionPass pass)
{
    if (!valence.sharp) {
        return face_weight(valence, pass) * (pass == SUBDIVIDE_SPLIT ? 2.0f : 1.0f);
    }
    const bool is_corner = valence.sharp != 2 || valence.faces == 1;
    return is_corner || !is_sharp ? 0 : pass == SUBDIVIDE_SPLIT ? 1.0f / 4 : 1.0f / 3;
}

/* One component of values that lie `stride` floats apart. */
typedef struct ValueChannel {
    const float *from;
    float *to;
    size_t stride;
    bool smooth;
} ValueChannel;

static void apply_edges(const SubdivisionLevel *level, ValueChannel c)
{
    for (size_t i = 0; i < level->topology.edges.count; i++) {
        const MeshEdge *edge = &level->topology.edges.items[i];
        const float start = c.from[edge->ends[0] * c.stride];
        const float half = (c.from[edge->ends[1] * c.stride] - start) / 2;
        if (level->pass == SUBDIVIDE_SPLIT) {
            c.to[(level->vertices + i) * c.stride] = start + half;
        }
        for (int end = 0; c.smooth && end < 2; end++) {
            const uint32_t vertex = edge->ends[end];
            c.to[vertex * c.stride] +=
                edge_weight(level->valences[vertex], edge->faces != 2, level->pass) *
                (end ? -half : half);
        }
    }
}

static void apply_faces(const SubdivisionLevel *level, ValueChannel c)
{
    const Geometry *mesh = level->mesh;
    const size_t first_centre = level->vertices + level->topology.edges.count;
    size_t first = 0;
    for (size_t face = 0; face < mesh->face_sizes.count; face++) {
        const size_t end = first + mesh->face_sizes.items[face];
        double sum = 0;
        for (size_t i = first; i < end; i++) {
            sum += c.from[mesh->corners.items[i] * c.stride];
        }
        const float centre = (float)(sum / (double)(end - first));
        if (level->pass == SUBDIVIDE_SPLIT) {
            c.to[(first_centre + face) * c.stride] = centre;
        }
        for (size_t i = first; c.smooth && i < end; i++) {
            const uint32_t vertex = mesh->corners.items[i];
            c.to[vertex * c.stride] += face_weight(level->valences[vertex], level->pass) *
                                       (centre - c.from[vertex * c.stride]);
            const uint32_t number = level->topology.after_corner.items[i];
            const MeshEdge *edge = &level->topology.edges.items[number];
            if (level->pass == SUBDIVIDE_SPLIT && edge->faces == 2) {
                const float middle =
                    (c.from[edge->ends[0] * c.stride] + c.from[edge->ends[1] * c.stride]) / 2;
                c.to[(level->vertices + number) * c.stride] += (centre - middle) / 4;
            }
        }
        first = end;
    }
}

/* `from` holds whole copies, each of `width` floats a vertex. */
static bool interpolate_vertices(const SubdivisionLevel *level, const FloatArray *from,
                                 size_t width, bool smooth, FloatArray *to, Error *error)
{
    const size_t copies = level->vertices ? from->count / (level->vertices * width) : 0;
    if (!ARRAY_RESIZE(to, copies * level->new_vertices * width, error)) {
        return false;
    }
    for (size_t copy = 0; copy < copies; copy++) {
        const float *source = from->items + copy * level->vertices * width;
        float *target = to->items + copy * level->new_vertices * width;
        memcpy(target, source, level->vertices * width * sizeof *source);
        for (size_t i = 0; i < width; i++) {
            const ValueChannel channel = {source + i, target + i, width, smooth};
            apply_edges(level, channel);
            apply_faces(level, channel);
        }
    }
    return true;
}

/* A corner's quad runs from it to the middle of the next edge, the centre, and the last edge. */
static void split_corner_values(const Geometry *mesh, const float *from, size_t width, float *to)
{
    for (size_t face = 0; face < mesh->face_sizes.count; face++) {
        const size_t size = mesh->face_sizes.items[face];
        for (size_t component = 0; component < width; component++) {
            const float *values = from + component;
            double sum = 0;
            for (size_t i = 0; i < size; i++) {
                sum += values[i * width];
            }
            for (size_t i = 0; i < size; i++) {
                float *quad = to + 4 * i * width + component;
                quad[0] = values[i * width];
                quad[width] = (quad[0] + values[(i + 1) % size * width]) / 2;
                quad[2 * width] = (float)(sum / (double)size);
                quad[3 * width] = (quad[0] + values[(i + size - 1) % size * width]) / 2;
            }
        }
        from += size * width;
        to += 4 * size * width;
    }
}

/* Gives each new polygon the `size` bytes of the one that it came from. */
static void inherit(const SubdivisionLevel *level, const void *from, size_t size, void *to)
{
    const UintArray *sizes = &level->mesh->face_sizes;
    char *next = to;
    for (size_t face = 0; from && to && face < sizes->count; face++) {
        for (size_t i = level->pass == SUBDIVIDE_SPLIT ? sizes->items[face] : 1; i > 0; i--) {
            memcpy(next, (const char *)from + face * size, size);
            next += size;
        }
    }
}

static bool subdivide_attribute(const SubdivisionLevel *level, const Attribute *from, Geometry *out,
                                Error *error)
{
    const bool is_curved = level->mesh->subdivision == SUBDIVISION_CATMULL_CLARK;
    if (is_curved && (strcmp(from->name, ATTRIBUTE_NORMAL) == 0 ||
                      strstr(from->name, ATTRIBUTE_TANGENT_SUFFIX))) {
        return true;
    }
    const size_t width = (size_t)from->components;
    Attribute *to =
        attribute_add(&out->attributes, from->name, from->domain, from->components, error);
    if (!to) {
        return false;
    }
    if (from->domain == DOMAIN_VERTEX) {
        const bool smooth = is_curved && strcmp(from->name, ATTRIBUTE_GENERATED) == 0;
        return interpolate_vertices(level, &from->values, width, smooth, &to->values, error);
    }
    if (!ARRAY_RESIZE(&to->values, geometry_domain_size(out, from->domain) * width, error)) {
        return false;
    }
    if (from->domain == DOMAIN_CONSTANT || level->pass == SUBDIVIDE_LIMIT) {
        for (size_t i = 0; i < to->values.count; i++) {
            to->values.items[i] = from->values.items[i];
        }
    } else if (from->domain == DOMAIN_FACE) {
        inherit(level, from->values.items, width * sizeof(float), to->values.items);
    } else {
        split_corner_values(level->mesh, from->values.items, width, to->values.items);
    }
    return !is_curved || from->domain != DOMAIN_CORNER || width != 2 ||
           smooth_uv_map(level->mesh, &level->topology, level->pass == SUBDIVIDE_LIMIT,
                         from->values.items, to->values.items, error);
}

static bool subdivide_polygons(const SubdivisionLevel *level, Geometry *out, Error *error)
{
    const Geometry *mesh = level->mesh;
    if (level->pass == SUBDIVIDE_LIMIT) {
        return ARRAY_APPEND(&out->corners, mesh->corners.items, mesh->corners.count, error) &&
               ARRAY_APPEND(&out->face_sizes, mesh->face_sizes.items, mesh->face_sizes.count,
                            error);
    }
    if (!ARRAY_RESIZE(&out->face_sizes, mesh->corners.count, error) ||
        !ARRAY_RESIZE(&out->corners, 4 * mesh->corners.count, error)) {
        return false;
    }
    const uint32_t *edges = level->topology.after_corner.items;
    size_t first = 0;
    for (size_t face = 0; face < mesh->face_sizes.count; face++) {
        const size_t end = first + mesh->face_sizes.items[face];
        for (size_t i = first; i < end; i++) {
            uint32_t *quad = &out->corners.items[4 * i];
            quad[0] = mesh->corners.items[i];
            quad[1] = (uint32_t)level->vertices + edges[i];
            quad[2] = (uint32_t)(level->vertices + level->topology.edges.count + face);
            quad[3] = (uint32_t)level->vertices + edges[i > first ? i - 1 : end - 1];
            out->face_sizes.items[i] = 4;
        }
        first = end;
    }
    return true;
}

static bool subdivide_level(const SubdivisionLevel *level, Geometry *out, Error *error)
{
    const Geometry *mesh = level->mesh;
    const bool is_curved = mesh->subdivision == SUBDIVISION_CATMULL_CLARK;
    bool ok = subdivide_polygons(level, out, error) &&
              interpolate_vertices(level, &mesh->positions, 3, is_curved, &out->positions, error) &&
              interpolate_vertices(level, &mesh->motion, 3, is_curved, &out->motion, error) &&
              ARRAY_APPEND(&out->shaders, mesh->shaders.items, mesh->shaders.count, error);
    const size_t faces = out->face_sizes.count;
    ok = ok && ARRAY_RESIZE(&out->face_shaders, mesh->face_shaders.count ? faces : 0, error) &&
         ARRAY_RESIZE(&out->face_smooth, mesh->face_smooth.count ? faces : 0, error);
    if (ok) {
        inherit(level, mesh->face_shaders.items, sizeof(uint32_t), out->face_shaders.items);
        inherit(level, mesh->face_smooth.items, sizeof(uint8_t), out->face_smooth.items);
    }
    for (size_t i = 0; ok && i < mesh->attributes.count; i++) {
        ok = subdivide_attribute(level, &mesh->attributes.items[i], out, error);
    }
    return ok;
}

static bool run_pass(const Geometry *mesh, SubdivisionPass pass, Geometry *out, Error *error)
{
    *out = (Geometry){.smooth = mesh->smooth, .subdivision = mesh->subdivision};
    SubdivisionLevel level = {.mesh = mesh, .pass = pass};
    const bool ok = level_prepare(&level, error) && subdivide_level(&level, out, error);
    mesh_edges_release(&level.topology);
    memory_free(level.valences);
    return ok;
}

bool mesh_subdivide(const Geometry *in, int levels, Geometry *out, Error *error)
{
    *out = (Geometry){0};
    if (levels < 0 || ldexp((double)in->corners.count, 2 * MIN(levels, 32)) > INT32_MAX) {
        return FAIL(error, CLEAVE_ERROR_INPUT, "%d levels of subdivision give too many polygons",
                    levels);
    }
    bool ok = true;
    for (int level = 0; ok && level <= levels; level++) {
        Geometry previous = *out;
        ok = run_pass(level ? &previous : in, level < levels ? SUBDIVIDE_SPLIT : SUBDIVIDE_LIMIT,
                      out, error);
        geometry_release(&previous);
    }
    out->subdivision = SUBDIVISION_NONE;
    out->name = ok && in->name ? string_copy(in->name, error) : NULL;
    if (!ok || (in->name && !out->name)) {
        geometry_release(out);
        return false;
    }
    return true;
}
