/* Rasterizes the bake targets in UV space, to find the triangle at each texel. */
#include "render/bake.h"

#include "kernel/data/ray_flags.h"

#include <string.h>

typedef struct BakeMap {
    uint32_t width, height;
    uint32_t *entries; /* An object and a primitive for each pixel, from the top. */
} BakeMap;

typedef struct RasterVertex {
    double x, y; /* In pixels, with y up and whole numbers at their centres. */
} RasterVertex;

/* Twice the signed area. Swapping `a` and `b` negates it exactly, so a shared edge has no gap. */
static double edge_function(RasterVertex a, RasterVertex b, double x, double y)
{
    return (a.x - x) * (b.y - y) - (a.y - y) * (b.x - x);
}

static int64_t clamp_pixel(double place, uint32_t size)
{
    return (int64_t)fmin(fmax(place, -1), size);
}

static void rasterize_triangle(const BakeMap *map, const float *uv, uint32_t object,
                               uint32_t primitive)
{
    RasterVertex c[3];
    for (int i = 0; i < 3; i++) {
        c[i] = (RasterVertex){(double)uv[2 * i] * map->width - 0.5,
                              (double)uv[2 * i + 1] * map->height - 0.5};
    }
    const double area = edge_function(c[0], c[1], c[2].x, c[2].y);
    const int64_t left = clamp_pixel(ceil(fmin(c[0].x, fmin(c[1].x, c[2].x))), map->width);
    const int64_t right = clamp_pixel(floor(fmax(c[0].x, fmax(c[1].x, c[2].x))), map->width - 1);
    const int64_t low = clamp_pixel(ceil(fmin(c[0].y, fmin(c[1].y, c[2].y))), map->height);
    const int64_t high = clamp_pixel(floor(fmax(c[0].y, fmax(c[1].y, c[2].y))), map->height - 1);
    for (int64_t y = MAX(low, 0); area != 0 && y <= high; y++) {
        for (int64_t x = MAX(left, 0); x <= right; x++) {
            bool is_inside = true;
            for (int i = 0; i < 3; i++) {
                is_inside &= edge_function(c[i], c[(i + 1) % 3], (double)x, (double)y) * area >= 0;
            }
            if (is_inside) {
                uint32_t *entry = map->entries + 2 * ((map->height - 1 - y) * map->width + x);
                entry[0] = object;
                entry[1] = primitive;
            }
        }
    }
}

static const Geometry *mesh_of(const Scene *scene, const Object *object)
{
    const Geometry *geometry =
        object->geometry >= 0 ? &scene->geometries.items[object->geometry] : NULL;
    return geometry && geometry->kind == GEOMETRY_MESH ? geometry : NULL;
}

static bool has_uv_map(const Scene *scene, const Object *object)
{
    const Geometry *mesh = mesh_of(scene, object);
    return mesh && mesh->corners.count && attribute_find(&mesh->attributes, ATTRIBUTE_UV);
}

static bool rasterize_object(const Scene *scene, uint32_t index, const CompiledScene *compiled,
                             const BakeMap *map, Error *error)
{
    const Object *object = &scene->objects.items[index];
    const ObjectData *data = &compiled->objects.items[index];
    const uint32_t shape = compiled->shape_of_object.items[index];
    const char *name = object->name ? object->name : "";
    if (!has_uv_map(scene, object) || shape == NONE || data->uv == NONE) {
        return FAIL(error, CLEAVE_ERROR_INPUT, "the object \"%s\" has no UV map to bake into",
                    name);
    }
    if (!(data->visibility & RAY_CAMERA)) {
        return FAIL(error, CLEAVE_ERROR_INPUT,
                    "the object \"%s\" is hidden from the camera, so it cannot be baked", name);
    }
    for (uint32_t i = 0; i < compiled->shapes.items[shape].primitive_count; i++) {
        rasterize_triangle(map, compiled->attribute_values.items + data->uv + 6 * (size_t)i, index,
                           data->first_primitive + i);
    }
    return true;
}

static bool is_chosen(const Object *object, const char *name)
{
    return name ? object->name && strcmp(object->name, name) == 0 : object->is_bake_target;
}

/* The objects of that name; without one the scene's bake targets, or its only mesh with UVs. */
static bool rasterize_targets(const Scene *scene, const char *name, const CompiledScene *compiled,
                              const BakeMap *map, Error *error)
{
    size_t chosen = 0;
    size_t mapped = 0;
    uint32_t last_mapped = 0;
    for (uint32_t i = 0; i < scene->objects.count; i++) {
        const Object *object = &scene->objects.items[i];
        if (is_chosen(object, name) && !rasterize_object(scene, i, compiled, map, error)) {
            return false;
        }
        chosen += is_chosen(object, name);
        mapped += has_uv_map(scene, object);
        last_mapped = has_uv_map(scene, object) ? i : last_mapped;
    }
    if (name) {
        return chosen || FAIL(error, CLEAVE_ERROR_INPUT, "the scene has no object \"%s\"", name);
    }
    if (!chosen && mapped != 1) {
        return FAIL(error, CLEAVE_ERROR_INPUT, "%zu objects have a UV map%s", mapped,
                    mapped ? ", so name the one to bake" : ", so there is nothing to bake into");
    }
    return chosen || rasterize_object(scene, last_mapped, compiled, map, error);
}

static bool add_room(CompiledScene *compiled, size_t words, Error *error)
{
    const size_t start = compiled->texels.count;
    if (start + words > NONE) {
        return FAIL(error, CLEAVE_ERROR_UNSUPPORTED, "the textures and the map are over 16 GB");
    }
    compiled->params.film.bake_map = (uint32_t)start;
    return ARRAY_RESIZE(&compiled->texels, start + words, error);
}

static uint32_t first_target(const Scene *scene, const CompiledScene *compiled)
{
    for (uint32_t i = 0; i < scene->objects.count; i++) {
        const Object *object = &scene->objects.items[i];
        if (object->is_bake_target && mesh_of(scene, object) &&
            compiled->shape_of_object.items[i] != NONE) {
            return i;
        }
    }
    return NONE;
}

/* A point gives its triangle's number in two parts, since a float would round a large one. */
static bool add_points(const Scene *scene, size_t pixels, CompiledScene *compiled, Error *error)
{
    const FloatArray *points = &scene->camera.bake_points;
    const uint32_t target = first_target(scene, compiled);
    if (target == NONE) {
        return FAIL(error, CLEAVE_ERROR_INPUT, "bake_points: no mesh has is_bake_target set");
    }
    if (points->count != BAKE_POINT_WORDS * pixels) {
        return FAIL(error, CLEAVE_ERROR_INPUT,
                    "bake_points: %zu numbers are given, but %zu are needed", points->count,
                    BAKE_POINT_WORDS * pixels);
    }
    if (!add_room(compiled, points->count, error)) {
        return false;
    }
    FilmParams *film = &compiled->params.film;
    uint32_t *entries = compiled->texels.items + film->bake_map;
    const uint32_t triangles =
        compiled->shapes.items[compiled->shape_of_object.items[target]].primitive_count;
    memcpy(entries, points->items, points->count * sizeof *entries);
    for (size_t at = 0; at < points->count; at += BAKE_POINT_WORDS) {
        const double triangle = 65536.0 * points->items[at] + points->items[at + 1];
        if (!(triangle < triangles)) {
            return FAIL(error, CLEAVE_ERROR_INPUT,
                        "bake_points: there is no triangle %.0f, as the target has %u", triangle,
                        triangles);
        }
        entries[at] = triangle < 0 ? NONE : target;
        entries[at + 1] =
            compiled->objects.items[target].first_primitive + (uint32_t)fmax(triangle, 0);
    }
    film->bakes_points = true;
    film->bake_view = (uint32_t)scene->camera.bake_view;
    return true;
}

bool add_bake_map(const Scene *scene, RenderPlan *plan, CompiledScene *compiled, Error *error)
{
    const size_t pixels = (size_t)plan->frame.width * plan->frame.height;
    const size_t start = compiled->texels.count;
    Bake *bake = &plan->metadata.bake;
    if (!bake->type) {
        return add_points(scene, pixels, compiled, error);
    }
    if (!add_room(compiled, 2 * pixels, error) || !ARRAY_RESIZE(&bake->covered, pixels, error)) {
        return false;
    }
    const BakeMap map = {plan->frame.width, plan->frame.height, compiled->texels.items + start};
    memset(map.entries, 0xff, 2 * pixels * sizeof *map.entries);
    if (!rasterize_targets(scene, plan->bake_object, compiled, &map, error)) {
        return false;
    }
    bool is_any_covered = false;
    for (size_t i = 0; i < pixels; i++) {
        bake->covered.items[i] = map.entries[2 * i] != NONE;
        is_any_covered |= bake->covered.items[i];
    }
    FilmParams *film = &compiled->params.film;
    film->bakes_tangent_space = strcmp(bake->type->name, "normal") == 0;
    if (strcmp(bake->type->name, "combined") != 0 && film->offset[PASS_DIFFUSE_DIRECT] == NONE &&
        film->offset[PASS_GLOSSY_DIRECT] == NONE) {
        compiled->params.integrator.max_bounce = 0; /* The map does not depend on the lighting. */
    }
    return is_any_covered ||
           FAIL(error, CLEAVE_ERROR_INPUT, "the UV map covers no pixel between 0 and 1");
}
