/* The phase functions: their values and their sampling. */
#include "closure/rig.h"
#include "kernel/closure/build_phase.h"
#include "kernel/closure/phase.h"
#include "support/chi_square.h"
#include "support/test.h"

/* Light goes on along +Z. */
#define VIEW vec3(0, 0, -1)

static void build_medium(Rig *rig, PhaseInputs inputs)
{
    rig_start(rig, 1);
    closure_add_phase(&rig->closures, &rig->point, vec3(1e-8f, 2e-8f, 3e-8f), &inputs);
}

static bool sample_medium(void *context, const float random[4], float direction[3])
{
    const Rig *rig = context;
    const PhaseSample sample =
        phase_sample(&rig->closures, VIEW, vec3(random[0], random[1], random[2]));
    for (int k = 0; k < 3; k++) {
        direction[k] = sample.direction[k];
    }
    assert_near(sample.phase.value.y / sample.phase.pdf, 2e-8, 1e-12);
    return true;
}

static float medium_density(void *context, const float direction[3])
{
    const Rig *rig = context;
    return phase_evaluate(&rig->closures, VIEW, vec3(direction[0], direction[1], direction[2])).pdf;
}

/* The forward peak, which can be far too sharp to integrate, is only counted. */
TEST(samples_follow_the_phase_function)
{
    const PhaseInputs media[] = {
        {.model = PHASE_HENYEY_GREENSTEIN},
        {.model = PHASE_HENYEY_GREENSTEIN, .anisotropy = 0.8f},
        {.model = PHASE_HENYEY_GREENSTEIN, .anisotropy = -0.6f},
        {.model = PHASE_RAYLEIGH},
        {.model = PHASE_DRAINE, .anisotropy = 0.4f, .alpha = 0.5f},
        {.model = PHASE_DRAINE, .anisotropy = -0.001f, .alpha = 250},
        {.model = PHASE_FOURNIER_FORAND, .ior = 1.33f, .backscatter = 0.1f},
        {.model = PHASE_FOURNIER_FORAND, .ior = 1.8165f, .backscatter = 0.3f},
        {.model = PHASE_FOURNIER_FORAND, .ior = 1.05f, .backscatter = 0.02f},
        {.model = PHASE_MIE, .diameter = 0.05f},
        {.model = PHASE_MIE, .diameter = 0.8f},
        {.model = PHASE_MIE, .diameter = 3},
        {.model = PHASE_MIE, .diameter = 20}};
    for (size_t i = 0; i < sizeof media / sizeof *media; i++) {
        Rig rig;
        build_medium(&rig, media[i]);
        const DirectionSampler sampler = {sample_medium, medium_density, &rig, {0, 0, -1}, 3.05f};
        assert_follows_density(&sampler, "a phase function");
    }
}

static float3 scattered(const Rig *rig, uint index, uint count)
{
    return phase_sample(&rig->closures, VIEW, lattice_point(index, count)).direction;
}

TEST(anisotropy_is_the_mean_cosine)
{
    const float anisotropies[] = {-0.999f, -0.3f, 0, 0.7f, 0.999f};
    for (size_t k = 0; k < 5; k++) {
        Rig rig;
        build_medium(&rig, (PhaseInputs){.anisotropy = anisotropies[k]});
        double sum = 0;
        for (uint i = 0; i < 4096; i++) {
            sum += scattered(&rig, i, 4096).z;
        }
        assert_near(sum / 4096, anisotropies[k], 1e-3);
    }
}

TEST(backscatter_is_the_part_that_turns_back)
{
    Rig rig;
    build_medium(&rig, (PhaseInputs){PHASE_FOURNIER_FORAND, .ior = 1.2f, .backscatter = 0.15f});
    int back = 0;
    for (uint i = 0; i < 4096; i++) {
        back += scattered(&rig, i, 4096).z < 0;
    }
    assert_near(back / 4096.0, 0.15, 1e-3);
}

TEST(equal_lobes_are_joined)
{
    Rig rig;
    const PhaseInputs fog = {.anisotropy = 0.5f};
    const PhaseInputs smoke = {.anisotropy = 0.2f};
    rig_start(&rig, 1);
    closure_add_phase(&rig.closures, &rig.point, splat3(1), &fog);
    closure_add_phase(&rig.closures, &rig.point, splat3(2), &smoke);
    closure_add_phase(&rig.closures, &rig.point, splat3(4), &fog);
    assert_int_equal(rig.closures.count, 2);
    assert_near(closures_scattering(&rig.closures).x, 7, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_follow_the_phase_function),
        cmocka_unit_test(anisotropy_is_the_mean_cosine),
        cmocka_unit_test(backscatter_is_the_part_that_turns_back),
        cmocka_unit_test(equal_lobes_are_joined),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
