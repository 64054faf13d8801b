/* Builds a tree for each emissive shader of a shared mesh, and places it in the objects. */
#include "compile/light/instances.h"

#include "compile/light/tree.h"
#include "compile/light/triangles.h"
#include "compile/motion.h"
#include "compiled/stored.h"

/* In a table that is being made: no part has looked at the triangle yet. */
#define UNCLAIMED (NONE - 1)

/* Makes the part of the unclaimed triangles that have the shader of number `first`. */
static bool build_part(CompiledScene *out, const Shape *shape, uint first, SharedLights *shared,
                       Error *error)
{
    const Primitive *primitives = out->primitives.items + shape->first_primitive;
    uint(*table)[2] = (uint(*)[2])(out->light_of_primitive.items + shared->table);
    Emitters triangles = {0};
    bool ok = true;
    for (uint i = first; ok && i < shape->primitive_count; i++) {
        if (!((primitives[i].material ^ primitives[first].material) & MATERIAL_SHADER)) {
            Emitter emitter = triangle_emitter(out, shape, NULL, shape->first_primitive + i);
            emitter.link = LINK_LIGHT | i;
            table[i][0] = NONE;
            ok = !(emitter.lobe > 0 && isfinite(emitter.lobe)) ||
                 ARRAY_PUSH(&triangles, emitter, error);
        }
    }
    if (ok && triangles.count) {
        SharedPart part = {.primitive = shape->first_primitive + first};
        ok = append_light_subtree(out, &triangles, &part.cluster, error);
        for (size_t i = 0; ok && i < triangles.count; i++) {
            uint *entry = table[triangles.items[i].link & LINK_INDEX];
            entry[0] = (uint)shared->parts.count;
            entry[1] = triangles.items[i].trail;
        }
        ok = ok && ARRAY_PUSH(&shared->parts, part, error);
    }
    ARRAY_FREE(&triangles);
    return ok;
}

static bool build_shared(const Compiler *compiler, uint object, SharedLights *shared, Error *error)
{
    CompiledScene *out = compiler->out;
    const Shape *shape = &out->shapes.items[out->shape_of_object.items[object]];
    shared->is_built = true;
    shared->table = (uint)out->light_of_primitive.count;
    bool ok = true;
    for (uint i = 0; ok && i < shape->primitive_count; i++) {
        const LightData light = triangle_light(compiler, object, shape->first_primitive + i);
        const bool shines =
            (light.flags & (LIGHT_FRONT | LIGHT_BACK)) && light_brightness(&light) > 0;
        const uint entry[] = {shines ? UNCLAIMED : NONE, 0};
        ok = ARRAY_APPEND(&out->light_of_primitive, entry, 2, error);
    }
    for (uint i = 0; ok && i < shape->primitive_count; i++) {
        if (out->light_of_primitive.items[shared->table + 2 * i] == UNCLAIMED) {
            ok = build_part(out, shape, i, shared, error);
        }
    }
    return ok;
}

/* A cluster as an object places it. Under uneven scale this is only roughly so. */
static Emitter place_cluster(const CompiledScene *out, const ObjectData *object, Emitter cluster)
{
    const Transform to_world = load_transform(&object->to_world);
    const Bounds own = bounds_widen((Bounds){cluster.center, cluster.center}, cluster.radius);
    Vec3 across = {0}; /* The axis, by how much an area that faces along it grows. */
    float stretch = 0;
    float growth = 0;
    for (int i = 0; i < 3; i++) {
        const Vec3 face = vec3_cross(transform_column(&to_world, (i + 1) % 3),
                                     transform_column(&to_world, (i + 2) % 3));
        across = vec3_add(across, vec3_scale(face, vec3_component(cluster.axis, i)));
        growth += vec3_length(face) / 3;
        stretch = fmaxf(stretch, vec3_length(transform_column(&to_world, i)));
    }
    cluster.center = transform_point(&to_world, cluster.center);
    cluster.axis =
        vec3_scale(vec3_normalize(across), object->flags & OBJECT_MIRRORED ? -1.0f : 1.0f);
    cluster.radius *= stretch;
    cluster.spread *= stretch;
    cluster.thickness *= stretch;
    cluster.omni = fmaxf(cluster.omni * growth, 1e-20f); /* Every part must be a sampled light. */
    cluster.lobe *= vec3_length(across);
    cluster.link = 0;
    if (object->motion_steps) {
        emitter_sweep(&cluster, motion_bounds(out->motion_keys.items + object->motion,
                                              object->motion_steps, own));
    }
    return cluster;
}

bool add_light_instance(Compiler *compiler, uint object, SharedLights *shared, Emitters *emitters,
                        Error *error)
{
    CompiledScene *out = compiler->out;
    if (!shared->is_built && !build_shared(compiler, object, shared, error)) {
        return false;
    }
    out->needs.features |= FEATURE_MESH_LIGHTS | FEATURE_MANY_LIGHTS | FEATURE_LIGHT_INSTANCES;
    out->objects.items[object].lights = LIGHTS_INSTANCED | (uint)out->light_of_primitive.count;
    const uint words[] = {(uint)out->lights.count, shared->table};
    bool ok = ARRAY_APPEND(&out->light_of_primitive, words, 2, error);
    for (size_t i = 0; ok && i < shared->parts.count; i++) {
        const SharedPart *part = &shared->parts.items[i];
        const Emitter emitter = place_cluster(out, &out->objects.items[object], part->cluster);
        LightData light = triangle_light(compiler, object, part->primitive);
        light.flags |= LIGHT_INSTANCE;
        light.primitive = part->cluster.link;
        light.position = store_vector(emitter.center);
        light.size[0] = emitter.radius;
        ok = light_append(compiler, emitters, &light, emitter, error);
    }
    return ok;
}
