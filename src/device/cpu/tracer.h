/* Hands a compiled scene's triangles to Embree. */
#ifndef CLEAVE_DEVICE_CPU_TRACER_H
#define CLEAVE_DEVICE_CPU_TRACER_H

#include "compile/compiled.h"
#include "kernel/native/tracer.h"

/* Embree reads the compiled arrays in place, so they must outlive the tracer. */
Tracer *tracer_create(const CompiledScene *compiled, int threads, Error *error);

void tracer_destroy(Tracer *tracer);

#endif
