/* Lights, and the ways in which older versions of Cycles placed and sized them. */
#include "formats/xml/reader.h"
#include "kernel/data/ray_flags.h"

static bool element_vector(XmlReader *reader, XmlElement *element, const char *name, Vec3 *vector)
{
    float numbers[3] = {vector->x, vector->y, vector->z};
    const bool ok = element_numbers(reader, element, name, numbers, 3);
    *vector = (Vec3){numbers[0], numbers[1], numbers[2]};
    return ok;
}

/* Before 4.0 a light had a place, a direction and two axes instead of a transform. */
static bool read_legacy_placement(XmlReader *reader, XmlElement *element, Transform *placement)
{
    Vec3 place = {0, 0, 0};
    Vec3 u = {0, 0, 0};
    Vec3 v = {0, 0, 0};
    Vec3 direction = {0, 0, 0};
    if (!element_vector(reader, element, "co", &place) ||
        !element_vector(reader, element, "P", &place) ||
        !element_vector(reader, element, "dir", &direction) ||
        !element_vector(reader, element, "axisu", &u) ||
        !element_vector(reader, element, "axisv", &v)) {
        return false;
    }
    Vec3 back = vec3_length(direction) > 0 ? vec3_scale(direction, -1) : vec3_cross(u, v);
    back = vec3_length(back) > 0 ? vec3_normalize(back) : (Vec3){0, 0, 1};
    if (vec3_length(u) == 0) {
        u = vec3_normalize(
            vec3_cross(fabsf(back.y) < 0.9f ? (Vec3){0, 1, 0} : (Vec3){0, 0, 1}, back));
    }
    if (vec3_length(v) == 0) {
        v = vec3_normalize(vec3_cross(back, u));
    }
    *placement = (Transform){
        {{u.x, v.x, back.x, place.x}, {u.y, v.y, back.y, place.y}, {u.z, v.z, back.z, place.z}}};
    return true;
}

/* One `size` used to be the radius, or a factor on an area light's sides. */
static bool read_legacy_size(XmlReader *reader, XmlElement *element, Light *light)
{
    float size = 0;
    if (!element_peek(element, "size")) {
        return true;
    }
    if (!element_numbers(reader, element, "size", &size, 1)) {
        return false;
    }
    if (size < 0) {
        return REFUSE(reader, "size: %g is negative", size);
    }
    if (light->light_type == LIGHT_AREA) {
        light->sizeu *= size;
        light->sizev *= size;
    } else if (light->light_type != LIGHT_SUN) {
        light->radius = size;
    } else if (light->angle < 0) {
        light->angle = 2 * atanf(size);
    }
    return true;
}

static bool read_legacy_visibility(XmlReader *reader, XmlElement *element, Light *light)
{
    static const struct {
        const char *name;
        uint32_t rays;
    } switches[] = {{"use_camera", RAY_CAMERA},
                    {"use_diffuse", RAY_DIFFUSE},
                    {"use_glossy", RAY_GLOSSY},
                    {"use_transmission", RAY_TRANSMIT},
                    {"use_scatter", RAY_VOLUME_SCATTER}};
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        const uint32_t rays = switches[i].rays;
        bool is_seen = (light->visibility & rays) != 0;
        if (!element_flag(reader, element, switches[i].name, &is_seen)) {
            return false;
        }
        light->visibility = is_seen ? light->visibility | rays : light->visibility & ~rays;
    }
    return true;
}

/* Replaces the scene's last light by one for each of the transforms. */
static bool place_copies(XmlReader *reader, const XmlScope *scope, const FloatArray *transforms,
                         const UintArray *random_ids)
{
    Scene *scene = reader->scene;
    const size_t first = scene->lights.count - 1;
    const size_t count = transforms->count / MATRIX_FLOATS;
    if (random_ids->count && random_ids->count != count) {
        return REFUSE(reader, "random_ids: %zu numbers are given, but %zu are needed",
                      random_ids->count, count);
    }
    for (size_t i = 0; i < count; i++) {
        Light *light =
            i ? scene_copy_light(scene, first, reader->error) : &ARRAY_LAST(&scene->lights);
        if (!light) {
            return false;
        }
        light->tfm = placed_matrix(scope, transforms, i);
        light->random_id = random_ids->count ? random_ids->items[i] : light->random_id;
    }
    return true;
}

static bool read_copies(XmlReader *reader, XmlElement *element, const XmlScope *scope)
{
    FloatArray transforms = {0};
    UintArray random_ids = {0};
    const bool ok = element_floats(reader, element, "transforms", MATRIX_FLOATS, &transforms) &&
                    element_indices(reader, element, "random_ids", &random_ids) &&
                    (transforms.count || !element_peek(element, "transforms") ||
                     REFUSE(reader, "transforms: a light needs at least one")) &&
                    place_copies(reader, scope, &transforms, &random_ids);
    ARRAY_FREE(&transforms);
    ARRAY_FREE(&random_ids);
    return ok;
}

bool read_light(XmlReader *reader, XmlElement *element, XmlScope *scope)
{
    Light *light = scene_add_light(reader->scene, reader->error);
    if (!light || !read_legacy_placement(reader, element, &light->tfm) ||
        !element_settings(reader, element, "light", light_fields, light)) {
        return false;
    }
    light->tfm = transform_multiply(&scope->transform, &light->tfm);
    if (scope->shader != SHADER_DEFAULT_SURFACE) {
        light->shader = scope->shader;
    }
    return read_legacy_size(reader, element, light) &&
           read_legacy_visibility(reader, element, light) && read_copies(reader, element, scope);
}
