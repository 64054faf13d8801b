/* Paths in device memory. A stage loads the parts that it needs into the same structs that the CPU
 * uses; the compiler drops the loads of what it does not read.
 *
 * There are two banks of slots. Stages read one, and pack surviving paths into the other, so rays
 * are always dense and the free slots are at the end. A path's old slot becomes its shadow ray. */
#ifndef CLEAVE_KERNEL_OPENCL_STATE_H
#define CLEAVE_KERNEL_OPENCL_STATE_H

#include "kernel/opencl/arguments.h"
#include "kernel/opencl/budget.h"
#include "kernel/state/path.h"

/* Numbers the records that exist; one that does not shares its number with the next. */
#define NUMBER_RECORD(name, needed) \
    RECORD_##name, LAST_OF_##name = RECORD_##name + RECORD_EXISTS(STATE_FEATURES, needed) - 1,
enum { PATH_RECORDS(NUMBER_RECORD) BANK_RECORDS };

/* The hit of a path that has left its slot, or ended, before the hits are sorted. */
#define HIT_CONSUMED (NONE - 1)

typedef struct SplitState {
    GLOBAL uint4 *records;
    GLOBAL uint *queues;
    GLOBAL Counters *counters;
    uint capacity;
    uint bank;
    uint node_records;
} SplitState;

/* Declares `scene` and `state` from PATH_PARAMETERS, or returns if an earlier stage has stalled. */
#define OPEN_STAGE                                                            \
    if (HAS_BUDGET && stage_must_wait(counters, launch.stage, launch.bank)) { \
        return;                                                               \
    }                                                                         \
    OPEN_SCENE;                                                               \
    const SplitState state = {records,         queues,      counters,         \
                              launch.capacity, launch.bank, launch.node_records}

#define FOR_EACH(index, count)                                              \
    for (uint index = (uint)get_global_id(0), end_ = (count); index < end_; \
         index += (uint)get_global_size(0))

/* The one place that knows the layout. Part 0 and 1 are the banks, and part 2 the hits. */
INLINE GLOBAL uint4 *record_at(SplitState state, uint part, uint slot, uint record)
{
    const uint width = part < 2 ? BANK_RECORDS : HIT_RECORDS(STATE_FEATURES);
    const uint within = LAYOUT_AOS ? slot * width + record : record * state.capacity + slot;
    return state.records + (part * BANK_RECORDS * state.capacity + within);
}

#define PATH_RECORD(state, slot, name) (*record_at(state, (state).bank & 1, slot, RECORD_##name))
#define HIT_RECORD(state, slot, name) (*record_at(state, 2, slot, RECORD_HIT_##name))

/* These follow all other records. A slot's are together, as a node stage takes slots far apart. */
INLINE GLOBAL float4 *slot_node_values(SplitState state, uint slot)
{
    return (GLOBAL float4 *)state.records +
           (STATE_RECORDS(STATE_FEATURES) * state.capacity + slot * state.node_records);
}

INLINE uint4 record_of(float3 v, uint w)
{
    return (uint4)(as_uint(v.x), as_uint(v.y), as_uint(v.z), w);
}

INLINE uint pack_counts(uint a, uint b, uint c)
{
    return a | b << 10 | c << 20;
}

/* The top halves of two floats: footprints need only a few digits. */
INLINE uint pack_bfloat16_pair(float a, float b)
{
    return (as_uint(a) + 0x8000U) >> 16 | ((as_uint(b) + 0x8000U) & 0xffff0000U);
}

INLINE Ray load_ray(SplitState state, uint slot)
{
    const float4 origin = as_float4(PATH_RECORD(state, slot, ORIGIN));
    const float4 direction = as_float4(PATH_RECORD(state, slot, DIRECTION));
    const uint4 source = PATH_RECORD(state, slot, SOURCE);
    const Ray ray = {origin.xyz,
                     direction.xyz,
                     origin.w,
                     direction.w,
                     source.x,
                     source.y,
                     source.z & ((1U << PATH_FLAG_BITS) - 1),
                     as_float(source.w),
                     NONE,
                     NONE};
    return ray;
}

INLINE Path load_path(const KernelScene *scene, SplitState state, uint slot)
{
    const float4 throughput = as_float4(PATH_RECORD(state, slot, THROUGHPUT));
    const uint4 sample = PATH_RECORD(state, slot, SAMPLE);
    const uint4 memory = PATH_RECORD(state, slot, SCATTER);
    Path path = {.ray = load_ray(state, slot),
                 .throughput = throughput.xyz,
                 .pixel = sample.x,
                 .sample = sample.y,
                 .step = PATH_RECORD(state, slot, SOURCE).z >> PATH_FLAG_BITS,
                 .bounces = {sample.z & BOUNCE_LIMIT, (sample.z >> 10) & BOUNCE_LIMIT,
                             sample.z >> 20, sample.w & BOUNCE_LIMIT,
                             (sample.w >> 10) & BOUNCE_LIMIT, sample.w >> 20, memory.w >> 26},
                 .scatter_pdf = throughput.w,
                 .normal = memory.x,
                 .light_set = (memory.w >> 8) & 63,
                 .region = (memory.w >> 14) & 4095,
                 .survival = memory.w & 255,
                 .min_pdf = as_float(memory.y),
                 .width = as_float(memory.z << 16),
                 .spread = as_float(memory.z & 0xffff0000U),
                 .light = NONE};
    if (HAS(scene, FEATURE_SHADOW_CAUSTICS)) {
        path.bounces.glossy &= BOUNCE_LIMIT;
        path.caustics = sample.z >> 30;
    }
    if (HAS(scene, FEATURE_MANY_LIGHTS)) {
        const uint4 gloss = PATH_RECORD(state, slot, GLOSS);
        const PackedGloss loaded = {gloss.x, gloss.y, as_float(gloss.z), as_float(gloss.w)};
        path.gloss = loaded;
    }
    if (HAS(scene, FEATURE_VOLUME)) {
        const ulong2 volumes = as_ulong2(PATH_RECORD(state, slot, VOLUMES));
        path.volumes.low = volumes.x;
        path.volumes.high = volumes.y;
    }
    if (HAS(scene, FEATURE_LIGHT_PASSES)) {
        const uint4 pass_state = PATH_RECORD(state, slot, PASS_STATE);
        path.pass_state.red = pass_state.x;
        path.pass_state.green = pass_state.y;
        path.pass_state.blue = pass_state.z;
        path.pass_state.flags = pass_state.w;
    } else if (HAS(scene, FEATURE_DATA_PASSES)) {
        path.pass_state.flags = PATH_RECORD(state, slot, PASS_STATE).w;
    }
    return path;
}

/* The records that a path and its shadow ray do not share. */
INLINE void store_ray_records(const KernelScene *scene, SplitState state, uint slot,
                              const Path *path, uint beside_throughput)
{
    const Ray *ray = &path->ray;
    PATH_RECORD(state, slot, ORIGIN) = record_of(ray->origin, as_uint(ray->t_min));
    PATH_RECORD(state, slot, DIRECTION) = record_of(ray->direction, as_uint(ray->t_max));
    PATH_RECORD(state, slot, SOURCE) =
        (uint4)(ray->source_primitive, ray->source_object,
                ray->flags | path->step << PATH_FLAG_BITS, as_uint(ray->time));
    PATH_RECORD(state, slot, THROUGHPUT) = record_of(path->throughput, beside_throughput);
    if (HAS(scene, FEATURE_PASS_STATE)) {
        PATH_RECORD(state, slot, PASS_STATE) =
            (uint4)(path->pass_state.red, path->pass_state.green, path->pass_state.blue,
                    path->pass_state.flags);
    }
    if (HAS(scene, FEATURE_VOLUME)) {
        PATH_RECORD(state, slot, VOLUMES) =
            as_uint4((ulong2)(path->volumes.low, path->volumes.high));
    }
}

INLINE void store_counts(const KernelScene *scene, SplitState state, uint slot, const Path *path)
{
    const Bounces *bounces = &path->bounces;
    const uint caustics = HAS(scene, FEATURE_SHADOW_CAUSTICS) ? path->caustics << 30 : 0;
    PATH_RECORD(state, slot, SAMPLE) =
        (uint4)(path->pixel, path->sample,
                pack_counts(bounces->total, bounces->diffuse, bounces->glossy) | caustics,
                pack_counts(bounces->transmission, bounces->volume, bounces->transparent));
}

INLINE void store_path(const KernelScene *scene, SplitState state, uint slot, const Path *path)
{
    const Bounces *bounces = &path->bounces;
    store_ray_records(scene, state, slot, path, as_uint(path->scatter_pdf));
    store_counts(scene, state, slot, path);
    PATH_RECORD(state, slot, SCATTER) =
        (uint4)(path->normal, as_uint(path->min_pdf), pack_bfloat16_pair(path->width, path->spread),
                path->survival | path->light_set << 8 | path->region << 14 |
                    min(bounces->portal, 63U) << 26);
    if (HAS(scene, FEATURE_MANY_LIGHTS)) {
        PATH_RECORD(state, slot, GLOSS) =
            (uint4)(path->gloss.normal, path->gloss.wo, as_uint(path->gloss.alpha),
                    as_uint(path->gloss.share));
    }
}

/* What path_count_crossings changes. */
INLINE void store_crossings(SplitState state, uint slot, const Path *path)
{
    const Bounces *bounces = &path->bounces;
    PATH_RECORD(state, slot, SOURCE).z = path->ray.flags | path->step << PATH_FLAG_BITS;
    PATH_RECORD(state, slot, SAMPLE).w =
        pack_counts(bounces->transmission, bounces->volume, bounces->transparent);
}

/* Above an interior's flags is the place of its paused walk plus one, or 0. */
enum { PAUSED_WALK_SHIFT = 4, INTERIOR_FLAGS = (1 << PAUSED_WALK_SHIFT) - 1 };

INLINE void store_interior(SplitState state, uint slot, const SubsurfaceEntry *interior)
{
    PATH_RECORD(state, slot, RADIUS) = record_of(interior->radius, as_uint(interior->anisotropy));
    PATH_RECORD(state, slot, ALBEDO) =
        record_of(interior->albedo, interior->method << 1 | (uint)interior->from_behind);
}

INLINE SubsurfaceEntry load_interior(SplitState state, uint slot)
{
    const float4 radius = as_float4(PATH_RECORD(state, slot, RADIUS));
    const uint4 albedo = PATH_RECORD(state, slot, ALBEDO);
    const SubsurfaceEntry interior = {radius.xyz, as_float4(albedo).xyz, radius.w,
                                      (albedo.w & INTERIOR_FLAGS) >> 1, albedo.w & 1};
    return interior;
}

/* Puts a path into the next iteration's bank. */
INLINE void store_path_in_next_bank(const KernelScene *scene, SplitState state, uint slot,
                                    const Path *path)
{
    state.bank ^= 1;
    store_path(scene, state, slot, path);
    if (is_subsurface_path(scene, path->ray.flags)) {
        store_interior(state, slot, &path->interior);
    }
}

INLINE void store_shadow(const KernelScene *scene, SplitState state, uint slot, const Path *shadow)
{
    store_ray_records(scene, state, slot, shadow, shadow->light);
    if (HAS(scene, FEATURE_LIGHT_INSTANCES)) {
        PATH_RECORD(state, slot, GLOSS) = (uint4)(shadow->light_primitive, 0, 0, 0);
    }
}

INLINE Path load_shadow(const KernelScene *scene, SplitState state, uint slot)
{
    Path shadow = load_path(scene, state, slot);
    shadow.light = PATH_RECORD(state, slot, THROUGHPUT).w;
    shadow.light_primitive = shadow.gloss.normal; /* Where store_shadow put it. */
    if (HAS(scene, FEATURE_LINKING) && shadow.light != NONE) {
        shadow.ray.light_object = FETCH(scene, lights, shadow.light).object;
    }
    return shadow;
}

/* The ray's flags go along, so that sorting reads one record. */
INLINE void store_hit(SplitState state, uint slot, Hit hit, uint ray_flags)
{
    HIT_RECORD(state, slot, TUV) = as_uint4((float4)(hit.t, hit.u, hit.v, 0.0f));
    HIT_RECORD(state, slot, PRIMITIVE) = (uint4)(hit.primitive, hit.object, hit.flags, ray_flags);
}

INLINE Hit load_hit(SplitState state, uint slot)
{
    const float4 place = as_float4(HIT_RECORD(state, slot, TUV));
    const uint4 owner = HIT_RECORD(state, slot, PRIMITIVE);
    const Hit hit = {place.x, place.y, place.z, owner.x, owner.y, owner.z, 0, 0, 0};
    return hit;
}

INLINE GLOBAL uint *queue_slots(SplitState state, uint queue)
{
    return state.queues + queue % QUEUE_BUFFERS * state.capacity;
}

/* The next slot of a queue that work-items take from as they become free, or NONE. */
INLINE uint take_slot(SplitState state, const Launch *launch, uint queue, GLOBAL uint *taken,
                      uint *steps)
{
    const uint count = state.counters->queued[queue];
    const uint place = take_place(state.counters, launch, taken, count, steps);
    return place < count ? queue_slots(state, queue)[place] : NONE;
}

INLINE void enqueue(SplitState state, uint queue, uint slot)
{
    queue_slots(state, queue)[atomic_inc(&state.counters->queued[queue])] = slot;
}

#endif
