/* Which lobes the builders make, and that no input breaks them. */
#include "base/memory.h"
#include "closure/rig.h"
#include "kernel/closure/pass_values.h"
#include "support/test.h"

#include <stdio.h>
#include <string.h>

#define EVERYTHING                                                                             \
    "principled alpha=0.75 sheen_weight=1 coat_weight=1 metallic=0.5 transmission_weight=0.5 " \
    "subsurface_weight=0.5 diffuse_roughness=1 emission_strength=2 thin_wall=1"

TEST(the_most_lobes_are_as_stated_and_capacity_is_kept)
{
    Rig rig;
    rig_build(&rig, EVERYTHING, 0.5f);
    assert_int_equal(rig.closures.count, PRINCIPLED_LOBES);
    const float emission = rig.closures.emission.x;
    assert_true(emission > 0.5f && emission < 1.4f);
    for (uint capacity = 0; capacity < PRINCIPLED_LOBES; capacity++) {
        rig_start(&rig, 0.5f);
        rig.point.ray_flags |= RAY_EMISSION;
        rig.closures.capacity = capacity;
        rig_add(&rig, EVERYTHING " + glass + toon + hair + principled_hair + sheen + ray_portal");
        assert_int_equal(rig.closures.count, capacity);
        assert_near(rig.closures.emission.x, emission, 0);
        assert_near(rig.closures.transparency.x, 0.25, 0);
    }
}

TEST(equal_diffuse_lobes_are_joined)
{
    Rig rig;
    rig_build(&rig, "diffuse color=0.25 + translucent + diffuse color=0.5 + diffuse normal=0,1,1",
              1);
    assert_int_equal(rig.closures.count, 3);
    assert_near(rig.lobes[0].weight.x, 0.75, 0);
    assert_near(closures_sample_weight(&rig.closures), 2.75, 1e-6);
}

static PassAlbedo albedo_after(const char *material, uint ray_flags, bool reflective,
                               bool refractive)
{
    Rig rig;
    rig_start(&rig, 1);
    rig.point.ray_flags = ray_flags;
    rig.params.integrator.caustics_reflective = reflective;
    rig.params.integrator.caustics_refractive = refractive;
    rig_add(&rig, material);
    return rig_pass_albedo(&rig);
}

TEST(caustics_switches_act_after_a_diffuse_bounce)
{
    assert_near(albedo_after("glass", RAY_GLOSSY, false, false).glossy.x, 0.04, 1e-4);
    assert_near(albedo_after("glass", RAY_DIFFUSE, false, true).glossy.x, 0, 0);
    assert_near(albedo_after("glass", RAY_DIFFUSE, false, true).transmission.x, 0.96, 1e-4);
    assert_near(albedo_after("glass", RAY_DIFFUSE, true, false).glossy.x, 0.04, 1e-4);
    assert_near(albedo_after("glass", RAY_DIFFUSE, true, false).transmission.x, 0, 0);
    assert_near(albedo_after("glossy + metallic", RAY_DIFFUSE, false, true).glossy.x, 0, 0);
    /* With no specular layer, nothing dims the base. */
    assert_near(albedo_after("principled", RAY_DIFFUSE, false, true).diffuse.x, 0.8, 1e-6);
}

TEST(blurring_makes_a_mirror_rough)
{
    Rig rig;
    rig_build(&rig, "glossy", 1);
    assert_false(closures_can_evaluate(&rig.closures));
    assert_false(closures_transmit(&rig.closures));
    closures_filter_glossy(&rig.scene, &rig.closures, 0.25f);
    assert_true(closures_can_evaluate(&rig.closures));
    assert_near(rig_evaluate(&rig, vec3(0, 0, 1)).value.x, 1 / (4 * M_PI * 0.0625), 1e-4);
    assert_near(closures_roughness(&rig.scene, &rig.point, &rig.closures), 0.5, 1e-6);
}

TEST(a_bent_mirror_reflects_just_above_the_surface)
{
    const char *const mirrors[] = {"glossy normal=1,0,0.1", "glossy normal=0.5,1,0.3",
                                   "glossy normal=-1,0.2,0.4"};
    for (size_t i = 0; i < 3; i++) {
        Rig rig;
        rig_build(&rig, mirrors[i], 0.6f);
        const float3 direction = reflect(rig.point.wo, LOAD3(rig.lobes[0].normal));
        assert_near(dot(direction, rig.point.geometric_normal), 0.01, 1e-5);
        rig_start(&rig, 0.6f);
        rig.shader.flags = 0;
        rig_add(&rig, mirrors[i]);
        assert_near(rig_albedo(&rig).x, 0, 0);
    }
}

TEST(the_terminator_offset_darkens_sooner)
{
    Rig rig;
    rig_build(&rig, "diffuse", 1);
    rig.object.terminator_frequency = 2;
    assert_near(rig_evaluate(&rig, vec3(0.5f, 0, sqrt(0.75f))).value.x, 0.5 / M_PI, 1e-5);
    assert_near(rig_evaluate(&rig, vec3(0.8f, 0, 0.6f)).value.x, 0, 0);
}

TEST(transport_lobes_are_handed_to_the_integrator)
{
    Rig rig;
    rig_build(&rig, "ray_portal color=0.25 position=1,2,3 + diffuse color=0.75", 1);
    const BsdfSample sample = rig_sample(&rig, splat3(0.1f));
    assert_true(sample.transport);
    assert_near(sample.bsdf.value.x / sample.bsdf.pdf, 1, 1e-6);
    assert_near(rig.lobes[sample.lobe].as.portal.direction.z, -1, 0);
    assert_near(rig_evaluate(&rig, vec3(0, 0, 1)).pdf, 0.75 / M_PI, 1e-6);

    rig_build(&rig, "principled ior=1 subsurface_weight=1 subsurface_radius=0.5,0,0.1", 1);
    assert_int_equal(lobe_type(rig.lobes[0].kind), LOBE_SUBSURFACE);
    assert_near(rig.lobes[0].weight.y, 0, 0);
    assert_near(rig_evaluate(&rig, vec3(0, 0, 1)).value.y, 0.8 / M_PI, 1e-6);
}

TEST(a_clear_thin_wall_lets_shadow_rays_through)
{
    Rig rig;
    rig_start(&rig, 1);
    rig.point.ray_flags = RAY_SHADOW;
    rig.closures.capacity = 0;
    rig_add(&rig, "principled transmission_weight=1 thin_wall=1 roughness=0 base_color=1");
    assert_near(rig.closures.transparency.x, 0.96 / 1.04, 1e-5);
}

static void assert_sane(BsdfValue bsdf, const char *material)
{
    if (!is_finite(sum3(bsdf.value) + bsdf.pdf) || min3(bsdf.value) < 0 || bsdf.pdf < 0) {
        fail_msg("%s gives %g with a pdf of %g", material, sum3(bsdf.value), bsdf.pdf);
    }
}

#define ANY(array) (array)[(size_t)(random_next(seed) * 0x1p20f) % COUNT_OF(array)]

static void random_material(char *text, size_t size, uint64_t *seed)
{
    const char *const nodes[] = {"diffuse",
                                 "glossy",
                                 "glass",
                                 "refraction",
                                 "metallic",
                                 "sheen",
                                 "toon",
                                 "hair",
                                 "principled",
                                 "principled",
                                 "principled_hair",
                                 "principled_hair model=HUANG"};
    const char *const words[] = {"",
                                 "inside",
                                 "d=BECKMANN",
                                 "d=ASHIKHMIN_SHIRLEY",
                                 "c=GLOSSY",
                                 "f=PHYSICAL_CONDUCTOR",
                                 "c=Transmission",
                                 "p=MELANIN",
                                 "normal=-1,0,0",
                                 "tangent=0,0,1"};
    const char *const names[] = {"color",
                                 "base_color",
                                 "roughness",
                                 "ior",
                                 "anisotropy",
                                 "anisotropic",
                                 "metallic",
                                 "thin_wall",
                                 "transmission_weight",
                                 "thin_film_thickness",
                                 "thin_film_ior",
                                 "coat_weight",
                                 "coat_ior",
                                 "coat_tint",
                                 "sheen_weight",
                                 "sheen_roughness",
                                 "specular_ior_level",
                                 "specular_tint",
                                 "subsurface_weight",
                                 "diffuse_roughness",
                                 "size",
                                 "smooth",
                                 "extinction",
                                 "aspect_ratio",
                                 "melanin",
                                 "offset",
                                 "roughnessu"};
    const float values[] = {-1, 0, 1e-6f, 0.004f, 0.5f, 1, 1.0001f, 3, 1000};
    (void)snprintf(text, size, "%s", ANY(nodes));
    (void)snprintf(text + strlen(text), size - strlen(text), " %s", ANY(words));
    for (int i = 0; i < 14; i++) {
        const char *name = ANY(names);
        (void)snprintf(text + strlen(text), size - strlen(text), " %s=%g", name, ANY(values));
    }
}

TEST(extreme_inputs_give_finite_values)
{
    const float cosines[] = {1, 0.5f, 1e-4f, 0};
    uint64_t seed = 5;
    for (int trial = 0; trial < 6000; trial++) {
        char material[500];
        random_material(material, sizeof material, &seed);
        Rig rig;
        rig_build(&rig, material, cosines[trial % 4]);
        assert_sane((BsdfValue){.pdf = closures_sample_weight(&rig.closures)}, material);
        const float3 edges[] = {rig.point.wo, -rig.point.wo, rig.point.normal,
                                reflect(rig.point.wo, rig.point.normal)};
        for (uint i = 0; i < 8; i++) {
            const float3 corner = vec3(i & 1, (i >> 1) & 1, i >> 2) * BELOW_ONE;
            assert_sane(rig_sample(&rig, corner).bsdf, material);
            assert_sane(rig_sample(&rig, lattice_point(i, 8)).bsdf, material);
            assert_sane(rig_evaluate(&rig, i < 4 ? edges[i] : lattice_direction(i - 4, 4)),
                        material);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_most_lobes_are_as_stated_and_capacity_is_kept),
        cmocka_unit_test(equal_diffuse_lobes_are_joined),
        cmocka_unit_test(caustics_switches_act_after_a_diffuse_bounce),
        cmocka_unit_test(blurring_makes_a_mirror_rough),
        cmocka_unit_test(a_bent_mirror_reflects_just_above_the_surface),
        cmocka_unit_test(the_terminator_offset_darkens_sooner),
        cmocka_unit_test(transport_lobes_are_handed_to_the_integrator),
        cmocka_unit_test(a_clear_thin_wall_lets_shadow_rays_through),
        cmocka_unit_test(extreme_inputs_give_finite_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
