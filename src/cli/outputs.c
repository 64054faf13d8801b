/* Names, writes and denoises a render's pictures. */
#include "cli/outputs.h"

#include "cli/denoising.h"
#include "cli/terminal.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { MAX_LABEL_BYTES = 128 };

static bool write_one(const cleave_picture *picture, const char *path,
                      const cleave_output_options *output)
{
    cleave_error error;
    if (!cleave_picture_write(picture, path, output, &error)) {
        report_failure(&error);
        return false;
    }
    print_status("Wrote %s", path);
    return true;
}

static bool is_exr(const char *path)
{
    return strcasecmp(strrchr(path, '.'), ".exr") == 0;
}

bool outputs_have_pass_files(const Options *options)
{
    bool found = false;
    for (size_t i = 0; i < options->outputs.count; i++) {
        found |= !is_exr(options->outputs.items[i]);
    }
    return found;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

bool outputs_warn_of_mattes(const Options *options, const cleave_picture *picture)
{
    bool is_lost = false;
    for (size_t i = 1; cleave_picture_pass(picture, i); i++) {
        is_lost |= starts_with(cleave_picture_pass(picture, i)->name, "Crypto");
    }
    for (size_t i = 0; i < options->outputs.count; i++) {
        is_lost &= !is_exr(options->outputs.items[i]);
    }
    if (is_lost) {
        print_error("%sCryptomatte is not written, since only an .exr output can hold it",
                    options->session.strict ? "" : "warning: ");
    }
    return !is_lost || !options->session.strict;
}

/* Not a matte, which only floats can hold, nor what is there only for the denoiser. */
static bool is_worth_a_file(const Options *options, const char *pass)
{
    return !starts_with(pass, "Crypto") &&
           !(options->denoise && (starts_with(pass, "Denoising") || starts_with(pass, "Noisy")));
}

/* Letters beyond ASCII are kept as they are, and a long name is cut between two of them. */
static void make_label(const char *pass, char label[MAX_LABEL_BYTES])
{
    size_t length = strnlen(pass, MAX_LABEL_BYTES - 1);
    while (length && ((unsigned char)pass[length] & 0xc0) == 0x80) {
        length--;
    }
    for (size_t i = 0; i < length; i++) {
        const unsigned char letter = (unsigned char)pass[i];
        label[i] = (char)(!isascii(letter) ? letter : isalnum(letter) ? tolower(letter) : '_');
    }
    label[length] = 0;
}

bool pass_file_name(const Options *options, const cleave_picture *picture, size_t index,
                    const char *path, char name[PASS_FILE_BYTES])
{
    const char *pass = cleave_picture_pass(picture, index)->name;
    if (is_exr(path) || !is_worth_a_file(options, pass)) {
        return false;
    }
    char label[MAX_LABEL_BYTES];
    make_label(pass, label);
    size_t alike = 1;
    for (size_t i = 1; i < index; i++) {
        char earlier[MAX_LABEL_BYTES];
        make_label(cleave_picture_pass(picture, i)->name, earlier);
        alike += strcmp(label, earlier) == 0;
    }
    char number[24] = "";
    if (alike > 1) {
        snprintf(number, sizeof number, "-%zu", alike);
    }
    const char *extension = strrchr(path, '.');
    snprintf(name, PASS_FILE_BYTES, "%.*s.%s%s%s", (int)(extension - path), path, label, number,
             extension);
    return true;
}

bool outputs_write(const Options *options, const cleave_picture *picture)
{
    bool ok = true;
    for (size_t i = 0; i < options->outputs.count; i++) {
        const char *path = options->outputs.items[i];
        ok &= write_one(picture, path, &options->output);
        for (size_t k = 1; cleave_picture_pass(picture, k); k++) {
            char beside[PASS_FILE_BYTES];
            cleave_output_options output = options->output;
            output.pass = cleave_picture_pass(picture, k)->name;
            ok &= !pass_file_name(options, picture, k, path, beside) ||
                  write_one(picture, beside, &output);
        }
    }
    return ok;
}

bool outputs_denoise(const Options *options, cleave_picture *picture)
{
    if (!options->denoise) {
        return true;
    }
    print_status("Denoising");
    cleave_error error;
    if (!denoising_run(picture, &error)) {
        print_error("%s; the picture that was written is not denoised", error.message);
        return false;
    }
    return outputs_write(options, picture);
}
