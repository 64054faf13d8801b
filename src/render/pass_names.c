/* Finds and checks the names of a scene's light groups and AOVs. */
#include "render/pass_names.h"

#include "compile/context.h"
#include "film/shadow_catcher.h"

#include <string.h>

/* A channel's whole name must fit an EXR file's 255 bytes. */
enum { MAX_NAME_BYTES = 200, MAX_NAMES = 256 };

/* Of the compiled object with this index; NULL for none. */
static const char *light_group_of(const Scene *scene, size_t object)
{
    if (object < scene->objects.count) {
        return scene->objects.items[object].lightgroup;
    }
    return object == object_of_world(scene)
               ? scene->background.lightgroup
               : scene->lights.items[object - scene->objects.count].lightgroup;
}

static uint32_t light_group_number(const PassMetadata *metadata, const char *name)
{
    for (uint32_t i = 0; name && i < metadata->light_groups.count; i++) {
        if (strcmp(name, metadata->light_groups.items[i]) == 0) {
            return i;
        }
    }
    return NONE;
}

static char *copy_name(const char *name, const char *kind, size_t earlier, Error *error)
{
    if (strlen(name) > MAX_NAME_BYTES || earlier == MAX_NAMES) {
        error_set(error, CLEAVE_ERROR_UNSUPPORTED,
                  "the %s \"%.40s\" is refused: there may be %d, with names of up to %d bytes",
                  kind, name, MAX_NAMES, MAX_NAME_BYTES);
        return NULL;
    }
    return string_copy(name, error);
}

static bool find_light_groups(const Scene *scene, PassMetadata *metadata, Error *error)
{
    for (size_t i = 0; i <= object_of_world(scene); i++) {
        const char *name = light_group_of(scene, i);
        if (name && light_group_number(metadata, name) == NONE) {
            char *copy = copy_name(name, "light group", metadata->light_groups.count, error);
            if (!copy || !ARRAY_PUSH(&metadata->light_groups, copy, error)) {
                memory_free(copy);
                return false;
            }
        }
    }
    return true;
}

static bool is_taken(const char *name)
{
    return pass_type_by_name(name) || strcmp(name, NOISY_LAYER) == 0 ||
           catcher_is_layer(name, "RGBA") || catcher_is_layer(name, "RGB") ||
           strncmp(name, CRYPTOMATTE_PREFIX, strlen(CRYPTOMATTE_PREFIX)) == 0 ||
           strncmp(name, LIGHT_GROUP_PREFIX, strlen(LIGHT_GROUP_PREFIX)) == 0;
}

/* An AOV is a colour if any of its nodes is given one. */
static bool note_aov(const ShaderNode *node, const char *name, PassMetadata *metadata, Error *error)
{
    const Field *socket = field_find(node->type->sockets, "color");
    const bool is_color = node->links[socket - node->type->sockets.fields].node >= 0 ||
                          vec3_length(node_value(node, "color")->vector) != 0;
    for (size_t i = 0; i < metadata->aovs.count; i++) {
        if (strcmp(name, metadata->aovs.items[i].name) == 0) {
            metadata->aovs.items[i].is_color |= is_color;
            return true;
        }
    }
    if (is_taken(name)) {
        return FAIL(error, CLEAVE_ERROR_INPUT, "%s%sthe AOV \"%s\" has the name of another pass",
                    node->location ? node->location : "", node->location ? ": " : "", name);
    }
    const Aov aov = {copy_name(name, "AOV", metadata->aovs.count, error), is_color};
    if (!aov.name || !ARRAY_PUSH(&metadata->aovs, aov, error)) {
        memory_free(aov.name);
        return false;
    }
    return true;
}

static bool find_aovs(const Scene *scene, PassMetadata *metadata, Error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < scene->shaders.count; i++) {
        const ShaderGraph *graph = &scene->shaders.items[i].graph;
        for (size_t k = 0; ok && k < graph->nodes.count; k++) {
            const ShaderNode *node = &graph->nodes.items[k];
            const char *name = node_aov_name(node);
            ok = !name || note_aov(node, name, metadata, error);
        }
    }
    return ok;
}

bool find_pass_names(const Scene *scene, PassSet passes, const Log *log, PassMetadata *metadata,
                     Error *error)
{
    if (passes_have(passes, PASS_LIGHT_GROUPS) &&
        !(find_light_groups(scene, metadata, error) &&
          (metadata->light_groups.count ||
           log_warning(log, error, "the scene has no light groups")))) {
        return false;
    }
    return !passes_have(passes, PASS_AOVS) ||
           (find_aovs(scene, metadata, error) &&
            (metadata->aovs.count || log_warning(log, error, "the scene has no AOVs")));
}

void assign_light_groups(const Scene *scene, const PassMetadata *metadata, CompiledScene *compiled)
{
    for (size_t i = 0; metadata->light_groups.count && i <= object_of_world(scene); i++) {
        compiled->objects.items[i].light_group =
            light_group_number(metadata, light_group_of(scene, i));
    }
}
