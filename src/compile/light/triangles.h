/* What an emissive triangle is as a light, and as an emitter. */
#ifndef CLEAVE_COMPILE_LIGHT_TRIANGLES_H
#define CLEAVE_COMPILE_LIGHT_TRIANGLES_H

#include "compile/light/emitters.h"

/* Its shader's SHADER_LIGHTS_ flags. */
uint sampled_sides(const CompiledScene *out, uint primitive);

LightData triangle_light(const Compiler *compiler, uint object, uint primitive);

/* For a radiance of 1. Without an object, it is in its shape's own space. */
Emitter triangle_emitter(const CompiledScene *out, const Shape *shape, const ObjectData *object,
                         uint primitive);

/* Spreads an emitter that moves over all that it sweeps, and over all directions. */
void emitter_sweep(Emitter *emitter, Bounds swept);

#endif
