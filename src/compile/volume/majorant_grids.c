/* Samples each volume's shader on a lattice, to estimate a majorant for each cell of its grid and
 * how far a ray may skip from there. */
#include "compile/volume/majorant_grids.h"

#include "base/parallel.h"
#include "compiled/stored.h"

enum {
    MAX_SIDE = 32,
    CELL_BUDGET = 1 << 19, /* For all volumes together. */
    SAMPLES_PER_CELL = 8,
    MAX_SKIPPED_CELLS = 3 /* The samples can miss thin detail, so a ray still looks now and then. */
};

/* The size of the world's innermost cells. The outermost then start at 16 km. */
#define WORLD_CELL 0.5f

typedef struct GridJob {
    CompiledScene *out;
    const float *samples; /* SAMPLES_PER_CELL answers for each of `volume_cells`. */
} GridJob;

static bool varies(const CompiledScene *out, const VolumeData *volume)
{
    return out->shaders.items[volume->shader].flags & SHADER_HETEROGENEOUS_VOLUME;
}

static uint common_side(const CompiledScene *out)
{
    size_t grids = 0;
    for (size_t i = 1; i < out->volumes.count; i++) {
        grids += varies(out, &out->volumes.items[i]);
    }
    uint side = MAX_SIDE;
    while (side > 2 && grids * side * side * side > CELL_BUDGET) {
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
    const FloatArray *positions =
        &scene->geometries.items[scene->objects.items[volume->object].geometry].positions;
    Bounds box = bounds_empty();
    for (size_t i = 0; i < positions->count / 3; i++) {
        box = bounds_grow(box, vector_at(positions->items, i));
    }
    box = bounds_widen(box, 1e-5f * bounds_diagonal(box) + 1e-12f);
    const Vec3 size = vec3_scale(vec3_subtract(box.high, box.low), 1 / (float)volume->side);
    volume->center = store_vector(bounds_center(box));
    volume->scale = (Stored3){1 / size.x, 1 / size.y, 1 / size.z};
}

/* The places of a cubic lattice from `low` up to but without `high`. Start `at` as `low`. */
typedef struct LatticeRange {
    int low[3], high[3], at[3];
    int side;
} LatticeRange;

/* The places within `margin` of a cell, on a lattice that has `parts` to a cell's side. */
static LatticeRange range_around(const VolumeData *volume, uint cell, int parts, int margin)
{
    LatticeRange lattice = {.side = (int)volume->side * parts};
    for (int axis = 0; axis < 3; axis++, cell /= volume->side) {
        const int first = (int)(cell % volume->side) * parts;
        lattice.at[axis] = lattice.low[axis] = MAX(first - margin, 0);
        lattice.high[axis] = MIN(first + parts + margin, lattice.side);
    }
    return lattice;
}

static bool range_next(LatticeRange *lattice, size_t *index)
{
    int *at = lattice->at;
    if (at[2] == lattice->high[2]) {
        return false;
    }
    const int place = at[0] + lattice->side * (at[1] + lattice->side * at[2]);
    *index = (size_t)place;
    for (int axis = 0; ++at[axis] == lattice->high[axis] && axis < 2; axis++) {
        at[axis] = lattice->low[axis];
    }
    return true;
}

/* From the cell's own samples and the ring around them. The range is -1 if they are all alike. */
static VolumeCell cell_majorant(const VolumeData *volume, const float *samples, uint cell)
{
    const float limit = 1e30f;
    Vec3 low = {limit, limit, limit};
    Vec3 high = {0, 0, -limit};
    size_t index = 0;
    for (LatticeRange lattice = range_around(volume, cell, 2, 1); range_next(&lattice, &index);) {
        const float *sample = samples + 3 * index;
        low = (Vec3){MIN(sample[0], low.x), MIN(sample[1], low.y), MIN(sample[2], low.z)};
        high = (Vec3){MAX(sample[0], high.x), MAX(sample[1], high.y), MAX(sample[2], high.z)};
    }
    const float majorant = MIN(high.x, limit);
    const float range = MAX(MIN(MAX(high.x - low.x, high.y - low.y), majorant), 0);
    return (VolumeCell){majorant, range == 0 && high.z == low.z ? -1 : range};
}

/* Lets a ray cross one cell more where all the neighbours allow one fewer. */
static void widen_skips(const VolumeData *volume, VolumeCell *cells, float reached)
{
    for (uint cell = 0; cell < volume->side * volume->side * volume->side; cell++) {
        bool is_alike = cells[cell].range == reached;
        size_t index = 0;
        for (LatticeRange lattice = range_around(volume, cell, 1, 1);
             is_alike && range_next(&lattice, &index);) {
            is_alike = cells[index].range <= reached;
        }
        cells[cell].range -= is_alike ? 1.0f : 0.0f;
    }
}

static bool fill_grids(void *context, size_t begin, size_t end, Error *error)
{
    (void)error;
    const GridJob *job = context;
    for (size_t i = begin; i < end; i++) {
        const VolumeData *volume = &job->out->volumes.items[i + 1];
        const float *samples = job->samples + (size_t)volume->cells * SAMPLES_PER_CELL * 3;
        VolumeCell *cells = job->out->volume_cells.items + volume->cells;
        const uint count = volume->side * volume->side * volume->side;
        for (uint cell = 0; cell < count; cell++) {
            cells[cell] = cell_majorant(volume, samples, cell);
        }
        for (int skip = 1; skip <= MAX_SKIPPED_CELLS; skip++) {
            widen_skips(volume, cells, (float)-skip);
        }
        for (uint cell = 0; cell < count; cell++) {
            cells[cell].range = count == 1 ? 0 : cells[cell].range + (float)(cells[cell].range < 0);
        }
    }
    return true;
}

static bool sample_grids(const Compiler *compiler, Error *error)
{
    CompiledScene *out = compiler->out;
    const size_t count = out->volume_cells.count * SAMPLES_PER_CELL;
    ShaderQuery *queries = NEW(ShaderQuery, count, error);
    float *samples = queries ? NEW(float, 3 * count, error) : NULL;
    ShaderQuery *next = queries;
    for (uint entry = 1; samples && entry < out->volumes.count; entry++) {
        const uint side = out->volumes.items[entry].side;
        for (uint i = 0; i < side * side * side * SAMPLES_PER_CELL; i++) {
            *next++ = (ShaderQuery){.object = QUERY_VOLUME | entry, .primitive = i};
        }
    }
    const ShaderEvaluator *evaluator = &compiler->options->evaluator;
    GridJob job = {out, samples};
    compiled_commit(out);
    const bool ok = samples &&
                    evaluator->run(evaluator->device, out, queries, count, samples, error) &&
                    parallel_for(compiler->options->threads, out->volumes.count - 1, 1, fill_grids,
                                 &job, error);
    memory_free(samples);
    memory_free(queries);
    return ok;
}

bool compile_majorant_grids(Compiler *compiler, Error *error)
{
    CompiledScene *out = compiler->out;
    const uint side = common_side(out);
    uint cells = 0;
    for (size_t i = 1; i < out->volumes.count; i++) {
        VolumeData *volume = &out->volumes.items[i];
        volume->side = !varies(out, volume) ? 1 : volume->object == NONE ? MAX_SIDE : side;
        volume->cells = cells;
        cells += volume->side * volume->side * volume->side;
        place_grid(compiler, volume);
    }
    out->params.features = out->needs.features;
    return ARRAY_RESIZE(&out->volume_cells, cells, error) && sample_grids(compiler, error);
}
