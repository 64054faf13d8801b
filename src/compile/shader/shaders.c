/* Compiles the shaders that a scene uses, and loads their textures. */
#include "compile/shader/shaders.h"

#include "compile/shader/programs.h"
#include "compile/shader/shader_key.h"
#include "compile/shader/stages.h"
#include "compile/texture/survey.h"
#include "compile/texture/texels.h"

/* What has a shader. */
enum { USED_BY_LIGHT = 1, USED_BY_GEOMETRY = 2, USED_BY_GRIDS = 4, USED_BY_CASTER = 8 };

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
    for (size_t i = 0; i < scene->objects.count; i++) {
        const Object *object = &scene->objects.items[i];
        if (object->is_caustics_caster && object->geometry >= 0) {
            const UintArray *shaders = &scene->geometries.items[object->geometry].shaders;
            for (size_t slot = 0; slot < shaders->count; slot++) {
                used[shaders->items[slot]] |= USED_BY_CASTER;
            }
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
            const uint32_t image = textures->textures.items[texture].image;
            summary->environment_width =
                MAX(summary->environment_width, compiled->cache.images.items[image].width);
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
                         used[i] & USED_BY_GRIDS,
                         used[i] & USED_BY_LIGHT,
                         used[i] & USED_BY_CASTER};
        const uint32_t correction = shader->use_bump_map_correction ? SHADER_BUMP_CORRECTION : 0;
        *job.data = (ShaderData){.flags = SHADER_CONSTANT_EMISSION | correction,
                                 .surface = NONE,
                                 .volume = NONE,
                                 .displacement = NONE,
                                 .pass_id = (float)shader->pass_id};
        ok = !used[i] || compile_shader_programs(&compiler, &job);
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
