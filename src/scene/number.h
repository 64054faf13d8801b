/* Numbers in scene text, read the same way in every locale. They are split at white space and at
 * commas. NaN, infinities and anything else that is not a plain number are refused and quoted. */
#ifndef CLEAVE_SCENE_NUMBER_H
#define CLEAVE_SCENE_NUMBER_H

#include "base/array.h"

/* Exactly `count` numbers. */
bool parse_numbers(const char *text, float *numbers, size_t count, Error *error);

/* Appends any amount of items of `width` numbers each. */
bool parse_float_list(const char *text, size_t width, FloatArray *list, Error *error);
bool parse_index_list(const char *text, UintArray *list, Error *error);

/* One whole number. "7.0" and "1e3" count as whole. */
bool parse_integer(const char *text, int64_t low, int64_t high, int64_t *integer, Error *error);

/* One unsigned number up to `all`, which is also what "-1" stands for. */
bool parse_bits(const char *text, uint64_t all, uint64_t *bits, Error *error);

/* For numbers that did not come from text. */
bool floats_check_finite(const float *numbers, size_t count, Error *error);

#endif
