/* What a leader and a server say to each other: each of a Device's functions is one request and one
 * reply. A list of pixels follows its request, and a film follows a reply of success. */
#ifndef CLEAVE_RENDER_PROTOCOL_H
#define CLEAVE_RENDER_PROTOCOL_H

#include "base/sized.h"
#include "film/film.h"

#include <cleave/cluster.h>

enum { PROTOCOL_VERSION = 1 };

typedef enum LinkRequestKind {
    REQUEST_LOAD,
    REQUEST_BEGIN_TILE,
    REQUEST_SUBMIT,
    REQUEST_COLLECT,
    REQUEST_STOP /* It has no reply. */
} LinkRequestKind;

typedef struct LinkRequest {
    uint32_t version;
    uint32_t kind;
    uint64_t identity; /* Of the render, from frame_identity. */
    Tile tile;
    uint64_t listed_pixels; /* 0 when the tile is whole. */
    Work work;
} LinkRequest;

typedef struct LinkReply {
    uint64_t succeeded;
    uint64_t max_tile_pixels;
    double paths_per_second;
    double compile_seconds;
    uint32_t programs_built, programs_cached;
    uint64_t peak_bytes;
    char name[256], kernel[16];
    Error error;
} LinkReply;

static inline bool link_read(cleave_link *link, const cleave_link *given, Error *error)
{
    return sized_read(link, sizeof *link, given, error) &&
           ((link->send && link->receive) ||
            FAIL(error, CLEAVE_ERROR_ARGUMENT, "a link needs both of its functions"));
}

static inline bool link_send(const cleave_link *link, const void *bytes, size_t count, Error *error)
{
    return link->send(link->user, bytes, count) ||
           FAIL(error, CLEAVE_ERROR_DEVICE, "the link broke while sending");
}

static inline bool link_receive(const cleave_link *link, void *bytes, size_t count, Error *error)
{
    return link->receive(link->user, bytes, count) ||
           FAIL(error, CLEAVE_ERROR_DEVICE, "the link broke while receiving");
}

static inline size_t tile_sum_count(const FilmFrame *frame, Tile tile)
{
    return (size_t)tile.width * tile.height * frame->layout.params.stride;
}

#endif
