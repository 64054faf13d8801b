/* Gives each volume that varies a grid of cells, of its own or shared, and has it probed. */
#include "compile/volume/majorant_grids.h"

#include "base/parallel.h"
#include "compile/volume/majorant_cells.h"
#include "compile/volume/probing.h"
#include "compile/volume/proportional.h"
#include "compile/volume/voxel_grids.h"
#include "compiled/stored.h"

#include <stdio.h>

enum {
    MAX_SIDE = 32,
    MAX_VOXEL_SIDE = 48, /* Over voxel grids, unless a quick start matters more. */
    VOXELS_PER_CELL = 8,
    CELL_BUDGET = 1 << 19 /* For all volumes together. */
};

/* The size of the world's innermost cells. The outermost then start at 16 km. */
#define WORLD_CELL 0.5f

typedef struct GridJob {
    CompiledScene *out;
    const uint *entries;  /* The volumes that have cells of their own. */
    const float *samples; /* SAMPLES_PER_CELL answers for each of `volume_cells`. */
} GridJob;

static bool varies(const CompiledScene *out, const VolumeData *volume)
{
    return out->shaders.items[volume->shader].flags & SHADER_HETEROGENEOUS_VOLUME;
}

/* `grids` is how many share the budget. */
static uint choose_side(const Compiler *compiler, const VolumeData *volume, size_t grids)
{
    uint side = MAX_SIDE;
    if (volume->object != NONE && (volume->flags & VOLUME_VOXELS_ALONE)) {
        const GridArray *voxels = &object_voxels(compiler->scene, volume->object)->grids;
        int64_t span = 0;
        for (size_t i = 0; i < 3 * voxels->count; i++) {
            const GridHeader *header = &voxels->items[i / 3].header;
            span = MAX(span, (int64_t)header->high[i % 3] - header->low[i % 3]);
        }
        side = (uint)MIN(span / VOXELS_PER_CELL + 8,
                         compiler->options->interactive ? MAX_SIDE : MAX_VOXEL_SIDE);
    }
    while (volume->object != NONE && side > 2 && grids * side * side * side > CELL_BUDGET) {
        side--;
    }
    return side;
}

/* An object's grid fits its vertices. The world's is finest at the camera. */
static void place_grid(const Compiler *compiler, VolumeData *volume)
{
    if (volume->object == NONE) {
        const Transform camera = load_transform(&compiler->out->params.camera.to_world);
        volume->center = store_vector(transform_column(&camera, 3));
        volume->scale = (Stored3){1 / WORLD_CELL, 1 / WORLD_CELL, 1 / WORLD_CELL};
        return;
    }
    const Scene *scene = compiler->scene;
    const Geometry *geometry =
        &scene->geometries.items[scene->objects.items[volume->object].geometry];
    Bounds box = bounds_empty();
    for (size_t i = 0; i < geometry->positions.count / 3; i++) {
        const Vec3 at = vector_at(geometry->positions.items, i);
        const float radius = geometry->kind == GEOMETRY_MESH ? 0 : geometry->radii.items[i];
        box = bounds_merge(box, bounds_widen((Bounds){at, at}, radius));
    }
    box = bounds_widen(box, 1e-5f * bounds_diagonal(box) + 1e-12f);
    const Vec3 size = vec3_scale(vec3_subtract(box.high, box.low), 1 / (float)volume->side);
    volume->center = store_vector(bounds_center(box));
    volume->scale = (Stored3){1 / size.x, 1 / size.y, 1 / size.z};
}

static bool fill_grids(void *context, size_t begin, size_t end, Error *error)
{
    (void)error;
    const GridJob *job = context;
    for (size_t i = begin; i < end; i++) {
        VolumeData *volume = &job->out->volumes.items[job->entries[i]];
        majorant_cells_fill(job->out, volume,
                            job->samples + (size_t)volume->cells * SAMPLES_PER_CELL * 3);
    }
    return true;
}

/* Instances whose shader reads only their grids share cells, if they are about as opaque. Gives the
 * first such volume, which may be `entry` itself; or 0 after a failure. */
static uint find_owner(const Compiler *compiler, NameMap *owners, uint entry, Error *error)
{
    const VolumeData *volume = &compiler->out->volumes.items[entry];
    const Object *object = volume->flags & VOLUME_VOXELS_ALONE
                               ? &compiler->scene->objects.items[volume->object]
                               : NULL;
    if (!object || object->attributes.count) {
        return entry;
    }
    const double opacity = cbrt(fabs(transform_determinant(&object->tfm))) *
                           compiler->out->objects.items[volume->object].volume_density;
    char key[64];
    (void)snprintf(key, sizeof key, "%d %.0f", object->geometry, floor(log2(opacity) + 0.5));
    size_t owner = entry;
    return name_map_find(owners, key, &owner) || name_map_set(owners, key, entry, error)
               ? (uint)owner
               : 0;
}

static void share_cells(CompiledScene *out, VolumeData *volume, const VolumeData *owner)
{
    volume->cell_density = out->objects.items[volume->object].volume_density /
                           out->objects.items[owner->object].volume_density;
    volume->flags = owner->flags;
    volume->side = owner->side;
    volume->cells = owner->cells;
    volume->center = owner->center;
    volume->scale = owner->scale;
    volume->ceiling = owner->ceiling * fminf(volume->cell_density, 1e18f);
}

static bool build_grids(const Compiler *compiler, const UintArray *entries, Error *error)
{
    CompiledScene *out = compiler->out;
    uint cells = 0;
    for (size_t i = 0; i < entries->count; i++) {
        VolumeData *volume = &out->volumes.items[entries->items[i]];
        volume->side = choose_side(compiler, volume, entries->count);
        volume->cells = cells;
        cells += volume->side * volume->side * volume->side;
        out->needs.features |= volume->object == NONE ? FEATURE_WORLD_GRID : 0;
        place_grid(compiler, volume);
    }
    out->params.features = out->needs.features;
    float *samples = ARRAY_RESIZE(&out->volume_cells, cells, error)
                         ? probe_volumes(compiler, entries, error)
                         : NULL;
    GridJob job = {out, entries->items, samples};
    const bool ok = samples && parallel_for(compiler->options->threads, entries->count, 1,
                                            fill_grids, &job, error);
    memory_free(samples);
    return ok;
}

bool compile_majorant_grids(Compiler *compiler, Error *error)
{
    CompiledScene *out = compiler->out;
    NameMap firsts = {0};
    UintArray entries = {0};
    uint *owners = NEW(uint, out->volumes.count, error);
    bool ok = owners != NULL;
    for (uint i = 1; ok && i < out->volumes.count; i++) {
        if (varies(out, &out->volumes.items[i])) {
            owners[i] = find_owner(compiler, &firsts, i, error);
            ok = owners[i] && (owners[i] != i || ARRAY_PUSH(&entries, i, error));
        }
    }
    ok = ok && build_grids(compiler, &entries, error);
    for (uint i = 1; ok && i < out->volumes.count; i++) {
        if (owners[i] && owners[i] != i) {
            share_cells(out, &out->volumes.items[i], &out->volumes.items[owners[i]]);
        }
    }
    for (uint i = 1; ok && i < out->volumes.count; i++) {
        find_proportional(out, &out->volumes.items[i]);
    }
    name_map_release(&firsts);
    ARRAY_FREE(&entries);
    memory_free(owners);
    return ok;
}
