/* The scene's lights while they are being compiled. */
#ifndef CLEAVE_COMPILE_LIGHT_EMITTERS_H
#define CLEAVE_COMPILE_LIGHT_EMITTERS_H

#include "compile/context.h"

/* What the light tree knows of a light, or of a cluster of them. Its radiant intensity is `omni`,
 * and a lobe that falls from `lobe` on its axis to nothing where 1 - cosine reaches `cap`. */
typedef struct Emitter {
    Vec3 center;
    float radius;    /* Of a ball that holds it. */
    float spread;    /* The root mean square distance of its power from its centre. */
    float thickness; /* The same along its axis. */
    Vec3 axis;
    float cap;
    float omni, lobe;
    bool two_sided;
    uint link;
    uint trail; /* To it from the root, once a tree is built. */
} Emitter;

typedef ARRAY(Emitter) Emitters;

float mean_magnitude(Stored3 color);

/* A light with all that comes from its object and its shader, shining at `strength`. */
LightData light_begin(const Compiler *compiler, uint type, uint object, uint shader, Vec3 strength);

/* The mean of the channels of a light's radiance, with an estimate for its shader. */
float light_brightness(const LightData *light);

void emitter_scale(Emitter *emitter, float factor);

/* Appends the light, and its emitter if that has any power. The emitter's intensities are for a
 * brightness of 1. */
bool light_append(Compiler *compiler, Emitters *emitters, const LightData *light, Emitter emitter,
                  Error *error);

/* The same for a sun or the world, which is sampled if it has an irradiance. */
bool distant_light_append(Compiler *compiler, const LightData *light, Error *error);

#endif
