/* A small picture in which every sample differs, and checks of what the decoders make of it. */
#ifndef CLEAVE_TESTS_IMAGE_PATTERN_H
#define CLEAVE_TESTS_IMAGE_PATTERN_H

#include "base/file.h"
#include "image/codec.h"
#include "support/test.h"

/* Neither is a multiple of a chunk, a tile or a row's padding. */
enum { WIDTH = 37, HEIGHT = 19 };

Image pattern_create(int channels, SampleType type);

/* From 0 to 1 for integer pictures. */
double pattern_sample(const Image *image, size_t x, size_t y, int channel);

/* Reads `path`, which must hold the pattern with these channels and this type. Also checks that
 * each failed allocation, and cutting the file short, give clean errors. */
void assert_holds_pattern(const char *path, int channels, SampleType type, double tolerance);

/* Decodes an 8-bit picture and compares all of its samples. */
void assert_decodes_to(const uint8_t *bytes, size_t size, uint32_t width, int channels,
                       const uint8_t *expected, size_t expected_size);

void assert_refused(const void *bytes, size_t size, const char *reason);

#endif
