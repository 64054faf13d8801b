/* The scene's lights while they are being compiled. */
#ifndef CLEAVE_COMPILE_LIGHT_EMITTERS_H
#define CLEAVE_COMPILE_LIGHT_EMITTERS_H

#include "compile/context.h"

/* What the light tree must know of a sampled light; the fields are those of LightNode. */
typedef struct Emitter {
    Vec3 center;
    float radius;
    Vec3 axis;
    float cos_normals, cos_emission;
    float power;
    uint flags;
    uint light;
} Emitter;

typedef ARRAY(Emitter) Emitters;

/* A light with all that comes from its object and its shader, shining at `strength`. */
LightData light_begin(const Compiler *compiler, uint type, uint object, uint shader, Vec3 strength);

/* The mean of the channels of a light's radiance, with an estimate for its shader. */
float light_brightness(const Compiler *compiler, const LightData *light);

/* Appends the light, and its emitter if that has any power. */
bool light_append(Compiler *compiler, Emitters *emitters, const LightData *light, Emitter emitter,
                  Error *error);

#endif
