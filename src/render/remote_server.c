/* The server's side of a link: it does on its own device what the leader asks. */
#include "render/fingerprint.h"
#include "render/paging.h"
#include "render/protocol.h"
#include "render/session.h"

#include <stdio.h>

typedef struct RemoteServer {
    cleave_link link;
    Device *device, *front;
    const CompiledScene *compiled;
    const FilmFrame *frame;
    Tile tile;
    UintArray pixels;
    int64_t *sums; /* Of a collect, until they have been sent. */
} RemoteServer;

static bool perform(RemoteServer *server, const LinkRequest *request, Error *error)
{
    Device *device = server->front;
    if (!device && request->kind != REQUEST_LOAD) {
        return FAIL(error, CLEAVE_ERROR_ARGUMENT, "the device has no scene");
    }
    switch (request->kind) {
    case REQUEST_LOAD:
        if (request->identity != frame_identity(server->frame)) {
            return FAIL(error, CLEAVE_ERROR_INPUT,
                        "its scene, textures or settings differ from the leader's");
        }
        return paging_load(&server->front, server->device, server->compiled, error);
    case REQUEST_BEGIN_TILE:
        server->tile = request->tile;
        return device->functions->begin_tile(device, request->tile,
                                             request->listed_pixels ? server->pixels.items : NULL,
                                             request->listed_pixels, error);
    case REQUEST_SUBMIT:
        return device->functions->submit(device, request->work, error);
    default:
        server->sums = NEW(int64_t, tile_sum_count(server->frame, server->tile), error);
        return server->sums &&
               device->functions->collect(
                   device, (HostSums){server->sums, server->tile.width, NULL}, error);
    }
}

/* The device's failure is the leader's to handle; only the link's is an error here. */
static bool answer(RemoteServer *server, const LinkRequest *request, Error *error)
{
    if (request->listed_pixels &&
        !(ARRAY_RESIZE(&server->pixels, request->listed_pixels, error) &&
          link_receive(&server->link, server->pixels.items,
                       server->pixels.count * sizeof *server->pixels.items, error))) {
        return false;
    }
    const Device *device = server->device;
    LinkReply reply = {0};
    reply.succeeded = perform(server, request, &reply.error);
    reply.max_tile_pixels = device->max_tile_pixels;
    reply.paths_per_second = device->paths_per_second;
    reply.compile_seconds = device->stats.compile_seconds;
    reply.programs_built = device->stats.programs_built;
    reply.programs_cached = device->stats.programs_cached;
    reply.peak_bytes = device->stats.peak_bytes;
    snprintf(reply.name, sizeof reply.name, "%s", device->stats.name);
    snprintf(reply.kernel, sizeof reply.kernel, "%s",
             device->stats.kernel ? device->stats.kernel : "");
    bool ok = link_send(&server->link, &reply, sizeof reply, error);
    if (ok && reply.succeeded && server->sums) {
        ok = link_send(&server->link, server->sums,
                       tile_sum_count(server->frame, server->tile) * sizeof *server->sums, error);
    }
    memory_free(server->sums);
    server->sums = NULL;
    return ok;
}

static bool answer_until_stopped(RemoteServer *server, Error *error)
{
    LinkRequest request;
    while (link_receive(&server->link, &request, sizeof request, error)) {
        if (request.version != PROTOCOL_VERSION || request.kind > REQUEST_STOP) {
            return FAIL(error, CLEAVE_ERROR_DEVICE, "the leader runs another release of Cleave");
        }
        if (request.kind == REQUEST_STOP) {
            return true;
        }
        if (!answer(server, &request, error)) {
            break;
        }
    }
    return false;
}

bool cleave_session_serve(cleave_session *session, const cleave_scene *scene,
                          const cleave_render_options *options, const cleave_link *link,
                          cleave_error *error)
{
    if (!session || session->devices.count != 1) {
        return FAIL(error, CLEAVE_ERROR_ARGUMENT, "a server needs a session with one device");
    }
    RemoteServer server = {.device = session->devices.items[0],
                           .compiled = &session->compiled,
                           .frame = &session->render.plan.frame};
    const bool ok = link_read(&server.link, link, error) &&
                    cleave_session_inspect(session, scene, options, error) &&
                    answer_until_stopped(&server, error);
    paging_release(&server.front, server.device);
    ARRAY_FREE(&server.pixels);
    return ok;
}
