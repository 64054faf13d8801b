/* Materials become graphs around a Principled BSDF. Occlusion maps are left out, since a path
 * tracer finds the occlusion itself. */
#include "formats/gltf/reader.h"

enum { ALPHA_OPAQUE, ALPHA_MASK, ALPHA_BLEND };
enum { RED, GREEN, BLUE, ALPHA, MAX_INPUTS = 32 };

/* With so high an index, the specular tint alone gives the reflectance. */
#define MIRROR_IOR 1000.0f

typedef struct GltfMaterial {
    GltfReader *reader;
    GltfDocument *document;
    GraphBuilder builder;
    const json_t *json;
    /* Gathered first, since partial iridescence needs the node twice. */
    struct {
        const char *socket;
        GraphInput value;
    } inputs[MAX_INPUTS];
    size_t input_count;
    bool is_sheet, is_solid; /* How it transmits light, if it does. */
} GltfMaterial;

static void give(GltfMaterial *m, const char *socket, GraphInput value)
{
    m->inputs[m->input_count].socket = socket;
    m->inputs[m->input_count++].value = value;
}

static const json_t *extension(GltfMaterial *m, const char *name)
{
    return get_extension(m->document, m->json, name);
}

static GraphInput number(GltfMaterial *m, const json_t *owner, const char *key, float absent)
{
    return constant(get_number(m->document, owner, key, absent));
}

static TextureOutputs lookup(GltfMaterial *m, const json_t *owner, const char *key, bool is_color)
{
    return texture_lookup(m->reader, &m->builder, owner, key, is_color);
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

static GraphInput math(GltfMaterial *m, const char *operation, GraphInput a, GraphInput b)
{
    return build_math(&m->builder, operation, a, b);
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

static TextureOutputs read_base(GltfMaterial *m, bool has_vertex_colors)
{
    const json_t *gloss = extension(m, "KHR_materials_pbrSpecularGlossiness");
    const json_t *owner = gloss ? gloss : get_object(m->document, m->json, "pbrMetallicRoughness");
    float factor[4] = {1, 1, 1, 1};
    get_numbers(m->document, owner, gloss ? "diffuseFactor" : "baseColorFactor", factor, 4);
    TextureOutputs base = lookup(m, owner, gloss ? "diffuseTexture" : "baseColorTexture", true);
    base.color =
        build_product(&m->builder, base.color, constant3((Vec3){factor[0], factor[1], factor[2]}));
    base.alpha = build_product(&m->builder, base.alpha, constant(factor[3]));
    if (has_vertex_colors) {
        const size_t node = build_node(&m->builder, "attribute");
        build_setting(&m->builder, node, "attribute", COLOR_ATTRIBUTE);
        base.color = build_product(&m->builder, base.color, output_of(node, "color"));
        base.alpha = build_product(&m->builder, base.alpha, output_of(node, "alpha"));
    }
    return base;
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

static GraphInput build_lit(GltfMaterial *m, GraphInput color)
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

/* Seen directly and in mirrors, but it lights nothing. */
static GraphInput build_unlit(GltfMaterial *m, GraphInput color)
{
    const size_t path = build_node(&m->builder, "light_path");
    const size_t node = build_node(&m->builder, "emission");
    build_input(&m->builder, node, "color", color);
    build_input(
        &m->builder, node, "strength",
        math(m, "maximum", output_of(path, "is_camera_ray"), output_of(path, "is_singular_ray")));
    return output_of(node, "emission");
}

static GraphInput read_opacity(GltfMaterial *m, GraphInput alpha)
{
    static const char *const modes[] = {"OPAQUE", "MASK", "BLEND", NULL};
    const int mode = get_choice(m->document, m->json, "alphaMode", modes);
    if (mode == ALPHA_MASK) {
        return math(m, "subtract", constant(1),
                    math(m, "less_than", alpha, number(m, m->json, "alphaCutoff", 0.5f)));
    }
    return mode == ALPHA_BLEND ? alpha : constant(1);
}

/* The camera sees through the back of a one-sided surface. It still casts shadows. */
static GraphInput build_culling(GltfMaterial *m)
{
    const GraphInput from_camera =
        output_of(build_node(&m->builder, "light_path"), "is_camera_ray");
    const GraphInput from_behind = output_of(build_node(&m->builder, "geometry"), "backfacing");
    return math(m, "subtract", constant(1), math(m, "multiply", from_camera, from_behind));
}

static void build_material(GltfMaterial *m, Shader *shader, bool has_vertex_colors)
{
    const TextureOutputs base = read_base(m, has_vertex_colors);
    const bool is_unlit = extension(m, "KHR_materials_unlit") != NULL;
    GraphInput surface = is_unlit ? build_unlit(m, base.color) : build_lit(m, base.color);
    GraphInput opacity = read_opacity(m, base.alpha);
    shader->use_transparent_shadow = !input_is_constant(opacity, 1);
    if (!get_flag(m->document, m->json, "doubleSided", false) && !m->is_solid) {
        opacity = build_product(&m->builder, opacity, build_culling(m));
    }
    if (!input_is_constant(opacity, 1)) {
        const size_t clear = build_node(&m->builder, "transparent_bsdf");
        build_input(&m->builder, clear, "color", constant(1));
        surface = build_mix_closure(&m->builder, opacity, output_of(clear, "BSDF"), surface);
    }
    build_input(&m->builder, OUTPUT_NODE, "surface", surface);
    if (is_unlit) {
        field_parse(field_find(shader_fields, "emission_sampling_method"), shader, "none", NULL);
    }
}

uint32_t material_shader(GltfReader *reader, const json_t *primitive)
{
    GltfDocument *document = &reader->document;
    const size_t index = get_index(document, primitive, "material", "materials");
    const bool has_colors = json_object_get(json_object_get(primitive, "attributes"), "COLOR_0");
    uint32_t *shader = &reader->shaders.items[2 * (index == NO_INDEX ? 0 : index + 1) + has_colors];
    if (!*shader && !document->failed) {
        GltfMaterial m = {reader, document,
                          .json = json_array_get(document_list(document, "materials"), index)};
        Error fault;
        m.builder =
            build_shader(reader->scene, get_text(document, m.json, "name", "material"), &fault);
        if (!m.builder.failed) {
            build_material(&m, &ARRAY_LAST(&reader->scene->shaders), has_colors);
        }
        document_check(document, !m.builder.failed || FAIL(document->error, fault.status, "%s: %s",
                                                           document->path, fault.message));
        *shader = (uint32_t)reader->scene->shaders.count - 1;
    }
    return *shader;
}
