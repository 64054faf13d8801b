/* Builds a grid's tree in place as its nodes are read, so that it is in memory only once. */
#include "compile/volume/voxel_tree.h"

#include "compiled/stored.h"

/* No value is larger, so that a leaf's range and a shader's products stay finite. */
#define VALUE_LIMIT 1e18f

/* Voxels between the active ones and the root's walls, which no filter spans. */
enum { ROOT_MARGIN = 8 };

typedef struct TreeBuilder {
    CompiledScene *out;
    const Grid *grid;
    size_t first; /* Of the grid's words. */
    VoxelGrid header;
    int32_t corner[3]; /* Of the root. */
    bool has_bad_values;
    Error *error;
} TreeBuilder;

static uint *words_of(const TreeBuilder *builder)
{
    return builder->out->voxels.items + builder->first;
}

/* Appends words, and gives their offset from the header; or 0. */
static uint add_words(const TreeBuilder *builder, size_t count)
{
    const size_t end = builder->out->voxels.count;
    if (end - builder->first + count >= VOXEL_TILE || end + count >= NONE - VOXEL_HEADER_WORDS) {
        error_set(builder->error, CLEAVE_ERROR_UNSUPPORTED,
                  "a grid may take 8 GiB, and all of them 16 GiB");
        return 0;
    }
    return ARRAY_EXTEND(&builder->out->voxels, count, builder->error) ? (uint)(end - builder->first)
                                                                      : 0;
}

static uint add_node(const TreeBuilder *builder, size_t entries, uint tile)
{
    const uint node = add_words(builder, entries);
    for (size_t i = 0; node && i < entries; i++) {
        words_of(builder)[node + i] = tile;
    }
    return node;
}

static float clean(TreeBuilder *builder, float value)
{
    const bool is_good = fabsf(value) <= VALUE_LIMIT;
    builder->has_bad_values |= !is_good;
    builder->header.is_signed |= value < 0;
    return is_good ? value : 0;
}

static size_t leaf_words(const VoxelGrid *header)
{
    return header->is_quantised ? 2 + GRID_LEAF_VOXELS / 2
                                : (2 + GRID_LEAF_VOXELS) * (size_t)header->components;
}

static bool begin_tree(void *context, const GridHeader *given)
{
    TreeBuilder *builder = context;
    const GridHeader *known = &builder->grid->header;
    if (given->components != known->components || given->leaf_count != known->leaf_count) {
        return FAIL(builder->error, CLEAVE_ERROR_INPUT, "it has changed since the scene was read");
    }
    VoxelGrid *header = &builder->header;
    header->components = (uint)known->components;
    size_t entries = 1;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t low = grid_is_empty(known) ? 0 : known->low[axis];
        const int32_t high = grid_is_empty(known) ? 0 : known->high[axis];
        builder->corner[axis] = (low - ROOT_MARGIN) & -(1 << UPPER_SHIFT);
        header->root_size[axis] =
            ((uint)(high + ROOT_MARGIN - builder->corner[axis]) >> UPPER_SHIFT) + 1;
        entries *= header->root_size[axis];
    }
    const Transform to_object = grid_to_object(known, builder->corner);
    header->to_index = store_transform(transform_inverse(&to_object));
    for (uint i = 0; i < header->components; i++) {
        header->background[i] = clean(builder, known->background[i]);
    }
    /* Room for a tenth more than the leaves is nearly always enough, and costs nothing untouched.
     */
    const size_t expected = MIN(known->leaf_count * leaf_words(header), VOXEL_TILE);
    return array_reserve(ARRAY_PARTS(&builder->out->voxels), expected + expected / 10 + (1 << 19),
                         builder->error) &&
           ARRAY_EXTEND(&builder->out->voxels, VOXEL_HEADER_WORDS, builder->error) &&
           add_node(builder, entries, VOXEL_TILE | VOXEL_BACKGROUND);
}

/* Where the entry for a cube of that side is, once its parents are made: 0 after a failure, and
 * NONE for a cube outside the root. */
static uint find_entry(const TreeBuilder *builder, const int32_t origin[3], int32_t side)
{
    const uint *size = builder->header.root_size;
    uint at[3];
    for (int axis = 0; axis < 3; axis++) {
        at[axis] = (uint)origin[axis] - (uint)builder->corner[axis];
        if (at[axis] >> UPPER_SHIFT >= size[axis]) {
            return NONE;
        }
    }
    uint place = VOXEL_HEADER_WORDS + (at[0] >> UPPER_SHIFT) +
                 size[0] * ((at[1] >> UPPER_SHIFT) + size[1] * (at[2] >> UPPER_SHIFT));
    for (uint shift = UPPER_SHIFT; side < 1 << shift;) {
        const uint child_shift = shift == UPPER_SHIFT ? LOWER_SHIFT : LEAF_SHIFT;
        const uint bits = shift - child_shift;
        uint node = words_of(builder)[place];
        if (node & VOXEL_TILE) {
            node = add_node(builder, (size_t)1 << 3 * bits, node);
            if (!node) {
                return 0;
            }
            words_of(builder)[place] = node;
        }
        place = node;
        for (uint axis = 0; axis < 3; axis++) {
            place += (at[axis] >> child_shift & ((1U << bits) - 1)) << axis * bits;
        }
        shift = child_shift;
    }
    return place;
}

static bool add_tile(void *context, const int32_t origin[3], int32_t side, const float *value)
{
    TreeBuilder *builder = context;
    bool is_background = true;
    for (uint i = 0; i < builder->header.components; i++) {
        is_background &= clean(builder, value[i]) == builder->header.background[i];
    }
    const uint place = is_background ? NONE : find_entry(builder, origin, side);
    if (place == NONE) {
        return true;
    }
    const uint tile = place ? add_words(builder, builder->header.components) : 0;
    for (uint i = 0; tile && i < builder->header.components; i++) {
        words_of(builder)[tile + i] = bits_of_float(clean(builder, value[i]));
        words_of(builder)[place] = VOXEL_TILE | tile;
    }
    return tile;
}

static void quantise_leaf(const float *values, const float range[2], uint *words)
{
    const float scale = fminf(VOXEL_LEVELS / (range[1] - range[0]), 1e38f);
    for (size_t i = 0; i < GRID_LEAF_VOXELS / 2; i++) {
        words[i] = (uint)(int)((values[2 * i] - range[0]) * scale + 0.5f) |
                   (uint)(int)((values[2 * i + 1] - range[0]) * scale + 0.5f) << 16;
    }
}

static bool add_leaf(void *context, const int32_t origin[3], const float *given)
{
    TreeBuilder *builder = context;
    const size_t components = builder->header.components;
    float values[GRID_LEAF_VOXELS * GRID_MAX_COMPONENTS] = {0};
    float range[2 * GRID_MAX_COMPONENTS] = {0};
    bool is_constant = true;
    for (size_t k = 0; k < components; k++) {
        float low = VALUE_LIMIT;
        float high = -VALUE_LIMIT;
        for (size_t i = k; i < GRID_LEAF_VOXELS * components; i += components) {
            values[i] = clean(builder, given[i]);
            low = MIN(low, values[i]);
            high = MAX(high, values[i]);
        }
        range[2 * k] = low;
        range[2 * k + 1] = high;
        is_constant &= low == high;
    }
    if (is_constant) {
        return add_tile(builder, origin, GRID_LEAF_SIDE, given);
    }
    const uint place = find_entry(builder, origin, GRID_LEAF_SIDE);
    const uint leaf = place && place != NONE ? add_words(builder, leaf_words(&builder->header)) : 0;
    if (!leaf) {
        return place == NONE;
    }
    uint *words = words_of(builder);
    words[place] = leaf;
    memcpy(words + leaf, range, 2 * components * sizeof *range);
    if (builder->header.is_quantised) {
        quantise_leaf(values, range, words + leaf + 2);
    } else {
        memcpy(words + leaf + 2 * components, values,
               GRID_LEAF_VOXELS * components * sizeof *values);
    }
    return true;
}

bool voxel_tree_append(CompiledScene *out, const Grid *grid, bool quantise, const Log *log,
                       Error *error)
{
    _Static_assert(sizeof(VoxelGrid) == VOXEL_HEADER_WORDS * sizeof(uint), "a header's size");
    TreeBuilder builder = {.out = out,
                           .grid = grid,
                           .first = out->voxels.count,
                           .header.is_quantised = quantise && grid->header.components == 1,
                           .error = error};
    if (!grid_visit(grid, &(GridVisitor){&builder, begin_tree, add_leaf, add_tile}, error)) {
        return false;
    }
    memcpy(words_of(&builder), &builder.header, sizeof builder.header);
    return ARRAY_RESIZE(&out->voxels,
                        (out->voxels.count + VOXEL_HEADER_WORDS - 1) & -(size_t)VOXEL_HEADER_WORDS,
                        error) &&
           (!builder.has_bad_values ||
            log_warning(log, error,
                        "%s%sthe grid \"%s\" has values that are huge or not numbers, which are "
                        "taken as zero",
                        grid->path ? grid->path : "", grid->path ? ": " : "", grid->name));
}
