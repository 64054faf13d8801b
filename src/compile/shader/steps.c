/* Adds up the steps of a program's instructions. */
#include "compile/shader/steps.h"

#include "compile/shader/op.h"
#include "kernel/data/shader.h"

#include <math.h>

enum { CLOSURE_STEPS = 8, MAX_DETAIL = 15, GABOR_STEPS = 100, BUMP_SAMPLES = 3 };

static uint64_t octaves(Operand detail)
{
    return 1 + (is_constant(detail)
                    ? (uint64_t)ceilf(fminf(fmaxf(constant_value(detail), 0), MAX_DETAIL))
                    : MAX_DETAIL);
}

/* An octave visits each corner of a cell. Distortion and colours take further fractals. */
static uint64_t noise_steps(const NoiseTextureOp *op)
{
    const uint64_t fractals = (op->out_color.y & op->out_color.z) == NONE ? 1 : 3;
    return (fractals * octaves(op->detail) + op->dimensions + 1) * (2U << op->dimensions) / 4 + 1;
}

/* An octave visits three cells along each axis, or five. */
static uint64_t voronoi_steps(const VoronoiTextureOp *op)
{
    return octaves(op->detail) * (1U << (2 * op->dimensions));
}

static uint64_t instruction_steps(const uint32_t *words)
{
    const uint32_t opcode = words[0] & HEADER_OPCODE;
    switch (opcode) {
    case OP_NOISE_TEXTURE:
        return noise_steps((const NoiseTextureOp *)words);
    case OP_BUMP_NOISE:
        return BUMP_SAMPLES * noise_steps((const NoiseTextureOp *)words);
    case OP_VORONOI_TEXTURE:
    case OP_VORONOI_DISTANCE:
        return voronoi_steps((const VoronoiTextureOp *)words);
    case OP_BUMP_VORONOI:
        return BUMP_SAMPLES * voronoi_steps((const VoronoiTextureOp *)words);
    case OP_WAVE_TEXTURE:
        return 2 * octaves(((const WaveTextureOp *)words)->detail);
    case OP_BUMP_WAVE:
        return 2 * octaves(((const WaveTextureOp *)words)->detail) * BUMP_SAMPLES;
    case OP_GABOR_TEXTURE:
        return GABOR_STEPS;
    case OP_AMBIENT_OCCLUSION:
        return (uint64_t)MAX(((const AmbientOcclusionOp *)words)->samples, 1) * RAY_STEPS;
    case OP_BEVEL:
        return (uint64_t)MAX(((const BevelOp *)words)->samples, 1) * RAY_STEPS;
    case OP_RAYCAST:
    case OP_RAYCAST_ATTRIBUTE:
        return RAY_STEPS;
    default:
        return opcode > OP_END ? CLOSURE_STEPS : 1;
    }
}

uint32_t program_steps(const UintArray *programs, const EmittedProgram *program)
{
    uint64_t steps = 0;
    for (uint32_t at = program->start; at < program->end;
         at += programs->items[at] >> HEADER_LENGTH_SHIFT) {
        steps += instruction_steps(programs->items + at);
    }
    return (uint32_t)MIN(steps, MAX_PROGRAM_STEPS);
}
