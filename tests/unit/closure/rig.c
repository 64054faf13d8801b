/* Builds a shading point and its closures for the closure tests. */
#include "closure/rig.h"

#include "compile/albedo_tables.h"
#include "kernel/closure/build.h"
#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const float *tables(void)
{
    static CompiledScene compiled;
    if (compiled.albedo_tables.count == 0) {
        Error error;
        assert_ok(compile_albedo_tables(&compiled, &error), &error);
        assert_int_equal(compiled.albedo_tables.count, 4 * TABLE_ENTRIES);
    }
    return compiled.albedo_tables.items;
}

void rig_start(Rig *rig, float cosine)
{
    memset(rig, 0, sizeof *rig);
    rig->params.features = UINT64_MAX;
    rig->params.integrator.caustics_reflective = rig->params.integrator.caustics_refractive = 1;
    rig->shader.flags = SHADER_BUMP_CORRECTION;
    rig->object.terminator_frequency = 1;
    rig->scene = (KernelScene){.params = &rig->params,
                               .shaders = &rig->shader,
                               .objects = {&rig->object},
                               .albedo_tables = tables()};
    const float3 normal = vec3(sin_from_cos(cosine), 0, cosine);
    rig->point = (ShadePoint){
        .normal = normal, .geometric_normal = normal, .wo = vec3(0, 0, 1), .ray_flags = RAY_CAMERA};
    rig->closures = closures_empty(rig->lobes, LOBE_LIMIT);
}

static const char *setting(const char *node, const char *name)
{
    char key[64];
    (void)snprintf(key, sizeof key, " %s=", name);
    const char *found = strstr(node, key);
    return found ? found + strlen(key) : NULL;
}

static float number(const char *node, const char *name, float fallback)
{
    const char *text = setting(node, name);
    return text ? strtof(text, NULL) : fallback;
}

/* One number stands for three. */
static float3 triple(const char *node, const char *name, float3 fallback)
{
    const char *text = setting(node, name);
    if (!text) {
        return fallback;
    }
    char *end = NULL;
    float3 value = splat3(strtof(text, &end));
    if (*end == ',') {
        value.y = strtof(end + 1, &end);
        value.z = strtof(end + 1, NULL);
    }
    return value;
}

static uint distribution(const char *node)
{
    return strstr(node, "=BECKMANN")            ? DISTRIBUTION_BECKMANN
           : strstr(node, "=GGX")               ? DISTRIBUTION_GGX
           : strstr(node, "=ASHIKHMIN_SHIRLEY") ? DISTRIBUTION_ASHIKHMIN_SHIRLEY
                                                : DISTRIBUTION_MULTI_GGX;
}

static ThinFilm film(const char *node)
{
    return (ThinFilm){number(node, "thin_film_thickness", 0), number(node, "thin_film_ior", 1.33f)};
}

static Anisotropy anisotropy(const char *node, const char *amount, const char *rotation)
{
    return (Anisotropy){number(node, amount, 0), number(node, rotation, 0),
                        triple(node, "tangent", vec3(0, 1, 0))};
}

static void add_principled(Rig *rig, const char *node, float3 normal)
{
    const PrincipledInputs in = {
        .distribution = distribution(node),
        .subsurface_method = SUBSURFACE_RANDOM_WALK,
        .thin_wall = number(node, "thin_wall", 0) != 0,
        .base_color = triple(node, "base_color", splat3(0.8f)),
        .metallic = number(node, "metallic", 0),
        .roughness = number(node, "roughness", 0.5f),
        .ior = number(node, "ior", 1.5f),
        .alpha = number(node, "alpha", 1),
        .normal = normal,
        .diffuse_roughness = number(node, "diffuse_roughness", 0),
        .subsurface_weight = number(node, "subsurface_weight", 0),
        .subsurface_radius = triple(node, "subsurface_radius", splat3(0.1f)),
        .subsurface_anisotropy = number(node, "subsurface_anisotropy", 0),
        .specular_ior_level = number(node, "specular_ior_level", 0.5f),
        .specular_tint = triple(node, "specular_tint", splat3(1)),
        .anisotropy = anisotropy(node, "anisotropic", "anisotropic_rotation"),
        .transmission_weight = number(node, "transmission_weight", 0),
        .sheen_weight = number(node, "sheen_weight", 0),
        .sheen_roughness = number(node, "sheen_roughness", 0.5f),
        .sheen_tint = triple(node, "sheen_tint", splat3(1)),
        .coat_weight = number(node, "coat_weight", 0),
        .coat_roughness = number(node, "coat_roughness", 0.03f),
        .coat_ior = number(node, "coat_ior", 1.5f),
        .coat_tint = triple(node, "coat_tint", splat3(1)),
        .coat_normal = triple(node, "coat_normal", normal),
        .emission = splat3(number(node, "emission_strength", 0)),
        .film = film(node)};
    closure_add_principled(&rig->scene, &rig->closures, &rig->point, 1, &in);
}

static void add_metallic(Rig *rig, const char *node, float3 normal)
{
    const MetallicInputs in = {distribution(node),
                               strstr(node, "=PHYSICAL_CONDUCTOR") ? METAL_CONDUCTOR : METAL_F82,
                               triple(node, "base_color", vec3(0.617f, 0.577f, 0.54f)),
                               triple(node, "edge_tint", vec3(0.695f, 0.726f, 0.77f)),
                               triple(node, "ior", vec3(2.757f, 2.513f, 2.231f)),
                               triple(node, "extinction", vec3(3.867f, 3.404f, 3.009f)),
                               normal,
                               number(node, "roughness", 0.5f),
                               anisotropy(node, "anisotropy", "rotation"),
                               film(node)};
    closure_add_metallic(&rig->scene, &rig->closures, &rig->point, 1, &in);
}

/* The fibre lies along the first edge of the triangles that tests/reference/gonio.py makes. */
static void add_principled_hair(Rig *rig, const char *node)
{
    const float3 normal = rig->point.normal;
    const PrincipledHairInputs in = {
        .model = strstr(node, "=HUANG") ? HAIR_HUANG : HAIR_CHIANG,
        .parametrization = strstr(node, "=MELANIN")      ? HAIR_BY_MELANIN
                           : strstr(node, "=ABSORPTION") ? HAIR_BY_ABSORPTION
                                                         : HAIR_BY_COLOR,
        .color = triple(node, "color", splat3(0.5f)),
        .tint = triple(node, "tint", splat3(1)),
        .absorption = triple(node, "absorption_coefficient", splat3(0)),
        .melanin = number(node, "melanin", 0.8f),
        .melanin_redness = number(node, "melanin_redness", 1),
        .offset = number(node, "offset", 0.034907f),
        .roughness = number(node, "roughness", 0.3f),
        .radial_roughness = number(node, "radial_roughness", 0.3f),
        .coat = number(node, "coat", 0),
        .ior = number(node, "ior", 1.55f),
        .aspect_ratio = number(node, "aspect_ratio", 0.85f),
        .gains = vec3(number(node, "reflection", 1), number(node, "transmission", 1),
                      number(node, "secondary_reflection", 1)),
        .tangent = vec3(normal.z, 2 * normal.z, -normal.x),
        .major_axis = vec3(1, 0, 1)};
    closure_add_principled_hair(&rig->scene, &rig->closures, &rig->point, 1, &in);
}

static bool is_node(const char *node, const char *name)
{
    return strcspn(node, " ") == strlen(name) && strncmp(node, name, strlen(name)) == 0;
}

static void add_node(Rig *rig, const char *node)
{
    const KernelScene *scene = &rig->scene;
    Closures *closures = &rig->closures;
    const ShadePoint *point = &rig->point;
    const float3 color = triple(node, "color", splat3(1));
    const float3 normal = triple(node, "normal", point->normal);
    const float roughness = number(node, "roughness", 0);
    const float ior = number(node, "ior", 1.5f);
    if (is_node(node, "diffuse")) {
        closure_add_diffuse(scene, closures, point, 1, color, normal, roughness);
    } else if (is_node(node, "translucent")) {
        closure_add_translucent(scene, closures, point, 1, color, normal);
    } else if (is_node(node, "glossy")) {
        closure_add_glossy(scene, closures, point, 1, color, normal, roughness,
                           anisotropy(node, "anisotropy", "rotation"), distribution(node));
    } else if (is_node(node, "glass")) {
        closure_add_glass(scene, closures, point, 1, color, normal, roughness, ior, film(node),
                          distribution(node));
    } else if (is_node(node, "refraction")) {
        closure_add_refraction(scene, closures, point, 1, color, normal, roughness, ior,
                               distribution(node));
    } else if (is_node(node, "sheen")) {
        closure_add_sheen(scene, closures, point, 1, color, normal, roughness,
                          strstr(node, "=ASHIKHMIN") ? SHEEN_ASHIKHMIN : SHEEN_MICROFIBER);
    } else if (is_node(node, "toon")) {
        closure_add_toon(scene, closures, point, 1, color, normal, number(node, "size", 0.5f),
                         number(node, "smooth", 0), strstr(node, "=GLOSSY") != NULL);
    } else if (is_node(node, "hair")) {
        closure_add_hair(scene, closures, point, 1, color, triple(node, "tangent", vec3(0, 1, 0)),
                         number(node, "offset", 0), number(node, "roughnessu", 0.1f),
                         number(node, "roughnessv", 1), strstr(node, "=Transmission") != NULL);
    } else if (is_node(node, "ray_portal")) {
        closure_add_ray_portal(closures, point, 1, color, triple(node, "position", splat3(0)),
                               triple(node, "direction", splat3(0)));
    } else if (is_node(node, "metallic")) {
        add_metallic(rig, node, normal);
    } else if (is_node(node, "principled_hair")) {
        add_principled_hair(rig, node);
    } else {
        assert_true(is_node(node, "principled"));
        add_principled(rig, node, normal);
    }
}

void rig_add(Rig *rig, const char *material)
{
    rig->point.backfacing = strstr(material, " inside") != NULL;
    for (const char *start = material; start;) {
        const char *end = strstr(start, " + ");
        char node[512];
        (void)snprintf(node, sizeof node, "%.*s",
                       (int)(end ? (size_t)(end - start) : strlen(start)), start);
        add_node(rig, node);
        start = end ? end + 3 : NULL;
    }
}

void rig_build(Rig *rig, const char *material, float cosine)
{
    rig_start(rig, cosine);
    rig_add(rig, material);
}

__attribute__((noinline)) BsdfValue rig_evaluate(const Rig *rig, float3 direction)
{
    return bsdf_evaluate(&rig->scene, &rig->point, &rig->closures, direction);
}

__attribute__((noinline)) BsdfSample rig_sample(const Rig *rig, float3 random)
{
    return bsdf_sample(&rig->scene, &rig->point, &rig->closures, random);
}

float3 lattice_point(uint index, uint count)
{
    return vec3(((float)index + 0.5f) / (float)count, bits_to_unit_float((index + 1) * 0x9e3779b9U),
                bits_to_unit_float((index + 1) * 0x6a09e667U));
}

float3 lattice_direction(uint index, uint count)
{
    const float3 point = lattice_point(index, count);
    return fibre_direction(2 * point.x - 1, TWO_PI_F * point.y);
}

float3 rig_albedo(const Rig *rig)
{
    enum { COUNT = 16384 };
    float3 sum = splat3(0);
    for (uint i = 0; i < COUNT; i++) {
        const BsdfValue bsdf = rig_sample(rig, lattice_point(i, COUNT)).bsdf;
        if (bsdf.pdf > 0) {
            sum += bsdf.value / bsdf.pdf;
        }
    }
    return sum / (float)COUNT;
}

float3 rig_mean_value(const Rig *rig, float3 direction)
{
    enum { COUNT = 2048 };
    float3 sum = splat3(0);
    for (uint i = 0; i < COUNT; i++) {
        sum += rig_evaluate(rig, normalize3(direction + (lattice_point(i, COUNT) - 0.5f) * 1e-3f))
                   .value;
    }
    return sum / (float)COUNT;
}

PassAlbedo rig_pass_albedo(const Rig *rig)
{
    PassAlbedo sum = {splat3(0), splat3(0), splat3(0)};
    for (uint i = 0; i < rig->closures.count; i++) {
        const PassAlbedo part = lobe_albedo(&rig->scene, &rig->point, &rig->lobes[i]);
        sum.diffuse += part.diffuse;
        sum.glossy += part.glossy;
        sum.transmission += part.transmission;
    }
    return sum;
}
