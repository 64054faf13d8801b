/* The closures' look-up tables, which are the same for every scene. */
#ifndef CLEAVE_COMPILE_ALBEDO_TABLES_H
#define CLEAVE_COMPILE_ALBEDO_TABLES_H

#include "compiled/scene.h"

/* Fills `albedo_tables`. */
bool compile_albedo_tables(CompiledScene *compiled, Error *error);

/* From Rec. 709 to the working space, once the shaders' compilation has found that. */
void convert_thin_film_table(CompiledScene *compiled);

#endif
