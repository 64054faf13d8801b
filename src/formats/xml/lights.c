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
           read_legacy_visibility(reader, element, light);
}
