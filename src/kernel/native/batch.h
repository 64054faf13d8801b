/* The path loop on a CPU. A batch of paths takes each bounce together, so that their rays can be
 * traced as a stream, and hits on one shader run one after another. */
#ifndef CLEAVE_KERNEL_NATIVE_BATCH_H
#define CLEAVE_KERNEL_NATIVE_BATCH_H

#include "kernel/integrator/loop.h"
#include "kernel/native/node_group.h"
#include "kernel/native/stream.h"

enum { BATCH_PATHS = 256, BATCH_KEYS = 128, LOOK_AHEAD = 4 };

/* A path at a surface. */
typedef struct SurfaceVisit {
    Path *path;
    const Hit *hit;
} SurfaceVisit;

typedef struct BatchCaustic {
    CausticSearch search;
    CausticConnection connection;
} BatchCaustic;

typedef struct PathBatch {
    Path paths[BATCH_PATHS], shadows[BATCH_PATHS];
    Path *order[BATCH_PATHS]; /* Every path: the `alive` ones, and then the free ones. */
    uint alive;
    uint ended; /* During a bounce, where the free ones begin. */
    uint shadow_count;
    const Ray *rays[BATCH_PATHS];
    Hit hits[BATCH_PATHS];
    SurfaceVisit visits[BATCH_PATHS], sorted[BATCH_PATHS];
    NodeRun node_runs[GROUP_HITS];
    TexelQueue wanted_texels;
    BatchCaustic caustics[]; /* One for each of `paths`, in a scene with shadow caustics. */
} PathBatch;

INLINE size_t batch_bytes(const KernelScene *scene)
{
    return sizeof(PathBatch) +
           (HAS(scene, FEATURE_SHADOW_CAUSTICS) ? BATCH_PATHS * sizeof(BatchCaustic) : 0);
}

INLINE void end_bounce(PathBatch *batch, Path *path, uint outcome)
{
    batch->shadow_count += (outcome & BOUNCE_CASTS_SHADOW) != 0;
    batch->order[outcome & BOUNCE_CONTINUES ? batch->alive++ : --batch->ended] = path;
}

/* Takes each path along its ray, and returns how many of them visit a surface. */
INLINE uint integrate_rays(const KernelScene *scene, PathBatch *batch)
{
    const uint count = batch->alive;
    for (uint i = 0; i < count; i++) {
        batch->sorted[i] = (SurfaceVisit){batch->order[i], &batch->hits[i]};
    }
    batch->alive = batch->shadow_count = 0;
    batch->ended = count;
    uint visit_count = 0;
    for (uint i = 0; i < count; i++) {
        const SurfaceVisit ahead = batch->sorted[min(i + LOOK_AHEAD, count - 1)];
        prefetch_ray_end(scene, ahead.path, ahead.hit);
        const uint outcome = integrate_ray(scene, batch->sorted[i].path, &batch->hits[i]);
        if (outcome == BOUNCE_AT_SURFACE) {
            batch->visits[visit_count++] = batch->sorted[i];
        } else {
            end_bounce(batch, batch->sorted[i].path, outcome);
        }
    }
    return visit_count;
}

/* One turn's rays of the searches with these indices. */
INLINE void trace_searches(const KernelScene *scene, PathBatch *batch, const uint *indices,
                           uint count)
{
    CausticSearch *going[BATCH_PATHS];
    Hit hits[BATCH_PATHS];
    for (uint i = 0; i < count; i++) {
        going[i] = &batch->caustics[indices[i]].search;
        hits[i] = hit_miss(0);
    }
    while (count) {
        uint left = 0;
        for (uint i = 0; i < count; i++) {
            if (search_resume(scene, going[i], hits[i])) {
                batch->rays[left] = &going[i]->walk.ray;
                going[left++] = going[i];
            }
        }
        count = left;
        trace_stream(scene, batch->rays, count, hits, false);
    }
}

/* As integrate_caustics, for the first `count` visits. */
NOINLINE void connect_visits(const KernelScene *scene, PathBatch *batch, uint count)
{
    uint going[BATCH_PATHS];
    uint searching = 0;
    for (uint i = 0; i < count; i++) {
        const SurfaceVisit visit = batch->visits[i];
        const uint index = (uint)(visit.path - batch->paths);
        batch->caustics[index].connection.refractions = 0;
        if (may_receive_caustics(scene, visit.path->ray.flags, *visit.hit)) {
            search_begin(scene, visit.path, *visit.hit, &batch->caustics[index].search);
            going[searching++] = index;
        }
    }
    while (searching) {
        trace_searches(scene, batch, going, searching);
        uint left = 0;
        for (uint i = 0; i < searching; i++) {
            const uint index = going[i];
            if (search_shade(scene, &batch->paths[index], &batch->caustics[index].search)) {
                going[left++] = index;
            } else {
                batch->caustics[index].connection =
                    search_result(scene, &batch->paths[index], &batch->caustics[index].search);
            }
        }
        searching = left;
    }
}

INLINE uint visit_key(SurfaceVisit visit)
{
    return (visit.hit->flags >> PRIM_SHADER_SHIFT) % BATCH_KEYS;
}

INLINE void sort_by_shader(PathBatch *batch, uint count)
{
    uint places[BATCH_KEYS + 1] = {0};
    for (uint i = 0; i < count; i++) {
        places[visit_key(batch->visits[i]) + 1]++;
    }
    for (uint key = 1; key < BATCH_KEYS; key++) {
        places[key] += places[key - 1];
    }
    for (uint i = 0; i < count; i++) {
        batch->sorted[places[visit_key(batch->visits[i])]++] = batch->visits[i];
    }
}

/* For up to GROUP_HITS visits. */
INLINE void integrate_surfaces(const KernelScene *scene, PathBatch *batch,
                               const SurfaceVisit *visits, uint count)
{
    NodeRun *runs[GROUP_HITS];
    const float4 *node_values[GROUP_HITS] = {0};
    uint run_count = 0;
    for (uint i = 0; HAS(scene, FEATURE_NODE_STAGE) && i < count; i++) {
        const Path *path = visits[i].path;
        const ShaderData *shader = hit_shader(scene, visits[i].hit);
        if (shader->node_values && (shader->flags & SHADER_READS_IMAGES) &&
            !is_subsurface_path(scene, path->ray.flags)) {
            ShadePoint point = point_from_hit(scene, &path->ray, *visits[i].hit);
            point_set_path(scene, path, &point);
            node_run_begin(scene, runs[run_count++] = &batch->node_runs[i], &point);
            node_values[i] = batch->node_runs[i].stack;
        }
    }
    node_runs_finish(runs, run_count, &batch->wanted_texels);
    for (uint i = 0; i < count; i++) {
        Path *path = visits[i].path;
        const CausticConnection *connection = HAS(scene, FEATURE_SHADOW_CAUSTICS)
                                                  ? &batch->caustics[path - batch->paths].connection
                                                  : NULL;
        end_bounce(batch, path,
                   integrate_surface(scene, path, *visits[i].hit, node_values[i], connection,
                                     &batch->shadows[batch->shadow_count]));
    }
}

/* Gives each path its bounce. */
INLINE void shade_batch(const KernelScene *scene, PathBatch *batch)
{
    const uint count = integrate_rays(scene, batch);
    if (HAS(scene, FEATURE_SHADOW_CAUSTICS)) {
        connect_visits(scene, batch, count);
    }
    sort_by_shader(batch, count);
    for (uint first = 0; first < count + GROUP_HITS; first += GROUP_HITS) {
        for (uint i = first; i < min(first + GROUP_HITS, count); i++) {
            prefetch_surface(scene, &batch->wanted_texels, batch->sorted[i].hit);
        }
        texel_queue_send(&batch->wanted_texels);
        if (first) {
            integrate_surfaces(scene, batch, &batch->sorted[first - GROUP_HITS],
                               min(count + GROUP_HITS - first, (uint)GROUP_HITS));
        }
    }
}

/* As integrate_shadow, for the first `count` shadow rays. */
INLINE void integrate_shadows(const KernelScene *scene, PathBatch *batch, uint count)
{
    Path *going[BATCH_PATHS];
    for (uint i = 0; i < count; i++) {
        going[i] = &batch->shadows[i];
        shadow_allow_crossings(scene, going[i]);
        batch->rays[i] = &going[i]->ray;
    }
    for (bool first = true; count; first = false) {
        trace_stream(scene, batch->rays, count, batch->hits, first);
        uint left = 0;
        for (uint i = 0; i < count; i++) {
            if ((!first || resolve_shadow(scene, going[i], batch->hits[i])) &&
                shadow_step(scene, going[i], batch->hits[i])) {
                batch->rays[left] = batch->rays[i];
                going[left++] = going[i];
            }
        }
        count = left;
    }
}

INLINE void advance_batch(const KernelScene *scene, PathBatch *batch)
{
    for (uint i = 0; i < batch->alive; i++) {
        path_allow_crossings(scene, batch->order[i]);
        batch->rays[i] = &batch->order[i]->ray;
    }
    trace_stream(scene, batch->rays, batch->alive, batch->hits, false);
    shade_batch(scene, batch);
    integrate_shadows(scene, batch, batch->shadow_count);
}

INLINE void batch_begin(PathBatch *batch)
{
    for (uint i = 0; i < BATCH_PATHS; i++) {
        batch->order[i] = &batch->paths[i];
    }
    batch->alive = batch->wanted_texels.count = 0;
}

/* Starts a path. If that fills the batch, advances it until there is room for another. */
INLINE void batch_add(const KernelScene *scene, PathBatch *batch, uint pixel, uint sample)
{
    *batch->order[batch->alive++] = path_start(scene, pixel, sample);
    while (batch->alive == BATCH_PATHS) {
        advance_batch(scene, batch);
    }
}

INLINE void batch_finish(const KernelScene *scene, PathBatch *batch)
{
    while (batch->alive) {
        advance_batch(scene, batch);
    }
}

#endif
