/* Finds each grid's range in each cell of a majorant grid, and deals it out to the cell's probes.
 */
#include "compile/volume/voxel_probes.h"

#include "base/parallel.h"
#include "compile/volume/voxel_grids.h"
#include "compile/volume/voxel_tree.h"
#include "compiled/stored.h"

enum { PROBES_PER_CELL = 8 };

/* It has no padding, and is the key of its result. */
typedef struct CellLattice {
    Vec3 corner, cell; /* In the object's space. */
    Vec3 reach;        /* Of velocity blur. */
    uint side;
    int margin; /* The voxels that the filter reads beyond the nearest. */
} CellLattice;

typedef struct RangeJob {
    CellLattice lattice;
    const uint *tree;
    size_t floats; /* Of a cell's ranges. */
    float *ranges;
} RangeJob;

static bool find_ranges(void *context, size_t begin, size_t end, Error *error)
{
    (void)error;
    const RangeJob *job = context;
    const CellLattice *lattice = &job->lattice;
    for (size_t i = begin; i < end; i++) {
        const size_t row = i / lattice->side;
        const size_t layer = row / lattice->side;
        const Vec3 low =
            vec3_add(lattice->corner, (Vec3){lattice->cell.x * (float)(i % lattice->side),
                                             lattice->cell.y * (float)(row % lattice->side),
                                             lattice->cell.z * (float)layer});
        voxel_tree_range(job->tree, (Bounds){low, vec3_add(low, lattice->cell)}, lattice->margin,
                         job->ranges + i * job->floats);
    }
    return true;
}

/* Widens each cell's ranges by those of the cells that velocities can bring into it. */
static bool spread_ranges(const RangeJob *job, Error *error)
{
    const size_t side = MAX(job->lattice.side, 1);
    const size_t count = side * side * side * job->floats;
    size_t stride = job->floats;
    for (int axis = 0; axis < 3; axis++, stride *= side) {
        const size_t radius = (size_t)fminf(ceilf(vec3_component(job->lattice.reach, axis) /
                                                  vec3_component(job->lattice.cell, axis)),
                                            (float)side);
        float *before = radius ? memory_copy(job->ranges, count, sizeof(float), error) : NULL;
        if (radius && !before) {
            return false;
        }
        for (size_t i = 0; radius && i < count; i++) {
            const size_t at = i / stride % side;
            for (size_t other = at - MIN(at, radius); other < MIN(at + radius + 1, side); other++) {
                const float value = before[i - at * stride + other * stride];
                job->ranges[i] = i % 2 ? MAX(job->ranges[i], value) : MIN(job->ranges[i], value);
            }
        }
        memory_free(before);
    }
    return true;
}

static CellLattice lattice_of(const Compiler *compiler, const VolumeData *volume)
{
    const Vec3 cell = {1 / volume->scale.x, 1 / volume->scale.y, 1 / volume->scale.z};
    const Shader *shader = &compiler->scene->shaders.items[volume->shader];
    return (CellLattice){
        vec3_subtract(load_vector(volume->center), vec3_scale(cell, 0.5f * (float)volume->side)),
        cell,
        volume->flags & VOLUME_ADVECTED ? object_voxels(compiler->scene, volume->object)->reach
                                        : (Vec3){0, 0, 0},
        volume->side, shader->volume_interpolation_method == VOXELS_CUBIC};
}

/* They are kept with the grid, since a viewport probes again at each edit. NULL after a failure. */
static const float *cell_ranges(const Compiler *compiler, const VolumeData *volume,
                                AttributeEntry entry, Error *error)
{
    CachedGrid *grid = compiler->out->cache.grids.items;
    while (grid->words.first != entry.offset) {
        grid++;
    }
    RangeJob job = {lattice_of(compiler, volume), compiler->out->voxels.items + entry.offset,
                    2 * (size_t)entry.components, NULL};
    const size_t cells = (size_t)volume->side * volume->side * volume->side;
    uint64_t key = 0;
    HASH_VALUE(&key, job.lattice);
    if (key == grid->ranges_key) {
        return grid->ranges.items;
    }
    grid->ranges_key = key;
    job.ranges = ARRAY_RESIZE(&grid->ranges, cells * job.floats, error) ? grid->ranges.items : NULL;
    return job.ranges &&
                   parallel_for(compiler->options->threads, cells, 4096, find_ranges, &job,
                                error) &&
                   spread_ranges(&job, error)
               ? job.ranges
               : NULL;
}

static bool is_shaded_grid(AttributeEntry entry)
{
    return entry.id < GRID_SHUTTER;
}

bool volume_needs_extremes(const CompiledScene *out, const VolumeData *volume)
{
    if (!(volume->flags & VOLUME_VOXELS)) {
        return false;
    }
    uint count = 0;
    for (const AttributeEntry *entry =
             out->attributes.items + out->objects.items[volume->object].grids;
         entry->id != NONE; entry++) {
        count += is_shaded_grid(*entry);
    }
    return count > 1 || !(volume->flags & VOLUME_VOXELS_ALONE);
}

/* How far through its range the `grid`th of a volume is at one of a cell's probes. */
static float probe_fraction(const VolumeData *volume, ProbeRound round, uint grid, uint probe)
{
    if (round == PROBE_SPREAD) {
        return (float)(probe * (2 * grid + 1) % PROBES_PER_CELL) / (PROBES_PER_CELL - 1);
    }
    return volume->flags & VOLUME_VOXELS_ALONE ? (float)(probe >> grid % 3 & 1) : 1;
}

static void fill_probes(const VolumeData *volume, const float *ranges, size_t components,
                        const float fractions[PROBES_PER_CELL], float *values)
{
    const size_t side = volume->side;
    for (size_t z = 0; z < 2 * side; z++) {
        for (size_t y = 0; y < 2 * side; y++) {
            for (size_t x = 0; x < 2 * side; x++) {
                const float *range =
                    ranges + (x / 2 + side * (y / 2 + side * (z / 2))) * 2 * components;
                const float fraction = fractions[x % 2 + y % 2 * 2 + z % 2 * 4];
                for (size_t k = 0; k < components; k++) {
                    *values++ = range[2 * k] + (range[2 * k + 1] - range[2 * k]) * fraction;
                }
            }
        }
    }
}

bool voxel_probes_bind(const Compiler *compiler, const VolumeData *volume, ProbeRound round,
                       Error *error)
{
    CompiledScene *out = compiler->out;
    const size_t probes = (size_t)volume->side * volume->side * volume->side * PROBES_PER_CELL;
    uint next = out->objects.items[volume->object].grids;
    out->objects.items[volume->object].grids = (uint)out->attributes.count;
    for (uint grid = 0; out->attributes.items[next].id != NONE; next++) {
        const AttributeEntry entry = out->attributes.items[next];
        if (!is_shaded_grid(entry)) {
            continue;
        }
        const AttributeEntry stand_in = {entry.id, GRID_OF_PROBES, entry.components,
                                         (uint)out->attribute_values.count};
        const float *ranges = cell_ranges(compiler, volume, entry, error);
        if (!ranges || !ARRAY_PUSH(&out->attributes, stand_in, error) ||
            !ARRAY_EXTEND(&out->attribute_values, probes * entry.components, error)) {
            return false;
        }
        float fractions[PROBES_PER_CELL];
        for (uint probe = 0; probe < PROBES_PER_CELL; probe++) {
            fractions[probe] = probe_fraction(volume, round, grid, probe);
        }
        fill_probes(volume, ranges, entry.components, fractions,
                    out->attribute_values.items + stand_in.offset);
        grid++;
    }
    return ARRAY_PUSH(&out->attributes, (AttributeEntry){.id = NONE}, error);
}
