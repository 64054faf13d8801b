/* Quantizes a layer for display: exposure, view transform and dithering. */
#include "film/display.h"

#include "base/parallel.h"
#include "base/sized.h"
#include "film/view.h"
#include "film/view_transform.h"

enum { PIXEL_GRAIN = 1 << 14, PIXEL_RUN = 512, DEFAULT_JPEG_QUALITY = 90 };

typedef struct DisplayJob {
    const Layer *layer;
    const Image *image;
    Canvas canvas;
    const View *view;
    float gain;
    float dither;
} DisplayJob;

bool output_options_read(const cleave_output_options *given, cleave_output_options *options,
                         Error *error)
{
    if (!sized_read(options, sizeof *options, given, error)) {
        return false;
    }
    options->pass = options->pass ? options->pass : pass_type(0)->name;
    options->png_bits = options->png_bits ? options->png_bits : 8;
    options->jpeg_quality = options->jpeg_quality ? options->jpeg_quality : DEFAULT_JPEG_QUALITY;
    if (options->png_bits != 8 && options->png_bits != 16) {
        return FAIL(error, CLEAVE_ERROR_ARGUMENT, "a PNG has 8 or 16 bits, not %d",
                    options->png_bits);
    }
    if (options->jpeg_quality < 1 || options->jpeg_quality > 100) {
        return FAIL(error, CLEAVE_ERROR_ARGUMENT, "JPEG quality is 1 to 100, not %d",
                    options->jpeg_quality);
    }
    if ((unsigned)options->view > CLEAVE_VIEW_NEUTRAL) {
        return FAIL(error, CLEAVE_ERROR_ARGUMENT, "there is no view %d", (int)options->view);
    }
    return (isfinite(options->exposure) && isfinite(options->dither)) ||
           FAIL(error, CLEAVE_ERROR_ARGUMENT, "exposure and dither must be finite");
}

/* Between -1 and 1, with the triangular distribution that makes the rounding error's size
 * independent of the signal. The mixing is the finaliser of SplitMix64. */
static float dither_noise(uint64_t pixel)
{
    uint64_t bits = (pixel + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return ((float)(bits >> 48) - (float)(bits >> 32 & 0xffff)) / 65536;
}

static void store(const Image *image, size_t index, float value)
{
    value = value > 0 ? MIN(value, 1) : 0;
    if (image->type == SAMPLE_UINT16) {
        ((uint16_t *)image->pixels)[index] = (uint16_t)lrintf(value * UINT16_MAX);
    } else {
        ((uint8_t *)image->pixels)[index] = (uint8_t)lrintf(value * UINT8_MAX);
    }
}

/* Straight, and ready for the view if the layer has one. */
static Vec3 exposed_color(const DisplayJob *display, const float *values, float alpha)
{
    const bool is_grey = display->layer->pass.channel_count < 3;
    const Vec3 color = {values[0], values[is_grey ? 0 : 1], values[is_grey ? 0 : 2]};
    switch (display->layer->kind) {
    case LAYER_COUNT:
        return false_color(color.x * display->gain);
    case LAYER_COLOR:
        return vec3_scale(color, alpha > 0 ? display->gain / alpha : display->gain);
    default:
        return color;
    }
}

static uint64_t canvas_pixel(const DisplayJob *display, size_t pixel)
{
    const Canvas canvas = display->canvas;
    const uint32_t width = display->image->width;
    return (uint64_t)(canvas.y + pixel / width) * canvas.width + canvas.x + pixel % width;
}

static void store_pixel(const DisplayJob *display, size_t pixel, Vec3 color, float alpha)
{
    const size_t channels = (size_t)display->image->channels;
    const float noise =
        display->dither != 0 ? display->dither * dither_noise(canvas_pixel(display, pixel)) : 0;
    for (int channel = 0; channel < 3; channel++) {
        /* Pure black and white have no bands to hide. */
        const float value = vec3_component(color, channel);
        store(display->image, pixel * channels + (size_t)channel,
              value > 0 && value < 1 ? value + noise : value);
    }
    if (channels == 4) {
        store(display->image, pixel * channels + 3, alpha);
    }
}

static bool display_pixels(void *context, size_t begin, size_t end, Error *error)
{
    const DisplayJob *display = context;
    const Layer *layer = display->layer;
    const size_t channels = layer->pass.channel_count;
    const bool has_alpha =
        channels == 4 && display->image->channels == 4 && layer->channels[3] == 'A';
    for (; begin < end; begin += PIXEL_RUN) {
        const size_t count = MIN(end - begin, PIXEL_RUN);
        const float *values = layer->values + begin * channels;
        Vec3 colors[PIXEL_RUN];
        for (size_t i = 0; i < count; i++) {
            colors[i] =
                exposed_color(display, values + i * channels, has_alpha ? values[4 * i + 3] : 1);
        }
        if (layer->kind == LAYER_COLOR && !view_apply(display->view, colors, count, error)) {
            return false;
        }
        for (size_t i = 0; i < count; i++) {
            store_pixel(display, begin + i, colors[i], has_alpha ? values[4 * i + 3] : 1);
        }
    }
    return true;
}

static float largest_value(const cleave_pass *pass)
{
    float largest = 0;
    for (size_t i = 0; i < (size_t)pass->width * pass->height * pass->channel_count; i++) {
        largest = fmaxf(largest, pass->values[i]);
    }
    return largest;
}

static void display_blank(DisplayJob display, void *pixel)
{
    Layer layer = *display.layer;
    Image image = *display.image;
    layer.values = (float[4]){0};
    image.pixels = pixel;
    display.layer = &layer;
    display.image = &image;
    display.dither = 0;
    display_pixels(&display, 0, 1, NULL);
}

bool display_fill(const Picture *picture, const cleave_output_options *options, const Image *image,
                  void *blank, Error *error)
{
    View view;
    DisplayJob display = {.layer = picture_find_layer(picture, options->pass),
                          .image = image,
                          .canvas = picture->canvas,
                          .view = &view,
                          .gain = exp2f(options->exposure),
                          .dither = image->type == SAMPLE_UINT8 ? options->dither / UINT8_MAX : 0};
    if (!display.layer) {
        return FAIL(error, CLEAVE_ERROR_ARGUMENT, "the picture has no pass \"%s\"", options->pass);
    }
    if (display.layer->kind == LAYER_COUNT) {
        display.gain /= fmaxf(largest_value(&display.layer->pass), 1);
    }
    const bool ok = view_open(&view, picture, options, NULL, error) &&
                    parallel_for(picture->threads, (size_t)picture->width * picture->height,
                                 PIXEL_GRAIN, display_pixels, &display, error);
    if (ok && blank) {
        display_blank(display, blank);
    }
    view_close(&view);
    return ok;
}

bool cleave_output_options_check(const cleave_output_options *options, cleave_log_function log,
                                 void *log_user, cleave_error *error)
{
    const Log warnings = {log, log_user, false};
    cleave_output_options checked;
    View view = {0};
    const bool ok = output_options_read(options, &checked, error) &&
                    view_open(&view, NULL, &checked, &warnings, error);
    view_close(&view);
    return ok;
}

bool cleave_picture_display(const cleave_picture *picture, const cleave_output_options *options,
                            uint8_t *rgba, cleave_error *error)
{
    if (!picture || !rgba) {
        return FAIL(error, CLEAVE_ERROR_ARGUMENT, "a picture and room for its bytes are needed");
    }
    Image image = {picture->width, picture->height, 4, SAMPLE_UINT8, false, NULL, 0};
    image.pixels = rgba;
    cleave_output_options checked;
    return output_options_read(options, &checked, error) &&
           display_fill(picture, &checked, &image, NULL, error);
}
