/* Writes and parses the attribute that marks a partial render.
 *
 * The attribute reads "version V scene HASH seed N region X Y W H samples FIRST+COUNT
 * FIRST+COUNT...".
 */
#include "film/partial.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HEAD_BYTES = 160, RANGE_BYTES = 24 };

bool partial_write(const PartialRender *part, Picture *picture, Error *error)
{
    const size_t size = HEAD_BYTES + RANGE_BYTES * part->ranges.count;
    char *text = NEW(char, size, error);
    if (!text) {
        return false;
    }
    size_t used = (size_t)snprintf(
        text, size, "version %u scene %016" PRIx64 " seed %u region %u %u %u %u samples",
        part->scene.revision + 1, part->scene.hash, part->seed, part->region.x, part->region.y,
        part->region.width, part->region.height);
    for (size_t i = 0; i < part->ranges.count; i++) {
        const SampleRange range = part->ranges.items[i];
        used += (size_t)snprintf(text + used, size - used, " %u+%u", range.first, range.count);
    }
    const bool ok = picture_set_attribute(picture, PARTIAL_ATTRIBUTE, text, error);
    memory_free(text);
    return ok;
}

/* Reads `label` and then a number. `*text` becomes NULL, and stays so, if they are not there. */
static uint64_t read_number(const char **text, const char *label, int base)
{
    const char *start = *text && !strncmp(*text, label, strlen(label)) ? *text + strlen(label) : "";
    char *end = NULL;
    const uint64_t number = strtoull(start, &end, base);
    *text = end > start && (base != 10 || number <= UINT32_MAX) ? end : NULL;
    return number;
}

static bool is_within(uint64_t start, uint64_t length, uint64_t first, uint64_t end)
{
    return length && start >= first && start + length <= end;
}

/* The region must be among the stored pixels, and those on the canvas. */
static bool is_inside(Tile region, const Picture *picture)
{
    const Canvas canvas = picture->canvas;
    return is_within(region.x, region.width, canvas.x, (uint64_t)canvas.x + picture->width) &&
           is_within(region.y, region.height, canvas.y, (uint64_t)canvas.y + picture->height) &&
           is_within(canvas.x, picture->width, 0, MIN(canvas.width, UINT16_MAX)) &&
           is_within(canvas.y, picture->height, 0, MIN(canvas.height, UINT16_MAX));
}

bool partial_read(PartialRender *part, const Picture *picture, Error *error)
{
    *part = (PartialRender){0};
    const char *text = picture_attribute(picture, PARTIAL_ATTRIBUTE);
    if (!text) {
        return FAIL(error, CLEAVE_ERROR_INPUT,
                    "it does not say which samples it holds: a part must come from Cleave, have "
                    "a sample in every pixel, and not be denoised");
    }
    const uint64_t version = read_number(&text, "version ", 10);
    if (text && (version < 1 || version > HASH_REVISIONS)) {
        return FAIL(error, CLEAVE_ERROR_INPUT,
                    "it is a part of version %" PRIu64 ", and this program reads up to version %d",
                    version, HASH_REVISIONS);
    }
    part->scene = (SceneIdentity){read_number(&text, " scene ", 16), (uint32_t)version - 1};
    part->seed = (uint32_t)read_number(&text, " seed ", 10);
    part->region.x = (uint32_t)read_number(&text, " region ", 10);
    part->region.y = (uint32_t)read_number(&text, " ", 10);
    part->region.width = (uint32_t)read_number(&text, " ", 10);
    part->region.height = (uint32_t)read_number(&text, " ", 10);
    do {
        SampleRange range;
        range.first = (uint32_t)read_number(&text, part->ranges.count ? " " : " samples ", 10);
        range.count = (uint32_t)read_number(&text, "+", 10);
        text = range.count ? text : NULL;
        if (!ARRAY_PUSH(&part->ranges, range, error)) {
            return false;
        }
    } while (text && *text);
    return (text && is_inside(part->region, picture)) ||
           FAIL(error, CLEAVE_ERROR_INPUT, "its " PARTIAL_ATTRIBUTE " attribute is damaged");
}
