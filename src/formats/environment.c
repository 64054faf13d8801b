/* Worlds made of one image: the user's, or a studio that is painted here. */
#include <cleave/staging.h>

#include "base/filesystem.h"
#include "formats/graph_builder.h"

#include <errno.h>
#include <string.h>

#define STUDIO_NAME "cleave:studio"
enum { STUDIO_WIDTH = 512, STUDIO_HEIGHT = 256 };

typedef struct SoftBox {
    float azimuth, elevation; /* Of its centre: radians from the front, and above the horizon. */
    float half_width, half_height; /* At unit distance. */
    Vec3 radiance;
} SoftBox;

/* The automatic camera looks slightly down from the front, so it sees none of them. */
static const SoftBox soft_boxes[] = {
    {-0.45f, 0.80f, 0.42f, 0.32f, {5.2f, 5.0f, 4.7f}},  /* Key. */
    {1.45f, 0.45f, 0.25f, 0.40f, {0.5f, 0.55f, 0.65f}}, /* Fill. */
    {3.00f, 0.95f, 0.70f, 0.13f, {3.0f, 3.0f, 3.1f}},   /* Rim. */
};

static float smoothstep(float from, float to, float value)
{
    const float t = fminf(fmaxf((value - from) / (to - from), 0), 1);
    return t * t * (3 - 2 * t);
}

static Vec3 direction_of(float azimuth, float elevation)
{
    return (Vec3){sinf(azimuth) * cosf(elevation), -cosf(azimuth) * cosf(elevation),
                  sinf(elevation)};
}

static void paint_soft_box(const SoftBox *box, const Vec3 *directions, Vec3 *pixels)
{
    const Vec3 centre = direction_of(box->azimuth, box->elevation);
    const Vec3 right = direction_of(box->azimuth + PI / 2, 0), up = vec3_cross(centre, right);
    for (size_t i = 0; i < (size_t)STUDIO_WIDTH * STUDIO_HEIGHT; i++) {
        const float depth = vec3_dot(directions[i], centre);
        if (depth > 0.5f) {
            const float u = fabsf(vec3_dot(directions[i], right)) / (depth * box->half_width);
            const float v = fabsf(vec3_dot(directions[i], up)) / (depth * box->half_height);
            const float cover = smoothstep(1.1f, 0.85f, u) * smoothstep(1.1f, 0.85f, v);
            pixels[i] = vec3_add(pixels[i], vec3_scale(box->radiance, cover));
        }
    }
}

static bool paint_studio(Vec3 *pixels, Error *error)
{
    Vec3 *directions = NEW(Vec3, (size_t)STUDIO_WIDTH * STUDIO_HEIGHT, error);
    if (!directions) {
        return false;
    }
    for (int y = 0; y < STUDIO_HEIGHT; y++) {
        const float elevation = PI * (0.5f - ((float)y + 0.5f) / STUDIO_HEIGHT);
        const float wall = 0.08f + 0.26f * smoothstep(-0.9f, 0.3f, elevation);
        for (int x = 0; x < STUDIO_WIDTH; x++) {
            /* The middle of an equirectangular image is +X, and its right is towards -Y. */
            const float azimuth = PI * (1.5f - 2 * ((float)x + 0.5f) / STUDIO_WIDTH);
            directions[y * STUDIO_WIDTH + x] = direction_of(azimuth, elevation);
            pixels[y * STUDIO_WIDTH + x] = vec3_scale((Vec3){0.96f, 1, 1.06f}, wall);
        }
    }
    for (size_t i = 0; i < COUNT_OF(soft_boxes); i++) {
        paint_soft_box(&soft_boxes[i], directions, pixels);
    }
    memory_free(directions);
    return true;
}

static bool add_studio_image(Scene *scene, Error *error)
{
    for (size_t i = 0; i < scene->images.count; i++) {
        if (strcmp(scene->images.items[i].name, STUDIO_NAME) == 0) {
            return true;
        }
    }
    Vec3 *pixels = NEW(Vec3, (size_t)STUDIO_WIDTH * STUDIO_HEIGHT, error);
    EmbeddedImage *image =
        pixels && paint_studio(pixels, error) ? scene_add_image(scene, STUDIO_NAME, error) : NULL;
    if (!image) {
        memory_free(pixels);
        return false;
    }
    image->pixels = (Image){STUDIO_WIDTH, STUDIO_HEIGHT, 3, SAMPLE_FLOAT, false, pixels, 0};
    scene->revisions[PART_IMAGES]++;
    return true;
}

bool cleave_scene_set_environment(cleave_scene *scene, const char *path, cleave_error *error)
{
    if (!scene) {
        return FAIL(error, CLEAVE_ERROR_ARGUMENT, "the scene is NULL");
    }
    if (path && !file_is_readable(path)) {
        return FAIL(error, CLEAVE_ERROR_FILE, "%s: cannot read: %s", path, strerror(errno));
    }
    ShaderGraph graph = {0};
    GraphBuilder builder = {&graph, error, !graph_initialize(&graph, error)};
    const size_t texture = build_node(&builder, "environment_texture");
    build_setting(&builder, texture, "filename", path ? path : STUDIO_NAME);
    const size_t background = build_node(&builder, "background");
    build_input(&builder, background, "color", output_of(texture, "color"));
    build_input(&builder, background, "strength", constant(1));
    build_input(&builder, OUTPUT_NODE, "surface", output_of(background, "background"));
    if (builder.failed || (!path && !add_studio_image(scene, error))) {
        graph_release(&graph);
        return false;
    }
    ShaderGraph *world = &scene->shaders.items[SHADER_DEFAULT_BACKGROUND].graph;
    graph_release(world);
    *world = graph;
    scene->background.use_shader = true;
    scene->revisions[PART_SHADERS]++;
    scene->revisions[PART_BACKGROUND]++;
    return true;
}
