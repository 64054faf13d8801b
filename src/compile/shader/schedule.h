/* Puts a program's instructions back in an order in which they can run. */
#ifndef CLEAVE_COMPILE_SHADER_SCHEDULE_H
#define CLEAVE_COMPILE_SHADER_SCHEDULE_H

#include "compile/shader/code.h"

/* Each effect then comes just after whatever it needs that is not made yet. Instructions that no
 * effect needs are dropped, and no instruction may be added afterwards. */
void code_schedule(ProgramCode *code);

#endif
