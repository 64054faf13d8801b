/* A shader's programs. Mix and Add nodes become weights, which flow from the output to the
 * closures; a closure that is reached in several ways is built once, with their sum. */
#include "compile/shader/lower.h"

/* What has reached a closure node. */
typedef struct Share {
    Operand weight;
    uint32_t region;
    float likely; /* The weight; a mix whose factor varies counts as even. */
} Share;

typedef struct Walk {
    Lowering *lowering;
    Code *code;
    ProgramKind kind;
    Share *shares; /* One a node; a weight of zero has not been reached. */
    Emission emission;
} Walk;

static const Shift here = {0, 0};

static float likely(Operand operand)
{
    return is_constant(operand) ? constant_value(operand) : 1;
}

/* The nodes that shape a lamp's light pass its strength on. */
static float likely_strength(const Code *code, Operand strength)
{
    Op maker;
    while (code_made_by(code, strength, OP_LIGHT_FALLOFF, &maker) ||
           code_made_by(code, strength, OP_IES_LIGHT, &maker)) {
        strength = op_code(&maker) == OP_IES_LIGHT ? maker.ies_light.strength
                                                   : maker.light_falloff.strength;
    }
    return likely(strength);
}

static void note_emission(Walk *walk, Share share, Operand3 color, Operand strength, bool plain)
{
    const Vec3 estimate = {likely(color.x), likely(color.y), likely(color.z)};
    walk->emission.estimate =
        vec3_add(walk->emission.estimate,
                 vec3_scale(estimate, share.likely * likely_strength(walk->code, strength)));
    walk->emission.exact &=
        plain && is_constant(share.weight) && is_constant3(color) && is_constant(strength);
}

static void note_principled_emission(Walk *walk, Share share, const PrincipledBsdfOp *op)
{
    if (!is_exactly(op->emission_strength, 0)) {
        share.likely *= fminf(fmaxf(likely(op->alpha), 0), 1);
        note_emission(walk, share, op->emission_color, op->emission_strength,
                      is_exactly(op->coat_weight, 0) && is_exactly(op->sheen_weight, 0) &&
                          is_constant(op->alpha));
    }
}

static void add_emission(Walk *walk, Share share, Operand3 color, Operand strength)
{
    if (!is_exactly3(color, 0) && !is_exactly(strength, 0)) {
        Op op = op_new(OP_EMISSION);
        op.emission.weight = share.weight;
        op.emission.color = color;
        op.emission.strength = strength;
        code_add_effect(walk->code, &op, share.region);
        note_emission(walk, share, color, strength, true);
    }
}

static void feed(Walk *walk, Link link, Share share)
{
    if (link.node < 0 || is_exactly(share.weight, 0) || walk->code->failed) {
        return;
    }
    const Node *source = &walk->lowering->graph->nodes.items[link.node];
    if (source->type->outputs.fields[link.output].type != FIELD_CLOSURE) {
        /* A colour where a closure belongs shines. */
        share.region = code_add_region(walk->code, share.region, share.weight);
        add_emission(walk, share, lower_link(walk->lowering, link, FIELD_COLOR, here), constant(1));
        return;
    }
    Share *sum = &walk->shares[link.node];
    if (!is_exactly(sum->weight, 0)) {
        Op op = op_new(OP_MATH);
        op.math.value1 = sum->weight;
        op.math.value2 = share.weight;
        code_add(walk->code, &op);
        share =
            (Share){op.math.out_value, code_common_region(walk->code, sum->region, share.region),
                    sum->likely + share.likely};
    }
    *sum = share;
}

static void feed_branches(Walk *walk, const Node *node, const Op *op, Share share)
{
    Share first = share;
    Share second = share;
    if (op_code(op) == OP_MIX_CLOSURE) {
        Op split = op_new(OP_MIX_CLOSURE_WEIGHT);
        split.mix_closure_weight.weight = share.weight;
        split.mix_closure_weight.fac = op->mix_closure.fac;
        code_add(walk->code, &split);
        const Operand given = op->mix_closure.fac;
        const float fac = is_constant(given) ? fminf(fmaxf(constant_value(given), 0), 1) : 0.5f;
        first.likely *= 1 - fac;
        second.likely *= fac;
        first.weight = fac == 1 ? constant(0) : split.mix_closure_weight.out_weight1;
        second.weight = fac == 0 ? constant(0) : split.mix_closure_weight.out_weight2;
    }
    feed(walk, node_link(node, "closure1"), first);
    feed(walk, node_link(node, "closure2"), second);
}

static bool belongs(uint32_t opcode, ProgramKind kind)
{
    if (opcode == OP_EMISSION || opcode >= FIRST_REWRITTEN_OP) {
        return true;
    }
    if (kind == PROGRAM_VOLUME) {
        return opcode >= FIRST_VOLUME_OP;
    }
    return opcode < (kind == PROGRAM_THIN ? FIRST_SURFACE_OP : FIRST_VOLUME_OP);
}

static void lower_closure(Walk *walk, uint32_t index)
{
    const Node *node = &walk->lowering->graph->nodes.items[index];
    Share share = walk->shares[index];
    if (is_exactly(share.weight, 0) || !belongs(node_opcode(node), walk->kind)) {
        return;
    }
    share.region = code_add_region(walk->code, share.region, share.weight);
    Op op = lower_closure_inputs(walk->lowering, index);
    if (op_code(&op) == OP_ADD_CLOSURE || op_code(&op) == OP_MIX_CLOSURE) {
        feed_branches(walk, node, &op, share);
    } else if (op_code(&op) == OP_EMISSION) {
        add_emission(walk, share, op.emission.color, op.emission.strength);
    } else if (op_code(&op) == OP_BACKGROUND) {
        add_emission(walk, share, op.background.color, op.background.strength);
    } else if (prepare_closure(walk->lowering, node, walk->kind, &op)) {
        if (op_code(&op) == OP_PRINCIPLED_BSDF) {
            note_principled_emission(walk, share, &op.principled_bsdf);
        }
        op.emission.weight = share.weight;
        code_add_effect(walk->code, &op, share.region);
    }
}

/* Like a displacement, an AOV's value is given as emission. */
static Emission lower_aov(Lowering *lowering, ProgramKind kind)
{
    const Op op = lower_closure_inputs(lowering, ARRAY_LAST(&lowering->order->nodes));
    Walk walk = {lowering, &lowering->code, kind, NULL, {.exact = true}};
    add_emission(&walk, (Share){constant(1), ROOT_REGION, 1},
                 kind == PROGRAM_COLOR_AOV ? op.aov_output.color : repeat3(op.aov_output.value),
                 constant(1));
    return walk.emission;
}

Emission lower_program(Lowering *lowering, const Shader *shader, ProgramKind kind)
{
    if (kind >= PROGRAM_COLOR_AOV) {
        return lower_aov(lowering, kind);
    }
    Code *code = &lowering->code;
    const Node *output = &shader->graph.nodes.items[OUTPUT_NODE];
    Walk walk = {
        lowering, code, kind, NEW(Share, shader->graph.nodes.count, code->error), {.exact = true}};
    if (code_check(code, walk.shares)) {
        if (kind == PROGRAM_SURFACE) {
            lower_surface_normal(lowering, shader, output);
        }
        const char *socket = kind == PROGRAM_VOLUME         ? "volume"
                             : kind == PROGRAM_DISPLACEMENT ? "displacement"
                                                            : "surface";
        feed(&walk, node_link(output, socket), (Share){constant(1), ROOT_REGION, 1});
    }
    for (size_t i = lowering->order->nodes.count; i-- > 0 && !code->failed;) {
        lower_closure(&walk, lowering->order->nodes.items[i]);
    }
    memory_free(walk.shares);
    return walk.emission;
}
