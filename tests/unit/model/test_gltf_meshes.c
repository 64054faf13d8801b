#include "model/loading.h"

#include "base/file.h"

#include <meshoptimizer.h>

static void check_corner(const char *path, size_t object, size_t corner, float x, float y, float z)
{
    Scene *scene = load_model(path);
    assert_vector(corner_of(scene, object, corner), x, y, z);
    scene_destroy(scene);
}

TEST(nodes_place_meshes_with_z_up)
{
    Scene *scene = load_model(gltf_file(
        TRIANGLE
        "'scene':1,'scenes':[{'nodes':[3]},{'nodes':[2]}],'nodes':["
        "{'mesh':0,'translation':[1,0,0],'rotation':[0,0,0.7071068,0.7071068],'scale':[2,1,1]},"
        "{'mesh':0,'extensions':{'KHR_node_visibility':{'visible':false}}},"
        "{'mesh':0,'children':[0,1],'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,0,0,5,1]},{'mesh':0}]",
        NO_VALUES));
    assert_int_equal(scene->objects.count, 2);
    assert_int_equal(scene->geometries.count, 1);
    assert_vector(corner_of(scene, 0, 1), 1, 2, 5);
    assert_vector(scene_bounds(scene).high, 1, -5, 2);
    assert_null(scene->animator);
    scene_destroy(scene);
}

static void check_corners(const char *path, const uint32_t *expected, size_t size)
{
    Scene *scene = load_model(path);
    assert_int_equal(scene->geometries.items[0].corners.count * sizeof *expected, size);
    assert_memory_equal(scene->geometries.items[0].corners.items, expected, size);
    scene_destroy(scene);
}

#define INDEXED(type, count, mode) \
    ACCESSORS(DATA(0, type, count, SCALAR)) MESH("", ",'indices':1,'mode':" #mode) ONE_NODE

TEST(strips_and_fans_keep_their_winding)
{
    check_corners(gltf_file(INDEXED(5125, 3, 4), VALUES(uint32_t, 2, 0, 1)),
                  VALUES(uint32_t, 2, 0, 1));
    check_corners(gltf_file(INDEXED(5121, 4, 5), VALUES(uint8_t, 0, 1, 2, 0)),
                  VALUES(uint32_t, 0, 1, 2, 1, 0, 2));
    check_corners(gltf_file(INDEXED(5123, 4, 6), VALUES(uint16_t, 0, 1, 2, 1)),
                  VALUES(uint32_t, 1, 2, 0, 2, 1, 0));
    check_corner(gltf_file(INDEXED(5121, 3, 4), VALUES(uint8_t, 1, 2, 2)), 0, 1, 0, 1, 0);
}

#define POSITIONS(members) \
    "'accessors':[{'count':3,'type':'VEC3'," members "}]," MESH("", "") ONE_NODE

TEST(accessors_are_quantised_strided_or_sparse)
{
    check_corner(gltf_file(POSITIONS("'bufferView':2,'componentType':5122"),
                           VALUES(int16_t, 0, 0, 0, 9, -3, 4, 5, 9, 1, 1, 1)),
                 0, 1, -3, 4, 5);
    check_corner(gltf_file(POSITIONS("'bufferView':1,'componentType':5120,'normalized':true"),
                           VALUES(int8_t, -128, 127, 0, 1, 2, 3, 4, 5, 6)),
                 0, 0, -1, 1, 0);
    const char *sparse = gltf_file(
        POSITIONS(
            "'componentType':5121,'sparse':{'count':1,'values':{'bufferView':1,'byteOffset':1},"
            "'indices':{'bufferView':1,'componentType':5121}}"),
        VALUES(uint8_t, 2, 7, 8, 9));
    check_corner(sparse, 0, 2, 7, 8, 9);
    check_corner(sparse, 0, 1, 0, 0, 0);
}

TEST(attributes_follow_our_conventions)
{
    Scene *scene = load_model(
        gltf_file(ACCESSORS(DATA(0, 5126, 3, VEC2) DATA(0, 5126, 3, VEC3) DATA(0, 5126, 3, VEC4))
                      MESH(",'TEXCOORD_1':1,'COLOR_0':2,'NORMAL':2,'TANGENT':3", "") ONE_NODE,
                  VALUES(float, 0, 0.25f, 0, -1, 1, 0, 0, 1, 1, 0, 0, 1)));
    const Geometry *mesh = &scene->geometries.items[0];
    assert_true(mesh->smooth);
    assert_near(attribute_find(&mesh->attributes, "UV1")->values.items[1], 0.75, 0);
    assert_near(attribute_find(&mesh->attributes, "Col")->values.items[3], 1, 0);
    assert_near(attribute_find(&mesh->attributes, "N")->values.items[1], 1, 0);
    assert_near(attribute_find(&mesh->attributes, "UV.tangent")->values.items[3], -1, 0);
    scene_destroy(scene);
}

TEST(instances_lie_within_their_node)
{
    check_corner(
        gltf_file(
            ACCESSORS(DATA(0, 5126, 2, VEC3)) MESH(
                "",
                "") "'nodes':[{'mesh':0,'scale':[2,2,2],'extensions':{'EXT_mesh_gpu_instancing':"
                    "{'attributes':{'TRANSLATION':1,'SCALE':1}}}}]",
            VALUES(float, 1, 1, 1, 3, 4, 5)),
        1, 1, 12, 8, 10);
}

#define ASSET "{\"asset\":{\"version\":\"2.0\"},"
#define BYTE_TRIANGLE                                                                          \
    "\"accessors\":[{\"bufferView\":0,\"componentType\":5121,\"count\":3,\"type\":\"VEC3\"}]," \
    "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],\"nodes\":[{\"mesh\":0}]}"
#define NINE_BYTES "\"bufferViews\":[{\"buffer\":0,\"byteLength\":9}],"

TEST(data_is_embedded_as_text_or_as_a_chunk)
{
    check_corner(
        scratch_file(
            "text.gltf",
            "\xef\xbb\xbf" ASSET "\r\n\"buffers\":[{\"uri\":"
            "\"data:application/octet-stream;base64,AQIDBAUGBwgJ\"}]," NINE_BYTES BYTE_TRIANGLE),
        0, 2, 7, 8, 9);
    struct {
        char magic[4];
        uint32_t version, size, text_size;
        char text_tag[4], text[400];
        uint32_t data_size;
        char data_tag[4], data[12];
    } glb = {"glTF", 2,      sizeof glb,
             400,    "JSON", ASSET "\"buffers\":[{}]," NINE_BYTES BYTE_TRIANGLE,
             12,     "BIN",  {1, 2, 3, 4, 5, 6, 7, 8, 9}};
    const char *path = scratch_path("chunks.glb");
    assert_true(file_write(path, &glb, sizeof glb, NULL));
    check_corner(path, 0, 1, 4, 5, 6);
    assert_true(file_write(path, &glb, sizeof glb - 1, NULL));
    assert_model_refused(path, "cut off");
}

TEST(meshopt_data_is_decoded)
{
    const uint8_t positions[3][4] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
    uint8_t packed[256];
    const size_t size = meshopt_encodeVertexBuffer(packed, sizeof packed, positions, 3, 4);
    assert_true(file_write(scratch_path("packed.bin"), packed, size, NULL));
    for (size_t missing = 0; missing < 2; missing++) {
        char *text = string_format(
            NULL,
            ASSET "\"buffers\":[{\"uri\":\"packed.bin\"},{}],\"bufferViews\":[{\"buffer\":1,"
                  "\"byteStride\":4,\"extensions\":{\"EXT_meshopt_compression\":{\"buffer\":0,"
                  "\"byteLength\":%zu,\"byteStride\":4,\"count\":3}}}]," BYTE_TRIANGLE,
            size - missing);
        const char *path = scratch_file("packed.gltf", text);
        memory_free(text);
        if (missing) {
            assert_model_refused(path, "the data is damaged");
        } else {
            check_corner(path, 0, 2, 7, 8, 9);
        }
    }
}

/* From Draco's encoder: (0 0 0), (2 0 0), (0 3 0), with the colour (51 0 255) in bytes. */
#define DRACO(length)                                                                          \
    "'buffers':[{'uri':'data:;base64,"                                                         \
    "RFJBQ08CAgEBAAAAAwEBAQAAAQf/AREBAQAC/wAAAAAAAQAJAwAAAAECAgMAAQEAAABAAAAAAAAAAAAAAAAAAABA" \
    "QAAAAAAAAAAAAAAAAAAAAAABAQEACAOtKhNVFQOvWoFmQAAAAAAAAP8AAAA="                             \
    "'}],'bufferViews':[{'buffer':0,'byteLength':" #length "}],'accessors':["                  \
    "{'componentType':5126,'count':3,'type':'VEC3'},{'componentType':5125,'count':3,'type':'"  \
    "SCALAR'},"                                                                                \
    "{'componentType':5121,'normalized':true,'count':3,'type':'VEC3'}]," MESH(                 \
        ",'COLOR_0':2", ",'indices':1,'extensions':{'KHR_draco_mesh_compression':"             \
                        "{'bufferView':0,'attributes':{'POSITION':0,'COLOR_0':1}}}") ONE_NODE

TEST(draco_data_is_decoded)
{
    if (!HAS_BRIDGES) {
        skip();
    }
    Scene *scene = load_model(gltf_file(DRACO(110), NO_VALUES));
    assert_vector(scene_bounds(scene).high, 2, 0, 3);
    const float *color =
        attribute_find(&scene->geometries.items[0].attributes, "Col")->values.items;
    assert_vector((Vec3){color[0], color[1], color[2]}, 0.2f, 0, 1);
    scene_destroy(scene);
    assert_model_refused(gltf_file(DRACO(40), NO_VALUES), "the data is damaged");
}

#define TETRAHEDRON(material)                                                          \
    "'accessors':[{'bufferView':1,'componentType':5121,'count':4,'type':'VEC3'}" DATA( \
        12, 5121, 12, SCALAR) "],'materials':[{" material                              \
                              "}]," MESH("", ",'indices':1,'material':0") ONE_NODE

static bool casts_shadows(const char *members, bool faces_inwards)
{
    uint8_t data[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
    data[2] = faces_inwards ? 9 : 0; /* Moves a vertex through the opposite face. */
    Scene *scene = load_model(gltf_file(members, data, sizeof data));
    const bool casts = scene->objects.items[0].visibility == UINT32_MAX;
    scene_destroy(scene);
    return casts;
}

TEST(only_an_inward_shell_lets_light_in)
{
    assert_true(casts_shadows(TETRAHEDRON(""), false));
    assert_false(casts_shadows(TETRAHEDRON(""), true));
    assert_true(casts_shadows(TETRAHEDRON("'doubleSided':true"), true));
}

TEST(faults_are_named_with_their_place)
{
    static const char *const cases[][2] = {
        {"'nodes':[{'mesh':0]", "model.GLTF:2: bad JSON"},
        {"'extensionsRequired':['X_y']", "the required extension X_y is not supported"},
        {"'extensionsUsed':['X_y']", "the extension X_y is not supported, and is ignored"},
        {"'asset':{'version':'1.0'}", "asset.version: \"1.0\" is not supported"},
        {"'nodes':[]", "there is nothing to draw"},
        {TRIANGLE "'nodes':[{},{'mesh':1}]",
         "nodes[1].mesh: 1 is not the index of one of the 1 meshes"},
        {TRIANGLE "'nodes':[{'mesh':'0'}]", "nodes[0].mesh: it must be a number"},
        {"'nodes':[{'scale':[1,1]}]", "nodes[0].scale: it must hold 3 numbers"},
        {"'nodes':[{'children':[1]},{'children':[0]}]", "a node is its own ancestor"},
        {"'nodes':[{'children':[1,1]},{}]", "node 1 has a parent already"},
        {"'nodes':[{'children':[1],'scale':[1e30,1,1]},{'scale':[1e30,1,1]}]",
         "nodes[1]: its transform is not finite"},
        {INDEXED(5125, 3, 4), "accessors[1]: index 3 (entry 1) is out of range"},
        {INDEXED(5125, 30, 4), "its 30 elements end at byte 120, but the view has only 36"},
        {INDEXED(5124, 3, 4), "5124 is not a type of component"},
        {INDEXED(5125, -1, 4), "count: -1 is not a whole number"},
        {INDEXED(5125, 2, 4), "2 vertices do not make whole triangles"},
        {INDEXED(5125, 3, 1), "points and lines have no area"},
        {POSITIONS("'bufferView':1,'componentType':5126"), "attributes.POSITION: "},
        {POSITIONS("'bufferView':2,'componentType':5126"), "8 does not suit elements of 12 bytes"},
        {POSITIONS("'componentType':5126,'count':1e9"), "pass the limit of 1 GiB"},
        {ACCESSORS(DATA(0, 5121, 2, VEC3)) MESH(",'NORMAL':1", "") ONE_NODE,
         "NORMAL: it has 2 elements, but 3 are needed"},
        {TRIANGLE ONE_NODE ",'buffers':[{'uri':'absent.bin'}]", "absent.bin: cannot read"},
        {TRIANGLE ONE_NODE ",'buffers':[{'uri':'data:;base64,AAAA'}]",
         "it ends at byte 36, but buffer 0 has only 3"},
    };
    const uint32_t not_a_number = 0x7fc00000, data[9] = {0, 3, not_a_number};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_model_refused(gltf_file(cases[i][0], data, sizeof data), cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_place_meshes_with_z_up),
        cmocka_unit_test(strips_and_fans_keep_their_winding),
        cmocka_unit_test(accessors_are_quantised_strided_or_sparse),
        cmocka_unit_test(attributes_follow_our_conventions),
        cmocka_unit_test(instances_lie_within_their_node),
        cmocka_unit_test(data_is_embedded_as_text_or_as_a_chunk),
        cmocka_unit_test(meshopt_data_is_decoded),
        cmocka_unit_test(draco_data_is_decoded),
        cmocka_unit_test(only_an_inward_shell_lets_light_in),
        cmocka_unit_test(faults_are_named_with_their_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
