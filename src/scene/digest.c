/* Hashing settings, shaders, geometry and images. Checkpoints hold these digests, so the bytes that
 * go in, and their order, are part of that file format. */
#include "scene/digest.h"

#include "base/parallel.h"

#include <string.h>

enum { BUFFER_BYTES = 512 };

typedef struct DigestJob {
    const Scene *scene;
    ScenePart part;
    uint64_t *digests;
} DigestJob;

static void digest_list_or_text(uint64_t *hash, const Field *field, const void *value)
{
    if (field->type == FIELD_STRING) {
        const char *text = *(const FieldSTRING *)value;
        hash_text(hash, text && strstr(field->name, "filename") ? NULL : text);
    } else if (field->type != FIELD_CLOSURE) {
        HASH_ARRAY(hash, *(const FloatArray *)value);
    }
}

static bool is_zero(const Field *field, const void *value, size_t size)
{
    static const char zeros[sizeof(FieldValue)];
    return size                          ? !memcmp(value, zeros, size)
           : field->type == FIELD_STRING ? !*(const FieldSTRING *)value
                                         : !((const FloatArray *)value)->count;
}

/* Small values are gathered and hashed together, since a scene may have millions of objects. */
void digest_fields(uint64_t *hash, FieldTable table, const void *owner)
{
    static const size_t sizes[FIELD_CLOSURE + 1] = {
        [FIELD_BOOL] = sizeof(FieldBOOL),          [FIELD_INT] = sizeof(FieldINT),
        [FIELD_UINT] = sizeof(FieldUINT),          [FIELD_UINT64] = sizeof(FieldUINT64),
        [FIELD_ENUM] = sizeof(FieldENUM),          [FIELD_FLOAT] = sizeof(FieldFLOAT),
        [FIELD_COLOR] = sizeof(FieldCOLOR),        [FIELD_VECTOR] = sizeof(FieldVECTOR),
        [FIELD_TRANSFORM] = sizeof(FieldTRANSFORM)};
    char buffer[BUFFER_BYTES];
    size_t used = 0;
    for (size_t i = 0; i < table.count; i++) {
        const Field *field = &table.fields[i];
        const void *value = (const char *)owner + field->offset;
        const size_t size = sizes[field->type];
        if (field->is_added) {
            if (is_zero(field, value, size)) {
                continue;
            }
            hash_text(hash, field->name);
        }
        if (!size) {
            digest_list_or_text(hash, field, value);
            continue;
        }
        if (used + size > sizeof buffer) {
            hash_bytes(hash, buffer, used);
            used = 0;
        }
        memcpy(buffer + used, value, size);
        used += size;
    }
    hash_bytes(hash, buffer, used);
}

/* An added socket is a setting, which has no link. */
static void digest_links(uint64_t *hash, const ShaderNode *node)
{
    NodeLink links[MAX_SOCKETS];
    size_t count = 0;
    for (size_t i = 0; i < node->type->sockets.count; i++) {
        if (!node->type->sockets.fields[i].is_added) {
            links[count++] = node->links[i];
        }
    }
    hash_bytes(hash, links, count * sizeof *links);
}

void digest_shader(uint64_t *hash, const Shader *shader)
{
    digest_fields(hash, shader_fields, shader);
    for (size_t i = 0; i < shader->graph.nodes.count; i++) {
        const ShaderNode *node = &shader->graph.nodes.items[i];
        hash_text(hash, node->type->name);
        digest_fields(hash, node->type->sockets, node->values);
        digest_links(hash, node);
    }
}

static void digest_attributes(uint64_t *hash, const AttributeArray *attributes)
{
    for (size_t i = 0; i < attributes->count; i++) {
        const Attribute *attribute = &attributes->items[i];
        hash_text(hash, attribute->name);
        HASH_VALUE(hash, attribute->domain);
        HASH_ARRAY(hash, attribute->values);
        if (attribute->blends_srgb) {
            HASH_VALUE(hash, attribute->blends_srgb);
        }
    }
}

void digest_object(uint64_t *hash, const Object *object)
{
    digest_fields(hash, object_fields, object);
    digest_attributes(hash, &object->attributes);
}

/* The voxels of a file count once they are compiled, wherever the file lies. */
static void digest_volume(uint64_t *hash, const VoxelVolume *volume)
{
    const float settings[] = {volume->is_exact, volume->is_in_world_units, volume->step_size,
                              volume->velocity_scale, volume->velocity_time};
    for (size_t i = 0; i < volume->grids.count; i++) {
        const Grid *grid = &volume->grids.items[i];
        HASH_VALUE(hash, settings);
        hash_text(hash, grid->name);
        HASH_VALUE(hash, grid->header);
        HASH_ARRAY(hash, grid->origins);
        HASH_ARRAY(hash, grid->values);
    }
}

static void digest_geometry(uint64_t *hash, const Geometry *geometry)
{
    const int choices[] = {(int)geometry->kind,        geometry->smooth,
                           (int)geometry->subdivision, geometry->max_subdivisions,
                           (int)geometry->curve_shape, geometry->ribbon_pieces};
    HASH_VALUE(hash, choices);
    HASH_VALUE(hash, geometry->dicing_rate);
    if (geometry->dicing_length > 0) {
        HASH_VALUE(hash, geometry->dicing_length);
    }
    if (geometry->subdivision_levels) {
        HASH_VALUE(hash, geometry->subdivision_levels);
    }
    HASH_ARRAY(hash, geometry->positions);
    HASH_ARRAY(hash, geometry->radii);
    HASH_ARRAY(hash, geometry->motion);
    HASH_ARRAY(hash, geometry->face_sizes);
    HASH_ARRAY(hash, geometry->corners);
    HASH_ARRAY(hash, geometry->face_shaders);
    HASH_ARRAY(hash, geometry->face_smooth);
    digest_attributes(hash, &geometry->attributes);
    const Creases *creases = &geometry->creases;
    const int rules[] = {geometry->rounds_corners, (int)geometry->uv_smoothing};
    if (rules[0] || rules[1] || geometry_is_creased(geometry)) {
        HASH_VALUE(hash, rules);
        HASH_ARRAY(hash, creases->edges);
        HASH_ARRAY(hash, creases->edge_sharpness);
        HASH_ARRAY(hash, creases->vertex_sharpness);
    }
    digest_volume(hash, &geometry->volume);
}

static void digest_image(uint64_t *hash, const EmbeddedImage *embedded)
{
    const Image *image = &embedded->pixels;
    HASH_ARRAY(hash, embedded->encoded);
    if (image->pixels) {
        const size_t form[] = {image->width, image->height, (size_t)image->channels,
                               sample_bytes(image->type), image->premultiplied};
        HASH_VALUE(hash, form);
        hash_bytes(hash, image->pixels, form[0] * form[1] * form[2] * form[3]);
    }
}

static bool digest_items(void *context, size_t begin, size_t end, Error *error)
{
    (void)error;
    const DigestJob *job = context;
    for (size_t i = begin; i < end; i++) {
        job->digests[i] = 0;
        if (job->part == PART_GEOMETRIES) {
            digest_geometry(&job->digests[i], &job->scene->geometries.items[i]);
        } else {
            digest_image(&job->digests[i], &job->scene->images.items[i]);
        }
    }
    return true;
}

bool digest_cache_update(DigestCache *digests, const Scene *scene, ScenePart part, int threads,
                         Error *error)
{
    const size_t count = part == PART_GEOMETRIES ? scene->geometries.count : scene->images.count;
    if (digests->serial == scene->serial && digests->revision == scene->revisions[part] &&
        digests->hashes.count == count) {
        return true;
    }
    if (!ARRAY_RESIZE(&digests->hashes, count, error)) {
        return false;
    }
    digests->serial = scene->serial;
    digests->revision = scene->revisions[part];
    DigestJob job = {scene, part, digests->hashes.items};
    return parallel_for(threads, count, 1 + count / 1024, digest_items, &job, error);
}
