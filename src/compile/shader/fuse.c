/* Fuses the three copies of a texture that a bump reads into one instruction. The copies are found
 * by following the bump's three heights back through the code, side by side. */
#include "compile/shader/fuse.h"

#include "compile/shader/schedule.h"

#include <string.h>

#define WORD_OF(Type, member) (uint32_t)(offsetof(Type, member) / sizeof(uint32_t))

/* How a texture's instruction becomes one for a bump. Places are in words of the former. */
typedef struct FusionRule {
    uint32_t opcode, fused_opcode;
    uint32_t vector;
    uint32_t first_result, result_count; /* What the samples beside the centre get. */
} FusionRule;

static const FusionRule fusion_rules[] = {
    {OP_NOISE_TEXTURE, OP_BUMP_NOISE, WORD_OF(NoiseTextureOp, vector),
     WORD_OF(NoiseTextureOp, out_fac), 4},
    {OP_WAVE_TEXTURE, OP_BUMP_WAVE, WORD_OF(WaveTextureOp, vector), WORD_OF(WaveTextureOp, out_fac),
     1},
    {OP_VORONOI_DISTANCE, OP_BUMP_VORONOI, WORD_OF(VoronoiTextureOp, vector),
     WORD_OF(VoronoiTextureOp, out_distance), 1}};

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

/* The rule for instructions that differ only in their vectors, or else NULL. */
static const FusionRule *find_rule(const Op *center, const Op *x, const Op *y)
{
    const FusionRule *rule = NULL;
    for (size_t i = 0; i < COUNT_OF(fusion_rules); i++) {
        rule = fusion_rules[i].opcode == op_code(center) ? &fusion_rules[i] : rule;
    }
    if (!rule || (rule->opcode == OP_NOISE_TEXTURE && center->noise_texture.dimensions + 1 != 3)) {
        return NULL;
    }
    const char *layout = words_layout(center->words);
    for (uint32_t i = 0; layout[i]; i++) {
        const bool may_differ =
            layout[i] == WORD_RESULT || (i >= rule->vector && i < rule->vector + 3);
        if (!may_differ && (x->words[i] != center->words[i] || y->words[i] != center->words[i])) {
            return NULL;
        }
    }
    return rule;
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
    fused.words[0] = op_new(rule->fused_opcode).words[0];
    for (size_t i = 0; i < 2; i++) {
        const uint32_t side = fusion->states[center].beside[i] - 1;
        const uint32_t *words = code_words(code, side);
        memcpy(beside + 3 * i, words + rule->vector, sizeof(Operand3));
        memcpy(beside + 6 + rule->result_count * i, words + rule->first_result,
               rule->result_count * sizeof *words);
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
    const FusionRule *rule = find_rule(&center, &x, &y);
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
