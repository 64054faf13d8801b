/* Gives a program's values their slots on the shader VM's stack. */
#ifndef CLEAVE_COMPILE_SHADER_SLOTS_H
#define CLEAVE_COMPILE_SHADER_SLOTS_H

#include "base/array.h"

/* Turns the `value_count` values that the program's operands name into slots. Those that are made
 * before the word `boundary` and read after it get the first `*crossing` slots. `*needed` is the
 * stack's size; if that passes STACK_SLOT_LIMIT, the program is left unusable. */
bool allocate_slots(UintArray *program, uint32_t boundary, size_t value_count, uint32_t *crossing,
                    uint32_t *needed, Error *error);

#endif
