/* The program's entry point, which parses the command line and runs the command. */
#include "base/console.h"
#include "cli/commands.h"
#include "cli/denoising.h"
#include "cli/flags.h"
#include "cli/parser.h"
#include "cli/terminal.h"

#include <stdio.h>
#include <string.h>

static int run(Options *options)
{
    if (options->help) {
        print_help(stdout);
        return EXIT_DONE;
    }
    if (options->version) {
        printf("cleave %s\n", cleave_version());
        return EXIT_DONE;
    }
    terminal_set_quiet(options->quiet);
    options->session.log = print_log;
    switch (options->command) {
    case COMMAND_DEVICES:
        return command_devices(options);
    case COMMAND_INFO:
        return command_info(options);
    case COMMAND_MERGE:
        return command_merge(options);
    case COMMAND_SERVE:
        return command_serve(options);
    default:
        return command_render(options);
    }
}

int main(int count, char **arguments)
{
    arguments = program_start(&count, arguments);
    if (count == 2 && !strcmp(arguments[1], CLEAVE_BUILDER_ARGUMENT)) {
        return cleave_builder_main();
    }
    Options options;
    const int status = options_parse(&options, count, arguments) ? run(&options) : EXIT_USAGE;
    denoising_close();
    options_release(&options);
    return status;
}
