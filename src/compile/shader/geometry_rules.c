/* The rules of nodes that read the geometry. What changes across a surface has an instruction of
 * its own, which a bump can shift, and which costs a scene nothing unless it is used. */
#include "compile/shader/geometry_rules.h"

#include <string.h>

static Operand3 add_in_object_space(ProgramCode *code, Operand3 vector, uint32_t transform_type)
{
    Op op = op_new(OP_VECTOR_TRANSFORM);
    op.vector_transform.transform_type = transform_type;
    op.vector_transform.convert_from = SPACE_WORLD;
    op.vector_transform.convert_to = SPACE_OBJECT;
    op.vector_transform.vector = vector;
    code_add(code, &op);
    return op.vector_transform.out_vector;
}

Operand3 add_implicit(ProgramCode *code, SocketRole role, Shift shift)
{
    Op geometry = op_new(OP_GEOMETRY);
    switch (role) {
    case FROM_TANGENT:
        return add_geometry_input(code, OP_DEFAULT_TANGENT, shift);
    case FROM_UV:
        return add_geometry_input(code, OP_DEFAULT_UV, shift);
    case FROM_GENERATED:
        return add_geometry_input(code, OP_GENERATED, shift);
    case FROM_POSITION:
        return add_geometry_input(code, OP_POSITION, shift);
    case FROM_INCOMING:
        code_add(code, &geometry);
        return add_in_object_space(code, geometry.geometry.out_incoming, CONVERT_NORMAL);
    default:
        return (Operand3){OPERAND_IMPLICIT, 0, 0};
    }
}

static void lower_geometry(const NodeSite *site, Op *op)
{
    code_add(site->code, op);
    op->geometry.out_position = add_geometry_input(site->code, OP_POSITION, site->shift);
    op->geometry.out_tangent = add_geometry_input(site->code, OP_DEFAULT_TANGENT, site->shift);
    op->geometry.out_parametric = add_geometry_input(site->code, OP_PARAMETRIC, site->shift);
    op->geometry.out_pointiness = add_attribute_lookup(site, ATTR_POINTINESS).out_fac;
    op->geometry.out_random_per_island = add_attribute_lookup(site, ATTR_RANDOM_PER_ISLAND).out_fac;
}

static Operand3 add_object_coordinates(const NodeSite *site, Operand3 position)
{
    if (node_value(site->node, "use_transform")->flag) {
        Op op = op_new(OP_AFFINE);
        const Transform inverse = transform_inverse(&node_value(site->node, "ob_tfm")->transform);
        memcpy(op.affine.map.m, inverse.m, sizeof inverse.m);
        op.affine.vector = position;
        code_add(site->code, &op);
        return op.affine.out_vector;
    }
    return add_in_object_space(site->code, position, CONVERT_POINT);
}

static bool is_output_linked(const NodeSite *site, const char *name)
{
    const FieldTable outputs = site->node->type->outputs;
    return site->info->linked_outputs >> (field_find(outputs, name) - outputs.fields) & 1;
}

/* As in Cycles, a bump's samples lie along the window's own axes, whichever way the surface is. */
static Operand3 add_shifted_window(const NodeSite *site)
{
    const CompileOptions *options = site->lowering->options;
    const bool is_y = site->shift.flags & SHIFT_Y;
    Op center = op_new(OP_TEXTURE_COORDINATE);
    center.texture_coordinate.position =
        add_geometry_input(site->code, OP_POSITION, bump_shift(site->shift, 0, 0));
    code_add(site->code, &center);
    Op moved = op_new(OP_AFFINE);
    Transform step = transform_identity();
    step.m[is_y][3] = site->shift.distance / (float)(is_y ? options->height : options->width);
    memcpy(moved.affine.map.m, step.m, sizeof step.m);
    moved.affine.vector = center.texture_coordinate.out_window;
    code_add(site->code, &moved);
    site->lowering->summaries->reads_picture_size = true;
    return moved.affine.out_vector;
}

static void lower_texture_coordinate(const NodeSite *site, Op *op)
{
    TextureCoordinateOp *own = &op->texture_coordinate;
    own->position = add_geometry_input(site->code, OP_POSITION, site->shift);
    code_add(site->code, op);
    if ((site->shift.flags & (SHIFT_X | SHIFT_Y)) && is_output_linked(site, "window")) {
        own->out_window = add_shifted_window(site);
    }
    own->out_object = add_object_coordinates(site, own->position);
    own->out_normal = add_geometry_input(site->code, OP_OBJECT_NORMAL, site->shift);
    /* The instruction's own results are those of the instancer. */
    if (!node_value(site->node, "from_dupli")->flag) {
        own->out_generated = add_geometry_input(site->code, OP_GENERATED, site->shift);
        own->out_UV = add_geometry_input(site->code, OP_DEFAULT_UV, site->shift);
    }
}

Shift bump_shift(Shift from, int sample, float filter_width)
{
    static const uint32_t axes[BUMP_SAMPLES] = {0, SHIFT_X, SHIFT_Y};
    return (Shift){(from.flags & SHIFT_UNDISPLACED) | axes[sample], sample ? filter_width : 0};
}

void add_bump(ProgramCode *code, Op *op, Shift from, float filter_width)
{
    op->bump.center = add_geometry_input(code, OP_POSITION, bump_shift(from, 0, filter_width));
    op->bump.along_x = add_geometry_input(code, OP_POSITION, bump_shift(from, 1, filter_width));
    op->bump.along_y = add_geometry_input(code, OP_POSITION, bump_shift(from, 2, filter_width));
    op->bump.height = op->bump.filter_width = constant(0);
    code_add(code, op);
}

static void lower_bump(const NodeSite *site, Op *op)
{
    const NodeLink height = node_link(site->node, "height");
    if (height.node < 0 && node_link(site->node, "normal").node >= 0) {
        op->bump.out_normal = op->bump.normal; /* As in Cycles, it is not even normalised. */
        return;
    }
    const float width = node_value(site->node, "filter_width")->number;
    Operand *samples[BUMP_SAMPLES] = {&op->bump.sample_center, &op->bump.sample_x,
                                      &op->bump.sample_y};
    const bool is_flat = is_exactly(op->bump.strength, 0) || is_exactly(op->bump.distance, 0);
    for (int i = 0; i < BUMP_SAMPLES && height.node >= 0 && !is_flat; i++) {
        const Shift shift = bump_shift(site->shift, i, width);
        *samples[i] = lowered_link(site->lowering, height, FIELD_FLOAT, shift).x;
    }
    add_bump(site->code, op, site->shift, width);
}

bool apply_geometry_rule(const NodeSite *site, Op *op)
{
    switch (op_code(op)) {
    case OP_GEOMETRY:
        lower_geometry(site, op);
        return true;
    case OP_TEXTURE_COORDINATE:
        lower_texture_coordinate(site, op);
        return true;
    case OP_BUMP:
        lower_bump(site, op);
        return true;
    default:
        return apply_attribute_rule(site, op);
    }
}
