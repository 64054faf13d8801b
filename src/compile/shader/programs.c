/* Compiles one shader into its surface, opacity, volume, displacement and AOV programs. */
#include "compile/shader/programs.h"

#include "compile/shader/steps.h"

#include <string.h>

/* Volumes that overlap pool their lobes; more unlike phase functions than this are dropped. */
enum { POOLED_VOLUME_LOBES = 8 };

typedef struct ShaderProgram {
    EmittedProgram words;
    EmissionEstimate emission;
    ProgramRequirements needs;
} ShaderProgram;

/* Of a program that no surface stage runs. */
static void note_ops(ShaderCompiler *compiler, const ShaderJob *job, ProgramKind kind,
                     const ShaderProgram *program)
{
    const EmittedProgram *words = &program->words;
    const OpSet ops =
        ops_between(&compiler->programs, words->start, words->end, words->stack_slots);
    OpSet *sets = compiler->compiled->needs.op_sets;
    op_set_add(&sets[kind == PROGRAM_VOLUME ? OPS_VOLUME : OPS_OPACITY], &ops);
    if (kind != PROGRAM_VOLUME && job->is_on_light) {
        op_set_add(&sets[OPS_LIGHTS], &ops);
    }
    if (kind == PROGRAM_OPACITY && (program->needs.features & FEATURE_TRANSPARENT)) {
        op_set_add(&sets[OPS_TRANSPARENCY], &ops);
    }
}

static void note_caster(ShaderCompiler *compiler, const ShaderProgram *surface)
{
    const EmittedProgram *words = &surface->words;
    const OpSet ops =
        ops_between(&compiler->programs, words->start, words->end, words->stack_slots);
    Requirements *needs = &compiler->compiled->needs;
    op_set_add(&needs->op_sets[OPS_CASTERS], &ops);
    surface_needs_add(&needs->casters, (SurfaceNeeds){surface->needs.features & FEATURE_MATERIALS,
                                                      MIN(surface->needs.lobes, LOBE_LIMIT)});
}

/* With `link`, that word is put just before the program. */
static bool build_program(ShaderCompiler *compiler, ShaderJob *job, ProgramKind kind,
                          const uint32_t *link, ShaderProgram *program)
{
    CompiledScene *compiled = compiler->compiled;
    Lowering lowering = {.graph = &job->shader->graph,
                         .order = &job->order,
                         .options = compiler->options,
                         .summaries = compiler->summaries,
                         .textures = &compiler->summaries->textures,
                         .tables = &compiler->tables,
                         .grids =
                             kind == PROGRAM_VOLUME && job->is_on_grids ? &compiler->grids : NULL,
                         .is_cubic = job->shader->volume_interpolation_method == VOXELS_CUBIC,
                         .uses_mips = compiler->summaries->textures.has_mips &&
                                      job->is_on_geometry && kind == PROGRAM_SURFACE,
                         .code = code_begin(&compiler->programs, compiler->error)};
    EmittedProgram *words = &program->words;
    program->emission = lower_program(&lowering, job->shader, kind);
    const bool ok =
        !lowering.code.failed && (!link || ARRAY_PUSH(&compiler->programs, 0, compiler->error)) &&
        code_emit(&lowering.code, kind == PROGRAM_SURFACE && job->is_on_geometry, words) &&
        program_requirements(&lowering.code, job->summary, &compiler->summaries->textures,
                             &program->needs);
    if (ok && kind == PROGRAM_OPACITY && (program->needs.features & FEATURE_TRANSPARENT)) {
        program_mark_masks(&lowering.code, lowering.textures);
    }
    lowering_release(&lowering);
    if (ok && link) {
        compiler->programs.items[words->start - OPACITY_PROGRAM_LINK] = *link;
    }
    if (ok && kind != PROGRAM_SURFACE) {
        note_ops(compiler, job, kind, program);
    }
    compiled->needs.features |= ok ? program->needs.features : 0;
    return ok;
}

static uint32_t emission_flags(const Shader *shader, EmissionEstimate emission)
{
    const Vec3 e = emission.estimate;
    const float brightest = fmaxf(fabsf(e.x), fmaxf(fabsf(e.y), fabsf(e.z)));
    uint32_t sides = SHADER_LIGHTS_FRONT | SHADER_LIGHTS_BACK;
    switch (shader->emission_sampling_method) {
    case EMISSION_NONE:
        sides = 0;
        break;
    case EMISSION_AUTO: /* Dim surfaces are found well enough by chance. */
        sides = brightest > 0.5f ? sides : 0;
        break;
    case EMISSION_FRONT:
        sides = SHADER_LIGHTS_FRONT;
        break;
    case EMISSION_BACK:
        sides = SHADER_LIGHTS_BACK;
        break;
    default:
        break;
    }
    return (emission.exact ? SHADER_CONSTANT_EMISSION : 0) |
           (brightest > 0 || !emission.exact ? SHADER_EMITS | sides : 0);
}

static bool build_surface(ShaderCompiler *compiler, ShaderJob *job)
{
    ShaderProgram opacity;
    ShaderProgram surface;
    if (!build_program(compiler, job, PROGRAM_OPACITY, NULL, &opacity) ||
        !build_program(compiler, job, PROGRAM_SURFACE, &opacity.words.start, &surface)) {
        return false;
    }
    const Vec3 emission = surface.emission.estimate;
    const bool has_transparent_shadow =
        (opacity.needs.features & FEATURE_TRANSPARENT) && job->shader->use_transparent_shadow;
    job->data->surface = surface.words.start;
    job->data->closures = surface.words.closures;
    job->data->surface_steps = program_steps(&compiler->programs, &surface.words);
    const uint32_t index = (uint32_t)(job->data - compiler->compiled->shaders.items);
    if (job->is_on_geometry &&
        !stage_shader(compiler->compiled, &compiler->programs, index, &surface.words,
                      &surface.needs, &compiler->staged, compiler->error)) {
        return false;
    }
    if (job->is_on_caster) {
        note_caster(compiler, &surface);
    }
    job->data->emission = (Stored3){emission.x, emission.y, emission.z};
    job->data->flags &= ~(uint32_t)SHADER_CONSTANT_EMISSION;
    job->data->flags |= SHADER_HAS_SURFACE | emission_flags(job->shader, surface.emission) |
                        (has_transparent_shadow ? SHADER_TRANSPARENT_SHADOW : 0) |
                        (opacity.needs.features & FEATURE_TRANSPARENT ? SHADER_TRANSPARENT : 0) |
                        (surface.needs.varies ? SHADER_HAS_BUMP : 0);
    job->summary->varies = surface.needs.varies;
    Requirements *needs = &compiler->compiled->needs;
    needs->lobes = MAX(needs->lobes, MIN(surface.needs.lobes, LOBE_LIMIT));
    return surface.needs.lobes <= LOBE_LIMIT ||
           log_warning(compiler->options->log, compiler->error,
                       "the shader \"%s\" can have %u lobes at one point, and only %d are kept",
                       job->shader->name ? job->shader->name : "", surface.needs.lobes, LOBE_LIMIT);
}

static bool build_volume(ShaderCompiler *compiler, ShaderJob *job)
{
    ShaderProgram program;
    if (!build_program(compiler, job, PROGRAM_VOLUME, NULL, &program)) {
        return false;
    }
    job->data->volume = program.words.start;
    job->data->volume_steps = program_steps(&compiler->programs, &program.words);
    job->data->flags |=
        SHADER_HAS_VOLUME | (program.needs.varies_in_space ? SHADER_HETEROGENEOUS_VOLUME : 0);
    compiler->volume_lobes += program.needs.lobes;
    Requirements *needs = &compiler->compiled->needs;
    needs->features |= FEATURE_VOLUME;
    needs->lobes = MAX(needs->lobes, MAX(MIN(program.needs.lobes, LOBE_LIMIT),
                                         MIN(compiler->volume_lobes, POOLED_VOLUME_LOBES)));
    return true;
}

static bool build_displacement(ShaderCompiler *compiler, ShaderJob *job)
{
    ShaderProgram program;
    if (!build_program(compiler, job, PROGRAM_DISPLACEMENT, NULL, &program)) {
        return false;
    }
    job->data->displacement = program.words.start;
    job->summary->displaces = true;
    return true;
}

/* Fills in the shader's row of the film's table. Of several nodes for one AOV, the last counts. */
static bool build_aovs(ShaderCompiler *compiler, ShaderJob *job)
{
    const CompileOptions *options = compiler->options;
    const ShaderGraph *graph = &job->shader->graph;
    const size_t row =
        (size_t)(job->data - compiler->compiled->shaders.items) * options->film.aov_count;
    bool ok = true;
    for (uint32_t i = 0; ok && i < graph->nodes.count; i++) {
        const char *name = node_aov_name(&graph->nodes.items[i]);
        for (size_t aov = 0; ok && name && aov < options->film.aov_count; aov++) {
            if (strcmp(name, options->aovs[aov].name) == 0) {
                ShaderProgram program = {.words.start = NONE};
                graph_order_release(&job->order);
                ok = graph_order(graph, i, &job->order, compiler->error) &&
                     build_program(compiler, job,
                                   options->aovs[aov].is_color ? PROGRAM_COLOR_AOV
                                                               : PROGRAM_VALUE_AOV,
                                   NULL, &program);
                compiler->aov_programs.items[row + aov] = program.words.start;
            }
        }
    }
    return ok;
}

bool compile_shader_programs(ShaderCompiler *compiler, ShaderJob *job)
{
    const Shader *shader = job->shader;
    const ShaderNode *output = &shader->graph.nodes.items[OUTPUT_NODE];
    const bool ok =
        graph_order(&shader->graph, OUTPUT_NODE, &job->order, compiler->error) &&
        (node_link(output, "surface").node < 0 || build_surface(compiler, job)) &&
        (node_link(output, "volume").node < 0 || build_volume(compiler, job)) &&
        (node_link(output, "displacement").node < 0 ||
         shader->displacement_method == DISPLACE_BUMP || build_displacement(compiler, job)) &&
        build_aovs(compiler, job);
    graph_order_release(&job->order);
    if (!ok && compiler->error && compiler->error->status == CLEAVE_ERROR_UNSUPPORTED &&
        shader->name) {
        error_prefix(compiler->error, "in the shader \"%s\": ", shader->name);
    }
    return ok;
}
