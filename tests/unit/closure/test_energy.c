/* White furnaces, and sampling against evaluation. */
#include "closure/rig.h"
#include "kernel/closure/pass_values.h"
#include "support/test.h"

#include <stdio.h>

static const float cosines[] = {1.0f, 0.7f, 0.35f, 0.12f};

static void check_white(const char *material, float tolerance)
{
    const float roughness[] = {0, 0.005f, 0.1f, 0.4f, 0.7f, 1};
    for (size_t r = 0; r < 6; r++) {
        char text[200];
        (void)snprintf(text, sizeof text, "%s roughness=%g", material, roughness[r]);
        for (size_t c = 0; c < 4; c++) {
            Rig rig;
            rig_build(&rig, text, cosines[c]);
            const float albedo = rig_albedo(&rig).y;
            if (!(fabs(albedo - 1) <= tolerance)) {
                fail_msg("%s at cosine %g returns %g", text, cosines[c], albedo);
            }
        }
    }
}

/* The tolerances are what the coarse tables' interpolation allows. */
TEST(white_materials_vanish_in_a_furnace)
{
    check_white("diffuse", 0.002f);
    check_white("translucent", 0.002f);
    check_white("glossy", 0.004f);
    check_white("metallic base_color=1 edge_tint=1", 0.004f);
    check_white("glass", 0.01f);
    check_white("glass ior=1", 0.01f);
    check_white("principled base_color=1", 0.02f);
    check_white("principled base_color=1 coat_weight=1 sheen_weight=1 metallic=0.3", 0.03f);
    check_white("principled base_color=1 transmission_weight=1 thin_wall=1", 0.01f);
    check_white("principled_hair parametrization=ABSORPTION", 0.002f);
}

TEST(single_scattering_loses_a_known_amount)
{
    Rig rig;
    rig_build(&rig, "glossy distribution=GGX roughness=1", 1);
    assert_near(rig_albedo(&rig).x, 1 - log(2.0), 1e-3);
}

TEST(smooth_glass_follows_fresnel_and_snell)
{
    Rig rig;
    rig_build(&rig, "glass ior=1.5", 0.5f);
    const BsdfSample through = rig_sample(&rig, vec3(0.5f, 0.5f, 0.5f));
    assert_int_equal(through.ray_flags, RAY_TRANSMIT | RAY_GLOSSY | RAY_SINGULAR);
    assert_near(length(cross(through.direction, rig.point.normal)), sqrt(0.75) / 1.5, 1e-5);
    assert_near(through.bsdf.pdf, 1 - 0.089187, 1e-5);
    assert_near(through.eta, 1.5, 0);
    const BsdfSample back = rig_sample(&rig, vec3(0.5f, 0.5f, 0.95f));
    assert_int_equal(back.ray_flags, RAY_REFLECT | RAY_GLOSSY | RAY_SINGULAR);
    assert_near(back.bsdf.glossy.x / back.bsdf.pdf, 1, 1e-5);

    rig_build(&rig, "glass inside", 0.5f);
    assert_true(rig_sample(&rig, splat3(0)).ray_flags & RAY_REFLECT);
    rig_build(&rig, "refraction inside", 0.5f);
    assert_near(rig_albedo(&rig).x, 0, 0);
}

/* Huang's model has no density to test, so its two halves are held against each other. They treat
 * the longest paths differently, and absorption hides those. */
TEST(huang_hair_samples_what_it_evaluates)
{
    enum { COUNT = 40000 };
    const char *const materials[] = {
        "principled_hair model=HUANG color=0.2 aspect_ratio=1 roughness=0.3 offset=0",
        "principled_hair model=HUANG color=0.2 aspect_ratio=0.6 roughness=0.3 offset=0"};
    for (size_t k = 0; k < 2; k++) {
        Rig rig;
        rig_start(&rig, 0.9f);
        rig.point.kind = PRIMITIVE_CURVE;
        rig_add(&rig, materials[k]);
        float4 evaluated = vec4(0, 0, 0, 0);
        float4 sampled = vec4(0, 0, 0, 0);
        for (uint i = 0; i < COUNT; i++) {
            const float3 d = lattice_direction(i, COUNT);
            evaluated +=
                vec4(d.x, d.y, d.z, 1) * (rig_evaluate(&rig, d).value.x * 4 * PI_F / COUNT);
            const BsdfSample s = rig_sample(&rig, lattice_point(i, COUNT));
            sampled +=
                vec4(s.direction.x, s.direction.y, s.direction.z, 1) * (s.bsdf.value.x / COUNT);
        }
        assert_true(sampled.w > 0.5f);
        for (int axis = 0; axis < 4; axis++) {
            assert_near(evaluated[axis], sampled[axis], 0.04);
        }
    }
}

TEST(the_passes_albedo_is_near_the_true_one)
{
    const char *const materials[] = {"principled base_color=0.8,0.3,0.1 coat_weight=1",
                                     "principled base_color=0.8,0.3,0.1 metallic=1 roughness=0.8",
                                     "glass color=0.8,0.3,0.1 roughness=0.5",
                                     "sheen roughness=0.8 + translucent color=0.4"};
    for (size_t i = 0; i < 4; i++) {
        Rig rig;
        rig_build(&rig, materials[i], 0.7f);
        const PassAlbedo albedo = rig_pass_albedo(&rig);
        const float3 truth = rig_albedo(&rig);
        assert_near(max3(fabs(albedo.diffuse + albedo.glossy + albedo.transmission - truth)), 0,
                    0.01);
        assert_near(closures_sample_weight(&rig.closures), average3(truth), 0.01);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(white_materials_vanish_in_a_furnace),
        cmocka_unit_test(single_scattering_loses_a_known_amount),
        cmocka_unit_test(smooth_glass_follows_fresnel_and_snell),
        cmocka_unit_test(huang_hair_samples_what_it_evaluates),
        cmocka_unit_test(the_passes_albedo_is_near_the_true_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
