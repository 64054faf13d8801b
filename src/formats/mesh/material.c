/* Builds the shader of an OBJ or FBX material. */
#include "formats/mesh/material.h"

#include "base/filesystem.h"
#include "formats/graph_builder.h"
#include "formats/model.h"
#include "formats/path.h"

static const struct {
    const char *socket;
    float usual;
} inputs[MATERIAL_INPUTS] = {[MATERIAL_COLOR] = {"base_color", 0.8f},
                             [MATERIAL_METALLIC] = {"metallic", 0},
                             [MATERIAL_ROUGHNESS] = {"roughness", 0.5f},
                             [MATERIAL_IOR] = {"ior", 1.5f},
                             [MATERIAL_ALPHA] = {"alpha", 1},
                             [MATERIAL_EMISSION] = {"emission_color", 0},
                             [MATERIAL_EMISSION_STRENGTH] = {"emission_strength", 1},
                             [MATERIAL_SPECULAR] = {"specular_ior_level", 0.5f},
                             [MATERIAL_SHEEN] = {"sheen_weight", 0},
                             [MATERIAL_COAT] = {"coat_weight", 0},
                             [MATERIAL_COAT_ROUGHNESS] = {"coat_roughness", 0.03f},
                             [MATERIAL_ANISOTROPY] = {"anisotropic", 0},
                             [MATERIAL_ANISOTROPY_ROTATION] = {"anisotropic_rotation", 0},
                             [MATERIAL_TRANSMISSION] = {"transmission_weight", 0},
                             [MATERIAL_NORMAL] = {"normal", 1}};

ModelMaterial material_default(void)
{
    ModelMaterial material = {0};
    for (int i = 0; i < MATERIAL_INPUTS; i++) {
        material.values[i] = constant(inputs[i].usual).value;
        material.pictures[i] = (MaterialPicture){.scale = {1, 1, 1}, .output = "color"};
    }
    return material;
}

ModelMaterial material_bare(bool has_vertex_colors)
{
    ModelMaterial material = material_default();
    material.values[MATERIAL_COLOR] = constant(0.6f).value;
    material.shows_vertex_colors = has_vertex_colors;
    return material;
}

static GraphInput look_up(GraphBuilder *builder, const MaterialPicture *picture)
{
    const size_t image = build_image(builder, picture->path, !picture->is_data);
    build_setting(builder, image, "alpha_type", "auto");
    if (picture->offset.x != 0 || picture->offset.y != 0 || picture->scale.x != 1 ||
        picture->scale.y != 1) {
        const size_t coordinates = build_node(builder, "uvmap");
        const size_t mapping = build_node(builder, "mapping");
        build_input(builder, mapping, "vector", output_of(coordinates, "UV"));
        build_input(builder, mapping, "location", constant3(picture->offset));
        build_input(builder, mapping, "scale", constant3(picture->scale));
        build_input(builder, image, "vector", output_of(mapping, "vector"));
    }
    return output_of(image, picture->output);
}

static GraphInput input_of(GraphBuilder *builder, const ModelMaterial *material,
                           MaterialInput input)
{
    if (material->pictures[input].path) {
        return look_up(builder, &material->pictures[input]);
    }
    if (input == MATERIAL_COLOR && material->shows_vertex_colors) {
        const size_t colors = build_node(builder, "attribute");
        build_setting(builder, colors, "attribute", COLOR_ATTRIBUTE);
        return output_of(colors, "color");
    }
    return constant3(material->values[input]);
}

bool material_build(const ModelMaterial *material, const char *name, Scene *scene, Error *error)
{
    GraphBuilder builder = build_shader(scene, name, error);
    const size_t bsdf = build_node(&builder, "principled_bsdf");
    GraphInput values[MATERIAL_NORMAL];
    for (MaterialInput i = 0; i < MATERIAL_NORMAL; i++) {
        values[i] = input_of(&builder, material, i);
    }
    if (material->color_has_alpha) {
        const GraphInput alpha = output_of(values[MATERIAL_COLOR].node, "alpha");
        values[MATERIAL_ALPHA] = build_math(&builder, "multiply", alpha, values[MATERIAL_ALPHA]);
    }
    for (MaterialInput i = 0; i < MATERIAL_NORMAL; i++) {
        build_input(&builder, bsdf, inputs[i].socket, values[i]);
    }
    if (material->pictures[MATERIAL_NORMAL].path) {
        const GraphInput color = input_of(&builder, material, MATERIAL_NORMAL);
        const size_t map = build_node(&builder, "normal_map");
        build_input(&builder, map, "color", color);
        build_input(&builder, map, "strength", constant3(material->values[MATERIAL_NORMAL]));
        build_input(&builder, bsdf, inputs[MATERIAL_NORMAL].socket, output_of(map, "normal"));
    }
    build_input(&builder, OUTPUT_NODE, "surface", output_of(bsdf, "BSDF"));
    return !builder.failed;
}

void material_release(ModelMaterial *material)
{
    for (int i = 0; i < MATERIAL_INPUTS; i++) {
        memory_free(material->pictures[i].path);
    }
}

char *material_find_file(const char *referrer, const char *name, Error *error)
{
    char *stated = path_resolve(referrer, name, error);
    if (!stated || file_exists(stated)) {
        return stated;
    }
    char *beside = path_resolve(referrer, path_base_name(name), error);
    const bool is_missing = beside && !file_exists(beside);
    memory_free(is_missing ? beside : stated);
    return is_missing ? stated : beside;
}
