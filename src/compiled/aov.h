/* An arbitrary output variable (AOV): a pass that shaders write to by name. */
#ifndef CLEAVE_COMPILED_AOV_H
#define CLEAVE_COMPILED_AOV_H

#include <stdbool.h>

typedef struct Aov {
    char *name;
    bool is_color;
} Aov;

#endif
