/* Turns the words of a command line or of a request into Options. */
#ifndef CLEAVE_CLI_PARSER_H
#define CLEAVE_CLI_PARSER_H

#include "cli/options.h"

/* Prints why when it fails. Release the options either way. */
bool options_parse(Options *options, int count, char **arguments);
/* Likewise for the words of a render request. */
bool options_parse_request(Options *options, int count, char **words);
void options_release(Options *options);

#endif
