/* Recognises cut-outs by their opacity programs, and runs those on the host to tabulate them. It is
 * compiled with the kernel, whose decoding of texels it uses. */
#include "compile/shader/cutouts.h"

#include "compile/shader/lowering.h"
#include "kernel/shader/fold.h"
#include "kernel/shader/texture.h"

#include <string.h>

/* What a slot's value depends on. */
enum { SOURCE_UV = 1, SOURCE_IMAGE = 2 };

typedef struct OpacityProgram {
    const CompiledScene *compiled;
    const uint32_t *words;
    PlainImageOp image; /* Its header is zero until it is found. */
    uint8_t sources[STACK_SLOT_LIMIT];
    float stack[STACK_SLOT_LIMIT + 1];
} OpacityProgram;

static Op instruction_at(const uint32_t *words)
{
    Op op = {0};
    memcpy(op.words, words, (*words >> HEADER_LENGTH_SHIFT) * sizeof *words);
    return op;
}

static bool is_plain_closure(const Op *op)
{
    const PrincipledBsdfOp *principled = &op->principled_bsdf;
    return op_code(op) == OP_TRANSPARENT_BSDF
               ? is_exactly3(op->transparent_bsdf.color, 1)
               : op_code(op) == OP_PRINCIPLED_BSDF &&
                     (is_exactly(principled->thin_wall, 0) ||
                      is_exactly(principled->transmission_weight, 0));
}

/* Notes what an instruction's results depend on. False if a cut-out cannot have it. */
static bool follow_instruction(OpacityProgram *program, const Op *op)
{
    const uint32_t opcode = op_code(op);
    const char *layout = op_layout(opcode);
    uint8_t reads = 0;
    for (size_t i = 0; layout[i]; i++) {
        if (layout[i] == WORD_OPERAND && !is_constant(op->words[i])) {
            reads |= program->sources[op->words[i] - OPERAND_SLOT];
        }
    }
    const bool makes_uv = opcode == OP_DEFAULT_UV || (opcode == OP_AFFINE && reads == SOURCE_UV);
    for (size_t i = 0; layout[i]; i++) {
        if (layout[i] == WORD_RESULT && op->words[i] != NONE) {
            program->sources[op->words[i] - OPERAND_SLOT] = makes_uv ? SOURCE_UV : SOURCE_IMAGE;
        }
    }
    if (opcode == OP_PLAIN_IMAGE) {
        const bool is_first = !program->image.header;
        program->image = op->plain_image;
        return is_first;
    }
    return makes_uv || (!(reads & SOURCE_UV) &&
                        (opcode < FIRST_POINT_OP || opcode == OP_SKIP || is_plain_closure(op)));
}

static bool reads_one_image(OpacityProgram *program)
{
    for (const uint32_t *at = program->words; (*at & HEADER_OPCODE) != OP_END;
         at += *at >> HEADER_LENGTH_SHIFT) {
        const Op op = instruction_at(at);
        if (!follow_instruction(program, &op)) {
            return false;
        }
    }
    return program->image.header;
}

/* The transparency at a place of the UV map, were the image's every channel `level` out of 1.
 * `place` is set to where the image is read. */
static float run_opacity(OpacityProgram *program, float2 *place, float level)
{
    const uint32_t *programs = program->compiled->programs.items;
    const TextureData texture = program->compiled->textures.items[program->image.texture];
    const float4 color = texture_color(texture, vec4(level, level, level, level), false);
    const float2 uv = *place;
    ShaderVm vm = {.stack = program->stack};
    float transparency = 0;
    for (const uint32_t *at = program->words; (*at & HEADER_OPCODE) != OP_END;
         at += *at >> HEADER_LENGTH_SHIFT) {
        const Op op = instruction_at(at);
        const PlainImageOp *image = &op.plain_image;
        if (op_code(&op) == OP_DEFAULT_UV) {
            stack_store3(&vm, op.default_uv.out_vector, vec3(uv.x, uv.y, 0));
        } else if (op_code(&op) == OP_PLAIN_IMAGE) {
            if (image->u != OPERAND_IMPLICIT) {
                *place = vec2(stack_load(&vm, image->u), stack_load(&vm, image->v));
            }
            stack_store3(&vm, image->out_color, color.xyz);
            stack_store(&vm, image->out_alpha, color.w);
        } else if (op_code(&op) == OP_TRANSPARENT_BSDF) {
            transparency += stack_load(&vm, op.transparent_bsdf.weight);
        } else if (op_code(&op) == OP_PRINCIPLED_BSDF) {
            transparency += stack_load(&vm, op.principled_bsdf.weight) *
                            (1 - saturate(stack_load(&vm, op.principled_bsdf.alpha)));
        } else {
            shader_fold(programs, op.words, program->stack);
        }
    }
    return saturate(transparency);
}

static bool has_grey_texels(const CompiledScene *compiled, TextureData texture, bool needs_opaque)
{
    const uint32_t *texels = compiled->texels.items + texture.offset;
    for (size_t i = 0; i < (size_t)texture.width * texture.height; i++) {
        if (((texels[i] ^ texels[i] >> 8) & 0xffff) || (needs_opaque && texels[i] >> 24 != 255)) {
            return false;
        }
    }
    return true;
}

/* False unless the program reads just one channel, of whole numbers. */
static bool find_channel(const OpacityProgram *program, CutoutData *cutout)
{
    const PlainImageOp *image = &program->image;
    const TextureData texture = program->compiled->textures.items[image->texture];
    const uint32_t format = texture.format & TEXTURE_TEXELS;
    const bool reads_alpha = image->out_alpha != NONE;
    cutout->width = texture.width;
    cutout->height = texture.height;
    cutout->texels = texture.offset;
    cutout->texel_bytes = format == TEXELS_BYTE ? 1 : format == TEXELS_BYTE4 ? 4 : 8;
    cutout->channel_byte = reads_alpha ? cutout->texel_bytes / 4 * 3 : 0;
    cutout->channel_mask = format == TEXELS_SHORT4 ? UINT16_MAX : UINT8_MAX;
    cutout->to_level = (float)CUTOUT_LEVELS / (float)cutout->channel_mask;
    if ((texture.format & TEXTURE_PAGED) ||
        (uint64_t)texture.width * texture.height * cutout->texel_bytes > UINT32_MAX) {
        return false;
    }
    if (reads_alpha) {
        return !output_used3(image->out_color) &&
               (format == TEXELS_BYTE4 || format == TEXELS_SHORT4);
    }
    return format == TEXELS_BYTE ||
           (format == TEXELS_BYTE4 &&
            has_grey_texels(program->compiled, texture, image->unassociate));
}

static void find_mapping(OpacityProgram *program, CutoutData *cutout)
{
    float2 places[3] = {vec2(1, 0), vec2(0, 1), vec2(0, 0)};
    for (int i = 2; i >= 0; i--) {
        run_opacity(program, &places[i], 0);
        cutout->to_u[i] = places[i].x - (i < 2 ? places[2].x : 0);
        cutout->to_v[i] = places[i].y - (i < 2 ? places[2].y : 0);
    }
}

/* Also finds the first run of levels that are wholly transparent. */
static void tabulate(OpacityProgram *program, CutoutData *cutout, float table[CUTOUT_TABLE_SIZE])
{
    cutout->clear_from = FLT_MAX;
    for (int i = 0; i <= CUTOUT_LEVELS; i++) {
        float2 place = vec2(0, 0);
        const float level = (float)i;
        table[i] = table[i + 1] = run_opacity(program, &place, level / CUTOUT_LEVELS);
        if (table[i] == 1 && (cutout->clear_from == FLT_MAX || cutout->clear_to == level - 1)) {
            cutout->clear_from = fminf(cutout->clear_from, level);
            cutout->clear_to = level;
        }
    }
}

static bool may_be_transparent(const ShaderNode *node)
{
    return node_opcode(node) == OP_TRANSPARENT_BSDF ||
           (node_opcode(node) == OP_PRINCIPLED_BSDF &&
            (node_link(node, "alpha").node >= 0 || node_value(node, "alpha")->number < 1));
}

/* Where transparency is added to other closures, a wholly transparent point may still scatter. */
static bool adds_transparency(const ShaderGraph *graph)
{
    bool found = false;
    for (uint32_t i = 0; !found && i < graph->nodes.count; i++) {
        GraphOrder order = {0};
        found = node_opcode(&graph->nodes.items[i]) == OP_ADD_CLOSURE &&
                !graph_order(graph, i, &order, NULL);
        for (size_t k = 0; !found && k < order.nodes.count; k++) {
            found = may_be_transparent(&graph->nodes.items[order.nodes.items[k]]);
        }
        graph_order_release(&order);
    }
    return found;
}

static bool add_cutout(const Shader *shader, size_t index, CompiledScene *compiled, Error *error)
{
    const uint32_t *programs = compiled->programs.items;
    const uint32_t surface = compiled->shaders.items[index].surface;
    OpacityProgram program = {.compiled = compiled,
                              .words = programs + programs[surface - OPACITY_PROGRAM_LINK]};
    CutoutData cutout = {.table = (uint32_t)compiled->programs.count};
    if (!reads_one_image(&program) || !find_channel(&program, &cutout) ||
        adds_transparency(&shader->graph)) {
        return true;
    }
    float table[CUTOUT_TABLE_SIZE];
    find_mapping(&program, &cutout);
    tabulate(&program, &cutout, table);
    if (!ARRAY_RESIZE(&compiled->cutouts, compiled->shaders.count, error) ||
        !ARRAY_EXTEND(&compiled->programs, CUTOUT_TABLE_SIZE, error)) {
        return false;
    }
    memcpy(compiled->programs.items + cutout.table, table, sizeof table);
    compiled->cutouts.items[index] = cutout;
    compiled->needs.features |= FEATURE_CUTOUTS;
    return true;
}

bool compile_cutouts(const Scene *scene, CompiledScene *compiled, Error *error)
{
    /* Traversal knows a shader only by the bits of its index that a primitive's flags hold. */
    const bool is_indexed = compiled->shaders.count <= (size_t)1 << (32 - PRIM_SHADER_SHIFT);
    const uint32_t deciding = SHADER_TRANSPARENT_SHADOW | SHADER_EMITS | SHADER_HAS_VOLUME;
    bool ok = true;
    for (size_t i = 0; ok && is_indexed && i < compiled->shaders.count; i++) {
        ok = (compiled->shaders.items[i].flags & deciding) != SHADER_TRANSPARENT_SHADOW ||
             add_cutout(&scene->shaders.items[i], i, compiled, error);
    }
    return ok;
}
