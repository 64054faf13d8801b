/* The start of a surface program, which may change the normal that the rest of it sees. */
#include "compile/shader/surface_normal.h"

#include "compile/shader/geometry_rules.h"
#include "compile/shader/lower.h"

static const Shift unshifted = {0, 0};

static void use_normal(Lowering *lowering, Operand3 normal)
{
    Op op = op_new(OP_USE_NORMAL);
    op.use_normal.normal = normal;
    code_add_effect(&lowering->code, &op, ROOT_REGION);
    lowering_invalidate(lowering);
}

/* Bends the normal by the displacement's height along it. When the vertices have moved too, this
 * starts again from the surface as it was, and so adds the detail that they lack. */
static void lower_displacement_bump(Lowering *lowering, NodeLink displacement, bool moved)
{
    const float filter_width = 0.1f;
    ProgramCode *code = &lowering->code;
    const Shift from = {moved ? SHIFT_UNDISPLACED : 0, 0};
    if (moved) {
        use_normal(lowering, add_geometry_input(code, OP_UNDISPLACED_NORMAL, unshifted));
    }
    Op geometry = op_new(OP_GEOMETRY);
    code_add(code, &geometry);
    Op op = op_new(OP_BUMP);
    Operand *samples[BUMP_SAMPLES] = {&op.bump.sample_center, &op.bump.sample_x, &op.bump.sample_y};
    for (int i = 0; i < BUMP_SAMPLES; i++) {
        const Shift shift = bump_shift(from, i, filter_width);
        *samples[i] = add_dot(code, lower_link(lowering, displacement, FIELD_VECTOR, shift),
                              geometry.geometry.out_normal);
    }
    op.bump.use_object_space = moved;
    op.bump.normal.x = OPERAND_IMPLICIT;
    op.bump.strength = op.bump.distance = constant(1);
    add_bump(code, &op, from, filter_width);
    use_normal(lowering, op.bump.out_normal);
}

void lower_surface_normal(Lowering *lowering, const Shader *shader, const ShaderNode *output)
{
    const NodeLink normal = node_link(output, "normal");
    const NodeLink displacement = node_link(output, "displacement");
    if (normal.node >= 0) {
        use_normal(lowering, lower_link(lowering, normal, FIELD_VECTOR, unshifted));
    } else if (displacement.node >= 0 && shader->displacement_method != DISPLACE_TRUE) {
        lower_displacement_bump(lowering, displacement,
                                shader->displacement_method == DISPLACE_BOTH);
    }
}
