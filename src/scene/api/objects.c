/* The public API's functions that add, reassign and remove objects and lights. */
#include "scene/api/item.h"

static bool set_transform(FieldTable table, void *owner, const float *transform, Error *error)
{
    return !transform || field_set_floats(field_find(table, "tfm"), owner, transform,
                                          sizeof(Transform) / sizeof *transform, error);
}

cleave_item cleave_add_object(cleave_scene *scene, cleave_item geometry, const float *transform,
                              cleave_error *error)
{
    ItemRef item;
    Object *object = item_unpack(scene, geometry, KIND(PRIM_GEOMETRY), "a geometry", &item, error)
                         ? scene_add_object(scene, error)
                         : NULL;
    if (!object) {
        return 0;
    }
    if (!set_transform(object_fields, object, transform, error)) {
        scene->objects.count--;
        return 0;
    }
    object->geometry = (int32_t)item.index;
    scene->revisions[PART_OBJECTS]++;
    return item_pack(PRIM_OBJECT, scene->objects.count - 1, 0);
}

cleave_item cleave_add_light(cleave_scene *scene, const char *type, const float *transform,
                             cleave_error *error)
{
    if (!scene || !type) {
        return MISUSE(error, "the scene or the light's type is NULL");
    }
    Light *light = scene_add_light(scene, error);
    if (!light) {
        return 0;
    }
    if (!field_parse(field_find(light_fields, "light_type"), light, type, error) ||
        !set_transform(light_fields, light, transform, error)) {
        scene->lights.count--;
        return 0;
    }
    scene->revisions[PART_LIGHTS]++;
    return item_pack(PRIM_LIGHT, scene->lights.count - 1, 0);
}

bool cleave_assign(cleave_scene *scene, cleave_item item, cleave_item part, cleave_error *error)
{
    ItemRef target;
    ItemRef source;
    if (!item_unpack(scene, item, KIND(PRIM_OBJECT) | KIND(PRIM_LIGHT) | KIND(PRIM_GEOMETRY),
                     "an object, a light or a geometry", &target, error)) {
        return false;
    }
    const bool is_object = target.kind == PRIM_OBJECT;
    if (!item_unpack(scene, part, KIND(is_object ? PRIM_GEOMETRY : PRIM_SHADER),
                     is_object ? "a geometry" : "a shader", &source, error)) {
        return false;
    }
    if (is_object) {
        scene->objects.items[target.index].geometry = (int32_t)source.index;
        scene->revisions[PART_OBJECTS]++;
    } else if (target.kind == PRIM_LIGHT) {
        scene->lights.items[target.index].shader = (uint32_t)source.index;
        scene->revisions[PART_LIGHTS]++;
    } else {
        Geometry *geometry = &scene->geometries.items[target.index];
        geometry->shaders.items[0] = (uint32_t)source.index;
        geometry->shaders.count = 1;
        ARRAY_FREE(&geometry->face_shaders);
        scene->revisions[PART_GEOMETRIES]++;
    }
    return true;
}

bool cleave_remove(cleave_scene *scene, cleave_item item, cleave_error *error)
{
    ItemRef target;
    if (!item_unpack(scene, item, KIND(PRIM_OBJECT) | KIND(PRIM_LIGHT), "an object or a light",
                     &target, error)) {
        return false;
    }
    if (target.kind == PRIM_OBJECT) {
        scene->objects.items[target.index].geometry = -1;
        scene->revisions[PART_OBJECTS]++;
    } else {
        scene->lights.items[target.index].is_enabled = false;
        scene->revisions[PART_LIGHTS]++;
    }
    return true;
}
