/* Builds one shader from short descriptions, compiles it, and runs it at a point in space. */
#ifndef CLEAVE_TESTS_SHADER_SKETCH_H
#define CLEAVE_TESTS_SHADER_SKETCH_H

#include "compile/shader/shaders.h"
#include "shader/interpret.h"
#include "support/test.h"

typedef struct Sketch {
    Scene *scene;
    Shader *shader; /* The world's. */
    CompiledScene compiled;
    ShaderSummaries summaries;
    Log log;
    char warning[512]; /* The latest. */
    Error error;
} Sketch;

void sketch_open(Sketch *sketch);
void sketch_close(Sketch *sketch);

/* For a test whose state is an open sketch. It fails if memory is left over. */
int sketch_set_up(void **state);
int sketch_tear_down(void **state);
#define WITH_SKETCH(test) cmocka_unit_test_setup_teardown(test, sketch_set_up, sketch_tear_down)

/* Adds a node from "type socket=value ...", and returns its index. Commas stand for spaces. A value
 * may be a link, "@node:output"; or @a, @b or @c of the probe; or @x, @y or @z, the parts of @a. */
size_t sketch_add(Sketch *sketch, const char *format, ...) PRINTF_LIKE(2);
void sketch_link(Sketch *sketch, size_t from, const char *output, size_t to, const char *input);

/* Compiles anew. On failure the sketch has the error. */
bool sketch_compile(Sketch *sketch);

/* How many instructions one of the programs has, without its end. */
size_t sketch_length(const Sketch *sketch, SketchProgram program);

const ShaderData *sketch_data(const Sketch *sketch);

Shaded sketch_run(const Sketch *sketch, SketchProgram program, Probe probe);

/* Links an output to the surface, compiles, and returns what it gives at a position. */
Vec3 sketch_value(Sketch *sketch, size_t node, const char *output, Vec3 position);

#define assert_color(actual, r, g, b) \
    do {                              \
        const Vec3 seen = (actual);   \
        assert_near(seen.x, r, 2e-4); \
        assert_near(seen.y, g, 2e-4); \
        assert_near(seen.z, b, 2e-4); \
    } while (0)

#endif
