/* The closure nodes whose instructions are not simply their sockets. */
#include "compile/shader/closure_rules.h"

#include "compile/shader/attribute_rules.h"
#include "compile/shader/rules.h"
#include "kernel/data/closure_enums.h"

/* Stops the operands from `first` to `last` needing anything, by making those that vary zero. */
static void drop(Operand *first, const Operand *last)
{
    for (Operand *operand = first; operand <= last; operand++) {
        *operand = is_constant(*operand) ? *operand : constant(0);
    }
}

static void drop_unless(Operand weight, Operand *first, const Operand *last)
{
    if (is_exactly(weight, 0)) {
        drop(first, last);
    }
}

/* Returns false when nothing of the node is left. */
static bool trim_principled(ProgramKind kind, Op *whole)
{
    PrincipledBsdfOp *op = &whole->principled_bsdf;
    uint32_t *const words = whole->words;
#define WORD(member) (words + offsetof(PrincipledBsdfOp, member) / sizeof *words)
    op->distribution += DISTRIBUTION_GGX;
    if (is_exactly3(op->emission_color, 0)) {
        op->emission_strength = constant(0);
    }
    const bool emits = !is_exactly(op->emission_strength, 0);
    const bool layered = !is_exactly(op->coat_weight, 0) || !is_exactly(op->sheen_weight, 0);
    const bool sheet = !is_exactly(op->thin_wall, 0) && !is_exactly(op->transmission_weight, 0);
    drop_unless(op->subsurface_weight, WORD(subsurface_scale), WORD(subsurface_anisotropy));
    drop_unless(op->anisotropic, WORD(anisotropic_rotation), WORD(tangent.z));
    drop_unless(op->sheen_weight, WORD(sheen_roughness), WORD(sheen_tint.z));
    drop_unless(op->coat_weight, WORD(coat_roughness), WORD(coat_normal.z));
    drop_unless(op->emission_strength, WORD(emission_color), WORD(emission_color.z));
    drop_unless(op->thin_film_thickness, WORD(thin_film_ior), WORD(thin_film_ior));
    if (kind == PROGRAM_OPACITY && !sheet) {
        drop(WORD(base_color), WORD(ior));
        drop(WORD(diffuse_roughness), WORD(transmission_weight));
        drop(WORD(thin_film_thickness), WORD(thin_film_ior));
        if (!emits || !layered) {
            drop(WORD(normal), WORD(coat_normal.z));
        }
    }
#undef WORD
    return kind == PROGRAM_SURFACE || emits || sheet || !is_exactly(op->alpha, 1);
}

static void drop_tangent(Operand anisotropy, Operand3 *tangent)
{
    if (is_exactly(anisotropy, 0)) {
        *tangent = repeat3(constant(0));
    }
}

static Operand add_curve_random(ProgramCode *code)
{
    Op op = op_new(OP_LOOKUP);
    op.lookup.attribute = ATTR_RANDOM_PER_ELEMENT;
    code_add(code, &op);
    return op.lookup.out_fac;
}

static Operand add_product(ProgramCode *code, Operand a, Operand b)
{
    Op op = op_new(OP_MATH);
    op.math.math_type = MATH_MULTIPLY;
    op.math.value1 = a;
    op.math.value2 = b;
    code_add(code, &op);
    return op.math.out_value;
}

/* The grids that a Principled Volume names multiply its inputs. Two have names by default. */
static void apply_grids(Lowering *lowering, const ShaderNode *node, PrincipledVolumeOp *volume)
{
    const NodeSite site = {.lowering = lowering, .code = &lowering->code, .node = node};
    const char *density = node_value(node, "density_attribute")->text;
    const char *temperature = node_value(node, "temperature_attribute")->text;
    VoxelLookupOp grid;
    if (add_voxel_lookup(&site, density ? density : "density", GRID_AS_FACTOR, &grid)) {
        volume->density = add_product(site.code, volume->density, grid.out_fac);
    }
    if (!is_exactly(volume->blackbody_intensity, 0) &&
        add_voxel_lookup(&site, temperature ? temperature : "temperature", GRID_AS_TEMPERATURE,
                         &grid)) {
        volume->temperature = add_product(site.code, volume->temperature, grid.out_fac);
    }
    if (add_voxel_lookup(&site, node_value(node, "color_attribute")->text, GRID_AS_FACTOR, &grid)) {
        Op op = op_new(OP_VECTOR_MATH);
        op.vector_math.math_type = VECTOR_MULTIPLY;
        op.vector_math.vector1 = volume->color;
        op.vector_math.vector2 = grid.out_vector;
        code_add(site.code, &op);
        volume->color = op.vector_math.out_vector;
    }
}

static void add_blackbody(Lowering *lowering, PrincipledVolumeOp *volume)
{
    if (!is_exactly(volume->blackbody_intensity, 0)) {
        Op op = op_new(OP_BLACKBODY);
        op.blackbody.temperature = volume->temperature;
        op.blackbody.table = add_spectrum_table(lowering, OP_BLACKBODY);
        code_add(&lowering->code, &op);
        volume->blackbody = op.blackbody.out_color;
    }
}

bool prepare_closure(Lowering *lowering, const ShaderNode *node, ProgramKind kind, Op *op)
{
    static const uint32_t glossy_distributions[] = {DISTRIBUTION_BECKMANN, DISTRIBUTION_GGX,
                                                    DISTRIBUTION_ASHIKHMIN_SHIRLEY,
                                                    DISTRIBUTION_MULTI_GGX};
    switch (op_code(op)) {
    case OP_PRINCIPLED_BSDF:
        return trim_principled(kind, op);
    case OP_GLOSSY_BSDF:
        op->glossy_bsdf.distribution = glossy_distributions[op->glossy_bsdf.distribution];
        drop_tangent(op->glossy_bsdf.anisotropy, &op->glossy_bsdf.tangent);
        break;
    case OP_METALLIC_BSDF:
        drop_tangent(op->metallic_bsdf.anisotropy, &op->metallic_bsdf.tangent);
        break;
    case OP_HAIR_BSDF:
        if (node_link(node, "tangent").node < 0) {
            op->hair_bsdf.tangent.x = OPERAND_IMPLICIT;
        }
        break;
    case OP_PRINCIPLED_HAIR_BSDF:
        if (node_link(node, "random").node < 0) {
            op->principled_hair_bsdf.random = add_curve_random(&lowering->code);
        }
        break;
    case OP_PRINCIPLED_VOLUME:
        apply_grids(lowering, node, &op->principled_volume);
        add_blackbody(lowering, &op->principled_volume);
        break;
    default:
        break;
    }
    return true;
}
