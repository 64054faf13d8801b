/* Follows a volume's program, to see whether each closure's density is one grid times a constant.
 */
#include "compile/volume/proportional.h"

#include "compile/shader/op.h"
#include "kernel/volume/constant_fold.h"

#include <string.h>

enum { MAX_CLOSURES = 4 };

/* The program as it would be if the grid were 1 everywhere. */
typedef struct UnitProgram {
    _Alignas(Op) uint32_t words[(MAX_CLOSURES + 1) * OP_WORD_LIMIT];
    size_t length;
    VoxelLookupOp lookup;
    Operand density; /* What holds the grid times `factor`. */
    float factor;
} UnitProgram;

static bool follow_product(UnitProgram *program, const MathOp *op)
{
    const Operand other = op->value1 == program->density ? op->value2 : op->value1;
    const bool is_scaling = op->math_type == MATH_MULTIPLY && !op->use_clamp &&
                            is_constant(other) &&
                            (op->value1 == program->density || op->value2 == program->density);
    program->factor *= constant_value(other);
    program->density = op->out_value;
    return is_scaling;
}

static bool follow_closure(UnitProgram *program, Op *op, size_t length)
{
    Operand *density = op_code(op) == OP_PRINCIPLED_VOLUME   ? &op->principled_volume.density
                       : op_code(op) == OP_SCATTER_VOLUME    ? &op->scatter_volume.density
                       : op_code(op) == OP_ABSORPTION_VOLUME ? &op->absorption_volume.density
                                                             : NULL;
    if (!density || *density != program->density ||
        program->length + length > (size_t)MAX_CLOSURES * OP_WORD_LIMIT) {
        return false;
    }
    *density = constant(program->factor);
    for (size_t word = 0; op_layout(op_code(op))[word]; word++) {
        if (word_reads_value(op->words, word)) {
            return false;
        }
    }
    memcpy(program->words + program->length, op->words, length * sizeof *op->words);
    program->length += length;
    return true;
}

static bool follow_program(const uint32_t *words, UnitProgram *program)
{
    if ((*words & HEADER_OPCODE) != OP_VOXEL_LOOKUP) {
        return false;
    }
    memcpy(&program->lookup, words, sizeof program->lookup);
    program->density = program->lookup.out_fac;
    program->factor = 1;
    for (;;) {
        words += *words >> HEADER_LENGTH_SHIFT;
        if ((*words & HEADER_OPCODE) == OP_END) {
            program->words[program->length] = *words;
            return true;
        }
        const size_t length = *words >> HEADER_LENGTH_SHIFT;
        Op op = {{0}};
        memcpy(op.words, words, length * sizeof *words);
        if (op_code(&op) == OP_MATH ? !follow_product(program, &op.math)
                                    : !follow_closure(program, &op, length)) {
            return false;
        }
    }
}

void find_proportional(const CompiledScene *out, VolumeData *volume)
{
    const uint wanted = VOLUME_VOXELS_ALONE | VOLUME_DENSE;
    UnitProgram program = {0};
    if ((volume->flags & (wanted | VOLUME_ADVECTED | VOLUME_EMITS)) != wanted ||
        !follow_program(out->programs.items + out->shaders.items[volume->shader].volume,
                        &program)) {
        return;
    }
    const ObjectData *object = &out->objects.items[volume->object];
    const AttributeEntry *entry = out->attributes.items + object->grids;
    while (entry->id != NONE && entry->id != program.lookup.attribute) {
        entry++;
    }
    VolumeData unit = {0};
    volume_fold(program.words, &unit);
    const float extinction = unit.extinction.x;
    const float tint =
        fabsf(unit.extinction.y - extinction) + fabsf(unit.extinction.z - extinction);
    if (entry->components != 1 || !(tint < 1e-5f * extinction) || !unit.lobe_count) {
        return;
    }
    /* Negative voxels are cut off one by one, which a filter would have let cancel others. */
    if (!program.lookup.is_random &&
        ((const VoxelGrid *)(out->voxels.items + entry->offset))->is_signed) {
        return;
    }
    volume->flags |= VOLUME_PROPORTIONAL | (program.lookup.is_cubic ? VOLUME_CUBIC : 0);
    volume->voxels = entry->offset;
    volume->unit_extinction = extinction * object->volume_density;
    volume->albedo = (Stored3){unit.scattering.x / extinction, unit.scattering.y / extinction,
                               unit.scattering.z / extinction};
}
