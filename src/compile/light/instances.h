/* Lights for the objects that share an emissive mesh. */
#ifndef CLEAVE_COMPILE_LIGHT_INSTANCES_H
#define CLEAVE_COMPILE_LIGHT_INSTANCES_H

#include "compile/light/emitters.h"

/* The triangles of one shader. */
typedef struct SharedPart {
    uint primitive;  /* One of them. */
    Emitter cluster; /* In the mesh's space, with a link to their tree. */
} SharedPart;

/* What is made once for a mesh. It starts as zeros. */
typedef struct SharedLights {
    bool is_built;
    uint table; /* In `light_of_primitive`. */
    ARRAY(SharedPart) parts;
} SharedLights;

/* Appends a light for each part of the object's mesh. */
bool add_light_instance(Compiler *compiler, uint object, SharedLights *shared, Emitters *emitters,
                        Error *error);

#endif
