#include "formats/builder.h"

Builder build_shader(Scene *scene, const char *name, Error *error)
{
    Shader *shader = scene_add_shader(scene, error);
    if (!shader || !field_parse(field_find(shader_fields, "name"), shader, name, error)) {
        return (Builder){.failed = true};
    }
    return (Builder){&shader->graph, error, false};
}

size_t build_node(Builder *builder, const char *type)
{
    builder->failed = builder->failed || !graph_add_node(builder->graph, node_type_find(type), type,
                                                         NULL, builder->error);
    return builder->failed ? OUTPUT_NODE : builder->graph->nodes.count - 1;
}

void build_setting(Builder *builder, size_t node, const char *socket, const char *text)
{
    if (!builder->failed) {
        const Node *owner = &builder->graph->nodes.items[node];
        builder->failed = !field_parse(field_find(owner->type->sockets, socket), owner->values,
                                       text, builder->error);
    }
}

void build_input(Builder *builder, size_t node, const char *socket, Operand operand)
{
    if (builder->failed) {
        return;
    }
    if (operand.output) {
        builder->failed = !graph_connect(builder->graph, operand.node, operand.output, node, socket,
                                         builder->error);
        return;
    }
    const Node *owner = &builder->graph->nodes.items[node];
    const Field *field = field_find(owner->type->sockets, socket);
    Value *value = &owner->values[field - owner->type->sockets.fields];
    if (field->type == FIELD_FLOAT) {
        value->number = operand.value.x;
    } else {
        value->vector = operand.value;
    }
}

Operand build_math(Builder *builder, const char *operation, Operand a, Operand b)
{
    const size_t node = build_node(builder, "math");
    build_setting(builder, node, "math_type", operation);
    build_input(builder, node, "value1", a);
    build_input(builder, node, "value2", b);
    return output_of(node, "value");
}

Operand build_product(Builder *builder, Operand a, Operand b)
{
    if (operand_is(a, 0) || operand_is(b, 1)) {
        return a;
    }
    if (operand_is(b, 0) || operand_is(a, 1)) {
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

Operand build_component(Builder *builder, Operand vector, int index)
{
    static const char *const outputs[] = {"x", "y", "z"};
    if (!vector.output) {
        return constant(vec3_component(vector.value, index));
    }
    const size_t node = build_node(builder, "separate_xyz");
    build_input(builder, node, "vector", vector);
    return output_of(node, outputs[index]);
}

Operand build_mix_closure(Builder *builder, Operand factor, Operand at_zero, Operand at_one)
{
    const size_t node = build_node(builder, "mix_closure");
    build_input(builder, node, "fac", factor);
    build_input(builder, node, "closure1", at_zero);
    build_input(builder, node, "closure2", at_one);
    return output_of(node, "closure");
}

size_t build_image(Builder *builder, const char *filename, bool is_color)
{
    const size_t node = build_node(builder, "image_texture");
    build_setting(builder, node, "filename", filename);
    build_setting(builder, node, "colorspace", is_color ? "auto" : "data");
    build_setting(builder, node, "alpha_type", "channel_packed");
    return node;
}
