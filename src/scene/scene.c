/* Creating and freeing a scene, and adding items to its lists. */
#include "scene/scene.h"

#include <stdatomic.h>

/* Appends a zeroed item. */
#define GROW(array, error) ARRAY_RESIZE(array, (array)->count + 1, error)

/* `type` may be NULL; otherwise one such node feeds the surface. */
static ShaderNode *add_built_in(Scene *scene, const char *name, const char *type,
                                const char *output, Error *error)
{
    Shader *shader = scene_add_shader(scene, error);
    if (!shader || !field_parse(field_find(shader_fields, "name"), shader, name, error)) {
        return NULL;
    }
    ShaderGraph *graph = &shader->graph;
    if (type && (!graph_add_node(graph, node_type_find(type), type, NULL, error) ||
                 !graph_connect(graph, 1, output, OUTPUT_NODE, "surface", error))) {
        return NULL;
    }
    return &ARRAY_LAST(&graph->nodes);
}

static bool add_built_in_shaders(Scene *scene, Error *error)
{
    if (!add_built_in(scene, "default_surface", "principled_bsdf", "BSDF", error)) {
        return false;
    }
    ShaderNode *lamp = add_built_in(scene, "default_light", "emission", "emission", error);
    return lamp &&
           field_parse(field_find(lamp->type->sockets, "color"), lamp->values, "1 1 1", error) &&
           field_parse(field_find(lamp->type->sockets, "strength"), lamp->values, "1", error) &&
           add_built_in(scene, "default_background", NULL, NULL, error);
}

Scene *scene_create(Error *error)
{
    Scene *scene = NEW(Scene, 1, error);
    if (!scene) {
        return NULL;
    }
    static atomic_uint_least64_t scenes_made;
    scene->serial = ++scenes_made;
    fields_initialize(integrator_fields, &scene->integrator);
    fields_initialize(film_fields, &scene->film);
    fields_initialize(camera_fields, &scene->camera);
    fields_initialize(background_fields, &scene->background);
    if (!add_built_in_shaders(scene, error)) {
        scene_destroy(scene);
        return NULL;
    }
    return scene;
}

void scene_destroy(Scene *scene)
{
    if (!scene) {
        return;
    }
    if (scene->animator) {
        scene->animator->destroy(scene->animator);
    }
    fields_release(integrator_fields, &scene->integrator);
    fields_release(film_fields, &scene->film);
    fields_release(camera_fields, &scene->camera);
    fields_release(background_fields, &scene->background);
    for (size_t i = 0; i < scene->shaders.count; i++) {
        fields_release(shader_fields, &scene->shaders.items[i]);
        graph_release(&scene->shaders.items[i].graph);
        memory_free(scene->shaders.items[i].id);
    }
    for (size_t i = 0; i < scene->geometries.count; i++) {
        geometry_release(&scene->geometries.items[i]);
    }
    for (size_t i = 0; i < scene->objects.count; i++) {
        fields_release(object_fields, &scene->objects.items[i]);
        attributes_release(&scene->objects.items[i].attributes);
    }
    for (size_t i = 0; i < scene->lights.count; i++) {
        fields_release(light_fields, &scene->lights.items[i]);
    }
    for (size_t i = 0; i < scene->images.count; i++) {
        memory_free(scene->images.items[i].name);
        ARRAY_FREE(&scene->images.items[i].encoded);
        memory_free(scene->images.items[i].pixels.pixels);
    }
    name_map_release(&scene->sources);
    ARRAY_FREE(&scene->shaders);
    ARRAY_FREE(&scene->geometries);
    ARRAY_FREE(&scene->objects);
    ARRAY_FREE(&scene->lights);
    ARRAY_FREE(&scene->images);
    ARRAY_FREE(&scene->element_starts);
    memory_free(scene);
}

Shader *scene_add_shader(Scene *scene, Error *error)
{
    Shader shader = {0};
    fields_initialize(shader_fields, &shader);
    if (!graph_initialize(&shader.graph, error) || !ARRAY_PUSH(&scene->shaders, shader, error)) {
        graph_release(&shader.graph);
        return NULL;
    }
    return &ARRAY_LAST(&scene->shaders);
}

Geometry *scene_add_geometry(Scene *scene, GeometryKind kind, Error *error)
{
    const Geometry geometry = geometry_empty(kind);
    return ARRAY_PUSH(&scene->geometries, geometry, error) ? &ARRAY_LAST(&scene->geometries) : NULL;
}

Object *scene_add_object(Scene *scene, Error *error)
{
    if (!GROW(&scene->objects, error)) {
        return NULL;
    }
    Object *object = &ARRAY_LAST(&scene->objects);
    fields_initialize(object_fields, object);
    object->geometry = -1;
    return object;
}

Object *scene_copy_object(Scene *scene, size_t original, Error *error)
{
    Object copy = scene->objects.items[original];
    const AttributeArray attributes = copy.attributes;
    copy.attributes = (AttributeArray){0};
    if (!ARRAY_PUSH(&scene->objects, copy, error)) {
        return NULL;
    }
    Object *object = &ARRAY_LAST(&scene->objects);
    bool ok = fields_deep_copy(object_fields, object, error);
    for (size_t i = 0; ok && i < attributes.count; i++) {
        const Attribute *from = &attributes.items[i];
        Attribute *to =
            attribute_add(&object->attributes, from->name, from->domain, from->components, error);
        ok = to && ARRAY_APPEND(&to->values, from->values.items, from->values.count, error);
    }
    return ok ? object : NULL;
}

Light *scene_add_light(Scene *scene, Error *error)
{
    if (!GROW(&scene->lights, error)) {
        return NULL;
    }
    Light *light = &ARRAY_LAST(&scene->lights);
    fields_initialize(light_fields, light);
    light->shader = SHADER_DEFAULT_LIGHT;
    return light;
}

Light *scene_copy_light(Scene *scene, size_t original, Error *error)
{
    const Light copy = scene->lights.items[original];
    const bool ok = ARRAY_PUSH(&scene->lights, copy, error) &&
                    fields_deep_copy(light_fields, &ARRAY_LAST(&scene->lights), error);
    return ok ? &ARRAY_LAST(&scene->lights) : NULL;
}

EmbeddedImage *scene_add_image(Scene *scene, const char *name, Error *error)
{
    const EmbeddedImage image = {.name = string_copy(name, error)};
    if (!image.name || !ARRAY_PUSH(&scene->images, image, error)) {
        memory_free(image.name);
        return NULL;
    }
    return &ARRAY_LAST(&scene->images);
}
