/* What the split kernel's caustics stages hand to the surface stage, beside a receiver's hit. */
#ifndef CLEAVE_KERNEL_OPENCL_CAUSTIC_STATE_H
#define CLEAVE_KERNEL_OPENCL_CAUSTIC_STATE_H

#include "kernel/opencl/state.h"
#include "kernel/state/caustic.h"

enum { REFRACTIONS_SHIFT = 28 }; /* They lie above the light's index. */

INLINE void store_connection(SplitState state, uint slot, const CausticConnection *connection)
{
    const Ray *ray = &connection->shadow;
    HIT_RECORD(state, slot, CAUSTIC_LIGHT) =
        record_of(connection->radiance,
                  (connection->light & LINK_INDEX) | connection->refractions << REFRACTIONS_SHIFT);
    if (connection->refractions) {
        HIT_RECORD(state, slot, CAUSTIC_ARRIVAL) =
            record_of(connection->direction, ray->source_object);
        HIT_RECORD(state, slot, CAUSTIC_ORIGIN) = record_of(ray->origin, ray->source_primitive);
        HIT_RECORD(state, slot, CAUSTIC_DIRECTION) = record_of(ray->direction, as_uint(ray->t_max));
    }
}

/* For any hit that the surface stage shades. */
INLINE CausticConnection load_connection(const KernelScene *scene, SplitState state, uint slot,
                                         uint ray_flags, Hit hit)
{
    CausticConnection connection = no_caustic_connection();
    if (!may_receive_caustics(scene, ray_flags, hit)) {
        return connection;
    }
    const uint4 light = HIT_RECORD(state, slot, CAUSTIC_LIGHT);
    connection.refractions = light.w >> REFRACTIONS_SHIFT;
    if (connection.refractions) {
        const uint4 arrival = HIT_RECORD(state, slot, CAUSTIC_ARRIVAL);
        const uint4 origin = HIT_RECORD(state, slot, CAUSTIC_ORIGIN);
        const float4 direction = as_float4(HIT_RECORD(state, slot, CAUSTIC_DIRECTION));
        connection.direction = as_float4(arrival).xyz;
        connection.radiance = as_float4(light).xyz;
        connection.light = light.w & LINK_INDEX;
        connection.shadow = ray_from(as_float4(origin).xyz, direction.xyz, direction.w, 0, 0);
        connection.shadow.source_primitive = origin.w;
        connection.shadow.source_object = arrival.w;
    }
    return connection;
}

#endif
