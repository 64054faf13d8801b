/* Maps glTF's metallic-roughness model and its extensions to the Principled BSDF's inputs. */
#include "formats/gltf/principled.h"

enum { RED, GREEN, BLUE, ALPHA };

/* With so high an index, the specular tint alone gives the reflectance. */
#define MIRROR_IOR 1000.0f

static void give(GltfMaterial *m, const char *socket, GraphInput value)
{
    m->inputs[m->input_count].socket = socket;
    m->inputs[m->input_count++].value = value;
}

static GraphInput times_channel(GltfMaterial *m, GraphInput factor, TextureOutputs texel,
                                int channel)
{
    return build_product(&m->builder, factor,
                         channel == ALPHA ? texel.alpha
                                          : build_component(&m->builder, texel.color, channel));
}

static GraphInput textured_number(GltfMaterial *m, const json_t *owner, const char *factor,
                                  float absent, const char *texture, int channel)
{
    return times_channel(m, number(m, owner, factor, absent), lookup(m, owner, texture, false),
                         channel);
}

static GraphInput textured_color(GltfMaterial *m, const json_t *owner, const char *factor,
                                 float absent, const char *texture)
{
    const GraphInput color =
        constant3(get_vector(m->document, owner, factor, constant(absent).value));
    return build_product(&m->builder, color, lookup(m, owner, texture, true).color);
}

static void give_normal(GltfMaterial *m, const char *socket, const json_t *owner, const char *key)
{
    const GraphInput color = lookup(m, owner, key, false).color;
    if (color.output) {
        const json_t *info = get_object(m->document, owner, key);
        const size_t node = build_node(&m->builder, "normal_map");
        build_setting(&m->builder, node, "attribute",
                      uv_set_name(texture_uv_set(m->document, info)));
        build_input(&m->builder, node, "strength", number(m, info, "scale", 1));
        build_input(&m->builder, node, "color", color);
        give(m, socket, output_of(node, "normal"));
    }
}

/* Gives the roughness. */
static GraphInput give_reflection(GltfMaterial *m)
{
    const json_t *gloss = extension(m, "KHR_materials_pbrSpecularGlossiness");
    if (gloss) {
        const char *texture = "specularGlossinessTexture";
        give(m, "ior", constant(MIRROR_IOR));
        give(m, "specular_tint", textured_color(m, gloss, "specularFactor", 1, texture));
        return math(m, "subtract", constant(1),
                    textured_number(m, gloss, "glossinessFactor", 1, texture, ALPHA));
    }
    const json_t *specular = extension(m, "KHR_materials_specular");
    const GraphInput level =
        textured_number(m, specular, "specularFactor", 1, "specularTexture", ALPHA);
    give(m, "specular_ior_level", build_product(&m->builder, level, constant(0.5f)));
    give(m, "specular_tint",
         textured_color(m, specular, "specularColorFactor", 1, "specularColorTexture"));
    const float ior = get_number(m->document, extension(m, "KHR_materials_ior"), "ior", 1.5f);
    give(m, "ior", constant(ior == 0 ? MIRROR_IOR : ior));
    const json_t *metal = get_object(m->document, m->json, "pbrMetallicRoughness");
    const TextureOutputs texel = lookup(m, metal, "metallicRoughnessTexture", false);
    give(m, "metallic", times_channel(m, number(m, metal, "metallicFactor", 1), texel, BLUE));
    return times_channel(m, number(m, metal, "roughnessFactor", 1), texel, GREEN);
}

/* glTF widens the lobe along the tangent, to mix(a, 1, strength^2) with a = roughness^2. The
 * Principled BSDF keeps the widths' product, and makes their ratio 1 - 0.9 anisotropic. */
static GraphInput give_anisotropy(GltfMaterial *m, const json_t *json, GraphInput roughness)
{
    const TextureOutputs texel = lookup(m, json, "anisotropyTexture", false);
    const GraphInput strength =
        times_channel(m, number(m, json, "anisotropyStrength", 0), texel, BLUE);
    const GraphInput narrow =
        math(m, "maximum", math(m, "multiply", roughness, roughness), constant(1e-3f));
    const GraphInput growth = math(m, "multiply", math(m, "subtract", constant(1), narrow),
                                   math(m, "multiply", strength, strength));
    const GraphInput wide = math(m, "add", narrow, growth);
    give(m, "anisotropic", math(m, "divide", math(m, "divide", growth, wide), constant(0.9f)));
    GraphInput angle = number(m, json, "anisotropyRotation", 0);
    if (texel.color.output) {
        const GraphInput x =
            math(m, "subtract", build_component(&m->builder, texel.color, RED), constant(0.5f));
        const GraphInput y =
            math(m, "subtract", build_component(&m->builder, texel.color, GREEN), constant(0.5f));
        angle = math(m, "add", angle, math(m, "arctan2", y, x));
    }
    give(m, "anisotropic_rotation", math(m, "divide", angle, constant(2 * PI)));
    const size_t tangent = build_node(&m->builder, "tangent");
    const size_t set =
        texture_uv_set(m->document, get_object(m->document, m->json, "normalTexture"));
    build_setting(&m->builder, tangent, "direction_type", "uv_map");
    build_setting(&m->builder, tangent, "attribute", uv_set_name(set));
    give(m, "tangent", output_of(tangent, "tangent"));
    return math(m, "power", math(m, "multiply", narrow, wide), constant(0.25f));
}

static void give_layers(GltfMaterial *m)
{
    const json_t *coat = extension(m, "KHR_materials_clearcoat");
    give(m, "coat_weight", textured_number(m, coat, "clearcoatFactor", 0, "clearcoatTexture", RED));
    give(m, "coat_roughness",
         textured_number(m, coat, "clearcoatRoughnessFactor", 0, "clearcoatRoughnessTexture",
                         GREEN));
    give_normal(m, "coat_normal", coat, "clearcoatNormalTexture");
    const json_t *sheen = extension(m, "KHR_materials_sheen");
    give(m, "sheen_weight", constant(sheen ? 1 : 0));
    give(m, "sheen_tint", textured_color(m, sheen, "sheenColorFactor", 0, "sheenColorTexture"));
    give(m, "sheen_roughness",
         textured_number(m, sheen, "sheenRoughnessFactor", 0, "sheenRoughnessTexture", ALPHA));
    const GraphInput emission = textured_color(m, m->json, "emissiveFactor", 0, "emissiveTexture");
    if (!input_is_constant(emission, 0)) {
        give(m, "emission_color", emission);
        give(m, "emission_strength",
             number(m, extension(m, "KHR_materials_emissive_strength"), "emissiveStrength", 1));
    }
}

/* The mesh gives the thickness; the file's own only tells a solid from a sheet. */
static void give_transmission(GltfMaterial *m)
{
    const GraphInput weight = textured_number(m, extension(m, "KHR_materials_transmission"),
                                              "transmissionFactor", 0, "transmissionTexture", RED);
    const json_t *volume = extension(m, "KHR_materials_volume");
    give(m, "transmission_weight", weight);
    m->is_solid =
        !input_is_constant(weight, 0) && get_number(m->document, volume, "thicknessFactor", 0) > 0;
    m->is_sheet = !input_is_constant(weight, 0) && !m->is_solid;
    const Vec3 left = get_vector(m->document, volume, "attenuationColor", (Vec3){1, 1, 1});
    const float distance = get_number(m->document, volume, "attenuationDistance", INFINITY);
    const float min_components = 1e-6f;
    const Vec3 depth = {-logf(fmaxf(left.x, min_components)), -logf(fmaxf(left.y, min_components)),
                        -logf(fmaxf(left.z, min_components))};
    const float deepest = fmaxf(depth.x, fmaxf(depth.y, depth.z));
    if (m->is_solid && distance > 0 && deepest / distance > 0) {
        /* The node absorbs (1 - colour) x density in a unit of length. */
        const size_t node = build_node(&m->builder, "absorption_volume");
        build_input(&m->builder, node, "color",
                    constant3(vec3_subtract((Vec3){1, 1, 1}, vec3_scale(depth, 1 / deepest))));
        build_input(&m->builder, node, "density", constant(deepest / distance));
        build_input(&m->builder, OUTPUT_NODE, "volume", output_of(node, "volume"));
    }
}

static GraphInput build_principled(GltfMaterial *m)
{
    const size_t node = build_node(&m->builder, "principled_bsdf");
    build_setting(&m->builder, node, "thin_wall", m->is_sheet ? "1" : "0");
    for (size_t i = 0; i < m->input_count; i++) {
        build_input(&m->builder, node, m->inputs[i].socket, m->inputs[i].value);
    }
    return output_of(node, "BSDF");
}

static GraphInput build_iridescent(GltfMaterial *m)
{
    const json_t *json = extension(m, "KHR_materials_iridescence");
    const GraphInput factor =
        textured_number(m, json, "iridescenceFactor", 0, "iridescenceTexture", RED);
    if (input_is_constant(factor, 0)) {
        return build_principled(m);
    }
    const GraphInput plain = input_is_constant(factor, 1) ? constant(0) : build_principled(m);
    const float thinnest = get_number(m->document, json, "iridescenceThicknessMinimum", 100);
    const float thickest = get_number(m->document, json, "iridescenceThicknessMaximum", 400);
    const GraphInput extra =
        times_channel(m, constant(thickest - thinnest),
                      lookup(m, json, "iridescenceThicknessTexture", false), GREEN);
    give(m, "thin_film_thickness", math(m, "add", constant(thinnest), extra));
    give(m, "thin_film_ior", number(m, json, "iridescenceIor", 1.3f));
    const GraphInput filmed = build_principled(m);
    return plain.output ? build_mix_closure(&m->builder, factor, plain, filmed) : filmed;
}

GraphInput build_lit(GltfMaterial *m, GraphInput color)
{
    give(m, "base_color", color);
    const GraphInput roughness = give_reflection(m);
    const json_t *anisotropy = extension(m, "KHR_materials_anisotropy");
    give(m, "roughness", anisotropy ? give_anisotropy(m, anisotropy, roughness) : roughness);
    give_normal(m, "normal", m->json, "normalTexture");
    give_layers(m);
    give_transmission(m);
    return build_iridescent(m);
}
