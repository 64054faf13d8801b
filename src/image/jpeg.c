/* JPEG through libjpeg-turbo. */
#include "base/file.h"
#include "image/codec.h"

#include <jerror.h>
#include <jpeglib.h>
#include <setjmp.h>

/* Each progressive scan passes over the whole image; encoders write about ten. */
enum { MAX_SCANS = 256 };

/* libjpeg reports failure through a callback that must not return. */
typedef struct JpegErrorHandler {
    struct jpeg_error_mgr manager;
    jmp_buf exit;
    Error *error;
    cleave_status status;
    bool has_ended; /* The bytes ran out before the marker that ends the picture. */
} JpegErrorHandler;

static void raise_error(j_common_ptr codec)
{
    JpegErrorHandler *handler = (JpegErrorHandler *)codec->err;
    char text[JMSG_LENGTH_MAX];
    codec->err->format_message(codec, text);
    error_set(handler->error, handler->status, "JPEG: %s",
              handler->has_ended ? "the file is cut off" : text);
    longjmp(handler->exit, 1);
}

/* Where pixels are missing or garbled, libjpeg only warns and makes some up. A file that lacks only
 * its last marker is whole. */
static void screen_warning(j_common_ptr codec, int level)
{
    const int code = codec->err->msg_code;
    ((JpegErrorHandler *)codec->err)->has_ended |= level < 0 && code == JWRN_JPEG_EOF;
    if (level < 0 &&
        (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC)) {
        raise_error(codec);
    }
}

/* A cut between scans, or in arithmetic code, gives no warning of its own. */
static bool may_lack_data(j_decompress_ptr codec)
{
    bool is_lacking = codec->arith_code;
    for (int c = 0; c < codec->num_components; c++) {
        is_lacking |= !codec->comp_info[c].quant_table;
        for (int i = 0; codec->coef_bits && i < DCTSIZE2; i++) {
            is_lacking |= codec->coef_bits[c][i] != 0;
        }
    }
    return is_lacking;
}

static void limit_scans(j_common_ptr codec)
{
    if (((j_decompress_ptr)codec)->input_scan_number > MAX_SCANS) {
        JpegErrorHandler *handler = (JpegErrorHandler *)codec->err;
        error_set(handler->error, handler->status, "JPEG: more than the limit of %d scans",
                  MAX_SCANS);
        longjmp(handler->exit, 1);
    }
}

static struct jpeg_error_mgr *set_error_handler(JpegErrorHandler *handler, cleave_status status,
                                                Error *error)
{
    jpeg_std_error(&handler->manager);
    handler->manager.error_exit = raise_error;
    handler->manager.emit_message = screen_warning;
    handler->error = error;
    handler->status = status;
    handler->has_ended = false;
    return &handler->manager;
}

/* Files with Adobe's marker store the light that each ink lets through; others store the ink. */
static void convert_cmyk(const uint8_t *cmyk, uint8_t *rgb, size_t width, bool adobe)
{
    const int flip = adobe ? 0 : 255;
    for (size_t x = 0; x < width; x++) {
        for (size_t c = 0; c < 3; c++) {
            rgb[3 * x + c] =
                (uint8_t)(((cmyk[4 * x + c] ^ flip) * (cmyk[4 * x + 3] ^ flip) + 127) / 255);
        }
    }
}

static bool read_pixels(j_decompress_ptr codec, const EncodedImage *file, Image *image,
                        JpegErrorHandler *handler)
{
    if (setjmp(handler->exit)) {
        return false;
    }
    jpeg_create_decompress(codec);
    struct jpeg_progress_mgr monitor = {.progress_monitor = limit_scans};
    codec->progress = &monitor;
    jpeg_mem_src(codec, file->bytes, file->size);
    jpeg_read_header(codec, TRUE);
    const bool is_cmyk = codec->out_color_space == JCS_CMYK;
    const int channels = codec->out_color_space == JCS_GRAYSCALE ? 1 : 3;
    if (!is_cmyk && channels == 3) {
        codec->out_color_space = JCS_RGB;
    }
    if (!image_prepare(image, file->goal, codec->image_width, codec->image_height, channels,
                       SAMPLE_UINT8, handler->error)) {
        return false;
    }
    if (file->goal == DECODE_HEADER) {
        return true;
    }
    jpeg_start_decompress(codec);
    JSAMPARRAY cmyk =
        codec->mem->alloc_sarray((j_common_ptr)codec, JPOOL_IMAGE, 4 * image->width, 1);
    for (uint32_t y = 0; y < image->height; y++) {
        uint8_t *row = image_pixel(image, 0, y);
        jpeg_read_scanlines(codec, is_cmyk ? cmyk : &row, 1);
        if (is_cmyk) {
            convert_cmyk(cmyk[0], row, image->width, codec->saw_Adobe_marker);
        }
    }
    return !handler->has_ended || !may_lack_data(codec) ||
           FAIL_IMAGE(handler->error, "JPEG: the file is cut off");
}

bool jpeg_decode(const EncodedImage *file, Image *image, Error *error)
{
    JpegErrorHandler handler;
    struct jpeg_decompress_struct codec = {
        .err = set_error_handler(&handler, CLEAVE_ERROR_INPUT, error)};
    const bool ok = read_pixels(&codec, file, image, &handler);
    jpeg_destroy_decompress(&codec);
    return ok;
}

static void fill_row(JSAMPROW row, size_t kept, const uint8_t *pixels, size_t step, size_t count)
{
    for (size_t x = 0; x < count; x++) {
        for (size_t c = 0; c < kept; c++) {
            row[x * kept + c] = pixels[x * step + c];
        }
    }
}

static bool write_pixels(j_compress_ptr codec, const PaddedImage *padded, int quality, FILE *stream,
                         JpegErrorHandler *handler)
{
    if (setjmp(handler->exit)) {
        return false;
    }
    jpeg_create_compress(codec);
    jpeg_stdio_dest(codec, stream);
    const Image *image = &padded->image;
    const Canvas canvas = padded->canvas;
    const size_t kept = image->channels < 3 ? 1 : 3;
    codec->image_width = canvas.width;
    codec->image_height = canvas.height;
    codec->input_components = (int)kept;
    codec->in_color_space = kept == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(codec);
    jpeg_set_quality(codec, quality, TRUE);
    /* Full-size chroma: halving it would blur the coloured edges that a render keeps sharp. */
    codec->comp_info[0].h_samp_factor = codec->comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(codec, TRUE);
    JSAMPARRAY rows =
        codec->mem->alloc_sarray((j_common_ptr)codec, JPOOL_IMAGE, 3 * canvas.width, 2);
    JSAMPROW row = rows[0];
    JSAMPROW blank = rows[1];
    fill_row(row, kept, padded->blank, 0, canvas.width);
    fill_row(blank, kept, padded->blank, 0, canvas.width);
    for (uint32_t y = 0; y < canvas.height; y++) {
        const bool is_stored = y >= canvas.y && y - canvas.y < image->height;
        if (is_stored) {
            fill_row(row + canvas.x * kept, kept, image_pixel(image, 0, y - canvas.y),
                     (size_t)image->channels, image->width);
        }
        jpeg_write_scanlines(codec, is_stored ? &row : &blank, 1);
    }
    jpeg_finish_compress(codec);
    return true;
}

bool image_write_padded_jpeg(const char *path, const PaddedImage *padded, int quality, Error *error)
{
    if (padded->image.type != SAMPLE_UINT8) {
        return FAIL(error, CLEAVE_ERROR_ARGUMENT, "%s: JPEG holds 8-bit samples", path);
    }
    OutputFile output;
    if (!output_open(&output, path, error)) {
        return false;
    }
    JpegErrorHandler handler;
    struct jpeg_compress_struct codec = {.err =
                                             set_error_handler(&handler, CLEAVE_ERROR_FILE, error)};
    const bool ok = write_pixels(&codec, padded, quality, output.stream, &handler);
    jpeg_destroy_compress(&codec);
    if (!ok) {
        output_discard(&output);
        error_prefix(error, "%s: cannot write: ", path);
        return false;
    }
    return output_commit(&output, error);
}

bool image_write_jpeg(const char *path, const Image *image, int quality, Error *error)
{
    const PaddedImage whole = {*image, {image->width, image->height, 0, 0}, image->pixels};
    return image_write_padded_jpeg(path, &whole, quality, error);
}
