/* Compiles each used shader into its surface, opacity, volume, displacement and AOV programs. */
#include "compile/shader/shaders.h"

#include "compile/shader/closures.h"
#include "compile/shader/shader_key.h"
#include "compile/shader/stages.h"
#include "compile/shader/steps.h"
#include "compile/texture/survey.h"
#include "compile/texture/texels.h"

#include <string.h>

/* Volumes that overlap pool their lobes; more unlike phase functions than this are dropped. */
enum { POOLED_VOLUME_LOBES = 8 };

/* What has a shader. */
enum { USED_BY_LIGHT = 1, USED_BY_GEOMETRY = 2, USED_BY_GRIDS = 4 };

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
} ShaderJob;

typedef struct ShaderProgram {
    EmittedProgram words;
    EmissionEstimate emission;
    ProgramRequirements needs;
} ShaderProgram;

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
        const OpSet set =
            ops_between(&compiler->programs, words->start, words->end, words->stack_slots);
        op_set_add(&compiled->needs.op_sets[kind == PROGRAM_VOLUME ? OPS_VOLUME : OPS_OPACITY],
                   &set);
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

static bool build_shader(ShaderCompiler *compiler, ShaderJob *job)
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

/* NULL when memory runs out. */
static uint8_t *find_used_shaders(const Scene *scene, Error *error)
{
    uint8_t *used = NEW(uint8_t, scene->shaders.count, error);
    if (!used) {
        return NULL;
    }
    used[SHADER_DEFAULT_BACKGROUND] = USED_BY_LIGHT;
    for (size_t i = 0; i < scene->lights.count; i++) {
        used[scene->lights.items[i].shader] = USED_BY_LIGHT;
    }
    for (size_t i = 0; i < scene->geometries.count; i++) {
        const UintArray *shaders = &scene->geometries.items[i].shaders;
        for (size_t slot = 0; slot < shaders->count; slot++) {
            used[shaders->items[slot]] |=
                USED_BY_GEOMETRY |
                (scene->geometries.items[i].volume.grids.count ? USED_BY_GRIDS : 0);
        }
    }
    return used;
}

static bool list_grid_names(const Scene *scene, NameMap *names, Error *error)
{
    bool ok = true;
    for (size_t i = 0; i < scene->geometries.count; i++) {
        const GridArray *grids = &scene->geometries.items[i].volume.grids;
        for (size_t k = 0; ok && k < grids->count; k++) {
            ok = name_map_set(names, grids->items[k].name, 0, error);
        }
    }
    return ok;
}

/* The world's light is sampled from a map as fine as its images. */
static void note_environment_width(const TextureSet *textures, const CompiledScene *compiled,
                                   const Shader *shader, ShaderSummary *summary)
{
    for (size_t i = 0; i < shader->graph.nodes.count; i++) {
        const ShaderNode *node = &shader->graph.nodes.items[i];
        const uint32_t texture =
            node_opcode(node) == OP_ENVIRONMENT_TEXTURE ? textures_find(textures, node) : NONE;
        if (texture != NONE) {
            summary->environment_width =
                MAX(summary->environment_width, compiled->textures.items[texture].width);
        }
    }
}

static void note_colors(const SceneColors *colors, const SharedTables *tables,
                        CompiledScene *compiled)
{
    compiled->from_rec709 = colors->from_rec709;
    compiled->color_digest = tables->color_digest;
    if (!matrix_is_identity(&colors->from_rec709)) {
        HASH_VALUE(&compiled->color_digest, colors->from_rec709);
    }
}

static bool build_shaders(const Scene *scene, const CompileOptions *options, bool has_mips,
                          CompiledScene *compiled, ShaderSummaries *summaries, Error *error)
{
    ShaderCompiler compiler = {
        .options = options, .compiled = compiled, .summaries = summaries, .error = error};
    summaries->textures = (TextureSet){.scene = scene, .has_mips = has_mips, .log = options->log};
    SceneColors *colors = &summaries->textures.colors;
    colors->config = (ColorConfig){.path = options->ocio_config, .log = options->log};
    compiled->needs.lobes = MAX(compiled->needs.lobes, 1);
    uint8_t *used = find_used_shaders(scene, error);
    bool ok = used && list_grid_names(scene, &compiler.grids, error) &&
              scene_colors_open(colors, &scene->film, error) &&
              ARRAY_RESIZE(&compiled->shaders, scene->shaders.count, error) &&
              ARRAY_RESIZE(&summaries->shaders, scene->shaders.count, error);
    ok = ok && ARRAY_RESIZE(&compiler.aov_programs, scene->shaders.count * options->film.aov_count,
                            error);
    for (size_t i = 0; ok && i < compiler.aov_programs.count; i++) {
        compiler.aov_programs.items[i] = NONE;
    }
    for (size_t i = 0; ok && i < scene->shaders.count; i++) {
        const Shader *shader = &scene->shaders.items[i];
        ShaderJob job = {shader,
                         {0},
                         &compiled->shaders.items[i],
                         &summaries->shaders.items[i],
                         used[i] & USED_BY_GEOMETRY,
                         used[i] & USED_BY_GRIDS};
        const uint32_t correction = shader->use_bump_map_correction ? SHADER_BUMP_CORRECTION : 0;
        *job.data = (ShaderData){.flags = SHADER_CONSTANT_EMISSION | correction,
                                 .surface = NONE,
                                 .volume = NONE,
                                 .displacement = NONE,
                                 .pass_id = (float)shader->pass_id};
        ok = !used[i] || build_shader(&compiler, &job);
    }
    compiled->follows_camera |= summaries->reads_picture_size;
    assign_sort_keys(compiled, &compiler.staged);
    compiled->params.film.aovs = (uint32_t)compiler.programs.count;
    ok = ok &&
         ARRAY_APPEND(&compiler.programs, compiler.aov_programs.items, compiler.aov_programs.count,
                      error) &&
         ARRAY_APPEND(&compiled->programs, compiler.programs.items, compiler.programs.count, error);
    name_map_release(&compiler.grids);
    note_colors(colors, &compiler.tables, compiled);
    ARRAY_FREE(&compiler.tables.decodings);
    ARRAY_FREE(&compiler.staged);
    ARRAY_FREE(&compiler.programs);
    ARRAY_FREE(&compiler.aov_programs);
    memory_free(used);
    return ok && textures_survey(&summaries->textures, options, &compiled->cache, error);
}

/* Only compiled shaders say which textures are used, so their size may call for a second try. */
bool compile_shaders(const Scene *scene, const CompileOptions *options, CompiledScene *compiled,
                     ShaderSummaries *summaries, Error *error)
{
    const int cache = scene->integrator.texture_cache;
    const Requirements needs = compiled->needs;
    const size_t words = compiled->programs.count;
    bool ok = build_shaders(scene, options, cache == TEXTURE_CACHE_ON, compiled, summaries, error);
    if (ok && cache == TEXTURE_CACHE_AUTO && textures_call_for_mips(&summaries->textures)) {
        CompileOptions silent = *options;
        silent.log = NULL;
        shader_summaries_release(summaries);
        compiled->needs = needs;
        compiled->programs.count = words;
        ok = build_shaders(scene, &silent, true, compiled, summaries, error);
        summaries->textures.log = options->log;
    }
    return ok;
}

bool compile_textures(const CompileOptions *options, CompiledScene *compiled,
                      ShaderSummaries *summaries, Error *error)
{
    TextureSet *textures = &summaries->textures;
    if (!textures_load(textures, options, compiled, error)) {
        return false;
    }
    for (size_t i = 0; i < summaries->shaders.count; i++) {
        const Shader *shader = &textures->scene->shaders.items[i];
        ShaderSummary *summary = &summaries->shaders.items[i];
        note_environment_width(textures, compiled, shader, summary);
        if (summary->displaces || i == SHADER_DEFAULT_BACKGROUND) {
            summary->key = shader_key(shader, textures, compiled);
            compiled->follows_camera |= summary->displaces && shader_reads_camera(shader);
        }
    }
    return true;
}

void shader_summaries_release(ShaderSummaries *summaries)
{
    textures_release(&summaries->textures);
    for (size_t i = 0; i < summaries->shaders.count; i++) {
        ARRAY_FREE(&summaries->shaders.items[i].attributes);
    }
    for (size_t i = 0; i < summaries->attribute_names.count; i++) {
        memory_free(summaries->attribute_names.items[i]);
    }
    ARRAY_FREE(&summaries->shaders);
    ARRAY_FREE(&summaries->attribute_names);
    ARRAY_FREE(&summaries->probed_attributes);
}
