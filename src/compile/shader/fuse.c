/* Fuses the three copies of a node that a bump reads into one instruction. The copies are found
 * by following the bump's three heights back through the code, side by side. */
#include "compile/shader/fuse.h"

#include "compile/shader/schedule.h"

#include <string.h>

#define WORD_OF(Type, member) (uint32_t)(offsetof(Type, member) / sizeof(uint32_t))

/* Consecutive words of an instruction. */
typedef struct WordRange {
    uint32_t first, count;
} WordRange;

/* A fused instruction is the centre's, then the other two samples' inputs, then their results. */
typedef struct FusionRule {
    uint32_t opcode, fused_opcode;
    WordRange inputs;  /* Only these may differ among the samples. */
    WordRange results; /* Only these may be read. */
} FusionRule;

#define RULE(Type, opcode, fused_opcode, input, input_count, result, result_count) \
    {                                                                              \
        opcode, fused_opcode, {WORD_OF(Type, input), input_count},                 \
        {                                                                          \
            WORD_OF(Type, result), result_count                                    \
        }                                                                          \
    }

static const FusionRule fusion_rules[] = {
    RULE(NoiseTextureOp, OP_NOISE_TEXTURE, OP_BUMP_NOISE, vector, 3, out_fac, 4),
    RULE(WaveTextureOp, OP_WAVE_TEXTURE, OP_BUMP_WAVE, vector, 3, out_fac, 1),
    RULE(VoronoiTextureOp, OP_VORONOI_DISTANCE, OP_BUMP_VORONOI, vector, 3, out_distance, 1),
    RULE(AffineOp, OP_AFFINE, OP_BUMP_AFFINE, vector, 3, out_vector, 3),
    RULE(VectorTransformOp, OP_VECTOR_TRANSFORM, OP_BUMP_TO_OBJECT, vector, 3, out_vector, 3),
    RULE(MathOp, OP_MATH, OP_BUMP_MATH, value1, 3, out_value, 1),
    RULE(RgbRampOp, OP_RGB_RAMP, OP_BUMP_RAMP, fac, 1, out_color, 1),
    RULE(MixColorOp, OP_MIX_COLOR, OP_BUMP_MIX, a, 6, out_result, 3)};

typedef struct FusionState {
    uint32_t beside[2]; /* The instructions that do the same at a bump's other samples, plus one. */
    uint32_t absorbed_by; /* The instruction that now makes its results, plus one. */
    uint32_t depth;       /* The longest chain of instructions that ends in it. */
    bool is_live, is_fused;
} FusionState;

typedef struct Fusion {
    ProgramCode *code;
    FusionState *states; /* One for each instruction. */
    bool *is_read;       /* One for each value. */
} Fusion;

static void find_depths(Fusion *fusion)
{
    for (size_t i = 0; i < fusion->code->instructions.count; i++) {
        const uint32_t *words = code_words(fusion->code, i);
        for (size_t word = 0; words_layout(words)[word]; word++) {
            if (word_reads_value(words, word)) {
                const uint32_t depth = fusion->states[code_maker(fusion->code, words[word])].depth;
                fusion->states[i].depth = MAX(fusion->states[i].depth, depth + 1);
            }
        }
    }
}

static bool has_only_distance(const Fusion *fusion, const Op *op)
{
    const VoronoiTextureOp *voronoi = &op->voronoi_texture;
    for (uint32_t i = WORD_OF(VoronoiTextureOp, out_color);
         i <= WORD_OF(VoronoiTextureOp, out_radius); i++) {
        if (fusion->is_read[op->words[i] - OPERAND_SLOT]) {
            return false;
        }
    }
    return voronoi->dimensions + 1 == 3 &&
           (voronoi->feature == VORONOI_DISTANCE_TO_EDGE ||
            (voronoi->metric == METRIC_EUCLIDEAN &&
             (voronoi->feature == VORONOI_F1 || voronoi->feature == VORONOI_SMOOTH_F1)));
}

/* Readers come after what they read, so one pass backwards finds all that is needed. */
static void find_live(Fusion *fusion)
{
    const ProgramCode *code = fusion->code;
    for (size_t i = code->instructions.count; i-- > 0;) {
        fusion->states[i].is_live |= code->instructions.items[i].region != NONE;
        if (!fusion->states[i].is_live) {
            continue;
        }
        const Op op = code_instruction(code, i);
        for (size_t word = 0; words_layout(op.words)[word]; word++) {
            if (word_reads_value(op.words, word)) {
                fusion->is_read[op.words[word] - OPERAND_SLOT] = true;
                fusion->states[code_maker(code, op.words[word])].is_live = true;
            }
        }
        if (op_code(&op) == OP_VORONOI_TEXTURE && has_only_distance(fusion, &op)) {
            code_words(code, i)[0] = op_new(OP_VORONOI_DISTANCE).words[0];
        }
    }
}

/* Notes that three values are one quantity at the three samples. */
static void match_samples(Fusion *fusion, Operand center, Operand x, Operand y)
{
    if (!is_constant(center) && !is_constant(x) && !is_constant(y)) {
        FusionState *state = &fusion->states[code_maker(fusion->code, center)];
        state->beside[0] = code_maker(fusion->code, x) + 1;
        state->beside[1] = code_maker(fusion->code, y) + 1;
    }
}

static bool has_fusable_mode(const Op *op)
{
    switch (op_code(op)) {
    case OP_NOISE_TEXTURE:
        return op->noise_texture.dimensions + 1 == 3;
    case OP_VECTOR_TRANSFORM:
        return op->vector_transform.transform_type == CONVERT_POINT &&
               op->vector_transform.convert_from == SPACE_WORLD &&
               op->vector_transform.convert_to == SPACE_OBJECT;
    case OP_MATH:
        return op->math.math_type <= MATH_MULTIPLY || op->math.math_type == MATH_MULTIPLY_ADD;
    case OP_MIX_COLOR:
        return !op->mix_color.use_clamp_result && (op->mix_color.blend_type <= BLEND_ADD ||
                                                   op->mix_color.blend_type == BLEND_LINEAR_LIGHT);
    default:
        return true;
    }
}

static bool is_in_range(uint32_t word, WordRange range)
{
    return word >= range.first && word < range.first + range.count;
}

static bool fits_rule(const Fusion *fusion, const FusionRule *rule, const Op *center,
                      const Op *sample)
{
    const char *layout = words_layout(center->words);
    for (uint32_t i = 0; layout[i]; i++) {
        if (layout[i] == WORD_RESULT
                ? !is_in_range(i, rule->results) && fusion->is_read[sample->words[i] - OPERAND_SLOT]
                : !is_in_range(i, rule->inputs) && sample->words[i] != center->words[i]) {
            return false;
        }
    }
    return true;
}

/* NULL if there is none. */
static const FusionRule *find_rule(const Fusion *fusion, const Op *center, const Op *x, const Op *y)
{
    for (size_t i = 0; i < COUNT_OF(fusion_rules); i++) {
        const FusionRule *rule = &fusion_rules[i];
        if (rule->opcode == op_code(center) && has_fusable_mode(center) &&
            fits_rule(fusion, rule, center, center) && fits_rule(fusion, rule, center, x) &&
            fits_rule(fusion, rule, center, y)) {
            return rule;
        }
    }
    return NULL;
}

/* Instructions of one depth cannot depend on each other, so fusing them makes no loop. */
static bool can_fuse(const Fusion *fusion, uint32_t center, uint32_t x, uint32_t y)
{
    const FusionState *states = fusion->states;
    return center != x && center != y && x != y && !states[center].is_fused &&
           !states[x].is_fused && !states[y].is_fused && states[x].depth == states[center].depth &&
           states[y].depth == states[center].depth;
}

static void fuse_samples(Fusion *fusion, uint32_t center, const FusionRule *rule)
{
    ProgramCode *code = fusion->code;
    Op fused = code_instruction(code, center);
    uint32_t *beside = fused.words + strlen(words_layout(fused.words));
    uint32_t *results = beside + 2 * (size_t)rule->inputs.count;
    fused.words[0] = op_new(rule->fused_opcode).words[0];
    for (size_t i = 0; i < 2; i++) {
        const uint32_t side = fusion->states[center].beside[i] - 1;
        const uint32_t *words = code_words(code, side);
        memcpy(beside + rule->inputs.count * i, words + rule->inputs.first,
               rule->inputs.count * sizeof *words);
        memcpy(results + rule->results.count * i, words + rule->results.first,
               rule->results.count * sizeof *words);
        fusion->states[side].absorbed_by = center + 1;
        fusion->states[side].is_fused = true;
    }
    fusion->states[center].is_fused = true;
    const uint32_t first_word = (uint32_t)code->words.count;
    if (code_check(code, ARRAY_APPEND(&code->words, fused.words,
                                      fused.words[0] >> HEADER_LENGTH_SHIFT, code->error))) {
        code->instructions.items[center].first_word = first_word;
    }
}

/* Returns whether it fused the instruction with its copies. */
static bool follow_samples(Fusion *fusion, uint32_t index)
{
    const Op center = code_instruction(fusion->code, index);
    const uint32_t *beside = fusion->states[index].beside;
    if (op_code(&center) == OP_BUMP) {
        match_samples(fusion, center.bump.sample_center, center.bump.sample_x,
                      center.bump.sample_y);
    }
    if (!beside[0] || beside[0] == index + 1) {
        return false;
    }
    const Op x = code_instruction(fusion->code, beside[0] - 1);
    const Op y = code_instruction(fusion->code, beside[1] - 1);
    const char *layout = words_layout(center.words);
    if (strcmp(words_layout(x.words), layout) != 0 || strcmp(words_layout(y.words), layout) != 0) {
        return false;
    }
    for (size_t word = 0; layout[word]; word++) {
        if (word_reads_value(center.words, word) && x.words[word] != center.words[word]) {
            match_samples(fusion, center.words[word], x.words[word], y.words[word]);
        }
    }
    const FusionRule *rule = find_rule(fusion, &center, &x, &y);
    if (!rule || !can_fuse(fusion, index, beside[0] - 1, beside[1] - 1)) {
        return false;
    }
    fuse_samples(fusion, index, rule);
    return true;
}

static void fuse_instructions(Fusion *fusion)
{
    ProgramCode *code = fusion->code;
    bool changed = false;
    for (uint32_t i = (uint32_t)code->instructions.count; i-- > 0;) {
        changed |= fusion->states[i].is_live && follow_samples(fusion, i);
    }
    for (size_t i = 0; i < code->instruction_of_value.count; i++) {
        uint32_t *maker = &code->instruction_of_value.items[i];
        if (fusion->states[*maker].absorbed_by) {
            *maker = fusion->states[*maker].absorbed_by - 1;
        }
    }
    if (changed) {
        code_schedule(code);
    }
}

void code_fuse(ProgramCode *code)
{
    if (code->failed) {
        return;
    }
    Fusion fusion = {code, NEW(FusionState, code->instructions.count, code->error),
                     NEW(bool, code->instruction_of_value.count, code->error)};
    if (fusion.states && fusion.is_read) {
        find_depths(&fusion);
        find_live(&fusion);
        fuse_instructions(&fusion);
    }
    code_check(code, fusion.states && fusion.is_read);
    memory_free(fusion.states);
    memory_free(fusion.is_read);
}
