/* Every sampler against its own density. */
#include "closure/rig.h"
#include "support/chi_square.h"
#include "support/test.h"

#include <string.h>

static bool sample_rig(void *context, const float random[4], float direction[3])
{
    const BsdfSample sample = rig_sample(context, vec3(random[0], random[1], random[2]));
    for (int k = 0; k < 3; k++) {
        direction[k] = sample.direction[k];
    }
    return sample.bsdf.pdf > 0;
}

/* Refraction has a value, as in Cycles, in directions that no facet can send a sample to. */
static bool no_facet_refracts(const Rig *rig, float3 direction)
{
    for (uint i = 0; i < rig->closures.count; i++) {
        const Lobe *lobe = &rig->lobes[i];
        const float3 normal = LOAD3(lobe->normal);
        if (is_microfacet(&rig->scene, lobe->kind) && (lobe->kind & LOBE_REFRACTS) &&
            dot(normal, direction) < 0) {
            const float3 sum = rig->point.wo + direction * lobe->as.microfacet.eta;
            const float3 facet = sum * dot(sum, normal);
            return dot(facet, rig->point.wo) <= 0 || dot(facet, direction) >= 0;
        }
    }
    return false;
}

static float rig_density(void *context, const float towards[3])
{
    const Rig *rig = context;
    const float3 direction = vec3(towards[0], towards[1], towards[2]);
    if (lobe_type(rig->lobes[0].kind) == LOBE_HAIR) { /* Its samples reach further than lights. */
        const Frame frame = fibre_frame_facing(LOAD3(rig->lobes[0].as.hair.tangent), rig->point.wo);
        return simple_hair_pdf(rig->lobes, frame_to_local(frame, rig->point.wo),
                               frame_to_local(frame, direction));
    }
    return no_facet_refracts(rig, direction) ? 0 : rig_evaluate(rig, direction).pdf;
}

static DirectionSampler sampler_of(Rig *rig)
{
    const float3 normal = rig->point.normal;
    return (DirectionSampler){sample_rig, rig_density, rig, {normal.x, normal.y, normal.z}, 0};
}

static void check_materials(const char *const *materials)
{
    const float cosines[] = {1.0f, 0.6f, 0.15f};
    for (; *materials; materials++) {
        for (size_t i = 0; i < 3; i++) {
            Rig rig;
            rig_start(&rig, cosines[i]);
            rig.point.kind = strstr(*materials, "hair") ? PRIMITIVE_CURVE : PRIMITIVE_TRIANGLE;
            rig_add(&rig, *materials);
            const DirectionSampler sampler = sampler_of(&rig);
            assert_follows_density(&sampler, *materials);
        }
    }
}

#define CHECK(...) check_materials((const char *const[]){__VA_ARGS__, NULL})

TEST(diffuse_and_cloth)
{
    CHECK("diffuse", "diffuse roughness=0.8", "translucent", "sheen roughness=0.7",
          "sheen roughness=0.5 distribution=ASHIKHMIN", "toon size=0.4 smooth=0.2",
          "toon size=0.5 component=GLOSSY");
}

TEST(glossy)
{
    CHECK("glossy roughness=0.45", "glossy roughness=1",
          "glossy roughness=0.6 anisotropy=0.6 rotation=0.1",
          "glossy roughness=0.5 distribution=BECKMANN", "glossy roughness=1 distribution=BECKMANN",
          "glossy roughness=0.6 distribution=BECKMANN anisotropy=-0.4 rotation=0.3",
          "glossy roughness=0.5 distribution=ASHIKHMIN_SHIRLEY",
          "glossy roughness=0.6 distribution=ASHIKHMIN_SHIRLEY anisotropy=0.5 rotation=0.1");
}

TEST(glass)
{
    CHECK("glass roughness=0.7", "glass roughness=0.6 inside",
          "glass roughness=0.8 distribution=BECKMANN ior=2",
          "glass roughness=0.7 thin_film_thickness=300 thin_film_ior=2.2",
          "refraction roughness=0.8", "refraction roughness=0.8 inside");
}

TEST(mixtures)
{
    CHECK("principled metallic=0.4 coat_weight=1 coat_roughness=0.4 sheen_weight=0.5",
          "principled transmission_weight=0.6 roughness=0.7 base_color=0.9,0.4,0.1",
          "principled transmission_weight=0.5 thin_wall=1 subsurface_weight=0.7 roughness=0.6",
          "diffuse color=0.1 + translucent + glossy roughness=0.5");
}

TEST(hair)
{
    CHECK("hair roughnessu=0.2 roughnessv=0.6 offset=0.1 tangent=0.2,1,0.4",
          "hair component=Transmission roughnessu=0.3 roughnessv=0.4",
          "principled_hair roughness=0.5 radial_roughness=0.4 coat=0.4",
          "principled_hair roughness=0.9 radial_roughness=0.8 color=0.9,0.2,0.05 offset=0.2");
}

TEST(narrow_lobes_keep_their_shape)
{
    const char *const materials[] = {"glossy roughness=0.02",
                                     "glossy roughness=0.02 distribution=BECKMANN",
                                     "glossy roughness=0.02 distribution=ASHIKHMIN_SHIRLEY"};
    for (size_t i = 0; i < 3; i++) {
        Rig rig;
        rig_build(&rig, materials[i], 0.7f);
        const float3 axis = reflect(rig.point.wo, rig.point.normal);
        const DirectionSampler sampler = {
            sample_rig, rig_density, &rig, {axis.x, axis.y, axis.z}, 0.004f};
        assert_follows_density(&sampler, materials[i]);
    }
}

static float slightly_wrong_density(void *context, const float direction[3])
{
    return rig_density(context, direction) * (1 + 0.2f * direction[1]);
}

TEST(the_test_notices_a_wrong_density)
{
    Rig rig;
    rig_build(&rig, "diffuse", 0.6f);
    DirectionSampler sampler = sampler_of(&rig);
    sampler.density = slightly_wrong_density;
    assert_true(chi_square_probability(&sampler) < 1e-9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(diffuse_and_cloth),
        cmocka_unit_test(glossy),
        cmocka_unit_test(glass),
        cmocka_unit_test(mixtures),
        cmocka_unit_test(hair),
        cmocka_unit_test(narrow_lobes_keep_their_shape),
        cmocka_unit_test(the_test_notices_a_wrong_density),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
