/* Decides which BVHs to build and whether with spatial splits, and builds them in batches. */
#include "compile/bvh/bvh.h"

#include "base/parallel.h"
#include "compile/bvh/writer.h"
#include "compile/cache/bvh.h"

/* Spatial splits take about this long a primitive on one core, and save a fifth or so of the
 * render. */
#define SPLIT_SECONDS 1e-6
#define SPLIT_SAVING 0.2
/* BVHs that are cached are given up for split ones only if that repays itself this many times. */
#define REBUILD_MARGIN 4

/* Boxes that are transformed to bound all instances, at a few nanoseconds each. */
#define COVER_BUDGET 1e8
#define EDITING_COVER_BUDGET 2e6

/* BVHs are built side by side, a batch at a time, so that only a batch's drafts take memory. A
 * small one gets a single thread. */
enum { BVHS_PER_BATCH = 128, PRIMS_PER_BATCH = 1 << 20, SMALL_BVH = 1 << 15 };

typedef struct BvhBatch {
    CompiledScene *out;
    RTCDevice device;
    int threads;
    double cover_budget;
    size_t count, prims;
    bool has_instanced;
    uint shapes[BVHS_PER_BATCH]; /* NONE stands for the top. */
    DraftBvh drafts[BVHS_PER_BATCH];
} BvhBatch;

static BuiltBvh *bvh_of(const BvhBatch *batch, size_t index)
{
    const uint shape = batch->shapes[index];
    return shape == NONE ? &batch->out->cache.top : &batch->out->shapes.items[shape].bvh;
}

static int threads_for(const BvhBatch *batch, const DraftBvh *draft)
{
    return batch->count > 1 && draft->list.run_of_prim.count <= SMALL_BVH ? 1 : batch->threads;
}

static bool draft_one(void *context, size_t index, size_t end, Error *error)
{
    (void)end;
    BvhBatch *batch = context;
    DraftBvh *draft = &batch->drafts[index];
    const uint shape = batch->shapes[index];
    return (shape == NONE
                ? build_list_of_top_level(batch->out, batch->cover_budget, &draft->list, error)
                : build_list_of_shape(batch->out, shape, &draft->list, error)) &&
           bvh_draft(batch->device, batch->out->cache.has_spatial_splits, threads_for(batch, draft),
                     draft, error);
}

static bool write_one(void *context, size_t index, size_t end, Error *error)
{
    (void)end;
    const BvhBatch *batch = context;
    const DraftBvh *draft = &batch->drafts[index];
    return bvh_write(draft, bvh_of(batch, index), threads_for(batch, draft), batch->out, error);
}

/* Builds the batch's BVHs, and empties it. */
static bool build_batch(BvhBatch *batch, Error *error)
{
    bool ok = parallel_for(batch->threads, batch->count, 1, draft_one, batch, error);
    for (size_t i = 0; ok && i < batch->count; i++) {
        ok = bvh_allocate(&batch->drafts[i], batch->out, bvh_of(batch, i), error);
    }
    ok = ok && parallel_for(batch->threads, batch->count, 1, write_one, batch, error);
    batch->out->work.bvhs += (uint32_t)batch->count;
    while (batch->count) {
        draft_release(&batch->drafts[--batch->count]);
    }
    batch->prims = 0;
    batch->has_instanced = false;
    return ok;
}

static bool add_shape(BvhBatch *batch, uint index, Error *error)
{
    const Shape *shape = &batch->out->shapes.items[index];
    batch->shapes[batch->count++] = index;
    batch->prims += (size_t)shape->primitive_count * MAX(shape->pieces, 1);
    batch->has_instanced |= shape->instanced;
    return (batch->count < BVHS_PER_BATCH && batch->prims < PRIMS_PER_BATCH) ||
           build_batch(batch, error);
}

/* It takes the bounds of instances from their BVHs, but need not wait for any other. */
static bool build_top_level(BvhBatch *batch, Error *error)
{
    if (batch->has_instanced && !build_batch(batch, error)) {
        return false;
    }
    batch->shapes[batch->count++] = NONE;
    return build_batch(batch, error);
}

static bool check_stack_depth(const CompiledScene *out, Error *error)
{
    uint deepest = 0;
    for (size_t i = 0; i < out->shapes.count; i++) {
        const Shape *shape = &out->shapes.items[i];
        deepest = MAX(deepest, shape->is_used ? shape->bvh.stack_size : 0);
    }
    return out->cache.top.stack_size + 2 + deepest <= BVH_STACK_SIZE ||
           FAIL(error, CLEAVE_ERROR_UNSUPPORTED,
                "the scene's geometry is nested at too many scales to be traced");
}

/* An unused shape gets a BVH too, so that the BVHs stay in order if it comes back. */
static bool build_bvhs(CompiledScene *out, int threads, double cover_budget, Error *error)
{
    BvhBatch batch = {.out = out,
                      .device = embree_start(threads, error),
                      .threads = threads,
                      .cover_budget = cover_budget};
    if (!batch.device) {
        return false;
    }
    bool ok = true;
    for (uint i = 0; ok && i < out->shapes.count; i++) {
        const Shape *shape = &out->shapes.items[i];
        ok = (!shape->instanced && shape->owner == NONE) || shape->bvh.is_built ||
             add_shape(&batch, i, error);
    }
    ok = ok && build_top_level(&batch, error) && check_stack_depth(out, error);
    rtcReleaseDevice(batch.device);
    return ok;
}

void bvh_bind_roots(CompiledScene *compiled)
{
    compiled->params.bvh_root = compiled->cache.top.root;
    for (size_t i = 0; i < compiled->objects.count; i++) {
        const uint shape = compiled->shape_of_object.items[i];
        if (shape != NONE && compiled->shapes.items[shape].bvh.is_built) {
            compiled->objects.items[i].bvh_root = compiled->shapes.items[shape].bvh.root;
        }
    }
}

bool compile_bvh(CompiledScene *compiled, const CompileOptions *options, Error *error)
{
    const int threads = options->threads > 0 ? options->threads : core_count();
    const size_t prims = compiled->primitives.count + compiled->objects.count;
    const double split_seconds = (double)prims * SPLIT_SECONDS / threads;
    const double saved_seconds = options->expected_seconds * SPLIT_SAVING;
    CompileCache *cache = &compiled->cache;
    if (saved_seconds > REBUILD_MARGIN * split_seconds && !cache->has_spatial_splits) {
        bvh_evict_all(compiled);
    }
    if (!compiled->bvh_primitives.count) {
        cache->has_spatial_splits = saved_seconds > split_seconds;
    }
    return bvh_update_shader_flags(compiled, error) &&
           (cache->top.is_built ||
            build_bvhs(compiled, threads,
                       options->interactive ? EDITING_COVER_BUDGET : COVER_BUDGET, error));
}
