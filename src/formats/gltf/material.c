/* Materials become shaders: their base colour, lit or not, with its opacity and its sides.
 * Occlusion maps are left out, since a path tracer finds the occlusion itself. */
#include "formats/gltf/principled.h"

enum { ALPHA_OPAQUE, ALPHA_MASK, ALPHA_BLEND };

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
