#include "render/fingerprint.h"

#include <string.h>
#include <xxhash.h>

static void mix(uint64_t *hash, const void *bytes, size_t size)
{
    const uint64_t pair[2] = {*hash, XXH3_64bits(bytes, size)};
    *hash = XXH3_64bits(pair, sizeof pair);
}

#define MIX_VALUE(hash, value) mix(hash, &(value), sizeof(value))
#define MIX_ARRAY(hash, array) mix(hash, (array).items, (array).count * sizeof *(array).items)

static void mix_text(uint64_t *hash, const char *text)
{
    mix(hash, text, text ? strlen(text) : 0);
}

static void mix_field(uint64_t *hash, const Field *field, const void *owner)
{
    static const size_t sizes[FIELD_CLOSURE + 1] = {
        [FIELD_BOOL] = sizeof(FieldBOOL),          [FIELD_INT] = sizeof(FieldINT),
        [FIELD_UINT] = sizeof(FieldUINT),          [FIELD_UINT64] = sizeof(FieldUINT64),
        [FIELD_ENUM] = sizeof(FieldENUM),          [FIELD_FLOAT] = sizeof(FieldFLOAT),
        [FIELD_COLOR] = sizeof(FieldCOLOR),        [FIELD_VECTOR] = sizeof(FieldVECTOR),
        [FIELD_TRANSFORM] = sizeof(FieldTRANSFORM)};
    const void *value = (const char *)owner + field->offset;
    switch (field->type) {
    case FIELD_STRING:
        mix_text(hash, strstr(field->name, "filename") ? NULL : *(const FieldSTRING *)value);
        break;
    case FIELD_FLOATS:
    case FIELD_VECTORS:
    case FIELD_TRANSFORMS:
        MIX_ARRAY(hash, *(const FloatArray *)value);
        break;
    default:
        mix(hash, value, sizes[field->type]);
    }
}

static void mix_fields(uint64_t *hash, FieldTable table, const void *owner)
{
    for (size_t i = 0; i < table.count; i++) {
        mix_field(hash, &table.fields[i], owner);
    }
}

static void mix_shader(uint64_t *hash, const Shader *shader)
{
    mix_fields(hash, shader_fields, shader);
    for (size_t i = 0; i < shader->graph.nodes.count; i++) {
        const Node *node = &shader->graph.nodes.items[i];
        mix_text(hash, node->type->name);
        mix_fields(hash, node->type->sockets, node->values);
        mix(hash, node->links, node->type->sockets.count * sizeof *node->links);
    }
}

static void mix_attributes(uint64_t *hash, const AttributeArray *attributes)
{
    for (size_t i = 0; i < attributes->count; i++) {
        const Attribute *attribute = &attributes->items[i];
        mix_text(hash, attribute->name);
        MIX_VALUE(hash, attribute->domain);
        MIX_ARRAY(hash, attribute->values);
    }
}

static void mix_geometry(uint64_t *hash, const Geometry *geometry)
{
    const int choices[] = {(int)geometry->kind, geometry->smooth, (int)geometry->subdivision,
                           geometry->max_subdivisions, (int)geometry->curve_shape};
    MIX_VALUE(hash, choices);
    MIX_VALUE(hash, geometry->dicing_rate);
    MIX_ARRAY(hash, geometry->positions);
    MIX_ARRAY(hash, geometry->radii);
    MIX_ARRAY(hash, geometry->motion);
    MIX_ARRAY(hash, geometry->face_sizes);
    MIX_ARRAY(hash, geometry->corners);
    MIX_ARRAY(hash, geometry->shaders);
    MIX_ARRAY(hash, geometry->face_shaders);
    MIX_ARRAY(hash, geometry->face_smooth);
    mix_attributes(hash, &geometry->attributes);
}

uint64_t contents_fingerprint(const Scene *scene, const CompiledScene *compiled)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < scene->shaders.count; i++) {
        mix_shader(&hash, &scene->shaders.items[i]);
    }
    for (size_t i = 0; i < scene->geometries.count; i++) {
        mix_geometry(&hash, &scene->geometries.items[i]);
    }
    for (size_t i = 0; i < scene->objects.count; i++) {
        const Object *object = &scene->objects.items[i];
        mix_fields(&hash, object_fields, object);
        MIX_VALUE(&hash, object->geometry);
        mix_attributes(&hash, &object->attributes);
    }
    for (size_t i = 0; i < scene->lights.count; i++) {
        mix_fields(&hash, light_fields, &scene->lights.items[i]);
        MIX_VALUE(&hash, scene->lights.items[i].shader);
    }
    MIX_ARRAY(&hash, compiled->texels);
    MIX_VALUE(&hash, compiled->params.film.bakes_tangent_space);
    return hash;
}

uint64_t scene_fingerprint(const Scene *scene, uint64_t contents)
{
    uint64_t hash = contents;
    Integrator integrator = scene->integrator;
    integrator.aa_samples = integrator.seed = integrator.adaptive_min_samples = 0;
    integrator.sample_subset_offset = integrator.sample_subset_length = 0;
    integrator.use_sample_subset = integrator.use_adaptive_sampling = false;
    integrator.adaptive_threshold = 0;
    Camera camera = scene->camera;
    camera.width = camera.height = 0;
    mix_fields(&hash, integrator_fields, &integrator);
    mix_fields(&hash, camera_fields, &camera);
    mix_fields(&hash, film_fields, &scene->film);
    mix_fields(&hash, background_fields, &scene->background);
    MIX_VALUE(&hash, scene->frame);
    MIX_VALUE(&hash, scene->seconds);
    return hash;
}

uint64_t frame_identity(const FilmFrame *frame)
{
    uint64_t hash = frame->scene_hash;
    const uint32_t numbers[] = {frame->width, frame->height, frame->seed, frame->first_sample};
    MIX_VALUE(&hash, numbers);
    MIX_VALUE(&hash, frame->layout.params);
    return hash;
}
