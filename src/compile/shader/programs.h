/* The state of compiling a scene's shaders, and the step that compiles one. */
#ifndef CLEAVE_COMPILE_SHADER_PROGRAMS_H
#define CLEAVE_COMPILE_SHADER_PROGRAMS_H

#include "compile/shader/closures.h"
#include "compile/shader/stages.h"

typedef struct ShaderCompiler {
    const CompileOptions *options;
    CompiledScene *compiled;
    ShaderSummaries *summaries;
    SharedTables tables;
    UintArray programs;
    UintArray aov_programs;
    uint32_t volume_lobes;
    StagedShaders staged;
    NameMap grids; /* The names of all voxel grids. */
    Error *error;
} ShaderCompiler;

/* One shader on its way through. */
typedef struct ShaderJob {
    const Shader *shader;
    GraphOrder order;
    ShaderData *data;
    ShaderSummary *summary;
    bool is_on_geometry; /* Else only lamps or the world have it, and no path hits it. */
    bool is_on_grids;
    bool is_on_light;  /* Or on the world. */
    bool is_on_caster; /* Of shadow caustics. */
} ShaderJob;

/* Appends its programs, and fills in its data and its summary. */
bool compile_shader_programs(ShaderCompiler *compiler, ShaderJob *job);

#endif
