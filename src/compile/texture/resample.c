/* Each new texel is the mean of the area that it covers, counted from the bottom left. */
#include "compile/texture/resample.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <math.h>
#include <string.h>

enum { ROWS_PER_TASK = 32 };

typedef struct ResampleJob {
    Resampling task;
    Rgba light_of_byte[256]; /* A power for each sample would take most of the time. */
} ResampleJob;

/* A stretch of the source along one axis, in texels. */
typedef struct TexelSpan {
    double from, to;
} TexelSpan;

static TexelSpan span_of(size_t index, double step, uint32_t size)
{
    return (TexelSpan){(double)index * step, MIN((double)(index + 1) * step, size)};
}

static float share_of(TexelSpan span, size_t texel)
{
    const double start = (double)texel;
    return (float)((MIN(span.to, start + 1) - MAX(span.from, start)) / (span.to - span.from));
}

typedef void Recoding(const Resampling *task, Rgba *colors, size_t count);

static void decode(const Resampling *task, Rgba *colors, size_t count)
{
    if (task->undoes_srgb) {
        colors_from_srgb(colors, count);
    }
    if (task->curve) {
        grey_curve_apply(task->curve, colors, count);
    }
}

static void encode(const Resampling *task, Rgba *colors, size_t count)
{
    if (task->curve) {
        grey_curve_undo(task->curve, colors, count);
    }
    if (task->undoes_srgb) {
        colors_to_srgb(colors, count);
    }
}

static bool is_encoded(const Resampling *task)
{
    return task->undoes_srgb || task->curve;
}

/* Colours that are multiplied by alpha have their curve only once they are divided by it. */
static void convert_colors(const Resampling *task, Rgba *colors, size_t count, Recoding *convert)
{
    if (!task->is_associated || !is_encoded(task)) {
        convert(task, colors, count);
        return;
    }
    for (Rgba *color = colors; color < colors + count; color++) {
        const float alpha = (*color)[3] > 0 ? (*color)[3] : 1;
        for (size_t c = 0; c < 3; c++) {
            (*color)[c] /= alpha;
        }
        convert(task, color, 1);
        for (size_t c = 0; c < 3; c++) {
            (*color)[c] *= alpha;
        }
    }
}

static void load_row(const ResampleJob *job, size_t y, Rgba *colors)
{
    const TexelImage *source = job->task.source;
    const uint8_t *bytes = texel_at(source, 0, y);
    const uint32_t format = source->format & TEXTURE_TEXELS;
    if (is_encoded(&job->task) && (format == TEXELS_BYTE4 || format == TEXELS_BYTE)) {
        for (size_t x = 0; x < source->width; x++) {
            for (size_t c = 0; c < 4; c++) {
                colors[x][c] = job->light_of_byte[bytes[format == TEXELS_BYTE ? x : 4 * x + c]][c];
            }
            const bool is_faint = colors[x][3] > 0 && colors[x][3] < 1 && format == TEXELS_BYTE4;
            if (is_faint && job->task.is_associated) {
                texels_load(bytes + 4 * x, format, 1, colors + x);
                convert_colors(&job->task, colors + x, 1, decode);
            }
        }
        return;
    }
    texels_load(bytes, format, source->width, colors);
    convert_colors(&job->task, colors, source->width, decode);
}

static void add_color(float *restrict sum, const float *restrict color, float weight)
{
    for (size_t c = 0; c < 4; c++) {
        sum[c] += color[c] * weight;
    }
}

/* `sums` and `row` each have room for a row of the source. */
static void resample_row(const ResampleJob *job, size_t y, Rgba *sums, Rgba *row)
{
    const TexelImage *source = job->task.source, *target = job->task.target;
    const TexelSpan rows = span_of(y, job->task.step_y, source->height);
    memset(sums, 0, source->width * sizeof *sums);
    for (size_t i = (size_t)rows.from; (double)i < rows.to; i++) {
        const float share = share_of(rows, i);
        load_row(job, i, row);
        for (size_t x = 0; x < source->width; x++) {
            add_color(sums[x], row[x], share);
        }
    }
    memset(row, 0, target->width * sizeof *row);
    for (size_t x = 0; x < target->width; x++) {
        const TexelSpan columns = span_of(x, job->task.step_x, source->width);
        for (size_t i = (size_t)columns.from; (double)i < columns.to; i++) {
            add_color(row[x], sums[i], share_of(columns, i));
        }
    }
    convert_colors(&job->task, row, target->width, encode);
    texels_store((const Rgba *)row, target->width, target->format, texel_at(target, 0, y));
}

static bool resample_rows(void *context, size_t begin, size_t end, Error *error)
{
    const ResampleJob *job = context;
    const size_t width = job->task.source->width;
    Rgba *room = NEW(Rgba, 2 * width, error);
    for (size_t y = begin; room && y < end; y++) {
        resample_row(job, y, room, room + width);
    }
    memory_free(room);
    return room != NULL;
}

bool texels_resample(const Resampling *resampling, int threads, Error *error)
{
    const TexelImage *target = resampling->target;
    ResampleJob job = {.task = *resampling};
    for (size_t i = 0; i < 4 * COUNT_OF(job.light_of_byte); i++) {
        const size_t byte = i / 4;
        job.light_of_byte[byte][i % 4] = (float)byte / UINT8_MAX;
    }
    decode(resampling, job.light_of_byte, COUNT_OF(job.light_of_byte));
    texel_image_clear_padding(target);
    return parallel_for(threads, target->height, ROWS_PER_TASK, resample_rows, &job, error);
}
