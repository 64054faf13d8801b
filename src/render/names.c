#include "render/names.h"

#include "compile/context.h"
#include "film/catcher.h"

#include <string.h>

/* A channel's whole name must fit an EXR file's 255 bytes. */
enum { NAME_LIMIT = 200, NAME_COUNT_LIMIT = 256 };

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

static uint32_t light_group_number(const Legend *legend, const char *name)
{
    for (uint32_t i = 0; name && i < legend->light_groups.count; i++) {
        if (strcmp(name, legend->light_groups.items[i]) == 0) {
            return i;
        }
    }
    return NONE;
}

static char *copy_name(const char *name, const char *kind, size_t earlier, Error *error)
{
    if (strlen(name) > NAME_LIMIT || earlier == NAME_COUNT_LIMIT) {
        error_set(error, CLEAVE_ERROR_UNSUPPORTED,
                  "the %s \"%.40s\" is refused: there may be %d, with names of up to %d bytes",
                  kind, name, NAME_COUNT_LIMIT, NAME_LIMIT);
        return NULL;
    }
    return string_copy(name, error);
}

static bool find_light_groups(const Scene *scene, Legend *legend, Error *error)
{
    for (size_t i = 0; i <= object_of_world(scene); i++) {
        const char *name = light_group_of(scene, i);
        if (name && light_group_number(legend, name) == NONE) {
            char *copy = copy_name(name, "light group", legend->light_groups.count, error);
            if (!copy || !ARRAY_PUSH(&legend->light_groups, copy, error)) {
                memory_free(copy);
                return false;
            }
        }
    }
    return true;
}

static bool is_taken(const char *name)
{
    return pass_type_named(name) || strcmp(name, NOISY_LAYER) == 0 ||
           catcher_is_layer(name, "RGBA") || catcher_is_layer(name, "RGB") ||
           strncmp(name, MATTE_PREFIX, strlen(MATTE_PREFIX)) == 0 ||
           strncmp(name, LIGHT_GROUP_PREFIX, strlen(LIGHT_GROUP_PREFIX)) == 0;
}

/* An AOV is a colour if any of its nodes is given one. */
static bool note_aov(const Node *node, const char *name, Legend *legend, Error *error)
{
    const Field *socket = field_find(node->type->sockets, "color");
    const bool is_color = node->links[socket - node->type->sockets.fields].node >= 0 ||
                          vec3_length(node_value(node, "color")->vector) != 0;
    for (size_t i = 0; i < legend->aovs.count; i++) {
        if (strcmp(name, legend->aovs.items[i].name) == 0) {
            legend->aovs.items[i].is_color |= is_color;
            return true;
        }
    }
    if (is_taken(name)) {
        return FAIL(error, CLEAVE_ERROR_INPUT, "%s%sthe AOV \"%s\" has the name of another pass",
                    node->place ? node->place : "", node->place ? ": " : "", name);
    }
    const Aov aov = {copy_name(name, "AOV", legend->aovs.count, error), is_color};
    if (!aov.name || !ARRAY_PUSH(&legend->aovs, aov, error)) {
        memory_free(aov.name);
        return false;
    }
    return true;
}

static bool find_aovs(const Scene *scene, Legend *legend, Error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < scene->shaders.count; i++) {
        const Graph *graph = &scene->shaders.items[i].graph;
        for (size_t k = 0; ok && k < graph->nodes.count; k++) {
            const Node *node = &graph->nodes.items[k];
            const char *name = node_aov_name(node);
            ok = !name || note_aov(node, name, legend, error);
        }
    }
    return ok;
}

bool find_pass_names(const Scene *scene, PassSet passes, const Log *log, Legend *legend,
                     Error *error)
{
    if (passes_have(passes, PASS_LIGHT_GROUPS) &&
        !(find_light_groups(scene, legend, error) &&
          (legend->light_groups.count ||
           log_warning(log, error, "the scene has no light groups")))) {
        return false;
    }
    return !passes_have(passes, PASS_AOVS) ||
           (find_aovs(scene, legend, error) &&
            (legend->aovs.count || log_warning(log, error, "the scene has no AOVs")));
}

void assign_light_groups(const Scene *scene, const Legend *legend, CompiledScene *compiled)
{
    for (size_t i = 0; legend->light_groups.count && i <= object_of_world(scene); i++) {
        compiled->objects.items[i].light_group =
            light_group_number(legend, light_group_of(scene, i));
    }
}
