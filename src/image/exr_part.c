/* Opens an OpenEXR part, and decodes its chunks in parallel. */
#include "image/exr_part.h"

#include "base/parallel.h"

#include <OpenEXRConfig.h>
#include <half.h>
#include <string.h>

enum { HEADER_SEARCH_BYTES = 1 << 20 };
enum { LAST_HTJ2K = 11 }; /* The two kinds follow DWAB. */

/* A band is one chunk of scanlines, or one row of tiles. */
typedef struct ExrReadJob {
    const ExrPart *part;
    ExrTargets targets;
    int32_t chunk_width, band_height;
} ExrReadJob;

typedef struct ExrChunkOrigin {
    const ExrReadJob *reading;
    int64_t x, y;
} ExrChunkOrigin;

static int64_t read_bytes(exr_const_context_t context, void *user, void *buffer, uint64_t size,
                          uint64_t offset, exr_stream_error_func_ptr_t report)
{
    (void)context;
    (void)report;
    const EncodedImage *file = user;
    if (offset >= file->size) {
        return 0;
    }
    size = MIN(size, file->size - offset);
    memcpy(buffer, file->bytes + offset, size);
    return (int64_t)size;
}

static int64_t query_size(exr_const_context_t context, void *user)
{
    (void)context;
    return (int64_t)((const EncodedImage *)user)->size;
}

/* The default handler prints. Each failure also comes back as a result. */
static void drop_message(exr_const_context_t context, exr_result_t code, const char *message)
{
    (void)context;
    (void)code;
    (void)message;
}

static bool check(exr_result_t result, Error *error)
{
    if (result == EXR_ERR_OUT_OF_MEMORY) {
        return FAIL_MEMORY(error);
    }
    return result == EXR_ERR_SUCCESS ||
           FAIL_IMAGE(error, "the OpenEXR file is damaged or cut off: %s",
                      exr_get_default_error_message(result));
}

/* A library takes a compression that is newer than itself for damage, so the header is asked. */
static bool check_compression(const EncodedImage *file, Error *error)
{
    static const char attribute[] = "compression\0compression\0\1\0\0";
    int kind = EXR_COMPRESSION_NONE;
    for (size_t at = 0; at + sizeof attribute < MIN(file->size, HEADER_SEARCH_BYTES); at++) {
        if (memcmp(file->bytes + at, attribute, sizeof attribute) == 0) {
            kind = file->bytes[at + sizeof attribute];
            break;
        }
    }
    return kind < EXR_COMPRESSION_LAST_TYPE ||
           FAIL(error, CLEAVE_ERROR_UNSUPPORTED,
                "it is compressed with %s, which OpenEXR " OPENEXR_VERSION_STRING
                " cannot decode; save it with ZIP, PIZ or DWAA, or build Cleave with a newer "
                "OpenEXR",
                kind <= LAST_HTJ2K ? "HTJ2K (new in OpenEXR 3.4)" : "an unknown method");
}

static void choose_decoder(ExrPart *part, exr_compression_t compression)
{
    const bool is_b44 = compression == EXR_COMPRESSION_B44 || compression == EXR_COMPRESSION_B44A;
    part->needs_bridge = compression == EXR_COMPRESSION_DWAA || compression == EXR_COMPRESSION_DWAB;
    for (int c = 0; c < part->channels->num_channels; c++) {
        const exr_attr_chlist_entry_t *channel = &part->channels->entries[c];
        part->needs_bridge |= is_b44 && channel->pixel_type != EXR_PIXEL_HALF;
        part->is_subsampled |= channel->x_sampling != 1 || channel->y_sampling != 1;
    }
}

bool exr_part_open(ExrPart *part, const EncodedImage *file, Error *error)
{
    *part = (ExrPart){.file = *file};
    exr_context_initializer_t options = EXR_DEFAULT_CONTEXT_INITIALIZER;
    options.error_handler_fn = drop_message;
    options.user_data = &part->file;
    options.read_fn = read_bytes;
    options.size_fn = query_size;
    options.max_tile_width = options.max_tile_height = IMAGE_MAX_SIDE;
    exr_storage_t storage;
    exr_compression_t compression;
    if (!check_compression(file, error) ||
        !check(exr_start_read(&part->context, "memory", &options), error) ||
        !check(exr_get_storage(part->context, 0, &storage), error) ||
        !check(exr_get_compression(part->context, 0, &compression), error) ||
        !check(exr_get_channels(part->context, 0, &part->channels), error) ||
        !check(exr_get_data_window(part->context, 0, &part->window), error)) {
        return false;
    }
    if (storage != EXR_STORAGE_SCANLINE && storage != EXR_STORAGE_TILED) {
        return FAIL(error, CLEAVE_ERROR_UNSUPPORTED, "deep OpenEXR files are not supported");
    }
    part->tiled = storage == EXR_STORAGE_TILED;
    part->width = (int64_t)part->window.max.x - part->window.min.x + 1;
    part->height = (int64_t)part->window.max.y - part->window.min.y + 1;
    choose_decoder(part, compression);
    if (part->channels->num_channels < 1) {
        return FAIL_IMAGE(error, "the OpenEXR file has no channels");
    }
    return image_check_size(part->width, part->height, sizeof(float), error);
}

void exr_part_close(ExrPart *part)
{
    if (part->context) {
        exr_finish(&part->context);
    }
}

static void convert_run(const uint8_t *source, exr_pixel_type_t type, size_t count, uint8_t *target,
                        const ExrTargets *layout)
{
    const size_t step = layout->pixel_bytes;
    const bool keeps_halves = layout->is_half;
    for (size_t i = 0; i < count; i++, target += step) {
        if (keeps_halves) {
            memcpy(target, source + 2 * i, 2);
        } else if (type == EXR_PIXEL_HALF) {
            *(float *)target = imath_half_to_float((uint16_t)little_endian(source + 2 * i, 2));
        } else if (type == EXR_PIXEL_UINT) {
            *(float *)target = (float)little_endian(source + 4 * i, 4);
        } else {
            memcpy(target, source + 4 * i, sizeof(float));
        }
    }
}

/* The library's own routines assume an order of the channels when the target is interleaved. */
static exr_result_t unpack_chunk(exr_decode_pipeline_t *pipeline)
{
    const ExrChunkOrigin *place = pipeline->decoding_user_data;
    const ExrReadJob *reading = place->reading;
    const ExrPart *part = reading->part;
    const ExrTargets *targets = &reading->targets;
    const exr_chunk_info_t *chunk = &pipeline->chunk;
    if (place->x + chunk->width > part->width || place->y + chunk->height > part->height) {
        return EXR_ERR_CORRUPT_CHUNK;
    }
    size_t used = 0;
    for (int64_t y = place->y; y < place->y + chunk->height; y++) {
        for (int c = 0; c < part->channels->num_channels; c++) {
            const exr_pixel_type_t type = part->channels->entries[c].pixel_type;
            const size_t size = (size_t)chunk->width * (type == EXR_PIXEL_HALF ? 2 : 4);
            if (!pipeline->unpacked_buffer || used + size > chunk->unpacked_size) {
                return EXR_ERR_CORRUPT_CHUNK;
            }
            uint8_t *target = targets->channels[c];
            if (target) {
                convert_run((const uint8_t *)pipeline->unpacked_buffer + used, type,
                            (size_t)chunk->width,
                            target + (size_t)y * targets->row_bytes +
                                (size_t)place->x * targets->pixel_bytes,
                            targets);
            }
            used += size;
        }
    }
    return EXR_ERR_SUCCESS;
}

static bool read_chunk(const ExrReadJob *reading, int column, int band, Error *error)
{
    const ExrPart *part = reading->part;
    ExrChunkOrigin place = {reading, (int64_t)column * reading->chunk_width,
                            (int64_t)band * reading->band_height};
    exr_chunk_info_t chunk;
    if (!check(part->tiled ? exr_read_tile_chunk_info(part->context, 0, column, band, 0, 0, &chunk)
                           : exr_read_scanline_chunk_info(
                                 part->context, 0, (int)(part->window.min.y + place.y), &chunk),
               error)) {
        return false;
    }
    if (chunk.compression == EXR_COMPRESSION_NONE && chunk.packed_size != chunk.unpacked_size) {
        return check(EXR_ERR_CORRUPT_CHUNK, error);
    }
    exr_decode_pipeline_t pipeline = EXR_DECODE_PIPELINE_INITIALIZER;
    bool ok = check(exr_decoding_initialize(part->context, 0, &chunk, &pipeline), error) &&
              check(exr_decoding_choose_default_routines(part->context, 0, &pipeline), error);
    pipeline.unpack_and_convert_fn = unpack_chunk;
    pipeline.decoding_user_data = &place;
    ok = ok && check(exr_decoding_run(part->context, 0, &pipeline), error);
    exr_decoding_destroy(part->context, &pipeline);
    return ok;
}

static bool read_band(void *context, size_t band, size_t end, Error *error)
{
    (void)end;
    const ExrReadJob *reading = context;
    bool ok = true;
    for (int column = 0; ok && (int64_t)column * reading->chunk_width < reading->part->width;
         column++) {
        ok = read_chunk(reading, column, (int)band, error);
    }
    return ok;
}

static ExrBridgeFile bridge_file(const ExrPart *part)
{
    return (ExrBridgeFile){part->file.bytes, part->file.size, part->width, part->height, ""};
}

static bool fail_bridge(const ExrBridgeFile *file, Error *error)
{
    return file->problem[0]
               ? FAIL_IMAGE(error, "the OpenEXR file is damaged or cut off: %s", file->problem)
               : FAIL_MEMORY(error);
}

bool exr_part_read_colors(const ExrPart *part, Image *image, Error *error)
{
    ExrBridgeFile file = bridge_file(part);
    return exr_bridge_read_colors(&file, image) || fail_bridge(&file, error);
}

bool exr_part_read(const ExrPart *part, const ExrTargets *targets, Error *error)
{
    if (part->needs_bridge) {
        ExrBridgeFile file = bridge_file(part);
        return exr_bridge_read(&file, targets, (size_t)part->channels->num_channels) ||
               fail_bridge(&file, error);
    }
    ExrReadJob reading = {part, *targets, (int32_t)part->width, 0};
    if (!check(part->tiled ? exr_get_tile_sizes(part->context, 0, 0, 0, &reading.chunk_width,
                                                &reading.band_height)
                           : exr_get_scanlines_per_chunk(part->context, 0, &reading.band_height),
               error)) {
        return false;
    }
    if (reading.chunk_width < 1 || reading.band_height < 1) {
        return check(EXR_ERR_FILE_BAD_HEADER, error);
    }
    const size_t bands = (size_t)((part->height + reading.band_height - 1) / reading.band_height);
    return parallel_for(0, bands, 1, read_band, &reading, error);
}
