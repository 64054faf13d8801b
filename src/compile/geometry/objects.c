/* Fills the ObjectData of every object, of every lamp and of the world. */
#include "compile/geometry/objects.h"

#include "compile/motion.h"
#include "compiled/stored.h"
#include "kernel/data/ray_flags.h"

static ObjectData plain_object(Transform place, uint visibility, uint random_id)
{
    return (ObjectData){
        .flags = transform_determinant(&place) < 0 ? OBJECT_MIRRORED : 0,
        .uv = NONE,
        .corner_normals = NONE,
        .lights = NONE,
        .terminator_frequency = 1,
        .to_world = store_transform(place),
        .to_object = store_transform(transform_inverse(&place)),
        .visibility = visibility & RAY_VISIBILITY,
        .light_group = NONE,
        .random = (float)random_id * 0x1p-32f,
        .light_sets = {NONE, NONE},
        .shadow_sets = {NONE, NONE},
        .bvh_root = NONE,
        .volume_density = 1,
    };
}

static void set_membership(CompiledScene *out, ObjectData *data, uint64_t lit, uint64_t shadowed)
{
    for (int half = 0; half < 2; half++) {
        data->light_sets[half] = (uint)(lit >> (32 * half));
        data->shadow_sets[half] = (uint)(shadowed >> (32 * half));
    }
    out->params.lights.links_shadows |= shadowed != UINT64_MAX;
    out->needs.links_shadows = out->params.lights.links_shadows;
    if ((lit & shadowed) != UINT64_MAX) {
        out->needs.features |= FEATURE_LINKING;
    }
}

static bool describe_object(Compiler *compiler, const Object *object, ObjectData *data,
                            Error *error)
{
    CompiledScene *out = compiler->out;
    *data = plain_object(object->tfm, object->visibility, object->random_id);
    data->terminator_geometry_offset = object->shadow_terminator_geometry_offset;
    data->terminator_frequency =
        1 / (1 - 0.5f * fminf(object->shadow_terminator_shading_offset, 1));
    data->color = store_vector(object->color);
    data->alpha = object->alpha;
    data->dupli_generated = store_vector(object->dupli_generated);
    data->dupli_uv[0] = object->dupli_uv.x;
    data->dupli_uv[1] = object->dupli_uv.y;
    data->pass_id = (float)object->pass_id;
    data->ao_distance = object->ao_distance;
    data->light_set = object->receiver_light_set % 64;
    data->shadow_set = object->blocker_shadow_set % 64;
    set_membership(out, data, object->light_set_membership, object->shadow_set_membership);
    if (data->terminator_frequency > 1) {
        out->needs.features |= FEATURE_TERMINATOR_OFFSET;
    }
    if (object->use_holdout) {
        data->flags |= OBJECT_HOLDOUT;
        out->needs.features |= FEATURE_HOLDOUT;
    }
    data->flags |= (object->is_shadow_catcher ? OBJECT_SHADOW_CATCHER : 0) |
                   (object->is_caustics_caster ? OBJECT_CAUSTICS_CASTER : 0) |
                   (object->is_caustics_receiver ? OBJECT_CAUSTICS_RECEIVER : 0);
    if (motion_blurs(compiler->scene, &object->motion)) {
        out->needs.features |= FEATURE_OBJECT_MOTION;
        return motion_append(out, &object->motion, &data->motion, &data->motion_steps, error);
    }
    return true;
}

bool compile_objects(Compiler *compiler, Error *error)
{
    const Scene *scene = compiler->scene;
    CompiledScene *out = compiler->out;
    const AttributeEntry empty_list = {.id = NONE};
    if (!ARRAY_RESIZE(&out->objects, (size_t)object_of_world(scene) + 1, error) ||
        !ARRAY_PUSH(&out->attributes, empty_list, error)) {
        return false;
    }
    for (size_t i = 0; i < scene->objects.count; i++) {
        if (!describe_object(compiler, &scene->objects.items[i], &out->objects.items[i], error)) {
            return false;
        }
    }
    for (size_t i = 0; i < scene->lights.count; i++) {
        const Light *light = &scene->lights.items[i];
        ObjectData *data = &out->objects.items[object_of_light(scene, i)];
        *data = plain_object(light->tfm, light->visibility, light->random_id);
        data->flags |= OBJECT_LAMP | (light->is_shadow_catcher ? OBJECT_SHADOW_CATCHER : 0);
        set_membership(out, data, light->light_set_membership, light->shadow_set_membership);
    }
    ARRAY_LAST(&out->objects) = plain_object(transform_identity(), scene->background.visibility, 0);
    ARRAY_LAST(&out->objects).flags |= OBJECT_SHADOW_CATCHER;
    return true;
}

Bounds object_bounds(const CompiledScene *compiled, size_t object)
{
    const Shape *shape = &compiled->shapes.items[compiled->shape_of_object.items[object]];
    const ObjectData *data = &compiled->objects.items[object];
    if (!shape->instanced || bounds_are_empty(shape->bounds)) {
        return shape->bounds;
    }
    if (data->motion_steps) {
        return motion_bounds(compiled->motion_keys.items + data->motion, data->motion_steps,
                             shape->bounds);
    }
    const Transform to_world = load_transform(&data->to_world);
    return transform_bounds(&to_world, shape->bounds);
}
