/* A shader's programs. Mix and Add nodes become weights, which flow from the output to the
 * closures; a closure that is reached in several ways is built once, with their sum. */
#include "compile/shader/lower.h"
#include "compile/shader/spectrum.h"
#include "kernel/data/closure_choices.h"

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
static bool trim_principled(Walk *walk, Share share, Op *whole)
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
    if (emits) {
        share.likely *= fminf(fmaxf(likely(op->alpha), 0), 1);
        note_emission(walk, share, op->emission_color, op->emission_strength,
                      !layered && is_constant(op->alpha));
    }
    drop_unless(op->subsurface_weight, WORD(subsurface_scale), WORD(subsurface_anisotropy));
    drop_unless(op->anisotropic, WORD(anisotropic_rotation), WORD(tangent.z));
    drop_unless(op->sheen_weight, WORD(sheen_roughness), WORD(sheen_tint.z));
    drop_unless(op->coat_weight, WORD(coat_roughness), WORD(coat_normal.z));
    drop_unless(op->emission_strength, WORD(emission_color), WORD(emission_color.z));
    drop_unless(op->thin_film_thickness, WORD(thin_film_ior), WORD(thin_film_ior));
    if (walk->kind == PROGRAM_THIN && !sheet) {
        drop(WORD(base_color), WORD(ior));
        drop(WORD(diffuse_roughness), WORD(transmission_weight));
        drop(WORD(thin_film_thickness), WORD(thin_film_ior));
        if (!emits || !layered) {
            drop(WORD(normal), WORD(coat_normal.z));
        }
    }
#undef WORD
    return walk->kind == PROGRAM_SURFACE || emits || sheet || !is_exactly(op->alpha, 1);
}

static void drop_tangent(Operand anisotropy, Operand3 *tangent)
{
    if (is_exactly(anisotropy, 0)) {
        *tangent = repeat3(constant(0));
    }
}

static Operand add_curve_random(Code *code)
{
    Op op = op_new(OP_LOOKUP);
    op.lookup.attribute = ATTR_RANDOM_PER_ELEMENT;
    code_add(code, &op);
    return op.lookup.out_fac;
}

static void add_glow(Walk *walk, PrincipledVolumeOp *volume)
{
    if (is_exactly(volume->blackbody_intensity, 0) || walk->code->failed) {
        return;
    }
    FloatArray table = {0};
    code_check(walk->code, blackbody_table(&table, walk->code->error));
    Op op = op_new(OP_BLACKBODY);
    op.blackbody.temperature = volume->temperature;
    op.blackbody.table = code_add_table(walk->code, table.items, table.count);
    ARRAY_FREE(&table);
    code_add(walk->code, &op);
    volume->blackbody = op.blackbody.out_color;
}

/* Puts an instruction into the form that the kernel wants. False when it would do nothing. */
static bool prepare_closure(Walk *walk, const Node *node, Share share, Op *op)
{
    static const uint32_t glossy_distributions[] = {DISTRIBUTION_BECKMANN, DISTRIBUTION_GGX,
                                                    DISTRIBUTION_ASHIKHMIN_SHIRLEY,
                                                    DISTRIBUTION_MULTI_GGX};
    switch (op_code(op)) {
    case OP_PRINCIPLED_BSDF:
        return trim_principled(walk, share, op);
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
            op->principled_hair_bsdf.random = add_curve_random(walk->code);
        }
        break;
    case OP_PRINCIPLED_VOLUME:
        add_glow(walk, &op->principled_volume);
        break;
    default:
        break;
    }
    return true;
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
    } else if (prepare_closure(walk, node, share, &op)) {
        op.emission.weight = share.weight;
        code_add_effect(walk->code, &op, share.region);
    }
}

static void use_normal(Lowering *lowering, Operand3 normal)
{
    Op op = op_new(OP_USE_NORMAL);
    op.use_normal.normal = normal;
    code_add_effect(&lowering->code, &op, ROOT_REGION);
    lowering_forget(lowering);
}

/* Bends the normal by the displacement's height along it. When the vertices have moved too, this
 * starts again from the surface as it was, and so adds the detail that they lack. */
static void lower_displacement_bump(Lowering *lowering, Link displacement, bool moved)
{
    const float filter_width = 0.1f;
    Code *code = &lowering->code;
    const Shift from = {moved ? SHIFT_UNDISPLACED : 0, 0};
    if (moved) {
        use_normal(lowering, add_source(code, OP_UNDISPLACED_NORMAL, here));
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

static void lower_surface_normal(Lowering *lowering, const Shader *shader, const Node *output)
{
    const Link normal = node_link(output, "normal");
    const Link displacement = node_link(output, "displacement");
    if (normal.node >= 0) {
        use_normal(lowering, lower_link(lowering, normal, FIELD_VECTOR, here));
    } else if (displacement.node >= 0 && shader->displacement_method != DISPLACE_TRUE) {
        lower_displacement_bump(lowering, displacement,
                                shader->displacement_method == DISPLACE_BOTH);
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
