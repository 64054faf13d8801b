/* `cleave serve`: keeps a scene and its devices, and does what another program asks of them. */
#include "cli/commands.h"
#include "cli/denoising.h"
#include "cli/output_check.h"
#include "cli/parser.h"
#include "cli/serve/channel.h"
#include "cli/serve/progressive.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WORDS = 64 };

typedef struct Server {
    cleave_scene *scene;
    ProgressiveRender progressive;
    unsigned request; /* The number of the last line. */
    /* The last render request, and what its options point to. */
    Options wanted;
    char line[REQUEST_BYTES];
    char passes[REQUEST_BYTES + sizeof CLEAVE_DENOISING_PASSES];
} Server;

static void cancel(Server *server)
{
    if (server->progressive.request) {
        progressive_cancel(&server->progressive);
    }
}

static bool update(Server *server, const char *path)
{
    const cleave_load_options options = {
        .size = sizeof options, .log = print_log, .strict = server->progressive.options.strict};
    cleave_error error;
    const bool ok = cleave_scene_update(server->scene, path, &options, &error);
    if (!ok) {
        report_failure(&error);
    }
    return ok;
}

static bool list_devices(void)
{
    cleave_error error;
    cleave_device_list *list = cleave_device_list_create(&error);
    if (!list) {
        report_failure(&error);
        return false;
    }
    for (size_t i = 0; i < cleave_device_list_count(list); i++) {
        const cleave_device_info *device = cleave_device_list_get(list, i);
        const char *texts[] = {device->id, *device->name ? device->name : device->platform,
                               device->problem, device->advice};
        int lengths[COUNT_OF(texts)];
        for (size_t k = 0; k < COUNT_OF(texts); k++) {
            lengths[k] = (int)strcspn(texts[k], "\t\n"); /* Drivers choose these words. */
        }
        channel_send("device\t%.*s\t%.*s\t%s\t%.*s\t%.*s", lengths[0], texts[0], lengths[1],
                     texts[1],
                     device->is_default ? "default"
                     : device->usable   ? "usable"
                                        : "unusable",
                     lengths[2], texts[2], lengths[3], texts[3]);
    }
    cleave_device_list_destroy(list);
    return true;
}

static bool read_flags(Server *server, const char *line)
{
    Options *wanted = &server->wanted;
    options_release(wanted);
    *wanted = (Options){0};
    snprintf(server->line, sizeof server->line, "%s", line);
    char *words[MAX_WORDS];
    int count = 0;
    for (char *rest = server->line; rest;) {
        if (count == MAX_WORDS) {
            print_error("a request has at most %d words", MAX_WORDS);
            return false;
        }
        words[count++] = rest;
        rest = strchr(rest, '\t');
        if (rest) {
            *rest++ = 0;
        }
    }
    return options_parse_request(wanted, count, words);
}

static bool prepare(Server *server, const char *line)
{
    const Options *wanted = &server->wanted;
    cleave_error error;
    if (!read_flags(server, line)) {
        return false;
    }
    const bool ok = denoising_prepare(wanted, &server->progressive.options, wanted->render.width,
                                      wanted->render.height, &error);
    if (!ok) {
        report_failure(&error);
    }
    return ok;
}

static bool begin_render(Server *server, const char *line)
{
    Options *wanted = &server->wanted;
    if (!read_flags(server, line) || outputs_check(wanted) != EXIT_DONE) {
        return false;
    }
    if (wanted->sends_passes && wanted->outputs.count) {
        print_error("a render takes --send-passes or --output, but not both");
        return false;
    }
    wanted->sends_pixels |= wanted->drafts;
    if (wanted->denoise) {
        snprintf(server->passes, sizeof server->passes, "%s%s", denoising_guides(wanted),
                 wanted->render.passes ? wanted->render.passes : "");
        wanted->render.passes = server->passes;
    }
    if (outputs_check_scene(wanted, server->scene) != EXIT_DONE) {
        return false;
    }
    cleave_error error;
    const bool ok =
        progressive_begin(&server->progressive, server->request, wanted, server->scene, &error);
    if (!ok) {
        report_failure(&error);
    }
    return ok;
}

/* What follows the verb, or NULL if the line has another. */
static const char *after_verb(const char *line, const char *verb)
{
    const size_t length = strcspn(line, "\t");
    const bool is_it = length == strlen(verb) && strncmp(line, verb, length) == 0;
    return is_it ? line + length + (line[length] != 0) : NULL;
}

static void answer(Server *server, const char *line)
{
    const char *path = after_verb(line, "update");
    bool ok = true;
    if (path) {
        cancel(server);
        ok = update(server, path);
    } else if (after_verb(line, "render")) {
        cancel(server);
        if (begin_render(server, line)) {
            return;
        }
        ok = false;
    } else if (after_verb(line, "prepare")) {
        cancel(server);
        ok = prepare(server, line);
    } else if (after_verb(line, "cancel")) {
        cancel(server);
    } else if (after_verb(line, "devices")) {
        ok = list_devices();
    } else {
        print_error("unknown request \"%.*s\"", (int)strcspn(line, "\t"), line);
        ok = false;
    }
    channel_send("%s\t%u", ok ? "done" : "failed", server->request);
}

/* All requests that have come are read before the next step, so only the last render starts. */
static void serve(Server *server)
{
    char line[REQUEST_BYTES];
    for (;;) {
        const ReceiveResult result = channel_receive(line, !server->progressive.request);
        if (result == RECEIVED_END) {
            cancel(server);
            return;
        }
        server->request += result != RECEIVED_NOTHING;
        if (result == RECEIVED_LINE) {
            answer(server, line);
        } else if (result == RECEIVED_TOO_MUCH) {
            print_error("a request has at most %d bytes", REQUEST_BYTES);
            channel_send("failed\t%u", server->request);
        } else if (server->progressive.request) {
            progressive_step(&server->progressive, server->scene);
        }
    }
}

int command_serve(Options *options)
{
    static Server server;
    if (!channel_open()) {
        return EXIT_FAILED;
    }
    cleave_error error;
    server.scene = cleave_scene_create(&error);
    const bool ok =
        server.scene && progressive_open(&server.progressive, &options->session, &error);
    if (ok) {
        serve(&server);
    }
    if (!progressive_close(&server.progressive)) {
        _Exit(EXIT_DONE);
    }
    cleave_scene_destroy(server.scene);
    options_release(&server.wanted);
    return ok ? EXIT_DONE : report_failure(&error);
}
