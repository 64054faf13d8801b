/* Lowers the closure nodes of a shader program. Mix and Add nodes become weights, which flow from
 * the output to the closures; a closure that is reached in several ways is built once, with their
 * sum. */
#include "compile/shader/closures.h"

#include "compile/shader/closure_rules.h"
#include "compile/shader/fuse.h"
#include "compile/shader/lower.h"
#include "compile/shader/surface_normal.h"

/* What has reached a closure node. */
typedef struct ClosureWeight {
    Operand weight;
    uint32_t region;
    float expected; /* The weight; a mix whose factor varies counts as even. */
} ClosureWeight;

typedef struct ClosureTraversal {
    Lowering *lowering;
    ProgramCode *code;
    ProgramKind kind;
    ClosureWeight *weights; /* One for each node; a weight of zero has not been reached. */
    EmissionEstimate emission;
} ClosureTraversal;

static const Shift unshifted = {0, 0};

static float expected(Operand operand)
{
    return is_constant(operand) ? constant_value(operand) : 1;
}

/* The nodes that shape a lamp's light pass its strength on. */
static float estimate_strength(const ProgramCode *code, Operand strength)
{
    Op maker;
    while (code_made_by(code, strength, OP_LIGHT_FALLOFF, &maker) ||
           code_made_by(code, strength, OP_IES_LIGHT, &maker)) {
        strength = op_code(&maker) == OP_IES_LIGHT ? maker.ies_light.strength
                                                   : maker.light_falloff.strength;
    }
    return expected(strength);
}

static void note_emission(ClosureTraversal *traversal, ClosureWeight incoming, Operand3 color,
                          Operand strength, bool plain)
{
    const Vec3 estimate = {expected(color.x), expected(color.y), expected(color.z)};
    traversal->emission.estimate = vec3_add(
        traversal->emission.estimate,
        vec3_scale(estimate, incoming.expected * estimate_strength(traversal->code, strength)));
    traversal->emission.exact &=
        plain && is_constant(incoming.weight) && is_constant3(color) && is_constant(strength);
}

static void note_principled_emission(ClosureTraversal *traversal, ClosureWeight incoming,
                                     const PrincipledBsdfOp *op)
{
    if (!is_exactly(op->emission_strength, 0)) {
        incoming.expected *= fminf(fmaxf(expected(op->alpha), 0), 1);
        note_emission(traversal, incoming, op->emission_color, op->emission_strength,
                      is_exactly(op->coat_weight, 0) && is_exactly(op->sheen_weight, 0) &&
                          is_constant(op->alpha));
    }
}

static void add_emission(ClosureTraversal *traversal, ClosureWeight incoming, Operand3 color,
                         Operand strength)
{
    if (!is_exactly3(color, 0) && !is_exactly(strength, 0)) {
        Op op = op_new(OP_EMISSION);
        op.emission.weight = incoming.weight;
        op.emission.color = color;
        op.emission.strength = strength;
        code_add_effect(traversal->code, &op, incoming.region);
        note_emission(traversal, incoming, color, strength, true);
    }
}

static void propagate_weight(ClosureTraversal *traversal, NodeLink link, ClosureWeight incoming)
{
    if (link.node < 0 || is_exactly(incoming.weight, 0) || traversal->code->failed) {
        return;
    }
    const ShaderNode *source = &traversal->lowering->graph->nodes.items[link.node];
    if (source->type->outputs.fields[link.output].type != FIELD_CLOSURE) {
        /* A colour where a closure belongs shines. */
        incoming.region = code_add_region(traversal->code, incoming.region, incoming.weight);
        add_emission(traversal, incoming,
                     lower_link(traversal->lowering, link, FIELD_COLOR, unshifted), constant(1));
        return;
    }
    ClosureWeight *sum = &traversal->weights[link.node];
    if (!is_exactly(sum->weight, 0)) {
        Op op = op_new(OP_MATH);
        op.math.value1 = sum->weight;
        op.math.value2 = incoming.weight;
        code_add(traversal->code, &op);
        incoming = (ClosureWeight){
            op.math.out_value, code_common_region(traversal->code, sum->region, incoming.region),
            sum->expected + incoming.expected};
    }
    *sum = incoming;
}

static void propagate_to_branches(ClosureTraversal *traversal, const ShaderNode *node, const Op *op,
                                  ClosureWeight incoming)
{
    ClosureWeight first = incoming;
    ClosureWeight second = incoming;
    if (op_code(op) == OP_MIX_CLOSURE) {
        Op split = op_new(OP_MIX_CLOSURE_WEIGHT);
        split.mix_closure_weight.weight = incoming.weight;
        split.mix_closure_weight.fac = op->mix_closure.fac;
        code_add(traversal->code, &split);
        const Operand given = op->mix_closure.fac;
        const float fac = is_constant(given) ? fminf(fmaxf(constant_value(given), 0), 1) : 0.5f;
        first.expected *= 1 - fac;
        second.expected *= fac;
        first.weight = fac == 1 ? constant(0) : split.mix_closure_weight.out_weight1;
        second.weight = fac == 0 ? constant(0) : split.mix_closure_weight.out_weight2;
    }
    propagate_weight(traversal, node_link(node, "closure1"), first);
    propagate_weight(traversal, node_link(node, "closure2"), second);
}

static bool belongs_in_program(uint32_t opcode, ProgramKind kind)
{
    if (opcode == OP_EMISSION || opcode >= FIRST_REWRITTEN_OP) {
        return true;
    }
    if (kind == PROGRAM_VOLUME) {
        return opcode >= FIRST_VOLUME_OP;
    }
    return opcode < (kind == PROGRAM_OPACITY ? FIRST_SURFACE_OP : FIRST_VOLUME_OP);
}

static void lower_closure(ClosureTraversal *traversal, uint32_t index)
{
    const ShaderNode *node = &traversal->lowering->graph->nodes.items[index];
    ClosureWeight incoming = traversal->weights[index];
    if (is_exactly(incoming.weight, 0) || !belongs_in_program(node_opcode(node), traversal->kind)) {
        return;
    }
    incoming.region = code_add_region(traversal->code, incoming.region, incoming.weight);
    Op op = lower_closure_inputs(traversal->lowering, index);
    if (op_code(&op) == OP_ADD_CLOSURE || op_code(&op) == OP_MIX_CLOSURE) {
        propagate_to_branches(traversal, node, &op, incoming);
    } else if (op_code(&op) == OP_EMISSION) {
        add_emission(traversal, incoming, op.emission.color, op.emission.strength);
    } else if (op_code(&op) == OP_BACKGROUND) {
        add_emission(traversal, incoming, op.background.color, op.background.strength);
    } else if (prepare_closure(traversal->lowering, node, traversal->kind, &op)) {
        if (op_code(&op) == OP_PRINCIPLED_BSDF) {
            note_principled_emission(traversal, incoming, &op.principled_bsdf);
        }
        op.emission.weight = incoming.weight;
        code_add_effect(traversal->code, &op, incoming.region);
    }
}

/* Like a displacement, an AOV's value is given as emission. */
static EmissionEstimate lower_aov(Lowering *lowering, ProgramKind kind)
{
    const Op op = lower_closure_inputs(lowering, ARRAY_LAST(&lowering->order->nodes));
    ClosureTraversal traversal = {lowering, &lowering->code, kind, NULL, {.exact = true}};
    add_emission(&traversal, (ClosureWeight){constant(1), ROOT_REGION, 1},
                 kind == PROGRAM_COLOR_AOV ? op.aov_output.color : repeat3(op.aov_output.value),
                 constant(1));
    return traversal.emission;
}

EmissionEstimate lower_program(Lowering *lowering, const Shader *shader, ProgramKind kind)
{
    if (kind >= PROGRAM_COLOR_AOV) {
        return lower_aov(lowering, kind);
    }
    ProgramCode *code = &lowering->code;
    const ShaderNode *output = &shader->graph.nodes.items[OUTPUT_NODE];
    ClosureTraversal traversal = {lowering,
                                  code,
                                  kind,
                                  NEW(ClosureWeight, shader->graph.nodes.count, code->error),
                                  {.exact = true}};
    if (code_check(code, traversal.weights)) {
        if (kind == PROGRAM_SURFACE) {
            lower_surface_normal(lowering, shader, output);
        }
        const char *socket = kind == PROGRAM_VOLUME         ? "volume"
                             : kind == PROGRAM_DISPLACEMENT ? "displacement"
                                                            : "surface";
        propagate_weight(&traversal, node_link(output, socket),
                         (ClosureWeight){constant(1), ROOT_REGION, 1});
    }
    for (size_t i = lowering->order->nodes.count; i-- > 0 && !code->failed;) {
        lower_closure(&traversal, lowering->order->nodes.items[i]);
    }
    memory_free(traversal.weights);
    code_fuse(code);
    return traversal.emission;
}
