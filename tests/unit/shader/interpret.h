/* The kernel's interpreter, behind plain C. */
#ifndef CLEAVE_TESTS_SHADER_INTERPRET_H
#define CLEAVE_TESTS_SHADER_INTERPRET_H

#include "compiled/scene.h"

/* What the Geometry node gives as the position, the true normal and the incoming direction. */
typedef struct Probe {
    Vec3 a, b, c;
} Probe;

typedef struct Shaded {
    Vec3 emission, transparency, extinction;
    uint32_t lobes;
    Vec3 lobe_weights; /* Their sum. */
} Shaded;

typedef enum SketchProgram { SKETCH_SURFACE, SKETCH_OPACITY, SKETCH_VOLUME } SketchProgram;

/* Runs one of a shader's programs at a point that is on no object. */
Shaded interpret_at(const CompiledScene *compiled, uint32_t shader, SketchProgram program,
                    Probe probe);

#endif
