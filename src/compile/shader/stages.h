/* Decides which stages of the split kernel run each material, and the keys that sort its hits. */
#ifndef CLEAVE_COMPILE_SHADER_STAGES_H
#define CLEAVE_COMPILE_SHADER_STAGES_H

#include "compile/shader/emit.h"
#include "compile/shader/requirements.h"
#include "compiled/scene.h"

typedef struct StagedShader {
    uint32_t index;
    uint32_t surface_class;
    uint32_t node_stage; /* OPS_NODES, OPS_RAY_NODES or NONE. */
    uint64_t shape;      /* Equal for shaders whose closures run the same code. */
} StagedShader;

typedef ARRAY(StagedShader) StagedShaders;

/* The instructions of `programs` from the word `start` up to `end`. */
OpSet ops_between(const UintArray *programs, uint32_t start, uint32_t end, uint32_t stack_slots);

/* Adds a shader that paths can hit to `staged`, and what its stages need to the scene's needs. */
bool stage_shader(CompiledScene *compiled, const UintArray *programs, uint32_t index,
                  const EmittedProgram *words, const ProgramRequirements *needs,
                  StagedShaders *staged, Error *error);

/* Once all are added. It reorders `staged`. */
void assign_sort_keys(CompiledScene *compiled, StagedShaders *staged);

#endif
