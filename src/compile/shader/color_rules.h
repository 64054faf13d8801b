/* The instructions and tables that bring colours into the working space. */
#ifndef CLEAVE_COMPILE_SHADER_COLOR_RULES_H
#define CLEAVE_COMPILE_SHADER_COLOR_RULES_H

#include "compile/shader/lowering.h"

/* Sets the instruction's `decoding` if its texels must be made linear before they are filtered.
 * `is_associated` says that their colours are multiplied by alpha. */
void add_texel_decoding(const NodeSite *site, const ColorDecoding *decoding, bool is_associated,
                        ImageTextureOp *image);

Operand3 add_color_matrix(const NodeSite *site, const Transform *matrix, Operand3 color);

/* Converts `count` colours of a table from Rec. 709. */
void table_to_working_space(const Lowering *lowering, float *colors, size_t count);

#endif
