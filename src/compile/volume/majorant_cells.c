/* Bounds the extinction in each cell, and finds how far a ray may skip from there. */
#include "compile/volume/majorant_cells.h"

#include "compile/volume/probing.h"
#include "compiled/stored.h"

/* The optical depth across a cell by which its control may exceed the least extinction in it. Rays
 * through the thin parts make up for that by weights over one, whose noise grows exponentially. */
#define MAX_CONTROL_EXCESS 0.3f

/* The optical depth across a volume from which it is VOLUME_DENSE. */
#define DENSE_DEPTH 4.0f

/* Beyond any extinction that matters, and far from overflow. */
#define EXTINCTION_LIMIT 1e18f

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

/* What the samples say of one cell. */
typedef struct CellSamples {
    float low, high; /* Of any channel's extinction, over its own and the ring around them. */
    float mean;      /* Of its own. */
    bool emits;
} CellSamples;

static float limited(float extinction)
{
    return fminf(fmaxf(extinction, 0), EXTINCTION_LIMIT);
}

static CellSamples gather_samples(const VolumeData *volume, const float *samples, uint cell)
{
    CellSamples found = {EXTINCTION_LIMIT, 0, 0, false};
    size_t index = 0;
    const int ring = !(volume->flags & VOLUME_VOXELS_ALONE); /* Else its own span all its values. */
    for (LatticeRange lattice = range_around(volume, cell, 2, ring);
         range_next(&lattice, &index);) {
        const float *sample = samples + 3 * index;
        found.high = sample[0] > found.high ? sample[0] : found.high;
        found.low = sample[1] < found.low ? sample[1] : found.low;
        found.emits |= sample[2] > 0;
    }
    for (LatticeRange lattice = range_around(volume, cell, 2, 0); range_next(&lattice, &index);) {
        found.mean += limited(samples[3 * index] + samples[3 * index + 1]) / (2 * SAMPLES_PER_CELL);
    }
    return (CellSamples){limited(found.low), limited(found.high), found.mean, found.emits};
}

/* The mean side of an object's cells, in the world. */
static float object_cell_size(const CompiledScene *out, const VolumeData *volume)
{
    const Transform to_world = load_transform(&out->objects.items[volume->object].to_world);
    float sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        sum += vec3_length(transform_column(&to_world, axis)) /
               vec3_component(load_vector(volume->scale), axis);
    }
    return sum / 3;
}

/* The world's outermost cells have no end, so they can have no control. */
static bool is_endless(const VolumeData *volume, uint cell)
{
    bool is_outermost = false;
    for (int axis = 0; axis < 3; axis++, cell /= volume->side) {
        is_outermost |= cell % volume->side == 0 || cell % volume->side == volume->side - 1;
    }
    return is_outermost && volume->object == NONE;
}

/* The top half of a float that is not negative, rounded up. */
static VolumeCell top_half(float value)
{
    return (bits_of_float(value) + 0xffffU) >> 16;
}

static VolumeCell pack_cell(CellSamples found, float control)
{
    const float residual = fmaxf(found.high - control, control - found.low);
    const float majorant = found.emits ? fmaxf(found.high, 1e-30f) : found.high;
    if (residual == 0) {
        return bits_of_float(majorant) | CELL_UNIFORM;
    }
    return (bits_of_float(control) & ~CELL_UNIFORM) | top_half(majorant) << 32 |
           top_half(residual) << 48;
}

static void bound_cells(const CompiledScene *out, VolumeData *volume, const float *samples,
                        VolumeCell *cells)
{
    volume->ceiling = 2 * EXTINCTION_LIMIT;
    const float size = volume->object == NONE ? INFINITY : object_cell_size(out, volume);
    /* A voxel grid's probes give its range and not its mean, which may be at the bottom of that. */
    const float excess = volume->flags & VOLUME_VOXELS ? 0 : MAX_CONTROL_EXCESS / size;
    float occupied = 0;
    float extinction = 0;
    float peak = 0;
    float at_peak = 0;
    for (uint cell = 0; cell < volume->side * volume->side * volume->side; cell++) {
        const CellSamples found = gather_samples(volume, samples, cell);
        const float control =
            fmaxf(fminf(fminf(found.mean, found.high), found.low + excess), found.low);
        const bool has_control = !(volume->flags & VOLUME_READS_RAY) && !is_endless(volume, cell);
        cells[cell] = pack_cell(found, has_control ? control : 0);
        volume->flags |= found.emits ? VOLUME_EMITS : 0;
        occupied += (float)(found.mean > 0);
        extinction += found.mean;
        at_peak = found.high > peak ? 1 : at_peak + (float)(found.high == peak);
        peak = fmaxf(found.high, peak);
    }
    /* As though the cells that hold anything were a cube. */
    if (volume->object != NONE && extinction * cbrtf(occupied) * size > DENSE_DEPTH * occupied) {
        volume->flags |= VOLUME_DENSE;
        /* So many cells could not agree by chance: the shader clamps its density. */
        const bool is_clamped = at_peak > occupied / 8 && !(volume->flags & VOLUME_EMITS);
        volume->ceiling = is_clamped ? peak : volume->ceiling;
    }
}

/* How many cells a ray in `octant` may skip from the uniform cell at `place`, if that is known for
 * the cells ahead. The place counts against the ray's direction. */
static uint skip_from(const VolumeData *volume, const VolumeCell *cell, uint octant,
                      const uint place[3])
{
    uint skip = CELL_SKIP_LIMIT;
    for (uint corner = 1; corner < 8 && skip; corner++) {
        const VolumeCell *ahead = cell;
        ptrdiff_t stride = 1;
        for (uint axis = 0; axis < 3; axis++, stride *= volume->side) {
            ahead +=
                (corner >> axis & 1) && place[axis] ? (octant >> axis & 1 ? -stride : stride) : 0;
        }
        const uint own = (uint)(*ahead >> (32 + CELL_SKIP_BITS * octant)) & CELL_SKIP_LIMIT;
        skip = ahead == cell ? skip : (uint)*ahead == (uint)*cell ? MIN(own + 1, skip) : 0;
    }
    return skip;
}

static void find_skips(const VolumeData *volume, VolumeCell *cells, uint octant)
{
    const uint side = volume->side;
    for (uint i = 0; i < side * side * side; i++) {
        const uint place[3] = {i % side, i / side % side, i / side / side};
        uint index = 0;
        for (uint axis = 3; axis-- > 0;) {
            index = index * side + (octant >> axis & 1 ? place[axis] : side - 1 - place[axis]);
        }
        if (cells[index] & CELL_UNIFORM) {
            cells[index] |= (VolumeCell)skip_from(volume, &cells[index], octant, place)
                            << (32 + CELL_SKIP_BITS * octant);
        }
    }
}

void majorant_cells_fill(CompiledScene *out, VolumeData *volume, const float *samples)
{
    VolumeCell *cells = out->volume_cells.items + volume->cells;
    bound_cells(out, volume, samples, cells);
    /* The world's cells differ in size, and a ray's spacing follows that. */
    for (uint octant = 0; volume->object != NONE && octant < 8; octant++) {
        find_skips(volume, cells, octant);
    }
}
