/* Keeps the grids that are still wanted in `voxels`, and appends the new ones. */
#include "compile/volume/voxel_grids.h"

#include "compile/cache/compaction.h"
#include "compile/geometry/attributes.h"
#include "compile/volume/voxel_tree.h"
#include "scene/volume.h"

/* One entry of a geometry's list. */
typedef struct GridUse {
    const Grid *grid;
    bool quantise;
    uint64_t key;
    size_t entry; /* In `attributes`. */
} GridUse;

typedef struct GridLists {
    Compiler *compiler;
    ARRAY(GridUse) uses;
    UintArray list_of_geometry; /* 0 until it is made. */
    Error *error;
} GridLists;

const VoxelVolume *object_voxels(const Scene *scene, uint object)
{
    return &scene->geometries.items[scene->objects.items[object].geometry].volume;
}

bool object_is_advected(const CompiledScene *out, uint object)
{
    return out->attributes.items[out->objects.items[object].grids].id == GRID_SHUTTER;
}

static bool add_use(GridLists *lists, size_t geometry, const Grid *grid, uint id, uint domain)
{
    CompiledScene *out = lists->compiler->out;
    GridUse use = {grid, !lists->compiler->scene->geometries.items[geometry].volume.is_exact,
                   grid->path ? grid_file_stamp(grid)
                              : out->cache.geometry_digests.hashes.items[geometry],
                   out->attributes.count};
    hash_text(&use.key, grid->path);
    hash_text(&use.key, grid->path ? grid->source : grid->name);
    HASH_VALUE(&use.key, grid->header);
    HASH_VALUE(&use.key, use.quantise);
    const AttributeEntry entry = {id, domain, (uint)grid->header.components, 0};
    return ARRAY_PUSH(&lists->uses, use, lists->error) &&
           ARRAY_PUSH(&out->attributes, entry, lists->error);
}

static bool list_velocities(GridLists *lists, size_t geometry)
{
    CompiledScene *out = lists->compiler->out;
    const VoxelVolume *volume = &lists->compiler->scene->geometries.items[geometry].volume;
    if (!lists->compiler->scene->integrator.motion_blur || vec3_length(volume->reach) == 0) {
        return true;
    }
    out->needs.features |= FEATURE_VOXEL_MOTION;
    const float shutter[2] = {volume->velocity_scale, volume->velocity_time};
    const AttributeEntry entry = {GRID_SHUTTER, 0, 2, (uint)out->attribute_values.count};
    bool ok = ARRAY_PUSH(&out->attributes, entry, lists->error) &&
              ARRAY_APPEND(&out->attribute_values, shutter, 2, lists->error);
    const Grid *whole = volume_find_grid(volume, "velocity");
    const bool has_whole = whole && grid_velocity_axes(whole);
    for (size_t i = 0; ok && i < volume->grids.count; i++) {
        const Grid *grid = &volume->grids.items[i];
        const uint axes = has_whole && grid != whole ? 0 : grid_velocity_axes(grid);
        ok = !axes || add_use(lists, geometry, grid, GRID_VELOCITY, axes);
    }
    return ok;
}

static bool list_grids(GridLists *lists, size_t index)
{
    const Compiler *compiler = lists->compiler;
    const Geometry *geometry = &compiler->scene->geometries.items[index];
    const UintArray *read =
        &compiler->summaries.shaders.items[geometry->shaders.items[0]].attributes;
    lists->list_of_geometry.items[index] = (uint)compiler->out->attributes.count;
    bool ok = list_velocities(lists, index);
    for (size_t i = 0; ok && i < read->count; i++) {
        const Grid *grid =
            volume_find_grid(&geometry->volume, attribute_name(compiler, read->items[i]));
        ok = !grid || add_use(lists, index, grid, read->items[i], GRID_OF_VOXELS);
    }
    return ok && ARRAY_PUSH(&compiler->out->attributes, (AttributeEntry){.id = NONE}, lists->error);
}

static bool bind_object(GridLists *lists, uint object)
{
    const Scene *scene = lists->compiler->scene;
    CompiledScene *out = lists->compiler->out;
    const Object *source = &scene->objects.items[object];
    if (out->shape_of_object.items[object] == NONE || !object_voxels(scene, object)->grids.count) {
        return true;
    }
    const size_t geometry = (size_t)source->geometry;
    if (!ARRAY_RESIZE(&lists->list_of_geometry, scene->geometries.count, lists->error) ||
        (!lists->list_of_geometry.items[geometry] && !list_grids(lists, geometry))) {
        return false;
    }
    out->needs.features |= FEATURE_VOXELS;
    out->objects.items[object].grids = lists->list_of_geometry.items[geometry];
    const float stretch =
        vec3_length(transform_direction(&source->tfm, vec3_normalize((Vec3){1, 1, 1})));
    if (!object_voxels(scene, object)->is_in_world_units && stretch > 1e-12f) {
        out->objects.items[object].volume_density = 1 / stretch;
    }
    return true;
}

static CachedGrid *find_cached(const CompileCache *cache, uint64_t key)
{
    for (size_t i = 0; i < cache->grids.count; i++) {
        if (cache->grids.items[i].key == key) {
            return &cache->grids.items[i];
        }
    }
    return NULL;
}

/* Grids are large, so none is kept in case it is wanted again. */
static void evict_unused(const GridLists *lists)
{
    CompiledScene *out = lists->compiler->out;
    CompileCache *cache = &out->cache;
    for (size_t i = 0; i < cache->grids.count; i++) {
        cache->grids.items[i].is_used = false;
    }
    for (size_t i = 0; i < lists->uses.count; i++) {
        CachedGrid *cached = find_cached(cache, lists->uses.items[i].key);
        if (cached) {
            cached->is_used = true;
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < cache->grids.count; i++) {
        CachedGrid grid = cache->grids.items[i];
        if (!grid.is_used) {
            ARRAY_FREE(&grid.ranges);
            if (kept == i) {
                PAGED_TRUNCATE(out, voxels, grid.words.first);
            }
            continue;
        }
        if (kept < i) {
            PAGED_COMPACT(out, voxels, &grid.words);
        }
        cache->grids.items[kept++] = grid;
    }
    cache->grids.count = kept;
}

static bool load_grid(const GridLists *lists, const GridUse *use)
{
    CompiledScene *out = lists->compiler->out;
    const CachedGrid *cached = find_cached(&out->cache, use->key);
    if (!cached) {
        CachedGrid made = {.key = use->key, .words.first = out->voxels.count};
        if (!voxel_tree_append(out, use->grid, use->quantise, lists->compiler->options->log,
                               lists->error)) {
            return false;
        }
        made.words.count = out->voxels.count - made.words.first;
        hash_bytes(&made.digest, out->voxels.items + made.words.first,
                   made.words.count * sizeof(uint));
        if (!ARRAY_PUSH(&out->cache.grids, made, lists->error)) {
            return false;
        }
        cached = &ARRAY_LAST(&out->cache.grids);
    }
    out->attributes.items[use->entry].offset = (uint)cached->words.first;
    HASH_VALUE(&out->grids_digest, cached->digest);
    return true;
}

bool compile_voxel_grids(Compiler *compiler, Error *error)
{
    GridLists lists = {.compiler = compiler, .error = error};
    bool ok = true;
    for (uint object = 0; ok && object < compiler->scene->objects.count; object++) {
        ok = bind_object(&lists, object);
    }
    if (ok) {
        evict_unused(&lists);
    }
    for (size_t i = 0; ok && i < lists.uses.count; i++) {
        ok = load_grid(&lists, &lists.uses.items[i]);
    }
    ARRAY_FREE(&lists.uses);
    ARRAY_FREE(&lists.list_of_geometry);
    return ok;
}
