/* Adds nodes and links to a shader graph, folding constants as it goes. */
#include "formats/graph_builder.h"

GraphBuilder build_shader(Scene *scene, const char *name, Error *error)
{
    Shader *shader = scene_add_shader(scene, error);
    if (!shader || !field_parse(field_find(shader_fields, "name"), shader, name, error)) {
        return (GraphBuilder){.failed = true};
    }
    return (GraphBuilder){&shader->graph, error, false};
}

size_t build_node(GraphBuilder *builder, const char *type)
{
    builder->failed = builder->failed || !graph_add_node(builder->graph, node_type_find(type), type,
                                                         NULL, builder->error);
    return builder->failed ? OUTPUT_NODE : builder->graph->nodes.count - 1;
}

void build_setting(GraphBuilder *builder, size_t node, const char *socket, const char *text)
{
    if (!builder->failed) {
        const ShaderNode *owner = &builder->graph->nodes.items[node];
        builder->failed = !field_parse(field_find(owner->type->sockets, socket), owner->values,
                                       text, builder->error);
    }
}

void build_input(GraphBuilder *builder, size_t node, const char *socket, GraphInput input)
{
    if (builder->failed) {
        return;
    }
    if (input.output) {
        builder->failed =
            !graph_connect(builder->graph, input.node, input.output, node, socket, builder->error);
        return;
    }
    const ShaderNode *owner = &builder->graph->nodes.items[node];
    const Field *field = field_find(owner->type->sockets, socket);
    FieldValue *value = &owner->values[field - owner->type->sockets.fields];
    if (field->type == FIELD_FLOAT) {
        value->number = input.value.x;
    } else {
        value->vector = input.value;
    }
}

GraphInput build_math(GraphBuilder *builder, const char *operation, GraphInput a, GraphInput b)
{
    const size_t node = build_node(builder, "math");
    build_setting(builder, node, "math_type", operation);
    build_input(builder, node, "value1", a);
    build_input(builder, node, "value2", b);
    return output_of(node, "value");
}

GraphInput build_product(GraphBuilder *builder, GraphInput a, GraphInput b)
{
    if (input_is_constant(a, 0) || input_is_constant(b, 1)) {
        return a;
    }
    if (input_is_constant(b, 0) || input_is_constant(a, 1)) {
        return b;
    }
    if (!a.output && !b.output) {
        return constant3(
            (Vec3){a.value.x * b.value.x, a.value.y * b.value.y, a.value.z * b.value.z});
    }
    const size_t node = build_node(builder, "vector_math");
    build_setting(builder, node, "math_type", "multiply");
    build_input(builder, node, "vector1", a);
    build_input(builder, node, "vector2", b);
    return output_of(node, "vector");
}

GraphInput build_component(GraphBuilder *builder, GraphInput vector, int index)
{
    static const char *const outputs[] = {"x", "y", "z"};
    if (!vector.output) {
        return constant(vec3_component(vector.value, index));
    }
    const size_t node = build_node(builder, "separate_xyz");
    build_input(builder, node, "vector", vector);
    return output_of(node, outputs[index]);
}

GraphInput build_mix_closure(GraphBuilder *builder, GraphInput factor, GraphInput at_zero,
                             GraphInput at_one)
{
    const size_t node = build_node(builder, "mix_closure");
    build_input(builder, node, "fac", factor);
    build_input(builder, node, "closure1", at_zero);
    build_input(builder, node, "closure2", at_one);
    return output_of(node, "closure");
}

size_t build_image(GraphBuilder *builder, const char *filename, bool is_color)
{
    const size_t node = build_node(builder, "image_texture");
    build_setting(builder, node, "filename", filename);
    build_setting(builder, node, "colorspace", is_color ? "auto" : "data");
    build_setting(builder, node, "alpha_type", "channel_packed");
    return node;
}
