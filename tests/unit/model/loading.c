#include "model/loading.h"

#include "base/file.h"

#include <string.h>

const char *gltf_file(const char *members, const void *data, size_t size)
{
    static const float triangle[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    ByteArray bytes = {0};
    assert_true(ARRAY_APPEND(&bytes, triangle, sizeof triangle, NULL) &&
                ARRAY_APPEND(&bytes, data, size, NULL) &&
                file_write(scratch_path("The data.bin"), bytes.items, bytes.count, NULL));
    char *text = string_format(
        NULL,
        "{'asset':{'version':'2.0'},'buffers':[{'uri':'the%%20DATA.bin','byteLength':%zu},{}],"
        "'bufferViews':[{'buffer':0,'byteLength':36},{'buffer':0,'byteOffset':36,'byteLength':%zu},"
        "{'buffer':0,'byteOffset':36,'byteLength':%zu,'byteStride':8}],\n%s}",
        bytes.count, size, size, members);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    const char *path = scratch_file("model.GLTF", text);
    memory_free(text);
    ARRAY_FREE(&bytes);
    return path;
}

static const cleave_load_options strict = {.size = sizeof strict, .strict = true};

Scene *load_model(const char *path)
{
    const int64_t before = memory_live_blocks();
    for (int64_t successes = 0;; successes++) {
        Error error;
        memory_fail_after(successes);
        Scene *scene = cleave_scene_load(path, &strict, &error);
        const bool had_enough = memory_failure_pending();
        memory_fail_after(-1);
        if (had_enough) {
            assert_ok(scene, &error);
            return scene;
        }
        assert_null(scene);
        assert_int_equal(error.status, CLEAVE_ERROR_MEMORY);
        assert_int_equal(memory_live_blocks(), before);
    }
}

void assert_model_refused(const char *path, const char *reason)
{
    const int64_t before = memory_live_blocks();
    Error error;
    assert_null(cleave_scene_load(path, &strict, &error));
    assert_contains(error.message, path);
    assert_contains(error.message, reason);
    assert_int_equal(memory_live_blocks(), before);
}

void assert_vector(Vec3 actual, float x, float y, float z)
{
    if (!(vec3_length(vec3_subtract(actual, (Vec3){x, y, z})) < 1e-4f)) {
        fail_msg("(%g %g %g) is not (%g %g %g)", actual.x, actual.y, actual.z, x, y, z);
    }
}

Vec3 corner_of(const Scene *scene, size_t object, size_t corner)
{
    const Object *placed = &scene->objects.items[object];
    const Geometry *mesh = &scene->geometries.items[placed->geometry];
    const Vec3 local = ((const Vec3 *)mesh->positions.items)[mesh->corners.items[corner]];
    const Vec3 world = transform_point(&placed->tfm, local);
    return (Vec3){world.x, world.z, -world.y};
}
