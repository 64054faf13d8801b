/* What the rest of the integrator knows of shadow caustics: the connection that they hand to a
 * receiver, and the light that paths leave to them. integrator/caustics.h finds connections. */
#ifndef CLEAVE_KERNEL_STATE_CAUSTIC_H
#define CLEAVE_KERNEL_STATE_CAUSTIC_H

#include "kernel/state/path.h"

/* The way from a receiver through casters to a light, in place of its straight light sample. */
typedef struct CausticConnection {
    float3 direction; /* From the receiver. */
    float3 radiance;  /* That arrives there, over the pdf. */
    uint refractions; /* 0 if there is no connection. */
    uint light;
    Ray shadow; /* From the last refraction to the light. */
} CausticConnection;

INLINE CausticConnection no_caustic_connection(void)
{
    const CausticConnection none = {.light = NONE};
    return none;
}

/* `object` may be NONE. */
INLINE bool has_caustics_role(const KernelScene *scene, uint object, uint role)
{
    return HAS(scene, FEATURE_SHADOW_CAUSTICS) && object != NONE &&
           (FETCH(scene, objects, object).flags & role);
}

INLINE bool is_caustics_caster(const KernelScene *scene, uint object)
{
    return has_caustics_role(scene, object, OBJECT_CAUSTICS_CASTER);
}

INLINE bool is_caustics_receiver(const KernelScene *scene, uint object)
{
    return has_caustics_role(scene, object, OBJECT_CAUSTICS_RECEIVER);
}

INLINE bool may_receive_caustics(const KernelScene *scene, uint ray_flags, Hit hit)
{
    return is_caustics_receiver(scene, hit.object) &&
           !(ray_flags & (PATH_EMISSION_ONLY | PATH_NO_TRANSPARENCY));
}

/* The path's counts on leaving the receiver and reaching its refraction `index`. */
INLINE Bounces bounces_at_refraction(Bounces bounces, uint index)
{
    bounces.total += index + 1;
    bounces.diffuse++;
    bounces.transmission += index;
    return bounces;
}

/* Call this before the path's ray is given another source. */
INLINE void path_remember_receiver(const KernelScene *scene, Path *path)
{
    if (is_caustics_receiver(scene, path->ray.source_object) && !(path->ray.flags & RAY_CAMERA)) {
        path->caustics |= CAUSTICS_PAST_RECEIVER;
    }
}

/* A path that has come from a receiver does not see a caustic light from a caster. That would count
 * the connection's light twice. As in Cycles, what no connection can bring is lost with it. */
INLINE bool is_left_to_caustics(const KernelScene *scene, const Path *path,
                                GLOBAL const LightData *light)
{
    return HAS(scene, FEATURE_SHADOW_CAUSTICS) && (path->caustics & CAUSTICS_PAST_RECEIVER) &&
           (light->flags & LIGHT_CAUSTIC) && is_caustics_caster(scene, path->ray.source_object);
}

/* Nor, on any path, does a caster sample such a light through itself. */
INLINE bool caster_ignores_light(const KernelScene *scene, const ShadePoint *point, uint light,
                                 float3 direction)
{
    return is_caustics_caster(scene, point->object) &&
           (FETCH(scene, lights, light).flags & LIGHT_CAUSTIC) &&
           dot(direction, point->normal) < 0.0f;
}

#endif
