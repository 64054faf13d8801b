/* The camera's and the integrator's settings, as the kernel reads them. */
#ifndef CLEAVE_COMPILE_SETTINGS_H
#define CLEAVE_COMPILE_SETTINGS_H

#include "compile/options.h"

bool compile_camera(const Scene *scene, const CompileOptions *options, CompiledScene *compiled,
                    Error *error);

bool compile_integrator(const Scene *scene, const CompileOptions *options, CompiledScene *compiled,
                        Error *error);

/* Fills `sobol_table`; see kernel/math/sampler.h. */
bool compile_sampler(CompiledScene *compiled, Error *error);

#endif
