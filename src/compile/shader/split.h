/* Splits a surface program in two: all of its values, and then its closures. The split kernel runs
 * the first part in a small kernel of its own, so that the surface stage needs no costly node. */
#ifndef CLEAVE_COMPILE_SHADER_SPLIT_H
#define CLEAVE_COMPILE_SHADER_SPLIT_H

#include "base/array.h"

/* Whether a node stage should make its values. */
bool program_is_costly(const UintArray *program);

/* `program` must still name values, not slots. `*closures` is where the second part starts. */
bool program_split(const UintArray *program, UintArray *split, uint32_t *closures, Error *error);

#endif
