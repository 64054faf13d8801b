/* Parses the command line, or the words of a request, against the table of flags. */
#include "cli/parser.h"

#include "base/environment.h"
#include "cli/flags.h"
#include "cli/terminal.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_MARGIN = 16 };

typedef struct CommandName {
    const char *name;
    Command command;
} CommandName;

static const CommandName command_names[] = {
    {"render", COMMAND_RENDER}, {"devices", COMMAND_DEVICES}, {"info", COMMAND_INFO},
    {"merge", COMMAND_MERGE},   {"bake", COMMAND_BAKE},       {"serve", COMMAND_SERVE}};

typedef struct OptionParser {
    Options *options;
    char **next, **end;
    const CommandName *command; /* NULL until a word has been seen. */
    const Flag **used;
    size_t used_count;
} OptionParser;

static bool refuse_unknown(const char *argument, const char *name, size_t length)
{
    const Flag *nearest = flag_nearest(name, length);
    if (nearest) {
        print_error("unknown flag %s; did you mean --%s?", argument, nearest->name);
    } else {
        print_error("unknown flag %s; cleave --help lists them", argument);
    }
    return false;
}

/* One dash does for two, as in Cycles, and a value may follow '='. */
static bool parse_flag(OptionParser *parser, const char *argument)
{
    const char *name = argument + (argument[1] == '-' ? 2 : 1);
    const size_t length = strcspn(name, "=");
    const Flag *flag = flag_find(name, length);
    if (!flag) {
        return refuse_unknown(argument, name, length);
    }
    const ValueKind *kind = flag->kind;
    const char *value = name[length] ? name + length + 1 : NULL;
    if (value && !kind->wanted) {
        print_error("--%s takes no value", flag->name);
        return false;
    }
    if (!value && kind->wanted) {
        if (parser->next == parser->end || strncmp(*parser->next, "--", 2) == 0) {
            print_error("%s needs %s", argument, kind->wanted);
            return false;
        }
        value = *parser->next++;
    }
    if (!kind->parse(kind, value, (char *)parser->options + flag->offset)) {
        print_error("--%s takes %s, not \"%s\"", flag->name, kind->wanted, value);
        return false;
    }
    parser->used[parser->used_count++] = flag;
    ArgumentList *given = &parser->options->given;
    given->items[given->count++] = flag->name;
    given->items[given->count++] = value;
    return true;
}

/* The first word may name a command; all others are files. */
static void take_word(OptionParser *parser, const char *word, bool may_be_command)
{
    for (size_t i = 0; may_be_command && !parser->command && i < COUNT_OF(command_names); i++) {
        if (strcmp(word, command_names[i].name) == 0) {
            parser->command = &command_names[i];
            return;
        }
    }
    parser->command = parser->command ? parser->command : &command_names[0];
    parser->options->inputs.items[parser->options->inputs.count++] = word;
}

static bool check_inputs(const Options *options)
{
    const ArgumentList *inputs = &options->inputs;
    const bool takes_none = options->command & (COMMAND_DEVICES | COMMAND_SERVE | COMMAND_REQUEST);
    const size_t max_inputs = options->command == COMMAND_MERGE ? SIZE_MAX : !takes_none;
    if (inputs->count > max_inputs) {
        print_error("one word too many: \"%s\"; cleave --help shows the usage",
                    inputs->items[max_inputs]);
        return false;
    }
    if (max_inputs && !inputs->count) {
        print_error("name %s; cleave --help shows the usage",
                    max_inputs == 1 ? "a scene" : "the parts to merge");
        return false;
    }
    return true;
}

static bool check_command(const OptionParser *parser)
{
    Options *options = parser->options;
    const CommandName *command = parser->command ? parser->command : &command_names[0];
    options->command = options->list_devices ? COMMAND_DEVICES : command->command;
    if (command->command != COMMAND_REQUEST &&
        (options->help || options->version || options->list_devices)) {
        return true;
    }
    for (size_t i = 0; i < parser->used_count; i++) {
        if (!(parser->used[i]->commands & command->command)) {
            print_error("--%s does not apply to cleave %s", parser->used[i]->name, command->name);
            return false;
        }
    }
    return check_inputs(options);
}

static bool parse(Options *options, const CommandName *command, int count, char **arguments)
{
    const size_t room = (size_t)count + 1;
    *options = (Options){.inputs.items = calloc(room, sizeof(char *)),
                         .outputs.items = calloc(room, sizeof(char *)),
                         .given.items = calloc(2 * room, sizeof(char *)),
                         .session.size = sizeof options->session,
                         .render = {.size = sizeof options->render, .bake_margin = DEFAULT_MARGIN},
                         .output = {.size = sizeof options->output, .view_name = ""}};
    OptionParser parser = {.options = options,
                           .next = arguments + 1,
                           .end = arguments + count,
                           .command = command,
                           .used = calloc(room, sizeof(Flag *))};
    bool ok =
        options->inputs.items && options->outputs.items && options->given.items && parser.used;
    if (!ok) {
        print_error("out of memory");
    }
    bool takes_flags = true;
    while (ok && parser.next < parser.end) {
        const char *argument = *parser.next++;
        if (!takes_flags || argument[0] != '-' || !argument[1]) {
            take_word(&parser, argument, takes_flags);
        } else if (strcmp(argument, "--") == 0) {
            takes_flags = false;
        } else {
            ok = parse_flag(&parser, argument);
        }
    }
    options->output.ocio_config = options->session.ocio_config;
    ok = ok && check_command(&parser);
    free((void *)parser.used);
    return ok;
}

bool options_parse(Options *options, int count, char **arguments)
{
    /* Blender takes its configuration from the environment. */
    return parse(options, NULL, count, arguments) &&
           (!options->session.ocio_config || environment_set("OCIO", options->session.ocio_config));
}

bool options_parse_request(Options *options, int count, char **words)
{
    static const CommandName request = {"serve's requests", COMMAND_REQUEST};
    return parse(options, &request, count, words);
}

void options_release(Options *options)
{
    free((void *)options->inputs.items);
    free((void *)options->outputs.items);
    free((void *)options->given.items);
}
