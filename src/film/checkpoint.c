/* Saves and loads checkpoints.
 *
 * The file is a CheckpointHeader and then the film's arrays, all in the machine's byte order. */
#include "film/checkpoint.h"

#include "base/file.h"
#include "compiled/stored.h"

#include <errno.h>
#include <string.h>
#include <xxhash.h>

#define MAGIC "CleaveCk"
enum { SECTION_COUNT = 2 };

/* Without padding. Everything between `version` and `last_check_samples` must match the render. */
typedef struct CheckpointHeader {
    char magic[8];
    uint32_t version;
    uint32_t seed;
    uint32_t size[2];
    Tile region;
    uint64_t passes;
    uint32_t stride;
    uint32_t first_sample;
    float noise_threshold;
    uint32_t min_samples;
    uint64_t scene_hash;
    uint64_t last_check_samples;
    uint64_t arrays_hash;
    uint64_t header_hash; /* Of all that comes before. */
} CheckpointHeader;

typedef struct CheckpointSection {
    void *bytes;
    size_t size;
} CheckpointSection;

/* The arrays that follow the sums. */
static CheckpointSection film_section(const Film *film, size_t index)
{
    const size_t pixels = film_pixel_count(film);
    const CheckpointSection sections[SECTION_COUNT] = {
        {film->samples, pixels * sizeof *film->samples},
        {film->noise, film->noise ? pixels * sizeof *film->noise : 0}};
    return sections[index];
}

/* `row` has room for a row of whole pixels. Gives its size in bytes. */
static size_t read_row(const Film *film, size_t y, int64_t *row)
{
    const size_t width = film->frame.region.width;
    for (size_t x = 0; x < width; x++) {
        film_read_pixel(film, y * width + x, row + x * film->pixel.count);
    }
    return width * film->pixel.count * sizeof *row;
}

static int64_t *new_row(const Film *film, Error *error)
{
    return NEW(int64_t, (size_t)film->frame.region.width * film->pixel.count, error);
}

static bool hash_arrays(const Film *film, int64_t *row, uint64_t *hash, Error *error)
{
    XXH3_state_t *state = XXH3_createState();
    if (!state) {
        return FAIL_MEMORY(error);
    }
    XXH3_64bits_reset(state);
    for (size_t y = 0; y < film->frame.region.height; y++) {
        XXH3_64bits_update(state, row, read_row(film, y, row));
    }
    *hash = XXH3_64bits_digest(state);
    XXH3_freeState(state);
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        const CheckpointSection section = film_section(film, i);
        *hash = XXH3_64bits_withSeed(section.bytes, section.size, *hash);
    }
    return true;
}

static uint64_t hash_header(const CheckpointHeader *header)
{
    return XXH3_64bits(header, offsetof(CheckpointHeader, header_hash));
}

static CheckpointHeader describe(const Film *film)
{
    const FilmFrame *frame = &film->frame;
    return (CheckpointHeader){.magic = MAGIC,
                              .version = frame->scene.revision + 1,
                              .seed = frame->seed,
                              .size = {frame->width, frame->height},
                              .region = frame->region,
                              .passes = frame->layout.passes,
                              .stride = frame->layout.params.stride,
                              .first_sample = frame->first_sample,
                              .noise_threshold = frame->noise_threshold,
                              .min_samples = frame->min_samples,
                              .scene_hash = frame->scene.hash,
                              .last_check_samples = film->last_check_samples};
}

static bool write_film(const Film *film, int64_t *row, const char *path, Error *error)
{
    CheckpointHeader header = describe(film);
    if (film->is_inherited) {
        header.version = film->stored_scene.revision + 1;
        header.scene_hash = film->stored_scene.hash;
    }
    OutputFile output;
    if (!hash_arrays(film, row, &header.arrays_hash, error) || !output_open(&output, path, error)) {
        return false;
    }
    header.header_hash = hash_header(&header);
    fwrite(&header, sizeof header, 1, output.stream);
    for (size_t y = 0; y < film->frame.region.height; y++) {
        fwrite(row, 1, read_row(film, y, row), output.stream);
    }
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        const CheckpointSection section = film_section(film, i);
        if (section.size) {
            fwrite(section.bytes, 1, section.size, output.stream);
        }
    }
    return output_commit(&output, error);
}

bool checkpoint_save(const Film *film, const char *path, Error *error)
{
    int64_t *row = new_row(film, error);
    const bool ok = row && write_film(film, row, path, error);
    memory_free(row);
    return ok;
}

static SceneIdentity scene_of(const CheckpointHeader *header)
{
    return (SceneIdentity){header->scene_hash, header->version - 1};
}

/* NULL when the stored `a` may be of the render `b`. */
static const char *first_difference(const CheckpointHeader *a, const CheckpointHeader *b)
{
    if (a->size[0] != b->size[0] || a->size[1] != b->size[1]) {
        return "picture size";
    }
    if (a->scene_hash != b->scene_hash && !identity_predates(scene_of(a), scene_of(b))) {
        return "scene";
    }
    if (memcmp(&a->region, &b->region, sizeof a->region) != 0) {
        return "region";
    }
    if (a->passes != b->passes || a->stride != b->stride) {
        return "set of passes";
    }
    if (a->noise_threshold != b->noise_threshold || a->min_samples != b->min_samples) {
        return "noise threshold";
    }
    if (a->first_sample != b->first_sample) {
        return "sample offset";
    }
    return a->seed != b->seed ? "seed" : NULL;
}

static bool fail_damaged(Error *error)
{
    return FAIL(error, CLEAVE_ERROR_INPUT, "the checkpoint is damaged or cut short");
}

static bool read_header(FILE *stream, const Film *film, CheckpointHeader *header, Error *error)
{
    const size_t got = fread(header, 1, sizeof *header, stream);
    if (got < sizeof header->magic || memcmp(header->magic, MAGIC, sizeof header->magic) != 0) {
        return FAIL(error, CLEAVE_ERROR_INPUT, "not a checkpoint");
    }
    if (got >= offsetof(CheckpointHeader, seed) && scene_of(header).revision >= HASH_REVISIONS) {
        return FAIL(error, CLEAVE_ERROR_INPUT,
                    "the checkpoint has format version %u, and this program reads up to %d",
                    header->version, HASH_REVISIONS);
    }
    if (got < sizeof *header || header->header_hash != hash_header(header)) {
        return fail_damaged(error);
    }
    const CheckpointHeader wanted = describe(film);
    const char *difference = first_difference(header, &wanted);
    return !difference ||
           FAIL(error, CLEAVE_ERROR_INPUT, "the checkpoint belongs to another %s", difference);
}

/* Release 0.1.0 kept a vector as the bits of one sample's floats, without a count. */
static void count_single_vectors(Film *film)
{
    const FilmParams *layout = &film->frame.layout.params;
    const size_t count = layout->offset[PASS_MOTION] == NONE ? 0 : 4 * film_pixel_count(film);
    for (size_t i = 0; i < count; i++) {
        int64_t *sum = film_sums(film, i / 4) + layout->offset[PASS_MOTION] + i % 4;
        if (*sum > 0 && *sum <= UINT32_MAX) {
            const float pixels =
                fminf(fmaxf(float_of_bits((uint32_t)*sum), -MOTION_LARGEST), MOTION_LARGEST);
            *sum = (int64_t)(pixels * FILM_ONE) + (INT64_C(1) << MOTION_COUNT_SHIFT);
        }
    }
}

static bool read_sums(FILE *stream, Film *film, int64_t *row)
{
    const size_t width = film->frame.region.width;
    for (size_t y = 0; y < film->frame.region.height; y++) {
        if (fread(row, film->pixel.count * sizeof *row, width, stream) != width) {
            return false;
        }
        for (size_t x = 0; x < width; x++) {
            film_write_pixel(film, y * width + x, row + x * film->pixel.count);
        }
    }
    return true;
}

static bool read_film(FILE *stream, Film *film, int64_t *row, Error *error)
{
    CheckpointHeader header;
    if (!read_header(stream, film, &header, error)) {
        return false;
    }
    if (!read_sums(stream, film, row)) {
        return fail_damaged(error);
    }
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        const CheckpointSection section = film_section(film, i);
        if (section.size && fread(section.bytes, 1, section.size, stream) != section.size) {
            return fail_damaged(error);
        }
    }
    film->stored_scene = scene_of(&header);
    film->is_inherited = identity_predates(film->stored_scene, film->frame.scene);
    film->last_check_samples = (uint32_t)header.last_check_samples;
    uint64_t hash = 0;
    if (!hash_arrays(film, row, &hash, error)) {
        return false;
    }
    if (fgetc(stream) != EOF || hash != header.arrays_hash) {
        return fail_damaged(error);
    }
    count_single_vectors(film);
    return true;
}

bool checkpoint_load(Film *film, const char *path, Error *error)
{
    /* This also refuses folders and pipes, on which opening would hang. */
    if (!file_check_writable(path, error)) {
        return false;
    }
    FILE *stream = stream_open(path, OPEN_READ);
    if (!stream) {
        return errno == ENOENT ||
               FAIL(error, CLEAVE_ERROR_FILE, "%s: cannot read: %s", path, strerror(errno));
    }
    int64_t *row = new_row(film, error);
    const bool ok = row && read_film(stream, film, row, error);
    memory_free(row);
    fclose(stream);
    if (!ok) {
        error_prefix(error, "%s: ", path);
    }
    return ok;
}
