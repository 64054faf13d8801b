#include "compile/geometry/dicing.h"

#include "compile/mesh/subdivide.h"
#include "compile/stored.h"

/* Every face gets the same level, so a mesh that reaches close to the camera needs a limit. */
enum { MOST_FACES = 1 << 22 };

/* The width of a pixel at a point of the world. */
static float pixel_width(const CameraParams *camera, Vec3 point)
{
    if (camera->type == CAMERA_ORTHOGRAPHIC) {
        return camera->orthographic_pixel;
    }
    const Transform to_world = load_transform(&camera->to_world);
    const float angle = fabsf(camera->pixel_step[1]) * (camera->type == CAMERA_PANORAMA ? PI : 1);
    return angle * vec3_length(vec3_subtract(point, transform_column(&to_world, 3)));
}

/* The root mean square of the edges' lengths, in pixels. */
static double edge_pixels(const Compiler *compiler, const Geometry *mesh, const Transform *to_world)
{
    double sum = 0;
    const uint32_t *corners = mesh->corners.items;
    for (size_t face = 0; face < mesh->face_sizes.count;
         corners += mesh->face_sizes.items[face++]) {
        const uint32_t size = mesh->face_sizes.items[face];
        for (uint32_t i = 0; i < size; i++) {
            const Vec3 a = transform_point(to_world, vector_at(mesh->positions.items, corners[i]));
            const Vec3 b = transform_point(
                to_world, vector_at(mesh->positions.items, corners[(i + 1) % size]));
            const float pixel =
                pixel_width(&compiler->out->params.camera, vec3_scale(vec3_add(a, b), 0.5f));
            sum += pow(vec3_length(vec3_subtract(a, b)) / fmax(pixel, 1e-20), 2);
        }
    }
    return sqrt(sum / (double)mesh->corners.count);
}

static bool is_diced(const Geometry *geometry)
{
    return geometry->kind == GEOMETRY_MESH && geometry->subdivision;
}

int dicing_levels(const Compiler *compiler, const ShapeBuild *build)
{
    const Geometry *mesh = build->source;
    if (!is_diced(mesh)) {
        return 0;
    }
    const double wanted =
        edge_pixels(compiler, mesh, &compiler->scene->objects.items[build->object].tfm) /
        mesh->dicing_rate;
    int levels = 0;
    while (ldexp(1, levels) < wanted && levels < mesh->max_subdivisions &&
           ldexp((double)mesh->corners.count, 2 * levels) <= MOST_FACES) {
        levels++;
    }
    return levels;
}

bool dice_shape(ShapeBuild *build, Error *error)
{
    return !is_diced(build->source) ||
           mesh_subdivide(build->source, build->levels, &build->subdivided, error);
}
