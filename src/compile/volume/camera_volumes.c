/* Finds the volumes that hold the camera, so that camera rays need not each ask. */
#include "compile/volume/camera_volumes.h"

#include "compile/geometry/objects.h"
#include "compile/motion.h"
#include "compiled/stored.h"
#include "kernel/data/volume_set.h"

/* What an object's triangles say of a box. */
typedef struct Enclosure {
    bool is_cut;     /* A triangle may pass through the box. */
    double height;   /* Of the nearest triangle over its centre. */
    uint32_t shader; /* That triangle's, if its back is seen; else NONE. */
} Enclosure;

/* Holds the start of every camera ray. */
static Bounds camera_bounds(const CompiledScene *out)
{
    const CameraParams *camera = &out->params.camera;
    const float depth = camera->type == CAMERA_ORTHOGRAPHIC ? 1 : fabsf(camera->nearclip);
    const float x =
        fabsf(camera->plane_origin[0]) + fabsf(camera->pixel_step[0]) * (float)camera->width;
    const float y =
        fabsf(camera->plane_origin[1]) + fabsf(camera->pixel_step[1]) * (float)camera->height;
    const Vec3 corner = {x * depth, y * depth, 0};
    const Bounds own = bounds_widen((Bounds){vec3_scale(corner, -1), corner},
                                    fabsf(camera->nearclip) +
                                        camera->aperturesize / fminf(camera->aperture_ratio, 1));
    const Transform to_world = load_transform(&camera->to_world);
    const Bounds placed =
        camera->motion_steps
            ? motion_bounds(out->motion_keys.items + camera->motion, camera->motion_steps, own)
            : transform_bounds(&to_world, own);
    return bounds_widen(placed, fabsf(camera->eye_offset));
}

static bool triangle_may_cut(const Vec3 corners[3], Vec3 normal, Bounds box)
{
    const Bounds own =
        bounds_grow(bounds_grow((Bounds){corners[0], corners[0]}, corners[1]), corners[2]);
    const Vec3 size = vec3_subtract(box.high, box.low);
    const float reach =
        fabsf(normal.x) * size.x + fabsf(normal.y) * size.y + fabsf(normal.z) * size.z;
    return !bounds_are_empty(bounds_overlap(own, box)) &&
           !(fabsf(vec3_dot(normal, vec3_subtract(bounds_center(box), corners[0]))) > reach);
}

/* How far a triangle is over a point; not positive if it is not. A shared edge has the same area on
 * both of its sides, so no point falls between two triangles. */
static double height_over(const Vec3 corners[3], Vec3 point)
{
    Vec3 offsets[3];
    for (int i = 0; i < 3; i++) {
        offsets[i] = vec3_subtract(corners[i], point);
    }
    double total = 0;
    double absolute = 0;
    double height = 0;
    for (int i = 0; i < 3; i++) {
        const Vec3 a = offsets[(i + 1) % 3];
        const Vec3 b = offsets[(i + 2) % 3];
        const double area = (double)a.x * b.y - (double)a.y * b.x;
        total += area;
        absolute += fabs(area);
        height += area * offsets[i].z;
    }
    return absolute > 0 && fabs(total) == absolute ? height / total : 0;
}

static Enclosure find_enclosure(const CompiledScene *out, uint object, Bounds box)
{
    const ObjectData *data = &out->objects.items[object];
    const Shape *shape = &out->shapes.items[out->shape_of_object.items[object]];
    const Transform to_world =
        shape->instanced ? load_transform(&data->to_world) : transform_identity();
    Enclosure found = {data->motion_steps || data->vertex_steps, INFINITY, NONE};
    for (uint i = 0; !found.is_cut && i < shape->primitive_count; i++) {
        const Primitive *triangle = &out->primitives.items[shape->first_primitive + i];
        Vec3 corners[3];
        for (int k = 0; k < 3; k++) {
            corners[k] = transform_point(
                &to_world, load_vector(out->vertices.items[triangle->vertex[k]].position));
        }
        const Vec3 normal = vec3_cross(vec3_subtract(corners[1], corners[0]),
                                       vec3_subtract(corners[2], corners[0]));
        const double height = height_over(corners, bounds_center(box));
        found.is_cut = triangle_may_cut(corners, normal, box);
        if (height > 0 && height < found.height) {
            const bool is_back = (normal.z > 0) != ((data->flags & OBJECT_MIRRORED) != 0);
            found.height = height;
            found.shader = is_back ? triangle->material & MATERIAL_SHADER : NONE;
        }
    }
    return found;
}

/* Entries come in rising order. */
static void add_camera_volume(CompiledScene *out, uint rank, uint entry)
{
    VolumeStack *stack = &out->params.camera_volumes;
    *stack = out->needs.features & FEATURE_VOLUME_SETS
                 ? volume_set_toggle(*stack, out->params.volume_low_bits, rank, entry)
                 : (VolumeStack){stack->low << 16 | entry, stack->high << 16 | stack->low >> 48};
}

void compile_camera_volumes(CompiledScene *out)
{
    const Bounds camera = camera_bounds(out);
    uint count = 0;
    for (uint entry = 1; entry < out->volumes.count; entry++) {
        const VolumeData *volume = &out->volumes.items[entry];
        if (volume->object == NONE) {
            add_camera_volume(out, count++, entry);
            continue;
        }
        if ((out->objects.items[volume->object].flags & OBJECT_KIND) != PRIMITIVE_TRIANGLE ||
            bounds_are_empty(bounds_overlap(object_bounds(out, volume->object), camera))) {
            continue;
        }
        const Enclosure enclosure = find_enclosure(out, volume->object, camera);
        if (enclosure.is_cut || (out->needs.features & FEATURE_BAKE)) {
            out->objects.items[volume->object].holds_camera = true;
            out->needs.features |= FEATURE_CAMERA_VOLUMES;
        } else if (enclosure.shader == volume->shader) {
            add_camera_volume(out, count++, entry);
        }
    }
}
