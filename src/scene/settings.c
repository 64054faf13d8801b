#include "scene/scene.h"

#define DESCRIBE(owner, type, name, initial) {#name, FIELD_##type, initial, offsetof(owner, name)},
#define OF_INTEGRATOR(...) DESCRIBE(Integrator, __VA_ARGS__)
#define OF_FILM(...) DESCRIBE(FilmSettings, __VA_ARGS__)
#define OF_CAMERA(...) DESCRIBE(Camera, __VA_ARGS__)
#define OF_BACKGROUND(...) DESCRIBE(Background, __VA_ARGS__)
#define OF_SHADER(...) DESCRIBE(Shader, __VA_ARGS__)
#define OF_LIGHT(...) DESCRIBE(Light, __VA_ARGS__)
#define OF_OBJECT(...) DESCRIBE(Object, __VA_ARGS__)

#define DEFINE_TABLE(name, list)               \
    static const Field name##_list[] = {list}; \
    const FieldTable name = {name##_list, COUNT_OF(name##_list)}

DEFINE_TABLE(integrator_fields, INTEGRATOR_FIELDS(OF_INTEGRATOR));
DEFINE_TABLE(film_fields, FILM_FIELDS(OF_FILM));
DEFINE_TABLE(camera_fields, CAMERA_FIELDS(OF_CAMERA));
DEFINE_TABLE(background_fields, BACKGROUND_FIELDS(OF_BACKGROUND));
DEFINE_TABLE(shader_fields, SHADER_FIELDS(OF_SHADER));
DEFINE_TABLE(light_fields, LIGHT_FIELDS(OF_LIGHT));
DEFINE_TABLE(object_fields, OBJECT_FIELDS(OF_OBJECT));
