#include "model/loading.h"

#define CLIP(path, interpolation)                                                               \
    "{'channels':[{'sampler':0,'target':{'node':0,'path':'" path "'}}],'samplers':[{'input':1," \
    "'output':2,'interpolation':'" interpolation "'}]}"

/* The data starts with two times. */
#define ANIMATED(keys, type, clips)                               \
    ACCESSORS(DATA(0, 5126, 2, SCALAR) DATA(8, 5126, keys, type)) \
    MESH("", "") ONE_NODE ",'animations':[" clips "]"

static void check_at(const char *path, float seconds, float x, float y, float z)
{
    Scene *scene = load_model(path);
    Error error;
    assert_ok(cleave_scene_set_time(scene, 0, 1.25f, &error), &error);
    assert_ok(cleave_scene_set_time(scene, 0, seconds, &error), &error);
    assert_vector(corner_of(scene, 0, 1), x, y, z);
    scene_destroy(scene);
}

TEST(keys_are_held_stepped_and_blended)
{
    const float data[] = {1, 3, 0, 0, 2, 0, 0, 10};
    const char *path =
        gltf_file(ANIMATED(2, VEC3, CLIP("translation", "LINEAR")), data, sizeof data);
    check_at(path, 0, 1, 0, 2);
    check_at(path, 1.5f, 1, 0, 4);
    check_at(path, 9, 1, 0, 10);
    /* Of two clips for one property, the first plays. */
    check_at(
        gltf_file(ANIMATED(2, VEC3, CLIP("translation", "STEP") "," CLIP("translation", "LINEAR")),
                  data, sizeof data),
        2.9f, 1, 0, 2);
    assert_model_refused(
        gltf_file(ANIMATED(2, VEC3, CLIP("scale", "CUBICSPLINE")), data, sizeof data),
        "output: 2 values do not cover 2 times");
}

TEST(a_spline_follows_its_tangents)
{
    /* z = t^3, from t = 1 to 3. */
    check_at(gltf_file(ANIMATED(6, VEC3, CLIP("translation", "CUBICSPLINE")),
                       VALUES(float, 1, 3, 9, 9, 9, 0, 0, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 9, 9, 9)),
             1.5f, 1, 0, 3.375f);
}

TEST(a_rotation_takes_the_short_way_evenly)
{
    /* To 120 degrees about Z, with the quaternion's sign turned. */
    check_at(gltf_file(ANIMATED(2, VEC4, CLIP("rotation", "LINEAR")),
                       VALUES(float, 0, 4, 0, 0, 0, 1, 0, 0, -0.8660254f, -0.5f)),
             1, 0.8660254f, 0.5f, 0);
}

TEST(morph_targets_follow_their_weights)
{
    const char *path = gltf_file(
        ACCESSORS(DATA(0, 5126, 2, SCALAR) DATA(8, 5126, 2, SCALAR))
            MESH("", ",'targets':[{'POSITION':0}]") "'nodes':[{'mesh':0,'weights':[0.5]}],"
                                                    "'animations':[" CLIP("weights", "LINEAR") "]",
        VALUES(float, 0, 1, 0, 4));
    Scene *scene = load_model(path);
    assert_vector(corner_of(scene, 0, 1), 1.5f, 0, 0);
    scene_destroy(scene);
    check_at(path, 0.5f, 3, 0, 0);
}

#define SKINNED(joints)                                                                            \
    ACCESSORS(DATA(0, 5121, 3, VEC4) DATA(12, 5121, 3, VEC4) DATA(24, 5120, 2, MAT4))              \
    MESH(",'JOINTS_0':1,'WEIGHTS_0':2", "")                                                        \
    "'skins':[{'joints':" joints ",'inverseBindMatrices':3}],'nodes':[{'mesh':0,'skin':0,'scale':" \
    "[9,9,9]},{'translation':[0,0,4]},{'translation':[0,8,0]}]"

TEST(a_skin_blends_its_joints_and_ignores_its_node)
{
    const int8_t data[24 + 32] = {
        [4] = 0,  1,        [12] = 1, [16] = 3, 1,        [20] = 1,  [24] = 1, [29] = 1,
        [34] = 1, [39] = 1, [40] = 1, [45] = 1, [50] = 1, [52] = -4, [55] = 1};
    check_at(gltf_file(SKINNED("[1,2]"), data, sizeof data), 0, 0, 2, 3);
    assert_model_refused(gltf_file(SKINNED("[1]"), data, sizeof data), "joint 1 is out of range");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_are_held_stepped_and_blended),
        cmocka_unit_test(a_spline_follows_its_tangents),
        cmocka_unit_test(a_rotation_takes_the_short_way_evenly),
        cmocka_unit_test(morph_targets_follow_their_weights),
        cmocka_unit_test(a_skin_blends_its_joints_and_ignores_its_node),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
