/* The public API's functions that set and read settings and sockets by name. */
#include "scene/api/item.h"
#include "scene/ranges.h"

#include <string.h>

typedef struct SettingRef {
    const Field *field;
    void *owner;
    ScenePart part;
    bool has_range;
} SettingRef;

static FieldTable table_of(Scene *scene, ItemRef item, const char *name, SettingRef *setting)
{
    switch (item.kind) {
    case PRIM_INTEGRATOR:
        *setting = (SettingRef){NULL, &scene->integrator, PART_INTEGRATOR, true};
        return integrator_fields;
    case PRIM_FILM:
        *setting = (SettingRef){NULL, &scene->film, PART_FILM, true};
        return film_fields;
    case PRIM_CAMERA:
        *setting = (SettingRef){NULL, &scene->camera, PART_CAMERA, true};
        return camera_fields;
    case PRIM_OBJECT:
        *setting = (SettingRef){NULL, &scene->objects.items[item.index], PART_OBJECTS, true};
        return object_fields;
    case PRIM_LIGHT:
        *setting = (SettingRef){NULL, &scene->lights.items[item.index], PART_LIGHTS, true};
        return light_fields;
    default:
        break;
    }
    Shader *shader = &scene->shaders.items[item.index];
    if (item.kind == PRIM_NODE) {
        const ShaderNode *node = &shader->graph.nodes.items[item.node];
        *setting = (SettingRef){NULL, node->values, PART_SHADERS, false};
        return node->type->sockets;
    }
    if (item.kind == PRIM_WORLD && !field_find(shader_fields, name)) {
        *setting = (SettingRef){NULL, &scene->background, PART_BACKGROUND, true};
        return background_fields;
    }
    *setting = (SettingRef){NULL, shader, PART_SHADERS, true};
    return shader_fields;
}

static bool find_setting(const Scene *scene, cleave_item handle, const char *name,
                         SettingRef *setting, Error *error)
{
    ItemRef item;
    if (!item_unpack(scene, handle, ~KIND(PRIM_GEOMETRY), "a part with settings", &item, error)) {
        return false;
    }
    if (!name) {
        return MISUSE(error, "the setting's name is NULL");
    }
    const FieldTable table = table_of((Scene *)scene, item, name, setting);
    setting->field = field_find(table, name);
    if (!setting->field) {
        Spelling spelling = {.wrong = name};
        fields_offer_names(table, &spelling);
        return MISUSE(error, "the item has no setting \"%s\"%s", name, spelling_advice(&spelling));
    }
    return true;
}

static bool prefix_setting_error(const SettingRef *setting, bool ok, Error *error)
{
    if (!ok) {
        error_prefix(error, "%s: ", setting->field->name);
    }
    return ok;
}

/* The new value is `text`, or else `numbers`. If it is refused, the old one stays. */
static bool set_checked(Scene *scene, const SettingRef *setting, const char *text,
                        const float *numbers, size_t count, Error *error)
{
    Field alone = *setting->field;
    alone.offset = 0;
    const FieldTable table = {&alone, 1};
    FieldValue value;
    memset(&value, 0, sizeof value);
    bool ok = text ? field_parse(&alone, &value, text, error)
                   : field_set_floats(&alone, &value, numbers, count, error);
    if (prefix_setting_error(setting, ok, error)) {
        field_swap(setting->field, setting->owner, &value);
        ok = !setting->has_range || setting_check(setting->field, setting->owner, error);
        ok = prefix_setting_error(setting, ok, error) &&
             (setting->part != PART_CAMERA || camera_check(&scene->camera, error));
        if (!ok) {
            field_swap(setting->field, setting->owner, &value);
        }
    }
    fields_release(table, &value);
    scene->revisions[setting->part] += ok;
    return ok;
}

bool cleave_set(cleave_scene *scene, cleave_item item, const char *name, const char *text,
                cleave_error *error)
{
    SettingRef setting;
    return find_setting(scene, item, name, &setting, error) &&
           (text || MISUSE(error, "the value of \"%s\" is NULL", name)) &&
           set_checked(scene, &setting, text, NULL, 0, error);
}

bool cleave_set_floats(cleave_scene *scene, cleave_item item, const char *name,
                       const float *numbers, size_t count, cleave_error *error)
{
    SettingRef setting;
    return find_setting(scene, item, name, &setting, error) &&
           (numbers || !count || MISUSE(error, "the value of \"%s\" is NULL", name)) &&
           set_checked(scene, &setting, NULL, numbers, count, error);
}

bool cleave_get_floats(const cleave_scene *scene, cleave_item item, const char *name,
                       float *numbers, size_t count, cleave_error *error)
{
    SettingRef setting;
    return find_setting(scene, item, name, &setting, error) &&
           (numbers || MISUSE(error, "the place for \"%s\" is NULL", name)) &&
           prefix_setting_error(
               &setting, field_get_floats(setting.field, setting.owner, numbers, count, error),
               error);
}
