#include "compile/bvh/bvh.h"

#include "base/parallel.h"
#include "compile/bvh/writer.h"

/* Spatial splits take about this long a primitive on one core, and save a fifth or so of the
 * render. */
#define SPLIT_SECONDS 1e-6
#define SPLIT_SAVING 0.2
/* Trees that are kept are given up for split ones only if that repays itself this many times. */
#define REBUILD_MARGIN 4

/* Small trees are built side by side, a batch at a time. A large one has the threads to itself. */
enum { BATCH_TREES = 128, SMALL_SHAPE = 1 << 15 };

typedef struct Batch {
    CompiledScene *out;
    RTCDevice device;
    int threads;
    size_t count;
    uint shapes[BATCH_TREES]; /* NONE stands for the top. */
    DraftTree drafts[BATCH_TREES];
} Batch;

static BvhTree *tree_of(const Batch *batch, size_t index)
{
    const uint shape = batch->shapes[index];
    return shape == NONE ? &batch->out->kept.top : &batch->out->shapes.items[shape].tree;
}

static int threads_a_tree(const Batch *batch)
{
    return batch->count > 1 ? 1 : batch->threads;
}

static bool draft_one(void *context, size_t index, size_t end, Error *error)
{
    (void)end;
    Batch *batch = context;
    DraftTree *draft = &batch->drafts[index];
    const uint shape = batch->shapes[index];
    return (shape == NONE ? items_of_top(batch->out, &draft->list, error)
                          : items_of_shape(batch->out, shape, &draft->list, error)) &&
           bvh_draft(batch->device, batch->out->kept.trees_are_split, threads_a_tree(batch), draft,
                     error);
}

static bool write_one(void *context, size_t index, size_t end, Error *error)
{
    (void)end;
    const Batch *batch = context;
    return bvh_write(&batch->drafts[index], tree_of(batch, index), threads_a_tree(batch),
                     batch->out, error);
}

/* Builds the batch's trees, and empties it. */
static bool build_batch(Batch *batch, Error *error)
{
    bool ok = parallel_for(batch->threads, batch->count, 1, draft_one, batch, error);
    for (size_t i = 0; ok && i < batch->count; i++) {
        ok = bvh_place(&batch->drafts[i], batch->out, tree_of(batch, i), error);
    }
    ok = ok && parallel_for(batch->threads, batch->count, 1, write_one, batch, error);
    batch->out->work.trees += (uint32_t)batch->count;
    while (batch->count) {
        draft_release(&batch->drafts[--batch->count]);
    }
    return ok;
}

static bool add_to_batch(Batch *batch, uint shape, bool is_alone, Error *error)
{
    if (is_alone && !build_batch(batch, error)) {
        return false;
    }
    batch->shapes[batch->count++] = shape;
    return (!is_alone && batch->count < BATCH_TREES) || build_batch(batch, error);
}

static bool fits_the_stack(const CompiledScene *out, Error *error)
{
    uint deepest = 0;
    for (size_t i = 0; i < out->shapes.count; i++) {
        const Shape *shape = &out->shapes.items[i];
        deepest = MAX(deepest, shape->is_used ? shape->tree.stack_size : 0);
    }
    return out->kept.top.stack_size + 2 + deepest <= BVH_STACK_SIZE ||
           FAIL(error, CLEAVE_ERROR_UNSUPPORTED,
                "the scene's geometry is nested at too many scales to be traced");
}

/* An unused shape gets a tree too, so that the trees stay in order if it comes back. */
static bool build_trees(CompiledScene *out, int threads, Error *error)
{
    Batch batch = {.out = out, .device = embree_start(threads, error), .threads = threads};
    if (!batch.device) {
        return false;
    }
    bool ok = true;
    for (uint i = 0; ok && i < out->shapes.count; i++) {
        const Shape *shape = &out->shapes.items[i];
        ok = !shape->instanced || shape->tree.is_built ||
             add_to_batch(&batch, i, shape->primitive_count > SMALL_SHAPE, error);
    }
    ok = ok && add_to_batch(&batch, NONE, true, error) && fits_the_stack(out, error);
    rtcReleaseDevice(batch.device);
    return ok;
}

bool compile_bvh(CompiledScene *compiled, const CompileOptions *options, Error *error)
{
    const int threads = options->threads > 0 ? options->threads : core_count();
    const size_t items = compiled->primitives.count + compiled->objects.count;
    const double split_seconds = (double)items * SPLIT_SECONDS / threads;
    const double saved_seconds = options->expected_seconds * SPLIT_SAVING;
    Kept *kept = &compiled->kept;
    if (saved_seconds > REBUILD_MARGIN * split_seconds && !kept->trees_are_split) {
        bvh_forget(compiled);
    }
    if (!compiled->bvh_items.count) {
        kept->trees_are_split = saved_seconds > split_seconds;
    }
    return bvh_follow_shaders(compiled, error) &&
           (kept->top.is_built || build_trees(compiled, threads, error));
}
