/* `cleave merge`: joins partial renders into one picture. */
#include "cli/commands.h"
#include "cli/denoising.h"
#include "cli/output_check.h"
#include "cli/outputs.h"
#include "cli/terminal.h"

int command_merge(Options *options)
{
    if (!options->outputs.count) {
        print_error("cleave merge needs --output");
        return EXIT_USAGE;
    }
    int status = outputs_check(options);
    if (status != EXIT_DONE) {
        return status;
    }
    cleave_error error;
    if (!denoising_prepare(options, &options->session, 0, 0, &error)) {
        return report_failure(&error);
    }
    cleave_picture *picture =
        cleave_picture_merge(options->inputs.items, options->inputs.count, &error);
    if (!picture) {
        return report_failure(&error);
    }
    const char *warning = cleave_picture_attribute(picture, CLEAVE_ATTRIBUTE_WARNING);
    if (warning) {
        print_log(NULL, CLEAVE_LOG_WARNING, warning);
    }
    status = outputs_check_passes(options, picture);
    if (status == EXIT_DONE &&
        !(outputs_write(options, picture) && outputs_denoise(options, picture))) {
        status = EXIT_FAILED;
    }
    cleave_picture_destroy(picture);
    return status;
}
