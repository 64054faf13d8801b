#include "compile/tracer.h"

#include "compile/embree.h"

/* Robust mode is the watertight one. */
static RTCScene new_scene(RTCDevice device)
{
    RTCScene scene = rtcNewScene(device);
    rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST | EMBREE_FILTER_FLAG);
    rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_HIGH);
    return scene;
}

static void attach(RTCScene scene, RTCGeometry geometry, uint id)
{
    rtcCommitGeometry(geometry);
    rtcAttachGeometryByID(scene, geometry, id);
    rtcReleaseGeometry(geometry);
}

static RTCGeometry new_triangles(RTCDevice device, const CompiledScene *compiled,
                                 const Shape *shape)
{
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                               compiled->vertices.items, 0, sizeof(Vertex),
                               shape->first_vertex + shape->vertex_count);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                               compiled->primitives.items + shape->first_primitive, 0,
                               sizeof(Primitive), shape->primitive_count);
    return geometry;
}

/* What all the objects that use a shape share. */
typedef struct SharedShape {
    RTCScene scene; /* If it is instanced. */
    uint flags;
} SharedShape;

static SharedShape share_shape(RTCDevice device, const CompiledScene *compiled, const Shape *shape)
{
    SharedShape shared = {0};
    for (uint i = 0; i < shape->primitive_count; i++) {
        const uint shader =
            compiled->primitives.items[shape->first_primitive + i].material & MATERIAL_SHADER;
        shared.flags |= compiled_shader_item_flags(compiled, shader) &
                        (ITEM_SEE_THROUGH | ITEM_GLOWS_OR_PASSES);
    }
    if (shape->instanced) {
        shared.scene = new_scene(device);
        attach(shared.scene, new_triangles(device, compiled, shape), 0);
        rtcCommitScene(shared.scene);
    }
    return shared;
}

static void add_objects(RTCDevice device, const CompiledScene *compiled, const SharedShape *shared,
                        EmbreeScene *tracer)
{
    for (uint object = 0; object < compiled->objects.count; object++) {
        const uint shape = compiled->shape_of_object.items[object];
        const ObjectData *data = &compiled->objects.items[object];
        if (shape == NONE || !data->visibility) {
            continue;
        }
        tracer->objects[object] =
            (EmbreeObject){data->first_primitive, data->visibility | shared[shape].flags};
        if (shared[shape].scene) {
            RTCGeometry instance = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_INSTANCE);
            rtcSetGeometryInstancedScene(instance, shared[shape].scene);
            rtcSetGeometryTransform(instance, 0, RTC_FORMAT_FLOAT3X4_ROW_MAJOR, data->to_world.m);
            attach(tracer->root, instance, object);
        } else {
            attach(tracer->root, new_triangles(device, compiled, &compiled->shapes.items[shape]),
                   object);
        }
    }
}

/* Embree answers a call on a missing handle with an error, so one check at the end is enough. */
static bool build(RTCDevice device, const CompiledScene *compiled, EmbreeScene *tracer,
                  Error *error)
{
    SharedShape *shared = NEW(SharedShape, compiled->shapes.count, error);
    if (!shared) {
        return false;
    }
    for (size_t i = 0; i < compiled->shapes.count; i++) {
        shared[i] = share_shape(device, compiled, &compiled->shapes.items[i]);
    }
    tracer->root = new_scene(device);
    add_objects(device, compiled, shared, tracer);
    rtcCommitScene(tracer->root);
    for (size_t i = 0; i < compiled->shapes.count; i++) {
        if (shared[i].scene) {
            rtcReleaseScene(shared[i].scene);
        }
    }
    memory_free(shared);
    return embree_check(device, error);
}

EmbreeScene *tracer_create(const CompiledScene *compiled, int threads, Error *error)
{
    EmbreeScene *tracer = NEW(EmbreeScene, 1, error);
    if (!tracer) {
        return NULL;
    }
    tracer->objects = NEW(EmbreeObject, compiled->objects.count, error);
    RTCDevice device = tracer->objects ? embree_start(threads, error) : NULL;
    const bool ok = device && build(device, compiled, tracer, error);
    if (device) {
        rtcReleaseDevice(device); /* The scene keeps it alive. */
    }
    if (!ok) {
        tracer_destroy(tracer);
    }
    return ok ? tracer : NULL;
}

void tracer_destroy(EmbreeScene *tracer)
{
    if (tracer) {
        if (tracer->root) {
            rtcReleaseScene(tracer->root);
        }
        memory_free(tracer->objects);
        memory_free(tracer);
    }
}
