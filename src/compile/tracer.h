/* Hands a compiled scene's triangles to Embree. */
#ifndef CLEAVE_COMPILE_TRACER_H
#define CLEAVE_COMPILE_TRACER_H

#include "compile/compiled.h"
#include "kernel/native/tracer.h"

/* Embree reads the compiled arrays in place, so they must outlive the tracer. */
EmbreeScene *tracer_create(const CompiledScene *compiled, int threads, Error *error);

void tracer_destroy(EmbreeScene *tracer);

#endif
