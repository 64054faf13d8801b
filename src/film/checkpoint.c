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
enum { SECTION_COUNT = 3 };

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

static CheckpointSection film_section(const Film *film, size_t index)
{
    const size_t pixels = film_pixel_count(film);
    const CheckpointSection sections[SECTION_COUNT] = {
        {film->sums, pixels * film->frame.layout.params.stride * sizeof *film->sums},
        {film->samples, pixels * sizeof *film->samples},
        {film->noise, film->noise ? pixels * sizeof *film->noise : 0}};
    return sections[index];
}

static uint64_t hash_arrays(const Film *film)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        const CheckpointSection section = film_section(film, i);
        hash = XXH3_64bits_withSeed(section.bytes, section.size, hash);
    }
    return hash;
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

bool checkpoint_save(const Film *film, const char *path, Error *error)
{
    CheckpointHeader header = describe(film);
    if (film->is_inherited) {
        header.version = film->stored_scene.revision + 1;
        header.scene_hash = film->stored_scene.hash;
    }
    header.arrays_hash = hash_arrays(film);
    header.header_hash = hash_header(&header);
    OutputFile output;
    if (!output_open(&output, path, error)) {
        return false;
    }
    fwrite(&header, sizeof header, 1, output.stream);
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        const CheckpointSection section = film_section(film, i);
        if (section.size) {
            fwrite(section.bytes, 1, section.size, output.stream);
        }
    }
    return output_commit(&output, error);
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
        int64_t *sum = &film->sums[i / 4 * layout->stride + layout->offset[PASS_MOTION] + i % 4];
        if (*sum > 0 && *sum <= UINT32_MAX) {
            const float pixels =
                fminf(fmaxf(float_of_bits((uint32_t)*sum), -MOTION_LARGEST), MOTION_LARGEST);
            *sum = (int64_t)(pixels * FILM_ONE) + (INT64_C(1) << MOTION_COUNT_SHIFT);
        }
    }
}

static bool read_film(FILE *stream, Film *film, Error *error)
{
    CheckpointHeader header;
    if (!read_header(stream, film, &header, error)) {
        return false;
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
    if (fgetc(stream) != EOF || hash_arrays(film) != header.arrays_hash) {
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
    const bool ok = read_film(stream, film, error);
    fclose(stream);
    if (!ok) {
        error_prefix(error, "%s: ", path);
    }
    return ok;
}
