/* Subdivides a mesh with OpenSubdiv, and carries its motion, attributes and materials along. */
#include "compile/mesh/subdivide.h"

#include "compile/mesh/opensubdiv_bridge.h"
#include "compile/mesh/seams.h"
#include "compile/texture/texel_image.h"

#include <string.h>

typedef struct SubdivisionJob {
    const Geometry *in;
    Geometry *out;
    int levels;
    RefinedCage surface;
    /* The same polygons, each with vertices of its own, for values that are linear within each. */
    RefinedCage separate;
    UintArray separate_corners;
    UintArray parents; /* For each new polygon, the one that it came from. */
    Error *error;
} SubdivisionJob;

static bool is_curved(const Geometry *mesh)
{
    return mesh->subdivision == SUBDIVISION_CATMULL_CLARK;
}

static bool is_smooth_map(const Geometry *mesh, const Attribute *attribute)
{
    return is_curved(mesh) && attribute->domain == DOMAIN_CORNER && attribute->components == 2;
}

/* A curved surface has other normals and tangents. */
static bool describes_cage(const Geometry *mesh, const Attribute *attribute)
{
    const char *name = attribute->name;
    const bool is_normal = !strcmp(name, ATTRIBUTE_NORMAL) || !strncmp(name, "N:", 2);
    return is_curved(mesh) &&
           (strstr(name, ATTRIBUTE_TANGENT_SUFFIX) || (is_normal && attribute->components == 3));
}

static bool lack_memory(Error *error)
{
    return FAIL(error, CLEAVE_ERROR_MEMORY, "there is not enough memory to subdivide a mesh");
}

static bool refine(const SubdivisionJob *job, Cage cage, RefinedCage *refined)
{
    cage.face_count = job->in->face_sizes.count;
    cage.face_sizes = job->in->face_sizes.items;
    cage.corner_count = job->in->corners.count;
    bool lacks_memory = false;
    if (refined_cage_open(refined, &cage, job->levels, &lacks_memory)) {
        return true;
    }
    return lacks_memory ? lack_memory(job->error)
                        : FAIL(job->error, CLEAVE_ERROR_INPUT,
                               "a mesh cannot be subdivided if a polygon or a vertex has more "
                               "than %d edges",
                               MAX_VALENCE);
}

static bool refine_surface(SubdivisionJob *job)
{
    const Geometry *mesh = job->in;
    UintArray shared = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < mesh->attributes.count; i++) {
        const Attribute *attribute = &mesh->attributes.items[i];
        ok = !is_smooth_map(mesh, attribute) ||
             mesh_append_shared_corners(mesh, attribute->values.items, &shared, job->error);
    }
    const Creases *creases = &mesh->creases;
    const Cage cage = {.vertex_count = geometry_domain_size(mesh, DOMAIN_VERTEX),
                       .corners = mesh->corners.items,
                       .is_curved = is_curved(mesh),
                       .rounds_corners = mesh->rounds_corners,
                       .uv_smoothing = (int)mesh->uv_smoothing,
                       .crease_count = creases->edge_sharpness.count,
                       .crease_edges = creases->edges.items,
                       .crease_sharpness = creases->edge_sharpness.items,
                       .vertex_sharpness = creases->vertex_sharpness.items,
                       .map_count = shared.count / mesh->corners.count,
                       .shared_corners = shared.items};
    ok = ok && refine(job, cage, &job->surface);
    ARRAY_FREE(&shared);
    return ok;
}

static bool refine_separate(SubdivisionJob *job)
{
    UintArray *corners = &job->separate_corners;
    if (!ARRAY_RESIZE(corners, MAX(job->in->corners.count, job->out->corners.count), job->error)) {
        return false;
    }
    for (size_t i = 0; i < corners->count; i++) {
        corners->items[i] = (uint32_t)i;
    }
    const Cage cage = {.vertex_count = job->in->corners.count, .corners = corners->items};
    if (!refine(job, cage, &job->separate)) {
        return false;
    }
    if (job->levels) {
        refined_cage_faces(&job->separate, corners->items, job->parents.items);
    }
    return true;
}

/* `from` holds whole copies, each of `width` floats a vertex. */
static bool interpolate_vertices(const SubdivisionJob *job, const FloatArray *from, int width,
                                 Interpolation kind, FloatArray *to)
{
    const size_t old_size = geometry_domain_size(job->in, DOMAIN_VERTEX) * (size_t)width;
    const size_t new_size = job->surface.vertex_count * (size_t)width;
    const size_t copies = from->count / old_size;
    bool ok = ARRAY_RESIZE(to, copies * new_size, job->error);
    for (size_t i = 0; ok && i < copies; i++) {
        ok = refined_cage_interpolate(&job->surface, kind, 0, width, from->items + i * old_size,
                                      to->items + i * new_size) ||
             lack_memory(job->error);
    }
    return ok;
}

/* Element i of `to` becomes element `sources[i]` of `from`. */
static void gather(const UintArray *sources, const void *from, size_t size, void *to)
{
    for (size_t i = 0; from && to && i < sources->count; i++) {
        memcpy((char *)to + i * size, (const char *)from + sources->items[i] * size, size);
    }
}

static bool interpolate_corners(SubdivisionJob *job, const Attribute *from, float *to)
{
    if (!job->separate.refiner && !refine_separate(job)) {
        return false;
    }
    const size_t width = (size_t)from->components;
    float *values = NEW(float, job->separate.vertex_count *width, job->error);
    const bool ok =
        values && (refined_cage_interpolate(&job->separate, INTERPOLATE_LINEAR, 0, from->components,
                                            from->values.items, values) ||
                   lack_memory(job->error));
    if (ok) {
        gather(&job->separate_corners, values, width * sizeof *values, to);
    }
    memory_free(values);
    return ok;
}

/* `map` counts the smooth UV maps that have gone before. */
static bool subdivide_attribute(SubdivisionJob *job, const Attribute *from, int map)
{
    const size_t width = (size_t)from->components;
    Attribute *to = attribute_add(&job->out->attributes, from->name, from->domain, from->components,
                                  job->error);
    if (!to || !ARRAY_RESIZE(&to->values, geometry_domain_size(job->out, from->domain) * width,
                             job->error)) {
        return false;
    }
    switch (from->domain) {
    case DOMAIN_VERTEX:
        return interpolate_vertices(job, &from->values, from->components,
                                    strcmp(from->name, ATTRIBUTE_GENERATED) ? INTERPOLATE_LINEAR
                                                                            : INTERPOLATE_SMOOTH,
                                    &to->values);
    case DOMAIN_CORNER:
        if (!is_smooth_map(job->in, from)) {
            return interpolate_corners(job, from, to->values.items);
        }
        return refined_cage_interpolate(&job->surface, INTERPOLATE_MAP, map, 2, from->values.items,
                                        to->values.items) ||
               lack_memory(job->error);
    case DOMAIN_FACE:
        gather(&job->parents, from->values.items, width * sizeof(float), to->values.items);
        return true;
    default:
        memcpy(to->values.items, from->values.items, width * sizeof(float));
        return true;
    }
}

static bool subdivide_srgb(SubdivisionJob *job, const Attribute *from)
{
    Attribute encoded = *from;
    encoded.values = (FloatArray){0};
    bool ok = ARRAY_APPEND(&encoded.values, from->values.items, from->values.count, job->error);
    colors_to_srgb((Rgba *)encoded.values.items, encoded.values.count / 4);
    ok = ok && subdivide_attribute(job, &encoded, 0);
    if (ok) {
        const FloatArray *made = &attribute_find(&job->out->attributes, from->name)->values;
        colors_from_srgb((Rgba *)made->items, made->count / 4);
    }
    ARRAY_FREE(&encoded.values);
    return ok;
}

static bool subdivide_polygons(SubdivisionJob *job)
{
    const Geometry *in = job->in;
    Geometry *out = job->out;
    const size_t faces = job->surface.face_count;
    if (!ARRAY_RESIZE(&job->parents, faces, job->error) ||
        !ARRAY_RESIZE(&out->face_sizes, faces, job->error) ||
        !ARRAY_RESIZE(&out->corners, job->levels ? 4 * faces : in->corners.count, job->error) ||
        !ARRAY_RESIZE(&out->face_shaders, in->face_shaders.count ? faces : 0, job->error) ||
        !ARRAY_RESIZE(&out->face_smooth, in->face_smooth.count ? faces : 0, job->error)) {
        return false;
    }
    for (size_t face = 0; face < faces; face++) {
        out->face_sizes.items[face] = job->levels ? 4 : in->face_sizes.items[face];
        job->parents.items[face] = (uint32_t)face;
    }
    if (job->levels) {
        refined_cage_faces(&job->surface, out->corners.items, job->parents.items);
    } else {
        memcpy(out->corners.items, in->corners.items, in->corners.count * sizeof(uint32_t));
    }
    gather(&job->parents, in->face_shaders.items, sizeof(uint32_t), out->face_shaders.items);
    gather(&job->parents, in->face_smooth.items, sizeof(uint8_t), out->face_smooth.items);
    return true;
}

static bool mark_creases(const SubdivisionJob *job)
{
    if (!is_curved(job->in) || !geometry_is_diced(job->in) || !geometry_is_creased(job->in)) {
        return true;
    }
    FloatArray *sharpness = &job->out->creases.vertex_sharpness;
    if (!ARRAY_RESIZE(sharpness, job->surface.vertex_count, job->error)) {
        return false;
    }
    refined_cage_mark_creases(&job->surface, FULL_SHARPNESS, sharpness->items);
    return true;
}

static bool subdivide(SubdivisionJob *job)
{
    const Geometry *in = job->in;
    Geometry *out = job->out;
    bool ok = refine_surface(job) && subdivide_polygons(job) && mark_creases(job) &&
              interpolate_vertices(job, &in->positions, 3, INTERPOLATE_SMOOTH, &out->positions) &&
              interpolate_vertices(job, &in->motion, 3, INTERPOLATE_SMOOTH, &out->motion);
    int map = 0;
    for (size_t i = 0; ok && i < in->attributes.count; i++) {
        const Attribute *attribute = &in->attributes.items[i];
        if (!describes_cage(in, attribute)) {
            ok = attribute->blends_srgb ? subdivide_srgb(job, attribute)
                                        : subdivide_attribute(job, attribute, map);
        }
        map += is_smooth_map(in, attribute);
    }
    return ok;
}

bool mesh_subdivide(const Geometry *in, int levels, Geometry *out, Error *error)
{
    *out = (Geometry){.smooth = in->smooth};
    if (levels < 0 || ldexp((double)in->corners.count, 2 * MIN(MAX(levels, 1), 32)) > INT32_MAX) {
        return FAIL(error, CLEAVE_ERROR_INPUT, "%d levels of subdivision give too many polygons",
                    levels);
    }
    SubdivisionJob job = {.in = in, .out = out, .levels = levels, .error = error};
    out->name = in->name ? string_copy(in->name, error) : NULL;
    const bool ok = (out->name || !in->name) &&
                    ARRAY_APPEND(&out->shaders, in->shaders.items, in->shaders.count, error) &&
                    (!in->corners.count || subdivide(&job));
    refined_cage_close(&job.surface);
    refined_cage_close(&job.separate);
    ARRAY_FREE(&job.separate_corners);
    ARRAY_FREE(&job.parents);
    if (!ok) {
        geometry_release(out);
    }
    return ok;
}
