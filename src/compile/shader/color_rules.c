/* Lowers colour conversions. A matrix commutes with filtering, so it is an instruction of its own
 * after the look-up; anything else is done to each texel, which keeps its stored size. */
#include "compile/shader/color_rules.h"

#include "base/hash.h"
#include "compile/shader/simplify.h"
#include "kernel/data/node_tables.h"

#include <string.h>

_Static_assert(sizeof(TexelDecoding) % sizeof(float) == 0, "tables are of floats");

static uint32_t add_decoding_table(ProgramCode *code, const TexelDecoding *header,
                                   const FloatArray *samples)
{
    FloatArray table = {0};
    const size_t header_floats = sizeof *header / sizeof(float);
    code_check(code, ARRAY_APPEND(&table, header, header_floats, code->error) &&
                         ARRAY_APPEND(&table, samples->items, samples->count, code->error));
    for (size_t i = header_floats; header->cube_side && i < table.count; i++) {
        table.items[i] = asinhf(table.items[i] / CUBE_LINEAR_RANGE);
    }
    const uint32_t offset = code_add_table(code, table.items, table.count);
    ARRAY_FREE(&table);
    return offset;
}

void add_texel_decoding(const NodeSite *site, const ColorDecoding *decoding, bool is_associated,
                        ImageTextureOp *image)
{
    const FloatArray *samples = decoding->cube.count ? &decoding->cube : &decoding->curve;
    /* As in Cycles, sRGB with the working space's primaries is filtered before it is decoded. */
    if (!samples->count &&
        (decoding->encoding > COLOR_SRGB || matrix_is_identity(&decoding->matrix))) {
        return;
    }
    const TexelDecoding header = {.is_associated = is_associated,
                                  .curve_count = (uint)(decoding->curve.count / 3),
                                  .cube_side = (uint)(cbrt((double)decoding->cube.count / 3) + 0.5),
                                  .curve_start = CURVE_START,
                                  .curve_scale = 1 / (CURVE_END - CURVE_START)};
    SharedTables *tables = site->lowering->tables;
    DecodingTable wanted = {0};
    HASH_VALUE(&wanted.key, header);
    HASH_ARRAY(&wanted.key, *samples);
    HASH_VALUE(&tables->color_digest, wanted.key);
    for (size_t i = 0; i < tables->decodings.count; i++) {
        if (tables->decodings.items[i].key == wanted.key) {
            image->decoding = tables->decodings.items[i].offset + 1;
            return;
        }
    }
    wanted.offset = add_decoding_table(site->code, &header, samples);
    code_check(site->code, ARRAY_PUSH(&tables->decodings, wanted, site->code->error));
    image->decoding = wanted.offset + 1;
}

Operand3 add_color_matrix(const NodeSite *site, const Transform *matrix, Operand3 color)
{
    if (matrix_is_identity(matrix)) {
        return color;
    }
    HASH_VALUE(&site->lowering->tables->color_digest, *matrix);
    Op op = op_new(OP_AFFINE);
    memcpy(&op.affine.map, matrix, sizeof *matrix);
    op.affine.vector = color;
    code_add_simplified(site->code, &op);
    return op.affine.out_vector;
}

void table_to_working_space(const Lowering *lowering, float *colors, size_t count)
{
    const Transform *matrix = &lowering->textures->colors.from_rec709;
    for (size_t i = 0; !matrix_is_identity(matrix) && i < count; i++, colors += 3) {
        const Vec3 color = transform_direction(matrix, (Vec3){colors[0], colors[1], colors[2]});
        memcpy(colors, &color, sizeof color);
    }
}
