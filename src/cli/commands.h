/* The program's commands. Each returns its exit status. */
#ifndef CLEAVE_CLI_COMMANDS_H
#define CLEAVE_CLI_COMMANDS_H

#include "cli/options.h"

int command_render(Options *options); /* Bakes too. */
int command_info(Options *options);
int command_merge(Options *options);
int command_devices(Options *options);
int command_serve(Options *options);

/* Renders a small built-in scene on each device, and compares it with the CPU's picture. */
int test_devices(const Options *options, const cleave_device_list *list);

#endif
