#include "render/editing.h"

#include "base/file.h"
#include "base/memory.h"
#include "support/test.h"

#include <stdio.h>
#include <string.h>

enum { MOST_SIDE = 9, MOST_VERTICES = MOST_SIDE * MOST_SIDE };

static Error error;

#define MUST(call) assert_ok(call, &error)

static uint32_t pick(Editing *editing, size_t count)
{
    return (uint32_t)((double)random_next(&editing->random) * (double)count);
}

static float between(Editing *editing, float low, float high)
{
    return low + (high - low) * random_next(&editing->random);
}

static void set(Editing *editing, cleave_item item, const char *name, const char *text)
{
    MUST(cleave_set(editing->scene, item, name, text, &error));
}

static void set_random(Editing *editing, cleave_item item, const char *name, size_t count,
                       float high)
{
    float numbers[3];
    for (size_t i = 0; i < count; i++) {
        numbers[i] = between(editing, high / 4, high);
    }
    MUST(cleave_set_floats(editing->scene, item, name, numbers, count, &error));
}

static cleave_item add_node(Editing *editing, cleave_item shader, const char *type)
{
    const cleave_item node = cleave_add_node(editing->scene, shader, type, &error);
    MUST(node);
    return node;
}

static void connect(Editing *editing, cleave_item from, const char *output, cleave_item to,
                    const char *input)
{
    MUST(from ? cleave_connect(editing->scene, from, output, to, input, &error)
              : cleave_disconnect(editing->scene, to, input, &error));
}

static const EditedShader *any_shader(Editing *editing)
{
    return &editing->shaders[pick(editing, EDITED_SHADERS)];
}

static cleave_item any_object(Editing *editing)
{
    return editing->objects[pick(editing, editing->object_count)];
}

static cleave_item any_mesh(Editing *editing)
{
    return editing->meshes[pick(editing, EDITED_MESHES)];
}

static void random_place(Editing *editing, float place[12])
{
    for (int i = 0; i < 12; i++) {
        place[i] = between(editing, -0.3f, 0.3f) + (float)(i % 5 == 0);
    }
    place[3] *= 4;
    place[7] *= 4;
    place[11] = between(editing, 4, 7);
}

static void place_at_random(Editing *editing, cleave_item item)
{
    float place[12];
    random_place(editing, place);
    MUST(cleave_set_floats(editing->scene, item, "tfm", place, 12, &error));
}

/* A crumpled sheet of two shaders. It replaces `mesh`, unless that is zero. */
static cleave_item make_mesh(Editing *editing, cleave_item mesh)
{
    const uint32_t side = 5 + pick(editing, MOST_SIDE - 4);
    float points[MOST_VERTICES][3];
    uint32_t corners[MOST_VERTICES][4];
    uint32_t sizes[MOST_VERTICES];
    uint32_t slots[MOST_VERTICES];
    size_t faces = 0;
    for (uint32_t i = 0; i < side * side; i++) {
        const uint32_t row = i / side;
        points[i][0] = 2 * (float)(i % side) / (float)side - 1;
        points[i][1] = 2 * (float)row / (float)side - 1;
        points[i][2] = between(editing, -0.2f, 0.2f);
        if (i % side && row) {
            const uint32_t quad[] = {i, i - 1, i - side - 1, i - side};
            memcpy(corners[faces], quad, sizeof quad);
            sizes[faces] = 4;
            slots[faces++] = pick(editing, 2);
        }
    }
    const cleave_item first = any_shader(editing)->shader;
    const cleave_item shaders[] = {first, any_shader(editing)->shader};
    cleave_geometry shape = {.size = sizeof shape,
                             .vertex_count = (size_t)side * side,
                             .positions = {points, 0},
                             .face_count = faces,
                             .face_sizes = {sizes, 0},
                             .corners = {corners, 0},
                             .shader_count = 2,
                             .shaders = shaders,
                             .face_shaders = {slots, 0},
                             .smooth = pick(editing, 2),
                             .dicing_rate = 0.8f};
    shape.subdivision = mesh && !pick(editing, 4) ? CLEAVE_SUBDIVISION_CATMULL_CLARK : 0;
    MUST(mesh ? cleave_replace_geometry(editing->scene, mesh, &shape, &error)
              : (mesh = cleave_add_geometry(editing->scene, &shape, &error)));
    const cleave_array values = {points, sizeof *points};
    MUST(cleave_set_attribute(editing->scene, mesh, "UV", CLEAVE_PER_VERTEX, 2, values, &error));
    MUST(cleave_set_attribute(editing->scene, mesh, "a", CLEAVE_PER_VERTEX, 1, values, &error));
    return mesh;
}

static void add_object(Editing *editing, cleave_item mesh)
{
    float place[12];
    random_place(editing, place);
    MUST(editing->objects[editing->object_count++] =
             cleave_add_object(editing->scene, mesh, place, &error));
}

static void add_shader(Editing *editing, size_t index)
{
    EditedShader *made = &editing->shaders[index];
    MUST(made->shader = cleave_add_shader(editing->scene, NULL, &error));
    made->bsdf = add_node(editing, made->shader, "principled_bsdf");
    made->image = add_node(editing, made->shader, "image_texture");
    made->attribute = add_node(editing, made->shader, "attribute");
    made->displacement = add_node(editing, made->shader, "displacement");
    set(editing, made->shader, "displacement_method", "true");
    set(editing, made->image, "filename", index % 2 ? "embedded" : scratch_path("file.hdr"));
    set(editing, made->attribute, "attribute", index < 2 ? "a" : "b");
    set(editing, made->displacement, "scale", "0.3");
    connect(editing, made->bsdf, "BSDF", made->shader, "surface");
    connect(editing, made->image, "color", made->bsdf, "base_color");
}

Editing editing_begin(uint64_t seed)
{
    Editing made = {
        .scene = cleave_scene_create(&error),
        .random = seed,
        .options = {.size = sizeof made.options, .width = 16, .height = 16, .samples = 2}};
    Editing *editing = &made;
    MUST(made.scene);
    edit_texture(editing);
    edit_file(editing);
    for (size_t i = 0; i < EDITED_SHADERS; i++) {
        add_shader(editing, i);
    }
    for (size_t i = 0; i < EDITED_MESHES; i++) {
        made.meshes[i] = make_mesh(editing, 0);
        add_object(editing, made.meshes[i]);
    }
    MUST(made.light = cleave_add_light(made.scene, "point", NULL, &error));
    made.sky = add_node(editing, CLEAVE_WORLD, "background");
    made.sky_image = add_node(editing, CLEAVE_WORLD, "environment_texture");
    set(editing, made.sky_image, "filename", "embedded");
    connect(editing, made.sky, "background", CLEAVE_WORLD, "surface");
    set(editing, CLEAVE_INTEGRATOR, "motion_blur", "true");
    edit_light(editing);
    edit_world(editing);
    return made;
}

void edit_color(Editing *editing)
{
    set_random(editing, any_shader(editing)->bsdf, "specular_tint", 3, 1);
}

void edit_alpha(Editing *editing)
{
    const cleave_item bsdf = any_shader(editing)->bsdf;
    set(editing, bsdf, "alpha", pick(editing, 2) ? "1" : "0.4");
}

void edit_emission(Editing *editing)
{
    const cleave_item bsdf = any_shader(editing)->bsdf;
    set_random(editing, bsdf, "emission_strength", 1, (float)pick(editing, 2) * 3);
}

void edit_light(Editing *editing)
{
    set_random(editing, editing->light, "strength", 3, 300);
}

void edit_world(Editing *editing)
{
    set_random(editing, editing->sky, "strength", 1, 1);
    connect(editing, pick(editing, 3) ? 0 : editing->sky_image, "color", editing->sky, "color");
}

void edit_settings(Editing *editing)
{
    set(editing, CLEAVE_INTEGRATOR, "max_bounce", pick(editing, 2) ? "1" : "3");
    editing->options.use_seed = true;
    editing->options.seed = pick(editing, 100);
}

/* With a light, since a camera alone leaves an interactive session's sampling as it was. */
void edit_camera(Editing *editing)
{
    set_random(editing, CLEAVE_CAMERA, "fov", 1, 1.2f);
    edit_light(editing);
}

void edit_size(Editing *editing)
{
    editing->options.width = 12 + pick(editing, 8);
}

void edit_passes(Editing *editing)
{
    static const char *const choices[] = {NULL, NULL, "uv", "cryptomatte_object", "vector"};
    editing->options.passes = choices[pick(editing, COUNT_OF(choices))];
}

void edit_move(Editing *editing)
{
    place_at_random(editing, any_object(editing));
}

void edit_visibility(Editing *editing)
{
    const cleave_item object = any_object(editing);
    set(editing, object, "visibility", pick(editing, 2) ? "1" : "255");
}

void edit_add(Editing *editing)
{
    if (editing->object_count < MOST_EDITED_OBJECTS) {
        add_object(editing, any_mesh(editing));
    }
}

void edit_remove(Editing *editing)
{
    MUST(cleave_remove(editing->scene, any_object(editing), &error));
}

void edit_assign(Editing *editing)
{
    const cleave_item object = any_object(editing);
    const cleave_item mesh = any_mesh(editing);
    MUST(cleave_assign(editing->scene, object, mesh, &error));
    MUST(pick(editing, 3) ||
         cleave_assign(editing->scene, mesh, any_shader(editing)->shader, &error));
}

void edit_replace(Editing *editing)
{
    make_mesh(editing, any_mesh(editing));
}

void edit_attribute(Editing *editing)
{
    const float value = between(editing, 0, 1);
    const cleave_item owner = pick(editing, 2) ? any_object(editing) : any_mesh(editing);
    MUST(cleave_set_attribute(editing->scene, owner, "b", CLEAVE_PER_OBJECT, 1,
                              (cleave_array){&value, 0}, &error));
}

void edit_link(Editing *editing)
{
    const EditedShader *shader = any_shader(editing);
    const cleave_item sources[] = {0, shader->image, shader->attribute};
    connect(editing, sources[pick(editing, 3)], "color", shader->bsdf, "base_color");
}

void edit_texture(Editing *editing)
{
    float pixels[4 * 4 * 3];
    for (size_t i = 0; i < COUNT_OF(pixels); i++) {
        pixels[i] = between(editing, 0, 1);
    }
    const cleave_texture texture = {.size = sizeof texture,
                                    .pixels = pixels,
                                    .width = 2 + pick(editing, 3),
                                    .height = 4,
                                    .channels = 3,
                                    .type = CLEAVE_SAMPLE_FLOAT};
    MUST(cleave_set_texture(editing->scene, "embedded", &texture, &error));
}

/* An uncompressed Radiance picture, replaced as a painting program would. */
void edit_file(Editing *editing)
{
    uint8_t bytes[2 * 2 * 4];
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = i % 4 < 3 ? (uint8_t)pick(editing, 256) : 128;
    }
    OutputFile file;
    MUST(output_open(&file, scratch_path("file.hdr"), &error));
    fputs("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 2\n", file.stream);
    fwrite(bytes, 1, sizeof bytes, file.stream);
    MUST(output_commit(&file, &error));
}

void edit_displacement(Editing *editing)
{
    const EditedShader *shader = any_shader(editing);
    const cleave_item sources[] = {shader->image, shader->attribute,
                                   add_node(editing, shader->shader, "scene_time"),
                                   add_node(editing, shader->shader, "texture_coordinate")};
    static const char *const outputs[] = {"color", "color", "seconds", "window"};
    const uint32_t source = pick(editing, COUNT_OF(sources));
    connect(editing, sources[source], outputs[source], shader->displacement, "height");
    connect(editing, pick(editing, 3) ? shader->displacement : 0, "displacement", shader->shader,
            "displacement");
}

void edit_time(Editing *editing)
{
    MUST(cleave_scene_set_time(editing->scene, 1, between(editing, 0, 1), &error));
}

void edit_strand(Editing *editing)
{
    static const float points[] = {-1, -1, 0, 0, 0.3f, 0, 1, 1, 0};
    static const float radii[] = {0.1f, 0.2f, 0.1f};
    static const uint32_t size = 3;
    const cleave_geometry strand = {.size = sizeof strand,
                                    .shape = CLEAVE_SHAPE_CURVES,
                                    .vertex_count = 3,
                                    .positions = {points, 0},
                                    .radii = {radii, 0},
                                    .face_count = 1,
                                    .face_sizes = {&size, 0}};
    if (editing->strand_object) {
        MUST(cleave_remove(editing->scene, editing->strand_object, &error));
        editing->strand_object = 0;
        return;
    }
    MUST(editing->strand ||
         (editing->strand = cleave_add_geometry(editing->scene, &strand, &error)));
    MUST(editing->strand_object = cleave_add_object(editing->scene, editing->strand, NULL, &error));
    place_at_random(editing, editing->strand_object);
}

void edit_blur(Editing *editing)
{
    float places[24];
    random_place(editing, places);
    random_place(editing, places + 12);
    MUST(cleave_set_floats(editing->scene, editing->objects[0], "motion", places,
                           pick(editing, 3) ? 0 : 24, &error));
}

const char *edit_at_random(Editing *editing)
{
#define LIST_EDIT(name) {#name, edit_##name},
    static const struct {
        const char *name;
        void (*make)(Editing *editing);
    } edits[] = {EDITS(LIST_EDIT)};
    const uint32_t chosen = pick(editing, COUNT_OF(edits));
    edits[chosen].make(editing);
    return edits[chosen].name;
}
