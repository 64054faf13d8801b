/* The command line, parsed. */
#ifndef CLEAVE_CLI_OPTIONS_H
#define CLEAVE_CLI_OPTIONS_H

#include <cleave/cleave.h>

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
typedef struct ArgumentList {
    const char **items;
    size_t count;
} ArgumentList;

typedef struct FrameRange {
    bool is_given;
    int first, last;
    int current; /* In the options of one frame. */
} FrameRange;

typedef enum DenoiseDevice { DENOISE_AS_RENDERED, DENOISE_ON_CPU, DENOISE_ON_GPU } DenoiseDevice;

typedef struct Options {
    Command command;
    ArgumentList inputs, outputs;
    ArgumentList given; /* Each flag's name, and then its value as it was typed, or NULL. */
    cleave_session_options session;
    cleave_render_options render;
    cleave_output_options output;
    cleave_denoiser_options denoiser;
    DenoiseDevice denoise_device;
    const char *stats, *preview, *shown_pass;
    const char *camera, *environment, *texture_cache;
    FrameRange frames;
    float frame_rate;
    int turntable;
    bool denoise, mpi;
    bool sends_pixels, sends_passes, drafts;
    bool quiet, test, help, version, list_devices;
} Options;

#endif
