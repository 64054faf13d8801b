/* Builds, compiles and runs the small shaders of the tests. */
#include "shader/sketch.h"

#include "base/filesystem.h"
#include "compile/albedo_tables.h"
#include "kernel/data/instructions.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GEOMETRY_NODE = 1, PARTS_NODE };

static void keep_warning(void *user, cleave_log_level level, const char *message)
{
    Sketch *sketch = user;
    if (level == CLEAVE_LOG_WARNING) {
        (void)snprintf(sketch->warning, sizeof sketch->warning, "%s", message);
    }
}

void sketch_open(Sketch *sketch)
{
    *sketch = (Sketch){.log = {keep_warning, sketch, false}};
    sketch->scene = scene_create(&sketch->error);
    assert_non_null(sketch->scene);
    sketch->shader = &sketch->scene->shaders.items[SHADER_DEFAULT_BACKGROUND];
    sketch_add(sketch, "geometry");
    sketch_add(sketch, "separate_xyz vector=@a");
}

static void release_compiled(Sketch *sketch)
{
    compiled_release(&sketch->compiled);
    shader_summaries_release(&sketch->summaries);
}

void sketch_close(Sketch *sketch)
{
    release_compiled(sketch);
    scene_destroy(sketch->scene);
}

void sketch_link(Sketch *sketch, size_t from, const char *output, size_t to, const char *input)
{
    assert_ok(graph_connect(&sketch->shader->graph, from, output, to, input, &sketch->error),
              &sketch->error);
}

static void link_socket(Sketch *sketch, const char *source, size_t node, const char *socket)
{
    static const char *const vectors[] = {"position", "true_normal", "incoming"};
    char *end = NULL;
    const size_t from = strtoull(source, &end, 10);
    if (*end == ':') {
        sketch_link(sketch, from, end + 1, node, socket);
    } else if (*source <= 'c') {
        sketch_link(sketch, GEOMETRY_NODE, vectors[*source - 'a'], node, socket);
    } else {
        sketch_link(sketch, PARTS_NODE, source, node, socket);
    }
}

static void set_socket(Sketch *sketch, ShaderNode *node, const char *socket, char *value)
{
    char path[512];
    if (strcmp(socket, "filename") == 0 && strchr(value, '/') && !path_is_absolute(value)) {
        (void)snprintf(path, sizeof path, "%s/%s", TESTS_DIR, value);
        value = path;
    }
    for (char *comma = strchr(value, ','); comma; comma = strchr(comma, ',')) {
        *comma = ' ';
    }
    const Field *field = field_find(node->type->sockets, socket);
    assert_non_null(field);
    assert_ok(field_parse(field, node->values, value, &sketch->error), &sketch->error);
}

size_t sketch_add(Sketch *sketch, const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    ShaderGraph *graph = &sketch->shader->graph;
    const size_t index = graph->nodes.count;
    char name[32];
    (void)snprintf(name, sizeof name, "n%zu", index);
    char *rest = NULL;
    const NodeType *type = node_type_find(strtok_r(text, " ", &rest));
    assert_non_null(type);
    assert_ok(graph_add_node(graph, type, name, "sketch.xml:7", &sketch->error), &sketch->error);
    for (char *socket = strtok_r(NULL, "=", &rest); socket; socket = strtok_r(NULL, "=", &rest)) {
        char *value = strtok_r(NULL, " ", &rest);
        assert_non_null(value);
        if (value[0] == '@') {
            link_socket(sketch, value + 1, index, socket);
        } else {
            set_socket(sketch, &graph->nodes.items[index], socket, value);
        }
    }
    return index;
}

bool sketch_compile(Sketch *sketch)
{
    release_compiled(sketch);
    if (!sketch->scene->geometries.count) { /* Only a shader that paths can hit is split. */
        Geometry *mesh = scene_add_geometry(sketch->scene, GEOMETRY_MESH, &sketch->error);
        if (!mesh) {
            return false;
        }
    }
    UintArray *shaders = &sketch->scene->geometries.items[0].shaders;
    shaders->count = 0;
    if (!ARRAY_PUSH(shaders, SHADER_DEFAULT_BACKGROUND, &sketch->error)) {
        return false;
    }
    const CompileOptions options = {.threads = 1, .log = &sketch->log};
    const bool ok =
        compile_albedo_tables(&sketch->compiled, &sketch->error) &&
        compile_shaders(sketch->scene, &options, &sketch->compiled, &sketch->summaries,
                        &sketch->error) &&
        compile_textures(&options, &sketch->compiled, &sketch->summaries, &sketch->error);
    sketch->compiled.params.features = sketch->compiled.needs.features;
    sketch->compiled.params.camera = (CameraParams){.width = 1, .height = 1, .pixel_step = {1, 1}};
    return ok;
}

const ShaderData *sketch_data(const Sketch *sketch)
{
    return &sketch->compiled.shaders.items[SHADER_DEFAULT_BACKGROUND];
}

size_t sketch_length(const Sketch *sketch, SketchProgram program)
{
    const uint32_t *words = sketch->compiled.programs.items;
    uint32_t at =
        program == SKETCH_VOLUME ? sketch_data(sketch)->volume : sketch_data(sketch)->surface;
    at = program == SKETCH_OPACITY ? words[at - OPACITY_PROGRAM_LINK] : at;
    size_t count = 0;
    for (; (words[at] & HEADER_OPCODE) != OP_END; at += words[at] >> HEADER_LENGTH_SHIFT) {
        count++;
    }
    return count;
}

Shaded sketch_run(const Sketch *sketch, SketchProgram program, Probe probe)
{
    return interpret_at(&sketch->compiled, SHADER_DEFAULT_BACKGROUND, program, probe);
}

Vec3 sketch_value(Sketch *sketch, size_t node, const char *output, Vec3 position)
{
    sketch_link(sketch, node, output, OUTPUT_NODE, "surface");
    assert_ok(sketch_compile(sketch), &sketch->error);
    return sketch_run(sketch, SKETCH_SURFACE, (Probe){position, {0, 0, 1}, {0, 0, 1}}).emission;
}

int sketch_set_up(void **state)
{
    static Sketch sketch;
    sketch_open(&sketch);
    *state = &sketch;
    return 0;
}

int sketch_tear_down(void **state)
{
    sketch_close(*state);
    return memory_live_blocks() != 0;
}
