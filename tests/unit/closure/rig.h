/* A point with closures on it, seen from +Z, for tests to evaluate and sample.
 *
 * A material is a node's name and its settings, such as "glossy roughness=0.3 color=1,0.5,0";
 * several are joined by " + ". Names and defaults are Blender's. The word "inside" puts the viewer
 * behind the surface. */
#ifndef CLEAVE_TESTS_CLOSURE_RIG_H
#define CLEAVE_TESTS_CLOSURE_RIG_H

#include "kernel/closure/bsdf.h"
#include "kernel/closure/pass_values.h"

typedef struct Rig {
    Params params;
    ShaderData shader;
    ObjectData object;
    KernelScene scene;
    ShadePoint point;
    Lobe lobes[LOBE_LIMIT];
    Closures closures;
} Rig;

/* With no closures yet. The normal leans towards +X, to make this cosine with the view. */
void rig_start(Rig *rig, float cosine);

void rig_add(Rig *rig, const char *material);

/* Both of the above. */
void rig_build(Rig *rig, const char *material, float cosine);

BsdfValue rig_evaluate(const Rig *rig, float3 direction);
BsdfSample rig_sample(const Rig *rig, float3 random);

/* The mean weight of samples: the picture in a white furnace. */
float3 rig_albedo(const Rig *rig);

/* The mean of many evaluations, for lobes whose value is random. */
float3 rig_mean_value(const Rig *rig, float3 direction);

/* Points of an even lattice: in the unit cube, and on the sphere. */
float3 lattice_point(uint index, uint count);
float3 lattice_direction(uint index, uint count);

/* The sum over its lobes, as in the colour passes. */
PassAlbedo rig_pass_albedo(const Rig *rig);

#endif
