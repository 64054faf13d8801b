/* Most vectors are a fixed map of the UVs or of the position. Their gradients have a closed form,
 * so the nodes that make them need not run again beside the point. */
#include "compile/shader/footprint.h"

#include "base/transform.h"

#include <string.h>

static bool is_same(Operand3 a, Operand3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool is_position(const ProgramCode *code, Operand3 vector)
{
    Op maker;
    return code_made_by(code, vector.x, OP_POSITION, &maker) && !maker.position.shift.flags &&
           is_same(maker.position.out_vector, vector);
}

static uint32_t find_source(const ProgramCode *code, Operand3 vector)
{
    Op maker;
    if (code_made_by(code, vector.x, OP_DEFAULT_UV, &maker) &&
        is_same(maker.default_uv.out_vector, vector)) {
        return FOOTPRINT_OF_UV;
    }
    const VectorTransformOp *change = &maker.vector_transform;
    if (code_made_by(code, vector.x, OP_VECTOR_TRANSFORM, &maker) &&
        is_same(change->out_vector, vector) && change->transform_type == CONVERT_POINT &&
        change->convert_from == SPACE_WORLD && change->convert_to == SPACE_OBJECT &&
        is_position(code, change->vector)) {
        return FOOTPRINT_OF_OBJECT;
    }
    return is_position(code, vector) ? FOOTPRINT_OF_POSITION : FOOTPRINT_SAMPLED;
}

Operand3 add_footprint(ProgramCode *code, Operand3 center, Operand3 along_x, Operand3 along_y)
{
    Op op = op_new(OP_FOOTPRINT);
    const Transform identity = transform_identity();
    memcpy(op.footprint.map.m, identity.m, sizeof identity.m);
    Op maker;
    const bool is_mapped =
        code_made_by(code, center.x, OP_AFFINE, &maker) && is_same(maker.affine.out_vector, center);
    op.footprint.source = find_source(code, is_mapped ? maker.affine.vector : center);
    if (op.footprint.source == FOOTPRINT_SAMPLED) {
        op.footprint.center = center;
        op.footprint.along_x = along_x;
        op.footprint.along_y = along_y;
    } else if (is_mapped) {
        op.footprint.map = maker.affine.map;
    }
    code_add(code, &op);
    return op.footprint.out_spread;
}
