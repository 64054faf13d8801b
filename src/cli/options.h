/* The command line, parsed. */
#ifndef CLEAVE_CLI_OPTIONS_H
#define CLEAVE_CLI_OPTIONS_H

#include <cleave/cleave.h>

#include <stdio.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_USAGE = 2, EXIT_SIGNAL = 128 };

/* Bits, so that a flag can name the commands that take it. */
typedef enum Command {
    COMMAND_RENDER = 1,
    COMMAND_DEVICES = 2,
    COMMAND_INFO = 4,
    COMMAND_MERGE = 8,
    COMMAND_BAKE = 16,
    COMMAND_SERVE = 32,
    COMMAND_REQUEST = 64 /* A render that `cleave serve` is asked for. */
} Command;

/* Points into the program's arguments. */
typedef struct Words {
    const char **items;
    size_t count;
} Words;

typedef struct FrameRange {
    bool is_given;
    int first, last;
} FrameRange;

typedef struct Options {
    Command command;
    Words inputs, outputs;
    cleave_session_options session;
    cleave_render_options render;
    cleave_output_options output;
    const char *stats, *preview;
    const char *camera, *environment;
    FrameRange frames;
    float frame_rate;
    int turntable;
    bool denoise, mpi;
    bool sends_pixels, drafts;
    bool quiet, test, help, version, list_devices;
} Options;

/* Prints why when it fails. Release the options either way. */
bool options_parse(Options *options, int count, char **arguments);
/* Likewise for the words of a render request. */
bool options_parse_request(Options *options, int count, char **words);
void options_release(Options *options);

void print_help(FILE *stream);

#endif
