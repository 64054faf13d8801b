/* The leader's side of a link: a Device that passes its work to a server. */
#include "render/fingerprint.h"
#include "render/protocol.h"
#include "render/session.h"

#include <stdio.h>

typedef struct RemoteDevice {
    Device device;
    cleave_link link;
    const FilmFrame *frame; /* The session's, which each render fills anew. */
    Tile tile;
    char kernel[sizeof((LinkReply *)NULL)->kernel];
} RemoteDevice;

static void take_reply(RemoteDevice *remote, const LinkReply *reply)
{
    Device *device = &remote->device;
    device->max_tile_pixels = reply->max_tile_pixels;
    device->paths_per_second = reply->paths_per_second;
    device->stats.compile_seconds = reply->compile_seconds;
    device->stats.programs_built = reply->programs_built;
    device->stats.programs_cached = reply->programs_cached;
    device->stats.peak_bytes = reply->peak_bytes;
    snprintf(device->stats.name, sizeof device->stats.name, "%.*s", (int)sizeof reply->name - 1,
             reply->name);
    snprintf(remote->kernel, sizeof remote->kernel, "%.*s", (int)sizeof reply->kernel - 1,
             reply->kernel);
}

static bool ask(RemoteDevice *remote, LinkRequest request, const uint32_t *pixels, Error *error)
{
    const cleave_link *link = &remote->link;
    request.version = PROTOCOL_VERSION;
    LinkReply reply;
    if (!link_send(link, &request, sizeof request, error) ||
        (pixels && !link_send(link, pixels, request.listed_pixels * sizeof *pixels, error)) ||
        !link_receive(link, &reply, sizeof reply, error)) {
        return false;
    }
    take_reply(remote, &reply);
    return reply.succeeded || FAIL(error, reply.error.status, "%.*s",
                                   (int)sizeof reply.error.message - 1, reply.error.message);
}

static bool load(Device *device, const CompiledScene *compiled, Error *error)
{
    (void)compiled;
    RemoteDevice *remote = (RemoteDevice *)device;
    return ask(remote,
               (LinkRequest){.kind = REQUEST_LOAD, .identity = frame_identity(remote->frame)}, NULL,
               error);
}

static bool begin_tile(Device *device, Tile tile, const uint32_t *pixels, size_t pixel_count,
                       Error *error)
{
    RemoteDevice *remote = (RemoteDevice *)device;
    remote->tile = tile;
    const LinkRequest request = {
        .kind = REQUEST_BEGIN_TILE, .tile = tile, .listed_pixels = pixels ? pixel_count : 0};
    return ask(remote, request, pixels, error);
}

static bool submit(Device *device, Work work, Error *error)
{
    return ask((RemoteDevice *)device, (LinkRequest){.kind = REQUEST_SUBMIT, .work = work}, NULL,
               error);
}

/* The film is added only once all of it has come. */
static bool collect(Device *device, HostSums host, Error *error)
{
    RemoteDevice *remote = (RemoteDevice *)device;
    const size_t count = tile_sum_count(remote->frame, remote->tile);
    int64_t *received = NEW(int64_t, count, error);
    const bool ok = received && ask(remote, (LinkRequest){.kind = REQUEST_COLLECT}, NULL, error) &&
                    link_receive(&remote->link, received, count * sizeof *received, error);
    const FilmLayout *layout = &remote->frame->layout;
    if (ok) {
        film_sums_add(host, received, remote->tile, pixel_sums(&layout->params, layout->features),
                      1);
    }
    memory_free(received);
    return ok;
}

static void destroy(Device *device)
{
    const LinkRequest stop = {.version = PROTOCOL_VERSION, .kind = REQUEST_STOP};
    link_send(&((RemoteDevice *)device)->link, &stop, sizeof stop, NULL);
    memory_free(device);
}

bool cleave_session_add_server(cleave_session *session, const cleave_link *link,
                               cleave_error *error)
{
    static const DeviceFunctions functions = {.load = load,
                                              .begin_tile = begin_tile,
                                              .submit = submit,
                                              .collect = collect,
                                              .destroy = destroy};
    if (!session || !cleave_session_wait(session, 0)) {
        return FAIL(error, CLEAVE_ERROR_ARGUMENT, "a server joins a session between renders");
    }
    RemoteDevice *remote = NEW(RemoteDevice, 1, error);
    if (!remote) {
        return false;
    }
    remote->device =
        (Device){.functions = &functions, .stats = {.name = "a server", .kernel = remote->kernel}};
    remote->frame = &session->render.plan.frame;
    DeviceArray *devices = &session->devices;
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers. */
    if (link_read(&remote->link, link, error) && ARRAY_PUSH(devices, &remote->device, error)) {
        if (pool_add(&session->render.pool, &remote->device, error)) {
            return true;
        }
        devices->count--;
    }
    memory_free(remote);
    return false;
}
