/* Finds the instructions whose constants make them do nothing, or something simpler. Node groups
 * from libraries are full of these, since most of their controls are left alone. */
#include "compile/shader/simplify.h"

#include "base/transform.h"

#include <string.h>

static Operand add_math(ProgramCode *code, uint32_t type, Operand a, Operand b)
{
    Op op = op_new(OP_MATH);
    op.math.math_type = type;
    op.math.value1 = a;
    op.math.value2 = b;
    code_add(code, &op);
    return op.math.out_value;
}

/* The general power takes some sixty instructions. */
static void reduce_power(ProgramCode *code, MathOp *op)
{
    const bool cubes = is_exactly(op->value2, 3);
    if (is_exactly(op->value2, 0.5f)) {
        op->math_type = MATH_SQRT;
    } else if (is_exactly(op->value2, 2)) {
        op->math_type = MATH_MULTIPLY;
        op->value2 = op->value1;
    } else if (cubes || is_exactly(op->value2, 4)) {
        op->math_type = MATH_MULTIPLY;
        op->value2 = add_math(code, MATH_MULTIPLY, op->value1, op->value1);
        op->value1 = cubes ? op->value1 : op->value2;
    }
}

/* These return whether the results are settled. */
static bool simplify_math(ProgramCode *code, MathOp *op)
{
    const bool has_zero = is_exactly(op->value1, 0) || is_exactly(op->value2, 0);
    const uint32_t type = op->math_type;
    if (type == MATH_MULTIPLY && has_zero) {
        op->out_value = constant(0);
        return true;
    }
    if (type == MATH_POWER) {
        reduce_power(code, op);
    }
    const bool adds = type == MATH_ADD || type == MATH_SUBTRACT;
    const bool scales = type == MATH_MULTIPLY || type == MATH_DIVIDE || type == MATH_POWER;
    const float identity = adds ? 0 : 1;
    op->out_value = NONE;
    if ((adds || scales) && is_exactly(op->value2, identity)) {
        op->out_value = op->value1;
    } else if ((type == MATH_ADD || type == MATH_MULTIPLY) && is_exactly(op->value1, identity)) {
        op->out_value = op->value2;
    } else if (type == MATH_MULTIPLY_ADD && has_zero) {
        op->out_value = op->value3;
    }
    return op->out_value != NONE && !op->use_clamp;
}

static bool is_whole_mix(Operand fac)
{
    return is_exactly(fac, 0) || is_exactly(fac, 1);
}

/* Three modes limit their result even when they add nothing. */
static bool simplify_mix_color(MixColorOp *op)
{
    const uint32_t mode = op->blend_type;
    const bool limits = op->use_clamp_result || mode == BLEND_DODGE || mode == BLEND_BURN ||
                        mode == BLEND_EXCLUSION;
    op->out_result = is_exactly(op->fac, 0) ? op->a : op->b;
    return !limits && (mode == BLEND_MIX ? is_whole_mix(op->fac) : is_exactly(op->fac, 0));
}

static float table_entry(const ProgramCode *code, Table table, size_t index)
{
    return constant_value(code->programs->items[table.offset + index]);
}

/* Blender's curves start as straight lines, which it samples with a little rounding. */
static bool curves_are_identity(const ProgramCode *code, const RgbCurvesOp *op)
{
    const uint32_t count = op->curves.count;
    for (uint32_t i = 0; i < 3 * count && count > 1; i++) {
        const uint32_t sample = i / 3;
        const float x = op->min_x + (op->max_x - op->min_x) * (float)sample / (float)(count - 1);
        if (!(fabsf(table_entry(code, op->curves, i) - x) < 5e-7f)) {
            return false;
        }
    }
    return count > 1 && op->extrapolate && op->max_x > op->min_x;
}

static bool ramp_is_grey(const ProgramCode *code, Table ramp)
{
    for (size_t i = 0; i < 3 * (size_t)ramp.count; i++) {
        if (table_entry(code, ramp, i) != table_entry(code, ramp, i - i % 3)) {
            return false;
        }
    }
    return true;
}

/* A map of a map is one map. */
static void compose_affine(const ProgramCode *code, AffineOp *op)
{
    Op inner;
    if (code_made_by(code, op->vector.x, OP_AFFINE, &inner) &&
        memcmp(&inner.affine.out_vector, &op->vector, sizeof op->vector) == 0) {
        Transform first;
        Transform second;
        memcpy(first.m, inner.affine.map.m, sizeof first.m);
        memcpy(second.m, op->map.m, sizeof second.m);
        const Transform both = transform_multiply(&second, &first);
        memcpy(op->map.m, both.m, sizeof both.m);
        op->vector = inner.affine.vector;
    }
}

static bool simplify(ProgramCode *code, Op *op)
{
    switch (op_code(op)) {
    case OP_MATH:
        return simplify_math(code, &op->math);
    case OP_MIX_COLOR:
        return simplify_mix_color(&op->mix_color);
    case OP_MIX_FLOAT:
        op->mix_float.out_result =
            is_exactly(op->mix_float.fac, 0) ? op->mix_float.a : op->mix_float.b;
        return is_whole_mix(op->mix_float.fac);
    case OP_MIX_VECTOR:
        op->mix_vector.out_result =
            is_exactly(op->mix_vector.fac, 0) ? op->mix_vector.a : op->mix_vector.b;
        return is_whole_mix(op->mix_vector.fac);
    case OP_INVERT:
        op->invert.out_color = op->invert.color;
        return is_exactly(op->invert.fac, 0);
    case OP_RGB_CURVES:
    case OP_VECTOR_CURVES: /* Its sockets are laid out alike. */
        op->rgb_curves.out_value = op->rgb_curves.value;
        return is_exactly(op->rgb_curves.fac, 0) || curves_are_identity(code, &op->rgb_curves);
    case OP_AFFINE:
        compose_affine(code, &op->affine);
        return false;
    default:
        return false;
    }
}

static void keep_grey(Operand3 *result, bool grey)
{
    *result = grey ? repeat3(result->x) : *result;
}

static void share_results(const ProgramCode *code, Op *op)
{
    switch (op_code(op)) {
    case OP_NOISE_TEXTURE:
        op->noise_texture.out_color.x = op->noise_texture.out_fac;
        break;
    case OP_WAVE_TEXTURE:
        op->wave_texture.out_color = repeat3(op->wave_texture.out_fac);
        break;
    case OP_GRADIENT_TEXTURE:
        op->gradient_texture.out_color = repeat3(op->gradient_texture.out_fac);
        break;
    case OP_RGB_RAMP:
        keep_grey(&op->rgb_ramp.out_color, ramp_is_grey(code, op->rgb_ramp.ramp));
        break;
    case OP_MIX_COLOR:
        keep_grey(&op->mix_color.out_result, is_grey(op->mix_color.a) && is_grey(op->mix_color.b));
        break;
    case OP_INVERT:
        keep_grey(&op->invert.out_color, is_grey(op->invert.color));
        break;
    case OP_GAMMA:
        keep_grey(&op->gamma.out_color, is_grey(op->gamma.color));
        break;
    case OP_BRIGHTNESS_CONTRAST:
        keep_grey(&op->brightness_contrast.out_color, is_grey(op->brightness_contrast.color));
        break;
    default:
        break;
    }
}

void code_add_simplified(ProgramCode *code, Op *op)
{
    if (code->failed || !simplify(code, op)) {
        code_add(code, op);
        share_results(code, op);
    }
}
