/* Shaders and the world, with their nodes and links. */
#include "formats/path.h"
#include "formats/xml/legacy.h"
#include "formats/xml/reader.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static bool open_graph(XmlReader *reader, XmlScope *scope, size_t shader)
{
    scope->content = CONTENT_GRAPH;
    scope->subject = shader;
    name_map_release(&reader->nodes);
    return name_map_set(&reader->nodes, "output", OUTPUT_NODE, reader->error);
}

bool read_shader(XmlReader *reader, XmlElement *element, XmlScope *scope)
{
    const size_t index = reader->scene->shaders.count;
    const char *id = element_take(element, "id");
    Shader *shader = scene_add_shader(reader->scene, reader->error);
    if (!shader || !element_settings(reader, element, "shader", shader_fields, shader) ||
        !open_graph(reader, scope, index)) {
        return false;
    }
    id = id ? id : shader->name;
    if (!id) {
        return reader_warn(reader, "this shader has no name, so nothing can use it");
    }
    shader->id = string_copy(id, reader->error);
    if (!shader->id) {
        return false;
    }
    return name_map_find(&reader->shaders, id, NULL)
               ? reader_warn(reader, "the name \"%s\" stays with the first shader that has it", id)
               : name_map_set(&reader->shaders, id, index, reader->error);
}

bool read_background(XmlReader *reader, XmlElement *element, XmlScope *scope)
{
    Scene *scene = reader->scene;
    Shader *world = &scene->shaders.items[SHADER_DEFAULT_BACKGROUND];
    graph_release(&world->graph);
    element_take(element, "name");
    return graph_initialize(&world->graph, reader->error) &&
           element_settings(reader, element, "background", background_fields, &scene->background) &&
           element_settings(reader, element, "shader", shader_fields, world) &&
           open_graph(reader, scope, SHADER_DEFAULT_BACKGROUND);
}

static bool refuse_node(XmlReader *reader, const char *name)
{
    if (name_equals(name, "osl_shader")) {
        return FAIL(reader->error, CLEAVE_ERROR_UNSUPPORTED,
                    "<%s> is Open Shading Language, which is not supported", name);
    }
    if (name_equals(name, "musgrave_texture")) {
        return FAIL(reader->error, CLEAVE_ERROR_UNSUPPORTED,
                    "<%s> was removed from Cycles; use <noise_texture> with a \"type\"", name);
    }
    Spelling spelling = {.wrong = name};
    spelling_offer(&spelling, "connect");
    for (size_t id = 0; id < node_type_count(); id++) {
        spelling_offer(&spelling, node_type_at(id)->name);
    }
    return REFUSE(reader, "<%s> is not a shader node%s", name, spelling_advice(&spelling));
}

static bool set_socket(XmlReader *reader, ShaderNode *node, const char *socket, const char *text)
{
    return field_parse(field_find(node->type->sockets, socket), node->values, text, reader->error);
}

/* A name with a token such as <UDIM> stands for the images that start as it does. */
static bool is_embedded(const XmlReader *reader, const char *name)
{
    const size_t stem = strcspn(name, "<");
    for (size_t i = 0; stem && name[stem] && i < reader->scene->images.count; i++) {
        if (strncmp(reader->scene->images.items[i].name, name, stem) == 0) {
            return true;
        }
    }
    return name_map_find(&reader->images, name, NULL);
}

static bool resolve_filename(XmlReader *reader, ShaderNode *node)
{
    const Field *field = field_find(node->type->sockets, "filename");
    char **name = field ? field_value(field, node->values) : NULL;
    if (!name || !*name || is_embedded(reader, *name)) {
        return true;
    }
    char *path = path_resolve(reader->path, *name, reader->error);
    if (path) {
        memory_free(*name);
        *name = path;
    }
    return path != NULL;
}

/* Older spellings that stood for more than one of today's sockets. */
static bool upgrade_node(XmlReader *reader, const XmlElement *element, ShaderNode *node)
{
    const char *distribution = element_peek(element, "distribution");
    if (distribution && name_equals(distribution, "sharp") &&
        field_find(node->type->sockets, "distribution")) {
        return set_socket(reader, node, "roughness", "0");
    }
    if (strcmp(node->type->name, "principled_bsdf") == 0 && element_peek(element, "emission") &&
        !element_peek(element, "emission_strength")) {
        return set_socket(reader, node, "emission_strength", "1");
    }
    return true;
}

/* Tables, such as a ramp or a cube of colours, may be in a binary file. */
static bool read_stored_tables(XmlReader *reader, XmlElement *element, ShaderNode *node)
{
    bool ok = true;
    for (size_t i = 0; ok && i < element->count; i++) {
        const char *name = element->attributes[2 * i];
        const bool is_stored = *element->attributes[2 * i + 1] == '@';
        const Field *field = is_stored ? field_find(node->type->sockets, name) : NULL;
        if (field && (field->type == FIELD_FLOATS || field->type == FIELD_VECTORS)) {
            FloatArray *table = field_value(field, node->values);
            ARRAY_FREE(table); /* Two spellings may name one socket. */
            ok = element_floats(reader, element, name, field->type == FIELD_VECTORS ? 3 : 1, table);
        }
    }
    return ok;
}

bool read_node(XmlReader *reader, XmlElement *element, XmlScope *scope)
{
    const LegacyNode *former = legacy_node(element->name);
    const NodeType *type = node_type_find(former ? former->name : element->name);
    if (!type) {
        return refuse_node(reader, element->name);
    }
    ShaderGraph *graph = &reader->scene->shaders.items[scope->subject].graph;
    const char *name = element_peek(element, "name");
    const char *id = element_take(element, "id");
    size_t index = OUTPUT_NODE;
    if (type != graph->nodes.items[OUTPUT_NODE].type) {
        char place[1024];
        (void)snprintf(place, sizeof place, "%s:%" PRIu64, reader->path, reader_line(reader));
        index = graph->nodes.count;
        if (!graph_add_node(graph, type, name, place, reader->error)) {
            return false;
        }
    }
    ShaderNode *node = &graph->nodes.items[index];
    id = id ? id : name;
    return (!former || !former->socket ||
            set_socket(reader, node, former->socket, former->value)) &&
           read_stored_tables(reader, element, node) &&
           element_sockets(reader, element, type->name, node) &&
           upgrade_node(reader, element, node) && resolve_filename(reader, node) &&
           (!id || name_map_set(&reader->nodes, id, index, reader->error));
}

/* One end of a link, written "node socket". */
typedef struct LinkEnd {
    char text[512];
    size_t node;
    const char *socket;
} LinkEnd;

static bool read_end(XmlReader *reader, XmlElement *element, const char *attribute, LinkEnd *end)
{
    const char *text = element_require(reader, element, attribute);
    if (!text) {
        return false;
    }
    text += strspn(text, " ");
    size_t length = strlen(text);
    while (length && text[length - 1] == ' ') {
        length--;
    }
    (void)snprintf(end->text, sizeof end->text, "%.*s", (int)MIN(length, sizeof end->text), text);
    char *space = strchr(end->text, ' ');
    if (!space) {
        return REFUSE(reader, "%s: \"%s\" is not a node's name and a socket's", attribute,
                      end->text);
    }
    end->socket = space + strspn(space, " ");
    *space = 0;
    return reader_look_up(reader, &reader->nodes, "node", end->text, &end->node);
}

bool read_connect(XmlReader *reader, XmlElement *element, XmlScope *scope)
{
    LinkEnd from;
    LinkEnd to;
    if (!read_end(reader, element, "from", &from) || !read_end(reader, element, "to", &to)) {
        return false;
    }
    ShaderGraph *graph = &reader->scene->shaders.items[scope->subject].graph;
    const NodeType *source = graph->nodes.items[from.node].type;
    const ShaderNode *target = &graph->nodes.items[to.node];
    const Field *output = legacy_field(source->name, source->outputs, from.socket);
    const Field *input = legacy_field(target->type->name, target->type->sockets, to.socket);
    if (input && target->links[input - target->type->sockets.fields].node >= 0) {
        return reader_warn(reader,
                           "\"%s %s\" is linked already; as in Cycles, the first link stays",
                           to.text, to.socket);
    }
    return graph_connect(graph, from.node, output ? output->name : from.socket, to.node,
                         input ? input->name : to.socket, reader->error);
}
