/* The tables of fields and the ranges that the rows of settings.h give. */
#include "scene/scene.h"

enum { SETTING_USED, SETTING_ADDED, SETTING_NO_EFFECT, SETTING_WARNS };

#define DESCRIBE(owner, type, name, default_text, range, role) \
    {#name, FIELD_##type, default_text, offsetof(owner, name), SETTING_##role == SETTING_ADDED},
#define OF_INTEGRATOR(...) DESCRIBE(Integrator, __VA_ARGS__)
#define OF_FILM(...) DESCRIBE(FilmSettings, __VA_ARGS__)
#define OF_CAMERA(...) DESCRIBE(Camera, __VA_ARGS__)
#define OF_BACKGROUND(...) DESCRIBE(Background, __VA_ARGS__)
#define OF_SHADER(...) DESCRIBE(Shader, __VA_ARGS__)
#define OF_LIGHT(...) DESCRIBE(Light, __VA_ARGS__)
#define OF_OBJECT(...) DESCRIBE(Object, __VA_ARGS__)

#define RANGE_ANY -INFINITY, INFINITY
#define RANGE_NOT_NEGATIVE 0, INFINITY
#define RANGE_POSITIVE 1e-30, INFINITY
#define RANGE_AT_LEAST(low) low, INFINITY
#define RANGE_BETWEEN(low, high) low, high
#define RANGE_OF(type, name, default_text, range, role) {RANGE_##range},

#define TABLES(X)                    \
    X(INTEGRATOR, integrator_fields) \
    X(FILM, film_fields)             \
    X(CAMERA, camera_fields)         \
    X(BACKGROUND, background_fields) \
    X(SHADER, shader_fields)         \
    X(LIGHT, light_fields)           \
    X(OBJECT, object_fields)

/* All settings lie in one array, so that a field's index there is also that of its range. */
#define FIELDS_OF(ID, table) ID##_FIELDS(OF_##ID)
#define RANGES_OF(ID, table) ID##_FIELDS(RANGE_OF)
static const Field FIELDS[] = {TABLES(FIELDS_OF)};
static const SettingRange RANGES[] = {TABLES(RANGES_OF)};

#define ZERO(...) 0,
#define ROW_COUNT(ID) sizeof((char[]){ID##_FIELDS(ZERO)})
#define EXTENT(ID, table) FIRST_OF_##ID, LAST_OF_##ID = FIRST_OF_##ID + ROW_COUNT(ID) - 1,
enum { TABLES(EXTENT) };

#define DEFINE_TABLE(ID, table) const FieldTable table = {FIELDS + FIRST_OF_##ID, ROW_COUNT(ID)};
TABLES(DEFINE_TABLE)

SettingRange setting_range(const Field *field)
{
    return RANGES[field - FIELDS];
}
