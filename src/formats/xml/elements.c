/* Which elements may stand where, and those that set the scope or the scene's settings. */
#include "formats/xml/reader.h"
#include "scene/number.h"
#include "scene/ranges.h"

static bool read_root(XmlReader *reader, XmlElement *element, XmlScope *scope)
{
    if (!name_equals(element->name, "cycles")) {
        return REFUSE(reader, "this is not a Cycles scene: its root is <%s>, not <cycles>",
                      element->name);
    }
    int version = FORMAT_VERSION;
    scope->content = CONTENT_SCENE;
    return element_flag(reader, element, "converted", &reader->scene->is_converted) &&
           element_integer(reader, element, "cleave", 1, INT32_MAX, &version) &&
           (version <= FORMAT_VERSION ||
            FAIL(reader->error, CLEAVE_ERROR_UNSUPPORTED,
                 "the file needs version %d of Cleave's elements, and this release reads up to %d",
                 version, FORMAT_VERSION));
}

static bool read_integrator(XmlReader *reader, XmlElement *element, XmlScope *scope)
{
    (void)scope;
    return element_settings(reader, element, "integrator", integrator_fields,
                            &reader->scene->integrator);
}

static bool read_film(XmlReader *reader, XmlElement *element, XmlScope *scope)
{
    (void)scope;
    return element_settings(reader, element, "film", film_fields, &reader->scene->film);
}

static bool read_camera(XmlReader *reader, XmlElement *element, XmlScope *scope)
{
    Camera *camera = &reader->scene->camera;
    if (element_take(element, "matrix") &&
        !reader_warn(reader, "a camera's \"matrix\" is ignored, as in Cycles; put the camera "
                             "inside a <transform>")) {
        return false;
    }
    camera->matrix = scope->transform;
    if (element_peek(element, "bake_points")) {
        ARRAY_FREE(&camera->bake_points);
    }
    return element_floats(reader, element, "bake_points", 1, &camera->bake_points) &&
           element_settings(reader, element, "camera", camera_fields, camera) &&
           camera_check(camera, reader->error);
}

static bool read_time(XmlReader *reader, XmlElement *element, XmlScope *scope)
{
    (void)scope;
    return element_numbers(reader, element, "frame", &reader->scene->frame, 1) &&
           element_numbers(reader, element, "seconds", &reader->scene->seconds, 1);
}

static bool read_transform(XmlReader *reader, XmlElement *element, XmlScope *scope)
{
    float columns[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};
    float move[3] = {0, 0, 0};
    float turn[4] = {0, 0, 0, 1};
    float size[3] = {1, 1, 1};
    if (!element_numbers(reader, element, "matrix", columns, 16) ||
        !element_numbers(reader, element, "translate", move, 3) ||
        !element_numbers(reader, element, "rotate", turn, 4) ||
        !element_numbers(reader, element, "scale", size, 3)) {
        return false;
    }
    const Vec3 axis = {turn[1], turn[2], turn[3]};
    if (turn[0] != 0 && vec3_length(axis) == 0) {
        return REFUSE(reader, "rotate: the axis after the angle is zero");
    }
    if ((columns[3] != 0 || columns[7] != 0 || columns[11] != 0) &&
        !reader_warn(reader, "matrix: its last row is ignored; it is listed column by column, "
                             "so the translation is numbers 13 to 15")) {
        return false;
    }
    Transform steps[4] = {transform_identity(),
                          transform_translation((Vec3){move[0], move[1], move[2]}),
                          transform_rotation(turn[0] * (PI / 180), axis),
                          transform_scaling((Vec3){size[0], size[1], size[2]})};
    for (int i = 0; i < 12; i++) {
        steps[0].m[i % 3][i / 3] = columns[i / 3 * 4 + i % 3];
    }
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        scope->transform = transform_multiply(&scope->transform, &steps[i]);
    }
    scope->content = CONTENT_SCENE;
    return floats_check_finite((const float *)&scope->transform, 12, NULL) ||
           REFUSE(reader, "the transform is too large for floating-point numbers");
}

static bool read_state(XmlReader *reader, XmlElement *element, XmlScope *scope)
{
    size_t index = 0;
    const char *shader = element_take(element, "shader");
    if (shader) {
        if (!reader_look_up(reader, &reader->shaders, "shader", shader, &index)) {
            return false;
        }
        scope->shader = (uint32_t)index;
    }
    const char *object = element_take(element, "object");
    if (object) {
        if (!reader_look_up(reader, &reader->objects, "object", object, &index)) {
            return false;
        }
        scope->object = (int32_t)index;
    }
    int32_t smooth = scope->smooth;
    const bool ok = element_choice(reader, element, "interpolation", "flat|smooth", &smooth) &&
                    element_numbers(reader, element, "dicing_rate", &scope->dicing_rate, 1);
    scope->smooth = smooth;
    scope->content = CONTENT_SCENE;
    return ok;
}

static bool read_library(XmlReader *reader, XmlElement *element, XmlScope *scope)
{
    (void)reader;
    (void)element;
    scope->in_library = true;
    scope->content = CONTENT_SCENE;
    return true;
}

static const struct {
    const char *name;
    ElementReader *read;
    bool is_geometry;
    unsigned parts; /* Whose settings it gives. */
} SCENE_ELEMENTS[] = {
    {"transform", read_transform, false, 0},
    {"state", read_state, false, 0},
    {"include", read_include, false, 0},
    {"mesh", read_mesh, true, 0},
    {"object", read_object, false, 0},
    {"light", read_light, false, 0},
    {"shader", read_shader, false, 0},
    {"background", read_background, false, 1U << PART_BACKGROUND},
    {"camera", read_camera, false, 1U << PART_CAMERA},
    {"film", read_film, false, 1U << PART_FILM},
    {"integrator", read_integrator, false, 1U << PART_INTEGRATOR},
    {"curves", read_curves, true, 0},
    {"points", read_points, true, 0},
    {"volume", read_volume, true, 0},
    {"library", read_library, false, 0},
    {"instances", read_instances, false, 0},
    {"image", read_image, false, 0},
    {"time", read_time, false, 1U << PART_TIME},
    {"keep", read_keep, false, 0},
};

static bool read_scene_element(XmlReader *reader, XmlElement *element, XmlScope *scope)
{
    for (size_t i = 0; i < COUNT_OF(SCENE_ELEMENTS); i++) {
        if (name_equals(element->name, SCENE_ELEMENTS[i].name)) {
            reader->other_elements += !SCENE_ELEMENTS[i].is_geometry;
            reader->given_parts |= SCENE_ELEMENTS[i].parts;
            return SCENE_ELEMENTS[i].read(reader, element, scope);
        }
    }
    Spelling spelling = {.wrong = element->name};
    for (size_t i = 0; i < COUNT_OF(SCENE_ELEMENTS); i++) {
        spelling_offer(&spelling, SCENE_ELEMENTS[i].name);
    }
    scope->content = CONTENT_SKIPPED;
    return reader_warn(reader, "the unknown element <%s> is ignored%s", element->name,
                       spelling_advice(&spelling));
}

bool read_element(XmlReader *reader, XmlContent content, XmlElement *element, XmlScope *scope)
{
    switch (content) {
    case CONTENT_ROOT:
        return read_root(reader, element, scope);
    case CONTENT_SCENE:
        return read_scene_element(reader, element, scope);
    case CONTENT_GRAPH:
        return (name_equals(element->name, "connect") ? read_connect : read_node)(reader, element,
                                                                                  scope);
    case CONTENT_GEOMETRY_ATTRIBUTES:
    case CONTENT_OBJECT_ATTRIBUTES:
        if (name_equals(element->name, "attribute")) {
            scope->content = content;
            return read_attribute(reader, element, scope);
        }
        break;
    case CONTENT_GRIDS:
        if (name_equals(element->name, "grid")) {
            return read_grid(reader, element, scope);
        }
        break;
    default:
        break;
    }
    scope->content = CONTENT_SKIPPED;
    return content == CONTENT_SKIPPED ||
           reader_warn(reader, "<%s> is ignored: the element around it cannot hold it",
                       element->name);
}
