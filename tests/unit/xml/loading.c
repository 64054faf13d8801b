#include "xml/loading.h"

#include <cleave/scene.h>

#include <stdio.h>
#include <string.h>

char xml_warnings[4096];

static void keep(void *user, cleave_log_level level, const char *message)
{
    (void)user;
    assert_int_equal(level, CLEAVE_LOG_WARNING);
    const size_t used = strlen(xml_warnings);
    (void)snprintf(xml_warnings + used, sizeof xml_warnings - used, "%s\n", message);
}

Scene *xml_try_path(const char *path, bool strict, Error *error)
{
    xml_warnings[0] = 0;
    const cleave_load_options options = {.size = sizeof options, .log = keep, .strict = strict};
    return cleave_scene_load(path, &options, error);
}

const char *xml_write(const char *body)
{
    char *text = string_format(NULL, "<cycles>\n%s\n</cycles>\n", body);
    const char *path = scratch_file("scene.xml", text);
    memory_free(text);
    return path;
}

Scene *xml_load_path(const char *path)
{
    Error error;
    Scene *scene = xml_try_path(path, true, &error);
    assert_ok(scene, &error);
    return scene;
}

Scene *xml_load(const char *body)
{
    return xml_load_path(xml_write(body));
}

const FieldValue *xml_socket(const Scene *scene, size_t node, const char *name)
{
    return node_value(&ARRAY_LAST(&scene->shaders).graph.nodes.items[node], name);
}
